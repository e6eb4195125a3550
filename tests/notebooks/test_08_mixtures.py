"""The numbers and claims in the prose of lesson 8."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.stats import chi2, norm
from sklearn import mixture as sklearn_mixture

from tests.notebooks.running import ROOT
from tutorlib import GaussianMixture, KMeans, adjusted_rand_score, datasets
from tutorlib.algorithms.kmeans import lloyd
from tutorlib.algorithms.mixture import Mixture, count_parameters, e_step, m_step
from tutorlib.estimators.mixture_initialization import estimate_regularization
from tutorlib.practice.questions import read_questions

QUESTIONS = read_questions(ROOT / "questions/08_mixtures.toml")
TINY = np.array([[0.0], [1], [2], [4], [5]])
PENGUINS = datasets.penguins()[["flipper_length_mm", "bill_length_mm"]].to_numpy()


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("tiny", "[0.48 0.52] [0.82 3.83] [0.68 1.64]"),
        ("underflow-run", "0.0 -800.9"),
        ("anomaly-data", "-9.85"),
        ("collapse-run", "1e-06, log-likelihood -6.9 Variance 1e-12"),
        ("errors-run", "Uncertain: 12 wrong of 27 Confident: 6 wrong of 315"),
        ("errors-kmeans", "0.86 0.89"),
        ("new-run", "Chinstrap Adelie Gentoo Log-density 0 0.29 0.71 0.0 -6.74 1 1.00"),
    ],
)
def test_printed_output(lesson, cell, expected):
    assert expected in " ".join(lesson("08_mixtures").output(cell).split())


def test_bic_prefers_three_tied_components_narrowly(lesson):
    rows = lesson("08_mixtures").output("bic-data").splitlines()[1:]
    bics = np.loadtxt(rows)[:, 1:]
    assert bics[2, 1] == bics.min() > bics[3, 1] - 6
    assert (np.diff(bics[:, 3]) < 0).all()


def test_table_of_the_e_step():
    densities = [[0.242, 0.399, 0.242, 0.004, 0], [0.004, 0.054, 0.242, 0.242, 0.054]]
    assert_allclose(norm.pdf(TINY, [1, 3]).T, densities, atol=5e-4)
    start = Mixture(np.full(2, 0.5), np.array([[1.0], [3]]), np.ones((2, 1, 1)))
    assert_allclose(e_step(TINY, start)[0][:, 0], [0.98, 0.88, 0.5, 0.02, 0], atol=5e-3)


def test_small_variance_gives_lloyds_step_and_the_sse():
    centers, variance = PENGUINS[[0, 160, 300]] + 0.123, 1e-7
    steps = lloyd(PENGUINS, centers)
    assigned, moved = next(steps), next(steps)
    mixture = Mixture(np.full(3, 1 / 3), centers, np.full((3, 2), variance))
    R, log_densities = e_step(PENGUINS, mixture)
    assert_allclose(m_step(PENGUINS, R).means, moved.centers)
    assert -2 * variance * log_densities.sum() == pytest.approx(assigned.sse)


@pytest.mark.parametrize("kind", ["full", "diag", "spherical"])
def test_only_spherical_fits_depend_on_the_unit(kind):
    model = GaussianMixture(2, covariance_type=kind, tol=1e-9, random_state=0)
    first, second = (
        model.fit(X).predict_proba(X).max(axis=1)
        for X in (PENGUINS, PENGUINS * [1e-3, 1])
    )
    assert np.allclose(first, second, atol=0.01) == (kind != "spherical")


def test_local_maximum_is_stable_under_perturbation():
    means_init = [[190, 40], [215, 45], [230, 55]]
    assert str(means_init) in (ROOT / "notebooks/08_mixtures.ipynb").read_text("utf-8")
    local = GaussianMixture(3, means_init=means_init, tol=1e-10).fit(PENGUINS)
    best = GaussianMixture(3, random_state=0).fit(PENGUINS)
    assert local.converged_
    assert local.score(PENGUINS) < best.score(PENGUINS) - 0.05
    assert local.weights_.min() * len(PENGUINS) > 10  # no component has collapsed

    # From a saddle point or a plateau, a perturbed run would reach a higher likelihood.
    rng = np.random.default_rng(0)
    for _ in range(5):
        weights = local.weights_ * rng.uniform(0.95, 1.05, 3)
        reference = sklearn_mixture.GaussianMixture(
            3,
            weights_init=weights / weights.sum(),
            means_init=local.means_ + rng.normal(0, 0.1, (3, 2)),
            precisions_init=local.precisions_ * rng.uniform(0.95, 1.05, (3, 1, 1)),
            tol=1e-12,
            max_iter=2000,
            random_state=0,
        ).fit(PENGUINS)
        assert reference.converged_
        assert_allclose(reference.means_, local.means_, atol=0.01)
        assert_allclose(reference.score(PENGUINS), local.score(PENGUINS), atol=1e-6)


@pytest.mark.parametrize(
    ("tol", "expected_n_iter", "expected_ari"), [(1e-4, 16, 0), (1e-6, 143, 1)]
)
def test_smaller_tol_leaves_the_plateau(tol, expected_n_iter, expected_ari):
    X, labels = datasets.stripes()
    model = GaussianMixture(2, init_params="kmeans", tol=tol, random_state=0).fit(X)
    assert model.n_iter_ == expected_n_iter
    assert_allclose(adjusted_rand_score(labels, model.labels_), expected_ari, atol=0.01)


def test_only_tutorlibs_defaults_find_the_stripes(lesson):
    scores = lesson("08_mixtures").output("plateau-sklearn").split()
    assert_allclose(np.array(scores, dtype=float), [1, 0], atol=0.01)


def test_kmeans_splits_the_widest_cluster_and_em_does_not():
    X, labels = datasets.unequal_blobs()
    widest = max(range(3), key=lambda label: X[labels == label].var(axis=0).sum())
    kmeans_share, em_share = (
        np.bincount(estimator(3, random_state=0).fit_predict(X)[labels == widest]).max()
        / np.count_nonzero(labels == widest)
        for estimator in (KMeans, GaussianMixture)
    )
    assert kmeans_share < 0.9 < em_share


def test_bic_prefers_several_components_per_moon():
    X = datasets.moons()[0]
    bics = [GaussianMixture(k, random_state=0).fit(X).bic(X) for k in (2, 3, 4, 6)]
    assert bics[-1] == min(bics)


def test_constants():
    assert round(estimate_regularization(PENGUINS)[0], 4) == 0.0001
    assert QUESTIONS["parameters"]["answer"] == count_parameters(3, 2, "full")
    assert count_parameters(1, 100, "full") - 100 == 5050
    assert round(chi2(2).cdf(2**2), 2) == 0.86
