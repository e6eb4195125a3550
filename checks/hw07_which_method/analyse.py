"""A complete analysis of a raw table, judged by accuracy."""

from collections.abc import Iterator
from functools import partial

import numpy as np
lazy import pandas as pd

from tutorlib.checks.compare import as_labels
from tutorlib.checks.diagnosis import matches_prediction
from tutorlib.checks.exercise import Aspect, Case, Exercise, Mistake, Trial, Wrong
from tutorlib.i18n import N_, _
from tutorlib.numerics.types import NOISE, Points, Rng

from ._analyses import (
    MISSING_SENTINEL,
    has_no_noise_but_same_clusters,
    has_sentinel,
    predict_cluster_count,
    predict_fixed_count,
    predict_incomplete_dropped,
    predict_kmeans,
    predict_sentinel_kept,
)
from ._shared import (
    BLOCKS,
    draw_labels,
    expect_accuracy,
    have_same_clusters,
)


def make_survey_case(
    rng: Rng, k: int, missing: float = 0, sentinel: float = np.nan
) -> Case:
    """Draw `k` equidistant clusters; a fraction `missing` of the rows holds `sentinel`."""
    n, d, labels = 90, 8, rng.permutation(90) % k
    signs = np.array([[1, 1], [1, -1]])
    corners = rng.permutation(np.kron(signs, np.kron(signs, signs))[1:])[:k]
    clean = corners[labels] + rng.normal(0, 0.25, (n, d))
    X = ((clean + 6) * rng.permutation([1, 1, 1, 3, 3, 10, 10, 1000])).round(2)
    if missing:
        complete, incomplete_rows = X.copy(), rng.permutation(n)[: int(missing * n)]
        X[incomplete_rows, rng.integers(d, size=len(incomplete_rows))] = sentinel
        for row, observed_count in zip(incomplete_rows, (1, 1, 3, 3)):
            X[row, :observed_count] = complete[row, :observed_count]
            X[row, observed_count:], labels[row] = sentinel, NOISE
    return Case(make_table(rng, X), truth=(labels, clean))


def make_table(rng: Rng, X: Points) -> pd.DataFrame:
    table = pd.DataFrame(X, columns=list("abcdefgh"))
    table.insert(0, "id", 1001 + np.arange(len(X)))
    table["site"] = rng.choice(["north", "south"], len(X))
    return table


def make_negative_case(rng: Rng) -> Case:
    """Draw two unequal, sorted clusters of negative values, with both missing codes."""
    labels = np.repeat([0, 1], [60, 30])
    clean = 2 * labels[:, None] + rng.normal(0, 0.25, (90, 8))
    X = (clean - 8) * rng.permutation([1e-4, 1, 1, 1e3, 1e3, 1e3, 1e3, 1e6])
    # Exactly half is missing, in rows of the cluster that holds the medians.
    for row in range(1, 13):
        X[row, rng.permutation(8)[:4]] = [np.nan, MISSING_SENTINEL] * 2
    X[[0, -1], :5], labels[[0, -1]] = [np.nan] * 2 + [MISSING_SENTINEL] * 3, NOISE
    table = make_table(rng, X).set_axis(2 * rng.permutation(90))
    return Case(table, truth=(labels, clean))


def generate_complete_cases(rng: Rng) -> Iterator[Case]:
    return (make_survey_case(rng, k) for k in (2, 5))


def generate_nan_cases(rng: Rng) -> Iterator[Case]:
    yield make_survey_case(rng, int(rng.integers(3, 6)), 0.3)


def generate_sentinel_cases(rng: Rng) -> Iterator[Case]:
    yield make_survey_case(rng, int(rng.integers(3, 6)), 0.3, MISSING_SENTINEL)
    yield make_negative_case(rng)


def judge_row_labels(trial: Trial) -> None:
    truth = trial.truth[0]
    actual = as_labels(trial.result, len(truth))
    if len(rows := np.flatnonzero((truth == NOISE) & (actual != NOISE))):
        message = _(
            "Row {row} lacks over half of its measurements, so it should get -1."
        )
        raise Wrong(message.format(row=rows[0]), rows)
    expect_accuracy(actual, truth)


