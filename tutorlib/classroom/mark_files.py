"""Read the rows that markers have filled in, from any copy of the marking workbook."""

from dataclasses import dataclass
from pathlib import Path

from ..datasets.table_reader import format_cell
from ..errors import UserError
from .lms.student_table import normalize_text
from .table_files import read_table_file

COLUMNS = (
    *("student", "item", "answer", "rubric", "review"),
    *("max_points", "current", "points", "comment", "version"),
)
INPUT_COLUMNS = "points", "comment"
REQUIRED_COLUMNS = {"student", "item", *INPUT_COLUMNS}


@dataclass(frozen=True)
class MarkRow:
    """Row `number` of the file at `path`, with its `cells` by column heading."""

    path: Path
    number: int
    cells: dict[str, str]

    def get_text(self, column: str) -> str:
        """Return the cell in `column`, stripped; "" if there is no such column."""
        return self.cells.get(column, "").strip()

    @property
    def is_filled(self) -> bool:
        """Whether a marker has typed in it: in an input column, or in one of their own."""
        columns = {*INPUT_COLUMNS, *self.cells.keys() - COLUMNS}
        return any(map(self.get_text, columns))

    @property
    def key(self) -> tuple[str, str]:
        """The student and the item."""
        return normalize_text(self.get_text("student")), self.get_text("item")

    @property
    def location(self) -> str:
        """The file, the row and its key, for messages."""
        return f"{self.path.name}, row {self.number} ({', '.join(self.key)})"


def read_mark_sheets(path: Path) -> list[list[MarkRow] | None]:
    """Return the filled rows of each sheet at `path`; None for one that has no marks' header.

    Raises UserError if no sheet has the header.
    """
    sheets: list[list[MarkRow] | None] = []
    for grid in read_table_file(path):
        rows = [list(map(format_cell, row)) for row in grid.rows]
        headers = [[cell.strip().lower() for cell in row] for row in rows[:10]]
        index = next(
            (i for i, h in enumerate(headers) if {*h} >= REQUIRED_COLUMNS), None
        )
        if index is None:
            sheets.append(None)
            continue
        headings = [
            name if name and name not in headers[index][:i] else f"column {i + 1}"
            for i, name in enumerate(headers[index])
        ]
        mark_rows = (
            MarkRow(path, number, dict(zip(headings, row)))
            for number, row in enumerate(rows[index + 1 :], index + 2)
        )
        sheets.append([row for row in mark_rows if row.is_filled])
    if all(sheet is None for sheet in sheets):
        raise UserError(
            f"{path.name} has no header row with student, item, points and comment. Fill "
            "in a copy of the marking workbook in grades/."
        )
    return sheets


def read_mark_rows(paths: tuple[Path, ...]) -> list[MarkRow]:
    """Return the rows with points or a comment in the files at `paths`."""
    sheets = (sheet or [] for path in paths for sheet in read_mark_sheets(path))
    rows = (row for sheet in sheets for row in sheet)
    return [row for row in rows if any(map(row.get_text, INPUT_COLUMNS))]
