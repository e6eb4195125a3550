from itertools import combinations
from math import dist, sqrt

import numpy as np
from scipy.cluster import hierarchy
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import cdist, pdist, squareform

from tests.checks.answers import right, wrong
from tutorlib import AGNES, KMeans, pairwise_distances

COVERS = {
    27: "tree_of_towns.read_as_points",
    28: ["closest_pair.diagonal", "closest_pair.zeros_masked"],
    29: ["average_update.sizes_ignored", "agglomerate.sizes_ignored"],
    30: [
        "ward_update.unsquared",
        "ward_update.plus_sign",
        "agglomerate.rise_as_height",
    ],
    31: "agglomerate.row_numbers",
    32: "cut_tree.by_height",
}


@right("hw04.closest_pair")
def find_last_closest_pair(D):
    return min(combinations(reversed(range(len(D))), 2), key=lambda pair: D[pair])


@right("hw04.closest_pair")
def find_pair_with_infinite_diagonal(D):
    masked = D + np.diag(np.full(len(D), np.inf))
    print(masked)
    return np.argwhere(masked == masked.min())[0]


@wrong("hw04.closest_pair", "diagonal")
def find_minimum_entry(D):
    return np.unravel_index(D.argmin(), D.shape)


@wrong("hw04.closest_pair", "zeros_masked")
def find_minimum_nonzero_entry(D):
    return find_minimum_entry(np.where(D == 0, np.inf, D))


@right("hw04.average_update")
def update_average_with_numpy(d_sv, d_tv, n_s, n_t):
    return np.average([d_sv, d_tv], axis=0, weights=[n_s, n_t])


@right("hw04.average_update")
def update_average_by_interpolation(d_sv, d_tv, n_s, n_t):
    return [a + (b - a) * n_t / (n_s + n_t) for a, b in zip(d_sv, d_tv)]


@right("hw04.ward_update")
def update_ward_with_loop(d_sv, d_tv, d_st, n_s, n_t, n_v):
    return [
        sqrt(((n_s + n) * a * a + (n_t + n) * b * b - n * d_st**2) / (n_s + n_t + n))
        for a, b, n in zip(d_sv, d_tv, n_v)
    ]


@right("hw04.ward_update")
def update_ward_regrouped(d_sv, d_tv, d_st, n_s, n_t, n_v):
    a, b = np.square([d_sv, d_tv])
    return ((n_s * a + n_t * b + n_v * (a + b - d_st**2)) / (n_s + n_t + n_v)) ** 0.5


def compute_linkage_distance(A, B, method):
    if method == "average":
        return cdist(A, B).mean()
    return dist(A.mean(0), B.mean(0)) * sqrt(2 * len(A) * len(B) / (len(A) + len(B)))


@right("hw04.agglomerate")
def agglomerate_from_points(X, method, skip_zeros=False):
    clusters, Z = {i: X[[i]] for i in range(len(X))}, []
    distances = {(j, i): dist(X[i], X[j]) for i, j in combinations(clusters, 2)}
    while distances:
        a, b = min(
            reversed(distances),
            key=lambda p: (skip_zeros and not distances[p], distances[p]),
        )
        merged, new = np.vstack([clusters.pop(a), clusters.pop(b)]), len(X) + len(Z)
        Z.append((a, b, distances[a, b], len(merged)))
        distances = {
            pair: distance
            for pair, distance in distances.items()
            if not {a, b} & set(pair)
        }
        distances |= {
            (new, v): compute_linkage_distance(merged, V, method)
            for v, V in clusters.items()
        }
        clusters[new] = merged
    return Z


@right("hw04.agglomerate")
def agglomerate_in_fixed_matrix(X, method, rename=True):
    n, Z = len(X), []
    D, ids, sizes = cdist(X, X), list(range(n)), np.ones(n)
    np.fill_diagonal(D, np.inf)
    for new in range(n, 2 * n - 1):
        s, t = find_minimum_entry(D)
        Z.append([ids[s], ids[t], D[s, t], sizes[s] + sizes[t]])
        if method == "ward":
            row = update_ward_regrouped(D[s], D[t], D[s, t], sizes[s], sizes[t], sizes)
        else:
            row = update_average_with_numpy(D[s], D[t], sizes[s], sizes[t])
        D[s] = D[:, s] = row
        D[t] = D[:, t] = np.inf
        ids[s], sizes[s] = new if rename else s, sizes[s] + sizes[t]
    return np.array(Z)


@wrong("hw04.agglomerate", "row_numbers")
def reuse_row_numbers_as_ids(X, method):
    return agglomerate_in_fixed_matrix(X, method, rename=False)


