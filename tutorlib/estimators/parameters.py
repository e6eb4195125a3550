"""Validation of the parameters that several estimators share."""

from collections.abc import Collection
from math import isfinite
from numbers import Integral, Real
from typing import Any

import numpy as np

from ..i18n import _
from ..numerics.types import Rng


def validate_integer(name: str, value: Any, minimum: int = 1) -> int:
    """Return `value`, the parameter `name`, if it is an integer >= `minimum`."""
    is_integer = isinstance(value, Integral) and not isinstance(value, bool)
    if not is_integer or value < minimum:
        raise ValueError(
            _("{name} must be an integer >= {minimum}; got {value!r}.").format(
                name=name, minimum=minimum, value=value
            )
        )
    return int(value)


def validate_positive(name: str, value: Any, allow_zero: bool = False) -> float:
    """Return `value`, the parameter `name`, if finite and > 0 (>= 0 if `allow_zero`)."""
    finite = isinstance(value, Real) and isfinite(value)
    if finite and (float(value) > 0 or (allow_zero and value == 0)):
        return float(value)
    if allow_zero:
        message = _("{name} must be a number >= 0; got {value!r}.")
    else:
        message = _("{name} must be a number > 0; got {value!r}.")
    raise ValueError(message.format(name=name, value=value))


def validate_choice(name: str, value: Any, choices: Collection[str]) -> str:
    """Return `value`, the parameter `name`, if it is one of `choices`."""
    if not isinstance(value, str) or value not in choices:
        raise ValueError(
            _("{name} cannot be {value!r}. Choose from: {choices}.").format(
                name=name, value=value, choices=", ".join(map(repr, choices))
            )
        )
    return value


def validate_n_clusters(value: Any, n_points: int) -> int:
    """Return `value`, the parameter `n_clusters`, if it is from 1 to `n_points`."""
    if hasattr(value, "__array__") and np.ndim(value) > 1:
        raise ValueError(
            _(
                "Give the number of clusters first and the data to fit, as in KMeans(3).fit(X)."
            )
        )
    k = validate_integer("n_clusters", value)
    if k > n_points:
        raise ValueError(
            _(
                "n_clusters={k} is more than the number of points (n_samples={n}). "
                "Ask for {n} or fewer clusters."
            ).format(k=k, n=n_points)
        )
    return k


def check_sample_limit(method: str, n_points: int, limit: int, instead: str) -> None:
    """Raise if `n_points` exceeds the `limit` of `method`; recommend `instead`."""
    if n_points > limit:
        raise ValueError(
            _(
                "{method} compares every pair of points, so it takes at most {limit:,} "
                "points, and X has {n:,}. Use a random sample, or {instead}, which scales."
            ).format(method=method, limit=limit, n=n_points, instead=instead)
        )


def as_rng(random_state: Any) -> Rng:
    """Return a Generator for `random_state`: None, a seed, a Generator or a RandomState.

    None draws a seed from NumPy's global state, so that `np.random.seed` applies.
    """
    if random_state is None:
        random_state = np.random.randint(2**31 - 1)  # noqa: NPY002
    elif isinstance(random_state, np.random.RandomState):
        random_state = random_state.randint(2**31 - 1)
    elif not isinstance(random_state, np.random.Generator):
        random_state = validate_integer("random_state", random_state, minimum=0)
    return np.random.default_rng(random_state)
