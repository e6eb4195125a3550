"""The merge height of two points in the tree of mutual reachability distances."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from tutorlib.checks.compare import (
    as_number,
)
from tutorlib.checks.exercise import Aspect, Exercise, Trial, Wrong
from tutorlib.checks.pictures import points
from tutorlib.i18n import N_, _
from tutorlib.numerics.types import Rng
from tutorlib.viz.frames import Panel

from ._joining_eps_mistakes import MIN_EPS, MISTAKES, are_connected, is_threshold
from ._shared import BANNED, compute_labels, generate_blobs, select_blocks


def generate_distant_pairs(rng: Rng, cases: list[tuple[int, int]]) -> Iterator[Any]:
    for n, min_samples in cases:
        X = generate_blobs(rng, n) + rng.uniform(0, 0.1, (n, 2)).round(2)
        a, b = np.argsort(X[:, 0])[[n // 5, -1 - n // 5]].tolist()
        yield X, a, b, min_samples


def generate_single_linkage_cases(rng: Rng) -> Iterator[Any]:
    return generate_distant_pairs(rng, [(5, 1), (40, 1)])


def generate_density_cases(rng: Rng) -> Iterator[Any]:
    X: np.ndarray  # float or integer
    yield from generate_distant_pairs(rng, [(6, 3), (15, 4), (25, 6), (40, 5), (50, 8)])
    # The core distance of one end decides; duplicates count as neighbours.
    X = rng.integers(9) + np.array([[0.0], [3], [4], [4], [5], [6], [6], [6]])
    yield from ((X, a, b, 3) for a, b in [(0, 5), (5, 0), (2, 5)])
    # The result exceeds the distance from a to b, which is 0 in the first case.
    yield from [(X, 2, 3, 4), (X, 1, 2, 7)]
    # The results are near the ends of the range in the statement.
    for unit in rng.uniform(0.001, 0.0012, 2):
        yield unit * X, 3, 6, 3
    yield -300_000 * X, 1, 0, 2
    # The core distance of a point on the path decides.
    X = rng.integers(9) + np.array([[0], [1], [2], [5], [20], [35], [38], [39], [40]])
    yield X, 0, 8, 4
    for X, *rest in generate_distant_pairs(rng, [(12, 2)]):
        yield 1000 * X, *rest  # beyond any fixed upper limit of a search


def judge_threshold(trial: Trial) -> None:
    X, a, b, min_samples = trial.args
    if is_threshold(trial, are_connected):
        return
    if are_connected(X, [a, b], max(as_number(trial.result), MIN_EPS), min_samples):
        message = _(
            "Rows {a} and {b} are core in one cluster even below eps = {eps:.5g}."
        )
    else:
        message = _("At eps = {eps:.5g}, rows {a} and {b} are not core in one cluster.")
    raise Wrong(message.format(a=a, b=b, eps=as_number(trial.result)), [a, b])


def draw_clusters(trial: Trial) -> list[Panel]:
    X, a, b, min_samples = trial.args
    labels = compute_labels(X, max(as_number(trial.result), MIN_EPS), min_samples)
    return [points(X, labels, marked=[a, b], title=_("DBSCAN with your eps"))]


EXERCISE = Exercise(
    "hw05.joining_eps",
    "X, a, b, min_samples",
    kind="transfer",
    section="5.6",
    aspects=[
        Aspect(N_("With min_samples = 1"), generate_single_linkage_cases),
        Aspect(N_("With a larger min_samples"), generate_density_cases, 2),
    ],
    judge=judge_threshold,
    mistakes=MISTAKES,
    banned=BANNED,
    blocks=select_blocks(4),
    picture=draw_clusters,
)