@wrong("hw04.agglomerate", "zeros_masked")
def merge_zero_distances_last(X, method):
    return agglomerate_from_points(X, method, skip_zeros=True)


@wrong("hw04.agglomerate", "diagonal")
def merge_clusters_with_themselves(X, method):
    return [[i, i, 0, 2] for i in range(len(X) - 1)]


@wrong("hw04.agglomerate", "constant_size")
def report_constant_sizes(X, method):
    return [[*row[:3], 2] for row in agglomerate_from_points(X, method)]


@right("hw04.cut_tree")
def cut_by_members(Z, k):
    n = len(Z) + 1
    members = {i: [i] for i in range(n)}
    for new, (a, b, *_) in enumerate(Z[: n - k], n):
        members[new] = members.pop(int(a)) + members.pop(int(b))
    labels = {
        i: label for label, group in enumerate(members.values(), 1) for i in group
    }
    return [labels[i] for i in range(n)]


@right("hw04.cut_tree")
def cut_from_the_root(Z, k):
    n = len(Z) + 1
    labels = np.arange(2 * n - 1)
    for row in reversed(range(n - k)):
        labels[Z[row, :2].astype(int)] = labels[n + row]
    return labels[:n]


@wrong("hw04.cut_tree", "by_height")
def cut_by_threshold(Z, k):
    threshold = np.r_[-1, np.sort(Z[:, 2])][len(Z) + 1 - k]
    labels = np.arange(len(Z) + 1)
    for new, row in enumerate(Z, len(Z) + 1):
        if row[2] <= threshold:
            labels[np.isin(labels, row[:2])] = new
    return labels


@wrong("hw04.cut_tree", "one_merge_over")
def apply_one_extra_merge(Z, k):
    return cut_by_members(Z, k - 1)


@right("hw04.tree_of_towns")
def condense_with_loop(D):
    flat = [D[pair] for pair in combinations(range(len(D)), 2)]
    return hierarchy.linkage(flat, method="average").tolist()


@right("hw04.tree_of_towns")
def swap_children(D):
    return hierarchy.average(D[np.triu_indices(len(D), 1)])[:, [1, 0, 2, 3]]


@wrong("hw04.tree_of_towns", "read_as_points")
def pass_square_matrix(D):
    return hierarchy.linkage(D, "average")


@right("hw04.splinter")
def split_with_sets(D):
    rest, splinter = set(range(len(D))), set()

    def compute_gain(i):
        to_splinter = sum(D[i, j] for j in splinter) / len(splinter) if splinter else 0
        return sum(D[i, j] for j in rest) / (len(rest) - 1) - to_splinter

    while len(rest) > 1 and compute_gain(point := max(rest, key=compute_gain)) > 0:
        rest.remove(point)
        splinter.add(point)
    return splinter


@right("hw04.splinter")
def split_in_reverse_order(D):
    return [len(D) - 1 - row for row in split_with_sets(D[::-1, ::-1])]


@wrong("hw04.splinter", "remainder")
def return_remaining_points(D):
    return sorted(set(range(len(D))) - split_with_sets(D), reverse=True)


@right("hw04.falling")
def build_simplex_as_lists(n):
    return [[5 * (i != j) for j in range(n)] for i in range(n)]


@right("hw04.falling")
def build_rotated_simplex(n):
    return np.linalg.qr(np.random.default_rng(0).normal(size=(40, n)))[0].T


@wrong("hw04.falling", "flat")
def build_polygon(n):
    angles = 2 * np.pi * np.arange(n) / n
    return np.c_[np.cos(angles), np.sin(angles)]


@right("hw04.roads")
def run_prim(X, usable=lambda length: True):
    D, visited, pairs = cdist(X, X), [len(X) - 1], set()
    while unvisited := set(range(len(X))) - set(visited):
        options = (
            (D[i, j], i, j) for i in visited for j in unvisited if usable(D[i, j])
        )
        _, i, j = min(options)
        visited.append(j)
        pairs.add((i, j))
    return pairs


def sort_pairs_by_length(X):
    return sorted(combinations(range(len(X)), 2), key=lambda p: dist(*X[list(p)]))


@right("hw04.roads")
def run_kruskal(X):
    components, pairs = [{i} for i in range(len(X))], []
    for i, j in sort_pairs_by_length(X):
        if j not in components[i]:
            pairs.append([j, i])
            for town in (joined := components[i] | components[j]):
                components[town] = joined
    return pairs


