"""Three weeks of a small class, from each handout to the term totals."""

import csv

import nbformat
from nbformat import v4

from tests.classroom.factories import (
    Classroom,
    create_nbgrader_cell,
    fill_workbook,
    get_cell,
    run_cli,
    write_files,
    write_zip,
)
from tests.course.factories import create_course, make_lesson, unzip_handout
from tutorlib.paths import set_course_root

HOMEWORKS = "hw00_first", "hw01_next", "hw02_last"
STUDENTS = "ann", "bob", "cat", "dan"
CORRECT = "def spread(values):\n    return max(values) - min(values)"
NAIVE = (
    "def spread(values):\n    return values[-1] - values[0]"  # for sorted input only
)
ORIGINAL = """def spread(values):
    low = high = None
    for position, value in enumerate(values):
        if position == 0 or value < low:
            low = value
        if position == 0 or not value <= high:
            high = value
    steps = [b - a for a, b in zip([low, low], [high, low])]
    while len(steps) > 1:
        steps = [steps[0] + steps[-1], *steps[1:-1]]
    return steps[0] if steps else float("nan")"""
COPY = ORIGINAL.replace("low", "least").replace("steps", "gaps") + "  # my own work"


def create_solution(statement="Write `spread`.", test="assert spread([1, 9]) == 8"):
    """Return a homework of 4 points for code and 6 for an essay."""
    body = (
        "### BEGIN SOLUTION\n    return max(values) - min(values)\n    ### END SOLUTION"
    )
    essay = create_nbgrader_cell("essay", "The model answer, and its rubric.", points=6)
    essay.metadata.nbgrader.update(solution=True, locked=False)
    cells = [
        v4.new_markdown_cell(statement, id="statement"),
        create_nbgrader_cell("spread-answer", f"def spread(values):\n    {body}"),
        create_nbgrader_cell("spread", test, points=4),
        v4.new_markdown_cell(essay.source, id="essay", metadata=essay.metadata),
    ]
    return v4.new_notebook(cells=cells)


class Term:
    """The instructor's course, and one student's directory, which follows the handouts."""

    def __init__(self, directory):
        self.root = create_course(directory / "course")
        write_files(self.root, {"notebooks/02_last.ipynb": make_lesson("# Two")})
        self.weeks = [
            Classroom(self.root, create_solution(), homework=h) for h in HOMEWORKS
        ]
        self.workspace = None

    def release_week(self, week):
        path = self.root.parent / "handout.zip"
        run_cli(self.root, "handout", "--through", week, "-o", path)
        set_course_root(None)
        self.workspace = self.workspace or unzip_handout(path)
        run_cli(self.workspace, "update", path)
        assert len(list(self.workspace.glob("exercises/hw*"))) == week + 1

    def get_exercise_path(self, week):
        return (
            self.workspace / "exercises" / HOMEWORKS[week] / f"{HOMEWORKS[week]}.ipynb"
        )

    def answer_homework(self, week, code):
        notebook = nbformat.read(self.get_exercise_path(week), 4)
        get_cell(notebook, "spread-answer").source = code
        get_cell(notebook, "essay").source = "The spread ignores all but two values."
        return notebook

    def grade_week(self, week, attempts, *options):
        """Grade a Blackboard download of `attempts`: a day and a notebook by student."""
        files = {
            f"HW_{student}_attempt_2027-03-{day:02}-12-00-00_hw.ipynb": notebook
            for student, (day, notebook) in attempts.items()
        }
        download = write_zip(self.root / "submissions.zip", files)
        due = f"2027-03-{7 * week + 1:02} 17:00+00:00"
        return self.weeks[week].grade(
            download, "--due", due, "--late-penalty", 10, *options
        )

    def mark_essays(self, week, *markers):
        """Import a workbook from each of `markers`, a dict of points by student."""
        arguments = []
        for index, points in enumerate(markers):
            marks = {(student, "essay"): (points[student], None) for student in points}
            arguments += [
                "--marks",
                fill_workbook(self.weeks[week], f"{index}.xlsx", marks),
            ]
        assert "Refused" not in self.weeks[week].grade(*arguments)

    def read_scores(self, week):
        return [
            row["score"] or row["status"]
            for row in self.weeks[week].read_rows().values()
        ]

    def read_totals(self, *options):
        run_cli(self.root, "totals", *options)
        with (self.root / "grades/totals.csv").open(
            encoding="utf-8-sig", newline=""
        ) as file:
            return [row["total"] for row in csv.DictReader(file)]


def test_three_weeks(tmp_path, confinement):
    term = Term(tmp_path)
    write_files(term.root, {"roster.csv": "\n".join(["student_id", *STUDENTS])})

    # Week 0: a statement is corrected while ann works, and two markers share the essays.
    term.release_week(0)
    before_correction = term.answer_homework(0, CORRECT)
    nbformat.write(before_correction, term.get_exercise_path(0))
    term.weeks[0].write_solution(
        create_solution("Write `spread`: largest minus smallest.")
    )
    term.release_week(0)
    updated = nbformat.read(term.get_exercise_path(0), 4)
    assert "largest minus smallest" in get_cell(updated, "statement").source
    attempts = {"ann": (1, updated), "bob": (1, before_correction), "cat": (1, updated)}
    term.grade_week(0, attempts, "--roster", "roster.csv")
    term.mark_essays(0, {"ann": 6, "bob": 4}, {"cat": 5})
    assert term.read_scores(0) == ["10", "8", "9", "missing"]

    # Week 1: bob has an extension, cat is two days late, and dan is excused.
    term.release_week(1)
    assert nbformat.read(term.get_exercise_path(0), 4) == updated
    write_files(term.root, {"extensions.csv": "id,due\nbob,2027-03-11\ndan,excused\n"})
    correct, naive = term.answer_homework(1, CORRECT), term.answer_homework(1, NAIVE)
    attempts = {"ann": (8, naive), "bob": (10, correct), "cat": (10, correct)}
    term.grade_week(
        1, attempts, "--roster", "roster.csv", "--extensions", "extensions.csv"
    )
    term.mark_essays(1, {"ann": 6, "bob": 3}, {"cat": 6})
    assert term.read_scores(1) == ["10", "7", "8", "excused"]

    # A stricter test is added, and the class is regraded.
    term.weeks[1].write_solution(create_solution(test="assert spread([9, 1]) == 8"))
    assert term.read_totals() == ["", "", "", "0"]
    assert "ann: 10 → 6, the solution or its checks changed" in term.weeks[1].grade()

    # Week 2: dan copies from cat.
    term.release_week(2)
    codes = zip(STUDENTS, (CORRECT, CORRECT, ORIGINAL, COPY))
    term.grade_week(2, {s: (15, term.answer_homework(2, code)) for s, code in codes})
    pairs = (
        term.weeks[2].get_result_path("-similar.csv").read_text("utf-8").splitlines()
    )
    assert [line.split(",")[:2] for line in pairs[1:]] == [["cat", "dan"]]
    assert "# my own work" in term.weeks[2].read_report()
    term.mark_essays(2, {"ann": 4, "bob": 5}, {"cat": 0})
    assert term.read_totals() == ["80", "80", "70", ""]
    term.weeks[2].set_mark("dan", "essay", 2)

    # The percentages are 100 60 80, 80 70 90, 90 80 40, and 0 excused 60.
    assert term.read_totals() == ["80", "80", "70", "30"]
    assert term.read_totals("--weights", "1,1,2") == ["80", "82.5", "62.5", "40"]
    assert term.read_totals("--drop-lowest", 1) == ["90", "85", "85", "60"]
