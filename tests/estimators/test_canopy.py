import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from tutorlib import Canopy, KMeans, adjusted_rand_score, datasets, pairwise_distances
from tutorlib.algorithms.canopy import Covered, Dropped, Unlisted
from tutorlib.estimators import canopy


def assert_canopies(model, D):
    """Assert the invariants of Canopy on the distances `D`, for any order of centres."""
    centers = model.center_indices_
    for center, members in zip(centers, model.canopies_, strict=True):
        assert members.tolist() == np.flatnonzero(D[center] <= model.t1_).tolist()
    assert (D[centers].min(axis=0) <= model.t2_).all()
    center_distances = D[np.ix_(centers, centers)][np.triu_indices(len(centers), 1)]
    assert (center_distances > model.t2_).all()
    assert model.labels_.tolist() == D[centers].argmin(axis=0).tolist()


@pytest.mark.parametrize("metric", ["euclidean", "cityblock", "cosine", "canberra"])
@pytest.mark.parametrize("d", [2, 3, 12])
def test_canopies_satisfy_the_invariants(metric, d):
    X = datasets.blobs(1000, 6, features=d, random_state=d)[0]
    D = cdist(X, X, metric)
    t2, t1 = np.quantile(D, [0.02, 0.1]) * 1.000001
    assert_canopies(Canopy(t1, t2, metric=metric, random_state=0).fit(X), D)
    assert_canopies(Canopy(t1, t2, metric="precomputed", random_state=1).fit(D), D)


@pytest.mark.parametrize("t1, t2", [(5, 3), (5, 5), (2, 0)])
@pytest.mark.parametrize(
    "shift, scale", [(0, 1), (2**45, 1), (0, 2.0**480), (0, 2.0**-480)]
)
def test_ties_and_duplicates_at_any_offset_and_scale(t1, t2, shift, scale):
    X = np.random.default_rng(0).integers(0, 25, (900, 2), np.uint8)
    points = X if (shift, scale) == (0, 1) else X * float(scale) + shift
    model = Canopy(t1 * scale, t2 * scale, random_state=0).fit(points)
    assert_canopies(model, cdist(X, X) * scale)


def test_great_circle_on_cities():
    coordinates = datasets.cities("CN")[["latitude", "longitude"]][:900]
    model = Canopy(400, 250, metric="great_circle", shuffle=False).fit(coordinates)
    assert_canopies(model, pairwise_distances(coordinates, metric="great_circle"))
    assert model.center_indices_[0] == 0


def test_a_point_between_t2_and_t1_becomes_a_center_so_the_run_terminates():
    model = Canopy(3, 1, shuffle=False).fit([[0], [2]])
    assert [members.tolist() for members in model.canopies_] == [[0, 1], [0, 1]]
    assert model.labels_.tolist() == [0, 1]


def test_min_size_drops_small_canopies():
    model, X = Canopy(3, 1, min_size=2, shuffle=False), np.c_[[0, 1, 3, 20]]
    steps = list(model.steps(X))
    assert [type(step) for step in steps] == [Covered, Unlisted] * 3 + [Dropped]
    assert [step.points.tolist() for step in steps[1:6:2]] == [[0, 1], [2], [3]]
    assert model.fit(X).center_indices_.tolist() == [0, 2]
    assert model.labels_.tolist() == [0, 0, 1, -1]
    model.set_params(min_size=9).fit(X)
    assert model.canopies_ == [] and model.labels_.tolist() == [-1] * 4


def test_features_and_a_callable_metric_define_the_distance():
    X = datasets.blobs(200, features=4)[0]
    for options in {"features": [2]}, {"metric": lambda u, v: abs(u[2] - v[2])}:
        model = Canopy(2, 1, random_state=0, **options).fit(X)
        assert_canopies(model, cdist(X[:, [2]], X[:, [2]]))
        assert (model.cluster_centers_ == X[model.center_indices_]).all()


def test_centers_initialize_kmeans_after_outliers_are_dropped():
    X, truth = datasets.blobs(600, 6, spread=0.25)
    model = Canopy(2.5, 2, min_size=5, random_state=0).fit(np.vstack([X, [[50, 50]]]))
    kmeans = KMeans(len(model.canopies_), init=model.cluster_centers_).fit(X)
    assert adjusted_rand_score(truth, kmeans.labels_) == 1


def test_random_state_determines_the_order():
    X = datasets.uniform()[0]
    a, b, c = (
        Canopy(0.3, 0.2, random_state=s).fit(X).center_indices_ for s in (1, 1, 2)
    )
    assert a.tolist() == b.tolist() != c.tolist()
    steps = Canopy(0.3, 0.2, random_state=1).steps(X)
    assert [step.center for step in steps if isinstance(step, Covered)] == a.tolist()


def test_default_thresholds_follow_from_the_data_or_from_each_other():
    X = [[0], [3], [9]]
    for model in Canopy(), Canopy(t1=6), Canopy(t2=4):
        assert (model.fit(X).t1_, model.t2_) == pytest.approx((6, 4))
    assert Canopy().fit_predict([[1]]).tolist() == [0]
    assert Canopy().fit_predict(np.ones((5, 2))).tolist() == [0] * 5


def test_scikit_learn_estimator_checks_pass():
    check_estimator(Canopy(), on_skip=None)
    pipeline = make_pipeline(StandardScaler(), Canopy(9, 9))
    assert set(pipeline.fit_predict(datasets.blobs()[0])) == {0}


@pytest.mark.parametrize(
    "model, message",
    [
        (Canopy(1, 3), "got t1=1 and t2=3.*Swap them"),
        (Canopy(0, 0), "t1 must be a number > 0"),
        (Canopy(1, -1), "t2 must be a number >= 0"),
        (Canopy(min_size=0), "min_size must be an integer >= 1"),
        (Canopy(features=[2]), "indices from 0 to 1"),
        (Canopy(features=["x"]), "indices from 0 to 1"),
        (Canopy(features=[]), "indices from 0 to 1"),
    ],
)
def test_invalid_parameters_raise_before_the_first_step(model, message):
    with pytest.raises(ValueError, match=message):
        model.steps([[0, 1], [2, 3]])


def test_exceeding_the_member_limit_raises(monkeypatch):
    monkeypatch.setattr(canopy, "MAX_TOTAL_MEMBERS", 1000)
    with pytest.raises(ValueError, match="Lower t1 or raise t2"):
        Canopy(9, 0.01).fit(datasets.uniform()[0])


def test_column_names_select_the_latitude_among_features():
    cities = datasets.cities("FR")[["population", "longitude", "latitude"]][:200]
    model = Canopy(200, 100, metric="great_circle", features=[1, 2], shuffle=False)
    D = pairwise_distances(cities[["latitude", "longitude"]], metric="great_circle")
    assert_canopies(model.fit(cities), D)
