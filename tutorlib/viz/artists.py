"""Draw each mark on matplotlib axes. player/web/marks.js does the same on a canvas."""

from functools import singledispatch
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PathCollection, PolyCollection
from matplotlib.colors import to_rgba_array
from matplotlib.patches import FancyArrowPatch, Rectangle
from matplotlib.path import Path
from matplotlib.patheffects import withStroke
from matplotlib.transforms import IdentityTransform

from . import marks
from .layout import get_base_radius
from .palette import ACCENT, INK, LIGHT, NOISE, SHAPES, get_shape, hex_color
from .panels import Panel
from .still import FONT_SIZE, POINTS_PER_PIXEL
from .text_layout import measure_text

ANCHORS = {  # offset in pixels, horizontal alignment, vertical alignment
    "center": ((0, 0), "center", "center"),
    "above": ((0, 9), "center", "bottom"),
    "below": ((0, -9), "center", "top"),
    "left": ((-10, 0), "right", "center"),
    "right": ((10, 0), "left", "center"),
}
HALO = [withStroke(linewidth=3 * POINTS_PER_PIXEL, foreground=LIGHT["background"])]


def get_colors(mark: marks.Mark, n: int, opacity: float = 1) -> Any:
    """Return RGBA rows for the `n` items of `mark`, with alpha scaled by `opacity`."""
    codes, inverse = np.unique(np.broadcast_to(mark.color, n), return_inverse=True)
    colors = to_rgba_array([hex_color(color) for color in codes])[inverse]
    colors[:, 3] = np.clip(mark.alpha * opacity, 0, 1)
    return colors


def get_line_style(mark: marks.Stroke) -> dict[str, Any]:
    """Return the matplotlib line properties of `mark`."""
    dashes = (0, (3.5, 2.5)) if mark.dashed and mark.width else "solid"
    return {
        "linewidth": 2 * POINTS_PER_PIXEL * mark.width,
        "linestyle": dashes,
        "zorder": 2,
    }


def create_marker(color: int, style: str) -> Path:
    """Return the marker path for the code `color` and the Dots `style`."""
    outline = SHAPES[0] if style == "ring" else get_shape(color)
    return Path([*outline, outline[0]], closed=True)


@singledispatch
def draw_mark(mark: marks.Mark, ax: Axes, panel: Panel) -> None:
    """Add `mark`, one of the marks of `panel`, to `ax`, whose limits must be set."""
    raise NotImplementedError(type(mark).__name__)


@draw_mark.register
def draw_dots(mark: marks.Dots, ax: Axes, panel: Panel) -> None:
    n = len(mark.xy)
    zoom = np.clip(min(ax.bbox.size) / 330, 0.55, 1.3)
    radii = np.broadcast_to(zoom * get_base_radius(panel, mark) * mark.size, n)
    codes = np.broadcast_to(mark.color, n)
    face = get_colors(mark, n)
    edge, widths = face.copy(), np.zeros(n)
    hollow = np.broadcast_to(mark.hollow, n) & (codes != NOISE)
    face[hollow, :3], widths[hollow] = 1, np.clip(radii[hollow] * 0.4, 0.6, 2)
    if mark.style == "center":
        edge[~hollow, :3], widths[:] = to_rgba_array(hex_color(INK))[0, :3], 2.2
    if mark.style == "ring":
        face[:, 3], widths[:] = 0, 2.2
    kinds = np.where(codes < 0, codes, codes % len(SHAPES))
    for kind in np.unique(kinds):
        selected = (kinds == kind) & (radii > 0)
        dots = PathCollection(
            [create_marker(kind, mark.style)],
            sizes=(radii[selected] * POINTS_PER_PIXEL) ** 2,
            offsets=mark.xy[selected],
            offset_transform=ax.transData,
            transform=IdentityTransform(),
            facecolors=face[selected],
            edgecolors=edge[selected] if widths.any() else "none",
            linewidths=widths[selected] * POINTS_PER_PIXEL if widths.any() else 0,
            zorder=2,
        )
        ax.add_collection(dots, autolim=False)


@draw_mark.register
def draw_segments(mark: marks.Segments, ax: Axes, panel: Panel) -> None:
    colors = get_colors(mark, len(mark.start))
    if not mark.arrow:
        ends: Any = np.stack([mark.start, mark.end], axis=1)
        ax.add_collection(
            LineCollection(ends, colors=colors, **get_line_style(mark)), False
        )
        return
    arrow_style: Any = {
        "arrowstyle": "-|>",
        "mutation_scale": 13,
        "shrinkA": 0,
        "shrinkB": 0,
    }
    for start, end, color in zip(mark.start, mark.end, colors):
        ax.add_artist(
            FancyArrowPatch(
                start, end, color=color, **arrow_style, **get_line_style(mark)
            )
        )


