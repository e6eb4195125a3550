"""The mini-batch K-Means estimator."""

from collections.abc import Iterator
from math import ceil, inf
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from ..algorithms.centers import nearest_center
from ..algorithms.minibatch import EarlyStopping, Nudged, mini_batch
from ..numerics.types import Points, Rng
from .centers import CenterClusterer, scale_tolerance, warn_about_empty_clusters
from .initialization import Initializer
from .parameters import as_rng, validate_integer, validate_n_clusters
from .validation import validate_points


class MiniBatchKMeans(CenterClusterer):
    """K-Means from small random batches: faster on large data, at a slightly higher SSE.

    Each centre is the running mean of all the points ever assigned to it.

    Parameters
    ----------
    n_clusters : int, default 8
    init : {"k-means++", "random"}, array of shape (n_clusters, d) or callable
        As in `KMeans`, on a sample of `init_size` points.
    n_init : int or "auto", default "auto"
        The initialisations to compare; only the best is run. "auto" is 1 for
        "k-means++" and 3 otherwise.
    init_size : int, optional
        By default three batches, and at least 3 * n_clusters.
    batch_size : int, default 1024
        Points drawn, with replacement, for each step.
    max_iter : int, default 100
        Stop after drawing this many times the number of points.
    tol : float, default 0
        As in `KMeans`, for one batch. 0 disables this criterion.
    max_no_improvement : int or None, default 10
        Stop after this many batches without a new minimum of the smoothed MSE.
    random_state : int, Generator or RandomState, optional

    Attributes
    ----------
    cluster_centers_ : ndarray of shape (n_clusters, d)
    labels_ : ndarray of shape (n,)
    inertia_ : float
        The SSE of all of X; after `partial_fit`, these two describe the last batch.
    counts_ : ndarray of shape (n_clusters,)
        The number of points assigned to each centre, over all batches.
    n_steps_, n_iter_ : int
        The number of batches, and the equivalent number of passes through the data.

    Examples
    --------
    >>> model = MiniBatchKMeans(1).partial_fit([[0], [2]])
    >>> model.partial_fit([[10]]).cluster_centers_
    array([[4.]])
    """

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        init: Any = "k-means++",
        n_init: int | str = "auto",
        init_size: int | None = None,
        batch_size: int = 1024,
        max_iter: int = 100,
        tol: float = 0.0,
        max_no_improvement: int | None = 10,
        random_state: Any = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.init = init
        self.n_init = n_init
        self.init_size = init_size
        self.batch_size = batch_size
        self.max_iter = max_iter
        self.tol = tol
        self.max_no_improvement = max_no_improvement
        self.random_state = random_state

    def partial_fit(self, X: ArrayLike, y: None = None) -> Self:
        """Update the centres from the batch `X`; the first batch also initialises them.

        `y` is ignored.
        """
        if hasattr(self, "cluster_centers_"):
            points = self._validate_new_points(X)
            centers, counts = self.cluster_centers_, self.counts_
            n_steps = self.n_steps_
        else:
            points = validate_points(X)
            centers = self._initialize_centers(points, as_rng(self.random_state))
            counts, n_steps = np.zeros(len(centers)), 0
            self._record_features(X, points)
        (step,) = mini_batch(points, centers, counts, [np.arange(len(points))])
        self._store_result(points, step, n_steps + 1)
        return self

    def _steps(self, X: Points) -> Iterator[Nudged]:
        n, rng = len(X), as_rng(self.random_state)
        size = min(validate_integer("batch_size", self.batch_size), n)
        n_batches = validate_integer("max_iter", self.max_iter) * n // size
        max_no_improvement: float = inf
        if self.max_no_improvement is not None:
            max_no_improvement = validate_integer(
                "max_no_improvement", self.max_no_improvement, minimum=0
            )
        centers = self._initialize_centers(X, rng)
        batches = (rng.integers(n, size=size) for _batch in range(n_batches))
        stopping = EarlyStopping(n, scale_tolerance(self.tol, X), max_no_improvement)
        return mini_batch(X, centers, np.zeros(len(centers)), batches, stopping)

    def _fit(self, X: Points) -> None:
        n_steps, step = self._get_last_step(enumerate(self._steps(X), 1))
        self._store_result(X, step, n_steps)
        self.n_iter_ = ceil(n_steps * len(step.batch) / len(X))
        warn_about_empty_clusters(self.labels_, self.n_clusters)

    def _store_result(self, X: Points, step: Nudged, n_steps: int) -> None:
        self.cluster_centers_: Points = step.centers
        self.counts_: Points = step.counts
        self.n_steps_: int = n_steps
        self.labels_, self.inertia_ = self._assign_points(X)

    def _initialize_centers(self, X: Points, rng: Rng) -> Points:
        """Return the best of `n_init` initialisations, by their SSE on a sample."""
        k = validate_n_clusters(self.n_clusters, len(X))
        initializer = Initializer(self.init, k, X)
        size = 3 * max(validate_integer("batch_size", self.batch_size), k, 100)
        if self.init_size is not None:
            size = validate_integer("init_size", self.init_size, minimum=k)
        sample = X[rng.choice(len(X), size, replace=False)] if size < len(X) else X
        n_init = initializer.count_runs(self.n_init, random_default=3)
        candidates = [initializer.draw_centers(sample, rng) for _run in range(n_init)]
        if n_init == 1:
            return candidates[0]
        return min(candidates, key=lambda each: nearest_center(sample, each)[1].sum())
