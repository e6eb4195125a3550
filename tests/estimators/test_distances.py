import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist
from scipy.stats import entropy
from sklearn.metrics.pairwise import haversine_distances
from sklearn.preprocessing import StandardScaler

from tutorlib import pairwise_distances, standardize
from tutorlib.estimators.metrics import as_metric
from tutorlib.numerics.distance_sums import euclidean_by_product

rng = np.random.default_rng(0)
A, B = rng.normal(size=(17, 5)), rng.normal(size=(11, 5))
COUNTS = rng.integers(0, 4, (12, 8))
COORDINATES = rng.uniform([-90, -180], [90, 180], (40, 2))


@pytest.mark.parametrize(
    ("name", "reference_name"),
    [
        *((n, n) for n in ["euclidean", "sqeuclidean", "cityblock", "chebyshev"]),
        *((n, n) for n in ["cosine", "correlation", "minkowski", "canberra"]),
        ("l1", "cityblock"),
        ("manhattan", "cityblock"),
        ("l2", "euclidean"),
        ("pearson", "correlation"),
        (lambda u, v: abs(u - v).sum(), "cityblock"),
    ],
)
def test_numeric_metrics_agree_with_scipy(name, reference_name):
    assert_allclose(
        pairwise_distances(A, B, name), cdist(A, B, reference_name), rtol=1e-12
    )


@pytest.mark.parametrize("p", [0.5, 1, 1.5, 3, 20, np.inf])
def test_minkowski_agrees_with_scipy(p):
    actual = pairwise_distances(A, B, "minkowski", p=p)
    assert_allclose(actual, cdist(A, B, "minkowski", p=p), rtol=1e-12)


@pytest.mark.parametrize("scale", [1e-100, 1e100])
def test_large_p_neither_overflows_nor_underflows(scale):
    actual = pairwise_distances(A * scale, B * scale, "minkowski", p=50) / scale
    assert_allclose(actual, cdist(A, B, "minkowski", p=50))


@pytest.mark.parametrize("name", ["jaccard", "dice", "yule", "hamming"])
def test_sets_agree_with_scipy(name):
    sets = COUNTS > 0
    assert_allclose(pairwise_distances(sets, metric=name), cdist(sets, sets, name))


def test_empty_sets_have_distance_zero():
    D = pairwise_distances([[0, 0], [0, 0], [2, 0]], metric="jaccard")
    assert D[0].tolist() == [0, 0, 1]


def test_seuclidean_and_mahalanobis_agree_with_scipy():
    X = A * [1, 10, 1e3, 1e-3, 1] + 5
    expected = cdist(X, X, "seuclidean", V=X.var(axis=0, ddof=1))
    assert_allclose(pairwise_distances(X, metric="seuclidean"), expected)
    expected = cdist(X, X, "mahalanobis", VI=np.linalg.inv(np.cov(X.T)))
    assert_allclose(pairwise_distances(X, metric="mahalanobis"), expected)


def test_kl_agrees_with_scipy_in_both_directions_and_may_be_infinite():
    expected = np.array([[entropy(p, q) for q in COUNTS] for p in COUNTS])
    assert np.isinf(expected).any()
    assert_allclose(pairwise_distances(COUNTS, metric="kl"), expected, atol=1e-15)


def test_kl_and_hellinger_match_hand_computed_values():
    coins = [[0.5, 0.5], [0.9, 0.1]]
    kl = pairwise_distances(coins, metric="kl")
    assert_allclose([kl[0, 1], kl[1, 0]], [0.511, 0.368], atol=5e-4)
    assert pairwise_distances(coins, metric="hellinger")[0, 1].round(3) == 0.325


def test_hellinger_follows_from_the_bhattacharyya_coefficient():
    roots = np.sqrt(COUNTS / COUNTS.sum(axis=1, keepdims=True))
    D = pairwise_distances(COUNTS, metric="hellinger")
    assert_allclose(D**2, 1 - roots @ roots.T, atol=1e-14)


