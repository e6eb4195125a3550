import numpy as np
import pytest
from scipy import sparse
from scipy.linalg import block_diag, subspace_angles
from scipy.spatial.distance import cdist
from sklearn import cluster
from sklearn.datasets import make_circles, make_moons
from sklearn.exceptions import ConvergenceWarning
from sklearn.manifold import spectral_embedding
from sklearn.metrics import adjusted_rand_score
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator

from tutorlib import PCA, SpectralClustering, datasets

KINDS = ["unnormalized", "symmetric", "random_walk"]


def compute_ari(X, truth, **options):
    model = SpectralClustering(len(set(truth)), random_state=0, **options)
    return adjusted_rand_score(truth, model.fit_predict(X))


def make_cliques(*sizes):
    return block_diag(*(np.ones((size, size)) for size in sizes))


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("affinity", ["auto", "rbf"])
def test_follows_scikit_learns_contract(affinity):
    check_estimator(SpectralClustering(2, affinity=affinity, n_init=2))


def test_works_in_a_pipeline():
    X, truth = datasets.blobs(features=8)
    labels = make_pipeline(PCA(3), SpectralClustering(3)).fit_predict(X)
    assert adjusted_rand_score(truth, labels) == 1


@pytest.mark.parametrize(
    ("scale", "shift"), [(1, 0), (1e-120, 0), (1e120, 0), (1, 1e9)]
)
@pytest.mark.parametrize("n", [100, 400, 5000])
def test_defaults_find_rings_and_moons_at_any_scale(n, scale, shift):
    for X, truth in (
        make_moons(n, noise=0.05, random_state=n),
        make_circles(n, noise=0.04, factor=0.5, random_state=n),
    ):
        assert compute_ari(X * scale + shift, truth) == 1


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("affinity", ["adaptive", "nearest_neighbors", "rbf"])
def test_every_graph_and_laplacian_finds_rings(affinity, kind):
    X, truth = datasets.rings()
    assert compute_ari(X * 1000, truth, affinity=affinity, laplacian=kind) == 1


@pytest.mark.parametrize(
    "options", [{"affinity": "nearest_neighbors"}, {"affinity": "rbf", "gamma": 2.0}]
)
def test_agrees_with_scikit_learn(options):
    X, _ = datasets.blobs(400, 4, spread=1.2)
    actual = SpectralClustering(4, random_state=0, **options).fit(X)
    expected = cluster.SpectralClustering(4, random_state=0, **options).fit(X)
    embedding = spectral_embedding(
        expected.affinity_matrix_, n_components=4, drop_first=False, random_state=0
    )
    assert subspace_angles(actual.embedding_, embedding).max() < 1e-6
    assert adjusted_rand_score(actual.labels_, expected.labels_) == 1


def test_giving_gamma_selects_the_gaussian_graph():
    W = SpectralClustering(2, gamma=2).fit([[0], [1], [5]]).affinity_matrix_
    assert W[0, 1] == pytest.approx(np.exp(-2))


def test_steps_are_the_run_that_fit_keeps():
    X, _ = datasets.uniform()
    model = SpectralClustering(6, random_state=3)
    assert (list(model.steps(X))[-1].labels == model.fit(X).labels_).all()


def test_surplus_components_merge_with_their_nearest():
    X, blob = datasets.blobs(400, 4, spread=0.01)
    X += np.array([[0, 0], [900, 0], [100, 0], [1000, 0]])[blob]
    assert compute_ari(X, blob % 2) == 1


@pytest.mark.parametrize("affinity", ["auto", "rbf"])
def test_repeated_rows_change_nothing(affinity):
    X, truth = datasets.moons(100, noise=0.03)
    assert compute_ari(X.repeat(12, axis=0), truth.repeat(12), affinity=affinity) == 1


@pytest.mark.parametrize("affinity", ["adaptive", "nearest_neighbors", "rbf"])
def test_duplicate_rows_share_a_cluster(affinity):
    X = np.random.default_rng(0).integers(6, size=(150, 2), dtype=np.uint8)
    labels = SpectralClustering(5, affinity=affinity, random_state=0).fit_predict(X)
    assert len(np.unique(np.column_stack([X, labels]), axis=0)) == len(
        np.unique(X, axis=0)
    )


def test_far_outliers_do_not_take_a_cluster():
    X, truth = datasets.rings()
    X = np.vstack([X, [[50, 50], [50, 51], [-1e6, 0]]])
    labels = SpectralClustering(2, random_state=0).fit_predict(X)
    assert adjusted_rand_score(truth, labels[:-3]) == 1


@pytest.mark.parametrize("affinity", ["auto", "rbf"])
@pytest.mark.parametrize(
    ("X", "truth"),
    [
        ([[3, 4]], [0]),
        ([[0], [1]], [0, 1]),
        ([[0], [1], [10]], [0, 0, 1]),
        ([[0], [1], [10], [11]], [0, 0, 1, 1]),
        ([[7, 7]] * 20, [0] * 20),
        ([[1, 1], [2, 1], [1, 0], [4, 7], [3, 5], [3, 6]], [0, 0, 0, 1, 1, 1]),
        ([[0], [1], [9]] * 30, [0, 1, 2] * 30),
        ([[0], [1], [9], [10]] * 30, [0, 0, 1, 1] * 30),
    ],
)
def test_tiny_data(X, truth, affinity):
    assert compute_ari(X, truth, affinity=affinity) == 1


