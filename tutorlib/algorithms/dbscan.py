"""DBSCAN (Ester, Kriegel, Sander and Xu, 1996): clusters are connected dense regions."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..numerics.neighborhoods import find_neighborhoods
from ..numerics.spatial_index import SpatialIndex
from ..numerics.types import NOISE, Indices, Labels, Mask, Points


@dataclass(frozen=True, slots=True)
class Skipped:
    """`point` is not core. It is noise, unless a cluster reaches it later."""

    point: int


@dataclass(frozen=True, slots=True)
class Started:
    """The unlabelled core point `point` started the new cluster `cluster`."""

    cluster: int
    point: int


@dataclass(frozen=True, slots=True)
class Reached:
    """One level of breadth-first search added `points` to `cluster`."""

    cluster: int
    frontier: Indices  # the core points that were expanded
    points: Indices  # their unlabelled neighbours, core and border


@dataclass(frozen=True, slots=True)
class Finished:
    """Every point has been visited."""

    labels: Labels
    core: Mask


Step = Skipped | Started | Reached | Finished


def dbscan(
    X: Points, eps: float, min_samples: int, index: SpatialIndex | None = None
) -> Iterator[Step]:
    """Grow a cluster from each unlabelled core point of `X`, breadth first."""
    neighborhoods = find_neighborhoods(X, eps, index, max_count=min_samples)
    core = neighborhoods.counts >= min_samples
    labels, unlabeled = np.full(len(core), NOISE), np.ones(len(core), bool)
    cluster = 0
    for point in range(len(core)):
        if unlabeled[point] and not core[point]:
            yield Skipped(point)  # noise, unless a cluster reaches it later
        elif unlabeled[point]:
            labels[point], unlabeled[point] = cluster, False
            yield Started(cluster, point)

            frontier = np.array([point])
            while len(frontier):
                reached = neighborhoods.get_union(frontier, among=unlabeled)
                labels[reached], unlabeled[reached] = cluster, False
                yield Reached(cluster, frontier, reached)
                frontier = reached[core[reached]]  # only core points expand
            cluster += 1
    yield Finished(labels, core)
