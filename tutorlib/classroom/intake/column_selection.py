"""Select the columns of ids and groups by which class lists match the submissions."""

from collections import defaultdict
from collections.abc import Callable

from ...errors import UserError
from ..lms.student_table import normalize_key, normalize_text
from ..roster import Roster
from .attempt_store import Attempt

type Matches = dict[str, set[int]]  # the row indices of each submitter in one column

DOMINANCE_RATIO = 2  # a column with over this many times the matches overrules another


def select_columns(rosters: list[Roster], attempts: dict[str, Attempt]) -> None:
    """Set the id and group column of each of `rosters` for `attempts`, by directory.

    Raises `UserError` if two columns plausibly match a submission to different rows.
    """
    systems = {attempt.system for attempt in attempts.values()}
    ids = {normalize_text(m) for key, a in attempts.items() for m in a.members or [key]}
    for roster in rosters:
        select_group_column(roster, attempts, list_candidates(roster, systems))
    ids -= {group for roster in rosters for group in roster.submitting_groups}
    unmatched = [
        roster for roster in rosters if not select_id_column(roster, ids, systems)
    ]
    # Submissions may name only groups or people; then the lists must match each other.
    for index, roster in enumerate(unmatched):
        other_ids = {
            student_id
            for other in rosters
            for column, row_ids in other.ids_by_column.items()
            if other is not roster
            and (column == other.id_column or other in unmatched[index:])
            for student_id in row_ids.values()
        }
        select_id_column(roster, other_ids, systems)


def list_candidates(roster: Roster, systems: set[str]) -> list[int]:
    """Return the id columns of `roster` that may match downloads from `systems`."""
    columns = [index for index, ids in roster.ids_by_column.items() if ids]
    is_native = roster.adapter.name in systems and roster.adapter.list_id_columns(
        roster.table
    )
    return roster.filter_requested(columns) or (columns[:1] if is_native else columns)


def select_id_column(roster: Roster, ids: set[str], systems: set[str]) -> bool:
    """Set the id column of `roster` for `ids` from `systems`; return whether any match."""
    matches = {
        column: match_rows(roster.ids_by_column[column], {each: each for each in ids})
        for column in list_candidates(roster, systems)
    }
    roster.selected_id_column = select_column(roster, matches)
    return any(matches.values())


def select_group_column(
    roster: Roster, attempts: dict[str, Attempt], id_columns: list[int]
) -> None:
    """Set the group column of `roster`, and the groups that submitted `attempts`.

    A directory named only `1` may be a group, or a student in one of `id_columns`.
    """
    if not roster.group_columns:
        return
    names = {normalize_text(key): a.name or key for key, a in attempts.items()}
    requested = roster.filter_requested(roster.group_columns)
    matches = {
        column: match_rows(roster.read_ids(column), names, normalize_key)
        for column in requested or roster.group_columns
    }
    roster.group_column = column = select_column(roster, matches)
    unnamed = {normalize_text(key): key for key, a in attempts.items() if not a.name}
    groups = {key: rows for key, rows in matches[column].items() if key in unnamed}
    if not requested:
        if roster.filter_requested(id_columns):
            return
        id_matches = (match_rows(roster.ids_by_column[i], unnamed) for i in id_columns)
        rivals = {
            index: each
            for index, each in zip(id_columns, id_matches)
            if each.keys() & groups
        }
        if select_column(roster, rivals | {column: groups}) != column:
            return
    roster.submitting_groups = frozenset(groups)


def match_rows(
    cells: dict[int, str],
    names: dict[str, str],
    normalize: Callable[[str], str] = normalize_text,
) -> Matches:
    """Return the rows of `cells` that equal each submitter's name in `names`.

    Both are compared after `normalize`. A submitter without a row is omitted.
    """
    rows = defaultdict(set)
    for row_index, text in cells.items():
        rows[normalize(text)].add(row_index)
    return {
        key: found for key, name in names.items() if (found := rows[normalize(name)])
    }


def select_column(roster: Roster, matches: dict[int, Matches]) -> int:
    """Return the column of `roster` with most `matches`, unless another contradicts it.

    Serial numbers match by accident, so they lose a tie and overrule no other id column.
    """
    serial_columns = roster.serial_columns
    best = max(matches, key=lambda i: (len(matches[i]), i not in serial_columns))
    for column, rival in matches.items():
        conflicts = [key for key in rival if rival[key] != matches[best].get(key)]
        if best not in serial_columns or column in roster.group_columns:
            is_plausible = DOMINANCE_RATIO * len(rival) >= len(matches[best])
            conflicts = [k for k in conflicts if is_plausible and k in matches[best]]
        if conflicts:
            first, second = (roster.table.headings[i] for i in sorted((best, column)))
            raise UserError(
                f"The columns {first!r} and {second!r} of {roster.table.path.name} both "
                f"match submissions, but disagree on whose {min(conflicts)!r} is. Name "
                "the right one with --id-column, or rename the other. The submissions "
                "are stored, and no grade was written."
            )
    return best
