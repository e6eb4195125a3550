"""Grading again: after marking, a resubmission, a lost seed or a killed run."""

import os
import shutil
import subprocess
import sys
import time

import psutil
import pytest

from tests.classroom.factories import (
    FULL,
    HW,
    NEAREST,
    REPOSITORY,
    TOTAL,
    create_answered_notebook,
    create_blank_notebook,
    create_short_homework,
    get_cell,
    prepend_code,
    run_cli,
    write_files,
)
from tutorlib.classroom.course import Course
from tutorlib.classroom.grading import acquire_grading_lock
from tutorlib.classroom.score_storage import CHANGED_REASON

CANVAS = (
    "Student,ID,SIS User ID,SIS Login ID,Section,Homework 1 (5512)\n"
    f"    Points Possible,,,,,{2 * TOTAL:g}\n"
    '"A, Student",101,0012,sa,One,\n"B, Student",102,0013,sb,One,\n'
)


def test_marks_reach_the_table_the_feedback_and_the_sheet(classroom):
    files = {
        f"{name}_7000{name[-1]}_hw.ipynb": create_answered_notebook()
        for name in ("astudent_101", "bstudent_102")
    }
    sheet = classroom.root / "canvas.csv"
    sheet.write_text(CANVAS, encoding="utf-8")
    output = classroom.grade(classroom.write_download(files), "--sheet", sheet)
    assert "2 to grade" in output and "grading.seed" in output
    assert classroom.get_result_path("-sheet.csv").read_text("utf-8") == CANVAS

    classroom.set_mark("101", "written", 7.5, "Say <why>.")
    classroom.set_mark("101", "spread", 1)
    assert "0 to grade" in run_cli(classroom.root / "solutions", "grade", "hw01")
    score = NEAREST + 1 + 2 + 7.5
    row = classroom.read_rows()["101"]
    assert (float(row["score"]), row["spread"], row["note"]) == (score, "1", "")
    assert "Say &lt;why&gt;." in classroom.read_feedback("101")
    filled = CANVAS.replace("sa,One,", f"sa,One,{2 * score:g}")
    assert classroom.get_result_path("-sheet.csv").read_text("utf-8") == filled

    solution = create_short_homework()
    get_cell(solution, "written").metadata.nbgrader.points = 5
    classroom.write_solution(solution)
    sheet = sheet.rename(sheet.with_suffix(".txt"))
    classroom.grade("--sheet", sheet)
    assert f"{CHANGED_REASON} (written)" in classroom.read_rows()["101"]["note"]
    assert classroom.get_result_path("-sheet.txt").read_text("utf-8") == CANVAS
    assert not classroom.get_result_path("-sheet.csv").exists()

    sheet.unlink()
    assert "is gone" in classroom.grade()
    assert not classroom.get_result_path("-sheet.txt").exists()


def test_resubmission_keeps_marks_on_unchanged_answers_only(classroom):
    wrong = prepend_code("spread", "return -1")
    download = classroom.write_download({"a.ipynb": wrong, "b.ipynb": wrong})
    classroom.grade(download)
    for student in "ab":
        classroom.set_mark(student, "written", 9, "Good.")
        classroom.set_mark(student, "nearest", 1)
    classroom.set_mark("b", "spread", 3)
    os.utime(download / "b.ipynb", (1, 1))
    assert "0 to grade" in classroom.grade(download)

    changed = create_answered_notebook(written="On second thoughts, no.")
    classroom.write_download(
        {"a.ipynb": create_answered_notebook(), "b.ipynb": changed}
    )
    assert "a: 10 → 16, resubmitted" in classroom.grade(download)
    rows = classroom.read_rows()
    assert "Needs review" not in rows["a"]["note"]
    assert rows["b"]["note"].startswith(
        f"Needs review: {CHANGED_REASON} (spread, written)."
    )
    assert "Good." in classroom.read_feedback("a")

    classroom.set_mark("b", "spread", None)
    classroom.set_mark("b", "written", 9)  # Formgrader's Resolve
    classroom.write_download({"a.ipynb": b"{"})
    classroom.grade(download)
    rows = classroom.read_rows()
    assert [(row["status"], row["score"]) for row in rows.values()] == [
        ("graded", "16")
    ] * 2
    assert "damaged" in rows["a"]["note"] and "Needs review" not in rows["b"]["note"]


