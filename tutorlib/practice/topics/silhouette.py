"""The silhouettes of two points among three clusters."""

from typing import Any

import numpy as np

from ...algorithms.distances import manhattan
from ...algorithms.silhouette import silhouette
from ...i18n import N_, _
from ...numerics.types import Indices, Labels, Points, Rng
from ..geometry import (
    build_manhattan_field,
    build_point_table,
    draw_points,
    has_duplicates,
    has_tied_minimum,
)
from ..notation import format_formula, format_mean, format_point
from ..worksheet import Field, Row, Step, Worksheet, compute_tolerance

TITLE, SECTION = N_("Silhouettes"), "2.3"


def draw_inputs(rng: Rng) -> dict[str, Any]:
    """Draw `X`, `labels` for clusters of 3, 2 and 2, and the `indices` of two points."""
    labels = np.array([0, 0, 0, 1, 1, 2, 2])
    X = draw_points(rng, 3, size=7)[labels] + rng.integers(0, 4, (7, 2))
    indices = np.array([rng.integers(3), rng.integers(3, 7)])
    return {"X": X, "labels": labels, "indices": indices}


def solve_problem(X: Points, labels: Labels, indices: Indices) -> Worksheet | None:
    """Compute the silhouettes of the rows `indices` of `X`, clustered by `labels`."""
    D, sizes = manhattan(X, X), np.bincount(labels)
    sums = D @ np.eye(len(sizes))[labels]
    scores = silhouette(sums, labels, sizes)
    if scores.mean() < 0.25 or (abs(scores[indices]) < 0.05).any() or has_duplicates(X):
        return None

    distance_rows: list[Row] = []
    mean_rows: list[Row] = []
    score_rows: list[Row] = []
    for i in indices:
        is_other = np.arange(len(X)) != i
        groups = [D[i, is_other & (labels == c)] for c in range(len(sizes))]
        means = np.array([group.mean() for group in groups])
        a, other_means = means[labels[i]], np.delete(means, labels[i])
        if has_tied_minimum(other_means):
            return None
        b, s, name = other_means.min(), scores[i], format_point(i)
        fields = [build_manhattan_field(X[i], x) for x in X]
        distance_rows.append([name, *(f if f.answer else "" for f in fields)])
        own_reply = _("Do not count the point itself: divide by the number of others.")
        mean_fields = [
            Field(
                group.mean(),
                format_mean(group),
                [
                    (group.sum() / size, own_reply),
                    (group.sum(), _("That is the sum. Divide it by the count.")),
                ],
            )
            for group, size in zip(groups, sizes)
        ]
        mean_rows.append([name, *mean_fields])
        b_reply = _("b is the smallest of the mean distances to the other clusters.")
        outside = D[i, labels != labels[i]]
        b_mistakes = [other_means.max(), outside.mean(), outside.min(), a]
        s_mistakes = [
            (-s, _("The numerator is b − a, not a − b.")),
            ((b - a) / min(a, b), _("Divide by the larger of a and b.")),
        ]
        s_working = format_formula("({} − {}) / {}", b, a, max(a, b))
        score_rows.append([
            name,
            Field(a, "", [(b, _("a is the mean distance within the point's cluster."))]),
            Field(
                b,
                format_formula("min({}, {})", *other_means),
                [(value, b_reply) for value in b_mistakes],
            ),
            Field(s, s_working, s_mistakes, tolerance=compute_tolerance(a, b)),
        ])  # fmt: skip
    cluster_names = [_("Cluster {number}").format(number=c) for c in range(len(sizes))]
    steps = [
        Step(
            _("Compute the distances from these two points to the others."),
            ["", *map(format_point, range(len(X)))],
            distance_rows,
            points=2,
        ),
        Step(
            _("Compute each one's mean distance to the other points in each cluster."),
            ["", *cluster_names],
            mean_rows,
            points=3,
        ),
        Step(
            _("Give a, b and the silhouette s."),
            ["", "a", "b", "s"],
            score_rows,
            points=3,
            rule=r"$s = (b - a) / \max(a, b)$",
        ),
    ]
    statement = _(
        "Compute the silhouettes of {first} and {second}. Use the Manhattan distance."
    ).format(first=format_point(indices[0]), second=format_point(indices[1]))
    data = [*build_point_table(X), [_("Cluster"), *map(str, labels)]]
    return Worksheet(statement, data, steps, scores[indices])
