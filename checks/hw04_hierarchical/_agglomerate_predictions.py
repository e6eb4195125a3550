"""The results that the known mistakes of `agglomerate` give."""

from collections.abc import Callable
from itertools import product
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist, pdist

from tutorlib.checks.compare import as_array, results_match
from tutorlib.checks.exercise import Trial
from tutorlib.numerics.types import Matrix, Points, Vector

from ._shared import (
    build_tree,
    build_tree_from_distances,
    find_closest_pair,
    has_duplicates,
    sort_ids,
    update_average,
    update_ward,
)

# Where a distance matrix keeps the merged cluster: in a new last row, or in the first or
# second of the two old rows; and whether the unused rows are deleted.
LAYOUTS = [("last", True), *product(("first", "second"), (True, False))]


def read_heights(Z: Any) -> Vector:
    return as_array(Z, (None, 4))[:, 2]


def skips_zero_distances(trial: Trial) -> bool:
    if has_duplicates(trial.args[0]):
        return bool(read_heights(trial.result)[0] > 0)
    return trial.ok


def is_same_tree(Z: Any, other: Any) -> bool:
    """Compare two linkage matrices; only by their heights if `other` has tied heights."""
    heights = read_heights(other)
    if len(np.unique(heights.round(9))) < len(heights):
        return results_match(read_heights(Z), heights)
    return results_match([*map(sort_ids, Z)], [*map(sort_ids, other)])


def transform_ward_heights(
    X: Points, method: str, transform: Callable[[Vector], Vector]
) -> Matrix:
    Z = build_tree(X, method)
    if method == "ward":
        Z[:, 2] = transform(Z[:, 2])
    return Z


def build_from_squared_distances(X: Points, method: str) -> Matrix:
    return build_tree_from_distances(pdist(X) ** (2 if method == "ward" else 1), method)


def build_with_size_fault(X: Points, method: str, is_early: bool) -> list[list[float]]:
    """Update the size of s before the distances if `is_early`, and otherwise never."""
    D, ids, sizes, Z = cdist(X, X), list(range(len(X))), np.ones(len(X)), []
    while len(D) > 1:
        s, t = find_closest_pair(D)
        Z.append([ids[s], ids[t], D[s, t], sizes[s] + sizes[t]])
        sizes[s] += sizes[t] * is_early
        if method == "ward":
            row = update_ward(D[s], D[t], D[s, t], sizes[s], sizes[t], sizes)
        else:
            row = update_average(D[s], D[t], sizes[s], sizes[t])
        D[s] = D[:, s] = row
        D[s, s], ids[s] = 0, len(X) + len(Z) - 1
        D, sizes = np.delete(np.delete(D, t, 0), t, 1), np.delete(sizes, t)
        del ids[t]
    return Z


def predict_row_numbers(trial: Trial, layout: tuple[str, bool]) -> Matrix:
    """Return the expected tree, with each id replaced by its row under `layout`."""
    (position, deletes_rows), Z = layout, trial.expected.copy()
    ids = list(range(len(Z) + 1))
    for new_id, merge in enumerate(Z, len(ids)):
        merge[:2] = s, t = sorted(ids.index(old_id) for old_id in merge[:2])
        ids[s] = ids[t] = -1
        if position == "last":
            ids.append(new_id)
        else:
            ids[s if position == "first" else t] = new_id
        if deletes_rows:
            ids = [each for each in ids if each >= 0]
    return Z
