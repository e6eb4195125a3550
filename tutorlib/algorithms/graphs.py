"""Similarity graphs: one node per point, and edge weights that measure similarity."""

import numpy as np
from scipy.sparse import csr_array
from scipy.spatial.distance import cdist

from ..numerics.graph_operations import build_adjacency, find_first_occurrences
from ..numerics.neighbors import find_nearest_neighbors
from ..numerics.types import Matrix, Points

DECAY = 8.0  # the smallest directed weight of the adaptive graph is exp(-DECAY)


def gaussian_graph(X: Points, gamma: float) -> Matrix:
    """Connect every pair of rows of `X`, weighted by the RBF kernel."""
    W = np.exp(-gamma * cdist(X, X, "sqeuclidean"))
    np.fill_diagonal(W, 0)  # no self-loops
    return W


def neighbor_graph(X: Points, n_neighbors: int) -> csr_array:
    """Connect each row of `X` to its `n_neighbors - 1` nearest other rows."""
    _, neighbors = find_nearest_neighbors(X, n_neighbors - 1)
    nodes = np.arange(len(X))[:, None]  # A[i, j] is 1 if j is in neighbors[i]
    A = build_adjacency(len(X), nodes, neighbors, weights=1.0)  # directed
    return (A + A.T) / 2  # 1 if mutual, 1/2 if one-sided


def adaptive_graph(X: Points, n_neighbors: int) -> csr_array:
    """Return the `n_neighbors` graph of `X`, with RBF weights on a local scale.

    Duplicate rows would fill each other's neighbour lists, so each is connected only
    to its first occurrence, with weight 1.
    """
    first = find_first_occurrences(X)
    is_first = first == np.arange(len(X))
    nodes, duplicates = np.flatnonzero(is_first), np.flatnonzero(~is_first)
    k = min(n_neighbors, len(nodes)) - 1
    distances, neighbors = find_nearest_neighbors(X[nodes], k)
    # The scale is the neighbours' mean k-distance, so an outlier's edges are weak.
    scales = distances[:, -1:][neighbors].sum(axis=1) / max(k, 1)
    ratios = np.divide(
        distances, scales, np.ones(distances.shape), where=distances < scales
    )
    weights = np.exp(-DECAY * ratios**2)
    A = build_adjacency(len(X), nodes[:, None], nodes[neighbors], weights)
    A += build_adjacency(len(X), duplicates, first[duplicates], weights=2.0)
    return (A + A.T) / 2


def estimate_gamma(X: Points) -> float:
    """Return a gamma whose RBF kernel spans the near neighbours of a typical row of `X`.

    It is lowered if the most isolated point would otherwise be disconnected.
    """
    distinct = X[np.unique(find_first_occurrences(X))]
    if len(distinct) == 1:
        return 1.0
    distances, _ = find_nearest_neighbors(distinct, min(7, len(distinct) // 3 or 1))
    typical, largest = np.quantile(distances[:, -1], 0.75), distances[:, :3].max()
    return float(1 / max(typical**2 / 3.5, largest**2 / 10, np.finfo(float).tiny))
