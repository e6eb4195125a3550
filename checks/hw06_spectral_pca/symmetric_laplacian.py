"""The symmetric normalised Laplacian of a graph."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from tutorlib.checks.compare import as_array, expect_close, is_close
from tutorlib.checks.exercise import Aspect, Exercise, Mistake, Trial
from tutorlib.i18n import N_
from tutorlib.numerics.types import Rng

from ._shared import BANNED_SPECTRAL, compute_laplacian, draw_matrices, generate_graph

MIN_WEIGHT = 1e-9
COARSE_TOLERANCE = 2e-3  # allows for 1e-12 added to a degree of MIN_WEIGHT


def generate_weighted_graphs(rng: Rng) -> Iterator[Any]:
    yield from ((generate_graph(rng, n),) for n in (3, 6, 15))
    yield (generate_graph(rng, 4) / 100,)  # degrees far below 1
    yield (np.ceil(generate_graph(rng, 5) / 2) * MIN_WEIGHT,)
    yield (generate_graph(rng, 5) * 1e9,)


def generate_integer_graphs(rng: Rng) -> Iterator[Any]:
    return ((np.ceil(3 * generate_graph(rng, n)).astype(int),) for n in (4, 9))


def generate_isolated_nodes(rng: Rng) -> Iterator[Any]:
    for n, indices in (3, [0]), (7, [3, 3, 7]):
        W = generate_graph(rng, n)
        yield (np.insert(np.insert(W, indices, 0, axis=0), indices, 0, axis=1),)


def judge_laplacian(trial: Trial) -> None:
    if trial.args[0].max() < 10 * MIN_WEIGHT:
        expect_close(trial.result, trial.expected, COARSE_TOLERANCE)
    else:
        expect_close(trial.result, trial.expected)


def have_same_entries(result: Any, other: Any) -> bool:
    actual = as_array(result, np.shape(other), finite=False)
    return bool(is_close(actual, other, COARSE_TOLERANCE).all())


def has_isolated_node(trial: Trial) -> bool:
    return not trial.args[0].any(axis=1).all()


def divide_laplacian(W: Any, divisors: Any) -> Any:
    """Return D - W with entry (i, j) divided by `divisors[i] * divisors[j]`."""
    return compute_laplacian(W, "unnormalized") / np.outer(divisors, divisors)


def predict_if_connected(function: Callable[..., Any]) -> Callable[[Trial], Any]:
    """Predict `function(W, degrees)`, and ignore the graphs with an isolated node."""
    return lambda t: (
        t.result if has_isolated_node(t) else function(t.args[0], t.args[0].sum(axis=1))
    )


def predict_truncation(trial: Trial, factor: int) -> Any:
    """Return the expected result or, for integer `W`, `factor` times the identity."""
    W = trial.args[0]
    return factor * np.eye(len(W)) if W.dtype.kind == "i" else trial.expected


EXERCISE = Exercise(
    "hw06.symmetric_laplacian",
    "W",
    kind="build",
    section="6.5",
    aspects=[
        Aspect(N_("Ordinary graphs"), generate_weighted_graphs, 2),
        Aspect(N_("Integer input"), generate_integer_graphs),
        Aspect(N_("Isolated nodes"), generate_isolated_nodes, 2),
    ],
    reference=compute_laplacian,
    judge=judge_laplacian,
    same=have_same_entries,
    mistakes=[
        Mistake(
            "zero_degree",
            N_("division by a degree of 0"),
            N_(
                "An isolated node has degree 0. Its row of D - W is already all "
                "zeros, so divide it by 1 instead."
            ),
            lambda W: divide_laplacian(W, np.sqrt(W.sum(axis=1))),
        ),
        Mistake(
            "lonely_one",
            N_("a 1 for an isolated node"),
            N_(
                "An isolated node is a connected component, so it must give an eigenvalue "
                "0: its row is all zeros, the diagonal entry included."
            ),
            lambda W: compute_laplacian(W) + np.diag(~W.any(axis=1)),
        ),
        Mistake(
            "unnormalized",
            N_("not normalised"),
            N_(
                "This is D - W. Now divide entry (i, j) by the square roots of both degrees."
            ),
            lambda W: compute_laplacian(W, "unnormalized"),
        ),
        Mistake(
            "one_sided",
            N_("only the rows divided"),
            N_(
                "This is the random-walk Laplacian. Divide each row by the square root of "
                "its degree, and each column too."
            ),
            predicts=predict_if_connected(lambda W, d: np.eye(len(W)) - W / d[:, None]),
        ),
        Mistake(
            "columns_only",
            N_("only the columns divided"),
            N_(
                "A 1-D array is broadcast along each row, so it scales the columns. "
                "To scale the rows, use `[:, None]`."
            ),
            predicts=predict_if_connected(lambda W, d: np.eye(len(W)) - W / d),
        ),
        Mistake(
            "no_root",
            N_("degrees in place of their square roots"),
            N_("The exponent of D is -1/2 on each side."),
            predicts=predict_if_connected(divide_laplacian),
        ),
        Mistake(
            "adjacency",
            N_("the normalised adjacency matrix"),
            N_("Normalise D - W, not W."),
            predicts=predict_if_connected(lambda W, d: W / np.sqrt(np.outer(d, d))),
        ),
        Mistake(
            "elementwise",
            N_("only the diagonal is left"),
            N_(
                "Check for `*` with a diagonal matrix, which sets every other entry "
                "to 0. The matrix product is `@`."
            ),
            predicts=predict_if_connected(lambda W, d: np.eye(len(W))),
        ),
        Mistake(
            "clamped",
            N_("every degree below 1 replaced by 1"),
            N_("Weights may be small. Replace only the degrees that are exactly 0."),
            lambda W: divide_laplacian(W, np.sqrt(W.sum(axis=1).clip(1))),
        ),
        Mistake(
            "integer_storage",
            N_("fractions stored in an integer array"),
            N_(
                "`zeros_like` and `copy` keep the integer type of `W`, which "
                "truncates. Convert `W` to floats first."
            ),
            predicts=(
                lambda t: predict_truncation(t, 0),
                lambda t: predict_truncation(t, 1),
            ),
        ),
        Mistake(
            "isolated_only",
            N_("results that are wrong only when a node is isolated"),
            N_(
                "Such a node has degree 0, so D has no inverse. Its row and column "
                "must be all zeros."
            ),
            shows=lambda trial: trial.ok != has_isolated_node(trial),
        ),
    ],
    banned=BANNED_SPECTRAL,
    picture=draw_matrices,
)
