"""The distance from each point to its k-th nearest point, counting the point itself."""

import numpy as np
from scipy.sparse import csr_array

from ..progress import track_progress
from .kd_tree import EuclideanIndex
from .neighbors import MAX_TREE_FEATURES, find_nearest_neighbors
from .spatial_index import BLOCK_SIZE, TILE_SIZE, SpatialIndex, split_indices
from .types import Indices, Vector


def compute_core_distances(index: SpatialIndex, k: int) -> Vector:
    """Return the distance from each point of `index` to its `k`-th nearest point."""
    if (
        isinstance(index, EuclideanIndex)
        and index.X.shape[1] > MAX_TREE_FEATURES
        and 1 < k <= BLOCK_SIZE
    ):
        kth_neighbors = find_nearest_neighbors(index.X, k - 1)[1][:, -1]
        # `cumsum` adds in the order of `cdist`, so the last digit matches DBSCAN's.
        squares = np.square(index.X - index.X[kth_neighbors])
        return index.restore_distances(squares.cumsum(axis=1)[:, -1])

    distances = np.zeros(index.n_samples)
    order, start = np.concatenate(index.blocks), 0
    for rows in track_progress(index.blocks, "k_distances", len(index.blocks)):
        # Any k points give an upper bound, and those adjacent in `order` a tight one.
        adjacent = order[max(start - k, 0) : start + len(rows) + k]
        start += len(rows)
        upper_bounds = select_kth_distances(index, rows, adjacent, k)
        if len(rows := rows[upper_bounds > 0]):
            candidates = index.find_candidates(rows, upper_bounds.max())
            distances[rows] = select_kth_distances(index, rows, candidates, k)
    return distances


def select_kth_distances(
    index: SpatialIndex, rows: Indices, columns: Indices, k: int
) -> Vector:
    """Return the `k`-th smallest distance from each of `rows` to `columns`."""
    smallest = np.full((len(rows), k), np.inf)
    for tile in split_indices(columns, max(TILE_SIZE, k)):
        smallest = np.hstack([smallest[:, :k], index.compute_distances(rows, tile)])
        smallest.partition(k - 1, axis=1)
    return index.restore_distances(smallest[:, k - 1])


def select_graph_core_distances(graph: csr_array, k: int) -> Vector:
    """Return the core distances of a sparse distance `graph`, for `k` points.

    The result is infinite for a row that stores fewer than `k - 1` other points.
    """
    n, edges = graph.shape[0], graph.tocoo()
    is_other = edges.row != edges.col
    rows = np.append(edges.row[is_other], np.arange(n))
    distances = np.append(edges.data[is_other], np.zeros(n))
    counts = np.bincount(rows)
    positions = np.minimum(counts.cumsum() - counts + k - 1, len(rows) - 1)
    kth_distances = distances[np.lexsort([distances, rows])[positions]]
    return np.where(counts >= k, kth_distances, np.inf)
