"""Exact Euclidean k-nearest-neighbour search, by k-d tree or by matrix products."""

import numpy as np
from scipy.spatial import KDTree

from ..progress import track_progress
from .types import Indices, Matrix, Points

MAX_TREE_FEATURES = 10  # with more, a tree prunes almost no pair
MIN_PARALLEL_QUERIES = 2000  # from here, threads and cache locality repay their cost
PAIRS_PER_BLOCK = 2**20
GROUP_SIZE = 16  # columns that `select_smallest_columns` reduces to one minimum


def find_nearest_neighbors(X: Points, k: int) -> tuple[Matrix, Indices]:
    """Return the distances and indices of each point's `k` nearest other points."""
    distances, indices = query_nearest_neighbors(X, X, k + 1)
    is_self = indices == np.arange(len(X))[:, None]
    is_self[~is_self.any(axis=1), -1] = True  # duplicates displaced the point itself
    return distances[~is_self].reshape(len(X), k), indices[~is_self].reshape(len(X), k)


def query_nearest_neighbors(
    X: Points, queries: Points, k: int
) -> tuple[Matrix, Indices]:
    """Return the distances and indices of the `k` rows of `X` nearest to each query.

    Each row of the result is in ascending order of distance.
    """
    query = query_by_products if X.shape[1] > MAX_TREE_FEATURES else query_by_tree
    return query(X, queries, k)


def query_by_tree(X: Points, queries: Points, k: int) -> tuple[Matrix, Indices]:
    """Find the `k` nearest rows of `X` to each of `queries` with SciPy's k-d tree."""
    ranks = range(1, k + 1)
    if len(queries) <= MIN_PARALLEL_QUERIES:
        return KDTree(X).query(queries, ranks)
    # With more features a query visits more leaves, and traversal dominates. Larger
    # leaves shorten it, and storing the points in leaf order avoids cache misses.
    leaf_size = 6 * X.shape[1] + 4
    order = KDTree(X, leaf_size, compact_nodes=False, balanced_tree=False).indices
    query_order = order if queries is X else np.arange(len(queries))
    tree = KDTree(X[order], leaf_size)
    distances, positions = tree.query(queries[query_order], ranks, workers=-1)
    inverse = query_order.argsort()
    return distances[inverse], order[positions[inverse]]


def query_by_products(X: Points, queries: Points, k: int) -> tuple[Matrix, Indices]:
    """Rank all pairs by a matrix product, then compute the `k` smallest distances."""
    mean, n_queries = X.mean(axis=0), len(queries)
    # |x - y|² = |x|² + (|y|² - 2 x·y), and the term in parentheses is one product.
    right = np.column_stack([X - mean, np.empty(len(X))])
    right[:, -1] = np.einsum("ij,ij->i", right[:, :-1], right[:, :-1])
    distances, indices = np.empty((n_queries, k)), np.empty((n_queries, k), np.intp)
    block_size = max(PAIRS_PER_BLOCK // max(len(X), k * X.shape[1]), 64)
    starts = range(0, n_queries, block_size)
    for start in track_progress(starts, "k-NN", len(starts)):
        block = slice(start, start + block_size)
        left = np.insert(2 * (mean - queries[block]), len(mean), 1, axis=1)
        neighbors = select_smallest_columns(left @ right.T, k)
        offsets = X[neighbors]
        offsets -= queries[block, None]
        norms = np.sqrt(np.einsum("ijk,ijk->ij", offsets, offsets))
        order = norms.argsort(axis=1, kind="stable")
        distances[block] = np.take_along_axis(norms, order, axis=1)
        indices[block] = np.take_along_axis(neighbors, order, axis=1)
    # Cancellation misranks neighbours that are close together and far from `mean`.
    ambiguous = distances[:, -1] ** 2 < 1e-7 * right[indices[:, -1], -1]
    if ambiguous.any():
        exact = query_by_tree(X, queries[ambiguous], k)
        distances[ambiguous], indices[ambiguous] = exact
    return distances, indices


def select_smallest_columns(values: Matrix, k: int) -> Indices:
    """Return the columns of the `k` smallest `values` of each row, in any order."""
    n_rows, n_columns = values.shape
    n_groups = n_columns // GROUP_SIZE
    if n_groups <= 4 * k:
        return values.argpartition(k - 1, axis=1)[:, :k]
    # They lie in the k groups with the smallest minima, or in the remainder.
    n_grouped = n_groups * GROUP_SIZE
    minima = values[:, :n_grouped].reshape(n_rows, GROUP_SIZE, n_groups).min(axis=1)
    groups = minima.argpartition(k - 1, axis=1)[:, :k, None]
    members = (groups + n_groups * np.arange(GROUP_SIZE)).reshape(n_rows, -1)
    remainder = np.tile(np.arange(n_grouped, n_columns), (n_rows, 1))
    candidates = np.hstack([members, remainder])
    order = np.take_along_axis(values, candidates, axis=1).argpartition(k - 1, axis=1)
    return np.take_along_axis(candidates, order[:, :k], axis=1)
