"""The medoid of a set of points."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist

from tutorlib.checks.compare import as_array
from tutorlib.checks.exercise import Aspect, Exercise, Mistake, Trial, Wrong
from tutorlib.checks.pictures import centers_picture
from tutorlib.checks.predictions import Predictor, select_match
from tutorlib.checks.scaling import generate_rescaled
from tutorlib.i18n import N_, _
from tutorlib.numerics.types import Points, Rng, Vector

from . import _shared as reference
from ._shared import BANNED, get_blocks, sample_points


def sum_manhattan_distances(X: Points) -> Vector:
    return cdist(X, X, "cityblock").sum(axis=1)


def measure_from_median(X: Points) -> Vector:
    return cdist([np.median(X, axis=0)], X)[0]


def select_lowest(X: Points, scores: Vector) -> Points:
    """Return the rows of `X` that tie for the lowest of `scores`."""
    return X[np.isclose(scores, scores.min())]


def sample_distinguishing_points(rng: Rng) -> Points:
    """Return points whose medoid, Manhattan medoid and row nearest the median differ."""
    while True:
        X = sample_points(rng, 6, 4)
        totals = np.sort(cdist(X, X).sum(axis=1))
        others = np.vstack(
            [
                select_lowest(X, measure(X))
                for measure in (sum_manhattan_distances, measure_from_median)
            ]
        )
        are_distinct = len(np.unique(others, axis=0)) == len(others)
        if are_distinct and cdist(others, X).sum(axis=1).min() > totals[0] + 0.01:
            return X


def generate_outlier_cases(rng: Rng) -> Iterator[Any]:
    """Yield sets with an outlier, so that the point nearest the mean is not the medoid."""
    yield (rng.permutation([1, 2, 3, 4, 100])[:, None] + rng.integers(20),)
    for n, d in (7, 2), (15, 2), (30, 2), (140, 3), (25, 6):
        yield (
            rng.permutation(np.vstack([sample_points(rng, n - 1, d), np.full(d, 40)])),
        )
    X = sample_distinguishing_points(rng)
    yield (X,)
    yield from generate_rescaled(X)
    order = cdist(X, X).sum(axis=1).argsort()
    yield from ((X[order],), (X[order[::-1]],))  # the medoid is first, then last


def generate_tie(rng: Rng) -> Iterator[Any]:
    yield (sample_points(rng, 8, 1),)
    yield (sample_points(rng, 1),)
    # The medoid is the repeated point only if each of its duplicates counts.
    yield (rng.permutation([0, 0, 0, 0, 5, 6, 7])[:, None] + rng.integers(9),)
    X = rng.choice(20, (2, 2), replace=False)
    yield from ((X,), (X[[0, 0, 0]],))


def judge_medoid(trial: Trial) -> None:
    (X,) = trial.args
    distances = cdist([as_array(trial.result, X.shape[1:])], X)[0]
    if distances.min() > 1e-5:
        raise Wrong(_("The result is not one of the points."))
    min_total = cdist(X, X).sum(axis=1).min()
    if distances.sum() > min_total * (1 + 1e-6):
        message = _(
            "Its total distance is {yours:.5g}, but another point's is {least:.5g}."
        )
        raise Wrong(message.format(yours=distances.sum(), least=min_total))


def predict_index(trial: Trial) -> Any:
    totals = cdist(trial.args[0], trial.args[0]).sum(axis=1)
    return select_match(trial, np.flatnonzero(np.isclose(totals, totals.min())))


def predict_point(measure: Callable[[Points], Vector]) -> Predictor:
    """Predict any row of X with the lowest `measure(X)`."""
    return lambda t: select_match(t, select_lowest(t.args[0], measure(t.args[0])))


EXERCISE = Exercise(
    "hw01.medoid",
    "X",
    kind="build",
    section="1.9",
    aspects=[
        Aspect(N_("Data with an outlier"), generate_outlier_cases, 3),
        Aspect(N_("Ties"), generate_tie),
    ],
    reference=reference.medoid,
    judge=judge_medoid,
    mistakes=[
        Mistake(
            "median",
            N_("the median taken for the medoid"),
            N_(
                "The median is found feature by feature, and need not be a data point. "
                "Add up each point's distances, and choose the least total."
            ),
            lambda X: np.median(X, axis=0),
        ),
        Mistake(
            "nearest_the_mean",
            N_("the point nearest the mean"),
            N_(
                "That point has the least sum of squared distances, so an outlier affects "
                "it: of 1, 2, 3, 4, 100 it is 4. The medoid, 3, has the least sum of "
                "plain distances."
            ),
            lambda X: X[reference.nearest([X.mean(axis=0)], X)[0]],
        ),
        Mistake(
            "row_number",
            N_("an index in place of a point"),
            N_("This exercise asks for the row itself, `X[best]`."),
            predicts=predict_index,
        ),
        Mistake(
            "mean",
            N_("the mean taken for the medoid"),
            N_(
                "The medoid is one of the points. Add up each point's distances, and "
                "choose the least total."
            ),
            lambda X: X.mean(axis=0),
        ),
        Mistake(
            "largest_total",
            N_("the largest total distance"),
            N_("That is the most remote point. The medoid has the smallest total."),
            predicts=predict_point(lambda X: -cdist(X, X).sum(axis=1)),
        ),
        Mistake(
            "minimax",
            N_("the smallest maximum distance"),
            N_("One outlier decides that. Add up each point's distances instead."),
            predicts=predict_point(lambda X: cdist(X, X).max(axis=1)),
        ),
        Mistake(
            "manhattan",
            N_("Manhattan distance"),
            N_("Distances are Euclidean in this homework."),
            predicts=predict_point(sum_manhattan_distances),
        ),
        Mistake(
            "nearest_the_median",
            N_("the point nearest the median"),
            N_(
                "That is often close to the medoid, but not always it. Add up each "
                "point's distances, and choose the least total."
            ),
            predicts=predict_point(measure_from_median),
        ),
        Mistake(
            "last_row",
            N_("the last row for every input"),
            N_(
                "Check that each total includes the earlier rows too, and that you "
                "update the smallest total so far."
            ),
            lambda X: X[-1],
        ),
    ],
    banned=BANNED,
    blocks=get_blocks(before="medoid"),
    picture=lambda t: centers_picture(t.args[0], [t.expected], [t.result]),
)
