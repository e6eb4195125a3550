"""Distances from many points to a few centres, and the search for the smallest."""

import numpy as np
from scipy.spatial.distance import cdist

from .chunking import map_blocks
from .types import Indices, Labels, Matrix, Points, Vector

RTOL = 1e-7  # bounds the relative error of `center_distances`, with a wide margin


def center_distances(centers: Points, X: Points, metric: str = "sqeuclidean") -> Matrix:
    """Return the `metric` distances: a row for each centre, a column for each row of `X`.

    The smallest value of each column is in the same row as in `cdist`'s result.
    """
    k, n_features = centers.shape
    is_product_faster = k * (n_features - 9) > 50 and k * X.size > 100_000
    if metric != "sqeuclidean" or not is_product_faster:
        return cdist(centers, X, metric)

    # |x - c|² = |x|² - 2 x·c + |c|², which is one matrix product.
    X, centers = np.asarray(X, dtype=float), np.asarray(centers, dtype=float)
    squared_norms = np.vecdot(X, X)
    distances = (-2 * centers) @ X.T
    distances += np.vecdot(centers, centers)[:, None]
    distances += squared_norms

    # Recompute the columns in which the terms cancel, or two centres almost tie.
    smallest = distances.min(axis=0)
    is_inexact = smallest <= 1e-4 * squared_norms
    is_near_smallest = distances <= smallest + RTOL * abs(smallest)
    if np.count_nonzero(is_near_smallest) > len(X):
        is_inexact |= is_near_smallest.sum(axis=0) > 1
    if is_inexact.any():
        distances[:, is_inexact] = cdist(centers, X[is_inexact], metric)
    return distances


def argmin_and_min(matrix: Matrix) -> tuple[Labels, Vector]:
    """Return the first row index and the value of each column's minimum in `matrix`."""
    (row_count, column_count), minima = matrix.shape, np.minimum.reduce(matrix)
    if row_count == 2:
        return (matrix[1] < matrix[0]).astype(np.intp), minima
    if column_count < 500 or row_count > 255:
        return matrix.argmin(axis=0), minima
    # argmin visits one column at a time; reducing rows of bytes is several times faster.
    ranks = np.arange(row_count - 1, -1, -1, dtype=np.uint8)[:, None]
    top_ranks = np.maximum.reduce((matrix == minima).view(np.uint8) * ranks)
    return (row_count - 1 - top_ranks).astype(np.intp), minima


def nearest_with_margin(
    X: Points, indices: Indices, centers: Points
) -> tuple[Labels, Vector]:
    """Return the nearest of `centers` and the margin, for the rows `indices` of `X`.

    The margin is the distance to the second nearest centre minus that to the nearest.
    It is rounded down, so a positive margin rules out a tie. `indices` must be sorted
    and distinct.
    """
    labels, margins = np.empty(len(indices), dtype=np.intp), np.empty(len(indices))

    def process_block(block: slice) -> None:
        points = X[block] if len(indices) == len(X) else X.take(indices[block], axis=0)
        distances = center_distances(centers, points)
        nearest, smallest = argmin_and_min(distances)
        if len(centers) == 2:
            second_smallest = np.maximum(*distances)
        else:
            distances.ravel()[nearest * len(points) + np.arange(len(points))] = np.inf
            second_smallest = np.minimum.reduce(distances)
        labels[block] = nearest
        margins[block] = (1 - RTOL) * np.sqrt(second_smallest) - np.sqrt(smallest)

    map_blocks(process_block, len(indices), len(centers) + X.shape[1] // 2 + 2)
    return labels, margins
