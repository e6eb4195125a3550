"""Lay out the panels of a still, and draw their titles, labels and ticks."""

from math import ceil
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from .artists import draw_mark
from .panels import Frame, Panel, Ticks
from .still import FONT_SIZE
from .text_layout import measure_text, wrap_text

type Box = tuple[float, float, float, float]  # left, top, width and height in pixels

LINE_HEIGHT = 20
MAX_LABEL_LINES = 3
PADDING = 8


def draw_panels(fig: Figure, frame: Frame, width: int, height: int) -> None:
    """Draw the panels of `frame` in the top `width` by `height` pixels of `fig`."""
    cells = compute_cells(frame, width, height)
    titles = [
        wrap_text(panel.title, cell[2] - 2 * PADDING, MAX_LABEL_LINES)
        for panel, cell in zip(frame.panels, cells)
    ]
    for panel, cell, title in zip(frame.panels, cells, titles):
        row_titles = [
            lines for lines, other in zip(titles, cells) if other[1] == cell[1]
        ]
        title_height = LINE_HEIGHT * max(map(len, row_titles))
        ax = add_axes(fig, panel, cell, title_height)
        # A title wider than the axes starts above the y ticks.
        overflow = max(measure_text("\n".join(title)) - ax.bbox.width, 0)
        x = -overflow / ax.bbox.width
        ax.set_title("\n".join(title), x=x, y=1, pad=5, parse_math=False)
        draw_panel(ax, panel)


def compute_cells(frame: Frame, width: int, height: int) -> list[Box]:
    """Return a box per panel: weighted by `Panel.width` in one row, equal in a grid."""
    count = len(frame.panels)
    columns = min(frame.columns or count, count)
    rows = ceil(count / columns)
    weights = [panel.width for panel in frame.panels] if rows == 1 else [1] * columns
    edges, row_height = np.cumsum([0, *weights]) * width / sum(weights), height / rows
    return [
        (edges[column], row * row_height, edges[column + 1] - edges[column], row_height)
        for row, column in (divmod(index, columns) for index in range(count))
    ]


def add_axes(fig: Figure, panel: Panel, cell: Box, title_height: float) -> Axes:
    """Add labelled axes for `panel` in `cell`, below a title of `title_height`."""
    left, top, width, height = cell
    top_margin = PADDING + title_height
    xlabel_lines = len(wrap_text(panel.xlabel, width - 80, MAX_LABEL_LINES))
    estimated_bottom = LINE_HEIGHT * (xlabel_lines + count_xtick_lines(panel))
    # The y label is centred on the axes, so the smaller margin limits its length.
    ylabel_length = height - abs(estimated_bottom - title_height) - PADDING
    ylabel = wrap_text(panel.ylabel, ylabel_length, MAX_LABEL_LINES)
    left_margin = PADDING + min(measure_yticks(panel), width / 2)
    left_margin += LINE_HEIGHT * len(ylabel)
    xlabel = wrap_text(panel.xlabel, width - left_margin - PADDING, MAX_LABEL_LINES)
    bottom_margin = PADDING + LINE_HEIGHT * (len(xlabel) + count_xtick_lines(panel))
    box = (
        left + left_margin,
        fig.bbox.height - top - height + bottom_margin,
        max(width - left_margin - PADDING - 4, 1),
        max(height - top_margin - bottom_margin, 1),
    )
    ax = fig.add_axes(tuple(box / np.tile(fig.bbox.size, 2)))
    ax.set_xlabel("\n".join(xlabel), labelpad=3, parse_math=False)
    ax.set_ylabel("\n".join(ylabel), labelpad=3, parse_math=False)
    return ax


def measure_yticks(panel: Panel) -> float:
    """Return the width in pixels to reserve for the y tick labels of `panel`."""
    if not isinstance(panel.yticks, str | None):
        return max(map(measure_text, panel.yticks.values()), default=0)
    limits: Any = panel.ylim
    low, high = sorted(limits)
    ticks = MaxNLocator(8, steps=[1, 2, 5, 10]).tick_values(low, high)
    labels = [f"{tick:.7g}".replace("-", "−") for tick in np.round(ticks, 12)]
    return max(min(max(map(measure_text, labels)), 75), 34) + 4


def count_xtick_lines(panel: Panel) -> int:
    """Return the number of text lines in the tallest x tick label of `panel`."""
    if isinstance(panel.xticks, str | None):
        return 1
    return max((len(label.splitlines()) for label in panel.xticks.values()), default=0)


def draw_panel(ax: Axes, panel: Panel) -> None:
    """Set the limits and ticks of `ax`, and draw the marks of `panel` on it."""
    limits: Any = np.array([panel.xlim, panel.ylim])
    if panel.equal and panel.has_matrix:
        ax.set_aspect("equal")
    elif panel.equal:
        ranges = limits[:, 1:] - limits[:, :1]
        pixels = np.array(ax.bbox.size)[:, None]
        half_ranges = np.sign(ranges) * pixels * (np.abs(ranges) / pixels).max() / 2
        limits = limits.mean(axis=1, keepdims=True) + half_ranges * [-1, 1]
    ax.set(xlim=limits[0], ylim=limits[1], autoscale_on=False)
    ax.apply_aspect()
    set_ticks(ax.xaxis, panel.xticks, ax.bbox.width)
    set_ticks(ax.yaxis, panel.yticks, ax.bbox.height)
    ax.set(xlim=limits[0], ylim=limits[1])  # labelled ticks may have widened the limits
    ax.grid(not panel.has_matrix)
    for mark in panel.marks:
        draw_mark(mark, ax, panel)


def set_ticks(axis: Any, ticks: Ticks, length: float) -> None:
    """Set `ticks` on `axis`, of `length` pixels, omitting labels that would overlap."""
    is_horizontal = axis.axis_name == "x"
    if isinstance(ticks, str | None):
        bin_count = ceil(length / (80 if is_horizontal else 55)) + 1
        locator = MaxNLocator(bin_count, steps=[1, 2, 5, 10], integer=ticks == "whole")
        axis.set_major_locator(locator)
        axis.get_major_formatter().set_powerlimits((-5, 7))
        return
    low, high = axis.get_view_interval()
    labels, previous_end = {}, -np.inf
    for value, label in sorted(ticks.items()):
        center = value * length / abs(high - low)
        half_size = measure_text(label) / 2 + 1 if is_horizontal else FONT_SIZE / 2 - 1
        labels[value] = label if center - half_size >= previous_end else ""
        if labels[value]:
            previous_end = center + half_size
    axis.set_ticks(list(labels), list(labels.values()), parse_math=False)
