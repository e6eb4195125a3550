"""The known mistakes of `weighted_silhouette`, derived from repeated rows."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import product
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist

from tutorlib.algorithms.silhouette import silhouette
from tutorlib.checks.exercise import Mistake, Trial
from tutorlib.checks.predictions import Predictor, select_match
from tutorlib.i18n import N_
from tutorlib.numerics.types import Matrix, Vector

from ._shared import compute_silhouettes, is_singleton, sum_by_cluster


def sum_quarter_distances(trial: Trial) -> Matrix:
    """Return each row's total distance to each cluster, by repeating rows per quarter."""
    X, labels, weights = trial.args
    quarters = (4 * weights).astype(int)
    return (
        sum_by_cluster(cdist(X, X.repeat(quarters, axis=0)), labels.repeat(quarters))
        / 4
    )


def predict_mean(compute: Callable[..., Iterable[Vector]]) -> Predictor:
    """Predict the weighted mean of any scores in `compute(trial, sums, sizes)`.

    `sums` and `sizes` are the correct total distances and weights of the clusters.
    """

    def predict(trial: Trial) -> Any:
        _X, labels, weights = trial.args
        scores = compute(
            trial, sum_quarter_distances(trial), np.bincount(labels, weights)
        )
        return select_match(trial, (np.average(s, weights=weights) for s in scores))

    return predict


def rescale_terms(
    trial: Trial, sums: Matrix, sizes: Any, a: Any = 1, b: Any = 1
) -> Vector:
    """Return the scores with a multiplied by `a` per row, and b by `b` per cluster."""
    labels = trial.args[1]
    is_own = labels[:, None] == np.arange(len(sizes))
    return silhouette(sums * np.where(is_own, np.c_[a], b), labels, sizes)


def exclude_whole_row(trial: Trial, sums: Matrix, sizes: Vector) -> Iterator[Vector]:
    _X, labels, weights = trial.args
    factors = np.where(
        is_singleton(labels), 0, (sizes[labels] - 1) / (sizes[labels] - weights)
    )
    scores = rescale_terms(trial, sums, sizes, a=factors)
    yield from (np.where(is_singleton(labels), s, scores) for s in (scores, 0, np.nan))


def count_itself(trial: Trial, sums: Matrix, sizes: Vector) -> Iterator[Vector]:
    labels = trial.args[1]
    scores = rescale_terms(trial, sums, sizes, a=1 - 1 / sizes[labels])
    yield from (np.where(sizes[labels] == 1, s, scores) for s in (0, 1))


def divide_by_row_counts(trial: Trial, sums: Matrix, sizes: Vector) -> Iterator[Vector]:
    labels = trial.args[1]
    counts = np.bincount(labels)
    a = ((sizes - 1) / np.maximum(counts - 1, 1))[labels]
    for factors in (a, sizes / counts), (a, 1), (1, sizes / counts):
        scores = rescale_terms(trial, sums, sizes, *factors)
        yield from (scores, scores * ~is_singleton(labels))


def leave_unweighted(trial: Trial, sums: Matrix, sizes: Any) -> Iterator[Vector]:
    """Yield scores whose a, b or both use plain sums, divided by rows or by weight."""
    X, labels, _weights = trial.args
    plain, counts = sum_by_cluster(cdist(X, X), labels), np.bincount(labels)
    is_own = labels[:, None] == np.arange(len(sizes))
    by_rows = plain * (sizes - is_own) / np.maximum(counts - is_own, 1)
    yield silhouette(plain, labels, sizes)
    for other, is_replaced in product((plain, by_rows), (is_own, ~is_own)):
        yield silhouette(np.where(is_replaced, other, sums), labels, sizes)


def pool_other_clusters(trial: Trial, sums: Matrix, sizes: Any) -> Iterator[Vector]:
    labels = trial.args[1]
    is_own = labels[:, None] == np.arange(len(sizes))
    b = sums.sum(axis=1, where=~is_own) / (sizes.sum() - sizes[labels])
    yield silhouette(np.where(is_own, sums, b[:, None] * sizes), labels, sizes)


