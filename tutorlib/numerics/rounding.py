"""Guards that keep rounding errors from prolonging an iteration."""

from collections.abc import Callable
from functools import wraps

import numpy as np

from .types import Labels, Points

MEAN_RTOL = 1e-9  # bounds the relative rounding error of a mean of equal values

type UpdateFunction = Callable[[Points, Labels, Points], Points]


def is_lower(value: float, reference: float, rtol: float = 1e-14) -> bool:
    """Return whether `value` is below `reference` by more than `rtol` times it."""
    return reference - value > rtol * reference


def restore_exact_centers(
    X: Points, labels: Labels, centers: Points, means: Points
) -> Points:
    """Return `means`, reset to `centers` where a whole cluster equals its centre.

    In floating point, (0.1 + 0.1 + 0.1) / 3 is not 0.1. With fewer distinct rows in
    `X` than clusters, that error would move points between clusters for ever.
    """
    shifts = abs(means - centers)
    is_rounding = (shifts < MEAN_RTOL * abs(centers)) & (shifts > 0)
    if np.count_nonzero(is_rounding):
        for cluster in np.flatnonzero(is_rounding.any(axis=1)):
            if (X[labels == cluster] == centers[cluster]).all():
                means[cluster] = centers[cluster]
    return means


def guard_rounding(update: UpdateFunction) -> UpdateFunction:
    """Apply `restore_exact_centers` to the result of `update(X, labels, centers)`."""

    @wraps(update)
    def update_exactly(X: Points, labels: Labels, centers: Points) -> Points:
        return restore_exact_centers(X, labels, centers, update(X, labels, centers))

    return update_exactly
