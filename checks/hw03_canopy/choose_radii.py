"""Choose thresholds that lose no close pair, within a budget of comparisons."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from tutorlib.checks.exercise import Aspect, Exercise, Trial, Wrong
from tutorlib.i18n import N_, _
from tutorlib.numerics.types import Points, Rng
from tutorlib.viz.frames import Panel

from ._choose_radii_mistakes import MISTAKES, compute_cost, has_margin, read_thresholds
from ._shared import build_canopies, compute_distances, draw_thresholds

BUDGET_RATIO = 1.2  # relative to the lowest cost that a coarse search finds


def make_arguments(
    rng: Rng, X: Points, price: int, unit: float = 1
) -> tuple[Points, float, int, int]:
    """Return `X` in a multiple of `unit`, a radius, `price`, and an attainable budget."""
    scale = 10.0 ** rng.integers(-1, 4) * rng.integers(1, 9)
    X, radius = unit * scale * X, unit * round(scale / 200, 6)
    D, grid = compute_distances(X), radius * 2.0 ** np.arange(7)
    min_cost = min(compute_cost(D, t2 + radius, t2, price) for t2 in grid)
    return X, radius, price, int(BUDGET_RATIO * min_cost)


def generate_uniform_points(rng: Rng) -> Iterator[Any]:
    return (make_arguments(rng, rng.random((250, 2)), price) for price in (2, 12))


def generate_clustered_points(rng: Rng) -> Iterator[Any]:
    for price, unit in (2, 1), (30, 1e-8):
        means = rng.random((40, 2)).repeat(6, axis=0)
        yield make_arguments(
            rng, rng.permutation(rng.normal(means, 0.004)), price, unit
        )


def judge_thresholds(trial: Trial) -> None:
    (X, radius, price, budget), (t1, t2) = trial.args, read_thresholds(trial)
    if t2 < 0:
        raise Wrong(_("T2 cannot be negative."))
    if not has_margin(trial):
        message = _(
            "T1 − T2 is {margin:.4g}, so a pair {radius:g} apart could be lost."
        )
        raise Wrong(message.format(margin=t1 - t2, radius=radius))
    if (cost := compute_cost(compute_distances(X), t1, t2, price)) > budget:
        message = _("These thresholds cost {cost:,}, and the budget is {budget:,}.")
        raise Wrong(message.format(cost=cost, budget=budget))


def draw_canopies(trial: Trial) -> list[Panel]:
    X, (t1, t2) = trial.args[0], read_thresholds(trial)
    if min(t1, t2) < 0:
        return []
    centers = list(build_canopies(compute_distances(X), t1, t2))
    title = _("Canopies: {count:,}").format(count=len(centers))
    return [draw_thresholds(X, centers, t1, t2, title=title)]


EXERCISE = Exercise(
    "hw03.choose_radii",
    "X, radius, price, budget",
    kind="apply",
    section="3.4",
    aspects=[
        Aspect(N_("Evenly spread points"), generate_uniform_points),
        Aspect(N_("Clustered points"), generate_clustered_points),
    ],
    judge=judge_thresholds,
    mistakes=MISTAKES,
    picture=draw_canopies,
)