def predict_final_mean(trial: Trial) -> Any:
    _X, labels, weights = trial.args
    sizes: Any = np.bincount(labels, weights)
    total = silhouette(sum_quarter_distances(trial), labels, sizes).sum()
    return select_match(trial, [total / len(labels), total / weights.sum()])


def predict_rounded_weights(convert: Callable[[Vector], Vector], trial: Trial) -> float:
    X, labels, weights = trial.args
    counts = convert(weights).astype(int)
    return compute_silhouettes(X.repeat(counts, axis=0), labels.repeat(counts)).mean()


MISTAKES = [
    Mistake(
        "weights_ignored",
        N_("the weights ignored"),
        N_(
            "This is the plain silhouette score. Each row must count `weights[i]` times."
        ),
        lambda X, labels, weights: compute_silhouettes(X, labels).mean(),
    ),
    Mistake(
        "last_step_only",
        N_("weights in the last mean only"),
        N_(
            "A heavy row also counts for more in the a and the b of every point, so "
            "those must be weighted means too."
        ),
        lambda X, labels, w: np.average(compute_silhouettes(X, labels), weights=w),
    ),
    Mistake(
        "rounded_weights",
        N_("the weights converted to integers"),
        N_(
            "A row cannot be repeated 1.5 times. Work out what the copies add to "
            "each sum and each size, and put the weight there."
        ),
        predicts=tuple(
            partial(predict_rounded_weights, convert)
            for convert in (np.floor, np.round, np.ceil, lambda w: w + 0.5)
        ),
    ),
    Mistake(
        "final_mean",
        N_("no weights in the last mean"),
        N_(
            "Each row's score is right. A row of weight 3 stands for three points"
            " with that score."
        ),
        predicts=predict_final_mean,
    ),
    Mistake(
        "final_divisor",
        N_("the weighted scores not divided by the total weight"),
        N_("The repeated table has as many points as the weights add up to."),
        predicts=tuple(
            lambda t, f=f: t.truth * f(t.args[2]) for f in (np.mean, np.sum)
        ),
    ),
    Mistake(
        "one_row_singleton",
        N_("every cluster of one row scored as a singleton"),
        N_(
            "A row of weight 2 is two points at distance 0. Only a total weight "
            "of 1 makes a singleton."
        ),
        predicts=predict_mean(
            lambda t, sums, sizes: [
                rescale_terms(t, sums, sizes) * ~is_singleton(t.args[1])
            ]
        ),
    ),
    Mistake(
        "singleton_score",
        N_("a singleton not scored 0"),
        N_("A cluster whose weights add up to 1 has no a, and its point scores 0."),
        predicts=predict_mean(
            lambda t, sums, sizes: (
                np.where(sizes[t.args[1]] == 1, score, rescale_terms(t, sums, sizes))
                for score in (1, np.nan)
            )
        ),
    ),
    Mistake(
        "whole_row_excluded",
        N_("all copies of a row left out of its a"),
        N_("A point excludes only itself. Its other copies count, at distance 0."),
        predicts=predict_mean(exclude_whole_row),
    ),
    Mistake(
        "self_counted",
        N_("the point itself counted in a"),
        N_(
            "A point excludes one copy, itself, from the total weight of its own "
            "cluster."
        ),
        predicts=predict_mean(count_itself),
    ),
    Mistake(
        "row_counts",
        N_("weighted sums divided by numbers of rows"),
        N_("A cluster's size is its total weight."),
        predicts=predict_mean(divide_by_row_counts),
    ),
    Mistake(
        "unweighted_distances",
        N_("distances added up without their weights"),
        N_(
            "In both a and b, the distance to a row counts as many times as its weight."
        ),
        predicts=predict_mean(leave_unweighted),
    ),
    Mistake(
        "pooled",
        N_("b averaged over all the other clusters"),
        N_(
            "Distant clusters then make b too large. Take the mean distance to "
            "each other cluster separately, and keep the smallest."
        ),
        predicts=predict_mean(pool_other_clusters),
    ),
    Mistake(
        "repeated_rows",
        N_("results that are right only for integer weights"),
        N_(
            "Check whether you repeat rows or round the weights. A weight such as 1.5 "
            "must go into the formula."
        ),
        shows=lambda trial: trial.ok == (trial.args[2].dtype.kind == "i"),
    ),
]
