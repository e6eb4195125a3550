"""Read a homework's roster and grade sheet, and remember their paths for later runs."""

from collections.abc import Callable
from pathlib import Path

from ..errors import UserError
from .course import Course, read_note, write_note
from .lms.student_table import normalize_text
from .roster import Roster, read_roster
from .sheets import Sheet, open_sheet


def load_class_lists(
    course: Course,
    homework: str,
    roster_path: Path | None,
    sheet_path: Path | None,
    column: str | None,
    id_headings: tuple[str, ...],
    echo: Callable[[str], None],
) -> tuple[Roster | None, Sheet | None]:
    """Load `roster_path` and `column` of `sheet_path`; each defaults to the last run's.

    `id_headings` are the values of --id-column, which a run that names a file resets.
    """
    with course.open_gradebook() as gradebook:
        previous = read_note(gradebook, f"lists/{homework}")

    def resolve_path(option: str, path: Path | None) -> Path | None:
        if path or option not in previous:
            return path and path.resolve()
        path = course.root / previous[option]
        echo(f"As before: --{option} {path}" if path.is_file() else f"{path} is gone.")
        return path if path.is_file() else None

    headings = id_headings
    if not (headings or roster_path or sheet_path):
        headings = tuple(previous.get("id_columns", ()))
    column = column if column or sheet_path else previous.get("column")
    roster_path = resolve_path("roster", roster_path)
    sheet_path = resolve_path("sheet", sheet_path)
    roster = read_roster(roster_path) if roster_path else None
    sheet = open_sheet(course, homework, sheet_path, column) if sheet_path else None
    if sheet:
        echo(sheet.description)
    rosters = [each for each in (roster, sheet and sheet.roster) if each]
    for each in rosters:
        each.requested_headings = headings
    check_id_headings(id_headings, rosters)
    values = {"roster": roster_path, "sheet": sheet_path, "column": column}
    with course.open_gradebook() as gradebook:
        note = {option: str(value) for option, value in values.items() if value}
        write_note(gradebook, f"lists/{homework}", note | {"id_columns": headings})
        gradebook.db.commit()
    return roster, sheet


def check_id_headings(id_headings: tuple[str, ...], rosters: list[Roster]) -> None:
    """Raise `UserError` unless each of `id_headings` heads ids or groups in `rosters`."""
    candidates = {
        roster.table.headings[index].casefold(): roster.table.headings[index]
        for roster in rosters
        for index in roster.id_columns + roster.group_columns
    }
    for heading in id_headings:
        if normalize_text(heading).casefold() not in candidates:
            raise UserError(
                "--id-column must be a column of ids or groups in --roster or --sheet; got "
                f"{heading!r}. The candidates are: "
                f"{', '.join(map(repr, candidates.values())) or 'none'}."
            )
