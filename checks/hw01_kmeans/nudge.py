"""The mini-batch update of K-Means."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from tutorlib.checks.exercise import Aspect, Exercise
from tutorlib.checks.pictures import centers_picture
from tutorlib.checks.scaling import generate_rescaled
from tutorlib.i18n import N_
from tutorlib.numerics.types import Rng

from . import _shared as reference
from ._minibatch import update_centers
from ._nudge_mistakes import MISTAKES
from ._shared import BANNED, get_blocks, is_unambiguous, sample_points


def generate_later_batches(rng: Rng) -> Iterator[Any]:
    for n, k, d in (5, 2, 2), (30, 4, 3):
        while True:
            batch, centers = sample_points(rng, n, d), sample_points(rng, k, d)
            if is_unambiguous(batch, [centers]):
                break
        yield batch, centers, rng.integers(n, 3 * n, k)


def generate_varied_batches(rng: Rng) -> Iterator[Any]:
    yield from generate_later_batches(rng)
    # Centre 1 gets row 0 alone, centre 0 points that sum to 0, and centre 2 a duplicate.
    batch = np.array([[9, 0], [-1, 2], [0, 9], [1, -2], [0, 9], [1, 12]])
    centers = np.array([[0, 0], [8, 0], [0, 8]]) + rng.uniform(0.1, 1, (3, 2)).round(1)
    counts = np.array([1, 0, 300])
    yield batch, centers, counts
    yield from ((*tables, counts) for tables in generate_rescaled(batch, centers))
    yield sample_points(rng, 130, 1), centers[:1, :1], counts[:1]


def generate_first_batches(rng: Rng) -> Iterator[Any]:
    return (
        (batch, centers, 0 * counts)
        for batch, centers, counts in generate_later_batches(rng)
    )


def generate_idle_centers(rng: Rng) -> Iterator[Any]:
    for (batch, centers, counts), count in zip(generate_later_batches(rng), (0, 7)):
        far_center = np.full(batch.shape[1], 25)
        yield batch, np.vstack([centers, far_center]), np.append(counts, count)
    # One point, for the last of twelve centres.
    centers = np.arange(12)[:, None] + rng.uniform(0.1, 0.4, (12, 2)).round(1)
    yield centers[-1:] + 1, centers, np.arange(12) % 3


EXERCISE = Exercise(
    "hw01.nudge",
    "batch, centers, counts",
    kind="build",
    section="1.11",
    aspects=[
        Aspect(N_("The first batch"), generate_first_batches),
        Aspect(N_("Later batches"), generate_varied_batches, 2),
        Aspect(N_("A centre gets no point"), generate_idle_centers),
    ],
    reference=update_centers,
    mistakes=MISTAKES,
    banned=BANNED,
    blocks=get_blocks(),
    picture=lambda t: centers_picture(
        t.args[0], t.expected[0], t.result[0], reference.nearest(*t.args[:2])
    ),
)
