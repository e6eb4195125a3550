"""Other answers to homework 5."""

import math
import warnings

import numpy as np
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist
from sklearn.cluster import DBSCAN

from tests.checks.answers import right, wrong

COVERS = {
    33: ["neighbors.strict", "dbscan.strict"],
    34: ["neighbors.self_not_counted", "dbscan.self_not_counted"],
    35: ["neighbors.squared", "dbscan.squared"],
    36: "dbscan.border_left_as_noise",
    37: ["waves.border_spreads", "dbscan.border_spreads", "dbscan.recursion"],
    38: ["dbscan.size_for_density", "dbscan.small_dropped"],
}


@right("hw05.neighbors")
def find_neighbors_by_loop(X, row, eps):
    return {i for i, point in enumerate(X) if math.dist(point, X[row]) <= eps}


@wrong("hw05.neighbors", "two_columns")
def find_neighbors_in_plane(X, row, eps):
    return np.flatnonzero(np.hypot(X[:, 0] - X[row, 0], X[:, 1] - X[row, 1]) <= eps)


@right("hw05.neighbors")
def find_neighbors_by_squares(X, row, eps):
    return np.where(((X - X[row]) ** 2).sum(axis=1) <= eps**2)[0][::-1]


@right("hw05.point_kinds")
def classify_by_matrix(X, eps, min_samples):
    neighborhoods = cdist(X, X) <= eps
    core = neighborhoods.sum(axis=1) >= min_samples
    return np.where(core, "core", np.where(neighborhoods @ core, "border", "noise"))


@right("hw05.point_kinds")
def classify_by_promotion(X, eps, min_samples):
    kinds = ["noise"] * len(X)
    for row in range(len(X)):
        neighborhoods = find_neighbors_by_loop(X, row, eps)
        if len(neighborhoods) >= min_samples:
            print(row, "is core")
            kinds = [
                "border" if i in neighborhoods and k == "noise" else k
                for i, k in enumerate(kinds)
            ]
            kinds[row] = "core"
    return tuple(kinds)


@right("hw05.waves")
def iterate_levels_by_masks(X, start, eps, min_samples):
    neighborhoods = cdist(X, X) <= eps
    neighborhoods[neighborhoods.sum(axis=1) < min_samples] = False
    level = visited = np.arange(len(X)) == start
    while level.any():
        yield np.flatnonzero(level)
        level = neighborhoods[level].any(axis=0) & ~visited
        visited = visited | level


@wrong("hw05.waves", "empty_level")
def list_levels_with_empty_last(X, start, eps, min_samples):
    history = [{start}]
    while history[-1]:
        neighborhoods = [find_neighbors_by_loop(X, row, eps) for row in history[-1]]
        found = set().union(
            *(rows for rows in neighborhoods if len(rows) >= min_samples)
        )
        history.append(found.difference(*history))
    return history


@right("hw05.waves")
def list_levels_as_sets(*args):
    return list_levels_with_empty_last(*args)[:-1]


def expand_clusters(neighborhoods, core, order, noise_is_final=False):
    labels, visited = [-1] * len(neighborhoods), set()
    for start in order:
        if start in visited:
            continue
        if noise_is_final:
            visited.add(start)
        stack = [start] * bool(core[start])
        while stack:
            row = stack.pop()
            labels[row] = 100 + start
            visited.add(row)
            if core[row]:
                stack += [other for other in neighborhoods[row] if other not in visited]
    return labels


def find_neighborhoods_and_core(X, eps, min_samples):
    neighborhoods = KDTree(X).query_ball_point(X, eps)
    return neighborhoods, [len(rows) >= min_samples for rows in neighborhoods]


@right("hw05.dbscan")
def cluster_in_reverse(X, eps, min_samples):
    warnings.warn("Still to be tidied.", stacklevel=1)
    return expand_clusters(
        *find_neighborhoods_and_core(X, eps, min_samples), reversed(range(len(X)))
    )


@right("hw05.dbscan")
def assign_border_to_nearest_core(X, eps, min_samples):
    core = np.flatnonzero(find_neighborhoods_and_core(X, eps, min_samples)[1])
    if not len(core):
        return -np.ones(len(X))
    tree = KDTree(X[core])
    groups = connected_components(tree.sparse_distance_matrix(tree, eps).tocsr())[1]
    distances, nearest = tree.query(X)
    return np.where(distances <= eps, groups[nearest], -1)


