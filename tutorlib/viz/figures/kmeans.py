"""Stills for the K-Means lesson."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from ...algorithms.kmeans import Assigned, Moved, Stopped
from ...i18n import _
from ...numerics.cluster_sums import squared_errors
from ..data import Data
from ..frames import Panel, number
from ..marks import INK, Dots, Segments, Text
from ..still import Still, figure
from .general import show

MAX_PIXELS = 6_000  # more would only cover each other


def number_lines(X: Any, steps: Iterable[Any], titles: Sequence[str] = ()) -> Still:
    """Draw `X`, which has one feature, with its centres and SSE at each of `steps`.

    `titles` label the steps; the default is the kind of each step.
    """
    points = Data(X).X
    x, span = points[:, 0], np.ptp(points) or 1
    marks: list[Any] = []
    ticks: dict[float, str] = {}
    sse_texts = []
    for row, step in enumerate(s for s in steps if not isinstance(s, Stopped)):
        ticks[-row] = titles[row] if titles else get_step_title(step)
        point_xy = np.column_stack([x, np.full(len(x), -row - 0.15)])
        center_xy = np.insert(step.centers, 1, 0.25 - row, axis=1)
        sse = number(squared_errors(points, step.labels, step.centers).sum())
        sse_texts.append(_("SSE {sse}").format(sse=sse))
        marks += [
            Segments(
                point_xy,
                center_xy[step.labels],
                color=step.labels,
                alpha=0.5,
                width=0.6,
            ),
            Dots(point_xy, color=step.labels, names={}),
            Dots(center_xy, color=np.arange(len(center_xy)), style="center", size=0.7),
            Text((x.max() + 0.04 * span, -row), sse_texts[-1], side="right"),
        ]
    panel = Panel(
        [*marks, Dots([], color=INK, style="center", label=_("Centre"))],
        xticks={float(value): number(value) for value in x},
        yticks=ticks,
        xlim=(x.min() - 0.05 * span, x.max() + 0.2 * span),
        ylim=(0.5 - len(ticks), 0.6),
    )
    picture = show(panel, width=900, height=80 + 50 * len(ticks))
    picture.description = "; ".join(sse_texts)
    return picture


def get_step_title(step: Any) -> str:
    titles = {Assigned: _("Assignment"), Moved: _("Update")}
    return titles.get(type(step), f"k = {len(step.centers)}")


def spokes(X: Any, steps: Mapping[str, Any]) -> Still:
    """Draw each point of `X` linked to its centre. `steps` maps titles to steps."""
    data, panels = Data(X), []
    for title, step in steps.items():
        center_xy, labels = data.project(step.centers), step.labels
        marks = [
            Segments(data.xy, center_xy[labels], color=labels, alpha=0.35, width=0.5),
            Dots(data.xy, color=labels, size=0.7),
            Dots(
                center_xy,
                color=np.arange(len(center_xy)),
                style="center",
                label=_("Centre"),
            ),
        ]
        heading = _("{title}: SSE {sse}").format(title=title, sse=number(step.sse))
        panels.append(data.panel(*marks, title=heading))
    return show(*panels)


def color_cloud(pixels: Any, model: Any) -> Still:
    """Draw `pixels` in their own colours, and in those of `model`'s centres."""
    rows = slice(None, None, len(pixels) // MAX_PIXELS + 1)
    sample, palette = np.asarray(pixels)[rows], model.cluster_centers_
    views = {
        _("Each pixel in its own colour"): sample,
        _("In the colour of its centre"): palette[model.labels_[rows]],
    }
    with figure(760, 350) as fig:
        for ax, (title, colors) in zip(fig.subplots(1, 2), views.items()):
            ax.scatter(sample[:, 0], sample[:, 2], s=6, c=colors / 255, linewidths=0)
            ax.set(title=title, xlabel=_("Red"), ylabel=_("Blue"), aspect="equal")
            ax.set_facecolor("#8c8c8c")  # both black and white must show
            ax.grid(False)
        ax.scatter(*palette.T[[0, 2]], s=90, c=palette / 255, edgecolors="#d1105a")
    fig.description, fig.pixel_ratio = "; ".join(views), 1
    return fig
