import math
import statistics

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist
from sklearn import cluster, metrics

from tests.checks.answers import right, wrong
from tests.checks.answers.variants import register_variants
from tutorlib import (
    AGNES,
    DBSCAN,
    KMeans,
    SpectralClustering,
    adjusted_rand_score,
    datasets,
    standardize,
)

COVERS = {5: ["prepare.unscaled", "prepare.zero_spread"]}


@right("hw07.profile")
def compute_profile_by_pandas(X, labels):
    table = pd.DataFrame(X)
    means = table[labels >= 0].groupby(labels[labels >= 0]).mean()
    return (means - table.mean()) / table.std(ddof=0)


@right("hw07.profile")
def compute_profile_by_loops(X, labels):
    return [
        [(np.mean(x[labels == j]) - np.mean(x)) / np.std(x) for x in X.T]
        for j in sorted(set(labels) - {-1})
    ]


@right("hw07.prepare")
def prepare_table_by_pandas(X):
    table = pd.DataFrame(X).dropna(thresh=math.ceil(X.shape[1] / 2))
    table = table.fillna(table.median())
    return ((table - table.mean()) / table.std(ddof=0)).fillna(0), table.index


@right("hw07.prepare")
def prepare_table_by_loops(X):
    rows = [i for i, row in enumerate(X) if 2 * sum(row == row) >= len(row)]
    columns = []
    for column in X[rows].T.tolist():
        median = statistics.median(x for x in column if x == x)
        column = [x if x == x else median for x in column]
        mean, spread = statistics.mean(column), statistics.pstdev(column) or 1
        columns.append([(x - mean) / spread for x in column])
    print("kept", rows)
    return list(zip(*columns)), rows


@wrong("hw07.prepare")
def impute_in_place(X):
    result = prepare_table_by_loops(X)
    X[np.isnan(X)] = 0
    return result


@right("hw07.agreement")
def compute_agreement_by_dictionaries(rows_a, labels_a, rows_b, labels_b):
    a, b = dict(zip(rows_a, labels_a)), dict(zip(rows_b, labels_b))
    return metrics.adjusted_rand_score(*zip(*[(b[r], a[r]) for r in b if r in a]))


@right("hw07.agreement")
def compute_agreement_by_joining(rows_a, labels_a, rows_b, labels_b):
    both = pd.concat([pd.Series(labels_a, rows_a), pd.Series(labels_b, rows_b)], axis=1)
    return metrics.adjusted_rand_score(*both.dropna().astype(int).T.to_numpy())


@right("hw07.extend")
def extend_labels_by_table(X, rows, labels):
    return labels[cdist(X[rows], X).argmin(axis=0)]


@right("hw07.extend")
def extend_labels_row_by_row(X, rows, labels):
    sample = X[rows]
    return [labels[((sample - x) ** 2).sum(axis=1).argmin()] for x in X]


def score_best_matches(score, labels, rows, fresh):
    new_clusters = [set(rows[fresh == new]) for new in set(fresh)]
    old_clusters = [set(np.flatnonzero(labels == old)) for old in sorted(set(labels))]
    return [max(score(A & set(rows), B, A) for B in new_clusters) for A in old_clusters]


@right("hw07.survival")
def compute_stability_by_sets(*args):
    return score_best_matches(lambda A, B, whole: len(A & B) / len(A | B), *args)


@right("hw07.survival")
def compute_stability_by_crosstab(labels, rows, fresh):
    both = pd.crosstab(labels[rows], fresh).to_numpy()
    return (both / (both.sum(axis=0) + both.sum(axis=1)[:, None] - both)).max(axis=1)


@wrong("hw07.survival", "unsampled_rows")
def compute_stability_of_whole_clusters(*args):
    return score_best_matches(lambda A, B, whole: len(A & B) / len(whole | B), *args)


@wrong("hw07.survival", "no_union")
def divide_by_old_size(*args):
    return score_best_matches(lambda A, B, whole: len(A & B) / len(A), *args)


@wrong("hw07.survival", "counted_twice")
def divide_by_summed_sizes(*args):
    return score_best_matches(lambda A, B, whole: len(A & B) / (len(A) + len(B)), *args)


@right("hw07.best_rule")
def find_rule_at_midpoints(X, members, directions=(False, True)):
    rules = []
    for column, values in enumerate(X.T):
        ordered = sorted(set(values))
        for low, high in zip(ordered, ordered[1:]):
            errors = np.count_nonzero((values > low) != members)
            for above in directions:
                count = errors if above else len(X) - errors
                rules.append((count, [column, (low + high) / 2, above]))
    return min(rules)[1]


@right("hw07.best_rule")
def find_rule_by_broadcasting(X, members, compare=np.greater):
    right = (compare(X[:, None], X) == members[:, None, None]).mean(axis=0)
    row, column = np.unravel_index(abs(right - 0.5).argmax(), X.shape)
    return column, X[row, column], right[row, column] > 0.5


