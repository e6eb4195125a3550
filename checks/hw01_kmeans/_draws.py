"""Statistical tests on the seeds that many calls of `draw_seeds` return."""

from collections import Counter
from collections.abc import Callable
from functools import cache

import numpy as np

from tutorlib.checks.compare import as_array, as_indices
from tutorlib.checks.exercise import Trial
from tutorlib.numerics.types import Points, Vector

from . import _shared as reference

MAX_COUNTED_ROWS = 7  # frequencies are estimated only on an X of at most this length

type ProbabilityFunction = Callable[[Points, list[int]], Vector]


def read_draws(trial: Trial) -> np.ndarray:
    """Return the result as row indices, with one row for each call."""
    X, k, _rng = trial.args
    as_array(trial.result[0], (k,))  # so that an error describes one call's result
    seeds = as_array(trial.result, (None, k))
    return as_indices(seeds.ravel(), len(X)).reshape(seeds.shape)


def is_plausible(observed: np.ndarray, expected: Vector) -> bool:
    """Compare counts. By Bernstein's inequality, correct draws fail with p < 1e-6."""
    return bool((abs(observed - expected) <= 6 * np.sqrt(expected + 1) + 6).all())


def matches_distribution(get_probabilities: ProbabilityFunction, trial: Trial) -> bool:
    """Return whether the seeds, ranked by distance, follow `get_probabilities`."""
    X = trial.args[0]
    observed, expected = np.zeros(len(X)), np.zeros(len(X))
    prefixes = (
        seeds[:n]
        for seeds in read_draws(trial).tolist()
        for n in range(2, len(seeds) + 1)
    )
    for (*earlier_seeds, seed), count in Counter(map(tuple, prefixes)).items():
        errors = reference.compute_errors(X, X[earlier_seeds])
        # The seeds and their duplicates come last, since their number varies.
        order = np.argsort(np.where(errors > 0, errors, np.inf), kind="stable")
        observed += count * (order == seed)
        expected += count * get_probabilities(X, earlier_seeds)[order]
    return is_plausible(observed, expected) and is_plausible(
        observed.cumsum(), expected.cumsum()
    )


def has_independent_draws(trial: Trial) -> bool:
    """Whether the quantiles of successive seeds of `trial` are uncorrelated.

    They are correlated if one random number is reused for several draws.
    """
    X = trial.args[0]

    @cache
    def compute_centered_quantiles(*seeds: int) -> Vector:
        p = reference.seed_chances(X, seeds) if seeds else np.full(len(X), 1 / len(X))
        return p.cumsum() - p / 2 - 0.5

    draws, counts = np.unique(read_draws(trial), axis=0, return_counts=True)
    quantiles = np.array(
        [
            [compute_centered_quantiles(*seeds[:n])[row] for n, row in enumerate(seeds)]
            for seeds in draws.tolist()
        ]
    )
    products = quantiles[:, :-1] * quantiles[:, 1:]  # of mean 0 for correct draws
    return bool((abs(counts @ products) <= 6 * np.sqrt(counts @ products**2) + 1).all())


def has_uniform_first_seed(trial: Trial) -> bool:
    n, first = len(trial.args[0]), read_draws(trial)[:, 0]
    return is_plausible(np.bincount(first, minlength=n), np.full(n, len(first) / n))
