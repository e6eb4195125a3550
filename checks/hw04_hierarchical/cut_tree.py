"""Cut a tree into exactly k clusters."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from tutorlib.algorithms.trees import cut_at_threshold, cut_tree
from tutorlib.checks.compare import grouped_as_expected, same_partition
from tutorlib.checks.exercise import Aspect, Case, Exercise, Mistake, Trial
from tutorlib.checks.pictures import labels_picture
from tutorlib.i18n import N_
from tutorlib.numerics.types import Labels, Matrix, Rng

from ._shared import BANNED, build_tree


def generate_monotonic_trees(rng: Rng) -> Iterator[Case]:
    for n, k in (4, 2), (5, 1), (5, 5), (7, 3), (30, 6), (2, 1), (140, 130):
        X = rng.uniform(0, 10, (n, 2))
        yield Case(build_tree(X, "complete"), k, truth=X)
    X = rng.integers(9) + np.array(
        [[0.0], [3], [20], [24], [60]]
    )  # heights that equal ids
    yield Case(build_tree(X, "complete"), 3, truth=X)


def generate_tied_trees(rng: Rng) -> Iterator[Case]:
    for n, k in (4, 2), (9, 4):
        X = rng.permutation(n)[:, None].astype(float)
        yield Case(build_tree(X, "single"), k, truth=X)
    # The cut is between two merges of separate pairs, at height 1 and at height 0.
    for x in [0, 1, 10, 11], [0, 0, 5, 5]:
        X = rng.permutation(x)[:, None].astype(float)
        yield Case(build_tree(X, "single"), 3, truth=X)


def generate_inverted_trees(rng: Rng) -> Iterator[Case]:
    """Yield trees, each with the k that cuts between the two merges of an inversion."""
    for n in 5, 12, 25:
        while True:
            Z = build_tree(X := rng.uniform(0, 10, (n, 2)), "centroid")
            if len(inversions := np.flatnonzero(np.diff(Z[:, 2]) < 0)):
                yield Case(Z, int(n - 1 - inversions[-1]), truth=X)
                break
    # The merge to undo is lower than an earlier merge in another branch.
    X = rng.permutation([[20, 0], [21.9, 0], [0, 0], [2, 0], [1, 1.8]])
    yield Case(build_tree(X, "centroid"), 3, truth=X)


def replay_merges(Z: Matrix, scores: Any, threshold: float) -> Labels:
    """Apply only the rows of `Z` whose entry in `scores` is at most `threshold`."""
    labels = np.arange(len(Z) + 1)
    for row in np.flatnonzero(scores <= threshold):
        labels[np.isin(labels, Z[row, :2])] = len(labels) + row
    return labels


def predict_cut_by_height(
    trial: Trial, cut: Callable[..., Labels], sorts: bool, is_strict: bool
) -> Labels:
    """Cut at the height of the last merge to keep, or if `is_strict` below the next."""
    Z, k = trial.args
    heights = np.r_[-np.inf, np.sort(Z[:, 2]) if sorts else Z[:, 2], np.inf]
    return cut(Z, Z[:, 2], heights[len(Z) + 1 - k + is_strict] - 1e-9 * is_strict)


def merge_points_only(Z: Matrix, k: int) -> Labels:
    is_kept = (np.arange(len(Z)) <= len(Z) - k) & (Z[:, 3] == 2)
    return replay_merges(Z, ~is_kept, 0)


def relabel_as_second_id(Z: Matrix, k: int) -> Labels:
    labels = np.arange(len(Z) + 1)
    for left, right in Z[: len(labels) - k, :2]:
        labels[labels == left] = right
    return labels


def indexes_with_float(trial: Trial) -> bool:
    message = trial.error.message if trial.error else ""
    return trial.ok or ("indices" in message and "integer" in message)


def fails_only_on_inversions(trial: Trial) -> bool:
    """Ties are not evidence: a stable sort by height handles them correctly."""
    smallest_increase = np.diff(trial.args[0][:, 2]).min(initial=np.inf)
    return smallest_increase == 0 or trial.ok == (smallest_increase > 0)


EXERCISE = Exercise(
    "hw04.cut_tree",
    "Z, k",
    kind="build",
    section="4.6",
    aspects=[
        Aspect(N_("Increasing heights"), generate_monotonic_trees, 2),
        Aspect(N_("Tied heights"), generate_tied_trees),
        Aspect(N_("Inversions"), generate_inverted_trees),
    ],
    reference=cut_tree,
    judge=grouped_as_expected,
    same=same_partition,
    mistakes=[
        Mistake(
            "by_height",
            N_("the tree cut at a height"),
            N_(
                "A tree can have ties and inversions, so neither a threshold nor a sort "
                "finds the last merges. Use the order of the rows."
            ),
            predicts=tuple(
                partial(
                    predict_cut_by_height, cut=cut, sorts=sorts, is_strict=is_strict
                )
                for cut in (replay_merges, cut_at_threshold)
                for sorts in (False, True)
                for is_strict in (False, True)
            ),
        ),
        Mistake(
            "ties_or_inversions",
            N_("results that are wrong only for trees with ties or inversions"),
            N_(
                "Check that you follow the order of the rows. In such a tree, neither "
                "a height threshold nor a sort finds the last merges."
            ),
            shows=fails_only_on_inversions,
        ),
        Mistake(
            "one_merge_short",
            N_("one merge too few"),
            N_(
                "You have k + 1 clusters. From n points, it takes n - k merges to leave k."
            ),
            lambda Z, k: cut_tree(Z, k + 1),
        ),
        Mistake(
            "one_merge_over",
            N_("one merge too many"),
            N_(
                "You have k - 1 clusters. From n points, it takes n - k merges to leave k."
            ),
            lambda Z, k: cut_tree(Z, max(k - 1, 1)),
        ),
        Mistake(
            "k_merges",
            N_("k merges replayed"),
            N_(
                "`k` is the number of clusters that remain. Each merge reduces that "
                "number by one, starting from n."
            ),
            lambda Z, k: cut_tree(Z, max(len(Z) + 1 - k, 1)),
        ),
        Mistake(
            "old_id_kept",
            N_("merged clusters not found by their new ids"),
            N_(
                "Row i creates the id n + i, and later rows refer to the merged cluster "
                "by that id. Give it to every point of both clusters."
            ),
            predicts=(
                lambda trial: merge_points_only(*trial.args),
                lambda trial: relabel_as_second_id(*trial.args),
            ),
        ),
        Mistake(
            "float_ids",
            N_("a float used as an index"),
            N_(
                "`Z` holds floats, even in its columns of ids. Convert an id with `int` "
                "before you index with it."
            ),
            shows=indexes_with_float,
        ),
    ],
    banned=BANNED,
    picture=lambda trial: labels_picture(replace(trial, args=(trial.truth,))),
)
