"""K-Means by Hamerly's algorithm (2010): Lloyd's steps, with fewer distances computed.

A point's margin is a lower bound on its distance to the second nearest centre minus its
distance to the nearest. While the margin is positive, its label cannot change. (Hamerly
stores the two bounds separately; the test needs only their difference.)
"""

from collections.abc import Iterator

import numpy as np

from ..numerics.center_distances import nearest_with_margin
from ..numerics.cluster_sums import RunningSums, squared_errors
from ..numerics.types import Points, Vector
from .centers import fill_empty_clusters
from .kmeans import Assigned, Moved, Step, Stopped, stop_reason


def hamerly(
    X: Points, centers: Points, max_iter: int, tol: float, min_mse: float
) -> Iterator[Step]:
    """Yield the steps of `lloyd`, but skip points with a positive margin."""
    labels, margins = np.zeros(len(X), dtype=np.intp), np.zeros(len(X))
    sums, shift = RunningSums(X, len(centers)), np.inf
    for n_iter in range(max_iter + 1):
        labels, stale = labels.copy(), np.flatnonzero(margins <= 0)
        labels[stale], margins[stale] = nearest_with_margin(X, stale, centers)
        sse = sums.compute_sse(labels, centers)
        yield Assigned(centers, labels, sse)

        mse = sse / len(X)
        if reason := stop_reason(n_iter, max_iter, shift, tol, mse, min_mse):
            yield Stopped(centers, labels, sse, n_iter, reason)
            return

        if 0 in sums.sizes:
            errors = squared_errors(X, labels, centers)
            labels = fill_empty_clusters(labels, errors, len(centers))
        previous_centers, centers = centers, sums.compute_means(labels, centers)
        shift = ((centers - previous_centers) ** 2).sum()
        margins -= max_margin_decrease(previous_centers, centers)[labels]
        yield Moved(centers, labels)


def max_margin_decrease(previous_centers: Points, centers: Points) -> Vector:
    """Return, for each cluster, the most that its margins can shrink."""
    own_moves = np.sqrt(((centers - previous_centers) ** 2).sum(axis=1))
    *_, second_largest, largest = sorted([0, *own_moves.tolist()])
    other_moves = np.where(own_moves == largest, second_largest, largest)
    return own_moves + other_moves  # by the triangle inequality
