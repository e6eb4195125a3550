"""Inputs and references that several exercises of homework 2 use."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from tutorlib.algorithms.choosing_k import first_good_gap, gap_statistic
from tutorlib.algorithms.distances import euclidean, standardize
from tutorlib.algorithms.scores import compute_squared_errors
from tutorlib.algorithms.silhouette import silhouette
from tutorlib.checks.exercise import Trial
from tutorlib.checks.pictures import get_incorrect_rows, points, values_picture
from tutorlib.checks.scaling import generate_rescaled
from tutorlib.numerics.scaling import rescale_columns
from tutorlib.numerics.types import Labels, Matrix, Points, Rng, Vector

BANNED_LIBRARIES = ["tutorlib", "sklearn"]
ALLOWED_FUNCTIONS = ["tutorlib.estimators.distances.pairwise_distances"]


def sample_clusters(rng: Rng, sizes: list[int], d: int) -> tuple[Points, Labels]:
    """Draw shuffled, overlapping clusters of `sizes` with `d` features, to one decimal."""
    labels = rng.permutation(np.repeat(np.arange(len(sizes)), sizes))
    centers = rng.uniform(0, 3, (len(sizes), d)) + 4 * np.arange(len(sizes))[:, None]
    return (centers[labels] + rng.normal(0, 2, (len(labels), d))).round(1), labels


def generate_multicluster_cases(rng: Rng) -> Iterator[Any]:
    shapes = [([2, 3, 2], 1), ([9, 4, 12], 2), ([6, 11, 3, 8, 12], 4)]
    return (sample_clusters(rng, *shape) for shape in shapes)


def generate_varied_cases(rng: Rng) -> Iterator[Any]:
    """Yield ordinary clusters, then other units, duplicates and twelve clusters."""
    yield from generate_multicluster_cases(rng)
    X, labels = sample_clusters(rng, [3, 2, 3], 2)
    yield from ((each, labels) for (each,) in generate_rescaled(X))
    # Cluster 0 is two identical points, and cluster 2 has one duplicate.
    grid = np.array([[0, 0], [7, 1], [0, 0], [3, 5], [9, 2], [3, 5], [4, 9]])
    yield rng.integers(9) + grid, np.array([0, 1, 0, 2, 1, 2, 2])
    yield sample_clusters(rng, [2] * 11 + [130], 1)


def compute_z_scores(X: Points) -> Points:
    return standardize(rescale_columns(X))


def compute_point_errors(X: Any, labels: Any) -> Vector:
    return compute_squared_errors(np.asarray(X, dtype=float), np.asarray(labels))[1]


def compute_sse(X: Any, labels: Any) -> float:
    return float(compute_point_errors(X, labels).sum())


def sum_by_cluster(D: Matrix, labels: Labels) -> Matrix:
    return D @ np.eye(labels.max() + 1)[labels]


def compute_silhouettes(X: Any, labels: Any, power: int = 1) -> Vector:
    """Return the silhouettes of `labels`, with the distances of `X` raised to `power`."""
    X, labels = np.asarray(X, dtype=float), np.asarray(labels)
    distance_sums = sum_by_cluster(euclidean(X, X) ** power, labels)
    return silhouette(distance_sums, labels, np.bincount(labels))


def is_singleton(labels: Labels) -> np.ndarray:
    return np.bincount(labels)[labels] == 1


def compute_gap(observed: Any, references: Any) -> tuple[Vector, Vector]:
    return gap_statistic(np.asarray(observed), np.asarray(references))


def select_k(ks: Any, gap: Any, error: Any) -> int:
    return first_good_gap(np.asarray(ks), np.asarray(gap), np.asarray(error))


def draw_scored_clusters(trial: Trial) -> list[Any]:
    """Draw the input clusters of `trial`, then the scores if there is one per point."""
    marked = get_incorrect_rows(trial) if np.ndim(trial.expected) else ()
    return [points(*trial.args, marked=marked), *values_picture(trial)]


BLOCKS: dict[str, Callable[..., Any]] = {
    "sse": compute_sse,
    "silhouettes": compute_silhouettes,
    "gap_curve": compute_gap,
    "pick_k": select_k,
}
