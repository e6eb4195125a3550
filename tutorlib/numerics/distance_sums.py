"""Each point's total distance to each cluster, without storing the distance matrix."""

from collections.abc import Callable, Iterator

import numpy as np
from scipy.spatial.distance import cdist

from .types import Indices, Labels, Matrix, Points

type GetTile = Callable[[slice, slice], Matrix]  # copies a block of the distance matrix

TILE_SIZE = 256  # a square tile of this size fits in the CPU cache
MAX_PENDING_SUMS = 2**22  # bounds the memory when there are many clusters


def sum_cluster_distances(
    get_tile: GetTile, clusters: Labels
) -> Iterator[tuple[slice, Matrix]]:
    """Yield each block of rows with its distance sums, one column per cluster.

    `clusters` has a row per point and a column per clustering; no two clusterings
    share a cluster id. The distances from `get_tile` must be symmetric.
    """
    k = int(clusters.max()) + 1
    blocks = [slice(i, i + TILE_SIZE) for i in range(0, len(clusters), TILE_SIZE)]
    ids, one_hot = zip(*(encode_one_hot(clusters[block]) for block in blocks))
    batch_size = max(MAX_PENDING_SUMS // (TILE_SIZE * k), 1)
    for first in range(0, len(blocks), batch_size):
        pending = range(first, min(first + batch_size, len(blocks)))
        sums = {i: np.zeros((k, len(one_hot[i]))) for i in pending}
        for i in pending:
            for j in [*range(first), *range(i, len(blocks))]:
                D = get_tile(blocks[i], blocks[j])
                if i == j:
                    np.fill_diagonal(D, 0)  # some metrics have a nonzero self-distance
                sums[i][ids[j]] += (D @ one_hot[j]).T
                if j != i and j in pending:  # by symmetry, one tile serves both blocks
                    sums[j][ids[i]] += one_hot[i].T @ D
            yield blocks[i], sums.pop(i).T


def encode_one_hot(clusters: Labels) -> tuple[Indices, Matrix]:
    """Return the ids that occur in `clusters`, and an indicator column for each."""
    ids = np.unique(clusters)
    one_hot = np.zeros((len(clusters), len(ids)))
    np.put_along_axis(one_hot, np.searchsorted(ids, clusters), 1, axis=1)
    return ids, one_hot


def euclidean_by_product(A: Points, B: Points) -> Matrix:
    """Return the distances from `A` to `B` as |a|² - 2 a·b + |b|², to about 11 digits."""
    mean = A.mean(axis=0)  # far from the origin, the three terms would cancel
    U, V = A - mean, B - mean
    uu, vv = np.einsum("ij,ij->i", U, U), np.einsum("ij,ij->i", V, V)
    left = np.column_stack([-2 * U, uu, np.ones(len(U))])
    squared = left @ np.column_stack([V, np.ones(len(V)), vv]).T
    # They also cancel for very close pairs, so compute those directly.
    close = np.flatnonzero(squared <= 1e-4 * uu.max())
    if len(close) > squared.size // 8:
        return cdist(A, B)
    differences = A[close // len(B)] - B[close % len(B)]
    squared.flat[close] = np.einsum("ij,ij->i", differences, differences)
    return np.sqrt(squared, out=squared)
