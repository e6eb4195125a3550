"""The conditional mean of a mixture's second feature, given its first."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from tutorlib.algorithms.mixture import Mixture, e_step
from tutorlib.checks.compare import equals_truth
from tutorlib.checks.exercise import Aspect, Case, Exercise, Mistake, Trial
from tutorlib.i18n import N_
from tutorlib.numerics.types import Rng

from ._shared import BANNED, generate_parameters, generate_points, select_blocks

GRID = np.linspace(-40, 50, 600)  # values of the second feature


def integrate_slice(mixture: Mixture, value: float) -> float:
    """Return the mean of `GRID` under the density of `mixture` at first feature `value`."""
    points = np.column_stack([np.full(len(GRID), value), GRID])
    return np.average(GRID, weights=np.exp(e_step(points, mixture)[1]))


def generate_cases(rng: Rng, ks: list[int], is_correlated: bool) -> Iterator[Case]:
    for k in ks:
        weights, means, covariances = generate_parameters(rng, k, 2)
        covariances *= 1 if is_correlated else np.eye(2)
        values = generate_points(rng, 2 * k + 1, means)[:, 0]
        values = values.round().astype(int) if k == 4 else values
        if k == 3:  # negative means, a small unit, a 0, a duplicate, and k values
            units = np.array([0.01, -1])
            means, covariances = means * units, covariances * np.outer(units, units)
            values = values[1] * np.array([0.01, 0, 0.01])
        mixture = Mixture(weights, means, covariances)
        truth = np.array([integrate_slice(mixture, value) for value in values])
        yield Case(values, weights, means, covariances, truth=truth)


def compute_component_means(trial: Trial) -> np.ndarray:
    """Return each component's own prediction (row) for each value (column) of `trial`."""
    values, _weights, means, covariances = trial.args
    components = [
        Mixture(np.ones(1), m[None], S[None]) for m, S in zip(means, covariances)
    ]
    return np.array(
        [[integrate_slice(c, value) for value in values] for c in components]
    )


def predict_altered(alter: Callable[..., Any]) -> Callable[[Trial], Any]:
    """Predict the result for the mixture with parameters `alter(weights, means, S)`."""

    def predict(trial: Trial) -> Any:
        mixture = Mixture(*alter(*trial.args[1:]))
        return [integrate_slice(mixture, value) for value in trial.args[0]]

    return predict


def compute_slice_masses(trial: Trial) -> np.ndarray:
    """Return each component's mass (row) on the slice at each value (column)."""
    mixture, step = Mixture(*trial.args[1:]), GRID[1] - GRID[0]
    slices = (np.column_stack([np.full(len(GRID), x), GRID]) for x in trial.args[0])
    steps = (e_step(points, mixture) for points in slices)
    return step * np.transpose([np.exp(values) @ R for R, values in steps])


def predict_average(weigh: Callable[[Trial], Any]) -> Callable[[Trial], Any]:
    """Predict the sum of the components' predictions, weighted by `weigh(trial)`."""
    return lambda trial: (weigh(trial) * compute_component_means(trial)).sum(axis=0)


def select_most_probable(trial: Trial) -> np.ndarray:
    masses = compute_slice_masses(trial)
    return masses == masses.max(axis=0)


def weigh_at_zero(trial: Trial) -> np.ndarray:
    points = np.column_stack([trial.args[0], np.zeros(len(trial.args[0]))])
    return e_step(points, Mixture(*trial.args[1:]))[0].T


def predict_slopes(factor: Callable[..., Any]) -> Callable[[Trial], Any]:
    """Predict the result with each slope multiplied by `factor(S[0, 0], S[1, 1])`."""

    def predict(trial: Trial) -> Any:
        centers, S = trial.args[2][:, 1:], trial.args[3]
        offsets = (compute_component_means(trial) - centers) * factor(
            S[:, 0, :1], S[:, 1, 1:]
        )
        return np.average(
            centers + offsets, axis=0, weights=compute_slice_masses(trial)
        )

    return predict


EXERCISE = Exercise(
    "hw08.predict_missing",
    "values, weights, means, covariances",
    kind="transfer",
    section="8.2",
    aspects=[
        Aspect(N_("One component"), lambda rng: generate_cases(rng, [1, 1], True)),
        Aspect(
            N_("Uncorrelated features"), lambda rng: generate_cases(rng, [2, 5], False)
        ),
        Aspect(
            N_("Correlated features"),
            lambda rng: generate_cases(rng, [2, 3, 4], True),
            2,
        ),
    ],
    judge=equals_truth,
    mistakes=[
        Mistake(
            "prior_weights",
            N_("predictions averaged by the mixing weights"),
            N_(
                "The measured value makes some components more probable than their "
                "weights say. Use the probabilities given that value."
            ),
            predicts=predict_average(lambda trial: trial.args[1][:, None]),
        ),
        Mistake(
            "one_component",
            N_("only the most probable component is used"),
            N_(
                "Where components overlap, each of them contributes to the expected "
                "value."
            ),
            predicts=predict_average(select_most_probable),
        ),
        Mistake(
            "no_weights",
            N_("the mixing weights are ignored"),
            N_("Bayes' rule multiplies each component's density by its weight."),
            predicts=predict_altered(lambda w, means, S: (w**0, means, S)),
        ),
        Mistake(
            "no_constant",
            N_("the Gaussian's normalising factor is missing"),
            N_("It depends on the variance, so it does not cancel between components."),
            predicts=predict_altered(
                lambda w, means, S: (w * S[:, 0, 0] ** 0.5, means, S)
            ),
        ),
        Mistake(
            "not_normalized",
            N_("the probabilities of the components are not normalised"),
            N_("For each value, they must add up to 1."),
            predicts=predict_average(compute_slice_masses),
        ),
        Mistake(
            "zero_filled",
            N_("the missing feature is taken as 0"),
            N_(
                "A 0 is evidence that was never measured. Compute the probabilities "
                "from the first feature alone."
            ),
            predicts=predict_average(weigh_at_zero),
        ),
        Mistake(
            "no_slope",
            N_("each component predicts its own mean"),
            N_(
                "Within a component, the features are correlated. Add the term with "
                "the measured value."
            ),
            predicts=predict_slopes(lambda first, second: 0),
        ),
        Mistake(
            "slope_divisor",
            N_("the slope has the wrong divisor"),
            N_(
                "Divide the covariance by the variance of the measured feature. That "
                "entry is already a variance."
            ),
            predicts=(
                predict_slopes(lambda first, second: first / second),
                predict_slopes(lambda first, second: first),
                predict_slopes(lambda first, second: first**0.5),
                predict_slopes(lambda first, second: 1 / first),
            ),
        ),
        Mistake(
            "integer_result",
            N_("predictions stored in an integer array"),
            N_(
                "`zeros_like(values)` keeps the type of `values`. Create an array of "
                "floats."
            ),
            predicts=lambda trial: trial.truth.astype(trial.args[0].dtype),
        ),
    ],
    banned=BANNED,
    blocks=select_blocks(3),
)
