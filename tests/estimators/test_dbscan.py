import tracemalloc
from functools import partial

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.spatial.distance import cdist
from sklearn import cluster
from sklearn.datasets import load_iris, make_blobs
from sklearn.neighbors import NearestNeighbors, kneighbors_graph, radius_neighbors_graph
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from tutorlib import DBSCAN, datasets, k_distances, pairwise_distances
from tutorlib.algorithms.dbscan import Finished, Reached, Skipped, Started
from tutorlib.algorithms.distances import EARTH_RADIUS

IRIS = load_iris().data


def make_mixed_densities(n, d, seed):
    """Return clusters of very different densities, with outliers between them."""
    rng = np.random.default_rng(seed)
    spread = rng.choice([0.05, 0.3, 1, 3], (n, 1))
    return rng.normal(0, 3, (5, d))[rng.integers(5, size=n)] + spread * rng.normal(
        size=(n, d)
    )


def choose_eps(X, neighbors, metric="euclidean", **options):
    """Return an eps with about `neighbors` points per neighbourhood, and no ties."""
    D = np.sort(cdist(X[:30], X, metric, **options), axis=1)
    return np.median(D[:, neighbors]) * 1.000001


def assert_same_result(actual, expected):
    assert (
        actual.core_sample_indices_.tolist() == expected.core_sample_indices_.tolist()
    )
    assert actual.labels_.tolist() == expected.labels_.tolist()


def assert_matches_scikit_learn(X, eps, **options):
    assert_same_result(
        DBSCAN(eps, **options).fit(X), cluster.DBSCAN(eps, **options).fit(X)
    )


@pytest.mark.parametrize("d", [1, 2, 3, 8, 40])
@pytest.mark.parametrize(
    "neighbors, min_samples", [(2, 1), (3, 3), (12, 5), (45, 39), (60, 70), (500, 450)]
)
def test_labels_match_scikit_learn(d, neighbors, min_samples):
    X = make_mixed_densities(2600, d, seed=d)
    assert_matches_scikit_learn(X, choose_eps(X, neighbors), min_samples=min_samples)


@pytest.mark.exhaustive
@pytest.mark.parametrize("seed", range(300))
def test_labels_match_scikit_learn_on_random_settings(seed):
    rng = np.random.default_rng(seed)
    X = make_mixed_densities(
        rng.integers(200, 6000), rng.choice([1, 2, 3, 5, 12]), seed
    )
    X = X.round(rng.choice([0, 1, 9]))
    eps = max(choose_eps(X, rng.integers(1, 150)), 0.01)
    assert_matches_scikit_learn(
        X, eps, min_samples=int(rng.choice([1, 2, 5, 20, 32, 90]))
    )


@pytest.mark.parametrize(
    "metric",
    ["manhattan", "chebyshev", "cosine", "correlation", "sqeuclidean", "canberra"],
)
@pytest.mark.parametrize("neighbors", [6, 80])
def test_other_metrics(metric, neighbors):
    X = make_mixed_densities(1000, 4, seed=1)
    eps = choose_eps(X, neighbors, metric.replace("manhattan", "cityblock"))
    assert_matches_scikit_learn(X, eps, metric=metric)


@pytest.mark.parametrize("d", [2, 30])
@pytest.mark.parametrize("eps", [1e-7, 1e-4, 3e-3])
def test_near_duplicates_with_an_eps_far_below_the_spread(d, eps):
    rng = np.random.default_rng(d)
    X = np.repeat(rng.normal(size=(400, d)), 4, axis=0)
    X += rng.normal(0, eps / np.sqrt(2 * d), X.shape)
    expected = cluster.DBSCAN(eps, min_samples=3, metric="precomputed").fit(cdist(X, X))
    assert 0 < len(expected.core_sample_indices_) < len(X)
    assert_same_result(DBSCAN(eps, min_samples=3).fit(X), expected)


def test_last_unlabeled_points_are_found_among_many_leaves():
    dense = np.random.default_rng(0).random((40_000, 2))
    labels = DBSCAN(2).fit_predict(np.vstack([dense, [[2.99, 0.5], [0.5, 3.01]]]))
    assert not labels[:-1].any() and labels[-1] == -1


def test_minkowski_and_a_function_of_two_rows():
    X = make_mixed_densities(900, 3, seed=2)
    assert_matches_scikit_learn(X, 0.5, metric="minkowski", p=3)
    assert_matches_scikit_learn(X[:80], 0.5, metric=lambda u, v: abs(u[0] - v[0]))


