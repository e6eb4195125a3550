"""The gap statistic and its standard error."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from tutorlib.checks.compare import as_array, expect_close
from tutorlib.checks.exercise import Aspect, Exercise, Mistake, Trial
from tutorlib.checks.predictions import Predictor
from tutorlib.i18n import N_
from tutorlib.numerics.types import Matrix, Rng, Vector

from ._shared import BANNED_LIBRARIES, compute_gap

WRONG_FACTORS: list[Callable[[int], float]] = [
    lambda B: 1 + 1 / B,
    lambda B: B**-0.5,
    lambda B: (2 / B) ** 0.5,
    lambda B: 1 / compute_factor(B),
    lambda B: compute_factor(B) / B**0.5,
]


def generate_sse_cases(rng: Rng) -> Iterator[Any]:
    for references, count in (2, 1), (2, 3), (4, 4), (20, 8):
        curve = rng.uniform(200, 900) / np.arange(1, count + 1)
        observed = curve * rng.uniform(0.2, 0.6, count)
        spread = rng.permutation(np.linspace(0.7, 1.4, references))[:, None]
        scatter = spread * rng.uniform(0.9, 1.1, (references, count))
        yield observed.round(), (curve * scatter).round()
    # The gaps are negative, 0 and positive, and the middle column has no spread.
    errors = np.array([90, 40, 5]) * (factor := rng.integers(1, 9))
    table = np.array([[50, 40, 20], [70, 40, 30]]) * factor
    yield errors, table[:1]
    yield errors / 10**5, table / 10**5  # negative logarithms
    yield errors * 10**10, table.repeat(20, axis=0) * 10**10  # a product overflows


def get_result_row(trial: Trial, index: int) -> np.ndarray:
    """Return the gap (`index` 0) or its standard error (1) from `trial.result`."""
    return as_array(trial.result, (2, len(trial.args[0])), finite=False)[index]


def predict_gap(*formulas: Callable[..., Any]) -> tuple[Predictor, ...]:
    """Predict each `formula(observed, references)` as the gap, whatever the error is."""
    return tuple(lambda t, f=f: (f(*t.args), t.result[1]) for f in formulas)


def predict_error(*formulas: Callable[..., Any]) -> tuple[Predictor, ...]:
    """Predict each `formula(references)` as the error, whatever the gap is."""
    return tuple(lambda t, f=f: (t.result[0], f(t.args[1])) for f in formulas)


def compute_log_deviation(references: Matrix) -> Vector:
    return np.log(references).std(axis=0)


def compute_factor(count: int) -> float:
    return np.sqrt(1 + 1 / count)


EXERCISE = Exercise(
    "hw02.gap_curve",
    "observed, references",
    kind="build",
    section="2.4",
    aspects=[
        Aspect(
            N_("The gap"),
            generate_sse_cases,
            1,
            lambda t: expect_close(get_result_row(t, 0), t.expected[0]),
        ),
        Aspect(
            N_("Its standard error"),
            generate_sse_cases,
            1,
            lambda t: expect_close(get_result_row(t, 1), t.expected[1]),
        ),
    ],
    reference=compute_gap,
    mistakes=[
        Mistake(
            "no_logarithm",
            N_("a gap equal to the difference of the SSEs themselves"),
            N_(
                "A plain difference shrinks as both SSEs do, so it favours small k. Take "
                "`np.log` of every SSE first, so that the gap compares their ratio."
            ),
            predicts=predict_gap(lambda W, R: R.mean(axis=0) - W),
        ),
        Mistake(
            "log_of_mean",
            N_("the logarithm of the mean"),
            N_("The order matters. Take the logarithms first, and then average them."),
            predicts=predict_gap(lambda W, R: np.log(R.mean(axis=0) / W)),
        ),
        Mistake(
            "sign",
            N_("a gap with the opposite sign"),
            N_("Tight clusters should give a large gap: references minus data."),
            predicts=predict_gap(lambda W, R: -compute_gap(W, R)[0]),
        ),
        Mistake(
            "no_correction",
            N_("an error equal to the plain standard deviation"),
            N_(
                "The mean of B references is itself a little uncertain. Multiply the "
                "standard deviation by `np.sqrt(1 + 1 / B)`, where B is the number of rows."
            ),
            predicts=predict_error(compute_log_deviation),
        ),
        Mistake(
            "sample_deviation",
            N_("B - 1 in the standard deviation"),
            N_("This exercise divides by B, as NumPy does by default."),
            predicts=predict_error(
                lambda R: np.log(R).std(axis=0, ddof=1) * compute_factor(len(R))
            ),
        ),
        Mistake(
            "other_base",
            N_("logarithms to base 10 or 2"),
            N_("Use natural logarithms: `np.log`."),
            predicts=predict_gap(
                *(
                    lambda W, R, base=base: compute_gap(W, R)[0] / np.log(base)
                    for base in (10, 2)
                )
            ),
        ),
        Mistake(
            "one_logarithm",
            N_("the logarithm of only one side of the gap"),
            N_("Take `np.log` of the data's SSEs and of the references' too."),
            predicts=predict_gap(
                lambda W, R: np.log(R).mean(axis=0) - W,
                lambda W, R: R.mean(axis=0) - np.log(W),
            ),
        ),
        Mistake(
            "no_axis",
            N_("one mean or standard deviation for all k"),
            N_("Each column of `references` belongs to one k, so both need `axis=0`."),
            predicts=(
                *predict_gap(lambda W, R: np.log(R).mean() - np.log(W)),
                *predict_error(lambda R: np.log(R).std() * compute_factor(len(R))),
            ),
        ),
        Mistake(
            "raw_deviation",
            N_("the standard deviation of the SSEs themselves"),
            N_(
                "The gap is a difference of logarithms, so its error is the deviation"
                " of the logarithms. Take them first."
            ),
            predicts=predict_error(
                lambda R: R.std(axis=0) * compute_factor(len(R)),
                lambda R: np.log(R.std(axis=0)) * compute_factor(len(R)),
            ),
        ),
        Mistake(
            "columns_counted",
            N_("the number of values of k taken for B"),
            N_("B is the number of reference data sets: the rows of `references`."),
            predicts=predict_error(
                lambda R: compute_log_deviation(R) * compute_factor(R.shape[1])
            ),
        ),
        Mistake(
            "wrong_factor",
            N_("the standard deviation multiplied by the wrong factor"),
            N_(
                "The factor is the square root of the whole of 1 + 1 / B, a little "
                "above 1."
            ),
            predicts=predict_error(
                *(
                    lambda R, f=f: compute_log_deviation(R) * f(len(R))
                    for f in WRONG_FACTORS
                )
            ),
        ),
        Mistake(
            "variance",
            N_("the variance in place of the standard deviation"),
            N_("The standard deviation is its square root."),
            predicts=predict_error(
                lambda R: compute_log_deviation(R) ** 2 * compute_factor(len(R))
            ),
        ),
    ],
    banned=BANNED_LIBRARIES,
)
