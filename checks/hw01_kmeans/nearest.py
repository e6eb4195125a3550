"""The assignment step of Lloyd's algorithm."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist

from tutorlib.checks.compare import as_indices
from tutorlib.checks.exercise import Aspect, Exercise, Mistake, Trial, Wrong
from tutorlib.checks.pictures import get_incorrect_rows, points
from tutorlib.checks.predictions import select_match
from tutorlib.i18n import N_, _
from tutorlib.numerics.types import Rng
from tutorlib.viz.frames import Panel

from . import _shared as reference
from ._shared import BANNED, generate_points_and_centers, generate_ties, sample_points


def generate_ordinary_cases(rng: Rng) -> Iterator[Any]:
    """Yield first a small case on which the Manhattan distance gives other labels."""
    corner = sample_points(rng, 1, 2)
    yield corner + [[0, 0], [4, 4], [6, 0]], corner + [[3, 3], [5, 0]]
    yield from generate_points_and_centers(rng)


def judge_labels(trial: Trial) -> None:
    """Accept the label of any centre at the minimum distance."""
    X, centers = trial.args
    labels, distances = (
        as_indices(trial.result, len(centers), len(X)),
        cdist(X, centers),
    )
    assigned_distances = distances[np.arange(len(X)), labels]
    max_distances = distances.min(axis=1) * (1 + 1e-6)
    if (rows := np.flatnonzero(assigned_distances > max_distances)).size:
        message = _("Point {row} got centre {label}, but centre {nearer} is nearer.")
        row = rows[0]
        raise Wrong(
            message.format(row=row, label=labels[row], nearer=trial.expected[row]), rows
        )


def draw_assignments(trial: Trial) -> list[Panel]:
    X, centers = trial.args
    return [
        points(X, labels, centers, marked=get_incorrect_rows(trial), title=title)
        for title, labels in [
            (_("Expected"), trial.expected),
            (_("Yours"), trial.result),
        ]
    ]


def predict_stale_minimum(trial: Trial) -> Any:
    """Predict the last centre that is nearer than centre 0, or than infinity."""
    D = cdist(*trial.args)
    labels = ((limit > D) * np.arange(D.shape[1]) for limit in (D[:, :1], np.inf))
    return select_match(trial, (each.max(axis=1) for each in labels))


EXERCISE = Exercise(
    "hw01.nearest",
    "X, centers",
    kind="build",
    section="1.1",
    aspects=[
        Aspect(N_("Ordinary data"), generate_ordinary_cases, 2),
        Aspect(N_("Integers and ties"), generate_ties),
    ],
    reference=reference.nearest,
    judge=judge_labels,
    mistakes=[
        Mistake(
            "wrong_axis",
            N_("a search along the wrong axis"),
            N_(
                "This is each centre's nearest point. With a row for each point, a "
                "point's nearest centre is found along `axis=1`."
            ),
            lambda X, centers: cdist(X, centers).argmin(axis=0),
        ),
        Mistake(
            "distances",
            N_("distances in place of labels"),
            N_("`min` gives the smallest distance, and `argmin` gives its index."),
            lambda X, centers: cdist(X, centers).min(axis=1),
        ),
        Mistake(
            "farthest",
            N_("the farthest centre"),
            N_("The nearest centre has the smallest distance, not the largest."),
            lambda X, centers: cdist(X, centers).argmax(axis=1),
        ),
        Mistake(
            "manhattan",
            N_("Manhattan distance"),
            N_("Add up the squared differences of all the features before any root."),
            lambda X, centers: cdist(X, centers, "cityblock").argmin(axis=1),
        ),
        Mistake(
            "stale_minimum",
            N_("the best distance so far is never updated"),
            N_(
                "When you find a nearer centre, record its distance as well as its "
                "index."
            ),
            predicts=predict_stale_minimum,
        ),
        Mistake(
            "summed_first",
            N_("differences added up before squaring"),
            N_("Differences of opposite sign then cancel. Square each one first."),
            lambda X, centers: abs((X[:, None] - centers).sum(axis=2)).argmin(axis=1),
        ),
        Mistake(
            "two_features",
            N_("only the first two features used"),
            N_("The points may have any number of features. Sum over all of them."),
            lambda X, centers: cdist(X[:, [0, 1]], centers[:, [0, 1]]).argmin(axis=1),
        ),
        Mistake(
            "centers",
            N_("centres in place of labels"),
            N_("Return the row index of each nearest centre, not its coordinates."),
            lambda X, centers: centers[cdist(X, centers).argmin(axis=1)],
        ),
    ],
    banned=BANNED,
    picture=draw_assignments,
)
