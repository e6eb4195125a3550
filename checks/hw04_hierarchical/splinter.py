"""One split of DIANA."""

from collections.abc import Iterator

import numpy as np
from scipy.spatial.distance import cdist

from tutorlib.checks.compare import as_indices, results_match
from tutorlib.checks.exercise import Aspect, Case, Exercise, Trial, Wrong
from tutorlib.checks.pictures import get_incorrect_rows, points
from tutorlib.checks.scaling import EXTREME_UNIT
from tutorlib.i18n import N_, _
from tutorlib.numerics.types import Mask, Rng
from tutorlib.viz.frames import Panel

from ._shared import BANNED, sample_points
from ._splinter_mistakes import (
    MISTAKES,
    find_splinter_group,
    split_counting_self,
    split_with_initial_gains,
)

ORDER_SENSITIVE_POINTS = [[14, 6], [6, 19], [2, 8], [18, 1], [14, 15], [8, 6], [17, 7]]


# The x and y values of two inputs on which no two known mistakes agree.
DISTINGUISHING_POINTS = [
    [
        [41, 58, 34, 53, 32, 20, 58, 57, 25, 4, 34],
        [22, 29, 28, 49, 10, 51, 53, 4, 0, 17, 24],
    ],
    [
        [34, 53, 36, 31, 8, 0, 4, 45, 0, 26, 14],
        [45, 55, 40, 15, 53, 59, 7, 20, 35, 4, 35],
    ],
]


def generate_separated_groups(rng: Rng) -> Iterator[Case]:
    for small_size, large_size in (1, 3), (2, 4), (6, 11):
        small_group = sample_points(rng, small_size + 1)[1:] + 50
        X = rng.permutation(np.vstack([small_group, sample_points(rng, large_size)]))
        yield Case(cdist(X, X), truth=X)
    # The last row does not leave first, whichever end of the line comes first.
    line = rng.integers(9) + np.array([[0.0], [1], [10], [12], [25], [11.5]])
    for X in line, line[[4, 0, 1, 2, 3, 5]], line[[0, 4]]:
        yield Case(cdist(X, X), truth=X)


def generate_borderline_points(rng: Rng) -> Iterator[Case]:
    """Yield inputs on which both known mistakes fail; on the third, they also differ."""
    X: np.ndarray  # float or integer
    for n in 7, 12, 20:
        while True:
            X = rng.uniform(0, 10, (n, 2))
            D = cdist(X, X)
            first, second = split_with_initial_gains(D), sorted(split_counting_self(D))
            both_fail = find_splinter_group(D) not in (first, second)
            if both_fail and (n < 20 or first != second):
                yield Case(D, truth=X)
                break
    # Here the result depends on which of several points with a positive gain moves.
    X = rng.integers(9) + np.array(ORDER_SENSITIVE_POINTS)
    yield Case(cdist(X, X), truth=X)
    for coordinates in DISTINGUISHING_POINTS:
        X = rng.integers(9) + np.transpose(coordinates)
        yield Case(cdist(X, X), truth=X)
    # Row 0 follows with a gain of 0.5, which truncation or a fixed tolerance loses.
    X = rng.integers(9) + np.array([[10], [19], [22], [0]])
    for unit in 1, 1 / EXTREME_UNIT, EXTREME_UNIT:
        yield Case(unit * abs(X - X.T), truth=unit * X)
    # The duplicates remain only if their distance of 0 counts in their means.
    X = rng.integers(9) + np.array([[0.0], [10], [10], [22], [23]])
    yield Case(cdist(X, X), truth=X)


def read_masks(trial: Trial) -> tuple[Mask, Mask]:
    """Return the expected and the returned splinter group. Of two points, either may leave."""
    rows = np.arange(len(trial.args[0]))
    indices = as_indices(trial.result, len(rows))
    if len(set(indices)) < len(indices):
        raise Wrong(_("A row appears more than once."))
    actual, is_tie = np.isin(rows, indices), len(rows) == 2 and len(indices) == 1
    return actual if is_tie else np.isin(rows, trial.expected), actual


def judge_split(trial: Trial) -> None:
    if len(rows := np.flatnonzero(np.not_equal(*read_masks(trial)))):
        message = _("Points on the wrong side of the split: {rows}.")
        raise Wrong(message.format(rows=rows.tolist()), rows)


def draw_splits(trial: Trial) -> list[Panel]:
    return [
        points(trial.truth, mask, marked=get_incorrect_rows(trial), title=title)
        for title, mask in zip((_("Expected"), _("Yours")), read_masks(trial))
    ]


EXERCISE = Exercise(
    "hw04.splinter",
    "D",
    kind="build",
    section="4.7",
    aspects=[
        Aspect(N_("Well-separated groups"), generate_separated_groups),
        Aspect(N_("Borderline points"), generate_borderline_points, 2),
    ],
    reference=find_splinter_group,
    judge=judge_split,
    same=lambda a, b: results_match(sorted(a), sorted(b)),
    mistakes=MISTAKES,
    banned=BANNED,
    picture=draw_splits,
)
