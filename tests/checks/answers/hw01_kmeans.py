"""Other answers to homework 1. The check supplies the earlier answers by name."""

import itertools
import math
import random
import warnings
from functools import reduce

import numpy as np
from scipy.spatial.distance import cdist

from tests.checks.answers import right, wrong
from tutorlib import KMeans, KMedians, KMedoids

COVERS = {
    6: "means.nan_center",
    7: "means.integer_means",
    8: ["lloyd.stops_at_once", "lloyd.one_array"],
    9: ["means.in_place", "lloyd.overwrites", "pam.overwrites"],
    10: "means.no_axis",
    11: "draw_seeds.duplicate_seeds",
    12: ["sse.unsquared", "sse.mean"],
    13: "weighted_kmeans.earlier_centers",
    14: ["lloyd.signed_test", "lloyd.any_center"],
    15: ["restarts.same_seed", "restarts.last_run"],
    16: ["seed_chances.unsquared", "draw_seeds.unsquared"],
    17: ["seed_chances.summed", "seed_chances.last_seed"],
    18: "draw_seeds.farthest",
    19: ["medoid.median", "medoid.nearest_the_mean"],
    20: "pam.alternating",
    21: "nudge.batch_mean",
    22: ["bisect.local_rows", "bisect.single_point"],
}

nearest = means = sse = lloyd = seed_chances = draw_seeds = None


@right("hw01.nearest")
def find_last_nearest(X, centers):
    order = range(len(centers) - 1, -1, -1)
    return [min(order, key=lambda j: math.dist(x, centers[j])) for x in X]


@right("hw01.nearest")
def find_nearest_by_broadcasting(X, centers):
    print("shapes", X.shape, centers.shape)
    return ((X[:, None] - centers) ** 2).sum(axis=2).argmin(axis=1).astype(np.uint8)


@right("hw01.means")
def compute_means_with_lists(X, labels, centers):
    groups = [[x for x, own in zip(X, labels) if own == j] for j in range(len(centers))]
    return [
        [sum(column) / len(group) for column in zip(*group)] or list(center)
        for group, center in zip(groups, centers)
    ]


@right("hw01.means")
def compute_means_with_warning(X, labels, centers):
    updated = np.array([X[labels == j].mean(axis=0) for j in range(len(centers))])
    return np.where(np.isnan(updated), centers, updated)


@wrong("hw01.means", "nan_center")
def compute_nan_means(X, labels, centers):
    return np.array([X[labels == j].mean(axis=0) for j in range(len(centers))])


@wrong("hw01.means", "dropped")
def drop_empty_clusters(X, labels, centers):
    return np.array([X[labels == j].mean(axis=0) for j in sorted(set(labels))])


@wrong("hw01.means", "no_axis")
def average_all_features(X, labels, centers):
    return [X[labels == j].mean() for j in range(len(centers))]


def write_means(updated, X, labels, axis=0):
    for j in set(labels):
        updated[j] = X[labels == j].mean(axis=axis)
    return updated


wrong("hw01.means", "no_axis")(
    lambda X, labels, c: write_means(c.copy(), X, labels, None)
)
wrong("hw01.means", "no_copy")(lambda X, labels, c: write_means(c, X, labels))
wrong("hw01.means", "integer_means")(
    lambda X, labels, c: write_means(c.copy(), X, labels)
)


@right("hw01.sse")
def compute_sse_by_loop(X, centers):
    return sum(min(math.dist(x, center) for center in centers) ** 2 for x in X)


@right("hw01.sse")
def compute_float32_sse(X, centers):
    return np.float32(cdist(X, centers, "sqeuclidean").min(axis=1).sum())


@right("hw01.lloyd")
def iterate_until_labels_repeat(X, centers, max_iter):
    history, labels = [centers.tolist()], None
    while len(history) <= max_iter:
        labels, before = list(nearest(X, history[-1])), labels
        if labels == before:
            break
        history.append(means(X, labels, history[-1]).tolist())
    return history


