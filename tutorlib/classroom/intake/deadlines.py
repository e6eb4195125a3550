"""A homework's due time, its time zone, and each student's extension."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime, timedelta, timezone, tzinfo

from ...errors import UserError
from ..course import Course, read_note, write_note
from ..extensions import read_stored_extensions
from ..times import convert_to_utc, parse_due_time
from .student_index import map_aliases, read_student_index


@dataclass(frozen=True)
class Deadlines:
    """Times are naive UTC."""

    due_time: datetime | None = None
    time_zone: tzinfo | None = None  # of times that state none; None is the local zone
    extended_due_times: dict[str, datetime] = field(default_factory=dict)  # by student
    gradebook_due_times: dict[str, datetime] = field(
        default_factory=dict
    )  # by directory
    excused: frozenset[str] = frozenset()
    unknown_ids: tuple[str, ...] = ()  # in the extensions file, and nowhere else
    id_heading: str = ""  # of the column used in the extensions file

    def get_due_time(
        self, student: str, members: Iterable[str] = ()
    ) -> datetime | None:
        """Return the due time of the directory `student`, the latest of its `members`.

        The extensions file overrides an extension in nbgrader's gradebook.
        """
        extended = map(self.extended_due_times.get, members or [student])
        default = self.gradebook_due_times.get(student, self.due_time)
        return max(filter(None, extended), default=default)


def set_due_time(course: Course, homework: str, text: str) -> None:
    """Store `text`, the value of --due, as the due time of `homework` in `course`."""
    try:
        due_time = parse_due_time(text)
    except UserError as cause:
        raise UserError(f"--due cannot be {text!r}: {cause}") from None
    offset = due_time.utcoffset()
    zone_note = {} if offset is None else {"utc_offset": offset.total_seconds()}
    with course.open_gradebook() as gradebook:
        gradebook.update_or_create_assignment(homework).duedate = convert_to_utc(
            due_time
        )
        write_note(gradebook, f"time_zone/{homework}", zone_note)
        gradebook.db.commit()


def load_deadlines(course: Course, homework: str) -> Deadlines:
    """Return the deadlines of `homework` in `course`."""
    with course.open_gradebook() as gradebook:
        assignment = next(
            (a for a in gradebook.assignments if a.name == homework), None
        )
        due_time = assignment.duedate if assignment else None
        gradebook_due_times = {
            submission.student_id: due_time + submission.extension
            for submission in (assignment.submissions if assignment else [])
            if due_time and submission.extension
        }
        seconds = read_note(gradebook, f"time_zone/{homework}").get("utc_offset")
        students = read_student_index(gradebook, homework)
        id_heading, extensions = read_stored_extensions(
            gradebook, homework, map_aliases(students)
        )
    time_zone = None if seconds is None else timezone(timedelta(seconds=seconds))
    return Deadlines(
        due_time,
        time_zone,
        {s: convert_to_utc(time, time_zone) for s, time in extensions.items() if time},
        gradebook_due_times,
        excused=frozenset(student for student, time in extensions.items() if not time),
        unknown_ids=tuple(student for student in extensions if student not in students),
        id_heading=id_heading,
    )
