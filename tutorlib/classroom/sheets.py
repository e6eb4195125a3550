"""Fill one column in a copy of the LMS's grade sheet."""

import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from ..course.files import write_atomically
from ..datasets.table_reader import SheetGrid, TextGrid
from ..errors import UserError
from .course import Course, read_note, write_note
from .lms.grade_column import select_grade_column
from .lms.sheet_writer import format_sheet, get_output_suffix
from .roster import Roster, read_roster
from .spreadsheet_text import format_number

# "1,000" does not match: it is a thousand in some locales and one in others.
UNAMBIGUOUS_NUMBER = re.compile(
    r"\d+(,\d\d?|[.,]\d+e[+-]?\d\d?|\.\d+|,\d{4,})?", re.IGNORECASE
)
ROUNDING_TOLERANCE = 0.006

type GradeHistory = dict[str, list[float]]  # every grade written so far, by student


@dataclass(frozen=True)
class Sheet:
    """The column `column_index` of `roster`, which receives the scores of `homework`."""

    roster: Roster
    homework: str
    column_index: int  # one past the last column if it is to be added

    @property
    def heading(self) -> str:
        """The column's heading; empty if it is to be added."""
        table = self.roster.table
        return table.get_cell(table.header_index, self.column_index)

    @property
    def description(self) -> str:
        """A sentence that names the system, the column and its maximum."""
        maxima = {
            self.get_maximum(index) for index in self.roster.table.student_row_indices
        }
        stated = " or ".join(map(format_number, sorted(filter(None, maxima))))
        maximum = (
            f"maximum {stated}"
            if stated
            else "no maximum found, so scores are unscaled"
        )
        column = (
            f"column {self.heading!r}"
            if self.heading
            else f"new column {self.homework!r}"
        )
        name, system = self.roster.table.path.name, self.roster.adapter.name
        text = f"{name} is a {system} sheet; filling the {column}, {maximum}."
        if get_output_suffix(self.roster.table) != self.roster.table.path.suffix:
            text += " The copy is xlsx, with every sheet's values but no formatting."
        return text

    def get_maximum_text(self, row_index: int) -> str | None:
        """Return the maximum grade in row `row_index` as the sheet writes it, if any."""
        table, adapter = self.roster.table, self.roster.adapter
        return adapter.get_maximum_text(table, row_index, self.column_index)

    def get_maximum(self, row_index: int) -> float | None:
        """Return the maximum grade in row `row_index`; raise `UserError` if invalid."""
        if (text := self.get_maximum_text(row_index)) is None:
            return None
        if not (maximum := parse_number(text)):
            raise UserError(
                f"{self.roster.table.path.name} gives {text!r} as the maximum points for "
                f"row {row_index + 1}. {self.roster.adapter.maximum_advice}"
            )
        return maximum

    def check_overwrites(self, history: GradeHistory) -> None:
        """Raise `UserError` unless, by some id column, all values are in `history`."""
        table = self.roster.table
        row_indices = min(
            (
                self.list_foreign_rows(row_ids, history)
                for row_ids in self.roster.ids_by_column.values()
            ),
            key=len,
        )
        if row_indices:
            text = table.get_cell(row_indices[0], self.column_index)
            raise UserError(
                f"The column {self.heading!r} of {table.path.name} holds {text!r} in "
                f"row {row_indices[0] + 1}, which tutorlib did not write. Name the column "
                f"of {self.homework} with --column; its values will be overwritten."
            )

    def list_foreign_rows(
        self, row_ids: dict[int, str], history: GradeHistory
    ) -> list[int]:
        """Return the rows whose grade is not in `history` under their id in `row_ids`."""
        table, adapter = self.roster.table, self.roster.adapter
        row_indices = []
        for row_index in sorted(set().union(*self.roster.ids_by_column.values())):
            text = table.get_cell(row_index, self.column_index)
            if adapter.is_excused(text) or adapter.is_ungraded(text):
                continue
            value = parse_number(text)
            if value is None or not any(
                abs(value - grade) < ROUNDING_TOLERANCE
                for grade in history.get(row_ids.get(row_index, ""), [])
            ):
                row_indices.append(row_index)
        return row_indices

    def compute_grades(
        self, scores: dict[str, float | None], max_score: float
    ) -> tuple[dict[int, float], list[str]]:
        """Scale the final `scores` from `max_score` to the sheet's maximum.

        Returns the grades by row index, and messages on students who get none.
        """
        table, adapter = self.roster.table, self.roster.adapter
        row_ids = self.roster.row_ids
        row_counts = Counter(row_ids.values())
        grades, excused, limited = {}, [], []
        for row_index, student in row_ids.items():
            if adapter.is_excused(table.get_cell(row_index, self.column_index)):
                excused.append(student)
                continue
            if (score := scores.get(student)) is None or row_counts[student] > 1:
                continue
            maximum = self.get_maximum(row_index)
            grade = round(
                score * maximum / max_score if maximum and max_score else score, 2
            )
            grades[row_index] = (
                adapter.limit_grade(grade, maximum) if maximum else grade
            )
            if grades[row_index] != grade:
                limited.append(f"{student} ({format_number(grade)})")
        lists = {
            "Not in the grade sheet": [s for s in scores if s not in row_counts],
            "In the grade sheet twice, and left blank": [
                student for student, count in row_counts.items() if count > 1
            ],
            "In the grade sheet, with no submission": [
                s for s in row_counts if s not in scores and s not in excused
            ],
            "Excused or unassigned in the grade sheet, and left so": excused,
            f"Above the maximum, which {adapter.name} rejects, and reduced to it": limited,
        }
        messages = [f"{title}: {', '.join(ids)}" for title, ids in lists.items() if ids]
        return grades, messages

    def detect_decimal_separator(self) -> str:
        """Return the decimal separator of the maximum, the grades or else the format."""
        table, adapter = self.roster.table, self.roster.adapter
        maxima = [self.get_maximum_text(i) or "" for i in table.student_row_indices]
        columns = adapter.list_grade_columns(table)
        grades = [text for index in columns for text in table.get_column(index)]
        for texts in maxima, grades:
            numbers = "".join(filter(UNAMBIGUOUS_NUMBER.fullmatch, texts))
            for separator in ".,":
                if separator in numbers:
                    return separator
        if isinstance(table.grid, TextGrid):
            return adapter.get_decimal_separator(table.grid.dialect.delimiter)
        return "."

    def format_copy(self, grades: dict[int, float]) -> bytes:
        """Return the file to upload, with `grades` by row index."""
        table, adapter = self.roster.table, self.roster.adapter
        cells: dict[int, float | str] = dict(grades.items())
        if not self.heading:
            cells[table.header_index] = self.homework
        separator = self.detect_decimal_separator()
        omitted_columns = adapter.list_omitted_columns(table, self.column_index)
        return format_sheet(table, self.column_index, cells, omitted_columns, separator)


