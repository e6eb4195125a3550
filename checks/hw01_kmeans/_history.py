"""The history of centres that `lloyd` returns."""

from typing import Any

import numpy as np

from tutorlib.checks.compare import as_array, is_close
from tutorlib.numerics.types import Points

from . import _shared as reference


def run_lloyd(X: Any, centers: Any, max_iter: int) -> list[Points]:
    """Like `reference.lloyd`, but the centre of an empty cluster stays where it is."""
    history = [np.array(centers, dtype=float)]
    for _iteration in range(max_iter):
        updated = reference.means(X, reference.nearest(X, history[-1]), history[-1])
        if np.array_equal(updated, history[-1]):
            break
        history.append(updated)
    return history


def as_history(value: Any) -> np.ndarray:
    """Convert `value` to an array of centres, without a last entry that is a repeat."""
    history = as_array(value, (None, None, None))
    repeats = len(history) > 1 and is_close(history[-1], history[-2]).all()
    return history[:-1] if repeats else history


def iterate_in_input_type(X: Any, centers: Any, max_iter: int) -> list[Points]:
    """Like `run_lloyd`, with the mistake of storing the centres in their initial type."""
    history = [centers]
    while len(history) <= max_iter:
        updated = run_lloyd(X, history[-1], 1)[-1].astype(centers.dtype)
        if np.array_equal(updated, history[-1]):
            break
        history.append(updated)
    return history
