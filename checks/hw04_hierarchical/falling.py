"""Construct points on which every merge of centroid linkage is an inversion."""

from itertools import pairwise

import numpy as np
from scipy.spatial.distance import pdist

from tutorlib.algorithms.trees import compute_leaf_order
from tutorlib.checks.compare import as_array
from tutorlib.checks.exercise import Aspect, Exercise, Mistake, Trial, Wrong
from tutorlib.checks.pictures import get_incorrect_rows
from tutorlib.i18n import N_, _
from tutorlib.numerics.types import Matrix, Rng
from tutorlib.viz.frames import Panel

from ._shared import build_tree, draw_merges

MIN_RELATIVE_DECREASE = 0.001
MAX_FEATURES = 100
MAX_MAGNITUDE = 1e100


def generate_larger_sizes(rng: Rng) -> list[tuple[int]]:
    return [(4,), *((int(n),) for n in rng.integers([5, 9], [9, 15])), (14,)]


def build_result_tree(trial: Trial) -> Matrix:
    """Return the centroid-linkage tree of the points that `trial` returned."""
    X = as_array(trial.result, (trial.args[0], None))
    if not 1 <= X.shape[1] <= MAX_FEATURES or abs(X).max() > MAX_MAGNITUDE:
        message = _(
            "Use 1 to {count} features, and values between -{limit} and {limit}."
        )
        raise Wrong(message.format(count=MAX_FEATURES, limit=MAX_MAGNITUDE))
    return build_tree(X, "centroid")


def judge_inversions(trial: Trial) -> None:
    heights = build_result_tree(trial)[:, 2]
    for row, (previous, height) in enumerate(pairwise(heights), 1):
        if not height < (1 - MIN_RELATIVE_DECREASE) * previous:
            message = _(
                "Merge {row} is at height {height:.5g}, after one at {before:.5g}. It must "
                "be lower, by more than one part in a thousand."
            )
            raise Wrong(message.format(row=row, height=height, before=previous), [row])


def is_planar_and_fails_above_three(trial: Trial) -> bool:
    return np.shape(trial.result)[1] == 2 and trial.ok == (trial.args[0] == 3)


def is_collinear(trial: Trial) -> bool:
    X = as_array(trial.result, (trial.args[0], None))
    return bool(np.linalg.matrix_rank(X - X[0]) == 1)


def has_unequal_distances(trial: Trial) -> bool:
    distances = pdist(as_array(trial.result, (trial.args[0], None)))
    return trial.ok or bool(distances.max() > 1.001 * distances.min())


def draw_result_tree(trial: Trial) -> list[Panel]:
    Z, row = build_result_tree(trial), get_incorrect_rows(trial)[0]
    return [draw_merges(Z, compute_leaf_order(Z), row, _("Yours"))]


EXERCISE = Exercise(
    "hw04.falling",
    "n",
    kind="transfer",
    section="4.5",
    aspects=[
        Aspect(N_("Three points"), lambda rng: [(3,)]),
        Aspect(N_("More points"), generate_larger_sizes, 3),
    ],
    judge=judge_inversions,
    mistakes=[
        Mistake(
            "flat",
            N_("points in a plane, which work only for n = 3"),
            N_(
                "Three points work, but the plane has no room for many that are all about "
                "equally far apart. You may use more features."
            ),
            shows=is_planar_and_fails_above_three,
        ),
        Mistake(
            "collinear",
            N_("points on one line"),
            N_(
                "On a line, a centroid is never nearer to a third point than the nearer "
                "of the two merged points was, so there is no inversion. Use more "
                "features."
            ),
            shows=is_collinear,
        ),
        Mistake(
            "unequal_distances",
            N_("points that are not equally far apart"),
            N_(
                "The closest pair merges first, and later merges can be only slightly "
                "lower. Even a small difference, such as noise or one special point, "
                "can prevent that. Ties do no harm."
            ),
            shows=has_unequal_distances,
        ),
    ],
    picture=draw_result_tree,
)
