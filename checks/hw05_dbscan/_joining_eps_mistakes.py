"""Conditions on eps, and the known mistakes of `joining_eps`."""

from collections.abc import Callable
from math import dist
from typing import Any

import numpy as np
from scipy.spatial.distance import pdist

from tutorlib.checks.compare import (
    as_number,
)
from tutorlib.checks.exercise import Mistake, Trial
from tutorlib.i18n import N_
from tutorlib.numerics.types import NOISE, Points

from ._shared import compute_labels, run_dbscan

RELATIVE_TOLERANCE = 1e-4
MIN_EPS = 1e-12  # replaces a result that is not positive

type Condition = Callable[[Points, list[int], float, int], bool]


def are_core(X: Points, rows: list[int], eps: float, min_samples: int) -> bool:
    return bool(run_dbscan(X, eps, min_samples).core[rows].all())


def have_same_label(X: Points, rows: list[int], eps: float, min_samples: int) -> bool:
    first, second = compute_labels(X, eps, min_samples)[rows]
    return bool(first == second != NOISE)


def are_connected(X: Points, rows: list[int], eps: float, min_samples: int) -> bool:
    """Return whether both `rows` are core in one cluster."""
    result = run_dbscan(X, eps, min_samples)
    return bool(result.core[rows].all() and np.ptp(result.labels[rows]) == 0)


def are_core_and_linked(
    X: Points, rows: list[int], eps: float, min_samples: int
) -> bool:
    return are_core(X, rows, eps, min_samples) and have_same_label(X, rows, eps, 1)


def are_core_neighbors(
    X: Points, rows: list[int], eps: float, min_samples: int
) -> bool:
    return are_core(X, rows, eps, min_samples) and dist(*X[rows]) <= eps


def is_threshold(
    trial: Trial, condition: Condition, tolerance: float = RELATIVE_TOLERANCE
) -> bool:
    """Return whether `condition` becomes true within `tolerance` of the result."""
    (X, a, b, min_samples), eps = trial.args, max(as_number(trial.result), MIN_EPS)
    is_true_above = condition(X, [a, b], eps * (1 + tolerance), min_samples)
    is_true_below = eps > MIN_EPS and condition(
        X, [a, b], eps * (1 - tolerance), min_samples
    )
    return is_true_above and not is_true_below


def make_prediction(condition: Condition) -> Callable[[Trial], Any]:
    """Predict the eps at which `condition` becomes true.

    A search for it would be an answer to the exercise, so the result is only verified.
    """
    return lambda trial: trial.result if is_threshold(trial, condition) else -np.inf


def predict_direct_distance(trial: Trial) -> float:
    X, a, b = trial.args[:3]
    return dist(X[a], X[b])


def is_approximation(trial: Trial) -> bool:
    """Whether the result is within 2%, and not the distance of another pair of points."""
    distances = pdist(trial.args[0])
    is_distance = np.isclose(distances, as_number(trial.result), rtol=1e-12, atol=0)
    return trial.ok or (
        not is_distance.any() and is_threshold(trial, are_connected, 0.02)
    )


MISTAKES = [
    Mistake(
        "one_step",
        N_("only the direct step from a to b considered"),
        N_(
            "The two points need not be neighbours. A chain of core points is "
            "enough, and only its longest step has to fit within eps."
        ),
        predicts=(predict_direct_distance, make_prediction(are_core_neighbors)),
        section="5.2",
    ),
    Mistake(
        "density_ignored",
        N_("the merge height of single linkage"),
        N_(
            "Every point on the chain must also be core, so eps must reach its core "
            "distance."
        ),
        predicts=make_prediction(
            lambda X, rows, eps, m: are_connected(X, rows, eps, 1)
        ),
    ),
    Mistake(
        "self_not_counted",
        N_("the result for `min_samples + 1`"),
        N_(
            "A point is its own first neighbour, so in its sorted distances the "
            "core distance has the index `min_samples - 1`."
        ),
        predicts=make_prediction(
            lambda X, rows, eps, m: are_connected(X, rows, eps, m + 1)
        ),
        section="5.4",
    ),
    Mistake(
        "core_ends_only",
        N_("only a and b required to be core"),
        N_(
            "Every point on the chain must also be core, so eps must reach its core "
            "distance."
        ),
        predicts=make_prediction(are_core_and_linked),
    ),
    Mistake(
        "no_path",
        N_("the core distances of a and b alone"),
        N_(
            "Being core is not enough: a chain of core points must also connect the "
            "two."
        ),
        predicts=make_prediction(are_core),
    ),
    Mistake(
        "border_accepted",
        N_("a border point accepted as an end"),
        N_(
            "Two rows can have the same label while one is a border point. Test "
            "that both are core as well."
        ),
        predicts=make_prediction(have_same_label),
    ),
    Mistake(
        "imprecise",
        N_("results that are right to fewer than five digits"),
        N_(
            "Check when your search stops. Its tolerance must be relative to the "
            "result, which may have any magnitude."
        ),
        shows=is_approximation,
    ),
]
