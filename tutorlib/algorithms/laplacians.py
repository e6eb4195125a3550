"""The three Laplacians of a graph, their smallest eigenvalues, and the eigengap."""

from typing import Literal

import numpy as np
from scipy.sparse import diags_array

from ..numerics.graph_operations import Graph, compute_positive_degrees, divide_entries
from ..numerics.laplacian_spectrum import solve_symmetric_laplacian
from ..numerics.types import Matrix, Vector

Kind = Literal["unnormalized", "symmetric", "random_walk"]

EIGENGAP_LIMITS = 10, 20, 40, 80, 160  # successive upper ends of the search for k


def laplacian(W: Graph, kind: Kind = "unnormalized") -> Graph:
    """Return the Laplacian of the adjacency matrix `W`."""
    D = diags_array(W.sum(axis=1), format="csr", dtype=float)
    L = D - W
    degrees = compute_positive_degrees(W)  # never 0, so safe to divide by
    if kind == "random_walk":  # D^(-1) L
        return divide_entries(L, rows=degrees)
    if kind == "symmetric":  # D^(-1/2) L D^(-1/2)
        return divide_entries(L, rows=degrees**0.5, columns=degrees**0.5)
    return L


def spectrum(L: Graph, W: Graph, count: int, kind: Kind) -> tuple[Vector, Matrix]:
    """Return the `count` smallest eigenvalues of `L`, and the eigenvectors as columns.

    `L` is `laplacian(W, kind)`.
    """
    n, count = W.shape[0], min(count, W.shape[0])
    if kind == "unnormalized":
        return solve_symmetric_laplacian(L, W, np.ones(n), count)
    sqrt_degrees = np.sqrt(compute_positive_degrees(W))
    if kind == "symmetric":
        return solve_symmetric_laplacian(L, W, sqrt_degrees, count)
    # D^(1/2) L D^(-1/2) is the symmetric Laplacian, and has the same eigenvalues.
    S = divide_entries(L, rows=1 / sqrt_degrees, columns=sqrt_degrees)
    values, vectors = solve_symmetric_laplacian(S, W, sqrt_degrees, count)
    return values, vectors / sqrt_degrees[:, None]


def eigengap(values: Vector) -> int:
    """Return how many ascending eigenvalues precede the largest ratio."""
    if len(values) == 1 or values[-1] == 0:  # no ratio, or all values are 0
        return len(values)
    shifted = values + 0.03 * values[-1]  # makes all values near 0 alike
    ratios = shifted[1:] / shifted[:-1]
    return int(ratios.argmax()) + 1


def search_eigengap(L: Graph, W: Graph, kind: Kind) -> tuple[int, Vector, Matrix]:
    """Return the k that `eigengap` selects, and the `spectrum` that it examined.

    The range of k widens while the selection is at its upper end.
    """
    for max_k in EIGENGAP_LIMITS:
        values, vectors = spectrum(L, W, max_k + 1, kind)
        k = eigengap(values)
        if k < max_k:
            break
    return min(k, max_k), values, vectors
