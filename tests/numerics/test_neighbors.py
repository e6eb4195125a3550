import numpy as np
import pytest
from scipy.spatial.distance import cdist

from tutorlib.numerics.neighbors import find_nearest_neighbors, query_nearest_neighbors


@pytest.mark.parametrize(
    ("n", "d"), [(50, 1), (200, 3), (6, 40), (100, 40), (903, 20), (2100, 6)]
)
@pytest.mark.parametrize("kind", ["plain", "far apart", "repeated"])
def test_find_nearest_neighbors_agrees_with_sorting_all_distances(n, d, kind):
    X = np.random.default_rng(n).normal(size=(n, d))
    if kind == "far apart":
        X[::2] += 1e9
    if kind == "repeated":
        X[: n // 2] = X[0]
    D = cdist(X, X)
    np.fill_diagonal(D, np.inf)
    distances, indices = find_nearest_neighbors(X, 5)
    np.testing.assert_allclose(distances, np.sort(D)[:, :5], rtol=1e-12)
    np.testing.assert_allclose(distances, np.take_along_axis(D, indices, 1), rtol=1e-12)


def test_many_queries_keep_their_order():
    rng = np.random.default_rng(0)
    X, queries = rng.normal(size=(300, 5)), rng.normal(size=(2100, 5))
    indices = query_nearest_neighbors(X, queries, 2)[1]
    assert np.array_equal(indices, cdist(queries, X).argsort(axis=1)[:, :2])
