"""Markers fill in copies of the marking workbook, and `--marks` imports them."""

import pytest
from openpyxl import load_workbook

from tests.classroom.class_submissions import GIF
from tests.classroom.factories import (
    ESSAY,
    FULL,
    HW,
    Classroom,
    create_answered_notebook,
    fill_workbook,
    get_cell,
    prepend_code,
    read_workbook,
    run_cli,
    write_files,
)

FORMULA = '=HYPERLINK("x")\x07'


@pytest.fixture(scope="module")
def graded_class(tmp_path_factory, confinement):
    classroom = Classroom(tmp_path_factory.mktemp("marking"))
    with_picture = create_answered_notebook(written="See ![](attachment:a.gif)")
    get_cell(with_picture, "written").attachments = {"a.gif": {"image/gif": GIF}}
    files = {
        "007.ipynb": create_answered_notebook(),
        "blank.ipynb": create_answered_notebook(written=None),
        "formula.ipynb": create_answered_notebook(written=FORMULA),
        "package.ipynb": prepend_code("nearest", "import absent", with_picture),
    }
    classroom.grade(classroom.write_download(files))
    return classroom


@pytest.fixture
def graded(graded_class, tmp_path):
    return graded_class.copy(tmp_path / "course")


def read_marks(classroom, item="written"):
    return {student: row[item] for student, row in classroom.read_rows().items()}


def test_workbook_lists_written_answers_and_reviews_as_text(graded_class):
    path = graded_class.get_result_path("-marking.xlsx")
    rows = {(row["student"], row["item"]): row for row in read_workbook(path)}
    assert list(rows) == [
        ("package", "nearest"),
        *((student, "written") for student in ("007", "formula", "package")),
    ]
    assert {(row["points"], row["comment"]) for row in rows.values()} == {(None, None)}
    essay, review = rows["007", "written"], rows["package", "nearest"]
    assert (essay["answer"], essay["max_points"]) == (ESSAY, 10) and "Rubric" in essay[
        "rubric"
    ]
    assert "import absent" in review["answer"] and "'absent'" in review["review"]
    assert rows["formula", "written"]["answer"] == FORMULA[:-1]
    sheet = load_workbook(path).active
    assert "f" not in {cell.data_type for row in sheet for cell in row}
    assert len(sheet._images) == 1
    assert sheet.column_dimensions["A"].number_format == "@"  # a typed 007 stays text


def test_marks_are_formgraders_and_survive_a_second_import(graded):
    first = fill_workbook(
        graded, "first.xlsx", {("007", "written"): ("7,5", "Say why.")}
    )
    marks = {("package", "nearest"): (0, None), ("package", "written"): (4, None)}
    second = fill_workbook(graded, "second.xlsx", marks)
    assert "Refused" not in graded.grade("--marks", first, "--marks", second)
    assert read_marks(graded) == {
        "007": "7.5",
        "blank": "0",
        "formula": "",
        "package": "4",
    }
    assert graded.read_rows()["package"]["note"] == ""
    with graded.open_gradebook() as gradebook:
        grade = gradebook.find_grade("written", HW, HW, "007")
        assert (grade.manual_score, grade.needs_manual_grade) == (7.5, False)
        assert gradebook.find_comment("written", HW, HW, "007").comment == "Say why."

    graded.set_mark("007", "written", 9)
    fill_workbook(graded, "second.xlsx", {("package", "written"): (5, None)}, second)
    assert "Refused" not in graded.grade("--marks", first, "--marks", second)
    assert [read_marks(graded)[student] for student in ("007", "package")] == ["9", "5"]


