"""DBSCAN: the breadth-first search of each cluster, beside the k-distance curve."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy.sparse import csr_array, vstack

from ...algorithms.dbscan import Finished, Reached, Skipped, Started
from ...i18n import _
from ...numerics.spatial_index import SpatialIndex
from ...numerics.types import Indices, Mask
from ..controls import Control, Slider
from ..data import Data
from ..frames import Frame, Panel, Run, number
from ..marks import ACCENT, INK, NOISE, PLAIN, Dots, Hover, Segments
from ..registry import scene, shape_samples
from ..watching import Group, merge_pairs, traced
from .k_distances import draw_model_k_distances
from .radius import draw_balls, draw_row_indices, make_radius_slider
lazy from ...estimators.dbscan import build_search_index, k_distances
lazy from ...estimators.metrics import as_metric
lazy from ...estimators.validation import mark_as_points

MAX_GROUPS = 59
UNMERGED_GROUPS = 20  # the first groups, which are never merged in pairs
MAX_DISCS = 120  # more would hide the points
MAX_HOVER_SAMPLES = 5000
MAX_HOVER_PAIRS = 500_000  # pairs of neighbours that are sent to the browser
MINKOWSKI_POWERS = {"euclidean": 2, "manhattan": 1, "chebyshev": np.inf}


def make_controls(data: Data) -> list[Control]:
    """Return the sliders, with a default eps at which 97% of `data` is core."""
    core_distances = k_distances(mark_as_points(data.X), min(5, len(data)))
    eps = float(np.quantile(core_distances, 0.97)) or data.span / 20 or 1.0
    return [
        make_radius_slider("eps", "eps", eps, 3 * eps),
        Slider("min_samples", "min_samples", 1, 30, 5),
    ]


@scene(
    "DBSCAN", controls=make_controls, samples=lambda: shape_samples("moons", "spirals")
)
def build_dbscan_run(model: Any, data: Data) -> Run:
    """Return a frame for the k-distances of `data`, then the steps of `model`."""
    groups = group_steps(model.steps(data.table))
    return Run(DbscanReplay(model, data, groups[-1].last.core).draw_frames(groups))


def group_steps(steps: Iterator[Any]) -> list[Group]:
    """Group `steps` into frames. After five, consecutive `Skipped` steps share one."""
    groups: list[Group] = []
    for group in traced(steps):
        follows_skip = len(groups) > 4 and isinstance(groups[-1].last, Skipped)
        if follows_skip and isinstance(group.last, Skipped):
            groups[-1].absorb(group)
        else:
            groups.append(group)
    while len(groups) > MAX_GROUPS:
        groups[UNMERGED_GROUPS:-1] = merge_pairs(groups[UNMERGED_GROUPS:-1])
    return groups


class DbscanReplay:
    """The labels of a run of `model` on `data`, updated as its steps are replayed."""

    def __init__(self, model: Any, data: Data, core: Mask) -> None:
        self.model, self.data, self.core = model, data, core
        metric = as_metric(model.metric, data.X, model.p, names=data.names)
        self.metric, self.index = metric.name, build_search_index(data.X, metric)
        self.labels = np.full(len(data), PLAIN)
        self.hover, self.curve = self.make_hover(), draw_model_k_distances(model, data)

    def draw_frames(self, groups: list[Group]) -> Iterator[Frame]:
        """Yield the opening frame, then one frame for each of `groups`."""
        caption = _(
            "A point is core if {m} or more points, itself included, lie within eps = "
            "{eps}. Core points, below the k-distance plot's line: {core:,} of {n:,}."
        )
        yield Frame(self.draw_panels(None), self.format_caption(caption))
        for group in groups:
            was_noise = self.labels == NOISE
            for step in group.steps:
                self.apply_step(step)
            relabeled = np.flatnonzero(was_noise & (self.labels >= 0))
            caption = self.describe_group(group, len(relabeled))
            yield Frame(self.draw_panels(group.last, relabeled), caption, group)

    def apply_step(self, step: Any) -> None:
        match step:
            case Skipped(point):
                self.labels[point] = NOISE
            case Started(cluster, point):
                self.labels[point] = cluster
            case Reached(cluster, points=points):
                self.labels[points] = cluster

    def find_neighbors(self, point: int) -> Indices:
        return self.index.query_radius(point, self.model.eps)[0]

    def draw_panels(self, step: Any, relabeled: Any = ()) -> list[Panel]:
        """Draw the labels after `step`, and ring the former noise points `relabeled`."""
        xy, border = self.data.xy, (self.labels >= 0) & ~self.core
        marks = [
            *self.draw_queries(step),
            Dots(xy, color=self.labels, hollow=border, hover=self.hover),
            draw_row_indices(self.data),
            Dots([], color=INK, label=_("Filled: core")),
            Dots([], color=INK, hollow=True, label=_("Hollow: border")),
        ]
        if not isinstance(step, Finished):
            marks.append(Dots([], color=PLAIN, label=_("Not visited")))
        if 0 < len(relabeled) <= MAX_DISCS:
            label = _("Was noise")
            marks.append(Dots(xy[relabeled], color=ACCENT, style="ring", label=label))
        return [self.data.panel(*marks, width=1.9), self.curve]

    def draw_queries(self, step: Any) -> list[Any]:
        """Return the marks for the neighbourhoods that `step` queried."""
        data, eps = self.data, self.model.eps
        if isinstance(step, Reached):
            rows = step.frontier[:: len(step.frontier) // MAX_DISCS + 1]
            style = {"color": step.cluster, "alpha": 0.6, "fill": 0.4 / (3 + len(rows))}
            discs = draw_balls(data, self.metric, rows, eps, width=0.6, **style)
            return [discs or Dots(data.xy[rows], color=step.cluster, style="ring")]
        if not isinstance(step, Skipped | Started):
            return []
        center = data.xy[[step.point]]
        neighbors = data.xy[self.find_neighbors(step.point)[:MAX_DISCS]]
        return [
            draw_balls(data, self.metric, [step.point], eps, color=ACCENT)
            or Dots(center, color=ACCENT, style="ring"),
            Segments(center, neighbors, color=ACCENT, alpha=0.7, width=0.6),
        ]

    def make_hover(self) -> Hover | None:
        text = _("Points within eps, itself included: {n}")
        if self.data.flat and self.metric in MINKOWSKI_POWERS:
            return Hover(self.model.eps, MINKOWSKI_POWERS[self.metric], text=text)
        adjacency = build_neighbor_matrix(self.index, self.model.eps)
        return None if adjacency is None else Hover(neighbors=adjacency, text=text)

    def describe_group(self, group: Group, n_relabeled: int) -> str:
        step, is_single = group.last, len(group.steps) == 1
        if isinstance(step, Finished):
            return self.format_caption(
                _(
                    "Every point has been visited. Clusters: {clusters:,}. Core points: "
                    "{core:,}; border: {border:,}; noise: {noise:,}."
                )
            )
        if not is_single and all(isinstance(other, Skipped) for other in group.steps):
            message = _("{count:,} more points are not core, and are noise for now.")
            return message.format(count=len(group.steps))
        if not is_single:
            return self.format_caption(
                _(
                    "Clusters so far: {clusters:,}. Points in them: {clustered:,}; noise "
                    "for now: {noise:,}; not yet visited: {unvisited:,}."
                )
            )
        if isinstance(step, Reached):
            return self.describe_level(step, n_relabeled)
        if isinstance(step, Skipped):
            message = _(
                "Counting itself, point {point} has {count} within eps. That is fewer than "
                "{m}, so it is not core: it is noise, unless a cluster reaches it later."
            )
        else:
            message = _(
                "Counting itself, point {point} has {count:,} within eps. That is {m} or "
                "more, so it is core. No cluster has reached it, so it starts cluster "
                "{cluster}."
            )
        count, label = len(self.find_neighbors(step.point)), self.labels[step.point]
        return self.format_caption(
            message, point=step.point, count=count, cluster=label
        )

    def describe_level(self, step: Reached, n_relabeled: int) -> str:
        core = int(self.core[step.points].sum())
        if not len(step.points):
            message = _(
                "No unlabelled point is within eps of the frontier, so cluster "
                "{cluster} is complete. Its size is {size:,}."
            )
        elif not core:
            message = _(
                "Cluster {cluster} reaches {count:,} more, but no core point. The frontier "
                "is now empty, so the cluster is complete. Its size is {size:,}."
            )
        else:
            message = _(
                "Cluster {cluster} reaches {count:,} more: {core:,} core, which form the "
                "next frontier, and {border:,} border."
            )
        size, count = (self.labels == step.cluster).sum(), len(step.points)
        caption = message.format(
            cluster=step.cluster, size=size, count=count, core=core, border=count - core
        )
        if n_relabeled:
            suffix = _("Noise relabelled as border: {count:,}.")
            caption += " " + suffix.format(count=n_relabeled)
        return caption

    def format_caption(self, message: str, **fields: Any) -> str:
        """Fill `message` with `fields` and the current counts."""
        is_clustered = self.labels >= 0
        return message.format(
            m=self.model.min_samples,
            eps=number(self.model.eps),
            n=len(self.core),
            core=self.core.sum(),
            clusters=max(self.labels.max() + 1, 0),
            clustered=is_clustered.sum(),
            border=(is_clustered & ~self.core).sum(),
            noise=(self.labels == NOISE).sum(),
            unvisited=(self.labels == PLAIN).sum(),
            **fields,
        )


def build_neighbor_matrix(index: SpatialIndex, eps: float) -> csr_array | None:
    """Return the mask of pairs within `eps`, or None if it is too large to send."""
    if index.n_samples > MAX_HOVER_SAMPLES:
        return None
    indices, blocks = np.arange(index.n_samples), []
    for rows in np.array_split(indices, len(index.blocks)):
        blocks.append(csr_array(index.mask_neighbors(rows, indices, eps)))
        if sum(block.nnz for block in blocks) > MAX_HOVER_PAIRS:
            return None
    return vstack(blocks, format="csr")
