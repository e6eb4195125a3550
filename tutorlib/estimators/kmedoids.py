"""The K-Medoids estimator."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ..algorithms.kmedoids import Built, Swapped, pam
from ..algorithms.seeding import random_seeds
from ..i18n import _
from ..numerics.types import Indices, Labels, Matrix, Points
from .centers import CenterClusterer
from .metrics import METRICS
from .parameters import (
    as_rng,
    check_sample_limit,
    validate_choice,
    validate_integer,
    validate_n_clusters,
)

MAX_POINTS = 15_000  # their distance matrix takes 1.8 GB


class KMedoids(CenterClusterer):
    """Choose data points as centres, with a small total distance to them, by PAM.

    BUILD picks the medoids greedily. SWAP then exchanges a medoid for another point,
    the best exchange first, until none lowers the cost. It takes up to 15,000 points.

    Parameters
    ----------
    n_clusters : int, default 8
    metric : str or callable, default "euclidean"
        Any metric of `pairwise_distances`, or "precomputed" if X holds the distances.
    init : {"build", "random"} or n_clusters row indices, default "build"
    max_iter : int, default 300
        The maximum number of swaps; 0 keeps the initial medoids.
    random_state : int, Generator or RandomState, optional
        Used only by init="random".

    Attributes
    ----------
    medoid_indices_ : ndarray of shape (n_clusters,)
    cluster_centers_ : ndarray of shape (n_clusters, d)
        Those rows of X.
    labels_ : ndarray of shape (n,)
    inertia_ : float
        The total distance, not squared, from the points to their medoids.
    n_iter_ : int
        The iterations of SWAP: one for each swap, and one that found none.

    Examples
    --------
    >>> KMedoids(1).fit([[0, 0], [4, 1], [1, 5]]).cluster_centers_
    array([[4., 1.]])
    """

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        metric: Any = "euclidean",
        init: Any = "build",
        max_iter: int = 300,
        random_state: Any = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.metric = metric
        self.init = init
        self.max_iter = max_iter
        self.random_state = random_state

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = self.metric == "precomputed"
        return tags

    def _steps(self, X: Points) -> Iterator[Built | Swapped]:
        check_sample_limit("KMedoids", len(X), MAX_POINTS, "KMedians")
        k = validate_n_clusters(self.n_clusters, len(X))
        metric = self._resolve_metric(X)
        max_iter = validate_integer("max_iter", self.max_iter, minimum=0)
        medoids = self._get_initial_medoids(X, k)
        return pam(X if metric.precomputed else metric.matrix(X), k, medoids, max_iter)

    def _get_initial_medoids(self, X: Points, k: int) -> Indices | None:
        """Validate `init`, and return `k` row indices, or None to run BUILD."""
        if isinstance(self.init, str):
            if validate_choice("init", self.init, ["build", "random"]) == "build":
                return None
            return random_seeds(X, k, as_rng(self.random_state))
        rows = np.asarray(self.init)
        has_k_integers = rows.dtype.kind in "iu" and rows.shape == (k,)
        if not has_k_integers or len(np.intersect1d(rows, np.arange(len(X)))) < k:
            raise ValueError(
                _(
                    "init must be 'build', 'random' or a list of {k} distinct row "
                    "indices from 0 to {last}; got {value!r}."
                ).format(k=k, last=len(X) - 1, value=self.init)
            )
        return rows.astype(np.intp)

    def _fit(self, X: Points) -> None:
        swap_count = 0
        for step in self._track_progress(self._steps(X)):
            swap_count += isinstance(step, Swapped)
        self.medoid_indices_, self.cluster_centers_ = step.medoids, X[step.medoids]
        self.labels_, self.inertia_ = step.labels, float(step.cost)
        self.n_iter_ = min(swap_count + 1, self.max_iter)
        # Some metrics, such as "mahalanobis", take their scale from the fitted points.
        self._points = None if self.metric == "precomputed" else X.copy()

    def _compute_distances(self, X: Points) -> Matrix:
        if self._points is None:  # X holds the distances to the fitted points
            METRICS["precomputed"].check(X)
            return X[:, self.medoid_indices_]
        metric = self._resolve_metric(self._points)
        metric.check(X)
        return metric.matrix(X, self.cluster_centers_)

    def _assign_points(self, X: Points) -> tuple[Labels, float]:
        distances = self._compute_distances(X)
        return distances.argmin(axis=1), float(distances.min(axis=1).sum())
