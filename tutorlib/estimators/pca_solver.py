"""The choice among the decompositions of PCA. It does not import scikit-learn."""

from functools import partial

import numpy as np

from ..algorithms.pca import (
    count_components,
    decompose_by_svd,
    decompose_covariance,
    decompose_gram,
)
from ..numerics.leading_eigenpairs import find_leading_eigenpairs
from ..numerics.types import Points, Vector

MIN_VARIANCE_RATIO = 1e-7  # to the largest variance; above it, `eigh` keeps 7 digits


def solve_principal_axes(
    X: Points, mean: Vector, n_components: float
) -> tuple[Vector, Points]:
    """Return all min(n, d) variances of `X` about `mean`, descending, and their axes.

    It decomposes the smaller of the covariance and Gram matrices. Both square the
    condition number, so if one of the first `n_components` variances is too small to be
    accurate, it uses the slower SVD. Later variances are accurate only in their sum,
    and later axes may be inaccurate or absent.
    """
    is_tall = X.shape[1] <= len(X)
    count = int(n_components) if n_components >= 1 else min(X.shape)
    eigh = partial(find_leading_eigenpairs, count=count)
    variances, axes = (decompose_covariance if is_tall else decompose_gram)(
        X, mean, eigh
    )
    n_accurate = np.count_nonzero(variances > MIN_VARIANCE_RATIO * variances[0])
    if count_components(variances, n_components) <= n_accurate:
        return variances, axes
    if is_tall and np.count_nonzero(np.ptp(X, axis=0)) <= n_accurate:
        variances[n_accurate:] = 0  # these belong to the constant columns
        return variances, axes
    return decompose_by_svd(X, mean)