@wrong("hw04.roads", "loops")
def select_shortest_edges(X):
    return sort_pairs_by_length(X)[: len(X) - 1]


@wrong("hw04.roads", "one_path")
def build_nearest_neighbor_path(X):
    path = [0]
    while unvisited := set(range(len(X))) - set(path):
        path.append(min(unvisited, key=lambda j: dist(X[path[-1]], X[j])))
    return list(zip(path, path[1:]))


@wrong("hw04.roads", "zeros_masked")
def skip_zero_length_edges(X):
    return run_prim(X, lambda length: length > 0)


@right("hw04.weighted_ward")
def merge_by_weighted_sse(X, weights):
    def compute_sse(rows):
        mean = weights[rows] @ X[rows] / weights[rows].sum()
        return weights[rows] @ ((X[rows] - mean) ** 2).sum(axis=1)

    clusters, heights = [[i] for i in range(len(X))], []
    while len(clusters) > 1:
        increases = [
            (compute_sse(a + b) - compute_sse(a) - compute_sse(b), a, b)
            for a, b in combinations(clusters, 2)
        ]
        increase, a, b = min(increases)
        clusters = [c for c in clusters if c not in (a, b)] + [a + b]
        heights.append(sqrt(2 * max(increase, 0)))
    return heights


@right("hw04.weighted_ward")
def merge_by_lance_williams(X, weights, weight_initial_distances=True):
    w, heights = weights.astype(float), []
    D = cdist(X, X) * (
        np.sqrt(2 / np.add.outer(1 / w, 1 / w)) if weight_initial_distances else 1
    )
    np.fill_diagonal(D, np.inf)
    for _ in X[1:]:
        s, t = find_minimum_entry(D)
        heights.append(D[s, t])
        D[s] = D[:, s] = update_ward_regrouped(D[s], D[t], D[s, t], w[s], w[t], w)
        D[t] = D[:, t] = np.inf
        w[s] += w[t]
    return heights


@wrong("hw04.weighted_ward", "plain_start")
def weight_only_the_updates(X, weights):
    return merge_by_lance_williams(X, weights, weight_initial_distances=False)


@wrong("hw04.weighted_ward", "rise_as_height")
def report_sse_increases(X, weights):
    return np.square(merge_by_lance_williams(X, weights)) / 2


@wrong("hw04.weighted_ward", "repeated_rows")
def repeat_rows(X, weights):
    repeated = X.repeat(np.ceil(weights).astype(int), axis=0)
    return agglomerate_in_fixed_matrix(repeated, "ward")[1 - len(X) :, 2]


@right("hw04.zones")
def cut_by_chord_length(places, km):
    lat, lon = np.radians(places).T
    xyz = np.c_[np.cos(lat) * np.cos(lon), np.cos(lat) * np.sin(lon), np.sin(lat)]
    return hierarchy.fcluster(
        hierarchy.complete(xyz), 2 * np.sin(km / 6371 / 2), "distance"
    )


@right("hw04.zones")
def cut_by_counting_heights(places, km):
    D = pairwise_distances(places, metric="great_circle")
    model = AGNES(1, "complete", "precomputed").fit(D)
    return model.cut(1 + int((model.distances_ > km).sum())).tolist()


@wrong("hw04.zones", "single")
def cut_single_linkage(places, km):
    D = pairwise_distances(places, metric="great_circle")
    return AGNES(None, "single", "precomputed", distance_threshold=km).fit_predict(D)


@wrong("hw04.zones", "one_zone")
def compare_degrees_with_km(places, km):
    return hierarchy.fcluster(hierarchy.complete(places), km, "distance")


@wrong("hw04.zones", "singletons")
def assign_singleton_zones(places, km):
    return np.arange(len(places))


@right("hw04.untangle")
def drop_outliers_first(X, k):
    fifth = np.sort(cdist(X, X), axis=1)[:, 5]
    dense, labels = fifth < 6 * np.median(fifth), np.full(len(X), -1)
    labels[dense] = hierarchy.fcluster(hierarchy.single(X[dense]), k, "maxclust")
    return labels


@right("hw04.untangle")
def increase_radius_until_connected(X, k):
    D = squareform(pdist(X))
    radius = np.sort(D, axis=1)[:, 1].mean() / 4
    while True:
        labels = connected_components((radius := radius * 1.15) >= D)[1]
        if np.sort(np.bincount(labels))[-k:].sum() >= len(X) - 12:
            return labels


@wrong("hw04.untangle", "fixed_count")
def reserve_cluster_per_outlier(X, k):
    return hierarchy.fcluster(hierarchy.single(X), k + 12, "maxclust")


