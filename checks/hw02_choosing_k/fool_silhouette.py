"""A counterexample: k separated clusters for which the silhouette prefers fewer."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from tutorlib.checks.compare import as_array, as_indices, as_parts
from tutorlib.checks.exercise import Aspect, Exercise, Mistake, Trial, Wrong
from tutorlib.checks.pictures import points
from tutorlib.i18n import N_, _
from tutorlib.numerics.types import Labels, Points, Rng

from ._kmeans import fit_kmeans
from ._shared import compute_silhouettes

MIN_SILHOUETTE, MARGIN = 0.7, 0.01


def generate_two_cluster_cases(rng: Rng) -> Iterator[Any]:
    for k in 3, 4, int(rng.integers(5, 10)):
        yield k, 2, int(rng.integers(4, 12))
    yield from ((3, 2, 50), (11, 2, 4))  # the largest size, and the largest k


def generate_multicluster_cases(rng: Rng) -> Iterator[Any]:
    for m in 3, 4, int(rng.integers(5, 8)):
        yield m + int(rng.integers(1, 5)), m, int(rng.integers(4, 12))
    yield from ((k, m, 5) for k, m in [(10, 2), (9, 3)])  # equal sets of many groups
    yield 11, 3, 4  # the largest k, and the smallest size
    yield 11, 10, 4  # the largest m


def parse_result(trial: Trial) -> tuple[Points, Labels]:
    """Return the points and labels of `trial.result`, or raise `Wrong` if malformed."""
    k, m, size = trial.args
    coordinates, numbers = as_parts(trial.result, "X, labels")
    X, labels = as_array(coordinates, (k * size, 2)), as_indices(numbers, k, k * size)
    if (np.bincount(labels, minlength=k) != size).any():
        raise Wrong(
            _("Each of the {k} groups needs {size} points.").format(k=k, size=size)
        )
    if len(np.unique(X, axis=0)) < len(X):
        raise Wrong(_("Two of the points are identical."))
    return X, labels


def score_both_clusterings(trial: Trial) -> tuple[float, float]:
    """Return the mean silhouettes of the student's labels and of K-Means with m clusters."""
    X, labels = parse_result(trial)
    X = X / 2 - X[0] / 2  # halved, so that no difference overflows
    X /= np.abs(X).max()
    found = fit_kmeans(X, trial.args[1])
    return compute_silhouettes(X, labels).mean(), compute_silhouettes(X, found).mean()


def judge_counterexample(trial: Trial) -> None:
    own_score, kmeans_score = score_both_clusterings(trial)
    if not own_score >= MIN_SILHOUETTE:
        message = _("Your groups score only {own:.3f}, so they are not clear clusters.")
        raise Wrong(message.format(own=own_score))
    if not kmeans_score >= own_score + MARGIN:
        message = _(
            "Your groups score {own:.3f}, and K-Means with {m} clusters {rival:.3f}. It "
            "must come out ahead by at least {margin}."
        )
        raise Wrong(
            message.format(
                own=own_score, rival=kmeans_score, m=trial.args[1], margin=MARGIN
            )
        )


def draw_both_clusterings(trial: Trial) -> list[Any]:
    X, labels = parse_result(trial)
    return [
        points(X, labels, title=_("Your groups")),
        points(X, fit_kmeans(X, trial.args[1]), title=_("K-Means")),
    ]


EXERCISE = Exercise(
    "hw02.fool_silhouette",
    "k, m, size",
    kind="transfer",
    section="2.6",
    aspects=[
        Aspect(N_("The silhouette prefers two clusters"), generate_two_cluster_cases),
        Aspect(N_("The silhouette prefers m clusters"), generate_multicluster_cases),
    ],
    judge=judge_counterexample,
    picture=draw_both_clusterings,
    mistakes=[
        Mistake(
            "too_tight",
            N_("groups that are too compact"),
            N_(
                "No silhouette exceeds 1, and your groups are within 0.01 of it. Make "
                "them a little less compact."
            ),
            shows=lambda trial: score_both_clusterings(trial)[0] > 1 - MARGIN,
        ),
        Mistake(
            "not_clear",
            N_("groups that are not clearly separate"),
            N_(
                "In each failed call your own groups score below 0.7. Compare the "
                "distance between neighbouring groups with their width, and check that "
                "`labels` is in the order of the rows."
            ),
            shows=lambda t: t.ok or score_both_clusterings(t)[0] < MIN_SILHOUETTE,
        ),
        Mistake(
            "two_only",
            N_("results that are wrong only for m above 2"),
            N_(
                "Check how the number of distant sets, and the spacing of the groups "
                "within a set, depend on `m`."
            ),
            shows=lambda t: t.ok or t.args[1] > 2,
        ),
        Mistake(
            "remainder",
            N_("results that are wrong only when m does not divide k"),
            N_(
                "Read the failure below first: these inputs may differ in other ways "
                "too. Then check that there are exactly k groups, in exactly m distant"
                " sets, even if the sets differ in size."
            ),
            shows=lambda t: t.ok or t.args[0] % t.args[1] > 0,
        ),
        Mistake(
            "no_lead",
            N_("clear groups, but m clusters do not score enough higher"),
            N_(
                "Check that the groups form exactly m sets, and that the sets are far"
                " apart compared with the length of a whole set."
            ),
            shows=lambda t: t.ok or score_both_clusterings(t)[0] >= MIN_SILHOUETTE,
        ),
    ],
    blocks={"silhouettes": compute_silhouettes},
)