def test_too_few_different_points_warn():
    with pytest.warns(ConvergenceWarning, match="Only 2 of the 3"):
        SpectralClustering(3).fit([[0], [5]] * 10)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("convert", [np.array, sparse.csr_matrix, sparse.coo_array])
def test_components_and_isolated_nodes_of_a_precomputed_graph(convert, kind):
    W, component = convert(make_cliques(120, 1, 80)), np.repeat([0, 1, 2], [120, 1, 80])
    assert compute_ari(W, component, affinity="precomputed", laplacian=kind) == 1
    model = SpectralClustering(2, affinity="precomputed", laplacian=kind).fit(W)
    assert (
        adjusted_rand_score(component[component != 1], model.labels_[component != 1])
        == 1
    )
    assert W.diagonal().all()  # the caller's graph keeps its self-loops


def test_stored_zeros_are_not_edges():
    W = sparse.csr_array(make_cliques(3, 3) + 1)
    W.data -= 1
    model = SpectralClustering(2, affinity="precomputed").fit(W)
    assert model.eigenvalues_.tolist() == [0, 0]


@pytest.mark.parametrize(
    "shape", [datasets.rings(), datasets.moons(), datasets.blobs(500, 5, spread=0.8)]
)
def test_the_eigengap_chooses_k(shape):
    X, truth = shape
    model = SpectralClustering(None, random_state=0).fit(X)
    assert (model.n_clusters_, len(model.eigenvalues_)) == (len(set(truth)), 11)


@pytest.mark.parametrize("k", [10, 11, 16, 25])
def test_the_eigengap_range_widens_beyond_ten_clusters(k):
    truth = np.arange(k).repeat(30)
    centers = 20 * np.column_stack(np.divmod(truth, 5))
    X = np.random.default_rng(k).normal(centers)
    model = SpectralClustering(None, random_state=0).fit(X)
    assert model.n_clusters_ == k and adjusted_rand_score(truth, model.labels_) == 1


@pytest.mark.parametrize("metric", ["euclidean", "cityblock", "sqeuclidean", "cosine"])
@pytest.mark.parametrize("n_features, separation", [(2, 5), (300, 0.3)])
@pytest.mark.parametrize("convert", [np.array, sparse.csr_array])
def test_a_distance_matrix_is_rejected_as_affinity(
    metric, n_features, separation, convert
):
    rng = np.random.default_rng(0)  # with 300 features, all distances are nearly equal
    X = rng.normal(rng.normal(0, separation, (3, n_features)).repeat(50, axis=0))
    model = SpectralClustering(3, affinity="precomputed")
    with pytest.raises(ValueError, match="looks like a distance matrix"):
        model.fit(convert(cdist(X, X, metric)))


def test_a_small_distance_matrix_is_accepted_only_with_a_nonzero_diagonal():
    X = np.c_[[0, 1, 3, 7, 8, 20]]
    model = SpectralClustering(2, affinity="precomputed")
    with pytest.raises(ValueError, match="set its diagonal to 1"):
        model.fit(cdist(X, X))
    assert len(model.fit_predict(cdist(X, X) + np.eye(6))) == 6


@pytest.mark.parametrize("gamma", np.geomspace(1e-5, 1, 11))
def test_an_rbf_graph_with_a_zero_diagonal_is_accepted_as_affinity(gamma):
    X, truth = datasets.blobs(60, 3, spread=0.5)
    W = np.exp(-gamma * cdist(X, X, "sqeuclidean")) - np.eye(60)
    model = SpectralClustering(3, affinity="precomputed", random_state=0).fit(W)
    assert np.array_equal(model.affinity_matrix_, W)
    assert adjusted_rand_score(truth, model.labels_) > 0.5


@pytest.mark.parametrize("W", [1 - np.eye(6), 1 - make_cliques(3, 3)])
def test_an_unweighted_graph_is_accepted_as_affinity(W):
    model = SpectralClustering(2, affinity="precomputed", random_state=0)
    assert set(model.fit_predict(W)) == {0, 1}


@pytest.mark.parametrize(
    ("options", "X", "message"),
    [
        ({"n_clusters": 4}, np.eye(3), "more than the number of points"),
        ({"n_clusters": None, "affinity": "precomputed"}, np.eye(200), "at most 160"),
        ({"laplacian": "sym"}, np.eye(3), "'symmetric'"),
        ({"gamma": 0}, np.eye(3), "> 0"),
        ({"n_neighbors": 1}, np.eye(3), ">= 2"),
        ({"affinity": "nearest_neighbors"}, np.eye(3), "Lower it"),
        ({"affinity": "rbf"}, np.zeros((10_001, 1)), "10,000.*adaptive"),
        ({"n_neighbors": 9000}, np.zeros((10_000, 1)), "Lower n_neighbors"),
        ({"affinity": "precomputed"}, np.ones((3, 2)), "square"),
        ({"affinity": "precomputed"}, [[0, -1], [-1, 0]], "row 0"),
        ({"affinity": "precomputed"}, [[0, 1], [0, 0]], "not symmetric"),
        ({"affinity": "precomputed"}, sparse.eye_array(2) * np.nan, "Row 0.*NaN"),
    ],
)
def test_bad_input_is_explained(options, X, message):
    with pytest.raises(ValueError, match=message):
        SpectralClustering(**{"n_clusters": 2, **options}).steps(X)