@pytest.mark.parametrize("eps", [0.2, 2])
def test_precomputed_distances(eps):
    X = make_mixed_densities(900, 2, seed=3)
    assert_same_result(
        DBSCAN(eps, metric="precomputed").fit(cdist(X, X)), cluster.DBSCAN(eps).fit(X)
    )


def fit_graph(distances, **options):
    return DBSCAN(metric="precomputed", **options).fit(sparse.csr_array(distances))


@pytest.mark.parametrize("convert", [sparse.csr_matrix, sparse.coo_array])
@pytest.mark.parametrize("include_self", [False, True])
@pytest.mark.parametrize(
    "build_graph, size", [(radius_neighbors_graph, 0.5), (kneighbors_graph, 7)]
)
def test_sparse_distance_graph_matches_scikit_learn(
    build_graph, size, include_self, convert
):
    X = make_mixed_densities(400, 2, seed=9)
    X[:6] = 50  # duplicates, whose distances are stored zeros
    graph = build_graph(X, size, mode="distance", include_self=include_self)
    expected = cluster.DBSCAN(0.3, metric="precomputed").fit(graph.copy())
    assert expected.labels_[0] == 0 and -1 in expected.labels_
    actual = DBSCAN(0.3, metric="precomputed").fit(convert(graph))
    assert_same_result(actual, expected)
    assert actual.components_.shape == expected.components_.shape


@pytest.mark.parametrize("k", [1, 4])
def test_k_distances_of_a_sparse_graph_are_infinite_beyond_its_radius(k):
    X = make_mixed_densities(200, 2, seed=9)
    graph, dense = radius_neighbors_graph(X, 0.5, mode="distance"), k_distances(X, k)
    expected = np.where(dense <= 0.5, dense, np.inf)
    assert k_distances(graph, k, metric="precomputed") == pytest.approx(expected)


def test_column_names_decide_which_coordinate_is_the_latitude():
    cities = pd.DataFrame(
        {"longitude": [-0.1278, 2.3522], "latitude": [51.5074, 48.8566]}
    )
    assert k_distances(cities, 2, metric="great_circle") == pytest.approx(
        343.5, abs=0.1
    )
    model = DBSCAN(350, min_samples=2, metric="great_circle")
    assert model.fit_predict(cities).tolist() == [0, 0]


@pytest.mark.parametrize("km", [150, 900, 30_000])
def test_great_circle_on_world_cities(km):
    coordinates = datasets.cities()[["latitude", "longitude"]][:2000]
    expected = cluster.DBSCAN(km / EARTH_RADIUS, metric="haversine").fit(
        np.radians(coordinates)
    )
    assert_same_result(DBSCAN(km, metric="great_circle").fit(coordinates), expected)


def test_clusters_cross_the_date_line_and_the_pole():
    coordinates = [[0, 179.9], [0, -179.9], [89.9, 0], [89.9, 180], [0, 0]]
    labels = DBSCAN(25, min_samples=2, metric="great_circle").fit_predict(coordinates)
    assert labels.tolist() == [0, 0, 1, 1, -1]


def test_iris_cluster_sizes():
    model = DBSCAN(0.4, min_samples=9).fit(IRIS)
    assert np.bincount(model.labels_ + 1).tolist() == [78, 44, 18, 10]
    assert len(model.core_sample_indices_) == 37
    assert (model.labels_[100:] == -1).all()
    assert (model.components_ == IRIS[model.core_sample_indices_]).all()


@pytest.mark.parametrize("eps", [0.2, 0.3, 0.4, 0.5, 0.6, 0.7])
def test_decimal_ties_fall_as_in_scikit_learn(eps):
    for min_samples in range(2, 12):
        assert_matches_scikit_learn(IRIS, eps, min_samples=min_samples)


@pytest.mark.parametrize(  # from scikit-learn 1.9.1
    "eps, min_samples, clusters, noise",
    [
        (0.2, 5, 4, 53),
        (0.2, 10, 4, 144),
        (0.2, 15, 5, 250),
        (0.3, 5, 1, 11),
        (0.3, 10, 2, 26),
        (0.3, 15, 4, 43),
    ],
)
def test_six_settings_on_four_blobs(eps, min_samples, clusters, noise):
    centers = [(1, 2), (-1, -1), (1, -1), (-1, 1)]
    X = make_blobs(
        1000, centers=centers, cluster_std=[0.5, 0.25, 0.7, 0.5], random_state=0
    )[0]
    pipeline = make_pipeline(StandardScaler(), DBSCAN(eps, min_samples=min_samples))
    labels = pipeline.fit_predict(X)
    assert (labels.max() + 1, (labels == -1).sum()) == (clusters, noise)


