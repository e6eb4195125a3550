import json
import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn import metrics
from sklearn.cluster import AgglomerativeClustering

from tutorlib import KMeans, KMedoids, choose_k, standardize
from tutorlib.algorithms.choosing_k import elbow, first_good_gap, gap_choice
from tutorlib.datasets import blobs, iris, uniform, wine

IRIS = iris().drop(columns="species")
CLUSGAP = json.loads(Path(__file__).with_name("clusgap_iris.json").read_bytes())


def test_every_row_agrees_with_scikit_learn_on_its_labels():
    table = choose_k(IRIS, range(1, 11), n_references=0, random_state=0)
    assert table.loc[1].isna().tolist() == [False, True, True, True]
    for k in table.index[1:]:
        for name in "silhouette", "calinski_harabasz", "davies_bouldin":
            expected = getattr(metrics, f"{name}_score")(IRIS, table.labels[k])
            assert table.loc[k, name] == pytest.approx(expected)


@pytest.mark.parametrize("reference", ["pca", "box"])
def test_the_gap_agrees_with_r(reference):
    r = CLUSGAP[reference]
    table = choose_k(IRIS, range(1, 9), reference=reference, random_state=0)
    assert_allclose(table["sse"][:3], r["sse"][:3], atol=1e-5)
    assert_allclose(table["gap"], r["gap"], atol=0.05)  # Monte Carlo on both sides
    assert_allclose(table["gap_se"].mean(), np.mean(r["s_k"]), rtol=0.25)
    for rule in first_good_gap, gap_choice:
        assert (
            rule(np.arange(1, 9), np.array(r["gap"]), np.array(r["s_k"])) == r["best"]
        )


@pytest.mark.parametrize(("k", "features"), [(2, 2), (4, 2), (6, 2), (5, 8)])
def test_every_rule_finds_clear_clusters(k, features):
    X, truth = blobs(150, k, 0.3, features, random_state=k)
    table = choose_k(X, range(1, 9), n_references=8, random_state=0)
    assert list(table.best.values()) == [k] * 5
    assert metrics.adjusted_rand_score(truth, table.labels[k]) == 1


def test_the_gap_finds_no_clusters_in_noise():
    for X in uniform(150)[0], np.random.default_rng(0).normal(size=(150, 3)):
        assert choose_k(X, range(1, 6), random_state=0).best["gap"] == 1


def test_gap_choice_skips_an_early_plateau():
    ks, gap, error = np.arange(1, 6), np.array([0, -0.1, 0.3, 2, 1.9]), np.full(5, 0.05)
    assert (first_good_gap(ks, gap, error), gap_choice(ks, gap, error)) == (1, 4)


@pytest.mark.parametrize(
    ("ks", "sse", "expected"),
    [
        ([1, 2, 3, 4, 5], [100, 50, 10, 9, 8], 3),
        ([1, 2, 3, 4, 5, 6], [100, 50, 10, 9, 8, 8.1], 3),  # a local minimum
        ([2, 4, 6, 20], [100, 10, 9, 2], 4),
        ([1, 2, 3, 4], [100, 90, 70, 30], None),
        ([1, 2, 3], [5, 5, 5], None),
        ([1, 2], [9, 1], None),
        ([1, 2, 3], [9, 0, 0], 2),
    ],
)
def test_elbow_on_synthetic_curves(ks, sse, expected):
    assert elbow(np.array(ks), np.array(sse, float)) == expected


@pytest.mark.parametrize(("load", "expected"), [(iris, 2), (wine, 3)])
def test_elbow_is_independent_of_the_range_end(load, expected):
    X = standardize(load().iloc[:, :-1])
    sweep = choose_k(
        X, range(1, 61), estimator=KMeans(), n_references=0, random_state=1
    )
    ks, sse = sweep.index.to_numpy(), sweep["sse"].to_numpy()
    assert {elbow(ks[:last], sse[:last]) for last in range(8, 61)} == {expected}


def test_the_sse_runs_from_the_total_variance_to_zero():
    X = blobs(12, 3, 0.2)[0]
    table = choose_k(X, range(1, 13), n_references=3, random_state=0)
    assert table.loc[1, "sse"] == pytest.approx(12 * X.var(axis=0).sum())
    assert table.loc[12, "sse"] == 0
    assert table.best["elbow"] == 3


