"""Means, covariances and projections, without cancellation and without copying `X`."""

from collections.abc import Iterator

import numpy as np

from .types import Matrix, Points, Vector

BLOCK_VALUES = 2**15  # values that are centred at a time, so that they stay in cache


def column_means(X: Points) -> Vector:
    """Return the mean of each column of `X`. It is exact for a constant column."""
    ones = np.ones(min(len(X), 2048))
    blocks = (X[start : start + len(ones)] for start in range(0, len(X), len(ones)))
    mean = np.asarray(sum(ones[: len(block)] @ block for block in blocks)) / len(X)
    for j in np.flatnonzero(abs(X[0] - mean) < 1e-9 * abs(mean)):
        mean[j] = X[0, j] + (X[:, j] - X[0, j]).mean()
    return mean


def compute_covariance(X: Points, mean: Vector) -> Matrix:
    """Return `(X - mean).T @ (X - mean) / (n - 1)`, or zeros if `X` has one row."""
    if is_near_origin(X, mean):
        scatter = X.T @ X
        scatter -= np.outer(len(X) * mean, mean)
    else:
        scatter = np.zeros((len(mean), len(mean)))
        for _, block in iterate_centered_blocks(X, mean):
            scatter += block.T @ block
    scatter /= max(len(X) - 1, 1)
    return scatter


def project_points(X: Points, mean: Vector, axes: Points) -> Points:
    """Return `(X - mean) @ axes.T`: the coordinates along the rows of `axes`."""
    if X.shape[1] > 8 and is_near_origin(X, mean):
        scores = X @ axes.T
        scores -= mean @ axes.T
        return scores
    scores = np.empty((len(X), len(axes)))
    for rows, block in iterate_centered_blocks(X, mean):
        np.matmul(block, axes.T, out=scores[rows])
    return scores


def is_near_origin(X: Points, mean: Vector) -> bool:
    """Return whether subtracting `mean` after a product loses at most two digits."""
    deviations = abs(X[:: len(X) // 32 + 1] - mean).mean(axis=0)
    return bool((abs(mean) <= 10 * deviations).all())


def iterate_centered_blocks(X: Points, mean: Vector) -> Iterator[tuple[slice, Points]]:
    """Yield `rows` and `X[rows] - mean` for consecutive slices, reusing one buffer."""
    n, d = X.shape
    block_size = max(BLOCK_VALUES // d, 4 * d)
    # NumPy is slow along short rows, so a narrow block is stored in column-major order.
    buffer = np.empty((min(block_size, n), d), order="F" if d < 12 else "C")
    for start in range(0, n, block_size):
        rows = slice(start, start + block_size)
        block = buffer[: len(X[rows])]
        np.subtract(X[rows].T, mean[:, None], out=block.T, order="C" if d < 12 else "F")
        yield rows, block
