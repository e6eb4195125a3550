"""Grade one class of edge cases, and inspect every result."""

import csv
import os
import re
import shutil
from zipfile import ZipFile

import pytest
from nbformat import v4, validate

from tests.classroom.class_submissions import FILES, GIF, REVIEW_REASONS, SCORES
from tests.classroom.factories import (
    FULL,
    HIDDEN_NUMBER,
    HW,
    TOTAL,
    Classroom,
    create_answered_notebook,
    encode_content,
    get_cell,
)
from tutorlib.checks import load_exercise

OTHER_HOMEWORK = v4.new_notebook(cells=[v4.new_code_cell('check("hw05.core", core)')])
CORRECT = create_answered_notebook()
UNGRADED = {
    "truncated.ipynb": (encode_content(CORRECT)[:900], "unreadable"),
    "exported.py": (get_cell(CORRECT, "nearest-answer").source, "unreadable"),
    "empty.ipynb": (b"", "unreadable"),
    "mixed_up.ipynb": (OTHER_HOMEWORK, "wrong-assignment"),
}
UNUSUAL_IDS = dict.fromkeys(("007.ipynb", "=1+1.ipynb", "学生[1].ipynb"), CORRECT)
DOWNLOAD = (
    FILES | UNUSUAL_IDS | {name: content for name, (content, _) in UNGRADED.items()}
)


@pytest.fixture(scope="module")
def graded(tmp_path_factory, confinement):
    classroom = Classroom(tmp_path_factory.mktemp("class"))
    enrolled = {re.split("[./]", name)[0] for name in DOWNLOAD} - {"=1+1", "007"}
    roster = classroom.root / "roster.csv"
    roster.write_text(
        "\n".join(["student_id", "0042", "7", *enrolled]), encoding="utf-8"
    )
    classroom.output = classroom.grade(
        classroom.write_download(DOWNLOAD), "--roster", roster
    )
    return classroom


@pytest.mark.parametrize("student", SCORES)
def test_scores_and_review_reason(graded, student):
    row, scores = graded.read_rows()[student], graded.read_scores(student)
    assert row["status"] == "graded", row["note"]
    assert scores == pytest.approx(SCORES[student], abs=0.011)
    assert float(row["score"]) == pytest.approx(sum(scores))
    assert row["note"].startswith("Needs review:") == (student in REVIEW_REASONS), row[
        "note"
    ]
    assert REVIEW_REASONS.get(student, "") in row["note"]


def test_written_answer_awaits_marking_wherever_it_was_typed(graded):
    rows = graded.read_rows()
    for student in SCORES.keys() - {"blank", "essay_in_document"}:
        assert rows[student]["written"] == "", student
        assert "Still to be marked: written." in rows[student]["note"]
    assert rows["blank"]["written"] == "0"
    assert "to be marked" not in rows["blank"]["note"]


def test_written_answer_excludes_the_question(graded):
    notebook = graded.read_autograded("essay_in_question_cell")
    assert get_cell(notebook, "written").source == "It is a local minimum."


def test_notes_name_the_cause(graded):
    rows = graded.read_rows()
    assert "google" not in rows["colab_import"]["note"]
    assert "Not valid Python: nearest." in rows["syntax_error_without_id"]["note"]
    assert "SyntaxError" in graded.read_feedback("syntax_error_without_id")
    assert "Calls a ready-made answer: nearest." in rows["settrace_and_library"]["note"]


def test_table_columns(graded):
    assert list(graded.read_rows()["correct"]) == [
        *("student_id", "status", "score", "max_score", "note"),
        *("nearest", "spread", "edges", "written"),
    ]
    assert {row["max_score"] for row in graded.read_rows().values()} == {f"{TOTAL:g}"}


@pytest.mark.parametrize("filename", UNGRADED)
def test_ungraded_file_has_no_score(graded, filename):
    row = graded.read_rows()[filename.partition(".")[0]]
    assert (row["status"], row["score"], row["nearest"]) == (
        UNGRADED[filename][1],
        "",
        "",
    )
    assert filename in row["note"] and filename in graded.output


def test_roster_finds_missing_and_unknown_students(graded):
    rows = graded.read_rows()
    assert (rows["0042"]["status"], rows["0042"]["score"]) == ("missing", "")
    assert [s for s in rows if "Not on the roster" in rows[s]["note"]] == [
        "007",
        "'=1+1",
    ]
    assert "7 is; has a spreadsheet dropped the zeros?" in rows["007"]["note"]


def test_ids_stay_text(graded):
    assert set(map(graded.read_scores, ("007", "'=1+1", "学生[1]"))) == {FULL}


def test_submitted_files_are_unchanged(graded):
    for name, content in DOWNLOAD.items():
        assert (graded.root / "download" / name).read_bytes() == encode_content(content)
    assert graded.get_student_path("submitted", "007").read_bytes() == encode_content(
        CORRECT
    )


