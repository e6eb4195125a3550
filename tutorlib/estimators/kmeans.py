"""The K-Means estimator."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from ..algorithms.hamerly import hamerly
from ..algorithms.kmeans import Step, lloyd
from ..numerics.types import Points
from .centers import scale_tolerance
from .parameters import validate_choice, validate_positive
from .restarts import Iteration, RestartClusterer

ALGORITHMS: dict[str, Callable[..., Iterator[Step]]] = {
    "lloyd": lloyd,
    "hamerly": hamerly,
}
HAMERLY_THRESHOLD = (
    350_000  # for n * (k + 1) * (d + 4), the cost of one assignment step
)


def choose_algorithm(algorithm: Any, X: Points, k: int) -> str:
    """Validate `algorithm`, and resolve "auto" to the faster one for `X` and `k`."""
    if validate_choice("algorithm", algorithm, ["auto", *ALGORITHMS]) != "auto":
        return algorithm
    cost = len(X) * (k + 1) * (X.shape[1] + 4)
    return "hamerly" if cost > HAMERLY_THRESHOLD else "lloyd"


class KMeans(RestartClusterer):
    """Partition points into clusters with a small sum of squared errors (SSE).

    Each iteration assigns every point to its nearest centre and updates every centre
    to the mean of its cluster. An empty cluster receives the point that is farthest
    from its centre.

    Parameters
    ----------
    n_clusters : int, default 8
    init : {"k-means++", "random"}, array of shape (n_clusters, d) or callable
        The initialisation. A callable receives `X, n_clusters, random_state`.
    n_init : int or "auto", default "auto"
        The number of runs; the one with the lowest SSE is kept. "auto" is 1 for
        "k-means++" and 10 for "random" or a callable. An array `init` runs once.
    n_local_trials : int, optional
        The candidates drawn for each seed of "k-means++"; the one that leaves the
        lowest SSE is kept. 1 is plain K-Means++. The default is greedy K-Means++,
        with 3 * (2 + int(log(n_clusters))).
    trial_sample_size : int, None or "auto", default "auto"
        Estimate each candidate's SSE from this many points, by importance sampling.
        None uses all points. "auto" is None up to 800 points, and otherwise 400.
    max_iter : int, default 300
        Stop after this many iterations.
    tol : float, default 1e-4
        Stop when the squared moves of the centres add up to at most `tol` times the
        mean variance of the features. With 0, run until no centre moves.
    min_mse : float, default 0
        Stop when the SSE per point is below this.
    algorithm : {"auto", "lloyd", "hamerly"}, default "auto"
        Both take the same steps, up to rounding. "hamerly" skips the points whose
        label cannot change, which is faster on large data, where "auto" chooses it.
    random_state : int, Generator or RandomState, optional

    Attributes
    ----------
    cluster_centers_ : ndarray of shape (n_clusters, d)
    labels_ : ndarray of shape (n,)
        Each point's nearest centre, even if the run was stopped early.
    inertia_ : float
        The SSE.
    n_iter_ : int
        The number of iterations in the run that was kept.
    algorithm_ : {"lloyd", "hamerly"}
        The algorithm that ran.

    Examples
    --------
    >>> model = KMeans(2, init=[[0], [2]]).fit([[0], [2], [3], [10]])
    >>> model.labels_.tolist(), round(model.inertia_, 2)
    ([0, 0, 0, 1], 4.67)
    """

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        init: Any = "k-means++",
        n_init: int | str = "auto",
        n_local_trials: int | None = None,
        trial_sample_size: int | str | None = "auto",
        max_iter: int = 300,
        tol: float = 1e-4,
        min_mse: float = 0.0,
        algorithm: str = "auto",
        random_state: Any = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.init = init
        self.n_init = n_init
        self.n_local_trials = n_local_trials
        self.trial_sample_size = trial_sample_size
        self.max_iter = max_iter
        self.tol = tol
        self.min_mse = min_mse
        self.algorithm = algorithm
        self.random_state = random_state

    def _fit(self, X: Points) -> None:
        super()._fit(X)
        self.algorithm_ = choose_algorithm(self.algorithm, X, self.n_clusters)

    def _prepare_iteration(self, X: Points, max_iter: int) -> Iteration:
        return partial(
            ALGORITHMS[choose_algorithm(self.algorithm, X, self.n_clusters)],
            X,
            max_iter=max_iter,
            tol=scale_tolerance(self.tol, X),
            min_mse=validate_positive("min_mse", self.min_mse, allow_zero=True),
        )
