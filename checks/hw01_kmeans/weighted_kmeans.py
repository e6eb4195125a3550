"""Weighted K-Means, judged against plain K-Means on repeated rows."""

from collections.abc import Iterator

import numpy as np

from tutorlib.checks.compare import as_parts, close_to_expected
from tutorlib.checks.exercise import Aspect, Case, Exercise, Trial, Wrong
from tutorlib.checks.pictures import centers_picture
from tutorlib.checks.scaling import LARGE_UNIT, SMALL_UNIT
from tutorlib.i18n import N_, _
from tutorlib.numerics.types import Indices, Points, Rng

from . import _shared as reference
from ._shared import BANNED, get_blocks, is_unambiguous, sample_points
from ._weighted_kmeans_mistakes import MISTAKES
from ._weighted_truth import compute_truth


def sample_weighted_case(rng: Rng, n: int, k: int, d: int, max_iter: int) -> Case:
    """Return a case with integer weights: a weight of 3 equals three copies of a row."""
    while True:
        X, weights = sample_points(rng, n, d), rng.permutation(np.arange(n) % 5 + 1)
        rows = X.repeat(weights, axis=0)
        history = reference.lloyd(rows, X[:k], 100)
        if len(history) > 3 and is_unambiguous(X, history):
            truth = compute_truth(X, rows, X[:k], max_iter)
            return Case(X, weights, X[:k], max_iter, truth=truth)


def sample_skewed_weights(rng: Rng) -> tuple[Points, Indices]:
    """Return X and weights; from `X[:3]`, the unweighted SSE rises before convergence."""
    while True:
        X, weights = sample_points(rng, 12), rng.permutation(3 ** (np.arange(12) % 4))
        history = reference.lloyd(X.repeat(weights, axis=0), X[:3], 100)
        errors = [reference.sse(X, centers) for centers in history[1:-1]]
        if (np.diff(errors) > 0).any() and is_unambiguous(X, history):
            return X, weights


def generate_integer_weights(rng: Rng) -> Iterator[Case]:
    yield from (
        sample_weighted_case(rng, *size, 100) for size in [(8, 2, 2), (40, 4, 3)]
    )
    case = sample_weighted_case(rng, 10, 2, 2, 100)  # then with integer coordinates
    X, weights = (10 * case.args[0]).round().astype(int), case.args[1]
    truth = compute_truth(X, X.repeat(weights, axis=0), X[:2], 100)
    yield Case(X, weights, X[:2], 100, truth=truth)
    X, weights = sample_skewed_weights(rng)
    for unit, k in (SMALL_UNIT, 3), (-LARGE_UNIT, 3), (1, 1):
        centers = unit * X[:k]
        truth = compute_truth(unit * X, unit * X.repeat(weights, axis=0), centers, 100)
        yield Case(unit * X, weights, centers, 100, truth=truth)


def split_rows(case: Case, rng: Rng) -> Case:
    """Duplicate the rows of `case`, and divide and rescale each weight at random."""
    (X, weights, *rest), (centers, labels, sse) = case.args, case.truth
    fraction, scale = rng.uniform(size=len(X)), rng.uniform(0.05, 0.2)
    parts = scale * np.append(fraction * weights, (1 - fraction) * weights)
    truth = centers, np.tile(labels, 2), scale * sse
    return Case(np.vstack([X, X]), parts, *rest, truth=truth)


def generate_fractional_weights(rng: Rng) -> Iterator[Case]:
    return (split_rows(case, rng) for case in generate_integer_weights(rng))


def generate_one_update(rng: Rng) -> Iterator[Case]:
    yield sample_weighted_case(rng, 8, 2, 2, 1)
    yield split_rows(sample_weighted_case(rng, 30, 3, 2, 1), rng)


def judge_result(trial: Trial) -> None:
    trial.expected = trial.truth
    parts = as_parts(trial.result, "centers, labels, error")
    names = _("Centres: {fault}"), _("Labels: {fault}"), _("Weighted SSE: {fault}")
    for name, part, truth in zip(names, parts, trial.truth):
        try:
            close_to_expected(Trial((), expected=truth, result=part))
        except Wrong as wrong:
            raise Wrong(name.format(fault=wrong)) from None


EXERCISE = Exercise(
    "hw01.weighted_kmeans",
    "X, weights, centers, max_iter",
    kind="transfer",
    section="1.2",
    aspects=[
        Aspect(N_("Integer weights"), generate_integer_weights),
        Aspect(N_("Fractional weights"), generate_fractional_weights, 3),
        Aspect(N_("Stopped by max_iter"), generate_one_update),
    ],
    judge=judge_result,
    mistakes=MISTAKES,
    banned=BANNED,
    blocks=get_blocks(),
    picture=lambda t: centers_picture(t.args[0], t.truth[0], t.result[0], t.truth[1]),
    seconds=2,
)
