"""Weighted PCA, judged by running unweighted PCA on repeated rows."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from tutorlib.checks.exercise import Aspect, Case, Exercise, Mistake, Trial
from tutorlib.i18n import N_
from tutorlib.numerics.types import Rng

from ._eigenspaces import ignore_repeated
from ._shared import (
    PCA_BLOCKS,
    compute_axes,
    draw_axes,
    find_largest_eigenpairs,
    generate_cloud,
    generate_cross,
    have_same_axes,
    have_same_eigenvalues,
    judge_variances_and_axes,
)


def generate_integer_weights(rng: Rng) -> Iterator[Case]:
    """A weight of 3 is equivalent to three copies of the row."""
    for n, d, k in (4, 2, 1), (12, 3, 3), (40, 6, 2):
        X = (generate_cloud(rng, n, d) + rng.uniform(-9, 9, d)).round(1)
        X = (10 * X).astype(int) if n == 12 else X
        X[12:15] = X[:1]  # duplicate rows, in the largest case
        weights = rng.permutation(np.arange(n) % 5 + 1)
        yield Case(X, weights, k, truth=X.repeat(weights, axis=0))


def generate_fractional_weights(rng: Rng) -> Iterator[Case]:
    """Two copies of a row may share its weight in any proportion, and in any unit."""
    for case in generate_integer_weights(rng):
        X, weights, k = case.args
        first_part = weights * rng.uniform(0.1, 0.9, len(X))
        parts = np.append(first_part, weights - first_part)
        order = rng.permutation(2 * len(X))
        unit = rng.uniform(0.02, 0.2) if len(X) == 12 else rng.uniform(1.2, 1.8)
        yield Case(X[order % len(X)], unit * parts[order], k, truth=case.truth)
    # The weights are tiny, and make two variances equal.
    X, weights = generate_cross(rng, [2, 1, 3]), np.tile([4, 16, 4, 8], 2)
    yield Case(X, weights / 2**18, 3, truth=X.repeat(weights, axis=0))


def judge_weighted_axes(trial: Trial) -> None:
    variances, axes = compute_axes(trial.truth, trial.args[2])
    trial.expected = variances * (1 - 1 / len(trial.truth)), axes
    judge_variances_and_axes(trial)


def predict_offsets(offsets: Callable[..., Any]) -> Callable[[Trial], Any]:
    """Predict the axes of the rows `offsets(X, weights, repeated_rows)`, uncentred."""

    def predict(trial: Trial) -> Any:
        X, weights, k = trial.args
        rows = offsets(X, weights[:, None], trial.truth)
        return find_largest_eigenpairs(rows.T @ rows, k)

    return ignore_repeated(predict)


def predict_divisor(divisor: Callable[..., Any]) -> Callable[[Trial], Any]:
    """Predict the variances for `divisor(weights)` in place of the total weight."""
    return ignore_repeated(
        lambda t: [t.expected[0] * t.args[1].sum() / divisor(t.args[1])]
    )


def predict_rounding(round_weights: Callable[..., Any], trial: Trial) -> Any:
    X, weights, k = trial.args
    if weights.max() < 1:  # too few rows may remain
        return trial.result
    return compute_axes(X.repeat(round_weights(weights).astype(int), axis=0), k)


EXERCISE = Exercise(
    "hw06.weighted_axes",
    "X, weights, k",
    kind="transfer",
    section="6.2",
    aspects=[
        Aspect(N_("Integer weights"), generate_integer_weights),
        Aspect(N_("Fractional weights"), generate_fractional_weights, 2),
    ],
    judge=judge_weighted_axes,
    same=have_same_axes,
    mistakes=[
        Mistake(
            "weights_ignored",
            N_("the axes of unweighted PCA"),
            N_("Row i must count `weights[i]` times."),
            predicts=ignore_repeated(lambda t: compute_axes(t.args[0], t.args[2])),
        ),
        Mistake(
            "plain_mean",
            N_("centring on the unweighted mean"),
            N_("The weights apply to the mean too. Centre on the weighted mean."),
            predicts=predict_offsets(lambda X, w, rows: rows - X.mean(axis=0)),
        ),
        Mistake(
            "minus_one",
            N_("variances that match dividing by the total weight minus 1"),
            N_(
                "Divide by the total weight itself. Subtracting 1 would make the answer "
                "depend on the unit of the weights."
            ),
            predicts=predict_divisor(lambda w: w.sum() - 1),
            same=have_same_eigenvalues,
        ),
        Mistake(
            "cov_corrected",
            N_("variances that match the default divisor of `np.cov`"),
            N_("`np.cov` divides by less than the total weight, unless `ddof=0`."),
            predicts=predict_divisor(lambda w: w.sum() - w @ w / w.sum()),
            same=have_same_eigenvalues,
        ),
        Mistake(
            "row_count",
            N_("division by the number of rows, or no division"),
            N_("Divide by the total weight, exactly once."),
            predicts=(
                predict_divisor(len),
                predict_divisor(lambda w: len(w) - 1),
                predict_divisor(lambda w: 1),
                predict_divisor(lambda w: w.sum() ** 2),
            ),
            same=have_same_eigenvalues,
        ),
        Mistake(
            "squared_weights",
            N_("each weight applied twice"),
            N_(
                "Both factors of the product hold the weight, so it is squared. A row "
                "must count `weights[i]` times."
            ),
            predicts=predict_offsets(lambda X, w, rows: w * (X - rows.mean(axis=0))),
        ),
        Mistake(
            "only_mean_weighted",
            N_("weights in the mean only"),
            N_(
                "The covariance is an average over the rows too, so it needs the "
                "weights."
            ),
            predicts=predict_offsets(lambda X, w, rows: X - rows.mean(axis=0)),
        ),
        Mistake(
            "mean_by_row_count",
            N_("a weighted sum divided by the number of rows"),
            N_("A weighted mean divides by the total weight."),
            predicts=predict_offsets(lambda X, w, rows: rows - (w * X).mean(axis=0)),
        ),
        Mistake(
            "scaled_points",
            N_("points multiplied by their weights"),
            N_(
                "That moves the points. A weight says how often a point counts where "
                "it is."
            ),
            predicts=predict_offsets(lambda X, w, rows: w * X - (w * X).mean(axis=0)),
        ),
        Mistake(
            "rounded_weights",
            N_("weights rounded to integers"),
            N_(
                "A row cannot be repeated 0.4 times. The weights must go into the "
                "formula."
            ),
            predicts=tuple(
                partial(predict_rounding, f) for f in (np.floor, np.round, np.ceil)
            ),
        ),
        Mistake(
            "repeated_rows",
            N_("results that are right only for integer weights"),
            N_(
                "Check whether you repeat rows or round the weights. A weight such as 0.4 "
                "must go into the formula."
            ),
            shows=lambda trial: trial.ok == (trial.args[1].dtype.kind == "i"),
        ),
    ],
    blocks=PCA_BLOCKS,
    picture=draw_axes,
)
