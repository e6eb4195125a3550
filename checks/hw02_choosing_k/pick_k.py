"""Debug the one-standard-error rule of the gap statistic."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from tutorlib.checks.compare import as_number
from tutorlib.checks.exercise import Aspect, Exercise, Mistake, Trial
from tutorlib.checks.predictions import select_match
from tutorlib.i18n import N_, _
from tutorlib.numerics.types import Rng
from tutorlib.viz.frames import Panel
from tutorlib.viz.marks import INK, Curve, Dots, Rule, Segments

from ._shared import BANNED_LIBRARIES, select_k


def sample_gap_curve(
    rng: Rng, stop: int, count: int, after: float, first: int = 1
) -> Any:
    """Draw `count` gaps that rise steeply to index `stop`, then by `after` errors per k."""
    error = rng.uniform(0.03, 0.05, count) * np.where(np.arange(count) > stop, 4, 1)
    increments = (
        np.where(np.arange(count) > stop, after, rng.uniform(5, 9, count)) * error
    )
    return np.arange(first, first + count), increments.cumsum().round(2), error.round(2)


def generate_peak_cases(rng: Rng) -> Iterator[Any]:
    for stop in rng.permutation(5).tolist():
        yield sample_gap_curve(rng, stop, 6, -0.5)
    # Negative gaps; only one k meets the rule, by a fall of many standard errors.
    for gap in [-2, -5, -4, -3], [-5, -3, -4, -1]:
        yield np.arange(1, 5), np.array(gap) - rng.integers(4) / 4, np.full(4, 0.125)


def generate_plateau_cases(rng: Rng) -> Iterator[Any]:
    yield from (
        sample_gap_curve(rng, stop, stop + 3, 0.6)
        for stop in rng.permutation(5).tolist()
    )
    # An increase of exactly one standard error, in numbers that are exact in binary.
    gap = rng.integers(4) + np.array([0, 2, 2.25, 2.25])
    yield np.arange(1, 5), gap, np.array([0.125, 0.125, 0.25, 0.25])
    # A small fall, a large one and then the maximum, so that different rules disagree.
    gap = rng.integers(4) + np.array([0, 1, 1.05, 1.15, 1.1, 0.5, 2, 1.95])
    yield np.arange(1, 9), gap, np.full(8, 0.125)
    # An increase just above the standard error, then equal gaps with an error of 0.
    gap = rng.integers(4) + np.array([0, 0.25 + 2**-20, 1, 1, 3])
    yield np.arange(1, 6), gap, np.array([0.25, 0.25, 0.25, 0, 0.25])


def generate_shifted_range_cases(rng: Rng) -> Iterator[Any]:
    """Yield ranges of k that start above 1; in the first two, no k meets the rule."""
    # Every k exceeds `count`, so that a result cannot be both a k and a length.
    for stop, count in (2, 3), (5, 6), (0, 4), (2, 5), (10, 12), (0, 1):
        yield sample_gap_curve(rng, stop, count, 0.6, count + int(rng.integers(1, 5)))


def select_k_or_count(ks: Any, gap: Any, error: Any) -> int:
    """The starter code with its loop fixed, but not its last line."""
    k = select_k(ks, gap, error)
    return len(ks) if k == ks[-1] else k


def draw_selected_k(trial: Trial) -> list[Any]:
    ks, gap, error = trial.args
    xy, bar = np.column_stack([ks, gap]), np.column_stack([0 * ks, error])
    marks = [
        Curve(xy, color=INK),
        Dots(xy, color=INK, size=0.6),
        Segments(xy - bar, xy + bar, color=INK),
        Rule(x=trial.expected, color=0, label=_("Expected")),
        Rule(x=as_number(trial.result), label=_("Yours")),
    ]
    return [Panel(marks, xlabel="k", ylabel=_("Gap"), xticks="whole")]


def select_by_rule(rule: Callable[..., Any], ks: Any, gap: Any, error: Any) -> int:
    """Return the first k for which `rule(gap, next_gap, next_error)` holds, or the last."""
    return ks[np.append(rule(gap[:-1], gap[1:], error[1:]), True).argmax()]


def select_last_k(ks: Any, gap: Any, error: Any) -> int:
    passing = ks[:-1][gap[:-1] >= gap[1:] - error[1:]]
    return passing[-1] if passing.size else ks[-1]


def predict_fallback(trial: Trial) -> Any:
    """Predict None, the first k or the last but one, where no k meets the rule."""
    ks = trial.args[0]
    if len(ks) == 1:  # with no pair to compare, a wrong fallback may also raise
        return trial.result
    if trial.expected != ks[-1]:
        return trial.expected
    return select_match(trial, [None, ks[0], ks[-2], len(ks) - 1])


def predict_loop_index(trial: Trial) -> Any:
    ks = trial.args[0]
    index = trial.expected - ks[0]
    return (
        trial.expected
        if trial.expected == ks[-1]
        else select_match(trial, [index, index + 1])
    )


EXERCISE = Exercise(
    "hw02.pick_k",
    "ks, gap, error",
    kind="build",
    section="2.4",
    aspects=[
        Aspect(N_("A clear peak"), generate_peak_cases),
        Aspect(N_("An increase within the standard error"), generate_plateau_cases, 2),
        Aspect(N_("Other ranges of k"), generate_shifted_range_cases),
    ],
    reference=select_k,
    picture=draw_selected_k,
    mistakes=[
        Mistake(
            "as_given",
            N_("both bugs are still there"),
            N_(
                "Compare the test in the loop with the rule, symbol by symbol. Then try "
                "values of k that do not start at 1."
            ),
            lambda ks, gap, error: select_k(
                np.arange(len(ks)) + 1, gap, np.roll(error, 1)
            ),
            planted=True,
        ),
        Mistake(
            "own_error",
            N_("the standard error of the wrong k"),
            N_(
                "The rule tests whether Gap(k + 1) is clearly higher, so it uses the "
                "standard error at k + 1."
            ),
            lambda ks, gap, error: select_k(ks, gap, np.roll(error, 1)),
        ),
        Mistake(
            "position",
            N_("an index in place of k"),
            N_("The values of k need not start at 1. Look the answer up in `ks`."),
            lambda ks, gap, error: select_k(np.arange(len(ks)) + 1, gap, error),
        ),
        Mistake(
            "count",
            N_("a count in place of the last k"),
            N_(
                "Your result is right whenever some k meets the rule. Check the other case."
            ),
            select_k_or_count,
        ),
        Mistake(
            "largest_gap",
            N_("the largest gap"),
            N_(
                "A later gap may be the largest by chance. Stop at the first k whose "
                "gap is within one standard error of the next gap, or above it."
            ),
            lambda ks, gap, error: ks[gap.argmax()],
        ),
        Mistake(
            "next_k",
            N_("the k after the one that meets the rule"),
            N_("The rule compares k with k + 1, and chooses k itself."),
            lambda ks, gap, error: min(select_k(ks, gap, error) + 1, ks[-1]),
        ),
        Mistake(
            "strict",
            N_("a strict comparison"),
            N_("Equality satisfies the rule."),
            partial(select_by_rule, lambda gap, following, s: gap > following - s),
        ),
        Mistake(
            "error_added",
            N_("the standard error added"),
            N_(
                "The rule allows the gap to be a little below the next one, so the "
                "error is subtracted."
            ),
            partial(select_by_rule, lambda gap, following, s: gap >= following + s),
        ),
        Mistake(
            "error_ignored",
            N_("the standard error left out"),
            N_(
                "A rise of less than one standard error may be chance, and must stop "
                "the search too."
            ),
            partial(select_by_rule, lambda gap, following, s: gap >= following),
        ),
        Mistake(
            "last_match",
            N_("the last k that meets the rule"),
            N_("The rule asks for the smallest such k, so stop at the first."),
            select_last_k,
        ),
        Mistake(
            "loop_index",
            N_("an index returned from the loop"),
            N_("The values of k need not start at 1. Look the answer up in `ks`."),
            predicts=predict_loop_index,
        ),
        Mistake(
            "fallback",
            N_("the wrong result when no k meets the rule"),
            N_(
                "Your result is right whenever some k meets the rule. Check the other case."
            ),
            predicts=predict_fallback,
        ),
    ],
    banned=BANNED_LIBRARIES,
)
