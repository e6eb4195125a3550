"""The named metrics, each with its domain and its reduction for a k-d tree."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist

from ..algorithms import distances
from ..algorithms.distances import EARTH_RADIUS, Distance
from ..i18n import _
from ..numerics.scaling import normalize_rows
from ..numerics.types import Matrix, Points
from . import domains

BLOCK_SIZE = 2**18  # distances computed at a time, which bounds temporary arrays


def identity(value: Any) -> Any:
    return value


@dataclass(frozen=True)
class Index:
    """The reduction of a metric to a Minkowski distance, which a k-d tree supports."""

    p: float = 2
    embed: Callable[[Points], Points] = identity  # the points to build the tree on
    radius: Callable[[Any], Any] = identity  # metric distance -> tree distance
    distance: Callable[[Any], Any] = identity  # tree distance -> metric distance


@dataclass(frozen=True)
class Metric:
    """A distance function, with the check of its domain."""

    name: str
    between: Distance  # every row of A against every row of B
    check: Callable[[Points], None] = domains.accept_any
    index: Index | None = None

    @property
    def precomputed(self) -> bool:
        return self.name == "precomputed"

    def among(self, X: Points, rows: Any, columns: Any = slice(None)) -> Matrix:
        """Return `rows` and `columns` of the distance matrix of `X`, as read-only data."""
        if self.precomputed:
            return X[rows][:, columns]
        return self.between(X[rows], X[columns])

    def matrix(self, X: Points, Y: Points | None = None) -> Matrix:
        """Return a new array of the distances from `X` to `Y`, which defaults to `X`."""
        if self.precomputed:
            D = X.clip(min=0)
        else:
            others = X if Y is None else Y
            D = np.empty((len(X), len(others)))
            step = max(BLOCK_SIZE // len(others), 16)
            for start in range(0, len(X), step):
                D[start : start + step] = self.between(X[start : start + step], others)
        if Y is None:
            np.fill_diagonal(D, 0)
        return D


def wrap_cdist(metric: Any, convert: Callable[[Points], Any] = identity) -> Distance:
    """Return SciPy's `metric` after `convert`, as a function that rejects NaN."""

    def compute_distances(A: Points, B: Points) -> Matrix:
        D = cdist(convert(A), convert(B), metric)
        is_invalid = ~np.isfinite(D) | (D < -domains.DISTANCE_TOLERANCE)
        if is_invalid.any():
            a, b = np.argwhere(is_invalid)[0]
            raise ValueError(
                _(
                    "The metric gave {value} for the points {a} and {b}, but a distance "
                    "must be a finite number, 0 or more. Drop such rows, or change the "
                    "metric."
                ).format(value=D[a, b], a=A[a], b=B[b])
            )
        return D.clip(min=0)

    return compute_distances


def make_cosine_index(embed: Callable[[Points], Points]) -> Index:
    """Cosine distance is half the squared distance of the unit vectors from `embed`."""
    return Index(2, embed, lambda d: np.sqrt(2 * d), lambda chord: chord**2 / 2)


def make_sphere_index(to_radians: Callable[[Points], Points], radius: float) -> Index:
    """On a sphere of `radius`, the arc length is monotonic in the chord length."""
    return Index(
        2,
        lambda X: distances.to_cartesian(to_radians(X)),
        lambda arc: distances.angle_to_chord(arc / radius),
        lambda chord: radius * distances.chord_to_angle(chord),
    )


def reject_precomputed(A: Points, B: Points) -> Matrix:
    raise TypeError("Read precomputed distances with Metric.among or Metric.matrix.")


REGISTRY = [
    Metric("euclidean", distances.euclidean, index=Index(2)),
    Metric("manhattan", distances.manhattan, index=Index(1)),
    Metric("chebyshev", distances.chebyshev, index=Index(np.inf)),
    Metric(
        "sqeuclidean",
        partial(cdist, metric="sqeuclidean"),
        index=Index(2, identity, np.sqrt, np.square),
    ),
    Metric(
        "cosine",
        distances.cosine,
        domains.check_nonzero_rows,
        make_cosine_index(normalize_rows),
    ),
    Metric(
        "correlation",
        distances.pearson,
        domains.check_nonconstant_rows,
        make_cosine_index(lambda X: normalize_rows(distances.center_rows(X))),
    ),
    Metric("jaccard", distances.jaccard, domains.check_sets),
    Metric(
        "kl",
        lambda A, B: distances.kl_divergence(A, B).clip(min=0),  # rounding error
        domains.check_distributions,
    ),
    Metric("hellinger", distances.hellinger, domains.check_distributions),
    Metric(
        "great_circle",
        distances.great_circle,
        domains.check_degrees,
        make_sphere_index(np.radians, EARTH_RADIUS),
    ),
    Metric(
        "haversine",
        distances.haversine,
        domains.check_radians,
        make_sphere_index(identity, 1),
    ),
    Metric("precomputed", reject_precomputed, domains.check_nonnegative),
    # The course does not teach the rest, so SciPy computes them.
    Metric("jensenshannon", wrap_cdist("jensenshannon"), domains.check_distributions),
    *(Metric(name, wrap_cdist(name)) for name in ["braycurtis", "canberra", "hamming"]),
    *(
        Metric(name, wrap_cdist(name, lambda X: X != 0), domains.check_sets)
        for name in ["dice", "rogerstanimoto", "russellrao", "sokalsneath", "yule"]
    ),
]
METRICS = {metric.name: metric for metric in REGISTRY}
