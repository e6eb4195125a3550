"""Eigenvectors of a Laplacian that stay accurate on disconnected and weakly linked nodes."""

import numpy as np

from .eigensolvers import find_smallest_eigenpairs
from .graph_operations import Graph, label_components
from .types import Matrix, Vector

MAX_NORM_RATIO = 1e4  # of a row of the embedding to the median row


def solve_symmetric_laplacian(
    S: Graph, W: Graph, null_vector: Vector, count: int
) -> tuple[Vector, Matrix]:
    """Return the `count` smallest eigenpairs of `S`, a symmetric Laplacian of `W`.

    `null_vector` is a positive vector with `S @ null_vector == 0`.
    """
    null_basis = build_null_basis(W, null_vector, count)
    values, vectors = find_smallest_eigenpairs(S, count, null_basis)
    computed = slice(null_basis.shape[1], None)
    refine_low_degree_entries(vectors[:, computed], values[computed], S, null_vector)
    return values, vectors


def build_null_basis(W: Graph, null_vector: Vector, max_count: int) -> Matrix:
    """Restrict `null_vector` to each of the `max_count` largest components of `W`."""
    components = label_components(W)
    largest = np.argsort(-np.bincount(components), kind="stable")[:max_count]
    basis = (components[:, None] == largest) * null_vector[:, None]
    basis /= basis.max(axis=0)  # otherwise the squares of tiny weights underflow
    return basis / np.linalg.norm(basis, axis=0)


def refine_low_degree_entries(
    vectors: Matrix, values: Vector, S: Graph, sqrt_degrees: Vector
) -> None:
    """Recompute in place the entries of `vectors` at nodes of negligible degree.

    They are below the solver's rounding error, which division by `sqrt_degrees` would
    amplify into a cluster. Each satisfies v = (v - S v) / (1 - eigenvalue).
    """
    nodes = np.flatnonzero(sqrt_degrees < 1e-5 * sqrt_degrees.max())
    if not len(nodes):
        return
    is_inaccurate = abs(vectors[nodes]) < 1e-7
    gains = np.divide(1, 1 - values, out=0 * values, where=abs(1 - values) > 1e-6)
    vectors[nodes] *= ~is_inaccurate
    for _ in range(3):  # a neighbour of such a node may have a negligible degree too
        refined = (vectors[nodes] - S[nodes] @ vectors) * gains
        vectors[nodes] = np.where(is_inaccurate, refined, vectors[nodes])


def scale_to_unit_norm(vectors: Matrix) -> Matrix:
    """Scale each nonzero row of `vectors` to norm 1, without underflow."""
    norms = np.hypot.reduce(vectors, axis=1, keepdims=True, initial=0)
    return vectors / np.where(norms > 0, norms, 1)


def rescale_rows(vectors: Matrix) -> Matrix:
    """Scale `vectors` into [-1, 1], after capping the norms of extreme rows.

    A barely connected component can lie so far out that all other rows round to 0.
    """
    vectors = vectors / abs(vectors).max()
    norms = np.hypot.reduce(vectors, axis=1, keepdims=True, initial=0)
    max_norm = MAX_NORM_RATIO * np.median(norms[norms > 0])
    rows = vectors / np.maximum(norms / max_norm, 1)
    return rows / abs(rows).max()
