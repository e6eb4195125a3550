"""Variants of an input that expose absolute tolerances, sentinels and lost precision."""

from collections.abc import Iterator
from typing import Any

import numpy as np

# A guard such as `+ 1e-12` stays within the tolerance of the checks at `SMALL_UNIT`.
SMALL_UNIT, LARGE_UNIT, LARGE_OFFSET = 1e-3, 1e6, 1e8
EXTREME_UNIT = 2.0**30  # about 1e9; a power of two keeps every tie exact


def generate_rescaled(*arrays: np.ndarray) -> Iterator[tuple[np.ndarray, ...]]:
    """Yield `arrays` times `SMALL_UNIT`, times `-LARGE_UNIT`, and plus `LARGE_OFFSET`."""
    for factor, offset in (SMALL_UNIT, 0), (-LARGE_UNIT, 0), (1, LARGE_OFFSET):
        yield tuple(factor * array + offset for array in arrays)


def vary_scale(X: Any, *lengths: float) -> list[tuple[Any, ...]]:
    """Return three `(X, *lengths)`: tiny, huge and negated, and far from the origin.

    `lengths` are distances in the unit of `X`, such as a radius, and are scaled with it.
    """
    transforms = (1 / EXTREME_UNIT, 0), (-EXTREME_UNIT, 0), (1.0, EXTREME_UNIT)
    return [
        (scale * np.asarray(X) + offset, *(abs(scale) * length for length in lengths))
        for scale, offset in transforms
    ]
