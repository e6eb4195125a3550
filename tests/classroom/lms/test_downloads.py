"""Each system's download: its ids, times, groups and feedback return."""

import io
import unicodedata
from datetime import datetime, timedelta
from zipfile import ZipFile

import nbformat
import pytest

from tests.classroom.factories import HW, write_files, write_zip
from tests.classroom.lms.harness import (
    DRAFT,
    FINAL,
    OTHER_HOMEWORK,
    format_blackboard_name,
)
from tutorlib.classroom.archives import list_download_files
from tutorlib.classroom.lms.canvas import Canvas
from tutorlib.classroom.lms.detection import identify_download
from tutorlib.classroom.lms.feedback_return import write_feedback_return
from tutorlib.classroom.lms.student_table import Student
from tutorlib.errors import UserError

BRIGHTSPACE_ENTRY = "202020-29393 - {} - Mar 1, 2027 {}"
BRIGHTSPACE_SHEET = (
    "OrgDefinedId,Username,Last Name,First Name,"
    "Homework 1 Points Grade <Numeric MaxPoints:20 Weight:10>,End-of-Line Indicator\n"
    "#0012,#ann,Lee,Ann,,#\n#0013,#bo,Wu,Bo,,#\n#0014,#bo2,Wu,Bo,,#\n"
)
MOODLE_GROUP_SHEET = (
    "Identifier,Full name,Status,Group,Grade,Maximum Grade\n"
    "Participant 11,Ann Lee,,Team A,,100.00\nParticipant 12,Bo Wu,,Team B,,100.00\n"
    "Participant 13,Cy Ng,,Team A,,100.00\nParticipant 14,Di Ho,,Default group,,100.00\n"
)
GRADESCOPE_METADATA = """\
submission_11:
  :submitters:
  - :name: Ann Lee
    :sid: 0012
    :email: ann@example.edu
  :created_at: 2027-03-01 09:30:00.123456000 Z
submission_12:
  :submitters:
  - :name: Bo Wu
    :sid: '0013'
    :email: bo@example.edu
  - :name: Cy Ng
    :sid:
    :email: cy@example.edu
  :created_at: 2027-03-01 09:30:00.000000000 -08:00
"""


def identify_names(tmp_path, names):
    path = write_zip(tmp_path / "x.zip", dict.fromkeys(names, ""))
    return identify_download(list_download_files(path, tmp_path), HW)


def read_feedback_return(intake, records):
    page = write_files(intake.root, {"page.html": "<p>17 of 20</p>"}) / "page.html"
    write_feedback_return(
        [(r, page) for r in records.values()], intake.root / "out.zip"
    )
    with ZipFile(intake.root / "out.zip") as archive:
        return {name: archive.read(name) for name in archive.namelist()}


@pytest.mark.parametrize(
    ("system", "names", "students"),
    [
        (
            "Canvas",
            ["a_101_70001_hw.ipynb", "b_LATE_102_70002_hw_1-1.ipynb"],
            "101 102",
        ),
        ("Canvas", ["team7_101_70001_hw.ipynb", "b_102_text.html"], "101 102"),
        (
            "Canvas",
            ["anon_3fA9c_701_hw.ipynb", "LATE_anon_77b_702_hw.ipynb"],
            "3fA9c 77b",
        ),
        ("Moodle", ["Student A_101_assignsubmission_file_/hw.ipynb"], "101"),
        ("Moodle", ["all/学生 甲_101_assignsubmission_file/sub/hw.ipynb"], "101"),
        ("Moodle", ["Participant_7_assignsubmission_file_hw.ipynb"], "7"),
        (
            "Blackboard",
            [format_blackboard_name(s, "01-10") for s in ("a_b", "c")],
            "a_b c",
        ),
        *(
            (
                "Blackboard",
                [
                    format_blackboard_name(s, "01-10", word=word)
                    for s in (123456, 654321)
                ],
                "123456 654321",
            )
            for word in ("poging", "尝试", "Tentative")
        ),
        ("Chaoxing", ["0012-学生甲.zip", "0013-学生乙(1).zip"], "0012 0013"),
        (
            "Brightspace",
            [
                BRIGHTSPACE_ENTRY.format("Ann Lee", "1035 PM") + "/hw.ipynb",
                "index.html",
            ],
            "202020",
        ),
        (
            "Brightspace",
            [BRIGHTSPACE_ENTRY.format("ann Ann Lee", "935 AM") + " - hw - v2.ipynb"],
            "202020",
        ),
        (
            "plain",
            ["007.ipynb", "s-12/hw.ipynb", "a.b.ipynb", "roster.csv"],
            "007 s-12 a.b",
        ),
        ("plain", ["wrapper/007.ipynb", "wrapper/008.ipynb"], "007 008"),
        ("plain", ["007/final.ipynb", "007/helper.py", "007/data/x.npy"], "007"),
        ("plain", ["0012-学生甲.ipynb", "0013.ipynb"], "0012 0013"),
    ],
)
def test_system_and_ids_are_recognized(tmp_path, system, names, students):
    download = identify_names(tmp_path, names)
    assert download.adapter.name == system
    assert {o.submitter for o in download.origins.values()} == set(students.split())


