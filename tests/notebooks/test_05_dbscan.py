"""The numbers and claims in the prose of lesson 5."""

import numpy as np
import pytest
from scipy.cluster.hierarchy import linkage, to_tree
from sklearn.cluster import HDBSCAN
from sklearn.datasets import make_blobs

from tests.notebooks.running import ROOT
from tutorlib import DBSCAN, datasets, k_distances, standardize
from tutorlib.practice.questions import read_questions
from tutorlib.viz.figures.condensed_tree import CondensedCluster, condense_tree

QUESTIONS = read_questions(ROOT / "questions/05_dbscan.toml")


@pytest.mark.parametrize(
    "cell, expected",
    [
        ("tiny-kinds", "Core: [1 2 3 4] Border: [0 5]"),
        ("same-labels", "Same labels: True Outliers called noise: 19 of 30"),
        ("within-eps-run", "[-1 -1] [0 0 0 0 0]"),
        ("nearest-run", "3. 12. ] The cluster of 12: [12. 22."),
        ("size-run", "Sizes: [4 4 2]"),
        ("k-distance-tiny", "1.41 2. 2.24 4. ]"),
        ("explore-check", "0.1, min_samples = 5; clusters: 11"),
        ("explore-check", "0.15, min_samples = 5; clusters: 2"),
        ("explore-check", "0.2, min_samples = 5; clusters: 1 "),
        ("explore-check", "0.2, min_samples = 10; clusters: 2"),
        ("iris-table", "Noise: 78"),
        ("iris-table", "setosa 6 44 0 0 versicolor 22 0 18 10 virginica 50 0 0 0"),
        ("dimensions-run", "50 more columns: outliers need 1.0 times"),
        ("cities", "34,006 points; 4 searched"),
        ("index-same", "The same ones: True"),
        ("metros-run", "noise: 61%"),
        ("metros-same", "Same labels: True"),
        ("metros-table", "New York City 355 3 Tokyo 346"),
        ("metros-countries", "{'DE': 242, 'BE': 199, 'NL': 195, 'FR': 27}"),
        ("metros-missed", "Beijing"),
    ],
)
def test_cell_output_supports_the_prose(lesson, cell, expected):
    assert expected in " ".join(lesson("05_dbscan").output(cell).split())


def test_hdbscan_finds_three_whole_clusters(lesson):
    sizes = lesson("05_dbscan").output("hdbscan-run").split("[")[1].split("]")[0]
    assert [95 <= int(size) <= 105 for size in sizes.split()] == [True] * 3


def test_six_settings_give_the_stated_clusters():
    centers, spreads = [[1, 2], [-1, -1], [1, -1], [-1, 1]], [0.5, 0.25, 0.7, 0.5]
    X, blob = make_blobs(1000, centers=centers, cluster_std=spreads, random_state=0)
    runs = [
        DBSCAN(eps, min_samples=m).fit_predict(standardize(X))
        for eps in (0.2, 0.3)
        for m in (5, 10, 15)
    ]
    assert [labels.max() + 1 for labels in runs] == [4, 4, 5, 1, 2, 4]
    assert [(labels == -1).sum() for labels in runs[:3]] == [53, 144, 250]

    def list_source_blobs(labels):
        clusters = range(labels.max() + 1)
        return sorted(np.bincount(blob[labels == c]).argmax() for c in clusters)

    assert list_source_blobs(runs[0]) == list_source_blobs(runs[5]) == [0, 1, 2, 3]
    assert list_source_blobs(runs[2]) == [0, 1, 2, 2, 3]  # the widest splits in two


def test_no_eps_suits_mixed_densities():
    X, blob = datasets.mixed_densities()
    assert np.bincount(blob).tolist() == [100] * 3
    for eps in np.arange(0.05, 2, 0.02):
        labels = DBSCAN(eps).fit_predict(X)
        counts = [np.bincount(labels[blob == b] + 1, minlength=2)[1:] for b in range(3)]
        is_whole = all(count.max() >= 80 for count in counts)
        assert not is_whole or counts[0].argmax() == counts[1].argmax()


def test_stabilities_select_the_clusters_that_scikit_learn_finds():
    X = np.c_[[0, 1, 2, 6, 7, 8, 10, 20, 25, 30]]
    _root, *clusters = condense_tree(to_tree(linkage(X, "single")), 3)
    assert [c.stability for c in clusters] == pytest.approx([1.05, 2.25, 2.5, 0.3])
    labels = HDBSCAN(min_cluster_size=3, min_samples=2, copy=True).fit_predict(X)
    expected = sorted(np.flatnonzero(labels == label).tolist() for label in set(labels))
    assert [sorted(cluster.exits) for cluster in clusters[1:]] == expected


def test_answers_of_the_numeric_questions():
    tiny = [[0, 0], [1, 0], [2, 0], [2, 1], [3, 0], [4, 0], [5, 1], [7, 0]]
    model = DBSCAN(1, min_samples=4).fit(QUESTIONS["core-point"]["points"])
    exits = dict(enumerate([0.5, 0.5, 1, 1, 1]))
    expected = {
        "core-point": model.core_sample_indices_.item(),
        "core-distance": k_distances(np.c_[[0, 1, 3, 7, 8]], 3)[3],
        "mutual": max(1, *k_distances(tiny, 4)[[4, 5]]),
        "stability": CondensedCluster(0.2, exits).stability,
        "lower-bound": np.linalg.norm(np.clip([0, 0], [3, 4], [5, 9])),
    }
    actual = {key: q["answer"] for key, q in QUESTIONS.items() if "answer" in q}
    assert actual == pytest.approx(expected)
