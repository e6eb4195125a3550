"""A decision stump for one cluster. The judge knows only the fewest errors."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from tutorlib.checks.compare import as_indices, as_number, as_parts
from tutorlib.checks.exercise import Aspect, Exercise, Mistake, Trial, Wrong
from tutorlib.checks.predictions import Predictor
from tutorlib.i18n import N_, _
from tutorlib.viz.frames import Panel
from tutorlib.viz.marks import Dots, Rule

from . import _stump_searches as searches
from ._stump_inputs import generate_exact_rule_cases, generate_noisy_rule_cases


def parse_rule(trial: Trial) -> searches.Stump:
    column, threshold, above = as_parts(trial.result, "column, threshold, above")
    if not isinstance(above, int) or above not in (0, 1):
        raise Wrong(_("`above` should be True or False."))
    (column,) = as_indices([column], trial.args[0].shape[1], 1)
    return searches.Stump(column, as_number(threshold), bool(above))


def judge_error_count(trial: Trial) -> None:
    fewest = int(searches.bound_errors(*trial.args))
    if (rows := parse_rule(trial).find_errors(*trial.args)).sum() > fewest:
        message = _(
            "Rows that your rule gets wrong: {count}. Another rule gets {best} wrong."
        )
        raise Wrong(
            message.format(count=rows.sum(), best=fewest),
            np.flatnonzero(rows),
        )


def draw_rule(trial: Trial) -> list[Panel]:
    (X, members), (column, threshold, _above) = trial.args, parse_rule(trial)
    xy = np.column_stack([X[:, column], np.arange(len(X))])
    names = {0: _("Member"), 1: _("Not a member")}
    marks = [Dots(xy, color=1 - members, names=names), Rule(x=threshold)]
    xlabel = _("Your column, {column}").format(column=column)
    return [Panel(marks, xlabel=xlabel, ylabel=_("Row"), yticks="whole")]


def predict_any_optimum(*variants: Callable[..., Any]) -> tuple[Any, ...]:
    """Return predictions that accept any rule which an incorrect search can return.

    Rules tie, so each of `variants` tests a rule, with the arguments `X, members, rule`.
    """

    def predict(is_optimum: Callable[..., Any], trial: Trial) -> Any:
        return trial.result if is_optimum(*trial.args, parse_rule(trial)) else None

    return tuple(partial(predict, variant) for variant in variants)


def avoids_errors_among(is_member: bool, trial: Trial) -> bool:
    """Whether the rule is correct on every row whose membership is `is_member`."""
    X, members = trial.args
    return not parse_rule(trial).find_errors(X, members)[members == is_member].any()


def ignore_extreme(predicts: Predictor) -> Predictor:
    """Return `predicts` for the inputs on which no grid's end is a good threshold."""
    return lambda trial: trial.result if trial.truth.is_extreme else predicts(trial)


EXERCISE = Exercise(
    "hw07.best_rule",
    "X, members",
    kind="transfer",
    section="7.7",
    aspects=[
        Aspect(
            N_("Members above a threshold"), partial(generate_exact_rule_cases, True)
        ),
        Aspect(
            N_("Members below a threshold"), partial(generate_exact_rule_cases, False)
        ),
        Aspect(N_("Rules with exceptions"), generate_noisy_rule_cases, 2),
    ],
    judge=judge_error_count,
    mistakes=[
        Mistake(
            "always_above",
            N_("only `above=True` is tried"),
            N_("A cluster may be the rows with small values. Try `above=False` too."),
            predicts=predict_any_optimum(partial(searches.is_best_in_direction, True)),
        ),
        Mistake(
            "at_threshold",
            N_("a row at the threshold is counted on the wrong side"),
            N_(
                "Above means `>`, and its opposite is `<=`. Count the errors with "
                "exactly these comparisons."
            ),
            predicts=predict_any_optimum(*searches.OTHER_COMPARISONS),
        ),
        Mistake(
            "inverted",
            N_("the opposite of the best rule"),
            N_(
                "Your rule picks the rows that it should leave. Check the meaning of "
                "`above`, and that you minimise the errors."
            ),
            predicts=predict_any_optimum(searches.is_inverted),
        ),
        Mistake(
            "one_column",
            N_("only the first or the last column decides"),
            N_(
                "Check that you keep one best rule across all the columns, and "
                "neither reset it nor return inside the loop."
            ),
            predicts=predict_any_optimum(
                partial(searches.is_best_in_column, 0),
                partial(searches.is_best_in_column, -1),
            ),
        ),
        Mistake(
            "one_threshold",
            N_("one threshold per column, from a mean or a median"),
            N_(
                "No average is sure to give the fewest errors. Try every threshold "
                "that changes the picked rows."
            ),
            predicts=predict_any_optimum(*searches.AVERAGE_THRESHOLDS),
        ),
        Mistake(
            "grid",
            N_("thresholds from a fixed grid"),
            N_(
                "A grid can step over the best threshold. Take the candidates from "
                "the values in the column."
            ),
            predicts=tuple(
                map(ignore_extreme, predict_any_optimum(*searches.GRID_THRESHOLDS))
            ),
        ),
        Mistake(
            "one_error_kind",
            N_("rules that make only one kind of error"),
            N_(
                "Check that you count both the members that are not picked and the "
                "picked rows that are not members. Check also that you update the "
                "lowest count together with the best rule."
            ),
            shows=(
                partial(avoids_errors_among, True),
                partial(avoids_errors_among, False),
            ),
        ),
    ],
    banned=["sklearn.tree", "sklearn.ensemble"],
    picture=draw_rule,
)
