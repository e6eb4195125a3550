"""Mini-batch K-Means: the batch, and centres that slow down as their counts grow."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from ...algorithms.centers import nearest_center
from ...i18n import _
from ...numerics.types import Points
from ..controls import Control, Slider
from ..data import Data
from ..frames import Frame, Panel, Run, number
from ..marks import ACCENT, INK, PLAIN, Curve, Dots
from ..registry import scene
from ..watching import watch
from .centers import (
    draw_center_handles,
    draw_points,
    draw_trails,
    draw_voronoi_cells,
    make_center_controls,
)

MAX_VERTICES = 150  # of a trail or a curve; small batches can number thousands


def make_batch_controls(data: Data) -> list[Control]:
    size = Slider("batch_size", _("Batch size"), 1, max(min(len(data), 1024), 20), 20)
    return [size, *make_center_controls(data)]


@scene("MiniBatchKMeans", controls=make_batch_controls)
def build_minibatch_run(model: Any, data: Data) -> Run:
    """Return the frames of the initial centres, each batch, and the final assignment."""
    return Run(generate_frames(model, data))


def generate_frames(model: Any, data: Data) -> Iterator[Frame]:
    groups = watch(model.steps(data.X), limit=58, keep=lambda step: step.centers)
    first, last = groups[0].last, groups[-1].last
    centers = np.array([first.before, *(c for group in groups for c in group.steps)])
    shifts = np.linalg.norm(np.diff(centers, axis=0), axis=2).mean(axis=1)
    path, all_points = data.project(centers), Dots(data.xy, color=PLAIN, alpha=0.35)

    def make_panels(batch_count: int, *marks: Any) -> list[Panel]:
        trail = draw_trails(path[subsample_indices(batch_count + 1)])
        panel = data.panel(
            *marks, trail, draw_center_handles(model, data, centers[batch_count])
        )
        return [panel, make_shift_panel(shifts, batch_count)]

    caption = _("These are the initial centres. No point has been assigned yet.")
    yield Frame(make_panels(0, all_points), caption, groups[0])
    for group in groups:
        step, batch_count = group.last, group.start + len(group.steps)
        batch = Dots(
            data.xy[step.batch], color=step.labels, size=1.3, label=_("In the batch")
        )
        marks = draw_voronoi_cells(data, data.project(step.before)), all_points, batch
        yield Frame(
            make_panels(batch_count, *marks),
            describe_batch(batch_count, shifts[batch_count - 1]),
            group,
        )
    labels, errors = nearest_center(data.X, last.centers)
    marks_at_end = (
        draw_voronoi_cells(data, path[-1]),
        draw_points(data, labels, model.n_clusters),
    )
    reached_max_iter = len(shifts) == model.max_iter * len(data) // len(last.batch)
    caption = describe_end(len(shifts), errors.sum(), reached_max_iter)
    yield Frame(
        make_panels(len(shifts), *marks_at_end), caption, replace(group, steps=[last])
    )


def subsample_indices(n: int) -> Any:
    """Return at most `MAX_VERTICES` indices below `n`, geometrically spaced."""
    if n <= MAX_VERTICES:
        return np.arange(n)
    return np.unique(np.geomspace(1, n, MAX_VERTICES).round().astype(int)) - 1


def make_shift_panel(shifts: Points, batch_count: int) -> Panel:
    """Plot the centres' mean shift in each of the first `batch_count` batches."""
    xy = np.column_stack([np.arange(len(shifts)) + 1, shifts])
    marks = [
        Curve([[0, 0], [len(shifts), shifts.max()]], alpha=0),  # fixes the axis limits
        Curve(xy[subsample_indices(batch_count)], color=INK),
        Dots(xy[:batch_count][-1:], color=ACCENT, size=0.9),
    ]
    title = _("Mean move of a centre")
    return Panel(
        marks, title=title, xlabel=_("Batch"), xticks="whole", ylim=(0, None), width=0.9
    )


def describe_batch(batch_count: int, move: float) -> str:
    return _(
        "Batch {batch:,} is assigned, and the centres move by {move} on average. Its weight "
        "is {share}%, its share of all the points so far."
    ).format(batch=batch_count, move=number(move), share=number(100 / batch_count))


def describe_end(batch_count: int, sse: float, reached_max_iter: bool) -> str:
    if reached_max_iter:
        message = _(
            "Batch {batch:,} was the last that max_iter allows. Only now are all the points "
            "assigned. SSE is {sse}."
        )
    else:
        message = _(
            "The run has converged after batch {batch:,}. Only now are all the points "
            "assigned. SSE is {sse}."
        )
    return message.format(batch=batch_count, sse=number(sse))