@pytest.mark.parametrize(
    "min_samples, clusters, noise", [(3, 3, 0), (5, 2, 63), (10, 1, 126)]
)
def test_cluster_and_noise_counts_on_three_rings(min_samples, clusters, noise):
    angles = np.arange(63) / 10
    X = np.vstack([r * np.c_[np.cos(angles), np.sin(angles)] for r in (1, 2, 3)])
    labels = DBSCAN(0.5, min_samples=min_samples).fit_predict(X)
    assert (labels.max() + 1, (labels == -1).sum()) == (clusters, noise)


def test_the_neighborhood_is_closed_and_counts_the_point_itself():
    model = DBSCAN(5, min_samples=3).fit([[0, 0], [3, 4], [6, 8]])
    assert model.labels_.tolist() == [0, 0, 0]
    assert model.core_sample_indices_.tolist() == [1]


def test_a_shared_border_point_goes_to_the_first_cluster_and_joins_nothing():
    X = np.c_[[0, 1, 2, 3, 13, 23, 24, 25, 26]]
    for rows in X, X[::-1]:
        assert DBSCAN(10, min_samples=4).fit_predict(rows).tolist() == [0] * 5 + [1] * 4


def test_a_cluster_can_be_smaller_than_min_samples():
    X = np.c_[[-2, -3, -2, -1, 2, 3, 2, 1, 0, 0], [0, 0, 1, 0, 0, 0, 1, 0, 0, 1]]
    assert np.bincount(DBSCAN(1, min_samples=4).fit_predict(X)).tolist() == [4, 4, 2]


@pytest.mark.parametrize("d, eps", [(2, 1), (2, 5), (3, 3), (9, 8)])
@pytest.mark.parametrize(
    "shift, scale", [(0, 1), (2**45, 1), (0, 2.0**480), (0, 2.0**-480)]
)
def test_exact_ties_at_any_offset_and_scale(d, eps, shift, scale):
    X = np.random.default_rng(d).integers(0, 2 + 120 // d, (1500, d))
    expected = cluster.DBSCAN(eps, min_samples=3, algorithm="kd_tree").fit(X)
    assert_same_result(
        DBSCAN(eps * scale, min_samples=3).fit(X * scale + shift), expected
    )


def test_a_far_outlier_costs_no_accuracy():
    X = np.vstack([make_mixed_densities(1500, 2, seed=4), [[1e140, 0], [0, -1e9]]])
    assert_matches_scikit_learn(X, 0.1)


def test_degenerate_inputs():
    assert DBSCAN().fit_predict([[1]]).tolist() == [-1]
    assert DBSCAN(min_samples=1).fit_predict([[1]]).tolist() == [0]
    assert DBSCAN(min_samples=9).fit([[1], [1]]).components_.shape == (0, 1)
    assert set(DBSCAN().fit_predict(np.ones((3000, 2)))) == {0}
    assert set(DBSCAN(1e300).fit_predict(make_mixed_densities(900, 2, seed=5))) == {0}
    assert set(
        DBSCAN(1e-300, min_samples=2).fit_predict(make_mixed_densities(900, 2, seed=5))
    ) == {-1}
    pixels = np.uint8([[10] * 3, [26] * 3, [27] * 3])
    assert DBSCAN(2, min_samples=2).fit_predict(pixels).tolist() == [-1, 0, 0]
    line = pd.DataFrame({"x": range(3000), "constant": 7})
    assert set(DBSCAN(1, min_samples=3).fit_predict(line)) == {0}


def test_memory_does_not_grow_with_density():
    X = np.random.default_rng(0).random((20_000, 2))
    tracemalloc.start()
    labels = DBSCAN(0.3).fit_predict(X)  # 86 million pairs of neighbours
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert set(labels) == {0}
    assert peak < 20e6


@pytest.mark.parametrize("eps", [0.15, 0.8])
def test_each_level_is_the_unlabeled_neighbors_of_the_frontier(eps):
    X = make_mixed_densities(1200, 2, seed=6)
    is_neighbor, labels = cdist(X, X) <= eps, np.full(len(X), -1)
    *steps, result = DBSCAN(eps).steps(X)
    for step in steps:
        if isinstance(step, Skipped):
            assert labels[step.point] == -1 and is_neighbor[step.point].sum() < 5
        elif isinstance(step, Started):
            labels[step.point] = step.cluster
        elif isinstance(step, Reached):
            assert result.core[step.frontier].all()
            is_reached = is_neighbor[step.frontier].any(axis=0) & (labels == -1)
            assert sorted(step.points) == np.flatnonzero(is_reached).tolist()
            labels[step.points] = step.cluster
    assert isinstance(result, Finished)
    assert (
        labels.tolist() == result.labels.tolist() == DBSCAN(eps).fit_predict(X).tolist()
    )


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "cosine", "canberra"])
@pytest.mark.parametrize("d, k", [(2, 1), (2, 5), (2, 700), (20, 4)])
def test_k_distances_match_scikit_learn(metric, d, k):
    X = make_mixed_densities(1100, d, seed=7)
    X[:40] = X[0]
    expected = (
        NearestNeighbors(n_neighbors=k, metric=metric).fit(X).kneighbors(X)[0][:, -1]
    )
    assert k_distances(X, k, metric=metric) == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize(
    "metric, d",
    [("euclidean", 2), ("euclidean", 30), ("great_circle", 2), ("precomputed", 2)],
)
def test_a_point_is_core_from_its_own_k_distance_on(metric, d):
    X = make_mixed_densities(500, d, seed=8)
    X = pairwise_distances(X) if metric == "precomputed" else X
    core_distances = k_distances(X, 4, metric=metric)
    for eps in core_distances[:15]:
        core = DBSCAN(eps, min_samples=4, metric=metric).fit(X).core_sample_indices_
        assert core.tolist() == np.flatnonzero(core_distances <= eps).tolist()


