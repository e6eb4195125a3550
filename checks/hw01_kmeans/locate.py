"""Cluster centres that are robust to outliers."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist

from tutorlib.algorithms.centers import cluster_medians
from tutorlib.checks.compare import as_array, as_indices, results_match
from tutorlib.checks.exercise import Aspect, Case, Exercise, Mistake, Trial, Wrong
from tutorlib.checks.predictions import Predictor, select_match
from tutorlib.datasets.shapes import polar_to_cartesian, sample_separated_centers
from tutorlib.i18n import N_, _
from tutorlib.numerics.types import Points, Rng

from . import _shared as reference
from ._shared import draw_true_and_actual, get_blocks, sample_groups

MAX_DISTANCE = 0.6  # from each beacon to the nearest returned position


def sample_readings(rng: Rng, centers: Points, outlier_count: int) -> Case:
    """Return 40 readings about each of `centers`, and `outlier_count` faulty ones.

    All are shifted by one random offset.
    """
    centers = centers + rng.uniform(-60, 60, 2)
    angles = rng.uniform(0, 7) + np.linspace(0, 4, outlier_count)
    outliers = centers.mean(axis=0) + polar_to_cartesian(
        rng.uniform(30, 40, outlier_count), angles
    )
    X = np.vstack([sample_groups(centers, 40, 0.4, rng), outliers])
    return Case(rng.permutation(X).round(2), len(centers), truth=centers)


def generate_clean_readings(rng: Rng) -> Iterator[Case]:
    # One beacon is apart from the rest, so trimming a fixed fraction discards it.
    centers = sample_separated_centers(6, 2, 6, rng)
    outer_center = centers[centers[:, 0].argmax()] + [10, 0]
    yield sample_readings(rng, np.vstack([centers, outer_center]), 0)


def generate_faulty_readings(rng: Rng) -> Iterator[Case]:
    return (
        sample_readings(rng, sample_separated_centers(k, 2, 6, rng), outlier_count)
        for k, outlier_count in [(1, 3), (2, 4), (3, 6), (4, 6)]
    )


def judge_positions(trial: Trial) -> None:
    centers = as_array(trial.result, trial.truth.shape)
    distances = cdist(trial.truth, centers).min(axis=1)
    if distances.max() > MAX_DISTANCE:
        message = _(
            "The beacon at ({x:.1f}, {y:.1f}) is {miss:.2f} from your nearest centre, "
            "and {near} is allowed."
        )
        x, y = trial.truth[distances.argmax()]
        raise Wrong(message.format(x=x, y=y, miss=distances.max(), near=MAX_DISTANCE))


def predict_from_own_start(*methods: Callable[[Points, Points], Points]) -> Predictor:
    """Predict any `method(X, centers)`, started from the returned `centers`.

    A converged run returns its own start, whichever initialisation led to it.
    """

    def predict(trial: Trial) -> Any:
        X, centers = trial.args[0], as_array(trial.result, trial.truth.shape)
        return select_match(trial, (method(X, centers) for method in methods))

    return predict


def update_means(X: Points, centers: Points) -> Points:
    return reference.means(X, reference.nearest(X, centers), centers)


def update_medians(metric: Any, X: Points, centers: Points) -> Points:
    return cluster_medians(X, cdist(X, centers, metric).argmin(axis=1), centers)


def compute_kmeans_medians(X: Points, centers: Points) -> Points:
    labels = reference.nearest(X, reference.lloyd(X, centers, 100)[-1])
    return cluster_medians(X, labels, centers)


def update_medoids(metric: Any, X: Points, centers: Points) -> Points:
    """Move each centre to the point of its cluster with the least total `metric`."""
    labels = reference.nearest(X, centers)
    clusters = (X[labels == j] for j in range(len(centers)))
    updated = []
    for center, cluster in zip(centers, clusters):
        candidates = np.vstack([cluster[cdist([center], cluster).argmin()], cluster])
        updated.append(
            candidates[cdist(candidates, cluster, metric).sum(axis=1).argmin()]
        )
    return np.array(updated)


def predict_indices(trial: Trial) -> Any:
    """Predict the row indices of medoids, one for each beacon."""
    X, k = trial.args
    if k == 1 and trial.ok:  # an answer may treat one beacon separately
        return trial.result
    rows = as_indices(trial.result, len(X), k)
    medoids = update_medoids("euclidean", X, X[rows])
    return select_match(trial, [medoids], lambda _result, m: results_match(X[rows], m))


EXERCISE = Exercise(
    "hw01.locate",
    "X, k",
    kind="apply",
    section="1.12",
    aspects=[
        Aspect(N_("Clean readings"), generate_clean_readings),
        Aspect(N_("Faulty readings"), generate_faulty_readings, 3),
    ],
    judge=judge_positions,
    mistakes=[
        Mistake(
            "dragged",
            N_(
                "centres that are the means of their clusters, faulty readings included"
            ),
            N_(
                "A point 30 away adds 900 to the SSE, so K-Means shifts a centre towards "
                "it or gives it a centre of its own. Choose a method that does not square "
                "the distances."
            ),
            predicts=predict_from_own_start(update_means),
            section="1.8",
        ),
        Mistake(
            "stuck",
            N_("the medians of clusters that are not the beacons"),
            N_(
                "Medians are robust, but only within the clusters that they are "
                "given. K-Means can give faulty readings a cluster of their own, and "
                "so can a poor initialisation. Cluster with plain distances, and keep"
                " the best of many runs."
            ),
            predicts=predict_from_own_start(
                partial(update_medians, "cityblock"),
                partial(update_medians, "euclidean"),
                compute_kmeans_medians,
            ),
            section="1.4",
        ),
        Mistake(
            "squared_medoids",
            N_("medoids that minimise squared distances"),
            N_(
                "Squaring lets one faulty reading outweigh hundreds of good ones, as "
                "in K-Means. Use plain distances."
            ),
            predicts=predict_from_own_start(partial(update_medoids, "sqeuclidean")),
        ),
        Mistake(
            "stuck_medoids",
            N_("the medoids of clusters that are not the beacons"),
            N_(
                "Each result is the medoid of its own cluster, but some beacon is "
                "missed. Check that your search can move a medoid to another group, as"
                " the swaps of PAM can, and that it runs until nothing improves."
            ),
            predicts=predict_from_own_start(partial(update_medoids, "euclidean")),
        ),
        Mistake(
            "indices",
            N_("row indices in place of positions"),
            N_("These are the indices of the medoids. Return their rows of `X`."),
            predicts=predict_indices,
        ),
    ],
    seconds=20,
    # An answer that depends on its initialisation should fail in practice, not in grading.
    practice_rounds=6,
    blocks=get_blocks(),
    picture=lambda trial: draw_true_and_actual(trial, trial.result),
)
