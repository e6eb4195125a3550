"""The initial mixtures of EM, and the automatic value of `reg_covar`."""

from collections import deque
from typing import Any

import numpy as np

from ..algorithms.centers import nearest_center
from ..algorithms.kmeans import Stopped, lloyd
from ..algorithms.mixture import Mixture, m_step
from ..algorithms.seeding import random_seeds
from ..numerics.scaling import rescale_columns
from ..numerics.types import Labels, Matrix, Points, Rng, Vector
from .centers import scale_tolerance
from .initialization import Initializer

INIT_METHODS = ["auto", "kmeans", "k-means++", "random_from_data", "random"]
# What init_params="auto" uses, in turn. K-Means alone cuts across elongated clusters.
AUTO_METHODS = [
    *("kmeans", "whitened", "principal_axis"),
    *("whitened", "k-means++", "random_from_data"),
]
MAX_AXES = 4  # "principal_axis" tries this many axes at each end of the spectrum
RELATIVE_REGULARIZATION = 1e-6


def estimate_regularization(X: Points) -> Vector:
    """Return the value of reg_covar="auto" for each column of `X`.

    It is proportional to the squared median absolute deviation, which ignores outliers.
    """
    deviations = abs(X - np.median(X, axis=0))
    scales = np.median(deviations, axis=0)
    scales = np.where(scales > 0, scales, deviations.mean(axis=0))
    is_varying = scales > 0
    scales[~is_varying] = scales[is_varying].min() if is_varying.any() else 1
    return np.maximum(RELATIVE_REGULARIZATION * scales**2, np.finfo(float).tiny)


def draw_responsibilities(X: Points, k: int, method: str, rng: Rng) -> Matrix:
    """Return initial responsibilities of `k` components for `X`, by `method`."""
    if method == "random":
        values = rng.random((len(X), k))
        return values / values.sum(axis=1, keepdims=True)
    if method == "random_from_data":
        labels = nearest_center(X, X[random_seeds(X, k, rng)])[0]
    elif method == "k-means++":
        labels = nearest_center(X, draw_seeds(X, k, rng))[0]
    elif method == "principal_axis":
        labels = cluster_best_axis(whiten_points(X), k, rng)
    else:
        points = whiten_points(X) if method == "whitened" else X
        labels = run_kmeans(points, k, rng).labels
    return np.eye(k)[labels]


def draw_seeds(X: Points, k: int, rng: Rng) -> Points:
    """Return `k` rows of `X`, drawn by K-Means++."""
    return Initializer("k-means++", k, X).draw_centers(X, rng)


def run_kmeans(X: Points, k: int, rng: Rng) -> Stopped:
    """Return the last step of one run of K-Means with `k` clusters on `X`."""
    steps: Any = lloyd(X, draw_seeds(X, k, rng), 100, scale_tolerance(1e-4, X))
    return deque(steps, maxlen=1)[0]


def whiten_points(X: Points) -> Points:
    """Return the principal components of `X` that vary, each scaled to variance 1."""
    scaled = rescale_columns(X)
    scores, singular_values, _axes = np.linalg.svd(
        scaled - scaled.mean(axis=0), full_matrices=False
    )
    rank = np.count_nonzero(singular_values > 1e-7 * singular_values[0])
    return np.ascontiguousarray(scores[:, :rank]) * len(X) ** 0.5 if rank else scaled


def cluster_best_axis(whitened: Points, k: int, rng: Rng) -> Labels:
    """Return K-Means' labels on the one column of `whitened` that gives the least SSE."""
    axes = range(whitened.shape[1])
    runs = (
        run_kmeans(whitened[:, [axis]], k, rng)
        for axis in sorted({*axes[:MAX_AXES], *axes[-MAX_AXES:]})
    )
    return min(runs, key=lambda run: run.sse).labels


def create_mixture_at(
    X: Points, means: Points, covariance_type: str, reg_covar: float | Vector
) -> Mixture:
    """Return components at `means`, with equal weights and equal spherical covariances.

    The variance is that of `X` about the nearest of `means`, so that a mean with no
    point near it still gets responsibilities.
    """
    k, d = means.shape
    variance = nearest_center(X, means)[1].mean() / d + np.mean(reg_covar)
    identity = np.ones(d) if covariance_type in ("diag", "spherical") else np.eye(d)
    return Mixture(np.full(k, 1 / k), means, np.array([variance * identity] * k))


def draw_mixture(
    X: Points,
    k: int,
    method: str,
    covariance_type: str,
    reg_covar: float | Vector,
    rng: Rng,
) -> Mixture:
    """Return the M-step's result for responsibilities that `method` draws."""
    return m_step(
        X, draw_responsibilities(X, k, method, rng), covariance_type, reg_covar
    )
