"""The levels of the breadth-first search that grows one cluster."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import zip_longest
from typing import Any

import numpy as np

from tutorlib.checks.exercise import Aspect, Exercise, Inputs, Trial, Wrong
from tutorlib.checks.pictures import get_incorrect_rows, points
from tutorlib.checks.scaling import vary_scale
from tutorlib.i18n import N_, _
from tutorlib.numerics.types import Rng
from tutorlib.viz.frames import Panel
from tutorlib.viz.marks import PLAIN

from ._shared import (
    BANNED,
    as_sequence,
    as_sorted_rows,
    generate_border_cases,
    generate_ordinary_cases,
    have_same_rows,
    list_levels,
    run_dbscan,
    select_blocks,
)
from ._waves_mistakes import MISTAKES

# From row 1, the border point in row 2 is reached at once, and again after a circuit.
# Level 2 is row 0 alone.
LOOP = np.transpose(
    [[0, 0, 1, 0, 0, 1, 1, 2, 2, 2, 2], [2, 0, 0, 1, 1, 2, 2, 2, 1, 1, 0]]
)


def add_core_start(inputs: Inputs) -> Inputs:
    """Return `inputs` with a random core point as `start`."""

    def generate_searches(rng: Rng) -> Iterator[Any]:
        for X, eps, min_samples in inputs(rng):  # type: ignore[misc]
            if len(core := np.flatnonzero(run_dbscan(X, eps, min_samples).core)):
                yield X, int(rng.choice(core)), eps, min_samples

    return generate_searches


def generate_border_searches(rng: Rng) -> Iterator[Any]:
    yield from add_core_start(generate_border_cases)(rng)
    for X, eps in (LOOP, 1), *vary_scale(LOOP, 1):
        yield X, 1, eps, 4
    yield np.arange(13)[:, None], 12, 1, 2  # the last of many levels is row 0
    # Each inner point has one neighbour more than it needs, but only one that is new.
    yield np.arange(7)[:, None], 3, 1, 2


def normalize_levels(levels: Any) -> list[list[int]]:
    """Sort each of `levels`, and drop the empty ones at the end."""
    normalized = [sorted(level) for level in levels]
    while normalized and not normalized[-1]:
        normalized.pop()
    return normalized


def judge_levels(trial: Trial) -> None:
    message = _("The result should be a list of levels, each a list of rows.")
    levels, n_rows = as_sequence(trial.result, message), len(trial.args[0])
    levels = [as_sorted_rows(level, n_rows) for level in levels]
    pairs: Any = zip_longest(levels, trial.expected, fillvalue=[])
    for depth, (actual, expected) in enumerate(pairs):
        if actual != expected:
            message = _("Level {depth} should hold the rows {expected}, not {yours}.")
            text = message.format(depth=depth, expected=expected, yours=actual)
            raise Wrong(text, sorted(set(actual) ^ set(expected)))
    if len(levels) > len(trial.expected):
        raise Wrong(_("Your list ends with an empty level."))


def draw_levels(trial: Trial, levels: Any) -> Panel:
    X = trial.args[0]
    panel: Any = points(X, marked=get_incorrect_rows(trial))
    colors = np.full(len(X), PLAIN)
    for count, level in enumerate(levels, 1):
        colors[as_sorted_rows(level, len(X))] = int(count == len(levels))
    dots, *other_marks = panel.marks
    names = {0: _("Earlier levels"), 1: _("This level")}
    return replace(
        panel, marks=[replace(dots, color=colors, names=names), *other_marks]
    )


EXERCISE = Exercise(
    "hw05.waves",
    "X, start, eps, min_samples",
    kind="build",
    section="5.3",
    aspects=[
        Aspect(N_("Ordinary data"), add_core_start(generate_ordinary_cases)),
        Aspect(N_("Border points"), generate_border_searches),
    ],
    reference=list_levels,
    judge=judge_levels,
    same=lambda levels, other: normalize_levels(levels) == normalize_levels(other),
    mistakes=MISTAKES,
    banned=BANNED,
    blocks=select_blocks(2),
    history=draw_levels,
    same_step=have_same_rows,
)
