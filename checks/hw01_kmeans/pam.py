"""The SWAP phase of PAM."""

from collections.abc import Iterator

import numpy as np
from scipy.spatial.distance import cdist

from tutorlib.algorithms.kmedoids import nearest_medoid, swap
from tutorlib.checks.exercise import Aspect, Case, Exercise, Trial, Wrong
from tutorlib.checks.pictures import points
from tutorlib.checks.scaling import LARGE_UNIT, SMALL_UNIT
from tutorlib.i18n import N_, _
from tutorlib.numerics.types import Rng
from tutorlib.viz.frames import Panel

from . import _shared as reference
from ._medoids import read_medoids
from ._pam_mistakes import MISTAKES
from ._shared import BANNED, get_blocks, sample_points


def generate_ordinary_cases(rng: Rng) -> Iterator[Case]:
    for n, k, metric in (20, 2, "euclidean"), (30, 4, "cityblock"):
        X = sample_points(rng, n)
        yield Case(cdist(X, X, metric), X.sum(axis=1).argsort()[:k].tolist(), truth=X)
    X = np.tile(sample_points(rng, 12), (2, 1))  # a swap with a duplicate ties
    yield Case(cdist(X, X), X[:12].sum(axis=1).argsort()[:3].tolist(), truth=X)
    # On evenly spaced points, one pass over the medoids is not enough.
    # The second feature breaks the tie between the two middle points of a cluster.
    X = (np.arange(24)[:, None] * [1, 0] + rng.uniform(0, [0.1, 0.4], (24, 2))) / 100
    yield Case(cdist(X, X), [0, 1, 2, 3], truth=X)
    # The best medoids are the first row and the last. One run starts from them.
    line = np.array([[0], [-1], [2], [29], [32], [30]]) * rng.integers(1, 4)
    for unit, medoids in (SMALL_UNIT, [1, 2]), (LARGE_UNIT, [4, 3]), (1.0, [5, 0]):
        yield Case(unit * abs(line - line.T), medoids, truth=line)


def generate_one_group_initializations(rng: Rng) -> Iterator[Case]:
    """Yield initial medoids that all lie in one group, far from the other groups."""
    for k, size in (3, 3), (4, 6):
        group_centers = np.array([[0, 0], [60, 0], [60, 25], [85, 10]])[:k]
        order = rng.permutation(k * size)
        X = (group_centers.repeat(size, axis=0) + sample_points(rng, k * size) / 2)[
            order
        ]
        yield Case(cdist(X, X).round(2), order.argsort()[:k].tolist(), truth=X)


def judge_local_optimum(trial: Trial) -> None:
    step = next(swap(trial.args[0], read_medoids(trial)), None)
    if step and step.gain > 1e-6 * step.cost:
        message = _(
            "Swapping medoid {old} for point {new} would lower the cost from "
            "{before:.5g} to {after:.5g}."
        )
        costs = {"before": step.cost + step.gain, "after": step.cost}
        raise Wrong(
            message.format(old=step.removed, new=step.added, **costs), [step.added]
        )


def draw_medoids(trial: Trial) -> list[Panel]:
    X, D = trial.truth, trial.args[0]
    return [
        points(X, nearest_medoid(D, medoids)[0], X[medoids], title=title)
        for title, medoids in [
            (_("Expected"), trial.expected),
            (_("Yours"), read_medoids(trial)),
        ]
    ]


EXERCISE = Exercise(
    "hw01.pam",
    "D, medoids",
    kind="build",
    section="1.9",
    aspects=[
        Aspect(N_("Ordinary data"), generate_ordinary_cases),
        Aspect(
            N_("All medoids start in one group"), generate_one_group_initializations
        ),
    ],
    reference=reference.pam,
    judge=judge_local_optimum,
    mistakes=MISTAKES,
    banned=BANNED,
    blocks=get_blocks(before="pam"),
    picture=draw_medoids,
)
