"""AGNES, agglomerative nesting: build a tree of clusters from the bottom up."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from math import sqrt

import numpy as np

from ..numerics.distance_table import build_distance_table
from ..numerics.types import Matrix, Vector

# A linkage is a Lance-Williams update. After clusters s and t merge, it returns the
# distance from their union to each cluster v, given (d_sv, d_tv, d_st, n_s, n_t, n_v):
# the previous distances and the cluster sizes.
type Linkage = Callable[[Vector, Vector, float, float, float, Vector], Vector]


@dataclass(frozen=True)
class Merged:
    """The two closest clusters became one. The first four fields are a row of Z."""

    left: int
    right: int
    height: float
    size: int
    new_id: int


def agnes(
    distances: Vector,
    linkage: Linkage,
    copy: bool = True,
) -> Iterator[Merged]:
    """Merge the two closest clusters, under `linkage`, until one is left.

    `distances` has one entry per pair; without `copy`, it is overwritten.
    """
    squared = linkage in SQUARED_LINKAGES  # centroid, median and Ward
    table = build_distance_table(distances, squared, copy)  # the matrix
    n = len(table.ids)
    sizes = np.ones(2 * n - 1)  # indexed by cluster id

    for new_id in range(n, 2 * n - 1):
        s, t, d_st = table.find_closest_pair()
        d_sv, d_tv = table.get_row(s), table.get_row(t)
        n_s, n_t, n_v = sizes[s], sizes[t], sizes[table.ids]  # v: each cluster
        table.merge(s, t, new_id, linkage(d_sv, d_tv, d_st, n_s, n_t, n_v))
        sizes[new_id] = n_s + n_t
        height = sqrt(d_st) if squared else d_st
        yield Merged(s, t, height, int(n_s + n_t), new_id)


def single(d_sv: Vector, d_tv: Vector, *unused: object) -> Vector:
    """Return the distance between the two nearest members (MIN)."""
    return np.minimum(d_sv, d_tv)


def complete(d_sv: Vector, d_tv: Vector, *unused: object) -> Vector:
    """Return the distance between the two farthest members (MAX)."""
    return np.maximum(d_sv, d_tv)


def average(
    d_sv: Vector, d_tv: Vector, d_st: float, n_s: float, n_t: float, n_v: Vector
) -> Vector:
    """Return the mean distance over all pairs of members (UPGMA)."""
    return (n_s * d_sv + n_t * d_tv) / (n_s + n_t)


def weighted(d_sv: Vector, d_tv: Vector, *unused: object) -> Vector:
    """Return the mean of `d_sv` and `d_tv`, whatever the sizes (WPGMA)."""
    return (d_sv + d_tv) / 2


def centroid(
    d_sv: Vector, d_tv: Vector, d_st: float, n_s: float, n_t: float, n_v: Vector
) -> Vector:
    """Return the squared distance between the centroids (UPGMC)."""
    p, q = n_s / (n_s + n_t), n_t / (n_s + n_t)
    return p * d_sv + q * d_tv - p * q * d_st


def median(d_sv: Vector, d_tv: Vector, d_st: float, *unused: object) -> Vector:
    """Return the squared distance from the midpoint of s and t (WPGMC)."""
    return (d_sv + d_tv) / 2 - d_st / 4


def ward(
    d_sv: Vector, d_tv: Vector, d_st: float, n_s: float, n_t: float, n_v: Vector
) -> Vector:
    """Return twice the increase in SSE that a merge with v would cause."""
    n = n_s + n_t + n_v
    return (n_s + n_v) / n * d_sv + (n_t + n_v) / n * d_tv - n_v / n * d_st


LINKAGES: dict[str, Linkage] = {
    linkage.__name__: linkage
    for linkage in (single, complete, average, weighted, centroid, median, ward)
}
SQUARED_LINKAGES = (centroid, median, ward)  # these update squared Euclidean distances
NON_MONOTONIC_LINKAGES = (centroid, median)  # these can produce inversions


def build_linkage_matrix(merges: Iterable[Merged]) -> Matrix:
    """Return Z, with a row [left, right, height, size] for each of `merges`."""
    rows = [(step.left, step.right, step.height, step.size) for step in merges]
    return np.array(rows, dtype=float).reshape(-1, 4)
