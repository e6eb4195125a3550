"""The Lance-Williams update of average linkage."""

from tutorlib.algorithms import agnes
from tutorlib.checks.exercise import Aspect, Exercise, Mistake
from tutorlib.i18n import N_
from tutorlib.numerics.types import Vector

from ._shared import (
    BANNED,
    Arguments,
    generate_equal_sizes,
    generate_unequal_sizes,
    update_average,
)


def select_arguments(cases: Arguments) -> Arguments:
    """Drop from `cases` the two arguments that only Ward's update takes."""
    return ((d_sv, d_tv, n_s, n_t) for d_sv, d_tv, _d_st, n_s, n_t, _n_v in cases)


def update_as_input_type(d_sv: Vector, d_tv: Vector, n_s: int, n_t: int) -> Vector:
    return ((n_s * d_sv + n_t * d_tv) / (n_s + n_t)).astype(d_sv.dtype)


def update_in_place(d_sv: Vector, d_tv: Vector, n_s: int, n_t: int) -> Vector:
    d_sv *= n_s
    return (d_sv + n_t * d_tv) / (n_s + n_t)


EXERCISE = Exercise(
    "hw04.average_update",
    "d_sv, d_tv, n_s, n_t",
    kind="build",
    section="4.3",
    aspects=[
        Aspect(
            N_("Equal sizes"), lambda rng: select_arguments(generate_equal_sizes(rng))
        ),
        Aspect(
            N_("Unequal sizes"),
            lambda rng: select_arguments(generate_unequal_sizes(rng)),
            2,
        ),
    ],
    reference=update_average,
    mistakes=[
        Mistake(
            "sizes_ignored",
            N_("the sizes ignored"),
            N_(
                "The plain mean of the two rows is weighted linkage. In average linkage "
                "every point counts equally, so the larger cluster counts for more."
            ),
            lambda d_sv, d_tv, n_s, n_t: agnes.weighted(d_sv, d_tv),
        ),
        Mistake(
            "sizes_swapped",
            N_("the sizes swapped"),
            N_("`d_sv` is a mean over the points of s, so it goes with `n_s`."),
            lambda d_sv, d_tv, n_s, n_t: update_average(d_sv, d_tv, n_t, n_s),
        ),
        Mistake(
            "truncated",
            N_("results truncated to integers"),
            N_(
                "The distances may be integers, and an array copied from them keeps "
                "that type. Store the results as floats."
            ),
            update_as_input_type,
        ),
        Mistake(
            "in_place",
            N_("the caller's distances changed"),
            N_("Operators such as `*=` change an array in place. Compute a new array."),
            update_in_place,
            mutates_input=True,
        ),
        Mistake(
            "not_divided",
            N_("a sum returned in place of a mean"),
            N_(
                "A mean times its count is a sum. Add the two sums, and divide by the "
                "size of the merged cluster."
            ),
            lambda d_sv, d_tv, n_s, n_t: n_s * d_sv + n_t * d_tv,
        ),
        Mistake(
            "means_as_sums",
            N_("the two means treated as sums"),
            N_(
                "A mean times its count is a sum. Add the two sums, and divide by the "
                "size of the merged cluster."
            ),
            lambda d_sv, d_tv, n_s, n_t: (d_sv + d_tv) / (n_s + n_t),
        ),
    ],
    banned=BANNED,
)