def parse_number(text: str) -> float | None:
    """Return the non-negative number in `text`, with a decimal point or comma, or None."""
    return float(text.replace(",", ".")) if UNAMBIGUOUS_NUMBER.fullmatch(text) else None


def read_sheet(
    path: Path, homework: str, column: str | None, history: GradeHistory
) -> Sheet:
    """Read the sheet at `path`, and select the column of `homework`.

    `column` is the value of --column. Without it, the column may hold only the grades in
    `history`.
    """
    roster = read_roster(path)
    if roster.is_headerless:
        raise UserError(
            f"{path.name} has no header row. Add one, with student_id in it."
        )
    column_index = select_grade_column(roster.table, roster.adapter, homework, column)
    if column_index in roster.id_columns:
        raise UserError(f"--column {column!r} is a column of ids in {path.name}.")
    if column_index is None:
        column_index = max(map(len, roster.table.rows))
    sheet = Sheet(roster, homework, column_index)
    if not column:
        sheet.check_overwrites(history)
    for row_index in roster.table.student_row_indices:
        sheet.get_maximum(row_index)
    if isinstance(roster.table.grid, SheetGrid):
        sheet.format_copy({})  # raises before grading if formulas would be lost
    return sheet


def open_sheet(
    course: Course, homework: str, path: Path, column: str | None = None
) -> Sheet:
    """Call `read_sheet` on `path` and `column`, with the history of `homework` in `course`."""
    with course.open_gradebook() as gradebook:
        history = read_note(gradebook, f"sheet_grades/{homework}")
    return read_sheet(path, homework, column, history)


def fill_sheet(
    course: Course, sheet: Sheet, scores: dict[str, float | None], max_score: float
) -> tuple[Path, list[str]]:
    """Write the copy of `sheet` into grades/ of `course`; return its path and messages.

    `scores` are out of `max_score`, by student; None leaves a cell unchanged.
    """
    grades, messages = sheet.compute_grades(scores, max_score)
    row_ids, note_name = sheet.roster.row_ids, f"sheet_grades/{sheet.homework}"
    has_changed_grades = False
    with course.open_gradebook() as gradebook:
        history: GradeHistory = read_note(gradebook, note_name)
        for row_index, grade in grades.items():
            written_grades = history.setdefault(row_ids[row_index], [])
            if grade not in written_grades:
                written_grades.append(grade)
            has_changed_grades |= len(written_grades) > 1
        write_note(gradebook, note_name, history)
        gradebook.db.commit()
    suffix = get_output_suffix(sheet.roster.table)
    output_path = course.get_result_path(sheet.homework, f"-sheet{suffix}")
    write_atomically(output_path, sheet.format_copy(grades))
    return output_path, messages + sheet.roster.adapter.list_upload_warnings(
        has_changed_grades
    )
