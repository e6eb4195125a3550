"""The answer key of an exercise for one seed, computed once for a whole class."""

from functools import cached_property, lru_cache
from typing import Any

from .exercise import Exercise, Mistake, Trial
from .inputs import Seed, generate_calls
from .reports import build_report
from .runner import run_calls


class AnswerKey:
    """The calls, the reference's results, and the results of each known mistake."""

    def __init__(self, exercise: Exercise, seed: Seed) -> None:
        groups = generate_calls(exercise, seed)
        self.exercise = exercise
        self.calls = [[call for call, _truth in group] for group in groups]
        self.truths = [truth for group in groups for _call, truth in group]
        self._mistake_trials: dict[str, list[Trial]] = {}

    @cached_property
    def expected(self) -> list[Any]:
        """The reference's result for each call; None if there is no reference."""
        reference = self.exercise.reference or (lambda *args: None)
        calls = (call for group in self.calls for call in group)
        return [reference(*call.decode_arguments()) for call in calls]

    def get_mistake_trials(self, mistake: Mistake) -> list[Trial]:
        """Return the trials of `mistake.function`, running it on first use."""
        if mistake.id not in self._mistake_trials:
            assert mistake.function
            fields = run_calls(self.exercise, self.calls, mistake.function, {}, False)
            self._mistake_trials[mistake.id] = build_report(fields, self.calls).trials
        return self._mistake_trials[mistake.id]


# Room for a homework's secret and public seeds, and for one answer's redraws.
get_answer_key = lru_cache(maxsize=128)(AnswerKey)
