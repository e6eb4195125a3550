"""What the scenes of AGNES and DIANA share: points and a dendrogram in matching colours."""

from dataclasses import replace
from typing import Any

import numpy as np

from ...algorithms import trees
from ...i18n import _
from ...numerics.types import Indices, Labels, Matrix
from ..controls import Slider
from ..data import Data
from ..frames import Frame, Panel, number
from ..marks import ACCENT, INK, PLAIN, Dots, Rule, Segments, Text

MAX_NUMBERED_POINTS = 20  # up to this many points, ids are drawn
MAX_TABLE_POINTS = 8  # up to this many, the distance matrix is drawn
MAX_MARKED_LEAVES = 80  # up to this many, each leaf has its point's marker
MAX_CUT_RATIO = 1.12  # the highest cut, relative to the highest merge


class Dendrogram:
    """The position and the colour of each cluster of the linkage matrix `Z`.

    A `merge_count` selects the clusters that exist after that many rows of `Z`.
    """

    def __init__(self, Z: Matrix) -> None:
        self.Z, self.n = Z, len(Z) + 1
        self.children = Z[:, :2].astype(np.intp)
        self.leaf_order = trees.compute_leaf_order(Z)
        self.starts, self.stops = trees.compute_leaf_ranges(Z)
        self.sizes = self.stops - self.starts
        self.max_height = Z[:, 2].max(initial=0) or 1.0
        self.monotonic_heights = np.maximum.accumulate(Z[:, 2])

        # Id i exists while created_at[i] <= merge_count < merged_at[i].
        self.created_at = np.arange(2 * self.n - 1) - self.n + 1
        self.merged_at = np.full(len(self.created_at), self.n)
        self.merged_at[self.children] = self.created_at[self.n :, None]

        x = self.starts[: self.n].tolist()
        for left, right in trees.get_children(Z):
            x.append((x[left] + x[right]) / 2)
        self.node_xy = np.column_stack([x, np.r_[np.zeros(self.n), Z[:, 2]]])
        # Each merge is three segments: up from the left child, across, and down.
        corners = self.node_xy[self.children.repeat(2, axis=1)]
        corners[:, 1:3, 1] = Z[:, 2:3]
        self.segment_starts = corners[:, :3].reshape(-1, 2)
        self.segment_ends = corners[:, 1:].reshape(-1, 2)
        self.cluster_colors = self._assign_colors()

    def _assign_colors(self) -> Labels:
        """Return a colour for each id. The larger child inherits its parent's colour."""
        colors = [0] * (2 * self.n - 1)
        for new_color, pair in enumerate(reversed(trees.get_children(self.Z)), 1):
            larger, smaller = sorted(pair, key=lambda child: -self.sizes[child])
            colors[larger], colors[smaller] = colors[-new_color], new_color
        return np.array(colors)

    def get_members(self, cluster: int) -> Indices:
        """Return the points of the cluster with id `cluster`."""
        return self.leaf_order[self.starts[cluster] : self.stops[cluster]]

    def get_cluster_ids(self, merge_count: int) -> Labels:
        """Return the id of each point's cluster at `merge_count`."""
        exists = (self.created_at <= merge_count) & (merge_count < self.merged_at)
        ids = np.flatnonzero(exists)
        ids = ids[self.starts[ids].argsort()]
        return ids.repeat(self.sizes[ids])[self.starts[: self.n]]

    def get_point_colors(self, merge_count: int, singletons: bool = True) -> Labels:
        """Return each point's colour at `merge_count`; unless `singletons`, those are grey."""
        ids = self.get_cluster_ids(merge_count)
        return np.where(singletons | (ids >= self.n), self.cluster_colors[ids], PLAIN)

    def draw_panel(
        self,
        colors: Labels,
        merge_count: int,
        *marks: Any,
        alpha: Any = 1.0,
        **options: Any,
    ) -> Panel:
        """Return the tree under `marks`, as a `Panel` with `options`.

        The leaves and the first `merge_count` merges have the points' `colors`. `alpha`
        is one opacity, or one for each merge.
        """
        first_points = self.leaf_order[self.starts[self.n :]]
        is_merged = self.created_at[self.n :] <= merge_count
        is_small = self.n <= MAX_MARKED_LEAVES
        segments = Segments(
            self.segment_starts,
            self.segment_ends,
            color=np.where(is_merged, colors[first_points], INK).repeat(3),
            alpha=np.repeat(alpha, 3) if np.ndim(alpha) else alpha,
            width=1.1 if is_small else 0.6,
        )
        size = min(1, 0.3 + 12 / self.n)
        leaves = Dots(self.node_xy[: self.n], color=colors, names={}, size=size)
        is_numbered = self.n <= MAX_NUMBERED_POINTS
        margin = 0.5 + 0.02 * self.n
        defaults: dict[str, Any] = {
            "xlabel": _("Points"),
            "ylabel": _("Height"),
            "xticks": dict(enumerate(map(str, self.leaf_order))) if is_numbered else {},
            "xlim": (-margin, self.n - 1 + margin),
            "ylim": (-0.05 * self.max_height, 1.15 * self.max_height),
            "width": 1.3,
        }
        return Panel(
            [segments, leaves if is_small else None, *marks], **defaults | options
        )

    def draw_ids(self, merge_count: int) -> Text | None:
        """Return the ids that the first `merge_count` merges create, if they are few."""
        if self.n > MAX_NUMBERED_POINTS:
            return None
        ids = np.arange(self.n, self.n + merge_count)
        return Text(self.node_xy[ids] + [0.25, 0], ids)

    def highlight_merge(self, row: int, label: str) -> Segments:
        """Return the segments of `row` of Z in the accent colour, with `label`."""
        indices = slice(3 * row, 3 * row + 3)
        starts, ends = self.segment_starts[indices], self.segment_ends[indices]
        return Segments(starts, ends, color=ACCENT, width=2, label=label)

    def format_row(self, row: int) -> str:
        """Return a panel title that shows `row` of Z."""
        left, right, height, size = self.Z[row]
        return _("New row of Z: [{left}, {right}, {height}, {size}]").format(
            left=int(left), right=int(right), height=number(height), size=int(size)
        )

    def count_clusters(self, height: float) -> int:
        """Return the number of clusters that a cut at `height` leaves."""
        return self.n - int(np.count_nonzero(self.monotonic_heights <= height))

    def get_cut_range(self, k: int) -> tuple[float, float]:
        """Return the heights between which a cut leaves `k` clusters."""
        bounds = np.r_[0, self.monotonic_heights, MAX_CUT_RATIO * self.max_height]
        return float(bounds[self.n - k]), float(bounds[self.n - k + 1])


