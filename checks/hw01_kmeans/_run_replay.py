"""Replay the first runs of `restarts` with incorrect implementations."""

from collections.abc import Callable, Iterable, Iterator
from copy import deepcopy
from itertools import accumulate, chain, islice, repeat
from typing import Any

import numpy as np

from tutorlib.checks.compare import results_match
from tutorlib.checks.exercise import Trial
from tutorlib.checks.predictions import Predictor, select_match
from tutorlib.numerics.types import Indices, Points, Rng, Vector

from . import _shared as reference
from ._runs import (
    REPLAYED_K,
    SUFFICIENT_RUN_COUNT,
    compute_max_sse,
    read_result,
)

REPLAYED_RUN_COUNT = 8  # SSEs that must be equal to identify a way of making runs


def returns_run(trial: Trial, index: int) -> bool:
    """Return whether the returned centres have the SSE of the run at `index`."""
    centers, errors = read_result(trial)
    return results_match(reference.sse(trial.args[0], centers), errors[index])


def generate_errors(
    trial: Trial, draw: Any = reference.draw_seeds, max_iter: int = 100
) -> Iterator[float]:
    """Yield the SSE of runs of `max_iter` updates, from the seeds `draw(X, k, rng)`."""
    X, k, rng = deepcopy(trial.args)
    for _run in range(100):
        yield reference.sse(X, reference.lloyd(X, X[draw(X, k, rng)], max_iter)[-1])


def predict_errors(*variants: Callable[[Trial], Iterable[float]]) -> Predictor:
    """Predict a result whose first SSEs are those that one of `variants` yields."""

    def predict(trial: Trial) -> Any:
        errors = read_result(trial)[1][:REPLAYED_RUN_COUNT]
        return select_match(
            trial,
            variants,
            lambda _result, generate: (
                len(errors)
                and all(
                    map(results_match, errors, chain(generate(trial), repeat(np.nan)))
                )
            ),
        )

    return predict


def omits_repeated_errors(trial: Trial) -> bool:
    """Whether the SSEs of `trial` are those of correct runs, with the repeats removed."""
    errors = read_result(trial)[1].round(6).tolist()
    if len(errors) < REPLAYED_RUN_COUNT or len(set(errors)) < len(errors):
        return False
    replayed = np.round(list(islice(generate_errors(trial), len(errors))), 6)
    distinct = list(dict.fromkeys(replayed.tolist()))
    return len(distinct) < len(errors) and results_match(
        errors[: len(distinct)], distinct
    )


def generate_improvements(trial: Trial) -> Iterator[float]:
    """Yield each SSE that is lower than all before it, if `trial` has as few entries."""
    errors, lowest = read_result(trial)[1], np.inf
    is_solved = errors.min() <= compute_max_sse(trial)  # unlike most single runs
    if is_solved and (np.diff(errors) <= 0).all() and len(errors) < REPLAYED_RUN_COUNT:
        for error in generate_errors(trial):
            if error < lowest:
                yield (lowest := error)


def generate_running_minima(trial: Trial) -> Iterator[float]:
    if len(read_result(trial)[1]) >= REPLAYED_RUN_COUNT:  # fewer can decrease by chance
        yield from accumulate(generate_errors(trial), min)


def has_running_minima(trial: Trial) -> bool:
    """Whether the SSEs of `trial` are the running minima of correct runs."""
    errors = read_result(trial)[1]
    return all(map(results_match, errors, generate_running_minima(trial)))


def generate_sorted_errors(trial: Trial) -> Iterable[float]:
    errors = read_result(trial)[1]
    if len(errors) < REPLAYED_RUN_COUNT or (np.diff(errors) < 0).any():
        return []
    if trial.args[1] != REPLAYED_K:  # replaying every run of one trial is enough
        return errors
    return sorted(islice(generate_errors(trial), len(errors)))


def predict_kept_run(select: Callable[[Vector], Any]) -> Predictor:
    """Predict correct runs, and the centres of the one at index `select(errors)`."""

    def predict(trial: Trial) -> Any:
        errors = read_result(trial)[1]
        if not returns_run(trial, select(errors)):
            raise LookupError("The centres are those of another run.")
        return predict_errors(generate_errors)(trial)

    return predict


def predict_few_runs(trial: Trial) -> Any:
    if len(read_result(trial)[1]) >= SUFFICIENT_RUN_COUNT:
        raise LookupError("The number of runs is sufficient.")
    return predict_kept_run(np.argmin)(trial)


def draw_with_fixed_seed(seed: int, X: Points, k: int, rng: Rng) -> Indices:
    return reference.draw_seeds(X, k, np.random.default_rng(seed))


def generate_repeated_error(trial: Trial) -> Iterator[float]:
    """Repeat the first run's SSE, if `trial` has several."""
    errors = read_result(trial)[1]
    return repeat(next(generate_errors(trial)), len(errors) * (len(errors) > 1))
