"""One iteration of K-Means."""

from itertools import islice
from typing import Any

import numpy as np

from ...algorithms.kmeans import lloyd
from ...i18n import N_, _
from ...numerics.types import Points, Rng
from ..geometry import build_point_table, build_squared_distance_field, draw_points
from ..notation import format_mean, format_point, format_sum, format_vector
from ..worksheet import Field, Row, Step, Worksheet, build_row_step
lazy from ...estimators.kmeans import KMeans
lazy from ...viz.player.api import play

TITLE, SECTION = N_("A K-Means iteration"), "1.1"


def draw_inputs(rng: Rng) -> dict[str, Any]:
    """Draw six points `X` and two other points as `centers`."""
    points = draw_points(rng, 8)
    return {"X": points[:6], "centers": points[6:]}


def solve_problem(X: Points, centers: Points) -> Worksheet | None:
    """Assign the points `X` to `centers`, and update the centres."""
    squared = ((X - centers[:, None]) ** 2).sum(axis=2)
    if (squared[0] == squared[1]).any():
        return None
    run: Any = lloyd(X.astype(float), centers.astype(float))
    assigned, moved = islice(run, 2)
    labels, errors = assigned.labels, squared.min(axis=0)
    is_stationary = (moved.centers == centers).all(axis=1).any()
    if np.bincount(labels, minlength=2).min() < 2 or is_stationary:
        return None

    names = [format_point(i) for i in range(len(X))]
    distance_rows: list[Row] = [
        [f"μ{j}", *(build_squared_distance_field(x, center) for x in X)]
        for j, center in enumerate(centers)
    ]
    farther_reply = _("A point joins the centre with the smaller distance.")
    label_fields = {
        name: Field(f"μ{j}", "", [(f"μ{1 - j}", farther_reply)], options=["μ0", "μ1"])
        for name, j in zip(names, labels)
    }
    sse_mistakes = [
        (np.sqrt(errors).sum(), _("The SSE adds squared distances, not distances.")),
        (errors.mean(), _("That is the mean. The SSE is the sum.")),
        (squared.sum(), _("Count only each point's distance to its own centre.")),
    ]
    center_rows: list[Row] = [
        [f"μ{j}", *map(build_mean_field, moved.centers[j], X[labels == j].T, center)]
        for j, center in enumerate(centers)
    ]
    steps = [
        Step(
            _("Compute the squared Euclidean distance from each point to each centre."),
            ["", *names],
            distance_rows,
            points=3,
        ),
        build_row_step(
            _("Assignment step: give each point's centre."), label_fields, points=2
        ),
        build_row_step(
            _("Compute the SSE of this assignment, before the centres move."),
            {"SSE": Field(assigned.sse, format_sum(errors), sse_mistakes)},
            points=1,
        ),
        Step(
            _("Update step: compute the new centres."), ["", "x", "y"], center_rows, 4
        ),
    ]
    statement = _(
        "Run one iteration of K-Means from the centres μ0 = {first} and μ1 = {second}."
    ).format(first=format_vector(centers[0]), second=format_vector(centers[1]))
    return Worksheet(statement, build_point_table(X), steps, moved.centers)


def build_mean_field(mean: float, values: Any, previous: float) -> Field:
    """Return the field for a centre's coordinate: `previous`, then the `mean` of `values`."""
    mistakes = [
        (values.sum(), _("That is the sum. Divide it by the count.")),
        (np.mean([*values, previous]), _("The old centre is not a point: omit it.")),
        (np.median(values), _("That is the median. K-Means uses the mean.")),
    ]
    return Field(mean, format_mean(values), mistakes)


def create_player(X: Points, centers: Points) -> Any:
    """Return the player of K-Means on `X` from `centers`."""
    return play(KMeans(len(centers), init=centers), X)