def make_cluster_slider(data: Data) -> Slider:
    """Return the slider for `n_clusters` on `data`."""
    return Slider("n_clusters", _("Clusters"), 1, min(len(data), 20), min(len(data), 3))


def draw_points(data: Data, colors: Labels, *marks: Any, names: Any = None) -> Panel:
    """Return a panel of `data` in `colors` over `marks`, with the legend `names`."""
    dots = Dots(data.xy, color=colors, names=names or {})
    if len(data) > MAX_NUMBERED_POINTS:
        return data.panel(*marks, dots, width=1.2)
    unique_xy, inverse = np.unique(data.xy, axis=0, return_inverse=True)
    texts = [
        ", ".join(map(str, np.flatnonzero(inverse.ravel() == index)))
        for index in range(len(unique_xy))
    ]
    margin = data.span / 12
    padding = Dots([unique_xy.min(0) - margin, unique_xy.max(0) + margin], size=0)
    return data.panel(*marks, padding, dots, Text(unique_xy, texts), width=1.2)


def format_cells(D: Matrix) -> list[list[str]]:
    """Return the text of each entry of `D`; NaN is blank."""
    return [["" if np.isnan(value) else number(value) for value in row] for row in D]


def build_cut_frame(
    tree: Dendrogram, data: Data, k: int, height: float | None
) -> Frame:
    """Return the frame of `tree` over `data`, cut into `k` clusters.

    The cut is drawn at `height` if that gives `k` clusters.
    """
    low, high = tree.get_cut_range(k)
    if height is None or tree.count_clusters(height) != k:
        height = (low + high) / 2

    def move_cut(y: float) -> dict[str, Any]:
        y = float(np.clip(y, 0, MAX_CUT_RATIO * tree.max_height))
        return {"n_clusters": tree.count_clusters(y), "height": y}

    colors, name = tree.get_point_colors(tree.n - k), _("Cluster {number}")
    labels = dict(zip(colors.tolist(), trees.cut_tree(tree.Z, k).tolist()))
    names = {color: name.format(number=label) for color, label in labels.items()}
    if low < high:
        caption = _(
            "The cut at height {height} leaves one cluster for each branch that it "
            "crosses, {k:,} in all."
        )
    else:
        caption = _(
            "Because of a tie or an inversion, no horizontal cut gives exactly {k:,}. "
            "Instead, the last rows of Z are undone until that many clusters are left."
        )
    hint = _("Drag the line to cut elsewhere.")
    line = Rule(y=height, text=_("Cut"), drag=move_cut, hint=hint)
    tree_panel = tree.draw_panel(colors, tree.n - k, line)
    if tree.n <= MAX_TABLE_POINTS:
        tree_panel = replace(tree_panel, title=_("Dendrogram"))
    panels = [draw_points(data, colors, names=names), tree_panel]
    return Frame(panels, caption.format(height=number(height), k=k))
