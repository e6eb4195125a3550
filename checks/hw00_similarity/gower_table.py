"""Gower's distance. Each input is constructed from a known answer."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from tutorlib.algorithms.distances import manhattan
from tutorlib.checks.compare import equals_truth
from tutorlib.checks.exercise import Aspect, Case, Exercise
from tutorlib.checks.scaling import generate_rescaled
from tutorlib.i18n import N_
from tutorlib.numerics.types import Rng

from ._gower_table_mistakes import MISTAKES


def make_mixed_case(rng: Rng, n: int, d: int, c: int, constant: Any = ()) -> Case:
    """Draw `n` points with `d` numeric and `c` categorical columns, from the unit cube.

    `constant` lists the numeric columns that are constant.
    """
    cube = np.vstack([np.zeros(d), np.ones(d), rng.integers(11, size=(n - 2, d)) / 10])
    cube = rng.permuted(cube, axis=0)
    cube[:, list(constant)] = 0
    numbers = cube * rng.choice([10, 20, 500, 3000], d) + rng.integers(1, 50, d)
    categories = rng.integers(3, size=(n, c))
    categories[0], categories[1] = 0, 2
    embedding = np.hstack([cube, np.eye(3)[categories].reshape(n, 3 * c) / 2])
    return Case(numbers, categories, truth=manhattan(embedding, embedding) / (d + c))


def generate_mixed_cases(rng: Rng) -> Iterator[Case]:
    for shape in (3, 1, 1), (5, 3, 2), (25, 2, 4):
        yield make_mixed_case(rng, *shape)
    case = make_mixed_case(rng, 6, 2, 1)  # then as integers, some of them negative
    yield Case(case.args[0].round().astype(int) - 55, case.args[1], truth=case.truth)
    # Codes that are negative, or large and nearly equal. The last row repeats the first.
    case, rows = make_mixed_case(rng, 5, 2, 2), [0, 1, 2, 3, 4, 0]
    numbers, categories = (table[rows] for table in case.args)
    truth = case.truth[np.ix_(rows, rows)]
    yield Case(numbers, categories + [-1, 10**6], truth=truth)


def generate_numeric_cases(rng: Rng) -> Iterator[Case]:
    yield from (make_mixed_case(rng, *shape) for shape in [(4, 2, 0), (20, 5, 0)])
    case = make_mixed_case(rng, 6, 2, 0)  # then with ranges far below 1
    yield Case(case.args[0] / 10**5, case.args[1], truth=case.truth)
    for (numbers,) in generate_rescaled(case.args[0]):
        yield Case(numbers, case.args[1], truth=case.truth)


def generate_constant_column_cases(rng: Rng) -> Iterator[Case]:
    yield from (make_mixed_case(rng, *shape, [0]) for shape in [(4, 2, 1), (15, 3, 2)])
    case = make_mixed_case(rng, 2, 3, 1, [1, 2])  # then with a column of zeros
    yield Case(case.args[0] * [1, 0, -1], case.args[1], truth=case.truth)


EXERCISE = Exercise(
    "hw00.gower_table",
    "numbers, categories",
    kind="transfer",
    section="0.8",
    aspects=[
        Aspect(N_("Numbers only"), generate_numeric_cases),
        Aspect(N_("Numbers and categories"), generate_mixed_cases, 2),
        Aspect(N_("A constant column"), generate_constant_column_cases),
    ],
    judge=equals_truth,
    mistakes=MISTAKES,
)
