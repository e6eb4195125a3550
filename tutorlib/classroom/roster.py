"""Read a class list. Students are matched by their exact id, or not at all."""

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from ..datasets.table_reader import SheetGrid, format_cell
from ..errors import UserError
from .lms.adapter import Adapter
from .lms.detection import PLAIN_ADAPTER, identify_sheet
from .lms.heading_keys import EMAIL_KEYS, GROUP_KEYS, ID_KEYS, NAME_KEYS
from .lms.student_table import Student, StudentTable, normalize_key, normalize_text
from .table_files import read_table_file

# An id in Excel's text guards, after Brightspace's "#", or as pandas writes an integer.
DECORATED_ID = re.compile(r"""="(.*)"|['#](.*)|(\d+)\.0""")
ROUNDED_ID = re.compile(r"\d[.,]\d+E\+\d+", re.IGNORECASE)
MAX_HEADER_INDEX = 30


@dataclass(eq=False)
class Roster:
    """The students in `table`, which is in the format of `adapter`."""

    table: StudentTable
    adapter: Adapter = PLAIN_ADAPTER
    is_headerless: bool = False  # a bare list of ids; `table` has an added header
    requested_headings: tuple[str, ...] = ()  # the values of --id-column
    # `select_columns` sets these, once the submissions are known.
    selected_id_column: int | None = None
    group_column: int | None = None
    submitting_groups: frozenset[str] = frozenset()  # directories named after a group

    @cached_property
    def id_columns(self) -> list[int]:
        """The indices of the columns of ids, the preferred one first."""
        columns = self.adapter.list_id_columns(self.table)
        columns += self.table.find_columns(ID_KEYS + EMAIL_KEYS)
        return list(dict.fromkeys(columns))

    @cached_property
    def group_columns(self) -> list[int]:
        return self.table.find_columns(GROUP_KEYS)

    @cached_property
    def ids_by_column(self) -> dict[int, dict[int, str]]:
        """For each of `id_columns`, the id in each row that has one."""
        return {index: self.read_ids(index) for index in self.id_columns}

    @cached_property
    def serial_columns(self) -> set[int]:
        """The `id_columns` that hold 1 and 2, and so may only number the rows."""
        columns = self.ids_by_column.items()
        return {index for index, ids in columns if {"1", "2"} <= {*ids.values()}}

    @property
    def id_column(self) -> int:
        """The selected id column; before selection, the first that is not empty."""
        if self.selected_id_column is not None:
            return self.selected_id_column
        return max(self.id_columns, key=lambda index: bool(self.ids_by_column[index]))

    @property
    def row_ids(self) -> dict[int, str]:
        """The id in `id_column` of each row that has one."""
        return self.ids_by_column[self.id_column]

    @property
    def description(self) -> str:
        """A sentence that names the id column, and any group column."""
        headings = self.table.headings
        text = f"ids from the column {headings[self.id_column]!r}"
        if self.group_column is not None:
            text += f", groups from {headings[self.group_column]!r}"
        return f"{self.table.path.name}: {'a list of ids' if self.is_headerless else text}."

    @cached_property
    def unlabeled_name_columns(self) -> list[int]:
        return self.adapter.list_name_columns(self.table)

    def read_ids(self, column_index: int) -> dict[int, str]:
        """Map the index of each student's row to the id in column `column_index`."""
        is_native = column_index in self.adapter.list_id_columns(self.table)
        ids = {}
        for row_index in self.table.student_row_indices:
            text = self.table.get_cell(row_index, column_index)
            if normalize_key(text):
                match = DECORATED_ID.fullmatch(text)
                text = "".join(match.groups("")) if match else text
                ids[row_index] = self.adapter.parse_id(text) if is_native else text
        return ids

    def filter_requested(self, columns: list[int]) -> list[int]:
        """Return those of `columns` whose heading is in `requested_headings`."""
        requested = {
            normalize_text(text).casefold() for text in self.requested_headings
        }
        return [i for i in columns if self.table.headings[i].casefold() in requested]

    def get_students(self) -> dict[str, Student]:
        """Return the students by their id in `id_column`."""
        return {
            student_id: self.read_student(row_index, student_id)
            for row_index, student_id in self.row_ids.items()
        }

    def read_student(self, row_index: int, student_id: str) -> Student:
        """Return the student with `student_id` in row `row_index`."""
        table = self.table
        name_columns = table.find_columns(NAME_KEYS)[:1] or self.unlabeled_name_columns
        if "lastname" in table.heading_keys:
            name_columns = table.find_columns(["firstname", "lastname"])
        ids = {i: c[row_index] for i, c in self.ids_by_column.items() if row_index in c}
        aliases = [ids[index] for index in ids if index not in self.serial_columns]
        term_ids = [*ids.values()][1:] + [c for c in table.rows[row_index] if "@" in c]
        return Student(
            student_id,
            name=" ".join(table.get_cell(row_index, i) for i in name_columns).strip(),
            group=table.get_cell(row_index, self.group_column),
            term_id=next(iter(term_ids), "") if self.adapter.has_assignment_ids else "",
            aliases=tuple(aliases),
            submission_time=table.get_cell(
                row_index, self.adapter.get_submission_time_column(table)
            ),
        )


