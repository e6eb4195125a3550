"""Helpers for `Mistake.predicts`, for a mistake that can be written in several ways."""

from collections.abc import Callable, Iterable
from typing import Any

from .compare import results_match
from .exercise import Trial

type Predictor = Callable[[Trial], Any]


def select_match(
    trial: Trial,
    candidates: Iterable[Any],
    same: Callable[[Any, Any], Any] = results_match,
) -> Any:
    """Return `trial.result` if it is the `same` as one of `candidates`.

    Otherwise raise `LookupError`, which rules the mistake out.
    """
    if trial.outcome == "returned" and any(same(trial.result, c) for c in candidates):
        return trial.result
    raise LookupError("trial.result equals none of the candidates.")


def ignore_correct(predicts: Predictor) -> Predictor:
    """Return `predicts` for the incorrect trials only.

    This suits an exercise with many correct results, on which variants may differ.
    """
    return lambda trial: trial.result if trial.ok else predicts(trial)
