"""Weighted Euclidean distance. Each input is constructed from a known answer."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from tutorlib.algorithms.distances import euclidean, manhattan
from tutorlib.checks.compare import equals_truth
from tutorlib.checks.exercise import Aspect, Case, Exercise, Mistake, Trial
from tutorlib.checks.predictions import select_match
from tutorlib.checks.scaling import generate_rescaled
from tutorlib.i18n import N_
from tutorlib.numerics.types import Rng

from ._shared import (
    UINT8_OVERFLOW,
    as_floats,
    compute_distance_matrix,
    generate_overflowed_squares,
    sample_decimals,
    sample_pixels,
)


def make_repeated_case(A: Any, B: Any, counts: Any, divisor: int = 1) -> Case:
    """Return a case with weights `counts / divisor`, solved by repeating the columns."""
    repeated = (as_floats(X).repeat(counts, axis=1) for X in (A, B))
    weights = np.array(counts) if divisor == 1 else np.divide(counts, divisor)
    return Case(A, B, weights, truth=euclidean(*repeated) / divisor**0.5)


def generate_integer_weight_cases(rng: Rng) -> Iterator[Case]:
    for n, m, d in (1, 2, 2), (3, 2, 4), (20, 9, 6):
        A, B = sample_decimals(rng, n, d), sample_decimals(rng, m, d)
        yield make_repeated_case(A, B, rng.permutation(d) + (2 if d == 2 else 0))
    A, B = rng.integers(9, size=(2, 2)), rng.integers(10, 19, (3, 2))
    yield make_repeated_case(A, B, [2, 3])
    yield make_repeated_case(sample_pixels(rng, 2, 2), sample_pixels(rng, 3, 2), [2, 3])
    A, B = sample_decimals(rng, 2, 3, 3)
    yield from (make_repeated_case(A, B, w) for w in ([0, 2, 300], [0, 0, 0]))
    yield make_repeated_case(A, A[:1], [2, 2, 2])
    for tables in generate_rescaled(A, B):
        yield make_repeated_case(tables[0], tables[1], [3, 0, 2])


def generate_fractional_weight_cases(rng: Rng) -> Iterator[Case]:
    """Yield three copies of each column, with weights that sum to 1 and round to 0."""
    for n, m, d in (1, 2, 1), (12, 5, 3):
        A, B = sample_decimals(rng, n, d), sample_decimals(rng, m, d)
        fractions = rng.uniform(0.27, 0.4, (2, d)).round(2)
        weights = np.append(fractions, 1 - fractions.sum(axis=0))
        yield Case(np.tile(A, 3), np.tile(B, 3), weights, truth=euclidean(A, B))
    # Fractions above 1 with an integer table, then weights far below 1.
    A, B = rng.integers(-9, 9, (2, 4)), sample_decimals(rng, 2, 4)
    yield make_repeated_case(A, B, [0, 5, 11, 1], 4)
    yield make_repeated_case(A, B, [1, 0, 3, 7], 1000)


def predict_rounded_weights(trial: Trial) -> Any:
    """Predict the distances with each column repeated an integer number of times."""
    A, B, weights = trial.args
    counts = (convert(weights).astype(int) for convert in (np.floor, np.round, np.ceil))
    tables = ([as_floats(X).repeat(n, axis=1) for X in (A, B)] for n in counts)
    return select_match(
        trial, (np.linalg.norm(a[:, None] - b, axis=2) for a, b in tables)
    )


def predict_overflow(trial: Trial) -> Any:
    A, B, weights = trial.args
    if A.dtype != np.uint8:
        return trial.truth
    repeated = generate_overflowed_squares(
        A.repeat(weights, axis=1), B.repeat(weights, axis=1)
    )
    return select_match(trial, (np.sqrt(each.sum(axis=2)) for each in repeated))


def predict_rescaled_weights(trial: Trial) -> Any:
    weights = trial.args[2]
    if not weights.any():  # the divisor is 0, which may give NaN, 0 or an exception
        return trial.result
    divisors = weights.sum(), weights.mean(), weights.max(), weights.sum() ** 2
    return select_match(trial, (trial.truth / each**0.5 for each in divisors))


def predict_manhattan(trial: Trial) -> Any:
    A, B, weights = trial.args
    scales = as_floats(weights), np.sqrt(weights)
    return select_match(trial, (manhattan(A * each, B * each) for each in scales))


EXERCISE = Exercise(
    "hw00.weighted_table",
    "A, B, weights",
    kind="transfer",
    section="0.3",
    aspects=[
        Aspect(N_("Integer weights"), generate_integer_weight_cases),
        Aspect(N_("Fractional weights"), generate_fractional_weight_cases),
    ],
    judge=equals_truth,
    mistakes=[
        Mistake(
            "weights_squared",
            N_("weights applied before squaring"),
            N_(
                "Multiplying a column by 3 multiplies its squared difference by 9. A "
                "weight of 3 should multiply the squared difference by 3."
            ),
            lambda A, B, weights: compute_distance_matrix(A * weights, B * weights),
        ),
        Mistake(
            "squared",
            N_("squared distances"),
            N_("These are the squares of the distances. Take the square root last."),
            predicts=lambda trial: trial.truth**2,
        ),
        Mistake(
            "rescaled",
            N_("the weights rescaled"),
            N_(
                "A weighted mean, such as `np.average`, divides by the total weight. "
                "A weight of 3 must count as three columns, whatever the other "
                "weights are."
            ),
            predicts=predict_rescaled_weights,
        ),
        Mistake(
            "root_of_weights",
            N_("squared differences multiplied by the roots of the weights"),
            N_(
                "Three copies of a column add its squared difference three times, not"
                " √3 times."
            ),
            lambda A, B, w: compute_distance_matrix(A * w**0.25, B * w**0.25),
        ),
        Mistake(
            "weights_ignored",
            N_("the weights ignored"),
            N_(
                "These are the plain Euclidean distances. Each squared difference "
                "needs the weight of its feature."
            ),
            lambda A, B, weights: compute_distance_matrix(A, B),
        ),
        Mistake(
            "one_table",
            N_("only one of the tables scaled"),
            N_(
                "A point must stay at distance 0 from itself, so scale `A` and `B` in"
                " the same way."
            ),
            lambda A, B, weights: compute_distance_matrix(A * np.sqrt(weights), B),
        ),
        Mistake(
            "manhattan",
            N_("a weighted Manhattan distance"),
            N_("Square the differences, add them up, and take the root last."),
            predicts=predict_manhattan,
        ),
        Mistake(
            "rounded_weights",
            N_("the weights converted to integers"),
            N_(
                "Columns cannot be repeated 0.3 times. Work out what the copies add "
                "to the sum of squares, and put the weight into that formula."
            ),
            predicts=predict_rounded_weights,
        ),
        Mistake(
            "overflow",
            N_("arithmetic in `uint8`, which overflows"),
            UINT8_OVERFLOW.advice,
            predicts=predict_overflow,
            section="0.2",
        ),
        Mistake(
            "repeated_columns",
            N_("results that are right only for integer weights"),
            N_(
                "Check whether you repeat columns or round the weights. A weight such as "
                "0.3 must go into the formula."
            ),
            shows=lambda trial: trial.ok == (trial.args[2].dtype.kind == "i"),
        ),
    ],
    banned=["sklearn", "scipy.spatial"],
    allowed=["tutorlib"],
    blocks={"distance_table": compute_distance_matrix},
)
