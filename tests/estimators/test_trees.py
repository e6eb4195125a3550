import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist, squareform

from tutorlib import cophenetic_correlation, fcluster, linkage, mark_as_points
from tutorlib.algorithms import trees
from tutorlib.algorithms.agnes import LINKAGES

X = np.random.default_rng(0).normal(size=(60, 3))
FIVE = [[1, 2], [3, 2], [4, 4], [1, 2], [1, 3]]
TREES = {name: hierarchy.linkage(X, name) for name in LINKAGES}
each_tree = pytest.mark.parametrize("Z", TREES.values(), ids=TREES)


@pytest.mark.parametrize("method", LINKAGES)
def test_linkage_takes_points_or_distances(method):
    condensed = pdist(X)
    for y in (X, condensed, condensed.tolist()):
        assert_allclose(linkage(y, method), TREES[method])
    assert_allclose(
        linkage(squareform(condensed), method, "precomputed"), TREES[method]
    )
    assert_array_equal(condensed, pdist(X))


@pytest.mark.parametrize(
    "metric", ["cityblock", "cosine", "correlation", lambda u, v: abs(u - v).max()]
)
def test_linkage_takes_other_metrics(metric):
    expected = hierarchy.linkage(X, "average", metric)
    assert_allclose(linkage(X, "average", metric), expected, atol=1e-12)


def test_optimal_ordering():
    expected = hierarchy.linkage(X, "ward", optimal_ordering=True)
    assert_allclose(linkage(X, "ward", optimal_ordering=True), expected)


def test_a_square_matrix_is_rejected_unless_declared():
    D = [[0, 1, 5], [1, 0, 4], [5, 4, 0]]
    with pytest.raises(ValueError, match="metric='precomputed'"):
        linkage(D)
    with pytest.raises(ValueError, match="metric='precomputed'"):
        cophenetic_correlation(linkage([1, 5, 4]), D)
    assert_allclose(linkage(mark_as_points(D))[:, 2], [3**0.5, 48**0.5])
    assert linkage(D, metric="precomputed")[:, 2].tolist() == [1, 4]


def test_linkage_holds_each_distance_once():
    large_input = np.random.default_rng(0).normal(size=(1200, 2))
    tracemalloc.start()
    linkage(large_input, "ward")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1.15 * pdist(large_input).nbytes


def assert_same_cut(Z, *args, **options):
    expected = hierarchy.fcluster(Z, *args, **options)
    assert_array_equal(fcluster(Z, *args, **options), expected)


@each_tree
def test_cuts_by_height_and_by_own_scores_match_scipy(Z):
    for t in [-1, *Z[::5, 2], np.inf]:
        assert_same_cut(Z, t, "distance")
    for t in [1, 2, 7, 60]:
        assert_same_cut(Z, t, "monocrit", monocrit=Z[:, 3].copy())


@each_tree
@pytest.mark.parametrize("depth", [1, 2, 3, 6, 1000])
def test_cuts_by_inconsistency_match_scipy(Z, depth):
    R = hierarchy.inconsistent(Z, depth)
    assert_allclose(trees.inconsistency(Z, depth), R[:, 3], atol=1e-5)
    for t in [0, 0.8, 1.1, 1.6, 3]:
        assert_same_cut(Z, t, depth=depth)
        assert_same_cut(Z, t, R=R)


@pytest.mark.parametrize("method", ["single", "complete", "average", "ward"])
def test_cuts_by_count_match_scipy(method):
    Z = TREES[method]
    for k in [1, 2, 3.0, 10, 58, 59, 60, 61]:
        assert_same_cut(Z, k, "maxclust")
        assert_same_cut(Z, k, "maxclust_monocrit", monocrit=Z[:, 2] ** 2)


@each_tree
def test_maxclust_is_the_lowest_cut_with_few_enough_clusters(Z):
    counts = {hierarchy.fcluster(Z, t, "distance").max() for t in Z[:, 2]}
    for k in range(1, 60):
        assert fcluster(Z, k, "maxclust").max() == max(c for c in counts if c <= k)


def test_cut_leaf_order_and_inconsistency_of_five_points():
    Z = linkage(FIVE, "ward")
    assert fcluster(Z, 4, "distance").tolist() == [1, 2, 2, 1, 1]
    assert trees.compute_leaf_order(Z).tolist() == [4, 0, 3, 1, 2]
    assert_allclose(trees.inconsistency(Z), [0, 0.707, 0, 1.070], atol=5e-4)


def test_tied_heights_are_cut_together_and_are_consistent():
    Z = linkage([[0], [1], [2], [3]])
    for t, criterion in [(1, "distance"), (2, "maxclust")]:
        assert fcluster(Z, t, criterion).tolist() == [1, 1, 1, 1]
    assert not trees.inconsistency(Z * [1, 1, 0.1, 1], 3).any()


def test_one_point_and_a_very_deep_tree():
    assert fcluster(linkage([[3, 4]]), 1).tolist() == [1]
    n = 5000
    rows = np.arange(n - 1)
    chain = np.c_[rows + 1, np.r_[0, n + rows[:-1]], rows, rows + 2]
    assert_same_cut(chain.astype(float), 4000, "distance")


@each_tree
def test_cophenetic_distances_and_leaves_match_scipy(Z):
    correlation, heights = hierarchy.cophenet(Z, pdist(X))
    assert_array_equal(trees.compute_cophenetic_distances(Z), heights)
    assert_array_equal(trees.compute_leaf_order(Z), hierarchy.leaves_list(Z))
    for y in (X, pdist(X), X * 1e149):
        assert_allclose(cophenetic_correlation(Z, y), correlation)


Z = TREES["ward"]


@pytest.mark.parametrize(
    "function, arguments, message",
    [
        (linkage, ([1, 2, 3, 4],), "got 4.*reshape"),
        (linkage, ([1, np.nan, 3],), r"y\[1\] is nan"),
        (linkage, ([1, 2, -3],), r"y\[2\] is -3"),
        (linkage, (["a", "b", "c"],), "must be numbers"),
        (linkage, ([1e200, 1, 1], "ward"), "Rescale"),
        (linkage, ([],), "empty"),
        (linkage, (np.array([]),), "empty"),
        (linkage, (X, "mean"), "method cannot be 'mean'"),
        (linkage, (X, "ward", "cosine"), "needs Euclidean"),
        (fcluster, (X, 1), "must be a linkage matrix"),
        (fcluster, ([[0, 1, 1, 2], [0, 2, 2, 3]], 1), "Row 1 of Z"),
        (fcluster, ([[0, 3, 1, 2], [1, 2, 2, 3]], 1), "Row 0 of Z"),
        (fcluster, ([[0, 1, np.nan, 2]], 1), "Row 0 of Z"),
        (fcluster, (Z, np.nan), "t must be a number"),
        (fcluster, (Z, 2.5, "maxclust"), "t must be an integer >= 1"),
        (fcluster, (Z, 1, "height"), "criterion cannot be 'height'"),
        (fcluster, (Z, 1, "monocrit"), r"needs monocrit.*\(59,\)"),
        (fcluster, (Z, 1, "inconsistent", 0), "depth must be"),
        (cophenetic_correlation, (Z, FIVE), "tree of 60 points"),
        (cophenetic_correlation, ([[0, 1, 1, 2]], [1]), "not defined"),
    ],
)
def test_invalid_input_raises_with_its_cause(function, arguments, message):
    with pytest.raises(ValueError, match=message):
        function(*arguments)
