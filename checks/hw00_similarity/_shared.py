"""Inputs, references and mistakes that several exercises of homework 0 use."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np

from tutorlib.algorithms import distances
from tutorlib.checks.exercise import Mistake, Trial, Wrong
from tutorlib.checks.predictions import select_match
from tutorlib.i18n import N_, _
from tutorlib.numerics.scaling import rescale_columns
from tutorlib.numerics.types import Points, Rng

BANNED_LIBRARIES = ["tutorlib", "sklearn", "scipy"]
MIN_ACCURACY = 0.9


def as_floats(X: Any) -> np.ndarray:
    return np.asarray(X, dtype=float)


def sample_pixels(rng: Rng, *shape: int) -> np.ndarray:
    return rng.integers(1, 256, shape, dtype=np.uint8)


def sample_decimals(rng: Rng, *shape: int) -> np.ndarray:
    """Draw an array of `shape` with one decimal, so that it can be checked by hand."""
    return rng.uniform(-9, 9, shape).round(1)


def sample_point_pair(rng: Rng, d: int) -> tuple[np.ndarray, np.ndarray]:
    """Draw two points with `d` features whose differences alternate in sign."""
    x = sample_decimals(rng, d)
    return x, (x + rng.uniform(1.5, 6, d) * (-1) ** np.arange(d)).round(1)


def compute_minkowski(x: Any, y: Any, p: float) -> float:
    return distances.minkowski(as_floats([x]), as_floats([y]), p)[0, 0]


def compute_distance_matrix(A: Any, B: Any) -> np.ndarray:
    return distances.euclidean(as_floats(A), as_floats(B))


def compute_z_scores(X: Any) -> Points:
    return distances.standardize(rescale_columns(as_floats(X)))


def compute_cosine_similarity(x: Any, y: Any) -> float:
    return 1 - distances.cosine(as_floats([x]), as_floats([y]))[0, 0]


def expect_accuracy(is_correct: np.ndarray) -> None:
    """Raise `Wrong` unless the mean of `is_correct` is at least `MIN_ACCURACY`."""
    if is_correct.mean() < MIN_ACCURACY:
        message = _("Only {right} of {n} are right, and {needed} are needed.")
        needed = int(np.ceil(MIN_ACCURACY * len(is_correct)))
        raise Wrong(
            message.format(right=is_correct.sum(), n=len(is_correct), needed=needed),
            np.flatnonzero(~is_correct),
        )


def fails_only_on_uint8(trial: Trial) -> bool:
    """Whether `trial` passes, or returns an incorrect result for uint8 input."""
    return trial.ok or (trial.outcome == "returned" and trial.args[0].dtype == np.uint8)


UINT8_OVERFLOW = Mistake(
    "uint8",
    N_("results that are wrong only for `uint8` input"),
    N_(
        "Pixels are stored as `uint8`, whose arithmetic overflows at 256: 10 - 26 is "
        "240, and 16 squared is 0. Check that you convert with `np.asarray(x, "
        "dtype=float)` before any arithmetic."
    ),
    shows=fails_only_on_uint8,
    section="0.2",
)


def make_overflow_mistake(generate: Callable[..., Iterable[Any]]) -> Mistake:
    """Return the mistake of computing in uint8, whose results `generate(*args)` yields."""

    def predict_overflow(trial: Trial) -> Any:
        if trial.args[0].dtype != np.uint8:
            return trial.expected
        return select_match(trial, generate(*trial.args))

    return Mistake(
        "overflow",
        N_("arithmetic in `uint8`, which overflows"),
        UINT8_OVERFLOW.advice,
        predicts=predict_overflow,
        section="0.2",
    )


def generate_overflowed_squares(A: Any, B: Any) -> Iterator[np.ndarray]:
    """Yield the squared differences of all pairs of rows, with and without a late cast."""
    differences = A[:, None] - B
    for each in differences, B - A[:, None]:
        yield as_floats(each) ** 2
    yield differences**2


BLOCKS: dict[str, Callable[..., Any]] = {
    "distance_table": compute_distance_matrix,
    "z_scores": compute_z_scores,
    "cosine_distance": lambda x, y: 1 - compute_cosine_similarity(x, y),
}
