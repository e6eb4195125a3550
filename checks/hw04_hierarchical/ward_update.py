"""The Lance-Williams update of Ward's linkage."""

from typing import Any

import numpy as np

from tutorlib.algorithms import agnes
from tutorlib.checks.exercise import Aspect, Exercise, Mistake
from tutorlib.i18n import N_
from tutorlib.numerics.types import Vector

from ._shared import BANNED, generate_equal_sizes, generate_unequal_sizes, update_ward


def update_with_plus_sign(
    d_sv: Vector, d_tv: Vector, d_st: float, n_s: int, n_t: int, n_v: Vector
) -> Vector:
    return np.sqrt(agnes.ward(d_sv**2, d_tv**2, -(d_st**2), n_s, n_t, n_v))


def update_with_unsquared_height(
    d_sv: Vector, d_tv: Vector, d_st: float, *sizes: Any
) -> Vector:
    return update_ward(d_sv, d_tv, d_st**0.5, *sizes)


def update_with_total_size(
    d_sv: Vector, d_tv: Vector, d_st: float, n_s: int, n_t: int, n_v: Vector
) -> Vector:
    ratios = (n_s + n_t + n_v) / (n_s + n_t + n_v.sum())
    return update_ward(d_sv, d_tv, d_st, n_s, n_t, n_v) * np.sqrt(ratios)


EXERCISE = Exercise(
    "hw04.ward_update",
    "d_sv, d_tv, d_st, n_s, n_t, n_v",
    kind="build",
    section="4.4",
    aspects=[
        Aspect(N_("Equal sizes"), generate_equal_sizes),
        Aspect(N_("Unequal sizes"), generate_unequal_sizes, 2),
    ],
    reference=update_ward,
    mistakes=[
        Mistake(
            "unsquared",
            N_("the update applied to unsquared heights"),
            N_(
                "Ward's update holds for squared heights. Square all three distances "
                "first, and take the square root at the end."
            ),
            agnes.ward,
        ),
        Mistake(
            "plus_sign",
            N_("the last term added"),
            N_(
                "The term in `d_st` is subtracted: the merge of s and t has already "
                "added that amount to the SSE."
            ),
            update_with_plus_sign,
        ),
        Mistake(
            "no_root",
            N_("squared heights returned"),
            N_("The formula gives the square of the height. Take its square root."),
            lambda *args: update_ward(*args) ** 2,
        ),
        Mistake(
            "root_of_unsquared",
            N_("a square root taken, but no height squared"),
            N_(
                "Ward's update holds for squared heights. Square all three distances "
                "first, and take the square root at the end."
            ),
            lambda *args: np.sqrt(agnes.ward(*args)),
        ),
        Mistake(
            "merge_height_unsquared",
            N_("`d_st` not squared"),
            N_(
                "Ward's update holds for squared heights. Square all three distances "
                "first, and take the square root at the end."
            ),
            update_with_unsquared_height,
        ),
        Mistake(
            "total_size",
            N_("the sizes of all the other clusters added up"),
            N_(
                "Each distance concerns just three clusters: s, t and one v. Its "
                "denominator is the sum of their three sizes."
            ),
            update_with_total_size,
        ),
        Mistake(
            "extra_factor",
            N_("the factor 2 applied again"),
            N_(
                "The heights that come in already include the 2 of √(2Δ), and the "
                "update preserves it."
            ),
            lambda *args: 2**0.5 * update_ward(*args),
        ),
    ],
    banned=BANNED,
)