@wrong("hw05.dbscan", "border_left_as_noise")
def keep_visited_points_as_noise(X, eps, min_samples):
    return expand_clusters(
        *find_neighborhoods_and_core(X, eps, min_samples), range(len(X)), True
    )


@wrong("hw05.dbscan", "border_spreads")
def expand_every_point(X, eps, min_samples):
    neighborhoods, core = find_neighborhoods_and_core(X, eps, min_samples)
    return expand_clusters(neighborhoods, [True] * len(X), np.flatnonzero(core))


@wrong("hw05.dbscan", "small_missing")
def drop_small_clusters(X, eps, min_samples):
    labels = np.array(cluster_in_reverse(X, eps, min_samples))
    return drop_small_labels(labels, min_samples)


@wrong("hw05.dbscan", "recursion")
def cluster_recursively(X, eps, min_samples):
    (neighborhoods, core), labels = (
        find_neighborhoods_and_core(X, eps, min_samples),
        [-1] * len(X),
    )

    def visit(row, cluster):
        if labels[row] == -1:
            labels[row] = cluster
            for other in neighborhoods[row] * core[row]:
                visit(other, cluster)

    for row in np.flatnonzero(core):
        visit(row, row)
    return labels


for mistake, function in {
    "strict": lambda X, eps, m: cluster_in_reverse(X, eps * (1 - 1e-7), m),
    "self_not_counted": lambda X, eps, m: cluster_in_reverse(X, eps, m + 1),
    "squared": lambda X, eps, m: cluster_in_reverse(X, eps**0.5, m),
}.items():
    wrong("hw05.dbscan", mistake)(function)


@right("hw05.weighted_dbscan")
def cluster_weighted_in_reverse(X, weights, eps, min_weight):
    neighborhoods = [find_neighbors_by_loop(X, row, eps) for row in range(len(X))]
    core = [sum(weights[row] for row in rows) >= min_weight for rows in neighborhoods]
    return expand_clusters(neighborhoods, core, reversed(range(len(X))))


@right("hw05.weighted_dbscan")
def cluster_weighted_by_matrix(X, weights, eps, min_weight):
    neighborhoods = cdist(X, X) <= eps
    core = neighborhoods @ weights >= min_weight
    groups = connected_components(neighborhoods & core & core[:, None])[1]
    return np.where(
        neighborhoods @ core, groups[(neighborhoods & core).argmax(axis=1)], -1
    )


for mistake, function in {
    "weights_ignored": lambda X, w, eps, min_weight: cluster_in_reverse(
        X, eps, min_weight
    ),
    "strict": lambda X, w, eps, min_weight: cluster_weighted_by_matrix(
        X, w, eps, min_weight * (1 + 1e-9)
    ),
    "strict_eps": lambda X, w, eps, min_weight: cluster_weighted_by_matrix(
        X, w, eps * (1 - 1e-7), min_weight
    ),
    "rounded_weights": lambda X, w, *rest: cluster_weighted_by_matrix(
        X, np.ceil(w), *rest
    ),
    "whole_only": lambda X, w, *rest: cluster_weighted_by_matrix(
        X, w.astype(int), *rest
    ),
}.items():
    wrong("hw05.weighted_dbscan", mistake)(function)


@right("hw05.lone_cluster")
def build_star(eps, min_samples):
    """One arm for each neighbour, each along an axis of its own."""
    arm = [2.7] * min_samples + [1.8, 0.9]
    arms = [np.outer(arm, axis) for axis in np.eye(min_samples - 1)]
    return eps * np.vstack([*arms, np.zeros(min_samples - 1)])


@right("hw05.lone_cluster")
def build_line_with_exact_spacing(eps, min_samples):
    side = [3] * min_samples + [2] + [1] * (min_samples - 3)
    return [sign * eps * step for sign in (1, -1) for step in side] + [0]


for mistake, function in {
    "visited_first": lambda *args: build_star(*args)[::-1],
    "one_short": lambda eps, m: build_star(eps, m - 1),
    "other_eps": lambda eps, m: build_line_with_exact_spacing(eps / 3, m),
    "one_cluster": lambda eps, m: [[0]] * m,
    "noise_for_a_cluster": lambda eps, m: [[0]] * m + [[5 * eps]],
}.items():
    wrong("hw05.lone_cluster", mistake)(function)


@right("hw05.joining_eps")
def search_by_bisection(X, a, b, min_samples):
    D = cdist(X, X)
    low, high = 0, D.max()
    for _ in range(22):
        eps = (low + high) / 2
        core = (eps >= D).sum(axis=1) >= min_samples
        groups = connected_components((eps >= D) & core & core[:, None])[1]
        low, high = (low, eps) if groups[a] == groups[b] else (eps, high)
    return high


