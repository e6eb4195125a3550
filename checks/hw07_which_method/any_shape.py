"""Clusters of arbitrary shape among outliers, judged by accuracy."""

from collections.abc import Iterator
from functools import partial
from itertools import product
from typing import Any

import numpy as np

from tutorlib.algorithms.distances import euclidean
from tutorlib.checks.compare import as_labels
from tutorlib.checks.diagnosis import matches_prediction
from tutorlib.checks.exercise import Aspect, Case, Exercise, Mistake, Trial
from tutorlib.datasets import shapes
from tutorlib.i18n import N_
from tutorlib.numerics.neighbors import query_nearest_neighbors
from tutorlib.numerics.types import NOISE, Rng

from ._shared import (
    BLOCKS,
    assign_to_nearest_mean,
    draw_labels,
    expect_accuracy,
    have_same_clusters,
)

OUTLIER_GROUP_SIZE = 14  # points: more than the default graph's neighbours


def make_shape_case(rng: Rng, shape: shapes.Shape, outliers: int = 0) -> Case:
    """Rotate and scale `shape`, after adding `outliers` points that are not scored."""
    X, labels = shape
    scattered = (
        X.mean(axis=0) + rng.uniform(-1, 1, (outliers, 2)) * 2 * np.ptp(X, axis=0).max()
    )
    X, labels = np.vstack([X, scattered]), np.append(labels, np.full(outliers, NOISE))
    rotation, order = np.linalg.qr(rng.normal(size=(2, 2)))[0], rng.permutation(len(X))
    X, labels = X[order] @ rotation * 10 ** rng.uniform(-3, 4), labels[order]
    return Case(X, int(labels.max()) + 1, truth=(labels, X))


def generate_compact_cases(rng: Rng) -> Iterator[Case]:
    yield make_shape_case(rng, shapes.blobs(240, int(rng.integers(3, 6)), 0.55, 2, rng))
    yield make_shape_case(rng, shapes.unequal_blobs(300, rng))


def generate_curved_cases(rng: Rng) -> Iterator[Case]:
    yield make_shape_case(rng, shapes.moons(300, 0.04, rng))
    yield make_shape_case(rng, shapes.rings(300, 2, 0.04, rng))


def generate_scattered_outlier_cases(rng: Rng) -> Iterator[Case]:
    yield make_shape_case(rng, shapes.moons(360, 0.04, rng), 40)
    yield make_shape_case(rng, shapes.blobs(270, 3, 0.4, 2, rng), 30)


def generate_outlier_group_cases(rng: Rng) -> Iterator[Case]:
    for X, labels in shapes.rings(380, 2, 0.04, rng), shapes.blobs(380, 3, 0.5, 2, rng):
        centers = shapes.polar_to_cartesian(
            4 * np.ptp(X), rng.uniform(0, 6) + np.array([0, 2])
        )
        outlier_groups = shapes.add_noise(
            centers.repeat(OUTLIER_GROUP_SIZE, axis=0), 0.05, rng
        )
        yield make_shape_case(
            rng,
            (
                np.vstack([X, outlier_groups]),
                np.append(labels, [NOISE] * 2 * OUTLIER_GROUP_SIZE),
            ),
        )


def generate_large_cases(rng: Rng) -> Iterator[Case]:
    """Yield a table that is sorted by group, and ends with a group of 300 outliers."""
    X, labels = shapes.moons(11_700, 0.04, rng)
    X = np.vstack([X, rng.normal(9, 0.1, (300, 2))])
    case = make_shape_case(rng, (X, np.append(labels, [NOISE] * 300)))
    labels, X = case.truth
    order = np.argsort(-labels, kind="stable")
    yield Case(X[order], 2, truth=(labels[order], X[order]))


def judge_accuracy(trial: Trial) -> None:
    truth = trial.truth[0]
    actual = as_labels(trial.result, len(truth))
    expect_accuracy(actual[truth != NOISE], truth[truth != NOISE])


def predict_kmeans(uses_outliers: bool, trial: Trial) -> Any:
    """Run K-Means from the student's labels, on the outliers too if `uses_outliers`."""
    (X, k), rows = trial.args, (trial.truth[0] != NOISE) | uses_outliers
    labels = as_labels(trial.result, len(X))
    if len(set(labels[rows])) != k:
        return None
    nearest = assign_to_nearest_mean(X[rows], labels[rows])
    labels[rows] = np.unique(labels[rows])[nearest]
    return labels


