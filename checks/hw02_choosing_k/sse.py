"""The sum of squared errors of a clustering."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist

from tutorlib.checks.exercise import Aspect, Exercise, Mistake
from tutorlib.i18n import N_
from tutorlib.numerics.types import Labels, Points, Rng, Vector

from ._shared import (
    ALLOWED_FUNCTIONS,
    BANNED_LIBRARIES,
    compute_point_errors,
    compute_sse,
    draw_scored_clusters,
    generate_multicluster_cases,
    generate_varied_cases,
    sample_clusters,
)


def generate_integer_cases(rng: Rng) -> Iterator[Any]:
    return (
        ((X * 10).astype(int), labels) for X, labels in generate_multicluster_cases(rng)
    )


def generate_boundary_cases(rng: Rng) -> Iterator[Any]:
    for sizes in [5], [1, 1, 1], [1, 3, 1, 2]:
        yield sample_clusters(rng, sizes, 2)


def compute_cluster_errors(X: Points, labels: Labels) -> Vector:
    return np.bincount(labels, weights=compute_point_errors(X, labels))


def compute_means(X: Points, labels: Labels) -> Points:
    return np.array([X[labels == j].mean(axis=0) for j in np.unique(labels)])


EXERCISE = Exercise(
    "hw02.sse",
    "X, labels",
    kind="build",
    section="2.1",
    aspects=[
        Aspect(N_("Ordinary data"), generate_varied_cases, 2),
        Aspect(N_("Integer input"), generate_integer_cases),
        Aspect(N_("One cluster, and one for each point"), generate_boundary_cases),
    ],
    reference=compute_sse,
    picture=draw_scored_clusters,
    mistakes=[
        Mistake(
            "mean",
            N_("a mean in place of a sum"),
            N_(
                "This is the MSE. The SSE adds up the squared errors, and does not divide."
            ),
            lambda X, labels: compute_point_errors(X, labels).mean(),
        ),
        Mistake(
            "unsquared",
            N_("distances not squared"),
            N_("This is the sum of the distances. The SSE adds up their squares."),
            lambda X, labels: np.sqrt(compute_point_errors(X, labels)).sum(),
        ),
        Mistake(
            "no_axis",
            N_("one mean for all features"),
            N_(
                "A centre has a coordinate for each feature: take the mean with `axis=0`."
            ),
            lambda X, labels: compute_sse(X.reshape(-1, 1), labels.repeat(X.shape[1])),
        ),
        Mistake(
            "variances",
            N_("the mean error of each cluster in place of its sum"),
            N_(
                "A variance divides by the size of the cluster. The SSE does not "
                "divide."
            ),
            lambda X, labels: (
                compute_cluster_errors(X, labels) / np.bincount(labels)
            ).sum(),
        ),
        Mistake(
            "last_skipped",
            N_("the last cluster left out"),
            N_(
                "`range(labels.max())` stops before the largest label. Loop over "
                "`np.unique(labels)`."
            ),
            lambda X, labels: compute_cluster_errors(X, labels)[:-1].sum(),
        ),
        Mistake(
            "not_accumulated",
            N_("the SSE of one cluster only"),
            N_("Add to the total in each pass of the loop, and return after the loop."),
            predicts=tuple(
                lambda t, j=j: compute_cluster_errors(*t.args)[j] for j in (0, -1)
            ),
        ),
        Mistake(
            "overall_mean",
            N_("errors measured from the mean of all the points"),
            N_("Each cluster has a mean of its own."),
            lambda X, labels: compute_sse(X, 0 * labels),
        ),
        Mistake(
            "nearest_mean",
            N_("errors measured from the nearest mean"),
            N_(
                "A point belongs to the cluster that its label says, even if another "
                "cluster's mean is nearer."
            ),
            lambda X, labels: (
                cdist(X, compute_means(X, labels), "sqeuclidean").min(axis=1).sum()
            ),
        ),
        Mistake(
            "integer_means",
            N_("means stored in an integer array"),
            N_(
                "An array with the type of `X` may store 2.5 as 2. Keep the means as "
                "floats."
            ),
            lambda X, labels: (
                (X - compute_means(X, labels).astype(X.dtype)[labels]) ** 2
            ).sum(),
        ),
        Mistake(
            "squared_total",
            N_("the distances of a cluster added up before squaring"),
            N_("Square each distance first, and add afterwards."),
            lambda X, labels: (
                np.bincount(labels, np.sqrt(compute_point_errors(X, labels))) ** 2
            ).sum(),
        ),
        Mistake(
            "root",
            N_("the square root of each cluster's SSE"),
            N_("No root is needed. `np.linalg.norm` takes one."),
            lambda X, labels: np.sqrt(compute_cluster_errors(X, labels)).sum(),
        ),
    ],
    banned=BANNED_LIBRARIES,
    allowed=ALLOWED_FUNCTIONS,
)
