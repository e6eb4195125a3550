"""The bisecting K-Means estimator."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ..algorithms.bisecting import Split, bisect, follow_splits
from ..numerics.cluster_sums import squared_errors
from ..numerics.types import Labels, Points
from .centers import CenterClusterer, scale_tolerance, warn_about_empty_clusters
from .initialization import INIT_METHODS, Initializer
from .kmeans import ALGORITHMS, choose_algorithm
from .parameters import (
    as_rng,
    validate_choice,
    validate_integer,
    validate_n_clusters,
    validate_positive,
)
from .restarts import find_best_run

STRATEGIES = {"biggest_inertia": "sse", "largest_cluster": "size"}


class BisectingKMeans(CenterClusterer):
    """Start with one cluster, and split one at a time with K-Means, up to `n_clusters`.

    A split is never undone, so a point's centre is not always its nearest one.
    `predict` follows the splits, as `fit` did.

    Parameters
    ----------
    n_clusters : int, default 8
    init : {"k-means++", "random"}, default "k-means++"
        The initialisation of each split, with the defaults of `KMeans`.
    n_init : int, default 1
        The number of runs for each split.
    max_iter : int, default 300
    tol : float, default 1e-4
        As in `KMeans`, for each split, on the cluster that is being split.
    algorithm : {"auto", "lloyd", "hamerly"}, default "auto"
        As in `KMeans`, for every split.
    bisecting_strategy : {"biggest_inertia", "largest_cluster"}
        Split the cluster with the largest SSE (the default), or with the most points.
    random_state : int, Generator or RandomState, optional

    Attributes
    ----------
    cluster_centers_ : ndarray of shape (n_clusters, d)
        Fewer rows, with a warning, if X has fewer distinct rows.
    labels_ : ndarray of shape (n,)
    inertia_ : float
        The SSE.
    algorithm_ : {"lloyd", "hamerly"}
        The algorithm that ran.

    Examples
    --------
    >>> BisectingKMeans(3, random_state=0).fit([[0], [1], [2], [3], [100], [120]]).inertia_
    5.0
    """

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        init: str = "k-means++",
        n_init: int = 1,
        max_iter: int = 300,
        tol: float = 1e-4,
        algorithm: str = "auto",
        bisecting_strategy: str = "biggest_inertia",
        random_state: Any = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.init = init
        self.n_init = n_init
        self.max_iter = max_iter
        self.tol = tol
        self.algorithm = algorithm
        self.bisecting_strategy = bisecting_strategy
        self.random_state = random_state

    def _steps(self, X: Points) -> Iterator[Split]:
        k, rng = validate_n_clusters(self.n_clusters, len(X)), as_rng(self.random_state)
        init = validate_choice("init", self.init, INIT_METHODS)
        initializer = Initializer(init, 2, X)
        iterate = ALGORITHMS[choose_algorithm(self.algorithm, X, 2)]
        n_init = validate_integer("n_init", self.n_init)
        max_iter = validate_integer("max_iter", self.max_iter)
        validate_positive("tol", self.tol, allow_zero=True)
        strategy = validate_choice(
            "bisecting_strategy", self.bisecting_strategy, STRATEGIES
        )

        def two_means(points: Points) -> tuple[Points, Labels]:
            tol = scale_tolerance(self.tol, points)
            initial_centers = (
                initializer.draw_centers(points, rng) for _run in range(n_init)
            )
            _index, best = find_best_run(
                self._get_last_step(iterate(points, centers, max_iter, tol, min_mse=0))
                for centers in initial_centers
            )
            return best.centers, best.labels

        return bisect(X, k, two_means, STRATEGIES[strategy])

    def _fit(self, X: Points) -> None:
        splits = []
        for step in self._track_progress(self._steps(X), self.n_clusters):
            if step.parent is not None:
                splits.append((step.parent, step.centers[[step.parent, -1]]))
        self._splits = splits
        self.cluster_centers_, self.labels_ = step.centers, step.labels
        self.inertia_ = float(np.sum(step.errors))
        self.algorithm_ = choose_algorithm(self.algorithm, X, 2)
        warn_about_empty_clusters(self.labels_, self.n_clusters)

    def _assign_points(self, X: Points) -> tuple[Labels, float]:
        labels = follow_splits(X, self._splits)
        return labels, float(squared_errors(X, labels, self.cluster_centers_).sum())
