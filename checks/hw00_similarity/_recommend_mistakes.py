"""The known mistakes of `recommend`: other ways to select a document."""

from collections.abc import Callable, Iterable, Iterator
from itertools import product
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist

from tutorlib.checks.exercise import Mistake, Trial
from tutorlib.checks.predictions import Predictor, ignore_correct, select_match
from tutorlib.i18n import N_
from tutorlib.numerics.types import Matrix, Points

from ._shared import as_floats, compute_z_scores


def predict_nearest(generate: Callable[[Points], Iterable[Matrix]]) -> Predictor:
    """Predict each row's nearest other row, in any matrix of `generate(counts)`."""

    def predict(trial: Trial) -> Any:
        counts = as_floats(trial.args[0])
        matrices = (np.where(np.eye(len(counts)), np.inf, D) for D in generate(counts))
        return select_match(trial, (D.argmin(axis=1) for D in matrices))

    return ignore_correct(predict)


def generate_distances(*tables: Points) -> Iterator[Matrix]:
    for X, metric in product(tables, ("euclidean", "cityblock")):
        yield cdist(X, X, metric)


def generate_column_scaled_distances(counts: Points) -> Iterator[Matrix]:
    scales = (
        counts.std(axis=0),
        counts.sum(axis=0),
        np.ptp(counts, axis=0),
        counts.max(axis=0),
        np.linalg.norm(counts, axis=0),
    )
    return generate_distances(*(counts / scale for scale in scales))


def generate_topic_distances(counts: Points) -> Iterator[Matrix]:
    """Yield matrices that ignore length, as a correct answer would use."""
    yield cdist(counts, counts, "cosine")
    yield from generate_distances(counts / counts.sum(axis=1, keepdims=True))


def predict_shifted_indices(trial: Trial) -> Any:
    """Predict each index within the row of distances that has no diagonal entry."""
    n = len(trial.truth)
    matrices = generate_topic_distances(as_floats(trial.args[0]))
    rows = (D[~np.eye(n, dtype=bool)].reshape(n, n - 1) for D in matrices)
    return select_match(trial, (each.argmin(axis=1) for each in rows))


MISTAKES = [
    Mistake(
        "itself",
        N_("each document is recommended to its own readers"),
        N_(
            "Check that the diagonal cannot be chosen. It needs `np.inf` if you take "
            "the smallest distance, and `-np.inf` if you take the largest similarity."
        ),
        lambda counts: np.arange(len(counts)),
    ),
    Mistake(
        "by_length",
        N_("the same matches as with a distance between raw counts"),
        N_(
            "A distance between raw counts mostly measures how long the documents "
            "are. Use a measure that looks only at proportions."
        ),
        predicts=predict_nearest(generate_distances),
    ),
    Mistake(
        "similarity",
        N_("the least similar documents"),
        N_("Take the smallest distance, or the largest similarity."),
        predicts=predict_nearest(lambda X: (-D for D in generate_topic_distances(X))),
    ),
    Mistake(
        "columns_scaled",
        N_("columns scaled instead of rows"),
        N_(
            "A long document still has large values in every column. Length "
            "belongs to a row, so it is each row that needs rescaling."
        ),
        predicts=predict_nearest(generate_column_scaled_distances),
    ),
    Mistake(
        "standardized_cosine",
        N_("the cosine of standardised columns"),
        N_(
            "Subtracting the column means makes all short documents point the "
            "same way. Take the cosine of the counts themselves."
        ),
        predicts=predict_nearest(
            lambda X: [cdist(Z := compute_z_scores(X), Z, "cosine")]
        ),
    ),
    Mistake(
        "dot_product",
        N_("the dot product as the similarity"),
        N_(
            "The longest documents have the largest dot product with every other."
            " Divide by both norms."
        ),
        predicts=predict_nearest(lambda X: [-X @ X.T]),
    ),
    Mistake(
        "logarithms",
        N_("a distance between the logarithms of the counts"),
        N_(
            "A logarithm turns length into an offset, which the distance still "
            "measures. Compare proportions."
        ),
        predicts=predict_nearest(lambda X: generate_distances(np.log1p(X))),
    ),
    Mistake(
        "shifted_indices",
        N_("indices into a list without the document itself"),
        N_(
            "Removing document i moves every later one down by 1. Keep it in the "
            "list, at an infinite distance."
        ),
        predicts=predict_shifted_indices,
    ),
]
