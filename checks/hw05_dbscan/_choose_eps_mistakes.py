"""The known mistakes of `choose_eps`.

A formula is recognised by its exact value: a statistic of the k-distances, and a round
number. The tolerance of 1e-9 excludes a match by chance on all inputs.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from scipy.spatial import KDTree

from tutorlib.checks.compare import (
    as_number,
)
from tutorlib.checks.exercise import Mistake, Trial, Wrong
from tutorlib.i18n import N_, _
from tutorlib.numerics.types import NOISE, Labels, Vector

from ._shared import (
    compute_labels,
    has_merged_clusters,
    has_split_cluster,
)


def cluster_with_result(trial: Trial) -> Labels:
    """Return DBSCAN's labels at the eps that the student's function returned."""
    if (eps := as_number(trial.result)) <= 0:
        raise Wrong(_("eps must be above 0."))
    return compute_labels(trial.args[0], eps, trial.args[1])


def merges_only_with_outliers(trial: Trial) -> bool:
    if NOISE not in trial.truth:
        return trial.ok
    return has_merged_clusters(cluster_with_result(trial), trial.truth)


def passes_or_splits(trial: Trial) -> bool:
    return trial.ok or has_split_cluster(cluster_with_result(trial), trial.truth)


def passes_or_merges(trial: Trial) -> bool:
    return trial.ok or has_merged_clusters(cluster_with_result(trial), trial.truth)


def list_quantiles(curve: Vector, percents: Any = range(5, 101)) -> Vector:
    """Return the `percents` of the sorted `curve`, both interpolated and by index."""
    fractions = np.divide(percents, 100)
    indices = (fractions * len(curve)).astype(int).clip(max=len(curve) - 1)
    return np.r_[np.quantile(curve, fractions), curve[indices]]


def find_largest_jump(curve: Vector) -> Vector:
    index = np.diff(curve).argmax()
    return curve[index : index + 2]


def compute_statistics(trial: Trial, select: Callable[[Vector], Any]) -> Vector:
    """Apply `select` to the sorted k-distances, with and without each point itself."""
    X, min_samples = trial.args
    curves = np.sort(KDTree(X).query(X, [min_samples, min_samples + 1])[0], axis=0)
    return np.concatenate([select(curve) for curve in curves.T])


def make_prediction(
    select: Callable[[Vector], Any], condition: Callable[[Trial], bool] | None = None
) -> Callable[[Trial], float]:
    """Predict a value of `select` times a factor of two decimals, if `condition` holds."""

    def predict_eps(trial: Trial) -> float:
        eps, statistics = as_number(trial.result), compute_statistics(trial, select)
        candidates = (eps / statistics).round(2).clip(0.01, 100) * statistics
        nearest = candidates[abs(candidates - eps).argmin()]
        return nearest if not condition or condition(trial) else np.nan

    return predict_eps


def predict_added_margin(trial: Trial) -> float:
    """Predict a quantile plus a positive constant of three decimals."""
    eps, quantiles = as_number(trial.result), compute_statistics(trial, list_quantiles)
    candidates = quantiles + (eps - quantiles).round(3).clip(min=0.001)
    return candidates[abs(candidates - eps).argmin()]


MISTAKES = [
    Mistake(
        "fixed_eps",
        N_("a fixed eps"),
        N_("The unit is unknown, so eps must be computed from the data."),
        predicts=tuple(lambda trial, eps=eps / 100: eps for eps in range(1, 101)),
    ),
    Mistake(
        "largest_jump",
        N_("the largest jump of the k-distances taken as the knee"),
        N_(
            "The largest jump is often among the outliers, and without outliers it "
            "can be anywhere. A quantile is more reliable."
        ),
        predicts=make_prediction(find_largest_jump),
    ),
    Mistake(
        "mean",
        N_("a multiple of the mean k-distance"),
        N_(
            "Outliers have very large k-distances, which raise the mean, so no one "
            "factor suits data with and without them. A quantile can ignore them."
        ),
        predicts=make_prediction(lambda curve: [curve.mean()]),
    ),
    Mistake(
        "outlier_quantile",
        N_("a quantile that lies among the outliers"),
        N_(
            "The largest k-distances belong to outliers. They may be an eighth of "
            "the rows: check that none of them can affect your eps."
        ),
        predicts=(
            make_prediction(partial(list_quantiles, percents=range(93, 101))),
            make_prediction(
                partial(list_quantiles, percents=range(89, 93)),
                lambda trial: trial.ok or merges_only_with_outliers(trial),
            ),
        ),
    ),
    Mistake(
        "lowest_quantile",
        N_("a quantile among the very smallest k-distances"),
        N_(
            "That describes the densest part of the inner ring. `np.percentile` "
            "takes a number up to 100, and `np.quantile` a number up to 1."
        ),
        predicts=make_prediction(
            partial(list_quantiles, percents=np.arange(101) / 100), passes_or_splits
        ),
    ),
    Mistake(
        "small_margin",
        N_("a quantile of the k-distances with too small a margin"),
        N_(
            "The rings are split. The outer ring is the sparsest, and its points "
            "must be core too, so eps needs a margin above its k-distances."
        ),
        predicts=make_prediction(list_quantiles, passes_or_splits),
    ),
    Mistake(
        "large_margin",
        N_("a quantile of the k-distances with too large a margin"),
        N_(
            "The rings merge. eps must stay below the gap between two rings, so use "
            "a smaller factor or a lower quantile."
        ),
        predicts=make_prediction(list_quantiles, passes_or_merges),
    ),
    Mistake(
        "added_margin",
        N_("a constant added as the margin"),
        N_(
            "The unit is unknown, so a constant is too large for some inputs and "
            "too small for others. Multiply by a factor."
        ),
        predicts=predict_added_margin,
    ),
    Mistake(
        "too_small",
        N_("eps is too small"),
        N_(
            "The rings are split. Check that eps has a margin above the k-distances of"
            " the outer ring: it is the sparsest, and its points must be core too."
        ),
        shows=passes_or_splits,
    ),
    Mistake(
        "set_by_strays",
        N_("rings that merge only when there are outliers"),
        N_(
            "The largest k-distances belong to outliers. They may be an eighth "
            "of the rows: check that none of them can affect your eps."
        ),
        shows=merges_only_with_outliers,
    ),
]
