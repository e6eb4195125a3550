"""The known mistakes of `gower_table`, predicted from each trial's truth."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from tutorlib.algorithms.distances import manhattan
from tutorlib.checks.exercise import Mistake, Trial
from tutorlib.checks.predictions import Predictor, select_match
from tutorlib.i18n import N_
from tutorlib.numerics.types import Matrix

from ._shared import as_floats


def count_columns(trial: Trial) -> int:
    return sum(table.shape[1] for table in trial.args)


def split_total(trial: Trial) -> tuple[Matrix, Matrix]:
    """Return the total score of the numeric columns, and that of the categorical ones."""
    categories = trial.args[1] - trial.args[1].min(axis=0)
    indicators = np.eye(3)[categories].reshape(len(categories), -1)
    mismatches = categories.shape[1] - indicators @ indicators.T
    return trial.truth * count_columns(trial) - mismatches, mismatches


def combine_totals(combine: Callable[..., Iterable[Matrix]]) -> Predictor:
    """Predict any of `combine(n, m, d, c)`.

    The d numeric columns have the total score n, and the c categorical ones m.
    """

    def predict(trial: Trial) -> Any:
        counts = (table.shape[1] for table in trial.args)
        return select_match(trial, combine(*split_total(trial), *counts))

    return predict


def predict_subtracted_codes(trial: Trial) -> Any:
    codes = as_floats(trial.args[1])
    total = abs(codes[:, None] - codes).sum(axis=2)
    # The codes of every column have range 2.
    totals = (split_total(trial)[0] + each for each in (total, total / 2))
    return select_match(trial, (each / count_columns(trial) for each in totals))


def predict_wrong_scale(trial: Trial) -> Any:
    numbers = as_floats(trial.args[0])
    scales = 1, numbers.std(axis=0), numbers.max(axis=0), np.ptp(numbers)
    tables = (numbers / np.where(scale == 0, 1, abs(scale)) for scale in scales)
    totals = (manhattan(X, X) + split_total(trial)[1] for X in tables)
    return select_match(trial, (each / count_columns(trial) for each in totals))


def predict_signed_differences(trial: Trial) -> Any:
    """Predict the result with the sign of each numeric difference kept."""
    numbers = trial.args[0]
    positions = [np.interp(c, [c.min(), c.max()], [0, 1]) for c in numbers.T]
    signed = np.subtract.outer(sum(positions), sum(positions))
    totals = (split_total(trial)[1] + each for each in (signed, -signed))
    return select_match(trial, (each / count_columns(trial) for each in totals))


def count_constant_columns(trial: Trial) -> int:
    return int((np.ptp(trial.args[0], axis=0) == 0).sum())


def predict_nan(trial: Trial) -> Any:
    if not count_constant_columns(trial):
        return trial.truth
    result = np.full(trial.truth.shape, np.nan)
    return select_match(trial, [result, np.where(np.eye(len(result)), 0, result)])


MISTAKES = [
    Mistake(
        "not_averaged",
        N_("the sum of the scores, not their mean"),
        N_("Divide by the number of columns, of both kinds together."),
        predicts=lambda trial: trial.truth * count_columns(trial),
    ),
    Mistake(
        "codes_subtracted",
        N_("category codes subtracted"),
        N_(
            "Island 2 is no farther from island 0 than island 1 is. Ask only whether "
            "two codes differ."
        ),
        predicts=predict_subtracted_codes,
    ),
    Mistake(
        "constant_column",
        N_("a constant column divided by zero"),
        N_("A constant column has range 0. It should add 0 to every distance."),
        predicts=predict_nan,
        section="0.3",
    ),
    Mistake(
        "constant_not_counted",
        N_("a constant column left out of the mean"),
        N_(
            "It scores 0, but it still counts in the number of columns that you "
            "divide by."
        ),
        predicts=lambda t: t.truth / (1 - count_constant_columns(t) / count_columns(t)),
    ),
    Mistake(
        "matches_counted",
        N_("equal categories scored 1"),
        N_("This is a distance: equal codes score 0, and different codes score 1."),
        predicts=combine_totals(
            lambda n, m, d, c: [G := (n + c - m) / (d + c), G * (1 - np.eye(len(G)))]
        ),
    ),
    Mistake(
        "two_means",
        N_("numbers and categories averaged separately"),
        N_(
            "Every column has the same weight, whatever its kind. Add all the "
            "scores, and divide once by the number of columns."
        ),
        predicts=combine_totals(
            lambda n, m, d, c: [
                total := n / d + m / max(c, 1),
                total / 2,
                n / d + m / c,
            ]
        ),
    ),
    Mistake(
        "one_kind_counted",
        N_("a division by the number of numeric columns only"),
        N_("Divide by the number of columns, of both kinds together."),
        predicts=combine_totals(lambda n, m, d, c: [(n + m) / d]),
    ),
    Mistake(
        "categories_ignored",
        N_("the categories add nothing"),
        N_(
            "Each column of categories adds 1 to the total for a pair whose codes"
            " differ."
        ),
        predicts=combine_totals(lambda n, m, d, c: [n / d, n / (d + c)]),
    ),
    Mistake(
        "one_mismatch",
        N_("one score for all the categories together"),
        N_(
            "Count each column in which the codes differ. `any` merges them, and "
            "so does adding Boolean arrays."
        ),
        predicts=combine_totals(
            lambda n, m, d, c: [
                (n + (m > 0)) / count for count in (d + c, d + min(c, 1))
            ]
        ),
    ),
    Mistake(
        "wrong_scale",
        N_("differences not divided by the range of their own column"),
        N_(
            "Each column has its own range: its largest value minus its smallest."
            " Its largest difference then scores 1."
        ),
        predicts=predict_wrong_scale,
    ),
    Mistake(
        "signed",
        N_("no absolute value"),
        N_(
            "A distance is the same in both directions, and never negative. Take "
            "`np.abs` of each difference."
        ),
        predicts=predict_signed_differences,
    ),
    Mistake(
        "one_triangle",
        N_("only one triangle of the matrix filled"),
        N_("Entry `[j, i]` needs the same distance as `[i, j]`."),
        predicts=lambda t: select_match(t, [np.triu(t.truth), np.tril(t.truth)]),
    ),
]
