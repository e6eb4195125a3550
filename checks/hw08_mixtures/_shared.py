"""The inputs and the references that several exercises of homework 8 share."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from tutorlib.algorithms.mixture import Mixture, e_step, m_step
from tutorlib.checks.exercise import Mistake, Trial
from tutorlib.i18n import N_
from tutorlib.numerics.gaussians import gaussian_log_densities
from tutorlib.numerics.types import Matrix, Points, Rng, Vector

BANNED = ["tutorlib", "sklearn", "scipy.stats"]

type Parameters = tuple[Vector, Points, np.ndarray]  # weights, means, covariances


def generate_parameters(rng: Rng, k: int, d: int) -> Parameters:
    """Return `k` overlapping, tilted components in `d` dimensions, with unequal weights."""
    weights = rng.permutation(np.arange(1, k + 1)) + rng.uniform(0, 0.5, k)
    directions = rng.uniform(0.6, 1.5, (k, d, 1)) * rng.choice([-1, 1], (k, d, 1))
    covariances = directions @ directions.mT + rng.uniform(1, 2, (k, d, 1)) * np.eye(d)
    means = rng.uniform(1, 2, (k, d)) + 1.5 * np.arange(k)[:, None]
    return weights / weights.sum(), means.round(1), covariances.round(1)


def generate_points(rng: Rng, n: int, means: Points) -> Points:
    """Return `n` points, spread around each of `means` in turn."""
    return rng.normal(means[np.arange(n) % len(means)], 1.5).round(2)


def change_unit(unit: float, X: Points, *parameters: Any) -> tuple[Any, ...]:
    """Return `X` and `parameters`, which end with means and covariances, times `unit`."""
    *weights, means, covariances = parameters
    return unit * X, *weights, unit * means, unit**2 * covariances


def transform_randomly(rng: Rng, X: Points, exponent: int) -> Points:
    """Tilt the 2-D points `X`, shift them, and multiply them by 10 ** `exponent`."""
    angle = rng.uniform(0.5, 1.1) * rng.choice([-1, 1])
    rotation = np.array(
        [[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]]
    )
    return (X @ rotation + rng.uniform(-20, 20, 2)) * 10.0**exponent


def compute_log_density(X: Any, mean: Any, covariance: Any) -> Vector:
    arrays = (np.asarray(value, float) for value in (X, [mean], [covariance]))
    return gaussian_log_densities(*arrays)[:, 0]


def compute_responsibilities(
    X: Any, weights: Any, means: Any, covariances: Any
) -> Matrix:
    parameters = (np.asarray(value, float) for value in (weights, means, covariances))
    return e_step(np.asarray(X, float), Mixture(*parameters))[0]


def estimate_parameters(X: Any, R: Any) -> Parameters:
    mixture = m_step(np.asarray(X, float), np.asarray(R, float))
    return mixture.weights, mixture.means, mixture.covariances


BLOCKS = {
    function.__name__: function
    for function in (compute_log_density, compute_responsibilities, estimate_parameters)
}


def select_blocks(count: int) -> dict[str, Any]:
    """Return the references of the first `count` exercises, by name."""
    return dict(list(BLOCKS.items())[:count])


def make_underflow_mistake(*variants: Callable[[Any], Any]) -> Mistake:
    """Return the mistake whose result for a distant point is a variant of the expected one.

    Each of `variants` maps the expected result to an incorrect one. An input has a
    distant point, in its last row, if its `truth` is true.
    """

    def predict(variant: Callable[[Any], Any], trial: Trial) -> Any:
        return variant(trial.expected) if trial.truth else trial.expected

    return Mistake(
        "underflow",
        N_("a density that underflows to 0"),
        N_(
            "A distant point's density is too small for a float. Work with logarithms. "
            "To sum exponentials, first subtract each point's own largest term."
        ),
        predicts=tuple(partial(predict, variant) for variant in variants),
        section="8.3",
    )
