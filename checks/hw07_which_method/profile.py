"""Cluster profiles: each cluster's mean z-scores."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from tutorlib.checks.exercise import Aspect, Exercise, Mistake
from tutorlib.i18n import N_
from tutorlib.numerics.types import NOISE, Labels, Points, Rng

from ._shared import (
    BANNED_SCALERS,
    compute_cluster_means,
    compute_profile,
    compute_z_scores,
    sample_measurements,
    vary_units,
)


def sample_labeled_table(
    rng: Rng, sizes: list[int], d: int, noise: int = 0
) -> tuple[Points, Labels]:
    labels = rng.permutation(np.arange(NOISE, len(sizes)).repeat([noise, *sizes]))
    return sample_measurements(rng, len(labels), d), labels


def generate_ordinary_cases(rng: Rng) -> Iterator[Any]:
    for sizes, d in ([1, 3], 1), ([9, 4, 12], 4):
        yield sample_labeled_table(rng, sizes, d)
    X, labels = sample_labeled_table(rng, [3] * 12, 3)
    X[-1] = X[0]
    yield vary_units(X), labels


def generate_noise_cases(rng: Rng) -> Iterator[Any]:
    return (
        sample_labeled_table(rng, sizes, 3, noise)
        for sizes, noise in [([2, 2], 1), ([7], 9)]
    )


def generate_integer_cases(rng: Rng) -> Iterator[Any]:
    X, labels = sample_labeled_table(rng, [5, 3, 6], 2)
    yield (10 * X).astype(int), labels
    yield (255 * X / X.max(axis=0)).astype(np.uint8), labels


def scale_differences(spread: Callable[..., Any]) -> Callable[..., Any]:
    """Return a profile that divides by `spread(X, cluster_rows)`."""
    return lambda X, labels: [
        (mean - X.mean(axis=0)) / spread(X, X[labels == j])
        for j, mean in enumerate(compute_cluster_means(X, labels))
    ]


EXERCISE = Exercise(
    "hw07.profile",
    "X, labels",
    kind="build",
    section="7.7",
    aspects=[
        Aspect(N_("Ordinary data"), generate_ordinary_cases, 2),
        Aspect(N_("Noise points"), generate_noise_cases, 2),
        Aspect(N_("Integer input"), generate_integer_cases),
    ],
    reference=compute_profile,
    mistakes=[
        Mistake(
            "raw_means",
            N_("means in the original units"),
            N_(
                "Grams cannot be compared with millimetres. Standardise the columns first."
            ),
            compute_cluster_means,
        ),
        Mistake(
            "noise_row",
            N_("noise described as a cluster"),
            N_("The label -1 is no cluster, and gets no row."),
            lambda X, labels: compute_cluster_means(
                compute_z_scores(1.0 * X), labels, labels.min()
            ),
        ),
        Mistake(
            "noise_dropped",
            N_("noise left out of the overall mean"),
            N_("Compare each cluster with the whole table, noise points included."),
            lambda X, labels: compute_profile(X[labels >= 0], labels[labels >= 0]),
        ),
        Mistake(
            "sample_deviation",
            N_("the deviation divided by n - 1"),
            N_("This exercise divides by n, as NumPy does. In pandas, pass `ddof=0`."),
            lambda X, labels: compute_profile(X, labels) * np.sqrt(1 - 1 / len(X)),
        ),
        Mistake(
            "last_missing",
            N_("the last cluster is missing"),
            N_(
                "The labels start at 0, so there is one cluster more than the largest "
                "label."
            ),
            lambda X, labels: compute_profile(X, labels)[:-1],
        ),
        Mistake(
            "cluster_deviation",
            N_("division by the cluster's own deviation"),
            N_(
                "All clusters need the same unit: the standard deviation of the whole "
                "column."
            ),
            scale_differences(lambda X, rows: rows.std(axis=0)),
        ),
        Mistake(
            "variance",
            N_("division by the variance"),
            N_("The unit is the standard deviation, which is its square root."),
            scale_differences(lambda X, rows: X.var(axis=0)),
        ),
        Mistake(
            "not_divided",
            N_("differences in the original units"),
            N_("Divide each difference by its column's standard deviation."),
            scale_differences(lambda X, rows: 1),
        ),
        Mistake(
            "no_axis",
            N_("one mean and one deviation for all columns"),
            N_("Each column has its own unit. Pass `axis=0`."),
            lambda X, labels: compute_cluster_means((X - X.mean()) / X.std(), labels),
        ),
        Mistake(
            "means_standardized",
            N_("the cluster means standardised among themselves"),
            N_("Take the mean and the deviation from all the rows of `X`."),
            lambda X, labels: (
                ((M := compute_cluster_means(X, labels)) - M.mean(axis=0))
                / M.std(axis=0)
            ),
        ),
    ],
    banned=BANNED_SCALERS,
)
