"""The DBSCAN estimator, and the k-distances that help to choose its eps."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array, issparse

from ..algorithms.dbscan import Step, dbscan
from ..i18n import _
from ..numerics.core_distances import (
    compute_core_distances,
    select_graph_core_distances,
)
from ..numerics.kd_tree import EuclideanIndex
from ..numerics.spatial_index import SpatialIndex
from ..numerics.types import Points, Vector
from .metrics import Metric, as_metric, validate_points_and_metric
from .parameters import validate_integer, validate_positive
from .spatial import RadiusClusterer, build_spatial_index
from .validation import validate_points


class DBSCAN(RadiusClusterer):
    """Find clusters of any shape as connected dense regions, and label the rest noise.

    Parameters
    ----------
    eps : float, default 0.5
        Points at most this far apart are neighbours.
    min_samples : int, default 5
        A point is *core* if it has this many neighbours, itself included. It is not
        the least size of a cluster.
    metric : str or callable, default "euclidean"
        As in `pairwise_distances`. With "great_circle", X is latitude and longitude in
        degrees and eps is in kilometres. With "precomputed", X is a distance matrix.
        It may be sparse: the stored entries of row i are the candidate neighbours of i.
    p : float, default 2
        The power of "minkowski". With another metric it is an error.

    Attributes
    ----------
    labels_ : ndarray of shape (n,)
        Each point's cluster, or -1 for noise. A border point that two clusters reach
        joins the one whose first core point comes first in X.
    core_sample_indices_ : ndarray
        The indices of the core points.
    components_ : ndarray
        The rows of X at those indices.
    """

    def __init__(
        self,
        eps: float = 0.5,
        *,
        min_samples: int = 5,
        metric: Any = "euclidean",
        p: float | None = None,
    ) -> None:
        self.eps = eps
        self.min_samples = min_samples
        self.metric = metric
        self.p = p

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.pairwise
        return tags

    def _validate_input(self, X: Any) -> Any:
        if is_distance_graph(X, self.metric):
            return validate_distance_graph(X, self.p)
        return validate_points(X, self.metric)

    def _steps(self, X: Points) -> Iterator[Step]:
        eps = validate_positive("eps", self.eps)
        min_samples = validate_integer("min_samples", self.min_samples)
        if issparse(X):
            return dbscan(X, eps, min_samples)
        index = build_search_index(X, self._resolve_metric(X))
        return dbscan(X, eps, min_samples, index)

    def _fit(self, X: Points) -> None:
        result = self._get_last_step(self._steps(X))
        self.labels_ = result.labels
        self.core_sample_indices_ = np.flatnonzero(result.core)
        self.components_ = X[self.core_sample_indices_]


def k_distances(
    X: ArrayLike, k: int = 5, *, metric: Any = "euclidean", p: float | None = None
) -> Vector:
    """Return each point's distance to its k-th nearest point, counting itself first.

    This core distance is the smallest eps at which the point is core under
    `DBSCAN(min_samples=k)`. In the sorted plot, a good eps lies at the knee.

    Parameters
    ----------
    X : array-like of shape (n, d)
    k : int, default 5
    metric, p
        As in `DBSCAN`. A row of a sparse graph with too few entries gives infinity.

    Returns
    -------
    ndarray of shape (n,), in the order of X's rows
    """
    if is_distance_graph(X, metric):
        graph = validate_distance_graph(X, p)
        return select_graph_core_distances(graph, validate_k(k, graph.shape[0]))
    points, resolved = validate_points_and_metric(X, metric, p)
    k = validate_k(k, len(points))
    return compute_core_distances(build_search_index(points, resolved), k)


def validate_k(k: Any, n_samples: int) -> int:
    """Return `k`, if it is an integer from 1 to `n_samples`."""
    if validate_integer("k", k) > n_samples:
        message = _("k must be at most the number of points, {n}; got {k}.")
        raise ValueError(message.format(k=k, n=n_samples))
    return int(k)


def build_search_index(X: Points, metric: Metric) -> SpatialIndex:
    """Return the index that DBSCAN uses for `X` under `metric`."""
    if metric.precomputed:
        reject_densified_graph(X)
    if metric.name == "euclidean":
        return EuclideanIndex(X)
    return build_spatial_index(X, metric)


def reject_densified_graph(distances: Points) -> None:
    """Raise ValueError if the zeros in `distances` stand for absent pairs.

    Duplicate points have their zeros in the same columns. The test uses 100 rows.
    """
    is_zero = distances[:100] == 0
    if is_zero.mean() > 0.5 and any(
        (is_zero[row[:100]] != row).any() for row in is_zero
    ):
        raise ValueError(
            _(
                "With metric='precomputed', most entries of X are 0, between points that "
                "are not duplicates. If X is a neighbour graph, pass it as a sparse "
                "matrix, without toarray(). If these distances are 0, replace those off "
                "the diagonal with a tiny positive value."
            )
        )


def is_distance_graph(X: Any, metric: Any) -> bool:
    """Return whether `X` is a sparse matrix that `metric` declares to hold distances."""
    return issparse(X) and metric == "precomputed"


def validate_distance_graph(X: Any, p: float | None) -> csr_array:
    """Return the sparse `X` in CSR format, if it holds distances and `p` is unset."""
    as_metric("precomputed", np.zeros((1, 1)), p)
    graph = csr_array(X, dtype=float)
    if graph.ndim != 2 or not 0 < graph.shape[0] == graph.shape[1]:
        raise ValueError(
            _(
                "With metric='precomputed', a sparse X must be square, with one row per "
                "point; got shape {shape}."
            ).format(shape=graph.shape)
        )
    is_valid = np.isfinite(graph.data) & (graph.data >= 0)
    if not is_valid.all() or graph.diagonal().any():
        raise ValueError(
            _(
                "With metric='precomputed', the stored entries of a sparse X must be "
                "finite distances >= 0, with 0 on the diagonal. Remove NaN and inf "
                "entries, and convert similarities to distances."
            )
        )
    return graph
