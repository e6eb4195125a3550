"""Bisecting K-Means: repeatedly split one cluster in two."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from ..numerics.cluster_sums import cluster_sse, mean_and_sse
from ..numerics.types import Labels, Points, Vector
from .centers import nearest_center

type TwoMeans = Callable[[Points], tuple[Points, Labels]]  # K-Means with k = 2


@dataclass(frozen=True)
class Split:
    """The clusters after a split. In the first step all points are one cluster."""

    centers: Points
    labels: Labels
    errors: Vector  # the SSE of each cluster
    parent: int | None  # one child keeps this label; the other is the last cluster


def bisect(
    X: Points,
    k: int,
    two_means: TwoMeans,
    by: str = "sse",
) -> Iterator[Split]:
    """Split the largest cluster, `by` "sse" or "size", until there are `k`."""
    mean, total_sse = mean_and_sse(X)
    centers, sse = np.array([mean]), np.array([total_sse])
    labels = np.zeros(len(X), dtype=np.intp)
    yield Split(centers, labels, sse, None)

    while len(centers) < k and sse.any():  # identical points cannot be split
        scores = sse if by == "sse" else np.bincount(labels) * (sse > 0)
        parent = int(scores.argmax())
        members = np.flatnonzero(labels == parent)
        points = X.take(members, axis=0)
        child_centers, child_labels = two_means(points)
        child_sse = cluster_sse(points, child_labels, child_centers)

        labels = labels.copy()
        labels[members] = np.where(child_labels == 0, parent, len(centers))
        centers = replace_parent(centers, parent, child_centers)
        sse = replace_parent(sse, parent, child_sse)
        yield Split(centers, labels, sse, parent)


def replace_parent(values: np.ndarray, parent: int, children: np.ndarray) -> np.ndarray:
    """Return `values` with `children[0]` at index `parent` and `children[1]` appended."""
    values = np.concatenate([values, children[1:]])
    values[parent] = children[0]
    return values


def follow_splits(X: Points, splits: list[tuple[int, Points]]) -> Labels:
    """Label `X` by descending the tree: `splits` pairs each parent with two centres."""
    labels = np.zeros(len(X), dtype=np.intp)
    for new_label, (parent, child_centers) in enumerate(splits, 1):
        members = np.flatnonzero(labels == parent)
        child_labels = nearest_center(X.take(members, axis=0), child_centers)[0]
        labels[members[child_labels == 1]] = new_label
    return labels
