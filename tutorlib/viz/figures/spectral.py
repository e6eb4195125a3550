"""The stills of the lesson on spectral clustering and PCA."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ...datasets.shapes import polar_to_cartesian
from ...i18n import _
from ...numerics.graph_operations import Graph
from ...numerics.types import Matrix, Points, Vector
from ..data import Data
from ..frames import Panel
from ..marks import PLAIN, Curve, Dots, Segments, Text
from ..scenes.graphs import (
    draw_edges,
    draw_eigenvalues,
    draw_matrix,
    draw_node_values,
)
from ..still import Still
from .general import remove_ticks, show


def linear_map(A: Matrix) -> Still:
    """Draw the unit circle and the eigenvectors before and after the 2-by-2 map `A`."""
    circle = polar_to_cartesian(1, np.radians(np.arange(361)))
    values, columns = np.linalg.eigh(A)
    eigenvectors = columns.T
    eigenvectors *= np.where(eigenvectors[:, 1:] < 0, -1, 1)
    limits = np.array([-1.1, 1.1]) * max(np.linalg.norm(A, 2), 1)

    def draw_image(M: Matrix, title: str) -> Panel:
        name = _("Eigenvector, λ = {value:.3g}")
        marks = [
            Curve(circle @ M.T, color=PLAIN),
            Segments((0, 0), M.T, color=PLAIN, arrow=True, label=_("Other vectors")),
        ]
        for j, tip in enumerate(eigenvectors @ M.T):
            label = name.format(value=values[j])
            marks += [
                Segments((0, 0), tip, color=j, arrow=True, width=1.5, label=label)
            ]
        return Panel(marks, title=title, equal=True, xlim=(*limits,), ylim=(*limits,))

    return show(
        draw_image(np.eye(2), _("Before: x")), draw_image(A, _("After: Ax")), height=340
    )


def graphs(X: Points, weights: Mapping[str, Graph]) -> Still:
    """Draw one panel on the points `X` for each title and graph in `weights`."""
    data = Data(X)
    panels = [
        data.panel(
            draw_edges(data.xy, W, PLAIN), Dots(data.xy, color=0, size=0.5), title=title
        )
        for title, W in weights.items()
    ]
    return show(*(remove_ticks(panel, data) for panel in panels), height=270)


def graph_and_matrix(xy: Any, W: Matrix, M: Matrix, title: str) -> Still:
    """Draw the graph `W` with nodes at `xy`, beside its matrix `M` under `title`."""
    xy = np.asarray(xy, dtype=float)
    rows, columns = np.nonzero(np.triu(W))
    weights = [f"{weight:g}" for weight in W[rows, columns]]
    # Each weight is offset along the normal, so that the edge does not cross it.
    normals = (xy[columns] - xy[rows]) @ [[0, 1], [-1, 0]]
    offsets = 0.18 * normals / np.linalg.norm(normals, axis=1, keepdims=True)
    marks = [
        draw_edges(xy, W, width=1.3),
        Text((xy[rows] + xy[columns]) / 2 + offsets, weights, color=0, side="center"),
        Dots(xy, size=2.2, alpha=1),
        Text(xy, range(len(xy)), side="center"),
    ]
    xlim = xy[:, 0].min() - 0.4, xy[:, 0].max() + 0.4
    picture = Panel(marks, equal=True, xticks={}, yticks={}, width=1.4, xlim=xlim)
    return show(picture, draw_matrix(M, np.arange(len(M)), title), height=280)


def node_values(X: Points, vectors: Mapping[str, Vector]) -> Still:
    """Draw one panel on the points `X` for each title and vector in `vectors`."""
    data = Data(X)
    panels = [
        data.panel(draw_node_values(data.xy, vector), title=title)
        for title, vector in vectors.items()
    ]
    return show(*(remove_ticks(panel, data) for panel in panels), height=260)


def spectra(models: Mapping[str, Any]) -> Still:
    """Draw the eigenvalues of each fitted estimator in `models`, keyed by title."""
    panels = [
        draw_eigenvalues(model.eigenvalues_, model.n_clusters_, title)
        for title, model in models.items()
    ]
    return show(*panels, height=280)


def digit_map(xy: Points, digits: Any, max_count: int = 300) -> Still:
    """Draw the first `max_count` of `digits` as text at the coordinates `xy`."""
    xy, digits = xy[:max_count], np.asarray(digits)[:max_count]
    name = _("Principal component {number}")
    marks = [
        Dots(xy, alpha=0),
        Text(xy, digits, color=digits, side="center"),
    ]
    xlabel, ylabel = name.format(number=1), name.format(number=2)
    return show(Panel(marks, xlabel=xlabel, ylabel=ylabel, equal=True), height=400)
