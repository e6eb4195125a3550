"""K-Medians: Lloyd's iteration, with the Manhattan distance and the median."""

from collections.abc import Iterator

import numpy as np

from ..numerics.types import Points
from .centers import cluster_medians, fill_empty_clusters, nearest_center
from .kmeans import Assigned, Moved, Reason, Step, Stopped


def kmedians(X: Points, centers: Points, max_iter: int = 300) -> Iterator[Step]:
    """Assign by Manhattan distance and update `centers` to medians, in turn."""
    converged = False

    for n_iter in range(max_iter + 1):
        labels, errors = nearest_center(X, centers, "cityblock")
        yield Assigned(centers, labels, errors.sum())

        if converged or n_iter == max_iter:
            reason: Reason = "still" if converged else "max_iter"
            yield Stopped(centers, labels, errors.sum(), n_iter, reason)
            return

        labels = fill_empty_clusters(labels, errors, len(centers))
        previous_centers, centers = centers, cluster_medians(X, labels, centers)
        converged = np.array_equal(centers, previous_centers)
        yield Moved(centers, labels)
