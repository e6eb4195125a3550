"""The numbers and claims in the prose of lesson 3."""

from math import comb

import numpy as np
import pytest

from tests.notebooks.running import ROOT
from tutorlib import Canopy, KMeans, datasets, pairwise_distances
from tutorlib.practice.questions import read_questions

QUESTIONS = read_questions(ROOT / "questions/03_canopy.toml")
X, BLOB = datasets.blobs(k=4)


@pytest.mark.parametrize(
    "cell, expected",
    [
        ("tiny", "0: [0 1 3]\nCentre  3: [0 1 3 4]\nCentre  7: [4 7]\nCentre 12: [12]"),
        ("endless-run", "Centres: 0.5 3.5 12.0 7.0 | Candidates left: []"),
        ("endless-run", "Centres: 0.0 | Candidates left: [2]"),
        ("cosine-run", "0.004\n[0 2] [1 3]"),
        ("isolated-run", "1, 1, 1]\nRows in no canopy after dropping: [300 301 302]"),
        ("cities-run", "Cities: 34,006"),
        ("crowded", "Recoletos"),
        ("crowded", "Retiro"),
        ("cities-count", "of 578,187,015, or 1.0%"),
        ("cities-same", "BallTree: True"),
    ],
)
def test_outputs_match_the_text(lesson, cell, expected):
    assert expected in lesson("03_canopy").output(cell)


def test_three_runs_of_kmeans_reach_the_same_sse(lesson):
    lines = lesson("03_canopy").output("seeding-same").splitlines()
    assert len(lines) == 3 and len({line.split()[-1] for line in lines}) == 1


def test_pairs_are_lost_without_a_margin(lesson):
    assert int(lesson("03_canopy").output("cities-same").split()[-1]) > 0


def test_t2_trades_cheap_for_expensive_comparisons():
    north = datasets.cities()[["latitude"]].to_numpy() * 111.19

    def count_comparisons(t2):
        bands = Canopy(t2 + 5, t2, random_state=0).fit(north).canopies_
        return np.array([len(bands), sum(len(b) * (len(b) - 1) / 2 for b in bands)])

    narrow, usual, wide = map(count_comparisons, (2, 10, 50))
    assert round(narrow[0] / usual[0]) == 4 and narrow[1] >= usual[1]
    assert wide[0] < usual[0] / 4 and wide[1] > 2 * usual[1]


def test_four_blobs_get_seven_canopies_whatever_t1():
    for t1 in 2, 3, 6:
        assert len(Canopy(t1, 2, random_state=0).fit(X).canopies_) == 7


@pytest.mark.parametrize("t2", [3, 3.5, 4, 4.5, 5, 5.5])
def test_all_orders_agree_on_four_from_three_and_a_half_to_five(t2):
    counts = {len(Canopy(t2, t2, random_state=s).fit(X).canopies_) for s in range(20)}
    assert (counts == {4}) == (3.5 <= t2 <= 5)


def test_initial_centers_move_only_within_their_blobs():
    canopy = Canopy(4, 3.5, random_state=0).fit(X)
    labels = KMeans(4, init=canopy.cluster_centers_).fit_predict(X)
    assert np.array_equal(BLOB[canopy.center_indices_][labels], BLOB)


def test_one_threshold_does_not_suit_unequal_blobs():
    points, blob = datasets.unequal_blobs()
    small, large = (Canopy(t, t, random_state=0).fit_predict(points) for t in (1.8, 5))
    assert len(set(small[blob == 0])) > 4 and len(set(large[blob == 0])) > 1
    assert set(large[blob == 1]) & set(large[blob == 2])


@pytest.mark.parametrize("metric, holds", [("euclidean", True), ("cosine", False)])
def test_the_guarantee_needs_the_triangle_inequality(metric, holds):
    angles = np.radians([0, 163, 79, 84])
    vectors = np.column_stack([np.cos(angles), np.sin(angles)])
    D = pairwise_distances(vectors, metric=metric)
    losses = []
    for t2 in np.arange(0.02, 2, 0.02):
        model = Canopy(t2 + 1.01 * D[2, 3], t2, metric=metric, shuffle=False)
        canopies = model.fit(vectors).canopies_
        losses.append(not any({2, 3} <= set(rows) for rows in canopies))
    assert any(losses) != holds


def test_answers_to_the_questions():
    ring = QUESTIONS["ring"]
    distances = np.linalg.norm(np.subtract(ring["points"], ring["centers"]), axis=1)
    assert distances.tolist() == [1, 4, 2]
    assert np.flatnonzero((distances > 1.5) & (distances <= 3)) == [ring["answer"]]

    canopies = Canopy(3, 1, shuffle=False).fit(np.c_[[0, 1, 3, 4, 7, 12]]).canopies_
    counts = np.bincount(np.concatenate(canopies))
    assert (counts > 1).sum() == QUESTIONS["overlap"]["answer"]

    n, k = 10**9, 1000
    ratio = comb(n, 2) / (k * comb(2 * n // k, 2))
    assert round(ratio) == QUESTIONS["saving"]["answer"]

    worst_case, t1 = np.c_[[-8, 11, 0, 3]], QUESTIONS["margin"]["answer"]
    for threshold in t1 - 0.01, t1:
        canopies = Canopy(threshold, 8, shuffle=False).fit(worst_case).canopies_
        assert any({2, 3} <= set(rows) for rows in canopies) == (threshold == t1)


def test_each_blob_is_about_four_wide():
    diameters = [pairwise_distances(X[blob == BLOB]).max() for blob in range(4)]
    assert np.mean(diameters) == pytest.approx(4, abs=0.75)
