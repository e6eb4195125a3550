"""The numbers and pictures that the lesson's prose relies on."""

import numpy as np
import pytest
from scipy.linalg import block_diag, eigh
from scipy.sparse import csgraph

from tests.notebooks.running import ROOT
from tutorlib import PCA, KMeans, SpectralClustering, adjusted_rand_score, datasets
from tutorlib.algorithms.graphs import estimate_gamma, gaussian_graph
from tutorlib.algorithms.laplacians import laplacian
from tutorlib.practice.questions import read_questions

CLAIMS = {
    "eigh": ["[1. 3.]"],
    "radius": ["eigenvalue: 2.0", "radius: 3.0"],
    "pca-tiny": ["[0.707 0.707]", "[1.5 0.5]", "[0.75 0.25]"],
    "centring": ["move: [0.836 0.549]", "centred:  [0.836 0.549]", "0.604", "0.797"],
    "pca-digits-fit": ["2 axes explain 29% of the variance, and 21 explain 90%."],
    "pca-sklearn": ["True\nTrue"],
    "pca-units": ["explains 99.8%", "'proline': 314.9, 'magnesium': 14.3"],
    "roughness-numbers": ["] 0.0\n", "] 0.4\n", "] 16.4\n"],
    "fiedler": ["[0.    0.064 3. "],
    "eigh-trap": ["Wrong: [-0.118", "Right: [0. 1. 2.]"],
    "sklearn": ["rings: 1.0", "scikit-learn: 1.0", "default: ARI 0.00"],
    "eigengap-picture": ["By ratio: [4, 1, 4]", "By difference: [4, 7, 10]"],
    "breaks-pieces": ["3 neighbours   Components: 21"],
    "relation-test": ["Laplacian: ARI 0.00", "Pseudo-inverse: ARI 1.00"],
    "gram": ["True"],
}
X, RING = datasets.rings(200)


@pytest.fixture
def output(lesson):
    return lesson("06_spectral_pca").output


def recovers_truth(truth, model, points):
    return adjusted_rand_score(truth, model.fit_predict(points)) > 0.95


@pytest.mark.parametrize("cell", CLAIMS)
def test_printed_numbers(output, cell):
    assert [claim for claim in CLAIMS[cell] if claim not in output(cell)] == []


def test_on_digits_spectral_wins_and_21_components_are_enough(output):
    scores = [float(line.split()[-1]) for line in output("contest").splitlines()]
    with_2, with_21, with_64 = np.reshape(scores, (3, 2))
    assert with_2.max() < 0.45 and abs(with_21 - with_64).max() < 0.025
    assert with_21[1] > with_21[0] + 0.03 and with_64[1] > with_64[0] + 0.03


def test_which_digits_share_a_cluster(output):
    counts = np.loadtxt(output("crosstab").splitlines()[2:])[:, 1:]
    majority_cluster = counts.argmax(axis=0)
    assert (
        majority_cluster[3] == majority_cluster[9]
        and majority_cluster[1] == majority_cluster[8]
    )
    assert 0.4 < counts[majority_cluster[8], 1] / counts[:, 1].sum() < 0.6
    assert (counts.argmax(axis=1) == 1).sum() == 2
    for digit in 0, 2, 4, 5, 6, 7:
        count = counts[majority_cluster[digit], digit]
        assert count > 0.9 * counts[:, digit].sum()
        assert count > 0.97 * counts[majority_cluster[digit]].sum()


def test_only_the_second_component_separates_the_stripes():
    points, stripe = datasets.stripes()
    components, model = PCA().fit_transform(points), KMeans(2, random_state=0)
    assert [recovers_truth(stripe, model, components[:, [j]]) for j in (0, 1)] == [
        False,
        True,
    ]


def test_only_the_smallest_eigenvectors_separate_the_rings():
    vectors = np.linalg.eigh(laplacian(gaussian_graph(X, 10)))[1]
    model = KMeans(2, n_init=10, random_state=0)
    assert recovers_truth(RING, model, vectors[:, :2])
    assert np.bincount(model.fit_predict(vectors[:, -2:])).max() > 190


def test_only_the_ratio_cut_isolates_the_outlier():
    with_outlier = np.vstack([datasets.moons()[0], [0, 1.8]])
    for kind, min_size in {
        "unnormalized": 1,
        "random_walk": 150,
        "symmetric": 150,
    }.items():
        model = SpectralClustering(2, gamma=30, laplacian=kind, random_state=0)
        assert np.bincount(model.fit_predict(with_outlier)).min() == min_size


