"""Marks and controls that the scenes of all centre-based methods share."""

from typing import Any

import numpy as np
from scipy.spatial import Voronoi

from ...i18n import _
from ...numerics.types import Points
from ..controls import Choice, Control, Redraw, Slider
from ..data import Data
from ..frames import Panel, Run
from ..marks import ACCENT, INK, Curve, Dots, Regions
from ..registry import build_run

MAX_LEGEND_CLUSTERS = 4  # more entries would take the panel's space


def make_center_controls(data: Data) -> list[Control]:
    """Return the controls for `n_clusters`, `init` and `random_state`."""
    init_methods = {"K-Means++": "k-means++", _("Random points"): "random"}
    return [
        Slider("n_clusters", _("Clusters k"), 1, 10, 3),
        Choice("init", _("Initialisation"), init_methods, overridden_by_drag=True),
        Redraw(_("Redraw")),
    ]


def draw_center_handles(model: Any, data: Data, centers: Points) -> Dots:
    """Draw `centers` as handles; dragging one reruns `model` from the new positions."""

    def restart_from_drag(index: int, xy: Any) -> Run:
        init = centers.copy()
        init[index] = data.moved(init[index], xy)
        return build_run(model, data, init=init, n_init=1)

    xy, colors = data.project(centers), np.arange(len(centers))
    return Dots(
        xy,
        color=colors,
        style="center",
        label=_("Centre"),
        glide=True,
        drag=restart_from_drag,
    )


def draw_points(data: Data, labels: Any, k: int, alpha: Any = 0.85) -> Dots:
    """Draw `data` coloured by `labels`, with a legend if `k` is small."""
    names: dict[int, str] | None = None if k <= MAX_LEGEND_CLUSTERS else {}
    return Dots(data.xy, color=labels, alpha=alpha, names=names)


def draw_trails(path: Any) -> Curve:
    """Draw each centre's trajectory. `path` is indexed by step, centre and axis."""
    separator = np.full((1, *np.shape(path)[1:]), np.nan)
    lines = np.concatenate([path, separator]).transpose(1, 0, 2)
    return Curve(lines, color=INK, alpha=0.8, label=_("Trail"))


def draw_voronoi_cells(data: Data, centers: Points) -> Regions | None:
    """Draw the Voronoi cells of `centers`, or nothing if `data` is a projection."""
    if not data.flat:
        return None
    origin = data.xy[0]
    scale = max(data.span, np.abs(centers - origin).max()) or 1
    # Four distant points bound every cell, well outside the panel.
    far_points = 60 * np.array([[-1, -1], [-1, 1], [1, -1], [1, 1]])
    cells = Voronoi(np.vstack([(centers - origin) / scale, far_points]))
    clusters = np.unique(cells.point_region[: len(centers)], return_index=True)[1]
    polygons = [
        origin
        + scale * sort_by_angle(cells.vertices[cells.regions[cells.point_region[i]]])
        for i in clusters
    ]
    return Regions(polygons, color=clusters, alpha=0.5, fill=0.2, width=0.5)


def sort_by_angle(vertices: Points) -> Points:
    """Return the `vertices` of a convex polygon in anticlockwise order."""
    x, y = (vertices - vertices.mean(axis=0)).T
    return vertices[np.argsort(np.arctan2(y, x))]


def make_objective_panel(errors: Any, step_count: int, title: str) -> Panel:
    """Plot the first `step_count` of `errors`, which has two entries per iteration."""
    xy = np.column_stack([np.arange(len(errors)) / 2, errors])
    marks = [
        Curve(xy, alpha=0),  # fixes the axis limits from the first frame on
        Curve(xy[:step_count], color=INK),
        Dots(xy[:step_count], color=INK, size=0.5),
        Dots(xy[:step_count][-1:], color=ACCENT, size=0.9),
    ]
    return Panel(
        marks,
        title=title,
        xlabel=_("Iteration"),
        xticks="whole",
        ylim=(0, None),
        width=0.9,
    )
