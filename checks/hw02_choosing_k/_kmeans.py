"""Seeded K-Means runs, without the estimator, which imports scikit-learn."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from tutorlib.algorithms.kmeans import lloyd
from tutorlib.algorithms.seeding import kmeans_plusplus
from tutorlib.numerics.types import Labels, Points


def generate_runs(X: Points, k: int, run_count: int) -> Iterator[Any]:
    """Yield the last step of `run_count` seeded runs on `X` with `k` clusters."""
    rng = np.random.default_rng(0)
    for _run in range(run_count):
        seeds = list(kmeans_plusplus(X, k, rng, 3))[-1].seeds
        yield list(lloyd(X, X[seeds]))[-1]


def fit_kmeans(X: Points, k: int, run_count: int = 5) -> Labels:
    """Return the labels of the best of `run_count` runs on `X` with `k` clusters."""
    best = min(generate_runs(X, k, run_count), key=lambda end: end.sse)
    return np.unique(best.labels, return_inverse=True)[1]
