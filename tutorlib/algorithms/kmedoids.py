"""K-Medoids by PAM, Partitioning Around Medoids (Kaufman and Rousseeuw, 1990).

D[i, j] is the distance from point i to point j. The cost of a set of medoids is the
total distance from the points to their nearest medoids.
"""

from collections.abc import Generator, Iterator
from dataclasses import dataclass

import numpy as np

from ..numerics.medoid_costs import sum_minima
from ..numerics.rounding import is_lower
from ..numerics.types import Indices, Labels, Matrix, Vector


@dataclass(frozen=True)
class Built:
    """The BUILD phase added one medoid."""

    medoids: Indices  # all so far; the new one is last
    labels: Labels
    cost: float


@dataclass(frozen=True)
class Swapped:
    """The SWAP phase replaced the medoid `removed` by the point `added`."""

    medoids: Indices
    labels: Labels
    cost: float
    removed: int
    added: int
    gain: float  # the decrease in cost


def pam(
    D: Matrix, k: int, medoids: Indices | None = None, max_iter: int = 300
) -> Iterator[Built | Swapped]:
    """Run BUILD, unless the initial `medoids` are given, and then SWAP."""
    if medoids is None:
        medoids = yield from build(D, k)
    else:
        labels, distances = nearest_medoid(D, medoids)
        yield Built(medoids, labels, distances.sum())
    yield from swap(D, medoids, max_iter)


def build(D: Matrix, k: int) -> Generator[Built, None, Indices]:
    """Add `k` medoids greedily: each is the point that lowers the cost most."""
    medoids = np.empty(0, dtype=np.intp)
    distances = np.full(len(D), np.inf)  # from each point to its medoid
    while len(medoids) < k:
        costs = addition_costs(D, medoids, distances)  # one for each point
        medoids = np.append(medoids, costs.argmin())
        labels, distances = nearest_medoid(D, medoids)
        yield Built(medoids, labels, distances.sum())
    return medoids


def swap(D: Matrix, medoids: Indices, max_iter: int = 300) -> Iterator[Swapped]:
    """Make the best medoid-for-point swap, until none lowers the cost."""
    labels, distances = nearest_medoid(D, medoids)
    cost = distances.sum()
    for _ in range(max_iter):
        costs = swap_costs(D, medoids, labels)  # shape (k, n)
        cluster, added = divmod(int(costs.argmin()), len(D))  # row and column
        removed = int(medoids[cluster])
        medoids = np.where(medoids == removed, added, medoids)
        labels, distances = nearest_medoid(D, medoids)
        previous_cost, cost = cost, distances.sum()
        if not is_lower(cost, previous_cost):  # by more than rounding error
            return
        gain = previous_cost - cost
        yield Swapped(medoids, labels, cost, removed, added, gain)


def nearest_medoid(D: Matrix, medoids: Indices) -> tuple[Labels, Vector]:
    """Return the nearest of `medoids` to each point, and the distance to it."""
    distances = D[:, medoids]
    labels = distances.argmin(axis=1)
    labels[medoids] = np.arange(len(medoids))  # even where two medoids coincide
    return labels, distances[np.arange(len(D)), labels]


def addition_costs(D: Matrix, medoids: Indices, distances: Vector) -> Vector:
    """Return the cost after adding each point to `medoids`, which are at `distances`."""
    (costs,) = sum_minima(D, np.arange(len(D)), distances[None])
    costs[medoids] = np.inf
    return costs


def swap_costs(D: Matrix, medoids: Indices, labels: Labels) -> Matrix:
    """Return the cost after swapping each of `medoids` (row) for each point (column).

    This takes one pass through `D` (Schubert and Rousseeuw, 2019). A point chooses
    between the new medoid and its nearest old one, or its second nearest if the
    nearest is the one removed.
    """
    distances = np.column_stack([D[:, medoids], np.full(len(D), np.inf)])
    two_smallest = np.sort(distances, axis=1)[:, :2].T
    clusters = (np.flatnonzero(labels == cluster) for cluster in range(len(medoids)))
    cluster_costs = [sum_minima(D, members, two_smallest) for members in clusters]
    cost_if_kept, cost_if_removed = np.stack(cluster_costs, axis=1)
    costs = cost_if_kept.sum(axis=0) - cost_if_kept + cost_if_removed
    costs[:, medoids] = np.inf
    return costs
