"""Replay the first calls of `draw_seeds` with incorrect implementations."""

from collections.abc import Callable
from copy import deepcopy
from functools import partial
from typing import Any

import numpy as np

from tutorlib.checks.compare import results_match
from tutorlib.checks.exercise import Trial
from tutorlib.checks.predictions import Predictor, select_match
from tutorlib.numerics.types import Points, Rng

from . import _shared as reference
from ._draws import MAX_COUNTED_ROWS

REPLAYED_CALL_COUNT = 20


def draw_first_row(n: int, rng: Any) -> int:
    return rng.choice(n)


def draw_later_row(X: Points, seeds: list[int], rng: Any) -> int:
    return rng.choice(len(X), p=reference.seed_chances(X, seeds))


def draw_rows(
    X: Points,
    k: int,
    rng: Any,
    first: Any = draw_first_row,
    later: Any = draw_later_row,
) -> list[int]:
    """Return `k` seeds: `first(len(X), rng)`, then `later(X, seeds, rng)` repeatedly."""
    seeds = [first(len(X), rng)]
    while len(seeds) < k:
        seeds.append(later(X, seeds, rng))
    return seeds


def draw_all_at_once(X: Points, k: int, rng: Rng) -> list[int]:
    first = rng.choice(len(X))
    probabilities = reference.seed_chances(X, [first])
    return [first, *rng.choice(len(X), k - 1, replace=False, p=probabilities)]


def repeats_draws(trial: Trial, draw: Callable[..., Any]) -> bool:
    """Whether the first calls of `trial` equal those of `draw` from the same `rng`."""
    X, k, rng = deepcopy(trial.args)
    results = trial.result[:REPLAYED_CALL_COUNT]
    return all(results_match(result, draw(X, k, rng)) for result in results)


def replay(*variants: Callable[..., Any]) -> Predictor:
    """Predict the draws of any of `variants`, which take the arguments X, k and rng."""
    return lambda trial: select_match(
        trial, variants, lambda _result, draw: repeats_draws(trial, draw)
    )


def replay_with(**steps: Any) -> Predictor:
    return replay(partial(draw_rows, **steps))


def predict_global_state(trial: Trial) -> Any:
    """Replay `np.random`, which the runner seeds with the seed of `rng`."""
    seed = trial.args[2].bit_generator.seed_seq.entropy % 2**32

    def make_variant(*step_names: str) -> Callable[..., Any]:
        state = np.random.RandomState(seed)
        steps: dict[str, Any] = {
            "first": lambda n, rng: draw_first_row(n, state),
            "later": lambda X, seeds, rng: draw_later_row(X, seeds, state),
        }
        return partial(draw_rows, **{name: steps[name] for name in step_names})

    variants = (
        make_variant("first"),
        make_variant("later"),
        make_variant("first", "later"),
    )
    return replay(*variants)(trial)


def predict_wrong_count(trial: Trial) -> Any:
    """Replay k + 1 or k - 1 seeds, except on the inputs that may lack a spare row."""
    if len(trial.args[0]) > MAX_COUNTED_ROWS:
        return trial.result
    return replay(
        lambda X, k, rng: draw_rows(X, k + 1, rng),
        lambda X, k, rng: draw_rows(X, k - 1, rng),
    )(trial)
