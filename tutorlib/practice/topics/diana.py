"""The first split of DIANA, in which exactly one point follows the first."""

from itertools import islice
from typing import Any

import numpy as np

from ...algorithms.diana import Split, diana
from ...algorithms.distances import manhattan
from ...i18n import N_, _
from ...numerics.types import Matrix, Points, Rng
from ..geometry import (
    build_manhattan_field,
    build_matrix_step,
    build_point_table,
    draw_points,
    has_tied_minimum,
)
from ..notation import format_formula, format_mean, format_point
from ..worksheet import Field, Step, Worksheet, build_row_step, compute_tolerance
lazy from ...estimators.hierarchy import DIANA
lazy from ...viz.player.api import play

TITLE, SECTION = N_("A DIANA split"), "4.7"


def draw_inputs(rng: Rng) -> dict[str, Any]:
    """Draw five points `X`."""
    return {"X": draw_points(rng, 5)}


def solve_problem(X: Points) -> Worksheet | None:
    """Split `X` in two, and give the splinter group."""
    D = manhattan(X, X)
    run: Any = diana(D)
    left, followed, split = islice(run, 3)
    if not isinstance(split, Split) or has_tied_minimum(-D.sum(axis=1)):
        return None
    splinter = [left.point, followed.point]
    rounds = [build_gain_rows(D, splinter[:size]) for size in (1, 2)]
    gains = [np.array([row[-1].answer for row in rows]) for rows in rounds]
    if has_tied_minimum(-gains[0]) or np.isclose(gains[1], 0).any():
        return None

    own_reply = _("Do not count the point itself: divide by the number of others.")
    mean_fields = {
        format_point(i): Field(
            row.sum() / (len(X) - 1),
            format_mean(row[row > 0]),
            [(row.mean(), own_reply)],
        )
        for i, row in enumerate(D)
    }
    start_reply = _("The point with the largest mean distance leaves first.")
    mean_fields[_("Leaves first")] = Field(
        [left.point], "", [([i], start_reply) for i in range(len(X))]
    )
    header = [
        _("Point"),
        _("Mean distance to the other remaining points"),
        _("Mean distance to the splinter group"),
        _("Gain"),
    ]
    result_fields = {
        _("Splinter group"): Field(
            sorted(splinter),
            "",
            [([left.point], _("The point with the largest positive gain moves."))],
        ),
        _("Height"): Field(
            split.diameter,
            format_formula("max({}, {}, {}, {}, {})", *D.max(axis=1)),
            [(left.mean_distance, _("The height is the diameter before the split."))],
        ),
    }
    steps = [
        build_matrix_step(_("Fill in the distance matrix."), X, build_manhattan_field),
        build_row_step(
            _("Compute each point's mean distance to the others. Which leaves first?"),
            mean_fields,
            points=2,
        ),
        Step(
            _(
                "For each remaining point, in ascending order of index, give its two "
                "mean distances and its gain: the first minus the second."
            ),
            header,
            rounds[0],
            points=3,
            rule=_("The point with the largest positive gain moves."),
        ),
        Step(
            _(
                "Move one more point to the splinter group, as DIANA does, and "
                "repeat for the remaining points."
            ),
            header,
            rounds[1],
            points=2,
            rule=_("No gain is positive, so the split is complete."),
        ),
        build_row_step(
            _(
                "Give the final splinter group, and the height of the split: the "
                "diameter of the cluster before it."
            ),
            result_fields,
            points=1,
        ),
    ]
    statement = _("Make the first split of DIANA. Use the Manhattan distance.")
    return Worksheet(statement, build_point_table(X), steps, np.sort(splinter))


def build_gain_rows(D: Matrix, splinter: list[int]) -> list[list[Field]]:
    """Return the index, mean distances in `D` and gain of each point outside `splinter`."""
    remaining = [i for i in range(len(D)) if i not in splinter]
    order_reply = _("List the points outside the splinter group, by ascending index.")
    rows = []
    for i in remaining:
        to_rest, to_splinter = D[i, [j for j in remaining if j != i]], D[i, splinter]
        gain = to_rest.mean() - to_splinter.mean()
        rest_mistakes = [
            (
                to_rest.sum() / len(remaining),
                _("Do not count the point itself: divide by the number of others."),
            ),
            (D[i].sum() / (len(D) - 1), _("Omit the points of the splinter group.")),
        ]
        sum_reply = _("That is the sum. Divide it by the count.")
        sign_reply = _("Subtract the distance to the splinter group, not the reverse.")
        rows.append(
            [
                Field([i], "", [([j], order_reply) for j in range(len(D))]),
                Field(to_rest.mean(), format_mean(to_rest), rest_mistakes),
                Field(
                    to_splinter.mean(),
                    format_mean(to_splinter),
                    [(to_splinter.sum(), sum_reply)],
                ),
                Field(
                    gain,
                    format_formula("{} − {}", to_rest.mean(), to_splinter.mean()),
                    [(-gain, sign_reply)],
                    tolerance=compute_tolerance(to_rest.mean(), to_splinter.mean()),
                ),
            ]
        )
    return rows


def create_player(X: Points) -> Any:
    """Return the player of DIANA on `X`."""
    return play(DIANA(metric="manhattan"), X)
