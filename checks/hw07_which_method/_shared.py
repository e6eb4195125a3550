"""Inputs, references and judges that several exercises of homework 7 use."""

from collections.abc import Callable
from typing import Any

import numpy as np

from tutorlib.algorithms import distances
from tutorlib.algorithms.scores import adjusted_rand
from tutorlib.checks.compare import as_labels, match_labels
from tutorlib.checks.exercise import Trial, Wrong
from tutorlib.checks.pictures import points
from tutorlib.i18n import _
from tutorlib.numerics.neighbors import query_nearest_neighbors
from tutorlib.numerics.scaling import rescale_columns
from tutorlib.numerics.types import Indices, Labels, Matrix, Points, Rng
from tutorlib.viz.frames import Panel

BANNED_SCALERS = [
    "tutorlib.standardize",
    "tutorlib.algorithms.distances.standardize",
    "tutorlib.numerics.scaling",
    "sklearn.preprocessing",
    "sklearn.impute",
    "scipy.stats.zscore",
]


MIN_ACCURACY = 0.9


def compute_z_scores(X: Points) -> Points:
    return distances.standardize(rescale_columns(X))


def sample_measurements(rng: Rng, n: int, d: int) -> Points:
    """Draw `n` rows of `d` skewed features in different units."""
    return ((1 + rng.exponential(3, (n, d))) * 10.0 ** (np.arange(d) % 3)).round(1)


def vary_units(X: Points) -> Points:
    """Give the three columns of `X` a tiny unit, a large offset and a negative sign."""
    return X * [1e-5, 0.1, -1] + [0, 1e7, 0]


def compute_cluster_means(X: Points, labels: Labels, first: int = 0) -> Matrix:
    return np.array(
        [X[labels == j].mean(axis=0) for j in range(first, labels.max() + 1)]
    )


def compute_profile(X: Any, labels: Any) -> Matrix:
    Z = compute_z_scores(np.asarray(X, dtype=float))
    # Rounded, so that a mean of 0 is exactly 0.
    return compute_cluster_means(Z, np.asarray(labels)).round(12)


def preprocess_table(
    X: Any,
    fill: Callable[..., Any] = np.nanmedian,
    scale: Callable[[Points], Points] = compute_z_scores,
    min_observed: float = 0.5,
) -> tuple[Points, Indices]:
    """Keep rows of `X` with `min_observed` of their values, then `fill` and `scale`."""
    X = np.asarray(X, dtype=float)
    rows = np.flatnonzero((~np.isnan(X)).mean(axis=1) >= min_observed)
    return scale(np.where(np.isnan(X[rows]), fill(X[rows], axis=0), X[rows])), rows


def compute_ari(a: Any, b: Any) -> float:
    return adjusted_rand(*(np.unique(each, return_inverse=True)[1] for each in (a, b)))


def restrict_to_shared_rows(score: Callable[..., Any]) -> Callable[..., float]:
    """Return a function that applies `score` to the rows that two samples share."""

    def compare(rows_a: Any, labels_a: Any, rows_b: Any, labels_b: Any) -> float:
        _rows, in_a, in_b = np.intersect1d(rows_a, rows_b, return_indices=True)
        return score(np.asarray(labels_a)[in_a], np.asarray(labels_b)[in_b])

    return compare


def extend_labels(X: Any, rows: Any, labels: Any) -> Labels:
    X = np.asarray(X, dtype=float)
    return np.asarray(labels)[query_nearest_neighbors(X[rows], X, 1)[1][:, 0]]


def expect_accuracy(labels: Labels, truth: Labels) -> None:
    """Raise `Wrong` unless `labels` matches `truth` on `MIN_ACCURACY` of the points."""
    is_incorrect = match_labels(labels, truth) != truth
    if is_incorrect.mean() > 1 - MIN_ACCURACY:
        message = _(
            "{share:.0%} of the points are in the right group, and {enough:.0%} are needed."
        )
        accuracy = np.floor(100 * (1 - is_incorrect.mean())) / 100
        raise Wrong(
            message.format(share=accuracy, enough=MIN_ACCURACY),
            np.flatnonzero(is_incorrect),
        )


def have_same_clusters(result: Any, labels: Labels) -> bool:
    """Return whether `result` is the partition `labels`, on 97% of the points."""
    return bool(
        (match_labels(as_labels(result, len(labels)), labels) == labels).mean() > 0.97
    )


def assign_to_nearest_mean(X: Points, labels: Labels) -> Labels:
    """Apply one K-Means iteration to `labels`. It leaves a K-Means result unchanged."""
    means = compute_cluster_means(X, np.unique(labels, return_inverse=True)[1])
    return distances.euclidean(X, means).argmin(axis=1)


def draw_labels(trial: Trial) -> list[Panel]:
    labels, X = trial.truth
    actual = match_labels(as_labels(trial.result, len(X)), labels)
    return [
        points(X, labels, title=_("The true groups")),
        points(X, actual, title=_("Yours")),
    ]


BLOCKS: dict[str, Any] = {
    "profile": compute_profile,
    "prepare": preprocess_table,
    "agreement": restrict_to_shared_rows(compute_ari),
    "extend": extend_labels,
}
