"""EM for a mixture of two binomial distributions, judged by the likelihood."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from scipy.special import xlogy

from tutorlib.checks.compare import as_array, as_parts
from tutorlib.checks.diagnosis import matches_prediction
from tutorlib.checks.exercise import Aspect, Case, Exercise, Mistake, Trial, Wrong
from tutorlib.i18n import N_, _
from tutorlib.numerics.types import Rng, Vector

from ._shared import BANNED, select_blocks

TOLERANCE = 0.1  # in the log-likelihood
EXPERIMENT_COUNT = 600


def generate_cases(
    rng: Rng, toss_counts: list[int], is_balanced: bool
) -> Iterator[Case]:
    for n_tosses in toss_counts:
        # The gap shrinks with the standard deviation, so that the coins always overlap.
        half_gap = rng.uniform(0.55, 0.65) / n_tosses**0.5
        probabilities = rng.uniform(0.4, 0.6) + np.array([-half_gap, half_gap])
        weight = 0.5 if is_balanced else rng.uniform(0.2, 0.3)
        weights = rng.permutation([weight, 1 - weight])
        heads = rng.binomial(
            n_tosses, rng.choice(probabilities, EXPERIMENT_COUNT, p=weights)
        )
        yield Case(heads, n_tosses, truth=(weights, probabilities))


def generate_unequal_weights(rng: Rng) -> Iterator[Case]:
    yield from generate_cases(rng, [12, 40], False)
    # Some counts are 0, which as an initial probability has no finite logarithm.
    weights, probabilities = (
        np.array([0.7, 0.3]),
        rng.uniform([0.1, 0.55], [0.15, 0.65]),
    )
    heads = rng.binomial(10, rng.choice(probabilities, EXPERIMENT_COUNT, p=weights))
    yield Case(heads, 10, truth=(weights, probabilities))
    # Sorted counts of two extreme coins, and then of a common and a rare one.
    for counts, p, n_tosses in (
        ([40, 60], [0.0003, 0.9996], 1000),
        ([95, 5], [0.1, 0.4], 100),
    ):
        heads = np.sort(rng.binomial(n_tosses, np.repeat(p, counts)))
        yield Case(heads, n_tosses, truth=(np.array(counts) / 100, np.array(p)))


def read_parameters(trial: Trial) -> list[Vector]:
    parts = as_parts(trial.result, "weights, probabilities")
    return [as_array(part, (2,)) for part in parts]


def compute_log_likelihood(trial: Trial, weights: Any, p: Any) -> float:
    """Return the log-likelihood of the arguments of `trial`, up to a constant."""
    heads, n_tosses = trial.args[0][:, None], trial.args[1]
    terms = xlogy(1, weights) + xlogy(heads, p) + xlogy(n_tosses - heads, 1 - p)
    return np.logaddexp(*terms.T).sum()


def judge_likelihood(trial: Trial) -> None:
    weights, p = read_parameters(trial)
    if weights.min() < 0 or abs(weights.sum() - 1) > 1e-6:
        raise Wrong(_("The two weights must be non-negative and add up to 1."))
    if p.min() < 0 or p.max() > 1:
        raise Wrong(_("Each probability must be from 0 to 1."))
    expected = compute_log_likelihood(trial, *trial.truth)
    deficit = expected - compute_log_likelihood(trial, weights, p)
    if deficit > TOLERANCE:
        message = _(
            "The log-likelihood is {deficit:.2f} below that of the true "
            "parameters: weights {weights} and probabilities {p}."
        )
        true_weights, true_p = (part.round(3).tolist() for part in trial.truth)
        raise Wrong(message.format(deficit=deficit, weights=true_weights, p=true_p))


def have_same_parameters(result: Any, other: Any) -> bool:
    actual = as_array(result, (2, 2), finite=False)
    return np.allclose(actual, other, rtol=0, atol=1e-4, equal_nan=True)


def predict_underflow(trial: Trial) -> Any:
    if trial.args[1] > 1000:
        return np.full((2, 2), np.nan)
    return trial.result if trial.ok else trial.truth


def predict_equal_weight_fit(reports_equal_weights: bool, trial: Trial) -> Any:
    """Predict the probabilities that are best for equal weights, near the student's.

    A Newton step on each probability leaves such a maximum unchanged.
    """
    (weights, p), step = read_parameters(trial), 1e-5
    below, middle, above = (
        np.array(
            [
                compute_log_likelihood(trial, 0.5, p + shift)
                for shift in sign * step * np.eye(2)
            ]
        )
        for sign in (-1, 0, 1)
    )
    maximum = p + step * (above - below) / (2 * (2 * middle - above - below))
    return [0.5, 0.5] if reports_equal_weights else weights, maximum


def predict_hard_assignment(trial: Trial) -> Any:
    """Predict the two parts of the sorted counts, split at the student's weights."""
    (heads, n_tosses), (weights, p) = trial.args, read_parameters(trial)
    parts = np.split(np.sort(heads), [round(weights[p.argmin()] * len(heads))])
    fit = np.array([[len(part) / len(heads), part.mean() / n_tosses] for part in parts])
    return fit[p.argsort()].T


