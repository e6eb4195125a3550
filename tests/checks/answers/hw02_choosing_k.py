import math
from collections import Counter
from statistics import fmean, pstdev

import numpy as np
import pandas as pd
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist, pdist

from tests.checks.answers import right, wrong
from tutorlib import (
    KMeans,
    pairwise_distances,
    silhouette_samples,
    silhouette_score,
    standardize,
)

COVERS = {
    23: ["silhouettes.singleton_one", "silhouettes.singleton_nan"],
    24: ["silhouettes.self_counted", "silhouettes.pooled"],
    25: ["how_many.least_sse", "gap_curve.no_logarithm", "gap_curve.no_correction"],
}


@right("hw02.sse")
def compute_sse_by_pairs(X, labels):
    clusters = [X[labels == j] for j in set(labels)]
    return sum(pdist(each, "sqeuclidean").sum() / len(each) for each in clusters)


@right("hw02.sse")
def compute_sse_by_pandas(X, labels):
    means = pd.DataFrame(X).groupby(labels).transform("mean")
    return ((X - means) ** 2).to_numpy().sum()


def find_smallest_mean(groups):
    return min(map(np.mean, groups))


def score_each_point(
    X, labels, compute_b=find_smallest_mean, itself=False, singleton_score=0, power=1
):
    scores = []
    for i, row in enumerate(pairwise_distances(X) ** power):
        own = [
            d
            for j, d in enumerate(row)
            if labels[j] == labels[i] and (itself or j != i)
        ]
        b = compute_b([row[labels == other] for other in set(labels) - {labels[i]}])
        scores.append((b - fmean(own)) / max(b, fmean(own)) if own else singleton_score)
    return scores


@right("hw02.silhouettes")
def compute_silhouettes_by_loop(X, labels):
    return score_each_point(X, labels)


@right("hw02.silhouettes")
def compute_silhouettes_with_a_warning(X, labels):
    members = labels[:, None] == np.unique(labels)
    means = cdist(X, X) @ members / (members.sum(axis=0) - members)
    a, b = means[members], np.where(members, np.inf, means).min(axis=1)
    return np.nan_to_num((b - a) / np.maximum(a, b))


@wrong("hw02.silhouettes", "singleton_nan")
def compute_silhouettes_unguarded(X, labels):
    return score_each_point(X, labels, singleton_score=np.nan)


@wrong("hw02.silhouettes", "self_counted")
def compute_silhouettes_counting_itself(X, labels):
    return score_each_point(X, labels, itself=True)


@wrong("hw02.silhouettes", "pooled")
def compute_silhouettes_pooled(X, labels):
    return score_each_point(X, labels, lambda groups: np.concatenate(groups).mean())


@wrong("hw02.silhouettes", "nearest_point")
def compute_silhouettes_to_one_point(X, labels):
    return score_each_point(X, labels, lambda groups: np.concatenate(groups).min())


@wrong("hw02.silhouettes", "squared")
def compute_silhouettes_squared(X, labels):
    return score_each_point(X, labels, power=2)


@right("hw02.gap_curve")
def compute_gap_by_loop(observed, references):
    logs = [[math.log(w) for w in column] for column in zip(*references)]
    gap = [fmean(column) - math.log(w) for column, w in zip(logs, observed)]
    return [gap, [pstdev(column) * math.sqrt(1 + 1 / len(column)) for column in logs]]


@right("hw02.gap_curve")
def compute_gap_by_ratio(observed, references):
    ratios, B = np.log(references / observed), len(references)
    return np.array([ratios.mean(axis=0), np.sqrt(ratios.var(axis=0) * (B + 1) / B)])


@wrong("hw02.gap_curve", "no_logarithm")
def compute_gap_without_logarithms(observed, references):
    error = references.std(axis=0) * np.sqrt(1 + 1 / len(references))
    return references.mean(axis=0) - observed, error


@wrong("hw02.gap_curve", "log_of_mean")
def compute_gap_of_the_mean(observed, references):
    gap = np.log(references.mean(axis=0)) - np.log(observed)
    return gap, compute_gap_by_ratio(observed, references)[1]


@wrong("hw02.gap_curve", "sign")
def compute_gap_reversed(observed, references):
    return compute_gap_by_ratio(1 / observed, 1 / references)


