"""Validation of a precomputed similarity graph."""

from typing import Any

import numpy as np
from scipy.sparse import csr_array, diags_array, issparse

from ..i18n import _
from ..numerics.graph_operations import Graph
from ..numerics.types import Matrix
from .domains import reject_invalid_rows
from .validation import DISTANCE_TOLERANCE, as_points

SAMPLE_SIZE = 100  # nodes on which the triangle inequality is tested


def validate_weights(X: Any) -> Graph:
    """Return `X`, dense or sparse, as a square matrix of finite floats."""
    W = csr_array(X, dtype=float) if issparse(X) else as_points(X)
    if W.ndim != 2 or W.shape[0] != W.shape[1] or not W.shape[0]:
        raise ValueError(
            _(
                "With affinity='precomputed', X must be a square matrix of similarities, "
                "but its shape is {shape}. For points, omit affinity."
            ).format(shape=W.shape)
        )
    reject_invalid_rows(
        ~np.isfinite(W.sum(axis=1)),
        _(
            "Row {row} of the similarity matrix has a missing (NaN) or infinite (inf) "
            "value. Use 0 where two points are not connected."
        ),
    )
    return W


def validate_graph(W: Graph) -> Graph:
    """Return an exactly symmetric copy of the similarities `W`, without self-loops."""
    reject_invalid_rows(
        (W < 0).sum(axis=1) > 0,
        _(
            "Negative values in data: row {row} of the similarity matrix has one, but "
            "edge weights must be >= 0. Set them to 0, or use np.exp(S)."
        ),
    )
    if has_metric_structure(W):
        raise ValueError(
            _(
                "affinity='precomputed' needs similarities, but X looks like a distance "
                "matrix: its diagonal is 0 and it satisfies the triangle inequality. "
                "Convert it, for example with np.exp(-gamma * X**2). If X does hold "
                "similarities, set its diagonal to 1; the diagonal is ignored."
            )
        )
    W = W - diags_array(W.diagonal(), format="csr")
    asymmetry = abs(W - W.T).sum(axis=1)
    reject_invalid_rows(
        asymmetry > DISTANCE_TOLERANCE * W.sum(axis=1),
        _(
            "The similarity matrix is not symmetric: row {row} differs from column "
            "{row}. Use (W + W.T) / 2."
        ),
    )
    return (W + W.T) / 2 if asymmetry.any() else W


def has_metric_structure(W: Graph) -> bool:
    """Return whether the non-negative `W` is recognisably distances, and not a graph."""
    nodes = np.linspace(0, W.shape[0] - 1, min(W.shape[0], SAMPLE_SIZE)).astype(int)
    D = csr_array(W[nodes][:, nodes]).toarray()
    values = np.unique(D[D > 0])
    if len(values) < 2 or D.diagonal().max() > DISTANCE_TOLERANCE * values[-1]:
        return False  # an unweighted graph, or a graph with self-loops
    D /= values[-1]
    if values[-1] > 2 * values[0] and satisfies_triangle_inequality(D):
        return True
    # Any weights within a factor of 2 satisfy the inequality, and squared or cosine
    # distances satisfy it only after a square root. These cases need further evidence.
    return satisfies_triangle_inequality(np.sqrt(D)) and is_disassortative(D)


def satisfies_triangle_inequality(D: Matrix) -> bool:
    """Return whether no path of two edges is shorter than the entry of `D`, scaled to 1."""
    return all((row[:, None] + row + DISTANCE_TOLERANCE >= D).all() for row in D)


def is_disassortative(D: Matrix) -> bool:
    """Return whether the large entries of `D` lie between groups, and not within them.

    The doubly centred matrix then has a dominant negative eigenvalue.
    """
    n = len(D)
    centering = np.eye(n) - 1 / n
    filled = D + np.eye(n) * D.sum() / (n * (n - 1))  # the diagonal gets the mean entry
    eigenvalues = np.linalg.eigvalsh(centering @ filled @ centering)
    return bool(-eigenvalues[0] > 2.01 * eigenvalues[-1])
