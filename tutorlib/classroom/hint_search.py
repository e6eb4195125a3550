"""Search for hints in the student's process, after scoring and within a time budget."""

from contextlib import suppress
from dataclasses import dataclass
from math import inf
from time import monotonic

from nbformat import NotebookNode

from ..checks.hints.hint import decode_hint
from ..checks.hints.process import TIME_LIMIT
from .cell_results import CellResult
from .parsing import split_test
from .sandbox import answers
from .sandbox.process import ProcessStoppedError
from .sandbox.session import Session

SCORING_TIME_FRACTION = 0.17  # of the time spent on scoring, added to the balance


@dataclass
class HintBudget:
    """A search of up to `search_seconds` starts only while `balance` is positive.

    Both are in seconds. A negative balance carries over to the next submission.
    """

    search_seconds: float = 0.5
    balance: float = 0.0

    def add_scoring_time(self, seconds: float) -> None:
        """Increase the balance for `seconds` spent on scoring a submission."""
        self.balance += SCORING_TIME_FRACTION * seconds


def create_unlimited_budget() -> HintBudget:
    """Return a budget that gives every failed check as long as a notebook does."""
    return HintBudget(TIME_LIMIT, inf)


def add_hints(
    cell: NotebookNode, result: CellResult, session: Session, budget: HintBudget
) -> None:
    """Store in `result` a hint for each check of the test `cell` that needs one.

    Searching changes the state of `session`, so nothing may be scored afterwards.
    """
    for (exercise_id, expression), verdict in zip(
        split_test(cell.source)[0], result.verdicts
    ):
        # A stopped process is not restarted: replaying the notebook could take minutes.
        if verdict.needs_hint and session.process and budget.balance > 0:
            start_time = monotonic()
            request = exercise_id, expression, budget.search_seconds
            with suppress(ProcessStoppedError):
                reply = session.call(answers.search_hint, *request)
                result.hints[exercise_id] = decode_hint(reply)
            budget.balance -= monotonic() - start_time
