"""The known mistakes of `nudge`."""

from collections.abc import Callable
from itertools import product
from typing import Any

import numpy as np

from tutorlib.checks.compare import results_match
from tutorlib.checks.exercise import Mistake, Trial
from tutorlib.checks.predictions import Predictor, select_match
from tutorlib.i18n import N_
from tutorlib.numerics.types import Points, Vector

from . import _shared as reference
from ._minibatch import update_centers
from ._shared import MUTATES_INPUT


def predict_centers(*formulas: Callable[..., Points]) -> Predictor:
    """Predict that each centre with points moves to any `formula(c, n, mean, m)`.

    The centre c stands for n earlier points, and gets m points with that mean.
    """

    def predict(trial: Trial) -> Any:
        batch, centers, counts = trial.args
        labels = reference.nearest(batch, centers)
        used, sizes = np.unique(labels, return_counts=True)
        means = reference.means(batch, labels, centers)[used]
        terms = centers[used], counts[used, None], means, sizes[:, None]
        return select_match(
            trial,
            (formula(*terms) for formula in formulas),
            lambda result, moved: results_match(np.asarray(result[0])[used], moved),
        )

    return predict


def predict_idle_center(*values: float) -> Predictor:
    """Predict one of `values` for every centre without points, or only those of count 0."""

    def predict(trial: Trial) -> Any:
        centers, counts = trial.expected
        masks = counts == 0, counts == trial.args[2]
        tables = (np.where(m[:, None], v, centers) for m in masks for v in values)
        return select_match(trial, ((each, counts) for each in tables))

    return predict


def predict_counts(trial: Trial) -> Any:
    (centers, counts), old = trial.expected, trial.args[2]
    return select_match(
        trial, product([centers], [old, counts - old, old + (counts > old)])
    )


def update_point_by_point(batch: Points, centers: Points, counts: Vector) -> Any:
    for point in batch:
        centers, counts = update_centers(point[None], centers, counts)
    return centers, counts


def update_in_place(batch: Points, centers: Points, counts: Vector) -> Any:
    centers[:], counts[:] = update_centers(batch, centers, counts)
    return centers, counts


MISTAKES = [
    Mistake(
        "in_place",
        N_("`centers` or `counts` updated in place"),
        N_(
            "The results are right, but the caller's array has changed too. Copy "
            "both arrays before you update them."
        ),
        update_in_place,
        mutates_input=True,
    ),
    MUTATES_INPUT,
    Mistake(
        "batch_mean",
        N_("centres equal to the means of the batch alone"),
        N_(
            "That forgets every earlier batch, so the centre never converges. The old "
            "centre stands for `counts[j]` points: average them in too."
        ),
        predicts=predict_centers(lambda c, n, mean, m: mean),
    ),
    Mistake(
        "halfway",
        N_("centres halfway between the old centre and the batch's mean"),
        N_("Weight each by the number of points that it stands for."),
        predicts=predict_centers(lambda c, n, mean, m: (c + mean) / 2),
    ),
    Mistake(
        "counts",
        N_("wrong counts"),
        N_(
            "The centres are right. Each new count is the old one plus the "
            "centre's points in the batch."
        ),
        predicts=predict_counts,
    ),
    Mistake(
        "idle_center",
        N_("a centre without points set to NaN or 0"),
        N_("A centre that gets no point from the batch must stay where it is."),
        predicts=predict_idle_center(np.nan, 0),
    ),
    Mistake(
        "reassigned",
        N_("points assigned to centres that have already moved"),
        N_(
            "Assign the whole batch first, to the centres as they stand, and only"
            " then update them."
        ),
        update_point_by_point,
    ),
    Mistake(
        "new_count",
        N_("the old centre weighted by the new count"),
        N_(
            "The old centre stands for the earlier points only. Recover their sum"
            " before you increase the count."
        ),
        predicts=predict_centers(lambda c, n, mean, m: c + m * mean / (n + m)),
    ),
    Mistake(
        "batch_as_one",
        N_("the batch's points counted as one"),
        N_(
            "Each new point has the same weight as each earlier one, so their "
            "mean must be weighted by their number."
        ),
        predicts=predict_centers(
            lambda c, n, mean, m: (n * c + mean) / (n + m),
            lambda c, n, mean, m: (n * c + mean) / (n + 1),
            lambda c, n, mean, m: c + (mean - c) / (n + m),
        ),
    ),
    Mistake(
        "center_as_one",
        N_("the old centre counted as one point"),
        N_(
            "It stands for `counts[j]` points, so their sum is the centre times "
            "that count."
        ),
        predicts=predict_centers(
            lambda c, n, mean, m: (c + m * mean) / (1 + m),
            lambda c, n, mean, m: (c + m * mean) / (n + m),
        ),
    ),
]