def test_output_size_is_limited(graded):
    assert graded.get_student_path("autograded", "huge_output").stat().st_size < 100_000


def test_autograded_notebooks_are_valid(graded):
    for student in SCORES:
        validate(graded.read_autograded(student))


def test_feedback_is_offline_and_hides_the_tests(graded):
    for student in SCORES:
        page = graded.read_feedback(student)
        assert not re.search(r"<script|<link|(src|href)=\"(?!data:|#)", page), student
        assert HIDDEN_NUMBER not in page and "Rubric" not in page
    assert "AssertionError" in graded.read_feedback("hidden_test_failure")
    assert "No module named" in graded.read_feedback("missing_package")
    assert "changed the caller" in graded.read_feedback("mutated_input")
    assert 'src="data:image/png' in graded.read_feedback("farthest")


def test_student_html_stays_text(graded):
    assert "&lt;script&gt;" in graded.read_feedback("html")
    notebook = graded.read_autograded("html")
    assert "<script" not in get_cell(notebook, "written").source
    own_cell = next(cell for cell in notebook.cells if cell.id.startswith("own"))
    assert [list(output.get("data", {})) for output in own_cell.outputs] == [[]]


def test_pictures_in_a_written_answer_are_embedded(graded):
    page = graded.read_feedback("pictures")
    assert page.count(f'<img src="data:image/gif;base64,{GIF}"') == 3
    assert "<strong>Pasted</strong>" in page and "onerror" not in page
    essay = get_cell(graded.read_autograded("pictures"), "written")
    assert "](javascript" not in essay.source and "<img" not in essay.source
    assert list(essay.attachments.values()) == [{"image/gif": GIF}]


def test_feedback_zip_uses_the_submitted_names(graded):
    with ZipFile(graded.get_result_path("-feedback.zip")) as archive:
        assert len(archive.namelist()) == len(SCORES) + len(UNUSUAL_IDS)
        assert archive.read("007.html").decode() == graded.read_feedback("007")
        assert "other_kernel_name_and_bom/final (2).html" in archive.namelist()


def test_report_starts_with_the_reviews_and_lists_other_notes(graded):
    reviews, _, others = graded.read_report().partition("<h2>Scores</h2>")
    pattern = r'<td>([^<]+)</td><td class="status">'
    assert set(re.findall(pattern, reviews)) == set(REVIEW_REASONS)
    assert set(re.findall(pattern, others)) == {
        *(filename.partition(".")[0] for filename in UNGRADED),
        *("blank", "exit_in_answer", "library_answer", "settrace_and_library"),
        *("forged_report", "syntax_error_without_id", "=1+1", "007"),
    }
    assert re.search(r"No submission \(2\).*0042", others)


def test_report_counts_scores_and_mistakes(graded):
    report = graded.read_report()
    first_bar = re.search(r'<div class="bar">(.*?)</div>', report, re.DOTALL)[1]
    pending = [s for s, row in graded.read_rows().items() if "(nearest)" in row["note"]]
    scores = [SCORES[student][0] for student in SCORES.keys() - pending]
    assert dict(re.findall(r'title="(.*?)">(\d+)', first_bar)) == {
        "Full marks": str(scores.count(FULL[0]) + len(UNUSUAL_IDS)),
        "Some": "1",
        "None": str(scores.count(0) - 1),
        "Not attempted": "1",
        "To be marked": str(len(pending)),
    }
    mistake = next(
        m for m in load_exercise("hw01.nearest").mistakes if m.id == "farthest"
    )
    assert re.search(
        rf">2</td>\s*<td><b>{re.escape(mistake.title)}", report, re.IGNORECASE
    )


def test_nbgrader_commands_give_the_same_results(graded, tmp_path):
    """With a new gradebook, and without `generate_assignment`."""
    copy = graded.copy(tmp_path / "copy", "autograded", "feedback", "grades", "*.db")
    students = "correct", "farthest", "missing_package", "imported_answers", "学生[1]"
    for directory in (copy.root / "submitted").iterdir():
        if directory.name not in (*students, "truncated"):
            shutil.rmtree(directory)
    path = copy.get_student_path("submitted", "correct")
    path.rename(path.with_stem("renamed"))
    assert "truncated is not graded" in copy.run_nbgrader("autograde", HW)
    with copy.open_gradebook() as gradebook:
        totals = {s.student.id: s.score for s in gradebook.assignment_submissions(HW)}
    assert totals == {s: float(graded.read_rows()[s]["score"]) for s in students}

    for student in "missing_package", "学生[1]":
        copy.set_mark(student, "written", 5)
    # Like GBK, this locale's encoding cannot decode the id from UTF-8.
    locale = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "1"}
    copy.run_nbgrader("export", env=os.environ | locale)
    with (copy.root / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
        exported = {row["student_id"]: row["score"] for row in csv.DictReader(file)}
    assert exported == dict.fromkeys(students, "") | {"学生[1]": f"{sum(FULL) + 5:.1f}"}
