"""The function that lesson 3 and its player print is the one that runs."""

import pytest

from tests.algorithms.tracing import record_calls
from tutorlib import Canopy, datasets
from tutorlib.algorithms.canopy import canopy, collect_canopies


@pytest.mark.parametrize("n_samples", [300, 50_000])
def test_canopy_runs_the_printed_generator(n_samples):
    X = datasets.blobs(n_samples)[0]
    with record_calls() as calls:
        model = Canopy(3, 2, shuffle=False).fit(X)
    assert canopy.__code__ in calls
    expected = collect_canopies(canopy(X, 3, 2, range(n_samples)))
    assert model.center_indices_.tolist() == [step.center for step in expected]
