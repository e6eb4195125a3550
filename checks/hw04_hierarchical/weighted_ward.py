"""Ward's linkage with sample weights, judged against plain Ward on repeated rows."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from scipy.spatial.distance import pdist

from tutorlib.checks.compare import expect_close
from tutorlib.checks.exercise import Aspect, Case, Exercise
from tutorlib.checks.pictures import values_picture
from tutorlib.checks.scaling import vary_scale
from tutorlib.i18n import N_
from tutorlib.numerics.types import Rng

from ._shared import (
    BANNED,
    add_duplicates,
    build_tree,
    find_closest_pair,
    sample_points,
    update_ward,
)
from ._weighted_ward_mistakes import MISTAKES


def make_case(X: np.ndarray, counts: np.ndarray) -> Case:
    """Repeated rows merge first, at height 0; the last n - 1 heights are the truth."""
    Z = build_tree(X.repeat(counts, axis=0), "ward")
    return Case(X, counts, truth=Z[1 - len(X) :, 2])


def convert_to_integers(rng: Rng, X: np.ndarray) -> np.ndarray:
    """Return `100 * X` rounded; draw `X` again while rounding ties two distances."""
    while not np.diff(np.sort(pdist((100 * X).round()))).all():
        X = sample_points(rng, *X.shape)
    return (100 * X).round().astype(int)


def generate_distinct_points(rng: Rng) -> Iterator[Case]:
    for n, d in (2, 1), (4, 2), (9, 2), (15, 3):
        X, weights = sample_points(rng, n, d), rng.permutation(np.arange(n) % 4 + 2)
        X = convert_to_integers(rng, X) if n == 9 else X
        yield make_case(X, weights)


def generate_integer_weights(rng: Rng) -> Iterator[Case]:
    """Include duplicates, so that a fault on them is not attributed to fractions."""
    yield from generate_distinct_points(rng)
    X = add_duplicates(rng, sample_points(rng, 5), 1)
    yield make_case(X, rng.permutation([1, 1, 2, 3, 4, 30]))
    for (X,) in vary_scale(sample_points(rng, 5)):
        yield make_case(X, rng.permutation(5) + 2)


def generate_fractional_weights(rng: Rng) -> Iterator[Case]:
    """Divide the first point's weight between two duplicates, and scale all weights."""
    for case in generate_distinct_points(rng):
        (X, counts), scale = case.args, rng.uniform(0.05, 0.5)
        part, order = counts[0] * rng.uniform(0.2, 0.8), rng.permutation(len(X) + 1)
        weights = scale * np.r_[counts[0] - part, counts[1:], part]
        truth = np.sqrt(scale) * np.r_[0, case.truth]
        yield Case(X[order % len(X)], weights[order], truth=truth)


EXERCISE = Exercise(
    "hw04.weighted_ward",
    "X, weights",
    kind="transfer",
    section="4.4",
    aspects=[
        Aspect(N_("Integer weights"), generate_integer_weights),
        Aspect(N_("Fractional weights"), generate_fractional_weights, 2),
    ],
    judge=lambda trial: expect_close(trial.result, trial.truth),
    mistakes=MISTAKES,
    banned=BANNED,
    blocks={"closest_pair": find_closest_pair, "ward_update": update_ward},
    picture=lambda trial: values_picture(replace(trial, expected=trial.truth)),
)