def predict_outlier_cluster(trial: Trial) -> Any:
    """Predict `k` unions of connected groups, of which one holds outliers only."""
    truth = trial.truth[0]
    is_outlier, labels = truth == NOISE, as_labels(trial.result, len(truth))
    if (
        is_outlier.sum() != 2 * OUTLIER_GROUP_SIZE
    ):  # scattered outliers are inconclusive
        return trial.result if is_outlier.any() else truth
    for group in range(trial.args[1]):  # which groups are merged is arbitrary
        labels[truth == group] = np.median(labels[truth == group])
    has_own_cluster = set(labels[is_outlier]) - {NOISE, *labels[~is_outlier]}
    return labels if has_own_cluster and not trial.ok else None


def predict_dbscan_noise(eps: float, min_samples: int, trial: Trial) -> Any:
    """Return the mask of DBSCAN's noise points for `eps` and `min_samples`."""
    X = trial.args[0]
    if len(X) > 1000:  # the student may have taken a sample
        return trial.result
    is_near = euclidean(X, X) <= eps
    return ~is_near[is_near.sum(axis=1) >= min_samples].any(axis=0)


def has_false_noise(trial: Trial) -> bool:
    truth = trial.truth[0]
    return NOISE in as_labels(trial.result, len(truth))[truth != NOISE]


def raises_only_for_large_units(trial: Trial) -> bool:
    """Whether `trial` raised if its points are far apart, and not if they are close."""
    X = trial.args[0][:400]
    spacing = np.median(query_nearest_neighbors(X, X, 5)[0][:, -1])
    return bool(0.1 < spacing < 2 or (trial.outcome == "raised") == (spacing > 1))


EXERCISE = Exercise(
    "hw07.any_shape",
    "X, k",
    kind="apply",
    section="7.4",
    aspects=[
        Aspect(N_("Compact groups"), generate_compact_cases),
        Aspect(N_("Non-convex groups"), generate_curved_cases),
        Aspect(N_("Scattered outliers"), generate_scattered_outlier_cases),
        Aspect(N_("Small groups of outliers"), generate_outlier_group_cases, 3),
        Aspect(N_("12,000 points"), generate_large_cases),
    ],
    judge=judge_accuracy,
    same=have_same_clusters,
    mistakes=[
        Mistake(
            "kmeans",
            N_("convex clusters for every shape, as K-Means gives"),
            N_(
                "These groups are separated by empty space, not by straight boundaries. "
                "Check that your labels come from density or from a graph of near "
                "neighbours, and not from the nearest centre."
            ),
            shows=tuple(
                partial(
                    matches_prediction,
                    partial(predict_kmeans, uses_outliers),
                    have_same_clusters,
                )
                for uses_outliers in (True, False)
            ),
            section="7.1",
        ),
        Mistake(
            "clump_as_cluster",
            N_("a cluster made of outliers"),
            N_(
                "If a small distant group takes one of the k clusters, too few are left for "
                "the real groups. Check that small groups are set aside before clustering."
            ),
            shows=partial(
                matches_prediction, predict_outlier_cluster, have_same_clusters
            ),
        ),
        Mistake(
            "fixed_eps",
            N_("noise labels that match a fixed radius for every table"),
            N_(
                "The unit is unknown. Check that each radius, such as DBSCAN's `eps`, "
                "comes from the distances to near neighbours in `X`."
            ),
            predicts=tuple(
                partial(predict_dbscan_noise, *pair)
                for pair in product([0.1, 0.15, 0.2, 0.25, 0.3, 0.5, 1], [5, 8, 10])
            ),
            same=lambda result, mask: np.array_equal(np.equal(result, NOISE), mask),
        ),
        Mistake(
            "left_as_noise",
            N_("points of the real groups labelled -1"),
            N_(
                "Such points count as wrong. Check that the radius follows the unit "
                "and suits the sparsest group, and let `extend` label what was set "
                "aside."
            ),
            shows=lambda trial: trial.ok or has_false_noise(trial),
        ),
        Mistake(
            "large_units",
            N_("an exception only when the coordinates of `X` have a large scale"),
            N_(
                "Check for a fixed radius: at that scale, it makes every point noise. "
                "Derive the radius from the distances to near neighbours in `X`."
            ),
            shows=raises_only_for_large_units,
        ),
    ],
    blocks=BLOCKS,
    picture=draw_labels,
)
