"""The late penalty, as a function of a submission's final total and its lateness."""

from dataclasses import dataclass
from datetime import timedelta
from math import ceil
from typing import Any

from nbgrader.api import Gradebook
from nbgrader.preprocessors import AssignLatePenalties

from ..course.settings import NULL_LOGGER
from .course import Course, read_note, write_note
from .intake_record import TIMESTAMP_FILE, IntakeRecord
from .spreadsheet_text import format_number

DAY = timedelta(days=1)
MIN_DURATION = timedelta(seconds=1)  # assumed when an LMS gives only a late flag


@dataclass(frozen=True)
class LatePolicy:
    """`percent_per_day` of the total or, if that is 0, the rule of nbgrader's `plugin`."""

    percent_per_day: float
    plugin: Any

    def compute_penalty(self, record: IntakeRecord, score: float) -> float:
        """Return the points to deduct from `score`, the total of the attempt `record`."""
        if not record.is_late:
            return 0.0
        return self.apply_rule(
            record.student, score, record.late_duration or MIN_DURATION
        )

    def apply_rule(self, student: str, score: float, duration: timedelta) -> float:
        if self.percent_per_day:
            penalty = score * self.percent_per_day / 100 * ceil(duration / DAY)
        else:
            seconds = duration.total_seconds()
            penalty = (
                self.plugin.late_submission_penalty(student, score, seconds) or 0.0
            )
        return round(min(max(penalty, 0.0), score), 2)

    def list_review_reasons(self, record: IntakeRecord, max_score: float) -> list[str]:
        """Return a reason if the penalty on `max_score` needs a time that `record` lacks."""
        if not record.is_flagged_late or record.late_duration is not None:
            return []
        lowest, highest = (
            self.apply_rule(record.student, max_score, duration)
            for duration in (MIN_DURATION, 365 * DAY)
        )
        if highest == (lowest if record.is_late else 0):
            return []
        outcome = (
            "apply the smallest penalty" if record.is_late else "accept it as on time"
        )
        if record.submission_time:
            return [
                f"the penalty needs the due time: pass --due, or resolve to {outcome}"
            ]
        return [
            "the LMS flags it late but gives no time, which the penalty needs: write it "
            f"in {TIMESTAMP_FILE} beside the submitted notebook, or resolve to {outcome}"
        ]

    def describe_lateness(self, record: IntakeRecord, penalty: float) -> list[str]:
        """Return the sentences for the note on the attempt `record` and its `penalty`."""
        sentences = []
        if record.late_duration:
            seconds = ceil(record.late_duration.total_seconds())
            sentences.append(f"Late by {timedelta(seconds=seconds)}.")
        elif record.is_late:
            sentences.append("Late, says the LMS.")
        elif record.is_late is None and record.due_time:
            sentences.append("No submission time is known.")
        if penalty:
            rate = f" ({self.percent_per_day:g}% a day)" if self.percent_per_day else ""
            sentences.append(
                f"A penalty of {format_number(penalty)} is taken off{rate}."
            )
        return sentences


def load_late_policy(course: Course, gradebook: Gradebook, homework: str) -> LatePolicy:
    """Return the policy for `homework`, from `gradebook` and the settings of `course`."""
    preprocessor = AssignLatePenalties(config=course.config, log=NULL_LOGGER)
    plugin = preprocessor.plugin_class(parent=preprocessor, log=NULL_LOGGER)
    return LatePolicy(read_note(gradebook, f"late_penalty/{homework}") or 0.0, plugin)


def set_late_penalty(course: Course, homework: str, percent_per_day: float) -> None:
    """Store `percent_per_day` for `homework` in the gradebook of `course`."""
    with course.open_gradebook() as gradebook:
        write_note(gradebook, f"late_penalty/{homework}", percent_per_day)
        gradebook.db.commit()
