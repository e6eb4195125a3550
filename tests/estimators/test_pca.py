import numpy as np
import pytest
from sklearn import decomposition
from sklearn.utils.estimator_checks import check_estimator

from tutorlib import PCA, datasets


def make_anisotropic(n, d):
    return np.random.default_rng(n).normal(size=(n, d)) * np.geomspace(9, 1, d) + 5


@pytest.mark.filterwarnings("ignore")
def test_follows_scikit_learns_contract():
    check_estimator(PCA())


@pytest.mark.parametrize(("whiten", "shift"), [(False, -5), (True, 0), (False, 99)])
@pytest.mark.parametrize(
    ("n", "d", "k"),
    [
        (9, 1, 1),
        (50, 4, None),
        (20_001, 3, 2),
        (900, 90, 3),
        (40, 300, 2),
        (400, 250, 3),
        (99, 9, 0.8),
    ],
)
def test_agrees_with_scikit_learn(n, d, k, whiten, shift):
    X = make_anisotropic(n, d) + shift
    actual = PCA(k, whiten=whiten).fit(X)
    expected = decomposition.PCA(k, whiten=whiten, svd_solver="full").fit(X)
    for name in (
        "components_",
        "explained_variance_",
        "explained_variance_ratio_",
        "singular_values_",
        "mean_",
        "noise_variance_",
        "n_samples_",
    ):
        np.testing.assert_allclose(
            getattr(actual, name), getattr(expected, name), atol=1e-9
        )
    scores = expected.transform(X)
    np.testing.assert_allclose(actual.transform(X), scores, atol=1e-8)
    np.testing.assert_allclose(
        actual.inverse_transform(scores), expected.inverse_transform(scores), atol=1e-8
    )


@pytest.mark.parametrize(
    ("scale", "shift"), [(1, 0), (1, 1e15), (1e140, 0), (1e-140, 0)]
)
def test_three_points_on_a_line(scale, shift):
    X = np.array([[0, 0], [3, 4], [6, 8]]) * scale + shift
    model = PCA(1).fit(X)
    np.testing.assert_allclose(model.components_, [[0.6, 0.8]])
    np.testing.assert_allclose(model.explained_variance_, [25 * scale**2])
    np.testing.assert_allclose(model.transform(X) / scale, [[-5], [0], [5]], atol=1e-12)


@pytest.mark.parametrize("rank", [0, 1, 2])
def test_many_features_of_low_rank(rank):
    X = make_anisotropic(300, 2)[:, :rank] @ make_anisotropic(2, 280)[:rank]
    model = PCA(4).fit(X)
    expected = np.linalg.svd(X - X.mean(axis=0), compute_uv=False)[:4]
    np.testing.assert_allclose(model.singular_values_, expected, atol=1e-8)
    axes = model.components_
    np.testing.assert_allclose(axes @ axes.T, np.eye(4), atol=1e-12)


def test_tiny_variances_are_accurate():
    rng = np.random.default_rng(0)
    unrotated = rng.normal(size=(500, 3)) * [1, 1e-5, 1e-10]
    X = unrotated @ np.linalg.qr(rng.normal(size=(3, 3)))[0]
    expected = np.linalg.svd(unrotated - unrotated.mean(axis=0), compute_uv=False)
    np.testing.assert_allclose(PCA().fit(X).singular_values_, expected, rtol=1e-4)


def test_a_large_constant_column_has_no_variance():
    X = np.column_stack([np.full(999, 1e20 / 3), np.arange(999)])
    assert PCA().fit(X).explained_variance_ratio_.tolist() == [1, 0]


@pytest.mark.parametrize(
    "X",
    [
        [[1, 2]],
        np.ones((5, 3)),
        np.eye(3, 7),
        np.eye(60),
        make_anisotropic(4, 9).repeat(2, 0),
    ],
)
@pytest.mark.parametrize("whiten", [False, True])
def test_degenerate_data_gets_orthonormal_axes_and_round_trips(X, whiten):
    model = PCA(whiten=whiten).fit(X)
    axes = model.components_
    np.testing.assert_allclose(axes @ axes.T, np.eye(len(axes)), atol=1e-12)
    np.testing.assert_allclose(
        model.inverse_transform(model.transform(X)), X, atol=1e-9
    )


@pytest.mark.parametrize("d", [40, 200])
def test_equal_variances(d):
    np.testing.assert_allclose(
        PCA(2).fit(np.eye(d)).explained_variance_, [1 / (d - 1)] * 2
    )


def test_pandas_output_has_component_names():
    frame = datasets.iris().iloc[:, :4]
    scores = PCA(2).set_output(transform="pandas").fit_transform(frame)
    assert list(scores.columns) == ["pca0", "pca1"]


@pytest.mark.parametrize("k", [0, 4, 1.0, 2.5, True, "mle"])
def test_invalid_n_components_is_rejected(k):
    with pytest.raises(ValueError, match="from 1 to 3"):
        PCA(k).fit(make_anisotropic(9, 3))


def test_inverse_transform_requires_scores():
    with pytest.raises(ValueError, match="the result of transform"):
        PCA(2).fit(make_anisotropic(9, 3)).inverse_transform(make_anisotropic(9, 3))


@pytest.mark.parametrize("shape", [(620, 510), (510, 620)])
@pytest.mark.parametrize("scale", [1, 1e-100, 1e100])
def test_few_components_of_large_data_skip_the_full_spectrum(monkeypatch, shape, scale):
    def record_size(matrix, eigh=np.linalg.eigh):
        sizes.append(len(matrix))
        return eigh(matrix)

    X, sizes = make_anisotropic(*shape), []
    expected = decomposition.PCA(3, svd_solver="full").fit(X)
    monkeypatch.setattr(np.linalg, "eigh", record_size)
    actual = PCA(3).fit(X * scale)
    assert sizes == [3]
    np.testing.assert_allclose(actual.components_, expected.components_, atol=1e-8)
    np.testing.assert_allclose(
        actual.explained_variance_ratio_, expected.explained_variance_ratio_
    )
    np.testing.assert_allclose(
        actual.noise_variance_, expected.noise_variance_ * scale**2
    )


@pytest.mark.parametrize(
    "spectrum",
    [[], [1], [1, 1e-3, 1e-9], [5, 5, 5, *np.linspace(4, 1, 400)], [1] * 510],
)
def test_large_data_with_repeated_or_zero_variances(spectrum):
    rng = np.random.default_rng(0)
    left, right = (
        np.linalg.qr(rng.normal(size=(510, len(spectrum))))[0] for _ in range(2)
    )
    half = left * spectrum @ right.T
    model = PCA(4).fit(np.vstack([half, -half]))
    expected = np.sqrt(2) * np.array([*spectrum, 0, 0, 0, 0][:4])
    np.testing.assert_allclose(model.singular_values_, expected, atol=1e-12)
    axes = model.components_
    np.testing.assert_allclose(axes @ axes.T, np.eye(4), atol=1e-10)
