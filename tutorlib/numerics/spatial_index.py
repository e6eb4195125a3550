"""The interface of radius search, and its brute-force implementation."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator

import numpy as np

from .types import Indices, Mask, Matrix, Vector

type DistanceFunction = Callable[[Indices, Indices], Matrix]  # (rows, columns)

BLOCK_SIZE = 400  # maximum number of points that are queried together
TILE_SIZE = 2048  # maximum number of candidates that a block is compared with at once


class SpatialIndex(ABC):
    """Radius search among `n_samples` points, which `blocks` partitions.

    `compute_distances(rows, columns)` returns reduced distances: an increasing function
    of the distance that may be cheaper to compute. By default it is the identity.
    """

    def __init__(
        self, compute_distances: DistanceFunction, blocks: list[Indices]
    ) -> None:
        self.compute_distances, self.blocks = compute_distances, blocks
        self.n_samples = sum(map(len, blocks))

    @abstractmethod
    def find_candidates(
        self, rows: Indices, radius: float, among: Mask | None = None
    ) -> Indices:
        """Return a superset of the points in `among` within `radius` of any of `rows`."""

    def reduce_radius(self, radius: float) -> float:
        """Convert `radius` to a reduced distance."""
        return radius

    def restore_distances(self, reduced: Vector) -> Vector:
        """Convert `reduced` distances to distances."""
        return reduced

    def mask_neighbors(self, rows: Indices, columns: Indices, radius: float) -> Mask:
        """Return whether each of `rows` is within `radius` of each of `columns`."""
        return self.compute_distances(rows, columns) <= self.reduce_radius(radius)

    def query_radius(self, point: int, radius: float) -> tuple[Indices, Vector]:
        """Return the ascending indices within `radius` of `point`, and their distances."""
        row = np.array([point])
        candidates = np.sort(self.find_candidates(row, radius))
        # The distance from `point` to itself is 0, whatever the metric rounds to.
        reduced = self.compute_distances(row, candidates)[0] * (candidates != point)
        is_neighbor = reduced <= self.reduce_radius(radius)
        return candidates[is_neighbor], self.restore_distances(reduced[is_neighbor])


class BruteForceIndex(SpatialIndex):
    """An index in which every point is a candidate. It supports every metric."""

    def __init__(self, compute_distances: DistanceFunction, n_samples: int) -> None:
        blocks = split_indices(np.arange(n_samples), BLOCK_SIZE)
        super().__init__(compute_distances, list(blocks))

    def find_candidates(
        self, rows: Indices, radius: float, among: Mask | None = None
    ) -> Indices:
        return np.arange(self.n_samples) if among is None else np.flatnonzero(among)


def split_indices(indices: Indices, size: int) -> Iterator[Indices]:
    """Yield consecutive slices of `indices`, each of at most `size` elements."""
    return (indices[start : start + size] for start in range(0, len(indices), size))
