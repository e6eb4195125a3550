"""Prepare frames for both renderers: resolve axis limits and translate names."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from .marks import Dots, Matrix
from .names import translate_name
from .palette import get_dot_radius
from .panels import Frame, Limits, Panel, Ticks

MARGIN = 0.06  # fraction of the data range, added on each side


def resolve_frames(frames: Sequence[Frame]) -> list[Frame]:
    """Return `frames` with translated names and numeric limits.

    Panels with the same `get_axes_key` share limits, so the axes do not move in a run.
    """
    box_cache: dict[int, tuple[Any, Any]] = {}  # id -> (array, box); keeps the id valid
    corners: dict[Any, list[Any]] = {}
    for frame in frames:
        for index, panel in enumerate(frame.panels):
            key = get_axes_key(index, panel)
            panel_corners = corners.setdefault(key, [np.full((1, 2), np.nan)])
            for xy in (xy for mark in panel.marks for xy in mark.extent() if len(xy)):
                if id(xy) not in box_cache:
                    box_cache[id(xy)] = xy, compute_bounds(xy) if len(xy) > 16 else xy
                panel_corners.append(box_cache[id(xy)][1])
    bounds = {key: compute_bounds(np.vstack(xys)) for key, xys in corners.items()}

    def resolve_panel(index: int, panel: Panel) -> Panel:
        return translate_labels(fill_limits(panel, bounds[get_axes_key(index, panel)]))

    return [
        replace(
            frame, panels=[resolve_panel(*item) for item in enumerate(frame.panels)]
        )
        for frame in frames
    ]


def reuse_limits(frames: Sequence[Frame], previous: Sequence[Frame]) -> list[Frame]:
    """Give equal-scale panels of `frames` that set no limits those of `previous`."""
    limits = {
        get_axes_key(index, panel): {"xlim": resolved.xlim, "ylim": resolved.ylim}
        for frame, resolved_frame in zip(previous, resolve_frames(previous))
        for index, (panel, resolved) in enumerate(
            zip(frame.panels, resolved_frame.panels)
        )
        if panel.equal
    }

    def update_panel(index: int, panel: Panel) -> Panel:
        if {*panel.xlim, *panel.ylim} != {None}:
            return panel
        previous_limits: Any = limits.get(get_axes_key(index, panel), {})
        return replace(panel, **previous_limits)

    return [
        replace(frame, panels=[update_panel(*item) for item in enumerate(frame.panels)])
        for frame in frames
    ]


def get_axes_key(index: int, panel: Panel) -> tuple[Any, ...]:
    """Return the key that identifies the axes of `panel`, at `index`, across frames."""
    return index, panel.xlabel, panel.ylabel, panel.equal


def compute_bounds(xy: Any) -> Any:
    """Return the finite minimum and maximum of each column of `xy`, or NaN if none."""
    columns = np.where(np.isfinite(xy), xy, np.nan).T.copy()
    return np.array([np.fmin.reduce(columns, axis=1), np.fmax.reduce(columns, axis=1)])


def fill_limits(panel: Panel, bounds: Any) -> Panel:
    """Return `panel` with each limit of None replaced from `bounds`."""
    for mark in panel.marks:
        if isinstance(mark, Matrix):
            row_count, column_count = mark.values.shape
            return replace(
                panel,
                xlim=(-0.5, max(column_count, 1) - 0.5),
                ylim=(max(row_count, 1) - 0.5, -0.5),
                xticks=panel.xticks or dict(enumerate(map(str, mark.columns))),
                yticks=panel.yticks or dict(enumerate(map(str, mark.rows))),
            )
    (left, bottom), (right, top) = np.nan_to_num(bounds).tolist()
    fallback_range = max(right - left, top - bottom) if panel.equal else 0
    return replace(
        panel,
        xlim=pad_limits(panel.xlim, left, right, fallback_range),
        ylim=pad_limits(panel.ylim, bottom, top, fallback_range),
    )


def pad_limits(
    limits: Limits, low: float, high: float, fallback_range: float
) -> Limits:
    """Replace None in `limits` by `low` or `high`, plus MARGIN of the range.

    `fallback_range` is used if the range is zero.
    """
    low = low if limits[0] is None else float(limits[0])
    high = high if limits[1] is None else float(limits[1])
    padding = MARGIN * (abs(high - low) or fallback_range or abs(high) or 1)
    if low == high:
        return low - padding, high + padding
    return low - padding * (limits[0] is None), high + padding * (limits[1] is None)


def translate_labels(panel: Panel) -> Panel:
    """Return `panel` with `translate_name` applied to its title, labels and ticks."""

    def translate_ticks(ticks: Ticks) -> Ticks:
        if isinstance(ticks, str | None):
            return ticks
        return {value: translate_name(str(label)) for value, label in ticks.items()}

    return replace(
        panel,
        title=translate_name(panel.title),
        xlabel=translate_name(panel.xlabel),
        ylabel=translate_name(panel.ylabel),
        xticks=translate_ticks(panel.xticks),
        yticks=translate_ticks(panel.yticks),
    )


def get_base_radius(panel: Panel, dots: Dots) -> float:
    """Return the radius in pixels of `dots` at size 1, given the density of `panel`."""
    count = max(len(mark.xy) for mark in panel.marks if isinstance(mark, Dots))
    radius = get_dot_radius(count)
    return {"point": radius, "center": 9.5, "ring": max(radius + 4, 7)}[dots.style]
