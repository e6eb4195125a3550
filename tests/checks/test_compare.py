"""Judges accept every fair form of a result, and no wrong one."""

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from tutorlib.checks import Wrong
from tutorlib.checks.compare import (
    as_indices,
    expect_close,
    results_match,
    same_partition,
)


@pytest.mark.parametrize("scale", [1e-12, 1, 1e12])
def test_tolerance_follows_the_scale(scale):
    expected = scale * np.array([0, 1 / 3, 2])
    expect_close(expected.astype(np.float32).tolist(), expected)
    with pytest.raises(Wrong, match=r"value at \[1\]"):
        expect_close(expected * [1, 1.001, 1], expected)


def test_far_from_the_origin_the_spread_counts():
    assert not results_match([1e9, 1e9 + 1], [1e9, 1e9 + 2])


@pytest.mark.parametrize(
    ("result", "words"),
    [
        (None, "return statement"),
        (["1", "2"], "real numbers"),
        ([[1], [2, 3]], "equal length"),
        ([[1, 2]], r"shape \(1, 2\)"),
        (1, "one number"),
        ([1, np.nan], "NaN"),
    ],
)
def test_a_malformed_result_is_explained(result, words):
    with pytest.raises(Wrong, match=words):
        expect_close(result, [1, 2])


def test_partitions_agree_with_the_rand_index():
    for a, b in np.random.default_rng(0).integers(3, size=(300, 2, 4)):
        assert same_partition(a, b) == (adjusted_rand_score(a, b) == 1)


def test_noise_is_no_cluster():
    assert same_partition([5, 5, -1], [0, 0, -1])
    assert not same_partition([0, 0, 1], [0, 0, -1])
    assert not same_partition([-1, -1, 0], [0, 0, -1])


def test_a_set_of_indices_is_sorted_or_rejected():
    assert as_indices({2, 0}, 3).tolist() == [0, 2]
    with pytest.raises(Wrong, match="real numbers"):
        as_indices({1, "a"}, 3)
