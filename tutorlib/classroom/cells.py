"""The roles and ids of the cells of a source notebook, or of an assembled submission."""

from typing import Literal

from nbformat import NotebookNode

from .parsing import parse_code, split_test

# "own" is a cell that the student added; "given" is any other cell of the instructor's.
type Role = Literal["answer", "written", "test", "own", "given"]


def get_role(cell: NotebookNode) -> Role:
    """Return the role of `cell`, from its metadata."""
    metadata = cell.metadata.get("nbgrader", {})
    if metadata.get("solution"):
        return "answer" if cell.cell_type == "code" else "written"
    if metadata.get("grade") and cell.cell_type == "code":
        return "test"
    return "own" if cell.metadata.get("tutorlib", {}).get("own") else "given"


def get_grade_id(cell: NotebookNode) -> str:
    """Return nbgrader's id for `cell`, or "" if it has none."""
    return str(cell.get("metadata", {}).get("nbgrader", {}).get("grade_id", ""))


def get_answer_names(cell: NotebookNode) -> set[str]:
    """Return the names that `cell`, if it is an answer cell, is meant to bind."""
    if get_role(cell) != "answer":
        return set()
    in_solution = cell.metadata.get("tutorlib", {}).get("binds", [])
    return {*in_solution, *parse_code(cell.source).bound_names}


def get_graded_cells(notebook: NotebookNode) -> dict[str, NotebookNode]:
    """Return the cells of `notebook` that have points, by grade id and in order."""
    return {
        get_grade_id(cell): cell
        for cell in notebook.cells
        if any(map(cell.metadata.get("nbgrader", {}).get, ("grade", "task")))
    }


def is_unanswered(cell: NotebookNode) -> bool:
    """Whether `cell`, of an assembled submission, is an answer left as handed out."""
    return bool(cell.metadata.get("tutorlib", {}).get("unanswered"))


def is_student_code(cell: NotebookNode) -> bool:
    """Whether the student wrote the code in `cell`, of an assembled submission."""
    is_theirs = get_role(cell) in ("answer", "own") and not is_unanswered(cell)
    return is_theirs and cell.cell_type == "code"


def list_exercise_ids(notebook: NotebookNode) -> tuple[str, ...]:
    """Return the exercises that the test cells of `notebook` check, in order."""
    tests = (cell for cell in notebook.cells if get_role(cell) == "test")
    return tuple(call[0] for cell in tests for call in split_test(cell.source)[0])
