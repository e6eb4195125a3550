"""Complete spectral clustering, judged on well-separated shapes."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from tutorlib.algorithms.distances import euclidean
from tutorlib.algorithms.laplacians import Kind
from tutorlib.checks.compare import (
    expect_partition,
)
from tutorlib.checks.diagnosis import matches_prediction
from tutorlib.checks.exercise import Aspect, Case, Exercise, Mistake, Trial
from tutorlib.checks.pictures import labels_picture
from tutorlib.datasets import shapes
from tutorlib.i18n import N_
from tutorlib.numerics.types import Rng

from ._partitions import is_kmeans_result
from ._shared import BANNED_SPECTRAL, SPECTRAL_BLOCKS, compute_spectrum, rotate_randomly

OUTLIER_CASE_SIZES = [12, 5]  # of the two clusters; the second includes the outlier


def make_case(rng: Rng, shape: shapes.Shape, gamma: float, unit: float = 1) -> Case:
    """Shuffle and rotate `shape`, and express it and `gamma` in `unit`."""
    X, labels = shape
    order, k = rng.permutation(len(X)), int(labels.max()) + 1
    X = unit * rotate_randomly(rng, X[order], X.shape[1])
    return Case(X, k, gamma / unit**2, truth=labels[order])


def generate_spherical_cases(rng: Rng) -> Iterator[Case]:
    for n, k, d in (12, 2, 2), (60, 4, 3):
        yield make_case(rng, shapes.blobs(n, k, 0.3, d, rng), 0.5)
    # The last point joins its nearest group. With an edge to itself, or with the
    # eigenvectors of another Laplacian, it does not.
    line = np.r_[np.linspace(0, 0.5, 12), np.linspace(2.5, 3, 4), 6.5]
    X = np.column_stack([line, rng.normal(0, 0.05, len(line))])
    yield make_case(rng, (X, np.repeat([0, 1], OUTLIER_CASE_SIZES)), 1)
    # Only the edges between them make the identical points a cluster.
    line = np.r_[rng.uniform(0, 0.3, 6), rng.uniform(2, 2.3, 6), np.full(4, 6)]
    yield make_case(rng, (line[:, None], np.repeat([0, 1], [12, 4])), 1)


def generate_nonconvex_cases(rng: Rng) -> Iterator[Case]:
    yield make_case(rng, shapes.moons(80, 0.02, rng), 60)
    yield make_case(rng, shapes.rings(180, 3, 0.02, rng), 15)


def generate_rescaled_cases(rng: Rng) -> Iterator[Case]:
    for unit in 0.001, 1000:
        yield make_case(rng, shapes.rings(90, 2, 0.02, rng), 15, unit)
    # Integers in one column, for which every weight is below 1e-6.
    line = rng.permutation([0, 1, 2, 3, 4, 5, 6, 7, 10, 11, 12])
    yield Case(line[:, None], 2, 14, truth=(line > 7).astype(int))


def judge_labels(trial: Trial) -> None:
    trial.expected = trial.truth
    expect_partition(trial.result, trial.truth)


def fails_only_with_outlier(trial: Trial) -> bool:
    has_outlier = np.bincount(trial.truth).tolist() == OUTLIER_CASE_SIZES
    return trial.outcome == "returned" and trial.ok != has_outlier


def predict_embedding(
    exponent: Callable[..., Any] = lambda distances, gamma: gamma * distances**2,
    kind: Kind = "random_walk",
    loop_weight: float = 0,
    select: Callable[[int], slice] = slice,
) -> Callable[[Trial], Any]:
    """Predict the input of K-Means: columns `select(k)` of a Laplacian's eigenvectors.

    The Laplacian is of this `kind`. Edges weigh exp(-`exponent`), and loops `loop_weight`.
    """

    def predict(trial: Trial) -> Any:
        X, k, gamma = trial.args
        W = np.exp(-exponent(euclidean(X, X), gamma))
        np.fill_diagonal(W, loop_weight)
        columns = select(k)
        values, vectors = compute_spectrum(W, columns.stop + 1, kind)
        gaps = np.diff(values, prepend=-1)[[columns.start or 0, columns.stop]]
        if gaps.min() < 1e-8:  # a repeated eigenvalue makes the columns arbitrary
            return trial.result
        return vectors[:, columns], k

    return predict


EXERCISE = Exercise(
    "hw06.spectral_labels",
    "X, k, gamma",
    kind="build",
    section="6.6",
    aspects=[
        Aspect(N_("Spherical clusters"), generate_spherical_cases),
        Aspect(N_("Rings and moons"), generate_nonconvex_cases, 3),
        Aspect(N_("Other units"), generate_rescaled_cases, 2),
    ],
    judge=judge_labels,
    same=is_kmeans_result,
    mistakes=[
        Mistake(
            "columns_clustered",
            N_("k labels, not one for each point"),
            N_(
                "K-Means needs a row for each point. Check whether the eigenvectors are "
                "transposed."
            ),
            shows=lambda trial: np.shape(trial.result) == (trial.args[1],),
        ),
        Mistake(
            "self_loops",
            N_("a distant point in a cluster of its own"),
            N_(
                "Check that the diagonal of `W` is 0, and that the eigenvectors are "
                "those of the random-walk Laplacian."
            ),
            shows=partial(
                matches_prediction, predict_embedding(loop_weight=1), is_kmeans_result
            ),
        ),
        Mistake(
            "symmetric",
            N_("labels that match the symmetric Laplacian's eigenvectors"),
            N_(
                "Those put every point of low degree near the origin. Check that you "
                "use the eigenvectors from exercise 3."
            ),
            predicts=predict_embedding(kind="symmetric"),
        ),
        Mistake(
            "outlier",
            N_("labels that are wrong only when a point is far from all the others"),
            N_(
                "Check that no point has an edge to itself, and that the eigenvectors are "
                "those of the random-walk Laplacian."
            ),
            shows=fails_only_with_outlier,
        ),
        Mistake(
            "points_clustered",
            N_("K-Means on the points themselves"),
            N_("K-Means finds only convex clusters. Give it the spectral embedding."),
            predicts=lambda trial: trial.args[:2],
        ),
        Mistake(
            "unsquared",
            N_("distances that are not squared"),
            N_("The weight has the squared distance in its exponent."),
            predicts=predict_embedding(lambda distances, gamma: gamma * distances),
        ),
        Mistake(
            "gamma_as_width",
            N_("`gamma` is not the factor of the squared distance"),
            N_(
                "Multiply the squared distance by `gamma`. It is not a width, so a "
                "larger `gamma` gives a shorter range."
            ),
            predicts=(
                predict_embedding(
                    lambda distances, gamma: (distances / gamma) ** 2 / 2
                ),
                predict_embedding(lambda distances, gamma: distances**2 / gamma),
                predict_embedding(lambda distances, gamma: distances**2),
            ),
        ),
        Mistake(
            "first_skipped",
            N_("eigenvectors 2 to k + 1"),
            N_(
                "Eigenvector k + 1 varies inside a cluster, and splits it. Use the "
                "first `k`."
            ),
            predicts=predict_embedding(select=lambda k: slice(1, k + 1)),
        ),
    ],
    banned=BANNED_SPECTRAL,
    blocks=SPECTRAL_BLOCKS,
    picture=labels_picture,
)
