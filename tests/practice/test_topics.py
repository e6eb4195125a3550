"""Each topic's answer and intermediate values, against independent calculations."""

import re
from itertools import combinations

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats
from scipy.cluster.hierarchy import linkage
from scipy.cluster.vq import kmeans2, vq
from scipy.sparse import csgraph
from scipy.spatial import distance
from sklearn import metrics
from sklearn.cluster import DBSCAN
from sklearn.decomposition import PCA

from tutorlib.practice.problems import generate_problem, list_topics

SEED_COUNT = 200


def list_values(problem):
    """Return the answers of the fields, in one list for each step."""
    return [[f.answer for f in s.iterate_fields()] for s in problem.worksheet.steps]


def assert_values(problem, *expected_steps):
    """Assert that every field of `problem` has its value in `expected_steps`."""
    for values, expected in zip(list_values(problem), expected_steps, strict=True):
        assert values == [
            v if isinstance(v, str | list) else pytest.approx(v) for v in expected
        ]


def verify_distances(problem):
    x, y = problem.X
    minkowski = [
        f(x, y) for f in (distance.cityblock, distance.euclidean, distance.chebyshev)
    ]
    cosine, r = 1 - distance.cosine(x, y), np.corrcoef(x, y)[0, 1]
    u, v = x - x.mean(), y - y.mean()
    assert_values(
        problem,
        minkowski,
        [x @ y, *np.linalg.norm(problem.X, axis=1), cosine],
        [x.mean(), *u, y.mean(), *v],
        [u @ v, np.linalg.norm(u), np.linalg.norm(v), r],
    )
    assert_allclose(list(problem.answer.values()), [*minkowski, cosine, r])


def verify_zscores(problem):
    X, expected = problem.X, stats.zscore(problem.X)
    moments = np.column_stack([X.mean(axis=0), X.var(axis=0), X.std(axis=0)])
    assert_values(problem, moments.ravel(), expected.T.ravel())
    assert_allclose(problem.answer, expected)


def verify_kmeans(problem):
    X, centers = problem.X.astype(float), problem.centers.astype(float)
    squared = distance.cdist(centers, X, "sqeuclidean")
    labels, errors = vq(X, centers)
    expected = kmeans2(X, centers, iter=1, minit="matrix")[0]
    names = [f"μ{label}" for label in labels]
    assert_values(problem, squared.ravel(), names, [errors @ errors], expected.ravel())
    assert_allclose(problem.answer, expected)
    assert (squared[0] != squared[1]).all()


def verify_kmeans_plusplus(problem):
    squared = distance.cdist(problem.X[problem.seeds], problem.X, "sqeuclidean")
    weights = squared.min(axis=0)
    others, expected = weights > 0, weights / weights.sum()
    totals = [*weights[others], weights.sum()]
    assert_values(problem, squared[:, others].ravel(), totals, expected[others])
    assert_allclose(problem.answer, expected)


def verify_pam(problem):
    D, medoids = distance.cdist(problem.X, problem.X, "cityblock"), problem.medoids
    cost = D[medoids].min(axis=0).sum()
    outcomes = [{*medoids, added} - {removed} for removed, added in problem.swaps]
    after = np.array([D[list(outcome)].min(axis=0) for outcome in outcomes])
    neighbors = [p for p in combinations(range(6), 2) if len({*p} & {*medoids}) == 1]
    (lowest, best), (second, _) = sorted(
        (D[list(pair)].min(axis=0).sum(), list(pair)) for pair in neighbors
    )[:2]
    costs = [value for row in after for value in (row.sum(), cost - row.sum())]
    assert_values(problem, D[medoids].ravel(), [cost], after.ravel(), costs, [best])
    assert problem.answer.tolist() == best
    assert lowest < min(second, cost)


