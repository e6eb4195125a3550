"""Complete DBSCAN, in any visiting order."""

from collections.abc import Iterator
from typing import Any

from tutorlib.checks.compare import (
    same_partition,
)
from tutorlib.checks.exercise import (
    Aspect,
    Exercise,
    Trial,
)
from tutorlib.checks.pictures import (
    labels_picture,
)
from tutorlib.i18n import N_
from tutorlib.numerics.types import Rng

from ._dbscan_mistakes import MISTAKES
from ._shared import (
    BANNED,
    compute_labels,
    expect_clusters,
    generate_border_cases,
    generate_many_pairs,
    generate_ordinary_cases,
    generate_tie_cases,
    run_dbscan,
    scale_and_shift,
    select_blocks,
)

CHAIN_LENGTH = 3200  # above the recursion limit: 1,000 in Python, 3,000 in IPython


def generate_small_clusters(rng: Rng) -> Iterator[Any]:
    """Three clusters share ten points, so in any order one has fewer than four."""
    left, right = [[-2, 0], [-3, 0], [-2, 1], [-1, 0]], [[2, 0], [3, 0], [2, 1], [1, 0]]
    X, eps, min_samples = scale_and_shift(rng, [*left, *right, [0, 0], [0, 1]], 1, 4)
    yield X, eps, min_samples
    yield rng.permutation(X), eps, min_samples


def generate_large_cases(rng: Rng) -> Iterator[Any]:
    yield generate_many_pairs(rng), 1.55, 2
    spacings = rng.uniform(1.2, 1.4, CHAIN_LENGTH + rng.integers(50)).round(1)
    yield spacings.cumsum().round(1)[:, None], 1.55, 3


def judge_labels(trial: Trial) -> None:
    X, eps, _min_samples = trial.args
    expect_clusters(trial.result, X, eps, run_dbscan(*trial.args))


EXERCISE = Exercise(
    "hw05.dbscan",
    "X, eps, min_samples",
    kind="build",
    section="5.3",
    aspects=[
        Aspect(N_("Ordinary data"), generate_ordinary_cases, 3),
        Aspect(N_("Distances of exactly eps"), generate_tie_cases),
        Aspect(N_("Border points"), generate_border_cases),
        Aspect(N_("Clusters smaller than min_samples"), generate_small_clusters),
        Aspect(N_("Many clusters, and a long chain"), generate_large_cases),
    ],
    reference=compute_labels,
    judge=judge_labels,
    same=same_partition,
    mistakes=MISTAKES,
    banned=BANNED,
    blocks=select_blocks(3),
    picture=labels_picture,
    seconds=6,
)
