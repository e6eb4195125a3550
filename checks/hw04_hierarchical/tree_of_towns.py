"""Repair a call that passes a square distance matrix to `linkage`."""

from functools import partial

import numpy as np
from scipy.spatial.distance import squareform

from tutorlib.checks.compare import as_array, expect_close
from tutorlib.checks.exercise import Aspect, Exercise, Mistake, Trial
from tutorlib.checks.scaling import EXTREME_UNIT
from tutorlib.i18n import N_
from tutorlib.numerics.types import Matrix, Rng

from ._shared import (
    Arguments,
    build_tree,
    build_tree_from_distances,
    draw_history,
    is_same_merge,
    sort_ids,
)


def generate_travel_times(rng: Rng) -> Arguments:
    for n in 3, 6, 20:
        times = rng.uniform(1, 9, n * (n - 1) // 2).round(2 if n < 6 else 8)
        yield (squareform(times),)
    yield (squareform(rng.permutation([0, 3, 10, 28, 81, 244])),)  # no means are tied
    for unit in 1 / EXTREME_UNIT, EXTREME_UNIT:
        yield (unit * squareform(rng.uniform(1, 9, 10)),)
    yield (squareform(rng.integers(1, 9, 1)),)


def build_from_matrix(D: Matrix, method: str = "average") -> Matrix:
    return build_tree_from_distances(squareform(D), method)


def build_from_lower_triangle(D: Matrix) -> Matrix:
    return build_tree_from_distances(D[np.tril_indices(len(D), -1)], "average")


def judge_tree(trial: Trial) -> None:
    Z = as_array(trial.result, trial.expected.shape)
    expect_close(Z[:, 2], trial.expected[:, 2])
    expect_close([sort_ids(row) for row in Z], trial.expected)


EXERCISE = Exercise(
    "hw04.tree_of_towns",
    "D",
    kind="build",
    section="4.8",
    aspects=[Aspect(N_("Travel times"), generate_travel_times)],
    reference=build_from_matrix,
    judge=judge_tree,
    mistakes=[
        Mistake(
            "read_as_points",
            N_("a square matrix read as points"),
            N_(
                "`pdist` and SciPy's `linkage` both read a 2-D array as points, and "
                "measure the distances between its rows. A distance matrix only needs "
                "converting to condensed form."
            ),
            lambda D: build_tree(D, "average"),
            planted=True,
        ),
        Mistake(
            "single",
            N_("single linkage"),
            N_(
                "The distances are right. SciPy uses single linkage unless you name "
                "another method."
            ),
            partial(build_from_matrix, method="single"),
        ),
        Mistake(
            "lower_triangle",
            N_("the lower triangle taken as the condensed form"),
            N_(
                "The condensed form lists the entries above the diagonal, row by row. "
                "Those below it come in another order."
            ),
            build_from_lower_triangle,
        ),
        Mistake(
            "heights_only",
            N_("only the heights returned"),
            N_(
                "The heights are right. Return the whole linkage matrix, with its four "
                "columns."
            ),
            lambda D: build_from_matrix(D)[:, 2],
        ),
        Mistake(
            "distances_returned",
            N_("the condensed distances returned"),
            N_(
                "The condensed form is right. Pass it to `linkage`, and return the "
                "result."
            ),
            lambda D: squareform(D),
        ),
    ],
    banned=("tutorlib",),
    history=draw_history,
    same_step=is_same_merge,
)