@wrong("hw04.average_update", "truncated")
def store_update_as_integers(d_sv, d_tv, n_s, n_t):
    return ((n_s * d_sv + n_t * d_tv) / (n_s + n_t)).astype(d_sv.dtype)


@wrong("hw04.untangle", "outliers_as_shape")
def count_pairs_as_shapes(X, k):
    Z = hierarchy.single(pdist(X))
    cuts = (hierarchy.fcluster(Z, count, "maxclust") for count in range(k, len(X)))
    return next(labels for labels in cuts if (np.bincount(labels) > 1).sum() >= k)


@wrong("hw04.cut_tree", "ties_or_inversions")
def refuse_inversions(Z, k):
    return cut_by_members(Z, k if (np.diff(Z[:, 2]) >= 0).all() else 1)


@wrong("hw04.cut_tree", "old_id_kept")
def keep_first_id(Z, k):
    labels = np.arange(len(Z) + 1)
    for a, b, *_ in Z[: len(labels) - k]:
        labels[labels == b] = a
    return labels


@wrong("hw04.cut_tree", "float_ids")
def index_with_float_ids(Z, k):
    labels = list(range(2 * len(Z) + 1))
    for a, b, *_ in Z[: len(Z) + 1 - k]:
        labels[a] = labels[b]
    return labels[: len(Z) + 1]


wrong("hw04.falling", "collinear")(lambda n: 0.8 ** np.arange(n)[:, None])
wrong("hw04.falling", "unequal_distances")(lambda n: np.eye(n, n - 1))


@wrong("hw04.roads", "cycle")
def relabel_one_town(X):
    labels, pairs = list(range(len(X))), []
    for i, j in sort_pairs_by_length(X):
        if labels[i] != labels[j]:
            pairs.append((i, j))
            labels[j] = labels[i]
    return pairs[: len(X) - 1]


for mistake, function in {
    "never_branches": lambda X: [(i, i + 1) for i in range(len(X) - 1)],
    "nearest_neighbors": lambda X: list(enumerate(cdist(X, X).argsort()[:, 1])),
    "row_order": lambda X: [
        (i, cdist(X[[i]], X[:i]).argmin()) for i in range(1, len(X))
    ],
}.items():
    wrong("hw04.roads", mistake)(function)


def merge_centroids(X, weights, dtype=float, is_midpoint=False, is_nearest=False):
    centroids, w, heights = X.astype(dtype or X.dtype), weights.astype(float), []
    while len(w) > 1:
        D = cdist(centroids, centroids)
        H = D * np.sqrt(2 / np.add.outer(1 / w, 1 / w))
        pair = list(find_last_closest_pair(D if is_nearest else H))
        heights.append(H[*pair])
        shares = None if is_midpoint else w[pair]
        centroids[pair[0]] = np.average(centroids[pair], axis=0, weights=shares)
        w[pair[0]] = w[pair].sum()
        centroids, w = np.delete(centroids, pair[1], 0), np.delete(w, pair[1])
    return np.array(heights)


for mistake, function in {
    "squared_heights": lambda X, w: merge_centroids(X, w) ** 2,
    "no_factor_two": lambda X, w: merge_centroids(X, w / 2),
    "midpoint": lambda X, w: merge_centroids(X, w, is_midpoint=True),
    "integer_centroids": lambda X, w: merge_centroids(X, w, dtype=None),
    "nearest_centroids": lambda X, w: merge_centroids(X, w, is_nearest=True),
    "unweighted_first_height": lambda X, w: np.sort(pdist(X))[: len(X) - 1],
}.items():
    wrong("hw04.weighted_ward", mistake)(function)


@wrong("hw04.zones", "other_linkage")
def cut_weighted_linkage(places, km):
    D = squareform(pairwise_distances(places, metric="great_circle"), checks=False)
    return hierarchy.fcluster(hierarchy.weighted(D), km, "distance")


for mistake, function in {
    "fixed_height": lambda X, k: hierarchy.fcluster(
        hierarchy.single(X), 0.2, "distance"
    ),
    "compact_linkage": lambda X, k: hierarchy.fcluster(
        hierarchy.average(X), k + 1, "maxclust"
    ),
    "in_pieces": lambda X, k: hierarchy.fcluster(hierarchy.single(X), 60, "maxclust"),
    "kmeans": lambda X, k: KMeans(k, tol=0, random_state=0).fit_predict(X),
}.items():
    wrong("hw04.untangle", mistake)(function)
