"""Hamerly's algorithm yields the steps of Lloyd's, on ill-conditioned data too."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from tutorlib.algorithms.hamerly import hamerly
from tutorlib.algorithms.kmeans import Assigned, lloyd
from tutorlib.numerics import chunking

TRANSFORMS = {
    "identity": lambda X: X,
    "offset": lambda X: X + 1e9,
    "huge": lambda X: X * 1e140,
    "tiny": lambda X: X * 1e-140,
    "outlier": lambda X: np.vstack([X, X[:1] * 1e12]),
    "two_outliers": lambda X: np.vstack([X, X[:2] * 1e60]),
    "distant_halves": lambda X: X + 1e8 * (np.arange(len(X)) % 2)[:, None],
    "unequal_scales": lambda X: X * np.logspace(0, -12, X.shape[1]),
    "integers": np.round,
    "mostly_zero": lambda X: X * (np.arange(len(X)) % 10 == 0)[:, None],
}


def assert_same_steps(X, centers, max_iter=300, tol=0, min_mse=0, rtol=1e-12):
    arguments = X, centers, max_iter, tol, min_mse
    # Lists, so that a step that is mutated after it was yielded fails too.
    actual_steps, expected_steps = list(hamerly(*arguments)), list(lloyd(*arguments))
    for actual, expected in zip(actual_steps, expected_steps, strict=True):
        assert type(actual) is type(expected)
        assert actual.labels.tolist() == expected.labels.tolist()
        np.testing.assert_allclose(actual.centers, expected.centers, rtol=rtol)
        if isinstance(actual, Assigned):
            assert actual.sse == pytest.approx(expected.sse, rel=1e-9)
    assert (actual.n_iter, actual.reason) == (expected.n_iter, expected.reason)


@pytest.mark.parametrize("n_features", [1, 3, 30])
@pytest.mark.parametrize("transform", TRANSFORMS.values(), ids=TRANSFORMS)
def test_every_step_matches_its_definition(transform, n_features):
    X = transform(np.random.default_rng(n_features).normal(size=(1500, n_features)))
    *steps, _stopped = hamerly(X, X[:6], 8, 0, 0)
    for step in steps:
        if isinstance(step, Assigned):
            distances = cdist(X, step.centers, "sqeuclidean")
            assert step.labels.tolist() == distances.argmin(axis=1).tolist()
            expected_sse = distances.min(axis=1).sum()
            assert step.sse == pytest.approx(expected_sse, rel=1e-9, abs=0)
            continue
        for cluster in np.unique(step.labels):
            points = X[step.labels == cluster]
            mean = points[0] + (points - points[0]).mean(axis=0)
            tolerance = 1e-9 * np.ptp(points, axis=0).max() + 1e-13 * abs(mean).max()
            assert abs(step.centers[cluster] - mean).max() <= tolerance


@pytest.mark.parametrize("criterion", [{}, {"tol": 1e-3}, {"min_mse": 0.05}])
@pytest.mark.parametrize("seed", range(3))
def test_steps_equal_lloyds_with_an_empty_cluster(seed, criterion, monkeypatch):
    monkeypatch.setattr(chunking, "BLOCK", 2**11)
    X = np.random.default_rng(seed).random((1200, 2))
    assert_same_steps(X, np.vstack([X[:4], [[50, 50]]]), **criterion)


def test_steps_equal_lloyds_exactly_on_integers_with_ties():
    rng = np.random.default_rng(0)
    for _case in range(300):
        n, k, n_features = rng.integers(6, 60), rng.integers(1, 7), rng.integers(1, 3)
        X = rng.integers(9, size=(n, n_features)).astype(float)
        assert_same_steps(
            X, rng.integers(-3, 12, (k, n_features)).astype(float), rtol=0
        )


@pytest.mark.parametrize("seed", range(20))
def test_fewer_distinct_rows_than_clusters_converge(seed):
    rng = np.random.default_rng(seed)
    X = rng.random((3, 2)).repeat(rng.integers(3, 30, 3), axis=0)
    centers = rng.random((5, 2))
    for algorithm in lloyd, hamerly:
        *_, last = algorithm(X, centers, 50, 0, 0)
        assert (last.reason, last.sse) == ("still", 0)
