"""The K-Medians estimator."""

from functools import partial
from typing import Any

from scipy.spatial.distance import cdist

from ..algorithms.centers import nearest_center
from ..algorithms.kmedians import kmedians
from ..numerics.types import Labels, Matrix, Points
from .restarts import Iteration, RestartClusterer


class KMedians(RestartClusterer):
    """Partition points into clusters with a small total Manhattan distance.

    This is Lloyd's iteration with the Manhattan distance and the median of each
    feature, which is robust to outliers. The `sse` field of its steps is the total
    Manhattan distance.

    Parameters
    ----------
    n_clusters : int, default 8
    init, n_local_trials, trial_sample_size
        As in `KMeans`; "k-means++" draws in proportion to the Manhattan distance.
    n_init : int or "auto", default 5
        As in `KMeans`, but one run is too few: seeds are often outliers.
    max_iter : int, default 300
        Stop after this many iterations, if the centres have not converged.
    random_state : int, Generator or RandomState, optional

    Attributes
    ----------
    cluster_centers_ : ndarray of shape (n_clusters, d)
    labels_ : ndarray of shape (n,)
    inertia_ : float
        The total Manhattan distance from the points to their centres.
    n_iter_ : int

    Examples
    --------
    >>> KMedians(1).fit([[1], [2], [3], [4], [100]]).cluster_centers_
    array([[3.]])
    """

    _metric = "cityblock"

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        init: Any = "k-means++",
        n_init: int | str = 5,
        n_local_trials: int | None = None,
        trial_sample_size: int | str | None = "auto",
        max_iter: int = 300,
        random_state: Any = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.init = init
        self.n_init = n_init
        self.n_local_trials = n_local_trials
        self.trial_sample_size = trial_sample_size
        self.max_iter = max_iter
        self.random_state = random_state

    def _prepare_iteration(self, X: Points, max_iter: int) -> Iteration:
        return partial(kmedians, X, max_iter=max_iter)

    def _assign_points(self, X: Points) -> tuple[Labels, float]:
        labels, errors = nearest_center(X, self.cluster_centers_, self._metric)
        return labels, float(errors.sum())

    def _compute_distances(self, X: Points) -> Matrix:
        return cdist(X, self.cluster_centers_, self._metric)
