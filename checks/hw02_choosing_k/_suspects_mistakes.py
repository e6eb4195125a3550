"""The known mistakes of `suspects`: other ways to rank the rows."""

from collections.abc import Callable, Iterable, Iterator
from itertools import permutations
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist

from tutorlib.checks.exercise import Mistake, Trial
from tutorlib.checks.predictions import Predictor, select_match
from tutorlib.i18n import N_
from tutorlib.numerics.types import Labels, Points, Vector

from ._kmeans import generate_runs
from ._shared import compute_silhouettes, compute_z_scores


def has_same_rows(rows: Any, others: Any) -> bool:
    return sorted(rows) == sorted(others)


def predict_lowest(score: Callable[[Points, Labels], Iterable[Vector]]) -> Predictor:
    """Predict the `count` rows that are lowest in any scores of `score(X, species)`."""

    def predict(trial: Trial) -> Any:
        X, species, count = trial.args
        rows = (each.argsort(kind="stable")[:count] for each in score(X, species))
        return select_match(trial, rows, has_same_rows)

    return predict


def generate_fit_scores(X: Points, species: Labels) -> Iterator[Vector]:
    """Yield measures of how well each row of `X` fits its species: low is suspect."""
    yield compute_silhouettes(X, species)
    D = cdist(X, [X[species == label].mean(axis=0) for label in range(3)])
    own = D[np.arange(len(X)), species]
    yield -own
    yield D.min(axis=1) - own
    yield D.min(axis=1, where=np.arange(3) != species[:, None], initial=np.inf) - own


def generate_silhouettes(X: Points, species: Labels) -> Iterator[Vector]:
    """Yield the silhouettes of `species`, with `X` standardised and not."""
    return (compute_silhouettes(each, species) for each in (compute_z_scores(X), X))


def generate_clusterings(X: Points) -> Iterator[tuple[Points, Labels]]:
    """Yield `X` standardised, with each local minimum that K-Means finds on it."""
    Z = compute_z_scores(X)
    return ((Z, run.labels) for run in generate_runs(Z, 3, 32))


def generate_agreements(X: Points, species: Labels) -> Iterator[Vector]:
    """Yield whether each row's cluster number equals its species, for each numbering."""
    for _Z, labels in generate_clusterings(X):
        yield from (
            np.take(order, labels) == species for order in permutations(range(3))
        )


def predict_negative_silhouettes(trial: Trial) -> Any:
    rows = (np.flatnonzero(s < 0) for s in generate_silhouettes(*trial.args[:2]))
    return select_match(trial, rows, has_same_rows)


def predict_scores(trial: Trial) -> Any:
    X, species, count = trial.args
    return select_match(
        trial, (np.sort(s)[:count] for s in generate_silhouettes(X, species))
    )


def predict_unscaled(trial: Trial) -> Any:
    """Predict scores on `X` as given. Standardised input cannot show this mistake."""
    if np.allclose(trial.args[0].std(axis=0), 1, atol=0.01):
        return select_match(trial, [trial.result] * trial.ok, has_same_rows)
    return predict_lowest(generate_fit_scores)(trial)


MISTAKES = [
    Mistake(
        "unscaled",
        N_("the same rows as with unscaled features"),
        N_(
            "Without scaling, body mass in grams dominates the distances, and it "
            "cannot tell two of the species apart. Check that the distances use every "
            "column, standardised."
        ),
        predicts=predict_unscaled,
        section="0.3",
    ),
    Mistake(
        "highest",
        N_("the best fits in place of the worst"),
        N_("A high silhouette means that a point fits its cluster. Take the lowest."),
        predicts=predict_lowest(
            lambda X, species: (-s for s in generate_silhouettes(X, species))
        ),
    ),
    Mistake(
        "all_negative",
        N_("every row with a negative silhouette"),
        N_("Their number varies. Rank the rows, and return exactly `count`."),
        predicts=predict_negative_silhouettes,
    ),
    Mistake(
        "scores",
        N_("scores in place of row indices"),
        N_("`np.sort` gives the lowest values, and `np.argsort` their rows."),
        predicts=predict_scores,
    ),
    Mistake(
        "near_zero",
        N_("the silhouettes nearest to 0"),
        N_(
            "Those birds lie between two species. A mislabelled one lies inside "
            "another species, so its silhouette is negative."
        ),
        predicts=predict_lowest(
            lambda X, species: map(abs, generate_silhouettes(X, species))
        ),
    ),
    Mistake(
        "first_rows",
        N_("the first rows of the table"),
        N_(
            "The rows are in random order. Check that you rank them by how badly they "
            "fit their recorded species, and that the scores are not all equal or NaN."
        ),
        lambda X, species, count: np.arange(count),
    ),
    Mistake(
        "kmeans_scored",
        N_("silhouettes of K-Means clusters, not of the recorded species"),
        N_(
            "K-Means never sees the recorded species, so its scores cannot say "
            "which are wrong. Treat `species` as the clustering."
        ),
        predicts=predict_lowest(
            lambda X, species: (
                compute_silhouettes(*each) for each in generate_clusterings(X)
            )
        ),
    ),
    Mistake(
        "numbers_compared",
        N_("cluster numbers compared with species codes"),
        N_(
            "K-Means numbers its clusters arbitrarily, so cluster 0 need not be "
            "species 0. The first rows that differ are not the most suspect ones "
            "either: rank the rows by a score."
        ),
        predicts=predict_lowest(generate_agreements),
    ),
]
