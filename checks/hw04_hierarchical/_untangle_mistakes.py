"""The known mistakes of `untangle`."""

from functools import lru_cache, partial

import numpy as np

from tutorlib.algorithms.distances import euclidean
from tutorlib.algorithms.trees import cut_at_threshold, cut_tree
from tutorlib.checks.compare import as_labels
from tutorlib.checks.exercise import Mistake, Trial
from tutorlib.i18n import N_
from tutorlib.numerics.types import NOISE, Labels, Matrix, Points

from ._shared import build_tree

COMMON_HEIGHTS = (0.05, 0.1, 0.12, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5, 1, 1.5, 2)


def read_inlier_labels(trial: Trial) -> tuple[Labels, Labels]:
    """Return the returned and the true labels of the points that are not outliers."""
    is_inlier = trial.truth != NOISE
    return as_labels(trial.result, len(is_inlier))[is_inlier], trial.truth[is_inlier]


def has_pure_fragments(trial: Trial) -> bool:
    """Whether `trial` passes, or has more than k clusters, each within one shape."""
    labels, truth = read_inlier_labels(trial)
    return trial.ok or len(set(zip(labels, truth))) == len(set(labels)) > trial.args[1]


@lru_cache(maxsize=16)
def build_tree_from_bytes(coordinates: bytes, method: str) -> Matrix:
    return build_tree(np.frombuffer(coordinates).reshape(-1, 2), method)


def get_tree(X: Points, method: str) -> Matrix:
    """Return the tree of `X` by `method`, from a cache, as many mistakes cut it."""
    return build_tree_from_bytes(X.tobytes(), method)


def count_clusters(trial: Trial) -> int:
    """Return the number of clusters returned, limited so that a match is not trivial."""
    labels = as_labels(trial.result)
    return min(max(len(set(labels)), 2), len(labels) // 10)


def predict_fixed_count(trial: Trial, extra_count: int) -> Labels:
    X, k = trial.args
    return cut_tree(get_tree(X, "single"), k + extra_count)


def predict_first_cut(trial: Trial, min_size: int) -> Labels:
    """Return the highest cut that has k clusters of at least `min_size` points."""
    cuts = (predict_fixed_count(trial, count) for count in range(len(trial.truth)))
    k = trial.args[1]
    return next(cut for cut in cuts if (np.bincount(cut) >= min_size).sum() >= k)


def predict_fixed_height(trial: Trial, height: float) -> Labels:
    Z = get_tree(trial.args[0], "single")
    return cut_at_threshold(Z, Z[:, 2], height)


def predict_linkage(trial: Trial, method: str) -> Labels:
    return cut_tree(get_tree(trial.args[0], method), count_clusters(trial))


def predict_nearest_means(trial: Trial) -> Labels:
    """Run one K-Means iteration from the returned clusters."""
    X, labels = trial.args[0], np.unique(trial.result, return_inverse=True)[1]
    means = [X[labels == label].mean(axis=0) for label in range(count_clusters(trial))]
    return euclidean(X, np.array(means)).argmin(axis=1)


MISTAKES = [
    Mistake(
        "strays_as_clusters",
        N_("clusters spent on outliers"),
        N_(
            "The linkage is right, but outliers merge last, so the top of the tree "
            "only separates them. Look at the cluster sizes, and cut lower."
        ),
        lambda X, k: cut_tree(get_tree(X, "single"), k),
    ),
    Mistake(
        "ward",
        N_("Ward's linkage"),
        N_("Ward prefers spherical clusters. Which linkage can follow a curve?"),
        lambda X, k: cut_tree(get_tree(X, "ward"), k),
    ),
    Mistake(
        "fixed_count",
        N_("a fixed number of extra clusters"),
        N_(
            "The linkage is right, but the number of outliers varies. Too few extra "
            "clusters leave shapes merged, and too many split them. Choose the cut "
            "by the cluster sizes."
        ),
        predicts=tuple(
            partial(predict_fixed_count, extra_count=count) for count in range(1, 21)
        ),
    ),
    Mistake(
        "outliers_as_shape",
        N_("a few outliers counted as a shape"),
        N_(
            "Outliers can lie close together. A shape has at least 50 points, so "
            "require a larger size before you stop."
        ),
        predicts=partial(predict_first_cut, min_size=2),
    ),
    Mistake(
        "fixed_height",
        N_("a cut at a fixed height"),
        N_(
            "The unit of length is unknown, so no fixed height suits every input. "
            "Choose the cut by the cluster sizes."
        ),
        predicts=tuple(
            partial(predict_fixed_height, height=height) for height in COMMON_HEIGHTS
        ),
    ),
    Mistake(
        "compact_linkage",
        N_("a linkage that prefers compact clusters"),
        N_(
            "This linkage considers distant points of two clusters too, so it cuts "
            "across a long shape. Which linkage can follow a curve?"
        ),
        predicts=tuple(
            partial(predict_linkage, method=method)
            for method in ("complete", "average", "ward", "centroid")
        ),
    ),
    Mistake(
        "kmeans",
        N_("each point assigned to the nearest cluster mean"),
        N_(
            "That gives convex clusters, as K-Means does, and these shapes are not "
            "convex. Use a linkage that can follow a curve."
        ),
        predicts=predict_nearest_means,
    ),
    Mistake(
        "in_pieces",
        N_("shapes cut into pieces"),
        N_(
            "No cluster mixes two shapes, but a shape is divided among several "
            "clusters. Check where you cut: the number of outliers varies, and k large"
            " clusters are enough."
        ),
        shows=has_pure_fragments,
    ),
]
