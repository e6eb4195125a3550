"""The known mistakes of `silhouettes`."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist

from tutorlib.checks.exercise import Mistake, Trial
from tutorlib.checks.predictions import Predictor
from tutorlib.i18n import N_
from tutorlib.numerics.types import Labels, Matrix, Points, Vector

from ._shared import compute_silhouettes, is_singleton, sum_by_cluster


class Terms:
    """The distances of each row of `X` to the clusters `labels`, and the correct a and b."""

    def __init__(self, X: Points, labels: Labels) -> None:
        self.D, self.sizes = cdist(X, X), np.bincount(labels)
        self.is_same = labels[:, None] == labels
        self.is_own = labels[:, None] == np.arange(len(self.sizes))
        self.sums = sum_by_cluster(self.D, labels)
        self.means = self.sums / self.sizes
        self.to_centers = cdist(X, sum_by_cluster(X.T, labels).T / self.sizes[:, None])
        self.a = self.sums[self.is_own] / (self.sizes[labels] - 1)
        self.b = self.find_nearest(self.means)

    def find_nearest(self, distances: Matrix) -> Vector:
        """Return each row's minimum of `distances` over the other clusters."""
        return np.where(self.is_own, np.inf, distances).min(axis=1)

    def score(self, a: Any = None, b: Any = None) -> Vector:
        """Return the silhouettes, with `a` or `b` in place of the correct term."""
        a, b = self.a if a is None else a, self.b if b is None else b
        return (b - a) / np.maximum(a, b)


def predict_scores(*formulas: Callable[[Terms], Vector]) -> tuple[Predictor, ...]:
    """Predict each `formula(terms)`, however the answer treats a singleton."""

    def predict(formula: Callable[[Terms], Vector], trial: Trial) -> Any:
        singletons = is_singleton(trial.args[1])
        if trial.error and singletons.any():
            return trial.result
        return np.where(singletons, trial.result, formula(Terms(*trial.args)))

    return tuple(partial(predict, formula) for formula in formulas)


MISTAKES = [
    Mistake(
        "singleton_one",
        N_("a singleton scored 1"),
        N_(
            "A singleton has no other point in its cluster, so a is undefined. "
            "Taking a = 0 would reward splitting off single points. Give it the "
            "score 0."
        ),
        lambda X, labels: np.where(
            is_singleton(labels), 1, compute_silhouettes(X, labels)
        ),
    ),
    Mistake(
        "singleton_nan",
        N_("no finite score for a singleton"),
        N_(
            "A singleton has no other point in its cluster, so a is 0 / 0. Test for "
            "that case first, and give it the score 0."
        ),
        lambda X, labels: np.where(
            is_singleton(labels), np.nan, compute_silhouettes(X, labels)
        ),
    ),
    Mistake(
        "self_counted",
        N_("the point itself counted in a"),
        N_(
            "Its distance of 0 from itself makes a too small. Divide the total by "
            "the size of its cluster minus 1."
        ),
        predicts=predict_scores(lambda t: t.score(a=t.means[t.is_own])),
    ),
    Mistake(
        "pooled",
        N_("b averaged over all the other clusters"),
        N_(
            "Distant clusters then make b too large. Take the mean distance to each "
            "other cluster separately, and keep the smallest."
        ),
        predicts=predict_scores(
            lambda t: t.score(b=t.D.mean(axis=1, where=~t.is_same)),
            lambda t: t.score(b=t.means.mean(axis=1, where=~t.is_own)),
        ),
    ),
    Mistake(
        "nearest_point",
        N_("b measured to a single point"),
        N_(
            "b is the mean distance to all the points of the nearest other cluster, "
            "not the distance to the nearest point of another cluster."
        ),
        predicts=predict_scores(
            lambda t: t.score(b=np.where(t.is_same, np.inf, t.D).min(axis=1))
        ),
    ),
    Mistake(
        "squared",
        N_("squared distances"),
        N_("Unlike the SSE, the silhouette averages plain distances. Take the root."),
        lambda X, labels: compute_silhouettes(X, labels, power=2),
    ),
    Mistake(
        "farthest_cluster",
        N_("b measured to the farthest cluster"),
        N_("b is the smallest of the mean distances to the other clusters."),
        predicts=predict_scores(lambda t: t.score(b=-t.find_nearest(-t.means))),
    ),
    Mistake(
        "own_cluster_in_b",
        N_("the point's own cluster counted in b"),
        N_("Take the minimum over the other clusters only."),
        predicts=predict_scores(
            lambda t: t.score(b=t.means.min(axis=1)),
            lambda t: t.score(b=np.minimum(t.a, t.b)),
        ),
    ),
    Mistake(
        "b_too_few",
        N_("b divided by a cluster's size minus 1"),
        N_("Only the point's own cluster has a member to leave out."),
        predicts=lambda t: (
            t.result
            if is_singleton(t.args[1]).any()
            else (terms := Terms(*t.args)).score(
                b=terms.find_nearest(terms.sums / (terms.sizes - 1))
            )
        ),
    ),
    Mistake(
        "centers",
        N_("distances to cluster means"),
        N_(
            "The distance to a mean is not the mean of the distances. Average the"
            " distances to the points themselves."
        ),
        predicts=predict_scores(
            lambda t: t.score(b=t.find_nearest(t.to_centers)),
            lambda t: t.score(t.to_centers[t.is_own], t.find_nearest(t.to_centers)),
        ),
    ),
    Mistake(
        "zeros_dropped",
        N_("every distance of 0 left out of a"),
        N_(
            "A duplicate of the point is another point, at distance 0. Leave out "
            "only the point itself."
        ),
        predicts=predict_scores(
            lambda t: t.score(a=t.D.mean(axis=1, where=t.is_same & (t.D > 0)))
        ),
    ),
    Mistake(
        "sign",
        N_("a and b swapped"),
        N_("A point that fits its cluster has a small a, and must score near 1."),
        predicts=predict_scores(lambda t: -t.score()),
    ),
    Mistake(
        "wrong_divisor",
        N_("b - a divided by something other than max(a, b)"),
        N_(
            "Divide by the larger of this point's own a and b, which keeps the "
            "score between -1 and 1."
        ),
        predicts=predict_scores(
            lambda t: 1 - t.a / t.b,
            lambda t: (t.b - t.a) / (t.a + t.b),
            lambda t: (t.b - t.a) / np.minimum(t.a, t.b),
        ),
    ),
    Mistake(
        "by_cluster",
        N_("scores listed cluster by cluster"),
        N_(
            "Entry i must belong to row i of `X`. Write each score at the index "
            "of its point."
        ),
        lambda X, labels: compute_silhouettes(X, labels)[labels.argsort(kind="stable")],
    ),
    Mistake(
        "mean",
        N_("the mean of the scores"),
        N_("Return one score for each point."),
        lambda X, labels: compute_silhouettes(X, labels).mean(),
    ),
]
