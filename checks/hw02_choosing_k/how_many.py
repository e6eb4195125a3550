"""Selection of the number of clusters, including 1 for data without clusters."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from tutorlib.checks.compare import as_number
from tutorlib.checks.exercise import Aspect, Case, Exercise, Trial, Wrong
from tutorlib.checks.pictures import points
from tutorlib.checks.scaling import LARGE_UNIT, SMALL_UNIT
from tutorlib.datasets.shapes import sample_separated_centers
from tutorlib.i18n import N_, _
from tutorlib.numerics.types import Rng

from ._how_many_mistakes import MAX_K, MISTAKES
from ._shared import BLOCKS


def make_case(rng: Rng, k: Any, d: int, unit: float = 1) -> Case:
    """Draw `k` separated Gaussians with `d` features, off the origin, times `unit`."""
    n = int(rng.integers(100, 131))
    centers = sample_separated_centers(k, d, 10, rng) + rng.uniform(-50, 50, d)
    X = centers[np.arange(n) % k] + rng.normal(0, 0.8, (n, d))
    return Case(unit * rng.permutation(X).round(2), truth=k)


def generate_2d_cases(rng: Rng) -> Iterator[Case]:
    yield make_case(rng, rng.integers(2, 4), 2, SMALL_UNIT)
    yield make_case(rng, MAX_K, 2, LARGE_UNIT)


def generate_6d_cases(rng: Rng) -> Iterator[Case]:
    yield from (make_case(rng, k, 6) for k in (2, MAX_K))
    # Separated groups with a silhouette of about 0.55.
    centers = 6.5 / np.sqrt(2) * np.linalg.qr(rng.normal(size=(6, 4)))[0].T
    X = centers[np.arange(128) % 4] + rng.normal(size=(128, 6))
    yield Case(rng.permutation(X).round(2), truth=4)


def generate_noise_cases(rng: Rng) -> Iterator[Case]:
    yield make_case(rng, 1, 2, LARGE_UNIT)
    yield make_case(rng, 1, 5, SMALL_UNIT)
    yield make_case(rng, rng.integers(3, MAX_K), 3)
    # A narrow box has a silhouette of about 0.6, so no fixed threshold suits both.
    along = 30 * (np.arange(128) + rng.random(128)) / 128
    X = np.column_stack([rng.permutation(along), rng.random(128)])
    yield Case(X.round(2), truth=1)
    # A comparison with references that has no margin errs on about half of these.
    for d in 2, 2, 3, 4, 6:
        yield Case(rng.uniform(0, 9, (100, d)).round(2), truth=1)


def judge_cluster_count(trial: Trial) -> None:
    if (answer := as_number(trial.result)) != trial.truth:
        message = _("Your answer is {answer:g}, but the data was made with k = {k}.")
        raise Wrong(message.format(answer=answer, k=trial.truth))


def draw_input(trial: Trial) -> list[Any]:
    return [points(trial.args[0], title=_("k = {k}").format(k=trial.truth))]


EXERCISE = Exercise(
    "hw02.how_many",
    "X",
    kind="apply",
    section="2.5",
    aspects=[
        Aspect(N_("Two features"), generate_2d_cases),
        Aspect(N_("Many features"), generate_6d_cases),
        Aspect(N_("Data with no clusters"), generate_noise_cases, 2),
    ],
    judge=judge_cluster_count,
    picture=draw_input,
    mistakes=MISTAKES,
    banned=["tutorlib.estimators.choosing_k"],
    blocks=BLOCKS,
    seconds=30,
)
