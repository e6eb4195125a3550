"""Read a submission's scores, marks and open reviews from the gradebook."""

from collections import defaultdict
from dataclasses import dataclass, field

from nbgrader.api import Grade, Gradebook

from .course import read_note
from .submission import Submission


@dataclass(frozen=True)
class ItemState:
    """What grading last showed a marker of one graded cell. It is stored as JSON."""

    digest: str  # of the answer
    version: str  # its digest when the student last changed it
    max_score: float
    reasons: list[str] = field(default_factory=list)  # for review, resolved or not
    open_reasons: list[str] = field(default_factory=list)
    manual_score: float | None = None
    # The version, the max_score and the reasons when a marker last marked or resolved it.
    reviewed: tuple[str, float, list[str]] | None = None

    def is_open(self, grade: Grade) -> bool:
        """Whether it needed review, and no marker has changed or resolved `grade` since."""
        is_untouched = (
            grade.needs_manual_grade and grade.manual_score == self.manual_score
        )
        return bool(self.open_reasons and is_untouched)


@dataclass(frozen=True)
class Marks:
    """A submission's results as the gradebook now has them. Keys are grade ids."""

    scores: dict[str, float | None]  # None until it is marked
    manual_scores: dict[str, float]
    extra_credit: float
    comments: dict[str, str]
    review_reasons: dict[str, list[str]]  # the open ones
    versions: dict[str, str]
    penalty: float
    is_flagged: bool  # in Formgrader

    @property
    def score(self) -> float:
        """The points so far, after the late penalty."""
        return round(
            max(0.0, sum(filter(None, self.scores.values())) - self.penalty), 2
        )

    @property
    def unmarked(self) -> list[str]:
        """The cells that have no score yet."""
        return [name for name, score in self.scores.items() if score is None]

    @property
    def is_final(self) -> bool:
        """Whether nothing awaits a marker."""
        return not (self.unmarked or self.review_reasons)

    def format_review_reasons(self) -> list[str]:
        """Return a sentence for each open reason, with the cells that it applies to."""
        names_by_reason = defaultdict(list)
        for name, reasons in self.review_reasons.items():
            for reason in reasons:
                names_by_reason[reason].append(name)
        return [
            f"{reason} ({', '.join(names)})."
            for reason, names in names_by_reason.items()
        ]


def read_item_states(
    gradebook: Gradebook, submission: Submission
) -> dict[str, ItemState]:
    """Return the state of each graded cell of `submission`, from `gradebook`."""
    items = read_note(gradebook, submission.note_name).get("items", {})
    return {name: ItemState(**fields) for name, fields in items.items()}


def get_score(grade: Grade) -> float | None:
    """Return the manual or else the automatic score of `grade`, with any extra credit."""
    score = grade.auto_score if grade.manual_score is None else grade.manual_score
    return None if score is None else score + (grade.extra_credit or 0.0)


def load_marks(gradebook: Gradebook, submission: Submission) -> Marks:
    """Return the marks of `submission`, and update its late penalty in `gradebook`.

    The penalty is stored with the next commit.
    """
    entry, states = (
        submission.find_entry(gradebook),
        read_item_states(gradebook, submission),
    )
    grades = {grade.name: grade for grade in entry.grades}
    scores = {name: get_score(grades[name]) for name in submission.source.points}
    total = sum(filter(None, scores.values()))
    penalty = submission.late_policy.compute_penalty(submission.record, total)
    entry.late_submission_penalty = penalty or None
    return Marks(
        scores,
        {n: g.manual_score for n, g in grades.items() if g.manual_score is not None},
        sum(grade.extra_credit or 0.0 for grade in grades.values()),
        {c.name: c.manual_comment for c in entry.comments if c.manual_comment},
        {
            n: s.open_reasons
            for n, s in states.items()
            if n in grades and s.is_open(grades[n])
        },
        {name: state.version for name, state in states.items()},
        penalty,
        bool(entry.flagged),
    )
