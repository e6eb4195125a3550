"""Construct a counterexample that shows that the bound T1 - T2 is tight."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from tutorlib.checks.compare import as_array
from tutorlib.checks.exercise import Aspect, Exercise, Mistake, Trial, Wrong
from tutorlib.i18n import N_, _
from tutorlib.numerics.types import Points, Rng
from tutorlib.viz.frames import Panel

from ._shared import Canopies, build_canopies, compute_distances, draw_thresholds

MAX_POINTS = 20
MIN_EXCESS = 0.002  # of `gap` over t1 - t2, relative to t2, as in the statement
T2_TOLERANCE = 1e-9  # relative; a point placed at exactly T2 counts as within it


def generate_thresholds(rng: Rng, excess: float) -> Iterator[Any]:
    """Yield t1, t2, and a distance that exceeds t1 - t2 by `excess` times t2."""
    for scale in 1, 100, 1 / 64, 2**20:  # exact in binary
        t2 = scale * int(rng.integers(2, 9))
        t1 = t2 + scale * int(rng.integers(1, 9))
        yield t1, t2, round(t1 - t2 + excess * t2, 8)


def generate_large_gaps(rng: Rng) -> Iterator[Any]:
    yield from generate_thresholds(rng, 0.8)
    t2 = int(rng.integers(2, 9))
    yield t2, t2, 0.8 * t2
    yield t2 + 3, t2, t2 + 2.999


def generate_small_gaps(rng: Rng) -> Iterator[Any]:
    yield from generate_thresholds(rng, 0.01)
    t2, margin = 1 / 32, int(rng.integers(1, 9)) / 64
    yield t2 + margin, t2, margin + MIN_EXCESS * t2


def run_on_result(trial: Trial) -> tuple[Points, Canopies]:
    """Return the points that `trial` returned, and their canopies."""
    X = as_array(trial.result)
    if X.ndim not in (1, 2) or not X.size or not 2 <= len(X) <= MAX_POINTS:
        message = _("The result should be a table of 2 to {most} points, one to a row.")
        raise Wrong(message.format(most=MAX_POINTS))
    t1, t2, _gap = trial.args
    t2 *= 1 + T2_TOLERANCE
    canopies = build_canopies(compute_distances(X), max(t1, t2), t2)
    return X.reshape(len(X), -1), canopies


def judge_separation(trial: Trial) -> None:
    X, canopies = run_on_result(trial)
    pair, gap = [len(X) - 2, len(X) - 1], trial.args[2]
    distance = compute_distances(X)[-1, -2]
    if not np.isclose(distance, gap, rtol=1e-6, atol=0):
        message = _("The last two points are {apart:.6g} apart, not {gap:g}.")
        raise Wrong(message.format(apart=distance, gap=gap), pair)
    for center, members in canopies.items():
        if np.isin(pair, members).all():
            message = _(
                "Both of the last two points are in the canopy of row {center}."
            )
            raise Wrong(message.format(center=center), pair)


def has_center_in_pair(trial: Trial) -> bool:
    X, canopies = run_on_result(trial)
    has_gap = np.isclose(compute_distances(X)[-1, -2], trial.args[2])
    return bool(has_gap) and max(canopies) >= len(X) - 2


def has_pair_in_other_rows(trial: Trial) -> bool:
    X, _canopies = run_on_result(trial)
    has_gap = np.isclose(compute_distances(X), trial.args[2])
    return trial.ok or bool(np.triu(has_gap)[:-2].any())


def has_integer_coordinates(trial: Trial) -> bool:
    X, _canopies = run_on_result(trial)
    return bool((X.round() == X).all())


def has_center_too_near(trial: Trial) -> bool:
    X, _canopies = run_on_result(trial)
    has_gap = np.isclose(compute_distances(X)[-1, -2], trial.args[2])
    return trial.ok or bool(has_gap and not has_center_in_pair(trial))


def draw_pair(trial: Trial) -> list[Panel]:
    X, canopies = run_on_result(trial)
    return [draw_thresholds(X, list(canopies), *trial.args[:2], marked=[-2, -1])]


EXERCISE = Exercise(
    "hw03.split_pair",
    "t1, t2, gap",
    kind="transfer",
    section="3.4",
    aspects=[
        Aspect(N_("A distance well above T1 − T2"), generate_large_gaps),
        Aspect(N_("A distance barely above T1 − T2"), generate_small_gaps),
    ],
    judge=judge_separation,
    mistakes=[
        Mistake(
            "becomes_a_center",
            N_("one of the pair becomes a centre"),
            N_(
                "Its canopy then contains the other. Each of the two needs an earlier "
                "centre within T2, to remove it from the candidates."
            ),
            shows=lambda trial: trial.ok or has_center_in_pair(trial),
        ),
        Mistake(
            "integers",
            N_("coordinates that are always integers"),
            N_(
                "`gap` need not be an integer. Check that you do not store the points "
                "in an integer array, which truncates them."
            ),
            shows=has_integer_coordinates,
        ),
        Mistake(
            "pair_not_last",
            N_("two points `gap` apart that are not the last two rows"),
            N_(
                "The order of the rows matters: the centres must come first, and the "
                "pair last."
            ),
            shows=has_pair_in_other_rows,
        ),
        Mistake(
            "center_too_near",
            N_("a centre within T1 of both points of the pair"),
            N_(
                "Neither of the two becomes a centre, as required. But the centre that "
                "removes one must be beyond T1 from the other, even when `gap` is "
                "barely above T1 − T2."
            ),
            shows=has_center_too_near,
        ),
    ],
    picture=draw_pair,
)
