"""Spectral clustering: the graph, its Laplacian, the embedding and the partition."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ...algorithms.graphs import estimate_gamma
from ...algorithms.laplacians import spectrum
from ...estimators.parameters import validate_positive
from ...i18n import N_, _
from ...numerics.graph_operations import Graph, label_components
from ...numerics.types import Points
from ..controls import Choice, Control, Slider
from ..data import Data
from ..frames import Frame, Panel, Run, number
from ..marks import PLAIN, Dots, Text
from ..registry import scene, shape_samples
from ..watching import Group, traced
from .graphs import (
    GraphView,
    describe_cut,
    draw_cut,
    draw_eigenvalues,
    draw_matrix,
    draw_node_values,
)

MAX_EIGENVECTOR_FRAMES = 4
LAPLACIAN_CAPTIONS = {
    "unnormalized": N_(
        "The Laplacian D − W has each node's degree (its total weight) on the diagonal, "
        "in blue, and minus the weights elsewhere. Degrees run from {low} to {high}."
    ),
    "random_walk": N_(
        "The random-walk Laplacian is D − W with each row divided by that node's degree "
        "(its total weight, here {low} to {high}). Blue is positive, orange negative."
    ),
    "symmetric": N_(
        "The symmetric Laplacian is D − W with rows and columns divided by the square "
        "roots of the degrees (here {low} to {high}). Blue is positive, orange negative."
    ),
}


def make_controls(data: Data) -> list[Control]:
    graphs = {
        _("Adaptive"): "adaptive",
        _("Nearest neighbours"): "nearest_neighbors",
        _("Gaussian"): "rbf",
    }
    laplacians = {
        _("Random walk"): "random_walk",
        _("Symmetric"): "symmetric",
        _("Unnormalised"): "unnormalized",
    }
    return [
        Slider("n_clusters", _("Clusters k"), 1, 10, 2),
        Choice("affinity", _("Graph"), graphs),
        Choice("laplacian", _("Laplacian"), laplacians),
        Slider("n_neighbors", _("Neighbours"), 2, 60, 10),
        # Not gamma itself: giving that would switch affinity="auto" to the Gaussian.
        Slider("gamma_factor", _("Gamma factor"), 0.001, 10, 1, 0.05, log=True),
    ]


@scene(
    "SpectralClustering",
    controls=make_controls,
    samples=lambda: shape_samples("moons", "rings", "spirals"),
)
def build_spectral_run(model: Any, data: Data, gamma_factor: float = 1) -> Run:
    """Return a frame per step and per eigenvector. `gamma_factor` scales gamma."""
    gamma = None
    if model._resolve_affinity() == "rbf":
        base_gamma = estimate_gamma(data.X) if model.gamma is None else model.gamma
        model.gamma = gamma = gamma_factor * validate_positive("gamma", base_gamma)
    linked, formed, solved, *embedded = traced(model.steps(data.X))
    is_precomputed = model.affinity == "precomputed"
    graph = GraphView(data, linked.last.W, embedded[-1].last.labels, is_precomputed)
    return Run(
        [
            draw_graph_frame(graph, gamma, linked),
            draw_laplacian_frame(graph, model.laplacian, formed),
            draw_spectrum_frame(graph, model.laplacian, formed.last.L, solved),
            *draw_eigenvector_frames(graph, solved),
            *draw_embedding_frames(graph, *embedded),
        ]
    )


def draw_graph_frame(graph: GraphView, gamma: float | None, group: Group) -> Frame:
    count = label_components(graph.W).max() + 1
    if gamma:
        caption = _(
            "Every pair is connected, but with gamma = {gamma} the weight halves by a "
            "distance of {reach}."
        ).format(gamma=number(gamma), reach=number(np.sqrt(np.log(2) / gamma)))
    elif count == 1:
        caption = _("The graph has {edges:,} edges and one connected component.")
    else:
        caption = _("The graph has {edges:,} edges and {count:,} connected components.")
    caption = caption.format(edges=(graph.W > 0).sum() // 2, count=count)
    caption += " " + _("In the adjacency matrix W, darker is more similar.")
    heat_map = draw_matrix(graph.W, graph.order, _("Adjacency matrix W"))
    return Frame([graph.draw_panel(), heat_map], caption, group)


def draw_laplacian_frame(graph: GraphView, kind: str, group: Group) -> Frame:
    degrees = graph.W.sum(axis=1)
    sizes = (0.3 + np.sqrt(degrees / (degrees.max() or 1))).round(1)
    dots = Dots(graph.xy, size=sizes, label=_("Node (size: its degree)"))
    caption = _(LAPLACIAN_CAPTIONS[kind]).format(
        low=number(degrees.min()), high=number(degrees.max())
    )
    heat_map = draw_matrix(group.last.L, graph.order, _("Laplacian L"))
    return Frame([graph.draw_panel(dots), heat_map], caption, group)


def draw_spectrum_frame(graph: GraphView, kind: Any, L: Graph, group: Group) -> Frame:
    k = group.last.k
    values = spectrum(L, graph.W, max(k + 3, 10), kind)[0]  # includes unused ones
    if k == len(values):
        caption = _("With as many clusters as points, every eigenvalue is used.")
    elif values[k] == 0:
        caption = _(
            "Each connected component gives an eigenvalue 0, and there are more than "
            "k = {k}. The graph cannot show which belong together: it needs more edges."
        )
    elif values[k - 1] == 0:
        caption = _(
            "Each connected component gives an eigenvalue 0, and there are exactly "
            "k = {k}. The next eigenvalue is {after}: any further split cuts edges."
        )
    else:
        caption = _(
            "A small eigenvalue means a small cut. Eigenvalue {k} is {last}, and the "
            "next is {after}. The larger this eigengap, the clearer the clusters."
        )
    caption = caption.format(
        k=k, last=number(values[k - 1]), after=number(values[min(k, len(values) - 1)])
    )
    return Frame([graph.draw_panel(), draw_eigenvalues(values, k)], caption, group)


def draw_eigenvector_frames(graph: GraphView, group: Group) -> Iterator[Frame]:
    step = group.last
    for j in range(min(step.k, MAX_EIGENVECTOR_FRAMES)):
        vector = step.vectors[:, j] / abs(step.vectors[:, j]).max()
        if step.values[j] == 0 and vector.all():
            caption = _(
                "Eigenvector {number} has eigenvalue 0 and the same sign on every node. "
                "In a connected graph, it separates nothing."
            )
        elif step.values[j] == 0:
            caption = _(
                "Eigenvector {number} has eigenvalue 0. It marks one connected component, "
                "with {size:,} of the points, and is zero on the rest."
            )
        else:
            caption = _(
                "Eigenvector {number} changes as little as possible along the edges. Its "
                "eigenvalue, {value}, measures the remaining change."
            )
        caption = caption.format(
            number=j + 1, size=np.count_nonzero(vector), value=number(step.values[j])
        )
        profile = Panel(
            [
                draw_node_values(
                    np.column_stack([np.argsort(graph.order), vector]), vector
                )
            ],
            title=_("Eigenvector {number}").format(number=j + 1),
            xlabel=_("Points, sorted by cluster"),
            ylim=(-1.15, 1.15),
            xticks="whole",
            width=1.2,
        )
        yield Frame(
            [graph.draw_panel(draw_node_values(graph.xy, vector)), profile],
            caption,
            group,
        )


def draw_embedding_frames(
    graph: GraphView, embedded: Group, grouped: Group, labeled: Group
) -> Iterator[Frame]:
    embedding, labels = Data(embedded.last.rows), graph.labels
    k = embedding.X.shape[1]
    if embedding.flat:
        name = _("Eigenvector {number}")
        embedding.xlabel = name.format(number=1)
        embedding.ylabel = name.format(number=2) if k == 2 else ""
    else:
        embedding.xlabel = _("Principal component {number}").format(number=1)
        embedding.ylabel = _("Principal component {number}").format(number=2)
    margin = (
        0.2 * np.ptp(embedding.xy, axis=0).max() or 1
    )  # for the counts of coincident points
    xlim, ylim = zip(
        embedding.xy.min(axis=0) - margin, embedding.xy.max(axis=0) + margin
    )
    options = {"title": _("Embedding"), "width": 1.2, "xlim": xlim, "ylim": ylim}

    caption = _(
        "Each point's entries in the k = {k} eigenvectors become its new coordinates. "
        "Points joined by large weights get similar coordinates."
    )
    unlabeled = embedding.panel(
        Dots(embedding.xy, color=PLAIN), draw_multiplicities(embedding.xy, k), **options
    )
    yield Frame([graph.draw_panel(), unlabeled], caption.format(k=k), embedded)

    centers = embedding.project(grouped.last.centers)
    handles = Dots(centers, color=np.arange(k), style="center", label=_("Centre"))
    clustered = embedding.panel(
        Dots(embedding.xy, color=labels),
        handles,
        draw_multiplicities(embedding.xy, k),
        **options,
    )
    sizes = np.bincount(labels)
    caption = _(
        "K-Means clusters the embedding, where the original shapes no longer matter. "
        "The largest cluster has {high:,} of the {n:,} points."
    ).format(high=sizes.max(), n=len(labels))
    yield Frame([graph.draw_panel(), clustered], caption, grouped)

    yield Frame([draw_cut(graph), clustered], describe_cut(graph), labeled)


def draw_multiplicities(xy: Points, k: int) -> Text | None:
    """Return the multiplicity of each position in `xy`, if there are at most `k`."""
    positions, counts = np.unique(xy.round(6) @ [1, 1j], return_counts=True)
    if len(positions) > k or len(positions) == len(xy):
        return None
    anchors = np.column_stack([positions.real, positions.imag - 0.04 * np.ptp(xy)])
    return Text(anchors, [f"× {count:,}" for count in counts], side="below")
