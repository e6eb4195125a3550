"""Out-of-sample extension of a clustering by the nearest neighbour."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist

from tutorlib.algorithms.distances import euclidean
from tutorlib.checks.compare import as_labels, expect_close
from tutorlib.checks.exercise import Aspect, Exercise, Mistake, Trial
from tutorlib.checks.pictures import get_incorrect_rows, points
from tutorlib.datasets import shapes
from tutorlib.i18n import N_, _
from tutorlib.numerics.neighbors import query_nearest_neighbors
from tutorlib.numerics.types import NOISE, Labels, Rng
from tutorlib.viz.frames import Panel

from ._shared import extend_labels


def subsample_shape(rng: Rng, shape: tuple[np.ndarray, np.ndarray], size: int) -> Any:
    X, labels = shape
    rows = rng.permutation(len(X))[:size]
    return X, rows, labels[rows]


def generate_ordinary_cases(rng: Rng) -> Iterator[Any]:
    yield subsample_shape(rng, shapes.blobs(8, 2, 0.6, 2, rng), 4)
    X, labels = shapes.blobs(60, 4, 2, 3, rng)
    yield subsample_shape(rng, (1e10 * X, labels), 20)
    X, labels = shapes.rings(120, 2, 0.07, rng)
    yield subsample_shape(rng, (1e-9 * X, labels), 50)
    # Integers in one column. No two differences of powers of 2 are equal.
    yield subsample_shape(rng, (2 ** rng.permutation(20)[:, None], np.arange(20)), 12)


def generate_noise_cases(rng: Rng) -> Iterator[Any]:
    X, rows, labels = subsample_shape(rng, shapes.moons(50, 0.06, rng), 20)
    yield X, rows, np.where(np.arange(20) % 5, labels + 300, NOISE)


def generate_large_cases(rng: Rng) -> Iterator[Any]:
    # The row count is prime, so that any batch size leaves a remainder.
    yield subsample_shape(rng, shapes.moons(3067, 0.15, rng), 260)


def label_by_nearest_mean(X: Any, rows: Any, labels: Labels) -> Labels:
    label_values = np.unique(labels)
    means = np.array([X[rows][labels == name].mean(axis=0) for name in label_values])
    return label_values[euclidean(X, means).argmin(axis=1)]


def draw_extension(trial: Trial) -> list[Panel]:
    X, marked = trial.args[0], get_incorrect_rows(trial)
    return [
        points(X, trial.expected, marked=marked, title=_("Expected")),
        points(X, trial.result, marked=marked, title=_("Yours")),
    ]


def predict_without_noise(trial: Trial, sample_keeps_labels: bool) -> Labels:
    X, rows, labels = trial.args
    result = extend_labels(X, rows[labels != NOISE], labels[labels != NOISE])
    if sample_keeps_labels:
        result[rows] = labels
    return result


def skip_own_row(X: Any, rows: Any, labels: Labels) -> Labels:
    distances, nearest = query_nearest_neighbors(X[rows], X, 2)
    return labels[np.where(distances[:, 0] > 0, *nearest.T)]


EXERCISE = Exercise(
    "hw07.extend",
    "X, rows, labels",
    kind="build",
    section="7.2",
    aspects=[
        Aspect(N_("Ordinary data"), generate_ordinary_cases, 2),
        Aspect(N_("Noise in the sample"), generate_noise_cases),
        Aspect(N_("Thousands of rows"), generate_large_cases),
    ],
    reference=extend_labels,
    judge=lambda t: expect_close(as_labels(t.result, len(t.args[0])), t.expected),
    mistakes=[
        Mistake(
            "positions",
            N_("indices in place of labels"),
            N_("You found the nearest sampled point. Now look up its label."),
            lambda X, rows, labels: extend_labels(X, rows, np.arange(len(rows))),
        ),
        Mistake(
            "nearest_mean",
            N_("the nearest centre"),
            N_(
                "Centres represent only convex clusters: two concentric rings have the "
                "same centre. Use the nearest sampled point."
            ),
            label_by_nearest_mean,
        ),
        Mistake(
            "noise_excluded",
            N_("sampled noise points are left out"),
            N_("-1 is extended like any other label."),
            predicts=(
                lambda t: predict_without_noise(t, True),
                lambda t: predict_without_noise(t, False),
            ),
        ),
        Mistake(
            "sample_sorted",
            N_("the sample is taken in the table's order"),
            N_(
                "A mask, a set or a sort loses the order of `rows`, which is the "
                "order of `labels`."
            ),
            lambda X, rows, labels: extend_labels(X, np.sort(rows), labels),
        ),
        Mistake(
            "row_indices",
            N_("row indices in place of labels"),
            N_("You found the nearest sampled point. Now look up its label."),
            lambda X, rows, labels: extend_labels(X, rows, rows),
        ),
        Mistake(
            "renumbered",
            N_("the labels are renumbered"),
            N_("Keep the label numbers as they are, -1 included."),
            lambda X, rows, labels: extend_labels(
                X, rows, np.unique(labels, return_inverse=True)[1]
            ),
        ),
        Mistake(
            "own_row_skipped",
            N_("a sampled point is not its own nearest"),
            N_("It is at distance 0 from itself, so it keeps its label."),
            skip_own_row,
        ),
        Mistake(
            "manhattan",
            N_("the Manhattan distance"),
            N_(
                "Distances are Euclidean here: add the squared differences, and only then "
                "take the root."
            ),
            lambda X, rows, labels: labels[
                cdist(X, X[rows], "cityblock").argmin(axis=1)
            ],
        ),
    ],
    banned=["tutorlib.numerics.neighbors", "sklearn.neighbors"],
    picture=draw_extension,
)