@right("hw05.joining_eps")
def search_minimax_path(X, a, b, min_samples):
    D = [[math.dist(p, q) for q in X] for p in X]
    core_distances = [sorted(row)[min_samples - 1] for row in D]
    queue = dict.fromkeys(range(len(X)), math.inf) | {a: core_distances[a]}
    while (row := min(queue, key=queue.get)) != b:
        eps = queue.pop(row)
        for other, best in queue.items():
            queue[other] = min(best, max(eps, D[row][other], core_distances[other]))
    return float(f"{queue[b]:.5g}")


for mistake, function in {
    "one_step": lambda X, a, b, m: math.dist(X[a], X[b]),
    "no_path": lambda X, a, b, m: np.sort(cdist(X[[a, b]], X))[:, m - 1].max(),
    "imprecise": lambda *args: 1.002 * search_minimax_path(*args),
    "density_ignored": lambda X, a, b, m: search_minimax_path(X, a, b, 1),
    "self_not_counted": lambda X, a, b, m: search_minimax_path(X, a, b, m + 1),
}.items():
    wrong("hw05.joining_eps", mistake)(function)


def sort_k_distances(X, k):
    return np.sort(KDTree(X).query(X, k)[0][:, -1])


@right("hw05.choose_eps")
def double_median_k_distance(X, min_samples):
    return 2 * np.median(sort_k_distances(X, min_samples))


