"""Bisecting K-Means, with two bugs to fix."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist

from tutorlib.algorithms import bisecting, kmeans
from tutorlib.checks.compare import (
    grouped_as_expected,
    same_partition,
)
from tutorlib.checks.exercise import Aspect, Exercise, Mistake
from tutorlib.checks.pictures import labels_picture
from tutorlib.checks.scaling import generate_rescaled
from tutorlib.i18n import N_
from tutorlib.numerics.types import Labels, Points, Rng

from ._shared import BANNED, get_blocks


def run_two_means(X: Points) -> tuple[Points, Labels]:
    """Run Lloyd's algorithm from the two rows of `X` that are farthest apart."""
    farthest_pair = divmod(cdist(X, X).argmax(), len(X))
    *_steps, last = kmeans.lloyd(X, X[list(farthest_pair)])
    return last.centers, last.labels


def bisect_labels(X: Points, k: int, by: Any = "sse") -> Labels:
    return list(bisecting.bisect(X, k, run_two_means, by))[-1].labels


def compute_cluster_sse(cluster: Points, X: Points) -> float:
    return ((cluster - cluster.mean(axis=0)) ** 2).sum()


def compute_overall_sse(cluster: Points, X: Points) -> float:
    return ((cluster - X.mean(axis=0)) ** 2).sum()


def bisect_with_bugs(
    X: Points, k: int, score: Callable[..., float], local_rows: bool = False
) -> Labels:
    """Run the statement's code, splitting the cluster of highest `score(cluster, X)`.

    With `local_rows`, indices within that cluster are used as indices of `X`.
    """
    labels = np.zeros(len(X), dtype=np.intp)
    for new in range(1, k):
        errors = [score(X[labels == j], X) for j in range(new)]
        members = np.flatnonzero(labels == np.argmax(errors))
        second_half = np.flatnonzero(run_two_means(X[members])[1] == 1)
        labels[second_half if local_rows else members[second_half]] = new
    return labels


def generate_several_splits(rng: Rng) -> Iterator[Any]:
    for n, k, d in (10, 3, 2), (40, 4, 2), (60, 12, 3), (4, 1, 2):
        yield rng.normal(5, 2, (n, d)), k


def generate_outlier_cases(rng: Rng) -> Iterator[Any]:
    for n, k in (11, 3), (30, 5):
        X = np.vstack([rng.normal(5, 2, (n, 2)), rng.uniform(35, 40, 2)])
        yield rng.permutation(X), k


def generate_unequal_spreads(rng: Rng) -> Iterator[Any]:
    X = np.vstack([rng.normal(0, 0.2, (20, 2)), rng.normal(20, 2, (6, 2))])
    yield rng.permutation(X) + [0, 50], 3  # the offset exposes a mean without an axis
    # The largest SSE is in neither the widest cluster nor the one with the farthest point.
    yield rng.permutation(np.r_[rng.uniform(0, 6, 40), 100, 110])[:, None], 3
    yield rng.permutation(np.r_[rng.uniform(0, 0.2, 10), 5, 100, 110])[:, None], 3
    # About its median or its medoid, the first cluster would have the larger SSE.
    X = rng.permutation([0, 0.1, 10, 93.7, 100.5, 106.3])[:, None]
    yield from ((each, 3) for (each,) in generate_rescaled(X))
    # Integers: the first cluster has the larger SSE only if its duplicates count.
    yield rng.permutation([0, 0, 0, 5, 5, 5, 100, 107])[:, None], 3


EXERCISE = Exercise(
    "hw01.bisect",
    "X, k",
    kind="build",
    section="1.10",
    aspects=[
        Aspect(N_("Several splits"), generate_several_splits, 2),
        Aspect(N_("An outlier"), generate_outlier_cases),
        Aspect(N_("Unequal clusters"), generate_unequal_spreads),
    ],
    reference=bisect_labels,
    judge=grouped_as_expected,
    same=same_partition,
    mistakes=[
        Mistake(
            "unrepaired",
            N_("both bugs are still there"),
            N_(
                "Print `errors` and `members` in each iteration, and compare with the picture."
            ),
            partial(bisect_with_bugs, score=compute_overall_sse, local_rows=True),
            planted=True,
        ),
        Mistake(
            "local_rows",
            N_("rows of the cluster used as rows of X"),
            N_(
                "`halves` has an entry for each member, so its index 0 is row "
                "`members[0]` of X. Only in the first split are the two the same."
            ),
            partial(bisect_with_bugs, score=compute_cluster_sse, local_rows=True),
        ),
        Mistake(
            "single_point",
            N_("clusters chosen by their SSE about the mean of all the data"),
            N_(
                "That favours clusters that are far from the overall mean, however "
                "compact they are. Measure each cluster's SSE from its own mean."
            ),
            partial(bisect_with_bugs, score=compute_overall_sse),
        ),
        Mistake(
            "by_size",
            N_("the largest cluster is split"),
            N_(
                "This exercise splits the cluster with the largest SSE, not the most points."
            ),
            partial(bisect_labels, by="size"),
        ),
        Mistake(
            "labels_unchanged",
            N_("the label 0 for every point"),
            N_(
                "Check that the loop runs, and that each split reaches `labels`. For "
                "example, `labels[rows][mask] = new` writes to a temporary copy."
            ),
            lambda X, k: np.zeros(len(X), dtype=int),
        ),
        Mistake(
            "no_axis",
            N_("one mean for all the features"),
            N_("A cluster's mean is a point: take it with `axis=0`."),
            partial(bisect_with_bugs, score=lambda part, X: part.var() * part.size),
        ),
        Mistake(
            "by_variance",
            N_("the cluster with the largest variance is split"),
            N_("The SSE is a sum over the points, not a mean."),
            partial(bisect_with_bugs, score=lambda part, X: part.var(axis=0).sum()),
        ),
    ],
    banned=BANNED,
    blocks=get_blocks(),
    picture=labels_picture,
)
