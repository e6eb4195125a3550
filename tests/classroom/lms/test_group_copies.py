"""Moodle's group download with one copy of the submission per member."""

from zipfile import ZipFile

import pytest

from tests.classroom.factories import run_cli, write_files
from tests.classroom.lms.harness import DRAFT, FINAL

SHEET = (
    "Identifier,Full name,Group,Grade,Maximum Grade\n"
    "Participant 11,Ann Lee,Team_A-1,,100.00\nParticipant 12,Bo Wu,Team_A-1,,100.00\n"
    "Participant 13,Cy Ng,Team B,,100.00\n"
)


def create_files(names=("Team A-1-Ann Lee", "Team A-1-Bo Wu"), second=FINAL):
    return {
        f"{names[0]}_11_assignsubmission_file_hw.ipynb": FINAL,
        f"{names[1]}_12_assignsubmission_file_hw.ipynb": second,
    }


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (("Team A-1-Ann Lee", "Team A-1-Wu Bo"), [["11", "12"]]),
        (("Team A-1-Participant",) * 2, [["11", "12"]]),
        (("Ann Lee", "Bo Wu"), [["11"], ["12"]]),
    ],
)
def test_only_copies_named_after_the_group_are_merged(intake, names, expected):
    records = intake.select_attempts(create_files(names), sheet=SHEET).values()
    assert [record.members for record in records] == expected
    assert not any(record.review_reasons for record in records)


def test_copy_that_differs_needs_review(intake):
    records = intake.select_attempts(create_files(second=DRAFT), sheet=SHEET)
    assert [record.members for record in records.values()] == [["11"], ["12"]]
    assert all("differ" in record.review_reasons[0] for record in records.values())


def test_group_is_marked_once_and_no_mark_is_lost(classroom):
    write_files(classroom.root, {"sheet.csv": SHEET})
    classroom.grade(classroom.write_download(create_files()))
    classroom.set_mark("12", "written", 10)
    assert "1 submissions" in classroom.grade("--sheet", "sheet.csv")
    upload = classroom.get_result_path("-sheet.csv").read_text("utf-8")
    assert upload == SHEET.replace("A-1,,", "A-1,100,")
    with ZipFile(classroom.get_result_path("-feedback.zip")) as archive:
        assert {*archive.namelist()} == {
            name.replace(".ipynb", ".html") for name in create_files()
        }
    assert "pending" not in run_cli(classroom.root, "totals")
    classroom.set_mark("11", "written", 4)
    classroom.grade()
    assert [row["score"] for row in classroom.read_rows().values()] == ["13", "19"]
