"""The stability of a clustering under subsampling."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .scores import adjusted_rand_score


def measure_stability(model: Any, X: ArrayLike, n_subsamples: int = 10) -> float:
    """Return the mean ARI of `model` on `X` and on `n_subsamples` of its rows."""
    points, rng = np.asarray(X), np.random.default_rng(0)
    labels = model.fit_predict(points)
    scores = []
    for _ in range(n_subsamples):
        rows = rng.permutation(len(points))[: int(0.8 * len(points))]
        new_labels = model.fit_predict(points[rows])
        scores.append(adjusted_rand_score(labels[rows], new_labels))
    return float(np.mean(scores))