def verify_silhouette(problem):
    X, labels, indices = problem.X, problem.labels, problem.indices
    D = distance.cdist(X[indices], X, "cityblock")
    expected = metrics.silhouette_samples(X, labels, metric="cityblock")[indices]
    means = [[row[(row > 0) & (labels == c)].mean() for c in range(3)] for row in D]
    scores = []
    for row, label, s in zip(means, labels[indices], expected):
        scores += [row[label], min(row[:label] + row[label + 1 :]), s]
    assert_values(problem, D[D > 0], np.ravel(means), scores)
    assert_allclose(problem.answer, expected)


def verify_rand_index(problem):
    labels = problem.labels_true, problem.labels_pred
    (apart, only_pred), (only_true, M) = metrics.pair_confusion_matrix(*labels) / 2
    T, F = M + only_true, M + only_pred
    rand, ari = metrics.rand_score(*labels), metrics.adjusted_rand_score(*labels)
    table = stats.contingency.crosstab(*labels).count.ravel()
    assert_values(problem, table, [45, T, F, M], [apart, rand], [T * F / 45, ari])
    assert problem.answer == pytest.approx({"rand": rand, "ari": ari})


def verify_canopy(problem):
    D = distance.cdist(problem.X, problem.X)
    candidates, steps = list(range(len(D))), []
    while candidates:
        row = D[candidates[0]]
        members = [i for i in range(len(D)) if row[i] < problem.t1]
        removed = [i for i in candidates if row[i] < problem.t2]
        steps += [[candidates[:1], *row**2], [members, removed]]
        candidates = [i for i in candidates if i not in removed]
    assert_values(problem, *steps)
    assert problem.answer == [members for members, _ in steps[1::2]]
    assert not np.isin([problem.t1, problem.t2], D).any()


def measure_linkage(method, a, b):
    """Return the distance between clusters by definition; squared where Euclidean.

    A cluster is its points, and their weights, which halve at each merge.
    """
    (A, weights_a), (B, weights_b) = a, b
    D = distance.cdist(A, B, "cityblock")
    between_means = distance.sqeuclidean(A.mean(axis=0), B.mean(axis=0))
    return {
        "single": D.min(),
        "complete": D.max(),
        "average": D.mean(),
        "weighted": weights_a @ D @ weights_b,
        "centroid": between_means,
        "median": distance.sqeuclidean(weights_a @ A, weights_b @ B),
        "ward": 2 * len(A) * len(B) / (len(A) + len(B)) * between_means,
    }[method]


def verify_linkage(problem):
    X, method = problem.X, problem.method
    Z = linkage(X, method, problem.metric)
    clusters = {i: (x[None], np.ones(1)) for i, x in enumerate(X)}
    metric = {"euclidean": "sqeuclidean"}.get(problem.metric, problem.metric)
    steps = [distance.pdist(X, metric)]
    for new_id, (s, t, height, _) in enumerate(Z, len(X)):
        points, weights = map(np.concatenate, zip(clusters.pop(s), clusters.pop(t)))
        merged = points, weights / 2
        updates = [measure_linkage(method, merged, v) for v in clusters.values()]
        steps.append([[s, t], height, *updates])
        clusters[new_id] = merged
    assert_values(problem, *steps)
    assert_allclose(problem.answer, Z[:, 2])
    # With a tie, the reverse order of the rows could give other merges.
    assert_allclose(linkage(X[::-1], method, problem.metric)[:, 2:], Z[:, 2:])
    assert np.diff(problem.answer).min() > 0


def verify_diana(problem):
    condensed = distance.pdist(problem.X, "cityblock")
    D = distance.squareform(condensed)
    means = D.sum(axis=1) / 4
    splinter, rounds = [means.argmax()], []
    while True:
        rest = [i for i in range(5) if i not in splinter]
        to_rest = D[np.ix_(rest, rest)].sum(axis=1) / (len(rest) - 1)
        to_splinter = D[np.ix_(rest, splinter)].mean(axis=1)
        gains = to_rest - to_splinter
        rows = zip(([i] for i in rest), to_rest, to_splinter, gains)
        rounds.append([value for row in rows for value in row])
        if gains.max() < 0:
            break
        splinter.append(rest[gains.argmax()])
    result = [sorted(splinter), D.max()]
    assert_values(problem, condensed, [*means, splinter[:1]], *rounds, result)
    assert problem.answer.tolist() == sorted(splinter)


