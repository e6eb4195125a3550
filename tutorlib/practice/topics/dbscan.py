"""Neighbourhoods, the three kinds of point, and the two clusters of DBSCAN."""

from itertools import batched
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist

from ...algorithms.dbscan import dbscan
from ...i18n import N_, _
from ...numerics.types import NOISE, Points, Rng
from ..geometry import build_point_table, list_indices
from ..notation import format_point
from ..worksheet import Field, Row, Step, Worksheet, build_row_step
lazy from ...estimators.dbscan import DBSCAN
lazy from ...viz.player.api import play

TITLE, SECTION = N_("DBSCAN by hand"), "5.1"
KIND_NAMES = {"core": N_("core"), "border": N_("border"), "noise": N_("noise")}


def draw_inputs(rng: Rng) -> dict[str, Any]:
    """Draw ten points `X` from two squares. No distance can equal `eps`."""
    cells = [rng.choice(25, 5, replace=False) for _square in range(2)]
    X = np.column_stack(np.divmod(np.concatenate(cells), 5))
    X[5:] += np.array([5, rng.integers(5)])
    X = rng.permutation(rng.permutation(X), axis=1)
    return {"X": X, "eps": 2.5, "min_samples": 4, "metric": "euclidean"}


def solve_problem(
    X: Points, eps: float, min_samples: int, metric: str
) -> Worksheet | None:
    """Classify and cluster `X`, given `eps`, `min_samples` and the Euclidean `metric`."""
    is_neighbor = cdist(X, X, metric) <= eps
    counts = is_neighbor.sum(axis=1)
    if not 2 <= np.count_nonzero(counts >= min_samples) <= 6:
        return None
    finished: Any = list(dbscan(X.astype(float), eps, min_samples))[-1]
    labels, core = finished.labels, finished.core
    kinds = np.where(core, "core", np.where(labels == NOISE, "noise", "border"))
    # A border point within eps of both clusters would depend on the order of visits.
    is_ambiguous = (is_neighbor & core & (labels[:, None] != labels)).any()
    if labels.max() != 1 or len(set(kinds)) < 3 or is_ambiguous:
        return None

    neighborhood_fields, kind_fields = [], []
    for i, (x, row) in enumerate(zip(X, is_neighbor)):
        differences = abs(X - x)
        mistakes = [
            (
                row & differences.any(axis=1),
                _("A neighbourhood includes the point itself."),
            ),
            (
                differences.sum(axis=1) <= eps,
                _("Use the Euclidean distance, not Manhattan."),
            ),
            (
                differences.max(axis=1) <= eps,
                _("A neighbourhood is a disc, not a square."),
            ),
        ]
        neighborhood_fields.append(
            Field(list_indices(row), "", [(list_indices(m), r) for m, r in mistakes])
        )
        cores = ", ".join(map(format_point, list_indices(row & core)))
        kind_fields.append(build_kind_field(kinds[i], counts[i], min_samples, cores))
    cluster_fields = {
        _("Cluster {number}").format(number=c): Field(
            list_indices(labels == c),
            "",
            [
                (list_indices(core & (labels == c)), _("Include the border points.")),
                (list_indices(labels == 1 - c), _("That is the other cluster.")),
            ],
        )
        for c in range(2)
    }
    steps = [
        Step(
            _("List the points in each point's neighbourhood."),
            [],
            arrange_in_pairs(neighborhood_fields),
            points=4,
            rule=rf"$\Delta x^2 + \Delta y^2 \le \varepsilon^2 = {eps**2:g}$",
        ),
        Step(_("Classify each point."), [], arrange_in_pairs(kind_fields), points=4),
        build_row_step(
            _(
                "List each cluster's points. Cluster 0 contains the lowest-numbered "
                "core point."
            ),
            cluster_fields,
            points=2,
        ),
    ]
    statement = _(
        "Run DBSCAN with the Euclidean distance, ε = {eps} and min_samples = {count}. "
        "A point's neighbourhood includes the point itself."
    ).format(eps=eps, count=min_samples)
    return Worksheet(statement, build_point_table(X), steps, kinds)


def build_kind_field(kind: str, count: int, min_samples: int, cores: str) -> Field:
    """Return the field for a point's `kind`, given its neighbour `count` and `cores`."""
    if kind == "core":
        working = f"{count} ≥ {min_samples}"
        reply = _("Its neighbourhood has at least min_samples points, itself included.")
    elif kind == "border":
        working = _("{count} < {minimum}, near {cores}")
        reply = _("It has too few neighbours to be core, but one of them is core.")
    else:
        working = _("{count} < {minimum}, near no core point")
        reply = _("It has too few neighbours to be core, and none of them is core.")
    working = working.format(count=count, minimum=min_samples, cores=cores)
    options = [_(name) for name in KIND_NAMES.values()]
    return Field(_(KIND_NAMES[kind]), working, [(o, reply) for o in options], options)


def arrange_in_pairs(fields: list[Field]) -> list[Row]:
    """Return rows of two of `fields`, each after the name of its point."""
    return [
        [format_point(i), left, format_point(j), right]
        for (i, left), (j, right) in batched(enumerate(fields), 2, strict=True)
    ]


def create_player(X: Points, eps: float, min_samples: int, metric: str) -> Any:
    """Return the player of DBSCAN on `X` with `eps`, `min_samples` and `metric`."""
    return play(DBSCAN(eps, min_samples=min_samples, metric=metric), X)
