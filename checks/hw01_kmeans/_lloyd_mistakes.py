"""The known mistakes of `lloyd`."""

from collections.abc import Callable
from typing import Any

import numpy as np

from tutorlib.checks.compare import results_match
from tutorlib.checks.exercise import Mistake, Trial
from tutorlib.checks.predictions import Predictor, select_match
from tutorlib.i18n import N_
from tutorlib.numerics.types import Points

from ._history import as_history, iterate_in_input_type, run_lloyd
from ._shared import MUTATES_INPUT

ZERO_SHIFT = 1e-9


def predict_early_stop(*tests: Callable[[Points], Any]) -> Predictor:
    """Predict a correct run that ends once a shift of the centres passes one of `tests`."""

    def predict(trial: Trial) -> Any:
        shifts = np.diff(trial.expected, axis=0)
        ends = (np.argmax([*map(test, shifts), True]) for test in tests)
        # The update that passed the test may or may not be in the list.
        runs = (trial.expected[: end + extra] for end in ends for extra in (1, 2))
        return select_match(trial, runs, lambda a, b: results_match(as_history(a), b))

    return predict


def predict_one_iteration(trial: Trial) -> Any:
    if len(trial.expected) == 1:  # converged from the start
        return trial.result
    start, first = trial.expected[:2]
    return select_match(
        trial,
        [
            [start],
            [first],
            [start, first],
            [start, first, first],
            [start, start],
            [first, first],
        ],
    )


def predict_all_iterations(trial: Trial) -> Any:
    return trial.expected + trial.expected[-1:] * (
        trial.args[2] + 1 - len(trial.expected)
    )


MISTAKES = [
    MUTATES_INPUT,
    Mistake(
        "stops_at_once",
        N_("at most one iteration takes effect"),
        N_(
            "Check that each iteration assigns the points to the latest centres, and "
            "that no `return` or `break` always runs. Also, `old = centers` makes no "
            "copy, so the two can always compare equal."
        ),
        predicts=predict_one_iteration,
        section="1.3",
    ),
    Mistake(
        "not_advanced",
        N_("the first update repeated in every iteration"),
        N_(
            "Each iteration must start from the centres that the previous one produced."
        ),
        lambda X, centers, max_iter: (
            [centers] + run_lloyd(X, centers, 1)[1:] * max_iter
        ),
    ),
    Mistake(
        "one_array",
        N_("the final centres in every entry"),
        N_(
            "Check whether the list holds one array many times, which each iteration "
            "overwrites. If so, append a copy, or make a new array in each iteration."
        ),
        predicts=lambda t: select_match(
            t,
            (
                [*t.expected[:n], *[t.expected[-1]] * max(len(t.result) - n, 1)]
                for n in (0, 1)
            ),
        ),
    ),
    Mistake(
        "too_few_moves",
        N_("one update fewer than `max_iter`"),
        N_(
            "The initial centres are not an update, so a run that reaches the limit has "
            "`max_iter + 1` entries."
        ),
        lambda X, centers, max_iter: run_lloyd(X, centers, max_iter - 1),
        section="1.3",
    ),
    Mistake(
        "any_center",
        N_("stopping as soon as any one centre or coordinate is unchanged"),
        N_("The others may still be moving. Stop only when no centre moves."),
        predicts=predict_early_stop(
            lambda shift: (abs(shift) < ZERO_SHIFT).all(axis=1).any(),
            lambda shift: (abs(shift) < ZERO_SHIFT).any(),
        ),
        section="1.3",
    ),
    Mistake(
        "signed_test",
        N_("stopping while the centres still move"),
        N_(
            "Your run ends where a test of signed differences would: -5 is less than "
            "any tolerance, and opposite moves cancel in a sum. Compare "
            "`np.abs(new - old)` with a very small tolerance."
        ),
        predicts=(
            predict_early_stop(lambda shift: shift.max() < ZERO_SHIFT),
            predict_early_stop(lambda shift: shift.min() > -ZERO_SHIFT),
            predict_early_stop(lambda shift: shift.sum() < ZERO_SHIFT),
            predict_early_stop(lambda shift: shift.sum() > -ZERO_SHIFT),
        ),
        section="1.3",
    ),
    Mistake(
        "no_start",
        N_("the initial centres left out"),
        N_("Entry 0 of the list must be the centres before any update."),
        lambda X, centers, max_iter: run_lloyd(X, centers, max_iter)[1:],
    ),
    Mistake(
        "too_many_moves",
        N_("more than `max_iter` updates"),
        N_("Loop over `range(max_iter)`, with one update in each iteration."),
        predicts=lambda t: select_match(
            t,
            (run_lloyd(t.args[0], t.args[1], limit) for limit in (t.args[2] + 1, 100)),
            lambda a, b: results_match(as_history(a), b),
        ),
        section="1.3",
    ),
    Mistake(
        "never_stops",
        N_("no stop at convergence"),
        N_(
            "The run always makes `max_iter` updates. Leave the loop when the new"
            " centres equal those of the iteration before."
        ),
        predicts=predict_all_iterations,
    ),
    Mistake(
        "final_only",
        N_("the final centres in place of the history"),
        N_("Return a list of the centres at the start and after every update."),
        predicts=lambda t: select_match(t, [t.expected[-1]]),
    ),
    Mistake(
        "integer_history",
        N_("centres stored in an integer array"),
        N_(
            "A copy of an integer array stores 2.5 as 2. Keep the array that "
            "`means` returns."
        ),
        iterate_in_input_type,
    ),
    Mistake(
        "loose_tolerance",
        N_("results that are wrong only for data in small units"),
        N_(
            "Check for a tolerance or for rounding. The run must go on until no "
            "centre moves at all."
        ),
        shows=lambda trial: trial.ok or abs(trial.args[0]).max() < 0.1,
    ),
]