def verify_dbscan(problem):
    X, eps = problem.X, problem.eps
    model = DBSCAN(eps, min_samples=problem.min_samples, metric=problem.metric).fit(X)
    kinds = np.where(model.labels_ == -1, "noise", "border")
    kinds[model.core_sample_indices_] = "core"
    neighborhoods = [np.flatnonzero(row < eps).tolist() for row in distance.cdist(X, X)]
    clusters = [np.flatnonzero(model.labels_ == c).tolist() for c in range(2)]
    assert_values(problem, neighborhoods, kinds, clusters)
    assert problem.answer.tolist() == kinds.tolist()
    assert set(kinds) == {"core", "border", "noise"}


def verify_pca(problem):
    model = PCA().fit(problem.X)
    axis, projection = model.components_[0], model.transform(problem.X)[0, 0]
    assert_values(
        problem,
        model.mean_,
        np.cov(problem.X.T)[np.triu_indices(2)],
        [*model.explained_variance_, model.explained_variance_ratio_[0]],
        axis,
        [projection],
    )
    assert_allclose(problem.answer["variances"], model.explained_variance_)
    assert_allclose(problem.answer["axis"], axis)


def verify_laplacian(problem):
    L, degrees = csgraph.laplacian(problem.W, return_diag=True)
    parts = [np.isin(range(5), problem.part, invert=invert) for invert in (False, True)]
    cut = problem.W[parts[0]][:, parts[1]].sum()
    ratio_cut = sum(cut / part.sum() for part in parts)
    normalized_cut = sum(cut / degrees[part].sum() for part in parts)
    upper = L[np.triu_indices(5)]
    assert_values(problem, degrees, upper, [cut, 4 * cut], [ratio_cut, normalized_cut])
    assert_allclose(problem.answer, L)
    assert csgraph.connected_components(problem.W)[0] == 1


VERIFIERS = {
    name.removeprefix("verify_"): function
    for name, function in list(globals().items())
    if name.startswith("verify_")
}


@pytest.mark.parametrize("name", VERIFIERS)
def test_every_value_agrees_with_an_independent_calculation(name):
    for seed in range(SEED_COUNT):
        VERIFIERS[name](generate_problem(name, seed))


@pytest.mark.parametrize("name", ["linkage:single", "linkage:complete", "canopy"])
def test_values_from_integers_have_no_tolerance(name):
    steps = generate_problem(name, 0).worksheet.steps
    assert {field.tolerance for s in steps for field in s.iterate_fields()} == {0}


def evaluate_working(working):
    """Return the value of the formula `working`, as a calculator would."""
    expression = working.translate(
        str.maketrans({"−": "-", "×": "*", "·": "@", "²": "**2"})
    )
    expression = re.sub(r"√([\d.]+)", r"√(\1)", expression).replace("√", "sqrt")
    expression = re.sub(r"(\([^()]*\)) @", r"array(\1) @", expression)
    return eval(expression, {"sqrt": np.sqrt, "array": np.array})


@pytest.mark.parametrize("topic", list_topics(), ids=str)
def test_variants_are_small_and_equally_long_and_their_working_is_right(topic):
    shapes = set()
    for seed in range(25):
        problem = generate_problem(topic.name, seed)
        shapes.add(tuple(map(len, list_values(problem))))
        if "X" in problem.inputs:
            assert problem.X.dtype.kind == "i"
            assert len(np.unique(problem.X, axis=0)) == len(problem.X) <= 12
            assert 0 <= problem.X.min() <= problem.X.max() <= 12
        for step in problem.worksheet.steps:
            for field in step.iterate_fields():
                if field.kind == "number" and field.working:
                    assert evaluate_working(field.working) == pytest.approx(
                        field.answer
                    )
    assert len(shapes) == 1