EXERCISE = Exercise(
    "hw07.analyse",
    "table",
    kind="apply",
    section="7.5",
    aspects=[
        Aspect(N_("Mixed units, and an unknown k"), generate_complete_cases, 2),
        Aspect(N_("Missing values"), generate_nan_cases),
        Aspect(N_("Missing values coded as -999"), generate_sentinel_cases),
    ],
    judge=judge_row_labels,
    same=have_same_clusters,
    mistakes=[
        Mistake(
            "rows_lost",
            N_("labels for the kept rows only"),
            N_(
                "These labels do not align with the rows of the table. Start from -1 "
                "for every row, and assign labels to the rows that you kept."
            ),
            predicts=lambda t: t.truth[0][t.truth[0] != NOISE],
            section="7.7",
        ),
        Mistake(
            "sparse_rows_clustered",
            N_("nearly empty rows do not get -1"),
            N_(
                "A row with fewer than half of its measurements must get -1. Check "
                "that such rows are left out, and that the labels start from -1, not "
                "from 0."
            ),
            shows=partial(
                matches_prediction,
                lambda trial: trial.truth[0],
                has_no_noise_but_same_clusters,
            ),
        ),
        Mistake(
            "incomplete_dropped",
            N_("every row with a missing value gets -1"),
            N_("A row with at least half of its measurements stays. Impute the rest."),
            predicts=predict_incomplete_dropped,
        ),
        Mistake(
            "marks_as_values",
            N_("-999 is not treated as missing"),
            N_(
                "Replace -999 with NaN before anything else uses the table, and keep "
                "the result."
            ),
            predicts=(
                partial(predict_sentinel_kept, MISSING_SENTINEL),
                partial(predict_sentinel_kept, 0),
            ),
        ),
        Mistake(
            "at_most_four",
            N_("four clusters where there are five"),
            N_(
                "Check that the candidates for k include 5, and that K-Means has "
                "restarts."
            ),
            shows=partial(
                matches_prediction,
                partial(predict_cluster_count, lambda k: min(k, 4)),
                have_same_clusters,
            ),
        ),
        Mistake(
            "one_too_few",
            N_("one cluster too few in every table"),
            N_(
                "Check whether you use an index into the list of scores as k: the "
                "candidates start at 2."
            ),
            shows=partial(
                matches_prediction,
                partial(predict_cluster_count, lambda k: k - 1),
                have_same_clusters,
            ),
        ),
        Mistake(
            "always_five",
            N_("five clusters in every table"),
            N_(
                "Check that you keep the labels of the best k, not of the last, and "
                "whether your score is best when largest or smallest. The SSE cannot "
                "choose k, because it always falls as k grows."
            ),
            shows=partial(
                matches_prediction, partial(predict_fixed_count, 5), have_same_clusters
            ),
        ),
        Mistake(
            "unscaled",
            N_("clusters of the unscaled columns"),
            N_(
                "The column with the largest unit decides them. Standardise the "
                "measurements first."
            ),
            predicts=lambda trial: predict_kmeans(trial, scale=np.copy),
        ),
        Mistake(
            "fixed_k",
            N_("the same number of clusters in every table"),
            N_(
                "The number of groups varies from 2 to 5. Check that you choose it "
                "for each table, and whether your score is best when largest or "
                "smallest."
            ),
            shows=tuple(
                partial(
                    matches_prediction,
                    partial(predict_fixed_count, k),
                    have_same_clusters,
                )
                for k in (2, 3, 4)
            ),
        ),
        Mistake(
            "sentinel_only",
            N_("results that are wrong only where -999 marks a missing value"),
            N_(
                "Check that you replace -999 with NaN before anything else uses the table."
            ),
            shows=lambda trial: trial.ok != has_sentinel(trial),
        ),
    ],
    blocks=BLOCKS,
    picture=draw_labels,
)
