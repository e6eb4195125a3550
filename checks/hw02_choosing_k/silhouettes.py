"""The silhouette coefficient of each point."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from tutorlib.checks.exercise import Aspect, Exercise
from tutorlib.i18n import N_
from tutorlib.numerics.types import Rng

from ._shared import (
    ALLOWED_FUNCTIONS,
    BANNED_LIBRARIES,
    compute_silhouettes,
    draw_scored_clusters,
    generate_varied_cases,
    sample_clusters,
)
from ._silhouettes_mistakes import MISTAKES


def generate_two_cluster_cases(rng: Rng) -> Iterator[Any]:
    yield from (sample_clusters(rng, *shape) for shape in [([2, 3], 1), ([14, 9], 2)])
    X, labels = sample_clusters(
        rng, [4, 3], 2
    )  # then with duplicates, which are 0 apart
    yield np.vstack([X, X[:3]]), np.r_[labels, labels[:3]]


def generate_singleton_cases(rng: Rng) -> Iterator[Any]:
    for sizes in [2, 1], [1, 8, 1, 6], [1, 1, 1]:
        yield sample_clusters(rng, sizes, 2)
    # The singleton is row 0, and coincides with a point of the other cluster.
    yield rng.integers(9) + np.array([[0.0], [0], [3], [4]]), np.array([1, 0, 0, 0])


EXERCISE = Exercise(
    "hw02.silhouettes",
    "X, labels",
    kind="build",
    section="2.3",
    aspects=[
        Aspect(N_("Two clusters"), generate_two_cluster_cases),
        Aspect(N_("Three clusters or more"), generate_varied_cases, 2),
        Aspect(N_("A singleton cluster"), generate_singleton_cases),
    ],
    reference=compute_silhouettes,
    picture=draw_scored_clusters,
    mistakes=MISTAKES,
    banned=BANNED_LIBRARIES,
    allowed=ALLOWED_FUNCTIONS,
)
