"""The known mistakes of `draw_seeds`."""

from functools import partial

import numpy as np

from tutorlib.checks.exercise import Mistake, Trial
from tutorlib.i18n import N_
from tutorlib.numerics.types import Points, Vector

from . import _shared as reference
from ._draw_replay import (
    draw_all_at_once,
    draw_later_row,
    draw_rows,
    predict_global_state,
    predict_wrong_count,
    replay,
    replay_with,
)
from ._draws import has_uniform_first_seed, matches_distribution, read_draws
from ._shared import compute_unsquared_probabilities, normalize


def always_picks_farthest(trial: Trial) -> bool:
    X = trial.args[0]
    return all(
        (errors := reference.compute_errors(X, X[list(seeds[:n])]))[seeds[n]]
        == errors.max()
        for seeds in set(map(tuple, read_draws(trial).tolist()))
        for n in range(1, len(seeds))
    )


def samples_uniformly(trial: Trial) -> bool:
    def get_unused_row_probabilities(X: Points, seeds: list[int]) -> Vector:
        return normalize(1.0 - np.isin(range(len(X)), seeds))

    def get_equal_probabilities(X: Points, seeds: list[int]) -> Vector:
        return normalize(np.ones(len(X)))

    distributions = get_unused_row_probabilities, get_equal_probabilities
    return any(matches_distribution(each, trial) for each in distributions)


MISTAKES = [
    Mistake(
        "wrong_count",
        N_("one seed too many or too few"),
        N_(
            "The result must hold exactly k rows. Check how many your loop adds: the "
            "first seed counts as one of the k."
        ),
        predicts=predict_wrong_count,
    ),
    Mistake(
        "own_generator",
        N_("a new generator with a fixed seed in each call"),
        N_(
            "Every call then returns the same rows, so restarts cannot differ. "
            "Draw from the `rng` that is passed in."
        ),
        predicts=replay(
            *(
                lambda X, k, rng, seed=seed: draw_rows(
                    X, k, np.random.default_rng(seed)
                )
                for seed in (0, 1, 42)
            )
        ),
    ),
    Mistake(
        "most_probable",
        N_("the most probable row taken instead of a draw"),
        N_(
            "The farthest point is often an outlier, and every restart would "
            "choose it again. Draw with `rng.choice(len(X), p=probabilities)`."
        ),
        predicts=replay_with(
            later=lambda X, seeds, rng: reference.seed_chances(X, seeds).argmax()
        ),
    ),
    Mistake(
        "stale_probabilities",
        N_("probabilities computed from the first seed only"),
        N_(
            "They change after every seed. Compute them again before each draw, "
            "from all the seeds so far."
        ),
        predicts=replay(
            partial(
                draw_rows, later=lambda X, seeds, rng: draw_later_row(X, seeds[:1], rng)
            ),
            draw_all_at_once,
        ),
    ),
    Mistake(
        "last_seed",
        N_("only the last seed counted"),
        N_(
            "Pass all the seeds so far to `seed_chances`, or an earlier one can "
            "be drawn again."
        ),
        predicts=replay_with(
            later=lambda X, seeds, rng: draw_later_row(X, seeds[-1:], rng)
        ),
    ),
    Mistake(
        "row_excluded",
        N_("one row can never be the first seed"),
        N_(
            "`rng.integers(low, high)` includes `low` and excludes `high`. The "
            "rows run from 0 to n - 1."
        ),
        predicts=replay(
            partial(draw_rows, first=lambda n, rng: rng.integers(n - 1)),
            partial(draw_rows, first=lambda n, rng: rng.integers(1, n)),
        ),
    ),
    Mistake(
        "fixed_first",
        N_("row 0 as the first seed in every call"),
        N_("Draw the first seed too, with all rows equally likely."),
        predicts=replay_with(first=lambda n, rng: 0),
    ),
    Mistake(
        "global_state",
        N_("draws from `np.random` instead of `rng`"),
        N_(
            "`np.random.choice` and `np.random.randint` use a global generator. "
            "Call the methods of `rng`."
        ),
        predicts=predict_global_state,
    ),
    Mistake(
        "uniform",
        N_("seeds drawn without the probabilities of K-Means++"),
        N_("Pass `p=seed_chances(X, seeds)` to `rng.choice` for each later seed."),
        predicts=replay(
            lambda X, k, rng: rng.choice(len(X), k),
            lambda X, k, rng: rng.choice(len(X), k, replace=False),
            lambda X, k, rng: rng.permutation(len(X))[:k],
        ),
    ),
    Mistake(
        "plain_distances",
        N_("distances not squared"),
        N_(
            "Near points are drawn too often. Draw with the probabilities of "
            "`seed_chances`."
        ),
        predicts=replay_with(
            later=lambda X, seeds, rng: rng.choice(
                len(X), p=compute_unsquared_probabilities(X, seeds)
            )
        ),
    ),
    Mistake(
        "points",
        N_("points in place of row indices"),
        N_("Return the indices that you drew, not `X[seeds]`."),
        predicts=replay(lambda X, k, rng: X[draw_rows(X, k, rng)]),
    ),
    Mistake(
        "sorted",
        N_("the seeds sorted"),
        N_(
            "Return the rows in the order drawn: only the first is uniformly "
            "distributed."
        ),
        predicts=replay(lambda X, k, rng: sorted(draw_rows(X, k, rng))),
    ),
    Mistake(
        "same_draw",
        N_("the same seeds in every call"),
        N_(
            "Check that every seed is drawn from the `rng` that is passed in, and that "
            "the function neither makes a generator of its own nor fixes a row."
        ),
        shows=lambda trial: (read_draws(trial) == read_draws(trial)[0]).all(),
    ),
    Mistake(
        "farthest",
        N_("each later seed is the farthest point"),
        N_(
            "The farthest point is often an outlier, and every restart would choose it"
            " again. Check that each later seed is drawn at random, with the "
            "probabilities of `seed_chances`."
        ),
        shows=always_picks_farthest,
    ),
    Mistake(
        "duplicate_seeds",
        N_("all rows drawn about equally often, so seeds can coincide"),
        N_(
            "Different rows can be the same point, and of two equal centres one gets "
            "no points. Check that each later draw uses `p=seed_chances(X, seeds)`, "
            "which is 0 on every copy of a seed."
        ),
        shows=samples_uniformly,
    ),
    Mistake(
        "unsquared",
        N_("draw frequencies that match unsquared distances"),
        N_(
            "Near points are drawn too often. Check that you use the probabilities of "
            "`seed_chances` unchanged."
        ),
        shows=lambda trial: (
            has_uniform_first_seed(trial)
            and matches_distribution(compute_unsquared_probabilities, trial)
        ),
    ),
]
