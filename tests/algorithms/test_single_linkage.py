import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.cluster import hierarchy
from scipy.spatial.distance import cdist, pdist

from tutorlib import AGNES, linkage
from tutorlib.algorithms.agnes import agnes, build_linkage_matrix, single
from tutorlib.algorithms.single_linkage import single_linkage


@pytest.mark.parametrize("shape", [(1, 2), (2, 1), (3, 2), (50, 1), (120, 8)])
def test_steps_equal_those_of_agnes_without_ties(shape):
    X = np.random.default_rng(0).normal(size=shape)
    X.flags.writeable = False
    assert list(single_linkage(X, cdist)) == list(agnes(pdist(X), single))


@pytest.mark.parametrize("seed", range(10))
def test_ties_give_scipys_cophenetic_distances(seed):
    X = np.random.default_rng(seed).integers(9, size=(40, 2)).astype(float)
    Z = build_linkage_matrix(single_linkage(X, cdist))
    assert hierarchy.is_valid_linkage(Z) and hierarchy.is_monotonic(Z)
    assert_array_equal(hierarchy.cophenet(Z), hierarchy.cophenet(hierarchy.single(X)))


@pytest.mark.parametrize(
    "metric, algorithm",
    [("euclidean", "prim"), ("cityblock", "prim"), ("cosine", "agnes")],
)
def test_large_inputs_give_scipys_tree(metric, algorithm):
    X = np.random.default_rng(0).normal(size=(1000, 5))
    expected = hierarchy.linkage(X, "single", metric)
    model = AGNES(2, "single", metric).fit(X)
    assert model.algorithm_ == algorithm
    assert_allclose(model.linkage_matrix_, expected)
    assert_allclose(linkage(X, "single", metric), expected)
