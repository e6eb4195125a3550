"""The matrix of pairwise Euclidean distances."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from tutorlib.algorithms.distances import manhattan
from tutorlib.checks.compare import as_array
from tutorlib.checks.exercise import Aspect, Exercise, Mistake, Trial
from tutorlib.checks.predictions import ignore_correct, select_match
from tutorlib.checks.scaling import LARGE_UNIT, SMALL_UNIT
from tutorlib.i18n import N_
from tutorlib.numerics.types import Rng

from ._shared import (
    BANNED_LIBRARIES,
    UINT8_OVERFLOW,
    as_floats,
    compute_distance_matrix,
    compute_minkowski,
    generate_overflowed_squares,
    make_overflow_mistake,
    sample_decimals,
    sample_pixels,
)

# n, m and d
SHAPES = [(2, 3, 1), (3, 2, 4), (4, 4, 4), (1, 5, 3), (3, 1, 40), (131, 3, 6)]


def generate_ordinary_cases(rng: Rng) -> Iterator[Any]:
    for n, m, d in SHAPES:
        yield sample_decimals(rng, n, d), sample_decimals(rng, m, d)
    A, B = rng.integers(-9, 0, (3, 2)), sample_decimals(rng, 2, 2)
    yield A, B  # integers against floats
    yield from ((unit * A, unit * B) for unit in (SMALL_UNIT, LARGE_UNIT))
    yield A[[0, 1, 0, 2]], A[[1, 1, 0]]  # distances of 0, on and off the diagonal


def generate_pixel_cases(rng: Rng) -> Iterator[Any]:
    return (
        (sample_pixels(rng, n, 3), sample_pixels(rng, m, 3))
        for n, m in [(1, 2), (20, 7)]
    )


def generate_offset_cases(rng: Rng) -> Iterator[Any]:
    # At a spread of 30, `float32` keeps some differences, and `np.allclose` keeps none.
    for n, m, spread in (2, 3, 1), (25, 9, 30):
        yield tuple(spread * sample_decimals(rng, size, 2) + 1e9 for size in (n, m))


def fails_only_at_large_offset(trial: Trial) -> bool:
    return trial.ok or (trial.outcome == "returned" and trial.args[0].min() > 1e8)


def has_shape_of_wrong_axis(trial: Trial) -> bool:
    differences = as_floats(trial.args[0])[:, None] - trial.args[1]
    shapes = [differences.sum(axis=axis).shape for axis in (0, 1)]
    return not trial.ok and as_array(trial.result, finite=False).shape in shapes


def generate_overflowed_results(A: Any, B: Any) -> Iterator[np.ndarray]:
    for squares in generate_overflowed_squares(A, B):
        yield np.sqrt(squares.sum(axis=2))


def generate_expanded_results(A: Any, B: Any) -> Iterator[np.ndarray]:
    """Yield the roots of |a|² - 2 a·b + |b|², in each order of adding the terms."""
    A, B = as_floats(A), as_floats(B)
    a, b = (A**2).sum(axis=1)[:, None], (B**2).sum(axis=1)
    for dot in A @ B.T, (A[:, None] * B).sum(axis=2):
        for squares in a + b - 2 * dot, a - 2 * dot + b, b - 2 * dot + a:
            yield from map(np.sqrt, (squares, squares.clip(min=0), abs(squares)))


EXERCISE = Exercise(
    "hw00.distance_table",
    "A, B",
    kind="build",
    section="0.2",
    aspects=[
        Aspect(N_("Ordinary data"), generate_ordinary_cases, 2),
        Aspect(N_("Pixels"), generate_pixel_cases),
        Aspect(N_("Far from the origin"), generate_offset_cases),
    ],
    reference=compute_distance_matrix,
    mistakes=[
        Mistake(
            "transposed",
            N_("rows and columns swapped"),
            N_(
                "The distances are correct, but the matrix is transposed. Row `i` "
                "belongs to `A[i]`, and column `j` to `B[j]`."
            ),
            lambda A, B: compute_distance_matrix(B, A),
        ),
        Mistake(
            "wrong_axis",
            N_("a result with one entry per feature"),
            N_(
                "Check the axis of your sum. The differences have shape (n, m, d), and a "
                "distance sums over the d features: `axis=-1`."
            ),
            shows=has_shape_of_wrong_axis,
        ),
        Mistake(
            "squared",
            N_("squared distances"),
            N_("These are the squares of the distances. Take the square root last."),
            lambda A, B: compute_distance_matrix(A, B) ** 2,
        ),
        Mistake(
            "expanded",
            N_("the square expanded into three terms"),
            N_(
                "Far from the origin, the three terms are huge and almost cancel, so "
                "the digits that matter are lost. Subtract the points first, and "
                "square afterwards."
            ),
            predicts=ignore_correct(
                lambda t: select_match(t, generate_expanded_results(*t.args))
            ),
        ),
        Mistake(
            "float32",
            N_("coordinates converted to `float32`"),
            N_(
                "`float32` keeps about 7 digits, so close points near 1e9 become "
                "equal. Use `float`, which keeps 16."
            ),
            lambda A, B: compute_distance_matrix(np.float32(A), np.float32(B)),
        ),
        Mistake(
            "truncated",
            N_("distances stored as integers"),
            N_(
                "An integer array stores 2.7 as 2. Allocate the matrix with "
                "`np.zeros((n, m))`, which holds floats."
            ),
            lambda A, B: compute_distance_matrix(A, B).astype(int),
        ),
        Mistake(
            "integer_coordinates",
            N_("coordinates converted to integers"),
            N_("That prevents the overflow, but turns 2.7 into 2. Convert to `float`."),
            lambda A, B: compute_distance_matrix(A.astype(int), B.astype(int)),
        ),
        Mistake(
            "manhattan",
            N_("Manhattan distances"),
            N_("Square the differences, add them up, and take the root last."),
            lambda A, B: manhattan(as_floats(A), as_floats(B)),
        ),
        Mistake(
            "shared_row",
            N_("the distances of the last point in every row"),
            N_(
                "Each row needs a list of its own. `[row] * n` holds one list n "
                "times, so every write changes all the rows."
            ),
            lambda A, B: compute_distance_matrix(A[[-1] * len(A)], B),
        ),
        Mistake(
            "one_table",
            N_("distances within `A`"),
            N_(
                "Column `j` belongs to `B[j]`, so `B` must be one side of the "
                "subtraction."
            ),
            lambda A, B: compute_distance_matrix(A, A),
        ),
        Mistake(
            "shortcut",
            N_("results that are wrong only far from the origin"),
            N_(
                "Check for a step that loses small differences between large numbers: "
                "|a|² - 2 a·b + |b|², `float32` or `np.allclose`."
            ),
            shows=fails_only_at_large_offset,
        ),
        make_overflow_mistake(generate_overflowed_results),
        UINT8_OVERFLOW,
    ],
    banned=BANNED_LIBRARIES,
    blocks={"minkowski": compute_minkowski},
)
