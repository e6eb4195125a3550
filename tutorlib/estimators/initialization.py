"""The parameters that choose the initial centres: `init`, `n_init` and K-Means++'s."""

from collections.abc import Generator
from math import log
from typing import Any

import numpy as np

from ..algorithms.seeding import Seeded, kmeans_plusplus, random_seeds
from ..i18n import _
from ..numerics.types import Points, Rng
from .parameters import validate_choice, validate_integer
from .validation import as_points

INIT_METHODS = ["k-means++", "random"]
AUTO_SAMPLE_SIZE = (
    400  # for trial_sample_size="auto", on more than twice as many points
)


class Initializer:
    """Validates an estimator's initialisation parameters, and draws `k` centres."""

    def __init__(
        self,
        init: Any,
        k: int,
        X: Points,
        n_local_trials: Any = None,
        trial_sample_size: Any = "auto",
        metric: str = "sqeuclidean",
    ) -> None:
        self.k, self.metric, self.method, self.custom_init = k, metric, None, None
        if isinstance(init, str):
            self.method = validate_choice("init", init, INIT_METHODS)
        else:
            self.custom_init = init if callable(init) else validate_centers(init, k, X)

        if n_local_trials is None:
            # Three times scikit-learn's: a trial is cheap, and a missed cluster is not.
            n_local_trials = 3 * (2 + int(log(k)))
        self.n_local_trials = validate_integer("n_local_trials", n_local_trials)

        if isinstance(trial_sample_size, str):
            validate_choice("trial_sample_size", trial_sample_size, ["auto"])
        elif trial_sample_size is not None:
            validate_integer("trial_sample_size", trial_sample_size)
        self.trial_sample_size = trial_sample_size

    def generate_steps(self, X: Points, rng: Rng) -> Generator[Seeded, None, Points]:
        """Yield the steps of K-Means++ on `X`, if it is used, and return the centres."""
        if self.method == "k-means++":
            sample_size = self.get_sample_size(len(X))
            seeds = yield from kmeans_plusplus(
                X, self.k, rng, self.n_local_trials, self.metric, sample_size
            )
            return X[seeds]
        if self.method == "random":
            return X[random_seeds(X, self.k, rng)]
        if callable(self.custom_init):
            random_state = np.random.RandomState(rng.integers(2**32))
            centers = self.custom_init(X, self.k, random_state=random_state)
            return validate_centers(centers, self.k, X)
        return np.array(self.custom_init)

    def draw_centers(self, X: Points, rng: Rng) -> Points:
        """Return the initial centres for `X`, discarding the steps."""
        steps = self.generate_steps(X, rng)
        try:
            while True:
                next(steps)
        except StopIteration as stop:
            return stop.value

    def get_sample_size(self, n_points: int) -> int:
        """Return `kmeans_plusplus`'s `sample_size` for `n_points` points; 0 means all."""
        if self.trial_sample_size == "auto":
            return AUTO_SAMPLE_SIZE if n_points > 2 * AUTO_SAMPLE_SIZE else 0
        return self.trial_sample_size or 0

    def count_runs(self, n_init: Any, random_default: int = 10) -> int:
        """Validate `n_init`. "auto" is 1 for K-Means++, and otherwise `random_default`."""
        if isinstance(n_init, str) and n_init == "auto":
            n_init = 1 if self.method == "k-means++" else random_default
        n_init = validate_integer("n_init", n_init)
        return 1 if isinstance(self.custom_init, np.ndarray) else n_init


def validate_centers(init: Any, k: int, X: Points) -> Points:
    """Return `init` as `k` finite rows with the features of `X`, or raise ValueError."""
    expected_shape = (k, X.shape[1])
    try:
        centers = as_points(init)
    except TypeError, ValueError:
        message = _(
            "init must be 'k-means++', 'random' or an array of finite numbers with one "
            "initial centre in each row, here of shape {shape}."
        )
        raise ValueError(message.format(shape=expected_shape)) from None
    if centers.shape != expected_shape:
        raise ValueError(
            _(
                "init has shape {shape}, but it needs one row for each cluster "
                "(n_clusters={k}) and one column for each feature of X ({features})."
            ).format(shape=centers.shape, k=k, features=X.shape[1])
        )
    return centers
