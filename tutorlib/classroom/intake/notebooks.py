"""Read a submitted file as a list of cells, whichever program last saved it."""

import json
import re
from pathlib import Path
from typing import Any

from nbformat import NotebookNode, from_dict

from ...datasets.decoding import decode_text
from ...errors import UserError
from ...i18n import _
from ..student_markdown import MIME_TYPES

MAX_BYTES = 200 * 2**20  # outputs included
MAX_CELLS = 2_000
MAX_SOURCE_LENGTH = 2_000_000  # characters of code and text
BASE64 = re.compile(r"[A-Za-z0-9+/=\s]+")
SAVED_CHECK = re.compile(
    r'<div class="tutorlib-check" data-status="(\w+)"(?: data-exercise="([^"]*)")?'
)


def read_submission(path: Path) -> NotebookNode:
    """Return the student's text in the notebook at `path`, without outputs or metadata.

    Each cell has `cell_type`, `source`, `id`, `grade_id`, `attachments`, and
    `saved_checks`: the exercise id and the status of each check in its saved outputs.
    """
    if path.stat().st_size > MAX_BYTES:
        raise UserError(
            _("The file is over {mb} MB. Clear its outputs and save it again.").format(
                mb=MAX_BYTES // 2**20
            )
        )
    try:
        document = json.loads(decode_text(path.read_bytes()), strict=False)
        cells = [extract_cell(cell) for cell in document["cells"]]
    except (
        UserError,
        ValueError,
        LookupError,
        TypeError,
        AttributeError,
        RecursionError,
    ):
        raise UserError(
            _(
                "The file is damaged, or is not a notebook. Save the notebook again as "
                ".ipynb; an export to .py, HTML or PDF cannot be checked."
            )
        ) from None
    if (
        len(cells) > MAX_CELLS
        or sum(len(c["source"]) for c in cells) > MAX_SOURCE_LENGTH
    ):
        raise UserError(
            _(
                "The notebook is over the limit of {cells:,} cells or {characters:,} "
                "characters. Remove what the homework does not need."
            ).format(cells=MAX_CELLS, characters=MAX_SOURCE_LENGTH)
        )
    language = get_text(document, "metadata", "tutorlib", "language")
    return from_dict({"cells": cells, "metadata": {"tutorlib": {"language": language}}})


def get_text(tree: Any, *keys: str) -> str:
    """Return the string, or the list of lines, at `keys` in `tree`; "" if there is none."""
    for key in keys:
        tree = tree.get(key) if isinstance(tree, dict) else None
    if isinstance(tree, list):
        tree = "".join(tree)
    text = tree if isinstance(tree, str) else ""
    return text.encode("utf-8", "replace").decode().replace("\r\n", "\n")


def extract_cell(cell: dict[str, Any]) -> dict[str, Any]:
    outputs = cell.get("outputs")
    pages = (
        [get_text(o, "data", "text/html") for o in outputs]
        if isinstance(outputs, list)
        else []
    )
    return {
        "cell_type": "code" if cell["cell_type"] == "code" else "markdown",
        "source": get_text(cell, "source"),
        "id": get_text(cell, "id") or get_text(cell, "metadata", "id"),
        "grade_id": get_text(cell, "metadata", "nbgrader", "grade_id"),
        "attachments": {
            name: {mime_type: "".join(picture.split())}
            for name in cell.get("attachments") or {}
            for mime_type in MIME_TYPES.values()
            if BASE64.fullmatch(
                picture := get_text(cell, "attachments", name, mime_type)
            )
        },
        "saved_checks": [
            [exercise_id, status]
            for page in pages
            for status, exercise_id in SAVED_CHECK.findall(page)
        ],
    }
