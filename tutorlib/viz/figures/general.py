"""General-purpose stills. Each function returns a figure to display as a cell's value."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from math import ceil
from typing import Any

import numpy as np

from ...i18n import _
from ...numerics.types import Labels
from ..data import Data
from ..layout import resolve_frames
from ..marks import INK, NOISE, PLAIN, Curve, Dots, Rule, Text
from ..names import translate_name
from ..panels import Frame, Panel

# Scenes import the panel builders of this module, and must not load matplotlib.
lazy from ..render import DEFAULT_WIDTH, render_frame
lazy from ..still import MAX_HEIGHT, NARROW_WIDTH, Still, figure
lazy from ..text_layout import wrap_text


def show(
    *panels: Panel,
    caption: str = "",
    columns: int | None = None,
    width: int | None = None,
    height: int | None = None,
) -> Still:
    """Render `panels` as one still.

    Parameters
    ----------
    *panels : the panels, in reading order.
    caption : a sentence below them.
    columns : the number of panels per row; by default, all of them.
    width, height : the size of the panel area, in CSS pixels.
    """
    (frame,) = resolve_frames([Frame(panels, caption, columns=columns)])
    width = width or (600 if len(panels) == 1 else DEFAULT_WIDTH)
    return render_frame(frame, width, height)


def scatter(
    X: Any,
    labels: Any = None,
    centers: Any = None,
    *,
    title: str = "",
    names: Any = None,
    highlight: Any = None,
    size: Any = 1.0,
) -> Still:
    """Plot points, coloured by their labels.

    Parameters
    ----------
    X : table of points. More than two features are shown on two principal components.
    labels : cluster indices (-1 is noise), any other values such as species, or a fitted
        estimator, whose centres are drawn too.
    centers : points to draw as centres.
    title : the panel's title.
    names : a text label for each point.
    highlight : the rows to mark with a ring, as indices or a mask.
    size : scales the dots: one value, or one per point.
    """
    data = Data(X)
    panel = clustering_panel(data, labels, centers, size=size, title=title)
    rings = []
    if highlight is not None:
        rings.append(Dots(data.xy[np.asarray(highlight)], color=INK, style="ring"))
    texts = [] if names is None else [Text(data.xy, list(names))]
    return show(replace(panel, marks=[*panel.marks, *rings, *texts]))


def compare(
    X: Any, labelings: Mapping[str, Any] | None = None, *, columns: int | None = None
) -> Still:
    """Plot several clusterings side by side, in `columns` columns.

    `labelings` maps titles to labels of the points `X`. If it is omitted, `X` maps
    titles to (points, labels) pairs. Labels are as for `scatter`.
    """
    if labelings is None:
        cases = {title: (Data(table), labels) for title, (table, labels) in X.items()}
    else:
        data = Data(X)
        cases = {title: (data, labels) for title, labels in labelings.items()}
    columns = columns or (
        len(cases) if len(cases) <= 4 else 3 if len(cases) <= 9 else 4
    )
    panels = [
        clustering_panel(*case, title=str(title)) for title, case in cases.items()
    ]
    if len(panels) > columns or columns > 3:
        panels = [
            remove_ticks(panel, data)
            for panel, (data, _labels) in zip(panels, cases.values())
        ]
    height = None if len(panels) > columns or columns < 3 else 300
    return show(*panels, columns=columns, height=height)


def remove_ticks(panel: Panel, data: Data) -> Panel:
    """Return `panel` without ticks, labelled only if `data` is shown as a projection."""
    xlabel = "" if data.flat else _("Principal components 1 and 2")
    return replace(panel, xticks={}, yticks={}, xlabel=xlabel, ylabel="")


def clustering_panel(
    data: Data, labels: Any = None, centers: Any = None, size: Any = 1.0, **options: Any
) -> Panel:
    """Return a panel of `data`; `labels`, `centers` and `size` are as for `scatter`.

    `options` are passed to `Panel`.
    """
    if hasattr(labels, "labels_"):
        centers = (
            getattr(labels, "cluster_centers_", None) if centers is None else centers
        )
        labels = labels.labels_
    colors, names = (
        (PLAIN, None) if labels is None else encode_labels(labels, len(data))
    )
    marks = [Dots(data.xy, color=colors, names=names, size=size)]
    if centers is not None:
        xy = data.project(centers)
        center_colors = (
            np.arange(len(xy)) if labels is not None and names is None else INK
        )
        marks.append(Dots(xy, color=center_colors, style="center", label=_("Centre")))
    return data.panel(*marks, **options)


def encode_labels(labels: Any, n: int) -> tuple[Labels, dict[int, str] | None]:
    """Return `n` `labels` as colour codes, with their names unless they are indices."""
    labels = np.asarray(labels)
    if labels.shape != (n,):
        raise ValueError(
            _(
                "There are {n} points, but the labels have shape {shape}. Give one label "
                "per point, or a fitted estimator."
            ).format(n=n, shape=labels.shape)
        )
    if labels.dtype.kind == "f" and np.isin(labels, np.arange(NOISE, 100)).all():
        labels = labels.astype(int)  # pandas stores integers with gaps as floats
    if (
        labels.dtype.kind in "iu"
        and labels.min() >= NOISE
        and labels.max() <= max(n, 99)
    ):
        return labels, None
    categories, colors = np.unique(labels.astype(str), return_inverse=True)
    return colors, dict(enumerate(categories.tolist()))


def curves(
    x: Any,
    ys: Any,
    *,
    xlabel: str = "",
    ylabel: str = "",
    title: str = "",
    at: Any = None,
) -> Still:
    """Plot `ys` against `x`.

    Parameters
    ----------
    x : the x values.
    ys : one series, or a mapping or DataFrame of named series.
    xlabel, ylabel, title : plain text.
    at : an x value to mark with a vertical line.
    """
    return show(curves_panel(x, ys, at, xlabel=xlabel, ylabel=ylabel, title=title))


def curves_panel(x: Any, ys: Any, at: Any = None, **options: Any) -> Panel:
    """Return the panel of `curves` for `x`, `ys` and `at`; `Panel` gets `options`."""
    x = np.asarray(x)
    series = dict(ys) if isinstance(ys, Mapping) or hasattr(ys, "columns") else {"": ys}
    marks: list[Any] = [] if at is None else [Rule(x=at)]
    for color, (name, y) in enumerate(series.items()):
        xy = np.column_stack([x, y])
        has_markers = len(xy) <= 40
        marks.append(Curve(xy, color=color, label="" if has_markers else str(name)))
        marks.append(
            Dots(xy, color=color, size=0.65, label=str(name)) if has_markers else None
        )
    options.setdefault("xticks", "whole" if x.dtype.kind in "iu" else None)
    return Panel(marks, **options)


def images(
    pictures: Mapping[str, Any] | Sequence[Any], *, columns: int | None = None
) -> Still:
    """Show images in a grid.

    Parameters
    ----------
    pictures : a sequence of arrays, or a mapping from titles to arrays. Each is RGB
        (0 to 255, or floats up to 1), or greyscale with larger values darker.
    columns : the number of images per row; by default, up to 10.
    """
    if isinstance(pictures, Mapping):
        titles = [translate_name(str(title)) for title in pictures]
        arrays = [np.asarray(picture) for picture in pictures.values()]
    else:
        titles, arrays = [""] * len(pictures), [*map(np.asarray, pictures)]
    columns = columns or min(len(arrays), 10)
    fig = render_images(arrays, titles, columns, DEFAULT_WIDTH, MAX_HEIGHT)
    narrow_columns = min(columns, 2 if arrays[0].shape[1] > 100 else 5)
    fig.render_narrow = partial(
        render_images, arrays, titles, narrow_columns, NARROW_WIDTH, np.inf
    )
    return fig


def render_images(
    arrays: list[Any], titles: list[str], columns: int, width: int, max_height: float
) -> Still:
    """Render titled `arrays` in `columns`, within `width` by `max_height` pixels."""
    rows = ceil(len(arrays) / columns)
    image_height, image_width = arrays[0].shape[:2]
    cell_width = min(width / columns, 16 * image_width)
    title_lines = [wrap_text(title, cell_width - 8) for title in titles]
    title_height = 22 * max(map(len, title_lines))
    cell_height = cell_width * image_height / image_width + title_height
    height = min(rows * cell_height, max_height)
    with figure(round(cell_width * columns), round(height)) as fig:
        for index, (lines, array) in enumerate(zip(title_lines, arrays), 1):
            ax = fig.add_subplot(rows, columns, index)
            if array.ndim == 3 and array.max() > 1.001:
                array = array / 255
            ax.imshow(array.clip(0, 1) if array.ndim == 3 else array, cmap="gray_r")
            ax.set_title("\n".join(lines), loc="center", parse_math=False)
            ax.set_axis_off()
    fig.description = "; ".join(filter(None, titles))
    if image_width > 100:
        fig.pixel_ratio = 1  # a photograph at double resolution would take megabytes
    return fig
