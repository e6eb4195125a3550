"""The mean, the median and the medoid of one cluster, as an outlier moves away."""

from typing import Any

import numpy as np

from ...algorithms.central_tendency import compare_centers
from ...estimators.parameters import check_sample_limit, validate_integer
from ...i18n import _
from ...numerics.types import Points, Vector
from ..controls import Control, Slider
from ..data import Data
from ..frames import Frame, Panel, Run, number
from ..marks import ACCENT, PLAIN, Bars, Dots, Segments, Text
from ..registry import scene
from ..watching import traced

STAGES = np.linspace(0.25, 1, 4)  # fractions of the way from the cluster to the outlier
MAX_POINTS = 6_000  # points
SEVEN_POINTS = [[0, 0], [0, 4], [1, 6], [2, 1], [4, 4], [5, 0], [6, 6]]


def make_outlier_controls(data: Data) -> list[Control]:
    return [Slider("copies", _("Outliers"), 1, min(2 * len(data), 1000), 1)]


def make_samples() -> dict[str, Any]:
    forty_points = np.random.default_rng(0).uniform(0, 6, (40, 2))
    return {_("Seven points"): SEVEN_POINTS, _("Forty points"): forty_points}


@scene("outlier", controls=make_outlier_controls, samples=make_samples)
def build_outlier_run(data: Data, copies: int = 1, position: Any = None) -> Run:
    """Return frames of `data` alone, then with `copies` outliers moving to `position`."""
    check_sample_limit(
        "play('outlier')",
        len(data) + validate_integer("copies", copies),
        MAX_POINTS,
        "KMedians",
    )
    mean, span = data.X.mean(axis=0), data.span or 1
    x, y = (data.xy.min(axis=0) + data.xy.max(axis=0)) / 2
    limits = {"xlim": (x - 0.7 * span, x + 2.9 * span), "ylim": (y - span, y + span)}
    default = (x + 2.7 * span, y + 0.7 * span)
    target = data.moved(mean, default if position is None else position)
    positions = mean + STAGES[:, None] * (target - mean)
    outliers = [data.X[:0], *(np.tile(each, (copies, 1)) for each in positions)]

    def move_outlier(index: int, xy: Any) -> Run:
        run = build_outlier_run(data, copies, xy)
        run.start = len(run) - 1
        return run

    groups = list(traced(compare_centers(data.X, outliers)))
    centers = np.array([group.last for group in groups])
    shifts = np.linalg.norm(centers - centers[0], axis=2)
    frames = []
    for stage, group in enumerate(groups):
        outlier = Dots(
            data.project(outliers[stage][:1]),
            color=ACCENT,
            size=1.5,
            label=_("Outlier"),
            drag=move_outlier,
        )
        marks = draw_centers(data.project(centers[0]), data.project(centers[stage]))
        panel = data.panel(Dots(data.xy, color=PLAIN), *marks, outlier, **limits)
        bars = make_shift_panel(shifts[stage], max(shifts.max(), span / 10))
        distance = np.linalg.norm(outliers[stage][:1] - mean)
        frames.append(
            Frame([panel, bars], describe_shifts(distance, shifts[stage], stage), group)
        )
    return Run(frames)


def get_center_names() -> list[str]:
    return [_("Mean"), _("Median"), _("Medoid")]


def draw_centers(without_outlier: Points, with_outlier: Points) -> list[Any]:
    """Draw the three centres, each linked to its position without the outlier."""
    dots = [
        Dots(
            xy,
            color=index,
            style="center",
            size=0.7 + index / 6,
            label=name,
            glide=True,
        )
        for index, (xy, name) in enumerate(zip(with_outlier, get_center_names()))
    ]
    return [
        Segments(without_outlier, with_outlier, color=np.arange(3)),
        *dots[::-1],
    ]  # smallest on top


def make_shift_panel(shifts: Vector, max_shift: float) -> Panel:
    positions = np.arange(3)
    annotations = Text(
        np.column_stack([positions, shifts]), [number(shift) for shift in shifts]
    )
    return Panel(
        [Bars(positions, shifts, color=positions), annotations],
        title=_("Shift caused by the outlier"),
        xticks=dict(enumerate(get_center_names())),
        ylim=(0, 1.15 * max_shift),
        width=0.8,
    )


def describe_shifts(distance: Any, shifts: Vector, stage: int) -> str:
    if stage == 0:
        return _(
            "Three centres of the same points. Only the medoid must be one of the "
            "points. Next, an outlier is added."
        )
    mean, median, medoid = map(number, shifts)
    return _(
        "At an outlier distance of {distance}, the mean shifts by {mean}, the median "
        "by {median} and the medoid by {medoid}."
    ).format(distance=number(distance), mean=mean, median=median, medoid=medoid)