@pytest.mark.parametrize(
    ("names", "message"),
    [
        (["a_101_70001_hw.ipynb", "102.ipynb"], "named as by Canvas, but '102.ipynb'"),
        (
            ["A_1_assignsubmission_file_" + format_blackboard_name("a", "01-10")],
            "both Blackboard and Moodle",
        ),
    ],
)
def test_download_of_no_single_system_is_refused(tmp_path, names, message):
    with pytest.raises(UserError, match=message):
        identify_names(tmp_path, names)


@pytest.mark.parametrize(
    ("files", "message"),
    [
        (
            {"ann_2027_1_hw.ipynb": FINAL, "bo_2027_1_hw.ipynb": FINAL},
            "different names",
        ),
        ({"a?.ipynb": FINAL, "a*.ipynb": DRAFT}, "too alike"),
        ({"README.md": ""}, "holds no submission"),
        ({"submission_metadata.yml": "- 1", "submission_1/a.ipynb": ""}, "Export the"),
        (
            {f"{s}.ipynb": OTHER_HOMEWORK for s in "abcde"} | {"f.ipynb": FINAL},
            "another homework",
        ),
    ],
)
def test_refused_download_changes_nothing(intake, files, message):
    with pytest.raises(UserError, match=message):
        intake.stage_files(files)
    assert not (intake.root / "submitted").exists()


def test_decomposed_filename_matches_the_roster(intake):
    filename = unicodedata.normalize("NFD", "josé.ipynb")
    records = intake.select_attempts({filename: FINAL}, roster="student_id\njosé\n")
    assert [record.members for record in records.values()] == [["josé"]]


def test_canvas_feedback_opens_under_the_submitted_name(intake, tmp_path):
    archive = write_zip(tmp_path / "hw.zip", {"hw.ipynb": FINAL}).read_bytes()
    files = {"a_101_70001_hw.ipynb": FINAL, "b_LATE_102_70002_hw.zip": archive}
    assert "Canvas" in intake.stage_files(files)[0]
    records = intake.select_attempts()
    assert [record.is_late for record in records.values()] == [False, True]
    returned = read_feedback_return(intake, records)
    assert returned.keys() == files.keys()
    notebook = nbformat.reads(returned["a_101_70001_hw.ipynb"].decode(), 4)
    nbformat.validate(notebook)
    assert notebook.cells[0].outputs[0].data["text/html"] == "<p>17 of 20</p>"
    with ZipFile(io.BytesIO(returned["b_LATE_102_70002_hw.zip"])) as returned_archive:
        assert returned_archive.read("feedback.html") == b"<p>17 of 20</p>"


def test_anonymous_canvas_download_says_that_no_sheet_fits(intake):
    assert (
        "no sheet can be filled"
        in intake.stage_files({"anon_aB3xQ_7_hw.ipynb": FINAL})[1]
    )


