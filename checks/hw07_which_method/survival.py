"""Cluster-wise Jaccard stability. Each input is constructed from a known answer."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from tutorlib.checks.compare import expect_close
from tutorlib.checks.exercise import Aspect, Case, Exercise, Mistake, Trial
from tutorlib.checks.pictures import draw_contingency_table, values_picture
from tutorlib.i18n import N_
from tutorlib.numerics.types import Indices, Rng
from tutorlib.viz.frames import Panel


def make_reclustering_case(rng: Rng, k: int, m: int, unsampled: int = 0) -> Case:
    """Draw `k` old and `m` new clusters in which each old cluster's best match is known."""
    best_matches = rng.permutation(max(k, m))[:k] % m
    intersection = rng.integers(4 * m, 6 * m, k)
    counts = rng.integers(0, 2, (k, m))
    counts[0] = 1  # so that no new cluster is empty
    counts[np.arange(k), best_matches] = intersection
    return make_case(rng, counts, best_matches, unsampled)


def make_case(rng: Rng, counts: Indices, best_matches: Indices, unsampled: int) -> Case:
    """Return labels with the contingency table `counts`, plus rows if `unsampled` is 1."""
    k, m = counts.shape
    old, fresh = np.divmod(np.arange(k * m).repeat(counts.ravel()), m)
    absent = np.arange(k).repeat(rng.integers(1, 5, k) * unsampled)
    positions = rng.permutation(len(old) + len(absent))
    order = rng.permutation(len(old))
    labels = np.append(old, absent)[positions.argsort()]
    return Case(labels, positions[order], fresh[order], truth=(counts, best_matches))


def generate_full_sample_cases(rng: Rng) -> Iterator[Case]:
    for k in 2, 4:
        yield make_reclustering_case(rng, k, k)
    case = make_reclustering_case(rng, 3, 3)
    labels, rows, fresh = case.args
    yield Case(labels, np.sort(rows), fresh[rows.argsort()], truth=case.truth)


def generate_subsample_cases(rng: Rng) -> Iterator[Case]:
    yield from (make_reclustering_case(rng, k, k, 1) for k in (2, 3))
    counts = np.diag(rng.integers(3, 9, 12)) + np.eye(12, k=1, dtype=int)
    yield make_case(rng, counts, np.arange(12), 1)


def generate_unequal_count_cases(rng: Rng) -> Iterator[Case]:
    for k, m in (3, 1), (4, 2), (2, 4):
        yield make_reclustering_case(rng, k, m, 1)
    # The best match of cluster 1 has a label that no old cluster has; 2 is unused.
    counts = np.array([[rng.integers(5, 9), 1, 0, 0], [1, 0, 0, rng.integers(5, 9)]])
    yield make_case(rng, counts, np.array([0, 3]), 1)
    # The best match of cluster 0 is not the new cluster with which it shares most rows.
    counts = np.array([[5, 4, 0], [rng.integers(15, 25), 0, 2]])
    yield make_case(rng, counts, np.array([1, 0]), 1)
    # Clusters 0 and 1 split almost evenly, in either order; cluster 2 is a single row.
    counts = np.array([[9, 10, 0, 0, 0], [0, 0, 10, 9, 0], [0, 0, 0, 0, 1]])
    yield make_case(rng, counts, np.array([1, 2, 4]), 1)
    # Cluster 0 splits into 12 parts, so that its best score is low.
    counts = np.array([[1] * 11 + [3, 0], [0] * 12 + [2]])
    yield make_case(rng, counts, np.array([11, 12]), 1)


def draw_picture(trial: Trial) -> list[Panel]:
    """Draw the overlaps of the old and the new clusters, and the scores."""
    labels, rows, fresh = trial.args
    return [
        draw_contingency_table(labels[rows], fresh, "labels[rows]", "fresh"),
        *values_picture(trial),
    ]


def score_matches(counts: Indices, matches: Any) -> Any:
    """Return the score of each old cluster against its new cluster in `matches`."""
    intersection = counts[np.arange(len(counts)), matches]
    return intersection / (
        counts.sum(axis=1) + counts.sum(axis=0)[matches] - intersection
    )


def judge_jaccard_scores(trial: Trial) -> None:
    trial.expected = score_matches(*trial.truth)
    expect_close(trial.result, trial.expected)


