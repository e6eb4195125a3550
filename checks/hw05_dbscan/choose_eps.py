"""Selection of eps from the data, judged by the clusters that it gives."""

from collections.abc import Iterator
from math import isclose

import numpy as np

from tutorlib.checks.exercise import Aspect, Case, Exercise
from tutorlib.datasets import shapes
from tutorlib.i18n import N_
from tutorlib.numerics.types import NOISE, Rng

from ._choose_eps_mistakes import MISTAKES, cluster_with_result
from ._shared import (
    draw_beside_truth,
    expect_recovered,
    shuffle_and_rescale,
)


def generate_rings(rng: Rng, has_outliers: bool) -> Iterator[Case]:
    for k, exponent, min_samples in (2, -9, 4), (3, 1, 5), (3, 6, 8):
        n_outliers = has_outliers * (160 * k // 7)  # an eighth of the rows
        X, truth = shapes.rings(160 * k, k, noise=0.03, random_state=rng)
        radii = rng.uniform(k + 1, 4 * k, n_outliers)  # so that none connects two rings
        X = np.vstack(
            [X, shapes.polar_to_cartesian(radii, rng.uniform(0, 2 * np.pi, n_outliers))]
        )
        truth = np.append(truth, np.full(n_outliers, NOISE))
        yield shuffle_and_rescale(rng, X, truth, exponent, min_samples)


EXERCISE = Exercise(
    "hw05.choose_eps",
    "X, min_samples",
    kind="apply",
    section="5.4",
    aspects=[
        Aspect(N_("Rings in any unit"), lambda rng: generate_rings(rng, False)),
        Aspect(N_("Rings among outliers"), lambda rng: generate_rings(rng, True)),
    ],
    judge=lambda trial: expect_recovered(cluster_with_result(trial), trial.truth),
    same=lambda eps, other: isclose(eps, other, rel_tol=1e-9),
    mistakes=MISTAKES,
    picture=lambda trial: draw_beside_truth(trial, cluster_with_result(trial)),
    seconds=8,
    practice_rounds=2,
)
