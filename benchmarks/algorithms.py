"""The rows of the algorithms' table: the workload, its peer, and when their results agree."""

import shutil
import subprocess
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import kmedoids
import numpy as np
from scipy.cluster import hierarchy
from scipy.spatial.distance import cdist
from sklearn import cluster, decomposition, metrics, mixture

import tutorlib
from tutorlib.estimators.choosing_k import RESTARTS
from tutorlib.numerics.types import Points

K = 8
LINKAGES = ["single", "complete", "average", "weighted", "centroid", "median", "ward"]

type Input = tuple[int, int, str]  # points, features, distribution
type Benchmark = Callable[
    [Points], Callable[[], Any]
]  # prepares, untimed, the call to time
type SeedCount = Callable[[Points], int]  # the number of seeds for these points


class FitResults(list[Any]):
    """An answer for each seed. The table shows the mean time of one fit."""


@dataclass(frozen=True)
class ExternalResult:
    """An answer from another program, with the seconds that program measured itself."""

    answer: Any
    seconds: float


@dataclass(frozen=True)
class Workload:
    name: str
    sizes: tuple[int, ...]
    ours: Benchmark
    peer: Benchmark
    results_agree: Callable[[Any, Any], bool]
    features: tuple[int, int] = (2, 32)
    max_values: int = 20_000_000  # past which the peer takes many minutes
    extra_inputs: tuple[Input, ...] = ()

    def list_inputs(self, full: bool) -> Iterator[Input]:
        """Yield the grid of sizes, features and distributions, or alternate cells of it."""
        grid = product(
            *map(enumerate, (self.sizes, self.features, ("blobs", "uniform")))
        )
        for (i, n), (j, d), (k, distribution) in grid:
            if n * d <= self.max_values and (full or (i + j + k) % 2 == 0):
                yield n, d, distribution
        yield from self.extra_inputs


def make_points(n: int, d: int, distribution: str) -> Points:
    """Return K Gaussian "blobs", a "uniform" cube, or `n` pixels of a "photograph"."""
    rng = np.random.default_rng([n, d])
    if distribution == "photograph":
        return rng.permutation(tutorlib.datasets.photograph().reshape(-1, d))[
            :n
        ].astype(float)
    if distribution == "uniform":
        return rng.uniform(-10, 10, (n, d))
    centers = rng.uniform(-10, 10, (K, d))
    return centers[rng.integers(K, size=n)] + rng.normal(size=(n, d))


def prepare_fit(
    estimator_class: Any,
    attribute: str,
    count_seeds: SeedCount = lambda X: 1,
    **options: Any,
) -> Benchmark:
    """Fit once for each seed, since a random method's time and result vary with it."""

    def fit(X: Points) -> FitResults:
        states = range(count_seeds(X))
        models = (
            estimator_class(**options, random_state=state).fit(X) for state in states
        )
        return FitResults(getattr(model, attribute) for model in models)

    return lambda X: partial(fit, X)


def is_sse_comparable(ours: Any, peer_result: Any) -> bool:
    return bool(np.mean(ours) <= 1.05 * np.mean(peer_result))


def is_close(ours: Any, peer_result: Any) -> bool:
    return np.allclose(ours, peer_result, rtol=1e-6, atol=1e-9)


def prepare_same_start(estimator_class: Any, X: Points) -> Callable[[], Any]:
    model = estimator_class(K, init=X[:K], n_init=1, max_iter=20, tol=0)
    return lambda: model.fit(X).inertia_


def prepare_mixture(estimator_class: Any, X: Points) -> Callable[[], Any]:
    """Ten iterations of EM with full covariances, from the same initial parameters."""
    model = estimator_class(
        K,
        weights_init=np.full(K, 1 / K),
        means_init=X[:K],
        precisions_init=np.array([np.diag(1 / X.var(axis=0))] * K),
        reg_covar=1e-6,
        max_iter=10,
        tol=0,
    )

    def fit() -> Any:
        with warnings.catch_warnings(action="ignore"):  # tol=0 does not converge
            return model.fit(X).means_

    return fit


