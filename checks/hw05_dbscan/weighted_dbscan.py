"""DBSCAN with sample weights, judged by running the unweighted one on repeated rows."""

from collections.abc import Iterator

import numpy as np

from tutorlib.checks.exercise import (
    Aspect,
    Case,
    Exercise,
    Trial,
)
from tutorlib.checks.pictures import labels_picture
from tutorlib.checks.scaling import vary_scale
from tutorlib.i18n import N_
from tutorlib.numerics.types import Labels, Rng

from ._mistakes import (
    is_same_run,
)
from ._shared import (
    BANNED,
    expect_clusters,
    generate_blobs,
    generate_many_pairs,
    select_blocks,
)
from ._weighted_dbscan_mistakes import MISTAKES, predict_run


def generate_repeated_points(
    rng: Rng,
) -> Iterator[tuple[np.ndarray, Labels, float, int]]:
    """Yield points, their multiplicities, `eps`, and `min_samples` for the repeated rows."""
    X: np.ndarray = rng.integers(9) + np.array(
        [[0.0, 0], [1, 0], [5, 0], [6, 0], [9, 0]]
    )
    yield X, np.array([1, 2, 2, 3, 6]), 1.55, 5
    for n in 20, 60:
        yield generate_blobs(rng, n), rng.choice([1, 1, 2, 3, 9], n), 1.55, 11
    X = rng.integers(9) + np.array(
        [[0.0], [0], [3], [6], [20], [20]]
    )  # with duplicates
    yield X, np.array([2, 2, 1, 1, 3, 3]), 3.55, 5
    # Row 0 is noise, though it is next to the border point in row 1.
    X = rng.integers(9) + np.array([[0], [2], [4], [6], [20], [22]])
    yield X, np.array([1, 1, 2, 4, 4, 1]), 2.55, 7
    # Distances of exactly eps. Row 4 is a border point of two clusters, and row 0 is noise.
    X = rng.integers(9) + np.array([[-6], [-4], [-2], [0], [2], [4], [6]])
    for points, eps in (X, 2), *vary_scale(X, 2):
        yield points, np.array([1, 1, 4, 2, 1, 2, 4]), eps, 7
    X = rng.integers(9) + np.array([[2], [0], [4], [9], [20], [30], [40]])
    for min_samples in 6, 30:  # only row 0 is core, then no row is
        yield X, np.array([2, 2, 2, 1, 5, 1, 1]), 2.55, min_samples


def generate_integer_weights(rng: Rng) -> Iterator[Case]:
    for X, counts, eps, min_samples in generate_repeated_points(rng):
        yield Case(X, counts, eps, min_samples, truth=(counts, min_samples))
    X = generate_many_pairs(rng)
    counts = np.full(len(X), 2)
    yield Case(X, counts, 1.55, 4, truth=(counts, 4))


def generate_fractional_weights(rng: Rng) -> Iterator[Case]:
    """Rescale the counts, and perturb them too little for a sum to cross the threshold."""
    for X, counts, eps, min_samples in generate_repeated_points(rng):
        unit = rng.uniform(0.02, 0.3) * (1e-9 if len(X) == 20 else 1)
        weights = unit * (counts + rng.uniform(-0.005, 0.005, len(X)))
        min_weight = unit * (min_samples - 0.5)
        yield Case(X, weights, eps, min_weight, truth=(counts, min_samples))


def judge_labels(trial: Trial) -> None:
    _X, _eps, expected = predict_run(trial)
    trial.expected = expected.labels
    expect_clusters(trial.result, trial.args[0], trial.args[2], expected)


EXERCISE = Exercise(
    "hw05.weighted_dbscan",
    "X, weights, eps, min_weight",
    kind="transfer",
    section="5.8",
    aspects=[
        Aspect(N_("Integer weights"), generate_integer_weights),
        Aspect(N_("Fractional weights"), generate_fractional_weights),
    ],
    judge=judge_labels,
    same=is_same_run,
    mistakes=MISTAKES,
    banned=BANNED,
    blocks=select_blocks(4),
    picture=labels_picture,
)
