import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, linkage
from sklearn.metrics import adjusted_rand_score
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.neighbors import kneighbors_graph

from tutorlib.algorithms import graphs
from tutorlib.algorithms.component_merging import merge_components
from tutorlib.numerics.graph_operations import find_first_occurrences, label_components


def test_graphs_match_scikit_learn_without_self_loops():
    X = np.random.default_rng(0).normal(size=(80, 3))
    directed = kneighbors_graph(X, 7, include_self=True).toarray() - np.eye(80)
    assert (graphs.neighbor_graph(X, 7).toarray() == (directed + directed.T) / 2).all()
    expected = rbf_kernel(X, gamma=0.7) - np.eye(80)
    np.testing.assert_allclose(graphs.gaussian_graph(X, 0.7), expected, atol=1e-14)


def test_a_tiny_weight_connects_two_nodes():
    W = np.zeros((4, 4))
    W[0, 2] = W[2, 0] = 1e-300
    assert label_components(W).tolist() == [0, 1, 0, 2]


@pytest.mark.parametrize("k", [1, 2, 5, 17])
def test_components_merge_as_in_single_linkage(k):
    rng = np.random.default_rng(k)
    X = rng.random((40, 2)).repeat(3, axis=0) + rng.normal(0, 1e-5, (120, 2))
    components = label_components(merge_components(graphs.neighbor_graph(X, 3), X, k))
    expected = fcluster(linkage(X, "single"), k, "maxclust")
    assert adjusted_rand_score(components, expected) == 1


def test_minus_zero_is_a_duplicate_of_zero():
    X = np.array([[0.0, 1], [0, 2], [-0.0, 1]])
    assert find_first_occurrences(X).tolist() == [0, 1, 0]
