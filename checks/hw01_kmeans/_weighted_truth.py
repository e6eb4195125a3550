"""Weighted K-Means with integer weights, as plain K-Means on repeated rows."""

from typing import Any

from tutorlib.numerics.types import Points

from . import _shared as reference


def compute_truth(
    X: Points, rows: Points, initial_centers: Points, max_iter: int
) -> tuple[Any, ...]:
    """Return the centres and SSE of a plain run on `rows`, and the labels of `X`."""
    centers = reference.lloyd(rows, initial_centers, max_iter)[-1]
    return centers, reference.nearest(X, centers), reference.sse(rows, centers)
