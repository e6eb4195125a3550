"""A new handout brings corrections, and loses none of a student's work."""

import json
import random
from copy import deepcopy
from zipfile import ZipFile

import pytest
from nbformat import v4, validate

from tests.course.factories import (
    build_handout,
    get_cell,
    make_lesson,
    make_solution,
    run_command,
    unzip_handout,
    write_files,
)
from tutorlib.course.files import compute_digest, read_notebook, serialize_notebook
from tutorlib.course.merge import compute_cell_digests, merge_notebooks
from tutorlib.course.release import generate_student_copy
from tutorlib.course.settings import load_config
from tutorlib.course.workspace import RECORD, Workspace

SOURCE = "solutions/hw00_first/hw00_first.ipynb"
HOMEWORK = "exercises/hw00_first/hw00_first.ipynb"
CORRECTED = make_solution("Corrected statement.", "assert spread([2, 9]) == 7")


def answer_homework(student):
    notebook = read_notebook(student / HOMEWORK)
    get_cell(notebook, "spread-answer").source = "spread = lambda v: max(v) - min(v)"
    get_cell(notebook, "essay").source = "我的答案"
    get_cell(notebook, "setup").source += "\nimport os"
    notebook.cells.insert(3, v4.new_code_cell("spread([0])"))
    write_files(student, {HOMEWORK: notebook})
    return notebook


def assert_merged(student, before):
    after = read_notebook(student / HOMEWORK)
    validate(after)
    sources = [cell.source for cell in after.cells]
    assert sources[0] == "Corrected statement."
    assert sources[-5:] == [
        *(cell.source for cell in before.cells[1:4]),
        "assert spread([2, 9]) == 7",
        "我的答案",
    ]
    (backup,) = student.glob(f"backups/*/{HOMEWORK}")
    assert read_notebook(backup) == before


@pytest.mark.parametrize("method", ["update", "unzip"])
def test_a_correction_keeps_answers_and_added_cells(course, launches, method):
    student = unzip_handout(build_handout(course, through=0))
    run_command(student, "start")
    before = answer_homework(student)
    path = build_handout(write_files(course, {SOURCE: CORRECTED}), through=1)
    if method == "unzip":
        assert read_notebook(unzip_handout(path) / HOMEWORK) == before
    arguments = ["update", path] if method == "update" else ["start", student]
    assert f"Updated {HOMEWORK}" in run_command(student / "exercises", *arguments)
    assert_merged(student, before)
    assert (student / "exercises/hw01_next/hw01_next.ipynb").exists()
    assert "Updated" not in run_command(student, *arguments)
    assert len(list(student.glob("backups/*"))) == 1


@pytest.mark.parametrize("has_record", [False, True])
def test_a_directory_of_the_first_release_is_updated(course, tmp_path, has_record):
    """Its handout had no record; `tutorlib start` recorded one digest for each file."""
    blank = serialize_notebook(
        generate_student_copy(load_config(course), course / SOURCE)
    )
    lesson = make_lesson("# Old title", "removed_from_the_lesson()")
    lesson.cells.append(v4.new_markdown_cell("My note"))
    obsolete = "tutorlib/checks/hw01_kmeans/halves.py"
    files = {HOMEWORK: blank, "notebooks/00_similarity.ipynb": lesson, obsolete: "old"}
    files |= (
        {RECORD: json.dumps({HOMEWORK: compute_digest(blank)})} if has_record else {}
    )
    student = write_files(tmp_path / "student", files)
    before = answer_homework(student)
    run_command(
        student, "update", build_handout(write_files(course, {SOURCE: CORRECTED}))
    )
    assert_merged(student, before)
    cells = read_notebook(student / "notebooks/00_similarity.ipynb").cells
    assert [cell.source[:7] for cell in cells] == ["# Zero\n", "My note"]
    assert not (student / obsolete).exists() and list(
        student.glob(f"backups/*/{obsolete}")
    )
    assert (student / "tutorlib/cli.py").exists()


@pytest.mark.parametrize("name", ["notes.txt", "clustering-course/../outside.txt"])
def test_another_zip_is_refused(tmp_path, name):
    student = write_files(
        tmp_path / "a", {"notebooks/00_similarity.ipynb": make_lesson()}
    )
    with ZipFile(tmp_path / "other.zip", "w") as archive:
        archive.writestr(name, "x")
        if ".." in name:
            archive.writestr("clustering-course/tutorlib/_course/handout.json", "{}")
    assert "not a handout" in run_command(
        student, "update", tmp_path / "other.zip", exit_code=1
    )
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a", "other.zip"]


def test_a_changed_file_is_replaced_only_by_a_new_version_and_after_a_backup(tmp_path):
    Workspace(tmp_path, print).install_files({"a": b"1", "b": b"1", "c": b"1"})
    write_files(tmp_path, {"a": "mine", "b": "mine"})
    Workspace(tmp_path, print).install_files({"a": b"1", "b": b"2", "c": b"2"})
    assert [(tmp_path / name).read_bytes() for name in "abc"] == [b"mine", b"2", b"2"]
    assert [path.read_bytes() for path in tmp_path.glob("backups/*/b")] == [b"mine"]


@pytest.mark.parametrize("seed", range(40))
def test_no_edit_is_lost_and_every_correction_arrives(seed):
    rng = random.Random(seed)
    base = make_lesson(*(f"cell_{i}()" for i in range(8)))

    def edit(author):
        notebook = deepcopy(base)
        for i, cell in enumerate(rng.sample(notebook.cells, 3)):
            cell.source = f"{author}_{i}()"
        notebook.cells.remove(rng.choice(notebook.cells))
        added = v4.new_code_cell(f"{author}_added()")
        notebook.cells.insert(rng.randrange(7), added)
        return notebook

    new, current = edit("instructor"), edit("student")
    merged = merge_notebooks(new, current, compute_cell_digests(base))
    validate(merged)
    sources = [cell.source for cell in merged.cells]
    assert len(set(sources)) == len(sources)
    for author, notebook in ("instructor", new), ("student", current):
        assert {c.source for c in notebook.cells if author in c.source} <= set(sources)
    new_ids = [cell.id for cell in new.cells]
    assert [cell.id for cell in merged.cells if cell.id in new_ids] == new_ids
    assert merge_notebooks(new, merged, compute_cell_digests(new)) == merged


def test_edits_to_the_given_cells_of_the_first_release_are_kept(tmp_path):
    headings = (
        "## Part A. Build the measures",
        "## A 部分：构建度量",
    )  # as in version 0.1.0
    current = make_lesson(*headings, "A statement, and my answer.")
    new = make_lesson("# A", "# B", "# C")
    for cell in current.cells:
        cell.update(v4.new_markdown_cell(cell.source, id=cell.id))
        del cell["outputs"], cell["execution_count"]
    write_files(tmp_path, {"a.ipynb": current})
    Workspace(tmp_path, print).install_files({"a.ipynb": serialize_notebook(new)})
    sources = [cell.source for cell in read_notebook(tmp_path / "a.ipynb").cells]
    assert sources == ["# A", "# B", "# C", "A statement, and my answer."]


def test_an_older_handout_is_reported(course, tmp_path):
    older = build_handout(course).rename(tmp_path / "older.zip")
    newer = build_handout(write_files(course, {SOURCE: CORRECTED}))
    student = unzip_handout(newer)
    assert "is older" not in run_command(student, "update", newer)
    assert "is older" in run_command(student, "update", older)
    assert "is older" not in run_command(student, "update", newer)
    assert read_notebook(student / HOMEWORK).cells[0].source == "Corrected statement."
