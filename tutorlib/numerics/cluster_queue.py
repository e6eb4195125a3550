"""A priority queue of clusters, ordered by diameter."""

from heapq import heappop, heappush

import numpy as np

from .types import Indices, Matrix, Vector

CHUNK_SIZE = 2**16  # distances copied at a time


class ClusterQueue:
    """The clusters of two or more points, given the distance matrix `D`.

    It starts with one cluster of all points. Clusters may only be split, never enlarged.
    """

    def __init__(self, D: Matrix) -> None:
        self.D = D
        # For each point: the sum of its distances within its cluster, and an upper
        # bound of their maximum.
        self.distance_sums = np.zeros(len(D))
        self.upper_bounds = np.full(len(D), np.inf)
        self.heap: list[tuple[float, int, Indices]] = []
        self.push(np.arange(len(D)), self.distance_sums)

    def __len__(self) -> int:
        return len(self.heap)

    def pop(self) -> tuple[Indices, float, Vector]:
        """Remove the cluster of largest diameter.

        Return its members, its diameter, and each member's sum of distances to the others.
        """
        negated_diameter, _first_member, members = heappop(self.heap)
        return members, -negated_diameter, self.distance_sums[members]

    def push(self, members: Indices, distance_sums: Vector) -> None:
        """Add the cluster `members`, with their `distance_sums`, unless it is a singleton."""
        if len(members) > 1:
            self.distance_sums[members] = distance_sums
            heappush(self.heap, (-self._compute_diameter(members), members[0], members))

    def _compute_diameter(self, members: Indices) -> float:
        """Return the largest distance between two `members`."""
        # Only rows whose upper bound exceeds a known distance are rescanned. Otherwise
        # a run that splits off one point at a time would take cubic time.
        bounds = self.upper_bounds[members]
        known_distance = self.D[members[bounds.argmax()]].take(members).max()
        candidates = members[bounds > known_distance]
        row_count = CHUNK_SIZE // len(members) + 1
        for start in range(0, len(candidates), row_count):
            rows = candidates[start : start + row_count]
            block = self.D.take(rows[:, None] * len(self.D) + members)
            self.upper_bounds[rows] = block.max(axis=1)
            # The old sums carry the rounding error of larger distances.
            self.distance_sums[rows] = block.sum(axis=1)
        return float(self.upper_bounds[members].max())
