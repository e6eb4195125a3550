"""The base class of K-Means and K-Medians, which keep the best of several runs."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator
from copy import deepcopy
from typing import Any

from ..algorithms.kmeans import Step, Stopped
from ..numerics.rounding import is_lower
from ..numerics.types import Points, Rng
from .centers import CenterClusterer, warn_about_empty_clusters
from .initialization import Initializer
from .parameters import as_rng, validate_integer, validate_n_clusters

type Iteration = Callable[[Points], Iterator[Step]]  # from the initial centres


def find_best_run(final_steps: Iterable[Stopped]) -> tuple[int, Stopped]:
    """Return the first of `final_steps` with the lowest SSE up to rounding, and its index."""
    runs = enumerate(final_steps)
    best_index, best = next(runs)
    for index, step in runs:
        if is_lower(step.sse, best.sse, rtol=1e-10):
            best_index, best = index, step
    return best_index, best


class RestartClusterer(CenterClusterer):
    """Initialise, iterate until convergence, and keep the best of `n_init` runs."""

    _metric = "sqeuclidean"

    n_clusters: int
    init: Any
    n_init: int | str
    n_local_trials: int | None
    trial_sample_size: int | str | None
    max_iter: int
    random_state: Any

    @abstractmethod
    def _prepare_iteration(self, X: Points, max_iter: int) -> Iteration:
        """Validate the subclass's parameters, and bind them to its generator."""

    def _steps(self, X: Points) -> Iterator[Any]:
        (run, n_init), rng = self._prepare_runs(X), as_rng(self.random_state)
        if n_init == 1:
            return run(rng)
        initial_rngs = []  # to replay the best run

        def run_to_end() -> Stopped:
            initial_rngs.append(deepcopy(rng))
            return self._get_last_step(run(rng))

        best_index, _best = find_best_run(run_to_end() for _run in range(n_init))
        return run(initial_rngs[best_index])

    def _fit(self, X: Points) -> None:
        (run, n_init), rng = self._prepare_runs(X), as_rng(self.random_state)
        runs = self._track_progress(range(n_init), n_init)
        _index, best = find_best_run(self._get_last_step(run(rng)) for _run in runs)
        self.cluster_centers_, self.labels_ = best.centers, best.labels
        self.inertia_, self.n_iter_ = float(best.sse), best.n_iter
        warn_about_empty_clusters(self.labels_, len(best.centers))

    def _prepare_runs(self, X: Points) -> tuple[Callable[[Rng], Iterator[Any]], int]:
        """Validate the parameters. Return the generator of one run, and the run count."""
        k = validate_n_clusters(self.n_clusters, len(X))
        initializer = Initializer(
            self.init, k, X, self.n_local_trials, self.trial_sample_size, self._metric
        )
        iterate = self._prepare_iteration(
            X, validate_integer("max_iter", self.max_iter)
        )

        def run(rng: Rng) -> Iterator[Any]:
            centers = yield from initializer.generate_steps(X, rng)
            yield from iterate(centers)

        return run, initializer.count_runs(self.n_init)
