"""The table of `nbgrader export`: nbgrader's columns, with only the final scores."""

from collections import defaultdict
from collections.abc import Collection
from contextlib import suppress

from nbgrader.api import Gradebook, MissingEntry

from .course import Course
from .intake.deadlines import load_deadlines
from .marks import Marks, load_marks
from .source_notebook import load_source_notebooks
from .spreadsheet_text import format_csv
from .submission import Submission, load_submissions

COLUMNS = """
    assignment duedate timestamp student_id last_name first_name email raw_score
    late_submission_penalty score max_score
""".split()  # noqa: SIM905


def format_export_table(
    course: Course, homeworks: Collection[str], students: Collection[str]
) -> bytes:
    """Return the CSV of `course` for `homeworks` and `students`; empty selects all."""
    table = [COLUMNS]
    with course.open_gradebook() as gradebook:
        for assignment in gradebook.assignments:
            if homeworks and assignment.name not in homeworks:
                continue
            totals = compute_final_scores(course, assignment.name)
            times = {each.student_id: each.timestamp for each in assignment.submissions}
            for student in gradebook.students:
                is_selected = not students or student.id in students
                if is_selected and student.id not in course.excluded_students:
                    values = [
                        *(assignment.name, assignment.duedate, times.get(student.id)),
                        *(
                            student.id,
                            student.last_name,
                            student.first_name,
                            student.email,
                        ),
                        *totals.get(student.id, [None] * 3),
                        assignment.max_score,
                    ]
                    table.append(
                        ["" if value is None else str(value) for value in values]
                    )
    return format_csv(table)


def compute_final_scores(course: Course, homework: str) -> dict[str, list[float]]:
    """Return the raw score, the penalty and the score of each finished submission."""
    if homework not in course.list_homeworks():
        return {}
    marks: dict[str, list[Marks | None]] = defaultdict(list)
    for source in load_source_notebooks(course, homework):
        submissions = load_submissions(course, source)
        with course.open_gradebook() as gradebook:
            for submission in submissions:
                if (submission.get_directory("autograded") / source.filename).exists():
                    marks[submission.student].append(
                        load_final_marks(gradebook, submission)
                    )
            gradebook.db.commit()
    totals = {}
    for student in marks.keys() - load_deadlines(course, homework).excused:
        final_marks = list(filter(None, marks[student]))
        if len(final_marks) == len(marks[student]):
            score = sum(each.score for each in final_marks)
            penalty = sum(each.penalty for each in final_marks)
            totals[student] = [
                round(value, 2) for value in (score + penalty, penalty, score)
            ]
    return totals


def load_final_marks(gradebook: Gradebook, submission: Submission) -> Marks | None:
    """Return the marks of `submission` in `gradebook`, or None if any is pending."""
    with suppress(
        MissingEntry, KeyError
    ):  # the solution has a cell that was never graded
        marks = load_marks(gradebook, submission)
        # Results of the first release have no versions, and only nbgrader's flag.
        is_flagged = (
            not marks.versions and submission.find_entry(gradebook).needs_manual_grade
        )
        return marks if marks.is_final and not is_flagged else None
    return None
