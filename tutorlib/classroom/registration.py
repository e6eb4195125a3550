"""Record a source notebook's cells in the gradebook.

nbgrader's SaveCells refuses to add or remove a cell once there are submissions.
"""

import json
from typing import Any

from nbformat import NotebookNode
from nbgrader import utils
from nbgrader.api import Comment, Grade, Gradebook, Notebook

from ..errors import UserError
from .cells import get_grade_id
from .course import Course, read_note, write_note
from .source_notebook import SourceNotebook

type CellFields = dict[str, dict[str, Any]]  # column values by grade id


def register_source_notebook(course: Course, source: SourceNotebook) -> None:
    """Update the gradebook of `course` to match `source`, keeping every mark."""
    key, note_name = (
        (source.name, source.homework),
        f"master/{source.homework}/{source.name}",
    )
    with course.open_gradebook() as gradebook:
        gradebook.update_or_create_assignment(source.homework)
        kernelspec = json.dumps(source.notebook.metadata.get("kernelspec", {}))
        entry = gradebook.update_or_create_notebook(*key, kernelspec=kernelspec)
        if read_note(gradebook, note_name) == [source.digest, entry.id]:
            return
        tables = describe_cells(source.notebook)
        for kind, cells in tables.items():
            for cell in list(getattr(entry, f"{kind}_cells")):
                if cell.name not in cells:
                    delete_cell(gradebook, cell)
        gradebook.db.commit()
        for kind, cells in tables.items():
            update_cell = getattr(gradebook, f"update_or_create_{kind}_cell")
            for name, fields in cells.items():
                update_cell(name, *key, **fields)
        add_missing_rows(gradebook, entry)
        write_note(gradebook, note_name, [source.digest, entry.id])
        gradebook.db.commit()


def describe_cells(notebook: NotebookNode) -> dict[str, CellFields]:
    """Return the rows for `notebook` in each of nbgrader's four tables of cells."""
    tables: dict[str, CellFields] = {
        "grade": {},
        "solution": {},
        "task": {},
        "source": {},
    }
    for cell in notebook.cells:
        name, metadata = get_grade_id(cell), cell.metadata.get("nbgrader", {})
        for kind in "grade", "task":
            if metadata.get(kind):
                max_score = float(metadata["points"])
                tables[kind][name] = {
                    "max_score": max_score,
                    "cell_type": cell.cell_type,
                }
        if metadata.get("solution"):
            tables["solution"][name] = {}
        if any(map(metadata.get, ("grade", "solution", "task", "locked"))):
            tables["source"][name] = {
                "cell_type": cell.cell_type,
                "locked": utils.is_locked(cell),
                "source": cell.source,
                "checksum": metadata.get("checksum"),
            }
    return tables


def delete_cell(gradebook: Gradebook, cell: Any) -> None:
    """Delete `cell` and its rows from `gradebook`, unless a marker has written in them."""
    grades = gradebook.db.query(Grade).filter(Grade.cell_id == cell.id).all()
    comments = gradebook.db.query(Comment).filter(Comment.cell_id == cell.id).all()
    is_marked = any(g.manual_score is not None or g.extra_credit for g in grades)
    if is_marked or any(comment.manual_comment for comment in comments):
        raise UserError(
            f"The cell {cell.name!r} is no longer in the solution, but has manual marks or "
            "comments. Restore it (it may be worth 0 points), or clear them in Formgrader."
        )
    for row in *grades, *comments, cell:
        gradebook.db.delete(row)


def add_missing_rows(gradebook: Gradebook, notebook: Notebook) -> None:
    """Give each submission of `notebook` a grade and a comment for every new cell."""
    for submission in notebook.submissions:
        for row_class, cells, rows in (
            (Grade, notebook.grade_cells, submission.grades),
            (Comment, notebook.solution_cells, submission.comments),
        ):
            cell_ids = {row.cell_id for row in rows}
            for cell in cells + notebook.task_cells:
                if cell.id not in cell_ids:
                    gradebook.db.add(row_class(cell_id=cell.id, notebook=submission))
