"""Merge the copies of a group's submission, where a download has one per member."""

from collections import defaultdict
from collections.abc import Collection

from nbgrader.api import Grade, SubmittedAssignment, SubmittedNotebook

from ..course import Course
from ..lms.detection import ADAPTERS_BY_NAME
from ..lms.student_table import Student
from .attempt_store import Attempt

DIFFERENT_COPIES_REASON = (
    "The members' copies of this group's submission differ. Download all submissions "
    "again, or confirm each score."
)


def list_marked_students(course: Course, homework: str) -> set[str]:
    """Return the directories of `homework` in `course` that have a manual score."""
    with course.open_gradebook() as gradebook:
        query = (
            gradebook.db.query(SubmittedAssignment.student_id)
            .join(SubmittedAssignment.notebooks)
            .join(SubmittedNotebook.grades)
            .filter(SubmittedAssignment.assignment.has(name=homework))
            .filter(Grade.manual_score.is_not(None))
        )
        return {student for (student,) in query}


def find_group_copies(
    attempts: dict[str, Attempt],
    class_list: dict[str, Student],
    marked: Collection[str],
) -> dict[str, list[str]]:
    """Map each group in `class_list` to the directories in `attempts` with its copies.

    The directories in `marked` come first.
    """
    copies = defaultdict(list)
    for submitter in sorted(attempts, key=lambda key: (key not in marked, key)):
        attempt, student = attempts[submitter], class_list.get(submitter)
        adapter = ADAPTERS_BY_NAME[attempt.system]
        if student and adapter.is_group_copy(attempt.name, student):
            copies[student.group].append(submitter)
    return copies


def collect_digests(attempts: list[Attempt]) -> set[str]:
    """Return the content digests of `attempts`."""
    return {attempt.content_digest for attempt in attempts}
