"""The M-step, with full covariance matrices."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from tutorlib.checks.compare import as_parts, expect_close, results_match
from tutorlib.checks.exercise import Aspect, Exercise, Mistake, Trial
from tutorlib.checks.pictures import centers_picture
from tutorlib.i18n import N_
from tutorlib.numerics.gaussians import weighted_covariances
from tutorlib.numerics.types import Rng

from ._shared import BANNED, estimate_parameters, select_blocks


def generate_cases(rng: Rng) -> Iterator[Any]:
    for n, k, d in (5, 2, 1), (7, 3, 2), (40, 2, 3):
        yield rng.uniform(0, 9, (n, d)).round(1), rng.dirichlet(np.ones(k), n)
    # In this unit, any regularisation of the covariances is visible.
    yield rng.uniform(0, 0.09, (9, 2)).round(3), rng.dirichlet(np.ones(2), 9)
    # Far from the origin, with a component whose responsibilities sum to about 0.001.
    R = rng.dirichlet([5, 5], 8) * [1, 2e-4]
    yield rng.uniform(0, 9, (8, 2)) - 1e7, R / R.sum(axis=1, keepdims=True)
    for k in 1, 3:  # integers, with duplicate rows and exact zeros
        X = rng.integers(-9, 10, (12, 2))
        yield np.vstack([X, X[:3]]), np.eye(k, dtype=int)[np.arange(15) % k]


def read_parts(trial: Trial) -> tuple[Any, ...]:
    return as_parts(trial.result, "weights, means, covariances")


def judge_part(index: int, trial: Trial) -> None:
    expect_close(read_parts(trial)[index], trial.expected[index])


def replace_part(index: int, compute: Callable[..., Any]) -> Callable[..., Any]:
    """Return an M-step whose part `index` is `compute(X, R, means, covariances)`."""

    def estimate_incorrectly(X: Any, R: Any) -> tuple[Any, ...]:
        parts = list(estimate_parameters(X, R))
        parts[index] = compute(1.0 * X, 1.0 * R, *parts[1:])
        return tuple(parts)

    return estimate_incorrectly


def sum_columns(R: Any) -> np.ndarray:
    """Return the column sums of `R`, in a shape that broadcasts over covariances."""
    return R.sum(axis=0)[:, None, None]


def predict_broadcast_means(trial: Trial) -> Any:
    X, R = trial.args
    return R.T @ X / R.sum(axis=0) if X.shape[1] == R.shape[1] else trial.result


def have_same_means(result: Any, means: Any) -> bool:
    return results_match(result[1], means)


EXERCISE = Exercise(
    "hw08.estimate_parameters",
    "X, R",
    kind="build",
    section="8.2",
    aspects=[
        Aspect(N_("Mixing weights"), generate_cases, 2, partial(judge_part, 0)),
        Aspect(N_("Means"), generate_cases, 3, partial(judge_part, 1)),
        Aspect(N_("Covariances"), generate_cases, 6, partial(judge_part, 2)),
    ],
    reference=estimate_parameters,
    mistakes=[
        Mistake(
            "counts",
            N_("counts instead of weights"),
            N_("The weights add up to 1. Divide by the number of points."),
            replace_part(0, lambda X, R, means, S: R.sum(axis=0)),
        ),
        Mistake(
            "divided_by_n",
            N_("covariances divided by the number of points"),
            N_("Divide by the sum of the component's responsibilities."),
            replace_part(2, lambda X, R, means, S: S * sum_columns(R) / len(X)),
        ),
        Mistake(
            "unbiased",
            N_("the unbiased covariance"),
            N_(
                "Maximum likelihood has no correction for bias. `np.cov` needs "
                "`bias=True`."
            ),
            replace_part(
                2,
                lambda X, R, means, S: (
                    S / (1 - sum_columns(R**2) / sum_columns(R) ** 2)
                ),
            ),
        ),
        Mistake(
            "squared_responsibilities",
            N_("the responsibilities are applied twice"),
            N_("Weight only one of the two factors of the outer product."),
            replace_part(
                2,
                lambda X, R, means, S: (
                    weighted_covariances(X, R**2, means)
                    * sum_columns(R**2)
                    / sum_columns(R)
                ),
            ),
        ),
        Mistake(
            "diagonal_only",
            N_("the correlations are ignored"),
            N_(
                "The features are not independent. Use the whole matrix, not its diagonal."
            ),
            replace_part(2, lambda X, R, means, S: S * np.eye(X.shape[1])),
            section="8.3",
        ),
        Mistake(
            "not_reset",
            N_("each covariance includes the sums of the earlier components"),
            N_("Start the sum from 0 for each component."),
            replace_part(
                2,
                lambda X, R, means, S: (
                    (S * sum_columns(R)).cumsum(axis=0) / sum_columns(R)
                ),
            ),
        ),
        Mistake(
            "not_divided",
            N_("covariances that are sums, not averages"),
            N_("Divide by the sum of the component's responsibilities."),
            replace_part(2, lambda X, R, means, S: S * sum_columns(R)),
        ),
        Mistake(
            "minus_one",
            N_("1 is subtracted from the divisor"),
            N_("Divide by the sum of the component's responsibilities."),
            replace_part(2, lambda X, R, means, S: S / (1 - 1 / sum_columns(R))),
        ),
        Mistake(
            "overall_mean",
            N_("covariances about the mean of all the points"),
            N_("Take the deviations from the component's own new mean."),
            replace_part(
                2,
                lambda X, R, means, S: weighted_covariances(
                    X, R, 0 * means + X.mean(axis=0)
                ),
            ),
        ),
        Mistake(
            "unweighted",
            N_("covariances without the responsibilities"),
            N_("Weight each point's outer product by its responsibility."),
            replace_part(
                2,
                lambda X, R, means, S: (
                    weighted_covariances(X, R**0, means) * len(X) / sum_columns(R)
                ),
            ),
        ),
        Mistake(
            "regularized",
            N_("a constant is added to the diagonal"),
            N_(
                "This homework adds no regularisation. It would distort data in small "
                "units."
            ),
            replace_part(2, lambda X, R, means, S: S + 1e-6 * np.eye(X.shape[1])),
        ),
        Mistake(
            "means_by_n",
            N_("means divided by the number of points"),
            N_("Divide by the sum of the component's responsibilities."),
            predicts=lambda t: t.expected[1] * t.expected[0][:, None],
            same=have_same_means,
        ),
        Mistake(
            "means_broadcast",
            N_("the sums are divided along the wrong axis"),
            N_(
                "A 1-D array is broadcast along each row. Row j of the means needs "
                "component j's divisor, so use `[:, None]`."
            ),
            predicts=predict_broadcast_means,
            same=have_same_means,
        ),
    ],
    banned=BANNED,
    blocks=select_blocks(2),
    picture=lambda trial: centers_picture(
        trial.args[0], trial.expected[1], read_parts(trial)[1]
    ),
)
