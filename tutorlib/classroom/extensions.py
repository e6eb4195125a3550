"""Read and store an extensions file: an id, and a due time or `excused`, per row."""

import re
from datetime import datetime
from pathlib import Path

from nbgrader.api import Gradebook

from ..errors import UserError
from .course import Course, read_note, write_note
from .lms.adapter import EXCUSED_KEYS
from .lms.student_table import StudentTable, normalize_key
from .roster import Roster, find_roster, read_tables
from .sheets import Sheet
from .times import parse_due_time

DUE_HEADING = re.compile(r"due|deadline|extension|extended|until|截止|延期")
EXCUSED_VALUE_KEYS = EXCUSED_KEYS - {"na"}  # "N/A" may mean that there is no extension

type Extensions = dict[str, datetime | None]  # None means excused


def read_extensions(path: Path) -> list[tuple[str, Extensions]]:
    """Return the heading and the extensions of each id column in the file at `path`.

    A time is naive unless the file states its zone. A row without a value is skipped.
    """
    tables = read_tables(path)
    roster = find_roster(tables) or add_header(tables[0])
    column_index = find_due_column(roster)
    id_columns = roster.ids_by_column.values()
    extensions_by_column: list[Extensions] = [{} for _column in roster.id_columns]
    for row_index in roster.table.student_row_indices:
        text = roster.table.get_cell(row_index, column_index)
        if normalize_key(text) in ("", "na"):
            continue
        location = f"{path.name}, row {row_index + 1 - roster.is_headerless}"
        if not any(row_index in ids for ids in id_columns):
            raise UserError(f"{location}: {text!r} has no student id.")
        try:
            extension = parse_extension(text)
        except UserError as cause:
            raise UserError(f"{location}: {cause} Or write excused.") from None
        for extensions, ids in zip(extensions_by_column, id_columns):
            student = ids.get(row_index)
            if student and extensions.setdefault(student, extension) != extension:
                raise UserError(
                    f"{location}: {student} has another extension in an earlier row. "
                    "Keep one row per student."
                )
    headings = [roster.table.headings[index] for index in roster.id_columns]
    return list(zip(headings, extensions_by_column))


def parse_extension(text: str) -> datetime | None:
    """Return the due time in `text`, or None if it says that the student is excused."""
    return None if normalize_key(text) in EXCUSED_VALUE_KEYS else parse_due_time(text)


def is_extension(text: str) -> bool:
    """Return whether `text` is meant as a due time or as `excused`, valid or not."""
    has_date = re.search(r"\d{1,4}[-/.年]\w{1,9}[-/.月]\d|[^\W\d]{3}.*\b20\d\d\b", text)
    return bool(has_date) or normalize_key(text) in EXCUSED_VALUE_KEYS


def add_header(table: StudentTable) -> Roster:
    """Return `table`, whose rows are an id and an extension, as a roster."""
    first_row = next(filter(any, table.rows), None)
    if not (first_row and len(first_row) > 1 and is_extension(first_row[1])):
        raise UserError(
            f"{table.path.name} has no column of ids. Start it with the header row "
            "student_id,due."
        )
    rows = [["student_id", "due"], *table.rows]
    return Roster(StudentTable(table.path, table.grid, rows, 0), is_headerless=True)


def find_due_column(roster: Roster) -> int:
    """Return the column of `roster` with the due times, by its heading or its values."""
    table = roster.table
    others = [
        index
        for index, heading in enumerate(table.headings)
        if heading and index not in roster.id_columns
    ]
    named = [index for index in others if DUE_HEADING.search(table.heading_keys[index])]
    dated = [i for i in named or others if any(map(is_extension, table.get_column(i)))]
    columns = dated or named or others
    if len(columns) != 1:
        headings = ", ".join(repr(table.headings[index]) for index in columns) or "none"
        raise UserError(
            f"{table.path.name} needs exactly one column of due times, named due. The "
            f"candidates are: {headings}."
        )
    return columns[0]


def set_extensions(course: Course, homework: str, path: Path) -> None:
    """Replace the stored extensions of `homework` in `course` with the file at `path`."""
    note = [
        (heading, {key: time and time.isoformat() for key, time in extensions.items()})
        for heading, extensions in read_extensions(path)
    ]
    with course.open_gradebook() as gradebook:
        write_note(gradebook, f"extensions/{homework}", note)
        gradebook.db.commit()


def store_sheet_exemptions(course: Course, sheet: Sheet) -> None:
    """Store in `course` who is excused in `sheet`."""
    table = sheet.roster.table
    excused = [
        student
        for index, student in sheet.roster.row_ids.items()
        if normalize_key(table.get_cell(index, sheet.column_index))
        in EXCUSED_VALUE_KEYS
    ]
    with course.open_gradebook() as gradebook:
        write_note(gradebook, f"sheet_exemptions/{sheet.homework}", excused)
        gradebook.db.commit()


def read_stored_extensions(
    gradebook: Gradebook, homework: str, ids_by_alias: dict[str, str]
) -> tuple[str, Extensions]:
    """Return the id heading and the extensions stored for `homework` in `gradebook`.

    The id column with most keys of `ids_by_alias` is used, and translated by it; raises
    `UserError` if another column gives a student something else. A student whom the
    extensions file does not name may be excused in the grade sheet.
    """
    columns = read_note(gradebook, f"extensions/{homework}") or [("", {})]
    heading, column = max(
        columns, key=lambda each: (len(each[1].keys() & ids_by_alias), len(each[1]))
    )
    texts = {ids_by_alias.get(alias, alias): text for alias, text in column.items()}
    # Row numbers may match by accident, while the real id has not submitted yet.
    is_serial = [*column] == [str(index + 1) for index in range(len(column))]
    for other_heading, other in columns:
        for alias, text in other.items():
            is_plausible = alias in ids_by_alias or (is_serial and alias.isdecimal())
            if (
                is_plausible
                and (ids_by_alias.get(alias, alias), text) not in texts.items()
            ):
                raise UserError(
                    f"The columns {heading!r} and {other_heading!r} of the extensions "
                    f"file of {homework} could both be ids, but disagree on {alias!r}. "
                    "Give --extensions a file with one column of ids."
                )
    exemptions = read_note(gradebook, f"sheet_exemptions/{homework}")
    return heading, dict.fromkeys(exemptions) | {
        student: datetime.fromisoformat(text) if text else None
        for student, text in texts.items()
    }
