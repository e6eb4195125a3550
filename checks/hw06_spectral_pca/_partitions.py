"""K-Means as the last step of an incorrect method, and comparisons with its labels."""

from typing import Any

import numpy as np

from tutorlib.algorithms.kmeans import lloyd, nearest_center
from tutorlib.algorithms.scores import compute_squared_errors
from tutorlib.algorithms.seeding import kmeans_plusplus
from tutorlib.checks.compare import as_labels
from tutorlib.numerics.types import Labels, Points

MAX_SSE_RATIO = 1.02  # to the best of three runs; symmetric shapes have many optima
MAX_LOCAL_SSE_RATIO = 1.1  # for a local optimum, in which restarts can all end


def fit_kmeans(X: Points, k: int) -> Labels:
    """Return the labels of the best of three seeded runs on `X` with `k` clusters."""
    rng = np.random.default_rng(0)
    starts = (list(kmeans_plusplus(X, k, rng, 3))[-1].seeds for _run in range(3))
    ends: list[Any] = [list(lloyd(X, X[seeds]))[-1] for seeds in starts]
    return min(ends, key=lambda end: end.sse).labels


def compute_sse(X: Points, labels: Labels) -> float:
    return compute_squared_errors(X, np.unique(labels, return_inverse=True)[1])[1].sum()


def is_local_optimum(X: Points, labels: Labels) -> bool:
    """Return whether each row of `X` is nearest to the mean of its cluster in `labels`."""
    values = np.unique(labels)
    means = np.array([X[labels == value].mean(axis=0) for value in values])
    return np.array_equal(values[nearest_center(X, means)[0]], labels)


def is_kmeans_result(result: Any, problem: tuple[Points, int]) -> bool:
    """Return whether `result` is an optimum of K-Means for `problem`, which is `X, k`."""
    X, k = problem
    labels = as_labels(result, len(X))
    ratio = MAX_LOCAL_SSE_RATIO if is_local_optimum(X, labels) else MAX_SSE_RATIO
    limit = ratio * compute_sse(X, fit_kmeans(X, k)) + 1e-9 * X.var(axis=0).sum()
    return len(set(labels)) == k and bool(compute_sse(X, labels) <= limit)
