"""Identify the cells of a submission with those of the source notebook."""

import re
from collections.abc import Iterable

from nbformat import NotebookNode

from ..course.translate import list_placeholders, translate_source
from ..i18n import list_languages
from .cells import get_answer_names, get_grade_id, get_role
from .parsing import parse_code

HIDDEN_TESTS = re.compile(r"(?m)^.*BEGIN HIDDEN TESTS(?s:.*?)END HIDDEN TESTS.*")
MIN_OVERLAP = 0.5  # of trigrams, for a text to count as a rewording of another


def remove_whitespace(text: str) -> str:
    return "".join(text.split())


def get_submitted_grade_id(cell: NotebookNode) -> str:
    """Return the grade id of `cell`, from `read_submission` or from nbformat."""
    return cell.get("grade_id") or get_grade_id(cell)


def list_released_texts(cell: NotebookNode, name: str) -> list[str]:
    """Return `cell`, of the notebook `name`, as it is handed out in each language."""
    if get_role(cell) == "written" and cell.source.strip() in list_placeholders():
        return sorted(list_placeholders())
    texts = (translate_source(cell, language, name) for language in list_languages())
    return [HIDDEN_TESTS.sub("", text) for text in texts]


def measure_overlap(text: str, original: str) -> float:
    """Return the fraction of the trigrams of `original` that occur in `text`."""
    text, original = remove_whitespace(text), remove_whitespace(original)
    trigrams = {original[i : i + 3] for i in range(len(original) - 2)}
    return sum(trigram in text for trigram in trigrams) / (len(trigrams) or 1)


def match_cell_indices(
    cells: list[NotebookNode], source: NotebookNode, name: str
) -> list[int | None]:
    """Return, for each of `cells`, its index in `source` (the notebook `name`) or None.

    A cell matches by grade id or by cell id. A source cell that has no such match goes
    to a cell with its text, or else to a cell in its position with similar content.
    """
    by_grade_id = {get_grade_id(c): i for i, c in enumerate(source.cells)} | {"": None}
    by_id = {c.get("id", ""): i for i, c in enumerate(source.cells)} | {"": None}
    indices = [by_grade_id.get(get_submitted_grade_id(cell)) for cell in cells]
    indices = [
        by_id.get(cell.get("id", "")) if index is None else index
        for cell, index in zip(cells, indices)
    ]
    if None in indices:
        texts = {
            index: list_released_texts(cell, name)
            for index, cell in enumerate(source.cells)
            if index not in indices
        }
        match_by_text(cells, indices, texts)
        match_by_position(cells, indices, source, texts)
    return indices


def match_by_text(
    cells: list[NotebookNode], indices: list[int | None], texts: dict[int, list[str]]
) -> None:
    """Fill in `indices` for the `cells` that equal one of the unmatched `texts`."""
    keys = {index: set(map(remove_whitespace, each)) for index, each in texts.items()}
    previous = -1
    for position, cell in enumerate(cells):
        if indices[position] is None and (key := remove_whitespace(cell.source)):
            equal = [index for index in keys if key in keys[index]]
            # Identical stubs and tests are told apart by their order.
            following = (index for index in equal if index > previous)
            indices[position] = next(following, equal[0] if equal else None)
        if (index := indices[position]) is not None:
            keys.pop(previous := index, None)


def match_by_position(
    cells: list[NotebookNode],
    indices: list[int | None],
    source: NotebookNode,
    texts: dict[int, list[str]],
) -> None:
    """Fill in `indices` between neighbouring matches, so that no cell is reordered."""
    previous = -1
    for position, cell in enumerate(cells):
        if indices[position] is None and not get_submitted_grade_id(cell):
            following = (index for index in indices[position:] if index is not None)
            for index in range(previous + 1, next(following, len(source.cells))):
                if index not in indices and is_similar(
                    cell, source.cells[index], texts[index]
                ):
                    indices[position] = index
                    break
        if (match := indices[position]) is not None:
            previous = match


def is_similar(
    cell: NotebookNode, original: NotebookNode, texts: Iterable[str]
) -> bool:
    """Whether `cell` answers `original`, or rewords it; `texts` are its released forms."""
    if cell.cell_type == "code":
        return bool(parse_code(cell.source).bound_names & get_answer_names(original))
    is_statement = original.cell_type == "markdown" and get_role(original) == "given"
    return is_statement and any(
        measure_overlap(cell.source, text) >= MIN_OVERLAP for text in texts
    )
