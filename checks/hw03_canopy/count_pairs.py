"""Count the distinct pairs of points that share a canopy."""

from collections.abc import Iterator
from itertools import chain, combinations, pairwise
from typing import Any

import numpy as np

from tutorlib.checks.exercise import Aspect, Exercise, Mistake, Trial
from tutorlib.i18n import N_, _
from tutorlib.numerics.types import Rng
from tutorlib.viz.frames import Panel
from tutorlib.viz.marks import Matrix

from ._shared import BANNED

MAX_NUMBERED_POINTS = 8


def generate_disjoint_canopies(rng: Rng) -> Iterator[Any]:
    for n, splits in (rng.integers(5, 8), [3]), (rng.integers(30, 60), [1, 9, 21]):
        canopies = np.split(rng.permutation(n), splits)
        yield ([sorted(members.tolist()) for members in canopies],)
    yield ([[0], [int(rng.integers(1, 9))]],)
    # These pairs collide as concatenated digits, or as 100 * a + b or 1000 * a + b.
    yield ([[1, 112], [11, 12], [2, 104], [3, 4], [5, 1007], [6, 7]],)


def generate_overlapping_canopies(rng: Rng) -> Iterator[Any]:
    for n, k in (4, 2), (12, 4), (60, 9):
        sizes = rng.integers(n // 2 + 1, n, k)
        yield ([rng.permutation(n)[:size].tolist() for size in sizes],)
    rows = (64 * rng.permutation(3)).tolist()  # a set keeps these in insertion order
    yield ([rows, rows[::-1]],)
    yield ([[0, 1, 2, 5], [1, 2], [0, 1, 2, 5], [5], [9, 0]],)  # equal and nested


def count_distinct_pairs(canopies: list[list[int]]) -> int:
    return len({pair for rows in canopies for pair in combinations(sorted(rows), 2)})


def count_without_sorting(canopies: list[list[int]]) -> int:
    return len({pair for rows in canopies for pair in combinations(rows, 2)})


def count_after_sorting_in_place(canopies: list[list[int]]) -> int:
    for rows in canopies:
        rows.sort()
    return count_distinct_pairs(canopies)


def count_with_self_pairs(canopies: list[list[int]]) -> int:
    return count_distinct_pairs(canopies) + len(set(chain(*canopies)))


def count_consecutive_pairs(canopies: list[list[int]]) -> int:
    return len({pair for rows in canopies for pair in pairwise(sorted(rows))})


def draw_pair_counts(trial: Trial) -> list[Panel]:
    """Draw, above the diagonal, the number of canopies that each pair shares."""
    (canopies,) = trial.args
    used_rows = sorted(set(chain(*canopies)))
    membership = np.array([np.isin(used_rows, rows) for rows in canopies], dtype=int)
    counts = np.triu(membership.T @ membership, 1)
    is_small = len(used_rows) <= MAX_NUMBERED_POINTS
    ids = used_rows if is_small else ()
    table = Matrix(
        np.where(counts > 0, counts, np.nan),
        text="{:g}" if is_small else None,
        rows=ids,
        columns=ids,
    )
    title = _("Canopies per pair. Count each filled cell once.")
    return [Panel([table], title=title, equal=True)]


EXERCISE = Exercise(
    "hw03.count_pairs",
    "canopies",
    kind="build",
    section="3.4",
    aspects=[
        Aspect(N_("Separate canopies"), generate_disjoint_canopies),
        Aspect(N_("Overlapping canopies"), generate_overlapping_canopies, 2),
    ],
    reference=count_distinct_pairs,
    mistakes=[
        Mistake(
            "once_per_canopy",
            N_("a pair counted in each of its canopies"),
            N_("Two points may share several canopies. Collect the pairs in a set."),
            lambda canopies: sum(count_distinct_pairs([rows]) for rows in canopies),
        ),
        Mistake(
            "both_ways",
            N_("each pair counted in both orders"),
            N_("(2, 5) and (5, 2) are one pair. Keep only the smaller row first."),
            lambda canopies: 2 * count_distinct_pairs(canopies),
        ),
        Mistake(
            "unsorted",
            N_("some pairs counted in both orders"),
            N_(
                "One canopy may list 2 before 5, and another 5 before 2. Sort the "
                "members before you pair them."
            ),
            count_without_sorting,
        ),
        Mistake(
            "in_place",
            N_("the canopies changed in place"),
            N_(
                "The counts are right, but the caller's lists have changed. "
                "`rows.sort()` changes a list, while `sorted(rows)` returns a new one."
            ),
            count_after_sorting_in_place,
            mutates_input=True,
        ),
        Mistake(
            "self_pairs",
            N_("each point paired with itself"),
            N_("A pair has two different points. Check where the inner loop starts."),
            count_with_self_pairs,
        ),
        Mistake(
            "last_canopy",
            N_("only the last canopy counted"),
            N_(
                "Create the set once, before the loop, and add the pairs of every "
                "canopy to it."
            ),
            lambda canopies: count_distinct_pairs(canopies[-1:]),
        ),
        Mistake(
            "first_canopy",
            N_("only the first canopy counted"),
            N_("Return after the loop over the canopies, not inside it."),
            lambda canopies: count_distinct_pairs(canopies[:1]),
        ),
        Mistake(
            "consecutive",
            N_("only consecutive members paired"),
            N_(
                "Every two members of a canopy form a pair, wherever they are in its "
                "list."
            ),
            count_consecutive_pairs,
        ),
        Mistake(
            "pooled",
            N_("all the canopies pooled into one"),
            N_(
                "Two points count only if one canopy holds both. Collect pairs, not "
                "points."
            ),
            lambda canopies: count_distinct_pairs([list(set(chain(*canopies)))]),
        ),
    ],
    banned=BANNED,
    picture=draw_pair_counts,
)