@right("hw05.choose_eps")
def increase_eps_until_unfragmented(X, min_samples):
    eps = sort_k_distances(X, min_samples)[len(X) * 3 // 4]
    while True:
        labels = DBSCAN(eps, min_samples=min_samples).fit_predict(X)
        sizes = np.bincount(labels + 1)[1:]
        if sizes[sizes > 150].sum() > 0.85 * len(X):
            return eps
        eps *= 1.1


for mistake, function in {
    "too_small": lambda X, m: X.std() / 500,
    "set_by_strays": lambda X, m: 2**0.5 * sort_k_distances(X, m)[-1],
    "fixed_eps": lambda X, m: 0.3,
    "largest_jump": lambda X, m: (curve := sort_k_distances(X, m))[
        np.diff(curve).argmax()
    ],
    "mean": lambda X, m: sort_k_distances(X, m).mean(),
    "outlier_quantile": lambda X, m: 1.5 * np.percentile(sort_k_distances(X, m), 98),
    "lowest_quantile": lambda X, m: 2 * np.percentile(sort_k_distances(X, m), 0.8),
    "small_margin": lambda X, m: np.median(sort_k_distances(X, m)),
    "large_margin": lambda X, m: 20 * np.median(sort_k_distances(X, m + 1)),
    "added_margin": lambda X, m: 0.05 + np.median(sort_k_distances(X, m)),
}.items():
    wrong("hw05.choose_eps", mistake)(function)


@right("hw05.two_densities")
def cluster_by_mutual_neighbors(X):
    neighborhoods = cdist(X, X).argsort(axis=1).argsort(axis=1) < 10
    return connected_components(neighborhoods & neighborhoods.T)[1]


@right("hw05.two_densities")
def split_by_core_distance(X, offset=100):
    core_distances = KDTree(X).query(X, 4)[0][:, -1]
    dense, labels = core_distances < 4 * core_distances.min(), np.zeros(len(X), int)
    for rows, first in (dense, 0), (~dense, offset):
        if rows.any():
            model = DBSCAN(1.1 * core_distances[rows].max(), min_samples=4)
            labels[rows] = first + model.fit_predict(X[rows])
    return labels.tolist()


@wrong("hw05.two_densities", "dense_merged")
def cluster_with_one_eps(X):
    return DBSCAN(1.1 * sort_k_distances(X, 5)[-1]).fit_predict(X)


@wrong("hw05.joining_eps", "core_ends_only")
def require_only_core_ends(X, a, b, min_samples):
    core_distances = np.sort(cdist(X[[a, b]], X))[:, min_samples - 1]
    return max(search_minimax_path(X, a, b, 1), *core_distances)


@wrong("hw05.joining_eps", "border_accepted")
def compare_only_labels(X, a, b, min_samples):
    low, high = 0, cdist(X, X).max()
    for _ in range(22):
        eps = (low + high) / 2
        labels = cluster_in_order(X, eps, min_samples)
        low, high = (low, eps) if labels[a] == labels[b] != -1 else (eps, high)
    return high


@wrong("hw05.waves", "repeated_rows")
def repeat_last_level(*args):
    *levels, last = iterate_levels_by_masks(*args)
    return [*levels, [*last, *last]]


def cluster_in_order(X, eps, min_samples):
    neighborhoods, core = find_neighborhoods_and_core(X, eps, min_samples)
    return np.array(expand_clusters(neighborhoods, core, range(len(X))))


def drop_small_labels(labels, min_size):
    return np.where(np.bincount(labels + 1)[labels + 1] < min_size, -1, labels)


def label_levels(X, eps, min_samples, find_levels, starts=None, step=0):
    """Label `find_levels(start)` from each core point; `step` is added for each level."""
    labels, cluster = np.full(len(X), -1), 0
    core = find_neighborhoods_and_core(X, eps, min_samples)[1]
    for start in np.flatnonzero(core if starts is None else starts):
        if labels[start] == -1:
            cluster += 1
            for level in find_levels(start):
                labels[list(level)] = cluster = cluster + step
    return labels


def search_by_tree(X, eps, min_samples):
    """Return a function that lists the levels from a start."""
    neighborhoods, core = find_neighborhoods_and_core(X, eps, min_samples)

    def iterate_levels(start):
        level, reached = {start}, set()
        while level:
            yield level
            reached |= level
            level = {
                i for row in level if core[row] for i in neighborhoods[row]
            } - reached

    return iterate_levels


for mistake, function in {
    "small_dropped": lambda X, eps, m: drop_small_labels(
        cluster_in_order(X, eps, m), m
    ),
    "size_for_density": lambda X, eps, m: drop_small_labels(
        cluster_in_order(X, eps, 1), m
    ),
    "some_borders_missing": lambda *args: expand_clusters(
        *find_neighborhoods_and_core(*args), reversed(range(len(args[0]))), True
    ),
    "noise_label": lambda *args: cluster_in_order(*args) + 1,
    "one_number": lambda *args: cluster_in_order(*args).clip(max=0),
    "any_start": lambda *args: label_levels(
        *args, search_by_tree(*args), np.ones(len(args[0]))
    ),
    "number_per_level": lambda *args: label_levels(
        *args, search_by_tree(*args), step=1
    ),
    "no_expansion": lambda X, eps, m: label_levels(
        X, eps, m, lambda row: [find_neighbors_by_squares(X, row, eps)]
    ),
}.items():
    wrong("hw05.dbscan", mistake)(function)


def make_weighted_answer(total=np.matmul, expands_border=False, noise_is_final=False):
    def cluster_weighted(X, weights, eps, min_weight):
        adjacency = cdist(X, X) <= eps
        core = total(adjacency, weights) >= min_weight
        order = np.flatnonzero(core | noise_is_final)
        neighborhoods = [np.flatnonzero(row) for row in adjacency]
        return expand_clusters(
            neighborhoods, core | expands_border, order, noise_is_final
        )

    return cluster_weighted


for mistake, function in {
    "own_weight_twice": make_weighted_answer(lambda A, w: A @ w + w),
    "own_weight_omitted": make_weighted_answer(lambda A, w: A @ w - w),
    "own_weight_only": make_weighted_answer(lambda A, w: w),
    "own_weight_repeated": make_weighted_answer(lambda A, w: (A * w).sum(axis=0)),
    "border_spreads": make_weighted_answer(expands_border=True),
    "border_left_as_noise": make_weighted_answer(noise_is_final=True),
    "unweighted_search": lambda X, w, eps, m: label_levels(
        X, eps, m, search_by_tree(X, eps, m), (cdist(X, X) <= eps) @ w >= m
    ),
}.items():
    wrong("hw05.weighted_dbscan", mistake)(function)


@wrong("hw05.two_densities", "no_second_density")
def require_sparse_discs(X):
    labels = np.array(split_by_core_distance(X))
    return labels + labels[labels >= 100].min()


for mistake, function in {
    "shared_numbers": lambda X: split_by_core_distance(X, offset=0),
    "sparse_as_noise": lambda X: DBSCAN(3 * sort_k_distances(X, 5)[9]).fit_predict(X),
    "one_scale": lambda X: DBSCAN(
        3 * sort_k_distances(X, 5)[9], min_samples=1
    ).fit_predict(X),
}.items():
    wrong("hw05.two_densities", mistake)(function)
