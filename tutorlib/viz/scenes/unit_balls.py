"""The unit ball of a Minkowski distance, shared by the explorer and the stills."""

from typing import Any

import numpy as np

from ...estimators.distances import pairwise_distances
from ...numerics.types import Points
from ..frames import Panel
from ..marks import INK, Dots

ANGLES = np.linspace(0, 2 * np.pi, 241)  # includes the axes and the diagonals
CIRCLE = np.column_stack([np.cos(ANGLES), np.sin(ANGLES)])


def compute_unit_ball(p: float) -> Points:
    """Return the boundary of the unit ball of the Minkowski distance with power `p`."""
    return CIRCLE / pairwise_distances(CIRCLE, [[0, 0]], "minkowski", p=p)


def make_ball_panel(*marks: Any, **options: Any) -> Panel:
    """Return a panel of `marks` and the origin, with limits that fit any unit ball."""
    marks = (*marks, Dots([0, 0], color=INK, size=0.7))
    box: dict[str, Any] = dict.fromkeys(["xlim", "ylim"], (-1.2, 1.2))
    return Panel(marks, xticks="whole", yticks="whole", equal=True, **box, **options)
