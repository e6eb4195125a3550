"""Incorrect rules for the number of axes. Each maps descending variances to a rank."""

from functools import partial
from itertools import product

import numpy as np

from tutorlib.numerics.types import Vector


def count_to_share(share: float, offset: int, variances: Vector) -> int:
    """Return `offset` plus the number of axes whose cumulative share is below `share`."""
    return int((variances.cumsum() < share * variances.sum()).sum()) + offset


def count_above(threshold: float, limits: tuple[int, int], variances: Vector) -> int:
    """Return the number of `variances` above `threshold`, clipped to `limits`."""
    return int(np.clip((variances > threshold).sum(), *limits))


def count_above_statistic(
    statistic: str, factor: float, minimum: int, variances: Vector
) -> int:
    """Count the `variances` above `factor` times the NumPy function `statistic`."""
    threshold = factor * getattr(np, statistic)(variances)
    return count_above(threshold, (minimum, len(variances)), variances)


def count_to_largest_drop(scale: np.ufunc, minimum: int, variances: Vector) -> int:
    """Return the rank before the largest drop of `scale(variances)`, or `minimum`."""
    return max(minimum, int(np.diff(scale(variances)).argmin()) + 1)


CUMULATIVE_SHARE = [
    partial(count_to_share, share, offset)
    for offset, share in product([1, 0], [0.9, 0.95, 0.99, 0.8, 0.85, 0.98, 0.75, 0.7])
]
RELATIVE_TO_SIGNALS = [
    partial(count_to_largest_drop, scale, minimum)
    for scale, minimum in product([np.log, np.positive, np.sqrt], [1, 2])
] + [
    partial(count_above_statistic, statistic, factor, minimum)
    for statistic, factors in [
        ("mean", [1.0, 2.0, 3.0, 4.0, 5.0]),
        ("max", [0.01, 0.05, 0.1]),
        ("sum", [0.01, 0.05]),
    ]
    for factor, minimum in product(factors, [1, 2])
]
CONSTANT = [partial(count_above, 0, (rank, rank)) for rank in [*range(1, 11), 15, 20]]
ABSOLUTE = [
    partial(count_above, threshold, limits)
    for threshold in (1, 1.5, 2, 3, 4, 5, 10)
    for limits in [(0, 50), (1, 50), (2, 50), (2, 10)]
]
NEAR_MEDIAN = [
    partial(count_above_statistic, "median", factor, 0) for factor in (1, 1.2, 1.5, 2)
]
