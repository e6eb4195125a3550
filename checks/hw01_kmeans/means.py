"""The update step of Lloyd's algorithm."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from tutorlib.checks.compare import as_array, is_close
from tutorlib.checks.exercise import Aspect, Exercise, Mistake, Trial
from tutorlib.checks.pictures import centers_picture
from tutorlib.checks.predictions import select_match
from tutorlib.checks.scaling import generate_rescaled
from tutorlib.i18n import N_
from tutorlib.numerics.types import Points, Rng
from tutorlib.viz.frames import Panel

from . import _shared as reference
from ._shared import BANNED, as_floats, sample_points


def generate_clusters(rng: Rng) -> Iterator[Any]:
    for n, k, d in (5, 2, 2), (60, 5, 2), (30, 3, 4):
        X = sample_points(rng, n, d) + 5 * np.arange(d)
        labels = X[:, 0].argsort().argsort() * k // n
        yield X, labels, sample_points(rng, k, d) + 5 * np.arange(d)


def generate_ordinary_cases(rng: Rng) -> Iterator[Any]:
    yield from generate_clusters(rng)
    # Cluster 1 is row 0 alone, cluster 0 has the mean (0, 0), and cluster 2 a duplicate.
    X = np.array([[4, 0], [-1, 2], [6, 5], [1, -2], [6, 5], [9, 7]]) * rng.uniform(1, 2)
    labels, centers = np.array([1, 0, 2, 0, 2, 2]), sample_points(rng, 3) + 1
    yield X, labels, centers
    yield from ((A, labels, old) for A, old in generate_rescaled(X, centers))
    yield sample_points(rng, 260, 1), np.zeros(260, dtype=int), centers[:1, :1]
    yield sample_points(rng, 12), rng.permutation(12), sample_points(rng, 12)


def generate_integer_clusters(rng: Rng) -> Iterator[Any]:
    for X, labels, centers in generate_clusters(rng):
        X = X.astype(int)
        # At least one mean must be fractional.
        X[0, 0] += X[labels == labels[0], 0].mean() % 1 == 0
        yield X, labels, centers.astype(int)


def generate_empty_cluster(rng: Rng) -> Iterator[Any]:
    for (X, labels, centers), empty in zip(generate_clusters(rng), (1, 5, 0)):
        unused_center = centers.mean(axis=0).round(1) + 2
        yield (
            X,
            labels + (labels >= empty),
            np.insert(centers, empty, unused_center, axis=0),
        )
    # Several empty clusters, with integer points and fractional centres.
    yield (
        rng.integers(9, size=(3, 2)),
        np.array([3, 1, 3]),
        sample_points(rng, 6) + 0.05,
    )


def draw_centers(trial: Trial) -> list[Panel]:
    return centers_picture(trial.args[0], trial.expected, trial.result, trial.args[1])


def update_from_zeros(X: Any, labels: Any, centers: Any) -> Points:
    return reference.means(X, labels, np.zeros(centers.shape))


def predict_overall_means(trial: Trial) -> Any:
    """Predict the mean of all of a cluster's values as its centre, truncated or not."""
    _X, labels, centers = trial.args
    used = np.unique(labels)
    actual = as_array(trial.result, finite=False).reshape(len(centers), -1)[used]
    means = trial.expected.mean(axis=1, keepdims=True)[used]
    matches = is_close(actual, means) | (actual == np.trunc(means))
    return select_match(trial, [trial.result] if matches.all() else [])


def update_in_place(X: Any, labels: Any, centers: Any) -> Points:
    updated = np.asarray(centers, dtype=float)
    updated[:] = reference.means(X, labels, centers)
    return updated


def update_without_copy(X: Any, labels: Any, centers: Any) -> Points:
    centers[:] = reference.means(X, labels, centers)
    return centers


def make_update(summarize: Callable[[Points], Any]) -> Callable[..., Points]:
    """Return an update step that moves each centre to `summarize(cluster)`."""
    return lambda X, labels, centers: as_floats(
        [summarize(X[labels == j]) if j in labels else c for j, c in enumerate(centers)]
    )


