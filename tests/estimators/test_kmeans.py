import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn import cluster

from tutorlib import KMeans
from tutorlib.algorithms.kmeans import Assigned, Moved
from tutorlib.algorithms.seeding import kmeans_plusplus
from tutorlib.datasets import blobs


def make_column(*values):
    return np.array(values)[:, None]


@pytest.mark.parametrize("tol", [0, 1e-4, 1e-2])
@pytest.mark.parametrize("n, features", [(200, 1), (300, 2), (2000, 30), (20_000, 2)])
def test_agrees_with_scikit_learn_from_the_same_initial_centers(n, features, tol):
    X = np.random.default_rng(n).normal(size=(n, features))
    model = KMeans(7, init=X[:7], tol=tol).fit(X)
    reference = cluster.KMeans(7, init=X[:7], tol=tol).fit(X)
    assert model.labels_.tolist() == reference.labels_.tolist()
    assert model.n_iter_ == reference.n_iter_
    assert model.inertia_ == pytest.approx(reference.inertia_, rel=1e-10)
    np.testing.assert_allclose(
        model.cluster_centers_, reference.cluster_centers_, atol=1e-10
    )
    np.testing.assert_allclose(
        model.transform(X + 1), reference.transform(X + 1), atol=1e-6
    )
    assert model.predict(X + 1).tolist() == reference.predict(X + 1).tolist()
    assert model.score(X + 1) == pytest.approx(reference.score(X + 1))


def test_defaults_find_fifteen_blobs_at_least_as_often_as_scikit_learn():
    success_counts = {KMeans: 0, cluster.KMeans: 0}
    for seed in range(40):
        X, labels = blobs(900, 15, random_state=seed)
        means = [X[labels == j].mean(axis=0) for j in range(15)]
        for method in success_counts:
            centers = method(15, random_state=seed).fit(X).cluster_centers_
            success_counts[method] += (
                len(set(cdist(centers, means).argmin(axis=1))) == 15
            )
    assert success_counts[KMeans] >= max(success_counts[cluster.KMeans], 37)


@pytest.mark.parametrize(
    "criterion, reason",
    [
        ({"tol": 0}, "still"),
        ({"tol": 0.01}, "small_shift"),
        ({"min_mse": 0.04}, "small_error"),
        ({"max_iter": 2}, "max_iter"),
    ],
)
def test_each_stopping_criterion(criterion, reason):
    X = np.random.default_rng(0).random((500, 2))
    *steps, last = KMeans(5, init=X[:5], **criterion).steps(X)
    assert last.reason == reason
    assert [type(step) for step in steps] == [
        Assigned,
        *[Moved, Assigned] * last.n_iter,
    ]
    errors = [step.sse for step in steps[::2]]
    assert errors == sorted(errors, reverse=True)


def test_labels_belong_to_the_last_centres_when_stopped_early():
    model = KMeans(2, init=make_column(0, 2), max_iter=1).fit(make_column(0, 2, 3, 10))
    assert model.cluster_centers_.tolist() == [[0], [5]]
    assert (model.labels_.tolist(), model.inertia_) == ([0, 0, 1, 1], 33)


def test_an_emptied_cluster_takes_the_farthest_point():
    model = KMeans(3, init=make_column(0, 1, 20)).fit(make_column(0, 1, 10, 11, 12, 20))
    assert model.cluster_centers_.tolist() == [[0.5], [20], [11]]
    assert model.inertia_ == 2.5


@pytest.mark.parametrize("seed", range(30))
def test_no_cluster_stays_empty_from_any_initialization(seed):
    rng = np.random.default_rng(seed)
    X = make_column(0, 0, 0, 1, 1, 2, 5, 5, 9, 40)
    model = KMeans(6, init=rng.integers(-50, 50, (6, 1)), tol=0).fit(X)
    assert (len(set(model.labels_)), model.inertia_) == (6, 0)


def test_integers_neither_truncate_nor_overflow():
    model = KMeans(2, init=make_column(0, 10)).fit(make_column(0, 1, 10, 13))
    assert (model.cluster_centers_.tolist(), model.inertia_) == ([[0.5], [11.5]], 5)
    pixels = np.array([[10] * 3, [26] * 3, [250] * 3], dtype=np.uint8)
    assert KMeans(2, random_state=0).fit(pixels).inertia_ == 384


@pytest.mark.parametrize("n", [400, 30_000])
def test_a_huge_outlier_does_not_stop_the_others_early(n):
    X = np.random.default_rng(0).random((n, 2))
    alone = KMeans(4, init=X[:4], tol=0).fit(X)
    outlier = [[1e12, 0]]
    model = KMeans(5, init=np.vstack([X[:4], outlier])).fit(np.vstack([X, outlier]))
    assert model.inertia_ == pytest.approx(alone.inertia_, rel=5e-3)


def test_restarts_differ_and_the_best_is_kept():
    corners = [[0, 0], [0, 1], [4, 0], [4, 1]]

    def collect_sse(n_init):
        models = (
            KMeans(2, init="random", n_init=n_init, random_state=s) for s in range(20)
        )
        return {model.fit(corners).inertia_ for model in models}

    assert collect_sse(1) == {1, 16}
    assert collect_sse("auto") == {1}


def test_init_may_be_a_callable_as_in_scikit_learn():
    def init(X, k, random_state):
        return cluster.kmeans_plusplus(X, k, random_state=random_state)[0]

    X, _labels = blobs()
    best = KMeans(3, random_state=0).fit(X).inertia_
    assert KMeans(3, init=init, random_state=0).fit(X).inertia_ == pytest.approx(best)


@pytest.mark.parametrize("seed", range(5))
def test_restarts_keep_the_same_run_with_either_algorithm(seed):
    X, _labels = blobs(400, 4)
    lloyd, hamerly = (
        KMeans(4, n_init=8, algorithm=algorithm, random_state=seed).fit(X)
        for algorithm in ("lloyd", "hamerly")
    )
    assert hamerly.labels_.tolist() == lloyd.labels_.tolist()


def test_trial_sample_size_selects_exact_or_estimated_seeding():
    X = np.random.default_rng(0).random((2000, 2))

    def draw_seeds(trial_sample_size):
        model = KMeans(6, trial_sample_size=trial_sample_size, random_state=0)
        return list(model.steps(X))[5].seeds.tolist()

    *_, exact = kmeans_plusplus(X, 6, np.random.default_rng(0), trials=9)
    assert draw_seeds(None) == exact.seeds.tolist()
    assert draw_seeds("auto") == draw_seeds(400) != draw_seeds(None)


@pytest.mark.parametrize("algorithm", ["lloyd", "hamerly"])
def test_one_cluster_for_each_distinct_row_has_an_sse_of_exactly_zero(algorithm):
    X = make_column(0.1, 0.7, 1.3).repeat(3, axis=0)
    model = KMeans(3, tol=0, algorithm=algorithm, random_state=0).fit(X)
    assert (model.inertia_, model.n_iter_) == (0, 1)
