"""The known mistakes of `make_canopies`."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from tutorlib.checks.compare import as_indices
from tutorlib.checks.exercise import Mistake, Trial
from tutorlib.i18n import N_

from ._shared import (
    compute_distances,
    passes_or_times_out,
)

STRICT_FACTOR = 1 - 1e-9  # multiplying a threshold by it turns <= into <


def make_predictions(
    transform: Callable[[float, float], Any] = lambda t1, t2: (t1, t2), fault: str = ""
) -> tuple[Callable[[Trial], Any], ...]:
    """Predict Canopy with the thresholds `transform(t1, t2)`, and with `fault`.

    There is one prediction for each convention on removed candidates. The centres are
    tried in the order that the student chose.
    """

    def predict_canopies(trial: Trial, admits_removed: bool) -> dict[int, list[int]]:
        X, (t1, t2) = trial.args[0], transform(*trial.args[1:])
        D, canopies = compute_distances(X), {}
        is_candidate, is_covered = np.ones(len(X), bool), np.zeros(len(X), bool)
        chosen = as_indices(list(trial.result), len(X)).tolist()
        for center in [*([] if fault == "numbered_keys" else chosen), *range(len(X))]:
            if not is_candidate[center]:
                continue
            is_member = (D[center] <= t1) & (is_candidate | admits_removed)
            if fault == "disjoint":
                is_member &= ~is_covered
                is_covered |= is_member
            is_member[center] = fault != "center_left_out"
            if fault == "candidate_indices":
                is_member = is_member[is_candidate]
            members = np.flatnonzero(is_member).tolist()
            canopies[center] = members + [center] * (fault == "center_twice")
            is_candidate &= D[center] > t2
        return (
            dict(enumerate(canopies.values())) if fault == "numbered_keys" else canopies
        )

    return tuple(partial(predict_canopies, admits_removed=x) for x in (True, False))


MISTAKES = [
    Mistake(
        "swapped",
        N_("T1 and T2 swapped"),
        N_(
            "The larger threshold, T1, decides which points join. The smaller, T2, "
            "decides which candidates are removed. Swapped, they leave some points in "
            "no canopy."
        ),
        predicts=make_predictions(lambda t1, t2: (t2, t1)),
    ),
    Mistake(
        "loose_only",
        N_("T1 used to remove candidates"),
        N_("A member between T2 and T1 remains a candidate, and may become a centre."),
        predicts=make_predictions(lambda t1, t2: (t1, t1)),
    ),
    Mistake(
        "tight_only",
        N_("canopies that hold only the points within T2"),
        N_("The centres are right, but a canopy reaches as far as T1."),
        predicts=make_predictions(lambda t1, t2: (t2, t2)),
    ),
    Mistake(
        "squared",
        N_("squared distances compared with the thresholds"),
        N_("Take the square root first, or square T1 and T2 as well."),
        predicts=make_predictions(lambda t1, t2: (t1**0.5, t2**0.5)),
    ),
    Mistake(
        "center_left_out",
        N_("the centre is not in its own canopy"),
        N_("It is at distance 0 from itself, so it is a member like any other."),
        predicts=make_predictions(fault="center_left_out"),
    ),
    Mistake(
        "strict",
        N_("a point at exactly a threshold treated as beyond it"),
        N_(
            "A point at exactly T1 joins the canopy, and one at exactly T2 is "
            "removed from the candidates."
        ),
        predicts=(
            *make_predictions(lambda t1, t2: (t1 * STRICT_FACTOR, t2)),
            *make_predictions(lambda t1, t2: (t1, t2 * STRICT_FACTOR)),
            *make_predictions(lambda t1, t2: (t1 * STRICT_FACTOR, t2 * STRICT_FACTOR)),
        ),
    ),
    Mistake(
        "center_twice",
        N_("the centre listed twice in its canopy"),
        N_(
            "The centre is at distance 0 from itself, so the test with T1 already "
            "includes it."
        ),
        predicts=make_predictions(fault="center_twice"),
    ),
    Mistake(
        "numbered_keys",
        N_("canopy numbers as keys"),
        N_(
            "The members are right. Each key must be the centre's row in `X`, not "
            "0, 1, 2 and so on."
        ),
        predicts=make_predictions(fault="numbered_keys"),
    ),
    Mistake(
        "candidate_indices",
        N_("members given as indices into the candidate list"),
        N_(
            "Once candidates have been removed, an index into that list is no "
            "longer a row of `X`. Convert the indices back."
        ),
        predicts=make_predictions(fault="candidate_indices"),
    ),
    Mistake(
        "disjoint",
        N_("each point in only one canopy"),
        N_(
            "Canopies overlap. A member between T2 and T1 remains a candidate, and "
            "joins every later canopy that reaches it."
        ),
        predicts=make_predictions(fault="disjoint"),
    ),
    Mistake(
        "never_ends",
        N_("a call that does not finish in time"),
        N_(
            "Check that every iteration shortens the candidate list. Any candidate may "
            "be a centre, even one within T1 of another, and the centre is always removed."
        ),
        shows=passes_or_times_out,
        section="3.2",
    ),
]
