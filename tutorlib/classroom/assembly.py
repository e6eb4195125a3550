"""Assemble a submission: the student's text inside the cells of the source notebook.

The source gives the cells and their order. Its answer cells take the student's text, and
every other cell that the student wrote follows the cell that it followed in their file.
"""

import ast
from collections import defaultdict
from collections.abc import Mapping
from copy import deepcopy
from pathlib import Path

from nbformat import NotebookNode, from_dict

from ..course.translate import detect_language
from .cell_matching import list_released_texts, match_cell_indices, remove_whitespace
from .cells import get_grade_id, get_graded_cells, get_role
from .parsing import is_same_code, parse_code, split_test
from .student_markdown import write_markdown
from .written_answers import extract_additions, is_released_text, take_written_answers

type CellsByIndex = dict[int, list[NotebookNode]]


def assemble_notebook(
    submission: NotebookNode,
    source: NotebookNode,
    name: str,
    files: Mapping[str, Path] = {},
) -> NotebookNode:
    """Return `source`, the notebook `name`, filled in with the text of `submission`.

    `files` are those handed in with it, by relative path; linked pictures are embedded.
    """
    notebook = deepcopy(source)
    notebook.metadata.tutorlib = {
        "language": detect_language(submission),
        "saved_passes": list_saved_passes(submission),
    }
    answers, added, discarded = distribute_cells(submission, source, name)
    take_written_answers(source, answers, added)
    notebook.metadata.tutorlib["discarded_names"] = list_discarded_names(
        source, discarded
    )
    graded_ids = get_graded_cells(source)
    cells = [create_own_cell(cell, files) for cell in added[-1]]
    for index, cell in enumerate(notebook.cells):
        if get_role(cell) == "written":
            write_markdown(cell, answers[index], files)
            set_unanswered(cell, not answers[index])
        elif get_role(cell) == "answer":
            stub, cell.source = cell.source, (answers[index] or [cell])[0].source
            if (
                get_grade_id(cell) in graded_ids
            ):  # a person reads comments and neighbours
                set_unanswered(cell, not (answers[index] or added[index]))
            else:
                set_unanswered(cell, is_same_code(cell.source, stub))
        elif answers[index]:  # the student's version of this editable cell follows it
            cell.source = extract_imports(cell.source)
        cells += [cell, *(create_own_cell(each, files) for each in added[index])]
    for index, cell in enumerate(cells):
        cell.setdefault("id", f"own-{index}")
    notebook.cells, notebook.nbformat_minor = cells, max(source.nbformat_minor, 5)
    return notebook


def distribute_cells(
    submission: NotebookNode, source: NotebookNode, name: str
) -> tuple[CellsByIndex, CellsByIndex, CellsByIndex]:
    """Return the cells of `submission` that replace, and that follow, each source cell.

    The third result holds the edited read-only cells, which do not run.
    """
    cells = submission.cells
    indices = match_cell_indices(cells, source, name)
    texts = [list_released_texts(cell, name) for cell in source.cells]
    keys = [{"", *map(remove_whitespace, each)} for each in texts]
    answers: CellsByIndex = defaultdict(list)
    added: CellsByIndex = defaultdict(list)
    discarded: CellsByIndex = defaultdict(list)
    # Of several copies of a cell, the original keeps its position; else the first does.
    originals = {
        index: position
        for position, index in reversed(list(enumerate(indices)))
        if index is not None
    } | {
        index: position
        for position, index in reversed(list(enumerate(indices)))
        if index is not None
        and cells[position].get("id") == source.cells[index].get("id")
    }
    anchor = -1
    for position, (cell, index) in enumerate(zip(cells, indices)):
        key = remove_whitespace(cell.source)
        if index is None:
            if (
                cell.cell_type == "code"
                and key
                or not (
                    any(key in each for each in keys)
                    or is_released_text(cells, indices, position, source)
                )
            ):
                added[anchor].append(cell)
            continue
        original, is_copy = source.cells[index], originals[index] != position
        anchor = anchor if is_copy else index
        is_duplicate = is_copy and cell.source == cells[originals[index]].source
        if key in keys[index] or is_duplicate:
            continue
        role, code_cell = get_role(original), from_dict({**cell, "cell_type": "code"})
        if role == "written" or (role == "answer" and not is_copy):
            answers[index].append(cell)
        elif original.cell_type != "code":
            added[anchor] += extract_additions(cell, texts[index], source, index)
        elif role == "answer" or (
            role == "test" and not split_test(original.source)[1]
        ):
            added[anchor].append(code_cell)
        elif role == "test" or original.metadata.get("nbgrader", {}).get("locked"):
            discarded[index].append(cell)  # as in nbgrader, the source's version runs
        elif not is_same_code(cell.source, original.source):
            answers[index].append(cell)
            added[anchor].append(code_cell)
    return answers, added, discarded


def create_own_cell(cell: NotebookNode, files: Mapping[str, Path]) -> NotebookNode:
    """Return a new cell with the text of the student's `cell`, and none of its metadata."""
    own = from_dict({"source": cell.source, "metadata": {"tutorlib": {"own": True}}})
    if cell.cell_type == "code":
        own.update(cell_type="code", outputs=[], execution_count=None)
    else:
        own.cell_type = "markdown"
        write_markdown(own, [cell], files)
    return own


def set_unanswered(cell: NotebookNode, value: bool) -> None:
    cell.metadata.tutorlib = {**cell.metadata.get("tutorlib", {}), "unanswered": value}


def list_discarded_names(source: NotebookNode, discarded: CellsByIndex) -> list[str]:
    """Return the names that the `discarded` cells bind, and their cells in `source` do not."""
    names: set[str] = set()
    for index, cells in discarded.items():
        given_names = parse_code(source.cells[index].source).bound_names
        names.update(*(parse_code(c.source).bound_names - given_names for c in cells))
    return sorted(names)


def extract_imports(source: str) -> str:
    statements = parse_code(source).statements
    imports = (s for s in statements if isinstance(s, ast.Import | ast.ImportFrom))
    return "\n".join(map(ast.unparse, imports))


def list_saved_passes(submission: NotebookNode) -> list[str]:
    """Return the exercises whose check passed, according to the saved outputs."""
    passed: set[str] = set()
    for cell in submission.cells:
        if saved_checks := cell.get("saved_checks"):
            # Feedback from the first release does not name its exercise.
            called_ids = [each for each, _ in parse_code(cell.source).check_calls]
            for index, (exercise_id, status) in enumerate(saved_checks):
                if status == "passed":
                    passed.update(
                        [exercise_id] if exercise_id else called_ids[index:][:1]
                    )
    return sorted(passed)
