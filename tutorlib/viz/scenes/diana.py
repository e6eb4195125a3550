"""The scene of DIANA: each splinter group, beside the dendrogram so far."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np

from ...algorithms.diana import Followed, Left, Split, build_linkage_matrix
from ...i18n import _
from ..data import Data
from ..frames import Frame, Panel, Run, number
from ..marks import ACCENT, INK, Dots, Matrix
from ..registry import scene
from ..watching import Group, traced
from .dendrogram import (
    MAX_TABLE_POINTS,
    Dendrogram,
    build_cut_frame,
    draw_points,
    format_cells,
    make_cluster_slider,
)
lazy from ...estimators.metrics import as_metric

MAX_DETAILED_FRAMES = 40  # for the first splits, which are shown step by step
MAX_FOLLOWED_FRAMES = 8  # for the `Followed` steps of one such split
MAX_SUMMARY_FRAMES = 17  # for all the later splits


@scene("DIANA", controls=lambda data: [make_cluster_slider(data)])
def build_diana_run(model: Any, data: Data, height: float | None = None) -> Run:
    """Return the splits of `model` on `data`, then the cut, drawn at `height`."""
    groups = group_steps(model.steps(data.table))
    steps = (step for group in groups for step in group.steps)
    tree = Dendrogram(build_linkage_matrix(steps))
    frames = SplitRenderer(model, data, tree).build_frames(groups)
    cut = build_cut_frame(tree, data, model.n_clusters, height)
    # The first three steps, then the start and the end of the first splits.
    boundaries = (
        i for i, g in enumerate(groups, 1) if not isinstance(g.last, Followed)
    )
    key_steps = [*range(min(4, len(groups) + 1)), *islice(boundaries, 6)]
    return Run([*frames, cut], key_steps=key_steps)


def group_steps(steps: Iterator[Any]) -> list[Group]:
    """Group `steps` into frames: the first splits in detail, the later ones in batches."""
    splits: list[list[Group]] = []
    for group in traced(steps):
        if isinstance(group.last, Left):
            splits.append([])
        splits[-1].append(group)
    groups: list[Group] = []
    while splits:
        frame_count = min(len(splits[0]), MAX_FOLLOWED_FRAMES + 2)
        if len(groups) + frame_count > MAX_DETAILED_FRAMES:
            break
        first, *moves, last = splits.pop(0)
        batches = batch_groups([[move] for move in moves], MAX_FOLLOWED_FRAMES)
        groups += [first, *batches, last]
    return groups + batch_groups(splits, MAX_SUMMARY_FRAMES)


def batch_groups(items: list[list[Group]], max_count: int) -> list[Group]:
    """Concatenate `items` into at most `max_count` groups of geometrically growing size."""
    if not items:
        return []
    count = min(max_count, len(items))
    stops = np.geomspace(1, len(items) - count + 1, count).round() + np.arange(count)
    batches = []
    for start, stop in zip([0, *stops.astype(int)], stops.astype(int)):
        first, *later = (group for item in items[start:stop] for group in item)
        for group in later:
            first.absorb(group)
        batches.append(first)
    return batches


class SplitRenderer:
    """Builds the frames of `tree`, which `model` made from `data`, from the root down."""

    def __init__(self, model: Any, data: Data, tree: Dendrogram) -> None:
        self.data, self.tree = data, tree
        self.merge_count = tree.n - 1  # each split undoes one row of Z
        self.splinter: list[int] = []
        self.D = None
        if 1 < tree.n <= MAX_TABLE_POINTS:
            self.D = as_metric(model.metric, data.X, names=data.names).matrix(data.X)

    def build_frames(self, groups: list[Group]) -> Iterator[Frame]:
        """Yield the initial frame, and one for each of `groups`."""
        caption = _(
            "All points start in one cluster. Splits needed to make every point a "
            "singleton: {splits:,}."
        )
        yield Frame(self.draw_panels(None), caption.format(splits=self.merge_count))
        for group in groups:
            for step in group.steps:
                if isinstance(step, Split):
                    self.merge_count, self.splinter = self.merge_count - 1, []
                else:
                    self.splinter.append(step.point)
            yield Frame(self.draw_panels(group.last), self.describe_group(group), group)

    def draw_panels(self, step: Any) -> list[Panel]:
        """Return the panels of the current state, with `step` highlighted."""
        tree, merge_count = self.tree, self.merge_count
        colors = tree.get_point_colors(merge_count)
        point_marks: list[Any] = []
        tree_marks: list[Any] = []
        title = _("Dendrogram") if tree.n <= MAX_TABLE_POINTS else ""
        if isinstance(step, Split):
            tree_marks.append(tree.highlight_merge(merge_count, _("This split")))
            title = tree.format_row(merge_count)
        elif step:
            colors[self.splinter] = ACCENT
            point_marks.append(Dots([], color=ACCENT, label=_("Splinter group")))
            xy = self.data.xy[step.point]
            point_marks.append(Dots(xy, color=ACCENT, style="ring"))
            xy = tree.node_xy[tree.n + merge_count - 1]
            tree_marks.append(Dots(xy, color=INK, hollow=True, label=_("Being split")))
        # Later splits are faint, so that each branch is connected to its points.
        alpha = np.where(np.arange(tree.n - 1) >= merge_count, 1, 0.2 if step else 0)
        return [
            draw_points(self.data, colors, *point_marks),
            *([] if self.D is None else [self.draw_distances(self.D)]),
            tree.draw_panel(colors, merge_count, *tree_marks, alpha=alpha, title=title),
        ]

    def draw_distances(self, D: Any) -> Panel:
        """Return the entries of `D` within clusters, emphasising the last moved point's."""
        ids, points = self.tree.get_cluster_ids(self.merge_count), range(self.tree.n)
        is_within = (ids[:, None] == ids) & ~np.eye(len(points), dtype=bool)
        values = np.where(is_within, D, np.nan)
        cells = [(i, j) for i in self.splinter[-1:] for j in points if is_within[i, j]]
        table = Matrix(
            values,
            text=format_cells(values),
            rows=points,
            columns=points,
            emphasis=cells,
            darkest=self.tree.max_height,
        )
        title = _("Distances within clusters")
        return Panel([table], title=title, equal=True, width=1.3)

    def describe_group(self, group: Group) -> str:
        """Return the caption of `group`, whose steps have been replayed."""
        step, tree, step_count = group.last, self.tree, len(group.steps)
        if isinstance(step, Left):
            return _(
                "The largest diameter is {diameter}. In that cluster, point {point} has "
                "the largest mean distance to the others, {mean}, and starts a splinter "
                "group."
            ).format(
                diameter=number(step.diameter),
                point=step.point,
                mean=number(step.mean_distance),
            )
        if isinstance(step, Followed):
            if step_count == 1:
                message = _(
                    "Point {point} has the largest gain, {gain}, so it moves to the "
                    "splinter group. The group's size is now {size:,}."
                )
            else:
                message = _(
                    "{count:,} more points move to the splinter group, the last with a "
                    "gain of {gain}. The group's size is now {size:,}."
                )
            gain, size = number(step.gain), len(self.splinter)
            return message.format(
                point=step.point, gain=gain, size=size, count=step_count
            )
        if step_count == 1:
            message = _(
                "No other point can gain by moving. The cluster splits into {a:,} and "
                "{b:,}, at the height of its diameter, {diameter}. Clusters: {count:,}."
            )
        else:
            message = _(
                "More clusters are split, the largest diameter first. The last had "
                "diameter {diameter}, and split into {a:,} and {b:,}. Clusters: {count:,}."
            )
        a, b = sorted(tree.sizes[tree.children[self.merge_count]])
        count = tree.n - self.merge_count
        return message.format(a=a, b=b, diameter=number(step.diameter), count=count)
