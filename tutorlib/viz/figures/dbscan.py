"""Stills for the lesson on DBSCAN."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from ...algorithms.distances import euclidean
from ...estimators.dbscan import DBSCAN, k_distances
from ...i18n import N_, _
from ...numerics.kd_tree import EuclideanIndex, compute_bounding_box, find_boxes_within
from ..data import Data
from ..marks import ACCENT, INK, NOISE, PLAIN, Circles, Dots, Regions, Segments, Text
from ..scenes.k_distances import draw_k_distances
from ..scenes.radius import draw_row_indices
from ..still import Still
from .general import remove_ticks, show

CITY_NAMES = N_("Tokyo"), N_("Köln")  # the titles of `area_maps` that are translated


def draw_point_types(data: Data, model: Any, size: Any = 1.0) -> list[Dots]:
    """Draw the fitted `model`: core points filled, border points hollow, noise crossed."""
    border = model.labels_ != NOISE
    border[model.core_sample_indices_] = False
    names = {NOISE: _("Noise")}
    return [
        Dots(data.xy, color=model.labels_, hollow=border, size=size, names=names),
        Dots([], color=INK, label=_("Filled: core")),
        Dots([], color=INK, hollow=True, label=_("Hollow: border")),
    ]


def discs(X: Any, eps: float, around: Any) -> Still:
    """Draw the numbered points `X`, with discs of radius `eps` at the rows `around`."""
    data = Data(X)
    marks = [
        Circles(data.xy[around], eps, color=ACCENT, fill=0.06),
        Dots(data.xy, color=INK),
        draw_row_indices(data),
    ]
    corners = data.xy[around] - eps, data.xy[around] + eps
    box = compute_bounding_box(np.vstack([data.xy, *corners]))
    xlim, ylim = (box + [[-eps / 4], [eps / 4]]).T
    panel = data.panel(*marks, xlim=tuple(xlim), ylim=tuple(ylim))
    return show(panel, width=760, height=340)


def reachability(X: Any, eps: float, min_samples: int) -> Still:
    """Draw an arrow from each core point of `X` to each point within `eps`.

    A point is core if it has `min_samples` neighbours.
    """
    data, model = Data(X), DBSCAN(eps, min_samples=min_samples).fit(X)
    core = model.core_sample_indices_
    distances = euclidean(data.X[core], data.X)
    sources, targets = np.nonzero((distances <= eps) & (distances > 0))
    start, end = data.xy[core[sources]], data.xy[targets]
    inset = 0.14 * (end - start)  # so that no arrowhead hides under a point
    is_low = data.xy[:, 1] <= data.xy[:, 1].mean()  # labels face away from the arrows
    marks = [
        Segments(start + inset, end - inset, arrow=True, label=_("Directly reaches")),
        *draw_point_types(data, model),
        Text(data.xy[is_low], np.flatnonzero(is_low), side="below"),
        Text(data.xy[~is_low], np.flatnonzero(~is_low)),
    ]
    y_max = data.xy[:, 1].max() + data.span / 8
    return show(data.panel(*marks, ylim=(None, y_max)), width=760, height=320)


def k_distance_curve(X: Any, k: int, eps: float | None = None, **options: Any) -> Still:
    """Draw the sorted `k_distances(X, k, **options)`, with a line at `eps`."""
    return show(draw_k_distances(k_distances(X, k, **options), k, eps))


def settings_grid(X: Any, models: list[Any], columns: int = 3) -> Still:
    """Fit each DBSCAN in `models` to `X`, and draw the results in `columns` columns."""
    data, panels = Data(X), []
    for model in models:
        labels = model.fit(X).labels_
        title = f"eps = {model.eps:g}, min_samples = {model.min_samples}"
        counts = _("Clusters: {clusters}; noise: {noise}").format(
            clusters=labels.max() + 1, noise=(labels == NOISE).sum()
        )
        panel = data.panel(*draw_point_types(data, model), title=title)
        panels.append(replace(remove_ticks(panel, data), xlabel=counts))
    return show(
        *panels,
        columns=columns,
        width=960,
        height=430 if len(models) > columns else 320,
    )


def index_boxes(X: Any, point: int, eps: float) -> Still:
    """Draw the k-d tree's leaves on `X`, and those searched within `eps` of `point`."""
    data = Data(X)
    tree = EuclideanIndex(data.X)
    is_searched = np.zeros(len(tree.blocks), bool)
    query_box = compute_bounding_box(data.X[[point]])
    is_searched[find_boxes_within(query_box, tree.lower, tree.upper, eps, p=2)] = True
    boxes = (compute_bounding_box(data.xy[rows]) for rows in tree.blocks)
    corners = np.array([list_corners(*box) for box in boxes])
    marks = [
        Dots(data.xy, color=PLAIN),
        Regions(corners[~is_searched], fill=0, width=0.4, label=_("Pruned")),
        Regions(
            corners[is_searched], color=0, fill=0.2, width=0.8, label=_("Searched")
        ),
        Circles(data.xy[[point]], eps, color=ACCENT, label="eps"),
    ]
    searched = [tree.blocks[leaf] for leaf in np.flatnonzero(is_searched)]
    title = _("All {boxes} boxes: {n:,} points")
    overview = data.panel(*marks, title=title.format(boxes=len(corners), n=len(data)))
    title = _("{boxes} searched: {n:,} points")
    title = title.format(boxes=len(searched), n=sum(map(len, searched)))
    xlim, ylim = ((x - 4 * eps, x + 4 * eps) for x in data.xy[point])
    detail = data.panel(*marks, title=title, xlim=xlim, ylim=ylim, width=0.8)
    return show(overview, detail, width=960, height=340)


def list_corners(lower: Any, upper: Any) -> list[Any]:
    """Return the four vertices of the rectangle from `lower` to `upper`."""
    return [lower, (upper[0], lower[1]), upper, (lower[0], upper[1])]


def area_maps(cities: Any, labels: Any, around: Mapping[str, float]) -> Still:
    """Draw a map of `cities`, coloured by `labels`, for each entry of `around`.

    `around` maps a city's name to the half-width of its map, in degrees.
    """
    panels, labels = [], np.asarray(labels)
    coordinates = cities[["latitude", "longitude"]]
    titles = [_(name) for name in around]
    names = {PLAIN: _("Other areas"), NOISE: _("Noise")} | dict(enumerate(titles))
    for color, (name, half_width) in enumerate(around.items()):
        row = np.flatnonzero(cities["name"] == name)[0]
        offsets = (coordinates - coordinates.iloc[row]).abs().max(axis=1)
        is_shown = offsets.to_numpy() <= half_width
        conditions = [labels[is_shown] == NOISE, labels[is_shown] == labels[row]]
        data = Data(coordinates[is_shown])
        colors = np.select(conditions, [NOISE, color], PLAIN)
        dots = Dots(data.xy, color=colors, size=0.8, names=names)
        panels.append(data.panel(dots, title=titles[color]))
    return show(*panels, height=380)
