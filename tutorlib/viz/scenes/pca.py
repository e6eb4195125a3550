"""PCA: the projections of the points onto an axis, and their variance."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ...algorithms.pca import Kept
from ...datasets.shapes import polar_to_cartesian
from ...i18n import _
from ...numerics.moments import compute_covariance, project_points
from ...numerics.types import Points, Vector
from ..controls import Control, Slider
from ..data import Data
from ..frames import Frame, Panel, Run, number
from ..marks import ACCENT, INK, PLAIN, Bars, Curve, Dots, Rule, Segments
from ..registry import scene, shape_samples
from ..watching import Group, watch

MAX_RESIDUALS = 400  # segments from a point to its projection
INITIAL_ANGLE = 100  # degrees; far from the first principal axis of the default data


def make_controls(data: Data) -> list[Control]:
    return [
        Slider("angle", _("Angle of the axis"), 0, 180, INITIAL_ANGLE),
        Slider("n_components", _("Components"), 1, min(*data.X.shape, 20), 1),
    ]


def list_samples() -> dict[str, Any]:
    from ... import datasets

    def make_cloud() -> Points:
        return np.random.default_rng(0).normal(size=(120, 2)) @ [[1.7, 1], [-0.3, 0.5]]

    return {
        _("Tilted cloud"): make_cloud,
        **shape_samples("stripes"),
        _("Digits"): lambda: datasets.digits().drop(columns="digit"),
    }


@scene("PCA", controls=make_controls, samples=list_samples)
def build_pca_run(model: Any, data: Data, angle: float = INITIAL_ANGLE) -> Run:
    """Return frames for an axis at `angle`, each principal axis, and the result."""
    centered, *found, kept = watch(model.steps(data.X), limit=16, head=7)
    frames = [
        draw_angle_frame(data, angle, centered),
        *draw_axis_frames(data, kept.last, found),
        draw_result_frame(data, kept),
    ]
    return Run(frames, still=0)  # the angle slider affects the first frame


class ProjectionView:
    """The points `xy`, with limits that fit an axis through their mean at any angle."""

    def __init__(self, data: Data, xy: Points | None = None, **labels: str) -> None:
        self.data, self.xy, self.labels = data, data.xy if xy is None else xy, labels
        self.mean = self.xy.mean(axis=0)
        self.handle_radius = 1.6 * np.sqrt(self.xy.var(axis=0).sum()) or 1

    def draw_panel(self, *marks: Any) -> Panel:
        low = np.minimum(self.xy.min(axis=0), self.mean - self.handle_radius)
        high = np.maximum(self.xy.max(axis=0), self.mean + self.handle_radius)
        xlim, ylim = zip(
            low - 0.15 * self.handle_radius, high + 0.15 * self.handle_radius
        )
        mean = Dots(self.mean, color=INK, style="center", size=0.7, label=_("Mean"))
        return self.data.panel(*marks, mean, xlim=xlim, ylim=ylim, **self.labels)

    def draw_axis(self, direction: Vector) -> list[Any]:
        """Draw the axis along the unit vector `direction`, and the projections."""
        scores = (self.xy - self.mean) @ direction
        ends = self.mean + np.outer([-5, 5], self.handle_radius * direction)
        axis = Segments(*ends, color=ACCENT, width=1.3, label=_("Axis"))
        return [axis, *self.draw_residuals(self.mean + np.outer(scores, direction))]

    def draw_residuals(self, projections: Points) -> list[Any]:
        sample = slice(None, None, len(projections) // MAX_RESIDUALS + 1)
        return [
            Segments(
                self.xy[sample], projections[sample], color=PLAIN, alpha=0.5, width=0.5
            ),
            Dots(self.xy, size=0.8, label=_("Point")),
            Dots(projections, color=0, size=0.7, alpha=0.8, label=_("Projection")),
        ]


def draw_angle_frame(data: Data, angle: float, group: Group) -> Frame:
    view, angles = ProjectionView(data), np.append(np.arange(181.0), angle)
    directions = polar_to_cartesian(1, np.radians(angles))
    C = compute_covariance(data.xy, view.mean)
    variances = (directions @ C * directions).sum(axis=1)
    curve = np.column_stack([angles, variances])

    def set_angle(_index: int, xy: Any) -> dict[str, int]:
        x, y = xy - view.mean
        return {"angle": round(np.degrees(np.arctan2(y, x))) % 180}

    endpoints = view.mean + np.outer([1, -1], view.handle_radius * directions[-1])
    hint = _("Drag an end to turn the axis.")
    handles = Dots(endpoints, color=ACCENT, style="center", drag=set_angle, hint=hint)
    marks = [
        Curve(curve[:-1], color=0),
        Rule(x=angle, drag=lambda x: {"angle": round(min(max(x, 0), 180))}),
        Dots(curve[-1], color=ACCENT),
    ]
    variance_panel = Panel(
        marks,
        title=_("Variance of the projections"),
        xlabel=_("Angle of the axis"),
        xlim=(-5, 185),
        ylim=(0, None),
        xticks={degrees: f"{degrees}°" for degrees in range(0, 181, 45)},
    )
    caption = _(
        "Every axis passes through the mean. At {angle:g}° the projections have variance "
        "{variance}; the best angle gives {best}."
    ).format(
        angle=angle,
        variance=number(variances[-1]),
        best=number(np.linalg.eigvalsh(C)[-1]),
    )
    picture = view.draw_panel(*view.draw_axis(directions[-1]), handles)
    return Frame([picture, variance_panel], caption, group)


def draw_axis_frames(data: Data, kept: Kept, groups: list[Group]) -> Iterator[Frame]:
    for group in groups:
        count, step = group.start + len(group.steps) - 1, group.last
        if count <= 2:
            view, direction = ProjectionView(data), data.axes @ step.axis
        else:  # the axis is orthogonal to the default view
            xy = project_points(data.X, kept.mean, kept.axes[[0, count - 1]])
            ylabel = _("Principal component {number}").format(number=count)
            view, direction = (
                ProjectionView(data, xy, ylabel=ylabel),
                np.array([0.0, 1]),
            )
        if count == 1:
            caption = _(
                "Axis 1 is the direction of maximum variance. That variance is "
                "{variance}, which is {share:.1%} of the total."
            )
        else:
            caption = _(
                "Axis {number} has the most variance, {variance}, orthogonal to the earlier "
                "axes. It explains {share:.1%}, making {total:.1%} so far."
            )
        caption = caption.format(
            number=count,
            variance=number(step.variance),
            share=step.share,
            total=kept.shares[:count].sum(),
        )
        panels = [
            view.draw_panel(*view.draw_axis(direction)),
            draw_scree_plot(kept.shares, count),
        ]
        yield Frame(panels, caption, group)


def draw_result_frame(data: Data, group: Group) -> Frame:
    kept, view = group.last, ProjectionView(data)
    scores = project_points(data.X, kept.mean, kept.axes)
    projections = data.project(kept.mean) + scores @ (kept.axes @ data.axes.T)
    if len(kept.axes) == data.X.shape[1]:
        caption = _(
            "Every axis is kept, so nothing is lost: PCA has only rotated the data."
        )
    else:
        caption = _(
            "Each point now needs {k} of its {d} numbers. They explain {share:.1%} of "
            "the variance; the rest is the reconstruction error."
        ).format(k=len(kept.axes), d=data.X.shape[1], share=kept.shares.sum())
    panels = [
        view.draw_panel(*view.draw_residuals(projections)),
        draw_scree_plot(kept.shares, len(kept.axes)),
    ]
    return Frame(panels, caption, group)


def draw_scree_plot(ratios: Vector, count: int) -> Panel:
    """Draw the first `count` explained variance ratios, and their cumulative sum."""
    ranks, percent = np.arange(1, len(ratios) + 1), 100 * ratios
    totals = np.column_stack([ranks, percent.cumsum()])[:count]
    marks = [
        Bars(ranks, percent, alpha=ranks <= count),
        Curve(totals, color=INK, label=_("Cumulative")) if len(ratios) > 1 else None,
        Dots(totals, color=INK, size=0.5),
    ]
    return Panel(
        marks,
        title=_("Explained variance (%)"),
        xlabel=_("Axis"),
        xlim=(0.4, max(len(ratios), 2) + 0.6),
        ylim=(0, 105),
        xticks="whole",
    )
