"""Condensed distances: compute them from points, or validate those of a user."""

from typing import Any

import numpy as np

from ..i18n import _
from ..numerics.condensed import compute_row_offsets, count_points
from ..numerics.types import Points, Vector
from ..progress import track_progress
from .metrics import Metric
from .parameters import check_sample_limit
from .validation import as_points

MAX_AGNES_POINTS = 25_000  # their condensed distances take 2.5 GB
CHUNK_ROW_COUNT = 16  # small enough for a chunk of distances to stay in the cache


def check_agnes_limit(n_samples: int) -> None:
    """Raise ValueError if `n_samples` exceeds `MAX_AGNES_POINTS`."""
    check_sample_limit("AGNES", n_samples, MAX_AGNES_POINTS, "BisectingKMeans")


def compute_condensed_distances(X: Points, metric: Metric) -> Vector:
    """Return a new array of the distances under `metric` between the rows of `X`."""
    n = len(X)
    check_agnes_limit(n)
    distances, offsets = np.empty(n * (n - 1) // 2), compute_row_offsets(n).tolist()
    starts = range(0, n - 1, CHUNK_ROW_COUNT)
    for start in track_progress(starts, _("Distances"), len(starts)):
        rows = slice(start, start + CHUNK_ROW_COUNT)
        chunk = metric.among(X, rows, slice(start, None))
        for i, row in enumerate(chunk[: n - 1 - start], start):
            distances[offsets[i] : offsets[i + 1]] = row[i - start + 1 :]
    # A precomputed matrix may hold rounding errors just below 0.
    return distances.clip(min=0, out=distances) if metric.precomputed else distances


def is_condensed(y: Any) -> bool:
    """Return whether `y` is a non-empty 1-D sequence, and so holds condensed distances."""
    if hasattr(y, "ndim"):
        return y.ndim == 1 and len(y) > 0
    return isinstance(y, list | tuple | range) and len(y) > 0 and np.isscalar(y[0])


def validate_condensed(y: Any) -> Vector:
    """Return a float copy of `y`, or raise ValueError if it is not condensed distances."""
    n = count_points(len(y))
    if n * (n - 1) // 2 != len(y):
        raise ValueError(
            _(
                "A 1-D y is read as condensed distances, so its length must be n(n-1)/2 "
                "for some n; got {size}. For points with one feature, pass "
                "np.reshape(y, (-1, 1))."
            ).format(size=len(y))
        )
    check_agnes_limit(n)
    try:
        distances = np.array(y, dtype=np.float64)
    except (TypeError, ValueError) as cause:
        message = _("The distances in y must be numbers ({cause}). Correct that entry.")
        raise ValueError(message.format(cause=cause)) from None
    if not 0 <= distances.min() <= (maximum := distances.max()) < np.inf:
        index = np.flatnonzero(~np.isfinite(distances) | (distances < 0))[0]
        raise ValueError(
            _(
                "The distances in y must be finite and >= 0, but y[{index}] is {value}. "
                "Look for missing values in the points that they came from."
            ).format(index=index, value=distances[index])
        )
    as_points([[maximum]])  # rejects a scale whose squares overflow or underflow
    return distances
