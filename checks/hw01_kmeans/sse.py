"""The objective function of K-Means: the sum of squared errors."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist

from tutorlib.checks.exercise import Aspect, Exercise, Mistake, Trial
from tutorlib.checks.pictures import points
from tutorlib.checks.predictions import select_match
from tutorlib.i18n import N_
from tutorlib.numerics.types import Points, Rng

from . import _shared as reference
from ._shared import BANNED, generate_points_and_centers, generate_ties, get_blocks


def generate_cases(rng: Rng) -> Iterator[Any]:
    yield from generate_points_and_centers(rng)
    yield from generate_ties(rng)


def compute_residuals(X: Points, centers: Points) -> Points:
    return X - centers[reference.nearest(X, centers)]


def predict_last_cluster(trial: Trial) -> Any:
    """Predict the error of the last point, or the SSE of the last cluster."""
    labels, errors = (
        reference.nearest(*trial.args),
        reference.compute_errors(*trial.args),
    )
    last_labels = len(trial.args[1]) - 1, labels.max()
    return select_match(
        trial, [errors[-1], *(errors[labels == j].sum() for j in last_labels)]
    )


def compute_updated_sse(X: Points, centers: Points) -> float:
    labels = reference.nearest(X, centers)
    return ((X - reference.means(X, labels, centers)[labels]) ** 2).sum()


EXERCISE = Exercise(
    "hw01.sse",
    "X, centers",
    kind="build",
    section="1.2",
    aspects=[Aspect(N_("Ordinary data"), generate_cases)],
    reference=reference.sse,
    mistakes=[
        Mistake(
            "unsquared",
            N_("distances not squared"),
            N_(
                "This is the sum of the distances. K-Means minimises the sum of their "
                "squares, for which the mean is the best centre."
            ),
            lambda X, centers: np.sqrt(reference.compute_errors(X, centers)).sum(),
        ),
        Mistake(
            "mean",
            N_("a mean in place of a sum"),
            N_("This is the SSE divided by the number of points. Add the errors up."),
            lambda X, centers: reference.compute_errors(X, centers).mean(),
        ),
        Mistake(
            "all_centers",
            N_("every centre counted"),
            N_("A point's error is its squared distance from its nearest centre only."),
            lambda X, centers: cdist(X, centers, "sqeuclidean").sum(),
        ),
        Mistake(
            "squared_total",
            N_("the sum of the distances, squared"),
            N_("Square each distance first, and add afterwards."),
            lambda X, centers: np.sqrt(reference.compute_errors(X, centers)).sum() ** 2,
        ),
        Mistake(
            "root",
            N_("the square root of the SSE"),
            N_("No root is needed. `np.linalg.norm` takes one."),
            lambda X, centers: np.sqrt(reference.sse(X, centers)),
        ),
        Mistake(
            "wrong_axis",
            N_("a search along the wrong axis"),
            N_(
                "This adds one error for each centre. The SSE adds one for each "
                "point, from its nearest centre."
            ),
            lambda X, centers: reference.sse(centers, X),
        ),
        Mistake(
            "summed_first",
            N_("differences added up before squaring"),
            N_("Differences of opposite sign then cancel. Square each one first."),
            predicts=lambda t: select_match(
                t,
                (
                    (compute_residuals(*t.args).sum(axis=axis) ** 2).sum()
                    for axis in (1, None)
                ),
            ),
        ),
        Mistake(
            "not_accumulated",
            N_("only the last term of the sum"),
            N_("Each pass of the loop must add to the total, not replace it."),
            predicts=predict_last_cluster,
        ),
        Mistake(
            "updated_centers",
            N_("errors measured from the cluster means"),
            N_("Measure from the `centers` that are passed in, without updating them."),
            compute_updated_sse,
        ),
    ],
    banned=BANNED,
    blocks=get_blocks(before="sse"),
    picture=lambda t: [points(t.args[0], reference.nearest(*t.args), t.args[1])],
)
