"""The known mistakes of `weighted_ward`."""

from functools import partial
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist, pdist

from tutorlib.algorithms.trees import cut_tree
from tutorlib.checks.compare import results_match
from tutorlib.checks.exercise import Mistake, Trial
from tutorlib.i18n import N_
from tutorlib.numerics.types import Points, Vector

from ._shared import build_tree, find_closest_pair, has_duplicates, update_ward


def starts_unweighted(trial: Trial) -> bool:
    return not trial.ok and results_match(trial.result[0], pdist(trial.args[0]).min())


def merge_from_plain_distances(X: Points, weights: Vector) -> list[float]:
    D, sizes, heights = cdist(X, X), weights.astype(float), []
    while len(D) > 1:
        s, t = find_closest_pair(D)
        heights.append(D[s, t])
        D[s] = D[:, s] = update_ward(D[s], D[t], D[s, t], sizes[s], sizes[t], sizes)
        D[s, s], sizes[s] = 0, sizes[s] + sizes[t]
        D, sizes = np.delete(np.delete(D, t, 0), t, 1), np.delete(sizes, t)
    return heights


def predict_heights(trial: Trial, fault: str) -> Any:
    """Merge with `fault`, by plain Ward on repeated rows. Fractional weights are ignored."""
    X, counts = trial.args
    if counts.dtype.kind != "i":
        return trial.result
    centroids, heights = X.astype(X.dtype if fault == "truncated" else float), []
    while len(counts) > 1:
        if fault == "nearest" or has_duplicates(centroids):
            s, t = find_closest_pair(cdist(centroids, centroids))
        else:
            Z = build_tree(centroids.repeat(counts, axis=0), "ward")
            labels = cut_tree(Z, len(counts) - 1)[counts.cumsum() - 1]
            s, t = np.flatnonzero(labels == np.bincount(labels).argmax()).tolist()
        rows = centroids[[s, t]].repeat(counts[[s, t]], axis=0)
        heights.append(build_tree(rows, "ward")[-1, 2])
        centroids[s] = (centroids[[s, t]] if fault == "midpoint" else rows).mean(axis=0)
        counts = np.delete(counts + counts[t] * (np.arange(len(counts)) == s), t)
        centroids = np.delete(centroids, t, axis=0)
    return heights


def predict_truncated_centroids(trial: Trial) -> Any:
    """Truncation must change the heights of integer points, or it is no evidence."""
    if trial.args[0].dtype.kind != "i":
        return trial.truth
    return [] if trial.ok else predict_heights(trial, "truncated")


MISTAKES = [
    Mistake(
        "weights_ignored",
        N_("the weights ignored"),
        N_("These are the plain Ward heights. A point's weight is its size."),
        lambda X, weights: build_tree(X, "ward")[:, 2],
    ),
    Mistake(
        "rise_as_height",
        N_("Ward's heights on another scale"),
        N_(
            "Your heights are the increases in SSE. Report the square root of twice "
            "the increase."
        ),
        predicts=lambda trial: trial.truth**2 / 2,
    ),
    Mistake(
        "squared_heights",
        N_("Ward's heights squared"),
        N_("Your heights are twice the increases in SSE. Take the square root."),
        predicts=lambda trial: trial.truth**2,
    ),
    Mistake(
        "no_factor_two",
        N_("Ward's heights without the factor 2"),
        N_(
            "Report the square root of twice the increase in SSE. Two points of "
            "weight 1 then merge at their distance."
        ),
        predicts=lambda trial: trial.truth / 2**0.5,
    ),
    Mistake(
        "scaled_points",
        N_("the coordinates multiplied by the weights"),
        N_("A weight says how much a point counts. It does not move the point."),
        lambda X, weights: build_tree(X * weights[:, None], "ward")[:, 2],
    ),
    Mistake(
        "plain_start",
        N_("plain distances in the initial matrix"),
        N_(
            "Ward's height equals the distance for two points of weight 1. Other "
            "weights change the increase in SSE from the first merge on."
        ),
        merge_from_plain_distances,
    ),
    Mistake(
        "midpoint",
        N_("the midpoint taken as the merged centroid"),
        N_(
            "The centroid of a merged cluster is nearer to its heavier part. Weight "
            "the two old centroids."
        ),
        predicts=partial(predict_heights, fault="midpoint"),
    ),
    Mistake(
        "integer_centroids",
        N_("centroids truncated to integers"),
        N_(
            "`X` may hold integers, and a copy keeps that type. Store the centroids "
            "as floats."
        ),
        predicts=predict_truncated_centroids,
    ),
    Mistake(
        "nearest_centroids",
        N_("the nearest centroids merged"),
        N_(
            "Merge the pair that increases the SSE least. That depends on the "
            "weights as well as the distance."
        ),
        predicts=partial(predict_heights, fault="nearest"),
    ),
    Mistake(
        "repeated_rows",
        N_("results that are right only for integer weights"),
        N_(
            "Check whether you repeat rows, or keep sizes in an array of integers. A "
            "weight such as 0.4 must go into the formula as a float."
        ),
        shows=lambda trial: trial.ok == (trial.args[1].dtype.kind == "i"),
    ),
    Mistake(
        "unweighted_first_height",
        N_("a first height equal to the unweighted distance"),
        N_(
            "Check that the weights enter the first merge too. In general, Ward's "
            "height differs from the distance unless both points have weight 1."
        ),
        shows=starts_unweighted,
    ),
]
