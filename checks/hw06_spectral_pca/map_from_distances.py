"""Classical multidimensional scaling. Each input is generated from known points."""

from collections.abc import Iterator

import numpy as np

from tutorlib.algorithms.distances import euclidean
from tutorlib.checks.compare import (
    as_array,
    is_close,
)
from tutorlib.checks.exercise import (
    Aspect,
    Case,
    Exercise,
    Mistake,
    Trial,
    Wrong,
)
from tutorlib.checks.pictures import (
    get_incorrect_rows,
    points,
)
from tutorlib.i18n import N_, _
from tutorlib.numerics.types import Matrix, Points, Rng
from tutorlib.viz.frames import Panel

from ._maps import (
    have_same_distances,
    is_collapsed,
    predict_correct_distances,
    predict_last_lost,
    predict_map,
    predict_pca_of_table,
    predict_unsquared,
)
from ._shared import (
    PCA_BLOCKS,
    compute_axes,
    generate_cloud,
)


def make_case(X: Points, d: int) -> Case:
    """Return the distances of `X`, with its first `d` principal components as truth."""
    scores = (X - X.mean(axis=0)) @ compute_axes(X, min(d, X.shape[1]))[1].T
    return Case(euclidean(X, X), d, truth=scores)


def generate_exact_cases(rng: Rng) -> Iterator[Case]:
    for n, d in (4, 2), (6, 1), (30, 3):
        yield make_case(generate_cloud(rng, n, d), d)
    # Integer distances: the corners of a rectangle, of which the first occurs twice.
    corners = np.array([[0, 0], [0, 0], [40, 0], [0, 9], [40, 9]]) * rng.integers(1, 9)
    case = make_case(corners.astype(float), 2)
    yield Case(case.args[0].round().astype(int), 2, truth=case.truth)


def generate_truncated_cases(rng: Rng) -> Iterator[Case]:
    for n, d, unit in (6, 1, 1), (25, 2, 1e-4):
        yield make_case(unit * generate_cloud(rng, n, d + 2), d)


def generate_low_rank_cases(rng: Rng) -> Iterator[Case]:
    for n, rank, unit in (5, 1, 1), (12, 2, 1e4):
        yield make_case(unit * generate_cloud(rng, n, rank), n)


def read_coordinates(trial: Trial) -> Points:
    return as_array(trial.result, (len(trial.args[0]), trial.args[1]))


def compute_map_distances(trial: Trial) -> Matrix:
    coordinates = read_coordinates(trial)
    return euclidean(coordinates, coordinates)


def judge_distances(trial: Trial) -> None:
    actual, expected = compute_map_distances(trial), euclidean(trial.truth, trial.truth)
    if (differs := ~is_close(actual, expected, 1e-5)).any():
        i, j = np.argwhere(differs)[0]
        message = _(
            "On your map, points {i} and {j} are {actual:.6g} apart, but they should be "
            "{expected:.6g} apart."
        )
        text = message.format(i=i, j=j, actual=actual[i, j], expected=expected[i, j])
        raise Wrong(text, [i, j])


def draw_maps(trial: Trial) -> list[Panel]:
    marked = get_incorrect_rows(trial)
    return [
        points(trial.truth, marked=marked, title=_("One right map")),
        points(read_coordinates(trial), marked=marked, title=_("Yours")),
    ]


EXERCISE = Exercise(
    "hw06.map_from_distances",
    "D, d",
    kind="transfer",
    section="6.9",
    aspects=[
        Aspect(N_("Exact maps"), generate_exact_cases, 2),
        Aspect(N_("Too few dimensions"), generate_truncated_cases),
        Aspect(N_("More dimensions than needed"), generate_low_rank_cases),
    ],
    judge=judge_distances,
    same=have_same_distances,
    mistakes=[
        Mistake(
            "unit_vectors",
            N_("a map whose axes all have the same scale"),
            N_("Each axis needs its own scale, and its eigenvalue tells you which."),
            predicts=predict_map(lambda Y, norms: Y / norms),
        ),
        Mistake(
            "no_root",
            N_("axes whose scale is the eigenvalue itself"),
            N_("An eigenvalue is a sum of squared coordinates. Take its square root."),
            predicts=predict_map(lambda Y, norms: Y * norms),
        ),
        Mistake(
            "no_half",
            N_("a map 1.41 times too large"),
            N_("A squared distance holds the dot product twice. Halve it."),
            predicts=predict_map(lambda Y, norms: Y * np.sqrt(2)),
        ),
        Mistake(
            "unsquared",
            N_("a map that matches unsquared distances"),
            N_("Dot products come from squared distances. Square `D` before centring."),
            predicts=predict_unsquared,
        ),
        Mistake(
            "negative_root",
            N_("the square root of a negative eigenvalue"),
            N_(
                "The map is right except for its NaN. An eigenvalue that should be 0 "
                "can come out just below it, by rounding."
            ),
            predicts=predict_correct_distances,
        ),
        Mistake(
            "last_lost",
            N_("a map without the last of its `d` components"),
            N_(
                "Check the number of eigenvectors, and the centring. If you subtract "
                "the original row and column means, the overall mean is removed "
                "twice, and a constant eigenvector takes one axis."
            ),
            predicts=predict_last_lost,
        ),
        Mistake(
            "pca_of_table",
            N_("PCA of the table of distances"),
            N_(
                "A row of `D` is not a point. Turn the distances into the Gram matrix "
                "first."
            ),
            predicts=(
                lambda t: predict_pca_of_table(t, 1),
                lambda t: predict_pca_of_table(t, 2),
            ),
        ),
        Mistake(
            "collapsed",
            N_("a map with all its points at one position"),
            N_(
                "Check the sign of the Gram matrix, and that you keep its largest "
                "eigenvalues."
            ),
            shows=is_collapsed,
        ),
    ],
    banned=["sklearn.manifold", "sklearn.decomposition.KernelPCA"],
    blocks=PCA_BLOCKS,
    picture=draw_maps,
)
