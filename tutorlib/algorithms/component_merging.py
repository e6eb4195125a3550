"""Connect the components of a similarity graph along a minimum spanning tree."""

import numpy as np
from scipy.sparse import csr_array

from ..numerics.graph_operations import build_adjacency, label_components
from ..numerics.neighbors import query_nearest_neighbors
from ..numerics.types import Indices, Labels, Points, Vector
from .graphs import DECAY

SAMPLE_SIZE = 2000  # points from which the distances between components are estimated


def merge_components(W: csr_array, X: Points, max_components: int) -> csr_array:
    """Add weak edges between the nearest components of `W` until `max_components` remain.

    The eigenvectors do not show which components are close, but the points `X` do.
    """
    components = label_components(W)
    n_merges = components.max() + 1 - max_components
    if n_merges <= 0:
        return W
    sample = np.random.default_rng(0).permutation(len(X))[:SAMPLE_SIZE]
    nodes = np.union1d(sample, np.unique(components, return_index=True)[1])
    lengths = find_spanning_edges(X[nodes], components[nodes])
    sources, targets = nodes[sorted(lengths, key=lengths.__getitem__)[:n_merges]].T
    A = build_adjacency(len(X), sources, targets, np.exp(-DECAY))
    return W + (A + A.T) / 2


def find_spanning_edges(X: Points, components: Labels) -> dict[tuple[int, int], float]:
    """Return the minimum spanning tree of `components` as {edge: length}, by Borůvka."""
    lengths = {}
    while components.any():
        distances, targets = find_external_neighbors(X, components)
        order = distances.argsort(kind="stable")
        sources = order[np.sort(np.unique(components[order], return_index=True)[1])]
        roots = np.arange(components.max() + 1)
        for i, j in zip(sources, targets[sources]):
            source_root, target_root = roots[components[i]], roots[components[j]]
            if source_root != target_root:
                roots[roots == source_root], lengths[i, j] = target_root, distances[i]
        components = np.unique(roots, return_inverse=True)[1][components]
    return lengths


def find_external_neighbors(X: Points, components: Labels) -> tuple[Vector, Indices]:
    """Return the distance and index of each point's nearest point in another component."""
    distances, neighbors = np.full(len(X), np.inf), np.zeros(len(X), dtype=np.intp)
    # Two labels differ in at least one bit, so one bipartition per bit covers all pairs.
    for bit in range(int(components.max()).bit_length()):
        has_bit = (components >> bit) % 2 == 1
        for is_query in has_bit, ~has_bit:
            queries, others = np.flatnonzero(is_query), np.flatnonzero(~is_query)
            lengths, positions = query_nearest_neighbors(X[others], X[queries], 1)
            is_closer = lengths[:, 0] < distances[queries]
            distances[queries[is_closer]] = lengths[is_closer, 0]
            neighbors[queries[is_closer]] = others[positions[is_closer, 0]]
    return distances, neighbors
