"""The scene of AGNES: each merge, beside the dendrogram so far."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ...algorithms import agnes
from ...algorithms.agnes import Merged
from ...i18n import N_, _
from ...numerics.types import Points
from ..controls import Choice, Control
from ..data import Data
from ..frames import Frame, Panel, Run, number
from ..marks import ACCENT, PLAIN, Dots, Matrix, Segments
from ..registry import scene
from ..watching import Group, watch
from .dendrogram import (
    MAX_TABLE_POINTS,
    Dendrogram,
    build_cut_frame,
    draw_points,
    format_cells,
    make_cluster_slider,
)
lazy from ...estimators.agglomeration import collect_tree
lazy from ...estimators.metrics import as_metric

MAX_SEARCHED_PAIRS = 4_000_000  # to find the two members that determine a height
HEIGHT_CAPTIONS = {
    "single": N_("Their nearest members are {height} apart."),
    "complete": N_("Their farthest members are {height} apart."),
    "average": N_("Their members are {height} apart on average."),
    "weighted": N_("Their weighted distance is {height}."),
    "centroid": N_("Their centroids are {height} apart."),
    "median": N_("Their midpoints are {height} apart."),
    "ward": N_("The SSE increases by {increase}, which is a height of {height}."),
}


def make_controls(data: Data) -> list[Control]:
    """Return the linkage menu, and the slider for `n_clusters` on `data`."""
    linkages = sorted(agnes.LINKAGES, key=lambda name: name != "ward")
    return [Choice("linkage", _("Linkage"), linkages), make_cluster_slider(data)]


@scene("AGNES", controls=make_controls)
def build_agnes_run(model: Any, data: Data, height: float | None = None) -> Run:
    """Return the merges of `model` on `data`, then the cut, drawn at `height`."""
    if model.n_clusters is not None:  # set by the slider or by moving the cut
        model.set_params(distance_threshold=None)
    groups = watch(model.steps(data.table), limit=58, head=12, tail=16)
    merges = (step for group in groups for step in group.steps)
    tree = Dendrogram(collect_tree(merges, agnes.LINKAGES[model.linkage], len(data)))
    k = model.n_clusters
    if k is None:
        height = np.nextafter(model.distance_threshold, -np.inf)
        k = tree.count_clusters(height)
    renderer = MergeRenderer(model, data, tree)
    cut = build_cut_frame(tree, data, k, height)
    if len(data) > MAX_TABLE_POINTS:
        # The first merges show the rule, and the last ones decide the clusters.
        key_steps = [*range(4), *range(-6, 0)]
        return Run([*renderer.build_frames(groups), cut], key_steps=key_steps)
    if len(data) > 1:
        cut.panels = [cut.panels[0], draw_linkage_matrix(tree), cut.panels[1]]
    return Run([*renderer.build_table_frames(groups), cut])


class MergeRenderer:
    """Builds the frames of `tree`, which `model` made from `data`, from the leaves up."""

    def __init__(self, model: Any, data: Data, tree: Dendrogram) -> None:
        self.linkage, self.data, self.tree = model.linkage, data, tree
        self.metric = as_metric(model.metric, data.X, names=data.names)

    def build_frames(self, groups: list[Group]) -> Iterator[Frame]:
        """Yield the initial frame, and one for each of `groups`."""
        yield Frame(self.draw_panels(0), self.describe_start())
        for group in groups:
            step = group.last
            panels = self.draw_panels(self.tree.created_at[step.new_id], step)
            yield Frame(panels, self.describe_merge(step), group)

    def build_table_frames(self, groups: list[Group]) -> Iterator[Frame]:
        """Yield two frames for each merge in `groups`: its minimum, then its new row."""
        tables = self.replay_tables(groups)
        ids, D = next(tables)
        darkest = np.nanmax(D, initial=0)

        def draw_with_table(merge_count: int, step: Any, cells: Any) -> list[Panel]:
            points, tree_panel = self.draw_panels(merge_count, step)
            if merge_count and len(ids) == 1:
                return [points, draw_linkage_matrix(self.tree), tree_panel]
            return [points, draw_distances(ids, D, cells, darkest), tree_panel]

        yield Frame(draw_with_table(0, None, []), self.describe_start())
        for merge_count, group in enumerate(groups):
            step = group.last
            s, t = ids.index(step.left), ids.index(step.right)
            caption = _(
                "The smallest entry in the distance matrix is {height}, so clusters "
                "{left} and {right} are the closest pair."
            ).format(height=number(step.height), left=step.left, right=step.right)
            panels = draw_with_table(merge_count, step, [(s, t), (t, s)])
            yield Frame(panels, caption, group)

            ids, D = next(tables)
            row = ids.index(step.new_id)
            cells = [(row, column) for column in range(len(ids)) if column != row]
            panels = draw_with_table(merge_count + 1, step, cells)
            yield Frame(panels, self.describe_merge(step), group)

    def replay_tables(self, groups: list[Group]) -> Iterator[tuple[list[int], Any]]:
        """Yield the ids and their distance matrix, initially and after each of `groups`."""
        linkage, ids = agnes.LINKAGES[self.linkage], list(range(self.tree.n))
        power = 2 if linkage in agnes.SQUARED_LINKAGES else 1
        D = self.metric.matrix(self.data.X) ** power
        np.fill_diagonal(D, np.nan)
        yield ids, D ** (1 / power)
        for group in groups:
            s, t = sorted((ids.index(group.last.left), ids.index(group.last.right)))
            sizes = self.tree.sizes[ids].astype(float)
            D[s] = D[:, s] = linkage(D[s], D[t], D[s, t], sizes[s], sizes[t], sizes)
            D = np.delete(np.delete(D, t, axis=0), t, axis=1)
            ids = [*ids[:s], group.last.new_id, *ids[s + 1 : t], *ids[t + 1 :]]
            yield ids, D ** (1 / power)

    def draw_panels(self, merge_count: int, step: Merged | None = None) -> list[Panel]:
        """Return the points and the tree at `merge_count`, with `step` highlighted."""
        tree = self.tree
        colors = tree.get_point_colors(merge_count, singletons=False)
        point_marks = [Dots([], label=_("Singleton")) if PLAIN in colors else None]
        tree_marks: list[Any] = [tree.draw_ids(merge_count)]
        title = _("Dendrogram") if tree.n <= MAX_TABLE_POINTS else ""
        if step:
            point_marks += self.draw_link(step)
        if step and tree.created_at[step.new_id] == merge_count:
            tree_marks.insert(0, tree.highlight_merge(merge_count - 1, _("This merge")))
            title = tree.format_row(merge_count - 1)
        alpha = np.arange(tree.n - 1) < merge_count
        return [
            draw_points(self.data, colors, *point_marks),
            tree.draw_panel(colors, merge_count, *tree_marks, alpha=alpha, title=title),
        ]

    def draw_link(self, step: Merged) -> list[Any]:
        """Return a segment between the members that set `step`'s height, or the centroids."""
        a, b = self.tree.get_members(step.left), self.tree.get_members(step.right)
        xy = self.data.xy
        ends: Points = np.array([xy[a].mean(axis=0), xy[b].mean(axis=0)])
        is_searchable = len(a) * len(b) <= MAX_SEARCHED_PAIRS
        if self.linkage in ("single", "complete") and is_searchable:
            D = self.metric.among(self.data.X, a, b)
            flat_index = D.argmin() if self.linkage == "single" else D.argmax()
            i, j = divmod(flat_index, len(b))
            ends = xy[[a[i], b[j]]]
        return [
            Segments(ends[0], ends[1], color=ACCENT, width=2, label=_("This merge")),
            Dots(ends, color=ACCENT, style="ring"),
        ]

    def describe_start(self) -> str:
        """Return the caption of the initial frame."""
        return _(
            "Each point starts as a cluster of its own, with its row number as its id. "
            "Merges needed to join them all: {merges:,}."
        ).format(merges=self.tree.n - 1)

    def describe_merge(self, step: Merged) -> str:
        """Return the caption of `step`."""
        tree, row = self.tree, step.new_id - self.tree.n
        merge = _(
            "Clusters {left} and {right}, of sizes {a:,} and {b:,}, become cluster {new}."
        ).format(
            left=step.left,
            right=step.right,
            a=tree.sizes[step.left],
            b=tree.sizes[step.right],
            new=step.new_id,
        )
        height = _(HEIGHT_CAPTIONS[self.linkage]).format(
            height=number(step.height), increase=number(step.height**2 / 2)
        )
        if row and tree.Z[row, 2] < tree.Z[row - 1, 2]:
            remark = _("That is lower than the previous merge: an inversion.")
        else:
            remark = _("Clusters left: {count:,}.").format(count=tree.n - row - 1)
        return f"{merge} {height} {remark}"


def draw_distances(ids: list[int], D: Any, cells: Any, darkest: float) -> Panel:
    """Return a panel of the matrix `D` between `ids`, with `cells` emphasised."""
    table = Matrix(
        D, text=format_cells(D), rows=ids, columns=ids, emphasis=cells, darkest=darkest
    )
    return Panel([table], title=_("Distance matrix"), equal=True, width=1.3)


def draw_linkage_matrix(tree: Dendrogram) -> Panel:
    """Return a panel of `tree.Z`, each row labelled with the id that it creates."""
    table = Matrix(
        0 * tree.Z,
        text=format_cells(tree.Z),
        rows=range(tree.n, 2 * tree.n - 1),
        columns=[_("Left"), _("Right"), _("Height"), _("Size")],
    )
    return Panel([table], title=_("Linkage matrix Z"), equal=True, width=1.3)
