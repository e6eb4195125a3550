"""The known mistakes of `waves`."""

from dataclasses import replace
from functools import partial
from itertools import accumulate, chain
from typing import Any

from tutorlib.checks.exercise import Mistake
from tutorlib.i18n import N_

from ._mistakes import (
    BORDER_SPREADS,
    SELF_NOT_COUNTED,
    STRICT,
)
from ._shared import (
    STRICT_FACTOR,
    find_neighbors,
    have_same_rows,
    list_levels,
    run_dbscan,
)


def list_core_levels(
    X: Any, start: int, eps: float, min_samples: int
) -> list[list[int]]:
    """The mistake: the levels without their border points."""
    core = run_dbscan(X, eps, min_samples).core
    levels = list_levels(X, start, eps, min_samples)
    return [[row for row in level if core[row]] for level in levels]


def search_levels(
    X: Any,
    start: int,
    eps: float,
    min_samples: int,
    marks_start: bool = True,
    counts_reached: bool = True,
) -> list[list[int]]:
    """Search from `start`, which need not be core. A false option is a mistake."""
    levels, reached = [[start]], {start} if marks_start else set()
    while levels[-1]:
        level: set[int] = set()
        for row in levels[-1]:
            neighbors = set(find_neighbors(X, row, eps).tolist())
            if len(neighbors if counts_reached else neighbors - reached) >= min_samples:
                level |= neighbors - reached
        reached |= level
        levels.append(sorted(level))
    return levels[:-1]


MISTAKES = [
    replace(BORDER_SPREADS, function=lambda X, i, eps, m: list_levels(X, i, eps, 1)),
    Mistake(
        "core_only",
        N_("border points left out"),
        N_("Every new neighbour of a core point joins the next level, core or not."),
        list_core_levels,
    ),
    Mistake(
        "no_start",
        N_("level 0 is missing"),
        N_("The list begins with `[start]`, a level of one point."),
        lambda *args: list_levels(*args)[1:],
    ),
    Mistake(
        "empty_level",
        N_("an empty level at the end"),
        N_("The other levels are right. Add a level only if it holds a point."),
        lambda *args: [*list_levels(*args), []],
    ),
    replace(
        STRICT,
        function=lambda X, i, eps, m: search_levels(X, i, eps * STRICT_FACTOR, m),
    ),
    replace(
        SELF_NOT_COUNTED, function=lambda X, i, eps, m: search_levels(X, i, eps, m + 1)
    ),
    Mistake(
        "start_not_reached",
        N_("`start` not marked as reached"),
        N_(
            "It is its own neighbour, so it appears again in level 1. Put it in the "
            "set of reached rows before the loop."
        ),
        partial(search_levels, marks_start=False),
    ),
    Mistake(
        "unreached_counted",
        N_("only new neighbours counted in the test for a core point"),
        N_(
            "Whether a point is core depends on its whole neighbourhood. Remove the "
            "reached rows after that test."
        ),
        partial(search_levels, counts_reached=False),
    ),
    Mistake(
        "repeated_rows",
        N_("a row listed more than once in its level"),
        N_("Several core points can reach the same row. Collect each level in a set."),
        predicts=lambda trial: trial.expected,
        same=lambda levels, other: [*map(set, levels)] == [*map(set, other)],
    ),
    Mistake(
        "cumulative",
        N_("each level includes the earlier ones"),
        N_("A level holds only the rows that are reached for the first time."),
        lambda *args: list(accumulate(list_levels(*args))),
    ),
    Mistake(
        "flat",
        N_("one list of rows in place of a list of levels"),
        N_("The rows are right. Append each level as a list of its own."),
        lambda *args: list(chain(*list_levels(*args))),
        same=have_same_rows,
    ),
]
