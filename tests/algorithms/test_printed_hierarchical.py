"""The functions that lesson 4 and its players print are the ones that run."""

import pytest

from tests.algorithms.tracing import record_calls
from tutorlib import AGNES, DIANA, datasets, linkage
from tutorlib.algorithms import agnes, diana, single_linkage

GENERATORS = {"agnes": agnes.agnes, "prim": single_linkage.single_linkage}
each_size = pytest.mark.parametrize("n_samples", [100, 1500])


@each_size
@pytest.mark.parametrize("name", agnes.LINKAGES)
def test_agnes_runs_the_generator_that_it_names(name, n_samples):
    X, model = datasets.blobs(n_samples)[0], AGNES(linkage=name)
    with record_calls() as estimator_calls:
        model.fit(X)
    with record_calls() as function_calls:
        linkage(X, name)
    uses_prim = name == "single" and n_samples == 1500
    assert model.algorithm_ == ("prim" if uses_prim else "agnes")
    helper = single_linkage.compute_prim_order if uses_prim else agnes.LINKAGES[name]
    generator = GENERATORS[model.algorithm_]
    assert {generator.__code__, helper.__code__} <= estimator_calls & function_calls
    assert model.steps(X).gi_code is generator.__code__


@each_size
def test_diana_runs_the_printed_functions(n_samples):
    with record_calls() as calls:
        DIANA().fit(datasets.blobs(n_samples)[0])
    assert {diana.diana.__code__, diana.find_largest_gain.__code__} <= calls
