import json
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn import cluster
from sklearn.datasets import load_iris

from tutorlib import BisectingKMeans, KMedians, KMedoids, MiniBatchKMeans
from tutorlib.datasets import blobs

R_RESULTS = json.loads(Path(__file__).with_name("pam_in_r.json").read_bytes())["data"]


def make_column(*values):
    return np.array(values)[:, None]


def test_median_and_medoid_are_robust_to_an_outlier_and_differ_in_the_plane():
    line, plane = make_column(1, 2, 3, 4, 100), [[0, 0], [4, 1], [1, 5]]
    for method, center in [(KMedians, [1, 1]), (KMedoids, [4, 1])]:
        model = method(1).fit(line)
        assert (model.cluster_centers_.tolist(), model.inertia_) == ([[3]], 101)
        assert method(1).fit(plane).cluster_centers_.tolist() == [center]


@pytest.mark.parametrize("seed", range(5))
def test_kmedians_ends_at_medians_with_nearest_manhattan_labels(seed):
    X = np.random.default_rng(seed).standard_cauchy((200, 3))
    model = KMedians(4, random_state=seed).fit(X)
    distances = cdist(X, model.cluster_centers_, "cityblock")
    assert model.labels_.tolist() == distances.argmin(axis=1).tolist()
    assert model.inertia_ == pytest.approx(distances.min(axis=1).sum())
    np.testing.assert_array_equal(model.transform(X), distances)
    for j, center in enumerate(model.cluster_centers_):
        np.testing.assert_array_equal(center, np.median(X[model.labels_ == j], axis=0))


@pytest.mark.parametrize("name", R_RESULTS)
def test_pam_agrees_with_r(name):
    X = R_RESULTS[name].get("X", load_iris().data)
    for run in R_RESULTS[name]["runs"]:
        steps = list(KMedoids(run["k"], metric=run["metric"]).steps(X))
        assert steps[-1].cost == pytest.approx(run["cost"])
        if "medoids" in run:
            assert sorted(steps[-1].medoids) == run["medoids"]
        if "build_cost" in run:
            assert steps[run["k"] - 1].cost == pytest.approx(run["build_cost"])


@pytest.mark.parametrize("metric", ["euclidean", "cosine", "hamming", "mahalanobis"])
@pytest.mark.parametrize("k", [1, 4])
def test_each_swap_is_the_best_and_none_is_left(metric, k):
    X = np.random.default_rng(k).integers(1, 6, (30, 3))
    model = KMedoids(k, metric=metric, init="random", random_state=0)
    VI = {"VI": np.linalg.inv(np.cov(X.T))} if metric == "mahalanobis" else {}
    D, steps = cdist(X, X, metric, **VI), list(model.steps(X))
    for before, after in zip(steps, [*steps[1:], steps[-1]]):
        swaps = product(before.medoids, range(30))
        best = min(
            D[:, list({*before.medoids} - {m} | {p})].min(1).sum() for m, p in swaps
        )
        assert D[:, after.medoids].min(axis=1).sum() == pytest.approx(best)
    model.fit(X)
    np.testing.assert_allclose(model.transform(X[:4]), model.transform(X)[:4])


def test_pam_escapes_where_alternating_updates_stall():
    X = make_column(0, 1, 2, 10, 11, 12, 30, 31, 32)
    model = KMedoids(3, init=[0, 2, 5]).fit(X)
    assert (sorted(model.medoid_indices_), model.inertia_) == ([1, 4, 7], 6)
    assert KMedoids(3, init=[0, 2, 5], max_iter=0).fit(X).inertia_ == 61


def test_precomputed_distances_give_the_same_medoids_and_predictions():
    X, _labels = blobs(60)
    from_points, from_matrix = (
        KMedoids(3).fit(X),
        KMedoids(3, metric="precomputed").fit(cdist(X, X)),
    )
    assert from_matrix.medoid_indices_.tolist() == from_points.medoid_indices_.tolist()
    assert (
        from_matrix.predict(cdist(X[:9] + 2, X)).tolist()
        == from_points.predict(X[:9] + 2).tolist()
    )


