"""Write a homework's results: the table, the feedback, the grade sheet and the report."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from ..course.files import write_atomically
from ..errors import UserError
from ..progress import track_progress
from .answer_cells import collect_code_answers
from .course import Course
from .feedback_page import render_feedback_page
from .intake.deadlines import load_deadlines
from .intake_record import GRADED, MISSING, STATUSES
from .lms.feedback_return import write_feedback_return
from .mark_import import count_new_rows
from .marking_workbook import update_marking_workbook
from .report import render_report
from .roster import Roster
from .rows import EXCUSED, Row, create_row, list_student_rows
from .score_changes import ScoreChange, update_published_scores
from .sheets import Sheet, fill_sheet
from .similarity import SimilarPair, find_similar_pairs, write_similarity_table
from .source_notebook import SourceNotebook
from .spreadsheet_text import format_csv
from .submission import Submission

SUFFIXES = {  # of the files in grades/, by their title in the summary
    "Grades": ".csv",
    "Feedback": "-feedback.zip",
    "Marking": "-marking.xlsx",
    "Similar": "-similar.csv",
    "Report": "-report.html",
}


def write_results(
    submissions: list[Submission],
    failures: dict[str, str],
    messages: list[str],
    roster: Roster | None,
    sheet: Sheet | None,
    echo: Callable[[str], None],
) -> None:
    """Write the files in grades/ for `submissions`, and pass a summary to `echo`.

    `failures` holds the error for each student who could not be graded, and
    `messages` go into the summary and the report.
    """
    course, source = submissions[0].course, submissions[0].source
    homework, deadlines = source.homework, load_deadlines(course, source.homework)
    paths = {
        title: course.get_result_path(homework, s) for title, s in SUFFIXES.items()
    }
    with course.open_gradebook() as gradebook:
        submission_rows = [
            create_row(gradebook, each, failures.get(each.student, ""))
            for each in submissions
        ]
        excused = deadlines.excused - course.excluded_students
        rows = list_student_rows(submission_rows, roster, excused)
        changes = update_published_scores(gradebook, homework, rows)
    write_atomically(paths["Grades"], format_table(rows, source.points))
    instructions = write_feedback(submission_rows, paths["Feedback"])
    pairs = write_similar_pairs(source, submission_rows, paths["Similar"])
    messages = messages + write_workbook(course, homework, rows, paths["Marking"])
    if deadlines.id_heading:
        messages.append(f"Extensions: ids from the column {deadlines.id_heading!r}.")
    if ids := ", ".join(sorted(deadlines.unknown_ids)):
        messages.append(
            f"In the extensions file, but in no download or class list: {ids}"
        )
    if sheet:
        scores = {row.student: row.final_score for row in rows if row.status != MISSING}
        max_score = sum(source.points.values())
        paths["Sheet"], sheet_messages = fill_sheet(course, sheet, scores, max_score)
        messages += sheet_messages
    for path in paths["Grades"].parent.glob(f"{homework}-sheet.*"):
        if path != paths.get("Sheet"):  # uploading it would restore old scores
            path.replace(path.with_name(f"outdated-{path.name}"))
    report = render_report(source, rows, changes, pairs, messages)
    write_atomically(paths["Report"], report.encode())
    for line in (
        *summarize_rows(rows, changes, len(pairs)),
        *messages,
        *(f"{title + ':':<10}{path}" for title, path in paths.items()),
        *filter(None, [instructions]),
    ):
        echo(line)


def format_table(rows: list[Row], points: dict[str, float]) -> bytes:
    """Return grades/HW.csv for `rows`, with a column for each cell in `points`."""
    table: list[list[str | float | None]] = [
        ["student_id", "status", "score", "max_score", "note", *points]
    ]
    for row in rows:
        scores = row.marks.scores if row.marks and row.status == GRADED else {}
        totals = row.score, sum(points.values())
        table.append(
            [row.student, row.status, *totals, row.note, *map(scores.get, points)]
        )
    return format_csv(table)


def write_feedback(rows: list[Row], zip_path: Path) -> str:
    """Write the page of each graded row, and `zip_path`; return how to upload that."""
    pages = []
    for row in track_progress(rows, "Writing feedback", len(rows)):
        if (submission := row.submission) and row.notebook and row.marks:
            name = submission.source.name
            page = render_feedback_page(row.notebook, name, row.student, row.marks)
            path = submission.write_result("feedback", f"{name}.html", page)
            pages.append((submission.record, path))
    return write_feedback_return(pages, zip_path)


def write_similar_pairs(
    source: SourceNotebook, rows: list[Row], path: Path
) -> list[SimilarPair]:
    """Write the pairs among `rows` whose answers to `source` are similar to `path`."""
    answers = {
        row.student: collect_code_answers(row.notebook) for row in rows if row.notebook
    }
    pairs = find_similar_pairs(answers, source.notebook)
    write_similarity_table(pairs, path)
    return pairs


def write_workbook(
    course: Course, homework: str, rows: list[Row], path: Path
) -> list[str]:
    """Update the marking workbook at `path` for `rows`; return any message about it."""
    by_submission = {  # a group is marked once
        row.submission.student: replace(row, student=row.submission.student)
        for row in rows
        if row.submission and row.status == GRADED
    }
    try:
        typed_rows = update_marking_workbook(path, list(by_submission.values()))
    except (UserError, PermissionError) as cause:  # Windows locks a file that is open
        return [
            f"{path.name} was left as it is: {cause} Move it away to get a new one."
        ]
    with course.open_gradebook() as gradebook:
        count = count_new_rows(gradebook, homework, typed_rows)
    message = (
        f"Marks typed into {path.name} and not imported: {count}. Pass it to --marks."
    )
    return [message] if count else []


def summarize_rows(
    rows: list[Row], changes: list[ScoreChange], pair_count: int
) -> Iterator[str]:
    """Yield the lines to print on `rows`, the score `changes` and the similar pairs."""
    counts = Counter(row.status for row in rows)
    yield ", ".join(f"{counts[s]} {s}" for s in (*STATUSES, EXCUSED) if counts[s]) + "."
    if changes:
        yield "Changed scores:"
        yield from (f"  {change}" for change in changes)
    if unmarked_count := sum(bool(row.unmarked) for row in rows):
        yield f"{unmarked_count} to mark, in Formgrader or in the marking workbook."
    if pair_count:
        yield f"Pairs with similar code: {pair_count}. The report shows them side by side."
    for row in rows:
        if row.review_reasons or row.alerts:
            yield f"  {row.student} ({row.status}): {row.note}"
