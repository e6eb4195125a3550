"""The Minkowski distance between two points."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from tutorlib.checks.exercise import Aspect, Exercise, Mistake, Trial
from tutorlib.checks.scaling import generate_rescaled
from tutorlib.i18n import N_
from tutorlib.numerics.types import Rng

from ._shared import (
    BANNED_LIBRARIES,
    UINT8_OVERFLOW,
    as_floats,
    compute_minkowski,
    make_overflow_mistake,
    sample_decimals,
    sample_pixels,
    sample_point_pair,
)


def generate_euclidean_cases(rng: Rng) -> Iterator[Any]:
    yield from ((*sample_point_pair(rng, d), 2) for d in (2, 3, 9))
    x, y = sample_point_pair(rng, 3)
    yield from ((*pair, 2) for pair in generate_rescaled(x, y))
    yield x, x, 2


def generate_other_power_cases(rng: Rng) -> Iterator[Any]:
    for d, p in (2, 1), (3, 3), (5, 1.5), (1, 3), (140, 2.5):
        yield *sample_point_pair(rng, d), p
    # Two equal differences keep the result above the Chebyshev distance for every p.
    x = np.append(0, sample_decimals(rng, 3))
    yield from ((x, x + [0, 1.5, -1.5, 0.5], p) for p in (12, 120))


def generate_pixel_cases(rng: Rng) -> Iterator[Any]:
    for d, p in (3, 2), (3, 1), (40, 2):
        yield sample_pixels(rng, d), sample_pixels(rng, d), p
    x = np.array([0, 255, rng.integers(256)], dtype=np.uint8)
    yield x, 255 - x, 5  # 255 ** 5 overflows int32


def generate_overflowed_results(x: Any, y: Any, p: int) -> Iterator[float]:
    """Yield the results of overflow in the difference, the power or the running sum."""
    for differences in x - y, y - x, np.maximum(x, y) - np.minimum(x, y):
        powers = differences**p
        for total in (as_floats(differences) ** p).sum(), powers.sum(), sum(powers):
            yield total ** (1 / p)


def predict_truncated(trial: Trial) -> Any:
    x, y, p = trial.args
    if p > 100:  # the power of a NumPy integer overflows, and that of an `int` does not
        return trial.result
    return compute_minkowski(x.astype(int), y.astype(int), p)


EXERCISE = Exercise(
    "hw00.minkowski",
    "x, y, p",
    kind="build",
    section="0.2",
    aspects=[
        Aspect(N_("Euclidean distance"), generate_euclidean_cases),
        Aspect(N_("Other powers"), generate_other_power_cases, 2),
        Aspect(N_("Pixels"), generate_pixel_cases),
    ],
    reference=compute_minkowski,
    mistakes=[
        Mistake(
            "no_absolute_value",
            N_("no absolute value"),
            N_(
                "Squaring removes the sign of a difference, but other powers do not, so "
                "differences of opposite sign cancel. Take `np.abs` of each difference "
                "before the power."
            ),
            lambda x, y, p: ((as_floats(x) - y) ** p).sum() ** (1 / p),
        ),
        Mistake(
            "no_absolute_value_in_bytes",
            N_("no absolute value, and integer overflow"),
            N_(
                "Differences of opposite sign cancel, and `uint8` arithmetic overflows "
                "at 256. Convert to floats, and take `np.abs` of each difference before "
                "the power."
            ),
            lambda x, y, p: ((x - y) ** p).sum() ** (1 / p),
        ),
        Mistake(
            "no_root",
            N_("no p-th root"),
            N_(
                "The sum is correct. Now take its p-th root with `** (1 / p)`, "
                "including the parentheses."
            ),
            lambda x, y, p: (abs(as_floats(x) - y) ** p).sum(),
        ),
        Mistake(
            "square_root",
            N_("a square root for every p"),
            N_("The root must undo the power, so it is `** (1 / p)`, not `np.sqrt`."),
            lambda x, y, p: np.sqrt((abs(as_floats(x) - y) ** p).sum()),
        ),
        Mistake(
            "divided_by_p",
            N_("the sum divided by p"),
            N_(
                "`total ** 1 / p` means `(total ** 1) / p`. Put the whole exponent in"
                " parentheses."
            ),
            lambda x, y, p: compute_minkowski(x, y, p) ** p / p,
        ),
        Mistake(
            "root_of_each_term",
            N_("the Manhattan distance for every p"),
            N_(
                "A root that is taken term by term only undoes the power. Raise each "
                "difference to the power p, add, and take the root last."
            ),
            lambda x, y, p: compute_minkowski(x, y, 1),
        ),
        Mistake(
            "always_euclidean",
            N_("the Euclidean distance for every p"),
            N_("Both the power and the root must use `p`."),
            lambda x, y, p: compute_minkowski(x, y, 2),
        ),
        Mistake(
            "always_squared",
            N_("differences squared for every p"),
            N_("The root uses `p`, and so must the power."),
            lambda x, y, p: compute_minkowski(x, y, 2) ** (2 / p),
        ),
        Mistake(
            "late_absolute_value",
            N_("a negative difference raised to a fractional power"),
            N_(
                "A negative number has no real power of 1.5. Take `np.abs` of each "
                "difference before the power."
            ),
            lambda x, y, p: abs((as_floats(x) - y) ** p).sum() ** (1 / p),
        ),
        Mistake(
            "absolute_sum",
            N_("the absolute value of the sum"),
            N_(
                "By then, differences of opposite sign have cancelled. Take `np.abs` "
                "of each difference."
            ),
            lambda x, y, p: abs(((as_floats(x) - y) ** p).sum()) ** (1 / p),
        ),
        Mistake(
            "truncated",
            N_("coordinates converted to integers"),
            N_("That prevents the overflow, but turns 2.7 into 2. Convert to `float`."),
            predicts=predict_truncated,
        ),
        make_overflow_mistake(generate_overflowed_results),
        UINT8_OVERFLOW,
    ],
    banned=BANNED_LIBRARIES,
)
