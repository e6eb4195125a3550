"""Reference trees, input points and pictures that several exercises use."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy.spatial.distance import pdist

from tutorlib.algorithms import agnes
from tutorlib.algorithms.trees import compute_leaf_order
from tutorlib.checks.compare import as_array, as_labels, results_match
from tutorlib.checks.exercise import Trial
from tutorlib.checks.pictures import get_incorrect_rows, points
from tutorlib.i18n import _
from tutorlib.numerics.types import Indices, Matrix, Points, Rng, Vector
from tutorlib.viz.frames import Panel
from tutorlib.viz.marks import ACCENT, Curve, Dots

type Arguments = Iterator[tuple[Any, ...]]

BANNED = ("tutorlib", "sklearn", "scipy.cluster")
MAX_NUMBERED_LEAVES = 15


def build_tree_from_distances(distances: Vector, method: str) -> Matrix:
    """Return the linkage matrix of the condensed `distances`, by the linkage `method`."""
    return agnes.build_linkage_matrix(agnes.agnes(distances, agnes.LINKAGES[method]))


def build_tree(X: Points, method: str) -> Matrix:
    """Return the linkage matrix of the rows of `X`, by the linkage `method`."""
    return build_tree_from_distances(pdist(X), method)


def find_closest_pair(D: Matrix) -> tuple[int, int]:
    """The reference of `closest_pair`."""
    rows, columns = np.triu_indices(len(D), 1)
    index = D[rows, columns].argmin()
    return int(rows[index]), int(columns[index])


def update_average(d_sv: Vector, d_tv: Vector, n_s: float, n_t: float) -> Vector:
    """The reference of `average_update`."""
    return agnes.average(d_sv, d_tv, 0, n_s, n_t, np.ones(len(d_sv)))


def update_ward(
    d_sv: Vector, d_tv: Vector, d_st: float, n_s: float, n_t: float, n_v: Vector
) -> Vector:
    """The reference of `ward_update`."""
    return np.sqrt(agnes.ward(d_sv**2, d_tv**2, d_st**2, n_s, n_t, n_v))


def sample_points(rng: Rng, n: int, d: int = 2) -> Points:
    """Return `n` points with `d` features and no tied distances; few have one decimal."""
    while True:
        X = rng.uniform(0, 10, (n, d)).round(1 if n < 8 else 4)
        if np.diff(np.sort(pdist(X)), prepend=0).min() > 1e-7:
            return X


def add_duplicates(rng: Rng, X: Points, count: int) -> Points:
    """Return the rows of `X`, shuffled, with the first `count` duplicated."""
    return rng.permutation(np.vstack([X, X[:count]]))


def has_duplicates(X: Points) -> bool:
    return not pdist(X).all()


def sample_update(rng: Rng, n_s: int, n_t: int, other_count: int) -> tuple[Any, ...]:
    """Return arguments of `update_ward`, from real clusters of which s and t are closest."""
    sizes = np.r_[n_s, n_t, rng.integers(1, 3 * n_s, other_count)]
    means = np.r_[0, rng.uniform(0.2, 0.5), rng.uniform(3, 9, other_count)]
    factors = 2 * np.outer(sizes, sizes) / np.add.outer(sizes, sizes)
    heights = (np.sqrt(factors) * abs(means[:, None] - means)).round(2)
    return heights[0, 2:], heights[1, 2:], float(heights[0, 1]), n_s, n_t, sizes[2:]


def generate_equal_sizes(rng: Rng) -> Arguments:
    return (sample_update(rng, n, n, count) for n, count in [(1, 1), (3, 5)])


def generate_unequal_sizes(rng: Rng) -> Arguments:
    for sizes in (2, 1, 1), (3, 8, 4), (20, 5, 9):
        yield sample_update(rng, *sizes)
    d_sv, _d_tv, *rest = sample_update(rng, 2, 5, 3)  # then with integer distances
    yield np.ceil(d_sv).astype(int), np.ceil(d_sv).astype(int) + 1, *rest
    # Here s, t and the first other cluster coincide.
    d_sv, _d_tv, _d_st, *rest = sample_update(rng, 1, 300, 3)
    d_sv[0] = 0
    yield d_sv, d_sv.copy(), 0.0, *rest
    d_sv, d_tv, _d_st, *rest = sample_update(rng, 4, 3, 3)
    yield d_sv / 1024, d_tv / 1024, 0.0, *rest


def sort_ids(row: Any) -> list[Any]:
    """Return `row` of a linkage matrix with its smaller id first."""
    return [*sorted(row[:2]), *row[2:]]


def is_same_merge(row: Any, other: Any) -> bool:
    return results_match(sort_ids(row), sort_ids(other))


def draw_merges(
    rows: Any, leaf_order: Indices, marked_row: int = -1, title: str = ""
) -> Panel:
    """Draw `rows` of a linkage matrix over `leaf_order`, up to the first invalid id."""
    n = len(leaf_order)
    node_xy = {int(point): (float(x), 0.0) for x, point in enumerate(leaf_order)}
    marks: list[Any] = [Dots(list(node_xy.values()), size=0.6)]
    Z = as_array(rows, (None, 4), finite=False)
    marked_row %= len(Z)
    for row, (left, right, height, _size) in enumerate(Z.tolist()):
        if left not in node_xy or right not in node_xy:
            break
        (left_x, _left_y), (right_x, _right_y) = node_xy[left], node_xy[right]
        path = [node_xy[left], (left_x, height), (right_x, height), node_xy[right]]
        marks.append(Curve(path, color=ACCENT if row == marked_row else 0))
        node_xy[n + row] = (left_x + right_x) / 2, height
    values = ", ".join(f"{value:.4g}" for value in Z[marked_row])
    xlabel = _("Row {row} of Z: [{values}]").format(row=marked_row, values=values)
    ticks = dict(enumerate(map(str, leaf_order))) if n <= MAX_NUMBERED_LEAVES else {}
    return Panel(marks, title=title, xlabel=xlabel, ylabel=_("Height"), xticks=ticks)


def draw_history(trial: Trial, rows: Any) -> Panel:
    """Draw `rows` of a linkage matrix over the leaves of the expected tree."""
    return draw_merges(rows, compute_leaf_order(trial.expected))


def draw_labels(X: Points, trial: Trial) -> list[Panel]:
    """Draw `X`, coloured by the labels that `trial` returned."""
    labels = np.unique(as_labels(trial.result, len(X)), return_inverse=True)[1]
    return [points(X, labels, marked=get_incorrect_rows(trial), title=_("Yours"))]
