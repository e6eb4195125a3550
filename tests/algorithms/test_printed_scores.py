"""The functions that lessons 0 and 2 print are the ones that the public API runs."""

import numpy as np
import pytest

import tutorlib
from tests.algorithms.tracing import record_calls
from tutorlib.algorithms import choosing_k, distances, scores, silhouette
from tutorlib.datasets import blobs

every_size = pytest.mark.parametrize("n", [30, 4000])


@every_size
@pytest.mark.parametrize(
    ("metric", "printed"),
    [
        ("minkowski", [distances.minkowski]),
        ("correlation", [distances.pearson, distances.cosine]),
        ("jaccard", [distances.jaccard]),
        ("kl", [distances.kl_divergence]),
        ("hellinger", [distances.hellinger]),
        ("great_circle", [distances.great_circle, distances.haversine]),
    ],
)
def test_pairwise_distances_runs_the_printed_formula(n, metric, printed):
    X = np.random.default_rng(0).uniform(1, 9, (n, 2))
    X[0, 0] = 0
    with record_calls() as calls:
        tutorlib.pairwise_distances(
            X, X[:100], metric, p=3 if metric == "minkowski" else None
        )
    assert {function.__code__ for function in printed} <= calls


@every_size
def test_scores_run_the_printed_functions(n):
    X, labels = blobs(n)
    with record_calls() as calls:
        tutorlib.standardize(X)
        tutorlib.silhouette_score(X, labels)
        tutorlib.adjusted_rand_score(labels, labels[::-1])
        tutorlib.normalized_mutual_info_score(labels, labels[::-1])
        tutorlib.choose_k(X, [1, 2], n_references=2, random_state=0)
    printed = [
        *(distances.standardize, silhouette.silhouette),
        *(scores.adjusted_rand, scores.pairs),
        *(scores.normalized_mutual_info, scores.entropy),
        *(choosing_k.gap_statistic, choosing_k.first_good_gap),
    ]
    assert {function.__code__ for function in printed} <= calls


@pytest.mark.parametrize(("p", "name"), [(1, "manhattan"), (2, "euclidean")])
def test_named_powers_run_the_printed_formula_without_rounding_error(p, name):
    X = np.random.default_rng(0).integers(50, size=(40, 3))
    with record_calls() as calls:
        D = tutorlib.pairwise_distances(X, metric="minkowski", p=p)
    assert distances.minkowski.__code__ in calls
    assert (tutorlib.pairwise_distances(X, metric=name) == D).all()