def test_canvas_group_needs_a_roster_with_groups(intake):
    files = {"teama_101_70001_hw.ipynb": FINAL, "ngcy_103_70002_hw.ipynb": FINAL}
    sheet = (
        'Student,ID,Section,HW1 (55)\nPoints Possible,,,10\n"Lee, Ann",101,,\n'
        '"Wu, Bo",102,,\n"Ng, Cy",103,,\n'
    )
    records = intake.select_attempts(files, sheet=sheet)
    assert "--roster" in records["101"].notes[0]
    assert records["103"].notes == []
    roster = (
        "name,canvas_user_id,user_id,group_name\n"
        "Ann Lee,101,s1,Team A\nBo Wu,102,s2,Team A\nCy Ng,103,s3,Team A2\n"
    )
    records = intake.select_attempts(roster=roster, sheet=sheet)
    assert (records["101"].group, records["101"].members) == ("Team A", ["101", "102"])
    assert records["103"].members == ["103"]


@pytest.mark.parametrize(
    ("file_prefix", "listed_name"),
    [
        ("núñezjosé", "Núñez, José"),
        ("nezjos", "Núñez, José"),
        ("王小明", "王小明"),
        ("", "王小明"),
        ("oneillsmithjranne", "Anne O'Neill-Smith Jr."),
        ("wubob", "Wu, Xiaobo"),
    ],
)
def test_canvas_student_is_not_taken_for_a_group(file_prefix, listed_name):
    assert not Canvas().may_be_group(file_prefix, Student("101", listed_name))


def test_moodle_group_id_is_not_a_participant(intake):
    files = {
        "Team A_12_assignsubmission_file/hw.ipynb": FINAL,
        "Default group_assignsubmission_file/hw.ipynb": DRAFT,
    }
    intake.select_attempts(files)
    intake.set_due_time("2027-03-01")
    intake.set_extensions("id,due\n12,2027-03-09\n")
    records = intake.select_attempts(sheet=MOODLE_GROUP_SHEET)
    assert {r.group: r.members for r in records.values()} == {
        "Team A": ["11", "13"],
        "Default group": ["14"],
    }
    assert not records["12"].has_extension
    assert read_feedback_return(intake, records).keys() == {
        name.replace(".ipynb", ".html") for name in files
    }
    record = intake.select_attempts(
        sheet=MOODLE_GROUP_SHEET.replace("Full name,Status,Group", "Nimi,Tila,Ryhmä")
    )["12"]
    assert record.members == ["Team A"]
    assert "participant 12 is 'Bo Wu'" in record.review_reasons[0]


@pytest.mark.parametrize(
    ("heading", "time"),
    [
        (
            "Last modified (submission),Last modified (grade)",
            "Monday, 1 March 2027, 5:03 PM",
        ),
        (
            "Laatst gewijzigd (inzending),Laatst gewijzigd (beoordeling)",
            "maandag, 1 maart 2027, 17:03",
        ),
        ("最后修改（提交）,最后修改（成绩）", "2027年03月1日 星期一 17:03"),
    ],
)
def test_moodle_worksheet_gives_the_submission_time(intake, heading, time):
    sheet = (
        f'Identifier,Grade,Maximum Grade,{heading}\nParticipant 11,,10.00,"{time}",-\n'
    )
    intake.set_due_time("2027-03-01 17:00+08:00")
    files = {"Ann Lee_11_assignsubmission_file/hw.ipynb": FINAL}
    record = intake.select_attempts(files, sheet=sheet)["11"]
    assert record.late_duration == timedelta(minutes=3)


def test_moodle_worksheet_older_than_a_resubmission_needs_review(intake):
    sheet = (
        "Identifier,Grade,Maximum Grade,Last modified (submission)\n"
        'Participant 11,,10.00,"Thursday, 1 January 2026, 5:00 PM"\n'
    )
    intake.set_due_time("2026-01-04")
    for day, notebook in (3, DRAFT), (9, FINAL):
        intake.stage_files({"Ann Lee_11_assignsubmission_file/hw.ipynb": notebook}, day)
    assert "predates" in intake.select_attempts(sheet=sheet)["11"].review_reasons[0]
    record = intake.select_attempts(sheet=sheet.replace("Thursday, 1", "Thursday, 8"))[
        "11"
    ]
    assert (intake.read_selected("11"), record.review_reasons) == (DRAFT, [])


