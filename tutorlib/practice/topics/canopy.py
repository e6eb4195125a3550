"""A whole run of Canopy, which takes three iterations."""

from typing import Any

import numpy as np

from ...algorithms.canopy import canopy
from ...i18n import N_, _
from ...numerics.types import Points, Rng
from ..geometry import (
    build_point_table,
    build_squared_distance_field,
    draw_points,
    list_indices,
)
from ..notation import format_point
from ..worksheet import Field, Worksheet, build_row_step
lazy from ...estimators.canopy import Canopy
lazy from ...viz.player.api import play

TITLE, SECTION = N_("Canopy clustering"), "3.1"
CANOPY_COUNT = 3


def draw_inputs(rng: Rng) -> dict[str, Any]:
    """Draw seven points `X`. No distance can equal the thresholds `t1` and `t2`."""
    return {"X": draw_points(rng, 7, size=7), "t1": 4.5, "t2": 2.5}


def solve_problem(X: Points, t1: float, t2: float) -> Worksheet | None:
    """Cover `X` with canopies, with thresholds `t1` and `t2`, in the order of its rows."""
    run: list[Any] = list(canopy(X.astype(float), t1, t2, range(len(X))))
    canopies, removals = run[::2], run[1::2]
    if len(canopies) != CANOPY_COUNT or min(len(c.members) for c in canopies) < 2:
        return None
    # Both rules must matter: a member stays a candidate, and a removed point rejoins.
    first_members, first_removed = set(canopies[0].members), set(removals[0].points)
    rejoins = any(first_removed.intersection(c.members) for c in canopies[1:])
    if first_members == first_removed or not rejoins:
        return None

    steps, is_candidate = [], np.ones(len(X), bool)
    for number, (covered, unlisted) in enumerate(zip(canopies, removals), 1):
        fields = [build_squared_distance_field(x, X[covered.center]) for x in X]
        distances = np.sqrt([field.answer for field in fields])
        is_loose, is_tight = distances <= t1, distances <= t2
        center_reply = _("The centre is the first point still on the candidate list.")
        coordinates = sorted(set(X[covered.center].tolist()))  # parsed as a set
        center_mistakes = [([i], center_reply) for i in range(len(X))]
        center_mistakes.append(
            (coordinates, _("Give the point's number, not its coordinates."))
        )
        center = Field([covered.center], "", center_mistakes)
        own_reply = _("Include the centre itself: its distance is 0.")
        member_mistakes = [
            (is_loose & is_candidate, _("A removed point can still join a canopy.")),
            (is_tight, _("Membership uses the loose threshold T₁.")),
            (is_loose & (distances > 0), own_reply),
            (
                distances**2 <= t1,
                _("Compare squared distances with squared thresholds."),
            ),
        ]
        removal_mistakes = [
            (is_loose & is_candidate, _("Removal uses the tight threshold T₂.")),
            (is_tight, _("Only a point that is still a candidate can be removed.")),
            (is_tight & is_candidate & (distances > 0), own_reply),
        ]
        removal_rule = _("still a candidate, and d² ≤ {limit}").format(limit=t2**2)
        set_fields = {
            heading: Field(
                sorted(indices.tolist()),
                working,
                [(list_indices(mask), reply) for mask, reply in mistakes],
            )
            for heading, indices, working, mistakes in (
                (_("Members"), covered.members, f"d² ≤ {t1**2:g}", member_mistakes),
                (
                    _("Removed from the list"),
                    unlisted.points,
                    removal_rule,
                    removal_mistakes,
                ),
            )
        }
        prompt = _(
            "Iteration {number}: give the centre, and its squared distance to each point."
        )
        steps += [
            build_row_step(
                prompt.format(number=number),
                {_("Centre's number"): center}
                | {format_point(i): f for i, f in enumerate(fields)},
                points=1,
            ),
            build_row_step(
                _("Give this canopy's members, and the candidates that it removes."),
                set_fields,
                points=2,
            ),
        ]
        is_candidate[unlisted.points] = False
    statement = _(
        "Run Canopy with the Euclidean distance, T₁ = {t1} and T₂ = {t2}. The candidate "
        "list is in the order of the table. Every point within T₁ of a centre joins its "
        "canopy, whether or not it is a candidate. Every candidate within T₂, including "
        "the centre itself, is removed from the list."
    ).format(t1=t1, t2=t2)
    answer = [sorted(covered.members.tolist()) for covered in canopies]
    return Worksheet(statement, build_point_table(X), steps, answer, is_integral=True)


def create_player(X: Points, t1: float, t2: float) -> Any:
    """Return the player of Canopy on `X` with thresholds `t1` and `t2`."""
    return play(Canopy(t1, t2, shuffle=False), X, kmeans=False)
