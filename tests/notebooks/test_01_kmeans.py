"""The claims of the K-Means lesson that a change in a library could falsify."""

import re

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn import cluster
from sklearn.metrics import adjusted_rand_score

from tests.notebooks.running import ROOT
from tutorlib import (
    BisectingKMeans,
    KMeans,
    KMedians,
    KMedoids,
    MiniBatchKMeans,
    datasets,
)
from tutorlib.algorithms.central_tendency import compare_centers
from tutorlib.algorithms.hamerly import max_margin_decrease
from tutorlib.numerics.center_distances import nearest_with_margin
from tutorlib.practice.questions import read_questions
from tutorlib.viz.scenes.outlier import SEVEN_POINTS


@pytest.fixture(scope="module")
def output(lesson):
    return lesson("01_kmeans").output


def parse_numbers(text):
    return [float(n) for n in re.findall(r"\d+(?:\.\d+)?", text.replace(",", ""))]


@pytest.mark.parametrize(
    "cell, expected",
    [
        ("hand-run", [207, 82, 46, 16, 16]),
        ("empty-run", [226, 89.2, 68.4, 2.5, 2.5]),
        ("refill-sklearn", [2.5, 2.5]),
        ("two-minima", [2.5, 14.5]),
        ("random-starts", [14, 67]),
        ("three-middles", [1.67, 2, 1, 1, 4, 1]),
        ("pam-steps", [3, 24, 3, 9, 8, 2, 9, 7]),
        ("alternating-run", [0, 2, 12, 61, 31, 1, 11, 6]),
        ("bisecting-rules", [201, 201, 5, 5]),
        ("bisecting-trap", [3, 84, 17.3, 9.17]),
        ("partial-fit", [1, 4, 1, 4]),
    ],
)
def test_numbers_quoted_in_the_prose(output, cell, expected):
    assert parse_numbers(output(cell)) == expected


def test_scikit_learn_and_scipy_agree(output):
    assert output("sklearn-kmeans").count("True") == 2
    assert "True" in output("median-check")
    for cell in "median-check", "pam-exhaustive":
        *_, actual, expected = parse_numbers(output(cell))
        assert actual == expected


def test_each_stopping_criterion_ends_one_run(output):
    reasons = re.findall(r"(\w+) +iteration", output("stop-rules"))
    assert reasons == ["still", "small_shift", "small_error", "max_iter"]


def test_only_nearest_and_squared_weights_spread_the_seeds(output):
    equal, summed, nearest, squared = parse_numbers(output("weight-race"))
    assert max(equal, summed) <= 1 and 5 < nearest < squared / 2


def test_better_initializations_succeed_more_often(output):
    plain, greedy, reference = parse_numbers(output("plusplus-successes"))
    assert 50 < plain < 90 < min(greedy, reference)
    assert parse_numbers(output("bisecting-successes"))[0] > 3 * 14


def test_the_true_shapes_have_a_higher_sse(output):
    fitted_sse, true_sse = np.reshape(parse_numbers(output("true-sse")), (3, 2)).T
    assert (fitted_sse < true_sse).all()


def test_penguin_contingency_table(output):
    rows = [
        parse_numbers(line)[1:] for line in output("penguin-table").splitlines()[-3:]
    ]
    assert sorted(rows) == [
        [0, 0, 0, 0, 58, 61],
        [0, 23, 29, 34, 0, 0],
        [73, 50, 5, 0, 0, 0],
    ]


def test_distant_outliers_capture_a_median(output):
    sizes = parse_numbers(output("far-strays"))
    assert min(sizes[:3]) >= 50 and min(sizes[3:6]) == 5


def test_mean_distance_to_a_depot(output):
    assert "366 km" in output("depots-map")


def test_mini_batch_is_cheap_and_nearly_as_good_unless_sorted(output):
    assert parse_numbers(output("photo-fit"))[0] == 273_280
    (passes, mse), *mini_batch_costs = np.reshape(
        parse_numbers(output("photo-costs")), (3, 2)
    )
    assert passes >= 24
    assert all(n < 1.5 and mse < error < 1.1 * mse for n, error in mini_batch_costs)
    shuffled, in_order = parse_numbers(output("sorted-picture"))
    assert in_order > 3 * shuffled


