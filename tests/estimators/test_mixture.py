"""`GaussianMixture` against scikit-learn and SciPy, and on degenerate data."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.stats import multivariate_normal
from sklearn import mixture as sklearn_mixture
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import adjusted_rand_score
from sklearn.utils.estimator_checks import check_estimator

from tests.algorithms.tracing import record_calls
from tutorlib import GaussianMixture, datasets
from tutorlib.algorithms import mixture
from tutorlib.estimators.mixture_initialization import INIT_METHODS
from tutorlib.numerics.gaussians import as_matrices

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
every_type = pytest.mark.parametrize("covariance_type", mixture.COVARIANCE_TYPES)

IRIS = datasets.iris().iloc[:, :4].to_numpy()
TRUTH = np.arange(90) % 3
X = np.array([[0, 0], [20, 30], [40, 5]])[TRUTH]
X = X + np.random.default_rng(0).normal(size=X.shape)


@every_type
@pytest.mark.parametrize("repeat_count", [1, 80])  # 80 spans several blocks
def test_matches_scikit_learn_from_the_same_start(covariance_type, repeat_count):
    points = IRIS.repeat(repeat_count, axis=0)
    precisions = {
        "full": np.array([np.eye(4) + 0.2] * 3),
        "tied": np.eye(4) + 0.2,
        "diag": np.arange(1.0, 13).reshape(3, 4),
        "spherical": np.array([1.0, 2, 3]),
    }
    options = {
        "covariance_type": covariance_type,
        "weights_init": [0.2, 0.3, 0.5],
        "means_init": IRIS[[0, 60, 120]],
        "precisions_init": precisions[covariance_type],
        "reg_covar": 1e-6,
        "tol": 1e-3,
    }
    actual = GaussianMixture(3, **options).fit(points)
    expected = sklearn_mixture.GaussianMixture(3, **options).fit(points)
    for name in "weights_", "means_", "covariances_", "precisions_", "n_iter_":
        assert_allclose(getattr(actual, name), getattr(expected, name), rtol=1e-7)
    for name in "predict", "predict_proba", "score", "score_samples", "bic", "aic":
        results = (getattr(model, name)(IRIS + 0.1) for model in (actual, expected))
        assert_allclose(*results, rtol=1e-7, atol=1e-12)


@pytest.mark.filterwarnings("ignore")
def test_passes_scikit_learn_estimator_checks():
    check_estimator(GaussianMixture(2, n_init=2))


@every_type
@pytest.mark.parametrize("reg_covar", ["auto", 1e-6, 0.3])
def test_log_likelihood_never_decreases(covariance_type, reg_covar):
    for seed in range(4):
        model = GaussianMixture(
            4,
            covariance_type=covariance_type,
            reg_covar=reg_covar,
            init_params="random_from_data",
            random_state=seed,
        )
        steps = [s for s in model.steps(IRIS) if not isinstance(s, mixture.Maximized)]
        assert np.diff([step.log_likelihood for step in steps]).min() >= -1e-10
        assert model.fit(IRIS).score(IRIS) == pytest.approx(steps[-1].log_likelihood)


@pytest.mark.parametrize(("k", "d"), [(2, 2), (5, 2), (3, 5)])
def test_defaults_find_rotated_parallel_stripes(k, d):
    for seed in range(3):
        rng, truth = np.random.default_rng(seed), np.arange(100 * k) % k
        points = rng.normal(size=(100 * k, d)) * [10, 0.25, *[1] * (d - 2)]
        points[:, 1] += 2.5 * truth
        points = points @ np.linalg.qr(rng.normal(size=(d, d)))[0]
        labels = GaussianMixture(k, random_state=seed).fit_predict(points)
        assert adjusted_rand_score(truth, labels) > 0.95


@every_type
@pytest.mark.parametrize(
    "points",
    [
        *(X * 1e-140, X * 1e140, X + 1e12, X[:, :1], np.c_[X, X.sum(axis=1)]),
        *(np.insert(X, [0, 2], [0, 1e12 + 0.1], axis=1), X[TRUTH]),
    ],
    ids=["tiny", "huge", "offset", "1-D", "collinear", "constant", "duplicates"],
)
def test_degenerate_data_gives_the_true_clusters(covariance_type, points):
    model = GaussianMixture(3, covariance_type=covariance_type, random_state=0)
    assert adjusted_rand_score(TRUTH, model.fit_predict(points)) == 1


@every_type
def test_more_components_than_distinct_points(covariance_type):
    for points in np.ones((8, 2)), X[TRUTH]:
        model = GaussianMixture(5, covariance_type=covariance_type, random_state=0)
        assert np.isfinite(model.fit(points).score(points))
        assert model.weights_.sum() == pytest.approx(1)


@pytest.mark.parametrize("init_params", INIT_METHODS)
def test_each_initialization_is_reproducible(init_params):
    model = GaussianMixture(3, init_params=init_params, n_init=2, random_state=1)
    assert_array_equal(model.fit(IRIS).means_, model.fit(IRIS).means_)
    assert_array_equal(model.labels_, model.predict(IRIS))


def test_a_distant_point_has_finite_responsibilities_and_density():
    model, point = GaussianMixture(3, random_state=0).fit(X), [[1e4, -1e4]]
    log_terms = [
        np.log(weight) + multivariate_normal(mean, covariance).logpdf(point)
        for weight, mean, covariance in zip(
            model.weights_, model.means_, model.covariances_
        )
    ]
    assert model.score(point) == pytest.approx(max(log_terms))
    assert_array_equal(model.predict_proba(point)[0], np.eye(3)[np.argmax(log_terms)])


@every_type
def test_samples_have_the_fitted_moments(covariance_type):
    model = GaussianMixture(2, covariance_type=covariance_type, random_state=0).fit(
        IRIS
    )
    points, labels = model.sample(20_000)
    assert_allclose(np.bincount(labels) / len(labels), model.weights_, atol=0.02)
    for j, covariance in enumerate(as_matrices(model.get_mixture().covariances)):
        assert_allclose(points[labels == j].mean(axis=0), model.means_[j], atol=0.03)
        assert_allclose(np.cov(points[labels == j].T), covariance, atol=0.03)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"n_components": 91}, "90 or fewer components"),
        ({"covariance_type": "diagonal"}, "'diag'"),
        ({"reg_covar": -1}, "reg_covar"),
        ({"n_init": 0}, "n_init"),
        ({"means_init": [[0, 0]]}, r"means_init .* \(2, 2\)"),
        ({"weights_init": [0.5, 0.6]}, "add up to 1"),
        ({"precisions_init": [-np.eye(2)] * 2}, "positive definite"),
        ({"precisions_init": [[[2, 1], [0, 2]]] * 2}, "symmetric"),
        ({"n_components": 90, "reg_covar": 0, "n_init": 1}, "Increase reg_covar"),
    ],
)
def test_invalid_parameters_name_the_cause(options, message):
    for start in "fit", "steps":
        with pytest.raises(ValueError, match=message):
            getattr(GaussianMixture(2).set_params(**options), start)(X)


def test_reaching_max_iter_warns():
    with pytest.warns(ConvergenceWarning, match="Increase max_iter"):
        model = GaussianMixture(3, max_iter=1, random_state=0).fit(IRIS)
    assert (model.n_iter_, model.converged_) == (1, False)


@pytest.mark.parametrize("point_count", [300, 30_000])
def test_fit_runs_the_printed_functions(point_count):
    points = datasets.stripes(point_count)[0]
    with record_calls() as calls:
        GaussianMixture(2, means_init=[[0, -1], [0, 1]]).fit(points)
    printed = mixture.expectation_maximization, mixture.e_step, mixture.m_step
    assert {function.__code__ for function in printed} <= calls
