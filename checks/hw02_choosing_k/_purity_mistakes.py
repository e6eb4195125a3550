"""The known mistakes of `purity`, predicted from each trial's truth."""

from typing import Any

import numpy as np
lazy from scipy.optimize import linear_sum_assignment

from tutorlib.checks.exercise import Mistake, Trial
from tutorlib.i18n import N_


def predict_inverse_purity(trial: Trial) -> float:
    """Predict the purity with classes and clusters swapped."""
    truth, found = trial.args
    return sum(np.bincount(found[truth == c]).max() for c in set(truth)) / len(truth)


def predict_one_to_one(trial: Trial) -> float:
    counts = np.zeros([labels.max() + 1 for labels in trial.args])
    np.add.at(counts, trial.args, 1)
    return counts[linear_sum_assignment(counts, maximize=True)].sum() / counts.sum()


def predict_consecutive_labels(trial: Trial) -> Any:
    """Predict the sum over labels below the cluster count."""
    labels = trial.truth.labels
    return trial.truth.compute_share(labels < len(labels))


MISTAKES = [
    Mistake(
        "matching_numbers",
        N_("label numbers compared directly"),
        N_(
            "Cluster 0 need not be class 0. Match each cluster with its majority class."
        ),
        lambda truth, found: (truth == found).mean(),
    ),
    Mistake(
        "by_class",
        N_("the purity of the classes with respect to the clusters"),
        N_("Loop over the clusters, and find the majority class of each."),
        predicts=predict_inverse_purity,
    ),
    Mistake(
        "count",
        N_("a count in place of a proportion"),
        N_("Divide by the number of points."),
        predicts=lambda trial: trial.truth.majority_sizes.sum(),
    ),
    Mistake(
        "unweighted",
        N_("the mean of the clusters' own purities"),
        N_(
            "A small cluster then counts as much as a large one. Purity is a "
            "proportion of all the points."
        ),
        predicts=lambda t: np.mean(t.truth.majority_sizes / t.truth.sizes),
    ),
    Mistake(
        "label_summed",
        N_("the majority class's label added in place of its count"),
        N_(
            "`argmax` says which class is the most frequent, and `max` how "
            "frequent it is."
        ),
        predicts=lambda t: t.truth.majority_labels.sum() / t.truth.sizes.sum(),
    ),
    Mistake(
        "consecutive",
        N_("cluster labels assumed to run from 0"),
        N_("They may be 4 and 7. Loop over the labels that occur, `np.unique(found)`."),
        predicts=predict_consecutive_labels,
    ),
    Mistake(
        "one_cluster",
        N_("the majority of one cluster only"),
        N_("Add up the majorities of all the clusters."),
        predicts=tuple(
            lambda t, f=f: t.truth.compute_share(f(t.truth))
            for f in (
                lambda c: c.labels.argmin(),
                lambda c: c.labels.argmax(),
                lambda c: c.majority_sizes.argmax(),
            )
        ),
    ),
    Mistake(
        "counted_once",
        N_("each cluster counted as one point"),
        N_(
            "Count every point of the majority. `table[rows, columns] += 1` "
            "counts a repeated pair only once, and `np.add.at` counts them all."
        ),
        predicts=lambda t: len(t.truth.labels) / t.truth.sizes.sum(),
    ),
    Mistake(
        "per_cluster",
        N_("a division by the number of clusters"),
        N_("Divide by the number of points."),
        predicts=lambda trial: trial.truth.majority_sizes.mean(),
    ),
    Mistake(
        "one_to_one",
        N_("each class matched with one cluster at most"),
        N_(
            "Several clusters may stand for the same class. Choose for each "
            "cluster independently."
        ),
        predicts=predict_one_to_one,
    ),
    Mistake(
        "not_consecutive",
        N_("results that are wrong only when the labels are not consecutive"),
        N_(
            "Check whether you use a label as an index, or loop over a `range`. "
            "`np.unique` lists the labels that occur."
        ),
        shows=lambda t: t.ok == (t.truth.labels.max() < len(t.truth.labels)),
    ),
]
