"""PAM: medoids chosen one by one, then each swap and its gain."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from ...algorithms.kmedoids import Built, Swapped
from ...i18n import _
from ..controls import Choice, Control, Redraw, Slider
from ..data import Data
from ..frames import Frame, Panel, Run, number
from ..marks import ACCENT, INK, Curve, Dots, Segments, Text
from ..registry import build_run, scene
from ..watching import watch
from .centers import draw_points
from .kmeans import format_change

MAX_SEGMENTS = 600  # more would be unreadable


def make_pam_controls(data: Data) -> list[Control]:
    init_methods = {"BUILD": "build", _("Random points"): "random"}
    metrics = {_("Euclidean"): "euclidean", _("Manhattan"): "manhattan"}
    return [
        Slider("n_clusters", _("Clusters k"), 1, 10, 3),
        Choice("init", _("Initialisation"), init_methods, overridden_by_drag=True),
        Choice("metric", _("Distance"), metrics),
        Redraw(_("Redraw")),
    ]


@scene("KMedoids", controls=make_pam_controls)
def build_pam_run(model: Any, data: Data) -> Run:
    """Return the frames of BUILD and SWAP, and one that says why the run ends."""
    return Run(generate_frames(model, data))


def generate_frames(model: Any, data: Data) -> Iterator[Frame]:
    groups = watch(model.steps(data.X), keep=lambda step: (type(step), step.cost))
    step_types, costs = zip(*(summary for group in groups for summary in group.steps))
    k, build_count = model.n_clusters, step_types.count(Built)
    uses_build = isinstance(model.init, str) and model.init == "build"
    for group in groups:
        step, step_count = group.last, group.start + len(group.steps)
        marks = draw_clusters(model, data, step)
        if uses_build and isinstance(step, Built):
            curve = make_cost_panel(costs[:build_count], 1, step_count, _("Medoids"))
        else:
            curve = make_cost_panel(
                costs[build_count - 1 :], 0, step_count - build_count + 1, _("Swaps")
            )
        if isinstance(step, Swapped):
            marks += draw_swap(data, step)
            caption = describe_swap(step)
        elif uses_build:
            caption = describe_build(step, k, costs[max(step_count - 2, 0)])
        else:
            caption = _(
                "Every point is assigned to the nearest initial medoid. The total distance "
                "starts at {cost}."
            ).format(cost=number(step.cost))
        yield Frame([data.panel(*marks), curve], caption, group)
    swap_count = len(costs) - build_count
    curve = make_cost_panel(costs[build_count - 1 :], 0, swap_count + 1, _("Swaps"))
    panel = data.panel(*draw_clusters(model, data, step))
    yield Frame(
        [panel, curve],
        describe_end(step, swap_count == model.max_iter),
        replace(group, steps=[step]),
    )


def draw_clusters(model: Any, data: Data, step: Built | Swapped) -> list[Any]:
    """Draw each point linked to its medoid. Dragging a medoid restarts SWAP."""

    def restart_from_drag(index: int, xy: Any) -> Run:
        distances = np.linalg.norm(data.xy - xy, axis=1)
        distances[np.delete(step.medoids, index)] = np.inf
        init = step.medoids.copy()
        init[index] = distances.argmin()
        return build_run(model, data, init=init)

    medoid_xy, is_complete = (
        data.xy[step.medoids],
        len(step.medoids) == model.n_clusters,
    )
    segments = Segments(
        data.xy, medoid_xy[step.labels], color=step.labels, alpha=0.3, width=0.5
    )
    return [
        segments if len(data) <= MAX_SEGMENTS else None,
        draw_points(data, step.labels, model.n_clusters),
        Dots(
            medoid_xy,
            color=np.arange(len(medoid_xy)),
            style="center",
            label=_("Medoid"),
            drag=restart_from_drag if is_complete else None,
        ),
    ]


def draw_swap(data: Data, step: Swapped) -> list[Any]:
    old, new = data.xy[step.removed], data.xy[step.added]
    return [
        Dots(old, color=ACCENT, style="ring", size=1.4, label=_("Swapped out")),
        Segments(old, new, arrow=True, color=ACCENT, width=1.5),
    ]


def make_cost_panel(costs: Any, first_x: int, step_count: int, xlabel: str) -> Panel:
    """Plot the first `step_count` of `costs`, and annotate the latest decrease."""
    xy = np.column_stack([first_x + np.arange(len(costs)), costs])
    marks: list[Any] = [
        Curve(xy, alpha=0),  # fixes the axis limits from the first frame on
        Curve(xy[:step_count], color=INK),
        Dots(xy[:step_count], color=INK, size=0.6),
        Dots(xy[step_count - 1], color=ACCENT),
    ]
    if step_count > 1:
        gain = number(costs[step_count - 2] - costs[step_count - 1])
        side: Any = "left" if step_count > len(costs) / 2 + 0.5 else "right"
        position = xy[step_count - 1] - [0, 0.08 * max(costs)]
        marks.append(
            Text(position, _("Gain {gain}").format(gain=gain), side=side, color=ACCENT)
        )
    title = _("Total distance")
    return Panel(
        marks, title=title, xlabel=xlabel, xticks="whole", ylim=(0, None), width=0.9
    )


def describe_build(step: Built, k: int, before: float) -> str:
    if len(step.medoids) == 1:
        return _(
            "BUILD starts with the medoid of all the data: the point with the least total "
            "distance to the others, {cost}."
        ).format(cost=number(step.cost))
    return _(
        "BUILD adds the point that lowers the total distance most, as medoid {count} "
        "of {k}. The total goes from {before} to {after}."
    ).format(count=len(step.medoids), k=k, **format_change(before, step.cost))


def describe_swap(step: Swapped) -> str:
    return _(
        "The best of {options:,} possible swaps replaces point {removed} by point {added}. "
        "It gains {gain}: the total distance falls from {before} to {after}."
    ).format(
        options=count_swaps(step),
        removed=step.removed,
        added=step.added,
        gain=number(step.gain),
        **format_change(step.cost + step.gain, step.cost),
    )


def describe_end(step: Built | Swapped, reached_max_iter: bool) -> str:
    if reached_max_iter:
        message = _("max_iter allows no more swaps. The total distance is {cost}.")
    else:
        message = _(
            "None of the {options:,} possible swaps lowers the total distance, so PAM "
            "ends at {cost}."
        )
    return message.format(options=count_swaps(step), cost=number(step.cost))


def count_swaps(step: Built | Swapped) -> int:
    return len(step.medoids) * (len(step.labels) - len(step.medoids))
