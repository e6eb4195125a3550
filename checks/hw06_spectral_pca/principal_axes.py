"""PCA by eigendecomposition of the covariance matrix."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from tutorlib.checks.exercise import Aspect, Exercise, Mistake, Trial
from tutorlib.i18n import N_
from tutorlib.numerics.types import Rng

from ._eigenspaces import ignore_repeated
from ._shared import (
    are_rows_of,
    compute_axes,
    draw_axes,
    find_largest_eigenpairs,
    generate_cloud,
    generate_cross,
    have_same_axes,
    have_same_eigenvalues,
    judge_axes,
    judge_variances,
    judge_variances_and_axes,
)


def generate_centered_cases(rng: Rng) -> Iterator[Any]:
    for n, d, k in (5, 2, 1), (9, 3, 3), (40, 7, 4):
        yield generate_cloud(rng, n, d), k


def generate_shifted_cases(rng: Rng) -> Iterator[Any]:
    for n, d, k in (6, 2, 1), (30, 6, 2):
        yield (generate_cloud(rng, n, d) + rng.uniform(8, 20, d)).round(1), k
    # Two variances are equal, and there are more columns than rows.
    yield np.pad(generate_cross(rng, [2, 3, 2]), [(0, 0), (0, 5)]), 3


def generate_uint8_cases(rng: Rng) -> Iterator[Any]:
    yield (4 * generate_cloud(rng, 25, 4) + 128).astype(np.uint8), 3


def predict_centering(subtract: Callable[..., Any]) -> tuple[Any, ...]:
    """Return predictions for PCA of `subtract(X)`, with the divisors n - 1 and n."""

    def predict(trial: Trial, ddof: int) -> Any:
        X, k = trial.args
        if X.dtype == np.uint8:  # its products may also overflow
            return trial.result
        return find_largest_eigenpairs(subtract(X).T @ subtract(X) / (len(X) - ddof), k)

    return tuple(ignore_repeated(partial(predict, ddof=ddof)) for ddof in (1, 0))


def center_in_place(X: Any, k: int) -> Any:
    X -= X.mean(axis=0)
    return compute_axes(X, k)


def center_in_own_dtype(X: Any, k: int) -> Any:
    centered = (X - X.mean(axis=0)).astype(X.dtype)
    return find_largest_eigenpairs(centered.T @ centered / (len(X) - 1), k)


def compute_all_axes(trial: Trial) -> Any:
    return compute_axes(trial.args[0], trial.args[0].shape[1])[1]


EXERCISE = Exercise(
    "hw06.principal_axes",
    "X, k",
    kind="build",
    section="6.2",
    aspects=[
        Aspect(N_("Variances"), generate_centered_cases, judge=judge_variances),
        Aspect(N_("Axes"), generate_centered_cases, judge=judge_axes),
        Aspect(N_("Data away from the origin"), generate_shifted_cases, 2),
        Aspect(N_("Integer input"), generate_uint8_cases),
    ],
    reference=compute_axes,
    judge=judge_variances_and_axes,
    same=have_same_eigenvalues,
    mistakes=[
        Mistake(
            "not_centered",
            N_("the axes of the uncentred data"),
            N_(
                "Your first axis points at the data. Subtract each column's mean first."
            ),
            predicts=predict_centering(lambda X: X),
        ),
        Mistake(
            "grand_mean",
            N_("one mean subtracted from all columns"),
            N_("Each column has its own mean. Pass `axis=0`."),
            predicts=predict_centering(lambda X: X - X.mean()),
        ),
        Mistake(
            "smallest",
            N_("the smallest eigenvalues"),
            N_("`eigh` lists the smallest first, and PCA needs the largest."),
            lambda X, k: [part[::-1][:k] for part in compute_axes(X, X.shape[1])],
        ),
        Mistake(
            "divided_by_n",
            N_("divided by n"),
            N_("That is a valid convention, but this exercise divides by n - 1."),
            lambda X, k: find_largest_eigenpairs(np.cov(X.T, ddof=0), k),
        ),
        Mistake(
            "unsorted",
            N_("`eig` taken as sorted"),
            N_(
                "`eig` returns its results in no particular order. Use `eigh`, or sort."
            ),
            lambda X, k: [part.T[:k] for part in np.linalg.eig(np.cov(X.T))],
        ),
        Mistake(
            "rows",
            N_("axes equal to rows of the eigenvector matrix"),
            N_(
                "NumPy puts each eigenvector in a column. Choose the columns, and only "
                "then transpose."
            ),
            predicts=ignore_repeated(lambda t: compute_all_axes(t).T),
            same=lambda result, M: are_rows_of(result[1], M),
            section="6.1",
        ),
        Mistake(
            "columns",
            N_("axes as columns"),
            N_("These are the right axes, but each should be a row. Transpose them."),
            predicts=ignore_repeated(lambda t: (None, t.expected[1].T)),
            same=have_same_axes,
        ),
        Mistake(
            "scatter",
            N_("the scatter matrix in place of the covariance"),
            N_("These variances are sums of squares. Divide by n - 1."),
            lambda X, k: compute_axes(X * np.sqrt(len(X) - 1), k),
        ),
        Mistake(
            "row_covariance",
            N_("the covariance of the rows"),
            N_(
                "The matrix needs a row and a column per feature. `np.cov` takes each "
                "row as a variable, unless `rowvar=False`."
            ),
            lambda X, k: find_largest_eigenpairs(np.cov(X), k),
        ),
        Mistake(
            "axes_not_sorted",
            N_("the axes of the smallest variances"),
            N_("Put the eigenvectors in the same order as the eigenvalues."),
            predicts=ignore_repeated(
                lambda t: (None, compute_all_axes(t)[::-1][: t.args[1]])
            ),
            same=have_same_axes,
        ),
        Mistake(
            "centered_in_place",
            N_("`X` centred in place"),
            N_(
                "`-=` modifies the caller's array, and cannot store floats in an "
                "integer one. Create a new array."
            ),
            center_in_place,
            mutates_input=True,
        ),
        Mistake(
            "integer_centering",
            N_("centred values stored as integers"),
            N_(
                "A copy of an integer array truncates what you assign to it. Convert "
                "`X` to floats first."
            ),
            center_in_own_dtype,
        ),
    ],
    banned=[
        "tutorlib.PCA",
        "tutorlib.algorithms.pca",
        "tutorlib.estimators.pca_solver",
        "tutorlib.numerics.moments",
        "sklearn.decomposition",
    ],
    picture=draw_axes,
)
