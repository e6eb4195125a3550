import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist

from tutorlib.algorithms.agnes import LINKAGES, agnes, build_linkage_matrix
from tutorlib.numerics import distance_table

each_linkage = pytest.mark.parametrize("linkage", LINKAGES.values())


@pytest.fixture(params=[1000, 0], ids=["square", "condensed"])
def each_table(request, monkeypatch):
    monkeypatch.setattr(distance_table, "MAX_SQUARE_POINTS", request.param)


@each_linkage
@pytest.mark.parametrize("n", [2, 3, 80])
def test_both_tables_give_scipys_tree(each_table, linkage, n):
    distances = pdist(np.random.default_rng(n).normal(size=(n, 3)))
    expected = hierarchy.linkage(distances, linkage.__name__)
    assert_allclose(build_linkage_matrix(agnes(distances, linkage)), expected)


@each_linkage
@pytest.mark.parametrize("seed", range(5))
def test_both_tables_break_ties_alike(linkage, seed, monkeypatch):
    distances = pdist(np.random.default_rng(seed).integers(4, size=(40, 2)))
    from_square = list(agnes(distances, linkage))
    monkeypatch.setattr(distance_table, "MAX_SQUARE_POINTS", 0)
    assert list(agnes(distances, linkage)) == from_square


@each_linkage
def test_distances_are_not_overwritten_by_default(each_table, linkage):
    distances = np.array([1.0, 3, 7, 2, 6, 4])
    assert len(list(agnes(distances, linkage))) == 3
    assert_array_equal(distances, [1, 3, 7, 2, 6, 4])
