"""The scene of Canopy: the candidate list and the canopies, then K-Means from the centres."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ...algorithms.canopy import Covered, Dropped, Unlisted, assign_labels
from ...algorithms.kmeans import Assigned, Moved
from ...i18n import _
from ...numerics.types import Points
from ..controls import Control, Redraw
from ..data import Data
from ..frames import Frame, Panel, Run, number
from ..marks import ACCENT, INK, NOISE, PLAIN, Dots, Mark, Regions
from ..registry import scene
from ..watching import Group, watch
from .centers import draw_trails, draw_voronoi_cells
from .radius import draw_balls, draw_row_indices, make_radius_slider
lazy from ...estimators.canopy import Canopy
lazy from ...estimators.kmeans import KMeans
lazy from ...estimators.metrics import as_metric

MAX_DRAWN_CANOPIES = 60  # more outlines would hide the points, and be a poor k


def make_controls(data: Data) -> list[Control]:
    """Return the sliders for T1 and T2, scaled to `data`, and the reshuffle button."""
    t1, t2 = Canopy().radii(data.X)
    return [
        make_radius_slider("t1", _("Loose threshold T1"), t1, 2 * t1),
        make_radius_slider("t2", _("Tight threshold T2"), t2, 2 * t1),
        Redraw(_("Another order")),
    ]


@scene("Canopy", controls=make_controls)
def build_canopy_run(model: Any, data: Data, kmeans: bool = True) -> Run:
    """Return the steps of `model` on `data`; then, if `kmeans`, K-Means from its centres."""
    renderer = CanopyRenderer(model, data)
    frames = list(renderer.build_frames(watch(model.steps(data.table), limit=50)))
    still = len(frames) - 1
    has_centers = renderer.metric != "precomputed" and renderer.centers
    if kmeans and has_centers and len(renderer.centers) <= MAX_DRAWN_CANOPIES:
        initial_centers = data.X[renderer.centers]
        frames += build_kmeans_frames(data, initial_centers, frames[-1].panels[1])
    # The first three canopies, the finished cover, and K-Means.
    key_steps = [*range(min(7, still)), *range(still, len(frames))]
    return Run(frames, still=still, key_steps=key_steps)


class CanopyRenderer:
    """Replays the steps of `model` on `data`, and draws the state after each."""

    def __init__(self, model: Any, data: Data) -> None:
        self.model, self.data = model, data
        self.t1, self.t2 = model.radii(data.table)
        self.columns = np.atleast_1d(
            range(data.X.shape[1]) if model.features is None else model.features
        )
        X, names = data.X[:, self.columns], [data.names[j] for j in self.columns]
        self.metric = as_metric(model.metric, X, model.p, names=names).name
        self.is_candidate = np.ones(len(data), bool)
        self.canopy_counts = np.zeros(len(data), int)  # per point
        self.canopies: list[Covered] = []

    @property
    def centers(self) -> list[int]:
        """The row of each canopy's centre."""
        return [step.center for step in self.canopies]

    def build_frames(self, groups: list[Group]) -> Iterator[Frame]:
        """Yield the initial frame, one for each of `groups`, and the final frame."""
        caption = _(
            "Every point starts as a candidate. Each centre takes the points within T1 = "
            "{t1} into its canopy, and removes those within T2 = {t2} from the candidates."
        )
        yield Frame(self.draw_panels(), self.format_caption(caption))
        for group in groups:
            for step in group.steps:
                self.apply_step(step)
            yield Frame(self.draw_panels(group.last), self.describe_group(group), group)
        caption = _(
            "No candidate is left. Canopies: {canopies:,}. Points in several: {shared:,}; "
            "in none: {uncovered:,}."
        )
        yield Frame(self.draw_panels(), self.format_caption(caption))

    def apply_step(self, step: Any) -> None:
        """Update the state by `step`."""
        if isinstance(step, Covered):
            self.canopies.append(step)
            self.canopy_counts[step.members] += 1
        elif isinstance(step, Unlisted):
            self.is_candidate[step.points] = False
        else:
            self.canopy_counts[self.canopies.pop().members] -= 1

    def draw_panels(self, step: Any = None) -> list[Panel]:
        """Return the candidates and the canopies, with the centre of `step` highlighted."""
        current = [] if step is None else [step.center]
        centers = self.centers if len(self.canopies) <= MAX_DRAWN_CANOPIES else []
        return [
            self.draw_candidates(centers, current),
            self.draw_canopies(centers, current),
        ]

    def draw_candidates(self, centers: list[int], current: list[int]) -> Panel:
        """Return the candidates, with T2 around `centers` and T1 too around `current`."""
        xy, is_candidate = self.data.xy, self.is_candidate
        finished = [center for center in centers if not is_candidate[center]]
        colors, names = np.where(is_candidate, INK, PLAIN), {INK: _("Candidate")}
        return self.data.panel(
            self.draw_outlines(finished, self.t2, color=PLAIN, width=0.7),
            Dots(xy, color=colors, hollow=~is_candidate, size=0.8, names=names),
            Dots([], hollow=True, label=_("Removed")),
            draw_row_indices(self.data),
            self.draw_outlines(current, self.t2, color=ACCENT, label="T2"),
            self.draw_outlines(
                current, self.t1, color=ACCENT, dashed=True, fill=0, label="T1"
            ),
            Dots(xy[centers], color=np.arange(len(centers)), style="center", size=0.8),
            title=_("Candidates: {count:,}").format(count=is_candidate.sum()),
        )

    def draw_canopies(self, centers: list[int], current: list[int]) -> Panel:
        """Return the points by canopy, with T1 around `centers` and a ring on `current`."""
        xy, labels = self.data.xy, np.arange(len(centers))
        colors = assign_labels(self.canopies, len(xy))
        colors[(self.canopy_counts == 0) & self.is_candidate] = PLAIN  # not yet noise
        colors[self.canopy_counts > 1] = ACCENT
        names = {ACCENT: _("In several canopies"), NOISE: _("In no canopy")}
        return self.data.panel(
            self.draw_outlines(centers, self.t1, color=labels, dashed=True, fill=0.07),
            Dots(xy, color=colors, size=0.8, names=names),
            Dots(
                xy[centers], color=labels, style="center", size=0.8, label=_("Centre")
            ),
            Dots(xy[current], color=ACCENT, style="ring", size=1.6),
            title=_("Canopies: {count:,}").format(count=len(self.canopies)),
        )

    def draw_outlines(
        self, rows: list[int], radius: float, **style: Any
    ) -> Mark | None:
        """Return the regions within `radius` of `rows` in `style`, if they can be drawn."""
        data = self.data
        if not rows:
            return None
        if len(self.columns) == data.X.shape[1]:
            return draw_balls(data, self.metric, rows, radius, **style)
        if not (data.flat and self.metric in ("euclidean", "manhattan", "chebyshev")):
            return None
        # A distance on one of two features gives a band, unbounded in the other feature.
        half_widths = np.full(2, 50 * data.span)
        half_widths[self.columns] = radius
        corners = half_widths * np.array([(1, 1), (-1, 1), (-1, -1), (1, -1)])
        return Regions([data.project(data.X[row] + corners) for row in rows], **style)

    def describe_group(self, group: Group) -> str:
        """Return the caption of `group`, whose steps have been applied."""
        step = group.last
        if len(group.steps) > 1:
            message = _(
                "Canopies so far: {canopies:,}. Points in several: {shared:,}. "
                "Candidates left: {candidates:,}."
            )
            return self.format_caption(message)
        if isinstance(step, Dropped):
            return _(
                "The canopy of point {center} has fewer than min_size = {least} members, so "
                "it is dropped."
            ).format(center=step.center, least=self.model.min_size)
        members = self.canopies[-1].members
        if isinstance(step, Covered):
            shared = (self.canopy_counts[members] > 1).sum()
            return _(
                "Point {center} is the next candidate, so it becomes a centre. Points "
                "within T1, which join its canopy: {size:,}; also in another: {shared:,}."
            ).format(center=step.center, size=len(members), shared=shared)
        return _(
            "Candidates within T2 are removed: {removed:,}, including the centre. Members "
            "between T2 and T1 that remain candidates: {remaining:,}."
        ).format(removed=len(step.points), remaining=self.is_candidate[members].sum())

    def format_caption(self, message: str) -> str:
        """Fill the placeholders of `message` from the current state."""
        return message.format(
            t1=number(self.t1),
            t2=number(self.t2),
            canopies=len(self.canopies),
            candidates=self.is_candidate.sum(),
            shared=(self.canopy_counts > 1).sum(),
            uncovered=(self.canopy_counts == 0).sum(),
        )