def test_kmedoids_refuses_too_many_points_and_names_a_method_that_scales():
    with pytest.raises(ValueError, match="15,000.*KMedians"):
        KMedoids(2).fit(np.zeros((15_001, 1)))


@pytest.mark.parametrize(
    "strategy, sse", [("biggest_inertia", 5), ("largest_cluster", 201)]
)
def test_each_bisecting_strategy(strategy, sse):
    model = BisectingKMeans(3, bisecting_strategy=strategy, n_init=5, random_state=0)
    assert model.fit(make_column(0, 1, 2, 3, 100, 120)).inertia_ == sse


def test_a_split_is_never_undone():
    model = BisectingKMeans(3, n_init=20, random_state=0).fit(
        make_column(0, 1, 4, 6, 9, 10)
    )
    assert model.inertia_ == pytest.approx(55 / 6)


def test_the_largest_cluster_is_skipped_if_its_points_coincide():
    model = BisectingKMeans(3, bisecting_strategy="largest_cluster", random_state=0)
    assert len(set(model.fit_predict(make_column(*[0.1] * 7, 50, 51)))) == 3


@pytest.mark.parametrize("method", [BisectingKMeans, MiniBatchKMeans])
@pytest.mark.parametrize("spread", [0.6, 3])
def test_sse_is_as_good_as_scikit_learns_over_many_seeds(method, spread):
    X = blobs(3000, 8)[0] + np.random.default_rng(1).normal(0, spread, (3000, 2))
    actual, reference = (
        np.mean([estimator(8, random_state=seed).fit(X).inertia_ for seed in range(20)])
        for estimator in (method, getattr(cluster, method.__name__))
    )
    assert actual < 1.02 * reference


def test_a_mini_batch_centre_is_the_mean_of_all_points_assigned_to_it():
    X, _labels = blobs()
    steps = list(MiniBatchKMeans(3, batch_size=10, random_state=0).steps(X))
    points = np.concatenate([X[step.batch] for step in steps])
    labels = np.concatenate([step.labels for step in steps])
    means = [points[labels == j].mean(axis=0) for j in range(3)]
    np.testing.assert_allclose(steps[-1].centers, means)
    assert steps[-1].counts.tolist() == np.bincount(labels).tolist()


def test_partial_fit_agrees_with_scikit_learn_even_on_batches_smaller_than_k():
    X, _labels = blobs(k=4)
    actual = MiniBatchKMeans(4, init=X[:4])
    reference = cluster.MiniBatchKMeans(4, init=X[:4], reassignment_ratio=0)
    for batch in np.split(X, [50, 52, 200]):
        actual.partial_fit(batch)
        reference.partial_fit(batch)
        np.testing.assert_allclose(actual.cluster_centers_, reference.cluster_centers_)


def test_mini_batch_stops_by_each_criterion_and_reseeds_an_idle_center():
    X, _labels = blobs()
    options = {"batch_size": 100, "max_iter": 20, "max_no_improvement": None}
    capped = MiniBatchKMeans(2, init=[X[0], [1e3, 1e3]], random_state=0, **options).fit(
        X
    )
    assert (capped.n_steps_, capped.n_iter_, len(set(capped.labels_))) == (60, 20, 2)
    for criterion in ({"tol": 1e-3}, {"max_no_improvement": 3}):
        assert (
            MiniBatchKMeans(3, random_state=0, **options | criterion).fit(X).n_steps_
            < 40
        )


@pytest.mark.parametrize("k", [2, 3, 4])
def test_kmedians_defaults_do_not_lose_a_blob_to_an_outlier(k):
    for seed in range(15):
        outliers = np.random.default_rng(seed).uniform(-50, 50, (5, 2))
        X = np.vstack([blobs(40 * k, k, random_state=seed)[0], outliers])
        one_in_each_blob = KMedians(k, init=X[:k]).fit(X).inertia_
        assert KMedians(k, random_state=seed).fit(X).inertia_ < 1.01 * one_in_each_blob
