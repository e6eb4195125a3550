"""The instructor changes the solution notebook, its checks or its translations."""

import shutil

from nbformat import v4

from tests.classroom.factories import (
    FULL,
    HW,
    NEAREST,
    REPOSITORY,
    create_answered_notebook,
    create_nbgrader_cell,
    create_short_homework,
    get_cell,
    prepend_code,
    write_files,
)

CHECK = """
from tutorlib.checks import Aspect, Exercise, Wrong

def generate_inputs(rng):
    yield ([1, 4, 9],)

def judge_spread(trial):
    if trial.result != EXPECTED:
        raise Wrong("Not the spread.")

EXERCISE = Exercise(
    "quiz.spread", "values", kind="build", section="1.1", judge=judge_spread,
    aspects=[Aspect("The spread", generate_inputs)],
)
"""


def test_tests_are_corrected_added_and_removed(classroom):
    classroom.grade(classroom.write_download({"a.ipynb": create_answered_notebook()}))
    classroom.set_mark("a", "written", 9, "Good.")
    solution = create_short_homework()
    get_cell(solution, "spread").source = "assert spread([]) == 0"
    solution.cells.remove(get_cell(solution, "edges"))
    solution.cells.append(
        create_nbgrader_cell("added", "assert spread([2, 2]) == 0", 5)
    )
    classroom.write_solution(solution)
    cause = "the solution or its checks changed; marked"
    change = f"a: {NEAREST + 6:g} → {NEAREST + 14:g}, {cause}"
    assert change in classroom.grade() and change in classroom.read_report()
    assert classroom.read_scores("a", ["spread", "added", "written"]) == (0, 5, 9)
    assert "edges" not in classroom.read_rows()["a"]
    assert "Good." in classroom.read_feedback("a")

    classroom.set_mark("a", "added", 1)
    classroom.write_solution(create_short_homework())
    assert "'added' is no longer in the solution" in classroom.grade(fails=True)


def test_points_come_from_the_notebook_and_may_be_zero(classroom):
    files = {
        "a.ipynb": create_answered_notebook(),
        "b.ipynb": prepend_code("nearest", "1 / 0"),
    }
    for points in 20, 0:
        solution = create_short_homework()
        get_cell(solution, "nearest-check").metadata.nbgrader.points = points
        classroom.write_solution(solution)
        classroom.grade(classroom.write_download(files))
        assert list(map(classroom.read_scores, "ab")) == [(points, 4, 2), (0, 4, 2)]
        page = classroom.read_feedback("a")
        assert f"{points} / {points}" in page and ("20 of 20 points" in page) == bool(
            points
        )


def test_removed_and_reworded_statements_are_not_taken_for_an_essay(classroom):
    released = create_short_homework()
    released.cells.insert(
        2, v4.new_markdown_cell("A remark, since removed.", id="remark")
    )
    get_cell(released, "nearest-task").id = "0f3a9c21"
    in_question = create_answered_notebook(released, written=None)
    get_cell(in_question, "written-task").source += "\n\nIt is a local minimum."
    files = {
        "blank.ipynb": create_answered_notebook(released, written=None),
        "in_cell.ipynb": create_answered_notebook(released),
        "in_question.ipynb": in_question,
    }
    classroom.write_solution(released)
    classroom.grade(classroom.write_download(files))
    for student in "in_cell", "in_question":
        classroom.set_mark(student, "written", 7)

    solution = create_short_homework()
    solution.cells = [
        cell for cell in solution.cells if not cell.id.startswith("nearest")
    ]
    question = get_cell(solution, "written-task")
    question.source = question.source.replace(" the ", " this ")
    classroom.write_solution(solution)
    classroom.grade()
    rows = classroom.read_rows().values()
    assert [(row["written"], row["note"]) for row in rows] == [
        ("0", ""),
        ("7", ""),
        ("7", ""),
    ]
    essay = get_cell(classroom.read_autograded("in_question"), "written")
    assert essay.source == "It is a local minimum."


def test_checks_come_from_the_course_and_a_change_regrades(classroom):
    """The check is hidden, as in an exam. Its first version has a bug."""
    solution = create_short_homework()
    test = '### BEGIN HIDDEN TESTS\ncheck("quiz.spread", spread)\n### END HIDDEN TESTS'
    get_cell(solution, "spread").source = test
    classroom.write_solution(solution)
    write_files(classroom.root, {"checks/quiz/spread.py": CHECK})
    files = {
        "a.ipynb": create_answered_notebook(solution),
        "b/hw.ipynb": prepend_code(
            "spread", "return -1", create_answered_notebook(solution)
        ),
        "b/checks/quiz/spread.py": CHECK.replace("EXPECTED", "-1"),
        "b/exercises/marker.txt": "",
    }
    classroom.grade(classroom.write_download(files))
    note = classroom.read_rows()["a"]["note"]
    assert note.startswith("Needs review: the check itself raised NameError")
    assert "judge_spread" in classroom.read_report()
    assert "judge_spread" not in classroom.read_feedback("a")

    write_files(
        classroom.root, {"checks/quiz/spread.py": CHECK.replace("EXPECTED", "8")}
    )
    assert "2 to grade" in classroom.grade()
    assert list(map(classroom.read_scores, "ab")) == [FULL, (NEAREST, 0, 0)]
    assert "Needs review" not in classroom.read_report()


def test_corrected_translation_regrades_nothing(classroom):
    catalogs = shutil.copytree(
        REPOSITORY / "translations", classroom.root / "translations"
    )
    classroom.grade(classroom.write_download({"a.ipynb": create_answered_notebook()}))
    for name in f"{HW}.po", f"checks/{HW}.po":
        path = catalogs / "zh_CN" / name
        path.write_text(path.read_text("utf-8").replace("。", "！"), "utf-8")
    assert "0 to grade" in classroom.grade()
