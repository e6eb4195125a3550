"""Recover non-convex clusters in the presence of outliers."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from tutorlib.checks.compare import match_labels, same_partition
from tutorlib.checks.exercise import Aspect, Case, Exercise, Trial, Wrong
from tutorlib.datasets import shapes
from tutorlib.i18n import N_, _
from tutorlib.numerics.types import NOISE, Labels, Points, Rng

from ._shared import draw_labels
from ._untangle_mistakes import MISTAKES, read_inlier_labels

MAX_OUTLIERS = 12
MIN_ACCURACY = 0.95  # among the points that are not outliers


def sample_outliers(rng: Rng, X: Points, count: int) -> Points:
    """Return `count` points around `X`, farther from it than its clusters are apart."""
    angles = 2 * np.pi * (np.arange(count) + rng.uniform(0, 0.5, count)) / max(count, 1)
    radii = np.ptp(X, axis=0).max() * rng.uniform(0.9, 1.5, count)
    directions = np.column_stack([np.cos(angles), np.sin(angles)])
    offsets = radii[:, None] * directions
    offsets[1:3] = offsets[:1] + rng.normal(0, 0.05, offsets[1:3].shape)  # a group of 3
    return X.mean(axis=0) + offsets


def sample_rings(
    rng: Rng, radii: list[float], sizes: list[int]
) -> tuple[Points, Labels]:
    """Return concentric rings of `radii` with `sizes` points, and their labels."""
    angles = np.concatenate([2 * np.pi * np.arange(size) / size for size in sizes])
    X = shapes.polar_to_cartesian(np.repeat(radii, sizes), angles)
    return rng.normal(X, 0.02), np.arange(len(sizes)).repeat(sizes)


def make_case(
    rng: Rng, X: Points, labels: Labels, outliers: Points, unit: float
) -> Case:
    """Return `X` and `outliers`, shuffled and multiplied by `unit`."""
    truth = np.r_[labels, np.full(len(outliers), NOISE)]
    order, k = rng.permutation(len(truth)), int(labels.max()) + 1
    return Case(unit * np.vstack([X, outliers])[order], k, truth=truth[order])


def generate_shapes(rng: Rng, max_outliers: int) -> Iterator[Case]:
    for generate in partial(shapes.moons, 200), partial(shapes.rings, 360, 3):
        X, labels = generate(noise=0.03, random_state=rng)
        count = int(rng.integers(max_outliers // 2, max_outliers + 1))
        outliers = sample_outliers(rng, X, count)
        yield make_case(rng, X, labels, outliers, 10 ** rng.uniform(-1, 2))


def generate_clean_shapes(rng: Rng) -> Iterator[Case]:
    yield from generate_shapes(rng, 0)
    X, labels = sample_rings(rng, [1.2, 2.2, 3.2, 4.2], [50, 70, 90, 110])
    yield make_case(rng, X, labels, X[:0], 1e9)


def generate_shapes_with_outliers(rng: Rng) -> Iterator[Case]:
    """The last case has very unequal shapes, and each outlier needs its own cluster."""
    yield from generate_shapes(rng, MAX_OUTLIERS)
    X, labels = sample_rings(rng, [0.4, 1.2], [50, 220])
    outliers = sample_rings(rng, [5], [MAX_OUTLIERS])[0]
    outliers *= rng.uniform(1, 1.5, (MAX_OUTLIERS, 1))
    yield make_case(rng, X, labels, outliers, 1e-9)


def judge_accuracy(trial: Trial) -> None:
    labels, truth = read_inlier_labels(trial)
    error_count = np.count_nonzero(match_labels(labels, truth) != truth)
    if error_count > (1 - MIN_ACCURACY) * len(truth):
        message = _(
            "Of the points on the shapes, {share:.0%} are in the wrong cluster."
        )
        raise Wrong(message.format(share=error_count / len(truth)))


EXERCISE = Exercise(
    "hw04.untangle",
    "X, k",
    kind="apply",
    section="4.5",
    aspects=[
        Aspect(N_("Clean shapes"), generate_clean_shapes),
        Aspect(N_("Shapes among outliers"), generate_shapes_with_outliers, 2),
    ],
    judge=judge_accuracy,
    same=same_partition,
    mistakes=MISTAKES,
    picture=lambda trial: draw_labels(trial.args[0], trial),
)
