"""The functions that lesson 5 prints are the ones that `DBSCAN` runs."""

import numpy as np
import pytest

from tests.algorithms.tracing import record_calls
from tutorlib import DBSCAN
from tutorlib.algorithms.dbscan import dbscan
from tutorlib.numerics.kd_tree import build_leaves


@pytest.mark.parametrize("n_samples, eps", [(300, 0.1), (30_000, 0.01), (30_000, 0.2)])
def test_fit_runs_the_printed_functions(n_samples, eps):
    X = np.random.default_rng(0).random((n_samples, 2))
    with record_calls() as calls:
        DBSCAN(eps).fit(X)
    assert {dbscan.__code__, build_leaves.__code__} <= calls
