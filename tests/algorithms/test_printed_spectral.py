"""The functions that lesson 6 prints are the ones that its estimators run."""

import numpy as np
import pytest

from tests.algorithms.tracing import record_calls
from tutorlib import PCA, SpectralClustering, datasets
from tutorlib.algorithms import graphs, laplacians, pca, spectral


@pytest.mark.parametrize(
    "shape, decompose",
    [
        ((120, 2), pca.decompose_covariance),
        ((70_000, 40), pca.decompose_covariance),
        ((500, 400), pca.decompose_covariance),
        ((20, 3000), pca.decompose_gram),  # described in section 6.9
    ],
)
def test_pca_runs_the_printed_functions(shape, decompose):
    X = np.random.default_rng(0).random(shape)
    with record_calls() as calls:
        PCA(2).fit(X)
    assert {pca.pca.__code__, decompose.__code__} <= calls


def test_pca_runs_the_printed_svd_for_tiny_variances():
    X = np.random.default_rng(0).random((100, 2)) * [1, 1e-6]
    with record_calls() as calls:
        PCA(2).fit(X)
    assert pca.decompose_by_svd.__code__ in calls


@pytest.mark.parametrize(
    "n_samples, affinity, build_graph",
    [
        (200, "rbf", graphs.gaussian_graph),
        (1500, "rbf", graphs.gaussian_graph),
        (200, "nearest_neighbors", graphs.neighbor_graph),
        (10_000, "nearest_neighbors", graphs.neighbor_graph),
    ],
)
def test_spectral_clustering_runs_the_printed_functions(
    n_samples, affinity, build_graph
):
    X = datasets.rings(n_samples)[0]
    with record_calls() as calls:
        SpectralClustering(None, affinity=affinity, random_state=0).fit(X)
    printed = [spectral.spectral_clustering, laplacians.laplacian, laplacians.eigengap]
    assert {function.__code__ for function in [*printed, build_graph]} <= calls
