"""The E-step."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy.special import log_softmax, softmax

from tutorlib.checks.exercise import Aspect, Case, Exercise, Mistake
from tutorlib.i18n import N_
from tutorlib.numerics.gaussians import gaussian_log_densities
from tutorlib.numerics.types import Matrix, Rng

from ._shared import (
    BANNED,
    change_unit,
    compute_responsibilities,
    generate_parameters,
    generate_points,
    make_underflow_mistake,
    select_blocks,
)


def generate_cases(rng: Rng) -> Iterator[Any]:
    for n, k, d in (4, 2, 1), (5, 3, 2), (30, 4, 3):
        weights, means, covariances = generate_parameters(rng, k, d)
        yield generate_points(rng, n, means), weights, means, covariances


def generate_unequal_weight_cases(rng: Rng) -> Iterator[Any]:
    yield from generate_cases(rng)
    for n, k, d in (1, 3, 2), (6, 1, 2), (3, 3, 3):
        weights, means, covariances = generate_parameters(rng, k, d)
        X = generate_points(rng, n, means)
        yield X.round().astype(int), weights, means, covariances
    # Two identical components and a rare one, in a small unit.
    _weights, means, covariances = generate_parameters(rng, 2, 2)
    weights, copies = np.array([0.5, 0.49999, 0.00001]), [0, 0, 1]
    X = generate_points(rng, 8, means)
    yield change_unit(-1e-4, X, weights, means[copies], covariances[copies])


def generate_equal_weight_cases(rng: Rng) -> Iterator[Any]:
    for X, weights, *rest in generate_cases(rng):
        yield X, np.full(len(weights), 1 / len(weights)), *rest


def generate_distant_cases(rng: Rng) -> Iterator[Case]:
    for X, *parameters in generate_cases(rng):
        X[-1] += 300
        yield Case(X, *parameters, truth=True)


def compute_log_joint(X: Any, weights: Any, means: Any, covariances: Any) -> Matrix:
    return np.log(weights) + gaussian_log_densities(1.0 * X, means, covariances)


def normalize_logarithms(X: Any, weights: Any, *rest: Any) -> Matrix:
    table = weights * gaussian_log_densities(1.0 * X, *rest)
    return table / table.sum(axis=1, keepdims=True)


def shift_without_normalizing(*args: Any) -> Matrix:
    R = compute_responsibilities(*args)
    return R / R.max(axis=1, keepdims=True)


EXERCISE = Exercise(
    "hw08.compute_responsibilities",
    "X, weights, means, covariances",
    kind="build",
    section="8.2",
    aspects=[
        Aspect(N_("Equal weights"), generate_equal_weight_cases),
        Aspect(N_("Unequal weights"), generate_unequal_weight_cases, 2),
        Aspect(N_("A distant point"), generate_distant_cases, 2),
    ],
    reference=compute_responsibilities,
    mistakes=[
        Mistake(
            "no_weights",
            N_("the mixing weights are ignored"),
            N_("Bayes' rule multiplies each component's density by its weight."),
            lambda X, weights, *rest: compute_responsibilities(X, weights**0, *rest),
        ),
        Mistake(
            "weights_not_logged",
            N_("a weight is added to a log-density"),
            N_("In log space, add the logarithm of the weight."),
            lambda X, weights, *rest: compute_responsibilities(
                X, np.exp(weights), *rest
            ),
        ),
        Mistake(
            "wrong_axis",
            N_("the columns add up to 1"),
            N_(
                "Each point is shared among the components, so normalise over them, "
                "for each point."
            ),
            lambda *args: softmax(compute_log_joint(*args), axis=0),
        ),
        Mistake(
            "not_normalized",
            N_("the rows are not normalised"),
            N_(
                "Divide each row by its sum, which is the mixture's density at the "
                "point."
            ),
            lambda *args: np.exp(compute_log_joint(*args)),
        ),
        make_underflow_mistake(
            lambda R: np.vstack([R[:-1], R[-1] * np.nan]),
            lambda R: np.vstack([R[:-1], R[-1] * 0]),
        ),
        Mistake(
            "logarithms",
            N_("the logarithms of the responsibilities"),
            N_("Apply `np.exp` after normalising."),
            lambda *args: log_softmax(compute_log_joint(*args), axis=1),
        ),
        Mistake(
            "logs_as_densities",
            N_("log-densities used as densities"),
            N_(
                "Exercise 1 returns logarithms. Bayes' rule divides the densities "
                "themselves."
            ),
            predicts=(
                lambda t: normalize_logarithms(*t.args),
                lambda t: (
                    (L := compute_log_joint(*t.args)) / L.sum(axis=1, keepdims=True)
                ),
            ),
        ),
        Mistake(
            "weights_multiplied",
            N_("a log-density is multiplied by a weight"),
            N_("In log space, add the logarithm of the weight."),
            lambda X, weights, *rest: softmax(
                weights * gaussian_log_densities(1.0 * X, *rest), axis=1
            ),
        ),
        Mistake(
            "only_shifted",
            N_("the largest entry of each row is 1"),
            N_("After subtracting the maximum, divide each row by its sum."),
            shift_without_normalizing,
        ),
        Mistake(
            "whole_table",
            N_("the whole table adds up to 1"),
            N_(
                "Each point is shared among the components, so normalise over them, "
                "for each point."
            ),
            lambda *args: softmax(compute_log_joint(*args)),
        ),
    ],
    banned=BANNED,
    blocks=select_blocks(1),
)
