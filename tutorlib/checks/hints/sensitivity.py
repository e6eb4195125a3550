"""Measure which parameters have no effect on a function's result."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from ..compare import results_match
from ..inputs import RNG_MARKER, Call
from ..serialization import decode_value, encode_value
from .candidates import CandidateRunner, TestCase

CALL_SECONDS = 0.01


def find_ignored_parameters(
    runner: CandidateRunner, function: Callable[..., Any], cases: list[TestCase]
) -> tuple[str, ...]:
    """Return the parameters whose value changed the result in none of the calls tried."""
    originals = [
        (c.call, runner.run_trial(function, c.call, CALL_SECONDS)) for c in cases
    ]
    if any(
        trial.outcome != "returned" or trial.result is None
        for _call, trial in originals
    ):
        return ()

    def is_ignored(index: int) -> bool:
        is_compared = False
        for call, original in originals:
            for changed in vary_argument(call, index):
                trial = runner.run_trial(function, changed, CALL_SECONDS)
                if trial.outcome != "returned" or not results_match(
                    trial.result, original.result
                ):
                    return False
                is_compared = True
        return is_compared

    names = runner.exercise.parameter_names
    return tuple(name for index, name in enumerate(names) if is_ignored(index))


def vary_argument(call: Call, index: int) -> Iterator[Call]:
    """Yield `call` with other values of argument `index`, if it is a number or an array."""
    if index >= len(call.args) or call.args[index] == RNG_MARKER:
        return
    value = decode_value(call.args[index])
    values: list[Any] = []
    if isinstance(value, bool):
        values = [not value]
    elif isinstance(value, int | float):
        values = [
            type(value)(each) for each in (0, 1, value + 1, 10 * value) if each != value
        ]
    elif isinstance(value, np.ndarray) and value.dtype.kind in "iuf" and value.size > 1:
        values = [
            np.roll(value, 1),
            value * (1 + np.arange(value.size).reshape(value.shape)),
        ]
    for each in values:
        yield Call(
            [*call.args[:index], encode_value(each), *call.args[index + 1 :]], call.seed
        )
