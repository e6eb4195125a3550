"""Incorrect searches for a stump. Each function tests whether one can return `rule`."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from tutorlib.numerics.types import Mask, Points, Vector


class Stump(NamedTuple):
    column: int
    threshold: float
    above: bool

    def find_errors(self, X: Points, members: Mask) -> Mask:
        """Return the mask of the rows of `X` on which this rule and `members` differ."""
        return ((X[:, self.column] > self.threshold) == self.above) != members


def bound_errors(X: Points, members: Mask, directions: Any = (True, False)) -> float:
    """Return the fewest errors of a split inside a column of `X`, in these `directions`."""
    counts = [len(X)]
    for values in X.T:
        ranks = np.unique(values, return_inverse=True)[1]
        balance = np.bincount(ranks, 2.0 * members - 1).cumsum()[:-1]
        for above in directions:
            counts.extend(
                (~members).sum() + balance if above else members.sum() - balance
            )
    return min(counts)


def is_best_in_direction(above: bool, X: Points, members: Mask, rule: Stump) -> bool:
    limit = bound_errors(X, members, [above])
    return rule.above == above and int(rule.find_errors(X, members).sum()) <= limit


def is_best_in_column(index: int, X: Points, members: Mask, rule: Stump) -> bool:
    column, limit = index % X.shape[1], bound_errors(X[:, [index]], members)
    return rule.column == column and int(rule.find_errors(X, members).sum()) <= limit


def is_inverted(X: Points, members: Mask, rule: Stump) -> bool:
    return bool((~rule.find_errors(X, members)).sum() <= bound_errors(X, members))


def is_best_with(
    above: np.ufunc, below: np.ufunc, X: Points, members: Mask, rule: Stump
) -> bool:
    """Test `rule` with the comparisons `above` and `below` in place of > and <=."""
    picked = (above if rule.above else below)(X[:, rule.column], rule.threshold)
    return bool((picked != members).sum() <= bound_errors(X, members))


def uses_thresholds(
    candidates: Callable[..., Any], X: Points, members: Mask, rule: Stump
) -> bool:
    """Test that the threshold of `rule` is among `candidates(values, members)`."""
    thresholds = candidates(X[:, rule.column], members)
    return bool(np.isclose(thresholds, rule.threshold, rtol=1e-9, atol=0).any())


def make_grid(count: int, values: Vector, members: Mask) -> Vector:
    """Return `count` evenly spaced values, without the ends, which split nothing."""
    return np.linspace(values.min(), values.max(), count)[1:-1]


OTHER_COMPARISONS = [
    partial(is_best_with, np.greater_equal, np.less),
    partial(is_best_with, np.greater, np.less),
    partial(is_best_with, np.greater_equal, np.less_equal),
]
AVERAGE_THRESHOLDS = [
    partial(uses_thresholds, candidates)
    for candidates in (
        lambda x, members: (x[members].mean() + x[~members].mean()) / 2,
        lambda x, members: (np.median(x[members]) + np.median(x[~members])) / 2,
        lambda x, members: [x.mean(), np.median(x), x[members].mean()],
    )
]
GRID_THRESHOLDS = [
    partial(uses_thresholds, partial(make_grid, count)) for count in (10, 20, 50, 100)
]