EXERCISE = Exercise(
    "hw01.means",
    "X, labels, centers",
    kind="build",
    section="1.1",
    aspects=[
        Aspect(N_("Ordinary data"), generate_ordinary_cases, 2),
        Aspect(N_("Integer input"), generate_integer_clusters),
        Aspect(N_("An empty cluster"), generate_empty_cluster),
    ],
    reference=reference.means,
    mistakes=[
        Mistake(
            "no_axis",
            N_("one mean for all the features"),
            N_(
                "A plain `.mean()` averages all the numbers of a cluster, across its "
                "features too. `.mean(axis=0)` gives one mean for each feature."
            ),
            predicts=predict_overall_means,
        ),
        Mistake(
            "no_copy",
            N_("the means written into `centers` itself"),
            N_(
                "`new = centers` makes no copy, so the caller loses the old centres. "
                "Start from `centers.astype(float)`."
            ),
            update_without_copy,
            mutates_input=True,
        ),
        Mistake(
            "no_float_copy",
            N_("the means written into `centers` when it holds floats"),
            N_(
                "`np.asarray` copies only if the type changes. "
                "`centers.astype(float)` always does."
            ),
            update_in_place,
            mutates_input=True,
        ),
        Mistake(
            "in_place",
            N_("the argument `centers` changed"),
            N_(
                "The caller needs the old centres to tell whether they moved. An "
                "assignment such as `new = centers` makes no copy; `centers.astype(float)`"
                " does."
            ),
            shows=lambda trial: 2 in trial.modified,
            mutates_input=True,
        ),
        Mistake(
            "integer_means",
            N_("means stored in an integer array"),
            N_(
                "A copy of an integer array is an integer array, which stores 2.5 as 2. "
                "Start from `centers.astype(float)`."
            ),
            lambda X, labels, old: reference.means(X, labels, old).astype(old.dtype),
        ),
        Mistake(
            "nan_center",
            N_("the mean of an empty cluster"),
            N_(
                "The mean of no points is 0 / 0, and a centre at NaN corrupts every later "
                "iteration. Update a centre only if its cluster has points."
            ),
            lambda X, labels, old: reference.means(X, labels, old * np.nan),
            section="1.3",
        ),
        Mistake(
            "dropped",
            N_("an empty cluster's centre left out"),
            N_(
                "Row j must stay centre j, even if no point has that label. Start from "
                "a copy of the old centres."
            ),
            lambda X, labels, old: reference.means(X, labels, old)[np.unique(labels)],
            section="1.3",
        ),
        Mistake(
            "to_the_origin",
            N_("an empty cluster's centre sent to the origin"),
            N_("An empty cluster keeps its old centre. Check what its row holds."),
            update_from_zeros,
            section="1.3",
        ),
        Mistake(
            "sums",
            N_("sums in place of means"),
            N_("Divide each sum by the number of points in its cluster."),
            make_update(lambda cluster: cluster.sum(axis=0)),
        ),
        Mistake(
            "medians",
            N_("medians in place of means"),
            N_("That is K-Medians. The mean is what minimises the SSE."),
            make_update(lambda cluster: np.median(cluster, axis=0)),
        ),
        Mistake(
            "last_skipped",
            N_("the last cluster never updated"),
            N_(
                "`range(labels.max())` stops before the largest label. Loop over "
                "every centre."
            ),
            lambda X, labels, old: reference.means(
                X[rows := labels < labels.max()], labels[rows], old
            ),
        ),
        Mistake(
            "reassigned",
            N_("the points assigned again"),
            N_(
                "Use the `labels` that are passed in: they need not be those of the "
                "nearest centres."
            ),
            lambda X, labels, old: reference.means(X, reference.nearest(X, old), old),
        ),
    ],
    banned=BANNED,
    picture=draw_centers,
)
