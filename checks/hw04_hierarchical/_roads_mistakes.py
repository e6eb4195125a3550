"""The known mistakes of `roads`, and functions that read its result."""

from collections.abc import Callable
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import cdist, pdist

from tutorlib.checks.compare import as_array, as_indices, results_match
from tutorlib.checks.exercise import Mistake, Trial
from tutorlib.i18n import N_
from tutorlib.numerics.types import Indices, Matrix, Vector

from ._shared import (
    build_tree,
    build_tree_from_distances,
)


def read_edges(trial: Trial) -> Indices:
    n = len(trial.args[0])
    pairs = list(trial.result) if isinstance(trial.result, set) else trial.result
    return as_indices(as_array(pairs, (n - 1, 2)).ravel(), n).reshape(-1, 2)


def compute_edge_lengths(trial: Trial) -> Vector:
    starts, ends = trial.args[0][read_edges(trial).T]
    return np.linalg.norm(ends - starts, axis=1)


def label_components(edges: Indices, town_count: int) -> Indices:
    graph = coo_array((np.ones(len(edges)), tuple(edges.T)), shape=(town_count,) * 2)
    return connected_components(graph, directed=False)[1]


def collect_edges(edges: Any) -> set[frozenset[int]]:
    return {frozenset(edge) for edge in edges}


def have_same_edges(edges: Any, other: Any) -> bool:
    return collect_edges(edges) == collect_edges(other)


def make_prediction(build_edges: Callable[[Matrix], Any]) -> Callable[[Trial], Any]:
    """Predict `build_edges(D)`. Inputs with ties have many such results, and are ignored."""

    def predict_edges(trial: Trial) -> Any:
        (X,) = trial.args
        if len(X) == 2 or len(np.unique(distances := pdist(X))) < len(distances):
            return trial.result
        return build_edges(cdist(X, X) + np.diag(np.full(len(X), np.inf)))

    return predict_edges


def select_shortest_edges(D: Matrix) -> Indices:
    pairs = np.triu_indices(len(D), 1)
    return np.transpose(pairs)[D[pairs].argsort()[: len(D) - 1]]


def build_greedy_path(D: Matrix) -> list[tuple[int, int]]:
    path = [0]
    for _step in range(len(D) - 1):
        path.append(next(town for town in D[path[-1]].argsort() if town not in path))
    return list(pairwise(path))


def join_nearest_neighbors(D: Matrix, rows: slice) -> list[tuple[int, int]]:
    return list(enumerate(D.argmin(axis=1)))[rows]


def join_earlier_towns(D: Matrix) -> list[tuple[int, Any]]:
    return [(town, D[town, :town].argmin()) for town in range(1, len(D))]


def predict_without_zero_lengths(trial: Trial) -> Any:
    """Any minimum spanning tree of the roads longer than 0 is a result of this mistake."""
    (X,), edges = trial.args, read_edges(trial)
    distances = pdist(X)
    distances[distances == 0] = distances.sum()
    minimum = build_tree_from_distances(distances, "single")[:, 2].sum()
    is_minimal = results_match(compute_edge_lengths(trial).sum(), minimum)
    return edges if is_minimal and not label_components(edges, len(X)).any() else []


def has_cycle(trial: Trial) -> bool:
    """Whether `trial` passes, or has more roads than its components need."""
    n = len(trial.args[0])
    edges = as_indices(np.ravel(list(trial.result)), n).reshape(-1, 2)
    forest_size = n - len(set(label_components(edges, n)))
    return trial.ok or len(edges) > forest_size


MISTAKES = [
    Mistake(
        "loops",
        N_("the shortest roads, needed or not"),
        N_(
            "A road between towns that are already connected only makes a cycle. Keep "
            "track of the clusters, and build only between two different ones."
        ),
        predicts=make_prediction(select_shortest_edges),
    ),
    Mistake(
        "one_path",
        N_("each road starts at the town added last"),
        N_("A spanning tree may branch: a new road can start at any connected town."),
        predicts=make_prediction(build_greedy_path),
    ),
    Mistake(
        "never_branches",
        N_("a network that never branches"),
        N_(
            "A spanning tree may branch. Check that a new road can start at any "
            "connected town."
        ),
        shows=lambda trial: np.bincount(read_edges(trial).ravel()).max() <= 2,
    ),
    Mistake(
        "zeros_masked",
        N_("no road between towns in the same place"),
        N_("Two towns in the same place are best joined by a road of length 0."),
        predicts=predict_without_zero_lengths,
    ),
    Mistake(
        "nearest_neighbors",
        N_("only the road from each town to its nearest neighbour"),
        N_(
            "These roads form small groups that are not connected to each other. A "
            "road between two towns that already have roads can still be needed."
        ),
        predicts=tuple(
            make_prediction(partial(join_nearest_neighbors, rows=rows))
            for rows in (slice(None), slice(1, None), slice(-1))
        ),
    ),
    Mistake(
        "row_order",
        N_("the towns connected in the order of the rows"),
        N_(
            "Joining each town to the nearest earlier one misses short roads "
            "through later towns. Choose the shortest useful road among all the "
            "towns."
        ),
        predicts=make_prediction(join_earlier_towns),
    ),
    Mistake(
        "cluster_ids",
        N_("the ids of merged clusters in place of towns"),
        N_(
            "Single linkage is right, but a road joins two towns. Record the two "
            "rows at which the clusters are nearest."
        ),
        lambda X: build_tree(X, "single")[:, :2],
    ),
    Mistake(
        "cycle",
        N_("a road between towns that are already connected"),
        N_(
            "When two clusters merge, check that every town of both gets the same "
            "label, and that the label you replace does not change during the loop."
        ),
        shows=has_cycle,
    ),
]