def test_distances_on_a_sphere_agree_with_scikit_learn():
    angles = haversine_distances(np.radians(COORDINATES))
    assert_allclose(
        pairwise_distances(np.radians(COORDINATES), metric="haversine"), angles
    )
    assert_allclose(
        pairwise_distances(COORDINATES, metric="great_circle"), angles * 6371.0088
    )


def test_great_circle_crosses_the_date_line_and_reaches_the_antipode():
    km = pairwise_distances([[0, 179.5]], [[0, -179.5], [0, -0.5]], "great_circle")
    assert_allclose(km, [[111.195, 20015.114]], atol=1e-3)


@pytest.mark.parametrize(
    "name", ["euclidean", "cosine", "pearson", "jaccard", "hellinger", "great_circle"]
)
def test_a_matrix_is_exactly_symmetric_and_duplicates_are_at_zero(name):
    X = COORDINATES if name == "great_circle" else COUNTS
    D = pairwise_distances(np.vstack([X, X[:1]]), metric=name)
    assert_array_equal(D, D.T)
    assert D[0, -1] == 0 == D.min()


def test_uint8_input_does_not_overflow():
    pixels = np.array([[10] * 3, [26] * 3, [250] * 3], np.uint8)
    assert pairwise_distances(pixels, metric="sqeuclidean")[0].tolist() == [
        0,
        768,
        172800,
    ]


def test_blockwise_matrix_equals_cdist():
    X = np.random.default_rng(1).normal(size=(700, 2)) + 1e9
    assert_array_equal(pairwise_distances(X), cdist(X, X))


@pytest.mark.parametrize("offset", [0, 1e3, 1e9])
@pytest.mark.parametrize("offset_count", [1, 100])
def test_product_form_avoids_cancellation(offset, offset_count):
    X = np.random.default_rng(2).normal(size=(200, 3)) + 1e9
    X[:offset_count] += offset
    X[-1] = X[-2] + 1e-6
    assert_allclose(euclidean_by_product(X, X), cdist(X, X), rtol=1e-10)


@pytest.mark.parametrize(
    "name",
    [
        "manhattan",
        "sqeuclidean",
        "cosine",
        "correlation",
        "great_circle",
        "mahalanobis",
    ],
)
def test_kd_tree_finds_the_same_neighbors(name):
    X = COORDINATES if name == "great_circle" else A
    metric = as_metric(name, X)
    D, index = metric.matrix(X), metric.index
    tree, eps = KDTree(index.embed(X)), D.mean()
    found = tree.query_ball_point(tree.data, index.radius(eps), index.p)
    assert [sorted(row) for row in found] == [list(np.flatnonzero(d <= eps)) for d in D]
    nearest = tree.query(tree.data, 2, p=index.p)[0][:, 1]
    assert_allclose(index.distance(nearest), np.sort(D)[:, 1])


def test_precomputed_distances_are_copied_and_may_carry_rounding():
    D = cdist(A, A) + np.random.default_rng(3).normal(0, 1e-9, (17, 17))
    metric = as_metric("precomputed", D)
    assert not np.shares_memory(metric.matrix(D), D)
    assert_allclose(metric.matrix(D), cdist(A, A), atol=1e-8)
    assert_array_equal(metric.among(D, [3, 1], [2]), [[D[3, 2]], [D[1, 2]]])


