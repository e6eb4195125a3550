"""Which column of a roster, a sheet or an extensions file identifies the students."""

import pytest

from tests.classroom.factories import HW, fill_workbook, write_files
from tests.classroom.lms.harness import DRAFT, FINAL
from tutorlib.classroom.intake.deadlines import load_deadlines
from tutorlib.errors import UserError

SERIAL_SHEET = "ID,Student Number,Name,HW1\n1,3,C,\n2,1,A,\n3,2,B,\n"
GROUP_SHEET = "ID,student_id,group,HW1\n1,s1,2,\n2,s2,1,\n3,s3,2,\n"


def create_files(submitters):
    return {f"{submitter}.ipynb": FINAL for submitter in submitters.split()}


def get_members(records):
    return {submitter: record.members for submitter, record in records.items()}


@pytest.mark.parametrize("option", ["roster", "sheet"])
@pytest.mark.parametrize(
    ("text", "submitters", "headings"),
    [
        (SERIAL_SHEET, "1 2 3", "'ID' and 'Student Number'"),
        (SERIAL_SHEET + "4,7,D,\n", "1 2 3 4", "'ID' and 'Student Number'"),
        ("ID,SID\n1,3\n2,8\n3,9\n4,7\n", "1 2 3 4", "'ID' and 'SID'"),
        ("ID,SID\n1,17\n2,18\n3,19\n", "1 2 19", "'ID' and 'SID'"),
        (
            "Student ID,student_id\n11,12\n12,11\n",
            "11",
            "'Student ID' and 'student_id'",
        ),
        (GROUP_SHEET, "1 2", "'ID' and 'group'"),
        ("id,group,team\na,X,Y\nb,Y,X\n", "X Y", "'group' and 'team'"),
    ],
)
def test_conflicting_columns_are_refused(intake, option, text, submitters, headings):
    with pytest.raises(UserError, match=f"{headings}.*--id-column"):
        intake.select_attempts(create_files(submitters), **{option: text})
    assert len(intake.select_attempts()) == len(submitters.split())


@pytest.mark.parametrize(
    ("text", "submitters", "expected"),
    [
        ("ID,SID\n1,1\n2,2\n", "1 2", {"1": ["1"], "2": ["2"]}),
        ("ID,SID,group\n1,2,\n2,7,\n3,8,G\n4,9,\n", "2 7 9 G", {"G": ["8"]}),
        ("ID,group\n1,2\n2,2\n3,1\n4,1\n5,1\n", "1 2 3 4 5", {"1": ["1"]}),
        ("ID,SID,group\n1,s1,G\n2,s2,G\n", "G", {"G": ["s1", "s2"]}),
        ("id,username\n11,ann\n12,bo\n", "11 bo", {"11": ["11"]}),
    ],
)
def test_columns_without_a_plausible_conflict_are_accepted(
    intake, text, submitters, expected
):
    records = intake.select_attempts(create_files(submitters), roster=text)
    assert expected.items() <= get_members(records).items()


def test_own_column_of_the_system_takes_precedence(intake):
    sheet = "Student,ID,SIS User ID,HW1 (55)\nPoints Possible,,,10\nAnn,101,102,\nBo,102,101,\n"
    record = intake.select_attempts({"ann_101_7001_hw.ipynb": FINAL}, sheet=sheet)[
        "101"
    ]
    assert (record.members, record.notes) == (["101"], [])


def test_group_members_are_not_joined_to_the_sheet_by_a_serial_number(intake):
    roster = "student_id,group\n1,G\n2,H\n3,H\n"
    with pytest.raises(UserError, match="'ID' and 'Student Number'"):
        intake.select_attempts(create_files("G H"), roster=roster, sheet=SERIAL_SHEET)


@pytest.mark.parametrize(
    "rows", ["1,3,EX\n", "1,99,EX\n", "1,3,EX\n2,99,EX\n", "1,,EX\n,3,EX\n"]
)
def test_conflicting_columns_of_extensions_are_refused(intake, rows):
    intake.set_extensions(f"ID,Student Number,due\n{rows}")
    with pytest.raises(UserError, match="'ID' and 'Student Number'.*--extensions"):
        intake.select_attempts(create_files("1 2 3"))
    intake.set_extensions("Student Number,due\n3,EX\n")
    assert load_deadlines(intake.course, HW).excused == {"3"}


def test_serial_number_of_the_roster_is_not_an_alias(intake):
    intake.set_extensions("ID,SID,due\n1,s2,EX\n")
    intake.select_attempts(create_files("s1"), roster="ID,SID\n1,s1\n2,s2\n")
    assert load_deadlines(intake.course, HW).excused == {"s2"}


def test_requested_id_column_is_used_printed_and_remembered(classroom):
    tables = {"sheet.csv": SERIAL_SHEET, "due.csv": "SID,due\n2,EX\n"}
    write_files(classroom.root, tables)
    download = classroom.write_download(create_files("1"))
    classroom.grade(download, "--sheet", "sheet.csv", fails=True)
    assert "'Name'" in classroom.grade("--id-column", "Name", fails=True)
    classroom.grade("--id-column", "student number", "--extensions", "due.csv")
    classroom.set_mark("1", "written", 10)
    output = classroom.grade()
    assert "sheet.csv: ids from the column 'Student Number'" in output
    assert "Extensions: ids from the column 'SID'" in output
    upload = classroom.get_result_path("-sheet.csv").read_text("utf-8")
    assert upload == SERIAL_SHEET.replace("A,", "A,19")
    write_files(classroom.root, {"sheet.csv": upload.replace("C,", "C,EX")})
    classroom.grade()
    assert classroom.read_rows()["3"]["status"] == "excused"


def test_marks_of_a_group_do_not_reach_a_student_with_its_number(classroom):
    write_files(classroom.root, {"sheet.csv": "ID,group,HW1\n1,2,\n2,1,\n3,2,\n"})
    download = classroom.write_download({"1.ipynb": FINAL, "2.ipynb": DRAFT})
    classroom.grade(download, "--sheet", "sheet.csv", "--id-column", "group")
    marks = fill_workbook(classroom, "marks.xlsx", {("1", "written"): (10, "Good.")})
    classroom.grade("--marks", marks)
    upload = classroom.get_result_path("-sheet.csv").read_text("utf-8")
    assert upload == "ID,group,HW1\n1,2,\n2,1,19\n3,2,\n"
