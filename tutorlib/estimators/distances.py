"""The public functions `pairwise_distances` and `standardize`."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
lazy import pandas as pd

from ..algorithms import distances
from ..i18n import _
from ..numerics import scaling
from ..numerics.types import Matrix
from .domains import is_longitude_first
from .keywords import reject_keywords
from .metrics import SPHERICAL, validate_points_and_metric
from .validation import as_points, get_column_names, validate_points

MAX_PAIR_COUNT = 20_000**2  # 3.2 GB


def pairwise_distances(
    X: ArrayLike,
    Y: ArrayLike | None = None,
    metric: Any = "euclidean",
    *,
    p: float | None = None,
    **kwargs: Any,
) -> Matrix:
    """Return the distance from every row of X to every row of Y.

    Parameters
    ----------
    X : array-like of shape (n, d)
    Y : array-like of shape (m, d), default X
    metric : str or callable, default "euclidean"
        "euclidean", "manhattan", "chebyshev", "minkowski", "cosine", "correlation"
        (or "pearson"), "jaccard", "kl", "hellinger", "great_circle" (kilometres, from
        latitude and longitude in degrees), another of SciPy's or scikit-learn's names,
        or a function of two rows. Columns named longitude and latitude may be in
        either order.
    p : float, default 2
        The power of "minkowski". With another metric it is an error.
    **kwargs
        scikit-learn's other parameters, which raise an error.

    Returns
    -------
    ndarray of shape (n, m)
    """
    reject_keywords("pairwise_distances", kwargs)
    A, resolved = validate_points_and_metric(X, metric, p, symmetric=False)
    B = None if Y is None else as_points(Y)
    if B is not None:
        require_same_features(X, Y, A.shape[1], B.shape[1])
        if resolved.name in SPHERICAL:
            require_same_coordinate_order(X, Y)
        resolved.check(B)
    pair_count = len(A) * len(A if B is None else B)
    if pair_count > MAX_PAIR_COUNT:
        raise ValueError(
            _(
                "That is {pairs:,} distances, and at most {limit:,} fit in one matrix. "
                "Pass some of the rows at a time, as pairwise_distances(X[:1000], X)."
            ).format(pairs=pair_count, limit=MAX_PAIR_COUNT)
        )
    return resolved.matrix(A, B)


def standardize(X: ArrayLike) -> Any:
    """Return the z-scores of `X`: every column gets mean 0 and standard deviation 1.

    The standard deviation divides by n, as in scikit-learn's `StandardScaler`. A
    column that is constant, up to floating-point rounding error, becomes 0.

    Parameters
    ----------
    X : array-like of shape (n, d)

    Returns
    -------
    ndarray of shape (n, d), or a DataFrame with X's index and columns if X is one
    """
    points = validate_points(X)
    dtypes = np.ravel(getattr(X, "dtypes", getattr(X, "dtype", float)))
    tolerance = np.where(
        [str(dtype).lower() == "float32" for dtype in dtypes],
        scaling.FLOAT32_CONSTANT_TOLERANCE,
        scaling.CONSTANT_TOLERANCE,
    )
    Z = distances.standardize(scaling.rescale_columns(points, tolerance))
    if not hasattr(X, "iloc"):
        return Z
    table = pd.DataFrame(X)
    return pd.DataFrame(Z, table.index, table.columns)


def require_same_features(X: Any, Y: Any, x_width: int, y_width: int) -> None:
    """Require equal column names in `X` and `Y`, or equal widths if one has no names."""
    names = get_column_names(X), get_column_names(Y)
    x, y = names if all(names) else (x_width, y_width)
    if x != y:
        raise ValueError(
            _(
                "X and Y must have the same columns in the same order, but X has {x} "
                "and Y has {y}."
            ).format(x=x, y=y)
        )


def require_same_coordinate_order(X: Any, Y: Any) -> None:
    """Raise if only one of `X` and `Y` has names that put the longitude first."""
    if is_longitude_first(get_column_names(X)) != is_longitude_first(
        get_column_names(Y)
    ):
        raise ValueError(
            _(
                "One of X and Y has the longitude first, and the other has no column "
                "names, so its order is unknown. Name the columns of both, or put the "
                "latitude first in both."
            )
        )
