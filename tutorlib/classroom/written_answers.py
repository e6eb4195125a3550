"""Find a written answer that the student typed outside its cell.

Statements may have been reworded or removed since the student's copy was released, so
text is not the student's merely because the source notebook lacks it.
"""

import re

from nbformat import NotebookNode, from_dict

from .cell_matching import (
    MIN_OVERLAP,
    get_submitted_grade_id,
    measure_overlap,
    remove_whitespace,
)
from .cells import get_role
from .parsing import parse_code

# Such as "sse-task". Editors generate hexadecimal or mixed-case ids.
AUTHORED_ID = re.compile(r"[a-z]+(-[a-z0-9]+)*")


def list_written_indices(source: NotebookNode) -> list[int]:
    return [i for i, cell in enumerate(source.cells) if get_role(cell) == "written"]


def is_released_text(
    cells: list[NotebookNode],
    indices: list[int | None],
    position: int,
    source: NotebookNode,
) -> bool:
    """Whether the Markdown cell at `position` was released, and removed from `source`.

    `indices` holds the match in `source` of each of `cells`.
    """
    for cell, index in zip(cells[position:], indices[position:]):
        if index is None and get_submitted_grade_id(cell):
            return True  # it introduces an exercise that has been removed
        if index is not None or cell.cell_type == "code":
            break
    previous = next((i for i in reversed(indices[:position]) if i is not None), -1)
    is_beside_answer = {previous, previous + 1} & set(list_written_indices(source))
    is_trailing = all(index is None for index in indices[position:])
    has_authored_id = AUTHORED_ID.fullmatch(cells[position].get("id", ""))
    return bool(has_authored_id) and not (is_beside_answer or is_trailing)


def extract_additions(
    cell: NotebookNode, texts: list[str], source: NotebookNode, index: int
) -> list[NotebookNode]:
    """Return what the student typed into `cell`, their copy of `source.cells[index]`.

    `texts` are that statement's current wordings. Only a statement next to a written
    answer, or a task, is searched.
    """
    is_task = source.cells[index].metadata.get("nbgrader", {}).get("task")
    is_adjacent = {index - 1, index + 1} & set(list_written_indices(source))
    if not (is_task or is_adjacent):
        return []
    statement = max(texts, key=lambda text: measure_overlap(cell.source, text))
    lines, given_lines = split_lines(cell.source), split_lines(statement)
    given_keys = set(map(remove_whitespace, given_lines))
    if given_keys <= set(map(remove_whitespace, lines)):
        added = [line for line in lines if remove_whitespace(line) not in given_keys]
    elif given_lines[-1] in cell.source:
        added = split_lines(cell.source.partition(given_lines[-1])[2])
    else:  # an earlier wording: an answer would follow the statement's last line
        overlaps = [measure_overlap(line, given_lines[-1]) for line in lines]
        is_found = max(overlaps) >= MIN_OVERLAP
        end = overlaps.index(max(overlaps)) + 1 if is_found else len(given_lines)
        added = [line for line in lines[end:] if not is_restated(line, statement)]
    text = "\n\n".join(added)
    return [from_dict({**cell, "cell_type": "markdown", "source": text})] * bool(text)


def split_lines(text: str) -> list[str]:
    return [line for line in text.splitlines() if line.strip()]


def is_restated(line: str, statement: str) -> bool:
    """Whether nearly all of `line` occurs in `statement`."""
    return measure_overlap(statement, line) > 0.8


def take_written_answers(
    source: NotebookNode,
    answers: dict[int, list[NotebookNode]],
    added: dict[int, list[NotebookNode]],
) -> None:
    """Move the student's prose from `added` to the `answers` of the written cells.

    Markdown beside a written answer is part of it. An empty answer scores 0 unread, so
    it also takes Markdown from anywhere, and code cells of prose below the question.
    """

    def take_prose(index: int, anchors: list[int]) -> None:
        is_empty = not answers[index]
        for anchor in anchors:
            takes_code = is_empty and anchor >= index - 1
            answers[index] += [
                cell
                for cell in added[anchor]
                if cell.cell_type != "code" or (takes_code and may_be_prose(cell))
            ]
            added[anchor] = [cell for cell in added[anchor] if cell.cell_type == "code"]

    written_indices = list_written_indices(source)
    for index in written_indices:
        take_prose(index, [index - 1, index])
    for index in written_indices:
        if not answers[index]:
            take_prose(index, sorted(added))


def may_be_prose(cell: NotebookNode) -> bool:
    """Whether the code `cell` may hold prose: in comments, in strings or as bare text."""
    code = parse_code(cell.source)
    return not (code.function_names or code.check_calls or get_submitted_grade_id(cell))
