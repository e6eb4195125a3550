"""Sums over clusters: of the points, and of their squared errors."""

import numpy as np
from scipy.sparse import csc_array

from .chunking import BLOCK, map_blocks
from .rounding import MEAN_RTOL, restore_exact_centers
from .types import Labels, Points, Vector

SUM_BLOCK_ROWS = 2**14  # rows that `cluster_sums` adds up in one call
MAX_NARROW_WIDTH = 5  # NumPy is slow along rows this short, so work by column
MIN_SSE_FRACTION = 1e-4  # of the sum of |x|²; a smaller difference has too few digits


def cluster_sums(X: Points, labels: Labels, k: int) -> Points:
    """Return the sum of the rows of `X` for each of the `k` values of `labels`."""
    n, n_features = X.shape
    if n > SUM_BLOCK_ROWS:

        def sum_block(rows: slice) -> Points:
            return cluster_sums(X[rows], labels[rows], k)

        return np.add.reduce(map_blocks(sum_block, n, BLOCK // SUM_BLOCK_ROWS))
    if n_features <= MAX_NARROW_WIDTH and k > 2:
        return np.array([np.bincount(labels, column, k) for column in X.T]).T
    if k <= 4 or k * n * n_features <= 1_000_000:
        return (labels == np.arange(k)[:, None]).astype(float) @ X
    return csc_array((np.ones(n), labels, np.arange(n + 1)), (k, n)) @ X


def squared_errors(X: Points, labels: Labels, centers: Points) -> Vector:
    """Return the squared distance from each row of `X` to its centre, `centers[label]`."""
    errors = np.empty(len(X))

    def process_block(rows: slice) -> None:
        residuals = centers.take(labels[rows], axis=0).astype(float, copy=False)
        residuals -= X[rows]
        residuals *= residuals
        errors[rows] = residuals @ np.ones(X.shape[1])

    map_blocks(process_block, len(X), X.shape[1] + 2)
    return errors


def cluster_sse(X: Points, labels: Labels, centers: Points) -> Vector:
    """Return each cluster's SSE about `centers`: exactly 0 if its points are identical."""
    sse = np.bincount(labels, squared_errors(X, labels, centers), len(centers))
    rounding_bounds = len(X) * MEAN_RTOL**2 * np.vecdot(centers, centers)
    for cluster in np.flatnonzero((sse > 0) & (sse <= rounding_bounds)):
        points = X[labels == cluster]
        sse[cluster] *= (points != points[0]).any()
    return sse


def mean_and_sse(X: Points) -> tuple[Vector, float]:
    """Return the mean of `X`, and the SSE about it: exactly 0 for identical points."""

    def sum_block(rows: slice) -> tuple[Vector, float]:
        return np.ones(len(X[rows])) @ X[rows], np.vdot(X[rows], X[rows])

    block_sums, block_squares = zip(*map_blocks(sum_block, *X.shape))
    mean, sum_of_squares = np.add.reduce(block_sums) / len(X), sum(block_squares)
    sse = sum_of_squares - len(X) * (mean @ mean)
    if not MIN_SSE_FRACTION * sum_of_squares < sse < np.inf:
        (sse,) = cluster_sse(X, np.zeros(len(X), dtype=np.intp), mean[None])
    return (mean if sse else X[0].astype(float)), float(sse)


class RunningSums:
    """The sum and the size of each of `k` clusters of `X`, updated incrementally.

    A call costs O(d) only for the points whose label differs from the previous call's.
    `labels` must not be modified after it is passed.
    """

    def __init__(self, X: Points, k: int) -> None:
        self.X, self.k = X, k
        self.labels: Labels | None = None
        block_totals = map_blocks(lambda rows: np.vdot(X[rows], X[rows]), *X.shape)
        self.sum_of_squares = float(sum(block_totals))

    def compute_means(self, labels: Labels, centers: Points) -> Points:
        """Return the mean of each cluster. An empty cluster keeps its row of `centers`."""
        self._update(labels)
        sizes = self.sizes[:, None]
        means = np.divide(self.sums, sizes, out=centers.astype(float), where=sizes > 0)
        return restore_exact_centers(self.X, labels, centers, means)

    def compute_sse(self, labels: Labels, centers: Points) -> float:
        """Return the SSE about `centers`, as the sum of |x|² - 2 x·c + |c|²."""
        self._update(labels)
        center_terms = np.vdot(centers, self.sizes[:, None] * centers - 2 * self.sums)
        sse = self.sum_of_squares + center_terms
        if not MIN_SSE_FRACTION * self.sum_of_squares < sse < np.inf:
            sse = squared_errors(self.X, labels, centers).sum()
        return float(sse)

    def _update(self, labels: Labels) -> None:
        previous_labels, self.labels = self.labels, labels
        if previous_labels is labels:
            return
        if previous_labels is None or not self._move_points(previous_labels, labels):
            self.sums = cluster_sums(self.X, labels, self.k)
            self.sizes = np.bincount(labels, minlength=self.k)

    def _move_points(self, previous_labels: Labels, labels: Labels) -> bool:
        """Update the sums for the relabelled points. Return False to recompute them."""
        changed = np.flatnonzero(labels != previous_labels)
        if len(changed) == 0:
            return True
        if len(changed) > len(labels) // 5:
            return False
        points = self.X.take(changed, axis=0)
        added, removed = labels[changed], previous_labels[changed]
        self.sums += cluster_sums(points, added, self.k)
        self.sums -= cluster_sums(points, removed, self.k)
        self.sizes += np.bincount(added, minlength=self.k)
        self.sizes -= np.bincount(removed, minlength=self.k)
        # Subtracting an outlier from a small sum leaves few correct digits.
        return bool(abs(points).max() <= 1e3 * abs(self.sums).max(axis=1).min())
