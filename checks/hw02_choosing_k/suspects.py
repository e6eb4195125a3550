"""Detection of mislabelled penguins, judged by recall."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from tutorlib.checks.compare import as_indices
from tutorlib.checks.exercise import Aspect, Case, Exercise, Trial, Wrong
from tutorlib.checks.pictures import get_incorrect_rows, points
from tutorlib.i18n import N_, _
from tutorlib.numerics.types import Rng
lazy from tutorlib.datasets import PENGUIN_FEATURES, penguins

from ._shared import BLOCKS, compute_z_scores
from ._suspects_mistakes import MISTAKES, has_same_rows

GENTOO = 2  # the last species in alphabetical order


def make_mislabeled_case(rng: Rng, count: int, scaled: bool) -> Case:
    """Draw 150 perturbed penguins, `count` of them mislabelled; standardise if `scaled`."""
    table = penguins().iloc[rng.permutation(342)[:150]]
    X = table[PENGUIN_FEATURES].to_numpy()
    species = table["species"].factorize(sort=True)[0]
    X = X + rng.normal(size=X.shape) * X.std(axis=0) / 20
    X = compute_z_scores(X) if scaled else X
    # Most label errors are between the two species of the same size.
    rows = rng.choice(np.flatnonzero(species != GENTOO), count, replace=False)
    species[rows] = np.where(np.arange(count) % 4, 1 - species[rows], GENTOO)
    return Case(X.round(2), species, count, truth=rows)


def generate_standardized_cases(rng: Rng) -> Iterator[Case]:
    return (make_mislabeled_case(rng, count, True) for count in (12, 18))


def generate_raw_unit_cases(rng: Rng) -> Iterator[Case]:
    return (make_mislabeled_case(rng, count, False) for count in (12, 17, 18))


def judge_recall(trial: Trial) -> None:
    X, species, count = trial.args
    rows = as_indices(trial.result, len(X), count)
    if len(set(rows)) < count:
        raise Wrong(_("A row appears more than once."))
    found, needed = len(np.intersect1d(rows, trial.truth)), (count + 1) // 2
    if found < needed:
        message = _(
            "You found {found} of the {count} wrong labels, and {needed} are needed."
        )
        missed = np.setdiff1d(trial.truth, rows)
        raise Wrong(message.format(found=found, count=count, needed=needed), missed)


def draw_missed_rows(trial: Trial) -> list[Any]:
    X, species, count = trial.args
    title = _("Recorded species, and the errors that you missed")
    return [
        points(
            compute_z_scores(X), species, marked=get_incorrect_rows(trial), title=title
        )
    ]


EXERCISE = Exercise(
    "hw02.suspects",
    "X, species, count",
    kind="apply",
    section="2.3",
    aspects=[
        Aspect(N_("Standardised features"), generate_standardized_cases),
        Aspect(N_("Mixed units"), generate_raw_unit_cases),
    ],
    judge=judge_recall,
    picture=draw_missed_rows,
    same=has_same_rows,
    mistakes=MISTAKES,
    banned=["tutorlib.datasets"],
    blocks=BLOCKS,
)
