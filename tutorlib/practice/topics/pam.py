"""One swap of PAM, chosen from two candidates."""

from typing import Any

import numpy as np

from ...algorithms.distances import manhattan
from ...algorithms.kmedoids import nearest_medoid, swap, swap_costs
from ...i18n import N_, _
from ...numerics.types import Indices, Points, Rng
from ..geometry import (
    build_manhattan_field,
    build_point_table,
    draw_points,
    has_tied_minimum,
)
from ..notation import format_formula, format_point, format_sum
from ..worksheet import Field, Row, Step, Worksheet, build_row_step
lazy from ...estimators.kmedoids import KMedoids
lazy from ...viz.player.api import play

TITLE, SECTION = N_("A PAM swap"), "1.9"


def draw_inputs(rng: Rng) -> dict[str, Any]:
    """Draw six points `X`, two `medoids`, and two `swaps` as rows (removed, added)."""
    order = rng.permutation(6)
    medoids = np.sort(order[:2])
    swaps = np.column_stack([medoids, order[2:4]])
    return {"X": draw_points(rng, 6), "medoids": medoids, "swaps": swaps}


def solve_problem(X: Points, medoids: Indices, swaps: Indices) -> Worksheet | None:
    """Evaluate `swaps` of `medoids` on `X`. One of them must be the swap PAM makes."""
    D = manhattan(X, X)
    best = next(swap(D, medoids), None)
    if best is None or [best.removed, best.added] not in swaps.tolist():
        return None
    labels, distances = nearest_medoid(D, medoids)
    is_equidistant = D[medoids[0]] == D[medoids[1]]
    if is_equidistant.any() or has_tied_minimum(swap_costs(D, medoids, labels)):
        return None

    cost, names = distances.sum(), [format_point(i) for i in range(len(X))]
    medoid_rows: list[Row] = [
        [names[m], *(build_manhattan_field(x, X[m]) for x in X)] for m in medoids
    ]
    swap_rows: list[Row] = []
    cost_rows: list[Row] = []
    outcomes = []
    for removed, added in swaps:
        name = f"{names[removed]} → {names[added]}"
        new_medoids = np.where(medoids == removed, added, medoids)
        new_distances = nearest_medoid(D, new_medoids)[1]
        fields = [
            Field(
                pair.min(),
                format_formula("min({}, {})", *pair),
                [
                    (
                        pair.max(),
                        _("After a swap, each point takes its nearest medoid."),
                    ),
                    (to_removed, _("That is the distance to the removed medoid.")),
                ],
            )
            for pair, to_removed in zip(D[:, new_medoids], D[removed])
        ]
        swap_rows.append([name, *fields])
        new_cost = new_distances.sum()
        gain = Field(
            cost - new_cost,
            format_formula("{} − {}", cost, new_cost),
            [(new_cost - cost, _("The gain is the old cost minus the new cost."))],
        )
        cost_rows.append([name, build_cost_field(new_distances), gain])
        outcomes.append(sorted(new_medoids.tolist()))
    answer = sorted(best.medoids.tolist())
    reply = _("PAM makes the swap with the largest gain.")
    steps = [
        Step(
            _("Compute the distance from each point to each medoid."),
            ["", *names],
            medoid_rows,
            points=2,
        ),
        build_row_step(
            _("Compute the current cost."), {_("Cost"): build_cost_field(distances)}, 1
        ),
        Step(
            _(
                "For each swap, give each point's distance to its medoid after the swap."
            ),
            ["", *names],
            swap_rows,
            points=4,
        ),
        Step(
            _("Compute each swap's new cost, and its gain: the decrease in cost."),
            ["", _("Cost"), _("Gain")],
            cost_rows,
            points=2,
        ),
        build_row_step(
            _("Which points are the medoids after PAM has chosen between these swaps?"),
            {_("Medoids"): Field(answer, "", [(each, reply) for each in outcomes])},
            points=1,
        ),
    ]
    statement = _(
        "The medoids are {0} and {2}. PAM considers two swaps: replacing {0} by {1}, or "
        "replacing {2} by {3}. Use the Manhattan distance."
    ).format(*map(format_point, swaps.ravel().tolist()))
    return Worksheet(
        statement, build_point_table(X), steps, np.array(answer), is_integral=True
    )


def build_cost_field(distances: Any) -> Field:
    """Return the field for the cost, given each point's `distances` to its medoid."""
    mistakes = [
        (distances @ distances, _("PAM adds distances, not their squares.")),
        (distances.mean(), _("That is the mean. The cost is the sum.")),
    ]
    return Field(distances.sum(), format_sum(distances), mistakes)


def create_player(X: Points, medoids: Indices, swaps: Indices) -> Any:
    """Return the player of PAM on `X` from `medoids`; it begins with one of `swaps`."""
    return play(KMedoids(len(medoids), metric="manhattan", init=medoids), X)
