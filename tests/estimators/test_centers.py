"""What holds for all five estimators that have centres."""

from copy import deepcopy

import numpy as np
import pandas as pd
import pytest
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import adjusted_rand_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from tutorlib import BisectingKMeans, KMeans, KMedians, KMedoids, MiniBatchKMeans
from tutorlib.datasets import blobs

METHODS = [KMeans, KMedians, KMedoids, BisectingKMeans, MiniBatchKMeans]
each_method = pytest.mark.parametrize("method", METHODS)


@each_method
@pytest.mark.filterwarnings("ignore")
def test_scikit_learns_contract(method):
    check_estimator(method())


@each_method
def test_in_a_pipeline_with_a_data_frame(method):
    X, labels = blobs()
    pipeline = make_pipeline(StandardScaler(), method(3, random_state=0))
    table = pd.DataFrame(X, columns=["a", "b"])
    assert adjusted_rand_score(labels, pipeline.fit_predict(table)) == 1
    assert pipeline.set_output(transform="pandas").transform(table).shape == (300, 3)


@pytest.mark.parametrize(
    "model",
    [method(6) for method in METHODS]
    + [KMeans(6, n_init=4), KMeans(6, algorithm="hamerly")]
    + [KMedians(6, init="random"), KMedoids(6, init="random")],
    ids=repr,
)
def test_steps_match_the_fit_and_are_never_mutated(model):
    X = np.random.default_rng(0).random((200, 2))
    X.flags.writeable = False
    steps = [(s, deepcopy(s)) for s in model.set_params(random_state=1).steps(X)]
    for step, as_yielded in steps:
        np.testing.assert_equal(vars(step), vars(as_yielded))
    centers = X[step.medoids] if isinstance(model, KMedoids) else step.centers
    np.testing.assert_array_equal(model.fit(X).cluster_centers_, centers)
    assert model.predict(X).tolist() == model.labels_.tolist()
    assert model.score(X) == pytest.approx(-model.inertia_)


@each_method
@pytest.mark.parametrize("scale, shift", [(1, 1e10), (1e140, 0), (1e-140, 0)])
def test_position_scale_and_constant_columns_do_not_matter(method, scale, shift):
    X, model = blobs(200, 4)[0], method(4, random_state=0)
    moved = np.column_stack([X, np.ones(200)]) * scale + shift
    assert adjusted_rand_score(model.fit_predict(X), model.fit_predict(moved)) == 1


@each_method
def test_a_huge_outlier_gets_its_own_cluster_and_affects_no_other(method):
    X, labels = blobs(200)
    predicted = method(4, random_state=0).fit_predict(np.vstack([X, [[1e14, 0]]]))
    assert adjusted_rand_score([*labels, 3], predicted) == 1


@each_method
@pytest.mark.parametrize("n", [1, 7])
def test_as_many_clusters_as_points(method, n):
    model = method(n, random_state=0).fit(np.arange(n)[:, None] ** 2)
    assert (sorted(model.labels_), model.inertia_) == (list(range(n)), 0)


@pytest.mark.parametrize("method", [KMeans, KMedians, BisectingKMeans, MiniBatchKMeans])
@pytest.mark.parametrize("repeats", [3, 10_000])
def test_fewer_distinct_points_than_clusters(method, repeats):
    X = np.tile([[0.1, 0.7], [0.3, 1.1]], (repeats, 1))
    with pytest.warns(ConvergenceWarning, match="Only 2 of the 5 clusters") as caught:
        model = method(5, random_state=0).fit(X)
    assert caught[0].filename == __file__
    assert model.inertia_ == pytest.approx(0, abs=1e-20)
    assert np.isfinite(model.cluster_centers_).all()


def test_coinciding_medoids_each_keep_a_point():
    model = KMedoids(3).fit([[1], [1], [1], [2]])
    assert (len(set(model.labels_)), model.inertia_) == (3, 0)


@pytest.mark.parametrize(
    "model, message",
    [
        *[(method(9), "8 or fewer clusters") for method in METHODS],
        *[(method(2, init="best"), "Choose from") for method in METHODS],
        *[(method(2, max_iter=1.5), "max_iter must be") for method in METHODS],
        (KMeans(2, init=[[0, 0]]), r"shape \(1, 2\)"),
        (KMeans(2, init=[[0], [1]]), "one column for each feature"),
        (KMeans(2, init=[[0, np.nan], [1, 1]]), "init must be"),
        (KMeans(2, init=None), "init must be"),
        (KMeans(2, n_init=0), "n_init must be"),
        (KMeans(2, n_local_trials=0), "n_local_trials must be"),
        (KMeans(2, trial_sample_size=0), "trial_sample_size must be"),
        (KMeans(2, trial_sample_size="all"), "'auto'"),
        (KMeans(2, algorithm="elkan"), "'hamerly'"),
        (BisectingKMeans(2, algorithm="elkan"), "'hamerly'"),
        (KMeans(2, tol=-1), "tol must be"),
        (KMeans(2, min_mse="low"), "min_mse must be"),
        (KMedoids(2, init=[1, 1]), "2 distinct row indices"),
        (KMedoids(2, init=[0, 8]), "from 0 to 7"),
        (BisectingKMeans(2, bisecting_strategy="size"), "largest_cluster"),
        (MiniBatchKMeans(2, batch_size=0), "batch_size must be"),
        (MiniBatchKMeans(2, init_size=1), "init_size must be"),
    ],
    ids=repr,
)
def test_a_bad_parameter_is_named_before_the_first_step(model, message):
    with pytest.raises(ValueError, match=message):
        model.steps(np.arange(16).reshape(8, 2))
