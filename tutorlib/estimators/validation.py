"""Convert the user's X to a float array, or raise an error with the cause and remedy."""

from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import issparse
lazy import pandas as pd

from ..i18n import _
from ..numerics.types import Points

# Outside this range, squared distances overflow or underflow in float64.
MIN_MAGNITUDE, MAX_MAGNITUDE = 1e-150, 1e150
# Relative to the largest distance; a matrix may have been stored as float32.
DISTANCE_TOLERANCE = 1e-6


class NotANumberError(ValueError, TypeError):
    """A cell is not numeric. scikit-learn's callers catch either base class."""


class PointArray(np.ndarray):
    """An array whose rows are points, even if it looks like a distance matrix."""


def mark_as_points(X: ArrayLike) -> PointArray:
    """Return a copy of `X` that is read as points although it looks like distances.

    Parameters
    ----------
    X : array-like of shape (n, d)

    Examples
    --------
    >>> X = mark_as_points([[0, 1, 1], [1, 0, 1], [1, 1, 0]])
    >>> validate_points(X).shape
    (3, 3)
    """
    return as_points(X).view(PointArray).copy()


def validate_points(X: Any, metric: Any = None) -> Points:
    """Return `as_points(X)`. Reject a distance matrix unless `metric` is "precomputed"."""
    points = as_points(X)
    # `as_points` returns a view, so the mark is on its base, and survives revalidation.
    is_declared = metric == "precomputed" or isinstance(points.base, PointArray)
    if not is_declared and is_distance_matrix(points):
        raise ValueError(
            _(
                "X looks like a distance matrix: it is square, symmetric and "
                "non-negative, with a zero diagonal. If it holds distances, use a method "
                "that accepts metric='precomputed', such as AGNES, DBSCAN or KMedoids. "
                "If it holds a graph, use SpectralClustering(affinity='precomputed'). "
                "If its rows are points, pass tutorlib.mark_as_points(X)."
            )
        )
    return points


def is_distance_matrix(X: Points) -> bool:
    """Whether `X` is at least 3 by 3, symmetric and non-negative, with a zero diagonal."""
    if not 3 <= len(X) == X.shape[1]:
        return False
    tolerance = DISTANCE_TOLERANCE * X.max()
    return bool(
        tolerance > 0
        and X.diagonal().max() <= tolerance
        and X.min() >= -tolerance
        and measure_asymmetry(X).max() <= tolerance
    )


def measure_asymmetry(D: Points) -> np.ndarray:
    """Return the row maxima of |D - D.T|, without a second matrix of that size."""
    blocks = (slice(start, start + 64) for start in range(0, len(D), 64))
    return np.concatenate([np.abs(D[b] - D[:, b].T).max(axis=1) for b in blocks])


def get_column_names(X: Any) -> list[str]:
    """Return the column names of `X` if all are strings, as in scikit-learn, else []."""
    names = list(getattr(X, "columns", []))
    return names if all(isinstance(name, str) for name in names) else []


def as_points(X: Any) -> Points:
    """Return `X` as a 2-D array of finite floats. It may share memory: never write to it."""
    array = as_2d_array(X)
    names = list(getattr(X, "columns", range(array.shape[1])))
    points = as_float64(array, names)
    magnitude = max(points.max(), -points.min())
    if not np.isfinite(magnitude):
        raise ValueError(describe_nonfinite_value(points, names))
    if magnitude > MAX_MAGNITUDE or 0 < magnitude < MIN_MAGNITUDE:
        raise ValueError(
            _(
                "The largest value in X is {value:.3g}, and its square does not fit in a "
                "float. Rescale the data to between 1e-150 and 1e150, for example with "
                "X / abs(X).max()."
            ).format(value=magnitude)
        )
    return points