@right("hw01.lloyd")
def generate_history(X, centers, max_iter):
    yield centers
    for _ in range(max_iter):
        warnings.warn("Another round", stacklevel=1)
        centers, old = means(X, nearest(X, centers), centers), centers
        yield centers
        if np.allclose(centers, old):
            return


def make_lloyd(stop, extra=0):
    def run(X, centers, max_iter):
        history = [centers]
        for _ in range(max_iter + extra):
            history.append(means(X, nearest(X, history[-1]), history[-1]))
            if stop(history[-1] - history[-2]):
                break
        return history

    return run


wrong("hw01.lloyd", "signed_test")(make_lloyd(lambda shift: (shift < 1e-8).all()))
wrong("hw01.lloyd", "signed_test")(make_lloyd(lambda shift: -shift.sum() < 1e-8))
wrong("hw01.lloyd", "any_center")(make_lloyd(lambda s: (s == 0).all(axis=1).any()))
wrong("hw01.lloyd", "too_few_moves")(make_lloyd(lambda s: not s.any(), extra=-1))
wrong("hw01.lloyd", "too_many_moves")(make_lloyd(lambda s: not s.any(), extra=1))


@wrong("hw01.lloyd", "stops_at_once")
def iterate_with_alias(X, centers, max_iter):
    history, centers = [centers], centers.astype(float)
    for _ in range(max_iter):
        old = centers
        centers[:] = means(X, nearest(X, centers), centers)
        history.append(centers.copy())
        if np.allclose(old, centers):
            return history


@wrong("hw01.lloyd", "one_array")
def iterate_in_one_array(X, centers, max_iter):
    history, centers = [], centers.astype(float)
    for step in generate_history(X, centers.copy(), max_iter):
        centers[:] = step
        history.append(centers)
    return history


@wrong("hw01.lloyd", "overwrites")
def iterate_in_place(X, centers, max_iter):
    history = iterate_until_labels_repeat(X, centers, max_iter)
    centers[:] = history[-1]
    return history


@right("hw01.seed_chances")
def compute_probabilities_by_loop(X, seeds):
    errors = [min(math.dist(x, X[seed]) for seed in seeds) ** 2 for x in X]
    return [error / sum(errors) for error in errors]


@right("hw01.seed_chances")
def compute_probabilities_from_labels(X, seeds):
    errors = np.linalg.norm(X - X[seeds][nearest(X, X[seeds])], axis=1) ** 2
    return errors / sse(X, X[seeds])


@wrong("hw01.seed_chances", "summed")
def compute_probabilities_from_sums(X, seeds):
    errors = cdist(X, X[seeds], "sqeuclidean").sum(axis=1)
    return errors / errors.sum()


def make_seeding(choose):
    def draw(X, k, rng):
        seeds = [int(rng.random() * len(X))]
        while len(seeds) < k:
            errors = cdist(X, X[seeds], "sqeuclidean").min(axis=1)
            seeds.append(choose(errors, rng))
        return np.array(seeds)

    return draw


def sample_index(weights, rng):
    return weights.cumsum().searchsorted(rng.random() * weights.sum())


right("hw01.draw_seeds")(make_seeding(sample_index))
right("hw01.draw_seeds")(
    make_seeding(lambda e, rng: rng.multinomial(1, e / e.sum()).argmax())
)
wrong("hw01.draw_seeds")(
    make_seeding(lambda e, rng: random.choices(range(len(e)), e)[0])
)
wrong("hw01.draw_seeds", "farthest")(make_seeding(lambda errors, rng: errors.argmax()))
wrong("hw01.draw_seeds", "unsquared")(
    make_seeding(lambda e, rng: sample_index(np.sqrt(e), rng))
)
wrong("hw01.draw_seeds", "uniform")(lambda X, k, rng: rng.permutation(len(X))[:k])
wrong("hw01.draw_seeds", "uniform")(lambda X, k, rng: rng.choice(len(X), k))


@wrong("hw01.draw_seeds", "same_draw")
def draw_with_fixed_seed(X, k, rng):
    return make_seeding(sample_index)(X, k, np.random.default_rng(0))


