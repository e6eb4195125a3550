"""The smallest eigenpairs of the random-walk Laplacian, which is not symmetric."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from scipy.linalg import block_diag

from tutorlib.checks.compare import (
    as_array,
    as_parts,
    expect_close,
    results_match,
)
from tutorlib.checks.exercise import Aspect, Exercise, Mistake, Trial, Wrong
from tutorlib.checks.pictures import values_picture
from tutorlib.i18n import N_, _
from tutorlib.numerics.types import Rng
from tutorlib.viz.frames import Panel

from ._eigenpairs import (
    are_parallel,
    has_matrix_rows,
    have_same_eigenpairs,
    have_same_spectrum,
    predict_conversion,
    predict_unsorted_vectors,
    solve_directly,
)
from ._eigenspaces import expect_eigenspaces, ignore_repeated
from ._shared import (
    BANNED_SPECTRAL,
    compute_laplacian,
    compute_spectrum,
    draw_matrices,
    generate_graph,
)


def generate_connected_graphs(rng: Rng) -> Iterator[Any]:
    for n, k in (3, 2), (7, 3), (12, 5), (20, 8), (8, 1):
        yield generate_graph(rng, n), k
    yield np.ceil(100 * generate_graph(rng, 6)).astype(int), 3


def generate_clustered_graphs(rng: Rng) -> Iterator[Any]:
    for k, size in (2, 3), (3, 5):
        labels = np.arange(k * size) // size
        factors = np.where(labels[:, None] == labels, 1, 0.05)
        yield generate_graph(rng, k * size) * factors, k
    # Two components: eigenvalues repeat, eigenvectors have exact zeros, and k is n.
    yield block_diag(generate_graph(rng, 2), generate_graph(rng, 3)) / 1000, 5


def judge_eigenvalues(trial: Trial) -> None:
    expect_close(
        as_parts(trial.result, "values, vectors")[0], trial.expected[0].round(12)
    )


def judge_eigenvectors(trial: Trial) -> None:
    expected = trial.expected[1]
    vectors = as_array(as_parts(trial.result, "values, vectors")[1], expected.shape)
    is_repeated = expect_eigenspaces(vectors, trial.expected[0].round(12), expected)
    if not (is_correct := is_repeated | are_parallel(vectors, expected)).all():
        message = _(
            "Column {column} of `vectors` should be a multiple of the expected one, and "
            "not zero."
        )
        raise Wrong(message.format(column=is_correct.argmin()))


def judge_eigenpairs(trial: Trial) -> None:
    judge_eigenvalues(trial)
    judge_eigenvectors(trial)


def draw_spectrum(trial: Trial) -> list[Panel]:
    """Draw the eigenvalues or, if they are correct, the rescaled eigenvectors."""
    (expected_values, expected), (values, vectors) = trial.expected, trial.result
    if not results_match(values, expected_values):
        return values_picture(Trial((), expected=expected_values, result=values))
    vectors = as_array(vectors, expected.shape)
    scaled = vectors * (vectors * expected).sum(axis=0) / (vectors**2).sum(axis=0)
    return draw_matrices(Trial((), expected=expected, result=scaled))


EXERCISE = Exercise(
    "hw06.walk_spectrum",
    "W, k",
    kind="build",
    section="6.5",
    aspects=[
        Aspect(N_("Eigenvalues"), generate_connected_graphs, judge=judge_eigenvalues),
        Aspect(N_("Eigenvectors"), generate_connected_graphs, 2, judge_eigenvectors),
        Aspect(N_("Groups joined by weak edges"), generate_clustered_graphs),
    ],
    reference=compute_spectrum,
    judge=judge_eigenpairs,
    same=have_same_spectrum,
    mistakes=[
        Mistake(
            "eigh",
            N_("`eigh` on a matrix that is not symmetric"),
            N_(
                "`eigh` reads one triangle of the matrix and assumes the other. With "
                "unequal degrees, the random-walk Laplacian is not symmetric."
            ),
            lambda W, k: solve_directly(np.linalg.eigh, W, k),
            planted=True,
        ),
        Mistake(
            "unsorted",
            N_("`eig` taken as sorted"),
            N_(
                "`eig` returns its results in no particular order. Put the values and "
                "the columns in order with `argsort`."
            ),
            lambda W, k: solve_directly(np.linalg.eig, W, k),
            section="6.1",
        ),
        Mistake(
            "largest",
            N_("the largest eigenvalues"),
            N_(
                "Those are the ones that PCA keeps. A Laplacian's largest eigenvalues "
                "belong to its least smooth vectors; clusters show in the smallest."
            ),
            lambda W, k: [part[..., -k:] for part in compute_spectrum(W, len(W))],
            section="6.4",
        ),
        Mistake(
            "not_converted",
            N_("the symmetric Laplacian's eigenvectors"),
            N_(
                "To convert them, divide row i by the square root of node i's degree. "
                "Dividing by a 1-D array scales the columns instead."
            ),
            predicts=ignore_repeated(partial(predict_conversion, 0)),
            same=have_same_eigenpairs,
        ),
        Mistake(
            "rows",
            N_("vectors equal to rows of the eigenvector matrix"),
            N_("Each eigenvector is a column, so the first k are `vectors[:, :k]`."),
            predicts=ignore_repeated(lambda trial: trial.args[0]),
            same=has_matrix_rows,
            section="6.1",
        ),
        Mistake(
            "multiplied",
            N_("eigenvectors multiplied by the square roots of the degrees"),
            N_(
                "These belong to the transposed Laplacian, whose columns are divided "
                "by the degrees. Check the direction of the scaling: the first "
                "eigenvector must be constant."
            ),
            predicts=ignore_repeated(partial(predict_conversion, 0.5)),
            same=have_same_eigenpairs,
        ),
        Mistake(
            "no_root",
            N_("eigenvectors divided by the degrees"),
            N_(
                "The conversion uses the square roots of the degrees. The first "
                "eigenvector must be constant."
            ),
            predicts=ignore_repeated(partial(predict_conversion, -1.0)),
            same=have_same_eigenpairs,
        ),
        Mistake(
            "only_values_sorted",
            N_("eigenvalues sorted without their eigenvectors"),
            N_("Take the order from `argsort`, and apply it to the columns too."),
            predicts=ignore_repeated(predict_unsorted_vectors),
            same=have_same_eigenpairs,
        ),
        Mistake(
            "symmetrized",
            N_("the Laplacian averaged with its transpose"),
            N_(
                "That matrix is symmetric, but has other eigenvalues. Exercise 2 "
                "gives one with the same eigenvalues."
            ),
            lambda W, k: solve_directly(lambda L: np.linalg.eigh((L + L.T) / 2), W, k),
        ),
        Mistake(
            "unnormalized",
            N_("the eigenvalues of D - W"),
            N_(
                "D - W is symmetric, but it is another Laplacian. Its eigenvalues "
                "change with the unit of the weights."
            ),
            lambda W, k: compute_spectrum(W, k, "unnormalized"),
        ),
        Mistake(
            "first_skipped",
            N_("the first eigenvalue skipped"),
            N_("The eigenvalue 0 is one of the `k` smallest."),
            lambda W, k: [part[..., 1:] for part in compute_spectrum(W, k + 1)],
        ),
    ],
    banned=BANNED_SPECTRAL,
    blocks={"symmetric_laplacian": compute_laplacian},
    picture=draw_spectrum,
)
