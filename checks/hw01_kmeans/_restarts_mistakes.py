"""The known mistakes of `restarts`."""

from functools import partial

import numpy as np

from tutorlib.checks.exercise import Mistake, Trial
from tutorlib.i18n import N_

from ._run_replay import (
    draw_with_fixed_seed,
    generate_errors,
    generate_improvements,
    generate_repeated_error,
    generate_running_minima,
    generate_sorted_errors,
    predict_errors,
    predict_few_runs,
    predict_kept_run,
    returns_run,
)
from ._runs import compute_max_sse, has_too_few_runs, read_result


def has_too_few_successes(trial: Trial) -> bool:
    """Whether the best run is returned, and `trial` passes or too many runs miss."""
    errors = read_result(trial)[1]
    misses = errors.min() > compute_max_sse(trial) or has_too_few_runs(trial)
    return bool(returns_run(trial, int(errors.argmin())) and (trial.ok or misses))


MISTAKES = [
    Mistake(
        "seeds_drawn_once",
        N_("every entry of `errors` comes from the first draw of seeds"),
        N_(
            "Lloyd's algorithm gives the same result from the same seeds. Each "
            "run needs a draw of its own, and its own SSE."
        ),
        predicts=predict_errors(generate_repeated_error),
    ),
    Mistake(
        "reseeded",
        N_("a new generator with the same seed for each run"),
        N_(
            "All the runs are then the same. Pass the `rng` that you were given: "
            "it gives new numbers on each call."
        ),
        predicts=predict_errors(
            *(
                partial(generate_errors, draw=partial(draw_with_fixed_seed, seed))
                for seed in (0, 1, 42)
            )
        ),
    ),
    Mistake(
        "running_minimum",
        N_("the lowest SSE so far recorded for each run"),
        N_(
            "`errors` needs every run's own SSE, in order, whether or not it is "
            "the best."
        ),
        predicts=predict_errors(generate_running_minima),
    ),
    Mistake(
        "improvements_only",
        N_("only the runs that improve are recorded"),
        N_(
            "`errors` needs every run's own SSE, in order, whether or not it is "
            "the best."
        ),
        predicts=predict_errors(generate_improvements),
    ),
    Mistake(
        "sorted_errors",
        N_("the SSEs sorted"),
        N_(
            "`errors` needs every run's own SSE, in order, whether or not it is "
            "the best."
        ),
        predicts=predict_errors(generate_sorted_errors),
    ),
    Mistake(
        "few_runs",
        N_("too few runs"),
        N_(
            "Your runs are right, and you keep the best. Work out how many are "
            "needed for all of them to miss less than once in 10,000 times."
        ),
        predicts=predict_few_runs,
    ),
    Mistake(
        "last_kept",
        N_("the centres of the last run"),
        N_(
            "Return the centres of the run with the lowest SSE. If you track the "
            "best so far, update both its centres and its SSE."
        ),
        predicts=predict_kept_run(lambda errors: -1),
    ),
    Mistake(
        "first_kept",
        N_("the centres of the first run"),
        N_(
            "Return the centres of the run with the lowest SSE. If you track the "
            "best so far, update both its centres and its SSE."
        ),
        predicts=predict_kept_run(lambda errors: 0),
    ),
    Mistake(
        "worst_kept",
        N_("the centres of the worst run"),
        N_("The best run has the lowest SSE, not the highest."),
        predicts=predict_kept_run(np.argmax),
    ),
    Mistake(
        "uniform_seeds",
        N_("uniformly drawn seeds"),
        N_(
            "They cover all twelve groups far less often than those of K-Means++."
            " Use `draw_seeds`."
        ),
        predicts=predict_errors(
            partial(
                generate_errors,
                draw=lambda X, k, rng: rng.choice(len(X), k, replace=False),
            )
        ),
    ),
    Mistake(
        "unconverged",
        N_("SSEs measured before the runs converge"),
        N_("The final centres are the last entry of the history that `lloyd` returns."),
        predicts=predict_errors(partial(generate_errors, max_iter=0)),
    ),
    Mistake(
        "same_seed",
        N_("the same SSE for every run"),
        N_(
            "All entries of `errors` are equal. Check that each is the SSE of its own "
            "run, and that each run draws new seeds from the `rng` that is passed in, "
            "without seeding it again."
        ),
        shows=lambda t: len(read_result(t)[1]) > 1 and np.ptp(read_result(t)[1]) < 1e-9,
    ),
    Mistake(
        "too_few",
        N_("too few runs that find every group"),
        N_(
            "You return your best run. Check that there are enough runs, that each "
            "starts from K-Means++ seeds, and that each continues until it converges."
        ),
        shows=has_too_few_successes,
    ),
    Mistake(
        "last_run",
        N_("centres whose SSE is that of the last run, not the lowest"),
        N_(
            "Check how you choose the best run, and that no later run overwrites its "
            "centres."
        ),
        shows=lambda trial: returns_run(trial, -1) and len(read_result(trial)[1]) > 1,
    ),
]
