"""Lloyd's algorithm, judged iteration by iteration."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist

from tutorlib.checks.compare import as_array, results_match
from tutorlib.checks.exercise import Aspect, Exercise, Trial, Wrong
from tutorlib.checks.pictures import points
from tutorlib.checks.scaling import LARGE_UNIT
from tutorlib.i18n import N_, _
from tutorlib.numerics.types import Points, Rng
from tutorlib.viz.frames import Panel

from . import _shared as reference
from ._history import as_history, run_lloyd
from ._lloyd_mistakes import MISTAKES
from ._shared import BANNED, get_blocks, is_unambiguous, sample_points


def sample_long_run(draw: Callable[[], Any], k: int) -> tuple[Points, Points]:
    """Return `draw()` and its first `k` rows, from which the run has at least 3 updates."""
    while True:
        X = draw()
        history = reference.lloyd(X, X[:k], 100)
        if len(history) > 3 and is_unambiguous(X, history):
            return X, X[:k]


def generate_ordinary_cases(rng: Rng) -> Iterator[Any]:
    for n, k, d in (12, 2, 2), (40, 3, 2), (50, 4, 3):
        yield *sample_long_run(partial(sample_points, rng, n, d), k), 100
    # Every shift is below 0.01, so a loose tolerance stops the run early.
    X, start = sample_long_run(partial(sample_points, rng, 30), 3)
    yield X / 1000, start / 1000, 100
    yield LARGE_UNIT * X, LARGE_UNIT * start, 100
    yield X, start[:1], 100
    yield X, run_lloyd(X, start, 100)[-1], 100  # converged from the start
    # Evenly spaced points, from one end, need about 20 updates.
    X = np.arange(60)[:, None] + rng.uniform(0, 0.5, (60, 1))
    yield X, X[:6], 100


def generate_integer_cases(rng: Rng) -> Iterator[Any]:
    yield *sample_long_run(lambda: rng.integers(30, size=(20, 2)), 3), 100


def generate_one_fixed_center(rng: Rng) -> Iterator[Any]:
    """Yield runs in which one centre never moves, and two move slowly in one direction."""

    def sample_line() -> Points:
        positions = np.append(-8, np.arange(14) + rng.uniform(0, 0.5, 14))
        return (positions[:, None] * [1, 0.5]).round(2)

    for direction in 1, -1:
        X, start = sample_long_run(sample_line, 3)
        yield direction * X, direction * start, 100
    yield X, np.vstack([[-60, 0], start]), 100  # the first cluster stays empty
    # The middle centre moves once, and then its cluster becomes empty.
    X = np.array([[3], [4], [10], [11]]) + rng.uniform(0, 0.2, (4, 1)).round(2)
    yield X, np.array([[1], [6.5], [14]]), 100


def generate_truncated_runs(rng: Rng) -> Iterator[Any]:
    return (
        (X, start, n)
        for (X, start, _max_iter), n in zip(generate_ordinary_cases(rng), (2, 1, 2))
    )


def judge_history(trial: Trial) -> None:
    as_array(trial.result, (None, *trial.args[1].shape))
    actual, expected = as_history(trial.result), trial.expected
    if not all(map(results_match, actual, expected)):
        raise Wrong(_("The centres in your list are not those of Lloyd's algorithm."))
    if len(actual) != len(expected):
        message = _("Your list has length {yours}, but should have length {expected}.")
        raise Wrong(message.format(yours=len(trial.result), expected=len(expected)))


def histories_match(actual: Any, other: Any) -> bool:
    """Compare `actual` with `other`; either may repeat its last entry, or the start."""
    if not len(other):
        return len(actual) <= 1
    return results_match(as_history(actual), as_history(other))


def draw_last_step(trial: Trial, history: Any) -> Panel:
    """Draw the clusters of the last entry of `history`, with the differing labels marked."""
    X, start, _max_iter = trial.args
    step = len(history) - 1

    def get_labels(run: Any) -> np.ndarray:
        centers = as_array(run[: step + 1][-1], start.shape, finite=False)
        return cdist(X, centers).argmin(axis=1)

    differs = np.flatnonzero(get_labels(trial.result) != get_labels(trial.expected))
    return points(X, get_labels(history), history[-1], marked=differs)


EXERCISE = Exercise(
    "hw01.lloyd",
    "X, centers, max_iter",
    kind="build",
    section="1.1",
    aspects=[
        Aspect(N_("Ordinary data"), generate_ordinary_cases, 2),
        Aspect(N_("Integer input"), generate_integer_cases),
        Aspect(N_("One centre does not move"), generate_one_fixed_center),
        Aspect(N_("Stopped by max_iter"), generate_truncated_runs),
    ],
    reference=run_lloyd,
    judge=judge_history,
    same=histories_match,
    mistakes=MISTAKES,
    banned=BANNED,
    blocks=get_blocks(before="lloyd"),
    history=draw_last_step,
    seconds=2,
)
