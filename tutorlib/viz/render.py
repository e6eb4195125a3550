"""Render a frame as a matplotlib still.

The layout is computed here, in pixels: matplotlib's layout engine would double the
time, and would move the axes between the frames of a GIF.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from math import ceil
from typing import Any, NamedTuple

import numpy as np
from matplotlib.colors import to_rgba
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from .artists import create_marker
from .axes import LINE_HEIGHT, draw_panels
from .legend import LegendEntry, build_legend
from .palette import INK, LIGHT, PLAIN, hex_color
from .panels import Frame
from .still import MAX_HEIGHT, NARROW_WIDTH, Still, figure
from .text_layout import measure_text, wrap_text

DEFAULT_WIDTH = 880
MIN_PANELS_HEIGHT, DEFAULT_PANELS_HEIGHT = 280, 350
FOOTER_LINE_HEIGHT = LINE_HEIGHT + 2
LEGEND_SYMBOL_WIDTH = 42  # includes the padding between columns


class Footer(NamedTuple):
    """The legend and the caption below the panels."""

    entries: list[LegendEntry]
    legend_columns: int
    caption_lines: list[str]

    @property
    def legend_height(self) -> int:
        return ceil(len(self.entries) / self.legend_columns) * FOOTER_LINE_HEIGHT

    @property
    def height(self) -> int:
        return self.legend_height + len(self.caption_lines) * FOOTER_LINE_HEIGHT + 8


def render_frame(
    frame: Frame,
    width: int = DEFAULT_WIDTH,
    height: int | None = None,
    min_footer_height: int = 0,
) -> Still:
    """Render `frame`, a result of `resolve_frames`. All sizes are in pixels.

    Parameters
    ----------
    width : the figure's width.
    height : the panels' height. By default, the figure fits MAX_HEIGHT if it can.
    min_footer_height : the space to reserve for the legend and the caption.
    """
    footer = lay_out_footer(frame, width)
    footer_height = max(footer.height, min_footer_height)
    height = height or choose_height(frame, footer_height)
    total_height = height + footer_height
    with figure(width, total_height, layout="none") as fig:
        draw_panels(fig, frame, width, height)
        if footer.entries:
            draw_legend(fig, footer, footer_height / total_height)
        caption_top = (footer_height - footer.legend_height - 6) / total_height
        caption = "\n".join(footer.caption_lines)
        fig.text(
            12 / width,
            caption_top,
            caption,
            va="top",
            linespacing=1.35,
            parse_math=False,
        )
    titles = [panel.title for panel in frame.panels if panel.title]
    fig.description = frame.caption or "; ".join(titles)
    fig.render_narrow = partial(render_narrow_frame, frame)
    return fig


def choose_height(frame: Frame, footer_height: int) -> int:
    """Return the default height of the panels of `frame` above `footer_height`."""
    row_count = ceil(len(frame.panels) / (frame.columns or len(frame.panels)))
    preferred = DEFAULT_PANELS_HEIGHT if row_count == 1 else MAX_HEIGHT
    minimum = max(MIN_PANELS_HEIGHT, 110 * row_count)
    return max(min(preferred, MAX_HEIGHT - footer_height), minimum)


def render_narrow_frame(frame: Frame) -> Still:
    """Render `frame` at NARROW_WIDTH: in one column, or two for many tickless panels."""
    has_ticks = any(panel.yticks != {} for panel in frame.panels)
    columns = 1 if has_ticks or len(frame.panels) <= 3 else 2
    row_count = ceil(len(frame.panels) / columns)
    row_height = 320 if row_count == 1 else 250 if columns == 1 else 190
    stacked = replace(frame, columns=columns)
    return render_frame(stacked, NARROW_WIDTH, row_count * row_height)


def lay_out_footer(frame: Frame, width: int) -> Footer:
    """Return the footer of `frame` with the fewest legend rows that fit `width`."""
    max_label_width = width - LEGEND_SYMBOL_WIDTH - 20
    entries = [
        entry._replace(label="".join(wrap_text(entry.label, max_label_width, 1)))
        for entry in build_legend(frame.panels)
    ]
    caption_lines = wrap_text(f"{frame.caption} {frame.note}", width - 24)
    return Footer(entries, count_legend_columns(entries, width), caption_lines)


def count_legend_columns(entries: Sequence[LegendEntry], width: int) -> int:
    """Return the largest number of balanced columns of `entries` that fits `width`."""
    widths = [measure_text(entry.label) + LEGEND_SYMBOL_WIDTH for entry in entries]
    for row_count in range(1, len(entries)):
        columns = np.array_split(widths, ceil(len(entries) / row_count))
        if sum(column.max() for column in columns) < width:
            return len(columns)
    return 1


def draw_legend(fig: Still, footer: Footer, top: float) -> None:
    """Draw the legend of `footer`, centred below `top`, a fraction of the height."""
    legend = fig.legend(
        [create_legend_handle(entry) for entry in footer.entries],
        ["-"] * len(footer.entries),
        loc="upper center",
        bbox_to_anchor=(0.5, top),
        ncols=footer.legend_columns,
        borderaxespad=0,
        borderpad=0.25,
        labelspacing=0.3,
        columnspacing=1.0,
        handletextpad=0.3,
        handlelength=1.4,
    )
    # Set afterwards, because matplotlib drops a label "_a" and parses "$b$".
    for text, entry in zip(legend.get_texts(), footer.entries):
        text.set(text=entry.label, parse_math=False)


def create_legend_handle(entry: LegendEntry) -> Any:
    """Return the matplotlib artist that is the symbol of `entry`."""
    color = hex_color(entry.color)
    linestyle: Any = "--" if entry.outlined else "-"
    if entry.kind == "none":
        return Patch(visible=False)
    if entry.kind == "area":
        return Patch(
            facecolor=to_rgba(color, 0.3), edgecolor=color, linestyle=linestyle
        )
    if entry.kind == "line":
        return Line2D([], [], color=color, linestyle=linestyle)
    is_hollow = entry.outlined or entry.kind == "ring"
    face = LIGHT["background"] if is_hollow else color
    if entry.kind == "center" and not is_hollow:
        color, face = hex_color(INK), hex_color(PLAIN) if entry.color == INK else face
    style: Any = {"mfc": face, "mec": color, "mew": 1.5 * (face != color), "ms": 9}
    return Line2D([], [], ls="", marker=create_marker(entry.color, entry.kind), **style)
