"""The functions that lesson 1 and its players print are the ones that run, at any size."""

import inspect

import numpy as np
import pytest

from tests.algorithms.tracing import record_calls
from tutorlib import BisectingKMeans, KMeans, KMedians, KMedoids, MiniBatchKMeans
from tutorlib.algorithms.bisecting import bisect
from tutorlib.algorithms.centers import (
    cluster_means,
    cluster_medians,
    fill_empty_clusters,
    nearest_center,
)
from tutorlib.algorithms.hamerly import hamerly, max_margin_decrease
from tutorlib.algorithms.kmeans import lloyd, stop_reason
from tutorlib.algorithms.kmedians import kmedians
from tutorlib.algorithms.kmedoids import build, swap
from tutorlib.algorithms.minibatch import mini_batch, running_means
from tutorlib.algorithms.seeding import kmeans_plusplus

LLOYD = [lloyd, nearest_center, cluster_means, fill_empty_clusters, stop_reason]
HAMERLY = [hamerly, max_margin_decrease, stop_reason]
PRINTED = [
    (KMeans(8, algorithm="lloyd"), [kmeans_plusplus, *LLOYD]),
    (KMeans(8, algorithm="hamerly"), [kmeans_plusplus, *HAMERLY]),
    (KMedians(8, n_init=1), [kmedians, nearest_center, cluster_medians]),
    (BisectingKMeans(4, algorithm="lloyd"), [bisect, *LLOYD]),
    (MiniBatchKMeans(16), [mini_batch, nearest_center, running_means]),
]


def list_uncalled(functions, model, shape):
    X = np.random.default_rng(0).random(shape)
    with record_calls() as calls:
        model.set_params(max_iter=2, random_state=0).fit(X)
    return [f.__name__ for f in functions if inspect.unwrap(f).__code__ not in calls]


@pytest.mark.parametrize("shape", [(300, 2), (60_000, 2), (10_000, 40)], ids=str)
@pytest.mark.parametrize("model, functions", PRINTED, ids=[repr(m) for m, _ in PRINTED])
def test_printed_functions_run(model, functions, shape):
    assert list_uncalled(functions, model, shape) == []


@pytest.mark.parametrize("n", [60, 1500])
def test_printed_pam_functions_run(n):
    assert list_uncalled([build, swap], KMedoids(3), (n, 2)) == []


@pytest.mark.parametrize("estimator", [KMeans, BisectingKMeans])
@pytest.mark.parametrize(
    "n, expected, unused", [(300, lloyd, hamerly), (30_000, hamerly, lloyd)]
)
def test_algorithm_attribute_names_the_generator_that_ran(
    estimator, n, expected, unused
):
    model = estimator(3)
    assert list_uncalled([lloyd, hamerly], model, (n, 2)) == [unused.__name__]
    assert model.algorithm_ == expected.__name__


def test_printed_functions_fit_a_slide():
    for function in {build, swap, *(f for _, functions in PRINTED for f in functions)}:
        lines = inspect.getsource(function).splitlines()
        assert len(lines) <= 25 and max(map(len, lines)) <= 80, function.__name__
