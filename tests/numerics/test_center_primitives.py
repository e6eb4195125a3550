"""The primitives of K-Means match their definitions on every code path."""

import threading

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from threadpoolctl import threadpool_limits

from tests.algorithms.test_hamerly import TRANSFORMS
from tutorlib.algorithms.centers import cluster_means, nearest_center
from tutorlib.numerics import chunking
from tutorlib.numerics.center_distances import center_distances, nearest_with_margin
from tutorlib.numerics.cluster_sums import RunningSums, cluster_sse, mean_and_sse

each_transform = pytest.mark.parametrize(
    "transform", TRANSFORMS.values(), ids=TRANSFORMS
)


@pytest.mark.parametrize("k", [1, 2, 40, 300])
@pytest.mark.parametrize("n_features", [2, 30])
def test_assignment_and_update_match_their_definitions_with_ties(k, n_features):
    X = np.random.default_rng(k).integers(3, size=(2000, n_features)).astype(float)
    distances = cdist(X, X[:k], "sqeuclidean")
    labels, errors = nearest_center(X, X[:k])
    assert labels.tolist() == distances.argmin(axis=1).tolist()
    assert errors.tolist() == distances.min(axis=1).tolist()
    means = [X[labels == j].mean(axis=0) if j in labels else X[j] for j in range(k)]
    np.testing.assert_array_equal(cluster_means(X, labels, X[:k]), means)


@each_transform
def test_the_matrix_product_agrees_with_cdist(transform):
    X = transform(np.random.default_rng(0).normal(size=(700, 40))) / 3
    actual, expected = center_distances(X[-9:], X), cdist(X[-9:], X, "sqeuclidean")
    np.testing.assert_allclose(actual, expected, rtol=1e-9)
    assert actual.argmin(axis=0).tolist() == expected.argmin(axis=0).tolist()


@each_transform
@pytest.mark.parametrize("k, n_features", [(1, 3), (2, 3), (7, 30), (300, 3)])
def test_margins_are_tight_lower_bounds(transform, k, n_features):
    X = transform(np.random.default_rng(k).normal(size=(1400, n_features)))
    indices = np.arange(0, len(X), 2)
    labels, margins = nearest_with_margin(X, indices, X[-k:])
    distances = cdist(X[indices], X[-k:], "sqeuclidean")
    assert labels.tolist() == distances.argmin(axis=1).tolist()
    padded = np.c_[distances, np.full(len(indices), np.inf)]
    nearest, second = np.sqrt(np.sort(padded)[:, :2].T)
    assert (margins <= second - nearest).all()
    assert (margins >= 0.999999 * second - nearest).all()


def test_running_sums_stay_accurate_when_an_outlier_changes_cluster():
    X = np.append(np.random.default_rng(0).random(99), 1e14)[:, None]
    sums, centers = RunningSums(X, 2), np.zeros((2, 1))
    sums.compute_means(np.zeros(100, dtype=np.intp), centers)
    means = sums.compute_means((np.arange(100) == 99).astype(np.intp), centers)
    np.testing.assert_allclose(means.ravel(), [X[:99].mean(), 1e14])


@each_transform
def test_mean_and_sse_match_their_definitions(transform):
    X = transform(np.random.default_rng(0).normal(size=(300, 3)))
    mean, sse = mean_and_sse(X)
    np.testing.assert_allclose(mean, X.mean(axis=0))
    assert sse == pytest.approx(len(X) * X.var(axis=0).sum(), rel=1e-9, abs=0)


def test_identical_points_have_an_sse_of_exactly_zero():
    X, labels = np.array([[0.1]] * 3 + [[1.0], [2.0]]), np.array([0, 0, 0, 1, 1])
    centers = np.array([X[:3].mean(axis=0), [1.5]])
    assert cluster_sse(X, labels, centers).tolist() == [0, 0.5]
    assert mean_and_sse(X[:3])[1] == 0


@pytest.mark.parametrize("thread_limit", [1, 3])
def test_map_blocks_keeps_the_order_and_obeys_the_thread_limit(thread_limit):
    def describe_block(block):
        return block.start, threading.get_ident()

    with threadpool_limits(thread_limit):
        results = chunking.map_blocks(describe_block, 200, chunking.BLOCK // 20)
    starts, thread_ids = zip(*results)
    assert starts == tuple(range(0, 200, 20))
    assert min(thread_limit, 2) <= len(set(thread_ids)) <= thread_limit


def test_map_blocks_raises_the_error_of_a_worker_thread():
    with threadpool_limits(2), pytest.raises(ZeroDivisionError):
        chunking.map_blocks(lambda block: 1 / (block.start - 16), 200, chunking.BLOCK)
