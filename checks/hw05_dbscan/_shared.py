"""What several exercises of homework 5 use: references, inputs, judges and mistakes."""

from collections.abc import Callable, Iterator
from itertools import takewhile
from typing import Any

import numpy as np

from tutorlib.algorithms.dbscan import Finished, Reached, Step, dbscan
from tutorlib.algorithms.distances import euclidean
from tutorlib.checks.compare import as_indices, as_labels, match_labels
from tutorlib.checks.exercise import Case, Trial, Wrong
from tutorlib.checks.pictures import points
from tutorlib.checks.scaling import vary_scale
from tutorlib.i18n import _
from tutorlib.numerics.kd_tree import KDTreeIndex
from tutorlib.numerics.types import NOISE, Indices, Labels, Mask, Points, Rng
from tutorlib.viz.frames import Panel

BANNED = ["tutorlib", "sklearn", "scipy.cluster"]
STRICT_FACTOR = 1 - 1e-9  # multiplying eps by it turns <= into <
POINT_TYPES = ["core", "border", "noise"]
MIN_RECALL = 0.9  # the fraction of each true cluster that must share a label

# References. Later exercises receive them in place of the student's earlier answers.


def iterate_steps(X: Any, eps: float, min_samples: int) -> Iterator[Step]:
    """Run DBSCAN with unsquared distances, as the statement and students compare them."""
    X = np.asarray(X, dtype=float)
    index = KDTreeIndex(lambda rows, columns: euclidean(X[rows], X[columns]), X)
    return dbscan(X, eps, min_samples, index)


def run_dbscan(X: Any, eps: float, min_samples: int) -> Finished:
    *_steps, result = iterate_steps(X, eps, min_samples)
    assert isinstance(result, Finished)
    return result


def find_neighbors(X: Any, row: int, eps: float) -> Indices:
    X = np.asarray(X, dtype=float)
    return np.flatnonzero(euclidean(X[[row]], X)[0] <= eps)


def classify_points(X: Any, eps: float, min_samples: int) -> list[str]:
    result = run_dbscan(X, eps, min_samples)
    conditions = [result.core, result.labels != NOISE]
    return np.select(conditions, POINT_TYPES[:2], POINT_TYPES[2]).tolist()


def list_levels(X: Any, start: int, eps: float, min_samples: int) -> list[list[int]]:
    """Return the levels of the search from `start`, by rotating it to the first row."""
    order = np.roll(np.arange(len(X)), -start)
    _started, *steps = iterate_steps(np.asarray(X)[order], eps, min_samples)
    levels: Any = takewhile(lambda step: isinstance(step, Reached), steps)
    return [
        [start],
        *(sorted(order[s.points].tolist()) for s in levels if len(s.points)),
    ]


def compute_labels(X: Any, eps: float, min_samples: int) -> Labels:
    return run_dbscan(X, eps, min_samples).labels


def select_blocks(count: int) -> dict[str, Callable[..., Any]]:
    """Return the references of the first `count` exercises, by function name."""
    names = ["neighbors", "point_kinds", "waves", "dbscan"][:count]
    references: list[Any] = [
        find_neighbors,
        classify_points,
        list_levels,
        compute_labels,
    ]
    return dict(zip(names, references))


# Inputs


