"""The log-density of one multivariate Gaussian."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from tutorlib.checks.exercise import Aspect, Case, Exercise, Mistake
from tutorlib.i18n import N_
from tutorlib.numerics.types import Rng

from ._shared import (
    BANNED,
    change_unit,
    compute_log_density,
    generate_parameters,
    generate_points,
    make_underflow_mistake,
)


def generate_cases(rng: Rng, *shapes: tuple[int, int]) -> Iterator[Any]:
    for n, d in shapes:
        _weights, means, covariances = generate_parameters(rng, 1, d)
        yield generate_points(rng, n, means), means[0], covariances[0]


def generate_correlated_cases(rng: Rng) -> Iterator[Any]:
    yield from generate_cases(rng, (3, 2), (4, 4), (30, 3))
    small, shifted, single = generate_cases(rng, (5, 3), (6, 2), (1, 12))
    yield change_unit(1e-4, *small)  # regularisation is visible
    X, mean, covariance = shifted
    yield np.vstack([mean, X]) - 1e7, mean - 1e7, covariance
    X, mean, covariance = single
    yield X.round().astype(int), mean, covariance


def generate_distant_cases(rng: Rng) -> Iterator[Case]:
    for X, mean, covariance in generate_cases(rng, (4, 2)):
        X[-1] += 300
        yield Case(X, mean, covariance, truth=True)


def compute_log_determinant(covariance: Any) -> float:
    return np.linalg.slogdet(covariance)[1]


def replace_distance(distance: Callable[..., Any]) -> Callable[..., Any]:
    """Return a log-density with `distance(residuals, precision)` as its quadratic term."""
    return lambda X, mean, S: (
        compute_log_density([mean], mean, S) - distance(X - mean, np.linalg.inv(S)) / 2
    )


def replace_log_determinant(term: Callable[..., Any]) -> Callable[..., Any]:
    """Return a log-density with `term(log_determinant)` in place of `log_determinant`."""

    def compute_incorrectly(X: Any, mean: Any, S: Any) -> Any:
        value = compute_log_determinant(S)
        return compute_log_density(X, mean, S) + (value - term(value)) / 2

    return compute_incorrectly


EXERCISE = Exercise(
    "hw08.compute_log_density",
    "X, mean, covariance",
    kind="build",
    section="8.3",
    aspects=[
        Aspect(N_("One feature"), lambda rng: generate_cases(rng, (3, 1), (8, 1))),
        Aspect(N_("Correlated features"), generate_correlated_cases, 2),
        Aspect(N_("A distant point"), generate_distant_cases),
    ],
    reference=compute_log_density,
    mistakes=[
        Mistake(
            "no_determinant",
            N_("the determinant is missing"),
            N_("A wider Gaussian is lower. Include the logarithm of the determinant."),
            lambda X, mean, S: (
                compute_log_density(X, mean, S) + compute_log_determinant(S) / 2
            ),
        ),
        Mistake(
            "not_inverted",
            N_("the covariance is not inverted"),
            N_("The Mahalanobis distance uses the inverse of the covariance matrix."),
            lambda X, mean, S: (
                compute_log_density(X, mean, np.linalg.inv(S))
                - compute_log_determinant(S)
            ),
        ),
        Mistake(
            "diagonal_only",
            N_("the correlations are ignored"),
            N_(
                "The features are not independent. Use the whole matrix, not its "
                "diagonal."
            ),
            lambda X, mean, S: compute_log_density(X, mean, np.diag(np.diag(S))),
        ),
        Mistake(
            "constant_once",
            N_("the constant is for one feature"),
            N_("Multiply `np.log(2 * np.pi)` by the number of features."),
            lambda X, mean, S: (
                compute_log_density(X, mean, S)
                + (len(mean) - 1) * np.log(2 * np.pi) / 2
            ),
        ),
        Mistake(
            "no_logarithm",
            N_("the density instead of its logarithm"),
            N_("Return the logarithm, and compute it without `np.exp`."),
            lambda X, mean, S: np.exp(compute_log_density(X, mean, S)),
        ),
        make_underflow_mistake(
            lambda values: np.append(values[:-1], -np.inf),
            lambda values: np.log(np.exp(values) + 1e-300),
        ),
        Mistake(
            "determinant_sign",
            N_("the sign of the determinant in place of its logarithm"),
            N_("`slogdet` returns two values: the sign, and then the logarithm."),
            replace_log_determinant(lambda value: 1),
        ),
        Mistake(
            "determinant_not_logged",
            N_("the determinant in place of its logarithm"),
            N_("Every factor of the density becomes a logarithm."),
            replace_log_determinant(np.exp),
        ),
        Mistake(
            "determinant_not_halved",
            N_("the log-determinant is not halved"),
            N_("The density has the square root of the determinant."),
            replace_log_determinant(lambda value: 2 * value),
        ),
        Mistake(
            "cross_terms",
            N_("products of different points are added"),
            N_(
                "That product is an n by n matrix. Only its diagonal pairs each point "
                "with itself."
            ),
            replace_distance(lambda r, P: (r @ P @ r.T).sum(axis=1)),
        ),
        Mistake(
            "inverted_twice",
            N_("the inverse covariance is applied twice"),
            N_("Multiply the solved vector by the original deviation, not by itself."),
            replace_distance(lambda r, P: np.vecdot(r @ P, r @ P)),
        ),
        Mistake(
            "unsquared",
            N_("the Mahalanobis distance is not squared"),
            N_("The exponent holds the squared distance, so take no square root."),
            replace_distance(lambda r, P: np.sqrt(np.vecdot(r @ P, r))),
        ),
        Mistake(
            "elementwise_inverse",
            N_("the covariance is inverted entry by entry"),
            N_(
                "`1 / S` and `S ** -1` are not the matrix inverse. Use "
                "`np.linalg.solve`."
            ),
            replace_distance(lambda r, P: np.vecdot(r @ (1 / np.linalg.inv(P)), r)),
        ),
        Mistake(
            "constant_by_rows",
            N_("the constant counts the points"),
            N_("Multiply `np.log(2 * np.pi)` by the number of features."),
            lambda X, mean, S: (
                compute_log_density(X, mean, S)
                + (len(mean) - len(X)) * np.log(2 * np.pi) / 2
            ),
        ),
    ],
    banned=BANNED,
)
