"""The known mistakes of `weighted_kmeans`, predicted from each trial's truth."""

from collections.abc import Callable, Iterable, Iterator
from itertools import product
from typing import Any

import numpy as np

from tutorlib.checks.compare import results_match
from tutorlib.checks.exercise import Mistake, Trial
from tutorlib.checks.predictions import Predictor, select_match
from tutorlib.i18n import N_
from tutorlib.numerics.types import Labels, Points, Vector

from . import _shared as reference
from ._history import iterate_in_input_type
from ._shared import MUTATES_INPUT
from ._weighted_truth import compute_truth


def has_expected_centers(trial: Trial) -> bool:
    return results_match(trial.result[0], trial.truth[0])


def predict_error(compute: Callable[[Vector, Vector], float]) -> Predictor:
    """Predict the correct centres and labels, and `compute(weights, squared_distances)`."""

    def predict(trial: Trial) -> Any:
        (X, weights, *_rest), (centers, labels, _error) = trial.args, trial.truth
        return centers, labels, compute(weights, reference.compute_errors(X, centers))

    return predict


def predict_first_update(update: Callable[..., Iterable[Points]]) -> Predictor:
    """Where `max_iter` is 1, predict any centres of `update(X, weights, labels, centers)`."""

    def predict(trial: Trial) -> Any:
        X, weights, centers, max_iter = trial.args
        if max_iter > 1:
            return trial.result
        candidates = update(X, weights, reference.nearest(X, centers), centers)
        return select_match(trial, candidates, lambda a, b: results_match(a[0], b))

    return predict


def generate_unnormalized_centers(
    X: Points, weights: Vector, labels: Labels, centers: Points
) -> Iterator[Points]:
    """Yield weighted sums, divided by a cluster's size, by 1 or by the total weight."""
    means = reference.means(X * weights[:, None], labels, centers)
    sums = means * np.bincount(labels)[:, None]
    yield from (means, sums, sums / weights.sum())


def predict_stale_labels(trial: Trial) -> Any:
    """Predict the labels, the error or both from before the last update."""
    X, weights, start, max_iter = trial.args
    if max_iter > 1:
        return trial.truth
    centers, labels, error = trial.truth
    stale = reference.nearest(X, start)
    errors = (
        weights @ ((X - each[stale]) ** 2).sum(axis=1) for each in (centers, start)
    )
    return select_match(trial, product([centers], [stale, labels], [error, *errors]))


def predict_iteration_count(*counts: Callable[[int], int]) -> Predictor:
    """For integer weights, predict the centres after any `count(max_iter)` updates."""

    def predict(trial: Trial) -> Any:
        X, weights, start, max_iter = trial.args
        if weights.dtype.kind != "i":
            return trial.result
        rows = X.repeat(weights, axis=0)
        runs = (compute_truth(X, rows, start, count(max_iter)) for count in counts)
        return select_match(trial, runs, lambda a, b: results_match(a[0], b[0]))

    return predict


def predict_truncated_centers(trial: Trial) -> Any:
    X, weights, centers, max_iter = trial.args
    if X.dtype.kind != "i":
        return trial.truth
    if weights.dtype.kind != "i":
        return trial.result
    rows = X.repeat(weights, axis=0)
    run = iterate_in_input_type(rows, centers, max_iter)
    return compute_truth(X, rows, run[-1], 0)


MISTAKES = [
    MUTATES_INPUT,
    Mistake(
        "plain_means",
        N_("the centres of unweighted K-Means"),
        N_("A heavy point must pull its centre harder, as several copies of it would."),
        predicts=lambda t: (reference.lloyd(t.args[0], *t.args[2:])[-1], *t.result[1:]),
    ),
    Mistake(
        "plain_error",
        N_("the unweighted SSE"),
        N_("Each squared distance needs its weight too."),
        predicts=predict_error(lambda weights, errors: errors.sum()),
    ),
    Mistake(
        "earlier_centers",
        N_("labels or an error from before the last update"),
        N_(
            "The last update can move the centres. Check that you assign the points "
            "once more after the loop, and measure after that."
        ),
        predicts=predict_stale_labels,
        section="1.3",
    ),
    Mistake(
        "wrong_divisor",
        N_("a weighted sum that is not divided by its cluster's total weight"),
        N_(
            "Doubling every weight must not move a centre. Think of a weight as a"
            " number of copies: how many points does the cluster then have?"
        ),
        predicts=predict_first_update(generate_unnormalized_centers),
    ),
    Mistake(
        "one_update",
        N_("only the first iteration takes effect"),
        N_(
            "Check that each iteration assigns the points to the latest centres, "
            "and that no `return` or `break` always runs. Also, `old = centers` "
            "makes no copy, so the two can always compare equal."
        ),
        predicts=predict_iteration_count(lambda max_iter: 1),
    ),
    Mistake(
        "too_few_moves",
        N_("one update fewer than `max_iter`"),
        N_("Loop over `range(max_iter)`, with one update in each iteration."),
        predicts=predict_iteration_count(lambda max_iter: max_iter - 1),
    ),
    Mistake(
        "too_many_moves",
        N_("more than `max_iter` updates"),
        N_("Loop over `range(max_iter)`, with one update in each iteration."),
        predicts=predict_iteration_count(
            lambda max_iter: max_iter + 1, lambda max_iter: 100
        ),
    ),
    Mistake(
        "integer_centers",
        N_("centres stored in an integer array"),
        N_(
            "A copy of an integer array is an integer array, which stores 2.5 as "
            "2. Start from `centers.astype(float)`."
        ),
        predicts=predict_truncated_centers,
    ),
    Mistake(
        "squared_weights",
        N_("weights squared in the error"),
        N_("Square the distance first, and then multiply it by the weight."),
        predicts=predict_error(lambda weights, errors: weights**2 @ errors),
    ),
    Mistake(
        "unsquared",
        N_("distances not squared"),
        N_("The weighted SSE multiplies each weight by a squared distance."),
        predicts=predict_error(lambda weights, errors: weights @ np.sqrt(errors)),
    ),
    Mistake(
        "mean_error",
        N_("a mean in place of a sum"),
        N_("The weighted SSE is a sum. Do not divide it by the total weight."),
        predicts=predict_error(
            lambda weights, errors: np.average(errors, weights=weights)
        ),
    ),
    Mistake(
        "repeated_rows",
        N_("results that are right only for integer weights"),
        N_(
            "Check whether you repeat rows or round the weights. A weight such as 0.4 "
            "must go into the formula."
        ),
        shows=lambda trial: trial.ok == (trial.args[1].dtype.kind == "i"),
    ),
]
