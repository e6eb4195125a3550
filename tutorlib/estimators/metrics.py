"""Resolve and validate a `metric` parameter."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from ..algorithms import distances
from ..i18n import _
from ..numerics.scaling import evaluate_rescaled, rescale_columns
from ..numerics.types import Points
from . import domains
from .metric_registry import METRICS, Index, Metric, wrap_cdist
from .parameters import validate_choice, validate_positive
from .validation import get_column_names, validate_points

ALIASES = {
    "l2": "euclidean",
    "l1": "manhattan",
    "cityblock": "manhattan",
    "infinity": "chebyshev",
    "pearson": "correlation",
    "matching": "hamming",
    "great-circle": "great_circle",
}
NAMES = sorted([*METRICS, *ALIASES, "minkowski", "seuclidean", "mahalanobis"])
NAMES_BY_POWER: dict[float, str] = {1: "manhattan", 2: "euclidean"}
SPHERICAL = ("great_circle", "haversine")


def validate_points_and_metric(
    X: Any, metric: Any, p: float | None = None, symmetric: bool = True
) -> tuple[Points, Metric]:
    """Validate the user's `X`, `metric` and `p` together; see `as_metric`."""
    points = validate_points(X, metric)
    return points, as_metric(metric, points, p, symmetric, get_column_names(X))


def as_metric(
    metric: Any,
    X: Points,
    p: float | None = None,
    symmetric: bool = True,
    names: Sequence[str] = (),
) -> Metric:
    """Return the `Metric` for `metric`, a name or a function of two rows, valid on `X`.

    `p` is the power of "minkowski". Clustering needs a `symmetric` metric. The column
    `names` of `X` decide which column is the latitude.
    """
    name = None
    if not callable(metric):
        name = ALIASES.get(validate_choice("metric", metric, NAMES), metric)
    if name == "minkowski":
        return make_minkowski_metric(2 if p is None else p)
    if p is not None and make_minkowski_metric(p).name != name:
        raise ValueError(
            _(
                "p={p!r} applies only to metric='minkowski', but metric is {metric!r}. "
                "Pass metric='minkowski', or omit p."
            ).format(p=p, metric=metric)
        )
    if name is None:
        return Metric("callable", wrap_cdist(metric))
    if name in ("seuclidean", "mahalanobis"):
        return make_whitened_metric(name, X)
    if name == "kl" and symmetric:
        raise ValueError(
            _(
                "The KL divergence is asymmetric, so it cannot serve as a distance here. "
                "Use metric='hellinger'."
            )
        )
    resolved = METRICS[name]
    if name in SPHERICAL and domains.is_longitude_first(names):
        resolved = reverse_columns(resolved)
    (domains.check_distance_matrix if resolved.precomputed else resolved.check)(X)
    return resolved


def reverse_columns(metric: Metric) -> Metric:
    """Return the spherical `metric` for rows of (longitude, latitude)."""
    index = metric.index
    return Metric(
        metric.name,
        lambda A, B: metric.between(A[:, ::-1], B[:, ::-1]),
        lambda X: metric.check(X[:, ::-1]),
        index and replace(index, embed=lambda X: index.embed(X[:, ::-1])),
    )


def make_minkowski_metric(p: float) -> Metric:
    """Return the Minkowski distance of power `p`. No k-d tree supports `p` < 1."""
    p = np.inf if p == np.inf else validate_positive("p", p)
    if p == np.inf:
        return METRICS["chebyshev"]
    formula = partial(distances.minkowski, p=p)
    between = partial(evaluate_rescaled, formula, exact=p in NAMES_BY_POWER)
    name = NAMES_BY_POWER.get(p, "minkowski")
    return Metric(name, between, index=Index(p) if p >= 1 else None)


def make_whitened_metric(name: str, X: Points) -> Metric:
    """Return the metric `name`, which divides out the variances or covariance of `X`."""
    Z = distances.standardize(rescale_columns(X))
    covariance = Z.T @ Z / len(X) if name == "mahalanobis" else np.diag(Z.var(axis=0))
    variances, axes = np.linalg.eigh(covariance)
    if variances[0] <= 1e-12:
        raise ValueError(
            _(
                "metric={name!r} divides by the variance of X, which is 0 in some "
                "direction. Drop columns that are constant or linearly dependent."
            ).format(name=name)
        )
    origin = X[0]
    whitening = axes / np.sqrt(variances) / X.std(axis=0, ddof=1)[:, None]

    def whiten_points(A: Points) -> Points:
        return (A - origin) @ whitening

    return Metric(
        name,
        lambda A, B: distances.euclidean(whiten_points(A), whiten_points(B)),
        index=Index(2, whiten_points),
    )
