"""The outcome of intake for one submission."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta

GRADED, UNREADABLE, WRONG_ASSIGNMENT, MISSING = STATUSES = (
    "graded",
    "unreadable",
    "wrong-assignment",
    "missing",
)
TIMESTAMP_FILE = "timestamp.txt"
BOOKKEEPING_FILES = TIMESTAMP_FILE, "submission_secret.txt"  # of nbgrader's exchange


@dataclass(frozen=True)
class IntakeRecord:
    """The selected attempt of a student or a group. Times are naive UTC."""

    student: str  # the directory in submitted/, and the id in the gradebook
    status: str = GRADED
    notes: list[str] = field(default_factory=list)
    review_reasons: list[str] = field(default_factory=list)
    submission_time: datetime | None = None
    due_time: datetime | None = None  # with any extension
    is_flagged_late: bool | None = None  # by the LMS; None if it has no such flag
    has_extension: bool = False
    name: str = ""
    unread_files: list[str] = field(default_factory=list)  # may contain answers
    group: str = ""
    members: list[str] = field(default_factory=list)  # the ids that receive the score
    system: str = "plain"  # the name of an adapter
    download_path: list[str] = field(default_factory=list)
    # Where a download has a copy of a group's submission for each member:
    copy_paths: list[list[str]] = field(default_factory=list)  # of the other copies
    is_copy: bool = False  # True if another member's directory is graded instead
    digest: str = ""  # of the directory in submitted/

    @property
    def late_duration(self) -> timedelta | None:
        """The time past `due_time`, which is zero if on time and None if unknown."""
        if self.submission_time and self.due_time:
            return max(self.submission_time - self.due_time, timedelta(0))
        return None

    @property
    def is_late(self) -> bool | None:
        """Whether the attempt is late; None if unknown."""
        if self.late_duration is not None:
            return bool(self.late_duration)
        # The LMS's flag ignores an extension that only tutorlib knows.
        return (
            None
            if self.is_flagged_late and self.has_extension
            else self.is_flagged_late
        )
