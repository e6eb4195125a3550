"""The known mistakes of `pam`: searches that stop before a local minimum."""

from collections.abc import Callable
from functools import partial
from itertools import product
from typing import Any

import numpy as np

from tutorlib.algorithms.kmedoids import nearest_medoid
from tutorlib.checks.compare import results_match
from tutorlib.checks.exercise import Mistake, Trial
from tutorlib.checks.predictions import Predictor, select_match
from tutorlib.i18n import N_
from tutorlib.numerics.types import Matrix

from ._medoids import read_medoids
from ._shared import MUTATES_INPUT


def are_cluster_medoids(trial: Trial) -> bool:
    """Return whether each medoid is optimal within its own cluster."""
    D, medoids = trial.args[0], read_medoids(trial)
    labels = nearest_medoid(D, medoids)[0]
    totals = (D * (labels == labels[:, None])).sum(axis=1)  # within its own cluster
    return bool((totals >= totals[medoids][labels] - 1e-9).all())


type Swap = tuple[int, int]  # an index into the medoids, and the point that replaces it
type Search = Callable[[Matrix, list[int]], list[int]]


def compute_cost(D: Matrix, medoids: list[int]) -> float:
    return D[:, medoids].min(axis=1).sum()


def apply_swap(medoids: list[int], index: int, point: int) -> list[int]:
    return [*medoids[:index], point, *medoids[index + 1 :]]


def list_swaps(D: Matrix, medoids: list[int]) -> list[Swap]:
    return list(product(range(len(medoids)), range(len(D))))


def make_pass(D: Matrix, medoids: list[int], by_point: bool = False) -> list[int]:
    """Try each swap once and keep those that help; points vary slowest if `by_point`."""
    for swap in sorted(list_swaps(D, medoids), key=lambda each: each[by_point]):
        medoids = min(medoids, apply_swap(medoids, *swap), key=partial(compute_cost, D))
    return medoids


def make_best_swap(D: Matrix, medoids: list[int]) -> list[int]:
    swapped = (apply_swap(medoids, *swap) for swap in list_swaps(D, medoids))
    return min([medoids, *swapped], key=partial(compute_cost, D))


def make_first_swap(D: Matrix, medoids: list[int]) -> list[int]:
    swapped = (apply_swap(medoids, *swap) for swap in list_swaps(D, medoids))
    cost = compute_cost(D, medoids)
    return next((each for each in swapped if compute_cost(D, each) < cost), medoids)


def repeat_search(step: Search, power: int, D: Matrix, medoids: list[int]) -> list[int]:
    """Apply `step` to the distances `D ** power` until `medoids` stop changing."""
    while (updated := step(D**power, medoids)) != medoids:
        medoids = updated
    return medoids


def update_within_clusters(D: Matrix, medoids: list[int]) -> list[int]:
    labels = D[:, medoids].argmin(axis=1)
    clusters = (np.flatnonzero(labels == j) for j in range(len(medoids)))
    return [int(rows[D[np.ix_(rows, rows)].sum(axis=1).argmin()]) for rows in clusters]


def swap_within_clusters(D: Matrix, medoids: list[int]) -> list[int]:
    """Make the best swap of a medoid for a point of its own cluster."""
    labels = D[:, medoids].argmin(axis=1)
    swapped = (apply_swap(medoids, j, point) for point, j in enumerate(labels))
    return min([medoids, *swapped], key=partial(compute_cost, D))


def matches_search(trial: Trial, search: Search) -> bool:
    """Whether `trial` and `search` end at the same cost, or both in a local minimum."""
    D, start = trial.args
    if make_best_swap(D, start) == start:  # an answer may or may not force a swap here
        return True
    medoids = search(D, start)
    cost = compute_cost(D, medoids)
    if trial.ok:
        return results_match(compute_cost(D, make_best_swap(D, medoids)), cost)
    return results_match(compute_cost(D, read_medoids(trial).tolist()), cost)


def predict_medoids(*searches: Search) -> Predictor:
    """Predict the medoids of any of `searches`."""
    return lambda trial: select_match(
        trial, searches, lambda _result, search: matches_search(trial, search)
    )


STEPS: list[Search] = [
    make_best_swap,
    make_pass,
    partial(make_pass, by_point=True),
    make_first_swap,
]


def predict_swaps_in_place(trial: Trial) -> Any:
    """Predict the medoids of a correct search that changes the argument `medoids`."""
    D, start = trial.args
    if 1 not in trial.modified and make_best_swap(D, start) != start:
        raise LookupError("The argument `medoids` is unchanged.")
    cost = compute_cost(D, read_medoids(trial).tolist())
    costs = (compute_cost(D, repeat_search(step, 1, D, start)) for step in STEPS)
    return select_match(trial, costs, lambda _result, other: results_match(cost, other))


MISTAKES = [
    Mistake(
        "in_place",
        N_("the swaps made in the list `medoids` itself"),
        N_(
            "The result is right, but the caller's list has changed too. Start "
            "from `list(medoids)`, which is a copy."
        ),
        predicts=predict_swaps_in_place,
        mutates_input=True,
    ),
    MUTATES_INPUT,
    Mistake(
        "unchanged",
        N_("the initial medoids returned"),
        N_(
            "No swap takes effect. Check that the cost takes a minimum for each "
            "point, and that you keep and return the swapped medoids."
        ),
        predicts=predict_medoids(lambda D, medoids: medoids),
    ),
    Mistake(
        "single_swap",
        N_("stopping after one swap"),
        N_("One swap can make another worthwhile. Repeat until none lowers the cost."),
        predicts=predict_medoids(make_best_swap, make_first_swap),
    ),
    Mistake(
        "one_pass",
        N_("a single pass over the swaps"),
        N_("One swap can make another worthwhile. Repeat until none lowers the cost."),
        predicts=predict_medoids(make_pass, partial(make_pass, by_point=True)),
    ),
    Mistake(
        "own_cluster",
        N_("the same medoids as a search within each cluster"),
        N_(
            "Check that you try to swap every medoid for every point, including those "
            "of other clusters, and that you stop only after a whole pass without an "
            "improvement."
        ),
        predicts=predict_medoids(
            partial(repeat_search, update_within_clusters, 1),
            partial(repeat_search, swap_within_clusters, 1),
        ),
    ),
    Mistake(
        "squared_cost",
        N_("a cost of squared distances"),
        N_(
            "The cost of PAM is a sum of plain distances, which is what makes it "
            "robust."
        ),
        predicts=predict_medoids(*(partial(repeat_search, step, 2) for step in STEPS)),
    ),
    Mistake(
        "one_swap",
        N_("at most one medoid differs from the start"),
        N_(
            "A swap that lowers the cost remains. Check that you keep each swap that "
            "helps, and go on until none does."
        ),
        shows=lambda trial: len(set(read_medoids(trial)) - set(trial.args[1])) <= 1,
    ),
    Mistake(
        "alternating",
        N_("medoids that one more swap would improve"),
        N_(
            "Check that you try to swap every medoid for every point, including those "
            "of other clusters, and that you stop only after a whole pass without an "
            "improvement."
        ),
        shows=are_cluster_medoids,
    ),
    Mistake(
        "never_ends",
        N_("a loop that does not end on some inputs"),
        N_(
            "Check that you accept a swap only if it makes the cost strictly "
            "lower: two sets of equal cost can alternate for ever."
        ),
        shows=lambda trial: trial.ok or trial.outcome == "timeout",
    ),
]
