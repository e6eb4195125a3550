"""The whole of Canopy, with centres in any order."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from tutorlib.checks.exercise import Aspect, Exercise, Trial, Wrong
from tutorlib.checks.pictures import get_incorrect_rows
from tutorlib.checks.scaling import vary_scale
from tutorlib.i18n import N_, _
from tutorlib.numerics.types import Rng
from tutorlib.viz.frames import Panel

from ._make_canopies_mistakes import MISTAKES
from ._shared import (
    BANNED,
    compute_distances,
    draw_thresholds,
    have_same_canopies,
    read_canopies,
    sample_points,
    select_centers,
)


def generate_distinct_thresholds(rng: Rng) -> Iterator[Any]:
    """In the random cases, no distance or squared distance equals a threshold."""
    yield rng.permutation([[0.0], [2.0]]) + rng.integers(9), 3, 1
    for n, d, t1, t2 in (10, 2, 4.15, 2.15), (80, 2, 2.55, 1.55), (90, 3, 4.95, 3.35):
        yield sample_points(rng, n, d), t1, t2
    # Pairs at exactly T1, and at exactly T2.
    X = rng.integers(9) + np.array([[0], [9], [30], [34], [60], [65]])
    yield X, 9, 4
    yield from vary_scale(X, 9, 4)


def generate_equal_thresholds(rng: Rng) -> Iterator[Any]:
    return ((sample_points(rng, n, 2), 2.55, 2.55) for n in (8, 50))


def generate_duplicate_points(rng: Rng) -> Iterator[Any]:
    yield rng.integers(9, size=(1, 2)), 2, 1
    yield rng.integers(6, size=(40, 2)), 2.5, 0.5
    yield rng.integers(-9, 0, size=(1, 5)).repeat(3, axis=0), 2, 1


def expect_canopies(result: Any, X: Any, t1: float, t2: float) -> None:
    """Raise `Wrong` unless `result` is a run of Canopy on `X` with `t1` and `t2`.

    Centres may come in any order, and removed candidates may join later canopies or not.
    """
    D, is_candidate = compute_distances(X), np.ones(len(X), bool)
    for center, members in read_canopies(result, len(X)).items():
        is_member = np.isin(np.arange(len(X)), members)
        if not is_candidate[center]:
            message = _(
                "Row {row} is within T2 of an earlier centre, so it cannot be one."
            )
            raise Wrong(message.format(row=center), [center])
        if len(rows := np.flatnonzero(is_member & (D[center] > t1))):
            message = _("Row {row} is in the canopy of row {center}, but beyond T1.")
            raise Wrong(message.format(row=rows[0], center=center), rows)
        if len(rows := np.flatnonzero(~is_member & is_candidate & (D[center] <= t1))):
            message = _(
                "Row {row} is within T1 of row {center}, but not in its canopy."
            )
            raise Wrong(message.format(row=rows[0], center=center), rows)
        is_candidate &= D[center] > t2
    if len(rows := np.flatnonzero(is_candidate)):
        message = _(
            "Row {row} is still a candidate at the end: no centre is within T2 of it."
        )
        raise Wrong(message.format(row=rows[0]), rows)


def draw_canopies(trial: Trial) -> list[Panel]:
    X, t1, t2 = trial.args
    centers, marked = (
        list(read_canopies(trial.result, len(X))),
        get_incorrect_rows(trial),
    )
    return [draw_thresholds(X, centers, t1, t2, marked=marked, title=_("Yours"))]


EXERCISE = Exercise(
    "hw03.make_canopies",
    "X, t1, t2",
    kind="build",
    section="3.1",
    aspects=[
        Aspect(N_("Points between T2 and T1"), generate_distinct_thresholds, 3),
        Aspect(N_("Equal thresholds"), generate_equal_thresholds),
        Aspect(N_("One point, and repeated points"), generate_duplicate_points),
    ],
    judge=lambda trial: expect_canopies(trial.result, *trial.args),
    same=have_same_canopies,
    mistakes=MISTAKES,
    banned=BANNED,
    blocks={"pick_centers": select_centers},
    picture=draw_canopies,
    seconds=2,
)
