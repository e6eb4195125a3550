"""Preprocessing: drop sparse rows, impute medians and standardise."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from tutorlib.checks.compare import as_parts, expect_close, results_match
from tutorlib.checks.exercise import Aspect, Exercise, Mistake, Trial, Wrong
from tutorlib.checks.pictures import values_picture
from tutorlib.i18n import N_, _
from tutorlib.numerics.types import Points, Rng

from ._shared import BANNED_SCALERS, preprocess_table, sample_measurements, vary_units


def sample_incomplete_table(rng: Rng, missing: list[int], d: int) -> Points:
    """Draw four complete rows, and one row for each count of NaN in `missing`."""
    X = sample_measurements(rng, len(missing) + 4, d)
    for row, count in zip(X, missing):
        row[rng.permutation(d)[:count]] = np.nan
    return rng.permutation(X)


def generate_missing_value_cases(rng: Rng) -> Iterator[Any]:
    yield from (
        (sample_incomplete_table(rng, missing, d),)
        for missing, d in [([1], 3), ([1, 2] * 6, 5)]
    )
    X = sample_incomplete_table(rng, [1, 1], 3)
    yield (X / (10 * np.nanmax(abs(X))),)  # ranges far below 1
    X = sample_incomplete_table(rng, [1, 1, 1], 3)
    yield (vary_units(np.vstack([np.zeros(3), X, np.zeros(3)])),)
    yield (sample_incomplete_table(rng, [], 3),)


def generate_sparse_row_cases(rng: Rng) -> Iterator[Any]:
    for missing, d in ([1, 2], 2), ([2, 2, 2, 3, 3, 3, 3], 4):
        X = sample_incomplete_table(rng, missing, d)
        X[np.isnan(X).mean(axis=1) > 0.5] += (
            9000  # so that keeping them shifts the medians
        )
        yield (X,)
    yield (sample_incomplete_table(rng, [2, 3, 3], 5),)  # 2 values of 5 are under half


def generate_constant_column_cases(rng: Rng) -> Iterator[Any]:
    X = sample_incomplete_table(rng, [1, 1, 0], 3)
    X[:, 1] = 0 * X[:, 1] + rng.integers(1, 9)
    yield (X,)
    # The column of zeros is constant only after row 0 has been dropped.
    yield (np.vstack([[np.nan, 5, np.nan], X * [1, 0, 1]]),)


def judge_rows_and_values(trial: Trial) -> None:
    Z, rows = as_parts(trial.result, "Z, rows")
    if not results_match(rows, trial.expected[1]):
        message = _("`rows` should be the row indices {rows}.")
        raise Wrong(message.format(rows=trial.expected[1].tolist()))
    expect_close(Z, trial.expected[0])


def standardize_before_imputing(X: Points) -> Any:
    filled, rows = preprocess_table(X, scale=np.copy)
    deviations = np.nanstd(X[rows], axis=0)
    return (filled - np.nanmean(X[rows], axis=0)) / np.where(
        deviations, deviations, 1
    ), rows


def use_sample_deviation(X: Points) -> Any:
    Z, rows = preprocess_table(X)
    return Z * np.sqrt(1 - 1 / len(rows)), rows


def return_row_mask(X: Points) -> Any:
    Z, rows = preprocess_table(X)
    return Z, np.isin(np.arange(len(X)), rows)


EXERCISE = Exercise(
    "hw07.prepare",
    "X",
    kind="build",
    section="7.5",
    aspects=[
        Aspect(N_("A few missing values"), generate_missing_value_cases, 2),
        Aspect(N_("Nearly empty rows"), generate_sparse_row_cases, 2),
        Aspect(N_("A constant column"), generate_constant_column_cases),
    ],
    reference=preprocess_table,
    judge=judge_rows_and_values,
    mistakes=[
        Mistake(
            "zeros",
            N_("missing values imputed with 0"),
            N_(
                "An imputed 0 is usually an outlier, and such rows form a false "
                "cluster. Use the median."
            ),
            lambda X: preprocess_table(X, fill=lambda X, axis: 0),
        ),
        Mistake(
            "mean",
            N_("missing values imputed with the mean"),
            N_("In a skewed column the mean is not a typical value. Use the median."),
            lambda X: preprocess_table(X, fill=np.nanmean),
        ),
        Mistake(
            "early_median",
            N_("medians taken before dropping rows"),
            N_(
                "Drop the nearly empty rows first, so that they do not affect the "
                "medians."
            ),
            lambda X: preprocess_table(
                X, fill=lambda kept, axis: np.nanmedian(X, axis)
            ),
        ),
        Mistake(
            "half_dropped",
            N_("half-empty rows dropped"),
            N_("A row that has exactly half of its values stays."),
            lambda X: preprocess_table(X, min_observed=0.501),
        ),
        Mistake(
            "unscaled",
            N_("features left in their own units"),
            N_("The column with the largest numbers would decide. Standardise them."),
            lambda X: preprocess_table(X, scale=np.copy),
        ),
        Mistake(
            "zero_spread",
            N_("a constant column divided by zero"),
            N_("Once centred, a constant column is already 0. Divide it by 1."),
            lambda X: preprocess_table(
                X, scale=lambda X: (X - X.mean(axis=0)) / X.std(axis=0)
            ),
        ),
        Mistake(
            "early_scaling",
            N_("the mean and the deviation taken before imputing"),
            N_("The imputed values change both. Standardise last."),
            standardize_before_imputing,
        ),
        Mistake(
            "half_rounded_down",
            N_("half the number of columns rounded down"),
            N_(
                "With 5 columns, 2 values are less than half. Do not round the half down."
            ),
            lambda X: preprocess_table(X, min_observed=X.shape[1] // 2 / X.shape[1]),
        ),
        Mistake(
            "incomplete_dropped",
            N_("every row with a missing value dropped"),
            N_("A row stays if it has at least half of its values."),
            lambda X: preprocess_table(X, min_observed=1),
        ),
        Mistake(
            "sparse_kept",
            N_("nearly empty rows kept"),
            N_(
                "Count the missing values of each row with `np.isnan`. `X == np.nan` "
                "is never true."
            ),
            predicts=(
                lambda t: preprocess_table(t.args[0], min_observed=0),
                lambda t: preprocess_table(t.args[0], min_observed=0.01),
            ),
        ),
        Mistake(
            "one_median",
            N_("one median for all columns"),
            N_("Each column has its own median. Pass `axis=0`."),
            lambda X: preprocess_table(X, fill=lambda X, axis: np.nanmedian(X)),
        ),
        Mistake(
            "sample_deviation",
            N_("the deviation divided by n - 1"),
            N_("This exercise divides by n, as NumPy does. In pandas, pass `ddof=0`."),
            use_sample_deviation,
        ),
        Mistake(
            "mask",
            N_("a mask in place of the row indices"),
            N_("`np.flatnonzero` turns a mask into indices."),
            return_row_mask,
        ),
    ],
    banned=BANNED_SCALERS,
    picture=lambda t: values_picture(
        Trial((), expected=t.expected[0], result=t.result[0])
    ),
)
