"""The figures that lesson 2 quotes, and the answers to its predictions."""

import numpy as np
import pytest
from scipy.stats import entropy
from sklearn import metrics

from tests.notebooks.running import ROOT
from tutorlib import choose_k, datasets
from tutorlib.algorithms.choosing_k import first_good_gap
from tutorlib.practice.questions import read_questions

OPTIONS = {"k_values": range(1, 9), "n_references": 10, "random_state": 0}


@pytest.mark.parametrize(
    ("cell", "quoted"),
    [
        ("iris-curve", "elbow at 2"),
        ("ends", "one cluster: 4.5425 Sum of the variances: 4.5425"),
        ("ends", "reaches 0 at: 149"),
        ("elbow-sklearn", "tutorlib 385.3 scikit-learn 385.3"),
        ("one-silhouette", "a = 1.1; To the nearest other: b = 5.1"),
        ("six", "tutorlib: [0.82 0.78 0.78 0.78 0.78 0.82]"),
        ("silhouette-plot", "k = 4: mean 0.71"),
        ("other-scores-check", "100.0 0.2"),
        ("three-scores", "picks 4; CH index picks 4; DB index picks 4"),
        ("gap-picture", "Gap picks 4"),
        ("best", "'gap': 4"),
        ("noise-best", "'elbow': 4"),
        ("noise-best", "'gap': 1}"),
        ("noise-best", "2 features: 0.40"),
        ("noise-best", "13 features: 0.0"),
        ("penguins", "elbow at 2; Silhouette picks 2; Gap picks 5"),
        ("rings", "Silhouette 0.11; Silhouette 0.35"),
        ("accuracy", "match: 0.0 Adjusted Rand index: 1.0"),
        ("rand-check", "0.324 0.324"),
        ("nmi-check", "0.479 0.479"),
        ("wine-table", "elbow at 3; Silhouette picks 3; Gap picks 3"),
        ("wine-raw", "silhouette 0.28, ARI 0.90 Raw: silhouette 0.57, ARI 0.37"),
        ("wine-raw", "proline 315.0 magnesium 14.0"),
    ],
)
def test_quoted_output(lesson, cell, quoted):
    assert quoted in " ".join(lesson("02_choosing_k").output(cell).split())


def parse_counts(lesson, cell, rows, columns):
    lines = lesson("02_choosing_k").output(cell).splitlines()[-rows:]
    return np.array([line.split()[-columns:] for line in lines], int)


def test_two_clusters_separate_the_gentoos_and_five_the_sexes(lesson):
    two = parse_counts(
        lesson, "two-kinds", 6, 2
    )  # each species' females, then its males
    five = parse_counts(lesson, "five-kinds", 6, 5).argmax(axis=1)
    assert two.sum() == 342 - 9 and not two.min(axis=1).any()
    assert (two.argmax(axis=1) == two[-1].argmax()).tolist() == [0, 0, 0, 0, 1, 1]
    assert five[2] == five[3] and len(set(five)) == 5


def test_172_wines_are_in_their_majority_class(lesson):
    assert parse_counts(lesson, "wine-truth", 3, 3).max(axis=0).sum() == 172


def test_the_fifth_cluster_gains_little_and_lowers_the_silhouette():
    table = choose_k(datasets.blobs(k=4, spread=0.8)[0], n_references=0, random_state=0)
    reductions = -table["sse"].pct_change()
    assert reductions.loc[2:4].min() > 0.45 and round(reductions.loc[5], 2) == 0.11
    assert table.loc[4:5, "silhouette"].round(2).tolist() == [0.71, 0.61]


@pytest.mark.parametrize(("reference", "plain_choice"), [("box", 4), ("pca", 1)])
def test_only_the_rotated_reference_needs_the_safeguard(reference, plain_choice):
    table = choose_k(datasets.blobs(k=4, spread=0.8)[0], reference=reference, **OPTIONS)
    gap, s = table[["gap", "gap_se"]].to_numpy().T
    assert (first_good_gap(table.index, gap, s), table.best["gap"]) == (plain_choice, 4)


def test_the_gap_of_uniform_data_is_near_zero():
    table = choose_k(datasets.uniform()[0], reference="box", **OPTIONS)
    assert table["gap"].abs().max() < 0.05


def test_worked_external_indices_agree_with_scikit_learn():
    pair = [0, 0, 0, 1, 1, 1], [0, 0, 1, 1, 1, 1]
    assert metrics.cluster.contingency_matrix(*pair).tolist() == [[2, 1], [0, 3]]
    assert metrics.rand_score(*pair) == pytest.approx(10 / 15)
    assert round(metrics.mutual_info_score(*pair), 2) == 0.32
    entropies = [entropy(sizes) for sizes in ([3, 3], [2, 4], [2, 1, 3])]
    assert np.round(entropies, 3).tolist() == [0.693, 0.637, 1.011]


def test_numeric_answers_agree_with_scikit_learn():
    questions = read_questions(ROOT / "questions/02_choosing_k.toml")
    line = [[0], [4], [8], [10], [20], [22]]
    silhouettes = metrics.silhouette_samples(
        questions["misplaced"]["points"], [0, 0, 0, 1, 1]
    )
    sse = choose_k(
        datasets.blobs(k=4, spread=0.8)[0], range(1, 7), n_references=0, random_state=0
    )["sse"]
    gaps = np.array([0.2, 0.5, 0.8, 0.83, 0.7])
    expected = {
        "sse": 2 * np.var([1, 5]) + 3 * np.var([10, 12, 14]),
        "elbow": (-sse.pct_change() < 0.2).idxmax(),
        "silhouette": metrics.silhouette_samples(line, [0, 0, 1, 1, 2, 2])[1],
        "misplaced": np.flatnonzero(silhouettes < 0).item(),
        "gap-rule": first_good_gap(np.arange(1, 6), gaps, np.full(5, 0.05)),
        "rand": metrics.rand_score([0, 0, 1, 1], [0, 0, 0, 1]),
    }
    actual = {key: q["answer"] for key, q in questions.items() if "options" not in q}
    assert actual == pytest.approx(expected)
