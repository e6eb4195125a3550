"""The cosine distance between two vectors."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from typing import Any

import numpy as np

from tutorlib.checks.compare import results_match
from tutorlib.checks.exercise import Aspect, Exercise, Mistake
from tutorlib.checks.scaling import LARGE_UNIT, SMALL_UNIT
from tutorlib.i18n import N_
from tutorlib.numerics.types import Rng

from ._shared import (
    BANNED_LIBRARIES,
    UINT8_OVERFLOW,
    as_floats,
    compute_cosine_similarity,
    make_overflow_mistake,
    sample_pixels,
    sample_point_pair,
)


def generate_ordinary_cases(rng: Rng) -> Iterator[Any]:
    """Yield pairs at any angle, then parallel, opposite and identical ones."""
    yield from (sample_point_pair(rng, d) for d in (2, 3, 12))
    x = rng.uniform(1, 9, 3).round(1)
    yield from ((x, factor * x) for factor in (3, -2, 1))
    yield x, x + [0.02, -0.02, 0]  # nearly parallel
    yield x[:1], -x[1:2]
    # The first vector sums to 0, and is orthogonal to the second.
    yield from ((np.array([0, 3, -3]), np.array(y)) for y in ([5, 0, 0], [-4, -1, 0]))
    yield from ((unit * x, unit * x * [-1, 1, -2]) for unit in (SMALL_UNIT, LARGE_UNIT))


def generate_pixel_cases(rng: Rng) -> Iterator[Any]:
    return ((sample_pixels(rng, d), sample_pixels(rng, d)) for d in (3, 30))


def divide_dot_product(
    x: Any, y: Any, combine: Callable[..., float], order: int = 2
) -> float:
    """Return 1 - x·y / combine(|x|, |y|), with norms of the given `order`."""
    norms = (np.linalg.norm(as_floats(each), order) for each in (x, y))
    return 1 - as_floats(x) @ y / combine(*norms)


def generate_overflowed_results(x: Any, y: Any) -> Iterator[float]:
    """Yield the results of overflow in the dot product, the norms or both."""
    products = (
        lambda a, b: as_floats(a) @ b,
        lambda a, b: (a * b).sum(),
        lambda a, b: a @ b,
    )
    for dot, square in product(products, repeat=2):
        norms = np.sqrt(square(x, x)), np.sqrt(square(y, y))
        yield 1 - dot(x, y) / (norms[0] * norms[1])
        yield 1 - dot(x, y) / np.sqrt(float(square(x, x)) * float(square(y, y)))


EXERCISE = Exercise(
    "hw00.cosine_distance",
    "x, y",
    kind="build",
    section="0.4",
    aspects=[
        Aspect(N_("Ordinary data"), generate_ordinary_cases, 2),
        Aspect(N_("Pixels"), generate_pixel_cases),
    ],
    reference=lambda x, y: round(1 - compute_cosine_similarity(x, y), 14),
    # For parallel vectors, a result of 0 may be rounded to 1e-16.
    same=lambda actual, other: results_match(actual + 2, other + 2),
    mistakes=[
        Mistake(
            "similarity",
            N_("a similarity in place of a distance"),
            N_(
                "The cosine is 1 for identical vectors, and a distance must be 0 for "
                "them. Return one minus the cosine."
            ),
            compute_cosine_similarity,
        ),
        Mistake(
            "no_lengths",
            N_("no division by the norms"),
            N_(
                "The dot product grows with both vectors. Divide it by the product of "
                "their norms, so that it depends only on the angle."
            ),
            lambda x, y: 1 - as_floats(x) @ y,
        ),
        Mistake(
            "precedence",
            N_("a multiplication by one of the norms"),
            N_(
                "`dot / a * b` means `(dot / a) * b`. Put the product of the norms in"
                " parentheses."
            ),
            partial(divide_dot_product, combine=np.divide),
        ),
        Mistake(
            "squared_norms",
            N_("a division by the squared norms"),
            N_("A norm is the square root of the sum of squares."),
            partial(divide_dot_product, combine=lambda a, b: (a * b) ** 2),
        ),
        Mistake(
            "added_norms",
            N_("a division by the sum of the norms"),
            N_(
                "Doubling one vector must not change the cosine, so divide by the "
                "product."
            ),
            partial(divide_dot_product, combine=np.add),
        ),
        Mistake(
            "manhattan_norms",
            N_("a division by sums of absolute values"),
            N_(
                "The cosine uses the Euclidean norm: the square root of the sum of "
                "squares."
            ),
            partial(divide_dot_product, combine=np.multiply, order=1),
        ),
        Mistake(
            "absolute_cosine",
            N_("the absolute value of the cosine"),
            N_("Opposite vectors have cosine -1 and distance 2, so keep the sign."),
            lambda x, y: 1 - abs(compute_cosine_similarity(x, y)),
        ),
        Mistake(
            "clipped",
            N_("distances limited to 1"),
            N_("A cosine can be as low as -1, so the distance goes up to 2."),
            lambda x, y: 1 - max(compute_cosine_similarity(x, y), 0),
        ),
        Mistake(
            "early_subtraction",
            N_("the dot product subtracted from 1 before the division"),
            N_("Find the cosine first, and then subtract it from 1."),
            lambda x, y: (1 - as_floats(x) @ y) / np.linalg.norm(x) / np.linalg.norm(y),
        ),
        make_overflow_mistake(generate_overflowed_results),
        UINT8_OVERFLOW,
    ],
    banned=BANNED_LIBRARIES,
)
