"""The sampling probabilities of K-Means++."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist

from tutorlib.checks.exercise import Aspect, Exercise, Mistake, Trial
from tutorlib.checks.pictures import get_incorrect_rows, points, values_picture
from tutorlib.checks.predictions import select_match
from tutorlib.checks.scaling import generate_rescaled
from tutorlib.i18n import N_
from tutorlib.numerics.types import Rng
from tutorlib.viz.frames import Panel

from . import _shared as reference
from ._shared import (
    BANNED,
    compute_unsquared_probabilities,
    get_blocks,
    normalize,
    sample_points,
)


def predict_summed_distances(trial: Trial) -> Any:
    """Predict a normalised sum of distances to all the seeds."""
    X, seeds = trial.args
    distances = cdist(X, X[seeds])
    sums = (distances**2).sum(axis=1), distances.sum(axis=1) ** 2, distances.sum(axis=1)
    unused = ~np.isin(range(len(X)), seeds)
    return select_match(
        trial, (normalize(s * mask) for s in sums for mask in (1, unused))
    )


def generate_one_seed(rng: Rng) -> Iterator[Any]:
    for n, d in (4, 2), (130, 3):
        yield sample_points(rng, n, d), [int(rng.integers(n))]
    yield sample_points(rng, 4)[[0, 1, 1, 2, 3]], [0]


def generate_several_seeds(rng: Rng) -> Iterator[Any]:
    for n, k, d in (6, 2, 2), (20, 3, 1), (40, 5, 3):
        yield sample_points(rng, n, d), rng.choice(n, k, replace=False).tolist()
    # Integers, with a duplicate of each seed.
    yield np.tile(rng.choice(40, (4, 2), replace=False), (2, 1)), [6, 0]
    X = sample_points(rng, 13)
    yield from ((each, [12, 0]) for (each,) in generate_rescaled(X))
    yield X, rng.permutation(np.arange(1, 13)).tolist()  # only row 0 can be drawn


def draw_probabilities(trial: Trial) -> list[Panel]:
    X, seeds = trial.args
    return [
        points(X, None, X[seeds], marked=get_incorrect_rows(trial)),
        *values_picture(trial),
    ]


def predict_wrong_total(trial: Trial) -> Any:
    X, seeds = trial.args
    errors = reference.compute_errors(X, X[seeds])
    total = np.sqrt(errors).sum()
    divisors = total, total**2, errors.max(), len(X), np.linalg.norm(errors)
    return select_match(trial, (errors / divisor for divisor in divisors))


def predict_farthest_seed(trial: Trial) -> Any:
    X, seeds = trial.args
    return normalize(cdist(X, X[seeds], "sqeuclidean").max(axis=1))


EXERCISE = Exercise(
    "hw01.seed_chances",
    "X, seeds",
    kind="build",
    section="1.5",
    aspects=[
        Aspect(N_("One seed so far"), generate_one_seed),
        Aspect(N_("Several seeds"), generate_several_seeds, 2),
    ],
    reference=reference.seed_chances,
    mistakes=[
        Mistake(
            "unsquared",
            N_("distances not squared"),
            N_(
                "A point twice as far away must be four times as likely, because it adds "
                "four times as much to the SSE."
            ),
            compute_unsquared_probabilities,
        ),
        Mistake(
            "summed",
            N_("distances summed over all the seeds"),
            N_(
                "A point beside one seed has a small error, however far the others are. "
                "Take the distance from the nearest seed only."
            ),
            predicts=predict_summed_distances,
        ),
        Mistake(
            "last_seed",
            N_("only the last seed counted"),
            N_(
                "This lets the next seed land on an earlier one. Take each point's "
                "smallest distance from all the seeds so far."
            ),
            lambda X, seeds: reference.seed_chances(X, seeds[-1:]),
        ),
        Mistake(
            "no_total",
            N_("probabilities that do not add up to 1"),
            N_("These are the squared distances. Divide them by their sum."),
            lambda X, seeds: reference.compute_errors(X, X[seeds]),
        ),
        Mistake(
            "wrong_total",
            N_("squared distances divided by the wrong total"),
            N_(
                "Probabilities add up to 1, so divide by the sum of these same "
                "squared distances."
            ),
            predicts=predict_wrong_total,
        ),
        Mistake(
            "first_seed",
            N_("only the first seed counted"),
            N_("Take each point's smallest distance from all the seeds so far."),
            lambda X, seeds: reference.seed_chances(X, seeds[:1]),
        ),
        Mistake(
            "farthest_seed",
            N_("distances from the farthest seed"),
            N_("Take each point's smallest distance from all the seeds so far."),
            predicts=predict_farthest_seed,
        ),
        Mistake(
            "squared_twice",
            N_("distances squared twice"),
            N_("The distances that you square are already squared."),
            lambda X, seeds: normalize(reference.seed_chances(X, seeds) ** 2),
        ),
        Mistake(
            "seeds_left_out",
            N_("no entries for the seeds"),
            N_(
                "Entry i must belong to row i of `X`. A seed keeps its entry, with "
                "probability 0."
            ),
            lambda X, seeds: np.delete(reference.seed_chances(X, seeds), seeds),
        ),
    ],
    banned=BANNED,
    blocks=get_blocks(before="seed_chances"),
    picture=draw_probabilities,
)
