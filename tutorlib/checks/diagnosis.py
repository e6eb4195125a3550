"""Match the trials of a failed check with the exercise's known mistakes."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from .answer_key import AnswerKey
from .compare import results_match
from .exercise import Comparison, Mistake, Trial, Variants


def find_mistake(trials: list[Trial], key: AnswerKey) -> Mistake | None:
    """Return the first mistake of `key.exercise` that matches every one of `trials`."""
    mistakes = key.exercise.mistakes
    if all(trial.ok for trial in trials):
        # A predicate on the incorrect results would be vacuously true.
        mistakes = [mistake for mistake in mistakes if mistake.mutates_input]
    return next((m for m in mistakes if matches_mistake(m, trials, key)), None)


def matches_mistake(mistake: Mistake, trials: list[Trial], key: AnswerKey) -> bool:
    """Whether every one of `trials` is consistent with one variant of `mistake`."""
    executed = [trial for trial in trials if trial.outcome != "skipped"]
    same = mistake.same or key.exercise.same or results_match
    if mistake.shows:
        return any(holds_for_all(p, executed) for p in list_variants(mistake.shows))
    if mistake.predicts:
        has_fault = any(
            t.wrong or (mistake.mutates_input and t.modified) for t in executed
        )
        return has_fault and any(
            holds_for_all(partial(matches_prediction, predict, same), executed)
            for predict in list_variants(mistake.predicts)
        )
    pairs = zip(trials, key.get_mistake_trials(mistake))
    return holds_for_all(lambda pair: trials_match(pair[0], pair[1], same), pairs)


def list_variants(variants: Variants) -> tuple[Callable[[Trial], Any], ...]:
    return variants if isinstance(variants, tuple) else (variants,)


def holds_for_all[T](predicate: Callable[[T], Any], items: Iterable[T]) -> bool:
    try:
        return all(map(predicate, items))
    except Exception:  # a result that cannot be compared does not match
        return False


def matches_prediction(
    predict: Callable[[Trial], Any], same: Comparison, trial: Trial
) -> bool:
    """Whether `trial.result` is `same` as `predict(trial)`, or is that very object."""
    if (prediction := predict(trial)) is trial.result:
        return True
    return trial.outcome == "returned" and bool(same(trial.result, prediction))


def trials_match(trial: Trial, other: Trial, same: Comparison) -> bool:
    if trial.outcome != other.outcome or (other.modified and not trial.modified):
        return False
    if trial.error and other.error:
        return trial.error.type_name == other.error.type_name
    return bool(same(trial.result, other.result))
