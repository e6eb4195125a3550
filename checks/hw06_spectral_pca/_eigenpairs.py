"""Incorrect eigenpairs of the random-walk Laplacian, and comparisons with them."""

from typing import Any

import numpy as np

from tutorlib.checks.compare import (
    as_array,
    results_match,
)
from tutorlib.checks.exercise import Trial
from tutorlib.numerics.types import Matrix

from ._shared import (
    are_rows_of,
    compute_laplacian,
    compute_spectrum,
)


def are_parallel(vectors: Any, expected: Matrix) -> Any:
    """Return whether each column of `vectors` is a nonzero multiple of `expected`'s."""
    U, V = (M / np.linalg.norm(M, axis=0) for M in (vectors, expected))
    return abs((U * V).sum(axis=0)) > 1 - 1e-7


def solve_directly(solver: Any, W: Matrix, k: int) -> list[Any]:
    """The mistake: the first `k` results of `solver` on the random-walk Laplacian."""
    return [part[..., :k] for part in solver(compute_laplacian(W, "random_walk"))]


def have_same_spectrum(result: Any, other: Any) -> bool:
    """Compare sorted eigenvalues. The appended 2 sets the scale if there is only a 0."""
    return results_match(
        *(np.append(np.sort(np.real(r[0])), 2) for r in (result, other))
    )


def have_same_eigenpairs(result: Any, other: Any) -> bool:
    is_parallel = are_parallel(as_array(result[1], other[1].shape), np.real(other[1]))
    return results_match([*result[0], 2], [*other[0], 2]) and bool(is_parallel.all())


def predict_conversion(exponent: float, trial: Trial) -> Any:
    """Return the symmetric eigenpairs, with row i times its degree ** `exponent`."""
    W, k = trial.args
    values, vectors = compute_spectrum(W, k, "symmetric")
    return values, vectors * W.sum(axis=1)[:, None] ** exponent


def predict_unsorted_vectors(trial: Trial) -> Any:
    return trial.expected[0], solve_directly(np.linalg.eig, *trial.args)[1]


def has_matrix_rows(result: Any, W: Matrix) -> bool:
    """Return whether `result` holds rows of the full matrix of eigenvectors of `W`."""
    vectors = np.asarray(result[1])
    rows = vectors.T if len(vectors) == len(W) else vectors
    sqrt_degrees = np.sqrt(W.sum(axis=1))
    symmetric = compute_spectrum(W, len(W), "symmetric")[1]
    random_walk = symmetric / sqrt_degrees[:, None]
    matrices = symmetric, random_walk, random_walk / np.linalg.norm(random_walk, axis=0)
    return any(are_rows_of(r, M) for r in (rows, rows * sqrt_degrees) for M in matrices)
