"""The two steps of an iteration of K-Means: assignment and update."""

import numpy as np

from ..numerics.center_distances import argmin_and_min, center_distances
from ..numerics.chunking import in_blocks
from ..numerics.cluster_sums import cluster_sums
from ..numerics.rounding import guard_rounding
from ..numerics.types import Labels, Points, Vector


@in_blocks
def nearest_center(
    X: Points, centers: Points, metric: str = "sqeuclidean"
) -> tuple[Labels, Vector]:
    """Return the nearest of `centers` to each row of `X`, and the distance."""
    distances = center_distances(centers, X, metric)  # shape (k, n)
    labels, errors = argmin_and_min(distances)  # of each column
    return labels, errors


@guard_rounding
def cluster_means(X: Points, labels: Labels, centers: Points) -> Points:
    """Return the mean of each cluster. An empty cluster keeps its centre."""
    sums = cluster_sums(X, labels, len(centers))
    sizes = np.bincount(labels, minlength=len(centers))[:, None]
    return np.divide(sums, sizes, out=centers.astype(float), where=sizes > 0)


def cluster_medians(X: Points, labels: Labels, centers: Points) -> Points:
    """Return each cluster's median in each feature, or its centre if empty."""
    medians = centers.astype(float)
    for cluster in np.flatnonzero(np.bincount(labels)):
        medians[cluster] = np.median(X[labels == cluster], axis=0)
    return medians


def fill_empty_clusters(labels: Labels, errors: Vector, k: int) -> Labels:
    """Move the points with the largest `errors` into the empty clusters."""
    sizes = np.bincount(labels, minlength=k)
    if np.count_nonzero(sizes) == k:
        return labels
    empty = np.flatnonzero(sizes == 0)
    farthest = np.argsort(-errors, kind="stable")[: len(empty)]
    farthest = farthest[errors[farthest] > 0]  # an error of 0 cannot decrease
    labels = labels.copy()
    labels[farthest] = empty[: len(farthest)]
    return labels
