"""The spectral clustering estimator."""

from collections.abc import Iterator
from typing import Any, cast, get_args

import numpy as np

from ..algorithms import graphs
from ..algorithms.component_merging import merge_components
from ..algorithms.laplacians import EIGENGAP_LIMITS, Kind
from ..algorithms.spectral import (
    Embedded,
    Labeled,
    Linked,
    Solved,
    Step,
    spectral_clustering,
)
from ..i18n import _
from ..numerics.graph_operations import Graph, find_first_occurrences, label_components
from ..numerics.types import Labels, Points
from .affinity import validate_graph, validate_weights
from .base import Clusterer
from .kmeans import KMeans
from .parameters import (
    as_rng,
    check_sample_limit,
    validate_choice,
    validate_integer,
    validate_n_clusters,
    validate_positive,
)
from .validation import validate_points

AFFINITIES = ["auto", "adaptive", "nearest_neighbors", "rbf", "precomputed"]
MAX_RBF_SAMPLES = 10_000  # three n-by-n matrices then take 2.4 GB
MAX_EDGES = 25_000_000  # points times neighbours


class SpectralClustering(Clusterer):
    """Build a similarity graph, and partition it by its Laplacian's eigenvectors.

    Parameters
    ----------
    n_clusters : int or None, default 8
        None lets the eigengap choose from 1 to 10. While it chooses the upper end, the
        range doubles, up to 160.
    affinity : {"auto", "adaptive", "nearest_neighbors", "rbf", "precomputed"}
        The graph. "nearest_neighbors" and "rbf" (Gaussian weights on all pairs, for up
        to 10,000 points) are scikit-learn's. "adaptive" puts Gaussian weights on the
        nearest neighbours, on the local scale, and connects the nearest components
        if there are more than `n_clusters`. With "precomputed", X is a symmetric matrix
        of similarities, dense or sparse. "auto", the default, is "rbf" if `gamma` is
        given and otherwise "adaptive".
    gamma : float, optional
        "rbf" weighs a pair exp(-gamma * squared distance). By default it follows from
        the distances between near neighbours, so the units of X do not matter.
    n_neighbors : int, default 10
        For "adaptive" and "nearest_neighbors". The point itself counts as one.
    laplacian : {"random_walk", "symmetric", "unnormalized"}, default "random_walk"
        The methods of Shi and Malik, of Ng, Jordan and Weiss, and of the ratio cut.
    n_init : int, default 10
        Restarts of K-Means on the embedding.
    random_state : int, Generator or RandomState, optional

    Attributes
    ----------
    labels_ : ndarray of shape (n,)
    n_clusters_ : int
    affinity_matrix_ : ndarray or sparse array of shape (n, n)
        The adjacency matrix, with zeros on the diagonal.
    eigenvalues_ : ndarray
        The smallest `n_clusters`, ascending, or all that the eigengap examined.
    embedding_ : ndarray of shape (n, n_clusters_)
        The spectral embedding, which K-Means clustered.

    Examples
    --------
    >>> labels = SpectralClustering(2).fit_predict([[0], [1], [2], [10], [11], [12]])
    >>> (labels == labels[0]).tolist()
    [True, True, True, False, False, False]
    """

    def __init__(
        self,
        n_clusters: int | None = 8,
        *,
        affinity: str = "auto",
        gamma: float | None = None,
        n_neighbors: int = 10,
        laplacian: str = "random_walk",
        n_init: int = 10,
        random_state: Any = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.affinity = affinity
        self.gamma = gamma
        self.n_neighbors = n_neighbors
        self.laplacian = laplacian
        self.n_init = n_init
        self.random_state = random_state

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        is_precomputed = self.affinity == "precomputed"
        tags.input_tags.pairwise = tags.input_tags.sparse = is_precomputed
        tags.input_tags.positive_only = is_precomputed
        return tags

    def _validate_input(self, X: Any) -> Any:
        if self._resolve_affinity() == "precomputed":
            return validate_weights(X)
        return validate_points(X)

    def _resolve_affinity(self) -> str:
        affinity = validate_choice("affinity", self.affinity, AFFINITIES)
        if affinity == "auto":
            return "adaptive" if self.gamma is None else "rbf"
        return affinity

    def _steps(self, X: Points) -> Iterator[Step]:
        n, k = X.shape[0], self.n_clusters
        k = None if k is None else validate_n_clusters(k, n)
        kind = cast(Kind, validate_choice("laplacian", self.laplacian, get_args(Kind)))
        n_init, rng = validate_integer("n_init", self.n_init), as_rng(self.random_state)
        W = self._build_graph(X, k)
        if k is None:
            check_component_count(W)
        representatives = self._select_representatives(X)

        def run_kmeans(embedding: Points, k: int) -> tuple[Points, Labels]:
            # With one nonzero per row, each component is one point: one start suffices.
            restarts = 1 if np.count_nonzero(embedding) <= n else n_init
            model = KMeans(k, n_init=restarts, random_state=rng)
            model.fit(embedding[representatives])
            return model.cluster_centers_, model.labels_

        return spectral_clustering(W, k, kind, run_kmeans)

    def _select_representatives(self, X: Points) -> Any:
        """Return the row of the embedding for each point. Duplicates share one row."""
        is_graph = self._resolve_affinity() == "precomputed"
        return slice(None) if is_graph else find_first_occurrences(X)

    def _build_graph(self, X: Points, k: int | None) -> Graph:
        match self._resolve_affinity():
            case "precomputed":
                return validate_graph(X)
            case "rbf":
                return graphs.gaussian_graph(X, self._resolve_gamma(X))
            case "adaptive":
                W = graphs.adaptive_graph(X, self._validate_n_neighbors(len(X)))
                return merge_components(W, X, k) if k else W
        n_neighbors = self._validate_n_neighbors(len(X))
        if n_neighbors < self.n_neighbors:
            raise ValueError(
                _(
                    "n_neighbors={k} is more than the number of points (n_samples={n}). "
                    "Lower it to less than the size of a cluster, or omit affinity."
                ).format(k=self.n_neighbors, n=len(X))
            )
        return graphs.neighbor_graph(X, n_neighbors)

    def _resolve_gamma(self, X: Points) -> float:
        method = "SpectralClustering(affinity='rbf')"
        check_sample_limit(method, len(X), MAX_RBF_SAMPLES, "affinity='adaptive'")
        if self.gamma is None:
            return graphs.estimate_gamma(X)
        return validate_positive("gamma", self.gamma)

    def _validate_n_neighbors(self, n_samples: int) -> int:
        k = min(validate_integer("n_neighbors", self.n_neighbors, 2), n_samples)
        if n_samples * k > MAX_EDGES:
            raise ValueError(
                _(
                    "{n:,} points with {k:,} neighbours each make more than {limit:,} "
                    "edges. Lower n_neighbors, or use a random sample or DBSCAN."
                ).format(n=n_samples, k=k, limit=MAX_EDGES)
            )
        return k

    def _fit(self, X: Points) -> None:
        for step in self._track_progress(self._steps(X), total=6):
            match step:
                case Linked(W):
                    self.affinity_matrix_ = W
                case Solved(values, k=k):
                    self.eigenvalues_, self.n_clusters_ = values, k
                case Embedded(rows):
                    self.embedding_ = rows[self._select_representatives(X)]
                case Labeled(labels):
                    self.labels_ = labels


def check_component_count(W: Graph) -> None:
    """Raise ValueError if `W` has more components than the eigengap can select."""
    count, limit = label_components(W).max() + 1, EIGENGAP_LIMITS[-1]
    if count > limit:
        raise ValueError(
            _(
                "The graph has {count:,} connected components, but n_clusters=None "
                "chooses at most {limit} clusters. Set n_clusters, or add edges with a "
                "larger n_neighbors or a smaller gamma."
            ).format(count=count, limit=limit)
        )
