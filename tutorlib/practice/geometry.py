"""What topics on points in the plane share: sampling, tables and distance fields."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..i18n import _
from ..numerics.types import Points, Rng
from .notation import format_point, format_sum, format_vector
from .worksheet import Field, Step

type DistanceFieldBuilder = Callable[[Any, Any], Field]


def draw_points(rng: Rng, count: int, size: int = 9) -> Points:
    """Draw `count` distinct points with integer coordinates in range(`size`)."""
    return np.column_stack(np.divmod(rng.choice(size**2, count, replace=False), size))


def has_duplicates(values: Any) -> bool:
    """Return whether two entries, or rows, of the array `values` are equal."""
    return len(np.unique(values, axis=0)) < len(values)


def has_tied_minimum(values: Any) -> bool:
    """Return whether the minimum of `values` occurs twice, up to rounding error."""
    first, second = np.sort(values, axis=None)[:2]
    return bool(second - first < 1e-9)


def list_indices(mask: Any) -> list[int]:
    """Return the indices at which `mask` is true."""
    return [int(index) for index in np.flatnonzero(mask)]


def build_point_table(X: Points) -> list[list[str]]:
    """Return a row of the names of the points `X`, and a row of their coordinates."""
    return [
        [_("Point"), *map(format_point, range(len(X)))],
        ["(x, y)", *map(format_vector, X)],
    ]


def build_manhattan_field(a: Any, b: Any) -> Field:
    """Return the field for the Manhattan distance between the points `a` and `b`."""
    differences = abs(a - b)
    squared = differences @ differences
    mistakes = [
        (
            squared**0.5,
            _("That is the Euclidean distance, not the Manhattan distance."),
        ),
        (differences.max(), _("That is only the largest difference. Add them all.")),
        (abs((a - b).sum()), _("Take each difference's absolute value before adding.")),
        (squared, _("The Manhattan distance does not square the differences.")),
    ]
    return Field(differences.sum(), format_sum(differences), mistakes)


def build_squared_distance_field(a: Any, b: Any) -> Field:
    """Return the field for the squared Euclidean distance between `a` and `b`."""
    differences = abs(a - b)
    squared = differences @ differences
    mistakes = [
        (squared**0.5, _("That is the distance. This step needs its square.")),
        (differences.sum(), _("Square each difference before adding.")),
        (differences.sum() ** 2, _("Square each difference before adding.")),
    ]
    return Field(squared, format_sum(differences, "{}²"), mistakes)


def build_matrix_step(prompt: str, X: Points, build: DistanceFieldBuilder) -> Step:
    """Return a step for the upper triangle of the distances of `X`, made by `build`."""
    others = range(1, len(X))
    rows: list[list[Field | str]] = [
        [format_point(i), *(build(X[i], X[j]) if i < j else "" for j in others)]
        for i in range(len(X) - 1)
    ]
    return Step(prompt, ["", *map(format_point, others)], rows, points=2)
