"""The cost of two thresholds, and the known mistakes of `choose_radii`."""

from functools import partial
from itertools import product
from typing import Any

import numpy as np

from tutorlib.checks.compare import as_array
from tutorlib.checks.exercise import Mistake, Trial
from tutorlib.i18n import N_
from tutorlib.numerics.types import Matrix

from ._shared import build_canopies, compute_distances

GRID_SIZES = (20, 25, 30, 40, 50)


def compute_cost(
    D: Matrix, t1: float, t2: float, price: int, cheap_price: int = 1
) -> int:
    """Return the cost of the canopies of `D`, at `price` and `cheap_price` per pair."""
    sizes = np.array([len(members) for members in build_canopies(D, t1, t2).values()])
    pair_count = int((sizes * (sizes - 1) // 2).sum())
    return cheap_price * len(D) * len(sizes) + price * pair_count


def read_thresholds(trial: Trial) -> tuple[float, float]:
    t1, t2 = as_array(trial.result, (2,)).tolist()
    return t1, t2


def has_margin(trial: Trial) -> bool:
    t1, t2 = read_thresholds(trial)
    return bool(t1 - t2 >= trial.args[1] * (1 - 1e-6))


def predict_margin(trial: Trial, multiple: float) -> tuple[float, float]:
    """Return the student's T2, and a T1 that exceeds it by `multiple` times the radius."""
    t2 = read_thresholds(trial)[1]
    return t2 + multiple * trial.args[1], t2


def predict_fixed_t2(trial: Trial, multiple: float) -> tuple[float, float]:
    radius = trial.args[1]
    return (multiple + 1) * radius, multiple * radius


def predict_fewest_pairs(trial: Trial, count: int) -> Any:
    """Minimise the expensive pairs alone, over the hint's grid of `count` values."""
    X, radius = trial.args[:2]
    grid = np.geomspace(radius, 100 * radius, count)
    grid = grid[grid < 10 * radius]  # larger canopies only add pairs
    if not np.isclose(grid, read_thresholds(trial)[1], atol=0).any():
        return []
    D = compute_distances(X)
    costs = [compute_cost(D, t2 + radius, t2, 1, cheap_price=0) for t2 in grid]
    ties = grid[np.equal(costs, min(costs))]
    t2 = ties[abs(ties - read_thresholds(trial)[1]).argmin()]
    return t2 + radius, t2


def predict_on_fixed_grid(trial: Trial, grid: tuple[Any, ...]) -> tuple[float, float]:
    """Round the student's T2 to a value of `np.geomspace(*grid)`."""
    values = np.geomspace(*grid)
    t2 = values[abs(values - read_thresholds(trial)[1]).argmin()]
    return t2 + trial.args[1], t2


MISTAKES = [
    Mistake(
        "swapped",
        N_("a first threshold that is `radius` below the second"),
        N_("Return the loose threshold first: it is the larger one."),
        predicts=partial(predict_margin, multiple=-1),
    ),
    Mistake(
        "half_margin",
        N_("a margin of half the radius"),
        N_("Only pairs within T1 − T2 are sure to share a canopy."),
        predicts=partial(predict_margin, multiple=0.5),
    ),
    Mistake(
        "equal_thresholds",
        N_("equal thresholds"),
        N_("Only pairs within T1 − T2 are sure to share a canopy."),
        predicts=partial(predict_margin, multiple=0),
    ),
    Mistake(
        "no_margin",
        N_("too small a margin between the thresholds"),
        N_("Only pairs within T1 − T2 are sure to share a canopy."),
        shows=lambda trial: not has_margin(trial),
    ),
    Mistake(
        "smallest_t2",
        N_("T2 always equal to `radius`"),
        N_(
            "Each canopy costs n cheap comparisons, so many small canopies are "
            "expensive too. Check that your cost has that term for every canopy, "
            "and that your search tries larger values."
        ),
        predicts=partial(predict_fixed_t2, multiple=1),
    ),
    Mistake(
        "fixed_multiple",
        N_("T2 always the same multiple of `radius`"),
        N_(
            "The best T2 depends on the points and on `price`. Compare the costs of "
            "many values, and check that you return the best one, not the last one "
            "tried."
        ),
        predicts=tuple(
            partial(predict_fixed_t2, multiple=multiple)
            for multiple in (0, 0.5, 1.5, *range(2, 21), 25, 30, 50, 100)
        ),
    ),
    Mistake(
        "cheap_cost_omitted",
        N_("only the expensive comparisons minimised"),
        N_(
            "Each canopy also costs n cheap comparisons. Add that term once for "
            "every canopy."
        ),
        predicts=tuple(
            partial(predict_fewest_pairs, count=count) for count in GRID_SIZES
        ),
    ),
    Mistake(
        "unit_ignored",
        N_("a search range that ignores the unit"),
        N_("`X` may be in any unit. Try multiples of `radius`, not fixed numbers."),
        predicts=tuple(
            partial(predict_on_fixed_grid, grid=grid)
            for grid in product((0.001, 0.01, 0.1, 1), (1, 10, 100, 1000), GRID_SIZES)
        ),
    ),
]