def run_sweep(X: Points) -> Any:
    return tutorlib.choose_k(X, range(2, 11), n_references=0, random_state=0)[
        "sse"
    ].tolist()


def run_peer_sweep(X: Points) -> Any:
    """What `choose_k` computes without the gap statistic, which scikit-learn lacks."""
    sample, sse = 10_000 if len(X) > 10_000 else None, []
    for k in range(2, 11):
        model = cluster.KMeans(k, n_init=RESTARTS, random_state=0).fit(X)
        metrics.silhouette_score(X, model.labels_, sample_size=sample, random_state=0)
        metrics.calinski_harabasz_score(X, model.labels_)
        metrics.davies_bouldin_score(X, model.labels_)
        sse.append(model.inertia_)
    return sse


def prepare_silhouette(function: Any, X: Points) -> Callable[[], Any]:
    return partial(function, X, cdist(X, X[:K]).argmin(axis=1))


def prepare_dbscan(
    estimator_class: Any, neighbors: int, X: Points
) -> Callable[[], Any]:
    """With an eps that gives the typical point that many neighbours."""
    radii = [np.partition(cdist([x], X)[0], neighbors)[neighbors] for x in X[:50]]
    model = estimator_class(eps=float(np.median(radii)), min_samples=neighbors // 2)
    return lambda: model.fit(X).labels_


def prepare_linkage(function: Any, method: str, X: Points) -> Callable[[], Any]:
    return lambda: function(X, method)[:, 2]


def run_peer_pam(X: Points) -> Any:
    """FastPAM1, the package's quickest method that makes PAM's own swaps."""
    return [kmedoids.fastpam1(cdist(X, X), K, max_iter=300, init="build").loss]


def run_diana(X: Points) -> Any:
    return np.sort(tutorlib.DIANA().fit(X).linkage_matrix_[:, 2])


def run_r_diana(X: Points) -> ExternalResult:
    script = (
        f"x <- matrix(readBin('x', 'double', {X.size}), ncol={X.shape[1]}, byrow=TRUE);"
        "library(cluster); t <- Sys.time(); h <- diana(x)$height;"
        "writeBin(c(as.numeric(Sys.time() - t, units='secs'), sort(h)), 'out')"
    )
    with TemporaryDirectory() as directory:
        X.tofile(Path(directory, "x"))
        subprocess.run(["Rscript", "-e", script], cwd=directory, check=True)
        seconds, *tree = np.fromfile(Path(directory, "out"))
    return ExternalResult(tree, seconds)


def prepare_spectral(estimator_class: Any, X: Points) -> Callable[[], Any]:
    model = estimator_class(
        K, affinity="nearest_neighbors", n_neighbors=10, random_state=0
    )
    return lambda: (model.fit(X).labels_, model.affinity_matrix_)


def is_cut_comparable(ours: Any, peer_result: Any) -> bool:
    """Whether our normalised cut of the peer's graph is within 10% of the peer's."""
    graph = peer_result[1]

    def compute_cut(labels: Any) -> float:
        members = np.eye(K)[labels]
        links = graph @ members
        return float(K - ((members * links).sum(axis=0) / links.sum(axis=0)).sum())

    return compute_cut(ours[0]) <= 1.1 * compute_cut(peer_result[0]) + 1e-9


def bind_function(function: Callable[[Points], Any]) -> Benchmark:
    return lambda X: partial(function, X)


def list_workloads() -> Iterator[Workload]:
    def compare_with_sklearn(
        name: str,
        sizes: Any,
        prepare: Any,
        name_in_both: str,
        results_agree: Any,
        **options: Any,
    ) -> Workload:
        peer = next(
            getattr(m, name_in_both)
            for m in (cluster, decomposition, metrics, mixture)
            if hasattr(m, name_in_both)
        )
        return Workload(
            name,
            sizes,
            prepare(getattr(tutorlib, name_in_both)),
            prepare(peer),
            results_agree,
            **options,
        )

    def make_fit_benchmark(
        count_seeds: SeedCount, **options: Any
    ) -> Callable[[Any], Benchmark]:
        return lambda estimator_class: prepare_fit(
            estimator_class, "inertia_", count_seeds, n_clusters=K, **options
        )

    def bind_arguments(function: Any, *arguments: Any) -> Callable[[Any], Benchmark]:
        return lambda estimator_class: partial(function, estimator_class, *arguments)

    # One seed's SSE can be 30% off another's, so try many wherever fits are cheap.
    restarts = make_fit_benchmark(lambda X: 10 if len(X) <= 3_000 else 1, n_init=5)
    batches = make_fit_benchmark(lambda X: 40 if len(X) <= 3_000 else 5)
    splits = make_fit_benchmark(lambda X: 30 if X.size <= 2_000_000 else 3)
    sizes = (300, 3_000, 100_000, 1_000_000)
    yield compare_with_sklearn(
        "K-Means, same start",
        sizes,
        bind_arguments(prepare_same_start),
        "KMeans",
        is_close,
    )
    yield compare_with_sklearn(
        "K-Means, 5 restarts",
        sizes,
        restarts,
        "KMeans",
        is_sse_comparable,
        extra_inputs=((273_280, 3, "photograph"),),
    )
    yield compare_with_sklearn(
        "Mini-batch", sizes, batches, "MiniBatchKMeans", is_sse_comparable
    )
    yield compare_with_sklearn(
        "Bisecting", sizes, splits, "BisectingKMeans", is_sse_comparable
    )
    yield compare_with_sklearn(
        "Gaussian mixture, same start",
        (3_000, 30_000, 300_000),
        bind_arguments(prepare_mixture),
        "GaussianMixture",
        is_close,
        max_values=2_000_000,
    )
    yield Workload(
        "choose_k",
        (300, 20_000, 1_000_000),
        bind_function(run_sweep),
        bind_function(run_peer_sweep),
        is_sse_comparable,
        max_values=2_000_000,
    )
    yield compare_with_sklearn(
        "Silhouette",
        (300, 3_000, 20_000),
        bind_arguments(prepare_silhouette),
        "silhouette_samples",
        is_close,
    )
    for name, neighbors in (("DBSCAN, sparse", 10), ("DBSCAN, dense", 100)):
        sizes = (300, 3_000, 30_000, 1_000_000)
        yield compare_with_sklearn(
            name,
            sizes,
            bind_arguments(prepare_dbscan, neighbors),
            "DBSCAN",
            np.array_equal,
            features=(2, 16),
            max_values=2_000_000,
        )
    for method in LINKAGES:
        ours, peer = (
            partial(prepare_linkage, module.linkage, method)
            for module in (tutorlib, hierarchy)
        )
        yield Workload(f"AGNES, {method}", (300, 2_000, 10_000), ours, peer, is_close)
    pam = prepare_fit(tutorlib.KMedoids, "inertia_", n_clusters=K)
    yield Workload("PAM", (300, 4_000), pam, bind_function(run_peer_pam), is_close)
    if shutil.which("Rscript"):
        yield Workload(
            "DIANA",
            (300, 4_000),
            bind_function(run_diana),
            bind_function(run_r_diana),
            is_close,
        )
    yield compare_with_sklearn(
        "Spectral",
        (300, 3_000, 20_000),
        bind_arguments(prepare_spectral),
        "SpectralClustering",
        is_cut_comparable,
        extra_inputs=((50_000, 10, "blobs"),),
    )

    def make_pca_benchmark(estimator_class: Any) -> Benchmark:
        return prepare_fit(estimator_class, "explained_variance_", n_components=2)

    yield compare_with_sklearn(
        "PCA",
        (300, 3_000, 100_000),
        make_pca_benchmark,
        "PCA",
        is_close,
        features=(4, 200),
        extra_inputs=((70_000, 40, "blobs"),),
    )
