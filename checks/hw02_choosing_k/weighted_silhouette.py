"""The silhouette with sample weights. Each answer comes from repeated rows."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from tutorlib.algorithms.distances import euclidean
from tutorlib.algorithms.silhouette import silhouette
from tutorlib.checks.compare import equals_truth
from tutorlib.checks.exercise import Aspect, Case, Exercise, Trial
from tutorlib.checks.pictures import points
from tutorlib.checks.scaling import generate_rescaled
from tutorlib.i18n import N_
from tutorlib.numerics.types import Rng
from tutorlib.viz.frames import Panel

from ._shared import compute_silhouettes, is_singleton, sample_clusters, sum_by_cluster
from ._weighted_silhouette_mistakes import MISTAKES


def make_repeated_case(X: Any, labels: Any, weights: Any) -> Case:
    """Return a case whose answer comes from repeating each row `weights` times."""
    scores = compute_silhouettes(X.repeat(weights, axis=0), labels.repeat(weights))
    return Case(X, labels, np.array(weights), truth=scores.mean())


def generate_integer_weight_cases(rng: Rng) -> Iterator[Case]:
    for sizes, d in ([2, 2], 1), ([4, 1, 5], 2), ([12, 7, 9, 5] + [2] * 8, 3):
        X, labels = sample_clusters(rng, sizes, d)
        weights = rng.permutation(np.arange(len(X)) % 4 + 1)
        weights[is_singleton(labels)] = 1
        yield make_repeated_case(X, labels, weights)
    # Two duplicate rows, and a cluster of one row that is no singleton by weight.
    X = rng.integers(9) + np.array([[0.0], [0], [2], [7], [15], [18]])
    labels = np.array([0, 0, 0, 1, 2, 2])
    for (each,) in (X,), *generate_rescaled(X):
        yield make_repeated_case(each, labels, [1, 2, 1, 2, 1, 3])
    # Integers, with a cluster of identical rows; then with a negative mean.
    X = X.astype(int)
    yield make_repeated_case(X, np.array([0, 0, 1, 1, 2, 2]), [1, 1, 130, 2, 1, 3])
    yield make_repeated_case(X, np.array([0, 1, 2, 2, 1, 0]), [1, 1, 2, 1, 1, 1])


def generate_fractional_weight_cases(rng: Rng) -> Iterator[Case]:
    """Yield weights in quarters; the answer comes from repeating each row per quarter."""
    for sizes, d in ([2, 2], 1), ([9, 5, 1, 7], 2), ([1, 1, 3], 2):
        X, labels = sample_clusters(rng, sizes, d)
        quarters = rng.choice([5, 6, 7, 9, 10, 11], len(X))
        if sizes[0] == 1:  # a singleton, and a cluster whose total weight is below 2
            quarters[labels == 0], quarters[labels == 1] = 4, 5
        X4, labels4 = X.repeat(quarters, axis=0), labels.repeat(quarters)
        distance_sums = sum_by_cluster(euclidean(X4, X4), labels4)
        total_weights: Any = np.bincount(labels4) / 4
        truth = silhouette(distance_sums / 4, labels4, total_weights).mean()
        yield Case(X, labels, quarters / 4, truth=truth)


def draw_picture(trial: Trial) -> list[Panel]:
    """Draw the points, coloured by cluster."""
    return [points(*trial.args[:2])]


EXERCISE = Exercise(
    "hw02.weighted_silhouette",
    "X, labels, weights",
    kind="transfer",
    section="2.3",
    aspects=[
        Aspect(N_("Integer weights"), generate_integer_weight_cases),
        Aspect(N_("Fractional weights"), generate_fractional_weight_cases, 2),
    ],
    judge=equals_truth,
    picture=draw_picture,
    mistakes=MISTAKES,
    blocks={"silhouettes": compute_silhouettes},
)
