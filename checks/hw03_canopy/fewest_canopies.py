"""Order points on a line so that Canopy makes the fewest canopies."""

from collections.abc import Iterator

import numpy as np

from tutorlib.checks.compare import as_indices
from tutorlib.checks.exercise import Aspect, Case, Exercise, Trial, Wrong
from tutorlib.checks.scaling import vary_scale
from tutorlib.i18n import N_, _
from tutorlib.numerics.types import Indices, Rng
from tutorlib.viz.frames import Panel

from ._fewest_canopies_mistakes import MISTAKES
from ._shared import draw_thresholds, select_centers


def make_case(rng: Rng, k: int, spacing: float) -> Case:
    """Return `k` intervals whose starts are about `spacing` times t2 apart.

    One centre can cover each interval, and none covers two starts, so `k` is the minimum.
    """
    t2 = int(rng.integers(2, 30))
    starts = (spacing + rng.uniform(0, 0.1, k)).cumsum()
    intervals = [
        start + np.array([0, 0.95, 1.9, *rng.uniform(0, 1.9, rng.integers(k))])
        for start in starts
    ]
    return Case(rng.permutation(t2 * np.concatenate(intervals)).round(2), t2, truth=k)


def generate_separated_intervals(rng: Rng) -> Iterator[Case]:
    yield from (make_case(rng, k, 4) for k in (1, 3, 8))
    yield Case(-rng.uniform(1, 9, 1).round(2), 2, truth=1)


def generate_adjacent_intervals(rng: Rng) -> Iterator[Case]:
    x: np.ndarray  # float or integer
    yield from (make_case(rng, k, 2.05) for k in (2, 6, 14))
    x = rng.integers(9) + np.array(
        [0.0, 4, 8, 8, 12, 16, 20, 24, 28, 32]
    )  # exactly t2 apart
    yield Case(rng.permutation(x), 4, truth=3)
    # The house with the most neighbours is a centre of no minimum cover.
    x = rng.integers(9) + np.array([0, 4, 6, 7, 8, 9, 10, 12, 16])
    yield Case(rng.permutation(x), 4, truth=2)
    # The first centre reaches less than 2 * t2 beyond the leftmost house.
    x = rng.integers(9) + np.array([0, 1, 7, 10, 13])
    yield Case(rng.permutation(x), 4, truth=2)
    # Every centre has a duplicate, and the first is at position 0 and in row 0.
    x = np.r_[0, rng.permutation([-4, 0, 4, 8, 12, 12, 16, 40, 40])]
    for args in (x, 4), *vary_scale(x, 4):
        yield Case(*args, truth=3)


def find_centers(trial: Trial) -> Indices:
    """Return the centres that Canopy selects in the order that `trial` returned."""
    x, t2 = trial.args
    order = as_indices(trial.result, len(x), len(x))
    if len(set(order)) < len(x):
        raise Wrong(_("The order should hold every row number exactly once."))
    return order[select_centers(x[order], t2)]


def judge_order(trial: Trial) -> None:
    if (count := len(find_centers(trial))) > trial.truth:
        message = _("Your order gives {count} canopies, but {least} can be reached.")
        raise Wrong(message.format(count=count, least=trial.truth))


def draw_centers(trial: Trial) -> list[Panel]:
    x, t2 = trial.args
    return [draw_thresholds(x[:, None], find_centers(trial), t2, t2)]


EXERCISE = Exercise(
    "hw03.fewest_canopies",
    "x, t2",
    kind="transfer",
    section="3.3",
    aspects=[
        Aspect(N_("Well-separated groups"), generate_separated_intervals),
        Aspect(N_("Adjacent groups"), generate_adjacent_intervals),
    ],
    judge=judge_order,
    mistakes=MISTAKES,
    picture=draw_centers,
)
