"""Stills for the lesson on hierarchical clustering."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist

from ...estimators.trees import validate_tree
from ...i18n import _
from ..data import Data
from ..frames import Panel, number
from ..marks import ACCENT, Dots, Rule, Segments
from ..scenes.dendrogram import Dendrogram
from ..still import Still
from .general import show

NAME_HEIGHT = 20  # pixels for each named leaf


def dendrogram(
    Z: Any,
    *,
    cut: float | None = None,
    names: Sequence[Any] | None = None,
    label: str = "",
) -> Still:
    """Draw a linkage matrix as a dendrogram.

    Parameters
    ----------
    Z : a linkage matrix, or a mapping from titles to linkage matrices.
    cut : a height at which to draw a line, and colour the clusters below it.
    names : a text for each point. The tree is then horizontal, so that they fit.
    label : the label of the height axis, such as "km".
    """
    panels = []
    for title, matrix in (Z if isinstance(Z, Mapping) else {"": Z}).items():
        tree = Dendrogram(validate_tree(matrix))
        panel = draw_tree(tree, cut, title=str(title), ylabel=label or _("Height"))
        if names is not None:
            panel = transpose_panel(panel, tree, list(names))
        panels.append(panel)
    name_count = 0 if names is None else len(names)
    return show(*panels, height=max(300, 60 + NAME_HEIGHT * name_count))


def draw_tree(tree: Dendrogram, cut: float | None, **options: Any) -> Panel:
    """Return a `Panel` of `tree` with `options`, coloured below the height `cut`."""
    merge_count = 0 if cut is None else tree.n - tree.count_clusters(cut)
    colors = tree.get_point_colors(merge_count, singletons=cut is not None)
    line = None if cut is None else Rule(y=cut, text=_("Cut"))
    ids = tree.draw_ids(tree.n - 1)
    return tree.draw_panel(colors, merge_count, ids, line, **options)


def transpose_panel(panel: Panel, tree: Dendrogram, names: list[Any]) -> Panel:
    """Return `panel` with the root of `tree` on the right, and `names` at its leaves."""
    if len(names) != tree.n:
        message = _(
            "The tree has {n} points, but {count} names. Give one name per point."
        )
        raise ValueError(message.format(n=tree.n, count=len(names)))
    marks: list[Any] = []
    for mark in panel.marks:
        if isinstance(mark, Segments):
            start, end = mark.start[:, ::-1], mark.end[:, ::-1]
            marks.append(replace(mark, start=start, end=end))
        elif isinstance(mark, Dots):
            marks.append(replace(mark, xy=mark.xy[:, ::-1]))
        elif isinstance(mark, Rule):
            marks.append(replace(mark, x=mark.y, y=None))
    return Panel(
        marks,
        title=panel.title,
        xlabel=panel.ylabel,
        xlim=panel.ylim,
        ylim=panel.xlim,
        yticks={y: str(names[point]) for y, point in enumerate(tree.leaf_order)},
    )


def linkage_picture(A: Any, B: Any) -> Still:
    """Draw the single, complete, average and centroid distances from `A` to `B`."""
    A, B = np.asarray(A, dtype=float), np.asarray(B, dtype=float)
    D, data = cdist(A, B), Data(np.vstack([A, B]))
    starts, ends = A.repeat(len(B), axis=0), np.tile(B, (len(A), 1))
    nearest, farthest = D.argmin(), D.argmax()
    centroids = np.array([A.mean(axis=0), B.mean(axis=0)])
    dots = Dots(data.xy, color=np.repeat([0, 1], [len(A), len(B)]), names={})

    def draw_linkage(
        title: str, start: Any, end: Any, *marks: Any, width: float = 1.6
    ) -> Panel:
        segments = Segments(
            data.project(start), data.project(end), color=ACCENT, width=width
        )
        length = np.linalg.norm(end - start, axis=-1).mean()
        no_axes: dict[str, Any] = {
            "xticks": {},
            "yticks": {},
            "xlabel": "",
            "ylabel": "",
        }
        title = title.format(distance=number(length))
        return data.panel(segments, dots, *marks, title=title, **no_axes)

    centers = Dots(data.project(centroids), color=[0, 1], style="center")
    return show(
        draw_linkage(_("single: {distance}"), starts[nearest], ends[nearest]),
        draw_linkage(_("complete: {distance}"), starts[farthest], ends[farthest]),
        draw_linkage(_("average: {distance}"), starts, ends, width=0.4),
        draw_linkage(_("centroid: {distance}"), centroids[0], centroids[1], centers),
        height=190,
    )
