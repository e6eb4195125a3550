"""The probabilities with which K-Means++ draws the third seed."""

from typing import Any

import numpy as np

from ...algorithms.seeding import Seeded, kmeans_plusplus
from ...i18n import N_, _
from ...numerics.types import Indices, Points, Rng
from ..geometry import build_point_table, build_squared_distance_field, draw_points
from ..notation import format_formula, format_point, format_sum
from ..worksheet import Field, Row, Step, Worksheet, build_row_step
lazy from ...viz.player.api import play

TITLE, SECTION = N_("K-Means++ probabilities"), "1.5"


def run_seeding(X: Points) -> list[Seeded]:
    """Return the three draws on `X`. The random state depends only on `X`."""
    return list(kmeans_plusplus(X, 3, np.random.default_rng(int(X.sum()))))


def draw_inputs(rng: Rng) -> dict[str, Any]:
    """Draw six points `X`, and the indices of the first two `seeds`."""
    X = draw_points(rng, 6, size=8)
    return {"X": X, "seeds": run_seeding(X)[1].seeds}


def solve_problem(X: Points, seeds: Indices) -> Worksheet | None:
    """Compute the probability that each row of `X` is drawn after `seeds`."""
    others = np.setdiff1d(range(len(X)), seeds)
    squared = ((X[others] - X[seeds, None]) ** 2).sum(axis=2)
    errors = squared.min(axis=0)
    has_tie = (squared[0] == squared[1]).any() or len(set(errors)) < len(errors)
    if has_tie or len(set(squared.argmin(axis=0))) == 1:
        return None
    probabilities = run_seeding(X)[2].chances

    names = [format_point(i) for i in others]
    distance_rows: list[Row] = [
        [format_point(s), *(build_squared_distance_field(x, X[s]) for x in X[others])]
        for s in seeds
    ]
    nearest_reply = _("Use only the distance to the nearest seed.")
    weight_fields = {
        name: Field(
            pair.min(),
            format_formula("min({}, {})", *pair),
            [(pair.sum(), nearest_reply), (pair.max(), nearest_reply)],
        )
        for name, pair in zip(names, squared.T)
    }
    weight_fields["Σ D²"] = Field(errors.sum(), format_sum(errors))
    probability_fields = {
        format_point(i): Field(
            probabilities[i],
            format_formula("{} / {}", error, errors.sum()),
            [
                (error**0.5 / np.sqrt(errors).sum(), _("Weight by D², not by D.")),
                (1 / len(others), _("The draw is not uniform: it is weighted by D².")),
                (1, _("Even the farthest point is only likely, not certain.")),
            ],
        )
        for i, error in zip(others, errors.astype(float))
    }
    steps = [
        Step(
            _(
                "Compute the squared Euclidean distance from each other point to each seed."
            ),
            ["", *names],
            distance_rows,
            points=3,
        ),
        build_row_step(
            _("Give each point's weight D² in the next draw, and the total."),
            weight_fields,
            points=2,
            rule=_("D is the distance to the nearest seed."),
        ),
        build_row_step(
            _("Compute each point's probability of becoming the third seed."),
            probability_fields,
            points=3,
            rule=r"$P(x) = D(x)^2 / \sum_y D(y)^2$",
        ),
    ]
    statement = _("K-Means++ has drawn {first} and {second} as its first two seeds.")
    statement = statement.format(
        first=format_point(seeds[0]), second=format_point(seeds[1])
    )
    return Worksheet(statement, build_point_table(X), steps, probabilities)


def create_player(X: Points, seeds: Indices) -> Any:
    """Return the player of the run on `X` that begins with `seeds`."""
    return play("k-means++", X, n_clusters=len(seeds) + 1, random_state=int(X.sum()))