def read_roster(path: Path) -> Roster:
    """Read the class list at `path`: delimited text or a workbook."""
    tables = read_tables(path)
    roster = find_roster(tables) or read_headerless_list(tables[0])
    if not (ids := roster.row_ids.values()):
        raise UserError(f"{path.name} lists no student. Export it again.")
    if rounded_id := next(filter(ROUNDED_ID.fullmatch, ids), None):
        raise UserError(
            f"{path.name} has the id {rounded_id!r}, which a spreadsheet has rounded to "
            "scientific notation. Export it again, and keep its column of ids as text."
        )
    return roster


def find_roster(tables: list[StudentTable]) -> Roster | None:
    """Return the roster in the only one of `tables` that has a column of ids, if any."""
    rosters = list(filter(None, map(find_header, tables)))
    if len(rosters) > 1:
        grids = [roster.table.grid for roster in rosters]
        names = ", ".join(
            repr(grid.sheet) for grid in grids if isinstance(grid, SheetGrid)
        )
        raise UserError(
            f"{tables[0].path.name} lists students in several sheets: {names}. Save a copy "
            "with the whole class in one sheet, and no other."
        )
    return rosters[0] if rosters else None


def read_tables(path: Path) -> list[StudentTable]:
    """Return each sheet of the file at `path`, with the first row as its header."""
    return [
        StudentTable(
            path,
            grid,
            [[normalize_text(format_cell(cell)) for cell in row] for row in grid.rows],
            header_index=0,
        )
        for grid in read_table_file(path) or [SheetGrid("", [])]
    ]


def find_header(table: StudentTable) -> Roster | None:
    """Return the roster under the first row of `table` that heads a column of ids."""
    for header_index in range(min(len(table.rows), MAX_HEADER_INDEX)):
        candidate = StudentTable(table.path, table.grid, table.rows, header_index)
        if any(candidate.headings):
            roster = Roster(candidate, identify_sheet(candidate))
            if roster.id_columns:
                return roster
    return None


def read_headerless_list(table: StudentTable) -> Roster:
    """Return the roster in `table`, which must hold one id per row and nothing else."""
    rows = [cells for row in table.rows if (cells := list(filter(None, row)))]
    if any(len(row) > 1 or " " in row[0] for row in rows):
        raise UserError(
            f"{table.path.name} has no column of ids. Name it student_id, ID, Identifier, "
            "Username or 学号; if it has such a heading, save it as UTF-8 or xlsx."
        )
    if len(rows) > 1 and is_possible_heading(rows[0][0], [row[0] for row in rows[1:]]):
        raise UserError(
            f"{table.path.name} starts with {rows[0][0]!r}, which may be a heading or an "
            "id. Make student_id the first line."
        )
    table = StudentTable(table.path, table.grid, [["student_id"], *rows], 0)
    return Roster(table, is_headerless=True)


def is_possible_heading(text: str, ids: list[str]) -> bool:
    """Return whether `text` is a word in a form that none of `ids` has."""
    if re.search(r"\d", text):
        return False
    return (
        all(re.search(r"\d", each) for each in ids)
        or (not text.isascii() and all(each.isascii() for each in ids))
        or (not text.islower() and all(each.islower() for each in ids))
    )
