"""Incorrect analyses of the raw table. Each predicts the labels for a trial."""

from collections.abc import Callable
from typing import Any

import numpy as np

from tutorlib.checks.compare import as_labels
from tutorlib.checks.exercise import Trial
from tutorlib.numerics.types import NOISE, Labels, Points

from ._shared import (
    assign_to_nearest_mean,
    have_same_clusters,
    preprocess_table,
)

MISSING_SENTINEL = -999


def has_sentinel(trial: Trial) -> bool:
    return bool((trial.args[0] == MISSING_SENTINEL).any(axis=None))


def read_measurements(trial: Trial, sentinel: float = np.nan) -> Points:
    """Return the columns a to h, with `sentinel` in place of `MISSING_SENTINEL`."""
    X = trial.args[0][list("abcdefgh")].to_numpy(float)
    return np.where(X == MISSING_SENTINEL, sentinel, X)


def predict_kmeans(trial: Trial, sentinel: float = np.nan, **options: Any) -> Labels:
    """Run K-Means from the student's labels, after `preprocess_table` with `options`."""
    Z, rows = preprocess_table(read_measurements(trial, sentinel), **options)
    labels = np.full(len(trial.result), NOISE)
    labels[rows] = assign_to_nearest_mean(Z, as_labels(trial.result)[rows])
    return labels


def predict_cluster_count(choose_k: Callable[[int], int], trial: Trial) -> Any:
    """Predict K-Means with `choose_k(true_k)` clusters."""
    k = choose_k(trial.truth[0].max() + 1)
    if k == trial.truth[0].max() + 1:
        return trial.truth[0]
    return predict_kmeans(trial) if len(set(trial.result) - {NOISE}) == k else None


def predict_fixed_count(k: int, trial: Trial) -> Any:
    return predict_cluster_count(lambda true_k: k, trial)


def predict_sentinel_kept(sentinel: float, trial: Trial) -> Labels:
    return predict_kmeans(trial, sentinel) if has_sentinel(trial) else trial.truth[0]


def predict_incomplete_dropped(trial: Trial) -> Labels:
    return np.where(
        np.isnan(read_measurements(trial)).any(axis=1), NOISE, trial.truth[0]
    )


def has_no_noise_but_same_clusters(result: Any, labels: Labels) -> bool:
    actual, is_kept = as_labels(result, len(labels)), labels != NOISE
    return NOISE not in actual and have_same_clusters(actual[is_kept], labels[is_kept])
