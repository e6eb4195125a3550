"""Late penalties, extensions, and totals that do not depend on the order of commands."""

import random
from datetime import datetime, timedelta

import pytest
from nbgrader.plugins import LateSubmissionPlugin

from tests.classroom.factories import (
    FULL,
    HW,
    create_answered_notebook,
    create_short_homework,
    get_cell,
    prepend_code,
    write_files,
)
from tutorlib.classroom.intake_record import IntakeRecord
from tutorlib.classroom.late_policy import LatePolicy

DUE = "2027-03-01 17:00+00:00"
ZERO_POLICY = 'c.LateSubmissionPlugin.penalty_method = "zero"'


def create_attempts(students, time, notebook):
    return {f"HW1_{student}_attempt_{time}_hw.ipynb": notebook for student in students}


def read_totals(classroom):
    return {student: row["score"] for student, row in classroom.read_rows().items()}


@pytest.mark.parametrize(
    ("seconds", "expected"), [(0, 0), (1, 8), (86_400, 8), (86_401, 16), (10**7, 80)]
)
def test_penalty_is_per_day_begun_and_at_most_the_total(seconds, expected):
    due = datetime(2027, 3, 1)
    record = IntakeRecord(
        "a", submission_time=due + timedelta(seconds=seconds), due_time=due
    )
    assert LatePolicy(10, None).compute_penalty(record, 80) == expected


@pytest.mark.parametrize(
    ("percent", "method", "has_extension", "needs_review"),
    [
        (0, "none", False, False),
        (0, "none", True, False),
        (0, "zero", False, False),
        (0, "zero", True, True),
        (10, "none", False, True),
        (100, "none", False, False),
    ],
)
def test_late_flag_needs_review_if_the_time_matters(
    percent, method, has_extension, needs_review
):
    policy = LatePolicy(percent, LateSubmissionPlugin(penalty_method=method))
    record = IntakeRecord("a", is_flagged_late=True, has_extension=has_extension)
    assert bool(policy.list_review_reasons(record, 100)) == needs_review


def test_penalty_applies_to_marks_and_to_a_late_flag(classroom):
    classroom.write_settings(ZERO_POLICY)
    names = "ann_101_70001_hw.ipynb", "bob_LATE_102_70002_hw.ipynb"
    classroom.grade(
        classroom.write_download(dict.fromkeys(names, create_answered_notebook()))
    )
    for student in "101", "102":
        classroom.set_mark(student, "written", 9)
    total = sum(FULL) + 9
    assert "0 to grade" in classroom.grade()
    assert read_totals(classroom) == {"101": f"{total:g}", "102": "0"}

    classroom.grade("--late-penalty", "25%")
    assert classroom.read_rows()["102"]["note"].startswith(
        "Needs review: the LMS flags it late"
    )
    classroom.set_mark("102", "nearest", None)
    classroom.grade()
    row, penalty = classroom.read_rows()["102"], f"{total / 4:g}"
    assert (
        row["note"]
        == f"Late, says the LMS. A penalty of {penalty} is taken off (25% a day)."
    )
    assert float(row["score"]) == 0.75 * total
    assert f"{penalty} points were taken off" in classroom.read_feedback("102")
    with classroom.open_gradebook() as gradebook:
        assert gradebook.find_submission(HW, "102").late_submission_penalty == total / 4
    assert "from 0 to 100" in classroom.grade("--late-penalty", "nan", fails=True)


@pytest.mark.parametrize(
    "seed",
    [0, 1, 2, *(pytest.param(n, marks=pytest.mark.exhaustive) for n in range(3, 20))],
)
def test_totals_do_not_depend_on_the_order_of_commands(classroom, seed):
    """ann and bob have a timely draft; all finals are late, but ann has an extension."""
    draft, final = prepend_code("spread", "return -1"), create_answered_notebook()
    drafts = create_attempts(["ann", "bob"], "2027-03-01-09-00-00", draft)
    finals = create_attempts(["ann", "bob", "cat"], "2027-03-03-18-00-00", final)
    write_files(classroom.root, {"extensions.csv": "id,due\nann,2027-03-04\n"})
    corrected = create_short_homework()
    get_cell(corrected, "edges").metadata.nbgrader.points = 1
    rng = random.Random(seed)

    def mark_essays():
        for student in read_totals(classroom):
            classroom.set_mark(student, "written", 8)

    downloads = [
        classroom.write_download(drafts, "a"),
        classroom.write_download(finals, "b"),
    ]
    rng.shuffle(downloads)
    commands = [
        lambda: classroom.grade(downloads[0]),
        lambda: classroom.grade("--due", DUE),
        lambda: classroom.grade("--extensions", "extensions.csv"),
        lambda: classroom.grade("--late-penalty", 10),
        lambda: classroom.write_solution(corrected),
        last_download := lambda: classroom.grade(downloads[1]),
    ]
    rng.shuffle(commands)
    commands.insert(
        rng.randint(commands.index(last_download) + 1, len(commands)), mark_essays
    )
    classroom.grade(downloads[0])
    for command in commands:
        command()
    classroom.grade()

    full = FULL[0] + 4 + 1 + 8
    expected = {"ann": full, "bob": FULL[0] + 8, "cat": 0.7 * full}
    assert read_totals(classroom) == {s: f"{score:g}" for s, score in expected.items()}
    assert "Needs review" not in classroom.read_report()
