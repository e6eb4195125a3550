"""The eps-neighbourhood of one point: a region query."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from tutorlib.checks.compare import results_match
from tutorlib.checks.exercise import Aspect, Exercise, Inputs, Mistake, Trial, Wrong
from tutorlib.checks.pictures import get_incorrect_rows, points
from tutorlib.i18n import N_, _
from tutorlib.numerics.types import Rng
from tutorlib.viz.frames import Panel
from tutorlib.viz.marks import INK, Circles

from ._mistakes import (
    SELF_NOT_COUNTED,
    SQUARED,
    STRICT,
)
from ._shared import (
    BANNED,
    STRICT_FACTOR,
    as_sorted_rows,
    find_neighbors,
    generate_ordinary_cases,
    generate_tie_cases,
    have_same_rows,
)


def add_query_rows(inputs: Inputs) -> Inputs:
    """Return `inputs` with queries for the two rows that have the most neighbours."""

    def generate_queries(rng: Rng) -> Iterator[Any]:
        for X, eps, _min_samples in inputs(rng):  # type: ignore[misc]
            counts = [len(find_neighbors(X, row, eps)) for row in range(len(X))]
            for row in np.argsort(counts, kind="stable")[-2:].tolist():
                yield X, row, eps

    return generate_queries


def generate_ordinary_queries(rng: Rng) -> Iterator[Any]:
    """The last queries are for isolated points: the first row and the last."""
    yield from add_query_rows(generate_ordinary_cases)(rng)
    X = rng.integers(9) + np.array([[-20], [-3], [-2], [-2], [0], [1], [4], [30]])
    yield from ((X, row, 2.5) for row in (2, 0, 7))


def predict_two_columns(trial: Trial) -> Any:
    """With one column this mistake may also raise, so that input is ignored."""
    X, row, eps = trial.args
    return trial.result if X.shape[1] == 1 else find_neighbors(X[:, :2], row, eps)


def judge_neighborhood(trial: Trial) -> None:
    X, row, _eps = trial.args
    actual = as_sorted_rows(trial.result, len(X))
    if rows := sorted(set(actual) ^ set(trial.expected.tolist())):
        if rows[0] in actual:
            message = _(
                "Row {other} is {distance:.4g} from row {row}, so it is too far."
            )
        else:
            message = _("Row {other} is {distance:.4g} from row {row}, but is missing.")
        distance = np.linalg.norm(X[rows[0]] - X[row])
        raise Wrong(message.format(other=rows[0], row=row, distance=distance), rows)
    if len(actual) != len(trial.expected):
        raise Wrong(_("A row appears more than once."))


def draw_neighborhood(trial: Trial) -> list[Panel]:
    X, row, eps = trial.args
    panel = points(X, marked=get_incorrect_rows(trial))
    disc = [Circles(X[[row]], eps, color=INK, label="eps")] if X.shape[1] == 2 else []
    return [replace(panel, marks=[*disc, *panel.marks])]


EXERCISE = Exercise(
    "hw05.neighbors",
    "X, row, eps",
    kind="build",
    section="5.1",
    aspects=[
        Aspect(N_("Ordinary data"), generate_ordinary_queries, 2),
        Aspect(N_("Distances of exactly eps"), add_query_rows(generate_tie_cases)),
    ],
    reference=find_neighbors,
    judge=judge_neighborhood,
    same=have_same_rows,
    mistakes=[
        replace(
            STRICT, function=lambda X, i, eps: find_neighbors(X, i, eps * STRICT_FACTOR)
        ),
        replace(
            SELF_NOT_COUNTED,
            title=N_("the point itself is left out"),
            advice=N_("A point is 0 from itself, so it is in its own neighbourhood."),
            function=lambda X, i, eps: np.setdiff1d(find_neighbors(X, i, eps), [i]),
        ),
        replace(SQUARED, function=lambda X, i, eps: find_neighbors(X, i, eps**0.5)),
        Mistake(
            "two_columns",
            N_("only the first two columns used"),
            N_(
                "`X` may have any number of columns, and all of them count in a "
                "distance."
            ),
            predicts=predict_two_columns,
        ),
        Mistake(
            "manhattan",
            N_("Manhattan distance"),
            N_(
                "The distance is Euclidean: square the differences, add them, and take "
                "the square root."
            ),
            lambda X, i, eps: np.flatnonzero(abs(X - X[i]).sum(axis=1) <= eps),
        ),
        Mistake(
            "mask",
            N_("a Boolean mask returned"),
            N_("The mask is right. Convert it to row numbers."),
            lambda X, i, eps: np.isin(range(len(X)), find_neighbors(X, i, eps)),
        ),
        Mistake(
            "coordinates",
            N_("coordinates returned in place of row numbers"),
            N_("The points are right. Return their row numbers, not the rows of `X`."),
            lambda X, i, eps: X[find_neighbors(X, i, eps)],
            same=results_match,
        ),
        Mistake(
            "wrong_axis",
            N_("the index 0 for every neighbour"),
            N_(
                "The count is right. Check whether you take the indices from the first"
                " axis of a 2-D array: `cdist` returns one even for a single point."
            ),
            lambda X, i, eps: 0 * find_neighbors(X, i, eps),
        ),
    ],
    banned=BANNED,
    picture=draw_neighborhood,
)
