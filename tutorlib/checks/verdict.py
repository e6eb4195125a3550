"""The outcome of a check."""

from dataclasses import dataclass
from typing import Literal

from .exercise import Exercise, Mistake, Trial

# The last three describe a process that returned no report.
type Status = Literal[
    "passed", "failed", "blank", "ready_made", "timeout", "memory", "crash"
]


@dataclass(frozen=True)
class AspectScore:
    """The score of one aspect. Both numbers are fractions of the exercise's points."""

    name: str  # in English; pass it to `_` to display it
    earned: float
    available: float
    passed: bool


@dataclass(frozen=True)
class Verdict:
    """The score of one exercise, and the evidence for it."""

    exercise: Exercise
    status: Status
    max_points: float = 0.0  # from the homework notebook
    aspects: tuple[AspectScore, ...] = ()
    mistake: Mistake | None = None
    trial: Trial | None = None  # the smallest that failed
    banned_call: str = ""  # the dotted name, if the status is "ready_made"
    used_blocks: tuple[str, ...] = ()  # earlier answers that references replaced
    timed_out: bool = False  # in any call
    symptom: str = ""  # a sentence that describes every incorrect result
    errors: tuple[str, ...] = ()  # "Type: message" of each exception in a call
    judge_error: str = ""  # the traceback, if a judge raised anything but `Wrong`
    monitor_disabled: bool = False  # the ban and the time limit were not enforced
    draw_count: int = 1  # of inputs from the seed; see `evaluate_answer`

    @property
    def fraction(self) -> float:
        """The fraction of the points that was earned, from 0 to 1."""
        return 1.0 if self.passed else sum(aspect.earned for aspect in self.aspects)

    @property
    def points(self) -> float:
        """The points earned, rounded to two decimals."""
        return round(self.fraction * self.max_points, 2)

    @property
    def passed(self) -> bool:
        """Whether every aspect passed."""
        return self.status == "passed"

    @property
    def is_retryable(self) -> bool:
        """Whether the answer failed with no timeout, mutation or error in a judge."""
        if self.status != "failed" or self.timed_out or self.judge_error:
            return False
        return self.aspects[-1].passed  # the last aspect is the mutation penalty

    @property
    def needs_hint(self) -> bool:
        """Whether the answer failed, and equals no known incorrect implementation."""
        is_explained = self.mistake and not self.mistake.shows
        return self.status == "failed" and not is_explained and not self.judge_error

    @property
    def mistake_id(self) -> str | None:
        """The stable id of the mistake, such as "hw01.means.integer_means"."""
        return f"{self.exercise.id}.{self.mistake.id}" if self.mistake else None
