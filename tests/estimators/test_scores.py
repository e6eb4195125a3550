import tracemalloc

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.distance import cdist
from sklearn import metrics

import tutorlib
from tutorlib import silhouette_samples, silhouette_score
from tutorlib.datasets import blobs
from tutorlib.numerics import distance_sums

INTERNAL = ["silhouette_score", "calinski_harabasz_score", "davies_bouldin_score"]
EXTERNAL = ["adjusted_rand_score", "normalized_mutual_info_score"]


def make_noisy_labeling(n, k, features=3, seed=0):
    """Blobs with a third of their labels redrawn, and non-consecutive label values."""
    X, labels = blobs(n, k, features=features, random_state=seed)
    labels[::3] = np.random.default_rng(seed).integers(k, size=len(labels[::3]))
    return X, labels * 3 - 2


@pytest.mark.parametrize(
    "metric", ["euclidean", "manhattan", "cosine", "correlation", "sqeuclidean"]
)
@pytest.mark.parametrize(("n", "k"), [(7, 2), (257, 4), (600, 9)])
def test_silhouettes_agree_with_scikit_learn(metric, n, k):
    X, labels = make_noisy_labeling(n, k)
    expected = metrics.silhouette_samples(X, labels, metric=metric)
    assert_allclose(silhouette_samples(X, labels, metric=metric), expected, atol=1e-9)


@pytest.mark.parametrize("max_sums", [1, 2 * 256 * 400])
def test_many_clusters_are_scored_in_batches(monkeypatch, max_sums):
    monkeypatch.setattr(distance_sums, "MAX_PENDING_SUMS", max_sums)
    X, labels = (
        make_noisy_labeling(900, 4)[0],
        np.random.default_rng(0).integers(400, size=900),
    )
    expected = metrics.silhouette_samples(X, labels)
    assert_allclose(silhouette_samples(X, labels), expected, atol=1e-9)


def test_precomputed_distances_give_equal_scores_and_are_not_mutated():
    X, labels = make_noisy_labeling(300, 3)
    D = cdist(X, X)
    D.flags.writeable = False
    for options in {}, {"sample_size": 50, "random_state": 1}:
        actual = silhouette_score(D, labels, metric="precomputed", **options)
        assert actual == pytest.approx(silhouette_score(X, labels, **options))


def test_singleton_scores_zero():
    assert_allclose(silhouette_samples([[0], [1], [5]], [0, 0, 1]), [0.8, 0.75, 0])


def test_identical_points_score_zero():
    assert not silhouette_samples(np.ones((4, 2)), [0, 0, 1, 1]).any()


def test_silhouette_does_not_store_the_distance_matrix():
    X, labels = make_noisy_labeling(4000, 5)
    tracemalloc.start()
    silhouette_score(X, labels)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * 4000**2 / 20


def test_too_many_points_are_refused_unless_sampled():
    X, labels = blobs(100_001)
    with pytest.raises(ValueError, match="100,000 .* calinski_harabasz_score"):
        silhouette_score(X, labels)
    sampled = silhouette_score(X, labels, sample_size=1000, random_state=0)
    assert sampled == pytest.approx(silhouette_score(X[:999], labels[:999]), abs=0.02)


@pytest.mark.parametrize("name", INTERNAL)
@pytest.mark.parametrize("features", [1, 2, 30])
def test_scores_agree_with_scikit_learn_at_any_offset_and_scale(name, features):
    X, labels = make_noisy_labeling(120, 4, features)
    X = X.round(3) * 1000
    expected = pytest.approx(getattr(metrics, name)(X, labels))
    for moved in X, X + 1e11, X * 1e-120, X * 1e120:
        assert getattr(tutorlib, name)(moved, labels) == expected


def test_degenerate_clusterings_score_zero_or_infinity():
    labels = [0, 0, 1, 1]
    assert tutorlib.calinski_harabasz_score([[0], [0], [1], [1]], labels) == np.inf
    assert tutorlib.davies_bouldin_score([[0], [0], [1], [1]], labels) == 0
    assert tutorlib.calinski_harabasz_score([[-1], [1], [-2], [2]], labels) == 0
    assert tutorlib.davies_bouldin_score([[-1], [1], [-2], [2]], labels) == np.inf


