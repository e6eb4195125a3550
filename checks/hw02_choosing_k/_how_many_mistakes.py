"""The known mistakes of `how_many`."""

from functools import partial
from typing import Any

import numpy as np

from tutorlib.checks.compare import as_number
from tutorlib.checks.exercise import Mistake, Trial
from tutorlib.checks.predictions import select_match
from tutorlib.i18n import N_

from ._kmeans import fit_kmeans
from ._shared import compute_silhouettes

MAX_K = 6  # clusters
SILHOUETTE_TOLERANCE = 0.045  # between local minima of K-Means on data without clusters


def is_narrow_box(trial: Trial) -> bool:
    ranges = np.ptp(trial.args[0], axis=0)
    return bool(trial.truth == 1 and ranges.max() > 10 * ranges.min())


def predict_offset(offset: int, trial: Trial) -> Any:
    """Predict the count plus `offset` for data with clusters."""
    return trial.truth + offset if trial.truth > 1 else trial.result


def predict_best_silhouette(trial: Trial) -> Any:
    """Predict the k from 2 to `MAX_K` with the highest silhouette, clusters or not."""
    if trial.truth > 1:
        return trial.truth
    X, ks = trial.args[0], np.arange(2, MAX_K + 1)
    select_match(trial, ks)  # rules out most answers before any clustering
    labelings = (fit_kmeans(X, k, run_count=8) for k in ks.tolist())
    scores = np.array([compute_silhouettes(X, labels).mean() for labels in labelings])
    return select_match(trial, ks[scores > scores.max() - SILHOUETTE_TOLERANCE])


def predict_threshold(box_count: int, close_count: int, trial: Trial) -> Any:
    """Predict `box_count` for the narrow box, and `close_count` for the closest groups."""
    if is_narrow_box(trial):
        return box_count
    return (
        close_count if (trial.truth, trial.args[0].shape[1]) == (4, 6) else trial.truth
    )


MISTAKES = [
    Mistake(
        "least_sse",
        N_("the largest k for every data set"),
        N_(
            "Check whether your score always improves with k. The SSE does, whether "
            "the added cluster is real or not, so its lowest value says nothing."
        ),
        predicts=lambda trial: MAX_K,
        section="2.1",
    ),
    Mistake(
        "always_one",
        N_("1 for every data set"),
        N_(
            "Check that a larger k can be returned at all. If you test for clusters, "
            "print both sides of the comparison for some blobs, and check its "
            "direction and its margin."
        ),
        predicts=lambda trial: 1,
    ),
    Mistake(
        "offset",
        N_("a count that is off by a constant"),
        N_(
            "Check how you convert your best score to k. An index, such as that from "
            "`argmax`, starts at 0, whichever k the first score belongs to."
        ),
        predicts=tuple(partial(predict_offset, offset) for offset in (-2, -1, 1)),
    ),
    Mistake(
        "five_at_most",
        N_("five clusters where there are six"),
        N_(
            "Check that 6 can be chosen. `range(2, 6)` stops at 5, and a rule "
            "that compares k with k + 1 needs a score for 7."
        ),
        predicts=lambda trial: min(trial.truth, MAX_K - 1),
    ),
    Mistake(
        "shape_ignored",
        N_("a long, narrow box split in two"),
        N_(
            "Its halves have a silhouette of about 0.6 with no gap between them. Check"
            " that you compare with references drawn in the data's own bounding box, "
            "not with a fixed threshold or references of another shape."
        ),
        predicts=(partial(predict_threshold, 2, 4), partial(predict_threshold, 2, 1)),
    ),
    Mistake(
        "silhouette_alone",
        N_("the k with the best silhouette, even without clusters"),
        N_(
            "Some k from 2 to 6 always scores best, even on noise. Test whether "
            "that score is clearly better than on uniform references, and return "
            "1 if it is not."
        ),
        predicts=predict_best_silhouette,
    ),
    Mistake(
        "too_strict",
        N_("1 for four groups in six dimensions"),
        N_(
            "Check whether your test for clusters is too strict. With more features, "
            "clear groups have a lower silhouette, which a fixed threshold or a large "
            "margin can reject."
        ),
        predicts=partial(predict_threshold, 1, 1),
    ),
    Mistake(
        "never_one",
        N_("clusters found in noise"),
        N_(
            "You count real clusters correctly. Check that your rule can return 1, "
            "which the silhouette alone cannot: compare your best k with uniform "
            "reference data."
        ),
        shows=lambda trial: trial.ok == (trial.truth > 1),
    ),
    Mistake(
        "some_noise",
        N_("clusters found in some of the data sets that have none"),
        N_(
            "You count real clusters correctly. Data without clusters often beats"
            " its references by chance, so check that you require a clear margin,"
            " and that the references have the shape of the data."
        ),
        shows=lambda trial: (
            trial.ok or (trial.truth == 1 and as_number(trial.result) > 1)
        ),
    ),
    Mistake(
        "missed",
        N_("1 for some data sets that have clusters"),
        N_(
            "Check whether your test for clusters is too strict. With more features, "
            "clear groups have a lower silhouette, which a fixed threshold or a large "
            "margin can reject."
        ),
        shows=lambda trial: trial.ok or as_number(trial.result) == 1,
    ),
]
