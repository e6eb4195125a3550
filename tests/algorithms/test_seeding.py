import numpy as np
import pytest
from scipy.spatial.distance import cdist

from tutorlib.algorithms.seeding import (
    best_candidate,
    draw_indices,
    kmeans_plusplus,
    random_seeds,
    seed_probabilities,
)
from tutorlib.datasets import blobs


def test_probabilities_follow_the_squared_distance_to_the_nearest_seed():
    X, _labels = blobs(50)
    steps = list(kmeans_plusplus(X, 5, np.random.default_rng(0)))
    assert steps[0].chances == pytest.approx(np.full(50, 1 / 50))
    for step in steps[1:]:
        errors = cdist(X, X[step.seeds[:-1]]).min(axis=1) ** 2
        assert step.chances == pytest.approx(errors / errors.sum())


def test_draw_frequencies_match_the_probabilities():
    probabilities = seed_probabilities(np.array([0.0, 1, 25, 1, 0]), np.array([0, 4]))
    counts = np.bincount(
        draw_indices(probabilities, 27_000, np.random.default_rng(0)), minlength=5
    )
    assert counts.tolist() == pytest.approx([0, 1000, 25_000, 1000, 0], rel=0.1)


@pytest.mark.parametrize("n, sample_size", [(300, 0), (3000, 0), (3000, 400)])
def test_greedy_seeds_have_a_lower_sse_than_plain_seeds(n, sample_size):
    X, _labels = blobs(n, 9)

    def compute_sse(trials, seed):
        rng = np.random.default_rng(seed)
        *_, last = kmeans_plusplus(X, 9, rng, trials, sample_size=sample_size)
        return (cdist(X, X[last.seeds]).min(axis=1) ** 2).sum()

    plain, greedy = (
        np.mean([compute_sse(t, seed) for seed in range(20)]) for t in (1, 10)
    )
    assert greedy < 0.7 * plain


@pytest.mark.parametrize("k", [3, 5])
@pytest.mark.parametrize("seed", range(5))
def test_seeds_are_distinct_points_as_far_as_the_data_allows(k, seed):
    X, rng = np.array([[0.0]] * 900 + [[1.0], [2.0]]), np.random.default_rng(seed)
    *_, last = kmeans_plusplus(X, k, rng, trials=3)
    for seeds in (last.seeds, random_seeds(X, k, rng)):
        assert len(set(seeds)) == k
        assert set(X[seeds, 0]) == {0, 1, 2}


def test_without_a_sample_the_best_candidate_is_exact_on_large_data():
    X = np.random.default_rng(0).random((5000, 2))
    errors, candidates = cdist(X[:1], X, "sqeuclidean")[0], np.arange(1, 40)
    sse = [(cdist(X, X[[0, c]]).min(axis=1) ** 2).sum() for c in candidates]
    best = best_candidate(X, errors, candidates, candidates[:0], "sqeuclidean")
    assert best == candidates[np.argmin(sse)]