@draw_mark.register
def draw_curve(mark: marks.Curve, ax: Axes, panel: Panel) -> None:
    ax.plot(*mark.xy.T, color=get_colors(mark, 1)[0], **get_line_style(mark))


def draw_polygons(mark: Any, ax: Axes, polygons: Any) -> None:
    face, edge = (
        get_colors(mark, len(polygons), mark.fill),
        get_colors(mark, len(polygons)),
    )
    shapes = PolyCollection(
        polygons, facecolors=face, edgecolors=edge, **get_line_style(mark)
    )
    ax.add_collection(shapes, autolim=False)


@draw_mark.register
def draw_regions(mark: marks.Regions, ax: Axes, panel: Panel) -> None:
    draw_polygons(mark, ax, mark.polygons)


@draw_mark.register
def draw_circles(mark: marks.Circles, ax: Axes, panel: Panel) -> None:
    angles = np.linspace(0, 2 * np.pi, 90)
    unit = np.column_stack([np.cos(angles), np.sin(angles)])
    draw_polygons(
        mark, ax, mark.centers[:, None] + mark.radius.reshape(-1, 1, 1) * unit
    )


@draw_mark.register
def draw_bars(mark: marks.Bars, ax: Axes, panel: Panel) -> None:
    (x0, y0), (x1, y1) = (corner.T for corner in mark.extent())
    boxes: Any = np.array([[x0, y0], [x1, y0], [x1, y1], [x0, y1]]).transpose(2, 0, 1)
    colors = get_colors(mark, len(boxes))
    bars = PolyCollection(boxes, color=colors, linewidth=0.2, zorder=2)
    ax.add_collection(bars, autolim=False)


@draw_mark.register
def draw_rule(mark: marks.Rule, ax: Axes, panel: Panel) -> None:
    color = get_colors(mark, 1)[0]
    if mark.y is not None:
        ax.axhline(mark.y, color=color, **get_line_style(mark))
        xy, anchor = (ax.get_xlim()[1], mark.y), ((-6, 4), "right", "bottom")
    elif mark.x is not None:
        ax.axvline(mark.x, color=color, **get_line_style(mark))
        xy, anchor = (mark.x, ax.get_ylim()[1]), ((6, -6), "left", "top")
    else:
        return
    draw_label(ax, mark.text, xy, anchor, color)


@draw_mark.register
def draw_text(mark: marks.Text, ax: Axes, panel: Panel) -> None:
    for xy, text, color in zip(mark.xy, mark.text, get_colors(mark, len(mark.xy))):
        if color[3]:
            draw_label(ax, text, xy, ANCHORS[mark.side], color, max(mark.size, 1))


@draw_mark.register
def draw_matrix(mark: marks.Matrix, ax: Axes, panel: Panel) -> None:
    row_count, column_count = mark.values.shape
    if not mark.values.size:
        return
    cells = to_rgba_array([hex_color(0), hex_color(1)])[(mark.shades < 0).astype(int)]
    cells[..., 3] = np.abs(mark.shades)
    extent = (-0.5, column_count - 0.5, row_count - 0.5, -0.5)
    ax.imshow(cells, extent=extent, aspect=ax.get_aspect(), interpolation="nearest")
    if mark.text is not None:
        texts = np.array(mark.text, dtype=str)
        text_width = max(map(measure_text, texts.flat)) + 3
        ax.apply_aspect()  # so that ax.bbox is the final size
        cell_width, cell_height = np.divide(ax.bbox.size, (column_count, row_count))
        size = min(1, cell_width / text_width, cell_height / FONT_SIZE)
        for (i, j), text in np.ndenumerate(texts):
            draw_label(ax, text, (j, i), ANCHORS["center"], hex_color(INK), size, False)
    outline: Any = {
        "fill": False,
        "color": hex_color(ACCENT),
        "linewidth": 3 * POINTS_PER_PIXEL,
    }
    for i, j in mark.emphasis:
        ax.add_artist(Rectangle((j - 0.5, i - 0.5), 1, 1, zorder=3, **outline))


def draw_label(
    ax: Axes,
    text: str,
    xy: Any,
    anchor: Any,
    color: Any,
    size: float = 1,
    has_halo: bool = True,
) -> None:
    """Draw plain `text` at `xy`, at `size` times FONT_SIZE; `anchor` is as in ANCHORS."""
    offset, horizontal_alignment, vertical_alignment = anchor
    ax.annotate(
        text,
        xy,
        (offset[0] * POINTS_PER_PIXEL, offset[1] * POINTS_PER_PIXEL),
        textcoords="offset points",
        ha=horizontal_alignment,
        va=vertical_alignment,
        color=color,
        fontsize=FONT_SIZE * POINTS_PER_PIXEL * size,
        parse_math=False,
        path_effects=HALO if has_halo else None,
    )
