"""The whole of AGNES, with average or Ward's linkage."""

from functools import partial

import numpy as np
from scipy.spatial.distance import cdist

from tutorlib.checks.compare import as_array
from tutorlib.checks.exercise import Aspect, Exercise, Trial, Wrong
from tutorlib.checks.scaling import vary_scale
from tutorlib.i18n import N_, _
from tutorlib.numerics.types import Matrix, Points, Rng

from ._agglomerate_mistakes import MISTAKES
from ._agglomerate_predictions import is_same_tree
from ._shared import (
    BANNED,
    Arguments,
    add_duplicates,
    build_tree,
    draw_history,
    find_closest_pair,
    is_same_merge,
    sample_points,
    update_average,
    update_ward,
)


def generate_distinct_points(rng: Rng, method: str) -> Arguments:
    for n, d in (4, 2), (7, 2), (2, 1), (30, 3):
        yield sample_points(rng, n, d), method
    yield from ((X, method) for (X,) in vary_scale(sample_points(rng, 8)))


def generate_tied_points(rng: Rng) -> Arguments:
    for method in "average", "ward":
        yield add_duplicates(rng, sample_points(rng, 5), 2), method
        pairs = rng.permutation(np.array([0, 1, 20, 21, 70, 71]) * rng.integers(1, 9))
        yield pairs[:, None], method


def compute_cluster_distances(
    X: Points, clusters: list[list[int]], method: str
) -> Matrix:
    """Return the distances between `clusters` of `X`, from the definition of `method`."""
    sizes = np.array([len(members) for members in clusters])
    weights = np.array([np.bincount(c, minlength=len(X)) / len(c) for c in clusters])
    if method == "average":
        return weights @ cdist(X, X) @ weights.T
    factors = 2 * np.outer(sizes, sizes) / np.add.outer(sizes, sizes)
    return np.sqrt(factors) * cdist(weights @ X, weights @ X)


def judge_merges(trial: Trial) -> None:
    """Replay the returned merges, so that any choice among ties is accepted."""
    (X, method), n = trial.args, len(trial.args[0])
    clusters = {point: [point] for point in range(n)}
    tolerance = 1e-6 * trial.expected[-1, 2]
    rows = as_array(trial.result, (n - 1, 4)).tolist()
    for row, (a, b, height, size) in enumerate(rows):
        ids = list(clusters)
        if a == b or a not in clusters or b not in clusters:
            message = _(
                "Row {row} merges {a:g} and {b:g}. It needs two of the ids {ids}."
            )
            raise Wrong(message.format(row=row, a=a, b=b, ids=ids))
        D = compute_cluster_distances(X, list(clusters.values()), method)
        np.fill_diagonal(D, np.inf)
        distance = D[ids.index(a), ids.index(b)]
        clusters[n + row] = clusters.pop(a) + clusters.pop(b)
        if distance > D.min() + tolerance:
            message = _(
                "Row {row} merges {a:g} and {b:g}, which are not the closest pair."
            )
            raise Wrong(message.format(row=row, a=a, b=b))
        if abs(height - distance) > tolerance:
            message = _(
                "Row {row} has the height {height:.6g}, but should have {expected:.6g}."
            )
            raise Wrong(message.format(row=row, height=height, expected=distance))
        if size != (count := len(clusters[n + row])):
            message = _("Row {row} has the size {size:g}, but should have {count}.")
            raise Wrong(message.format(row=row, size=size, count=count))


EXERCISE = Exercise(
    "hw04.agglomerate",
    "X, method",
    kind="build",
    section="4.2",
    aspects=[
        Aspect(
            N_("Average linkage"),
            partial(generate_distinct_points, method="average"),
            2,
        ),
        Aspect(
            N_("Ward's linkage"), partial(generate_distinct_points, method="ward"), 2
        ),
        Aspect(N_("Ties, repeated points and integers"), generate_tied_points),
    ],
    reference=build_tree,
    judge=judge_merges,
    same=is_same_tree,
    mistakes=MISTAKES,
    banned=BANNED,
    blocks={
        "closest_pair": find_closest_pair,
        "average_update": update_average,
        "ward_update": update_ward,
    },
    history=draw_history,
    same_step=is_same_merge,
)