@pytest.mark.parametrize(
    ("X", "metric", "message"),
    [
        (A, "euclidian", "Choose from: .*'euclidean'"),
        ([[1, 2], [0, 0]], "cosine", "Row 1 is all zeros"),
        ([[1, 2], [3, 3]], "pearson", "Row 1 has the same value"),
        (A, "jaccard", "compares sets"),
        ([[1, 2], [1, -1]], "hellinger", "row 1 has a negative value"),
        ([[116.4, 39.9]], "great_circle", "latitude .* first"),
        ([[39.9, 116.4]], "haversine", "great_circle"),
        (A, "great_circle", "two columns"),
        (A, "precomputed", "square"),
        ([[0, -1], [-1, 0]], "precomputed", "Negative"),
        ([[1, 0.5], [0.5, 1]], "precomputed", "diagonal"),
        ([[0, 1], [0, 0]], "precomputed", "not symmetric"),
        ([[1, 5], [2, 5], [4, 5]], "mahalanobis", "constant"),
        (A, lambda u, v: np.nan, "gave nan"),
        (A, lambda u, v: -1, "0 or more"),
    ],
)
def test_data_outside_the_metric_domain_is_rejected(X, metric, message):
    with pytest.raises(ValueError, match=message):
        pairwise_distances(X, metric=metric)


def test_invalid_arguments_are_rejected():
    table = pd.DataFrame(A[:, :2], columns=["a", "b"])
    with pytest.raises(ValueError, match="same columns"):
        pairwise_distances(table, table[["b", "a"]])
    with pytest.raises(ValueError, match="X has 5 and Y has 2"):
        pairwise_distances(A, table)
    with pytest.raises(ValueError, match="Row 0 is all zeros"):
        pairwise_distances(A, np.zeros((1, 5)), "cosine")
    with pytest.raises(ValueError, match="minkowski"):
        pairwise_distances(A, p=3)
    with pytest.raises(ValueError, match="> 0"):
        pairwise_distances(A, metric="minkowski", p=0)
    with pytest.raises(ValueError, match="some of the rows at a time"):
        pairwise_distances(np.zeros((20_001, 1)))
    with pytest.raises(ValueError, match="hellinger"):
        as_metric("kl", COUNTS)


def test_standardize_agrees_with_scikit_learn_and_keeps_a_dataframe():
    table = pd.DataFrame(A * 40 + 7, index=range(3, 20), columns=list("abcde"))
    expected = StandardScaler().set_output(transform="pandas").fit_transform(table)
    pd.testing.assert_frame_equal(standardize(table), expected)


def test_standardize_handles_constant_tiny_and_offset_columns():
    steps = np.arange(7)
    Z = standardize(np.column_stack([np.full(7, 0.1), steps * 1e-200, steps + 1e15]))
    assert not Z[:, 0].any()
    assert_allclose(Z[:, 1:].T, [(steps - 3) / 2] * 2, atol=1e-15)
    assert standardize([[3, 4]]).tolist() == [[0, 0]]


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
def test_standardize_treats_rounding_error_as_constant(dtype):
    shares = np.random.default_rng(0).dirichlet(np.ones(12), 500).astype(dtype)
    totals = shares.sum(axis=1)
    assert np.ptp(totals) > 0
    table = pd.DataFrame({"total": totals, "share": shares[:, 0]})
    for X in table, table.to_numpy():
        assert_allclose(np.std(standardize(X), axis=0), [0, 1])


@pytest.mark.parametrize(
    "names",
    [
        ("longitude", "latitude"),
        ("pickup_lng", "pickup_lat"),
        ("Long", "y"),
        ("经度", "纬度"),
    ],
)
def test_column_names_determine_the_coordinate_order(names):
    cities = pd.DataFrame([[-0.1278, 51.5074], [2.3522, 48.8566], [139.7, 35.7]])
    cities.columns = names
    for table in cities, cities.iloc[:, ::-1]:
        km = pairwise_distances(table, table, "great_circle")
        assert km[0, 1] == pytest.approx(343.5, abs=0.1)
    with pytest.raises(ValueError, match="Name the columns of both"):
        pairwise_distances(cities, cities.to_numpy(), "great_circle")


def test_two_latitude_columns_are_rejected():
    table = pd.DataFrame(np.eye(2), columns=["start_lat", "end_lat"])
    with pytest.raises(ValueError, match="one latitude and one longitude"):
        pairwise_distances(table, metric="great_circle")