def test_review_withholds_the_sheet_cell_until_it_is_resolved(classroom):
    notebook = prepend_code(
        "nearest", "import absent", create_answered_notebook(written=None)
    )
    write_files(classroom.root, {"canvas.csv": CANVAS})
    download = classroom.write_download({"astudent_101_70001_hw.ipynb": notebook})
    classroom.grade(download, "--sheet", "canvas.csv")
    assert classroom.get_result_path("-sheet.csv").read_text("utf-8") == CANVAS
    assert "Needs review" in str(
        get_cell(classroom.read_autograded("101"), "nearest-check")
    )

    classroom.set_mark("101", "nearest", None)
    shutil.rmtree(classroom.root / "autograded")  # the resolution survives regrading
    assert "1 to grade" in classroom.grade()
    assert classroom.read_rows()["101"]["note"] == ""
    assert "sa,One,12\n" in classroom.get_result_path("-sheet.csv").read_text("utf-8")


def test_excluded_student_is_left_out(classroom):
    classroom.write_settings('c.CourseDirectory.student_id_exclude = "b,c"')
    write_files(classroom.root, {"roster.csv": "student_id\na\nb\n"})
    files = dict.fromkeys(("a.ipynb", "b.ipynb"), create_blank_notebook())
    classroom.grade(classroom.write_download(files), "--roster", "roster.csv")
    assert list(classroom.read_rows()) == ["a"]


def test_second_run_in_the_same_course_is_refused(classroom):
    with acquire_grading_lock(Course.find(classroom.root)):
        assert "Another `tutorlib grade` is running" in classroom.grade(fails=True)


def test_the_gradebook_refuses_another_seed(classroom):
    classroom.grade(classroom.write_download({"a.ipynb": create_blank_notebook()}))
    path = classroom.root / "grading.seed"
    seed = path.read_bytes()
    path.write_bytes(b"0" * 32)
    assert "not the seed" in classroom.grade(fails=True)
    path.unlink()
    assert "missing" in classroom.grade(fails=True) and not path.exists()
    path.write_bytes(seed.replace(b"\n", b"\r\n"))  # sent by a co-grader on Windows
    assert "0 to grade" in classroom.grade()


def test_a_killed_run_resumes_and_leaves_no_process(classroom):
    slow = prepend_code("spread", "import time\ntime.sleep(0.2)")
    download = classroom.write_download(
        {f"{student}.ipynb": slow for student in "abcd"}
    )
    code = "from tutorlib.cli import main; main()"
    command = [sys.executable, "-c", code, "grade", HW, download, "--jobs=1"]
    run = subprocess.Popen(command, cwd=classroom.root, stdout=subprocess.DEVNULL)
    while not classroom.get_student_path("autograded", "b").exists():
        assert run.poll() is None
        time.sleep(0.02)
    descendants = psutil.Process(run.pid).children(recursive=True)
    run.kill()
    run.wait()
    deadline = time.monotonic() + 30
    while any(map(is_alive, descendants)):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    assert "4 to grade" not in classroom.grade(download)
    assert {classroom.read_scores(student) for student in "abcd"} == {FULL}


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.mark.skipif(not (REPOSITORY / ".git").exists(), reason="not a clone")
def test_student_data_and_the_seed_are_git_ignored():
    paths = [
        *(f"{step}/a/{HW}/x" for step in ("submitted", "autograded", "feedback")),
        *("grades/x.csv", "grades.csv", "gradebook.db", "grading.seed", "download.zip"),
        *("submissions/a.ipynb", "exchange/x", "roster.xlsx", "canvas.csv"),
    ]
    command = ["git", "check-ignore", *paths]
    ignored = subprocess.run(
        command, cwd=REPOSITORY, capture_output=True, encoding="utf-8"
    )
    assert ignored.stdout.split() == paths
