"""The smallest eigenvalues of a large symmetric matrix, counted with multiplicity."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np
from scipy.linalg import cho_factor
from scipy.linalg.blas import dtrsv
from scipy.sparse import csr_array, eye_array, issparse
from scipy.sparse.csgraph import reverse_cuthill_mckee
from scipy.sparse.linalg import ArpackError, LinearOperator, eigsh, splu

from .types import Matrix, Vector

type Operator = Callable[[Vector], Vector]

MAX_DENSE_SIZE = 150  # rows up to which a full decomposition is the fastest method
MAX_FALLBACK_SIZE = 3000  # rows up to which it takes only seconds
SHIFT = 1e-9  # added to the diagonal, so that a singular matrix can be factorised
TOLERANCE = 1e-10


def find_smallest_eigenpairs(
    S: Matrix | csr_array, count: int, null_basis: Matrix
) -> tuple[Vector, Matrix]:
    """Return the `count` smallest eigenvalues of a symmetric Laplacian `S`, and vectors.

    The columns of `null_basis` are the known eigenvectors of eigenvalue 0.
    """
    n, n_known = null_basis.shape
    if count == n_known:
        return np.zeros(count), null_basis
    scale = S.diagonal().max()  # every eigenvalue is at most twice this
    if n <= max(MAX_DENSE_SIZE, 5 * count):
        vectors = solve_dense(S, scale, null_basis)[:, : count - n_known]
    else:
        vectors = solve_iteratively(S, scale, count - n_known, null_basis)
    values, rotation = np.linalg.eigh(vectors.T @ (S @ vectors))  # Rayleigh-Ritz
    values = np.concatenate([np.zeros(n_known), values.clip(min=0)])
    return values, np.hstack([null_basis, vectors @ rotation])


def solve_dense(S: Matrix | csr_array, scale: float, null_basis: Matrix) -> Matrix:
    """Return all eigenvectors of `S` by ascending eigenvalue, with `null_basis` last."""
    return np.linalg.eigh(S / scale + 3 * null_basis @ null_basis.T)[1]


def solve_iteratively(
    S: Matrix | csr_array, scale: float, count: int, null_basis: Matrix
) -> Matrix:
    """Return the `count` lowest eigenvectors of `S` that are orthogonal to `null_basis`.

    The Lanczos method finds the largest eigenvalues, so it runs on `2 I - S / scale`
    or on the inverse of `S`.
    """
    solve = partial(find_dominant_eigenvectors, count=count, excluded=null_basis)
    if issparse(S) and has_high_fill_in(S):
        with suppress(
            ArpackError
        ):  # inversion separates eigenvalues that are too close
            return solve(lambda v: 2 * v - S @ v / scale, max_restarts=200)
    apply_inverse = factorize_shifted(S, scale)
    with suppress(ArpackError):
        return solve(apply_inverse, max_restarts=25)
    # An extreme gamma gives many nearly equal eigenvalues.
    if len(null_basis) <= MAX_FALLBACK_SIZE:
        return solve_dense(S, scale, null_basis)[:, :count]
    return solve(apply_inverse, tolerance=1e-4)  # any of those eigenvalues is adequate


def has_high_fill_in(S: csr_array) -> bool:
    """Return whether the factors of `S` would be nearly dense, judged by its envelope.

    That is so for points in many dimensions, and not for points on a plane or a curve.
    """
    ranks = np.argsort(reverse_cuthill_mckee(S, symmetric_mode=True))
    rows = np.flatnonzero(np.diff(S.indptr))
    widths = ranks[rows] - np.minimum.reduceat(ranks[S.indices], S.indptr[rows])
    return bool(np.mean(widths**2.0) > 40 * len(ranks))


def factorize_shifted(S: Matrix | csr_array, scale: float) -> Operator:
    """Return multiplication by the inverse of `S / scale + SHIFT * I`."""
    n, shifted = S.shape[0], S / scale
    if issparse(shifted):
        shifted = (shifted + SHIFT * eye_array(n, format="csr")).T
        pivoting = {"diag_pivot_thresh": 0, "options": {"SymmetricMode": True}}
        factors = splu(shifted, "MMD_AT_PLUS_A", relax=4, panel_size=8, **pivoting)
        return partial(factors.solve, trans="T")  # equal by symmetry, and faster
    shifted[np.diag_indices(n)] += SHIFT
    shifted[shifted > -1e-100] += 1e-100  # underflow would slow the Cholesky tenfold
    upper, _ = cho_factor(shifted.T, overwrite_a=True, check_finite=False)
    return lambda v: dtrsv(upper, dtrsv(upper, v, trans=1))


def find_dominant_eigenvectors(
    operator: Operator,
    count: int,
    excluded: Matrix,
    tolerance: float = TOLERANCE,
    max_restarts: int | None = None,
) -> Matrix:
    """Return `count` dominant eigenvectors of `operator`, orthogonal to `excluded`.

    The Lanczos method can miss copies of a repeated eigenvalue. So the result is
    deflated and the search repeated, until it finds no larger eigenvalue.
    """
    rng, n = np.random.default_rng(0), len(excluded)  # a fixed seed repeats exactly
    solve = partial(run_lanczos, operator, maxiter=max_restarts)
    coarse_tolerance = max(tolerance, 1e-5)
    values, vectors = solve(count, excluded, rng.normal(size=n), tol=tolerance)
    for _ in range(count - 1):
        known, smallest = np.hstack([excluded, vectors]), values.argmin()
        value, vector = solve(
            1, known, rng.normal(size=n), tol=coarse_tolerance, ncv=12
        )
        if value[0] > values[smallest] * (1 - 10 * coarse_tolerance):
            value, vector = solve(1, known, vector[:, 0], tol=tolerance)
        if value[0] <= values[smallest] * (1 + tolerance):
            break
        values[smallest], vectors[:, smallest] = value[0], vector[:, 0]
    return vectors


def run_lanczos(
    operator: Operator, count: int, excluded: Matrix, start: Vector, **options: Any
) -> tuple[Vector, Matrix]:
    """Return the `count` largest eigenpairs of `operator` orthogonal to `excluded`."""
    n, excluded = len(excluded), np.asfortranarray(excluded)

    def deflate(v: Vector) -> Vector:
        # Not `@`: waking NumPy's BLAS threads between SciPy's calls costs milliseconds.
        return v - np.einsum("ij,j", excluded, np.einsum("ij,i", excluded, v))

    deflated = LinearOperator(
        (n, n), lambda v: deflate(operator(deflate(v))), dtype=float
    )
    return eigsh(deflated, count, which="LA", v0=deflate(start), **options)
