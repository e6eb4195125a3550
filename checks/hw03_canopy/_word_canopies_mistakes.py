"""The vocabulary, the expected canopies and the known mistakes of `word_canopies`."""

from collections.abc import Callable
from typing import Any

import numpy as np

from tutorlib.checks.exercise import Mistake, Trial
from tutorlib.i18n import N_

from ._shared import (
    build_canopies,
    passes_or_times_out,
)

# Some are substrings of others, which a test with `in` on a whole title confuses.
WORDS = np.array(
    [
        *("fast", "research", "data", "text", "graph", "tree"),
        *("noise", "search", "model", "large", "sets", "set"),
    ]
)


def compute_expected(trial: Trial) -> dict[int, list[int]]:
    """Return the canopies of `trial`, from the distance matrix in its truth."""
    t1, t2 = (len(WORDS) - count for count in trial.args[1:])
    canopies = build_canopies(trial.truth, t1, t2)
    return {center: rows.tolist() for center, rows in canopies.items()}


def make_prediction(
    transform: Callable[[int, int], Any] = lambda loose, tight: (loose, tight),
    measure: Callable[[str, str], int] | None = None,
) -> Callable[[Trial], Any]:
    """Predict the canopies for `transform(loose, tight)` and the similarity `measure`."""

    def predict_canopies(trial: Trial) -> dict[int, Any]:
        titles, (loose, tight) = trial.args[0], transform(*trial.args[1:])
        D = trial.truth
        if measure:
            D = len(WORDS) - np.array([[measure(a, b) for b in titles] for a in titles])
        t1, t2 = len(WORDS) - loose, len(WORDS) - tight
        return {
            center: np.union1d(np.flatnonzero(D[center] <= t1), [center])
            for center in build_canopies(D, t2, t2)
        }

    return predict_canopies


def count_substrings(title: str, other: str) -> int:
    return sum(word in other for word in title.split())


def admit_only_candidates(trial: Trial) -> dict[int, list[int]]:
    is_candidate, canopies = np.ones(len(trial.truth), bool), {}
    for center, rows in compute_expected(trial).items():
        canopies[center] = [row for row in rows if is_candidate[row]]
        is_candidate &= trial.truth[center] > len(WORDS) - trial.args[2]
        is_candidate[center] = False
    return canopies


def omit_short_centers(trial: Trial) -> dict[int, list[int]]:
    titles, loose, _tight = trial.args
    canopies = compute_expected(trial)
    for center, rows in canopies.items():
        if len(titles[center].split()) < loose:
            rows.remove(center)
    return canopies


MISTAKES = [
    Mistake(
        "strict",
        N_("one shared word more than the threshold required"),
        N_("Sharing exactly `loose` or `tight` words is enough."),
        predicts=(
            make_prediction(lambda loose, tight: (loose + 1, tight + 1)),
            make_prediction(lambda loose, tight: (loose + 1, tight)),
            make_prediction(lambda loose, tight: (loose, tight + 1)),
        ),
    ),
    Mistake(
        "only_listed_join",
        N_("removed candidates missing from later canopies"),
        N_(
            "Removal from the candidate list only stops a title from becoming a centre."
        ),
        predicts=admit_only_candidates,
        section="3.1",
    ),
    Mistake(
        "center_left_out",
        N_("the centre is not in its own canopy"),
        N_("A very short title does not share `loose` words even with itself."),
        predicts=omit_short_centers,
        section="3.2",
    ),
    Mistake(
        "swapped",
        N_("`loose` and `tight` swapped"),
        N_(
            "For a similarity, the smaller threshold is the loose one, and decides "
            "which titles join. The larger decides which are removed."
        ),
        predicts=make_prediction(lambda loose, tight: (tight, loose)),
    ),
    Mistake(
        "loose_only",
        N_("every member removed from the candidates"),
        N_("A member that shares fewer than `tight` words remains a candidate."),
        predicts=make_prediction(lambda loose, tight: (loose, loose)),
    ),
    Mistake(
        "tight_only",
        N_("`tight` used to select the members"),
        N_("The centres are right, but sharing `loose` words is enough to join."),
        predicts=make_prediction(lambda loose, tight: (tight, tight)),
    ),
    Mistake(
        "substrings",
        N_("parts of words counted as shared words"),
        N_(
            '`in` on a string finds "set" in "sets". Split both titles into words '
            "before you compare them."
        ),
        predicts=(
            make_prediction(measure=count_substrings),
            make_prediction(measure=lambda a, b: count_substrings(b, a)),
        ),
    ),
    Mistake(
        "characters",
        N_("shared characters counted in place of words"),
        N_(
            "A set made from a string holds its characters. Split the title into "
            "words first."
        ),
        predicts=make_prediction(measure=lambda a, b: len(set(a) & set(b))),
    ),
    Mistake(
        "never_ends",
        N_("a call that does not finish in time"),
        N_(
            "A title of one word does not share `tight` words even with itself. Check "
            "that the centre is removed from the candidates whatever its length."
        ),
        shows=passes_or_times_out,
        section="3.2",
    ),
]
