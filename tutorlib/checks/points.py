"""Read an exercise's points and settings from the homework notebook, which declares them."""

import json
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

from ..paths import list_course_roots
from .loader import find_homework_directory

CHECK_CALL = re.compile(r"""^[^#\n]*\bcheck\(\s*["']([\w.-]+)["']""", re.MULTILINE)


def read_points(path: Path) -> dict[str, float]:
    """Return the points of each exercise that the notebook at `path` checks, in order.

    Checks that share a test cell share its points equally.
    """
    points = {}
    for cell in json.loads(path.read_bytes())["cells"]:
        metadata = cell["metadata"].get("nbgrader", {})
        if metadata.get("grade") and cell["cell_type"] == "code":
            exercise_ids = CHECK_CALL.findall("".join(cell["source"]))
            for exercise_id in exercise_ids:
                points[exercise_id] = metadata["points"] / len(exercise_ids)
    return points


def find_points(exercise_id: str) -> float:
    """Return the points of `exercise_id`, or 0 if no saved test cell checks it."""
    path = find_notebook(exercise_id)
    return read_points(path)[exercise_id] if path else 0.0


def allows_edit_hint(notebook_metadata: dict[str, Any]) -> bool:
    """Whether hints may show the edit itself: `tutorlib.show_edit`, true by default."""
    return bool(notebook_metadata.get("tutorlib", {}).get("show_edit", True))


def find_notebook(exercise_id: str) -> Path | None:
    """Return the first homework notebook that has a test cell for `exercise_id`."""
    homework = find_homework_directory(exercise_id.partition(".")[0]).name
    for root in list_course_roots():
        for directory in "solutions", "exercises":
            for path in sorted((root / directory / homework).glob("*.ipynb")):
                # A damaged notebook, or one without this test cell, is skipped.
                with suppress(ValueError, LookupError, TypeError):
                    if exercise_id in read_points(path):
                        return path
    return None
