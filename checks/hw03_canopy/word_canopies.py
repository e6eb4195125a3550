"""Canopy with a similarity: the number of words that two titles share."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from tutorlib.checks.exercise import Aspect, Case, Exercise, Trial, Wrong
from tutorlib.i18n import N_, _
from tutorlib.numerics.types import Rng
from tutorlib.viz.frames import Panel
from tutorlib.viz.marks import Matrix

from ._shared import (
    BANNED,
    have_same_canopies,
    read_canopies,
)
from ._word_canopies_mistakes import MISTAKES, WORDS, compute_expected

MAX_NUMBERED_TITLES = 8


def make_case(
    rng: Rng, lengths: Any, loose: int, tight: int, copy_count: int = 1
) -> Case:
    """Return titles with `lengths` words, each `copy_count` times.

    The truth is a distance matrix: `len(WORDS)` minus the number of shared words.
    """
    has_word = rng.permuted(np.arange(len(WORDS)) < np.c_[lengths], axis=1)
    titles = [" ".join(rng.permutation(WORDS[row])) for row in has_word] * copy_count
    has_word = np.tile(has_word, (copy_count, 1))
    return Case(
        titles, loose, tight, truth=(~(has_word[:, None] & has_word)).sum(axis=2)
    )


def generate_long_titles(rng: Rng) -> Iterator[Case]:
    for n, loose, tight in (4, 1, 3), (12, 2, 3), (50, 2, 4):
        yield make_case(rng, rng.integers(4, 7, n), loose, tight)
    for n, loose, tight in (12, 1, 2), (20, 3, 4), (12, 3, 3):
        yield make_case(rng, rng.integers(4, 7, n), loose, tight)


def generate_short_titles(rng: Rng) -> Iterator[Case]:
    for n, loose, tight in (4, 2, 3), (30, 2, 4):
        yield make_case(rng, [1, *rng.integers(1, 6, n - 1)], loose, tight)
    yield make_case(rng, [4, 1, 2, 5], 2, 3, copy_count=2)
    yield make_case(rng, [1, 2, 1, 2, 1, 2], 1, 1)


def find_differences(trial: Trial, expected: dict[int, list[int]]) -> list[int]:
    """Return the centres at which the result of `trial` differs from `expected`."""
    canopies = read_canopies(trial.result, len(trial.truth))
    actual = {center: rows.tolist() for center, rows in canopies.items()}
    return sorted(c for c in actual | expected if actual.get(c) != expected.get(c))


def judge_canopies(trial: Trial) -> None:
    trial.expected = compute_expected(trial)
    if rows := find_differences(trial, trial.expected):
        message = _("The first difference is at the centre {row}: “{title}”.")
        raise Wrong(message.format(row=rows[0], title=trial.args[0][rows[0]]), rows)


def draw_shared_words(trial: Trial) -> list[Panel]:
    """Draw the similarity matrix, and emphasise the row of the first incorrect centre."""
    n = len(trial.truth)
    centers = find_differences(trial, compute_expected(trial))[:1]
    is_small = n <= MAX_NUMBERED_TITLES
    ids = range(n) if is_small else ()
    table = Matrix(
        len(WORDS) - trial.truth,
        text="{:g}" if is_small else None,
        rows=ids,
        columns=ids,
        emphasis=[(center, column) for center in centers for column in range(n)],
    )
    return [Panel([table], title=_("Words that two titles share"), equal=True)]


EXERCISE = Exercise(
    "hw03.word_canopies",
    "titles, loose, tight",
    kind="transfer",
    section="3.4",
    aspects=[
        Aspect(N_("Long titles"), generate_long_titles),
        Aspect(N_("Very short titles"), generate_short_titles),
    ],
    judge=judge_canopies,
    same=have_same_canopies,
    mistakes=MISTAKES,
    banned=BANNED,
    picture=draw_shared_words,
    seconds=2,
)
