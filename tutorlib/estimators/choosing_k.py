"""Cluster at every k in a range, and tabulate the scores."""

from collections.abc import Callable, Iterable
from itertools import accumulate
from math import ceil, isqrt
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import clone

from ..algorithms import choosing_k as rules
from ..algorithms.scores import (
    calinski_harabasz,
    compute_squared_errors,
    davies_bouldin,
)
from ..i18n import _
from ..numerics.types import Indices, Labels, Points, Rng, Vector
from ..progress import track_progress
from .kmeans import KMeans
from .labels import align_labels, as_labels, is_scorable
from .metrics import METRICS
from .parameters import as_rng, validate_choice, validate_integer, validate_n_clusters
from .score_table import ScoreTable, find_rules_at_range_end, select_best_k
from .scores import compute_silhouettes
from .validation import validate_points

RESTARTS = 10
INITIAL_MAX_K = 10
GROWTH_FACTOR, MAX_K = 1.5, 100  # of the default range
GAP_SAMPLE_SIZE = 2_000  # the gap statistic clusters every reference at every k
ERROR_TOLERANCE = 1e-26  # relative to the squared coordinates; less is rounding error

type FitLabels = Callable[[Points, int], Labels]


def choose_k(
    X: ArrayLike,
    k_values: Iterable[int] | None = None,
    *,
    estimator: Any = None,
    n_references: int = 20,
    reference: str = "pca",
    sample_size: int = 10_000,
    random_state: Any = None,
) -> ScoreTable:
    """Cluster X into each number of clusters, and score every result five ways.

    Parameters
    ----------
    X : array-like of shape (n, d)
    k_values : iterable of int, optional
        The default is 1 to 10, or to the number of distinct points if that is less. It
        grows while a rule selects a k in its top tenth, up to the least of 100, n / 5
        and 2 sqrt(n).
    estimator : clusterer with `n_clusters`, default KMeans(n_init=10)
        It is copied, not fitted. The scores are Euclidean, whatever its metric.
    n_references : int, default 20
        The number of uniform reference data sets for the gap statistic. They take
        most of the time; 0 omits the gap statistic.
    reference : {"pca", "box"}, default "pca"
        Align their bounding box with the principal axes of X, or with its features.
    sample_size : int, default 10,000
        On more points than this, the silhouette is that of a random sample. The gap
        uses at most 2,000.
    random_state : int or Generator, optional

    Returns
    -------
    KTable
        A DataFrame indexed by k, with the columns sse, silhouette, calinski_harabasz,
        davies_bouldin, gap and gap_se (NaN where undefined), and with `best`, `labels`,
        `at_range_end` and `plot()`.
    """
    rng = as_rng(random_state)
    fit_labels = make_label_fitter(estimator, rng)
    points = validate_points(X)
    if k_values is None:
        max_k = find_max_k(points)
        pending = list(range(1, min(INITIAL_MAX_K, max_k) + 1))
    else:
        pending = validate_k_values(k_values, len(points))
        max_k = pending[-1]
    n_references = validate_integer("n_references", n_references, minimum=0)
    validate_choice("reference", reference, ["pca", "box"])
    sample_size = validate_integer("sample_size", sample_size, minimum=3)
    sample = rng.permutation(len(points))[:sample_size]

    clusterings, parts = [], []
    while pending:
        progress = track_progress(pending, "choose_k", len(pending))
        batch = [fit_labels(points, k) for k in progress]
        part = tabulate_scores(points, pending, batch, sample)
        if n_references:
            part["gap"], part["gap_se"] = estimate_gap(
                points, part["sse"], sample, fit_labels, n_references, reference, rng
            )
        clusterings += batch
        parts.append(part)
        table = ScoreTable(pd.concat(parts))
        table.best = select_best_k(table, len(points))
        pending = extend_k_values(pending[-1], table.best, max_k)
    table.at_range_end = find_rules_at_range_end(table)
    table.labels = dict(
        zip(table.index.tolist(), accumulate(clusterings, align_labels))
    )
    return table


