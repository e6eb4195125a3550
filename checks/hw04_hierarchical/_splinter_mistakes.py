"""The reference and the known mistakes of `splinter`."""

from collections.abc import Callable
from functools import partial
from itertools import takewhile
from typing import Any

import numpy as np

from tutorlib.algorithms.diana import Split, diana
from tutorlib.checks.exercise import Mistake, Trial
from tutorlib.i18n import N_
from tutorlib.numerics.types import Matrix, Vector


def find_splinter_group(D: Matrix) -> list[int]:
    steps: Any = takewhile(lambda step: not isinstance(step, Split), diana(D))
    return sorted(step.point for step in steps)


def split_with_initial_gains(D: Matrix) -> list[int]:
    """Move every point whose first gain is positive, without recomputing the gains."""
    first = int(D.sum(axis=1).argmax())
    return np.flatnonzero((D.sum(axis=1) - D[first]) / (len(D) - 2) > D[first]).tolist()


def split_with_fault(
    D: Matrix,
    select: Callable[[Vector], Any] = np.argmax,
    counts_self: bool = False,
    aggregate: Callable[[Matrix], Vector] = lambda columns: columns.mean(axis=1),
    score: Callable[..., Vector] = np.sum,
) -> list[int]:
    """Return the rows in the order that they leave; the defaults have no fault.

    The row of `D` with the largest `score` leaves first, then the rows `select(gains)`.
    `aggregate` reduces the distances to the splinter group. `counts_self` puts a row in
    its own mean.
    """
    rows = np.arange(len(D))
    group = [int(score(D, axis=1).argmax())]
    while len(group) < len(D) - 1:
        rest = np.delete(rows, group)
        to_rest = D[:, rest].sum(axis=1) / (len(rest) - 1 + counts_self)
        gains = to_rest - aggregate(D[:, group])
        gains[group] = 0
        if gains.max() <= 0:
            break
        group += np.ravel(rows[select(gains)]).tolist()
    return group


split_counting_self = partial(split_with_fault, counts_self=True)
split_in_batches = partial(split_with_fault, select=lambda gains: gains > 0)
split_in_row_order = partial(
    split_with_fault, select=lambda gains: np.argmax(gains > 0)
)


def predict_remainder(trial: Trial) -> Any:
    """Of two points either may leave, so that input is ignored."""
    n = len(trial.truth)
    return trial.result if n == 2 else np.delete(np.arange(n), trial.expected)


MISTAKES = [
    Mistake(
        "in_one_go",
        N_("the gains computed only once"),
        N_("Each move changes both means. Move one point, then recompute the gains."),
        split_with_initial_gains,
    ),
    Mistake(
        "counting_itself",
        N_("a point counted in its own mean distance"),
        N_(
            "The mean distance to the remaining points excludes the point itself. "
            "With m points remaining, divide by m - 1."
        ),
        split_counting_self,
    ),
    Mistake(
        "all_positive",
        N_("every point with a positive gain moved at once"),
        N_("Each move changes both means. Move one point, then recompute the gains."),
        split_in_batches,
    ),
    Mistake(
        "first_positive",
        N_("the first point with a positive gain moved"),
        N_("Compute all the gains, and move the point with the largest."),
        split_in_row_order,
    ),
    Mistake(
        "remainder",
        N_("the points that remain, in place of the splinter group"),
        N_("The split is right. Return the rows that leave."),
        predicts=predict_remainder,
    ),
    Mistake(
        "first_point_only",
        N_("the distance to the first splinter point only"),
        N_(
            "The second term of the gain is the mean distance to all the points of "
            "the splinter group."
        ),
        partial(split_with_fault, aggregate=lambda columns: columns[:, 0]),
    ),
    Mistake(
        "nearest_member",
        N_("the distance to the nearest splinter point"),
        N_(
            "The second term of the gain is the mean distance to all the points of "
            "the splinter group."
        ),
        partial(split_with_fault, aggregate=lambda columns: columns.min(axis=1)),
    ),
    Mistake(
        "summed",
        N_("the distances to the splinter group summed"),
        N_(
            "The second term of the gain is the mean distance to all the points of "
            "the splinter group."
        ),
        partial(split_with_fault, aggregate=lambda columns: columns.sum(axis=1)),
    ),
    Mistake(
        "longest_distance",
        N_("an end of the longest distance leaves first"),
        N_(
            "The first point to leave has the largest mean distance to the others, "
            "not the largest single distance."
        ),
        partial(split_with_fault, score=np.max),
    ),
    Mistake(
        "one_move",
        N_("at most one point follows the first"),
        N_("Repeat the move for as long as some gain is above 0."),
        lambda D: split_with_fault(D)[:2],
    ),
    Mistake(
        "no_move",
        N_("only the first point returned"),
        N_(
            "Other points follow it while their gain is above 0. Check the sign of "
            "the gain, and when your loop ends."
        ),
        lambda D: split_with_fault(D)[:1],
    ),
]
