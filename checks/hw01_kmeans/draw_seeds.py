"""K-Means++ seeding, judged by the frequencies of many draws."""

from collections.abc import Callable, Iterator
from copy import deepcopy
from typing import Any

import numpy as np

from tutorlib.checks.exercise import Aspect, Exercise, Trial, Wrong
from tutorlib.checks.pictures import (
    points,
)
from tutorlib.checks.scaling import SMALL_UNIT
from tutorlib.i18n import N_, _
from tutorlib.numerics.types import Points, Rng

from . import _shared as reference
from ._draw_seeds_mistakes import MISTAKES
from ._draws import (
    MAX_COUNTED_ROWS,
    has_independent_draws,
    has_uniform_first_seed,
    matches_distribution,
    read_draws,
)
from ._shared import (
    BANNED,
    get_blocks,
    sample_points,
)

REPLAY_COUNT = 10


def call_repeatedly(
    function: Callable[..., Any], X: Points, k: int, rng: Rng
) -> list[Any]:
    """Call `function` 1,000 times on a small `X`, to estimate frequencies; else 30 times.

    The last `REPLAY_COUNT` calls start again from the initial state of `rng`.
    """
    call_count, replay_rng = 1000 if len(X) <= MAX_COUNTED_ROWS else 30, deepcopy(rng)
    generators = [rng] * (call_count - REPLAY_COUNT) + [replay_rng] * REPLAY_COUNT
    return [function(X, k, each) for each in generators]


def generate_close_pairs(rng: Rng) -> Iterator[Any]:
    """Yield pairs of close points: squared distances rarely draw both of a pair."""
    pairs = np.array([[0, 0], [2, 0], [9, 0], [9, 2], [2, 8], [4, 8]])
    X = (pairs + rng.uniform(0, 0.3, pairs.shape)).round(1)
    yield rng.permutation(np.vstack([X, X[:1]])), 3, rng  # a duplicate counts twice


def generate_duplicate_rows(rng: Rng) -> Iterator[Any]:
    for k in 3, 5:
        X = sample_points(rng, k + 1) + 11 * np.arange(k + 1)[:, None]
        yield rng.permutation(X.repeat(3, axis=0)), k, rng
    X = SMALL_UNIT * rng.permutation(X[:3].repeat(3, axis=0))
    yield from ((X, k, rng) for k in (1, 3))  # the smallest and the largest k


def judge_distinct_points(trial: Trial) -> None:
    X = trial.args[0]
    for seeds in read_draws(trial).tolist():
        if len(set(map(tuple, X[seeds].tolist()))) < len(seeds):
            message = _(
                "One call drew the rows {seeds}, of which two are the same point."
            )
            raise Wrong(message.format(seeds=seeds), seeds)


def judge_frequencies(trial: Trial) -> None:
    judge_distinct_points(trial)
    call_count = len(trial.result)
    if not has_uniform_first_seed(trial):
        message = _("In {calls} calls, the rows were not equally often the first seed.")
        raise Wrong(message.format(calls=call_count))
    if not (
        matches_distribution(reference.seed_chances, trial)
        and has_independent_draws(trial)
    ):
        message = _("In {calls} calls, the later seeds did not follow `seed_chances`.")
        raise Wrong(message.format(calls=call_count))
    draws = read_draws(trial)
    if (draws[:REPLAY_COUNT] != draws[-REPLAY_COUNT:]).any():
        raise Wrong(
            _(
                "The same state of `rng` gave different seeds, so some randomness comes "
                "from elsewhere. Take all of it from `rng`."
            )
        )


EXERCISE = Exercise(
    "hw01.draw_seeds",
    "X, k, rng",
    kind="build",
    section="1.5",
    aspects=[
        Aspect(N_("Frequencies"), generate_close_pairs, 3, judge_frequencies),
        Aspect(N_("Duplicate rows"), generate_duplicate_rows, 1, judge_distinct_points),
    ],
    call=call_repeatedly,
    mistakes=MISTAKES,
    banned=BANNED,
    blocks=get_blocks(before="draw_seeds"),
    picture=lambda t: [
        points(t.args[0], None, t.args[0][read_draws(t)[0]], title=_("Your first draw"))
    ],
)