def test_the_wrong_graph_or_too_much_noise_gives_wrong_clusters():
    for m in 3, 10, 30:
        options = {"affinity": "nearest_neighbors", "n_neighbors": m}
        model = SpectralClustering(2, random_state=0, **options)
        assert recovers_truth(RING, model, X) == (m == 10)
    for noise in 0.06, 0.1, 0.15:
        points, moon = datasets.moons(noise=noise)
        model = SpectralClustering(2, random_state=0)
        assert recovers_truth(moon, model, points) == (noise < 0.15)


def test_each_ring_is_compact_in_the_embedding():
    model = SpectralClustering(2, gamma=10, random_state=0).fit(X)
    inner, outer = (model.embedding_[ring == RING] for ring in (0, 1))
    distance = np.linalg.norm(inner.mean(axis=0) - outer.mean(axis=0))
    assert max(inner.std(axis=0).max(), outer.std(axis=0).max()) < 0.1 * distance
    values = SpectralClustering(3, gamma=10, random_state=0).fit(X).eigenvalues_
    assert values[1] < 0.2 * values[2]


def test_generalized_eigenvalue_is_just_below_the_normalized_cut():
    W = block_diag(1 - np.eye(3), 1 - np.eye(3))
    W[2, 3] = W[3, 2] = 0.1
    L, D = csgraph.laplacian(W), np.diag(W.sum(axis=1))
    f = np.repeat([1 / 6.1, -1 / 6.1], 3)
    assert f @ L @ f / (f @ D @ f) == pytest.approx(2 * 0.1 / 6.1)
    assert round(eigh(L, D)[0][1], 3) == 0.031


def test_differences_choose_too_many_clusters_on_rings():
    model = SpectralClustering(None, random_state=0).fit(X)
    assert model.n_clusters_ == 2 < np.diff(model.eigenvalues_).argmax() + 1


def test_the_result_on_digits_depends_on_the_graph():
    table = datasets.digits()
    pixels, digits = table.drop(columns="digit").to_numpy(), table["digit"]
    assert gaussian_graph(pixels, gamma=1).max() < 1e-12
    spectral = SpectralClustering(10, affinity="nearest_neighbors", random_state=0)
    kmeans = KMeans(10, n_init=10, random_state=0)
    scores = [
        adjusted_rand_score(digits, m.fit_predict(pixels)) for m in (kmeans, spectral)
    ]
    assert 0.65 < scores[0] < scores[1] - 0.03


def test_answers_of_the_numeric_questions():
    questions = read_questions(ROOT / "questions/06_spectral_pca.toml")
    A, u, f = np.array([[2, 1], [1, 2]]), np.array([1, 2]), np.array([1, 0, -2])
    points = np.array(questions["residual"]["points"])
    model = PCA(1).fit(points)
    residuals = points - model.inverse_transform(model.transform(points))
    path = np.array([[0, 2, 0], [2, 0, 1], [0, 1, 0]])
    W = block_diag(1 - np.eye(3), 1 - np.eye(3), 0)
    expected = {
        "rayleigh": u @ A @ u / (u @ u),
        "residual": np.linalg.norm(residuals, axis=1).argmax(),
        "ratio": np.sort([1, 3, 6])[-2:].sum() / 10,
        "quadratic": f @ csgraph.laplacian(path) @ f,
        "zeros": np.isclose(eigh(csgraph.laplacian(W))[0], 0).sum(),
        "eigengap": np.diff([0, 0.01, 0.02, 0.9, 1, 1.3]).argmax() + 1,
    }
    actual = {key: q["answer"] for key, q in questions.items() if "answer" in q}
    assert actual == pytest.approx(expected)
    assert model.components_[0] == pytest.approx([1, 0])
    cloud = np.random.default_rng(0).normal(size=(120, 2)) @ [[1.7, 1], [-0.3, 0.5]]
    x, y = PCA(1).fit(cloud).components_[0]
    assert round(np.degrees(np.arctan2(y, x))) == 33


def test_the_offered_gamma_factors_include_right_and_wrong_results():
    points, ring = datasets.rings()
    gammas = estimate_gamma(points) * np.array([0.01, 1])
    models = [SpectralClustering(2, gamma=gamma, random_state=0) for gamma in gammas]
    assert [recovers_truth(ring, model, points) for model in models] == [False, True]
