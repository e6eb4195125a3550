"""The known mistakes of `dbscan`."""

from dataclasses import replace
from functools import partial

import numpy as np

from tutorlib.checks.exercise import (
    Mistake,
)
from tutorlib.i18n import N_

from ._dbscan_predictions import (
    cluster_recursively,
    drop_small_clusters,
    leaves_border_as_noise,
    omits_small_clusters,
    predict_no_expansion,
    predict_noise_clusters,
    predict_number_per_level,
    predict_run,
    predict_shared_noise_label,
)
from ._mistakes import (
    BORDER_LEFT_AS_NOISE,
    BORDER_SPREADS,
    SELF_NOT_COUNTED,
    SQUARED,
    STRICT,
    expand_border_points,
    is_same_run,
    leave_borders_as_noise,
)
from ._shared import (
    STRICT_FACTOR,
    compute_labels,
)

MISTAKES = [
    replace(
        STRICT,
        predicts=partial(
            predict_run, transform=lambda eps, m: (eps * STRICT_FACTOR, m)
        ),
        same=is_same_run,
    ),
    replace(
        SELF_NOT_COUNTED,
        predicts=partial(predict_run, transform=lambda eps, m: (eps, m + 1)),
        same=is_same_run,
    ),
    replace(
        SQUARED,
        predicts=partial(predict_run, transform=lambda eps, m: (eps**0.5, m)),
        same=is_same_run,
    ),
    replace(
        BORDER_LEFT_AS_NOISE,
        predicts=(
            lambda trial: leave_borders_as_noise(predict_run(trial), False),
            lambda trial: leave_borders_as_noise(predict_run(trial), True),
        ),
        same=is_same_run,
    ),
    Mistake(
        "some_borders_missing",
        N_("some border points labelled as noise"),
        N_(
            "Check that a cluster labels every point within eps of one of its core "
            "points, even a point that was visited before and found not to be core."
        ),
        shows=leaves_border_as_noise,
    ),
    replace(
        BORDER_SPREADS,
        predicts=lambda trial: expand_border_points(predict_run(trial)),
        same=is_same_run,
    ),
    Mistake(
        "size_for_density",
        N_("min_samples used as a cluster size"),
        N_(
            "You link all points within eps, and keep the large groups. But "
            "`min_samples` is a test on each point's own neighbourhood."
        ),
        predicts=lambda trial: drop_small_clusters(
            compute_labels(trial.args[0], trial.args[1], 1), trial.args[2]
        ),
    ),
    Mistake(
        "small_dropped",
        N_("clusters smaller than `min_samples` dropped"),
        N_(
            "Every core point is in a cluster. If others took its border points, "
            "that cluster may have fewer than `min_samples` members."
        ),
        predicts=lambda trial: drop_small_clusters(trial.expected, trial.args[2]),
    ),
    Mistake(
        "small_missing",
        N_("small clusters missing from the result"),
        N_(
            "Check that every core point ends in a cluster. If others took its border "
            "points, that cluster may have fewer than `min_samples` members."
        ),
        shows=omits_small_clusters,
    ),
    Mistake(
        "any_start",
        N_("clusters started from points that are not core"),
        N_(
            "Test that a row is core before you start a cluster from it. Otherwise "
            "it stays −1, unless a cluster reaches it later."
        ),
        predicts=(
            partial(predict_noise_clusters, includes_early=False),
            partial(predict_noise_clusters, includes_early=True),
        ),
        same=is_same_run,
    ),
    Mistake(
        "noise_label",
        N_("noise given a label other than −1"),
        N_("The clusters are right. Start with every label at −1."),
        predicts=predict_shared_noise_label,
        same=is_same_run,
    ),
    Mistake(
        "one_number",
        N_("the same number given to every cluster"),
        N_("Take a new cluster number each time that you start from a core point."),
        predicts=lambda trial: np.minimum(trial.expected, 0),
    ),
    Mistake(
        "number_per_level",
        N_("a new cluster number for each level"),
        N_(
            "All the levels of one search are one cluster. Change the number after "
            "the search has ended."
        ),
        predicts=predict_number_per_level,
    ),
    Mistake(
        "no_expansion",
        N_("clusters that stop at the neighbours of their first point"),
        N_(
            "Each core point that joins a cluster adds its own neighbours too. "
            "Continue until no new point is reached."
        ),
        predicts=(
            partial(predict_no_expansion, overwrites=False),
            partial(predict_no_expansion, overwrites=True),
        ),
    ),
    Mistake(
        "recursion",
        N_("recursion on a long chain"),
        N_(
            "Python limits the depth of recursion. Keep a queue of the points to "
            "expand, and process it in a `while` loop."
        ),
        cluster_recursively,
    ),
]
