"""The known mistakes of `two_densities`, derived from the true discs."""

from collections.abc import Callable
from typing import Any

import numpy as np

from tutorlib.checks.compare import (
    as_labels,
    match_labels,
)
from tutorlib.checks.exercise import Mistake, Trial
from tutorlib.i18n import N_
from tutorlib.numerics.types import NOISE, Labels, Mask

from ._shared import (
    find_majority_labels,
    has_merged_clusters,
    has_split_cluster,
)

MAX_DIFFERENCE = (
    0.05  # the fraction of labels, such as noise on a rim; less than a disc
)


def read_labels(trial: Trial) -> Labels:
    return as_labels(trial.result, len(trial.truth))


def is_nearly_same_partition(labels: Any, other: Labels) -> bool:
    differs = match_labels(as_labels(labels, len(other)), other) != other
    return bool(differs.mean() <= MAX_DIFFERENCE)


def find_small_discs(trial: Trial) -> Mask:
    """Return whether each disc has the smallest of the radii."""
    X, truth = trial.args[0], trial.truth
    spreads = np.array(
        [X[truth == disc].std(axis=0).max() for disc in np.unique(truth)]
    )
    return spreads < 2 * spreads.min()


def make_prediction(relabel: Callable[[Trial, Mask], Labels]) -> Callable[[Trial], Any]:
    """Predict `relabel(trial, is_small)` for each failed input with two densities."""

    def predict_labels(trial: Trial) -> Any:
        if trial.ok:
            return trial.result
        is_small = find_small_discs(trial)
        labels = trial.truth if is_small.all() else relabel(trial, is_small)
        return [] if np.array_equal(labels, trial.truth) else labels

    return predict_labels


def share_numbers(trial: Trial, is_small: Mask) -> Labels:
    """Merge each large disc with the small disc that has the same label in the result."""
    majorities = find_majority_labels(read_labels(trial), trial.truth)
    small_discs = {majorities[disc][0]: disc for disc in np.flatnonzero(is_small)}
    numbers = np.arange(len(is_small))
    for disc in np.flatnonzero(~is_small):
        numbers[disc] = small_discs.pop(majorities[disc][0], disc)
    return numbers[trial.truth]


def uses_single_eps(trial: Trial) -> bool:
    """Return whether one density is correct, and two are either merged or split."""
    labels, truth = read_labels(trial), trial.truth
    if find_small_discs(trial).all():
        return trial.ok
    return has_merged_clusters(labels, truth) != has_split_cluster(labels, truth)


MISTAKES = [
    Mistake(
        "shared_numbers",
        N_("the same cluster number used for a small disc and a large one"),
        N_(
            "Each run of DBSCAN numbers its clusters from 0. The second run's "
            "numbers must all be above the first run's largest."
        ),
        predicts=make_prediction(share_numbers),
    ),
    Mistake(
        "sparse_as_noise",
        N_("the small discs found, and the large ones left as noise"),
        N_(
            "Those rows need a second run, with an eps from their own k-distances "
            "alone. Check that it happens even for one large disc, and that its "
            "labels reach the result."
        ),
        predicts=make_prediction(
            lambda trial, is_small: np.where(is_small[trial.truth], trial.truth, NOISE)
        ),
    ),
    Mistake(
        "dense_merged",
        N_("all the small discs in one cluster"),
        N_(
            "Check that their eps comes from a quantile so low that it lies in them "
            "even when they are a minority, and that no later step gives them a shared"
            " label."
        ),
        predicts=make_prediction(
            lambda trial, is_small: np.where(is_small[trial.truth], 0, trial.truth)
        ),
    ),
    Mistake(
        "no_second_density",
        N_("an exception only when all the discs have one size"),
        N_(
            "Check the case in which a first run of DBSCAN leaves no noise: a second "
            "run needs enough remaining rows."
        ),
        shows=lambda trial: (
            trial.ok or (trial.outcome == "raised" and find_small_discs(trial).all())
        ),
    ),
    Mistake(
        "one_scale",
        N_("results that are wrong only with two densities"),
        N_(
            "Check that the dense discs and the sparse ones each get an eps of their "
            "own, and that no cluster number is used for both."
        ),
        shows=uses_single_eps,
    ),
]
