"""Figures of the scores that select a number of clusters."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from ...estimators.scores import silhouette_samples
from ...i18n import _
from ...numerics.types import Labels, Vector
from ..data import Data
from ..frames import Panel
from ..marks import ACCENT, INK, PLAIN, Bars, Curve, Dots, Rule, Segments
from ..scenes.score_panels import (
    make_k_axis,
    make_score_panel,
    select_score_columns,
)
from .general import encode_labels, remove_ticks, show

if TYPE_CHECKING:
    from ..still import Still

MAX_BAR_COUNT = 400


def plot_score_curves(table: Any, *scores: str) -> Still:
    """Plot the columns `scores` of a `choose_k` `table` against k, with each choice."""
    panels = [
        make_score_panel(table, name) for name in select_score_columns(table, scores)
    ]
    return show(
        *panels, columns=min(len(panels), 3), height=320 if len(panels) <= 3 else 430
    )


def gap_picture(table: Any) -> Still:
    """Plot the log SSE of the data and of the references in `table`, and their gap."""
    ks, observed = table.index.to_numpy(), np.log(table["sse"])
    data = np.column_stack([ks, observed])
    references = np.column_stack([ks, observed + table["gap"]])
    marks = [
        Segments(data, references, color=ACCENT, dashed=True, label=_("Gap")),
        Curve(references, color=PLAIN),
        Dots(references, color=PLAIN, size=0.6, label=_("References (mean)")),
        Curve(data, color=0),
        Dots(data, color=0, size=0.6, label=_("The data")),
    ]
    logs = Panel(marks, title=_("Logarithm of the SSE"), **make_k_axis(ks))
    return show(logs, make_score_panel(table, "gap"))


def one_silhouette(X: Any, labels: Labels, row: int) -> Still:
    """Draw the distances that define a and b for the point `row` of `X` under `labels`."""
    data, own = Data(X), labels[row]
    row_distances = np.linalg.norm(data.X - data.X[row], axis=1)
    means = np.bincount(labels, row_distances) / np.bincount(labels)
    other = next(cluster for cluster in means.argsort() if cluster != own)
    panels = []
    for cluster, title in (
        (own, _("To its own cluster: a = {mean:.1f}")),
        (other, _("To the nearest other: b = {mean:.1f}")),
    ):
        ends = (labels == cluster) & (np.arange(len(data)) != row)
        marks = [
            Dots(data.xy, color=labels, size=0.7, names={}),
            Segments(data.xy[row], data.xy[ends], color=INK, alpha=0.35, width=0.4),
            Dots(data.xy[row], color=ACCENT, style="ring"),
        ]
        panel = data.panel(*marks, title=title.format(mean=row_distances[ends].mean()))
        panels.append(remove_ticks(panel, data))
    return show(*panels, height=300)


def silhouette_plot(X: Any, clusterings: Mapping[str, Any]) -> Still:
    """Draw a bar for each point of `X`, for each titled labelling in `clusterings`."""
    panels = [
        make_silhouette_panel(silhouette_samples(X, labels), np.asarray(labels), title)
        for title, labels in clusterings.items()
    ]
    return show(*panels)


def make_silhouette_panel(values: Vector, labels: Labels, title: str) -> Panel:
    colors = encode_labels(labels, len(values))[0]
    order = np.lexsort([values, -colors])[:: -(-len(values) // MAX_BAR_COUNT)]
    breaks = np.cumsum(np.diff(colors[order], prepend=colors[order[0]]) != 0)
    positions = np.arange(len(order)) + breaks * len(order) / 40
    bars = Bars(
        positions, values[order], color=colors[order], thickness=1.2, horizontal=True
    )
    return Panel(
        [bars, Rule(x=values.mean())],
        title=_("{title}: mean {mean:.2f}").format(title=title, mean=values.mean()),
        xlabel=_("Silhouette"),
        xlim=(min(values.min(), -0.15) - 0.05, 1),
        yticks={},
    )
