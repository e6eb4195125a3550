"""Generate the students' copy of a solution notebook, with nbgrader's preprocessors."""

from pathlib import Path
from urllib.parse import unquote

from nbformat import NotebookNode
from nbgrader.converters import GenerateAssignment
from nbgrader.coursedir import CourseDirectory
from nbgrader.preprocessors import SaveCells
from traitlets import import_item
from traitlets.config import Config

from ..errors import UserError
from .files import read_notebook
from .settings import NULL_LOGGER

PUBLIC_METADATA = ("kernelspec", "language_info", "tutorlib")


def generate_student_copy(config: Config, path: Path) -> NotebookNode:
    """Return the solution notebook at `path` without solutions, hidden tests or outputs."""
    notebook = run_preprocessors(config, path, read_notebook(path), (SaveCells,))
    return remove_private_data(notebook)


def run_preprocessors(
    config: Config, path: Path, notebook: NotebookNode, skipped: tuple[type, ...]
) -> NotebookNode:
    """Apply the steps of `nbgrader generate_assignment`, except `skipped`, to `notebook`."""
    course = CourseDirectory(config=config)
    converter = GenerateAssignment(course, config=config, log=NULL_LOGGER)
    assignment = path.parent.name
    resources = {
        "nbgrader": {
            "assignment": assignment,
            "notebook": path.stem,
            "db_url": course.db_url,
        },
        "metadata": {"path": str(path.parent), "name": path.stem},
    }
    for step in converter.preprocessors:
        step = import_item(step) if isinstance(step, str) else step
        if issubclass(step, skipped):
            continue
        preprocessor = step(parent=converter, log=NULL_LOGGER)
        visited = track_cells(preprocessor)
        try:
            notebook, resources = preprocessor(notebook, resources)
        except Exception as cause:
            location = f"{path}, cell {visited[-1]!r}" if visited else path
            raise UserError(
                f"nbgrader cannot make an assignment of {location}: {cause}"
            ) from None
    return notebook


def track_cells(preprocessor: object) -> list[str]:
    """Return a list that receives the id of each cell that `preprocessor` starts on."""
    visited: list[str] = []
    preprocess_cell = preprocessor.preprocess_cell  # type: ignore[attr-defined]

    def record_cell(cell: NotebookNode, *args: object) -> object:
        visited.append(get_cell_name(cell))
        return preprocess_cell(cell, *args)

    vars(preprocessor)["preprocess_cell"] = record_cell
    return visited


def get_cell_name(cell: NotebookNode) -> str:
    """Return the id that the Create Assignment panel shows, or else the cell's own id."""
    return str(cell.metadata.get("nbgrader", {}).get("grade_id") or cell.get("id"))


def remove_private_data(notebook: NotebookNode) -> NotebookNode:
    """Delete outputs, saved widget state, and attachments that no cell's text uses."""
    for key in set(notebook.metadata) - set(PUBLIC_METADATA):
        del notebook.metadata[key]
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None
        attachments = cell.pop("attachments", {})
        source = unquote(cell.source)
        if used := {
            k: v for k, v in attachments.items() if f"attachment:{k}" in source
        }:
            cell.attachments = used
    return notebook
