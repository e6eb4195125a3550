"""`tutorlib totals`: collect every homework's current scores, without grading."""

from collections.abc import Callable
from pathlib import Path

from ..errors import UserError
from .course import Course
from .intake.deadlines import load_deadlines
from .intake_record import GRADED
from .rows import create_row, list_student_rows
from .sandbox.course_checks import use_course_root
from .source_notebook import load_source_notebooks
from .submission import load_submissions
from .totals import PENDING, HomeworkScore, write_totals


def report_totals(
    weights: str | None, drop_lowest: int, echo: Callable[[str], None]
) -> None:
    """Write the totals for `weights` and `drop_lowest`; `echo` prints each message."""
    course = Course.find(Path.cwd())
    homeworks = list(filter(course.list_students, course.list_homeworks()))
    if not homeworks:
        raise UserError("No homework has a submission yet. Run `tutorlib grade` first.")
    with use_course_root(course.root):
        scores = {homework: load_scores(course, homework) for homework in homeworks}
    for homework, by_student in scores.items():
        if pending := [s for s, each in by_student.items() if each.status == PENDING]:
            echo(
                f"{homework} is pending for {', '.join(pending)}: "
                f"`tutorlib grade {homework}` says why."
            )
    echo(f"Totals: {write_totals(course, scores, weights, drop_lowest)}")


def load_scores(course: Course, homework: str) -> dict[str, HomeworkScore]:
    """Return each student's score on `homework` of `course`, as the gradebook has it now."""
    source, *others = load_source_notebooks(course, homework)
    if others:
        raise UserError(f"{homework} has several notebooks: use `nbgrader export`.")
    submissions = [s for s in load_submissions(course, source) if not s.record.is_copy]
    with course.open_gradebook() as gradebook:
        submission_rows = [create_row(gradebook, each) for each in submissions]
    excused, max_score = (
        load_deadlines(course, homework).excused,
        sum(source.points.values()),
    )
    scores = {}
    for row in list_student_rows(submission_rows, None, excused):
        # A readable submission that has no final score awaits grading or a marker.
        is_readable = row.submission and row.submission.record.status == GRADED
        is_pending = (
            is_readable and row.student not in excused and row.final_score is None
        )
        status = PENDING if is_pending else row.status
        scores[row.student] = HomeworkScore(status, row.final_score, max_score)
    return scores
