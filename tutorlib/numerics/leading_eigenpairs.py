"""The largest eigenvalues of a covariance or Gram matrix, without the full spectrum."""

from contextlib import suppress

import numpy as np
from scipy.linalg import eigh
from scipy.linalg.blas import dsymv
from scipy.sparse.linalg import ArpackError

from .eigensolvers import find_dominant_eigenvectors
from .types import Matrix, Vector

# Up to this many rows, a full decomposition is faster than waking SciPy's BLAS threads.
MAX_FULL_SIZE = 500
MIN_LANCZOS_RATIO, MIN_SUBSET_RATIO = 100, 8  # rows per requested eigenpair


def find_leading_eigenpairs(C: Matrix, count: int) -> tuple[Vector, Matrix]:
    """Return `np.linalg.eigh(C)`, as far as the `count` largest eigenvalues need it.

    `C` is positive semidefinite. The other eigenvalues may be replaced by their mean,
    which preserves the trace, and their eigenvectors may be omitted.
    """
    n = len(C)
    if n <= max(MAX_FULL_SIZE, MIN_SUBSET_RATIO * count) or not C.trace():
        return np.linalg.eigh(C)
    vectors = find_leading_subspace(C / C.trace(), count)
    if vectors.shape[1] < count:  # LAPACK can omit copies of a repeated eigenvalue
        return np.linalg.eigh(C)
    values, rotation = np.linalg.eigh(vectors.T @ C @ vectors)  # Rayleigh-Ritz
    remainder = np.full(n - count, (C.trace() - values.sum()) / (n - count))
    return np.concatenate([remainder, values]), vectors @ rotation


def find_leading_subspace(C: Matrix, count: int) -> Matrix:
    """Return the eigenvectors of the `count` largest eigenvalues of `C`, in any order."""
    n = len(C)
    if n >= MIN_LANCZOS_RATIO * count:
        with suppress(ArpackError):
            return find_dominant_eigenvectors(
                lambda v: dsymv(1.0, C.T, v), count, np.empty((n, 0)), max_restarts=30
            )
    return eigh(C, subset_by_index=(n - count, n - 1))[1]
