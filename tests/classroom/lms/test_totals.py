"""Term totals."""

import csv
import shutil

import pytest

from tests.classroom.factories import HW
from tests.classroom.lms.harness import FINAL
from tutorlib.classroom.intake.student_index import IndexEntry
from tutorlib.classroom.totals import (
    HomeworkScore,
    compute_total,
    map_term_ids,
    write_totals,
)
from tutorlib.errors import UserError

SECOND, THIRD = "hw02_choosing_k", "hw03_canopy"
RESULTS = {
    HW: {s: HomeworkScore("graded", 10, 20) for s in ("101", "102", "103")},
    SECOND: {
        "101": HomeworkScore("graded", 80, 100),
        "102": HomeworkScore("pending", 5, 100),
    },
    THIRD: {s: HomeworkScore("graded", 10, 10) for s in ("101", "102", "103")},
}


@pytest.fixture
def read_totals(intake):
    for homework in SECOND, THIRD:
        shutil.copytree(
            intake.root / "solutions" / HW, intake.root / "solutions" / homework
        )

    def read_rows(**options):
        path = write_totals(intake.course, RESULTS, **options)
        with path.open(encoding="utf-8-sig", newline="") as file:
            return {row["student_id"]: row for row in csv.DictReader(file)}

    return read_rows


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, ["76.67", "", "50"]),
        ({"weights": "2,1,1"}, ["70", "", "50"]),
        ({"weights": "hw03 = 50%, hw02=0, hw01=50%"}, ["75", "75", "75"]),
        ({"drop_lowest": 1}, ["90", "", "75"]),
        ({"weights": "1 3 1", "drop_lowest": 1}, ["85", "", "75"]),
    ],
)
def test_total_is_the_weighted_mean_percentage(read_totals, options, expected):
    assert [row["total"] for row in read_totals(**options).values()] == expected


def test_missing_excused_and_pending_differ(intake, read_totals):
    intake.set_extensions("101,excused\n")
    intake.select_attempts(
        {"101.ipynb": FINAL}, roster="id,name\n101,=Ann\n104,学生甲\n"
    )
    rows = read_totals()
    assert [rows["101"][key] for key in ("name", HW, "total")] == [
        "'=Ann",
        "excused",
        "90",
    ]
    assert [rows[student][SECOND] for student in rows] == [
        "80",
        "pending",
        "missing",
        "missing",
    ]
    assert (rows["104"]["name"], rows["104"]["total"]) == ("学生甲", "0")


@pytest.mark.parametrize(
    "weights",
    ["1,1", "1,1,1,1", "hw01=1,hw02=1", "hw01=1,1,1", "1,-1,1", "0,0,0", "1,nan,1"],
)
def test_invalid_weights_are_refused(read_totals, weights):
    with pytest.raises(UserError, match="--weights"):
        read_totals(weights=weights)


def test_dropping_every_homework_is_refused(read_totals):
    with pytest.raises(UserError, match="between 0 and 2"):
        read_totals(drop_lowest=3)


def test_moodle_participant_numbers_are_joined_across_assignments():
    indices = {
        HW: {
            "11": IndexEntry("Moodle", "Ann", "a@x"),
            "12": IndexEntry("Moodle", "Bo", "b@x"),
        },
        SECOND: {
            "12": IndexEntry("Moodle", "Ann"),
            "13": IndexEntry("Moodle", "Bo"),
            "14": IndexEntry("Moodle", "Bo"),
        },
    }
    expected = ["a@x", "b@x", "a@x", f"13 ({SECOND})", f"14 ({SECOND})"]
    assert list(map_term_ids(indices).values()) == expected


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        ((HW, SECOND, "midterm"), (50, f"Dropped: {SECOND}.")),
        (("set1", "set2", "set3"), (75, "Dropped: set3.")),
    ],
)
def test_an_exam_is_not_dropped_in_place_of_homework(names, expected):
    scores = {n: HomeworkScore("graded", s, 8) for n, s in zip(names, (8, 4, 0))}
    assert compute_total(scores, dict.fromkeys(names, 1), 1) == expected
