"""The known mistakes of `fewest_canopies`. Ties follow the order that was returned."""

from functools import partial
from typing import Any

import numpy as np

from tutorlib.checks.compare import as_array, as_indices
from tutorlib.checks.exercise import Mistake, Trial
from tutorlib.i18n import N_
from tutorlib.numerics.types import Indices, Vector

from ._shared import compute_distances, select_centers


def read_order(trial: Trial) -> Indices:
    """Return the distinct rows in the result of `trial`, then the rows that it lacks."""
    n = len(trial.args[0])
    return np.array([*dict.fromkeys([*as_indices(trial.result, n), *range(n)])])


def sort_rows(trial: Trial, keys: Any) -> Indices:
    """Return all rows sorted by `keys`, with ties in the student's order."""
    order = read_order(trial)
    return order[np.argsort(keys[order], kind="stable")]


def move_to_front(trial: Trial, positions: Any) -> list[int]:
    """Return the student's order, with one row at each of `positions` moved first."""
    order = read_order(trial)
    rows = [order[trial.args[0][order] == position][0] for position in positions]
    return [*dict.fromkeys([*rows, *order])]


def predict_positions(trial: Trial) -> Vector:
    return np.sort(trial.args[0])[as_array(trial.result).argsort().argsort()]


def predict_only_centers(trial: Trial) -> Any:
    (x, t2), order = trial.args, read_order(trial)
    centers = order[select_centers(x[order], t2)]
    return centers if len(centers) == trial.truth else []


def predict_sorted_indices(trial: Trial) -> Any:
    """Any optimal order for the sorted positions is a result of this mistake."""
    (x, t2), order = trial.args, read_order(trial)
    return order if len(select_centers(np.sort(x)[order], t2)) == trial.truth else []


def predict_by_density(trial: Trial) -> Indices:
    x, t2 = trial.args
    return sort_rows(trial, -(compute_distances(x) <= t2).sum(axis=1))


def predict_greedy_cover(trial: Trial, admits_covered: bool) -> list[int]:
    """Repeatedly choose the house that covers the most; `admits_covered` allows any."""
    x, t2 = trial.args
    covers, is_uncovered, centers = (
        compute_distances(x) <= t2,
        np.ones(len(x), bool),
        [],
    )
    while is_uncovered.any():
        gains = covers[:, is_uncovered].sum(axis=1) * (is_uncovered | admits_covered)
        centers.append(sort_rows(trial, -gains)[0])
        is_uncovered &= ~covers[centers[-1]]
    return move_to_front(trial, x[centers])


def predict_fixed_intervals(trial: Trial, length: int) -> list[int]:
    """Divide the line into intervals of `length` times t2, with one centre for each."""
    x, t2 = np.sort(trial.args[0]), trial.args[1]
    starts = x[select_centers(x, length * t2)]
    return move_to_front(trial, [x[x <= start + t2][-1] for start in starts])


MISTAKES = [
    Mistake(
        "left_to_right",
        N_("rows in order from left to right"),
        N_(
            "Check that the best centres come first in the order that you return. The "
            "leftmost point must be covered, but need not be a centre: there it would "
            "waste the left half of its range."
        ),
        predicts=lambda trial: sort_rows(trial, trial.args[0]),
    ),
    Mistake(
        "right_to_left",
        N_("rows in order from right to left"),
        N_(
            "The rightmost point must be covered, but as a centre it would waste "
            "half of its range. Put the best centres first."
        ),
        predicts=lambda trial: sort_rows(trial, -trial.args[0]),
    ),
    Mistake(
        "positions",
        N_("positions returned in place of row numbers"),
        N_(
            "Return indices into `x`, not its values. `np.argsort` sorts while "
            "keeping track of the rows."
        ),
        predicts=predict_positions,
    ),
    Mistake(
        "only_centers",
        N_("only the centres returned"),
        N_(
            "The centres are right. The order must hold every row, so append the "
            "others after them."
        ),
        predicts=predict_only_centers,
    ),
    Mistake(
        "sorted_indices",
        N_("indices into the sorted positions"),
        N_(
            "Your order is right for `np.sort(x)`, but `x` is not sorted. Convert "
            "the indices back to rows of `x`."
        ),
        predicts=predict_sorted_indices,
    ),
    Mistake(
        "densest_first",
        N_("the house that covers the most chosen first"),
        N_(
            "That greedy rule can leave a few houses on each side, and each "
            "remainder costs a canopy. Start from a house that must be covered in "
            "any case."
        ),
        predicts=(
            predict_by_density,
            partial(predict_greedy_cover, admits_covered=False),
            partial(predict_greedy_cover, admits_covered=True),
        ),
    ),
    Mistake(
        "right_side_ignored",
        N_("the houses to the right of a centre not counted as covered"),
        N_(
            "A centre covers T2 on both sides. Continue from the first house that "
            "it does not cover."
        ),
        predicts=partial(predict_fixed_intervals, length=1),
    ),
    Mistake(
        "full_coverage",
        N_("each centre assumed to cover a length of 2 × T2"),
        N_(
            "There may be no house exactly T2 from the leftmost one. Measure what "
            "is covered from the centre that you chose."
        ),
        predicts=partial(predict_fixed_intervals, length=2),
    ),
]
