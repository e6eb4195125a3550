"""Clustering of discs with two different densities, which no single eps separates."""

from collections.abc import Iterator

import numpy as np

from tutorlib.checks.exercise import Aspect, Case, Exercise
from tutorlib.datasets import shapes
from tutorlib.i18n import N_
from tutorlib.numerics.types import Points, Rng

from ._shared import (
    draw_beside_truth,
    expect_recovered,
    shuffle_and_rescale,
)
from ._two_densities_mistakes import MISTAKES, is_nearly_same_partition, read_labels

GOLDEN_ANGLE = np.pi * (3 - 5**0.5)


def generate_unit_disc(rng: Rng, n: int) -> Points:
    """Return `n` points of a Fermat spiral, which fills the disc evenly, with jitter."""
    indices = np.arange(n) + 0.5
    return rng.normal(
        shapes.polar_to_cartesian(np.sqrt(indices / n), GOLDEN_ANGLE * indices), 0.02
    )


def generate_discs(rng: Rng, n_dense: int, n_sparse: int, exponent: int) -> Case:
    """The dense discs are nearer to each other than the points of a sparse disc are."""
    layout = [(1, (0, 3.2 * i)) for i in range(n_dense)]
    layout += [(12, (27 + 38 * i, 0)) for i in range(n_sparse)]
    discs = [
        radius * generate_unit_disc(rng, int(rng.integers(50, 71))) + center
        for radius, center in layout
    ]
    truth = np.repeat(np.arange(len(discs)), [len(disc) for disc in discs])
    return shuffle_and_rescale(rng, np.vstack(discs), truth, exponent)


def generate_equal_densities(rng: Rng) -> Iterator[Case]:
    return (generate_discs(rng, *case) for case in [(2, 0, -2), (0, 3, 1), (1, 0, 0)])


def generate_mixed_densities(rng: Rng) -> Iterator[Case]:
    cases = [(2, 1, 0), (7, 1, -9), (2, 3, 2), (1, 3, 8)]
    return (generate_discs(rng, *case) for case in cases)


EXERCISE = Exercise(
    "hw05.two_densities",
    "X",
    kind="apply",
    section="5.6",
    aspects=[
        Aspect(N_("One density"), generate_equal_densities),
        Aspect(N_("Two densities"), generate_mixed_densities, 2),
    ],
    judge=lambda trial: expect_recovered(read_labels(trial), trial.truth),
    same=is_nearly_same_partition,
    mistakes=MISTAKES,
    banned=["sklearn.cluster.HDBSCAN", "sklearn.cluster.OPTICS"],
    picture=lambda trial: draw_beside_truth(trial, read_labels(trial)),
)