@pytest.mark.filterwarnings("error", "ignore::ResourceWarning")
@pytest.mark.parametrize(
    ("X", "last"), [([[1]], 1), ([[0.1, 2]] * 5, 1), ([[0.1], [0.7], [0.3]] * 9, 3)]
)
def test_the_default_range_stops_at_the_number_of_different_points(X, last):
    table = choose_k(X, n_references=3, random_state=0)
    assert table.index[-1] == table.best["elbow"] == last
    assert table.loc[last, "sse"] == 0


def test_large_data_is_sampled_for_the_silhouette_and_the_gap_only():
    X = blobs(3000, 3)[0]
    table = choose_k(X, [1, 2, 3, 4], sample_size=200, n_references=5, random_state=0)
    assert table.loc[1, "sse"] == pytest.approx(3000 * X.var(axis=0).sum())
    exact = metrics.silhouette_score(X, table.labels[3])
    assert table.loc[3, "silhouette"] == pytest.approx(exact, abs=0.03)
    assert abs(table.loc[1, "gap"]) < 0.5  # not log(3000 / 200): both sides are sampled
    assert table.best["gap"] == 3


def test_seeded_table_is_translation_invariant():
    X = blobs(60)[0]
    table, moved = (choose_k(Y, [3, 1, 2], random_state=5) for Y in (X, X + 1e7))
    assert_allclose(table, moved, rtol=1e-5)


def test_custom_estimator_is_cloned():
    model, X = AgglomerativeClustering(), blobs(60, 3, 0.3)[0]
    assert choose_k(X, range(1, 6), estimator=model, n_references=3).best["elbow"] == 3
    assert model.n_clusters == 2 and not hasattr(model, "labels_")


def test_the_table_is_an_ordinary_dataframe_that_pickles():
    table = choose_k(IRIS, [2, 3], n_references=0, random_state=0)
    assert isinstance(table.round(2).reset_index(), pd.DataFrame)
    assert pickle.loads(pickle.dumps(table)).best == table.best


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"k_values": 8}, r"range\(1, 11\)"),
        ({"k_values": []}, "k_values"),
        ({"k_values": range(5)}, "1 or more"),
        ({"k_values": [2.5]}, "k_values"),
        ({"k_values": [151]}, "150 or fewer"),
        ({"estimator": KMeans}, r"KMeans\(\)"),
        ({"estimator": AgglomerativeClustering(metric="precomputed")}, "takes points"),
        ({"reference": "ball"}, "'pca', 'box'"),
        ({"n_references": -1}, "n_references"),
    ],
)
def test_invalid_options_are_rejected(options, message):
    with pytest.raises(ValueError, match=message):
        choose_k(IRIS, **options)


def test_labels_are_aligned_across_k():
    labels = choose_k(blobs(100, 5, 0.2)[0], n_references=0, random_state=0).labels
    assert (labels[5] == labels[6]).mean() >= 0.9  # half of one blob is renumbered
    assert all(set(labels[k]) == set(range(k)) for k in labels)


def test_default_range_extends_only_while_a_rule_selects_its_end():
    table = choose_k(blobs(320, 16, 0.2)[0], n_references=3, random_state=0)
    assert list(table.best.values()) == [16] * 5
    assert list(table.labels) == list(table.index) == list(range(1, 24))
    assert table.at_range_end == [] and "k_values" not in repr(table)
    assert (
        choose_k(blobs(60, 3, 0.2)[0], n_references=0, random_state=0).index[-1] == 10
    )


def test_explicit_range_is_kept_and_reports_a_choice_at_its_end():
    table = choose_k(blobs(80, 4, 0.2)[0], range(1, 5), n_references=0, random_state=0)
    assert table.index[-1] == 4 and "silhouette" in table.at_range_end
    assert "extend k_values" in repr(table)
    assert "extend k_values" in table._repr_html_()


def test_precomputed_estimator_is_rejected_before_its_distance_matrix():
    distances = [[0, 1, 5], [1, 0, 4], [5, 4, 0]]
    with pytest.raises(ValueError, match="takes points"):
        choose_k(distances, estimator=KMedoids(metric="precomputed"))
