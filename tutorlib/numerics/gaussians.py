"""Densities and weighted moments of several Gaussians, in blocks of rows.

Within a block the features are on the first axis, so that every operation is
vectorised along the points. Coordinates are taken relative to a mean or to a point of
the data, which keeps their precision far from the origin.
"""

import numpy as np
from numpy.typing import NDArray

from .chunking import BLOCK, map_blocks
from .types import Matrix, Points, Vector

# Shape (k, d, d), or (k, d) for the diagonals of diagonal matrices.
type Covariances = NDArray[np.float64]

NEGLIGIBLE_WEIGHT = 1e-30  # relative to a component's total weight


def as_matrices(covariances: Covariances) -> Covariances:
    """Return `covariances` with shape (k, d, d)."""
    if covariances.ndim == 3:
        return covariances
    return covariances[:, :, None] * np.eye(covariances.shape[1])


def add_to_diagonals(covariances: Covariances, value: float | Vector) -> Covariances:
    """Return `covariances` with `value`, a number or one per feature, on each diagonal."""
    is_diagonal = covariances.ndim == 2
    return covariances + value * (1 if is_diagonal else np.eye(covariances.shape[1]))


def compute_whitening(covariances: Covariances) -> tuple[Covariances, Vector]:
    """Return the inverse Cholesky factors of `covariances`, and their log-determinants.

    Raises LinAlgError unless every covariance is positive definite.
    """
    if covariances.ndim == 2:
        if (covariances <= 0).any():
            raise np.linalg.LinAlgError("covariances has a variance that is not > 0")
        return covariances**-0.5, np.log(covariances).sum(axis=1)
    factors = np.linalg.cholesky(covariances)
    return np.linalg.inv(factors), 2 * np.log(factors.diagonal(0, 1, 2)).sum(axis=1)


def gaussian_log_densities(
    X: Points, means: Points, covariances: Covariances
) -> Matrix:
    """Return the log-density of each row of `X` (row) under each Gaussian (column)."""
    (k, d), (whitening, log_determinants) = means.shape, compute_whitening(covariances)
    constants = (d * np.log(2 * np.pi) + log_determinants)[:, None]
    result = np.empty((k, len(X)))

    def process_block(rows: slice) -> None:
        columns, distances = np.ascontiguousarray(X[rows].T), result[:, rows]
        residuals, scaled = np.empty_like(columns), np.empty_like(columns)
        for j in range(k):
            np.subtract(columns, means[j, :, None], out=residuals)
            if whitening.ndim == 2:
                np.multiply(whitening[j, :, None], residuals, out=scaled)
            else:
                np.matmul(whitening[j], residuals, out=scaled)
            np.einsum("ij,ij->j", scaled, scaled, out=distances[j])
        distances += constants
        distances *= -0.5

    map_blocks(process_block, len(X), 4 * d + k)
    return result.T


def sum_weights(weights: Matrix) -> Vector:
    """Return the column sums of `weights`, with 1 for a column of zeros."""
    totals = weights.sum(axis=0)
    return np.where(totals > 0, totals, 1)


def weighted_means(X: Points, weights: Matrix) -> Points:
    """Return the mean of `X` under each column of `weights`; `X[0]` if that is all 0."""
    sums = map_blocks(
        lambda rows: weights[rows].T @ (X[rows] - X[0]), len(X), 4 * X.shape[1]
    )
    return X[0] + np.sum(sums, axis=0) / sum_weights(weights)[:, None]


def weighted_covariances(
    X: Points, weights: Matrix, means: Points, is_diagonal: bool = False
) -> Covariances:
    """Return the covariance of `X` about each of `means`, under its column of `weights`.

    If `is_diagonal`, return only the variances, with shape (k, d).
    """
    (k, d), totals = means.shape, sum_weights(weights)

    def process_block(rows: slice) -> Covariances:
        columns = np.ascontiguousarray(X[rows].T)
        sums = np.empty((k, d) if is_diagonal else (k, d, d))
        for j, shares in enumerate(weights[rows].T / totals[:, None]):
            is_used = shares > NEGLIGIBLE_WEIGHT
            if 2 * np.count_nonzero(is_used) < len(shares):
                residuals = columns.compress(is_used, axis=1) - means[j, :, None]
                residuals *= np.sqrt(shares[is_used])
            else:
                residuals = columns - means[j, :, None]
                residuals *= np.sqrt(shares * is_used)  # subnormal numbers are slow
            sums[j] = (
                np.vecdot(residuals, residuals)
                if is_diagonal
                else residuals @ residuals.T
            )
        return sums

    # A block has at least 8 d rows, which limits the memory of the partial sums.
    width = min(4 * d + k, max(BLOCK // (8 * d), 1))
    return np.sum(map_blocks(process_block, len(X), width), axis=0)
