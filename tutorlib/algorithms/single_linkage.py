"""Single linkage without a distance table, in O(n²) time and O(n) memory.

Prim's algorithm always visits the point that is nearest to the visited ones. It therefore
finishes a single-linkage cluster before it leaves it, at every height, and each cluster is
an interval of the visiting order (Müllner, 2011).
"""

from collections.abc import Iterator

import numpy as np

from ..numerics.types import Points, Vector
from ..progress import track_progress
from .agnes import Merged
from .distances import Distance


def single_linkage(X: Points, distance: Distance) -> Iterator[Merged]:
    """Yield the merges of single linkage on `X`, under `distance`."""
    n = len(X)
    ids, heights = compute_prim_order(X, distance)
    # Each cluster is an interval. Both ends store the index of the other end,
    # and `ids` holds the cluster's id at its start.
    other_end = list(range(n))

    for new_id, i in enumerate(heights.argsort(kind="stable").tolist(), n):
        start, end = other_end[i], other_end[i + 1]
        left, right = sorted((ids[start], ids[i + 1]))
        ids[start], other_end[start], other_end[end] = new_id, end, start
        yield Merged(left, right, heights.item(i), end - start + 1, new_id)


def compute_prim_order(
    X: Points,
    distance: Distance,
) -> tuple[list[int], Vector]:
    """Return the rows of `X` in Prim's order, and the heights between them."""
    n = len(X)
    X, order = X.copy(), np.arange(n)  # rows 0 to i are visited
    to_visited = np.full(n, np.inf)  # distance to the nearest visited point

    for i in track_progress(range(n - 1), "Prim", n - 1):
        to_newest = distance(X[i : i + 1], X[i + 1 :])[0]
        unvisited = to_visited[i + 1 :]
        np.minimum(unvisited, to_newest, out=unvisited)
        j = i + 1 + unvisited.argmin()
        for array in X, order, to_visited:  # swap the nearest into row i + 1
            array[i + 1], array[j] = array[j].copy(), array[i + 1].copy()
    return order.tolist(), to_visited[1:]
