"""The distances between clusters, stored so that the closest pair is quick to find.

Both tables keep a lower bound of each row's minimum, and rescan a row only when its
bound is the smallest (Müllner, 2011). They return the same pairs, also at ties.
"""

from bisect import bisect_left
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.distance import squareform

from .condensed import compute_row_offsets, count_points
from .types import Indices, Vector

MAX_SQUARE_POINTS = 1000  # above this, the square matrix no longer fits in the cache


class DistanceTable(Protocol):
    """A symmetric table of distances, addressed by cluster id. Points are ids 0 to n - 1."""

    ids: Indices  # the cluster that each entry of a row refers to

    def find_closest_pair(self) -> tuple[int, int, float]:
        """Return ids s < t at the least distance, and that distance.

        Of tied pairs, the one whose clusters hold the lowest point indices is returned.
        """

    def get_row(self, cluster: int) -> Vector:
        """Return the distances from `cluster` to `ids`. Do not write to the result.

        The entries for `cluster` itself and for ids that were merged are arbitrary.
        """

    def merge(self, s: int, t: int, new_id: int, row: Vector) -> None:
        """Replace clusters `s` and `t` by `new_id`, whose distances are `row`."""


def build_distance_table(
    distances: Vector, squared: bool = False, copy: bool = True
) -> DistanceTable:
    """Return a table of the condensed `distances`, or of their squares if `squared`.

    Without `copy`, the table may overwrite `distances`, which halves the memory.
    """
    distances = np.array(distances, dtype=np.float64, copy=copy or None)
    if squared:
        distances **= 2
    if count_points(len(distances)) <= MAX_SQUARE_POINTS:
        return SquareTable(distances)
    return CondensedTable(distances)


class SquareTable:
    """A `DistanceTable` in a square matrix, which needs the fewest NumPy calls per merge.

    The diagonal and the columns of merged clusters hold infinity.
    """

    def __init__(self, distances: Vector) -> None:
        self.matrix = squareform(distances)
        np.fill_diagonal(self.matrix, np.inf)
        self.lower_bounds = self.matrix.min(axis=1)
        self.ids = np.arange(len(self.matrix))
        self.row_indices = list(range(len(self.matrix)))  # indexed by cluster id

    def find_closest_pair(self) -> tuple[int, int, float]:
        while True:
            i = self.lower_bounds.argmin()
            j = self.matrix[i].argmin()
            distance = self.matrix.item(i, j)
            if distance <= self.lower_bounds.item(i):
                s, t = self.ids.item(i), self.ids.item(j)
                return min(s, t), max(s, t), distance
            self.lower_bounds[i] = distance

    def get_row(self, cluster: int) -> Vector:
        return self.matrix[self.row_indices[cluster]]

    def merge(self, s: int, t: int, new_id: int, row: Vector) -> None:
        i, j = sorted((self.row_indices[s], self.row_indices[t]))
        row[i] = row[j] = np.inf
        self.matrix[i] = self.matrix[:, i] = row
        self.matrix[:, j] = np.inf
        np.minimum(self.lower_bounds, row, out=self.lower_bounds)
        self.lower_bounds[i], self.lower_bounds[j] = row[row.argmin()], np.inf
        self.ids[i] = new_id
        self.row_indices.append(i)


class CondensedTable:
    """A `DistanceTable` that overwrites condensed distances, and so needs no more memory.

    A merge deletes one entry of each index array; no distance is moved.
    """

    def __init__(self, distances: Vector) -> None:
        n = count_points(len(distances))
        offsets = compute_row_offsets(n)
        # Row i, column j > i is stored at cells[row_offsets[i] + column_offsets[j]].
        self.cells = distances
        self.row_offsets, self.column_offsets = offsets - np.arange(n), np.arange(n) - 1
        # These bound only the entries to the right of the diagonal.
        self.lower_bounds = np.r_[np.minimum.reduceat(distances, offsets[:-1]), np.inf]
        self.ids = np.arange(n)
        self.first_points = list(range(n))  # the lowest point index of each cluster id
        self.row_keys = list(range(n))  # the same for each row; always ascending

    def find_closest_pair(self) -> tuple[int, int, float]:
        while True:
            i = int(self.lower_bounds.argmin())
            entries = self._gather_right(i)
            nearest = int(entries.argmin())
            distance = entries.item(nearest)
            if distance <= self.lower_bounds.item(i):
                s, t = self.ids.item(i), self.ids.item(i + 1 + nearest)
                return min(s, t), max(s, t), distance
            self.lower_bounds[i] = distance

    def get_row(self, cluster: int) -> Vector:
        i, row = self._find_row_index(cluster), np.zeros(len(self.ids))
        # No index is out of range, and "wrap" is the mode with the cheapest bounds check.
        column = self.cells[self.column_offsets[i] :]
        column.take(self.row_offsets[:i], None, row[:i], "wrap")
        self._gather_right(i, row[i + 1 :])
        return row

    def merge(self, s: int, t: int, new_id: int, row: Vector) -> None:
        # Reusing the upper row moves large clusters up, where rows are mostly contiguous.
        i, j = sorted((self._find_row_index(s), self._find_row_index(t)))
        row[j] = np.inf
        above, right, bounds = row[:i], row[i + 1 :], self.lower_bounds
        self.cells[self.column_offsets[i] :][self.row_offsets[:i]] = above
        self.cells[self.row_offsets[i] :][self.column_offsets[i + 1 :]] = right
        np.minimum(bounds[:i], above, out=bounds[:i])
        bounds[i], self.ids[i] = right[right.argmin()], new_id
        self.first_points.append(self.row_keys[i])

        del self.row_keys[j]
        self.ids = delete_in_place(self.ids, j)
        self.row_offsets = delete_in_place(self.row_offsets, j)
        self.column_offsets = delete_in_place(self.column_offsets, j)
        self.lower_bounds = delete_in_place(bounds, j)
        self.lower_bounds[-1] = np.inf

    def _find_row_index(self, cluster: int) -> int:
        return bisect_left(self.row_keys, self.first_points[cluster])

    def _gather_right(self, i: int, out: Vector | None = None) -> Vector:
        """Return the entries of row `i` to the right of the diagonal, in `out` if given."""
        columns = self.column_offsets[i + 1 :]
        return self.cells[self.row_offsets[i] :].take(columns, None, out, "wrap")


def delete_in_place(array: NDArray[Any], index: int) -> NDArray[Any]:
    """Shift the entries of `array` after `index` left, and return the shortened view."""
    array[index:-1] = array[index + 1 :]
    return array[:-1]
