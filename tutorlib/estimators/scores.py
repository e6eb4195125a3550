"""Scores of a clustering, with scikit-learn's names and signatures."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..algorithms import scores
from ..algorithms.silhouette import silhouette
from ..i18n import _
from ..numerics.distance_sums import (
    TILE_SIZE,
    GetTile,
    euclidean_by_product,
    sum_cluster_distances,
)
from ..numerics.types import NOISE, Labels, Matrix, Points, Vector
from ..progress import track_progress
from .keywords import reject_keywords
from .labels import as_clustering, as_label_pair
from .metrics import Metric, validate_points_and_metric
from .parameters import as_rng, check_sample_limit, validate_choice, validate_integer
from .validation import validate_points

MAX_SILHOUETTE_POINTS = 100_000  # memory is linear, but time is quadratic
AVERAGES: dict[str, scores.Average] = {
    "arithmetic": np.mean,
    "geometric": lambda pair: np.sqrt(np.prod(pair)),
    "min": min,
    "max": max,
}


def silhouette_samples(
    X: ArrayLike,
    labels: ArrayLike,
    *,
    metric: Any = "euclidean",
    p: float | None = None,
    **kwargs: Any,
) -> Vector:
    """Return each point's silhouette, (b - a) / max(a, b), from -1 to 1.

    `a` is the point's mean distance to the rest of its cluster, and `b` its mean
    distance to the nearest other cluster. A singleton or a noise point scores 0.

    Parameters
    ----------
    X : array-like of shape (n, d), or (n, n) if `metric` is "precomputed"
        At most 100,000 points.
    labels : array-like of shape (n,)
        At least 2 clusters. The label -1 is noise, which is in no cluster;
        scikit-learn treats it as one more cluster.
    metric : str or callable, default "euclidean"
        As in `pairwise_distances`, or "precomputed".
    p : float, default 2
        The power of "minkowski".
    **kwargs
        scikit-learn's other parameters, which raise an error.

    Returns
    -------
    ndarray of shape (n,)
    """
    reject_keywords("silhouette_samples", kwargs)
    points, resolved = validate_points_and_metric(X, metric, p)
    return score_points(points, as_clustering(labels, len(points)), resolved)


def silhouette_score(
    X: ArrayLike,
    labels: ArrayLike,
    *,
    metric: Any = "euclidean",
    sample_size: int | None = None,
    random_state: Any = None,
    p: float | None = None,
    **kwargs: Any,
) -> float:
    """Return the mean of `silhouette_samples`, noise included. Higher is better.

    Parameters
    ----------
    X, labels, metric, p, **kwargs
        As in `silhouette_samples`.
    sample_size : int, optional
        Score a random sample of this many points. X may then be of any size.
    random_state : int or Generator, optional
        Draws the sample.

    Returns
    -------
    float
    """
    reject_keywords("silhouette_score", kwargs)
    points, resolved = validate_points_and_metric(X, metric, p)
    clusters = as_clustering(labels, len(points))
    if sample_size is not None:
        size = validate_integer("sample_size", sample_size, minimum=3)
        rows = as_rng(random_state).permutation(len(points))[:size]
        points = select_points(points, rows, resolved)
        clusters = as_clustering(clusters[rows], len(rows))
    return float(score_points(points, clusters, resolved).mean())


def calinski_harabasz_score(X: ArrayLike, labels: ArrayLike) -> float:
    """Return the ratio of between- to within-cluster variance. Higher is better.

    Parameters
    ----------
    X : array-like of shape (n, d)
    labels : array-like of shape (n,)
        Noise points, with label -1, are excluded.

    Returns
    -------
    float
        Infinite if the clusters differ and have zero variance.
    """
    return scores.calinski_harabasz(*compute_cluster_errors(X, labels))


def davies_bouldin_score(X: ArrayLike, labels: ArrayLike) -> float:
    """Return each cluster's mean similarity to its most similar one. Lower is better.

    Parameters
    ----------
    X : array-like of shape (n, d)
    labels : array-like of shape (n,)
        Noise points, with label -1, are excluded.

    Returns
    -------
    float
        Infinite if two clusters have the same centre.
    """
    return scores.davies_bouldin(*compute_cluster_errors(X, labels))


def adjusted_rand_score(labels_true: ArrayLike, labels_pred: ArrayLike) -> float:
    """Return the adjusted Rand index: 1 for equal partitions, about 0 for random ones.

    Parameters
    ----------
    labels_true, labels_pred : array-like of shape (n,)
        Numbers or text. Only the partition matters, and -1 is a group like any other.

    Returns
    -------
    float
    """
    return scores.adjusted_rand(*as_label_pair(labels_true, labels_pred))


def normalized_mutual_info_score(
    labels_true: ArrayLike,
    labels_pred: ArrayLike,
    *,
    average_method: str = "arithmetic",
) -> float:
    """Return the mutual information divided by the mean entropy, from 0 to 1.

    Parameters
    ----------
    labels_true, labels_pred : array-like of shape (n,)
        Numbers or text. Only the partition matters, and -1 is a group like any other.
    average_method : {"arithmetic", "geometric", "min", "max"}, default "arithmetic"
        The mean of the two entropies to divide by.

    Returns
    -------
    float
    """
    average = AVERAGES[validate_choice("average_method", average_method, AVERAGES)]
    pair = as_label_pair(labels_true, labels_pred)
    return float(np.clip(scores.normalized_mutual_info(*pair, average), 0, 1))


def compute_cluster_errors(X: Any, labels: Any) -> tuple[Points, Vector, Labels]:
    """Return the centres, squared errors and `labels` of `X` without its noise points."""
    points = validate_points(X)
    clusters = as_clustering(labels, len(points))
    if clusters.min() == NOISE:
        points, clusters = points[clusters != NOISE], clusters[clusters != NOISE]
    # Translated to the origin, the sums lose no precision.
    return *scores.compute_squared_errors(points - points[0], clusters), clusters


def select_points(X: Points, rows: Any, metric: Metric) -> Points:
    """Return `rows` of `X`, and the same columns if `metric` is precomputed."""
    return X[np.ix_(rows, rows)] if metric.precomputed else X[rows]


def score_points(X: Points, labels: Labels, metric: Metric) -> Vector:
    """Return the silhouettes of `X` under `metric`, with 0 where `labels` is noise."""
    values, rows = np.zeros(len(X)), np.flatnonzero(labels != NOISE)
    clustered = X if len(rows) == len(X) else select_points(X, rows, metric)
    values[rows] = compute_silhouettes(clustered, [labels[rows]], metric)[0]
    return values


def compute_silhouettes(X: Points, clusterings: list[Labels], metric: Metric) -> Matrix:
    """Return a row of silhouettes for each of `clusterings`, from one pass over `X`."""
    name = _("The silhouette")
    check_sample_limit(name, len(X), MAX_SILHOUETTE_POINTS, "calinski_harabasz_score")
    order = np.arange(len(X))
    if not metric.precomputed:  # a tile is cheaper if it spans few clusters
        order = np.argsort(clusterings[-1], kind="stable")
        X = X[order]
    sizes = [np.bincount(labels) for labels in clusterings]
    offsets = np.cumsum([0, *map(len, sizes)])
    cluster_ids = np.column_stack(clusterings)[order] + offsets[:-1]
    blocks = sum_cluster_distances(make_tile_getter(X, metric), cluster_ids)
    values = np.empty((len(clusterings), len(X)))
    for block, sums in track_progress(blocks, name, -(-len(X) // TILE_SIZE)):
        rows = order[block]
        for i, distance_sums in enumerate(np.split(sums, offsets[1:-1], axis=1)):
            values[i, rows] = silhouette(distance_sums, clusterings[i][rows], sizes[i])
    return values


def make_tile_getter(X: Points, metric: Metric) -> GetTile:
    """Return a function for tiles of the distance matrix of `X` under `metric`."""
    index = metric.index
    if index is None or index.p != 2:
        return lambda rows, columns: metric.among(X, rows, columns).copy()
    Y = index.embed(X)
    return lambda rows, columns: index.distance(
        euclidean_by_product(Y[rows], Y[columns])
    )
