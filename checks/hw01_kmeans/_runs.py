"""The runs that an answer to `restarts` reports."""

from tutorlib.checks.compare import as_array, as_parts
from tutorlib.checks.exercise import Trial
from tutorlib.numerics.types import Points, Vector

from . import _shared as reference

MAX_SSE_RATIO = 1.05  # relative to the SSE of the true centres
MAX_MISS_PROBABILITY = 1e-4  # of all runs together
SUFFICIENT_RUN_COUNT = 30  # about enough at the statement's rate, whatever the luck
REPLAYED_K = 11


def read_result(trial: Trial, call: str = "result") -> tuple[Points, Vector]:
    """Return the centres and the SSEs of `trial`; if it was replayed, those of `call`."""
    result = trial.result[call] if trial.args[1] == REPLAYED_K else trial.result
    centers, errors = as_parts(result, "centers, errors")
    return as_array(centers, trial.truth.shape), as_array(errors, (None,))


def compute_max_sse(trial: Trial) -> float:
    return MAX_SSE_RATIO * reference.sse(trial.args[0], trial.truth)


def has_too_few_runs(trial: Trial) -> bool:
    """Whether most runs miss a group, and they are too few for `MAX_MISS_PROBABILITY`."""
    is_miss = read_result(trial)[1] > compute_max_sse(trial)
    return bool(
        0 < len(is_miss) < SUFFICIENT_RUN_COUNT
        and is_miss.mean() > max(0.5, MAX_MISS_PROBABILITY ** (1 / len(is_miss)))
    )