@pytest.mark.parametrize("name", EXTERNAL)
def test_agreement_scores_agree_with_scikit_learn(name):
    rng = np.random.default_rng(0)
    cases = [rng.integers(-1, k, (2, n)) for n in (1, 2, 5, 60) for k in (0, 1, 3, 40)]
    cases += [([0, 1, 2], [0, 0, 0]), ([0, 1, 2], [2, 1, 0])]
    cases += [(np.arange(200_000) % 2, np.arange(200_000) % 4)]  # products pass 2**63
    for truth, predicted in cases:
        expected = pytest.approx(getattr(metrics, name)(truth, predicted), abs=1e-12)
        assert getattr(tutorlib, name)(truth, predicted) == expected


@pytest.mark.parametrize("method", ["geometric", "min", "max"])
def test_other_averages_of_entropy(method):
    pair = [0, 0, 1, 1, 1, 2], [0, 0, 0, 1, 1, 1]
    expected = metrics.normalized_mutual_info_score(*pair, average_method=method)
    actual = tutorlib.normalized_mutual_info_score(*pair, average_method=method)
    assert actual == pytest.approx(expected)


@pytest.mark.parametrize("name", EXTERNAL)
def test_scores_are_invariant_to_label_names(name):
    words = ["b", "a", "b", "c", "a", "a"]
    for truth in words, pd.Series(words), pd.Categorical(words), pd.DataFrame(words):
        assert getattr(tutorlib, name)(truth, [5.0, -1, 5, 0, -1, -1]) == 1


@pytest.mark.parametrize("name", INTERNAL)
@pytest.mark.parametrize(
    ("labels", "message"),
    [
        ([0, 0, 0], "at least 2"),
        ([0, 0, -1], "Excluding noise.* 1 cluster"),
        ([-1, -1, -1], "Excluding noise.* 0 cluster"),
        ([0, 1, 2], "fewer clusters than points"),
        ([0, 1], "3 rows, but there are 2 labels"),
        (["a", np.nan, "a"], "missing value in row 1"),
        ([[0, 1]] * 3, "one label per point"),
    ],
)
def test_labels_that_cannot_be_scored_are_refused(name, labels, message):
    with pytest.raises(ValueError, match=message):
        getattr(tutorlib, name)([[0], [1], [5]], labels)


def test_labellings_of_different_lengths_are_refused():
    with pytest.raises(ValueError, match="drop the same rows"):
        tutorlib.adjusted_rand_score([0, 1, 1], [0, 1])


@pytest.mark.parametrize(
    "labels",
    [[0, 0, 1, 1, -1, -1], [5.0, 5, -3, -3, -1, -1], ["a", "a", "b", "b", -1, -1]],
)
def test_noise_is_in_no_cluster(labels):
    X = np.array([[0], [1], [10], [11], [-50], [60]])
    expected = [*metrics.silhouette_samples(X[:4], [0, 0, 1, 1]), 0, 0]
    assert_allclose(silhouette_samples(X, labels), expected)
    assert_allclose(
        silhouette_samples(cdist(X, X), labels, metric="precomputed"), expected
    )
    assert silhouette_score(X, labels) == pytest.approx(0.60, abs=0.005)
    assert silhouette_score(X, labels, sample_size=6) == pytest.approx(0.60, abs=0.005)
    assert tutorlib.davies_bouldin_score(X, labels) == pytest.approx(0.1)
    assert tutorlib.calinski_harabasz_score(X, labels) == pytest.approx(200)


def test_noise_label_survives_conversion_to_text():
    X, labels = [[0], [1], [10], [11], [5], [60]], np.array([0, 0, 1, 1, -1, -1])
    expected = tutorlib.silhouette_score(X, labels)
    assert tutorlib.silhouette_score(X, labels.astype(str)) == expected
