"""The numbers and claims in the prose of lesson 4."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.distance import cdist

from tests.notebooks.running import ROOT
from tutorlib import AGNES, DIANA, adjusted_rand_score, datasets, fcluster, linkage
from tutorlib.algorithms.agnes import LINKAGES
from tutorlib.practice.questions import read_questions

QUESTIONS = read_questions(ROOT / "questions/04_hierarchical.toml")


@pytest.mark.parametrize(
    "cell, claims",
    [
        ("five-z", ["[0. 3. 0. 2. ]", "[4. 5. 1.155 3. ]", "[6. 7. 4.008 5. ]"]),
        (
            "heights",
            ["single [1. 2. 4.]", "average [1. 2.5 5.667]", "median [1. 2.5 5.25]"],
        ),
        ("ward-sum", ["[0. 0.667 2.5 8.033] 11.2 11.2"]),
        ("squares", ["4.5", "98.0", "20.25", "average [0 0 1 0 0]"]),
        ("mean-square-run", ["euclidean [0 0 0 1] sqeuclidean [0 0 1 1]"]),
        ("outlier", ["complete sizes [ 1 25 25 50]", "ward sizes [25 25 25 26]"]),
        ("greedy", ["[0 3 5] [9] 12.67", " 12.5"]),
        ("cuts", ["[1 2 2 1 1] [1 1 1 1 1] [1 2 3 1 1]"]),
        ("maxclust", ["distance [1 1 1 1] maxclust [1 1 1 1]"]),
        ("inconsistency", ["1.07"]),
        ("threshold", ["t = 1 clusters: 42", "t = 1.15 clusters: 15"]),
        ("libraries-code", ["(ARI): 1.0"]),
        ("square", ["Square: [1.732 6.928] Condensed: [1. 4.]"]),
        (
            "cophenetic",
            ["single 0.73 largest of 8: 1973", "complete 0.73", "average 0.85"],
        ),
        ("region-table", ["Ürümqi", "Shenyang, Harbin", "183 Shenzhen", "Nyingchi"]),
        ("home", ["20 km 3 Guangzhou, Foshan", "800 km 183", "1500 km 1773"]),
    ],
)
def test_outputs_match_the_text(lesson, cell, claims):
    output = " ".join(lesson("04_hierarchical").output(cell).split())
    assert [claim for claim in claims if claim not in output] == []


def test_every_linkage_agrees_with_scipy(lesson):
    assert lesson("04_hierarchical").output("libraries-code").count("True") == 7


@pytest.mark.parametrize("name", ["single", "complete", "average", "ward"])
def test_only_single_linkage_follows_the_moons_and_crosses_the_bridge(name):
    moons, moon = datasets.moons()
    pair, side = datasets.blobs(120, k=2, spread=0.6)
    trail = np.linspace(pair[side == 0].mean(axis=0), pair[side == 1].mean(axis=0), 20)
    moons_score = adjusted_rand_score(moon, AGNES(2, name).fit_predict(moons))
    labels = AGNES(2, name).fit_predict(np.vstack([pair, trail]))
    if name == "single":
        assert moons_score == 1 and np.bincount(labels).min() == 1
    else:
        assert moons_score < 0.6 and adjusted_rand_score(side, labels[:120]) > 0.9


def test_diana_cuts_through_a_group_that_ward_keeps():
    X, truth = datasets.blobs(200, k=4, random_state=2)
    model = DIANA(4).fit(X)
    (singleton,) = np.flatnonzero(np.bincount(model.labels_)[model.labels_] == 1)
    halves = model.cut(2)
    assert (halves[truth == truth[singleton]] == halves[singleton]).sum() == 1
    assert np.bincount(model.labels_).max() == 100
    assert adjusted_rand_score(truth, AGNES(4).fit_predict(X)) == 1


def test_the_delta_merges_first_and_then_not_for_1000_km():
    cities = datasets.cities("CN")
    Z = linkage(cities[["latitude", "longitude"]][:16], "average", "great_circle")
    assert len(cities) == 2106
    assert cities["name"][Z[0, :2].astype(int)].tolist() == ["Guangzhou", "Foshan"]
    delta = fcluster(Z, 100, "distance")
    assert (delta == delta[3]).sum() == 4
    next_cut = fcluster(Z, 1100, "distance")
    assert (next_cut == next_cut[3]).sum() == 4


def test_the_widest_range_without_a_merge_leaves_the_four_blobs():
    X, truth = datasets.blobs(100, k=4, spread=0.8)
    ranges = np.diff(linkage(X, "ward")[:, 2])
    assert len(X) - 1 - ranges.argmax() == 4
    assert adjusted_rand_score(truth, AGNES(4).fit_predict(X)) > 0.9


def test_the_first_splinter_group_runs_through_two_blobs():
    X, truth = datasets.blobs(100, k=4, spread=0.8)
    first, halves = cdist(X, X).sum(axis=1).argmax(), DIANA(2).fit_predict(X)
    assert first == X.sum(axis=1).argmax()  # the top right corner
    splinter_counts = np.bincount(truth[halves == halves[first]])
    assert splinter_counts.tolist() == [21, 0, 25, 4]


def test_no_linkage_suits_both_the_rings_and_the_penguins():
    rings, ring = datasets.rings()
    scores = {
        name: adjusted_rand_score(ring, AGNES(2, name).fit_predict(rings))
        for name in LINKAGES
    }
    assert [name for name, score in scores.items() if score > 0.5] == ["single"]
    penguins = datasets.penguins()
    X = penguins[datasets.PENGUIN_FEATURES]
    X = (X - X.mean()) / X.std(ddof=0)
    assert np.bincount(AGNES(3, "single").fit_predict(X)).min() == 1
    assert adjusted_rand_score(penguins["species"], AGNES(3).fit_predict(X)) > 0.9


def test_ward_isolates_an_outlier_that_is_distant_enough():
    X = np.vstack([datasets.blobs(100, k=4, spread=0.8)[0], [[60, 45]]])
    assert np.bincount(AGNES(4).fit_predict(X)).min() == 1


def test_answers_to_the_questions():
    answers = {key: question.get("answer") for key, question in QUESTIONS.items()}
    assert answers["merges"] == len(linkage(np.c_[:2106]))
    steps = list(AGNES().steps(np.c_[:100]))
    assert steps[answers["ids"]].new_id == 104
    assert answers["average"] == cdist([[0], [2]], [[5], [9]]).mean()
    assert_allclose(linkage([[1, 2], [1, 2], [3, 2]], "ward")[-1, 2], 2.31, atol=0.005)
    Z = linkage([[1, 2], [3, 2], [4, 4], [1, 2], [1, 3]], "ward")
    assert answers["cut"] == fcluster(Z, 4, "distance").max()
    first, second, *_ = DIANA().steps(QUESTIONS["splinter"]["points"])
    assert (first.point, second.point) == (answers["splinter"], 3)
