"""Traverse and cut a tree of clusters.

A tree over n points is a linkage matrix Z with one row per merge: two ids, a height and
a size. Ids below n are points, and row i creates the cluster with id n + i.
"""

import numpy as np

from ..numerics.condensed import compute_row_offsets
from ..numerics.types import Indices, Labels, Matrix, Vector


def get_children(Z: Matrix) -> list[list[int]]:
    """Return the two ids that each row of `Z` merges."""
    return Z[:, :2].astype(np.intp).tolist()


def cut_tree(Z: Matrix, k: int) -> Labels:
    """Return the labels of exactly `k` clusters, by undoing the last k - 1 rows of `Z`."""
    return cut_at_threshold(Z, np.arange(1.0, len(Z) + 1), len(Z) + 1 - k)


def cut_at_threshold(Z: Matrix, scores: Vector, threshold: float) -> Labels:
    """Label the largest clusters of `Z` whose entry in `scores` is <= `threshold`.

    Clusters are numbered from 0, in the order of their first points.
    """
    n = len(Z) + 1
    is_kept = [True] * n + (scores <= threshold).tolist()
    roots = list(range(2 * n - 1))  # the highest kept ancestor of each id
    for new_id, (left, right) in reversed(list(enumerate(get_children(Z), n))):
        if is_kept[roots[new_id]]:
            roots[left] = roots[right] = roots[new_id]
    return renumber_labels(np.array(roots[:n]), np.arange(n))


def renumber_labels(labels: Labels, order: Indices) -> Labels:
    """Number the clusters of `labels` from 0, by first occurrence in `labels[order]`."""
    values, first_indices = np.unique(labels[order], return_index=True)
    return first_indices.argsort().argsort()[values.searchsorted(labels)]


def compute_subtree_maxima(Z: Matrix, scores: Vector) -> Vector:
    """Return, for each row of `Z`, the maximum of `scores` over its subtree."""
    n = len(Z) + 1
    maxima = [-np.inf] * n
    for (left, right), score in zip(get_children(Z), scores.tolist()):
        maxima.append(max(score, maxima[left], maxima[right]))
    return np.array(maxima[n:])


def inconsistency(Z: Matrix, depth: int = 2) -> Vector:
    """Return each height's z-score among the top `depth` levels of its subtree in `Z`."""
    child_rows = Z[:, :2].astype(np.intp) - (len(Z) + 1)
    is_merge, child_rows = child_rows >= 0, child_rows.clip(min=0)
    # Heights are summed as offsets from the merge's own, so that ties score exactly 0.
    offsets = Z[:, 2:3] - Z[child_rows, 2]
    counts, sums, square_sums = np.ones(len(Z)), np.zeros(len(Z)), np.zeros(len(Z))
    for _level in range(depth - 1):
        child_counts, child_sums, child_square_sums = (
            is_merge * values[child_rows] for values in (counts, sums, square_sums)
        )
        if (1 + child_counts.sum(axis=1) == counts).all():
            break  # `depth` exceeds the depth of the tree
        counts = 1 + child_counts.sum(axis=1)
        sums = (child_sums + child_counts * offsets).sum(axis=1)
        square_sums = (
            child_square_sums + 2 * child_sums * offsets + child_counts * offsets**2
        ).sum(axis=1)
    means = sums / counts
    variances = (square_sums - sums * means).clip(min=0) / np.maximum(counts - 1, 1)
    return np.divide(
        means, np.sqrt(variances), out=np.zeros(len(Z)), where=variances > 0
    )


def compute_leaf_order(Z: Matrix) -> Indices:
    """Return the points from left to right in the dendrogram of `Z`."""
    n, children = len(Z) + 1, get_children(Z)
    order, stack = [], [2 * n - 2]
    while stack:
        node = stack.pop()
        if node < n:
            order.append(node)
        else:
            stack += reversed(children[node - n])
    return np.array(order)


def compute_leaf_ranges(Z: Matrix) -> tuple[Indices, Indices]:
    """Return starts and stops: id i of `Z` holds leaf_order[starts[i] : stops[i]]."""
    starts = compute_leaf_order(Z).argsort().tolist()
    stops = [start + 1 for start in starts]
    for left, right in get_children(Z):
        starts.append(starts[left])
        stops.append(stops[right])
    return np.array(starts), np.array(stops)


def compute_cophenetic_distances(Z: Matrix) -> Vector:
    """Return, condensed, the height in `Z` of each pair's lowest common ancestor."""
    n = len(Z) + 1
    starts, stops = compute_leaf_ranges(Z)
    # Each row of Z joins one pair of adjacent leaves. The lowest common ancestor of two
    # points is the last of the rows that join the adjacent leaves between them.
    joining_rows = stops[Z[:, 0].astype(np.intp)].argsort()
    distances, heights = np.empty(n * (n - 1) // 2), Z[:, 2].copy()
    ancestor_rows = np.zeros(n, np.intp)
    for point, (leaf, offset) in enumerate(zip(starts, compute_row_offsets(n))):
        ancestor_rows[leaf + 1 :] = np.maximum.accumulate(joining_rows[leaf:])
        ancestor_rows[:leaf] = np.maximum.accumulate(joining_rows[:leaf][::-1])[::-1]
        later_leaves = starts[point + 1 : n]
        distances[offset : offset + len(later_leaves)] = heights[
            ancestor_rows[later_leaves]
        ]
    return distances
