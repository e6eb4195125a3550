"""Canopy clustering (McCallum, Nigam and Ungar, 2000): overlapping groups in one pass."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from ..numerics.kd_tree import EuclideanIndex
from ..numerics.spatial_index import SpatialIndex
from ..numerics.types import NOISE, Indices, Labels, Points, Vector


@dataclass(frozen=True)
class Covered:
    """A candidate became a centre, and all points within T1 joined its canopy."""

    center: int
    members: Indices
    distances: Vector  # of the members from the centre


@dataclass(frozen=True)
class Unlisted:
    """The candidates within T2 of a centre were removed from the candidate list."""

    center: int
    points: Indices


@dataclass(frozen=True)
class Dropped:
    """A canopy had fewer than `min_size` members."""

    center: int


type Step = Covered | Unlisted | Dropped


def canopy(
    X: Points,
    t1: float,
    t2: float,
    order: Iterable[int],
    min_size: int = 1,
    index: SpatialIndex | None = None,
) -> Iterator[Step]:
    """Cover `X` with canopies, trying its rows as centres in `order`."""
    index = index or EuclideanIndex(X)  # searches X for near points
    is_candidate = np.ones(len(X), bool)
    for center in order:
        if is_candidate[center]:
            members, distances = index.query_radius(center, t1)
            yield Covered(center, members, distances)

            removed = members[(distances <= t2) & is_candidate[members]]
            is_candidate[removed] = False  # this includes the centre
            yield Unlisted(center, removed)

            if len(members) < min_size:  # probably an outlier
                yield Dropped(center)


def collect_canopies(steps: Iterable[Step]) -> list[Covered]:
    """Return the canopies in `steps` that were not dropped."""
    canopies = []
    for step in steps:
        if isinstance(step, Covered):
            canopies.append(step)
        elif isinstance(step, Dropped):
            canopies.pop()
    return canopies


def assign_labels(canopies: list[Covered], n_samples: int) -> Labels:
    """Label each of `n_samples` points by the nearest of its `canopies`, or as noise."""
    labels, min_distances = np.full(n_samples, NOISE), np.full(n_samples, np.inf)
    for label, step in enumerate(canopies):
        is_nearer = step.distances < min_distances[step.members]
        points = step.members[is_nearer]
        labels[points], min_distances[points] = label, step.distances[is_nearer]
    return labels