@wrong("hw02.gap_curve", "no_correction")
def compute_gap_uncorrected(observed, references):
    return compute_gap_by_ratio(observed, references)[0], np.log(references).std(axis=0)


@wrong("hw02.gap_curve", "sample_deviation")
def compute_gap_with_sample_deviation(observed, references):
    error = np.log(references).std(axis=0, ddof=1) * np.sqrt(1 + 1 / len(references))
    return compute_gap_by_ratio(observed, references)[0], error


@right("hw02.pick_k")
def select_k_backwards(ks, gap, error):
    best = ks[-1]
    for i in reversed(range(1, len(ks))):
        if gap[i] - gap[i - 1] <= error[i]:
            best = ks[i - 1]
    return float(best)


@right("hw02.pick_k")
def select_k_by_mask(ks, gap, error):
    return ks[np.append(np.diff(gap) <= error[1:], True)].min()


@wrong("hw02.pick_k", "count")
def select_k_with_faulty_fallback(ks, gap, error):
    for i in range(len(ks) - 1):
        if gap[i] >= gap[i + 1] - error[i + 1]:
            return ks[i]
    return len(ks)


@wrong("hw02.pick_k", "as_given")
def select_k_as_in_the_statement(ks, gap, error):
    for i in range(len(ks) - 1):
        if gap[i] >= gap[i + 1] - error[i]:
            return i + 1
    return len(ks)


@right("hw02.purity")
def compute_purity_by_crosstab(truth, found):
    return pd.crosstab(truth, found).max().sum() / len(truth)


@right("hw02.purity")
def compute_purity_by_counter(truth, found):
    best = {}
    for (cluster, _kind), count in Counter(zip(found, truth)).items():
        best[cluster] = max(best.get(cluster, 0), count)
    return sum(best.values()) / len(found)


@wrong("hw02.purity", "by_class")
def compute_purity_swapped(truth, found):
    return compute_purity_by_counter(found, truth)


@wrong("hw02.purity", "count")
def compute_purity_as_a_count(truth, found):
    return compute_purity_by_counter(truth, found) * len(truth)


@right("hw02.weighted_silhouette")
def compute_weighted_silhouette_by_matrix(X, labels, weights):
    members = labels[:, None] == np.unique(labels)
    means = cdist(X, X) * weights @ members / (weights @ members - members)
    a, b = means[members], np.where(members, np.inf, means).min(axis=1)
    return np.nan_to_num((b - a) / np.maximum(a, b)) @ weights / weights.sum()


@right("hw02.weighted_silhouette")
def compute_weighted_silhouette_by_loop(X, labels, weights):
    total = 0
    for x, own, weight in zip(X.tolist(), labels, weights):
        sums, sizes = Counter(), Counter()
        for y, label, w in zip(X.tolist(), labels, weights):
            sums[label] += w * math.dist(x, y)
            sizes[label] += w
        if sizes[own] != 1:
            a = sums.pop(own) / (sizes[own] - 1)
            b = min(sums[label] / sizes[label] for label in sums)
            total += weight * (b - a) / max(a, b)
    return total / sum(weights)


@wrong("hw02.weighted_silhouette", "rounded_weights")
def compute_weighted_silhouette_by_repeating(X, labels, weights):
    times = weights.round().astype(int)
    return silhouette_score(X.repeat(times, axis=0), labels.repeat(times))


def make_collinear_groups(k, m, size, width):
    offsets = [1000 * min(group, m - 1) + 10 * group for group in range(k)]
    X = [[offset + width * i / size, 0] for offset in offsets for i in range(size)]
    return X, [group for group in range(k) for i in range(size)]


@right("hw02.fool_silhouette")
def make_counterexample_with_adjacent_groups(k, m, size):
    return make_collinear_groups(k, m, size, 4)


