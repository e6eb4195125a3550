"""K-Means with restarts, on data where a single run usually ends in a local minimum."""

import pickle
from collections.abc import Callable, Iterator
from copy import deepcopy
from typing import Any

import numpy as np

from tutorlib.checks.compare import results_match
from tutorlib.checks.exercise import Aspect, Case, Exercise, Trial, Wrong
from tutorlib.datasets.shapes import polar_to_cartesian
from tutorlib.i18n import N_, _
from tutorlib.numerics.types import Points, Rng

from . import _shared as reference
from ._restarts_mistakes import MISTAKES
from ._run_replay import has_running_minima, omits_repeated_errors
from ._runs import REPLAYED_K, compute_max_sse, has_too_few_runs, read_result
from ._shared import BANNED, draw_true_and_actual, get_blocks, sample_groups

MAX_RUN_COUNT = 200
MIN_SORTED_COUNT = 20  # from this many runs, SSEs are not in sorted order by chance


def call_with_replay(function: Callable[..., Any], X: Points, k: int, rng: Rng) -> Any:
    """Call `function`; if `k` is `REPLAYED_K`, call it again from the same state of `rng`."""
    if k != REPLAYED_K:
        return function(X, k, rng)
    replay_rng, state = deepcopy(rng), pickle.dumps(rng)
    return {
        "result": function(X, k, rng),
        "rng_used": pickle.dumps(rng) != state,
        "replay": function(X, k, replay_rng),
    }


def generate_grids(rng: Rng) -> Iterator[Case]:
    """Yield twelve equal groups, which one run finds with probability about 0.25."""
    for _table in range(3):
        centers = np.indices((4, 3)).reshape(2, -1).T * 10.0 + rng.uniform(0, 50, 2)
        ring = polar_to_cartesian(2.1, np.arange(5) * 2 * np.pi / 5)
        X = sample_groups(centers, 5, 0.2, rng) + np.tile(ring, (12, 1))
        yield Case(rng.permutation(X).round(2), 12, rng, truth=centers)
    # Another k: eleven of those groups.
    yield Case(rng.permutation(X[5:]).round(2), REPLAYED_K, rng, truth=centers[1:])


def judge_best_run(trial: Trial) -> None:
    centers, errors = read_result(trial)
    if len(errors) < 2:
        raise Wrong(_("`errors` should hold the SSEs of several runs."))
    if not results_match(sse := reference.sse(trial.args[0], centers), errors.min()):
        message = _(
            "Your centres have SSE {sse:.5g}, but your best run had {best:.5g}."
        )
        raise Wrong(message.format(sse=sse, best=errors.min()))
    steps = np.diff(errors.round(6))
    is_sorted = (steps >= 0).all() or (steps <= 0).all()
    # Correct runs can give a single step, so a replay must confirm that case.
    if (
        len(errors) >= MIN_SORTED_COUNT
        and is_sorted
        and steps.any()
        and (np.count_nonzero(steps) > 1 or has_running_minima(trial))
    ):
        raise Wrong(
            _(
                "`errors` is sorted. It should hold each run's own SSE, in the order "
                "of the runs."
            )
        )
    if omits_repeated_errors(trial):
        raise Wrong(_("`errors` omits the runs whose SSE equals an earlier run's."))


def judge_sse(trial: Trial) -> None:
    centers, errors = read_result(trial)
    sse, max_sse = reference.sse(trial.args[0], centers), compute_max_sse(trial)
    if sse > max_sse:
        message = _("Your SSE is {sse:.5g}, but it must be below {limit:.5g}.")
        raise Wrong(message.format(sse=sse, limit=max_sse))
    if len(errors) > MAX_RUN_COUNT:
        message = _("You make {count} runs, and at most {limit} are allowed.")
        raise Wrong(message.format(count=len(errors), limit=MAX_RUN_COUNT))
    if has_too_few_runs(trial):
        message = _(
            "Of your {count} runs, {missed} miss a group. At that rate, all of them "
            "miss more than once in 10,000 data sets."
        )
        raise Wrong(message.format(count=len(errors), missed=(errors > max_sse).sum()))


def judge_randomness(trial: Trial) -> None:
    centers, errors = read_result(trial)
    if trial.args[1] != REPLAYED_K:
        return
    if not trial.result["rng_used"]:
        raise Wrong(_("Your function draws nothing from the `rng` that is passed in."))
    if not results_match((centers, errors), read_result(trial, "replay")):
        raise Wrong(
            _(
                "The same state of `rng` gave different seeds, so some randomness comes "
                "from elsewhere. Take all of it from `rng`."
            )
        )


EXERCISE = Exercise(
    "hw01.restarts",
    "X, k, rng",
    kind="apply",
    section="1.4",
    aspects=[
        Aspect(N_("The best run is kept"), generate_grids, 1, judge_best_run),
        Aspect(N_("Every group is found"), generate_grids, 2, judge_sse),
        Aspect(
            N_("All randomness comes from rng"), generate_grids, 1, judge_randomness
        ),
    ],
    call=call_with_replay,
    mistakes=MISTAKES,
    banned=BANNED,
    blocks=get_blocks(),
    picture=lambda trial: draw_true_and_actual(trial, read_result(trial)[0]),
    seconds=8,
)
