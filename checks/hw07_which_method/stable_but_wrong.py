"""A counterexample: data on which K-Means is stable and incorrect."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from scipy.spatial.distance import pdist

from tutorlib.algorithms.agnes import agnes, build_linkage_matrix, single
from tutorlib.algorithms.kmeans import lloyd
from tutorlib.algorithms.seeding import kmeans_plusplus
from tutorlib.algorithms.trees import cut_tree
from tutorlib.checks.compare import as_array, as_indices, as_parts
from tutorlib.checks.exercise import Aspect, Exercise, Mistake, Trial, Wrong
from tutorlib.checks.pictures import points
from tutorlib.i18n import N_, _
from tutorlib.numerics.types import Labels, Points, Rng
from tutorlib.viz.frames import Panel

from ._shared import compute_ari, compute_z_scores

MAX_ARI, MIN_STABILITY, SUBSAMPLE_COUNT = 0.2, 0.8, 5


def generate_size_cases(rng: Rng) -> Iterator[Any]:
    """Yield both ends of the range of `size`, and an odd value between them."""
    return ((size,) for size in (50, 2 * int(rng.integers(25, 45)) + 1, 90))


def fit_kmeans(X: Points, k: int) -> Labels:
    """Return the labels of the best of five seeded K-Means runs on `X` with `k` clusters."""
    rng = np.random.default_rng(0)
    starts = (list(kmeans_plusplus(X, k, rng, 3))[-1].seeds for _run in range(5))
    ends: list[Any] = [list(lloyd(X, X[seeds]))[-1] for seeds in starts]
    best = min(ends, key=lambda end: end.sse)
    return np.unique(best.labels, return_inverse=True)[1]


def parse_result(trial: Trial) -> tuple[Points, Labels]:
    """Return the points and labels of `trial.result`, or raise `Wrong` if malformed."""
    (size,), (X, labels) = trial.args, as_parts(trial.result, "X, labels")
    X, labels = as_array(X, (2 * size, 2)), as_indices(labels, 2, 2 * size)
    if labels.sum() != size:
        raise Wrong(_("Each of the two groups needs {size} points.").format(size=size))
    X = X / 2 - X[0] / 2  # halved, so that no difference overflows
    return X / (abs(X).max() or 1), labels


def score_single_linkage(X: Points, labels: Labels) -> float:
    """Return the ARI of `labels` with the two clusters of single linkage on `X`."""
    return compute_ari(
        labels, cut_tree(build_linkage_matrix(agnes(pdist(X), single)), 2)
    )


def expect_kmeans_failure(X: Points, labels: Labels) -> Labels:
    """Return K-Means' labels of `X`; require that only single linkage finds `labels`."""
    if (score := score_single_linkage(X, labels)) < 1:
        message = _("Single linkage does not find your groups: its ARI is {score:.2f}.")
        raise Wrong(message.format(score=score))
    predicted = fit_kmeans(X, 2)
    if (score := compute_ari(labels, predicted)) > MAX_ARI:
        message = _("K-Means does too well: its ARI is {score:.2f}, above {most}.")
        raise Wrong(message.format(score=score, most=MAX_ARI))
    return predicted


def measure_stability(X: Points, labels: Labels) -> float:
    """Return the mean ARI of `labels` with K-Means on 80% subsamples of `X`."""
    rng = np.random.default_rng(0)
    samples = (
        rng.permutation(len(X))[: len(X) * 4 // 5] for _draw in range(SUBSAMPLE_COUNT)
    )
    return float(
        np.mean([compute_ari(labels[s], fit_kmeans(X[s], 2)) for s in samples])
    )


def judge_raw_failure(trial: Trial) -> None:
    expect_kmeans_failure(*parse_result(trial))


def judge_standardized_failure(trial: Trial) -> None:
    X, labels = parse_result(trial)
    try:
        expect_kmeans_failure(compute_z_scores(X), labels)
    except Wrong as wrong:
        raise Wrong(_("After standardising: {fault}").format(fault=wrong)) from None


def judge_stability(trial: Trial) -> None:
    X, labels = parse_result(trial)
    score = measure_stability(X, expect_kmeans_failure(X, labels))
    if score < MIN_STABILITY:
        message = _("The stability of K-Means is {score:.2f}, below {least}.")
        raise Wrong(message.format(score=score, least=MIN_STABILITY))


def make_failure_predicate(judge: Callable[[Trial], None]) -> Callable[[Trial], bool]:
    """Return a predicate for a result that passes the first aspect but fails `judge`."""

    def shows(trial: Trial) -> bool:
        judge_raw_failure(trial)
        try:
            judge(trial)
        except Wrong:
            return True
        return False

    return shows


def draw_clusterings(trial: Trial) -> list[Panel]:
    X, labels = parse_result(trial)
    Z = compute_z_scores(X)
    return [
        points(trial.result[0], labels, title=_("Your groups")),
        points(trial.result[0], fit_kmeans(X, 2), title=_("K-Means")),
        points(Z, fit_kmeans(Z, 2), title=_("K-Means, standardised")),
    ]


def is_found_by_kmeans(trial: Trial) -> bool:
    X, labels = parse_result(trial)
    return compute_ari(labels, fit_kmeans(X, 2)) > MAX_ARI


EXERCISE = Exercise(
    "hw07.stable_but_wrong",
    "size",
    kind="transfer",
    section="7.3",
    aspects=[
        Aspect(N_("K-Means is wrong"), generate_size_cases, judge=judge_raw_failure),
        Aspect(N_("Wrong and stable"), generate_size_cases, judge=judge_stability),
        Aspect(
            N_("Wrong after standardising"),
            generate_size_cases,
            judge=judge_standardized_failure,
        ),
    ],
    mistakes=[
        Mistake(
            "gap_too_small",
            N_(
                "a step within a group that is at least as long as the gap between "
                "the groups"
            ),
            N_(
                "Single linkage cuts the longest step. Space the points evenly and "
                "closely, and measure the shortest distance between the groups."
            ),
            shows=lambda trial: score_single_linkage(*parse_result(trial)) < 1,
        ),
        Mistake(
            "kmeans_succeeds",
            N_("groups that K-Means separates too well"),
            N_(
                "Another cut must have a lower SSE than the one between your groups. "
                "Make the groups long, compared with the gap between them."
            ),
            shows=is_found_by_kmeans,
        ),
        Mistake(
            "units_only",
            N_("a counterexample that standardising removes"),
            N_(
                "Standardising rescales each feature separately. Check whether your groups "
                "are long along one feature, and not in a direction between the two."
            ),
            shows=make_failure_predicate(judge_standardized_failure),
            section="7.5",
        ),
        Mistake(
            "unstable",
            N_("K-Means is wrong, but cuts each sample differently"),
            N_(
                "A symmetric shape, such as a ring, has many equally good cuts. One "
                "wrong cut must be clearly the best."
            ),
            shows=make_failure_predicate(judge_stability),
        ),
    ],
    picture=draw_clusterings,
)
