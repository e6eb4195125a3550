"""Rescaling that protects the textbook formulas from overflow and rounding error."""

from collections.abc import Callable
from typing import Any

import numpy as np

from .types import Matrix, Points

# A column is constant if its range is at most this fraction of its magnitude.
CONSTANT_TOLERANCE = 16 * np.finfo(np.float64).eps
FLOAT32_CONSTANT_TOLERANCE = 4 * float(np.finfo(np.float32).eps)
BLOCK_SIZE = 2**18  # coordinate differences held at a time


def divide_or_zero(numerator: np.ndarray, denominator: np.ndarray) -> np.ndarray:
    """Return `numerator / denominator`, with 0 where `denominator` is 0."""
    zeros = np.zeros(numerator.shape)
    return np.divide(numerator, denominator, out=zeros, where=denominator != 0)


def rescale_columns(X: Points, tolerance: Any = CONSTANT_TOLERANCE) -> Points:
    """Shift and scale each column of `X` into [0, 1], which preserves its z-scores.

    A column whose range is at most `tolerance` times its magnitude becomes exactly 0.
    """
    low, high = X.min(axis=0), X.max(axis=0)
    is_constant = high - low <= tolerance * np.maximum(high, -low)
    return (X - low) / np.where(is_constant, np.inf, high - low)


def normalize_rows(X: Points) -> Points:
    """Scale each row of `X` to Euclidean norm 1."""
    X = X / np.abs(X).max(axis=1, keepdims=True)  # so that no square underflows
    return X / np.linalg.norm(X, axis=1, keepdims=True)


def evaluate_rescaled(
    distance: Callable[[Points, Points], Matrix],
    A: Points,
    B: Points,
    exact: bool = False,
) -> Matrix:
    """Return `distance(A, B)`, which must be a norm of the differences, without overflow.

    Each pair's difference is divided by its largest component, measured from the
    origin, and multiplied back. Every power is then of a number from 0 to 1. If `exact`,
    the divisor is rounded up to a power of two, which adds no rounding error.
    """
    D, origin = np.empty((len(A), len(B))), np.zeros((1, A.shape[1]))
    row_count = max(BLOCK_SIZE // max(B.size, 1), 1)
    # With the features on the slowest axis, reductions over them are vectorised.
    columns = np.ascontiguousarray(B.T)[:, None]
    for start in range(0, len(A), row_count):
        rows = slice(start, start + row_count)
        differences = np.subtract(A[rows].T[:, :, None], columns, order="C")
        scale = np.abs(differences).max(axis=0)
        if exact:
            scale = np.ldexp(1.0, np.frexp(scale)[1])
        differences /= np.where(scale > 0, scale, 1)
        norms = distance(differences.reshape(A.shape[1], -1).T, origin)
        D[rows] = scale * norms.reshape(scale.shape)
    return D
