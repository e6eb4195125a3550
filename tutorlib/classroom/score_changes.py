"""Report each score that differs from the previous run's, with the cause."""

from dataclasses import dataclass
from typing import Any

from nbgrader.api import Gradebook

from .course import read_note, write_note
from .intake_record import MISSING
from .marks import get_score
from .rows import EXCUSED, Row
from .spreadsheet_text import format_number

NO_SUBMISSION = {MISSING, "removed"}
# The inputs of a score, and the words for a change in each.
CAUSES = {
    "attempt": "resubmitted",
    "source": "the solution or its checks changed",
    "marks": "marked",
    "lateness": "the deadline or the late penalty changed",
}


@dataclass(frozen=True)
class ScoreChange:
    """A score, or the status where there is none, `before` and `after` a run."""

    student: str
    before: str
    after: str
    cause: str

    def __str__(self) -> str:
        return f"{self.student}: {self.before} → {self.after}, {self.cause}"


def store_baseline(gradebook: Gradebook, homework: str) -> None:
    """Record the current scores of `homework`, if no run of this version has done so."""
    if not read_note(gradebook, f"published/{homework}"):
        baseline = {}
        for submission in gradebook.find_assignment(homework).submissions:
            for entry in submission.notebooks:
                if scores := [s for s in map(get_score, entry.grades) if s is not None]:
                    score = max(
                        0.0, sum(scores) - (entry.late_submission_penalty or 0.0)
                    )
                    baseline[submission.student_id] = {"score": format_number(score)}
        write_note(gradebook, f"published/{homework}", baseline)
        gradebook.db.commit()


def describe_row(row: Row) -> dict[str, Any]:
    """Return the score of `row`, and a JSON value for each key of `CAUSES` that it has."""
    fields: dict[str, Any] = {"score": format_number(row.score) or row.status}
    if submission := row.submission:
        record, policy = submission.record, submission.late_policy
        fields |= {"attempt": record.digest, "source": submission.source.digest}
        if row.marks:
            fields["marks"] = [row.marks.manual_scores, row.marks.extra_credit]
            fields["lateness"] = policy.compute_penalty(record, 100)
    return fields


def update_published_scores(
    gradebook: Gradebook, homework: str, rows: list[Row]
) -> list[ScoreChange]:
    """Store the scores in `rows` for `homework`, and return those that changed."""
    previous = read_note(gradebook, f"published/{homework}")
    current = {row.student: describe_row(row) for row in rows}
    exemptions = read_note(gradebook, f"sheet_exemptions/{homework}")
    changes = []
    for student in sorted(previous):
        before, after = previous[student], current.get(student, {"score": "removed"})
        if (
            before["score"] == after["score"]
            or {before["score"], after["score"]} <= NO_SUBMISSION
        ):
            continue
        keys = (key for key in CAUSES if key in before and key in after)
        causes = [CAUSES[key] for key in keys if before[key] != after[key]]
        cause = "; ".join(causes) or get_default_cause(
            before["score"], after["score"], student in exemptions
        )
        changes.append(ScoreChange(student, before["score"], after["score"], cause))
    write_note(gradebook, f"published/{homework}", current)
    gradebook.db.commit()
    return changes


def get_default_cause(before: str, after: str, is_excused_in_sheet: bool) -> str:
    """Return why a score changed from `before` to `after`, if no input in `CAUSES` did."""
    if after == EXCUSED:
        return f"excused in the {'grade sheet' if is_excused_in_sheet else 'extensions file'}"
    if before == EXCUSED:
        return "no longer excused"
    if after in NO_SUBMISSION:
        return "no longer in submitted/ under this id"
    return (
        "submitted" if before == MISSING else "regraded with other software or limits"
    )
