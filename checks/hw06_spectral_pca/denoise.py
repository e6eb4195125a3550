"""Denoising by low-rank reconstruction, judged by the root mean squared error."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

import numpy as np

from tutorlib.checks.compare import (
    as_array,
    results_match,
)
from tutorlib.checks.exercise import Aspect, Case, Exercise, Mistake, Trial, Wrong
from tutorlib.i18n import N_, _
from tutorlib.numerics.types import Points, Rng, Vector
from tutorlib.viz.frames import Panel
from tutorlib.viz.marks import INK, Curve, Dots

from . import _rank_rules as rules
from ._shared import PCA_BLOCKS, SPECTRAL_BLOCKS, compute_axes

MAX_ERROR_RATIO = 1.25  # to the error of PCA with the true number of signals


def generate_recordings(rng: Rng, amplitudes: Vector) -> Case:
    """Return a baseline, plus cosine signals with `amplitudes`, plus unit noise."""
    n, d, rank = 200, 50, len(amplitudes)
    frequencies = 1 + rng.permutation(rank + 2)[:rank, None]
    signals = np.cos(frequencies * np.pi * (np.arange(d) + 0.5) / d) * np.sqrt(2 / d)
    clean = (rng.normal(size=(n, rank)) * amplitudes) @ signals + rng.uniform(5, 9)
    unit = 10 ** rng.uniform(-4, 4)
    noisy = clean + rng.normal(size=(n, d))
    return Case(unit * noisy, truth=(unit * clean, rank))


def generate_few_signals(rng: Rng) -> Iterator[Case]:
    return (generate_recordings(rng, rng.uniform(5, 8, rank)) for rank in (2, 3))


def generate_many_signals(rng: Rng) -> Iterator[Case]:
    return (generate_recordings(rng, rng.uniform(5, 8, rank)) for rank in (6, 10))


def generate_dominant_signal(rng: Rng) -> Iterator[Case]:
    for n_weak in 1, 4, 9:
        amplitudes = np.append(rng.uniform(80, 99), rng.uniform(5, 7, n_weak))
        yield generate_recordings(rng, amplitudes)


def reconstruct_points(X: Points, k: int) -> Points:
    mean, axes = X.mean(axis=0), compute_axes(X, k)[1]
    return mean + (X - mean) @ axes.T @ axes


def judge_error(trial: Trial) -> None:
    X, (clean, rank) = trial.args[0], trial.truth
    actual, best, initial = (
        np.sqrt(np.mean((estimate - clean) ** 2))
        for estimate in (
            as_array(trial.result, X.shape),
            reconstruct_points(X, rank),
            X,
        )
    )
    limit = MAX_ERROR_RATIO * best
    if not actual <= limit:
        message = _(
            "The error was {raw:.3g} before, and is {yours:.3g} in your result. It must "
            "be at most {most:.3g}."
        )
        raise Wrong(message.format(raw=initial, yours=actual, most=limit))


def compute_result_rank(trial: Trial) -> int:
    result = as_array(trial.result, trial.args[0].shape)
    singular_values = np.linalg.svd(result - result.mean(axis=0), compute_uv=False)
    return int((singular_values > 1e-6 * singular_values[0]).sum())


def count_surplus_axes(trial: Trial) -> int:
    """Return the rank minus the true rank for a PCA reconstruction, and otherwise 0."""
    k = compute_result_rank(trial)
    is_pca = k > 0 and results_match(trial.result, reconstruct_points(trial.args[0], k))
    return k - trial.truth[1] if is_pca else 0


def draw_worst_row(trial: Trial) -> list[Panel]:
    X, time = trial.args[0], np.arange(trial.args[0].shape[1])
    actual, clean = as_array(trial.result, X.shape), trial.truth[0]
    row = ((actual - clean) ** 2).sum(axis=1).argmax()
    marks = [
        Dots(np.column_stack([time, X[row]]), size=0.6, label=_("Recorded")),
        Curve(np.column_stack([time, clean[row]]), color=INK, label=_("Without noise")),
        Curve(np.column_stack([time, actual[row]]), color=0, label=_("Yours")),
    ]
    title = _("Your worst row, {row}").format(row=row)
    return [Panel(marks, title=title, xlabel=_("Column"))]


def predict_ranks(rank_rules: Iterable[Callable[[Vector], Any]]) -> tuple[Any, ...]:
    """Return a prediction for each of `rank_rules`, which map variances to a rank."""

    def predict(rule: Callable[[Vector], Any], trial: Trial) -> Points:
        X = trial.args[0]
        rank = int(rule(compute_axes(X, X.shape[1])[0]))
        return trial.result if trial.error and not rank else reconstruct_points(X, rank)

    return tuple(partial(predict, rule) for rule in rank_rules)


def predict_without_mean(trial: Trial) -> Points:
    X = trial.args[0]
    return reconstruct_points(X, compute_result_rank(trial)) - X.mean(axis=0)


EXERCISE = Exercise(
    "hw06.denoise",
    "X",
    kind="apply",
    section="6.2",
    aspects=[
        Aspect(N_("Few signals"), generate_few_signals),
        Aspect(N_("Many signals"), generate_many_signals),
        Aspect(N_("One dominant signal"), generate_dominant_signal),
    ],
    judge=judge_error,
    mistakes=[
        Mistake(
            "mean_lost",
            N_("the column means are not added back"),
            N_(
                "The recordings share a baseline. If you subtracted the mean, add it back."
            ),
            predicts=predict_without_mean,
        ),
        Mistake(
            "share_of_variance",
            N_("a fixed share of the variance kept"),
            N_(
                "That keeps noise when the signals are weak, and drops signals when "
                "one dominates. Compare each variance with the noise."
            ),
            predicts=predict_ranks(rules.CUMULATIVE_SHARE),
        ),
        Mistake(
            "relative_cutoff",
            N_("a cutoff that depends on the strongest signals"),
            N_(
                "The mean, the total, the largest variance and the largest drop all "
                "follow a dominant signal, and then weak signals are lost. Compare "
                "each variance with the noise."
            ),
            predicts=predict_ranks(rules.RELATIVE_TO_SIGNALS),
        ),
        Mistake(
            "fixed_rank",
            N_("the same number of axes for every `X`"),
            N_(
                "The number of signals varies from 2 to 10. Estimate it from the "
                "variances."
            ),
            predicts=predict_ranks(rules.CONSTANT),
        ),
        Mistake(
            "absolute_cutoff",
            N_("a fixed threshold on the variance"),
            N_(
                "The units differ between tables. Measure the noise in each `X`, and "
                "set the threshold from it."
            ),
            predicts=predict_ranks(rules.ABSOLUTE),
        ),
        Mistake(
            "cutoff_in_noise",
            N_("a threshold too close to the median variance"),
            N_(
                "By chance, the largest noise variances are about twice their median. "
                "The threshold must be above them."
            ),
            predicts=predict_ranks(rules.NEAR_MEDIAN),
        ),
        Mistake(
            "too_many",
            N_("too many axes kept"),
            N_(
                "Each axis beyond the signals adds noise. Count the signals in each `X`."
            ),
            shows=lambda trial: trial.ok or count_surplus_axes(trial) > 0,
        ),
        Mistake(
            "too_few",
            N_("too few axes kept"),
            N_("Some signals were discarded with the noise. Count them in each `X`."),
            shows=lambda trial: trial.ok or count_surplus_axes(trial) < 0,
        ),
    ],
    blocks=PCA_BLOCKS | SPECTRAL_BLOCKS,
    picture=draw_worst_row,
    practice_rounds=3,
    seconds=12,
)