def predict_identical_coins(trial: Trial) -> Any:
    return trial.result[0], np.full(2, trial.args[0].mean() / trial.args[1])


def is_degenerate_on_overlap(trial: Trial) -> bool:
    if len(trial.args[0]) < EXPERIMENT_COUNT:  # only the larger inputs overlap
        return True
    return not as_array(trial.result, (2, 2), finite=False).min() > 1e-9


EXERCISE = Exercise(
    "hw08.fit_coins",
    "heads, n_tosses",
    kind="transfer",
    section="8.2",
    aspects=[
        Aspect(N_("Equal weights"), lambda rng: generate_cases(rng, [10, 25], True)),
        Aspect(N_("Unequal weights"), generate_unequal_weights),
        Aspect(
            N_("Thousands of tosses"), lambda rng: generate_cases(rng, [5000], False)
        ),
    ],
    judge=judge_likelihood,
    same=have_same_parameters,
    mistakes=[
        Mistake(
            "underflow",
            N_("NaN only with many tosses"),
            N_(
                "Only the input with thousands of tosses fails. Check for a "
                "probability that underflows to 0, and for a coin that gets no "
                "responsibility."
            ),
            shows=partial(matches_prediction, predict_underflow, have_same_parameters),
            section="8.3",
        ),
        Mistake(
            "identical_coins",
            N_("both coins have the same probability"),
            N_(
                "Once two components are equal, EM keeps them equal. Check the "
                "initial values, and that each coin uses its own responsibilities."
            ),
            shows=partial(
                matches_prediction, predict_identical_coins, have_same_parameters
            ),
        ),
        Mistake(
            "equal_weights",
            N_("the weights are always 0.5"),
            N_(
                "One coin may be picked more often. Check that the M-step estimates "
                "the weights too, and that you return them."
            ),
            predicts=partial(predict_equal_weight_fit, True),
        ),
        Mistake(
            "no_weights",
            N_("the E-step does not use the estimated weights"),
            N_(
                "Your probabilities are the best ones for equal weights. Bayes' rule "
                "multiplies each coin's likelihood by its current weight."
            ),
            predicts=partial(predict_equal_weight_fit, False),
        ),
        Mistake(
            "hard_assignment",
            N_("each experiment is assigned wholly to one coin"),
            N_(
                "The coins overlap, so that pushes their probabilities apart. Share "
                "each experiment by its responsibilities."
            ),
            predicts=predict_hard_assignment,
        ),
        Mistake(
            "no_estimate",
            N_("NaN, or a weight or a probability of 0, wherever the coins overlap"),
            N_(
                "Print the probabilities after the first M-step. Each is the coin's "
                "weighted number of heads, divided by its own weighted number of "
                "tosses."
            ),
            shows=is_degenerate_on_overlap,
        ),
        Mistake(
            "zero_count",
            N_("results that are wrong only when a count is 0"),
            N_("Check that both initial probabilities are strictly between 0 and 1."),
            shows=lambda t: t.ok or t.args[0].min() == 0 and np.isnan(t.result).any(),
        ),
    ],
    banned=BANNED,
    blocks=select_blocks(3),
    statistical=True,
    seconds=10,
)
