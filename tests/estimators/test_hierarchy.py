import json
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.cluster import hierarchy
from scipy.spatial.distance import cdist, pdist, squareform
from sklearn.cluster import AgglomerativeClustering
from sklearn.datasets import load_iris
from sklearn.metrics import adjusted_rand_score
from sklearn.metrics.pairwise import haversine_distances
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from tutorlib import AGNES, DIANA, datasets, linkage
from tutorlib.algorithms.agnes import LINKAGES, build_linkage_matrix
from tutorlib.algorithms.diana import Followed, Left, Split

R = json.loads((Path(__file__).parent / "hierarchy_in_r.json").read_text("utf-8"))
R_MODELS = {
    "diana": DIANA(),
    "diana_manhattan": DIANA(metric="manhattan"),
    **{name: AGNES(linkage=name) for name in LINKAGES},
}
MODELS = [DIANA(), *(AGNES(linkage=name) for name in LINKAGES)]
FIVE = [[1, 2], [3, 2], [4, 4], [1, 2], [1, 3]]


def sample_points(n=40, d=3, seed=0):
    return np.random.default_rng(seed).normal(size=(n, d))


def fit_tree(model, X):
    return model.set_params(n_clusters=1).fit(X).linkage_matrix_


@pytest.mark.parametrize("name", LINKAGES)
@pytest.mark.parametrize("shape", [(2, 1), (3, 2), (17, 1), (33, 2), (200, 12)])
def test_agnes_builds_scipys_tree(name, shape):
    X = sample_points(*shape)
    assert_allclose(
        fit_tree(AGNES(linkage=name), X), hierarchy.linkage(X, name), rtol=1e-9
    )


def test_defaults_and_attributes_match_scikit_learn():
    X = sample_points()
    actual = AGNES(4).fit(X)
    expected = AgglomerativeClustering(4, compute_distances=True).fit(X)
    assert adjusted_rand_score(actual.labels_, expected.labels_) == 1
    assert_array_equal(actual.children_, expected.children_)
    assert_allclose(actual.distances_, expected.distances_)


@pytest.mark.parametrize(
    "data, name",
    [(d, name) for d in ("blobs", "iris") for name in R_MODELS if name in R[d]],
)
def test_heights_and_cuts_match_r(data, name):
    X = R[data].get("X") or load_iris().data
    model = R_MODELS[name].fit(X)
    heights = R[data][name]["heights"]
    # Manhattan distances on iris are tenths, so low splits tie and rounding picks one.
    top = slice(-50 if (data, name) == ("iris", "diana_manhattan") else 0, None)
    assert_allclose(np.sort(model.distances_)[top], heights[top], rtol=1e-8)
    for k, labels in R[data][name]["cuts"].items():
        assert "".join(map(str, model.cut(int(k)))) == labels


def test_ward_on_five_points():
    model = AGNES().fit(FIVE)
    heights = [0, 1.1547005384, 2.2360679775, 4.0083246708]
    assert model.children_.tolist() == [[0, 3], [4, 5], [1, 2], [6, 7]]
    assert_allclose(model.distances_, heights)
    assert model.labels_.tolist() == [0, 1, 1, 0, 0]


def test_ward_height_is_the_root_of_twice_the_increase_in_sse():
    assert_allclose(AGNES().fit([[0], [1], [5]]).distances_ ** 2 / 2, [0.5, 13.5])


@pytest.mark.parametrize("name", ["centroid", "median"])
def test_an_inversion_is_kept_and_still_gives_k_clusters(name):
    model = AGNES(2, name).fit([[0, 0], [2, 0], [1, 1.8]])
    assert_allclose(model.linkage_matrix_, [[0, 1, 2, 2], [2, 3, 1.8, 3]])
    assert model.labels_.tolist() == [0, 0, 1]


def compute_linkage_distance(name, A, B):
    D, centroid_distance = cdist(A, B), np.linalg.norm(A.mean(axis=0) - B.mean(axis=0))
    ward = centroid_distance * np.sqrt(2 * len(A) * len(B) / (len(A) + len(B)))
    values = D.min(), D.max(), D.mean(), centroid_distance, ward
    return dict(zip(["single", "complete", "average", "centroid", "ward"], values))[
        name
    ]


