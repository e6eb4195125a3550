"""Find the closest pair of clusters in a distance matrix."""

from itertools import combinations
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist

from tutorlib.checks.compare import as_indices, results_match
from tutorlib.checks.exercise import Aspect, Exercise, Mistake, Trial, Wrong
from tutorlib.i18n import N_, _
from tutorlib.numerics.types import Rng
from tutorlib.viz.frames import Panel
from tutorlib.viz.marks import Matrix

from ._shared import BANNED, Arguments, add_duplicates, find_closest_pair, sample_points


def generate_distinct_points(rng: Rng) -> Arguments:
    for n in 3, 6, 25:
        X = sample_points(rng, n)
        yield (cdist(X, X).round(3),)
    # The closest pair is the first, the last, and the corner of the upper triangle.
    x = rng.uniform(1, 2) * np.array([0, 1, 5, 12])
    for order, unit in ([0, 1, 2, 3], 1), ([3, 2, 1, 0], 1e-10), ([0, 2, 3, 1], 1e10):
        yield (unit * abs(x[order, None] - x[order]),)


def generate_duplicate_points(rng: Rng) -> Arguments:
    for n in 3, 12:
        X = add_duplicates(rng, sample_points(rng, n), 1)
        yield (cdist(X, X).round(3),)
    yield (np.zeros((2, 2)),)


def generate_integer_distances(rng: Rng) -> Arguments:
    for n in 4, 9:
        x = rng.permutation(rng.integers(1, 4, n).cumsum()) * 10 ** (n - 4)
        yield (abs(x[:, None] - x),)
    yield (rng.integers(1, 9) * (1 - np.eye(2, dtype=int)),)  # the only pair
    for x in np.array([[0, 10, 1, 11], [0, 10, 11, 1]]):  # tied pairs that interleave
        yield (abs(x[:, None] - x),)


def read_pair(trial: Trial) -> tuple[Any, ...]:
    return tuple(as_indices(trial.result, len(trial.args[0]), 2))


def judge_pair(trial: Trial) -> None:
    (D,), (i, j) = trial.args, read_pair(trial)
    if i == j:
        raise Wrong(_("Cluster {i} cannot merge with itself.").format(i=i))
    if D[i, j] > D[trial.expected]:
        message = _(
            "Clusters {i} and {j} are {far:g} apart, but another pair only {near:g}."
        )
        raise Wrong(message.format(i=i, j=j, far=D[i, j], near=D[trial.expected]))


def predict_smallest_nonzero(trial: Trial) -> Any:
    if not (D := trial.args[0]).any():
        return trial.result
    is_smallest, pair = D[D > 0].min() == D, read_pair(trial)
    return pair if is_smallest[pair] else np.argwhere(is_smallest)[0]


def find_with_infinite_diagonal(D: Any) -> tuple[int, int]:
    np.fill_diagonal(D, np.inf)
    return find_closest_pair(D)


def find_with_stale_minimum(D: Any) -> tuple[int, int]:
    pairs = combinations(range(len(D)), 2)
    return max((pair for pair in pairs if D[pair] < D[0, 1]), default=(0, 1))


def unravel_triangle_index(D: Any) -> Any:
    return np.unravel_index(D[np.triu_indices(len(D), 1)].argmin(), D.shape)


def draw_entries(trial: Trial) -> list[Panel]:
    (D,) = trial.args
    text, ids = "{:g}" if len(D) <= 6 else None, range(len(D))
    pairs = {_("Expected"): trial.expected, _("Yours"): read_pair(trial)}
    return [
        Panel(
            [Matrix(D, text=text, rows=ids, columns=ids, emphasis=[pair])], title=title
        )
        for title, pair in pairs.items()
    ]


EXERCISE = Exercise(
    "hw04.closest_pair",
    "D",
    kind="build",
    section="4.1",
    aspects=[
        Aspect(N_("Ordinary data"), generate_distinct_points, 2),
        Aspect(N_("Repeated points"), generate_duplicate_points),
        Aspect(N_("Integers, with ties"), generate_integer_distances),
    ],
    reference=find_closest_pair,
    judge=judge_pair,
    same=lambda a, b: results_match(np.sort(a, axis=None), np.sort(b, axis=None)),
    mistakes=[
        Mistake(
            "diagonal",
            N_("an entry of the diagonal chosen"),
            N_(
                "Every cluster is 0 from itself. Check that the search excludes the "
                "diagonal, and does not start from a smallest distance of 0."
            ),
            predicts=(lambda trial: (0, 0), lambda trial: [len(trial.args[0]) - 1] * 2),
        ),
        Mistake(
            "zeros_masked",
            N_("every distance of 0 excluded"),
            N_(
                "Repeated points are 0 apart, and should merge first. Check that you "
                "exclude the diagonal by its indices, not by its value."
            ),
            predicts=predict_smallest_nonzero,
        ),
        Mistake(
            "integer_infinity",
            N_("infinity stored in an integer matrix"),
            N_(
                "`D` may hold integers, and a copy keeps that type. Make a copy that "
                "holds floats."
            ),
            lambda D: find_with_infinite_diagonal(D.copy()),
        ),
        Mistake(
            "in_place",
            N_("the caller's matrix changed"),
            N_(
                "The pair is right, but `D` has changed. Neither an assignment nor "
                "`np.asarray` copies a matrix of floats."
            ),
            lambda D: find_with_infinite_diagonal(np.asarray(D, float)),
            mutates_input=True,
        ),
        Mistake(
            "stale_minimum",
            N_("the smallest distance so far never updated"),
            N_(
                "Whenever you find a closer pair, record its distance as well as its "
                "rows."
            ),
            find_with_stale_minimum,
        ),
        Mistake(
            "triangle_index",
            N_("an index into the upper triangle used for the whole matrix"),
            N_(
                "The index counts only the entries above the diagonal. Look it up in "
                "the lists of their rows and columns."
            ),
            unravel_triangle_index,
        ),
        Mistake(
            "distance_returned",
            N_("the distance returned in place of the pair"),
            N_("Return the two row numbers at which the minimum is."),
            lambda D: D[find_closest_pair(D)],
        ),
    ],
    banned=BANNED,
    picture=draw_entries,
)
