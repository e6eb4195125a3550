"""Files and text that a student hands in with the notebook."""

import pytest

from tests.classroom.factories import insert_cell, write_zip
from tests.classroom.lms.harness import FINAL, format_blackboard_name

IMPORTER = insert_cell("setup", "import utils\nopen('data/a.csv'), open('part-1.csv')")
RECEIPT = (
    "Name: A ({student})\nAssignment: HW 1\n\nSubmission Field:\n{text}\n\n"
    "Comments:\n{comment}\n\nFiles:\n\tOriginal filename: {student}.ipynb\n"
)


def format_brightspace_name(time, filename):
    return f"7-1 - Ann Lee - Mar 1, 2027 {time} AM/{filename}"


def list_filenames(intake, student):
    directory = intake.get_path(student).parent
    paths = (p for p in directory.rglob("*") if p.is_file() and p.suffix != ".ipynb")
    return {p.relative_to(directory).as_posix() for p in paths} - {"timestamp.txt"}


@pytest.mark.parametrize(
    ("uploaded", "expected"),
    [
        (["utils-1.py"], {"utils.py"}),
        (["utils (2).py"], {"utils.py"}),
        (["utils-1.py", "utils.py"], {"utils-1.py", "utils.py"}),
        (["part-1.csv", "other-1.py"], {"part-1.csv", "other-1.py"}),
    ],
)
def test_copy_suffix_is_removed_from_a_file_in_use(intake, uploaded, expected):
    files = {f"a_101_7001{i}_{name}": "x" for i, name in enumerate(uploaded)}
    intake.select_attempts({"a_101_70001_hw-1.ipynb": IMPORTER} | files)
    assert list_filenames(intake, "101") == expected


def test_subdirectory_in_use_is_kept(intake, tmp_path):
    used = {"data/a.csv", "utils/__init__.py"}
    files = dict.fromkeys([*used, "venv/x.py", "tutorlib/x.py"], "x")
    archive = write_zip(tmp_path / "a.zip", {"hw.ipynb": IMPORTER} | files)
    intake.select_attempts({"101.zip": archive.read_bytes()})
    assert list_filenames(intake, "101") == used


@pytest.mark.parametrize("time", [900, 1100])
@pytest.mark.parametrize("filename", ["utils.py", "essay.pdf"])
def test_brightspace_uploads_accumulate(intake, time, filename):
    files = {
        format_brightspace_name(1000, "hw.ipynb"): IMPORTER,
        format_brightspace_name(time, filename): "x",
    }
    record = intake.select_attempts(files)["7"]
    assert (list_filenames(intake, "7"), record.review_reasons) == ({filename}, [])
    assert record.unread_files == [filename] * (filename == "essay.pdf")


def test_late_brightspace_upload_does_not_count(intake):
    intake.set_due_time("2027-03-01 10:30")
    files = {
        format_brightspace_name(1000, "hw.ipynb"): IMPORTER,
        format_brightspace_name(1100, "utils.py"): "x",
    }
    assert not intake.select_attempts(files)["7"].is_late
    assert not list_filenames(intake, "7")


def test_later_brightspace_export_needs_review(intake):
    files = {
        format_brightspace_name(1000, "hw.ipynb"): FINAL,
        format_brightspace_name(1100, "hw01_final.py"): "x",
    }
    assert "Not used" in intake.select_attempts(files)["7"].review_reasons[0]


@pytest.mark.parametrize(
    ("no_text", "no_comment"),
    [
        (
            "There is no student submission text data for this assignment.",
            "There are no student comments for this assignment.",
        ),
        ("No hay texto.", "No hay comentarios."),
    ],
)
def test_text_in_blackboard_receipt_is_an_unread_file(intake, no_text, no_comment):
    essay, files = "A local minimum.", {}
    for student, text, comment in [
        ("a", no_text, no_comment),
        ("b", essay, no_comment),
        ("c", no_text, "My answer: a plateau."),
    ]:
        name = format_blackboard_name(student, "01-10")
        receipt = RECEIPT.format(student=student, text=text, comment=comment)
        files |= {name: FINAL, name.replace("_hw.ipynb", ".txt"): receipt}
    records = intake.select_attempts(files)
    assert [r.unread_files for r in records.values()] == [
        [],
        *[["submission_text.txt"]] * 2,
    ]
    assert essay in intake.get_path("b", "submission_text.txt").read_text("utf-8")


def test_unsupported_archive_is_not_called_damaged(intake):
    (note,) = intake.select_attempts({"101/hw.rar": b"Rar!\x1a\x07"})["101"].notes
    assert "only zip archives" in note
