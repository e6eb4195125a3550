"""Two points whose order by distance from x depends on the Minkowski power."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from tutorlib.algorithms import distances
from tutorlib.checks.compare import as_array
from tutorlib.checks.exercise import Aspect, Exercise, Mistake, Trial, Wrong
from tutorlib.checks.scaling import LARGE_UNIT
from tutorlib.i18n import N_, _
from tutorlib.numerics.scaling import evaluate_rescaled
from tutorlib.numerics.types import Rng, Vector
from tutorlib.viz.frames import Panel
from tutorlib.viz.marks import Bars

from ._shared import compute_minkowski, sample_decimals


def generate_power_cases(pairs: list[tuple[float, float]], rng: Rng) -> Iterator[Any]:
    return ((sample_decimals(rng, d), p, q) for d, (p, q) in zip([2, 5, 3, 2], pairs))


def generate_distant_power_cases(rng: Rng) -> Iterator[Any]:
    yield from generate_power_cases([(1, 2), (1, 3), (2, 8), (1, 6)], rng)
    yield rng.integers(1, 9, 3), 2, 3
    yield np.zeros(2), 1.5, 2.5
    yield LARGE_UNIT * sample_decimals(rng, 2), 1, 4
    yield sample_decimals(rng, 12), 10, 40


def generate_close_power_cases(rng: Rng) -> Iterator[Any]:
    powers = (np.array([1, 1.5, 2, 4]) + rng.uniform(0, 0.4, 4)).round(2).tolist()
    yield from generate_power_cases([(p, round(p + 0.1, 2)) for p in powers], rng)
    yield from generate_power_cases([(4.2, 4.3), (1, 1.1)], rng)


def measure_candidates(trial: Trial, p: float) -> Vector:
    """Return the distances of power `p` from x to the two points of `trial.result`."""
    x = trial.args[0]
    candidates = as_array(trial.result, (2, len(x)))
    return evaluate_rescaled(
        lambda A, B: distances.minkowski(A, B, p), x[None], candidates
    )[0]


def compare_candidates(trial: Trial) -> list[bool]:
    """Return, for the powers p and q of `trial`, whether a is nearer to x than b is."""
    powers = trial.args[1:]
    is_a_nearer = []
    for p in powers:
        a, b = measure_candidates(trial, p)
        if abs(a - b) <= 1e-9 * max(a, b):
            raise Wrong(_("With the power {p}, a and b are equally near.").format(p=p))
        is_a_nearer.append(bool(a < b))
    return is_a_nearer


def judge_distance_order(trial: Trial) -> None:
    p, q = trial.args[1:]
    for power, actual, expected in zip(
        (p, q), compare_candidates(trial), (True, False)
    ):
        if actual != expected:
            a, b = measure_candidates(trial, power)
            message = _(
                "With the power {p}, a is {a:.6g} from x and b is {b:.6g} from x, so the "
                "wrong one is nearer."
            )
            raise Wrong(message.format(p=power, a=a, b=b))


def draw_distances(trial: Trial) -> list[Any]:
    """Draw the distances from x to a and b, with one panel for each power."""
    powers = trial.args[1:]
    return [
        Panel(
            [Bars([0, 1], measure_candidates(trial, p), color=[0, 1])],
            title=title.format(p=p),
            ylabel=_("Distance from x"),
            xticks={0: "a", 1: "b"},
        )
        for p, title in zip(
            powers,
            [_("Power {p}: a should be nearer"), _("Power {p}: b should be nearer")],
        )
    ]


def is_valid_about_origin(trial: Trial) -> bool:
    """Whether the pair of `trial` would be correct if x were the origin."""
    x, p, q = trial.args
    return compare_candidates(Trial((0 * x, p, q), result=trial.result)) == [
        True,
        False,
    ]


def predict_example(trial: Trial) -> np.ndarray:
    x = trial.args[0]
    return x + np.pad([[5, 0], [3, 3]], [(0, 0), (0, len(x) - 2)])


def has_tie(trial: Trial) -> bool:
    pairs = (measure_candidates(trial, p) for p in trial.args[1:])
    return any(abs(a - b) <= 1e-9 * max(a, b) for a, b in pairs)


EXERCISE = Exercise(
    "hw00.rivals",
    "x, p, q",
    kind="transfer",
    section="0.2",
    aspects=[
        Aspect(N_("Very different powers"), generate_distant_power_cases),
        Aspect(N_("Nearly equal powers"), generate_close_power_cases),
    ],
    judge=judge_distance_order,
    picture=draw_distances,
    mistakes=[
        Mistake(
            "swapped",
            N_("a pair that is right in the opposite order"),
            N_("The two metrics do disagree. Return first the point that `p` prefers."),
            shows=lambda trial: compare_candidates(trial) == [False, True],
        ),
        Mistake(
            "example",
            N_("the offsets of the example for all powers"),
            N_(
                "They suit the powers 1 and 2. Write the distances of a and b as "
                "formulas in the power, and compute the offsets from `p` and `q`."
            ),
            predicts=predict_example,
        ),
        Mistake(
            "origin",
            N_("a pair that is right when measured from the origin"),
            N_(
                "The distances are measured from `x`. Check that you add `x` to both "
                "offsets."
            ),
            shows=is_valid_about_origin,
        ),
        Mistake(
            "integers",
            N_("results that are wrong only when `x` holds integers"),
            N_(
                "A copy of an integer array stores 3.6 as 3. Check that a and b are "
                "arrays of floats."
            ),
            shows=lambda trial: trial.ok or trial.args[0].dtype.kind == "i",
        ),
        Mistake(
            "many_features",
            N_("results that are wrong only with more than two features"),
            N_(
                "The length of a diagonal step depends on how many features it "
                "changes. Check that your limits are for that number."
            ),
            shows=lambda trial: trial.ok or len(trial.args[0]) > 2,
        ),
        Mistake(
            "tie",
            N_("a and b equally near under one of the powers"),
            N_(
                "Both inequalities are strict. Check that the step lies between its "
                "two limits, not on one, and that a and b are separate arrays."
            ),
            shows=has_tie,
        ),
        Mistake(
            "close_powers",
            N_("results that are wrong only for nearly equal powers"),
            N_(
                "The interval of steps that work is then very narrow. Check for a "
                "fixed margin or for rounding."
            ),
            shows=lambda trial: trial.ok or trial.args[2] - trial.args[1] < 0.5,
        ),
        Mistake(
            "same_order",
            N_("the same point nearer under both powers, in every call"),
            N_(
                "Write both distances as formulas in the power, and solve the two "
                "inequalities for the step."
            ),
            shows=lambda trial: len(set(compare_candidates(trial))) == 1,
        ),
    ],
    blocks={"minkowski": compute_minkowski},
)
