"""Index arithmetic for condensed distances: the upper triangle of a matrix, row by row."""

from math import isqrt

import numpy as np

from .types import Indices


def count_points(pair_count: int) -> int:
    """Return the largest n for which n (n - 1) / 2 <= `pair_count`."""
    return (1 + isqrt(1 + 8 * pair_count)) // 2


def compute_row_offsets(n: int) -> Indices:
    """Return the index at which each of `n` rows starts in condensed distances."""
    rows = np.arange(n)
    return rows * (2 * n - rows - 1) // 2
