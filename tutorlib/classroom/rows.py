"""Each student's row in the results: the status, the marks and the note."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace

from nbformat import NotebookNode
from nbgrader.api import Gradebook

from .cells import get_graded_cells, get_role, is_unanswered
from .intake_record import GRADED, MISSING, UNREADABLE
from .marks import Marks, load_marks
from .roster import Roster
from .submission import Submission

EXCUSED = "excused"
STATUS_ALERTS = {
    "timeout": "Ran out of time",
    "memory": "Ran out of memory",
    "disk": "Wrote too much to files",
    "crash": "Crashed",
    "ready_made": "Calls a ready-made answer",
}


@dataclass(frozen=True)
class Row:
    """The result of `student`. The members of a group share all but that field."""

    student: str
    status: str
    submission: Submission | None = None
    notebook: NotebookNode | None = None  # as autograded
    marks: Marks | None = None
    review_reasons: list[str] = field(default_factory=list)  # these withhold the score
    alerts: list[str] = field(default_factory=list)  # the report lists these too
    notes: list[str] = field(default_factory=list)

    @property
    def score(self) -> float | None:
        """The points so far, if the status is "graded"."""
        return self.marks.score if self.marks and self.status == GRADED else None

    @property
    def final_score(self) -> float | None:
        """The score, once nothing awaits a marker."""
        return self.score if self.marks and self.marks.is_final else None

    @property
    def unmarked(self) -> list[str]:
        """The cells that await a first mark."""
        return self.marks.unmarked if self.marks and self.status == GRADED else []

    @property
    def note(self) -> str:
        """The text of the `note` column."""
        sentences = [f"Needs review: {reason}" for reason in self.review_reasons]
        if self.unmarked:
            sentences.append(f"Still to be marked: {', '.join(self.unmarked)}.")
        return " ".join(sentences + self.notes + self.alerts)


def create_row(gradebook: Gradebook, submission: Submission, failure: str = "") -> Row:
    """Return the row for `submission`; `failure` is the error that prevented grading it."""
    record, policy = submission.record, submission.late_policy
    row = Row(record.student, record.status, submission)
    notebook = (
        submission.read_autograded(gradebook) if record.status == GRADED else None
    )
    if notebook is None:
        reasons, lateness = record.review_reasons, policy.describe_lateness(record, 0)
        if record.status == GRADED:
            cause = failure or "run `tutorlib grade` again"
            row, reasons = (
                replace(row, status=UNREADABLE),
                [f"it was not graded: {cause}."],
            )
        return replace(row, review_reasons=reasons, alerts=record.notes + lateness)
    marks = load_marks(gradebook, submission)
    return replace(
        row,
        notebook=notebook,
        marks=marks,
        review_reasons=marks.format_review_reasons(),
        alerts=[*list_alerts(notebook), *["Flagged in Formgrader."] * marks.is_flagged],
        notes=record.notes + policy.describe_lateness(record, marks.penalty),
    )


def get_test_results(notebook: NotebookNode) -> dict[str, NotebookNode]:
    """Return what `record_result` stored for each test of `notebook`, by grade id."""
    cells = get_graded_cells(notebook).items()
    return {name: c.metadata.tutorlib for name, c in cells if get_role(c) == "test"}


def is_unattempted(cell: NotebookNode) -> bool:
    """Whether the graded `cell`, of an autograded notebook, found no answer."""
    if get_role(cell) == "test":
        return set(cell.metadata.tutorlib.statuses) == {"blank"}
    return is_unanswered(cell)


def list_alerts(notebook: NotebookNode) -> Iterator[str]:
    """Yield a sentence for each unusual way in which `notebook` lost points."""
    results = get_test_results(notebook)
    statuses = {status for result in results.values() for status in result.statuses}
    for status, title in STATUS_ALERTS.items():
        if names := [name for name in results if status in results[name].statuses]:
            yield f"{title}: {', '.join(names)}."
    if notebook.metadata.tutorlib.timed_out and "timeout" not in statuses:
        yield "Ran out of time in a cell outside the tests."
    if names := [name for name in results if results[name].has_syntax_error]:
        yield f"Not valid Python: {', '.join(names)}."
    if results and all(
        set(result.statuses) == {"blank"} for result in results.values()
    ):
        yield "No exercise was attempted."


def list_student_rows(
    submission_rows: list[Row], roster: Roster | None, excused: Collection[str]
) -> list[Row]:
    """Return a row for each member of `submission_rows`, of `roster` and of `excused`."""
    rows = {
        member: replace(row, student=member)
        for row in submission_rows
        if row.submission
        for member in row.submission.record.members or [row.student]
    }
    if roster and submission_rows[0].submission:
        excluded = submission_rows[0].submission.course.excluded_students
        enrolled = roster.get_students().keys() - excluded
        absent = {student.lstrip("0"): student for student in enrolled - rows.keys()}
        for student in rows.keys() - enrolled:
            alerts = [*rows[student].alerts, "Not on the roster."]
            if similar := absent.get(student.lstrip("0")):
                alerts.append(f"{similar} is; has a spreadsheet dropped the zeros?")
            rows[student] = replace(rows[student], alerts=alerts)
        for student in enrolled - rows.keys():
            rows[student] = Row(student, MISSING, notes=["No submission."])
    for student in excused:
        row = rows.get(student, Row(student, MISSING, notes=["No submission."]))
        rows[student] = replace(row, status=EXCUSED, review_reasons=[], alerts=[])
    return [rows[student] for student in sorted(rows)]
