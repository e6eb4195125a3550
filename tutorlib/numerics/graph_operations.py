"""Operations on weighted adjacency matrices, dense or sparse."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array, issparse
from scipy.sparse.csgraph import connected_components

from .types import Indices, Labels, Matrix, Points, Vector

type Graph = Matrix | csr_array  # symmetric and non-negative, with a zero diagonal


def build_adjacency(
    n_nodes: int, sources: Indices, targets: Indices, weights: ArrayLike
) -> csr_array:
    """Return the directed graph of `sources`, `targets` and `weights`, which broadcast."""
    i, j, w = (part.ravel() for part in np.broadcast_arrays(sources, targets, weights))
    coordinates = i.astype(np.int32), j.astype(np.int32)
    return csr_array((w, coordinates), shape=(n_nodes, n_nodes))


def label_components(W: Graph) -> Labels:
    """Return the connected component of each node of `W`."""
    if issparse(W):  # W is symmetric, so the faster strong search gives the same result
        return connected_components(W, connection="strong")[1].astype(np.intp)
    # SciPy would copy a dense W several times, and drop its weights below 1e-8.
    has_edge, labels, component = W > 0, np.full(len(W), -1), 0
    while (labels < 0).any():
        frontier = np.flatnonzero(labels < 0)[:1]
        while len(frontier):
            labels[frontier] = component
            frontier = np.flatnonzero(has_edge[frontier].any(axis=0) & (labels < 0))
        component += 1
    return labels


def compute_positive_degrees(W: Graph) -> Vector:
    """Return the degrees of `W` as divisors: an isolated node gets the mean degree."""
    degrees = W.sum(axis=1)
    return np.where(degrees > 0, degrees, degrees.mean() or 1)


def divide_entries(M: Graph, rows: Vector, columns: Vector | None = None) -> Graph:
    """Return `M` with entry (i, j) divided by `rows[i]` and, if given, `columns[j]`."""
    if isinstance(M, np.ndarray):
        quotient = M / rows[:, None]
        if columns is not None:
            quotient /= columns
        return quotient
    entries = M.data / rows.repeat(np.diff(M.indptr))
    if columns is not None:
        entries /= columns[M.indices]
    return csr_array((entries, M.indices, M.indptr), shape=M.shape)


def find_first_occurrences(X: Points) -> Indices:
    """Return, for each row of `X`, the index of the first row that equals it."""
    if len(np.unique(X[:, 0])) == len(X):
        return np.arange(len(X))
    row_bytes = (X + 0.0).view(f"V{X[0].nbytes}").ravel()  # adding 0 turns -0 into 0
    _, first, inverse = np.unique(row_bytes, return_index=True, return_inverse=True)
    return first[inverse]