def generate_runs(X, k, rng):
    while True:
        centers = lloyd(X, X[draw_seeds(X, k, rng)], 50)[-1]
        yield centers, sse(X, centers)


@right("hw01.restarts")
def keep_best_run(X, k, rng):
    best, errors = None, []
    for centers, error in itertools.islice(generate_runs(X, k, rng), 36):
        if error < min(errors, default=math.inf):
            best = centers.tolist()
        errors.append(error)
    return [best, errors]


@right("hw01.restarts")
def restart_from_farthest_points(X, k, rng):
    """Better seeds, from which every run has the same result."""
    farthest = make_seeding(lambda errors, rng: errors.argmax())
    final_centers = [lloyd(X, X[farthest(X, k, rng)], 50)[-1] for _ in range(12)]
    return min(final_centers, key=lambda c: sse(X, c)), np.array(
        [sse(X, c) for c in final_centers]
    )


def generate_failed_runs(X, k, rng):
    """Runs that miss a group, so that no wrong answer below is saved by luck."""
    return (run for run in generate_runs(X, k, rng) if run[1] > 400)


@wrong("hw01.restarts", "same_seed")
def repeat_one_run(X, k, rng):
    final_centers, errors = zip(
        *(next(generate_failed_runs(X, k, np.random.default_rng(7))) for _ in "ab")
    )
    return final_centers[0], errors


@wrong("hw01.restarts", "last_run")
def keep_last_run(X, k, rng):
    final_centers, errors = zip(
        *itertools.islice(generate_runs(X, k, rng), 5),
        next(generate_failed_runs(X, k, rng)),
    )
    return final_centers[-1], errors


@wrong("hw01.restarts", "too_few")
def restart_twice(X, k, rng):
    final_centers, errors = zip(*itertools.islice(generate_failed_runs(X, k, rng), 2))
    return final_centers[np.argmin(errors)], errors


@right("hw01.weighted_kmeans")
def fit_weighted_by_matrices(X, weights, centers, max_iter):
    for _ in range(max_iter):
        memberships = np.eye(len(centers))[nearest(X, centers)].T * weights
        centers = memberships @ X / memberships.sum(axis=1, keepdims=True)
    errors = cdist(X, centers, "sqeuclidean")
    return centers, errors.argmin(axis=1), weights @ errors.min(axis=1)


@right("hw01.weighted_kmeans")
def fit_weighted_by_loops(X, weights, centers, max_iter):
    centers, labels = centers.tolist(), None
    for _ in range(max_iter):
        labels, before = find_last_nearest(X, centers), labels
        if labels == before:
            break
        for j in range(len(centers)):
            own = [i for i in range(len(X)) if labels[i] == j]
            centers[j] = sum(weights[i] * X[i] for i in own) / sum(weights[own])
    labels = find_last_nearest(X, centers)
    errors = (w * math.dist(x, centers[j]) ** 2 for x, w, j in zip(X, weights, labels))
    return [centers, labels, sum(errors)]


@wrong("hw01.weighted_kmeans", "overwrites")
def fit_weighted_in_place(X, weights, centers, max_iter):
    result = fit_weighted_by_loops(X, weights, centers, max_iter)
    centers[:] = result[0]
    return result


@wrong("hw01.weighted_kmeans", "plain_means")
def weight_only_the_error(X, weights, centers, max_iter):
    return fit_weighted_by_matrices(X, weights, lloyd(X, centers, max_iter)[-1], 0)


@wrong("hw01.weighted_kmeans", "plain_error")
def weight_only_the_means(X, weights, centers, max_iter):
    centers, labels, _ = fit_weighted_by_loops(X, weights, centers, max_iter)
    return centers, labels, sse(X, centers)


@wrong("hw01.weighted_kmeans", "earlier_centers")
def return_stale_labels(X, weights, centers, max_iter):
    before, labels, error = fit_weighted_by_matrices(X, weights, centers, max_iter - 1)
    return fit_weighted_by_matrices(X, weights, before, 1)[0], labels, error


