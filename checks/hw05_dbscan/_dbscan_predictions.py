"""The results that the known mistakes of `dbscan` give."""

from collections.abc import Callable
from typing import Any

import numpy as np

from tutorlib.algorithms.dbscan import Finished
from tutorlib.checks.compare import (
    as_labels,
)
from tutorlib.checks.exercise import (
    Trial,
)
from tutorlib.numerics.types import NOISE, Labels

from ._mistakes import (
    Run,
    find_early_borders,
)
from ._shared import (
    find_mislabeled,
    find_neighbors,
    list_levels,
    run_dbscan,
)


def predict_run(
    trial: Trial, transform: Callable[[float, int], Any] = lambda *args: args
) -> Run:
    """Run DBSCAN on the input of `trial`, with `transform(eps, min_samples)`."""
    X, (eps, min_samples) = trial.args[0], transform(*trial.args[1:])
    return X, eps, run_dbscan(X, eps, min_samples)


def predict_noise_clusters(trial: Trial, includes_early: bool) -> Run:
    """Make a singleton of each noise point, and if `includes_early` each early border."""
    X, eps, result = predict_run(trial)
    is_start = result.labels == NOISE
    if includes_early:
        is_start |= find_early_borders(X, eps, result)
    labels = np.where(is_start, len(X) + np.arange(len(X)), result.labels)
    return X, eps, Finished(labels, result.core | is_start)


def predict_shared_noise_label(trial: Trial) -> Run:
    X, eps, result = predict_run(trial)
    return X, eps, Finished(result.labels + 1, result.core | (result.labels == NOISE))


def predict_number_per_level(trial: Trial) -> Labels:
    X, eps, min_samples = trial.args
    labels = np.full(len(X), NOISE)
    for start in np.flatnonzero(run_dbscan(*trial.args).core).tolist():
        if labels[start] == NOISE:
            for level in list_levels(X, start, eps, min_samples):
                labels[level] = labels.max() + 1
    return labels


def predict_no_expansion(trial: Trial, overwrites: bool) -> Labels:
    X, eps, _min_samples = trial.args
    labels = np.full(len(X), NOISE)
    for start in np.flatnonzero(run_dbscan(*trial.args).core).tolist():
        if labels[start] == NOISE:
            rows = find_neighbors(X, start, eps)
            labels[rows[(labels[rows] == NOISE) | overwrites]] = start
    return labels


def cluster_recursively(X: Any, eps: float, min_samples: int) -> Labels:
    labels, core = np.full(len(X), NOISE), run_dbscan(X, eps, min_samples).core

    def visit_row(row: int, cluster: int) -> None:
        if labels[row] == NOISE:
            labels[row] = cluster
            for other in find_neighbors(X, row, eps).tolist() if core[row] else []:
                visit_row(other, cluster)

    for start in np.flatnonzero(core).tolist():
        visit_row(start, start)
    return labels


def drop_small_clusters(labels: Any, min_size: int) -> Any:
    return np.where(np.bincount(labels + 1)[labels + 1] < min_size, NOISE, labels)


def omits_small_clusters(trial: Trial) -> bool:
    """Return whether only clusters with under `min_samples` core points are missing."""
    (X, eps, min_samples), expected = trial.args, run_dbscan(*trial.args)
    is_noise = as_labels(trial.result) == NOISE
    missing = np.unique(expected.labels[is_noise & expected.core])
    cores = [expected.core & (expected.labels == cluster) for cluster in missing]
    if not cores:
        return trial.ok and not trial.modified
    if not all(is_noise[core].all() and core.sum() < min_samples for core in cores):
        return False
    is_explained = is_noise & (~expected.core | np.isin(expected.labels, missing))
    return not find_mislabeled(trial.result, X, eps, expected)[~is_explained].any()


def leaves_border_as_noise(trial: Trial) -> bool:
    X, eps, _min_samples = trial.args
    expected = run_dbscan(*trial.args)
    is_explained = (as_labels(trial.result) == NOISE) & ~expected.core
    is_wrong = find_mislabeled(trial.result, X, eps, expected)
    return not trial.modified and not is_wrong[~is_explained].any()
