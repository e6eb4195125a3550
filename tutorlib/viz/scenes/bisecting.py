"""Bisecting K-Means: which cluster is split, and why."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ...algorithms.bisecting import Split
from ...i18n import _
from ...numerics.types import Points, Vector
from ..controls import Choice, Control, Redraw, Slider
from ..data import Data
from ..frames import Frame, Panel, Run, number
from ..marks import INK, Bars, Dots, Segments, Text
from ..registry import scene, shape_samples
from ..watching import watch
from .centers import draw_points
from .kmeans import format_change

FADED_ALPHA = 0.25


def make_bisecting_controls(data: Data) -> list[Control]:
    strategies = {
        _("Largest SSE"): "biggest_inertia",
        _("Most points"): "largest_cluster",
    }
    return [
        Slider("n_clusters", _("Clusters k"), 1, 10, 3),
        Choice("bisecting_strategy", _("Split the cluster with"), strategies),
        Redraw(_("Redraw")),
    ]


@scene(
    "BisectingKMeans",
    controls=make_bisecting_controls,
    samples=lambda: shape_samples("blobs"),
)
def build_bisecting_run(model: Any, data: Data) -> Run:
    """Return two frames for each split: the chosen cluster, then its two children."""
    return Run(generate_frames(model, data))


def generate_frames(model: Any, data: Data) -> Iterator[Frame]:
    by_size = model.bisecting_strategy == "largest_cluster"

    def summarize_step(step: Split) -> tuple[Points, Any, float]:
        scores = np.bincount(step.labels) if by_size else step.errors
        return step.centers, scores, step.errors.sum()

    groups = watch(model.steps(data.X), limit=30, head=10, keep=summarize_step)
    history = [summary for group in groups for summary in group.steps]

    def make_panels(labels: Any, highlighted: list[int], *marks: Any) -> list[Panel]:
        centers, scores, _sse = history[labels.max()]
        alpha = np.where(
            np.isin(np.arange(len(centers)), highlighted),
            1,
            FADED_ALPHA if highlighted else 1,
        )
        colors, xy = np.arange(len(centers)), data.project(centers)
        panel = data.panel(
            draw_points(data, labels, model.n_clusters, 0.85 * alpha[labels]),
            *marks,
            Dots(xy, color=colors, alpha=alpha, style="center", label=_("Centre")),
        )
        return [panel, make_score_panel(scores, alpha, by_size, len(history))]

    for group in groups:
        step, new = group.last, len(group.last.centers) - 1
        if step.parent is None:
            caption = _("All {n:,} points start as one cluster, with SSE {sse}.")
            caption = caption.format(n=len(data), sse=number(step.errors[0]))
            yield Frame(make_panels(step.labels, []), caption, group)
            continue
        centers, scores, sse = history[new - 1]
        if new > 1:
            parent_labels = np.where(step.labels == new, step.parent, step.labels)
            caption = describe_choice(step.parent, scores, by_size)
            yield Frame(make_panels(parent_labels, [step.parent]), caption, group)
        children = [step.parent, new]
        endpoints = (
            data.project(centers[step.parent]),
            data.project(step.centers[children]),
        )
        segments = Segments(*endpoints, color=INK, label=_("From the old centre"))
        caption = _(
            "K-Means with k = 2 splits cluster {parent} into clusters {parent} and {new}. "
            "The total SSE falls from {before} to {after}."
        ).format(parent=step.parent, new=new, **format_change(sse, step.errors.sum()))
        yield Frame(make_panels(step.labels, children, segments), caption, group)
    group.steps = group.steps[-1:]
    yield Frame(
        make_panels(step.labels, []), describe_end(step, model.n_clusters), group
    )


def make_score_panel(scores: Vector, alpha: Vector, by_size: bool, k: int) -> Panel:
    """Plot `scores`, the clusters' SSEs or sizes, which decide the next split."""
    positions = np.arange(len(scores))
    annotations = Text(
        np.column_stack([positions, scores]), [number(s) for s in scores]
    )
    return Panel(
        [
            Bars(positions, scores, color=positions, alpha=alpha),
            annotations if k <= 4 else None,
        ],
        title=_("Points in each cluster") if by_size else _("SSE of each cluster"),
        xlabel=_("Cluster"),
        xticks="whole",
        xlim=(-0.6, k - 0.4),
        ylim=(0, 1.15 * scores.max() or 1),
        width=0.9,
    )


def describe_choice(parent: int, scores: Vector, by_size: bool) -> str:
    if scores[parent] < scores.max():
        message = _(
            "Cluster {parent} is split next, because the clusters with higher scores hold "
            "only identical points."
        )
    elif by_size:
        message = _(
            "No cluster has more than cluster {parent}'s {score} points, so it is split next."
        )
    else:
        message = _(
            "Cluster {parent} has the largest SSE, {score}, so it is split next."
        )
    return message.format(parent=parent, score=number(scores[parent]))


def describe_end(step: Split, k: int) -> str:
    if len(step.centers) < k:
        message = _("Every cluster holds only identical points, so none can be split.")
    else:
        message = _(
            "The number of clusters has reached {k}, so the run ends with SSE {sse}. No "
            "split is ever undone."
        )
    return message.format(k=k, sse=number(step.errors.sum()))
