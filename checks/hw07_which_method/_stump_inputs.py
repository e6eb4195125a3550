"""Inputs for the decision stump. In each, a best rule picks some rows but not all."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from tutorlib.checks.exercise import Case
from tutorlib.numerics.types import Rng

from ._shared import sample_measurements


class Design(NamedTuple):
    is_extreme: bool = False  # a good threshold may be at an end of its column


def make_rule_case(rng: Rng, n: int, d: int, above: bool, errors: int = 0) -> Case:
    """Select members by a threshold on one of `d` columns, then flip `errors` of `n` rows."""
    X, column = sample_measurements(rng, n, d), rng.integers(d)
    values = (rng.permutation(n) + rng.uniform(1, 1.5, n)) / 100  # the smallest units
    X[:, column] = values.round(3)
    last = np.sort(X[:, column])[rng.integers(n // 4, 3 * n // 4)]
    members = (X[:, column] > last) == above
    members[rng.permutation(n)[:errors]] ^= True
    return Case(X, members, truth=Design())


def generate_exact_rule_cases(above: bool, rng: Rng) -> Iterator[Case]:
    for n, d in (8, 2), (30, 3), (70, 5):
        yield make_rule_case(rng, n, d, above)
    # Tiny negative values, of which only the smallest or the largest is split off.
    X = -1e-6 * make_rule_case(rng, 30, 1, above).args[0]
    for threshold in np.sort(X[:, 0])[[0, -2]]:
        yield Case(X, (X[:, 0] > threshold) == above, truth=Design(True))
    # Column 0 holds 0 and 1, and is exact. The best rule on column 1 has one error.
    X = np.column_stack([np.arange(14) // 7, np.roll(np.arange(14), 1)])
    X = rng.permutation(X)
    yield Case(X, (X[:, 0] > 0) == above, truth=Design(True))


def generate_noisy_rule_cases(rng: Rng) -> Iterator[Case]:
    yield from (make_rule_case(rng, n, 4, n < 50, n // 12) for n in (24, 40, 60, 80))
    # The row order separates the members, but no threshold divides a column's ties.
    X, members = make_rule_case(rng, 12, 1, True, 1).args
    X = np.column_stack([np.ones(len(X)), X[members.argsort()]])
    yield Case(X, np.sort(members), truth=Design())
    # One outlier reverses the order of the two groups' means.
    X, members = make_rule_case(rng, 30, 1, True).args
    X[X.argmin()] = 1000
    yield Case(X, members, truth=Design(True))
    # Column 0 gives the purest split, but column 1 has one error fewer.
    index = rng.permutation(40)
    X = np.column_stack([index < 10, (index >= 4) & (index < 25)]).astype(int)
    yield Case(X, index < 20, truth=Design(True))
