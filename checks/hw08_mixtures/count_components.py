"""Selection of the number of Gaussian components."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from tutorlib.checks.compare import as_number, expect_close
from tutorlib.checks.exercise import Aspect, Case, Exercise, Mistake, Trial
from tutorlib.checks.pictures import points
from tutorlib.i18n import N_
from tutorlib.numerics.types import Rng

from ._shared import transform_randomly

MAX_COMPONENTS = 4


class Clusters(NamedTuple):
    k: int
    is_elongated: bool


def make_case(
    rng: Rng, sizes: list[int], exponent: int, length: float = 1, last_radius: float = 1
) -> Case:
    """Draw parallel clusters of these `sizes`, in the unit 10 ** `exponent`.

    Their standard deviations are `length` and 1, times `last_radius` for the last one.
    """
    labels = rng.permutation(np.arange(len(sizes)).repeat(sizes))
    X = rng.normal(size=(len(labels), 2)) * [length, 1]
    X[:, 1] += 10 * labels
    X[labels == len(sizes) - 1] *= last_radius
    X = transform_randomly(rng, X, exponent)
    return Case(X, truth=Clusters(len(sizes), is_elongated=length > 1))


def generate_round_cases(rng: Rng) -> Iterator[Case]:
    yield make_case(rng, [300], -2)
    yield make_case(rng, [100, 100], 3, last_radius=5)
    yield make_case(rng, [60, 160, 60, 120], -2)


def generate_elongated_cases(rng: Rng) -> Iterator[Case]:
    yield make_case(rng, [120] * int(rng.integers(1, 3)), 3, 12)
    yield make_case(rng, rng.integers(70, 90, 3).tolist(), 0, 12)


def judge_count(trial: Trial) -> None:
    trial.expected = trial.truth.k
    expect_close(trial.result, trial.expected)


EXERCISE = Exercise(
    "hw08.count_components",
    "X",
    kind="apply",
    section="8.8",
    aspects=[
        Aspect(N_("Round clusters"), generate_round_cases),
        Aspect(N_("Elongated clusters"), generate_elongated_cases),
    ],
    judge=judge_count,
    mistakes=[
        Mistake(
            "always_largest",
            N_("the largest candidate for every input"),
            N_(
                "More components raise the likelihood on any data. Check that your "
                "criterion has a penalty for the parameters, and that you return the "
                "best candidate, not the last."
            ),
            shows=lambda trial: as_number(trial.result) == MAX_COMPONENTS,
        ),
        Mistake(
            "index",
            N_("one less than the number of components"),
            N_(
                "Check whether you return an index into the list of fits. It starts "
                "at 0, but the candidates start at 1."
            ),
            shows=lambda trial: as_number(trial.result) == trial.truth.k - 1,
        ),
        Mistake(
            "at_most_three",
            N_("three components where there are four"),
            N_(
                "Check that the candidates include 4, and that this fit is not "
                "discarded: its smallest weight may be 0.15."
            ),
            shows=lambda trial: as_number(trial.result) == min(trial.truth.k, 3),
        ),
        Mistake(
            "never_one",
            N_("one Gaussian is never chosen"),
            N_(
                "Check that the candidates include 1, and that your criterion is "
                "defined for it. The silhouette is not."
            ),
            shows=lambda t: t.ok if t.truth.k > 1 else as_number(t.result) > 1,
        ),
        Mistake(
            "worst_fit",
            N_("one component for several clusters, and several for one"),
            N_(
                "Check the direction of your criterion: a lower BIC is better, but a "
                "higher `score` is."
            ),
            shows=lambda t: (as_number(t.result) == 1) == (t.truth.k > 1),
        ),
        Mistake(
            "elongated_only",
            N_("results that are wrong only for elongated clusters"),
            N_(
                "Check that the components can be long and tilted. K-Means cannot do "
                "that, nor can a diagonal or spherical covariance."
            ),
            shows=lambda trial: (
                trial.ok or trial.truth.is_elongated and as_number(trial.result) > 0
            ),
        ),
        Mistake(
            "too_many",
            N_("too many components"),
            N_(
                "Every wrong result is too large. Check the penalty, whether the "
                "components can tilt and differ in size, and whether one has collapsed."
            ),
            shows=lambda trial: as_number(trial.result) >= trial.truth.k,
        ),
    ],
    picture=lambda trial: [points(trial.args[0])],
    seconds=20,
)