def test_scikit_learns_contract():
    check_estimator(DBSCAN(), on_skip=None)


@pytest.mark.parametrize(
    "call, message",
    [
        (lambda: DBSCAN(0).steps(IRIS), "eps must be a number > 0"),
        (lambda: DBSCAN(np.nan).fit(IRIS), "eps must be a number > 0"),
        (lambda: DBSCAN(min_samples=2.5).fit(IRIS), "min_samples must be an integer"),
        (lambda: DBSCAN(metric="euclidian").fit(IRIS), "'euclidean'"),
        (lambda: DBSCAN(metric="precomputed").fit(IRIS), "square"),
        (lambda: DBSCAN(metric="great_circle").fit([[116, 40]]), "atitude"),
        (
            lambda: DBSCAN(metric="canberra").fit(np.ones((100_001, 1))),
            "at most 100,000",
        ),
        (lambda: DBSCAN().fit([[0, 1], [np.nan, 2]]), "row 1, column 0"),
        (lambda: DBSCAN(p=1).fit(IRIS), "only to metric='minkowski'"),
        (lambda: k_distances(IRIS, p=1), "only to metric='minkowski'"),
        (lambda: fit_graph(np.zeros((3, 3)), p=1), "only to metric='minkowski'"),
        (lambda: fit_graph(np.zeros((3, 2))), "must be square"),
        (lambda: fit_graph([[0, -1], [-1, 0]]), "finite distances >= 0"),
        (lambda: fit_graph([[0, np.nan], [1, 0]]), "finite distances >= 0"),
        (lambda: fit_graph(np.eye(2)), "0 on the diagonal"),
        (lambda: DBSCAN().fit(cdist(IRIS, IRIS)), "precomputed"),
        (lambda: k_distances(cdist(IRIS, IRIS)), "precomputed"),
        (lambda: k_distances(IRIS, 151), "at most the number of points, 150"),
        (lambda: k_distances(IRIS, 0), "k must be an integer"),
    ],
)
def test_bad_input_is_explained(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.parametrize(
    "run",
    [DBSCAN(metric="precomputed").fit, partial(k_distances, metric="precomputed")],
)
def test_densified_neighbor_graph_is_rejected(run):
    distances = cdist(IRIS, IRIS)
    with pytest.raises(ValueError, match="toarray"):
        run(np.where(distances <= 0.5, distances, 0))


def test_distance_matrix_of_mostly_duplicates_is_accepted():
    X = np.repeat([[0.0], [3.0]], [140, 10], axis=0)
    labels = DBSCAN(metric="precomputed").fit_predict(cdist(X, X))
    assert labels.tolist() == [0] * 140 + [1] * 10