def test_blackboard_receipt_separates_title_and_username(intake):
    receipt_name = (
        format_blackboard_name("a_b", "01-10").removesuffix("_hw.ipynb") + ".txt"
    )
    files = {
        format_blackboard_name("a_b", "01-10"): FINAL,
        receipt_name: "Name: A (a_b)\n",
    }
    (record,) = intake.select_attempts(files).values()
    assert (record.student, record.unread_files) == ("a_b", [])


def test_brightspace_attempts_reach_the_username(intake):
    files = {
        BRIGHTSPACE_ENTRY.format("Ann Lee", "935 PM") + "/hw.ipynb": DRAFT,
        BRIGHTSPACE_ENTRY.format("Ann Lee", "1035 PM") + "/hw.ipynb": FINAL,
        "7-29393 - bo2 Bo Wu - Mar 1, 2027 100 AM - hw.ipynb": FINAL,
        "8-29393 - Bo Wu - Mar 1, 2027 100 AM - hw.ipynb": FINAL,
    }
    records = intake.select_attempts(files, sheet=BRIGHTSPACE_SHEET)
    assert [record.members for record in records.values()] == [["ann"], ["bo2"], ["8"]]
    assert intake.read_selected("202020") == FINAL
    assert "matches 2 students" in records["8"].review_reasons[0]


def test_gradescope_export(intake):
    files = {
        "assignment_5_export/submission_metadata.yml": GRADESCOPE_METADATA,
        "assignment_5_export/submission_11/hw.ipynb": FINAL,
        "assignment_5_export/submission_12/hw.ipynb": DRAFT,
    }
    assert intake.stage_files(files) == ["Found a Gradescope download; submissions: 2."]
    roster = "SID,Email\n0012,\n0013,\n0014,cy@example.edu\n"
    single, group = (records := intake.select_attempts(roster=roster)).values()
    assert (single.members, single.name) == (["0012"], "Ann Lee")
    assert group.members == ["0013", "0014"]
    assert group.submission_time == datetime(2027, 3, 1, 17, 30)
    assert "0012/hw.html" in read_feedback_return(intake, records)


def test_student_in_two_submissions_needs_review(intake):
    roster = "student_id,group\n101,Red\n102,Red\n"
    records = intake.select_attempts(
        {"Red.ipynb": FINAL, "101.ipynb": DRAFT}, roster=roster
    )
    assert [record.members for record in records.values()] == [
        ["101"],
        ["101 (Red)", "102"],
    ]
    assert all("101 is in 2" in record.review_reasons[0] for record in records.values())


def test_refused_archive_affects_one_student(intake, tmp_path):
    valid = write_zip(tmp_path / "a.zip", {"作业/hw.ipynb": FINAL}).read_bytes()
    invalid = write_zip(tmp_path / "b.zip", {"../hw.ipynb": FINAL}).read_bytes()
    records = intake.select_attempts({"0012-学生甲.zip": valid, "0013-B.zip": invalid})
    assert (intake.read_selected("0012"), records["0012"].name) == (FINAL, "学生甲")
    assert records["0013"].status == "unreadable"
    assert "leads out" in records["0013"].notes[0]
    assert "0012-学生甲.html" in read_feedback_return(intake, records)


def test_grade_command_gives_a_moodle_group_score_to_its_members_only(classroom):
    files = {"Team A_12_assignsubmission_file/hw.ipynb": FINAL}
    sheet = write_files(classroom.root, {"sheet.csv": MOODLE_GROUP_SHEET}) / "sheet.csv"
    output = classroom.grade(classroom.write_download(files), "--sheet", sheet)
    assert "Moodle download" in output and "column 'Grade', maximum 100" in output
    classroom.set_mark("12", "written", 10)
    classroom.grade()
    assert classroom.read_rows().keys() == {"11", "13"}
    upload = classroom.get_result_path("-sheet.csv").read_text("utf-8")
    assert upload == MOODLE_GROUP_SHEET.replace("Team A,,", "Team A,100,")


def test_name_in_any_class_list_rules_out_a_canvas_group(intake):
    records = intake.select_attempts(
        {"王伟_102_70002_hw.ipynb": FINAL},
        roster='name,canvas_user_id,group_name\n"王, 伟",102,\n',
        sheet="Student,ID,Section,HW1 (55)\nPoints Possible,,,10\nWang,102,,\n",
    )
    assert records["102"].notes == []