def test_invalid_rows_are_refused_one_by_one(graded):
    graded.set_mark("package", "written", 3)
    rows = {
        "007,written,11,": "from 0 to 10; got '11'",
        "007,written,-1,": "from 0 to 10; got '-1'",
        "007,written,good,": "from 0 to 10; got 'good'",
        "7,written,5,": "no graded submission",
        "007,essay,5,": "item must be one of",
        "007,edges,1,": "needs a reason",
        "formula,written,5,": "the marks conflict: 5 in marks.csv and 6 in marks.csv",
        "formula,written,6,": "the marks conflict",
        "package,written,8,": "conflicts with the mark 3",
    }
    lines = [
        "student,item,points,comment",
        *rows,
        "007,spread,1,Copied from the lesson.",
    ]
    write_files(graded.root, {"marks.csv": "\n".join(lines), "other.csv": "a,b\n1,2"})
    output = graded.grade("--marks", "marks.csv", fails=True)
    assert "Rows refused by --marks: 9." in output
    for number, expected in enumerate(rows.values(), 2):
        assert (
            expected in output.partition(f"marks.csv, row {number} ")[2].splitlines()[0]
        )
    assert read_marks(graded) == {
        "007": "",
        "blank": "0",
        "formula": "",
        "package": "3",
    }
    assert graded.read_scores("007") == (FULL[0], 1, 2)
    assert "spread: Copied from the lesson." in graded.read_feedback("007")
    assert "no header row" in graded.grade("--marks", "other.csv", fails=True)


def test_rerun_keeps_typed_rows_and_refuses_those_of_a_changed_answer(graded):
    path = graded.get_result_path("-marking.xlsx")
    marks = {("007", "written"): (8, "=1+1"), ("formula", "written"): (2, None)}
    fill_workbook(graded, path, marks)
    resubmission = {"007.ipynb": create_answered_notebook(written="A new answer.")}
    assert "not imported: 2" in graded.grade(
        graded.write_download(resubmission, "second")
    )
    rows = [row for row in read_workbook(path) if row["student"] in ("007", "formula")]
    assert {(row["answer"], row["points"], row["comment"]) for row in rows} == {
        ("A new answer.", None, None),
        (ESSAY, 8, "=1+1"),
        (FORMULA[:-1], 2, None),
    }
    assert "(007, written): the answer has changed" in graded.grade(
        "--marks", path, fails=True
    )
    assert [read_marks(graded)[student] for student in ("007", "formula")] == ["", "2"]


def test_unreadable_workbook_is_left_alone(graded):
    path = graded.get_result_path("-marking.xlsx")
    content = path.read_bytes()[:2000]
    path.write_bytes(content)
    assert "was left as it is" in graded.grade()
    assert path.read_bytes() == content


def test_excused_student_without_a_submission_is_listed_as_excused(graded):
    files = {
        "extensions.csv": "id,due\nill,excused",
        "sheet.csv": "id,Grade\n007,\nill,\nabsent,",
    }
    write_files(graded.root, files)
    output = graded.grade("--extensions", "extensions.csv", "--sheet", "sheet.csv")
    assert graded.read_rows()["ill"]["status"] == "excused"
    assert "with no submission: absent\n" in output


def test_student_excused_in_the_sheet_is_excused_in_the_totals(graded):
    for grade, expected in ("EX", "excused"), ("N/A", "missing"):
        write_files(graded.root, {"sheet.csv": f"id,Grade\n007,\nill,{grade}"})
        graded.grade("--sheet", "sheet.csv")
        run_cli(graded.root, "totals")
        assert f"ill,,{expected}," in (graded.root / "grades/totals.csv").read_text(
            "utf-8"
        )


def test_workbook_names_the_documents_beside_a_written_answer(graded):
    files = {"new/hw.ipynb": create_answered_notebook(), "new/essay.pdf": "%PDF"}
    graded.grade(graded.write_download(files, "second"))
    rows = read_workbook(graded.get_result_path("-marking.xlsx"))
    answer = next(row["answer"] for row in rows if row["student"] == "new")
    assert answer == f"{ESSAY}\n\n[Also in submitted/new/{HW}/: essay.pdf]"
