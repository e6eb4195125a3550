"""Merge a new version of a notebook with a learner's copy, by cell id."""

import re
from collections import defaultdict
from copy import deepcopy
from pathlib import Path
from secrets import token_hex

from nbformat import NotebookNode
from nbgrader.utils import compute_checksum

from .files import compute_digest

# The ids that Jupyter gives to new cells. The course's own cells have descriptive ids.
GENERATED_ID = re.compile(
    r"[0-9a-f]{8}(-[0-9a-f-]{27})?|[0-9a-f]{16,32}|.*-kept(-\w+)?"
)
# The source digest of every cell that version 0.1.0 handed out, in English and Chinese.
FIRST_RELEASE_CELLS = Path(__file__).with_name("first_release_cells.txt")


def compute_cell_digests(notebook: NotebookNode) -> dict[str, str]:
    return {
        cell.id: compute_source_digest(cell) for cell in notebook.cells if "id" in cell
    }


def compute_source_digest(cell: NotebookNode) -> str:
    return compute_digest(cell.source.encode(errors="replace"))[:12]


def infer_base_digests(new: NotebookNode, current: NotebookNode) -> dict[str, str]:
    """Return the `base` for merging `new` into `current`, a notebook of version 0.1.0.

    That version recorded no cells. The result is empty unless it handed out most of the
    cells that the two notebooks share.
    """
    released = set(FIRST_RELEASE_CELLS.read_text("ascii").split())
    new_digests, own_digests = compute_cell_digests(new), compute_cell_digests(current)
    shared = [own_digests[key] for key in own_digests.keys() & new_digests]
    if 2 * sum(digest in released for digest in shared) <= len(shared):
        return {}
    items = *new_digests.items(), *own_digests.items()
    return {cell_id: digest for cell_id, digest in items if digest in released}


def merge_notebooks(
    new: NotebookNode, current: NotebookNode, base: dict[str, str]
) -> NotebookNode:
    """Return `new` with the answers, edits and added cells of `current`.

    `base` maps each cell id to the digest of its source as last handed out. It is empty
    if that is unknown.
    """
    is_homework = any(is_answer(cell) for cell in new.cells)
    matches: dict[int, NotebookNode] = {}
    followers: dict[int, list[NotebookNode]] = defaultdict(list)
    previous = -1  # the index in `new` of the latest matched cell
    for cell, index in zip(current.cells, match_cell_indices(new, current)):
        if index is not None:
            matches[previous := index] = cell
        elif is_learners_work(cell, base, is_homework):
            followers[previous].append(detach_cell(cell, cell.get("id")))
    merged = deepcopy(new)
    merged.metadata = current.metadata | new.metadata
    merged.cells = followers[-1]
    for index, cell in enumerate(new.cells):
        own = matches.get(index)
        merged.cells += merge_cell(cell, own, base, is_homework) if own else [cell]
        merged.cells += followers[index]
    return merged


def match_cell_indices(new: NotebookNode, current: NotebookNode) -> list[int | None]:
    """Match cells by id, then by nbgrader's id, then by source, each at most once."""
    indices: list[int | None] = [None] * len(current.cells)
    for get_key in lambda c: c.get("id"), get_grade_id, lambda c: c.source:
        unmatched = {get_key(c): i for i, c in enumerate(new.cells) if i not in indices}
        for position, cell in enumerate(current.cells):
            if indices[position] is None and get_key(cell):
                indices[position] = unmatched.pop(get_key(cell), None)
    return indices


def merge_cell(
    new: NotebookNode, own: NotebookNode, base: dict[str, str], is_homework: bool
) -> list[NotebookNode]:
    """Return the cells that replace `own`, the learner's copy of `new`."""
    is_locked = new.metadata.get("nbgrader", {}).get("locked")
    if own.source != new.source and not is_learners_work(own, base, is_homework, True):
        return [new]
    is_unchanged = base.get(new.get("id", "")) == compute_source_digest(new)
    if own.source == new.source or is_answer(new) or (is_unchanged and not is_locked):
        kept = deepcopy(own)  # with its outputs and attachments
        kept.update({key: new[key] for key in ("id", "metadata") if key in new})
        return [kept]
    # Both versions changed. A second copy of a test or a statement would only mislead.
    if is_locked or (own.cell_type != "code" and not base):
        return [new]
    return [new, detach_cell(own, f"{new.id[:40]}-kept-{compute_source_digest(own)}")]


def is_learners_work(
    cell: NotebookNode,
    base: dict[str, str],
    is_homework: bool,
    is_matched: bool = False,
) -> bool:
    """Whether the learner wrote or edited `cell`."""
    if cell.get("id") in base:
        return base[cell.id] != compute_source_digest(cell)
    if "checksum" in cell.metadata.get("nbgrader", {}):
        return bool(cell.metadata.nbgrader.checksum != compute_checksum(cell))
    if base or (is_homework and (is_matched or cell.cell_type == "code")):
        return True
    return not is_matched and bool(GENERATED_ID.fullmatch(cell.get("id", "0" * 8)))


def detach_cell(cell: NotebookNode, cell_id: str | None) -> NotebookNode:
    """Return a copy of `cell` with the id `cell_id` that is no longer graded or locked."""
    copy = deepcopy(cell)
    copy.id = cell_id or token_hex(4)
    for key in "nbgrader", "deletable", "editable":
        copy.metadata.pop(key, None)
    return copy


def get_grade_id(cell: NotebookNode) -> str | None:
    return cell.metadata.get("nbgrader", {}).get("grade_id")


def is_answer(cell: NotebookNode) -> bool:
    return bool(cell.metadata.get("nbgrader", {}).get("solution"))
