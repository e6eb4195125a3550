"""A counterexample: points on which DBSCAN finds a singleton cluster."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy.spatial.distance import pdist

from tutorlib.checks.compare import (
    as_array,
)
from tutorlib.checks.exercise import Aspect, Exercise, Mistake, Trial, Wrong
from tutorlib.checks.pictures import points
from tutorlib.i18n import N_, _
from tutorlib.numerics.types import NOISE, Labels, Points, Rng
from tutorlib.viz.frames import Panel

from ._shared import STRICT_FACTOR, compute_labels

MAX_POINTS = 200
MAX_RADII = 6  # the smallest distinct distances, tried as other values of eps


def generate_parameters(rng: Rng) -> Iterator[Any]:
    for min_samples, scale in enumerate([1, 0.1, 30, 0.001, 1e6, 2], 5):
        yield round(scale * rng.uniform(1, 9), 5 if scale < 0.1 else 2), min_samples
    yield int(rng.integers(1, 4)), 11


def read_points(trial: Trial) -> Points:
    X = as_array(trial.result)
    if X.ndim not in (1, 2) or not X.size or len(X) > MAX_POINTS:
        message = _("The result should be a table of at most {most} points.")
        raise Wrong(message.format(most=MAX_POINTS))
    return X.reshape(len(X), -1)


def cluster_result(trial: Trial, reverse: bool = False) -> Labels:
    """Label the returned points. A pair at exactly eps, up to rounding, is within it."""
    X, (eps, min_samples) = read_points(trial), trial.args
    return compute_labels(X[::-1] if reverse else X, eps / STRICT_FACTOR, min_samples)


def list_cluster_sizes(labels: Labels) -> list[int]:
    return list(np.bincount(labels[labels != NOISE]).tolist())


def expect_small_cluster(trial: Trial, max_size: int) -> None:
    sizes = list_cluster_sizes(cluster_result(trial))
    if not sizes:
        raise Wrong(
            _("No point is core, so there is no cluster. Noise does not count.")
        )
    if min(sizes) > max_size:
        message = _("The clusters have the sizes {sizes}. One must be {most} or less.")
        raise Wrong(message.format(sizes=sizes, most=max_size))


def is_correct_in_reverse(trial: Trial) -> bool:
    return not trial.ok and 1 in list_cluster_sizes(cluster_result(trial, reverse=True))


def has_singleton(X: Points, eps: float, min_samples: int) -> bool:
    return 1 in list_cluster_sizes(compute_labels(X, eps / STRICT_FACTOR, min_samples))


def lacks_one_neighbor(trial: Trial) -> bool:
    eps, min_samples = trial.args
    return trial.ok or has_singleton(read_points(trial), eps, min_samples - 1)


def is_correct_for_other_eps(trial: Trial) -> bool:
    X = read_points(trial)
    distances = np.unique(pdist(X).astype(np.float32)).astype(float)
    radii = distances[distances > 0][:MAX_RADII] * (1 + 1e-6)
    return trial.ok or any(has_singleton(X, eps, trial.args[1]) for eps in radii)


def is_one_cluster(trial: Trial) -> bool:
    return trial.ok or not cluster_result(trial).any()


def draw_clusters(trial: Trial) -> list[Panel]:
    return [points(read_points(trial), cluster_result(trial), title=_("Yours"))]


EXERCISE = Exercise(
    "hw05.lone_cluster",
    "eps, min_samples",
    kind="transfer",
    section="5.3",
    aspects=[
        Aspect(
            N_("A cluster smaller than min_samples"),
            generate_parameters,
            judge=lambda trial: expect_small_cluster(trial, trial.args[1] - 1),
        ),
        Aspect(
            N_("A cluster of one point"),
            generate_parameters,
            judge=lambda trial: expect_small_cluster(trial, 1),
        ),
    ],
    mistakes=[
        Mistake(
            "visited_first",
            N_("points that would work in reverse order"),
            N_(
                "The positions are right, but the lone point takes its neighbours before "
                "the other clusters can. Put it in the last row."
            ),
            shows=is_correct_in_reverse,
        ),
        Mistake(
            "one_short",
            N_("failing points that would work if `min_samples` were one less"),
            N_(
                "The singleton needs `min_samples - 1` neighbours besides itself. Check "
                "how you divide an odd number of them between two sides."
            ),
            shows=lacks_one_neighbor,
        ),
        Mistake(
            "noise_for_a_cluster",
            N_("one noise point, and no singleton cluster"),
            N_(
                "Check that the intended singleton is core: it needs `min_samples - 1`"
                " neighbours besides itself, and other clusters must take them all."
            ),
            shows=lambda t: not t.ok and (cluster_result(t) == NOISE).sum() == 1,
        ),
        Mistake(
            "other_eps",
            N_("failing points that would work for another eps"),
            N_(
                "The arrangement is right, but its scale is not. Check that every "
                "coordinate is a multiple of `eps`."
            ),
            shows=is_correct_for_other_eps,
        ),
        Mistake(
            "one_cluster",
            N_("all the points in one cluster"),
            N_(
                "Check that no neighbour of the intended singleton is core, which "
                "would join it to another cluster. Each of their neighbourhoods must "
                "hold fewer than `min_samples` points."
            ),
            shows=is_one_cluster,
        ),
    ],
    picture=draw_clusters,
)
