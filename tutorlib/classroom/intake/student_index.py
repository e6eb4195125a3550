"""The names and other ids of a homework's students, stored for later commands."""

from collections import Counter
from dataclasses import asdict, dataclass, field

from nbgrader.api import Gradebook

from ..course import Course, read_note, write_note
from ..roster import Roster
from .attempt_store import Attempt
from .membership import Membership


@dataclass
class IndexEntry:
    system: str  # the adapter that defines the student's id
    name: str = ""
    term_id: str = ""  # if the id belongs to this assignment only
    aliases: list[str] = field(default_factory=list)


def write_student_index(
    course: Course,
    homework: str,
    attempts: dict[str, Attempt],
    memberships: dict[str, Membership],
    rosters: list[Roster],
) -> None:
    """Store the students of `homework` in the gradebook of `course`.

    `attempts` and `memberships` are by directory in submitted/. The first of `rosters`
    that names a student takes precedence, and the download comes last.
    """
    entries = {
        member: IndexEntry(
            attempt.system, "" if memberships[key].group else attempt.name
        )
        for key, attempt in attempts.items()
        for member in memberships[key].members
    }
    for roster in reversed(rosters):
        for student in roster.get_students().values():
            entry = entries.setdefault(student.id, IndexEntry(roster.adapter.name))
            entry.name = student.name or entry.name
            entry.term_id = student.term_id or entry.term_id
            entry.aliases = sorted({*entry.aliases, *student.aliases} - {student.id})
    with course.open_gradebook() as gradebook:
        note = {student: asdict(entry) for student, entry in entries.items()}
        write_note(gradebook, f"students/{homework}", note)
        gradebook.db.commit()


def read_student_index(gradebook: Gradebook, homework: str) -> dict[str, IndexEntry]:
    """Return the students of `homework` in `gradebook`, by id."""
    note = read_note(gradebook, f"students/{homework}")
    return {student: IndexEntry(**fields) for student, fields in note.items()}


def map_aliases(entries: dict[str, IndexEntry]) -> dict[str, str]:
    """Map each id in `entries`, and each alias that is unique, to the student's id."""
    counts = Counter(alias for entry in entries.values() for alias in entry.aliases)
    ids_by_alias = {
        alias: student
        for student, entry in entries.items()
        for alias in entry.aliases
        if counts[alias] == 1
    }
    return ids_by_alias | {student: student for student in entries}