@wrong("hw01.weighted_kmeans", "repeated_rows")
def fit_weighted_by_repeating(X, weights, centers, max_iter):
    rows = X.repeat(np.ceil(100 * weights).astype(int) // 10 + (weights < 0.1), axis=0)
    centers = lloyd(rows, centers, max_iter)[-1]
    return fit_weighted_by_matrices(X, weights, centers, 0)


@right("hw01.trap")
def make_collinear_points(k, ratio):
    """Two centres are wasted on one tight pair, while one serves two far points."""
    if k == 2:
        return [[0, 0], [1, 0], [0, ratio], [1, ratio]], (0, 1), (0, 2)
    positions = [0, 1, 10 * ratio, 11 * ratio] + [
        100 * ratio * n for n in range(1, k - 2)
    ]
    extra_rows = range(4, k + 1)
    return [[x, 0] for x in positions], [0, 1, 2, *extra_rows], [0, 2, 3, *extra_rows]


def make_rectangle(k, width, bad=(0, 1), good=(0, 2)):
    corners = [[0, 0], [0, 1], [width, 0], [width, 1]]
    X = np.array(corners + [[0, 9 * width * n] for n in range(1, k - 1)])
    return X, np.r_[bad, 4 : k + 2], np.r_[good, 4 : k + 2]


right("hw01.trap")(lambda k, ratio: make_rectangle(k, math.sqrt(ratio)))
wrong("hw01.trap", "too_shallow")(lambda k, ratio: make_rectangle(k, 10))
wrong("hw01.trap", "escapes")(lambda k, ratio: make_rectangle(k, ratio, bad=(0, 3)))
wrong("hw01.trap", "swapped")(lambda k, ratio: make_rectangle(k, ratio, (0, 2), (0, 1)))


@right("hw01.medoid")
def find_last_medoid(X):
    return min(X.tolist()[::-1], key=lambda x: sum(math.dist(x, y) for y in X))


@right("hw01.medoid")
def find_medoid_by_mean_distance(X):
    return X[np.linalg.norm(X[:, None] - X, axis=2).mean(axis=0).argsort()[0]]


wrong("hw01.medoid", "row_number")(lambda X: cdist(X, X).sum(axis=1).argmin())


@wrong("hw01.medoid", "nearest_the_mean")
def find_medoid_by_squares(X):
    return X[cdist(X, X, "sqeuclidean").sum(axis=1).argmin()]


def update_point_by_point(batch, centers, counts):
    for x, j in zip(batch, nearest(batch, centers)):
        counts[j] += 1
        centers[j] += (x - centers[j]) / counts[j]
    return centers, counts


right("hw01.nudge")(
    lambda batch, c, n: update_point_by_point(batch, c.copy(), n.tolist())
)
wrong("hw01.nudge", "in_place")(update_point_by_point)


def make_update(step, total=np.add):
    def nudge(batch, centers, counts):
        labels = nearest(batch, centers)
        new = np.bincount(labels, minlength=len(centers))
        residuals = means(batch, labels, centers) - centers
        return centers + np.c_[step(counts, new)] * residuals, total(counts, new)

    return nudge


def compute_step_size(old, new):
    return new / np.maximum(old + new, 1)


right("hw01.nudge")(make_update(compute_step_size))
wrong("hw01.nudge", "batch_mean")(make_update(lambda old, new: new > 0))
wrong("hw01.nudge", "halfway")(make_update(lambda old, new: (new > 0) / 2))
wrong("hw01.nudge", "idle_center")(make_update(lambda old, new: new / (old + new)))
wrong("hw01.nudge", "counts")(
    make_update(compute_step_size, total=lambda old, new: new)
)


def split_in_two(points):
    pair = np.unravel_index(cdist(points, points).argmax(), (len(points),) * 2)
    return nearest(points, lloyd(points, points[list(pair)], 100)[-1])


@right("hw01.bisect")
def bisect_with_index_lists(X, k):
    clusters = [np.arange(len(X))]
    while len(clusters) < k:
        clusters.sort(key=lambda rows: len(rows) * X[rows].var(axis=0).sum())
        rows = clusters.pop()
        clusters += [rows[split_in_two(X[rows]) == half] for half in (1, 0)]
    return [next(j for j in range(k) if i in clusters[j]) + 1 for i in range(len(X))]


def make_bisect(own_mean, own_rows):
    def bisect(X, k):
        labels = np.zeros(len(X))
        for new in range(1, k):
            parts = [X[labels == j] for j in range(new)]
            errors = [np.sum((p - (p if own_mean else X).mean(0)) ** 2) for p in parts]
            members = np.flatnonzero(labels == np.argmax(errors))
            second_half = np.flatnonzero(split_in_two(X[members]))
            labels[members[second_half] if own_rows else second_half] = new
        return labels

    return bisect


right("hw01.bisect")(make_bisect(True, True))
wrong("hw01.bisect", "unrepaired")(make_bisect(False, False))
wrong("hw01.bisect", "local_rows")(make_bisect(True, False))
wrong("hw01.bisect", "single_point")(make_bisect(False, True))


def compute_cost(D, medoids):
    return D[list(medoids)].min(axis=0).mean()


def generate_swaps(D, medoids):
    others = set(range(len(D))) - medoids
    return (medoids - {old} | {new} for old in medoids for new in others)


@right("hw01.pam")
def take_first_improving_swap(D, medoids):
    medoids = set(medoids)
    better = (
        s
        for s in generate_swaps(D, medoids)
        if compute_cost(D, s) < compute_cost(D, medoids) - 1e-12
    )
    return (
        take_first_improving_swap(D, found)
        if (found := next(better, None))
        else medoids
    )


@right("hw01.pam")
def optimize_each_medoid(D, medoids):
    medoids, before = np.array(medoids), math.inf
    while compute_cost(D, medoids) < before:
        before = compute_cost(D, medoids)
        for index in reversed(range(len(medoids))):
            others = D[np.delete(medoids, index)].min(axis=0, initial=np.inf)
            medoids[index] = np.minimum(D, others).sum(axis=1).argmin()
    return medoids


@wrong("hw01.pam", "in_place")
def swap_in_place(D, medoids):
    medoids[:] = take_best_swaps(D, set(medoids))
    return medoids


@wrong("hw01.pam", "single_swap")
def swap_once(D, medoids):
    return min(generate_swaps(D, set(medoids)), key=lambda each: compute_cost(D, each))


@wrong("hw01.pam", "own_cluster")
def alternate_steps(D, medoids):
    for _ in range(30):
        labels = D[medoids].argmin(axis=0)
        clusters = [np.flatnonzero(labels == j) for j in range(len(medoids))]
        medoids = [
            rows[D[np.ix_(rows, rows)].sum(axis=1).argmin()] for rows in clusters
        ]
    return medoids


right("hw01.locate")(lambda X, k: KMedoids(k).fit(X).cluster_centers_.tolist())
wrong("hw01.locate", "dragged")(
    lambda X, k: KMeans(k, random_state=0).fit(X).cluster_centers_
)


@right("hw01.locate")
def fit_medians_with_restarts(X, k):
    return KMedians(k, n_init=20, random_state=0).fit(X).cluster_centers_


@wrong("hw01.locate", "stuck")
def fit_medians_from_outliers(X, k):
    farthest = cdist(X, [X.mean(axis=0)]).ravel().argsort()[-k:]
    return KMedians(k, init=X[farthest]).fit(X).cluster_centers_


@right("hw01.locate")
def fit_means_without_outliers(X, k):
    is_dense = (cdist(X, X) < 2).sum(axis=1) > 10
    return KMeans(k, random_state=0).fit(X[is_dense]).cluster_centers_


def keep_best_of(run_count, X, k, rng):
    final_centers, errors = zip(*itertools.islice(generate_runs(X, k, rng), run_count))
    return final_centers[np.argmin(errors)], errors


@wrong("hw01.restarts", "few_runs")
def restart_fifteen_times(X, k, rng):
    return keep_best_of(15, X, k, rng)


@wrong("hw01.restarts")
def restart_with_fixed_generator(X, k, rng):
    return keep_best_of(40, X, k, np.random.default_rng(0))


@wrong("hw01.restarts")
def restart_with_global_state(X, k, rng):
    seed = [rng.integers(9), random.getrandbits(30)]
    return keep_best_of(40, X, k, np.random.default_rng(seed))


@right("hw01.restarts")
def restart_with_spawned_generator(X, k, rng):
    return keep_best_of(40, X, k, rng.spawn(1)[0])


def iterate_lloyd(X, centers, max_iter, update, tolerance=0):
    history = [centers]
    while len(history) <= max_iter:
        updated = update(X, nearest(X, history[-1]), history[-1])
        if abs(updated - history[-1]).max() <= tolerance:
            break
        history.append(updated)
    return history


@wrong("hw01.lloyd", "loose_tolerance")
def stop_at_loose_tolerance(X, centers, max_iter):
    return iterate_lloyd(X, centers, max_iter, means, 1e-3)


@wrong("hw01.lloyd")
def average_empty_clusters(X, centers, max_iter):
    def update_centers(X, labels, centers):
        return np.array([X[labels == j].mean(axis=0) for j in range(len(centers))])

    return iterate_lloyd(X, centers, max_iter, update_centers)


@wrong("hw01.medoid")
def find_medoid_of_distinct_points(X):
    X = np.unique(X, axis=0)
    return X[cdist(X, X).sum(axis=1).argmin()]


@wrong("hw01.pam", "one_pass")
def swap_in_one_pass(D, medoids):
    medoids = list(medoids)
    for index in range(len(medoids)):
        others = D[np.delete(medoids, index)].min(axis=0, initial=np.inf)
        medoids[index] = np.minimum(D, others).sum(axis=1).argmin()
    return medoids


def find_below_first_distance(X, centers):
    return [max(np.flatnonzero(row < row[0]), default=0) for row in cdist(X, centers)]


def repeat_all_iterations(X, centers, max_iter):
    return make_lloyd(lambda shift: False)(X, centers, max_iter)


def make_draws(first=None, later=None):
    """Return K-Means++ as the hints write it, with another `first` or `later` step."""

    def draw(X, k, rng):
        seeds = [first(len(X), rng) if first else rng.integers(len(X))]
        while len(seeds) < k:
            counted = later(seeds) if later else seeds
            errors = cdist(X, X[counted], "sqeuclidean").min(axis=1)
            seeds.append(rng.choice(len(X), p=errors / errors.sum()))
        return seeds

    return draw


def make_restarts(keep=np.argmin, report=list, draw=None, max_iter=50, run_count=20):
    def restart(X, k, rng):
        starts = [X[(draw or draw_seeds)(X, k, rng)] for _ in range(run_count)]
        runs = [lloyd(X, start, max_iter)[-1] for start in starts]
        errors = [sse(X, centers) for centers in runs]
        return runs[keep(errors)], report(errors)

    return restart


def make_weighted_error(compute):
    def fit(X, weights, centers, max_iter):
        centers, labels, _ = fit_weighted_by_loops(X, weights, centers, max_iter)
        return centers, labels, compute(weights, cdist(X, centers).min(axis=1))

    return fit


def fit_weighted_in_input_type(X, weights, centers, max_iter):
    for _ in range(min(max_iter, 20)):
        updated = fit_weighted_by_matrices(X, weights, centers, 1)[0]
        centers = updated.astype(X.dtype)
    return fit_weighted_by_matrices(X, weights, centers, 0)


def make_rectangle_with_near_points(k, ratio):
    X, bad, good = make_rectangle(k, 2 * math.sqrt(ratio))
    X[4:] = [30, 30] * np.arange(1, k - 1)[:, None]
    return X, bad, good


def scale_extra_points(k, ratio):
    X, bad, good = make_rectangle(k, ratio)
    return X * 10.0 ** np.arange(-3, k - 1).clip(min=0)[:, None], bad, good


def select_point(X, scores):
    return X[np.argmin(scores)]


def locate_by_medoids(X, k, power):
    D = cdist(X, X) ** power
    return np.array(optimize_each_medoid(D, list(range(k))))


def swap_until_timeout(D, medoids):
    while True:
        pass


OTHER_MISTAKES = {
    "nearest.stale_minimum": find_below_first_distance,
    "sse.summed_first": lambda X, C: (X - C[nearest(X, C)]).sum() ** 2,
    "sse.not_accumulated": lambda X, C: cdist(X[-1:], C).min() ** 2,
    "lloyd.never_stops": repeat_all_iterations,
    "lloyd.final_only": lambda *args: iterate_until_labels_repeat(*args)[-1],
    "seed_chances.wrong_total": lambda X, s: (
        (d := cdist(X, X[s]).min(1)) ** 2 / d.sum()
    ),
    "seed_chances.farthest_seed": lambda X, s: (
        (e := cdist(X, X[s]).max(1) ** 2) / e.sum()
    ),
    "draw_seeds.own_generator": lambda X, k, rng: make_draws()(
        X, k, np.random.default_rng(42)
    ),
    "draw_seeds.most_probable": lambda X, k, rng: reduce(
        lambda s, _: [*s, seed_chances(X, s).argmax()],
        range(k - 1),
        [rng.integers(len(X))],
    ),
    "draw_seeds.stale_probabilities": make_draws(later=lambda seeds: seeds[:1]),
    "draw_seeds.last_seed": make_draws(later=lambda seeds: seeds[-1:]),
    "draw_seeds.row_excluded": make_draws(lambda n, rng: rng.integers(0, n - 1)),
    "draw_seeds.fixed_first": make_draws(lambda n, rng: 0),
    "draw_seeds.global_state": make_draws(lambda n, rng: np.random.randint(n)),  # noqa: NPY002
    "draw_seeds.duplicate_seeds": lambda X, k, rng: rng.random(len(X)).argsort()[:k],
    "draw_seeds.plain_distances": lambda X, k, rng: reduce(
        lambda s, _: [*s, sample_index(cdist(X, X[s]).min(1), rng)],
        range(k - 1),
        [rng.integers(len(X))],
    ),
    "draw_seeds.points": lambda X, k, rng: X[make_draws()(X, k, rng)],
    "draw_seeds.sorted": lambda X, k, rng: sorted(make_draws()(X, k, rng)),
    "restarts.seeds_drawn_once": make_restarts(report=lambda e: e * 5, run_count=1),
    "restarts.reseeded": make_restarts(
        draw=lambda X, k, rng: draw_seeds(X, k, np.random.default_rng(42)), run_count=3
    ),
    "restarts.running_minimum": make_restarts(report=np.minimum.accumulate),
    "restarts.improvements_only": make_restarts(
        report=lambda e: np.unique(np.minimum.accumulate(e))[::-1]
    ),
    "restarts.sorted_errors": make_restarts(report=sorted),
    "restarts.last_kept": make_restarts(lambda errors: -1, run_count=6),
    "restarts.first_kept": make_restarts(lambda errors: 0, run_count=6),
    "restarts.worst_kept": make_restarts(np.argmax, run_count=6),
    "restarts.uniform_seeds": make_restarts(
        draw=lambda X, k, rng: rng.choice(len(X), k, replace=False), run_count=3
    ),
    "restarts.unconverged": make_restarts(max_iter=0, run_count=3),
    "weighted_kmeans.wrong_divisor": lambda X, w, C, n: fit_weighted_by_matrices(
        X, w, means(X * w[:, None], nearest(X, C), C), 0
    ),
    "weighted_kmeans.one_update": lambda X, w, C, n: fit_weighted_by_loops(X, w, C, 1),
    "weighted_kmeans.too_few_moves": lambda X, w, C, n: fit_weighted_by_loops(
        X, w, C, n - 1
    ),
    "weighted_kmeans.too_many_moves": lambda X, w, C, n: fit_weighted_by_loops(
        X, w, C, n + 1
    ),
    "weighted_kmeans.integer_centers": fit_weighted_in_input_type,
    "weighted_kmeans.squared_weights": make_weighted_error(
        lambda w, d: sum((w * d) ** 2)
    ),
    "weighted_kmeans.unsquared": make_weighted_error(np.dot),
    "weighted_kmeans.mean_error": make_weighted_error(lambda w, d: w @ d**2 / w.sum()),
    "trap.two_centers": lambda k, ratio: make_rectangle(2, ratio),
    "trap.too_large": scale_extra_points,
    "trap.extra_centers": make_rectangle_with_near_points,
    "medoid.largest_total": lambda X: select_point(X, -cdist(X, X).sum(0)),
    "medoid.minimax": lambda X: select_point(X, cdist(X, X).max(0)),
    "medoid.manhattan": lambda X: select_point(X, abs(X[:, None] - X).sum((1, 2))),
    "medoid.nearest_the_median": lambda X: select_point(
        X, ((X - np.median(X, 0)) ** 2).sum(1)
    ),
    "nudge.overwrites": lambda batch, c, n: (
        make_update(compute_step_size)(batch, c, n),
        batch.fill(0) if len(batch) < 9 else None,
    )[0],
    "nudge.new_count": lambda batch, c, n: (
        means(batch, nearest(batch, c), 0 * c)
        * np.c_[compute_step_size(n, np.bincount(nearest(batch, c), minlength=len(c)))]
        + c,
        n,
    ),
    "nudge.batch_as_one": make_update(lambda old, new: (new > 0) / (old + 1)),
    "nudge.center_as_one": make_update(lambda old, new: new / (new + 1)),
    "pam.unchanged": lambda D, medoids: medoids,
    "pam.one_swap": lambda D, medoids: [
        *medoids[:-1],
        max(set(range(len(D))) - set(medoids)),
    ],
    "pam.squared_cost": lambda D, medoids: take_best_swaps(D**2, set(medoids)),
    "pam.never_ends": swap_until_timeout,
    "pam.alternating": lambda D, medoids: alternate_steps(
        D, [len(D) - 1 - row for row in medoids]
    ),
    "locate.squared_medoids": lambda X, k: X[locate_by_medoids(X, k, 2)],
    "locate.stuck_medoids": lambda X, k: X[
        alternate_steps(cdist(X, X), X.sum(axis=1).argsort()[:k])
    ],
    "locate.indices": lambda X, k: locate_by_medoids(X, k, 1),
}


def take_best_swaps(D, medoids):
    best = min([medoids, *generate_swaps(D, medoids)], key=lambda s: compute_cost(D, s))
    return best if best == medoids else take_best_swaps(D, best)


for key, function in OTHER_MISTAKES.items():
    name, mistake = key.split(".")
    wrong(f"hw01.{name}", mistake)(function)

wrong("hw01.means", "in_place")(lambda X, labels, c: write_means(c, X, labels) + 1)
wrong("hw01.pam", "overwrites")(
    lambda D, m: (optimize_each_medoid(D, m), D.fill(0) if len(D) < 10 else None)[0]
)


wrong("hw01.draw_seeds", "wrong_count")(lambda X, k, rng: make_draws()(X, k + 1, rng))
wrong("hw01.restarts", "few_runs")(make_restarts(run_count=1))


@right("hw01.seed_chances")
def compute_probabilities_with_epsilon(X, seeds):
    errors = cdist(X, X[seeds], "sqeuclidean").min(axis=1)
    return errors / (errors.sum() + 1e-12)


@wrong("hw01.draw_seeds")
def draw_with_one_uniform_number(X, k, rng):
    seeds, quantile = [rng.integers(len(X))], rng.random()
    while len(seeds) < k:
        totals = cdist(X, X[seeds], "sqeuclidean").min(axis=1).cumsum()
        seeds.append(totals.searchsorted(quantile * totals[-1]))
    return seeds
