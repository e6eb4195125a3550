"""Radius search that prunes the leaves of a k-d tree by their bounding boxes."""

from collections.abc import Callable

import numpy as np
from scipy.spatial.distance import cdist

from .spatial_index import BLOCK_SIZE, DistanceFunction, SpatialIndex
from .types import Indices, Mask, Matrix, Points, Vector

RADIUS_MARGIN = 1 + 1e-9  # keeps a point at exactly the radius from being pruned
MAX_FILTER_FEATURES = 4  # with more, testing each candidate against a box prunes few
MIN_PRODUCT_SIZE = 50_000  # pairs times features from which a matrix product is faster


class KDTreeIndex(SpatialIndex):
    """The leaves of a k-d tree on `X`, with their bounding boxes.

    A distance `r` of the metric must equal the Minkowski distance `to_minkowski(r)`,
    of power `p`, between rows of `X`.
    """

    def __init__(
        self,
        compute_distances: DistanceFunction,
        X: Points,
        p: float = 2,
        to_minkowski: Callable[[float], float] = float,
    ) -> None:
        super().__init__(compute_distances, build_leaves(X, np.arange(len(X))))
        self.X, self.p, self.to_minkowski = X, p, to_minkowski
        boxes = np.array([compute_bounding_box(X[rows]) for rows in self.blocks])
        self.lower, self.upper = np.ascontiguousarray(boxes.transpose(1, 2, 0))

    def find_candidates(
        self, rows: Indices, radius: float, among: Mask | None = None
    ) -> Indices:
        box = compute_bounding_box(self.X[rows])
        radius = self.to_minkowski(radius) * RADIUS_MARGIN
        leaves = find_boxes_within(box, self.lower, self.upper, radius, self.p)
        candidates = self.collect_points(leaves, among)
        if self.X.shape[1] > MAX_FILTER_FEATURES:
            return candidates
        points = self.X.take(candidates, axis=0).T.copy()
        return candidates[find_boxes_within(box, points, points, radius, self.p)]

    def collect_points(self, leaves: Indices, among: Mask | None) -> Indices:
        """Return the points of `leaves` in `among`, or all of `among` if that is small."""
        # For 64 leaves or fewer, counting `among` costs more than it saves.
        if (
            among is not None
            and len(leaves) > 64
            and np.count_nonzero(among) < 16 * len(leaves)
        ):
            return np.flatnonzero(among)
        points = np.concatenate([self.blocks[leaf] for leaf in leaves.tolist()])
        return points if among is None else points[among[points]]

    def mask_neighbors(self, rows: Indices, columns: Indices, radius: float) -> Mask:
        if self.p != 2 or len(rows) * len(columns) * self.X.shape[1] < MIN_PRODUCT_SIZE:
            return super().mask_neighbors(rows, columns, radius)
        A, B = self.X.take(rows, axis=0), self.X.take(columns, axis=0)
        mask, ambiguous = estimate_neighbor_mask(A, B, self.to_minkowski(radius))
        if len(ambiguous):
            exact = super().mask_neighbors(rows, columns[ambiguous], radius)
            mask[:, ambiguous] = exact
        return mask


class EuclideanIndex(KDTreeIndex):
    """A k-d tree on `X` that compares squared distances with the squared radius.

    scikit-learn does the same, so a pair at exactly the radius is classified alike.
    """

    def __init__(self, X: Points) -> None:
        def compute_squared_distances(rows: Indices, columns: Indices) -> Matrix:
            return cdist(X.take(rows, axis=0), X.take(columns, axis=0), "sqeuclidean")

        super().__init__(compute_squared_distances, X)

    def reduce_radius(self, radius: float) -> float:
        return radius * radius

    def restore_distances(self, reduced: Vector) -> Vector:
        """Return square roots, rounded up so that a pair is within its own distance."""
        roots = np.sqrt(reduced)
        return np.where(roots * roots < reduced, np.nextafter(roots, np.inf), roots)


def build_leaves(X: Points, rows: Indices) -> list[Indices]:
    """Split `rows` recursively at the median of the widest feature."""
    if len(rows) <= BLOCK_SIZE:
        return [rows]
    sample = X[rows[:: len(rows) // 32]]  # about 32 evenly spaced rows
    feature = np.ptp(sample, axis=0).argmax()  # the largest max - min
    half = len(rows) // 2
    order = X[:, feature][rows].argpartition(half)  # the lower half first
    lower, upper = rows[order[:half]], rows[order[half:]]
    return build_leaves(X, lower) + build_leaves(X, upper)


def compute_bounding_box(points: Points) -> Points:
    """Return the minimum and the maximum of each feature of `points`, as two rows."""
    features = points.T.copy()  # reductions are fastest along contiguous rows
    return np.array([features.min(axis=1), features.max(axis=1)])


def find_boxes_within(
    box: Points, lower: Matrix, upper: Matrix, radius: float, p: float
) -> Indices:
    """Return the indices of the boxes that may be within `radius` of `box`.

    `lower` and `upper` hold one corner per column, and `p` is the Minkowski power.
    """
    offsets = np.maximum(lower - box[1, :, None], box[0, :, None] - upper)
    np.maximum(offsets, 0, out=offsets)
    if p == 2:
        squared_distances = np.einsum("ij,ij->j", offsets, offsets)
        return np.flatnonzero(squared_distances <= radius * radius)
    # The largest offset is a lower bound on every Minkowski distance.
    bounds = offsets.sum(axis=0) if p == 1 else offsets.max(axis=0)
    return np.flatnonzero(bounds <= radius)


def estimate_neighbor_mask(A: Points, B: Points, radius: float) -> tuple[Mask, Indices]:
    """Return the mask |a - b| <= `radius` in float32, and its ambiguous columns.

    It expands |a - b|² into |a|² - 2 a·b + |b|², with `A[0]` as the origin and `radius`
    as the unit. `margin` bounds the rounding error of a pair about one radius apart.
    """
    d = A.shape[1]
    left, right = (np.ones((len(points), d + 2), np.float32) for points in (A, B))
    with np.errstate(all="ignore"):  # overflow is detected below
        for factor, points, norm_column in ((left, A, d), (right, B, d + 1)):
            scaled = factor[:, :d]
            np.divide(points - A[0], radius, out=scaled, casting="same_kind")
            factor[:, norm_column] = np.einsum("ij,ij->i", scaled, scaled)
        margin = (d + 8) * 2.0**-24 * (2 * np.sqrt(left[:, d].max()) + 1) ** 2
    if not (margin < 1e20 and right[:, -1].max() < 1e30):
        return np.empty((len(A), len(B)), bool), np.arange(len(B))
    left[:, :d] *= -2
    squared_distances = left @ right.T
    mask = squared_distances <= 1 + margin
    # A margin of 0.1 or more confirms no pair, but still excludes the distant ones.
    ambiguous = mask != (squared_distances <= 1 - margin) if margin < 0.1 else mask
    return mask, np.flatnonzero(ambiguous.any(axis=0))
