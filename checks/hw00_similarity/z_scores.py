"""Standardisation of each column."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from tutorlib.checks.exercise import Aspect, Exercise, Mistake
from tutorlib.checks.predictions import select_match
from tutorlib.checks.scaling import LARGE_OFFSET, LARGE_UNIT, SMALL_UNIT
from tutorlib.i18n import N_
from tutorlib.numerics.types import Rng

from ._shared import BANNED_LIBRARIES, compute_z_scores


def generate_tables(rng: Rng) -> Iterator[np.ndarray]:
    for n, d in (3, 2), (4, 4), (40, 5):
        column = np.arange(n)[:, None] + rng.uniform(0, 0.9, (n, d)).round(1)
        yield rng.permuted(column, axis=0) * 10.0 ** rng.permutation(np.arange(d) - 1)


def generate_mixed_unit_cases(rng: Rng) -> Iterator[Any]:
    yield from ((X,) for X in generate_tables(rng))
    # Most values are equal, including the first two and the last. The mean is 0.
    column = np.array([[0], [0], [-3], [1], [2], [0], [0]]) * rng.uniform(1, 2)
    yield (column,)
    units = [SMALL_UNIT, LARGE_UNIT, 1, 1]
    yield (column * units + [0, 0, -20, LARGE_OFFSET],)


def generate_integer_cases(rng: Rng) -> Iterator[Any]:
    for n, d in (3, 2), (25, 3):
        yield (rng.choice(200, (n, d), replace=False),)
    yield (rng.choice(256, (6, 2), replace=False).astype(np.uint8),)


def generate_constant_column_cases(rng: Rng) -> Iterator[Any]:
    for X in generate_tables(rng):
        X[:, rng.integers(X.shape[1])] = rng.integers(2000, 2030)
        yield (X,)
    X = rng.choice(200, (4, 4), replace=False)
    X[:, [0, -1]] = 0, -7
    yield from ((X,), (X[:1],))


def center_and_scale(X: Any, divisor: Any, axis: int | None = 0) -> np.ndarray:
    """Centre `X` along `axis`, and divide by `divisor` where that is positive."""
    return (X - X.mean(axis=axis, keepdims=True)) / np.where(divisor > 0, divisor, 1)


def standardize_in_place(X: Any) -> np.ndarray:
    """Return the z-scores of `X`, and overwrite `X` with them if it holds floats."""
    Z = np.asarray(X, dtype=float)
    Z[:] = compute_z_scores(X)
    return Z


def fill_constant_columns(X: Any, value: Any) -> np.ndarray:
    return np.where(np.ptp(X, axis=0) > 0, compute_z_scores(X), value)


def get_divisors(X: Any) -> np.ndarray:
    """Return the standard deviation of each column of `X`, or 1 where that is 0."""
    return np.where(np.ptp(X, axis=0) > 0, X.std(axis=0), 1)


EXERCISE = Exercise(
    "hw00.z_scores",
    "X",
    kind="build",
    section="0.3",
    aspects=[
        Aspect(N_("Mixed units"), generate_mixed_unit_cases, 2),
        Aspect(N_("Integer input"), generate_integer_cases),
        Aspect(N_("A constant column"), generate_constant_column_cases),
    ],
    reference=compute_z_scores,
    mistakes=[
        Mistake(
            "constant_column",
            N_("a constant column divided by zero"),
            N_(
                "A constant column has standard deviation 0, and 0 / 0 is NaN, which "
                "would spoil every distance. Divide such a column by 1 instead."
            ),
            lambda X: fill_constant_columns(X, np.nan),
        ),
        Mistake(
            "whole_table",
            N_("one mean and standard deviation for all columns"),
            N_(
                "That leaves the columns as unequal as they were. Each needs a mean and "
                "a standard deviation of its own: pass `axis=0`."
            ),
            lambda X: center_and_scale(X, X.std(), None),
        ),
        Mistake(
            "by_rows",
            N_("rows scaled instead of columns"),
            N_("A feature is a column, so average down the rows, with `axis=0`."),
            lambda X: center_and_scale(X, X.std(axis=1, keepdims=True), 1),
        ),
        Mistake(
            "sample_deviation",
            N_("n - 1 in the standard deviation"),
            N_(
                "This exercise divides by n, as NumPy does by default. pandas and "
                "`statistics.stdev` divide by n - 1."
            ),
            lambda X: center_and_scale(X, X.std(axis=0, ddof=1)),
        ),
        Mistake(
            "variance",
            N_("dividing by the variance"),
            N_("Divide by its square root, which has the same unit as the feature."),
            lambda X: center_and_scale(X, X.var(axis=0)),
        ),
        Mistake(
            "in_place",
            N_("`X` overwritten with its z-scores"),
            N_(
                "`np.asarray` makes no copy of a float array, and `-=` or `X[:, j] = "
                "...` then changes the caller's table. `X.astype(float)` makes a "
                "copy."
            ),
            standardize_in_place,
            mutates_input=True,
        ),
        Mistake(
            "truncated",
            N_("z-scores stored in an integer array"),
            N_(
                "`X.copy()` and `np.zeros_like(X)` keep the type of `X`, and an "
                "integer array stores 0.7 as 0. Start from an array of floats."
            ),
            lambda X: compute_z_scores(X).astype(X.dtype),
        ),
        Mistake(
            "constant_kept",
            N_("a constant column left unchanged"),
            N_(
                "It must become all zeros. Subtract its mean, even though you do not "
                "divide."
            ),
            lambda X: fill_constant_columns(X, X),
        ),
        Mistake(
            "constant_dropped",
            N_("a constant column left out"),
            N_("The result has the shape of `X`, with zeros in that column."),
            lambda X: compute_z_scores(X)[:, np.ptp(X, axis=0) > 0],
        ),
        Mistake(
            "all_zeros",
            N_("the whole table set to 0 when one column is constant"),
            N_("Treat each column separately: the others still need their z-scores."),
            lambda X: compute_z_scores(X) * np.ptp(X, axis=0).all(),
        ),
        Mistake(
            "not_centered",
            N_("the mean not subtracted"),
            N_("Subtract the mean of each column before you divide."),
            predicts=lambda t: select_match(
                t, [Z := t.args[0] / get_divisors(*t.args), Z * (np.ptp(Z, axis=0) > 0)]
            ),
        ),
        Mistake(
            "precedence",
            N_("only the mean divided by the standard deviation"),
            N_(
                "Division binds more tightly than subtraction. Put the difference in "
                "parentheses."
            ),
            lambda X: X - X.mean(axis=0) / get_divisors(X),
        ),
        Mistake(
            "one_deviation",
            N_("one standard deviation for all columns"),
            N_("The means are right. The standard deviation needs `axis=0` too."),
            lambda X: center_and_scale(X, X.std()),
        ),
        Mistake(
            "one_mean",
            N_("one mean for all columns"),
            N_("The standard deviations are right. The mean needs `axis=0` too."),
            lambda X: (X - X.mean()) / get_divisors(X),
        ),
        Mistake(
            "by_range",
            N_("dividing by the range"),
            N_(
                "A z-score divides by the standard deviation. The range only tells "
                "you whether a column is constant."
            ),
            lambda X: center_and_scale(X, np.ptp(X, axis=0)),
        ),
    ],
    banned=BANNED_LIBRARIES,
)
