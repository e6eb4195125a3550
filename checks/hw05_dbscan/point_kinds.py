"""The classification of points as core, border or noise."""

from dataclasses import replace
from functools import partial
from typing import Any

from tutorlib.checks.exercise import Aspect, Exercise, Mistake, Trial, Wrong
from tutorlib.checks.pictures import get_incorrect_rows, points
from tutorlib.i18n import N_, _
from tutorlib.numerics.types import NOISE
from tutorlib.viz.frames import Panel

from ._mistakes import (
    SELF_NOT_COUNTED,
    SQUARED,
    STRICT,
)
from ._shared import (
    BANNED,
    POINT_TYPES,
    STRICT_FACTOR,
    as_sequence,
    classify_points,
    find_neighbors,
    generate_border_cases,
    generate_ordinary_cases,
    generate_tie_cases,
    select_blocks,
)


def classify_by_any_neighbor(X: Any, eps: float, min_samples: int) -> list[str]:
    """The mistake: any non-core point with a neighbour is a border point."""
    return [
        "border" if kind == "noise" and len(find_neighbors(X, row, eps)) > 1 else kind
        for row, kind in enumerate(classify_points(X, eps, min_samples))
    ]


def classify_in_one_pass(X: Any, eps: float, min_samples: int, sign: int) -> list[str]:
    """The mistake: only earlier core points count if `sign` is 1, only later if it is -1."""
    kinds = classify_points(X, eps, min_samples)
    for row in [row for row, kind in enumerate(kinds) if kind == "border"]:
        neighbors = find_neighbors(X, row, eps)
        if all(
            kinds[other] != "core" for other in neighbors[sign * (row - neighbors) > 0]
        ):
            kinds[row] = "noise"
    return kinds


def overwrite_core_points(X: Any, eps: float, min_samples: int) -> list[str]:
    """The mistake: each core point makes all its other neighbours border points."""
    kinds = ["noise"] * len(X)
    for row in range(len(X)):
        if len(neighbors := find_neighbors(X, row, eps)) >= min_samples:
            for other in neighbors:
                kinds[other] = "core" if other == row else "border"
    return kinds


def replace_type(*args: Any, old: str, new: str) -> list[str]:
    return [new if kind == old else kind for kind in classify_points(*args)]


def read_point_types(trial: Trial) -> list[str]:
    message = _("The result should hold `core`, `border` or `noise` for each row.")
    kinds = as_sequence(trial.result, message)
    is_valid = all(isinstance(kind, str) and kind in POINT_TYPES for kind in kinds)
    if not is_valid or len(kinds) != len(trial.expected):
        raise Wrong(message)
    return kinds


def judge_point_types(trial: Trial) -> None:
    actual = read_point_types(trial)
    if rows := [i for i, kind in enumerate(trial.expected) if kind != actual[i]]:
        message = _("Row {row} should be `{expected}`, not `{yours}`.")
        row = rows[0]
        text = message.format(row=row, expected=trial.expected[row], yours=actual[row])
        raise Wrong(text, rows)


def draw_point_types(trial: Trial) -> list[Panel]:
    panels, names = [], {0: _("Core"), 1: _("Border"), NOISE: _("Noise")}
    results = {_("Expected"): trial.expected, _("Yours"): read_point_types(trial)}
    for title, kinds in results.items():
        colors = [(0, 1, NOISE)[POINT_TYPES.index(kind)] for kind in kinds]
        panel: Any = points(trial.args[0], colors, marked=get_incorrect_rows(trial))
        dots, *other_marks = panel.marks
        marks = [replace(dots, names=names), *other_marks]
        panels.append(replace(panel, marks=marks, title=title))
    return panels


EXERCISE = Exercise(
    "hw05.point_kinds",
    "X, eps, min_samples",
    kind="build",
    section="5.1",
    aspects=[
        Aspect(N_("Ordinary data"), generate_ordinary_cases),
        Aspect(N_("Distances of exactly eps"), generate_tie_cases),
        Aspect(N_("Border points"), generate_border_cases),
    ],
    reference=classify_points,
    judge=judge_point_types,
    same=lambda kinds, other: list(kinds) == list(other),
    mistakes=[
        replace(
            STRICT,
            function=lambda X, eps, m: classify_points(X, eps * STRICT_FACTOR, m),
        ),
        replace(
            SELF_NOT_COUNTED, function=lambda X, eps, m: classify_points(X, eps, m + 1)
        ),
        replace(SQUARED, function=lambda X, eps, m: classify_points(X, eps**0.5, m)),
        Mistake(
            "any_neighbor",
            N_("any neighbour makes a border point"),
            N_("A border point needs a neighbour that is core. Otherwise it is noise."),
            classify_by_any_neighbor,
        ),
        Mistake(
            "one_pass",
            N_("only core points in earlier rows make a border point"),
            N_(
                "First find all the core points. Then classify the others, in a second "
                "pass."
            ),
            partial(classify_in_one_pass, sign=1),
        ),
        Mistake(
            "border_overwritten",
            N_("only core points in later rows make a border point"),
            N_(
                "First find all the core points. Then classify the others, in a second "
                "pass."
            ),
            partial(classify_in_one_pass, sign=-1),
        ),
        Mistake(
            "core_overwritten",
            N_("core points overwritten as border points"),
            N_(
                "A neighbour of a core point may be core itself. Only the others are "
                "border points."
            ),
            overwrite_core_points,
        ),
        Mistake(
            "no_border",
            N_("every point that is not core called noise"),
            N_(
                "A point that is not core is a border point if it has a core neighbour, "
                "and noise otherwise."
            ),
            partial(replace_type, old="border", new="noise"),
        ),
        Mistake(
            "no_noise",
            N_("every point that is not core called border"),
            N_(
                "A point that is not core is a border point if it has a core neighbour, "
                "and noise otherwise."
            ),
            partial(replace_type, old="noise", new="border"),
        ),
        Mistake(
            "truncated",
            N_("strings truncated to five characters"),
            N_(
                "A NumPy array of strings has a fixed width, set by its first contents. "
                "Use a list, or `dtype=object`."
            ),
            partial(replace_type, old="border", new="borde"),
        ),
    ],
    banned=BANNED,
    blocks=select_blocks(1),
    picture=draw_point_types,
)
