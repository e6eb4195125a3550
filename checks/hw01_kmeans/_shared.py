"""What several exercises share: the references that replace earlier answers, and inputs.

Each reference has the name and the signature of the function that students write.
"""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist

from tutorlib.algorithms import kmeans, kmedoids, seeding
from tutorlib.checks.compare import as_array
from tutorlib.checks.exercise import Mistake, Trial
from tutorlib.checks.pictures import points
from tutorlib.checks.scaling import generate_rescaled
from tutorlib.i18n import N_, _
from tutorlib.numerics.types import Indices, Labels, Points, Rng, Vector
from tutorlib.viz.frames import Panel

BANNED = ["tutorlib", "sklearn", "scipy.cluster"]

MUTATES_INPUT = Mistake(
    "overwrites",
    N_("the caller's arrays changed"),
    N_(
        "The results are right, but an argument is different after the call. Look "
        "for an assignment such as `centers[j] = ...` or `counts += ...`, and copy"
        " the array first."
    ),
    shows=lambda trial: trial.ok,
    mutates_input=True,
)


def as_floats(X: Any) -> np.ndarray:
    return np.asarray(X, dtype=float)


def compute_errors(X: Any, centers: Any) -> Vector:
    """Return the squared distance from each row of `X` to the nearest of `centers`."""
    return kmeans.nearest_center(as_floats(X), as_floats(centers))[1]


def nearest(X: Any, centers: Any) -> Labels:
    return kmeans.nearest_center(as_floats(X), as_floats(centers))[0]


def means(X: Any, labels: Any, centers: Any) -> Points:
    return kmeans.cluster_means(as_floats(X), np.asarray(labels), as_floats(centers))


def sse(X: Any, centers: Any) -> float:
    return compute_errors(X, centers).sum()


def lloyd(X: Any, centers: Any, max_iter: int) -> list[Points]:
    history = [np.array(centers, dtype=float)]
    for step in kmeans.lloyd(as_floats(X), history[0], max_iter):
        if isinstance(step, kmeans.Moved) and (step.centers != history[-1]).any():
            history.append(step.centers)
    return history


def seed_chances(X: Any, seeds: Any) -> Vector:
    seeds = np.asarray(seeds)
    return seeding.seed_probabilities(compute_errors(X, as_floats(X)[seeds]), seeds)


def draw_seeds(X: Any, k: int, rng: Rng) -> Indices:
    return list(seeding.kmeans_plusplus(as_floats(X), k, rng))[-1].seeds


def medoid(X: Any) -> Vector:
    return X[next(kmedoids.build(cdist(X, X), 1)).medoids[0]]


def pam(D: Any, medoids: Any) -> Indices:
    return list(kmedoids.pam(as_floats(D), len(medoids), np.array(medoids)))[-1].medoids


BLOCKS: list[Any] = [nearest, means, sse, lloyd, seed_chances, draw_seeds, medoid, pam]


def get_blocks(before: str = "") -> dict[str, Callable[..., Any]]:
    """Return the references by name: all, or those that precede the name `before`."""
    names = [function.__name__ for function in BLOCKS]
    return dict(zip(names[: names.index(before)] if before else names, BLOCKS))


def normalize(weights: np.ndarray) -> Vector:
    return weights / weights.sum()


def compute_unsquared_probabilities(X: Points, seeds: Any) -> Vector:
    """Return the probabilities of K-Means++, with the mistake of not squaring."""
    return normalize(cdist(X, X[seeds]).min(axis=1))


def sample_points(rng: Rng, n: int, d: int = 2) -> Points:
    """Return `n` uniform points in `d` dimensions, with one decimal if `n` <= 12."""
    return rng.uniform(0, 10, (n, d)).round(1 if n <= 12 else 3)


def sample_groups(centers: Points, size: int, spread: float, rng: Rng) -> Points:
    """Return `size` Gaussian points of deviation `spread` about each of `centers`."""
    offsets = rng.normal(0, spread, (len(centers), size, 2))
    return (centers[:, None] + offsets).reshape(-1, 2)


def generate_points_and_centers(rng: Rng) -> Iterator[Any]:
    for n, k, d in (5, 3, 2), (12, 5, 1), (60, 5, 2), (120, 7, 4):
        yield sample_points(rng, n, d), sample_points(rng, k, d)
    X, centers = sample_points(rng, 6), sample_points(rng, 3)
    yield from generate_rescaled(X, centers)
    yield from ((X, centers[:1]), (X[:1], centers))
    # Centre 0 gets no point, some points are centres, and both have duplicates.
    yield X[[0, 1, 2, 3, 4, 4]], np.vstack([[-30, 0], X[[0, 1, 1]]])
    yield X.astype(int), centers + 0.03
    centers = np.arange(130.0)[:, None] * [1, 2]  # labels that overflow int8
    yield centers[[129, 0, 11]] + rng.uniform(0, 0.3, (3, 2)), centers


def generate_ties(rng: Rng) -> Iterator[Any]:
    """Yield integer points, some of them midway between two centres."""
    grid = np.indices((5, 5)).reshape(2, -1).T + rng.integers(9, size=2)
    yield rng.permutation(grid), rng.permutation(grid[[0, 4, 12, 22]])


def is_unambiguous(X: Points, history: list[Points]) -> bool:
    """Return whether no centres in `history` give a tie or an empty cluster on `X`."""
    for centers in history:
        distances = cdist(X, centers)
        if np.diff(np.sort(distances)[:, :2]).min() < 1e-3:
            return False
        if len(set(distances.argmin(axis=1))) < len(centers):
            return False
    return True


def draw_true_and_actual(trial: Trial, actual: Any) -> list[Panel]:
    """Draw the clusters of `trial.truth` beside those of the centres `actual`."""
    X, actual = trial.args[0], as_array(actual, trial.truth.shape)
    return [
        points(X, nearest(X, centers), centers, title=title)
        for title, centers in [
            (_("The true centres"), trial.truth),
            (_("Yours"), actual),
        ]
    ]
