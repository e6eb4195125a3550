"""Anomaly detection by the density of a mixture."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from tutorlib.checks.compare import as_labels
from tutorlib.checks.exercise import Aspect, Case, Exercise, Mistake, Trial, Wrong
from tutorlib.checks.pictures import points
from tutorlib.i18n import N_, _
from tutorlib.numerics.types import Mask, Rng
from tutorlib.viz.frames import Panel

from . import _detectors as detectors
from ._shared import transform_randomly

TRAINING_COUNT, NORMAL_COUNT = 400, 200
MAX_ERROR_RATE = 0.1
MODE_OFFSET = 8  # of each mode from the middle, in standard deviations
# In a much smaller unit, scikit-learn's default `reg_covar` hides the anomalies.
MIN_EXPONENT = -3.2


class Records(NamedTuple):
    is_anomaly: Mask  # for each new record
    is_upper_mode: Mask  # for each training record


def generate_cases(
    rng: Rng,
    anomaly_counts: list[int],
    height: float,
    d: int = 2,
    exponents: Sequence[float] = (-2, 3),
) -> Iterator[Case]:
    """Yield a case with `d` features for each of `anomaly_counts`.

    The anomalies are near ±`height`, and the two elongated modes at ±`MODE_OFFSET`.
    For `d` > 2, one mode is rare, and the anomalies are displaced in the last feature.
    Each unit is 10 to the power of one of `exponents`.
    """
    for count, exponent in zip(anomaly_counts, rng.permutation(exponents)):
        is_upper = rng.random(TRAINING_COUNT + NORMAL_COUNT) < (0.2 if d > 2 else 0.5)
        heights = np.where(is_upper, MODE_OFFSET, -MODE_OFFSET)
        normal = np.column_stack([rng.normal(0, 6, len(heights)), rng.normal(heights)])
        anomalies = rng.uniform([-8, height - 1], [8, height + 1], (count, 2))
        anomalies *= rng.choice([-1, 1], (count, 1))
        X = transform_randomly(rng, np.vstack([normal, anomalies]), exponent)
        X = np.hstack([X, rng.normal(0, 10.0**exponent, (len(X), d - 2))])
        if d > 2:
            X[len(normal) :, -1] = -rng.uniform(8, 9, count) * 10.0**exponent
        order = rng.permutation(NORMAL_COUNT + count)
        truth = Records(order >= NORMAL_COUNT, is_upper[:TRAINING_COUNT])
        yield Case(X[:TRAINING_COUNT], X[TRAINING_COUNT:][order], truth=truth)


def generate_outer_cases(rng: Rng) -> Iterator[Case]:
    yield from generate_cases(rng, [20, 0], 2 * MODE_OFFSET)
    yield from generate_cases(rng, [20], MODE_OFFSET, d=5)
    # Every normal record has a large, positive log-density.
    yield from generate_cases(rng, [20] * 3, MODE_OFFSET, 5, [MIN_EXPONENT] * 3)


def read_flags(trial: Trial) -> Mask:
    flags = as_labels(trial.result, len(trial.truth.is_anomaly))
    if not np.isin(flags, [0, 1]).all():
        raise Wrong(_("The result should hold only True and False."))
    return flags == 1


def has_many_errors(trial: Trial, among: Mask) -> bool:
    """Whether over `MAX_ERROR_RATE` of the rows `among` are flagged incorrectly."""
    error_count = (read_flags(trial) != trial.truth.is_anomaly)[among].sum()
    return bool(error_count > MAX_ERROR_RATE * among.sum())


def judge_flags(trial: Trial) -> None:
    is_incorrect = read_flags(trial) != trial.truth.is_anomaly
    for among, message in (
        (trial.truth.is_anomaly, _("Anomalies that are not flagged: {count} of {n}.")),
        (
            ~trial.truth.is_anomaly,
            _("Normal records that are flagged: {count} of {n}."),
        ),
    ):
        if has_many_errors(trial, among):
            rows = np.flatnonzero(is_incorrect & among)
            raise Wrong(message.format(count=len(rows), n=among.sum()), rows)


def draw_flags(trial: Trial) -> list[Panel]:
    """Draw the new records, with anomalies as noise."""
    return [
        points(trial.args[1], -flags.astype(int), title=title)
        for title, flags in (
            (_("Expected"), trial.truth.is_anomaly),
            (_("Yours"), read_flags(trial)),
        )
    ]


EXERCISE = Exercise(
    "hw08.flag_anomalies",
    "X_train, X_new",
    kind="apply",
    section="8.9",
    aspects=[
        Aspect(
            N_("Anomalies outside the modes, or none"),
            generate_outer_cases,
        ),
        Aspect(
            N_("Anomalies between the modes"),
            lambda rng: generate_cases(rng, [10, 250], 0),
        ),
    ],
    judge=judge_flags,
    same=detectors.have_same_flags,
    mistakes=[
        Mistake(
            "none_flagged",
            N_("no record is ever flagged"),
            N_(
                "Print the scores of the new records beside your threshold. Both must "
                "be on the same scale."
            ),
            shows=lambda trial: not read_flags(trial).any(),
        ),
        Mistake(
            "fixed_share",
            N_("the same share of the new records is always flagged"),
            N_(
                "The share of anomalies is unknown, and may be 0. Take the threshold "
                "from the training data."
            ),
            predicts=detectors.FIXED_SHARE,
        ),
        Mistake(
            "fixed_threshold",
            N_("flags that match a fixed threshold on the density"),
            N_(
                "A density changes with the unit. Check that your threshold comes "
                "from the scores of the training data, and holds in any unit."
            ),
            predicts=detectors.FIXED_DENSITY,
        ),
        Mistake(
            "one_gaussian",
            N_("flags that match one Gaussian for both modes"),
            N_(
                "Its density is highest between the modes, where no normal record "
                "lies. Check that you model each mode separately."
            ),
            predicts=detectors.ONE_GAUSSIAN,
        ),
        Mistake(
            "responsibilities",
            N_("flags that match a threshold on the responsibilities"),
            N_(
                "They only compare the components, so a distant point can have one "
                "near 1. Check that you use the density."
            ),
            predicts=detectors.RESPONSIBILITY,
        ),
        Mistake(
            "high_quantile",
            N_("flags that match too high a quantile of the training scores"),
            N_(
                "The quantile is the share of normal records that get flagged. "
                "Anomalies have low densities, so it must be small."
            ),
            predicts=detectors.HIGH_QUANTILE,
        ),
        Mistake(
            "inverted",
            N_("the normal records are flagged, and the anomalies are not"),
            N_(
                "An anomaly has a low density, and gets True. Check the direction of "
                "your comparison."
            ),
            shows=lambda t: (
                np.mean(read_flags(t) == t.truth.is_anomaly) < MAX_ERROR_RATE
            ),
        ),
        Mistake(
            "distance_threshold",
            N_("flags that match too low a threshold on the Mahalanobis distance"),
            N_(
                "Check how many training records your threshold flags, and whether "
                "you confuse a distance with its square."
            ),
            predicts=detectors.DISTANCE,
        ),
        Mistake(
            "missed",
            N_("anomalies are missed"),
            N_(
                "The normal records pass, but too many anomalies do too. Check that "
                "you measure the density of both modes, and that the threshold comes "
                "from the training data."
            ),
            shows=lambda trial: not has_many_errors(trial, ~trial.truth.is_anomaly),
        ),
        Mistake(
            "false_alarms",
            N_("too many normal records are flagged"),
            N_(
                "The anomalies are found. Check how many training records your rule "
                "flags: it should be a few percent at most, in any unit."
            ),
            shows=lambda trial: not has_many_errors(trial, trial.truth.is_anomaly),
        ),
    ],
    picture=draw_flags,
    seconds=10,
)
