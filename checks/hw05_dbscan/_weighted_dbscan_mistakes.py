"""The known mistakes of `weighted_dbscan`, from DBSCAN on repeated rows."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from math import ceil
from typing import Any

import numpy as np

from tutorlib.algorithms.dbscan import Finished
from tutorlib.checks.compare import same_partition
from tutorlib.checks.exercise import (
    Mistake,
    Trial,
)
from tutorlib.i18n import N_
from tutorlib.numerics.types import NOISE, Labels, Points

from ._mistakes import (
    BORDER_LEFT_AS_NOISE,
    BORDER_SPREADS,
    STRICT,
    Run,
    expand_border_points,
    leave_borders_as_noise,
)
from ._shared import (
    STRICT_FACTOR,
    compute_labels,
    find_neighbors,
    list_levels,
    run_dbscan,
)


def has_integer_weights(trial: Trial) -> bool:
    return bool(trial.args[1].dtype.kind == "i")


def run_on_repeated_rows(
    X: Points, counts: Labels, eps: float, min_samples: int
) -> Run:
    """Repeat each row of `X` by its count, and return the result for the original rows."""
    result = run_dbscan(X.repeat(counts, axis=0), eps, min_samples)
    last_copies = counts.cumsum() - 1
    return X, eps, Finished(result.labels[last_copies], result.core[last_copies])


def predict_run(trial: Trial, increment: int = 0, eps_factor: float = 1) -> Run:
    """Return the expected run, with `min_samples + increment` and `eps * eps_factor`."""
    (X, _weights, eps, _min_weight), (counts, min_samples) = trial.args, trial.truth
    return run_on_repeated_rows(X, counts, eps * eps_factor, min_samples + increment)


def predict_rounded(trial: Trial, convert: Callable[[Any], Any]) -> Run:
    """Repeat each row `convert(weight)` times, and at least once."""
    X, weights, eps, min_weight = trial.args
    counts = convert(weights).clip(min=1).astype(int)
    return run_on_repeated_rows(X, counts, eps, ceil(min_weight))


def predict_core_test(trial: Trial, total: Callable[[int, Any], int]) -> Run:
    """Test for a core point by `total(its count, its neighbours among repeated rows)`."""
    (X, _weights, eps, _min_weight), (counts, min_samples) = trial.args, trial.truth
    repeated, sources = X.repeat(counts, axis=0), np.arange(len(X)).repeat(counts)
    neighborhoods = [
        sources[find_neighbors(repeated, i, eps)] for i in counts.cumsum() - 1
    ]
    core = np.array([*map(total, counts, neighborhoods)]) >= min_samples
    labels = np.full(len(X), NOISE)
    if core.any():
        labels[core] = compute_labels(X[core], eps, 1)
    labels = np.array([labels[rows].max() for rows in neighborhoods])
    return X, eps, Finished(labels, core)


def predict_unweighted_search(trial: Trial) -> Labels:
    X, _weights, eps, min_weight = trial.args
    labels = np.full(len(X), NOISE)
    for start in np.flatnonzero(predict_run(trial)[2].core).tolist():
        if labels[start] == NOISE:
            labels[start] = start
            if len(find_neighbors(X, start, eps)) >= min_weight:
                levels = list_levels(X, start, eps, ceil(min_weight))
                labels[np.concatenate(levels)] = start
    return labels


MISTAKES = [
    Mistake(
        "weights_ignored",
        N_("the weights ignored"),
        N_(
            "Check that the test for a core point adds up the weights in the "
            "neighbourhood."
        ),
        predicts=lambda trial: predict_rounded(trial, np.ones_like),
    ),
    Mistake(
        "strict",
        N_("a sum of exactly min_weight is not enough"),
        N_("A point is core if the sum is at least `min_weight`."),
        predicts=lambda trial: predict_run(trial, has_integer_weights(trial)),
    ),
    replace(
        STRICT,
        id="strict_eps",
        predicts=lambda trial: predict_run(trial, eps_factor=STRICT_FACTOR),
    ),
    Mistake(
        "own_weight_twice",
        N_("the point's own weight counted twice"),
        N_(
            "The neighbourhood already includes the point itself. Add each "
            "neighbour's weight exactly once."
        ),
        predicts=partial(predict_core_test, total=lambda own, rows: len(rows) + own),
    ),
    Mistake(
        "own_weight_omitted",
        N_("the point's own weight left out"),
        N_("A point is in its own neighbourhood, so its weight counts too."),
        predicts=partial(predict_core_test, total=lambda own, rows: len(rows) - own),
    ),
    Mistake(
        "own_weight_only",
        N_("only the point's own weight tested"),
        N_("Add up the weights of the whole neighbourhood."),
        predicts=partial(predict_core_test, total=lambda own, rows: own),
    ),
    Mistake(
        "own_weight_repeated",
        N_("the point's own weight added for each neighbour"),
        N_(
            "Add the neighbours' weights. Check the index into `weights`, or the "
            "axis of the sum."
        ),
        predicts=partial(
            predict_core_test, total=lambda own, rows: own * len(set(rows))
        ),
    ),
    replace(
        BORDER_SPREADS, predicts=lambda trial: expand_border_points(predict_run(trial))
    ),
    replace(
        BORDER_LEFT_AS_NOISE,
        predicts=(
            lambda trial: leave_borders_as_noise(predict_run(trial), False),
            lambda trial: leave_borders_as_noise(predict_run(trial), True),
        ),
    ),
    Mistake(
        "unweighted_search",
        N_("a search that counts rows"),
        N_(
            "Clusters start at the right points, but `waves` tests for a core point "
            "by counting neighbours. The search needs the weighted test too."
        ),
        predicts=predict_unweighted_search,
        same=same_partition,
    ),
    Mistake(
        "rounded_weights",
        N_("the weights rounded to integers"),
        N_(
            "Rows can be repeated only an integer number of times. A weight such as "
            "0.4 must go into the sum as it is."
        ),
        predicts=tuple(
            partial(predict_rounded, convert=convert)
            for convert in (np.floor, np.round, np.ceil)
        ),
    ),
    Mistake(
        "whole_only",
        N_("results that are right only for integer weights"),
        N_(
            "Check whether you repeat rows or round the weights. A weight such as 0.4 "
            "must go into the formula."
        ),
        shows=lambda t: t.ok if has_integer_weights(t) else not t.modified,
    ),
]