@wrong("hw07.best_rule", "always_above")
def find_rule_upwards_only(X, members):
    return find_rule_at_midpoints(X, members, [True])


@wrong("hw07.best_rule", "at_threshold")
def find_rule_with_equality(X, members):
    return find_rule_by_broadcasting(X, members, np.greater_equal)


@right("hw07.stable_but_wrong")
def make_diagonal_lines(size):
    points = [[3 * i + 1e6, 9 * side - i] for i in range(size) for side in (1, 0)]
    return points, [1, 0] * size


@right("hw07.stable_but_wrong")
def make_jittered_lines(size):
    X, labels = map(np.array, make_diagonal_lines(size))
    return (X + np.random.default_rng(1).normal(0, 0.1, X.shape)) / 1000, labels


@wrong("hw07.stable_but_wrong", "units_only")
def make_horizontal_lines(size):
    return [[i, 3 * side] for i in range(size) for side in (0, 1)], [0, 1] * size


@wrong("hw07.stable_but_wrong", "unstable")
def make_rings(size):
    return datasets.rings(2 * size, noise=0)


@wrong("hw07.stable_but_wrong", "gap_too_small")
def make_arbitrary_labels(size):
    return datasets.blobs(2 * size, 2)[0], [0] * size + [1] * size


def label_usable_rows(table, method, sentinels=(-999,)):
    values = table[list("abcdefgh")]
    values = values.mask(values.isin(sentinels)).dropna(thresh=4)
    Z = standardize(values.fillna(values.mean()))
    candidates = [method(k).fit_predict(Z) for k in (2, 3, 4, 5)]
    best = max(candidates, key=lambda labels: metrics.silhouette_score(Z, labels))
    return pd.Series(best, values.index)


@right("hw07.analyse")
def cluster_table_by_ward(table):
    return label_usable_rows(table, AGNES).reindex(table.index, fill_value=-1)


@right("hw07.analyse")
def cluster_table_with_floats_from_one(table):
    labels = 1 + label_usable_rows(table, lambda k: cluster.KMeans(k, n_init=3))
    return labels.reindex(table.index).fillna(-1).tolist()


@wrong("hw07.analyse", "rows_lost")
def label_only_kept_rows(table):
    return label_usable_rows(table, AGNES)


@wrong("hw07.analyse", "marks_as_values")
def keep_sentinel_values(table):
    return label_usable_rows(table, AGNES, ()).reindex(table.index, fill_value=-1)


@wrong("hw07.analyse")
def cluster_unscaled_table(table):
    return KMeans(3).fit_predict(table.select_dtypes("number").fillna(0))