@pytest.mark.parametrize("name", ["single", "complete", "average", "centroid", "ward"])
@pytest.mark.parametrize("seed", range(3))
def test_with_ties_every_merge_joins_a_closest_pair(name, seed):
    X = np.random.default_rng(seed).integers(4, size=(14, 2))
    clusters = {i: X[[i]] for i in range(len(X))}
    for step in AGNES(linkage=name).steps(X):
        minimum = min(
            compute_linkage_distance(name, *p)
            for p in combinations(clusters.values(), 2)
        )
        pair = clusters.pop(step.left), clusters.pop(step.right)
        assert_allclose(
            [compute_linkage_distance(name, *pair), step.height], minimum, atol=1e-12
        )
        clusters[step.new_id] = np.vstack(pair)
        assert step.size == len(clusters[step.new_id])


def compute_diana_heights(D, members):
    if len(members) < 2:
        return []
    rest, splinter = list(members), []
    while len(rest) > 1:
        gains = [
            D[i, rest].sum() / (len(rest) - 1)
            - (D[i, splinter].mean() if splinter else 0)
            for i in rest
        ]
        if splinter and max(gains) <= 0:
            break
        splinter.append(rest.pop(np.argmax(gains)))
    parts = (compute_diana_heights(D, part) for part in (rest, splinter))
    return sum(parts, [D[np.ix_(members, members)].max()])


@pytest.mark.parametrize("d, outlier", [(1, 1), (2, 1e17), (60, 1), (60, 1e17)])
def test_diana_follows_its_definition_even_after_a_huge_outlier(d, outlier):
    X = sample_points(45, d)
    X[7] *= outlier
    expected = compute_diana_heights(cdist(X, X), range(len(X)))
    assert_allclose(DIANA().fit(X).distances_, sorted(expected), rtol=1e-12)


def test_with_ties_every_step_of_diana_is_a_best_choice():
    X = load_iris().data
    D, clusters = cdist(X, X, "cityblock"), [set(range(len(X)))]

    def compute_mean_distance(i, others):
        return np.mean(D[i, list(others - {i})]) if others - {i} else 0

    def compute_diameter(members):
        return D[np.ix_(list(members), list(members))].max()

    for step in DIANA(metric="manhattan").steps(X):
        if isinstance(step, Left):
            rest, splinter = next(c for c in clusters if step.point in c), set()
            assert_allclose(
                [compute_diameter(rest), step.diameter],
                max(map(compute_diameter, clusters)),
            )
        gains = {
            i: compute_mean_distance(i, rest) - compute_mean_distance(i, splinter)
            for i in rest
        }
        if isinstance(step, Split):
            assert max(gains.values()) < 1e-9
            clusters.append(splinter)
        else:
            assert gains[step.point] > max(gains.values()) - 1e-9
            assert isinstance(step, Left) or gains[step.point] > 1e-9
            rest.remove(step.point)
            splinter.add(step.point)
    assert len(clusters) == len(X)


def test_diana_yields_each_move_to_the_splinter_group():
    steps = list(DIANA().steps([[0], [1], [2], [8], [10]]))
    assert steps[:3] == [Left(4, 7.25, 10), Followed(3, 5), Split(3, 0, 10)]


def test_steps_are_the_run_that_fit_keeps():
    X = sample_points()
    assert_array_equal(build_linkage_matrix(AGNES().steps(X)), fit_tree(AGNES(), X))


DEGENERATE_INPUTS = {
    "one point": np.ones((1, 2)),
    "all equal": np.full((9, 2), 0.1),
    "equally far apart": np.eye(12) * 0.3,
    "grid": np.indices((4, 4)).reshape(2, -1).T * 0.1,
    "one feature": np.arange(9)[:, None],
    "repeated rows": np.repeat(sample_points(4), 3, axis=0),
}


@pytest.mark.parametrize("model", MODELS, ids=str)
@pytest.mark.parametrize("X", DEGENERATE_INPUTS.values(), ids=DEGENERATE_INPUTS)
def test_ties_still_give_a_valid_tree_and_exactly_k_nested_clusters(model, X):
    Z = fit_tree(model, X)
    cuts = [model.cut(k) for k in range(1, len(X) + 1)]
    assert [len(set(labels)) for labels in cuts] == list(range(1, len(X) + 1))
    assert all(len(set(zip(a, b))) == len(set(b)) for a, b in zip(cuts, cuts[1:]))
    if len(X) > 1:
        assert hierarchy.is_valid_linkage(Z)
        can_invert = getattr(model, "linkage", "") in ("centroid", "median")
        assert can_invert or hierarchy.is_monotonic(Z)


