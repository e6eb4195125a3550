"""Marks and panels for a graph: its edges, its matrices, its spectrum and a cut."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy.sparse import csr_array, issparse, triu
from scipy.sparse.csgraph import reverse_cuthill_mckee

from ...datasets.shapes import polar_to_cartesian
from ...i18n import _
from ...numerics.graph_operations import Graph
from ...numerics.types import Indices, Labels, Points, Vector
from ..data import Data
from ..frames import Panel, number
from ..marks import ACCENT, INK, PLAIN, Dots, Matrix, Segments, Text

MAX_EDGES = 6000  # more would overlap, and slow the player
MAX_NUMBERED_NODES = 8  # up to this many, a matrix shows its entries as text
MAX_CELLS_PER_SIDE = 50  # smaller cells are invisible on a projector


@dataclass
class GraphView:
    """The graph `W` with its cluster `labels`, and the positions of its nodes."""

    data: Data
    W: Graph
    labels: Labels
    is_precomputed: bool  # if so, the nodes have no coordinates and lie on a circle

    @cached_property
    def order(self) -> Any:
        """The nodes sorted by cluster, and by reverse Cuthill-McKee within each."""
        order = reverse_cuthill_mckee(self.edge_sample, symmetric_mode=True)
        return order[self.labels[order].argsort(kind="stable")]

    @cached_property
    def edge_sample(self) -> csr_array:
        return sample_edges(self.W)

    @cached_property
    def xy(self) -> Points:
        if not self.is_precomputed:
            return self.data.xy
        return polar_to_cartesian(
            1, 2 * np.pi * np.argsort(self.order) / len(self.order)
        )

    @cached_property
    def edge_marks(self) -> Any:
        is_complete = (self.W > 0).sum() == self.edge_sample.nnz <= 2 * MAX_EDGES
        label = _("Edge") if is_complete else _("Edges (a sample)")
        return draw_edges(self.xy, self.edge_sample, label=label)

    def draw_panel(self, *marks: Any) -> Panel:
        """Draw the edges, then `marks` or, by default, one dot per node."""
        marks = marks or (Dots(self.xy, size=0.7),)
        marks = self.edge_marks, *marks, draw_node_indices(self.xy)
        if self.is_precomputed:
            return Panel(marks, equal=True, xticks={}, yticks={}, width=1.4)
        return self.data.panel(*marks)


def sample_edges(W: Graph) -> csr_array:
    """Return a sparse or small `W` whole; else sample 8 edges per node by weight."""
    if issparse(W) or W.shape[0] <= 20:
        return csr_array(W)
    rng = np.random.default_rng(0)
    targets = [np.flatnonzero(rng.random(len(w)) * w.sum() < 8 * w) for w in W]
    rows = np.arange(len(targets)).repeat([len(row) for row in targets])
    columns = np.concatenate(targets)
    sample = csr_array((W[rows, columns], (rows, columns)), shape=W.shape)
    return sample.maximum(sample.T)


def draw_edges(xy: Points, W: Graph, color: int = INK, **options: Any) -> Segments:
    """Draw at most `MAX_EDGES` edges of `W` between `xy`, with opacity by weight."""
    edges = triu(sample_edges(W), 1, "coo")
    shown = np.flatnonzero(edges.data)[:: -(-edges.nnz // MAX_EDGES) or 1]
    weights = (
        edges.data[shown] / edges.data.max(initial=0) if len(shown) else np.ones(0)
    )
    alpha = (0.15 + 0.6 * np.sqrt(weights)).round(1)
    ends = xy[edges.row[shown]], xy[edges.col[shown]]
    options = {"alpha": alpha, "width": 0.6} | options
    return Segments(*ends, color=color, **options)


def draw_node_indices(xy: Points) -> Text | None:
    """Return the index of each node at `xy` as text, if the matrices show indices."""
    return Text(xy, range(len(xy))) if len(xy) <= MAX_NUMBERED_NODES else None


def draw_matrix(M: Graph, order: Indices, title: str) -> Panel:
    """Draw a small `M` as numbers, or a large one as a heat map sorted by `order`."""
    n = len(order)
    if n <= MAX_NUMBERED_NODES:
        values = csr_array(M).toarray()
        text = [[f"{round(v, 2) + 0:.2g}" for v in row] for row in values]
        cells = Matrix(values, text=text, rows=range(n), columns=range(n))
        return Panel([cells], title=title, equal=True, width=1.2)
    blocks = np.arange(n) * min(MAX_CELLS_PER_SIDE, n) // n
    aggregation = csr_array((np.ones(n), (blocks, order)))
    totals = csr_array(aggregation @ M @ aggregation.T).toarray()
    cells = Matrix(np.sign(totals) * abs(totals) ** 0.25)  # raises the contrast
    xlabel = _("Points, sorted by cluster")
    return Panel([cells], title=title, xlabel=xlabel, equal=True, width=1.2)


def draw_eigenvalues(values: Vector, k: int, title: str = "") -> Panel:
    """Draw the ascending eigenvalues `values`, and highlight the first `k`."""
    xy = np.column_stack([np.arange(1, len(values) + 1), values])
    marks = [
        Dots(xy[:k], color=ACCENT, label=_("Eigenvalue used")),
        Dots(xy[k:], color=PLAIN, label=_("Not used")),
    ]
    title = title or _("Smallest eigenvalues")
    return Panel(marks, title=title, xlabel=_("Rank"), xticks="whole", width=1.2)


def draw_node_values(xy: Points, vector: Vector) -> Dots:
    """Draw `vector` at `xy`, with its sign as colour and its magnitude as size."""
    scaled = vector / abs(vector).max()
    colors = np.select([scaled > 1e-6, scaled < -1e-6], [0, 1], PLAIN)
    names = {0: _("Above 0"), 1: _("Below 0"), PLAIN: _("Zero")}
    return Dots(xy, color=colors, names=names, size=(0.5 + 0.7 * abs(scaled)).round(1))


def draw_cut(graph: GraphView) -> Panel:
    """Draw the clusters of `graph`, and highlight the edges between clusters."""
    cut_edges = graph.edge_sample.tocoo(copy=True)
    cut_edges.data *= graph.labels[cut_edges.row] != graph.labels[cut_edges.col]
    cut_edges.eliminate_zeros()
    cut = draw_edges(
        graph.xy, cut_edges, ACCENT, alpha=0.9, width=1, label=_("Cut edge")
    )
    return graph.draw_panel(
        cut if cut_edges.nnz else None, Dots(graph.xy, color=graph.labels)
    )


def describe_cut(graph: GraphView) -> str:
    indicators = np.eye(graph.labels.max() + 1)[graph.labels]
    cut = (graph.W @ indicators * (1 - indicators)).sum()
    if not cut:
        return _("Each original point takes the label of its row. No edge is cut.")
    if cut < 1e-6 * graph.W.sum():
        return _(
            "Each original point takes the label of its row. The edges between "
            "clusters carry less than a millionth of the graph's weight."
        )
    return _(
        "Each original point takes the label of its row. The edges between "
        "clusters carry {share}% of the graph's weight."
    ).format(share=number(100 * cut / graph.W.sum()))
