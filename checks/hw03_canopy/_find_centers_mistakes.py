"""The known mistakes of `find_centers`, predicted in the order that was returned."""

from collections.abc import Callable
from typing import Any

import numpy as np

from tutorlib.algorithms.distances import euclidean
from tutorlib.checks.compare import as_array
from tutorlib.checks.exercise import Mistake, Trial
from tutorlib.i18n import N_
from tutorlib.numerics.types import Points

MAX_FINAL_SHIFT = 0.03  # relative to `width`


def read_centers(trial: Trial) -> Points:
    return as_array(trial.result, (None, 2))


def select_nearest(trial: Trial, candidates: Points) -> Points:
    """Return the row of `candidates` nearest to each centre that `trial` returned."""
    indices = euclidean(read_centers(trial), candidates).argmin(axis=1)
    return candidates[indices] if len(indices) else candidates


def split_outliers(trial: Trial) -> tuple[Points, Points]:
    """Return the points in herds, and the outliers."""
    X, width = trial.args
    is_outlier = euclidean(X, trial.truth).min(axis=1) > width
    return X[~is_outlier], X[is_outlier]


def update_centers(X: Points, centers: Points) -> Points:
    """Run one K-Means iteration on `X`. It leaves converged `centers` unchanged."""
    labels = euclidean(X, centers).argmin(axis=1)
    return np.array([X[labels == label].mean(axis=0) for label in range(len(centers))])


def predict_center_per_outlier(trial: Trial) -> Any:
    if trial.ok:
        return trial.result
    centers, outlier_count = read_centers(trial), len(split_outliers(trial)[1])
    if not outlier_count or len(centers) != len(trial.truth) + outlier_count:
        return []
    # With that many centres, K-Means may end in any local minimum.
    return update_centers(trial.args[0], centers)


def predict_means_with_outliers(trial: Trial) -> Any:
    if trial.ok:
        return trial.result
    if len(centers := read_centers(trial)) != len(trial.truth):
        return trial.truth
    has_outliers = len(split_outliers(trial)[1]) > 0
    return update_centers(trial.args[0], centers) if has_outliers else trial.truth


def predict_means_of_herds(trial: Trial, sign: int) -> Any:
    """Predict K-Means with too many centres if `sign` is 1, and too few if it is -1."""
    if trial.ok:
        return trial.result
    if np.sign(len(centers := read_centers(trial)) - len(trial.truth)) != sign:
        return trial.truth
    # K-Means stops at a tolerance, so the centres may be slightly off their means.
    means = update_centers(split_outliers(trial)[0], centers)
    is_converged = abs(means - centers).max() <= MAX_FINAL_SHIFT * trial.args[1]
    return centers if is_converged else means


def make_canopy_mean_prediction(t1: float) -> Callable[[Trial], Points]:
    """Predict, for each herd, the mean of a canopy whose radius is `t1` times the width."""

    def predict_canopy_means(trial: Trial) -> Points:
        X, width = trial.args
        if len(read_centers(trial)) != len(trial.truth):
            return trial.truth
        is_member = euclidean(X, X) <= t1 * width
        return select_nearest(trial, is_member @ X / is_member.sum(axis=1)[:, None])

    return predict_canopy_means


MISTAKES = [
    Mistake(
        "not_moved",
        N_("data points returned as centres"),
        N_(
            "One animal's position is not its herd's mean. Such points can initialise "
            "K-Means: check that you return the centres with which it ends."
        ),
        predicts=lambda trial: select_nearest(trial, trial.args[0]),
    ),
    Mistake(
        "strays_counted",
        N_("each outlier taken for a herd"),
        N_("Check that groups too small to be a herd are dropped, with their points."),
        predicts=predict_center_per_outlier,
        section="3.5",
    ),
    Mistake(
        "outliers_in_means",
        N_("outliers included in the means"),
        N_(
            "The number of herds is right, but K-Means assigns every row that it is "
            "given, and one distant point shifts a mean. Fit it without the "
            "outliers."
        ),
        predicts=predict_means_with_outliers,
    ),
    Mistake(
        "canopy_means",
        N_("the means of overlapping canopies"),
        N_(
            "A canopy can hold animals of the next herd, which shift its mean. Use "
            "the canopies only to initialise a method that gives each animal one "
            "cluster."
        ),
        predicts=tuple(
            make_canopy_mean_prediction(t1) for t1 in (1, 1.1, 1.2, 1.25, 1.5, 2, 3)
        ),
    ),
    Mistake(
        "herd_split",
        N_("one herd divided among several centres"),
        N_(
            "Check T2. A centre may lie at the edge of its herd, so T2 must span "
            "the width."
        ),
        predicts=lambda trial: predict_means_of_herds(trial, 1),
        section="3.3",
    ),
    Mistake(
        "herds_merged",
        N_("several herds averaged into one centre"),
        N_(
            "Check that T2 cannot reach the middle of the next herd, and that the "
            "smallest herd is not dropped."
        ),
        predicts=lambda trial: predict_means_of_herds(trial, -1),
        section="3.3",
    ),
    Mistake(
        "t2_too_small",
        N_("more centres than herds"),
        N_(
            "Check that T2 spans the width of a herd, since a centre may lie at its "
            "edge, and that groups too small to be a herd are dropped."
        ),
        shows=lambda trial: len(read_centers(trial)) > len(trial.truth),
        section="3.3",
    ),
]
