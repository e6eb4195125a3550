import numpy as np
import pytest
from scipy import sparse
from scipy.linalg import block_diag
from scipy.sparse import csgraph

from tutorlib.algorithms.graphs import gaussian_graph, neighbor_graph
from tutorlib.algorithms.laplacians import eigengap, laplacian, spectrum
from tutorlib.datasets import rings
from tutorlib.numerics import eigensolvers

KINDS = ["unnormalized", "symmetric", "random_walk"]


def make_cycle(n):
    step = np.roll(np.eye(n), 1, axis=0)
    return step + step.T


def make_hypercube(d):
    vertices = np.arange(2**d)
    return 1.0 * (np.bitwise_count(vertices[:, None] ^ vertices) == 1)


def make_star_of_cliques(arms, size, weight):
    W = block_diag([[0]], *[1 - np.eye(size)] * arms)
    W[0, 1::size] = W[1::size, 0] = weight
    return W


def make_knn_graph(n, d):
    return neighbor_graph(np.random.default_rng(0).normal(size=(n, d)), 10).toarray()


GRAPHS = {
    "small": lambda: make_knn_graph(40, 2),
    "plane": lambda: make_knn_graph(300, 2),
    "30 dimensions": lambda: make_knn_graph(500, 30),
    "cycle: every eigenvalue twice": lambda: make_cycle(200),
    "hypercube: one eigenvalue nine times": lambda: make_hypercube(9),
    "complete": lambda: 1 - np.eye(160),
    "equal arms": lambda: make_star_of_cliques(7, 25, 0.1),
    "barely joined arms": lambda: make_star_of_cliques(7, 25, 1e-30),
    "equal components": lambda: block_diag(*[make_cycle(60)] * 3),
    "equal components in 30 dimensions": lambda: block_diag(
        *[make_knn_graph(350, 30)] * 2
    ),
    "isolated nodes": lambda: block_diag([[0]], make_knn_graph(200, 2), [[0]]),
    "more components than eigenvalues": lambda: block_diag(*[make_cycle(15)] * 12),
    "one edge": lambda: block_diag(np.zeros((200, 200)), make_cycle(2)),
    "no edges": lambda: np.zeros((200, 200)),
    "tiny weights": lambda: 1e-140 * make_knn_graph(200, 2),
}


@pytest.mark.parametrize("name", GRAPHS)
@pytest.mark.parametrize("convert", [np.array, sparse.csr_array])
def test_spectrum_agrees_with_a_full_dense_solution(name, convert):
    W = GRAPHS[name]()
    for kind in KINDS:
        reference = csgraph.laplacian(W, normed=kind != "unnormalized")
        scale = reference.diagonal().max() or 1
        L = laplacian(convert(W), kind)
        values, vectors = spectrum(L, convert(W), 9, kind)
        expected = np.linalg.eigvalsh(reference)[:9]
        np.testing.assert_allclose(values, expected, atol=1e-9 * scale)
        vectors = vectors / np.linalg.norm(vectors, axis=0)
        np.testing.assert_allclose(L @ vectors, vectors * values, atol=1e-6 * scale)
        assert np.linalg.svd(vectors, compute_uv=False).min() > 0.01


@pytest.mark.parametrize("gamma", [300, 1000, 3000])
@pytest.mark.parametrize("max_fallback_size", [0, 3000])
def test_spectrum_of_a_nearly_disconnected_graph(gamma, max_fallback_size, monkeypatch):
    monkeypatch.setattr(eigensolvers, "MAX_FALLBACK_SIZE", max_fallback_size)
    W = gaussian_graph(rings(200)[0], gamma)
    L = laplacian(W, "symmetric")
    values, vectors = spectrum(L, W, 4, "symmetric")
    np.testing.assert_allclose(values, np.linalg.eigvalsh(L)[:4], atol=1e-10)
    np.testing.assert_allclose(L @ vectors, vectors * values, atol=1e-6)


def test_fill_in_is_high_only_in_many_dimensions():
    assert eigensolvers.has_high_fill_in(
        laplacian(sparse.csr_array(make_knn_graph(500, 30)))
    )
    assert not eigensolvers.has_high_fill_in(
        laplacian(sparse.csr_array(make_knn_graph(500, 2)))
    )


def test_random_walk_laplacian_of_a_path_with_unequal_degrees():
    W = np.array([[0.0, 1, 0], [1, 0, 1], [0, 1, 0]])
    L = laplacian(W, "random_walk")
    assert L.tolist() == [[1, -1, 0], [-0.5, 1, -0.5], [0, -1, 1]]
    np.testing.assert_allclose(spectrum(L, W, 3, "random_walk")[0], [0, 1, 2])


def test_two_triangles_split_by_the_sign_of_the_second_eigenvector():
    W = block_diag(make_cycle(3), make_cycle(3))
    W[2, 3] = W[3, 2] = 0.1
    values, vectors = spectrum(laplacian(W), W, 6, "unnormalized")
    np.testing.assert_allclose(values, [0, 0.064, 3, 3, 3, 3.136], atol=5e-4)
    assert np.sign(vectors[:, 1] * vectors[0, 1]).tolist() == [1, 1, 1, -1, -1, -1]


def test_an_outlier_takes_its_neighbours_value_not_rounding_noise():
    X = np.append(np.linspace(0, 10, 200), 25)[:, None]
    W = gaussian_graph(X, 1.0)
    values, vectors = spectrum(laplacian(W, "random_walk"), W, 2, "random_walk")
    assert vectors[-1, 1] == pytest.approx(vectors[-2, 1] / (1 - values[1]), rel=1e-2)


@pytest.mark.parametrize(
    ("values", "k"),
    [
        ([0], 1),
        ([0, 0, 0], 3),
        ([0, 1, 1.1, 1.3], 1),
        ([0, 0, 1e-4, 0.5, 0.6], 3),
        ([0, 0, 1, 1, 4, 4, 9, 9], 2),
    ],
)
def test_eigengap_selects_the_largest_ratio(values, k):
    assert eigengap(np.array(values, dtype=float)) == k
