"""Repair a selection of centres that mutates the list it iterates over."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from tutorlib.checks.compare import as_indices
from tutorlib.checks.exercise import Aspect, Exercise, Mistake, Trial, Wrong
from tutorlib.checks.pictures import get_incorrect_rows
from tutorlib.checks.scaling import vary_scale
from tutorlib.i18n import N_, _
from tutorlib.numerics.types import Rng
from tutorlib.viz.frames import Panel

from ._shared import (
    BANNED,
    compute_distances,
    draw_thresholds,
    sample_points,
    select_centers,
)


def generate_untied_points(rng: Rng) -> Iterator[Any]:
    yield rng.integers(9) + np.array([[0], [0.5], [1], [4]]), 1.55
    for n, d, t2 in (
        (12, 2, 3.05),
        (60, 2, 2.05),
        (100, 3, 3.55),
        (30, 6, 8.05),
        (1, 2, 1.05),
    ):
        yield sample_points(rng, n, d), t2


def generate_tied_points(rng: Rng) -> Iterator[Any]:
    yield rng.integers(9) + np.array([[0, 0], [3, 4], [6, 8]]), 5
    yield rng.integers(7, size=(40, 2)), 2
    yield from vary_scale([[0, 0], [3, 4], [0, 0], [6, 8], [6, 8], [12, 8]], 5)


def select_with_planted_bug(X: Any, t2: float, pops_center: bool = False) -> list[int]:
    D, candidates, centers = compute_distances(X), list(range(len(X))), []
    while candidates:
        centers.append(candidates.pop(0) if pops_center else candidates[0])
        for row in candidates:
            if D[row, centers[-1]] <= t2:
                candidates.remove(row)
    return centers


def compare_with_latest_center(X: Any, t2: float) -> list[int]:
    D, centers = compute_distances(X), [0]
    for row in range(len(X)):
        if D[row, centers[-1]] > t2:
            centers.append(row)
    return centers


def compare_with_earlier_rows(X: Any, t2: float) -> list[int]:
    is_removed = np.tril(compute_distances(X) <= t2, -1).any(axis=1)
    return np.flatnonzero(~is_removed).tolist()


def judge_centers(trial: Trial) -> None:
    actual = as_indices(trial.result, len(trial.args[0])).tolist()
    if incorrect := sorted(set(actual) ^ set(trial.expected)):
        if incorrect[0] in actual:
            message = _("Row {row} cannot be a centre: an earlier one is within T2.")
        else:
            message = _("Row {row} must be a centre: no earlier one is within T2.")
        raise Wrong(message.format(row=incorrect[0]), incorrect)
    if len(actual) != len(trial.expected):
        raise Wrong(_("A centre appears more than once."))


def draw_centers(trial: Trial) -> list[Panel]:
    X, t2 = trial.args
    results = {
        _("Expected"): trial.expected,
        _("Yours"): as_indices(trial.result, len(X)),
    }
    return [
        draw_thresholds(
            X, centers, t2, t2, marked=get_incorrect_rows(trial), title=title
        )
        for title, centers in results.items()
    ]


EXERCISE = Exercise(
    "hw03.pick_centers",
    "X, t2",
    kind="build",
    section="3.1",
    aspects=[
        Aspect(N_("Ordinary data"), generate_untied_points, 2),
        Aspect(N_("Ties and repeated points"), generate_tied_points),
    ],
    reference=select_centers,
    judge=judge_centers,
    mistakes=[
        Mistake(
            "removing_in_the_loop",
            N_("the list changes while the loop iterates over it"),
            N_(
                "This is the planted bug. After `remove`, the later items shift down by one "
                "index and the loop skips a point. Build a new list of the remaining points."
            ),
            select_with_planted_bug,
            planted=True,
        ),
        Mistake(
            "strict",
            N_("a point at exactly T2 remains a candidate"),
            N_("Within T2 means at most T2, so only points farther than that remain."),
            lambda X, t2: select_centers(X, t2 * (1 - 1e-9)),
        ),
        Mistake(
            "still_removing",
            N_("the loop still removes from the list that it iterates over"),
            N_(
                "Taking the centre out first is not enough: every `remove` makes the "
                "loop skip a point. Assigning a list to another name does not copy it."
            ),
            lambda X, t2: select_with_planted_bug(X, t2, pops_center=True),
        ),
        Mistake(
            "squared",
            N_("squared distances compared with T2"),
            N_("Take the square root first, or square T2 as well."),
            lambda X, t2: select_centers(X, t2**0.5),
        ),
        Mistake(
            "latest_center",
            N_("each row compared with the latest centre only"),
            N_("A row within T2 of any earlier centre is no longer a candidate."),
            compare_with_latest_center,
        ),
        Mistake(
            "earlier_rows",
            N_("candidates removed by points that are not centres"),
            N_(
                "Only a centre removes candidates. A point that was itself removed has "
                "no effect on the others."
            ),
            compare_with_earlier_rows,
        ),
        Mistake(
            "coordinates",
            N_("coordinates returned in place of row numbers"),
            N_("The centres are right. Return their row numbers, not the rows of `X`."),
            lambda X, t2: X[select_centers(X, t2)],
        ),
    ],
    banned=BANNED,
    picture=draw_centers,
    seconds=2,
)
