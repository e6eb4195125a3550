"""What `AGNES` and `linkage` share: choose the generator, start it, and collect its tree."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from ..algorithms import agnes
from ..algorithms.agnes import Linkage, Merged
from ..algorithms.single_linkage import single_linkage
from ..i18n import _
from ..numerics.types import Matrix, Points
from ..progress import track_progress
from .condensed import check_agnes_limit, compute_condensed_distances
from .metrics import Metric
from .parameters import validate_choice

MIN_PRIM_POINTS = 1000
# Prim's algorithm computes one row of distances per call, so it is faster only under
# metrics that do not preprocess the points on each call.
PRIM_METRICS = ("euclidean", "manhattan", "chebyshev", "sqeuclidean")


def validate_linkage(parameter: str, value: Any, metric_name: str) -> Linkage:
    """Return the linkage named `value`, if it is defined under the metric `metric_name`.

    `parameter` is the name that error messages give to `value`.
    """
    linkage = agnes.LINKAGES[validate_choice(parameter, value, agnes.LINKAGES)]
    is_euclidean = metric_name in ("euclidean", "precomputed")
    if linkage in agnes.SQUARED_LINKAGES and not is_euclidean:
        raise ValueError(
            _(
                "{parameter}={name!r} is defined by centroids, so it needs Euclidean "
                "distances; got metric={metric!r}. Use {parameter}='average' with this "
                "metric."
            ).format(name=value, metric=metric_name, parameter=parameter)
        )
    return linkage


def choose_algorithm(n_samples: int, linkage: Linkage, metric: Metric) -> str:
    """Return "prim" or "agnes": the faster for `n_samples`, `linkage` and `metric`."""
    supports_prim = linkage is agnes.single and metric.name in PRIM_METRICS
    return "prim" if supports_prim and n_samples >= MIN_PRIM_POINTS else "agnes"


def start_merges(X: Points, linkage: Linkage, metric: Metric) -> Iterator[Merged]:
    """Return the generator that merges the rows of `X` under `linkage` and `metric`."""
    check_agnes_limit(len(X))
    if choose_algorithm(len(X), linkage, metric) == "prim":
        return single_linkage(X, metric.between)
    return agnes.agnes(compute_condensed_distances(X, metric), linkage, copy=False)


def collect_tree(merges: Iterable[Merged], linkage: Linkage, n_samples: int) -> Matrix:
    """Return the linkage matrix of `merges`, which `linkage` made of `n_samples` points."""
    Z = agnes.build_linkage_matrix(track_progress(merges, "AGNES", n_samples - 1))
    if linkage not in agnes.NON_MONOTONIC_LINKAGES:
        # Rounding must not turn a tie into an inversion.
        Z[:, 2] = np.maximum.accumulate(Z[:, 2])
    return Z
