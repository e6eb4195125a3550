"""A minimum spanning tree, judged by its total length, so that no answer is included."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from tutorlib.checks.exercise import Aspect, Case, Exercise, Trial, Wrong
from tutorlib.checks.pictures import get_incorrect_rows, points
from tutorlib.checks.scaling import vary_scale
from tutorlib.i18n import N_, _
from tutorlib.numerics.types import Rng
from tutorlib.viz.frames import Panel
from tutorlib.viz.marks import Segments

from ._roads_mistakes import (
    MISTAKES,
    compute_edge_lengths,
    have_same_edges,
    label_components,
    read_edges,
)
from ._shared import (
    BANNED,
    add_duplicates,
    build_tree,
    find_closest_pair,
    sample_points,
)


def make_case(X: np.ndarray) -> Case:
    """The truth is the minimum total length: the sum of the single-linkage heights."""
    return Case(X, truth=build_tree(X, "single")[:, 2].sum())


def generate_distinct_towns(rng: Rng) -> Iterator[Case]:
    for n, d in (6, 2), (2, 2), (15, 2), (40, 3):
        yield make_case(sample_points(rng, n, d))
    yield from (make_case(X) for (X,) in vary_scale(sample_points(rng, 8)))
    # In two distant groups, no town has a near neighbour in the other group.
    yield make_case(sample_points(rng, 26) + 100 * (np.arange(26)[:, None] % 2))


def generate_tied_towns(rng: Rng) -> Iterator[Case]:
    yield make_case(add_duplicates(rng, sample_points(rng, 5), 2))
    yield make_case(
        rng.permutation([0, 0, 0, -2, -7, -7, 3, 12, 13, 30, 9, 21])[:, None]
    )
    grid = np.indices((4, 3)).reshape(2, -1).T
    yield make_case(rng.permutation(grid) * rng.integers(1, 9))


def judge_spanning_tree(trial: Trial) -> None:
    components = label_components(read_edges(trial), len(trial.args[0]))
    if len(unreachable := np.flatnonzero(components != components[0])):
        message = _("No path leads from town 0 to town {town}.")
        raise Wrong(message.format(town=unreachable[0]), unreachable)
    if (total := compute_edge_lengths(trial).sum()) > trial.truth * (1 + 1e-9):
        message = _(
            "Your roads have a total length of {total:.6g}, but the minimum is "
            "{minimum:.6g}."
        )
        raise Wrong(message.format(total=total, minimum=trial.truth))


def draw_edges(trial: Trial) -> list[Panel]:
    panel = points(trial.args[0], marked=get_incorrect_rows(trial), title=_("Yours"))
    towns: Any = panel.marks[0]
    panel.marks = [Segments(*towns.xy[read_edges(trial).T], color=0), *panel.marks]
    return [panel]


EXERCISE = Exercise(
    "hw04.roads",
    "X",
    kind="transfer",
    section="4.1",
    aspects=[
        Aspect(N_("Ordinary data"), generate_distinct_towns, 3),
        Aspect(N_("Ties, repeated points and integers"), generate_tied_towns),
    ],
    judge=judge_spanning_tree,
    same=have_same_edges,
    mistakes=MISTAKES,
    banned=(*BANNED, "scipy.sparse.csgraph"),
    blocks={"closest_pair": find_closest_pair},
    picture=draw_edges,
)
