"""Incorrect maps, derived from the known points and compared by their distances."""

from collections.abc import Callable
from typing import Any

import numpy as np

from tutorlib.algorithms.distances import euclidean
from tutorlib.checks.compare import (
    as_array,
    is_close,
    results_match,
)
from tutorlib.checks.exercise import (
    Trial,
)
from tutorlib.numerics.types import Matrix

from ._shared import (
    compute_axes,
)


def have_same_distances(result: Any, distances: Matrix) -> bool:
    """Return whether the map `result`, without its NaN, has these `distances`."""
    coordinates = np.nan_to_num(as_array(result, finite=False))
    return bool(is_close(euclidean(coordinates, coordinates), distances, 1e-5).all())


def predict_map(transform: Callable[..., Any]) -> Callable[[Trial], Any]:
    """Predict the distances of `transform(components, their_norms)`."""

    def predict(trial: Trial) -> Any:
        if trial.truth.shape[1] < trial.args[1]:  # the surplus axes are arbitrary
            return trial.result
        coordinates = transform(trial.truth, np.linalg.norm(trial.truth, axis=0))
        return euclidean(coordinates, coordinates)

    return predict


def predict_unsquared(trial: Trial) -> Any:
    """With n dimensions, such a map has `D` as its squared distances."""
    D, d = trial.args
    return np.sqrt(D) if d == len(D) else trial.result


def predict_pca_of_table(trial: Trial, exponent: int) -> Matrix:
    table, d = trial.args[0] ** exponent, trial.args[1]
    scores = table @ compute_axes(table, d)[1].T
    return euclidean(scores, scores)


def predict_correct_distances(trial: Trial) -> Matrix:
    as_array(trial.result, (len(trial.truth), trial.args[1]), finite=False)
    return euclidean(trial.truth, trial.truth)


def is_collapsed(trial: Trial) -> bool:
    (D, d), coordinates = (
        trial.args,
        np.nan_to_num(as_array(trial.result, finite=False)),
    )
    is_exact = results_match(euclidean(trial.truth, trial.truth), D)
    return (
        d == len(D)
        or not is_exact
        or np.ptp(coordinates, axis=0).max() < 1e-4 * D.max()
    )


def predict_last_lost(trial: Trial) -> Any:
    if trial.args[1] == 1:  # the constant eigenvector can tie with the only component
        return trial.result
    return predict_map(lambda Y, norms: Y[:, :-1])(trial)