def as_2d_array(X: Any) -> np.ndarray:
    """Return `X` as a 2-D array with at least one row and one column."""
    if issparse(X):
        raise TypeError(_("X is a sparse matrix. Convert it with X.toarray()."))
    if np.ma.isMaskedArray(X):
        X = np.ma.filled(X.astype(float), np.nan)
    try:
        array = np.asarray(X)
    except ValueError:
        raise ValueError(describe_ragged_rows(X)) from None
    if array.size == 0:
        raise ValueError(
            _(
                "X is empty: it has {rows} row(s) and {features} feature(s) "
                "(shape={shape}) while a minimum of 1 is required. Check the steps "
                "that loaded and filtered it."
            ).format(rows=len(array), features=array.shape[-1], shape=array.shape)
        )
    if array.ndim == 0:
        raise TypeError(
            _(
                "X must be a table of numbers, but it is a {kind}. Pass an array, a list "
                "of rows or a DataFrame; load_table(path) reads a file."
            ).format(kind=type(X).__name__)
        )
    if array.ndim != 2:
        feature_count = array.shape[-1] if array.ndim > 2 else 1
        raise ValueError(
            _(
                "X must have one row per point and one column per feature, but its shape "
                "is {shape}. Reshape your data with np.reshape(X, (-1, {features}))."
            ).format(shape=array.shape, features=feature_count)
        )
    # One string in a list makes NumPy convert every other cell to a string.
    return np.asarray(X, dtype=object) if array.dtype.kind in "US" else array


def as_float64(array: np.ndarray, names: list[Any]) -> Points:
    """Convert `array`, whose columns are `names`, so that integers cannot overflow."""
    if array.dtype.kind == "c":
        raise ValueError(_("Complex data not supported. Use X.real or abs(X)."))
    if array.dtype.kind in "biuf":
        return np.ascontiguousarray(array, dtype=np.float64)
    points = np.full(array.shape, np.nan)
    cells = array.astype(str if array.dtype.kind in "mM" else object)
    first_text = None
    for row, column in np.argwhere(~pd.isna(array)).tolist():
        cell = cells[row, column]
        try:
            points[row, column] = float(cell)
        except (TypeError, ValueError) as cause:
            raise make_cell_error(cell, row, names[column], cause) from None
        if first_text is None and isinstance(cell, str | bytes):
            first_text = cell, row, names[column]
    if first_text:  # such as the id "001"; reported only if every cell parses
        raise make_cell_error(*first_text, _("a number stored as text"))
    return points


def make_cell_error(cell: Any, row: int, column: Any, cause: Any) -> NotANumberError:
    """Return the error for the non-numeric `cell` at `row` and `column`."""
    return NotANumberError(
        _(
            "Column {column!r} is not numeric: row {row} holds '{cell}' ({cause}). "
            "Exclude the column with df.select_dtypes('number'), encode categories with "
            "pd.get_dummies, or convert measurements with pd.to_numeric."
        ).format(column=column, row=row, cell=cell, cause=cause)
    )


def describe_nonfinite_value(points: Points, names: list[Any]) -> str:
    """Return the error message for the first NaN or infinity in `points`."""
    row, column = np.argwhere(~np.isfinite(points))[0]
    if np.isnan(points[row, column]):
        message = _(
            "X has a missing value (NaN) in row {row}, column {column!r}. Drop such "
            "rows with df.dropna(), or fill them with df.fillna(df.median())."
        )
    else:
        message = _(
            "X has an infinite value (inf) in row {row}, column {column!r}, often from "
            "dividing by zero or taking log(0). Correct that step, or drop the row."
        )
    return message.format(row=row, column=names[column])


def describe_ragged_rows(rows: Any) -> str:
    """Return the error message for `rows` that differ in length."""
    if isinstance(rows, tuple) and [getattr(r, "ndim", 0) for r in rows] == [2, 1]:
        return _(
            "X is a pair of points and labels. Unpack it, as in X, labels = blobs(), "
            "and pass only the points."
        )
    sizes = [1 if isinstance(row, Real) else len(row) for row in rows]
    row = next((i for i, size in enumerate(sizes) if size != sizes[0]), None)
    if row is None:
        return _("A cell of X holds a list. Give every feature a column of its own.")
    return _(
        "Row {row} of X has {size} value(s), but row 0 has {first}. Give every point "
        "the same features."
    ).format(row=row, size=sizes[row], first=sizes[0])