def generate_blobs(rng: Rng, n: int, d: int = 2) -> Points:
    """Return coordinates in tenths, so that no distance equals an eps ending in 0.05."""
    centers = rng.uniform(0, 25, (max(n // 20, 1), d))
    return rng.normal(centers[np.arange(n) % len(centers)], 2).round(1)


def scale_and_shift(
    rng: Rng, X: Any, eps: int, min_samples: int
) -> tuple[Any, int, int]:
    """Transform the integers `X` and `eps` by integers, which keeps every tie exact."""
    scale = int(rng.integers(2, 5))
    return scale * np.array(X) + rng.integers(9), scale * eps, min_samples


def generate_ordinary_cases(rng: Rng) -> Iterator[Any]:
    """No squared distance equals these radii either, so rounding hides no mistake."""
    for n, d, eps, min_samples in (9, 2, 2.15, 3), (60, 2, 1.55, 5), (100, 3, 2.55, 6):
        yield generate_blobs(rng, n, d), eps, min_samples


def generate_tie_cases(rng: Rng) -> Iterator[Any]:
    yield scale_and_shift(rng, [[0, 0], [3, 4], [6, 8]], 5, 3)
    yield scale_and_shift(rng, rng.integers(9, size=(50, 2)), 1, 4)
    for X, eps in vary_scale([[0, 0], [3, 4], [6, 8], [12, 8], [30, 0]], 5):
        yield X, eps, 3


def generate_border_cases(rng: Rng) -> Iterator[Any]:
    """Yield a border point in row 0, one shared by two clusters, a line, and blobs."""
    yield scale_and_shift(rng, [[2], [4], [5], [6], [7], [0]], 2, 4)
    yield scale_and_shift(
        rng, [[0], [1], [2], [3], [13], [23], [24], [25], [26]], 10, 4
    )
    yield scale_and_shift(rng, np.arange(7)[:, None], 1, 4)
    yield generate_blobs(rng, 60), 1.35, 5
    # Row 0 is core only if its duplicates count.
    yield scale_and_shift(rng, [[0], [0], [0], [2], [4], [9]], 3, 4)
    yield scale_and_shift(rng, [[9], [0], [1], [5]], 1, 1)  # isolated, yet core
    yield scale_and_shift(
        rng, [[2], [0], [4], [9], [20], [30]], 2, 3
    )  # only row 0 is core
    for min_samples in 6, 7:  # identical points: all core, then all noise
        yield scale_and_shift(rng, [[-9]] * 6, 1, min_samples)


def generate_many_pairs(rng: Rng) -> Points:
    """Return more pairs than int8 can number, each 1 apart and 9 from the next."""
    return rng.permutation(np.add.outer(10.0 * np.arange(130), [0, 1]).reshape(-1, 1))


def shuffle_and_rescale(
    rng: Rng, X: Points, truth: Labels, exponent: int, *args: Any
) -> Case:
    """Return a case of `X` in random order, in a unit of about 10 ** `exponent`."""
    order, unit = rng.permutation(len(X)), rng.uniform(1, 9) * 10.0**exponent
    return Case(unit * X[order], *args, truth=truth[order])


# Judging


def as_sequence(value: Any, message: str) -> list[Any]:
    """Return `value` as a list, or raise `Wrong(message)` if it is not a sequence."""
    if isinstance(value, np.ndarray):
        value = value.tolist()
    if not isinstance(value, list | tuple):
        raise Wrong(message)
    return list(value)


def as_sorted_rows(value: Any, n_rows: int) -> list[int]:
    return sorted(as_indices(value, n_rows).tolist())


def have_same_rows(rows: Any, other: Any) -> bool:
    return sorted(rows) == sorted(other)


def find_mislabeled(value: Any, X: Any, eps: float, expected: Finished) -> Mask:
    """Mark the incorrect labels. A border point may join any cluster that reaches it."""
    labels, core = as_labels(value, len(X)), expected.core
    is_wrong = (labels == NOISE) != (expected.labels == NOISE)
    core_labels = expected.labels[core]
    is_wrong[core] |= match_labels(labels[core], core_labels) != core_labels
    for row in np.flatnonzero(~core & (expected.labels != NOISE)).tolist():
        neighbors = find_neighbors(X, row, eps)
        is_wrong[row] |= labels[row] not in labels[neighbors[core[neighbors]]]
    return is_wrong


def expect_clusters(value: Any, X: Any, eps: float, expected: Finished) -> None:
    """Raise `Wrong` unless the labels `value` are a valid DBSCAN result for `expected`."""
    rows = np.flatnonzero(find_mislabeled(value, X, eps, expected))
    if not len(rows):
        return
    if expected.core[rows[0]]:
        message = _("Row {row} is a core point, and is not with the right points.")
    elif expected.labels[rows[0]] == NOISE:
        message = _("Row {row} should be noise: no core point is within eps of it.")
    else:
        message = _("Row {row} is a border point, and should join a core neighbour.")
    raise Wrong(message.format(row=rows[0]), rows)


def find_majority_labels(labels: Labels, truth: Labels) -> list[tuple[int, float]]:
    """Return the most frequent of `labels` in each true cluster, and its fraction."""
    majorities: list[tuple[int, float]] = []
    for cluster in range(truth.max() + 1):
        values, counts = np.unique(labels[truth == cluster], return_counts=True)
        majorities.append((int(values[counts.argmax()]), counts.max() / counts.sum()))
    return majorities


def has_split_cluster(labels: Labels, truth: Labels) -> bool:
    majorities = find_majority_labels(labels, truth)
    return any(label == NOISE or recall < MIN_RECALL for label, recall in majorities)


def has_merged_clusters(labels: Labels, truth: Labels) -> bool:
    majorities = find_majority_labels(labels, truth)
    clusters = [label for label, _recall in majorities if label != NOISE]
    return len(set(clusters)) < len(clusters)


def expect_recovered(labels: Labels, truth: Labels) -> None:
    """Raise `Wrong` unless each cluster of `truth` has its own majority in `labels`."""
    rows = np.flatnonzero((match_labels(labels, truth) != truth) & (truth != NOISE))
    if has_merged_clusters(labels, truth):
        raise Wrong(_("Two of the true clusters have been merged."), rows)
    if has_split_cluster(labels, truth):
        message = _(
            "A true cluster is split or is noise. {share:.0%} of it must stay together."
        )
        raise Wrong(message.format(share=MIN_RECALL), rows)


def draw_beside_truth(trial: Trial, labels: Labels) -> list[Panel]:
    X, truth = trial.args[0], trial.truth
    return [
        points(X, truth, title=_("Expected")),
        points(X, match_labels(labels, truth), title=_("Yours")),
    ]
