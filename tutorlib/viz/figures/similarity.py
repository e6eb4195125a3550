"""Figures that illustrate the distance measures."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from ...estimators.distances import pairwise_distances
from ...estimators.labels import align_labels
from ...i18n import _
from ..data import Data
from ..frames import Panel, number
from ..marks import Bars, Curve, Dots, Matrix, Regions, Segments
from ..scenes.unit_balls import compute_unit_ball, make_ball_panel
from .general import encode_labels, show

if TYPE_CHECKING:
    from ..still import Still


def unit_balls(powers: Sequence[float]) -> Still:
    """Draw the Minkowski unit ball for each of `powers`."""
    panels = [
        make_ball_panel(
            Regions([compute_unit_ball(p)], color=0, fill=0.2),
            title=f"p = {p:g}".replace("inf", "∞"),
        )
        for p in powers
    ]
    return show(*panels, height=min(330, 50 + 830 // len(panels)))


def beside_truth(X: Any, clusterings: Mapping[str, Any], truth: Any) -> Still:
    """Draw `clusterings` of `X`, then `truth`; a cluster has its matching class's colour."""
    data = Data(X)
    colors, names = encode_labels(truth, len(data))
    dots = {
        title: Dots(data.xy, color=align_labels(colors, labels), names={})
        for title, labels in clusterings.items()
    }
    dots[_("True classes")] = Dots(data.xy, color=colors, names=names)
    return show(
        *(data.panel(each, title=title) for title, each in dots.items()), height=320
    )


def memberships(table: Any) -> Still:
    """Draw the rows of the binary DataFrame `table` as sets; a shaded cell is a member."""
    rows, columns = [*map(str, table.index)], [*map(str, table.columns)]
    grid = Matrix(table.to_numpy(float), text="{:.0f}", rows=rows, columns=columns)
    return show(Panel([grid]), height=50 + 40 * len(rows))


def arrows(table: Any) -> Still:
    """Draw the rows of the two-column DataFrame `table` as vectors, raw and normalised."""
    data = Data(table)
    unit = data.xy / np.linalg.norm(data.xy, axis=1, keepdims=True)
    panels = []
    for title, vectors in (_("Raw vectors"), data.xy), (_("Unit vectors"), unit):
        colors, limits = (
            np.arange(len(vectors)),
            (-0.05 * vectors.max(), 1.15 * vectors.max()),
        )
        marks: list[Any] = [
            Segments([0, 0], vectors, color=colors, arrow=True, width=1.4)
        ]
        marks += [
            Dots(vectors, color=colors, names=dict(enumerate(map(str, table.index))))
        ]
        panels.append(data.panel(*marks, title=title, xlim=limits, ylim=limits))
    return show(*panels)


def profiles(table: Any, ylabel: str = "") -> Still:
    """Draw each row of the DataFrame `table` as a line, with `ylabel` on the y axis."""
    marks: list[Any] = []
    for color, (name, row) in enumerate(table.iterrows()):
        xy = np.column_stack([np.arange(len(row)), row])
        marks += [
            Curve(xy, color=color),
            Dots(xy, color=color, size=0.7, label=str(name)),
        ]
    ticks = dict(enumerate(map(str, table.columns)))
    return show(Panel(marks, xticks=ticks, ylabel=ylabel), height=280)


def histograms(table: Any, xlabel: str = "") -> Still:
    """Draw each row of the DataFrame `table` as bars on a common scale, over `xlabel`."""
    ticks, y_max = (
        dict(enumerate(map(str, table.columns))),
        1.05 * table.to_numpy().max(),
    )
    axes: dict[str, Any] = {"xticks": ticks, "xlabel": xlabel, "ylim": (0, y_max)}
    panels = [
        Panel([Bars(list(ticks), row, color=color)], title=str(name), **axes)
        for color, (name, row) in enumerate(table.iterrows())
    ]
    return show(*panels, height=260)


def distance_grids(table: Any, *metrics: str) -> Still:
    """Draw the distance matrix of the DataFrame `table` under each of `metrics`."""
    names, panels = [*map(str, table.index)], []
    for metric in metrics:
        D = pairwise_distances(table, metric=metric)
        text = [
            [number(value).replace("inf", "∞") for value in row] for row in D.round(3)
        ]
        shades = np.minimum(D, 2 * D[np.isfinite(D)].max())  # infinity is the darkest
        grid = Matrix(shades, text=text, rows=names, columns=names)
        panels.append(Panel([grid], title=metric))
    return show(*panels, height=70 + 50 * len(names))
