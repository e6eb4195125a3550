"""Construct data on which a local minimum of K-Means is arbitrarily bad."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from tutorlib.checks.compare import as_array, as_indices, as_parts
from tutorlib.checks.exercise import Aspect, Exercise, Mistake, Trial, Wrong
from tutorlib.checks.pictures import points
from tutorlib.i18n import N_, _
from tutorlib.numerics.types import Points, Rng
from tutorlib.viz.frames import Panel

from . import _shared as reference
from ._shared import get_blocks

MAX_COORDINATE = 1e12


def generate_two_clusters(rng: Rng) -> Iterator[Any]:
    yield from ((2, int(rng.integers(low, 9 * low))) for low in (2, 100, 100_000))
    yield from ((2, ratio) for ratio in (2, 2.9, 10**6))


def generate_more_clusters(rng: Rng) -> Iterator[Any]:
    for k, low in (3, 2), (4, 100_000), (int(rng.integers(5, 13)), 100):
        yield k, int(rng.integers(low, 9 * low))
    yield from ((k, 10**6) for k in (3, 12))
    yield from ((k, 2) for k in (11, 12))


def run_both(trial: Trial) -> tuple[Points, Points, Points]:
    """Return the student's points, and the final centres from `bad` and from `good`."""
    k = trial.args[0]
    table, *initializations = as_parts(trial.result, "X, bad, good")
    X = as_array(table, (None, 2))
    if not k < len(X) <= 200:
        message = _("X has {count} points, and needs {least} to 200.")
        raise Wrong(message.format(count=len(X), least=k + 1))
    if len(np.unique(X, axis=0)) < len(X):
        raise Wrong(_("Two of the points are identical."))
    if (largest := abs(X).max()) > MAX_COORDINATE:
        message = _("X has a coordinate of size {largest:.3g}, and the limit is 1e12.")
        raise Wrong(message.format(largest=largest))
    bad, good = (as_indices(rows, len(X), k) for rows in initializations)
    if len(set(bad)) < k or len(set(good)) < k:
        raise Wrong(_("`bad` and `good` each need {k} distinct rows.").format(k=k))
    return X, reference.lloyd(X, X[bad], 300)[-1], reference.lloyd(X, X[good], 300)[-1]


def compute_both_sse(trial: Trial) -> tuple[float, float]:
    X, bad, good = run_both(trial)
    return reference.sse(X, bad), reference.sse(X, good)


def compute_ratio(trial: Trial) -> float:
    bad, good = compute_both_sse(trial)
    return bad / good if good else 0


def judge_ratio(trial: Trial) -> None:
    if compute_ratio(trial) < trial.args[1] * (1 - 1e-6):
        message = _(
            "From `bad` the run ends with SSE {bad:.4g}, and from `good` with {good:.4g}. "
            "The first must be at least {ratio} times the second."
        )
        bad, good = compute_both_sse(trial)
        raise Wrong(message.format(bad=bad, good=good, ratio=trial.args[1]))


def draw_final_clusters(trial: Trial) -> list[Panel]:
    X, *final_centers = run_both(trial)
    return [
        points(X, reference.nearest(X, centers), centers, title=title)
        for title, centers in zip(
            [_("Result from bad"), _("Result from good")], final_centers
        )
    ]


EXERCISE = Exercise(
    "hw01.trap",
    "k, ratio",
    kind="transfer",
    section="1.4",
    aspects=[
        Aspect(N_("Two clusters"), generate_two_clusters, 2),
        Aspect(N_("Any number of clusters"), generate_more_clusters, 3),
    ],
    judge=judge_ratio,
    mistakes=[
        Mistake(
            "escapes",
            N_("both runs end with the same SSE"),
            N_(
                "Either the run from `bad` reaches the good clusters, or the run from "
                "`good` does not. In a local minimum, every point is already nearest to the "
                "mean of its own cluster, although the SSE is high."
            ),
            shows=lambda trial: abs(compute_ratio(trial) - 1) < 1e-6,
        ),
        Mistake(
            "swapped",
            N_("`good` ends with the higher SSE"),
            N_("Exchange the two lists of rows: `bad` must lead to the higher SSE."),
            shows=lambda trial: 0 < compute_ratio(trial) < 1,
        ),
        Mistake(
            "two_centers",
            N_("two initial rows for every k"),
            N_(
                "`bad` and `good` each need k rows. Add points for the other centres,"
                " where they cannot help."
            ),
            shows=lambda t: t.ok == (t.args[0] == 2) and len(t.result[1]) == 2,
        ),
        Mistake(
            "too_large",
            N_("results that fail only by a coordinate beyond 1e12"),
            N_(
                "Check how fast your coordinates grow with k and `ratio`. The extra "
                "points can be evenly spaced, and an SSE grows with the square of a "
                "distance."
            ),
            shows=lambda t: t.ok or abs(as_array(t.result[0])).max() > MAX_COORDINATE,
        ),
        Mistake(
            "too_shallow",
            N_("a ratio that is too small"),
            N_(
                "The run from `bad` does end with the higher SSE. Write both SSEs as "
                "formulas, and check them for a large `ratio` and for k above 2."
            ),
            shows=lambda trial: compute_ratio(trial) > 1 + 1e-6,
        ),
        Mistake(
            "extra_centers",
            N_("a ratio that is too small only for k above 2"),
            N_(
                "Check whether an extra centre takes points from your two groups. Its"
                " distance must be large against their width, which grows with "
                "`ratio`."
            ),
            shows=lambda t: t.ok or (t.args[0] > 2 and compute_ratio(t) < t.args[1]),
        ),
    ],
    blocks=get_blocks(),
    picture=draw_final_clusters,
)