def cluster_dense_points(X, fit_predict):
    sample = np.random.default_rng(0).permutation(X)[:700]
    rank = max(20, len(sample) // 20)  # exceeds any group of outliers
    k_distances = np.sort(cdist(sample, sample))[:, rank]
    core = sample[k_distances < 3 * np.median(k_distances)]
    return fit_predict(core)[cdist(X, core).argmin(axis=1)]


@right("hw07.any_shape")
def fit_spectral_on_dense_points(X, k):
    return cluster_dense_points(
        X, SpectralClustering(k, n_neighbors=12).fit_predict
    ).tolist()


@right("hw07.any_shape")
def label_distant_points_as_noise(X, k):
    radii = np.linalg.norm(X - np.median(X, axis=0), axis=1)
    near, labels = radii < 1.5 * np.quantile(radii, 0.88), np.full(len(X), -1)
    labels[near] = 1 + SpectralClustering(k).fit_predict(X[near])
    return labels


@wrong("hw07.any_shape", "kmeans")
def fit_kmeans(X, k):
    return KMeans(k).fit_predict(X)


@wrong("hw07.any_shape", "clump_as_cluster")
def fit_spectral_with_outliers(X, k):
    return SpectralClustering(k).fit_predict(X)


@wrong("hw07.survival", "largest_intersection")
def match_by_largest_intersection(labels, rows, fresh):
    counts = pd.crosstab(labels[rows], fresh).to_numpy()
    shared = counts.max(axis=1)
    match_sizes = counts.sum(axis=0)[counts.argmax(axis=1)]
    return shared / (counts.sum(axis=1) + match_sizes - shared)


@wrong("hw07.best_rule")
def split_between_tied_values(X, members):
    def count_errors(rule):
        column, index, above = rule
        order = np.argsort(X[:, column], kind="stable")
        return np.sum(((np.arange(len(X)) > index) == above) != members[order])

    column, index, above = min(np.ndindex(X.shape[1], len(X), 2), key=count_errors)
    return column, np.sort(X[:, column])[index], above


@wrong("hw07.prepare", "sparse_kept")
def keep_every_row(X):
    return prepare_table_by_pandas(np.where(np.isnan(X), np.nanmedian(X, axis=0), X))


def compare_selections(r, a, s, b, select):
    return adjusted_rand_score(*select(r, a, s, b))


def join_samples(r, a, s, b, how="inner"):
    both = pd.concat([pd.Series(a, r), pd.Series(b, s)], axis=1, join=how)
    return both.fillna(-1).to_numpy(int).T


register_variants(
    "hw07.agreement",
    compare_selections,
    sorted_apart=lambda r, a, s, b: (
        a[np.isin(np.sort(r), s)],
        b[np.isin(np.sort(s), r)],
    ),
    one_sorted=lambda r, a, s, b: (
        a[np.isin(r, s)],
        b[s.argsort()][np.isin(np.sort(s), r)],
    ),
    union=lambda *args: join_samples(*args, "outer"),
    zero_skipped=lambda r, a, s, b: join_samples(r, a, s[b > 0], b[b > 0]),
    unaligned=lambda r, a, s, b: (a, b),
)


@wrong("hw07.extend", "noise_excluded")
def extend_without_noise(X, rows, labels):
    return extend_labels_by_table(X, rows[labels >= 0], labels[labels >= 0])


def reduce_contingency_table(labels, rows, fresh, reduce):
    both = pd.crosstab(labels[rows], fresh).to_numpy()
    return reduce(both, both / (both.sum(axis=0) + both.sum(axis=1)[:, None] - both))


register_variants(
    "hw07.survival",
    reduce_contingency_table,
    new_size=lambda both, scores: (both / both.sum(axis=0)).max(axis=1),
    sample_size=lambda both, scores: both.max(axis=1) / both.sum(),
    not_reset=lambda both, scores: [scores[: j + 1].max() for j in range(len(both))],
    same_numbers=lambda both, scores: np.diag(scores),
    equal_counts=lambda both, scores: scores[:, : len(both)].max(axis=1),
)


@wrong("hw07.survival", "row_order")
def ignore_row_indices(labels, rows, fresh):
    return compute_stability_by_crosstab(labels, np.arange(len(rows)), fresh)


def search_rules(X, members, options):
    """Minimise the option `cost` over the option `thresholds` of each column."""
    thresholds = options.get("thresholds", lambda x: x)
    cost = options.get("cost", lambda picked, members: (picked != members).sum())
    columns = range(X.shape[1])[options.get("columns", slice(None))]
    rules = [
        (j, t, up) for j in columns for t in thresholds(X[:, j]) for up in (True, False)
    ]
    return min(rules, key=lambda r: cost((X[:, r[0]] > r[1]) == r[2], members))


register_variants(
    "hw07.best_rule",
    search_rules,
    inverted={"cost": lambda picked, members: (picked == members).sum()},
    one_column={"columns": slice(-1, None)},
    one_threshold={"thresholds": lambda x: [x.mean()]},
    grid={"thresholds": lambda x: np.linspace(x.min(), x.max(), 10)},
    one_error_kind={"cost": lambda picked, members: (members & ~picked).sum()},
)


@wrong("hw07.stable_but_wrong", "kmeans_succeeds")
def make_distant_lines(size):
    return [[i, 999 * side] for i in range(size) for side in (0, 1)], [0, 1] * size


def cluster_with_fault(table, options):
    """Cluster by K-Means, with the `options` in place of the correct steps."""
    values = table[list("abcdefgh")].replace(-999, np.nan).dropna(thresh=4)
    X = values.fillna(values.median()).to_numpy()
    k = options.get("k", lambda k: k)(label_usable_rows(table, AGNES).nunique())
    labels = KMeans(k, n_init=3, random_state=0).fit_predict(
        options.get("scale", standardize)(X)
    )
    return pd.Series(labels, values.index).reindex(
        table.index, fill_value=options.get("fill", -1)
    )


register_variants(
    "hw07.analyse",
    cluster_with_fault,
    sparse_rows_clustered={"fill": 0},
    at_most_four={"k": lambda k: min(k, 4)},
    one_too_few={"k": lambda k: k - 1},
    always_five={"k": lambda k: 5},
    fixed_k={"k": lambda k: 3},
    unscaled={"scale": np.copy},
)


@wrong("hw07.analyse", "incomplete_dropped")
def drop_incomplete_rows(table):
    complete = table.replace(-999, np.nan).dropna()
    return label_usable_rows(complete, AGNES).reindex(table.index, fill_value=-1)


@wrong("hw07.analyse", "sentinel_only")
def reject_sentinel_values(table):
    assert not table.isin([-999]).any(axis=None)
    return cluster_table_by_ward(table)


@wrong("hw07.any_shape", "fixed_eps")
def fit_dbscan_with_fixed_eps(X, k):
    return DBSCAN(0.3, min_samples=5).fit_predict(X[:1000])


@wrong("hw07.any_shape", "left_as_noise")
def label_everything_as_noise(X, k):
    return np.full(len(X), -1)


@wrong("hw07.any_shape", "large_units")
def keep_points_within_fixed_radius(X, k):
    sample = X[:400]
    core = sample[(cdist(sample, sample) < 0.3).sum(axis=1) > 4]
    return cdist(X, core).argmin(axis=1)