@pytest.mark.parametrize("model", MODELS, ids=str)
def test_scale_offset_dtype_and_constant_columns_do_not_matter(model):
    X = np.random.default_rng(3).integers(256, size=(20, 3))
    Z, floats = fit_tree(model, X), X.astype(float)
    for scale in (2.0**490, 2.0**-490):
        assert_allclose(fit_tree(model, X * scale), Z * [1, 1, scale, 1])
    constant = np.c_[X, np.full(len(X), 7)]
    for equivalent in (
        X + 1e9,
        X.astype(np.uint8),
        X.tolist(),
        pd.DataFrame(X),
        constant,
    ):
        assert_array_equal(fit_tree(model, equivalent), Z)
    assert_array_equal(fit_tree(model, floats), Z)
    assert_array_equal(floats, X)


@pytest.mark.parametrize("model", MODELS, ids=str)
def test_precomputed_distances_give_the_same_tree_and_stay_unchanged(model):
    X = sample_points()
    D = squareform(pdist(X))
    precomputed = type(model)(**model.get_params() | {"metric": "precomputed"})
    assert_allclose(fit_tree(precomputed, D), fit_tree(model, X))
    assert_array_equal(D, squareform(pdist(X)))


def test_great_circle_matches_haversine_distances():
    coordinates = np.random.default_rng(0).uniform([-80, -180], [80, 180], (40, 2))
    km = (
        squareform(haversine_distances(np.radians(coordinates)), checks=False)
        * 6371.0088
    )
    model = AGNES(linkage="average", metric="great_circle")
    assert_allclose(fit_tree(model, coordinates), hierarchy.linkage(km, "average"))
    assert_allclose(
        fit_tree(DIANA(metric="great_circle"), coordinates)[-1, 2], km.max()
    )


@pytest.mark.parametrize("model", [AGNES(), DIANA()], ids=str)
def test_scikit_learn_estimator_checks_pass(model):
    check_estimator(model, on_skip=None)
    assert (
        len(set(make_pipeline(StandardScaler(), model).fit_predict(sample_points())))
        == 2
    )


@pytest.mark.parametrize(
    "model, X, message",
    [
        (AGNES(6), FIVE, "more than the number of points"),
        (DIANA(0), FIVE, "n_clusters must be an integer >= 1"),
        (AGNES(linkage="wards"), FIVE, "linkage cannot be 'wards'"),
        (AGNES(metric="cosine"), FIVE, "needs Euclidean.*linkage='average'"),
        (AGNES(), np.zeros((25_001, 1)), "at most 25,000.*BisectingKMeans"),
        (DIANA(), np.zeros((15_001, 1)), "at most 15,000.*BisectingKMeans"),
        (DIANA(), [[0], [np.nan]], "row 1"),
        (AGNES(linkage="single"), np.zeros((25_001, 1)), "at most 25,000"),
        (AGNES(distance_threshold=1), FIVE, r"AGNES\(None, distance_threshold="),
        (AGNES(None), FIVE, "Exactly one of n_clusters and distance_threshold"),
        (AGNES(None, distance_threshold=-1), FIVE, "distance_threshold must be"),
    ],
)
def test_invalid_input_raises_before_the_first_step(model, X, message):
    with pytest.raises(ValueError, match=message):
        model.steps(X)


@pytest.mark.parametrize("name", ["single", "complete", "average", "ward"])
def test_distance_threshold_matches_scikit_learn(name):
    X = np.array([[0], [1], [3], [7], [20], [26]])
    for threshold in 0, 1, 1.5, 2, 4, 6, 6.5, 100:  # some equal a height exactly
        options = {"linkage": name, "distance_threshold": threshold}
        actual = AGNES(None, **options).fit(X)
        expected = AgglomerativeClustering(None, **options).fit(X)
        assert actual.n_clusters_ == expected.n_clusters_
        assert adjusted_rand_score(actual.labels_, expected.labels_) == 1


def test_distance_threshold_stops_before_an_inversion():
    model = AGNES(None, "centroid", distance_threshold=1.9)
    assert model.fit([[0, 0], [2, 0], [1, 1.8]]).labels_.tolist() == [0, 1, 2]


@pytest.mark.parametrize("model", [AGNES(3), DIANA(3)], ids=str)
def test_n_clusters_attribute_counts_the_labels(model):
    assert model.fit(FIVE).n_clusters_ == len(set(model.labels_)) == 3


def test_great_circle_reads_columns_by_name():
    cities = datasets.cities("FR")[:30]
    model = AGNES(linkage="average", metric="great_circle")
    expected = fit_tree(model, cities[["latitude", "longitude"]])
    swapped = cities[["longitude", "latitude"]]
    assert_allclose(fit_tree(model, swapped), expected)
    assert_allclose(linkage(swapped, "average", "great_circle"), expected)