def test_the_players_end_as_the_prose_says():
    nine = datasets.blobs(450, 9, spread=0.4)[0]
    best = KMeans(9, random_state=0).fit(nine).inertia_
    assert (
        KMeans(9, init="random", n_init=1, random_state=0).fit(nine).inertia_ > 2 * best
    )
    redrawn = [BisectingKMeans(9, random_state=s).fit(nine).inertia_ for s in range(5)]
    assert redrawn[0] == pytest.approx(best) and max(redrawn) > 1.05 * best

    X, labels = datasets.blobs(60, 3, spread=0.7)
    first, *_, last = KMedoids(3).steps(X)
    assert first.medoids[0] not in last.medoids
    assert labels[first.medoids[0]] == labels[last.medoids[0]]

    X, labels = datasets.blobs(300, 3, spread=0.9)
    model = KMeans(3, init=[[-5, -2], [-5, -5], [-2, -5]]).fit(X)
    assert adjusted_rand_score(labels, model.labels_) > 0.95

    clean = datasets.blobs(150, 3)[0]
    messy = np.vstack([clean, [[25, 0], [26, 3], [24, -3], [27, -1], [25, 4]]])
    model = KMedians(3, init=[[-3, 0], [0, -4], [5, 5]])
    shifts = model.fit(messy).cluster_centers_ - model.fit(clean).cluster_centers_
    assert np.abs(shifts).max() < 0.1


def test_four_colours_have_no_red():
    pixels = datasets.photograph().reshape(-1, 3)
    red, green, _ = KMeans(4, random_state=0).fit(pixels).cluster_centers_.T
    assert (red - green < 20).all()


def test_hamerlys_margins_match_the_table(output):
    X = np.array([[1.0], [2], [3], [8], [9], [13]])
    before, after = np.array([[1.0], [7]]), np.array([[2.0], [10]])
    labels, margins = nearest_with_margin(X, np.arange(6), before)
    assert margins == pytest.approx([6, 4, 2, 6, 6, 6], abs=1e-5)
    bounds = margins - max_margin_decrease(before, after)[labels]
    assert X[bounds <= 0].ravel().tolist() == [2, 3]
    assert re.findall("hamerly|lloyd|True", output("hamerly-check")) == [
        "hamerly",
        "lloyd",
        "True",
    ]


def test_answers_to_the_questions():
    questions = read_questions(ROOT / "questions" / "01_kmeans.toml")
    seeding, medoid = questions["next-seed"], questions["medoid"]
    stream = cluster.MiniBatchKMeans(1, init=[[5]]).partial_fit([[5]] * 8)
    expected = {
        "sse": cluster.KMeans(2, init=[[2], [9]])
        .fit([[0], [4], [7], [8], [12]])
        .inertia_,
        "restarts": 1 - 0.9**10,
        "next-seed": cdist(seeding["points"], seeding["centers"]).min(axis=1).argmax(),
        "bits": 24 / np.log2(16),
        "medoid": cdist(medoid["points"], medoid["points"]).sum(axis=1).argmin(),
        "running-mean": stream.partial_fit([[9], [11]]).cluster_centers_.item(),
    }
    actual = {
        key: each["answer"] for key, each in questions.items() if "answer" in each
    }
    assert actual == pytest.approx(expected)


def test_only_the_mean_keeps_following_an_outlier():
    near, far = compare_centers(np.array(SEVEN_POINTS), [[[100, 30]], [[900, 270]]])
    assert far.mean - near.mean == pytest.approx([100, 30])
    np.testing.assert_array_equal(near[1:], far[1:])


def test_the_two_splitting_rules_differ_on_mixed_densities():
    X = datasets.mixed_densities()[0]
    by_sse, by_size = (
        BisectingKMeans(4, bisecting_strategy=rule, random_state=0).fit(X).inertia_
        for rule in ("biggest_inertia", "largest_cluster")
    )
    assert by_sse < 0.8 * by_size


@pytest.mark.parametrize("estimator", [KMeans, cluster.KMeans])
@pytest.mark.parametrize("shape", ["stripes", "unequal_blobs", "moons"])
def test_both_libraries_fail_on_the_three_shapes(estimator, shape):
    X, labels = getattr(datasets, shape)()
    model = estimator(len(set(labels)), n_init=10, random_state=0).fit(X)
    assert adjusted_rand_score(labels, model.labels_) < 0.8


@pytest.mark.parametrize(
    "estimator", [KMedians, KMedoids, BisectingKMeans, MiniBatchKMeans]
)
def test_no_variant_separates_the_moons(estimator):
    X, labels = datasets.moons()
    assert (
        adjusted_rand_score(labels, estimator(2, random_state=0).fit_predict(X)) < 0.6
    )
