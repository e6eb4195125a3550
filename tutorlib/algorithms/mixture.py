"""Gaussian mixtures, fitted by expectation-maximisation (EM)."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..numerics.gaussians import (
    Covariances,
    add_to_diagonals,
    gaussian_log_densities,
    weighted_covariances,
    weighted_means,
)
from ..numerics.types import Matrix, Points, Vector

COVARIANCE_TYPES = ["full", "tied", "diag", "spherical"]
MIN_WEIGHT = 1e-300  # keeps the logarithm of an empty component's weight finite
ROUNDING = 1e-10  # a smaller decrease of the mean log-likelihood is rounding error

type Step = Expected | Maximized | Stopped


@dataclass(frozen=True)
class Mixture:
    """The parameters of a Gaussian mixture, with one entry for each component."""

    weights: Vector
    means: Points
    covariances: Covariances


@dataclass(frozen=True)
class Expected:
    """The E-step: `responsibilities` has a row per point and a column per component."""

    mixture: Mixture
    responsibilities: Matrix
    log_likelihood: float  # the mean over the points


@dataclass(frozen=True)
class Maximized:
    """The M-step: `mixture` is estimated from `responsibilities`."""

    mixture: Mixture
    responsibilities: Matrix


@dataclass(frozen=True)
class Stopped:
    """The run ended with `mixture`, after `n_iter` M-steps."""

    mixture: Mixture
    responsibilities: Matrix
    log_likelihood: float
    n_iter: int
    converged: bool


def expectation_maximization(
    X: Points,
    mixture: Mixture,
    covariance_type: str = "full",
    reg_covar: float | Vector = 0,
    tol: float = 1e-4,
    max_iter: int = 500,
) -> Iterator[Step]:
    """Alternate the E-step and the M-step until the likelihood converges."""
    history: list[float] = []  # the mean log-likelihood at each E-step
    while True:
        R, log_densities = e_step(X, mixture)
        history.append(log_densities.mean())
        if has_decreased(history):  # beyond rounding error; needs reg_covar > 0
            break
        result = mixture, R, history[-1]
        yield Expected(*result)

        if has_converged(history, tol) or len(history) > max_iter:
            break
        mixture = m_step(X, R, covariance_type, reg_covar)
        yield Maximized(mixture, R)

    yield Stopped(*result, len(history) - 1, has_converged(history, tol))


def e_step(X: Points, mixture: Mixture) -> tuple[Matrix, Vector]:
    """Return the responsibilities for the rows of `X`, and their log-densities."""
    log_joint = gaussian_log_densities(X, mixture.means, mixture.covariances)
    log_joint += np.log(mixture.weights)

    # Log-sum-exp: with the largest term at exp(0), no sum underflows to 0.
    largest = log_joint.max(axis=1, keepdims=True)
    joint = np.exp(log_joint - largest)
    total = joint.sum(axis=1, keepdims=True)
    return joint / total, (largest + np.log(total)).ravel()


def m_step(
    X: Points,
    R: Matrix,
    covariance_type: str = "full",
    reg_covar: float | Vector = 0,
) -> Mixture:
    """Estimate each component from `X`, weighted by its column of `R`."""
    weights = np.maximum(R.mean(axis=0), MIN_WEIGHT)  # avoids log(0) in e_step
    means = weighted_means(X, R)
    is_diagonal = covariance_type in ("diag", "spherical")
    covariances = weighted_covariances(X, R, means, is_diagonal)
    covariances = add_to_diagonals(covariances, reg_covar)
    if covariance_type == "tied":  # pool the components, weighted by their sizes
        covariances[:] = np.average(covariances, axis=0, weights=weights)
    if covariance_type == "spherical":  # shape (k, d): average over the d features
        covariances[:] = covariances.mean(axis=1, keepdims=True)
    return Mixture(weights, means, covariances)


def has_decreased(history: list[float]) -> bool:
    """Return whether the last log-likelihood in `history` is below the previous one."""
    return len(history) > 1 and bool(history[-1] < history[-2] - ROUNDING)


def has_converged(history: list[float], tol: float) -> bool:
    """Return whether `history` has stopped rising by `tol` or more.

    As in scikit-learn, one more M-step follows the first gain below `tol`.
    """
    is_gain_small = len(history) > 2 and bool(abs(history[-2] - history[-3]) < tol)
    return is_gain_small or has_decreased(history)


def count_parameters(k: int, d: int, covariance_type: str) -> int:
    """Return the number of free parameters of `k` components in `d` dimensions."""
    covariance_counts = {
        "full": k * d * (d + 1) // 2,
        "tied": d * (d + 1) // 2,
        "diag": k * d,
        "spherical": k,
    }
    return (k - 1) + k * d + covariance_counts[covariance_type]