def find_max_k(X: Points) -> int:
    """Return the largest k that the default range may reach on `X`."""
    n = len(X)
    # Without clusters, some scores rise with k indefinitely, and each k costs time.
    limit = max(min(n // 5, 2 * isqrt(n), MAX_K), INITIAL_MAX_K)
    limit = min(limit, max(n - 1, 1))
    if len(np.unique(X[: 10 * MAX_K], axis=0)) >= limit:  # avoids sorting all of X
        return limit
    return min(limit, len(np.unique(X, axis=0)))


def extend_k_values(last_k: int, best: dict[str, int | None], max_k: int) -> list[int]:
    """Return more k, up to `max_k`, if a k in `best` is in the top tenth of the range."""
    # Not only `last_k` itself: local minima of K-Means make a rising curve irregular.
    if max(k or 0 for k in best.values()) < 0.9 * last_k:
        return []
    return list(range(last_k + 1, min(ceil(GROWTH_FACTOR * last_k), max_k) + 1))


def validate_k_values(k_values: Any, n_points: int) -> list[int]:
    """Return the distinct `k_values` in ascending order, each from 1 to `n_points`."""
    values = list(k_values) if isinstance(k_values, Iterable) else []
    if not values or not all(isinstance(k, Integral) and int(k) > 0 for k in values):
        raise ValueError(
            _(
                "k_values must list the numbers of clusters to try, each 1 or more, such "
                "as range(1, 11), not {value!r}."
            ).format(value=k_values)
        )
    return sorted({validate_n_clusters(k, n_points) for k in values})


def make_label_fitter(estimator: Any, rng: Rng) -> FitLabels:
    """Return a function that clusters with a clone of `estimator`, seeded from `rng`."""
    model = KMeans(n_init=RESTARTS) if estimator is None else estimator
    is_estimator = hasattr(model, "get_params") and not isinstance(model, type)
    parameters = model.get_params() if is_estimator else {}
    if "n_clusters" not in parameters or "precomputed" in map(str, parameters.values()):
        raise ValueError(
            _(
                "choose_k needs an estimator that takes points and n_clusters, such as "
                "KMeans() or AGNES(), not {value!r}."
            ).format(value=estimator)
        )
    model = clone(model)

    def fit_labels(X: Points, k: int) -> Labels:
        if k == 1:
            return np.zeros(len(X), np.intp)
        if k >= len(X):
            return np.arange(len(X))
        model.n_clusters = k
        if parameters.get("random_state", 0) is None:
            model.random_state = int(rng.integers(2**31))
        return as_labels(model.fit(X).labels_)

    return fit_labels


def tabulate_scores(
    X: Points, k_values: list[int], clusterings: list[Labels], sample: Indices
) -> pd.DataFrame:
    """Return the internal indices of `clusterings`; the silhouette is of `sample` only."""
    X = X - X[0]  # translated to the origin, the sums lose no precision
    table = pd.DataFrame(
        [compute_center_scores(X, labels) for labels in clusterings],
        pd.Index(k_values, name="k"),
        ["sse", "calinski_harabasz", "davies_bouldin"],
    )
    sampled = [as_labels(labels[sample]) for labels in clusterings]
    means = np.full(len(sampled), np.nan)
    if rows := [i for i, labels in enumerate(sampled) if is_scorable(labels)]:
        scorable = [sampled[i] for i in rows]
        values = compute_silhouettes(X[sample], scorable, METRICS["euclidean"])
        means[rows] = values.mean(axis=1)
    table.insert(1, "silhouette", means)
    return table


def compute_center_scores(X: Points, labels: Labels) -> tuple[float, float, float]:
    """Return the SSE, Calinski-Harabasz and Davies-Bouldin of `labels` on `X`."""
    centers, errors = compute_squared_errors(X, labels)
    errors[errors <= ERROR_TOLERANCE * np.abs(centers).max() ** 2] = 0
    if not is_scorable(labels):
        return errors.sum(), np.nan, np.nan
    summary = centers, errors, labels
    return errors.sum(), calinski_harabasz(*summary), davies_bouldin(*summary)


def estimate_gap(
    X: Points,
    sse: pd.Series,
    sample: Indices,
    fit_labels: FitLabels,
    n_references: int,
    reference: str,
    rng: Rng,
) -> tuple[Vector, Vector]:
    """Return the gap statistic of `X` and its standard error at each k of `sse`."""

    def compute_sse_curve(A: Points) -> Vector:
        errors = (compute_squared_errors(A, fit_labels(A, k))[1] for k in sse.index)
        return np.array([each.sum() for each in errors])

    if len(rows := sample[:GAP_SAMPLE_SIZE]) < len(X):
        X = X[rows]
        observed = compute_sse_curve(X)
    else:
        X, observed = X - X[0], sse.to_numpy()
    box = rules.rotate_to_principal_axes(X) if reference == "pca" else X
    draws = track_progress(range(n_references), _("Gap statistic"), n_references)
    curves = [compute_sse_curve(rules.sample_reference(box, rng)) for _draw in draws]
    with np.errstate(divide="ignore", invalid="ignore"):  # an SSE may be 0
        return rules.gap_statistic(observed, np.array(curves))
