"""Marks and controls for a radius, shared by the DBSCAN and Canopy scenes."""

from typing import Any

import numpy as np

from ...algorithms.distances import EARTH_RADIUS
from ...estimators.domains import is_longitude_first
from ...numerics.types import Points
from ..controls import Slider
from ..data import Data
from ..marks import Circles, Mark, Regions, Text

MAX_NUMBERED_POINTS = 15
UNIT_BALL_VERTICES = {
    "manhattan": [(1, 0), (0, 1), (-1, 0), (0, -1)],
    "chebyshev": [(1, 1), (-1, 1), (-1, -1), (1, -1)],
}


def draw_balls(
    data: Data, metric: str, rows: Any, radius: float, **style: Any
) -> Mark | None:
    """Return the `metric` balls of `radius` around `rows`, or None if not drawable."""
    if not data.flat:
        return None  # a disc on a projection would contain distant points
    if metric == "euclidean":
        return Circles(data.xy[rows], radius, **style)
    if metric in UNIT_BALL_VERTICES:
        return Regions(
            data.xy[rows, None] + radius * np.array(UNIT_BALL_VERTICES[metric]), **style
        )
    if metric == "great_circle":
        angle = radius / EARTH_RADIUS
        order = [1, 0] if is_longitude_first(data.names) else [0, 1]
        centers = data.X[rows][:, order]
        outlines = (trace_spherical_circle(c, angle)[:, order] for c in centers)
        return Regions([data.project(outline) for outline in outlines], **style)
    return None


def draw_row_indices(data: Data) -> Text | None:
    """Return the row index of each point as text, or None if `data` has too many."""
    if len(data) > MAX_NUMBERED_POINTS:
        return None
    return Text(data.xy, [str(row) for row in range(len(data))], side="below")


def trace_spherical_circle(center: Points, angle: float) -> Points:
    """Return latitudes and longitudes at `angle` radians from `center`, in degrees."""
    start, bearing = np.radians(center[0]), np.linspace(0, 2 * np.pi, 41)[:-1]
    sine = np.sin(start) * np.cos(angle) + np.cos(start) * np.sin(angle) * np.cos(
        bearing
    )
    east = np.arctan2(
        np.sin(bearing) * np.sin(angle) * np.cos(start),
        np.cos(angle) - np.sin(start) * sine,
    )
    latitude = np.degrees(np.arcsin(sine.clip(-1, 1)))
    return np.column_stack([latitude, center[1] + np.degrees(east)])


def make_radius_slider(name: str, label: str, default: float, maximum: float) -> Slider:
    """Return a slider with a few hundred round values, up to about `maximum`."""
    digits = 2 - int(np.floor(np.log10(maximum / 1.2)))
    step = 10.0**-digits
    return Slider(
        name, label, step, round(maximum, digits), round(default, digits), step
    )
