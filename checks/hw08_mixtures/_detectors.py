"""Incorrect anomaly detectors. Each tuple holds variants that map a trial to its flags."""

from functools import partial
from typing import Any

import numpy as np

from tutorlib.algorithms.mixture import Mixture, e_step, m_step
from tutorlib.checks.compare import as_labels
from tutorlib.checks.exercise import Trial
from tutorlib.numerics.types import Mask


def have_same_flags(result: Any, flags: Mask) -> bool:
    """Compare, allowing for the few rows that another fit moves across the threshold."""
    mismatch_count = (as_labels(result, len(flags)) != flags).sum()
    return bool(mismatch_count <= min(flags.sum(), (~flags).sum()) // 10)


def fit_modes(trial: Trial, k: int = 2) -> Mixture:
    """Return the best fit of `k` components, 1 or 2. The modes do not overlap."""
    return m_step(trial.args[0], np.eye(k)[trial.truth.is_upper_mode * (k - 1)])


def flag_below_quantile(k: int, index: int, quantile: float, trial: Trial) -> Mask:
    """Flag the scores below a `quantile` of those of argument `index`, for `k` components."""
    mixture = fit_modes(trial, k)
    scores = [e_step(X, mixture)[1] for X in trial.args]
    return scores[1] < np.quantile(scores[index], quantile)


def flag_below_log_density(threshold: float, trial: Trial) -> Mask:
    return e_step(trial.args[1], fit_modes(trial))[1] < threshold


def flag_below_responsibility(threshold: float, trial: Trial) -> Mask:
    return e_step(trial.args[1], fit_modes(trial))[0].max(axis=1) < threshold


def flag_above_squared_distance(threshold: float, trial: Trial) -> Mask:
    mixture = fit_modes(trial)
    residuals = trial.args[1] - mixture.means[:, None]
    squared = np.vecdot(residuals @ np.linalg.inv(mixture.covariances), residuals)
    return squared.min(axis=0) > threshold


FIXED_SHARE = tuple(
    partial(flag_below_quantile, 2, 1, q) for q in (0.01, 0.02, 0.03, 0.05, 0.1, 0.2)
)
ONE_GAUSSIAN = tuple(
    partial(flag_below_quantile, 1, 0, q)
    for q in (0, 0.001, 0.005, 0.01, 0.02, 0.03, 0.05)
)
HIGH_QUANTILE = tuple(
    partial(flag_below_quantile, 2, 0, q)
    for q in (0.1, 0.2, 0.25, 0.5, 0.9, 0.95, 0.99)
)
FIXED_DENSITY = tuple(
    partial(flag_below_log_density, threshold)
    for threshold in (
        -5,
        -6,
        -8,
        -10,
        -12,
        -15,
        -20,
        -25,
        -30,
        *np.log([1e-2, 1e-3, 1e-4, 1e-6]),
    )
)
RESPONSIBILITY = tuple(
    partial(flag_below_responsibility, threshold)
    for threshold in (0.7, 0.8, 0.9, 0.95, 0.99)
)
DISTANCE = tuple(
    partial(flag_above_squared_distance, threshold) for threshold in (4, 5, 6)
)
