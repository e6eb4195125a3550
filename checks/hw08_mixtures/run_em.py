"""The EM loop, judged by its log-likelihoods."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from scipy.special import xlogy

from tutorlib.algorithms.mixture import Mixture, e_step, m_step
from tutorlib.checks.exercise import Aspect, Case, Exercise, Mistake, Trial
from tutorlib.i18n import N_
from tutorlib.numerics.types import Rng, Vector

from ._shared import (
    BANNED,
    change_unit,
    generate_parameters,
    generate_points,
    make_underflow_mistake,
    select_blocks,
)


def generate_cases(rng: Rng, *sizes: tuple[int, int, int, int]) -> Iterator[Any]:
    for n, k, d, n_iter in sizes:
        weights, means, covariances = generate_parameters(rng, k, d)
        yield generate_points(rng, n, means), weights, means, covariances, n_iter


def generate_iterated_cases(rng: Rng) -> Iterator[Any]:
    yield from generate_cases(rng, (20, 2, 1, 1), (90, 3, 2, 4))
    small, converged, rounded = generate_cases(
        rng, (120, 2, 3, 6), (25, 1, 2, 5), (40, 2, 2, 2)
    )
    yield *change_unit(-1e-4, *small[:-1]), small[-1]  # positive log-likelihoods
    yield converged  # one component converges at once, and the run must still continue
    X, weights, means, *rest = rounded
    yield (2 * X).astype(int), weights, (2 * means).astype(int), *rest


def generate_distant_cases(rng: Rng) -> Iterator[Case]:
    for X, *rest in generate_cases(rng, (40, 2, 1, 1)):
        X[-1] += 100
        yield Case(X, *rest, truth=True)


def compute_history(
    X: Any,
    weights: Any,
    means: Any,
    covariances: Any,
    n_iter: int,
    *,
    frozen: str = "",
    evaluate: Callable[..., float] = lambda R, values, weights: values.sum(),
) -> Vector:
    """Return `evaluate(R, log_densities, weights)` at each E-step.

    The parameter named `frozen` is not updated.
    """
    X, means = np.asarray(X, float), np.asarray(means, float)
    mixture, history = Mixture(weights, means, covariances), []
    fixed = {frozen: getattr(mixture, frozen)} if frozen else {}
    for _iteration in range(n_iter + 1):
        R, log_densities = e_step(X, mixture)
        history.append(evaluate(R, log_densities, mixture.weights))
        mixture = replace(m_step(X, R), **fixed)
    return np.array(history)


def replace_weights(transform: Callable[..., Any]) -> Callable[..., Vector]:
    """Return a run whose log-likelihood alone uses `transform(weights)`."""
    return partial(
        compute_history,
        evaluate=lambda R, values, w: (values + np.log(R @ (transform(w) / w))).sum(),
    )


def predict_early_stop(tolerance: float, trial: Trial) -> Vector:
    is_small = abs(np.diff(trial.expected)) < tolerance
    return trial.expected[: is_small.argmax() + 2] if is_small.any() else trial.expected


EXERCISE = Exercise(
    "hw08.run_em",
    "X, weights, means, covariances, n_iter",
    kind="build",
    section="8.4",
    aspects=[
        Aspect(
            N_("The initial log-likelihood"),
            lambda rng: generate_cases(rng, (6, 2, 1, 0), (20, 3, 2, 0)),
        ),
        Aspect(N_("Several iterations"), generate_iterated_cases, 2),
        Aspect(N_("A distant point"), generate_distant_cases),
    ],
    reference=compute_history,
    mistakes=[
        Mistake(
            "mean",
            N_("the mean instead of the sum"),
            N_("This exercise adds up the points' log-densities."),
            lambda X, *rest: compute_history(X, *rest) / len(X),
        ),
        Mistake(
            "no_initial_value",
            N_("the initial log-likelihood is missing"),
            N_("Record one value before the first iteration."),
            lambda *args: compute_history(*args)[1:],
        ),
        Mistake(
            "no_final_value",
            N_("the final log-likelihood is missing"),
            N_("Record one more value after the last M-step."),
            lambda *args: compute_history(*args)[:-1],
        ),
        Mistake(
            "largest_component",
            N_("only the most responsible component counts"),
            N_(
                "A point's density is the sum over all the components, not the maximum."
            ),
            lambda *args: compute_history(
                *args,
                evaluate=lambda R, values, w: (values + np.log(R.max(axis=1))).sum(),
            ),
        ),
        Mistake(
            "weights_not_updated",
            N_("the weights are never updated"),
            N_("Keep all three results of the M-step for the next iteration."),
            lambda *args: compute_history(*args, frozen="weights"),
        ),
        make_underflow_mistake(
            lambda values: [-np.inf, *values[1:]], lambda values: [-np.inf, np.nan]
        ),
        Mistake(
            "no_weights",
            N_("the log-likelihood ignores the mixing weights"),
            N_(
                "The mixture's density is the weighted sum of the components' "
                "densities."
            ),
            replace_weights(np.ones_like),
        ),
        Mistake(
            "weights_not_logged",
            N_("a weight is added to a log-density"),
            N_("In log space, add the logarithm of the weight."),
            replace_weights(np.exp),
        ),
        Mistake(
            "sum_of_logs",
            N_("the sum over the components is outside the logarithm"),
            N_(
                "Add a point's weighted densities first, and then take the logarithm: "
                "see `logsumexp`."
            ),
            predicts=(
                lambda t: (
                    t.result
                    if t.truth
                    else compute_history(
                        *t.args,
                        evaluate=lambda R, values, w: (values + np.log(R.T)).sum(),
                    )
                ),
                lambda t: compute_history(
                    *t.args,
                    evaluate=lambda R, values, w: values.sum() + xlogy(R, R).sum(),
                ),
            ),
        ),
        Mistake(
            "same_start",
            N_("every iteration starts from the initial parameters"),
            N_("Each E-step must use the results of the previous M-step."),
            lambda *args: compute_history(*args)[np.arange(args[-1] + 1).clip(max=1)],
        ),
        Mistake(
            "one_behind",
            N_("each value is recorded before the update"),
            N_(
                "The initial value appears twice. Compute the log-likelihood from the "
                "new parameters."
            ),
            lambda *args: compute_history(*args)[np.arange(-1, args[-1]).clip(0)],
        ),
        Mistake(
            "never_updated",
            N_("every value is that of the initial parameters"),
            N_(
                "Keep the results of the M-step, and compute the log-likelihood from "
                "them."
            ),
            lambda *args: compute_history(*args)[[0] * (args[-1] + 1)],
        ),
        Mistake(
            "early_stop",
            N_("the run stops at convergence"),
            N_("Run exactly `n_iter` iterations."),
            predicts=tuple(partial(predict_early_stop, 10.0**-n) for n in (3, 4, 6)),
        ),
    ],
    banned=BANNED,
    blocks=select_blocks(3),
)
