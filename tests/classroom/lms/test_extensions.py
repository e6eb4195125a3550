"""Extensions files, and the dates in them."""

from datetime import datetime, timedelta, timezone

import pytest
from openpyxl import Workbook

from tests.classroom.factories import HW, write_files
from tests.classroom.lms.harness import FINAL
from tutorlib.classroom.extensions import read_extensions
from tutorlib.classroom.intake.deadlines import load_deadlines
from tutorlib.classroom.times import parse_due_time
from tutorlib.errors import UserError

END_OF_DAY = datetime(2027, 3, 14, 23, 59, 59)
AFTERNOON = datetime(2027, 3, 14, 17)


def read_text(tmp_path, content):
    return read_extensions(write_files(tmp_path, {"a.csv": content}) / "a.csv")[0][1]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        *((text, END_OF_DAY) for text in ("2027-03-14", "2027/3/14", "14.03.2027")),
        *(
            (text, END_OF_DAY)
            for text in ("3/14/2027", "March 14, 2027", "2027年3月14日")
        ),
        *((text, AFTERNOON) for text in ("2027-03-14T17:00", "14 Mar 2027 5pm")),
        ("2027-03-14 00:00", datetime(2027, 3, 14)),
        (
            "2027-03-14 17:00 +0800",
            AFTERNOON.replace(tzinfo=timezone(timedelta(hours=8))),
        ),
    ],
)
def test_due_time_formats(text, expected):
    assert parse_due_time(text) == expected


@pytest.mark.parametrize(
    "content",
    [
        "student_id,due\n0012,2027-03-14\n0013,excused\n0014,\n",
        "0012\t2027-03-14\n0013\tEX\n",
        "Week 1\n\nName;Student ID;Asked on;New deadline\n"
        "A;0012;2027-02-01;14.03.2027\nB;0013;2027-02-01;Excused\n",
        "学号,姓名,日期\n0012,学生甲,2027年3月14日\n0013,学生乙,免交\n".encode("gbk"),
    ],
)
def test_file_formats(tmp_path, content):
    assert read_text(tmp_path, content) == {"0012": END_OF_DAY, "0013": None}


def test_workbook_dates_are_unambiguous(tmp_path):
    workbook = Workbook()
    for row in ["id", "due"], [12, datetime(2027, 3, 4)], [13, AFTERNOON]:
        workbook.active.append(row)
    workbook.save(tmp_path / "a.xlsx")
    expected = {"12": END_OF_DAY.replace(day=4), "13": AFTERNOON}
    assert read_extensions(tmp_path / "a.xlsx") == [("id", expected)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,due\n12,03/04/2027\n", "row 2.*ambiguous: 4 March 2027 or 3 April 2027"),
        ("id,due\n12,2027-03-04 17:00 CST\n", "time zone.*ambiguous"),
        ("id,due\n12,2027-13-04\n", "not a date"),
        ("id,due\n12,3 days\n", "not a date"),
        ("12,2027-03-04\n12,2027-03-05\n", "row 2.*another extension"),
        ("id,due\n,2027-03-04\n", "no student id"),
        ("id,old,new\n12,2027-03-04,2027-03-05\n", "'old', 'new'"),
        ("", "no column of ids"),
        ("who,when\n12,2027-03-04\n", "no column of ids"),
    ],
)
def test_doubtful_file_is_refused(tmp_path, text, message):
    with pytest.raises(UserError, match=message):
        read_text(tmp_path, text)


def test_stored_extensions_use_any_id_and_the_zone_of_the_due_time(intake):
    intake.set_extensions("username,due\nann,2027-03-14 17:00\n102,excused\ntypo,EX\n")
    intake.set_due_time("2027-03-01 17:00+08:00")
    intake.select_attempts(
        {"101.ipynb": FINAL}, roster="id,username\n101,ann\n102,bo\n"
    )
    deadlines = load_deadlines(intake.course, HW)
    assert deadlines.get_due_time("101") == datetime(2027, 3, 14, 9)
    assert ("102" in deadlines.excused, deadlines.unknown_ids) == (True, ("typo",))
    intake.set_extensions("student_id,due\n")
    assert intake.select_attempts()["101"].due_time == datetime(2027, 3, 1, 9)