def build_kmeans_frames(
    data: Data, centers: Points, canopies: Panel
) -> Iterator[Frame]:
    """Yield the first iteration and the result of K-Means on `data` from `centers`.

    The panel `canopies` is shown beside each.
    """
    k, history = len(centers), list[Points]()
    steps = KMeans(k, init=centers).steps(data.X)
    for group in watch(steps, 3, head=2, tail=0, keep=lambda step: step.centers):
        step = group.last
        history += map(data.project, group.steps)
        if isinstance(step, Assigned):
            caption = _(
                "K-Means starts from these {k} centres. Each point is assigned only to the "
                "nearest one. The initial SSE is {sse}."
            ).format(k=k, sse=number(step.sse))
        elif isinstance(step, Moved):
            caption = _(
                "Canopy's centres stay where they are; those of K-Means move to the "
                "mean of their points."
            )
        else:
            caption = _("K-Means converges in iteration {n}, with SSE {sse}.").format(
                n=step.n_iter, sse=number(step.sse)
            )
        marks = [
            draw_voronoi_cells(
                data, history[0] if isinstance(step, Moved) else history[-1]
            ),
            Dots(data.xy, color=step.labels, size=0.8, names={}),
            draw_trails(np.array(history)),
            Dots(history[-1], color=np.arange(k), style="center", size=0.8, glide=True),
        ]
        yield Frame([data.panel(*marks, title="K-Means"), canopies], caption, group)
