"""K-Medians: the K-Means scene, with medians and Manhattan Voronoi cells."""

from typing import Any

import numpy as np

from ...i18n import N_
from ...numerics.types import Points
from ..data import Data
from ..frames import Run
from ..marks import Regions
from ..registry import scene
from .centers import make_center_controls
from .kmeans import Objective, build_lloyd_run

RAY_COUNT = 360
SIGNS = np.array([[1, 1], [1, -1], [-1, 1], [-1, -1]])


@scene("KMedians", controls=make_center_controls)
def build_kmedians_run(model: Any, data: Data) -> Run:
    """Return the frames of K-Medians, from initialisation to convergence."""
    objective = Objective(
        name=N_("L1 error"),
        title=N_("Total Manhattan distance (L1 error)"),
        decrease_caption=N_(
            "Update step: each centre moves to its cluster's median in each feature. "
            "L1 error falls from {before} to {after}."
        ),
        no_change_caption=N_(
            "Update step: each centre is at a median of its cluster. L1 error stays at "
            "{after}."
        ),
        evaluate=lambda residuals: np.abs(residuals).sum(),
        draw_cells=draw_manhattan_cells,
    )
    return build_lloyd_run(model, data, objective)


def draw_manhattan_cells(data: Data, centers: Points) -> Regions | None:
    """Draw the Manhattan Voronoi cells of `centers`, by casting rays from each."""
    if not data.flat:
        return None
    angles = (np.arange(RAY_COUNT) + 0.5) * 2 * np.pi / RAY_COUNT
    rays = np.column_stack([np.cos(angles), np.sin(angles)])
    rays /= np.abs(rays).sum(axis=1, keepdims=True)
    max_length = 20 * (max(data.span, np.abs(centers - data.xy[0]).max()) or 1)
    # A centre at offset v is nearer once t > |v - t·ray|, a maximum of 4 linear forms.
    slopes = np.maximum(1 + SIGNS @ rays.T, 1e-12)
    clusters, polygons = np.unique(centers, axis=0, return_index=True)[1], []
    for center in centers[clusters]:
        offsets = centers[(centers != center).any(axis=1)] - center
        boundaries = ((offsets @ SIGNS.T)[:, :, None] / slopes).max(axis=1)
        polygons.append(
            center + boundaries.min(axis=0, initial=max_length)[:, None] * rays
        )
    return Regions(polygons, color=clusters, alpha=0.5, fill=0.2, width=0.5)