@right("hw02.fool_silhouette")
def make_counterexample_at_random(k, m, size):
    labels = np.arange(k * size) % k
    X = np.random.default_rng(1).normal(size=(k * size, 2))
    return X + np.column_stack([15 * (labels // m), 1e5 * (labels % m)]), labels


@wrong("hw02.fool_silhouette", "too_tight")
def make_groups_with_tiny_variance(k, m, size):
    return make_collinear_groups(k, m, size, 0.001)


@wrong("hw02.fool_silhouette", "not_clear")
def make_overlapping_groups(k, m, size):
    return make_collinear_groups(k, m, size, 3001)


@right("hw02.suspects")
def find_mislabeled_by_neighbors(X, species, count):
    nearest = cdist(standardize(X), standardize(X)).argsort(axis=1)[:, 1:10]
    agreeing = (species[nearest] == species[:, None]).sum(axis=1)
    return set(agreeing.argsort()[:count].tolist())


@right("hw02.suspects")
def find_mislabeled_by_medians(X, species, count):
    Z = X / np.ptp(X, axis=0)
    D = cdist(Z, [np.median(Z[species == kind], axis=0) for kind in range(3)])
    return sorted(range(len(X)), key=lambda i: D[i].min() / D[i, species[i]])[:count]


@wrong("hw02.suspects", "highest")
def select_highest_silhouettes(X, species, count):
    return silhouette_samples(standardize(X), species).argsort()[-count:]


def compute_sse_curve(X):
    return [KMeans(k, n_init=2, random_state=0).fit(X).inertia_ for k in range(1, 7)]


def compute_silhouette_curve(X):
    models = [KMeans(k, n_init=2, random_state=0) for k in range(2, 7)]
    return [silhouette_score(X, model.fit_predict(X)) for model in models]


@right("hw02.how_many")
def count_clusters_by_silhouette_margin(X):
    reference = np.random.default_rng(0).uniform(X.min(0), X.max(0), X.shape)
    scores = compute_silhouette_curve(X)
    margin = max(scores) - max(compute_silhouette_curve(reference))
    return np.argmax(scores) + 2 if margin > 0.15 else 1


@wrong("hw02.how_many", "shape_ignored")
def count_clusters_by_threshold(X):
    scores = compute_silhouette_curve(X)
    return np.argmax(scores) + 2 if max(scores) > 0.5 else 1


@right("hw02.how_many")
def count_clusters_by_gap(X):
    references = np.random.default_rng(0).uniform(X.min(0), X.max(0), (3, *X.shape))
    gap = np.log([compute_sse_curve(each) for each in references]).mean(0) - np.log(
        compute_sse_curve(X)
    )
    return 1 if gap.max() < gap[0] + 0.4 else 1 + int(np.argmax(gap > gap.max() - 0.15))


@wrong("hw02.how_many", "least_sse")
def count_clusters_by_least_sse(X):
    return np.argmin(compute_sse_curve(X)) + 1


@wrong("hw02.how_many", "silhouette_alone")
def count_clusters_by_silhouette_alone(X):
    return np.argmax(compute_silhouette_curve(X)) + 2


def score_with_terms(X, labels, compute):
    """Return `compute(own, groups)` for each point's distances, or 0 for a singleton."""
    scores = np.zeros(len(X))
    for i, row in enumerate(cdist(X, X)):
        own = np.delete(row, i)[np.delete(labels, i) == labels[i]]
        if own.size:
            scores[i] = compute(
                own, [row[labels == j] for j in set(labels) - {labels[i]}]
            )
    return scores


def compute_score(a, b):
    return (b - a) / max(a, b)


def score_by_centers(X, labels):
    D = cdist(X, [X[labels == j].mean(axis=0) for j in np.unique(labels)])
    return [compute_score(row[j], np.delete(row, j).min()) for row, j in zip(D, labels)]


def make_silhouettes(compute):
    return lambda X, labels: score_with_terms(X, labels, compute)


def make_gap_curve(gap=None, error=None):
    def compute_curve(W, R):
        correct = compute_gap_by_ratio(W, R)
        return gap(W, R) if gap else correct[0], error(np.log(R)) if error else correct[
            1
        ]

    return compute_curve


def make_purity(combine):
    """Return `combine(table)` for the counts, with a row for each cluster."""
    return lambda truth, found: combine(pd.crosstab(found, truth))


def make_weighted_silhouette(**steps):
    """Return the weighted silhouette, with any of its `steps` replaced."""
    steps = {
        "is_alone": lambda w: w.sum() == 1,
        "alone": 0,
        "a": lambda d, w, own: d @ w / (w.sum() - 1),
        "b": lambda groups: min(d @ w / w.sum() for d, w in groups),
        "mean": lambda scores, w: np.average(scores, weights=w),
    } | steps

    def compute_mean(X, labels, weights):
        scores = []
        for row, label, weight in zip(cdist(X, X), labels, weights):
            groups = {j: (row[labels == j], weights[labels == j]) for j in set(labels)}
            d, w = groups.pop(label)
            if steps["is_alone"](w):
                scores.append(steps["alone"])
            else:
                scores.append(
                    compute_score(steps["a"](d, w, weight), steps["b"](groups.values()))
                )
        return steps["mean"](scores, weights)

    return compute_mean


def make_grid_groups(sets, rows, size, spacing=10):
    labels = np.arange(len(sets)).repeat(size)
    noise = np.random.default_rng(0).uniform(-1, 1, (len(labels), 2))
    return np.column_stack([1e4 * sets, spacing * rows])[labels] + noise, labels


def score_species(X, species):
    return silhouette_samples(standardize(X), species)


def fit_three_clusters(X):
    return KMeans(3, n_init=5, random_state=0).fit_predict(standardize(X))


def count_separated_groups(X):
    """Return a correct answer, cached because several wrong ones below derive from it."""
    key = X.tobytes()
    if key not in GROUP_COUNTS:
        GROUP_COUNTS[key] = count_clusters_by_silhouette_margin(X)
    return GROUP_COUNTS[key]


GROUP_COUNTS = {}
OTHER_MISTAKES = {
    "sse.not_accumulated": lambda X, labels: compute_sse_by_pairs(
        X[labels == 0], labels[labels == 0]
    ),
    "silhouettes.farthest_cluster": lambda X, labels: score_each_point(
        X, labels, lambda groups: max(map(np.mean, groups))
    ),
    "silhouettes.own_cluster_in_b": make_silhouettes(
        lambda own, groups: compute_score(
            own.mean(), find_smallest_mean([own, *groups])
        )
    ),
    "silhouettes.b_too_few": lambda X, labels: score_each_point(
        X, labels, lambda groups: min(g.sum() / (len(g) - 1) for g in groups)
    ),
    "silhouettes.centers": score_by_centers,
    "silhouettes.zeros_dropped": make_silhouettes(
        lambda own, groups: compute_score(
            own[own > 0].mean(), find_smallest_mean(groups)
        )
    ),
    "silhouettes.sign": lambda X, labels: -np.array(score_each_point(X, labels)),
    "silhouettes.wrong_divisor": make_silhouettes(
        lambda own, groups: 1 - own.mean() / find_smallest_mean(groups)
    ),
    "gap_curve.other_base": make_gap_curve(lambda W, R: np.log10(R / W).mean(axis=0)),
    "gap_curve.one_logarithm": make_gap_curve(lambda W, R: np.log(R).mean(axis=0) - W),
    "gap_curve.no_axis": make_gap_curve(
        error=lambda L: L.std() * (1 + 1 / len(L)) ** 0.5
    ),
    "gap_curve.raw_deviation": make_gap_curve(
        error=lambda L: np.exp(L).std(0) * (1 + 1 / len(L)) ** 0.5
    ),
    "gap_curve.columns_counted": make_gap_curve(
        error=lambda L: L.std(0) * (1 + 1 / len(L.T)) ** 0.5
    ),
    "gap_curve.wrong_factor": make_gap_curve(error=lambda L: L.std(0) / len(L) ** 0.5),
    "gap_curve.variance": make_gap_curve(
        error=lambda L: L.var(0) * (1 + 1 / len(L)) ** 0.5
    ),
    "pick_k.loop_index": lambda ks, gap, s: next(
        (i + 1 for i in range(len(ks) - 1) if gap[i] >= gap[i + 1] - s[i + 1]), ks[-1]
    ),
    "pick_k.fallback": lambda ks, gap, s: next(
        iter(ks[:-1][np.diff(gap) <= s[1:]]), None
    ),
    "purity.unweighted": make_purity(lambda T: (T.max(axis=1) / T.sum(axis=1)).mean()),
    "purity.label_summed": make_purity(
        lambda T: T.idxmax(axis=1).sum() / T.sum().sum()
    ),
    "purity.consecutive": make_purity(
        lambda T: T[T.index < len(T)].max(axis=1).sum() / T.sum().sum()
    ),
    "purity.one_cluster": make_purity(lambda T: T.max().max() / T.sum().sum()),
    "purity.counted_once": lambda truth, found: len(set(found)) / len(found),
    "purity.per_cluster": make_purity(lambda T: T.max(axis=1).mean()),
    "purity.one_to_one": make_purity(
        lambda T: T.to_numpy()[linear_sum_assignment(-T)].sum() / T.sum().sum()
    ),
    "purity.not_consecutive": lambda truth, found: (
        sum(np.bincount(truth[found == j]).max() for j in range(len(set(found))))
        / len(found)
    ),
    "weighted_silhouette.repeated_rows": lambda X, labels, w: silhouette_score(
        X.repeat(w, axis=0), labels.repeat(w)
    ),
    "weighted_silhouette.final_mean": make_weighted_silhouette(
        mean=lambda s, w: np.mean(s)
    ),
    "weighted_silhouette.final_divisor": make_weighted_silhouette(
        mean=lambda s, w: np.mean(s * w)
    ),
    "weighted_silhouette.one_row_singleton": make_weighted_silhouette(
        is_alone=lambda w: len(w) == 1
    ),
    "weighted_silhouette.singleton_score": make_weighted_silhouette(alone=1),
    "weighted_silhouette.whole_row_excluded": make_weighted_silhouette(
        is_alone=lambda w: len(w) == 1, a=lambda d, w, own: d @ w / (w.sum() - own)
    ),
    "weighted_silhouette.self_counted": make_weighted_silhouette(
        a=lambda d, w, own: d @ w / w.sum()
    ),
    "weighted_silhouette.row_counts": make_weighted_silhouette(
        b=lambda groups: min(np.mean(d * w) for d, w in groups)
    ),
    "weighted_silhouette.unweighted_distances": make_weighted_silhouette(
        b=lambda groups: min(d.mean() for d, w in groups)
    ),
    "weighted_silhouette.pooled": make_weighted_silhouette(
        b=lambda groups: sum(d @ w for d, w in groups) / sum(w.sum() for d, w in groups)
    ),
    "fool_silhouette.remainder": lambda k, m, size: make_grid_groups(
        *np.divmod(np.arange(k // m * m), m)[::-1], size
    ),
    "fool_silhouette.two_only": lambda k, m, size: make_grid_groups(
        *np.divmod(np.arange(k), 2)[::-1], size
    ),
    "fool_silhouette.no_lead": lambda k, m, size: make_grid_groups(
        np.zeros(k), np.arange(k), size
    ),
    "suspects.unscaled": lambda X, s, n: silhouette_samples(X, s).argsort()[:n],
    "suspects.all_negative": lambda X, s, n: np.flatnonzero(score_species(X, s) < 0),
    "suspects.scores": lambda X, s, n: np.sort(score_species(X, s))[:n],
    "suspects.near_zero": lambda X, s, n: abs(score_species(X, s)).argsort()[:n],
    "suspects.kmeans_scored": lambda X, s, n: score_species(
        X, fit_three_clusters(X)
    ).argsort()[:n],
    "suspects.numbers_compared": lambda X, s, n: np.flatnonzero(
        fit_three_clusters(X) != s
    )[:n],
    "how_many.always_one": lambda X: 1,
    "how_many.offset": lambda X: max(count_separated_groups(X) - 1, 1),
    "how_many.five_at_most": lambda X: min(count_separated_groups(X), 5),
    "how_many.some_noise": lambda X: max(
        count_separated_groups(X), 2 if X.shape == (100, 2) else 1
    ),
    "how_many.missed": lambda X: 1 if X.shape[1] == 6 else count_separated_groups(X),
}

for key, function in OTHER_MISTAKES.items():
    name, mistake = key.split(".")
    wrong(f"hw02.{name}", mistake)(function)


wrong("hw02.how_many", "never_one")(lambda X: max(count_separated_groups(X), 2))


wrong("hw02.how_many", "too_strict")(
    lambda X: (
        1
        if (count_separated_groups(X), X.shape[1]) == (4, 6)
        else count_separated_groups(X)
    )
)


@wrong("hw02.purity")
def count_every_tied_majority(truth, found):
    counts = (np.bincount(truth[found == label]) for label in set(found))
    return sum(each[each == each.max()].sum() for each in counts) / len(truth)
