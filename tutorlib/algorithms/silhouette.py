"""Rousseeuw's silhouette coefficient."""

import numpy as np

from ..numerics.scaling import divide_or_zero
from ..numerics.types import Indices, Labels, Matrix, Vector


def silhouette(distance_sums: Matrix, labels: Labels, sizes: Indices) -> Vector:
    """Return each point's silhouette, given its label and the cluster `sizes`.

    `distance_sums[i, c]` is the total distance from point i to cluster c.
    """
    own_cluster = np.arange(len(labels)), labels  # entries [i, labels[i]]
    a = divide_or_zero(distance_sums[own_cluster], sizes[labels] - 1)

    mean_distances = distance_sums / sizes
    mean_distances[own_cluster] = np.inf
    b = mean_distances.min(axis=1)  # the nearest other cluster

    s = divide_or_zero(b - a, np.maximum(a, b))
    return np.where(sizes[labels] > 1, s, 0)  # a singleton scores 0
