"""The Rand index and the adjusted Rand index."""

from math import comb
from typing import Any

import numpy as np

from ...algorithms.scores import adjusted_rand, pairs
from ...i18n import N_, _
from ...numerics.types import Labels, Rng
from ..notation import format_formula, format_point, format_sum
from ..worksheet import Field, Row, Step, Worksheet, build_row_step, compute_tolerance

TITLE, SECTION = N_("Rand index and ARI"), "2.7"
POINT_COUNT = 10


def draw_inputs(rng: Rng) -> dict[str, Any]:
    """Draw `labels_true` with two classes, and `labels_pred` with three clusters."""
    return {
        "labels_true": rng.integers(2, size=POINT_COUNT),
        "labels_pred": rng.integers(3, size=POINT_COUNT),
    }


def solve_problem(labels_true: Labels, labels_pred: Labels) -> Worksheet | None:
    """Score `labels_pred` against `labels_true`."""
    table = np.bincount(3 * labels_true + labels_pred, minlength=6).reshape(2, 3)
    class_sizes, cluster_sizes = table.sum(axis=1), table.sum(axis=0)
    N = comb(len(labels_true), 2)
    T, F, M = pairs(class_sizes), pairs(cluster_sizes), pairs(table)
    E, apart = T * F / N, N - T - F + M
    if class_sizes.min() < 3 or cluster_sizes.min() < 2 or M == F or M - E < 1:
        return None
    rand, ari = (M + apart) / N, adjusted_rand(labels_true, labels_pred)

    table_rows: list[Row] = [
        [_("Class {number}").format(number=i), *map(Field, counts)]
        for i, counts in enumerate(table)
    ]
    pair_fields = {
        _("N: all"): build_pair_field(np.array([len(labels_true)])),
        _("T: same class"): build_pair_field(class_sizes),
        _("F: same cluster"): build_pair_field(cluster_sizes),
        _("M: same class and cluster"): build_pair_field(table[table > 0]),
    }
    rand_fields = {
        _("Pairs apart in both"): Field(
            apart,
            format_formula("{} − {} − {} + {}", N, T, F, M),
            [(apart - M, _("T and F both include M, so add M back once."))],
        ),
        _("Rand index"): Field(
            rand,
            format_formula("({} + {}) / {}", M, apart, N),
            [
                (M / N, _("Pairs that are apart in both also count as agreements.")),
                (np.mean(labels_true == labels_pred), _("Compare pairs, not labels.")),
            ],
        ),
    }
    ari_fields = {
        "E": Field(E, format_formula("{} × {} / {}", T, F, N)),
        "ARI": Field(
            ari,
            format_formula("({0} − {1}) / (({2} + {3}) / 2 − {1})", M, E, T, F),
            [
                ((M - E) / ((T + F) / 2), _("Subtract E in the denominator too.")),
                ((M - E) / (T + F - E), _("The maximum is the mean of T and F.")),
            ],
            tolerance=compute_tolerance(E),
        ),
    }
    steps = [
        Step(
            _("Fill in the contingency table."),
            ["", *(_("Cluster {number}").format(number=j) for j in range(3))],
            table_rows,
            points=2,
        ),
        build_row_step(
            _("Count the pairs of points."),
            pair_fields,
            points=3,
            rule=_("A group of m points contains m(m − 1)/2 pairs."),
        ),
        build_row_step(_("Compute the Rand index."), rand_fields, points=2),
        build_row_step(
            _("Compute E, the expected M for shuffled labels, and then the ARI."),
            ari_fields,
            points=3,
            rule=r"$E = TF / N, \quad \mathrm{ARI} = (M - E) / ((T + F) / 2 - E)$",
        ),
    ]
    data = [
        [_("Point"), *map(format_point, range(len(labels_true)))],
        [_("True class"), *map(str, labels_true)],
        [_("Cluster"), *map(str, labels_pred)],
    ]
    statement = _("Score this clustering against the ground truth.")
    return Worksheet(statement, data, steps, {"rand": rand, "ari": ari})


def build_pair_field(sizes: Any) -> Field:
    """Return the field for the number of pairs within groups of these `sizes`."""
    working = format_sum(comb(size, 2) for size in sizes)
    if len(sizes) == 1:
        working = format_formula("{} × {} / 2", sizes[0], sizes[0] - 1)
    mistakes = [
        (2 * pairs(sizes), _("That counts each pair twice.")),
        (sizes.sum(), _("Count pairs of points, not points.")),
    ]
    return Field(pairs(sizes), working, mistakes)