def predict_denominator(denominator: Callable[..., Any]) -> Callable[[Trial], Any]:
    """Predict the largest intersection / `denominator` of each old cluster."""

    def predict(trial: Trial) -> Any:
        counts, full_size = trial.truth[0], np.bincount(trial.args[0])[:, None]
        sizes = counts.sum(axis=1, keepdims=True), counts.sum(axis=0), full_size
        return np.nanmax(counts / denominator(counts, *sizes), axis=1)

    return predict


def predict_equal_counts(trial: Trial) -> Any:
    """Predict a search among as many new clusters as there are old ones."""
    counts, best_matches = trial.truth
    k = len(counts)
    is_found = best_matches < k
    # A cluster whose best match is not searched gets some lower score.
    lower_scores = np.minimum(trial.result, trial.expected / 2)
    return np.where(is_found, trial.expected, lower_scores)


def predict_same_numbers(trial: Trial) -> Any:
    counts = trial.truth[0]
    k, m = counts.shape
    return score_matches(counts, np.arange(k)) if k <= m else trial.result


def is_correct_only_in_row_order(trial: Trial) -> bool:
    labels, rows, fresh = trial.args
    is_in_order = np.array_equal(rows, np.arange(len(labels)))
    return trial.ok == is_in_order or len(set(fresh)) == 1


EXERCISE = Exercise(
    "hw07.survival",
    "labels, rows, fresh",
    kind="transfer",
    section="7.3",
    aspects=[
        Aspect(N_("Every row in the sample"), generate_full_sample_cases),
        Aspect(N_("Some rows left out"), generate_subsample_cases),
        Aspect(N_("More clusters, or fewer"), generate_unequal_count_cases),
    ],
    judge=judge_jaccard_scores,
    picture=draw_picture,
    mistakes=[
        Mistake(
            "unsampled_rows",
            N_("scores that match counting rows outside the sample"),
            N_("A row outside the sample has no new label. Exclude it from A."),
            predicts=predict_denominator(
                lambda intersection, old, match_size, full_size: (
                    full_size + match_size - intersection
                )
            ),
        ),
        Mistake(
            "no_union",
            N_("scores that match dividing by the old cluster's size"),
            N_(
                "Then a cluster that merges into another would score 1. Divide by the "
                "size of the union."
            ),
            predicts=predict_denominator(
                lambda intersection, old, match_size, full_size: old
            ),
        ),
        Mistake(
            "counted_twice",
            N_("scores that match counting shared rows twice"),
            N_(
                "The union is smaller than the two sizes added, by the rows they share."
            ),
            predicts=predict_denominator(
                lambda intersection, old, match_size, full_size: old + match_size
            ),
        ),
        Mistake(
            "new_size",
            N_("division by the new cluster's size"),
            N_(
                "Then a cluster that splits would score 1. Divide by the size of the "
                "union."
            ),
            predicts=predict_denominator(
                lambda intersection, old, match_size, full_size: match_size
            ),
        ),
        Mistake(
            "sample_size",
            N_("division by the size of the sample"),
            N_(
                "The union holds only the rows that are in A or in B. The length of a "
                "mask is not its count."
            ),
            predicts=predict_denominator(
                lambda intersection, old, match_size, full_size: old.sum()
            ),
        ),
        Mistake(
            "largest_intersection",
            N_("the match chosen by the largest intersection"),
            N_(
                "A large new cluster can share more rows and still be less similar. "
                "Compare the Jaccard similarities."
            ),
            predicts=lambda t: score_matches(t.truth[0], t.truth[0].argmax(axis=1)),
        ),
        Mistake(
            "not_reset",
            N_("the best score carried over to the next cluster"),
            N_("Start the search for the largest score anew for each old cluster."),
            predicts=lambda trial: np.maximum.accumulate(trial.expected),
        ),
        Mistake(
            "same_numbers",
            N_("each cluster compared with the new one of the same number"),
            N_("The numbering of a new run is arbitrary. Try every new cluster."),
            predicts=predict_same_numbers,
        ),
        Mistake(
            "equal_counts",
            N_("only as many new clusters are tried as there are old ones"),
            N_("There may be more new clusters. Take their labels from `fresh`."),
            predicts=predict_equal_counts,
        ),
        Mistake(
            "row_order",
            N_("results that are right only when `rows` is 0, 1, 2 and so on"),
            N_(
                "`fresh[i]` belongs to row `rows[i]`, not to row i. Check that the "
                "old and the new labels are aligned."
            ),
            shows=is_correct_only_in_row_order,
        ),
    ],
)
