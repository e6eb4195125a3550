"""The AGNES and DIANA estimators."""

from abc import abstractmethod
from collections.abc import Iterator
from typing import Any

import numpy as np

from ..algorithms import agnes, diana
from ..algorithms.trees import cut_tree
from ..i18n import _
from ..numerics.types import Labels, Matrix, Points
from .agglomeration import (
    choose_algorithm,
    collect_tree,
    start_merges,
    validate_linkage,
)
from .base import Clusterer
from .metrics import Metric
from .parameters import check_sample_limit, validate_n_clusters, validate_positive

MAX_DIANA_POINTS = 15_000  # their square distance matrix takes 1.8 GB


class TreeClusterer(Clusterer):
    """An estimator that builds the whole tree, then cuts it into clusters."""

    n_clusters: Any
    metric: Any

    def cut(self, n_clusters: int) -> Labels:
        """Return the labels for `n_clusters` clusters, from the fitted tree."""
        self._require_fitted()
        k = validate_n_clusters(n_clusters, len(self.labels_))
        return cut_tree(self.linkage_matrix_, k)

    @abstractmethod
    def _build_tree(self, X: Points) -> Matrix:
        """Run the generator on `X`, and return its steps as a linkage matrix."""

    def _count_clusters(self, Z: Matrix) -> int:
        """Return the number of clusters to cut the tree `Z` into."""
        return int(self.n_clusters)

    def _fit(self, X: Points) -> None:
        self.linkage_matrix_ = Z = self._build_tree(X)
        self.n_clusters_ = self._count_clusters(Z)
        self.labels_: Labels = cut_tree(Z, self.n_clusters_)
        self.children_ = Z[:, :2].astype(np.intp)
        self.distances_ = Z[:, 2].copy()

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = self.metric == "precomputed"
        return tags


class AGNES(TreeClusterer):
    """Agglomerative clustering: merge the two closest clusters until one is left.

    Takes up to 25,000 points.

    Parameters
    ----------
    n_clusters : int or None, default 2
        The last `n_clusters - 1` merges are undone, so there are exactly this many
        clusters, even with ties or inversions. None with `distance_threshold`.
    linkage : str, default "ward"
        The distance between two clusters: "single", "complete", "average", "weighted",
        "centroid", "median" or "ward". The last three need Euclidean distances.
    metric : str or callable, default "euclidean"
        The distance between two points, as in `pairwise_distances`. With
        "precomputed", X is the square matrix of distances.
    distance_threshold : float, optional
        Stop before the first merge whose height is at least this value.

    Attributes
    ----------
    labels_ : ndarray of shape (n,)
        Clusters are numbered from 0, in the order of their first points.
    n_clusters_ : int
        The number of clusters in `labels_`.
    linkage_matrix_ : ndarray of shape (n - 1, 4)
        The tree in SciPy's layout. Row i creates cluster n + i: two ids, height, size.
    children_, distances_ : ndarray
        Its ids and its heights, under scikit-learn's names.
    algorithm_ : str
        The generator that ran: "agnes", or "prim" for single linkage on 1,000 or more
        points under a Euclidean, squared Euclidean, Manhattan or Chebyshev metric.
    """

    def __init__(
        self,
        n_clusters: int | None = 2,
        linkage: str = "ward",
        metric: Any = "euclidean",
        *,
        distance_threshold: float | None = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.linkage = linkage
        self.metric = metric
        self.distance_threshold = distance_threshold

    def _steps(self, X: Points) -> Iterator[agnes.Merged]:
        return start_merges(X, *self._validate_parameters(X))

    def _build_tree(self, X: Points) -> Matrix:
        linkage, metric = self._validate_parameters(X)
        Z = collect_tree(start_merges(X, linkage, metric), linkage, len(X))
        self.algorithm_ = choose_algorithm(len(X), linkage, metric)
        return Z

    def _count_clusters(self, Z: Matrix) -> int:
        if self.distance_threshold is None:
            return super()._count_clusters(Z)
        is_undone = np.maximum.accumulate(Z[:, 2]) >= self.distance_threshold
        return 1 + int(is_undone.sum())

    def _validate_parameters(self, X: Points) -> tuple[agnes.Linkage, Metric]:
        """Check the parameters against `X`, and return the linkage and the metric."""
        if (self.n_clusters is None) == (self.distance_threshold is None):
            raise ValueError(
                _(
                    "Exactly one of n_clusters and distance_threshold must be None; got "
                    "{k!r} and {threshold!r}. Use AGNES(3), or "
                    "AGNES(None, distance_threshold=1.5)."
                ).format(k=self.n_clusters, threshold=self.distance_threshold)
            )
        if self.distance_threshold is None:
            validate_n_clusters(self.n_clusters, len(X))
        else:
            validate_positive(
                "distance_threshold", self.distance_threshold, allow_zero=True
            )
        metric = self._resolve_metric(X)
        return validate_linkage("linkage", self.linkage, metric.name), metric


class DIANA(TreeClusterer):
    """Divisive clustering: split the cluster of largest diameter until all are singletons.

    Takes up to 15,000 points.

    Parameters
    ----------
    n_clusters : int, default 2
        `labels_` are the clusters after the first `n_clusters - 1` splits.
    metric : str or callable, default "euclidean"
        The distance between two points, as in `pairwise_distances`. With
        "precomputed", X is the square matrix of distances.

    Attributes
    ----------
    labels_ : ndarray of shape (n,)
        Clusters are numbered from 0, in the order of their first points.
    n_clusters_ : int
        The number of clusters in `labels_`.
    linkage_matrix_ : ndarray of shape (n - 1, 4)
        The tree in SciPy's layout, with the first split in the last row. A height is
        the diameter of the cluster that was split.
    children_, distances_ : ndarray
        Its ids and its heights, under scikit-learn's names.
    """

    def __init__(self, n_clusters: int = 2, metric: Any = "euclidean") -> None:
        self.n_clusters = n_clusters
        self.metric = metric

    def _steps(self, X: Points) -> Iterator[diana.Step]:
        validate_n_clusters(self.n_clusters, len(X))
        check_sample_limit("DIANA", len(X), MAX_DIANA_POINTS, "BisectingKMeans")
        return diana.diana(self._resolve_metric(X).matrix(X))

    def _build_tree(self, X: Points) -> Matrix:
        return diana.build_linkage_matrix(self._track_progress(self._steps(X)))
