import math
import statistics
from collections import Counter

import numpy as np
import pandas as pd

from tests.checks.answers import right, wrong
from tutorlib import pairwise_distances, standardize

COVERS = {
    1: ["minkowski.uint8", "distance_table.uint8", "cosine_distance.uint8"],
    2: "distance_table.shortcut",
    3: ["distance_table.wrong_axis", "distance_table.transposed"],
    4: ["minkowski.no_absolute_value", "cosine_distance.similarity"],
    5: ["name_species.unscaled", "z_scores.constant_column"],
}


@right("hw00.minkowski")
def compute_minkowski_by_loop(x, y, p):
    print("p is", p)
    return sum(abs(a - b) ** p for a, b in zip(x.tolist(), y.tolist())) ** (1 / p)


@right("hw00.minkowski")
def compute_minkowski_by_norm(x, y, p):
    return np.linalg.norm(np.maximum(x, y) - np.minimum(x, y), ord=p)


@wrong("hw00.minkowski", "overflow")
def compute_minkowski_in_uint8(x, y, p):
    return (np.abs(x - y) ** p).sum() ** (1 / p)


@right("hw00.distance_table")
def compute_distances_of_lists(A, B):
    return [[math.dist(a, b) for b in B.tolist()] for a in A.tolist()]


@right("hw00.distance_table")
def compute_distances_by_centered_expansion(A, B):
    A, B = A - A.mean(axis=0), B - A.mean(axis=0)
    squares = (A**2).sum(axis=1)[:, None] - 2 * A @ B.T + (B**2).sum(axis=1)
    return pd.DataFrame(np.sqrt(squares.clip(min=0)))


@wrong("hw00.distance_table", "overflow")
def compute_distances_in_uint8(A, B):
    return np.sqrt(((A[:, None] - B) ** 2).sum(axis=2))


@wrong("hw00.distance_table", "expanded")
def compute_distances_by_expansion(A, B):
    A, B = A.astype(float), B.astype(float)
    return np.sqrt((A**2).sum(axis=1)[:, None] - 2 * A @ B.T + (B**2).sum(axis=1))


@wrong("hw00.distance_table", "wrong_axis")
def compute_distances_summed_over_points(A, B):
    return np.sqrt(((A[:, None].astype(float) - B) ** 2).sum(axis=1))


@right("hw00.z_scores")
def compute_z_scores_by_column(X):
    columns = [
        [(v - statistics.fmean(c)) / (statistics.pstdev(c) or 1) for v in c]
        for c in X.T.tolist()
    ]
    return list(zip(*columns))


@right("hw00.z_scores")
def compute_z_scores_with_a_warning(X):
    return np.nan_to_num((X - X.mean(axis=0)) / X.std(axis=0))


@wrong("hw00.z_scores", "constant_column")
def compute_z_scores_unguarded(X):
    return (X - X.mean(axis=0)) / X.std(axis=0)


@right("hw00.cosine_distance")
def compute_cosine_by_loop(x, y):
    x, y = x.tolist(), y.tolist()
    return 1 - sum(a * b for a, b in zip(x, y)) / math.hypot(*x) / math.hypot(*y)


@right("hw00.cosine_distance")
def compute_cosine_by_chord(x, y):
    return ((x / np.linalg.norm(x) - y / np.linalg.norm(y)) ** 2).sum() / 2


@wrong("hw00.cosine_distance", "overflow")
def compute_cosine_in_uint8(x, y):
    return 1 - x @ y / np.linalg.norm(x) / np.linalg.norm(y)


@right("hw00.weighted_table")
def compute_weighted_distances_by_loop(A, B, weights):
    return [[math.sqrt(sum(weights * (1.0 * a - b) ** 2)) for b in B] for a in A]


@right("hw00.weighted_table")
def compute_weighted_distances_by_scaling(A, B, weights):
    return pairwise_distances(A * weights**0.5, B * weights**0.5)


@wrong("hw00.weighted_table", "squared")
def compute_weighted_distances_without_root(A, B, weights):
    return compute_squares(A, B) @ weights


@wrong("hw00.weighted_table", "rounded_weights")
def compute_weighted_distances_by_repeating(A, B, weights):
    times = weights.round().astype(int)
    return compute_distances_of_lists(A.repeat(times, axis=1), B.repeat(times, axis=1))


@right("hw00.rivals")
def find_rivals_on_the_long_diagonal(x, p, q):
    a = x.tolist()
    a[-1] -= (len(x) ** (1 / p) + len(x) ** (1 / q)) / 2
    return [a, (x + 1).tolist()]


@right("hw00.rivals")
def find_rivals_by_search(x, p, q):
    steps = np.random.default_rng(0).normal(size=(200, len(x)))
    steps /= np.linalg.norm(steps, (p + q) / 2, axis=1, keepdims=True)
    lengths = np.linalg.norm(steps, p, axis=1)
    return x + steps[[lengths.argmin(), lengths.argmax()]]


@wrong("hw00.rivals", "swapped")
def find_rivals_swapped(x, p, q):
    return find_rivals_on_the_long_diagonal(x, p, q)[::-1]


@wrong("hw00.rivals", "example")
def find_rivals_of_the_example(x, p, q):
    return x + np.eye(len(x))[0] * 5, x + np.eye(len(x))[:2].sum(axis=0) * 3


def compute_gower_scores(numbers, categories, mismatch=np.not_equal, least=1e-300):
    return [abs(c[:, None] - c) / max(np.ptp(c), least) for c in numbers.T] + [
        mismatch(c[:, None], c) for c in categories.T
    ]


@right("hw00.gower_table")
def compute_gower_by_column(numbers, categories):
    return np.mean(compute_gower_scores(numbers, categories), axis=0)


@right("hw00.gower_table")
def compute_gower_by_pair(numbers, categories):
    ranges = [max(column) - min(column) for column in zip(*numbers)]

    def measure_pair(i, j):
        differences = [
            abs(a - b) / r if r else 0 for a, b, r in zip(*numbers[[i, j]], ranges)
        ]
        mismatch = [int(a != b) for a, b in zip(categories[i], categories[j])]
        return statistics.fmean(differences + mismatch)

    return [
        [measure_pair(i, j) for j in range(len(numbers))] for i in range(len(numbers))
    ]


@wrong("hw00.gower_table", "not_averaged")
def compute_gower_summed(numbers, categories):
    return sum(compute_gower_scores(numbers, categories))


@wrong("hw00.gower_table", "codes_subtracted")
def compute_gower_subtracting(numbers, categories):
    return np.mean(
        compute_gower_scores(numbers, categories, lambda a, b: abs(a - b)), axis=0
    )


@wrong("hw00.gower_table", "constant_column")
def compute_gower_unguarded(numbers, categories):
    return np.mean(compute_gower_scores(numbers, categories, least=0), axis=0)


@right("hw00.name_species")
def classify_species_by_vote(known, species, new):
    ranges = np.ptp(known, axis=0) + 1e-12
    nearest = [
        np.argsort((abs(known - point) / ranges).sum(axis=1))[:5] for point in new
    ]
    return [Counter(species[rows]).most_common(1)[0][0] for rows in nearest]


@right("hw00.name_species")
def classify_species_by_nearest_mean(known, species, new):
    Z = standardize(np.vstack([known, new]))
    means = [Z[: len(known)][species == kind].mean(axis=0) for kind in range(3)]
    return pairwise_distances(Z[len(known) :], means).argmin(axis=1)


@wrong("hw00.name_species", "nan_distances")
def classify_species_unguarded(known, species, new):
    differences = (new[:, None] - known) / known.std(axis=0)
    return species[(differences**2).sum(axis=2).argmin(axis=1)]


@right("hw00.recommend")
def recommend_documents_by_hellinger(counts):
    return pairwise_distances(counts, metric="hellinger").argsort(axis=1)[:, 1]


@right("hw00.recommend")
def recommend_documents_by_correlation(counts):
    similarities, rows = np.corrcoef(counts), range(len(counts))
    return [
        max((j for j in rows if j != i), key=similarities[i].__getitem__) for i in rows
    ]


@wrong("hw00.recommend", "itself")
def recommend_with_diagonal(counts):
    return pairwise_distances(counts, metric="cosine").argmin(axis=1)


@wrong("hw00.name_species", "scaled_separately")
def scale_tables_separately(known, species, new):
    return species[
        pairwise_distances(standardize(new), standardize(known)).argmin(axis=1)
    ]


@wrong("hw00.rivals", "integers")
def move_copies_of_integers(x, p, q):
    a, b = x.copy(), x.copy()
    a[0] += 1
    b[:2] = b[:2] + 2 ** -((1 / p + 1 / q) / 2)
    return a, b


@wrong("hw00.weighted_table")
def scale_copies_of_integers(A, B, weights):
    A, B = ((X * np.sqrt(weights)).astype(X.dtype) for X in (A, B))
    return pairwise_distances(A, B)


wrong("hw00.minkowski", "uint8")(
    lambda x, y, p: compute_minkowski_by_loop(
        *(v.astype(np.int8) if v.dtype == np.uint8 else v for v in (x, y)), p
    )
)
wrong("hw00.distance_table", "uint8")(
    lambda A, B: np.array(compute_distances_of_lists(A, B)).astype(
        A.dtype if A.dtype == np.uint8 else float
    )
)
wrong("hw00.distance_table", "shortcut")(
    lambda A, B: compute_distances_of_lists(
        A.clip(max=1e6) if A.dtype == float else A, B
    )
)
wrong("hw00.cosine_distance", "uint8")(
    lambda x, y: np.array(compute_cosine_by_loop(x, y)).astype(
        x.dtype if x.dtype == np.uint8 else float
    )
)


def compute_squares(A, B):
    return (A[:, None].astype(float) - B) ** 2


for mistake, function in {
    "rescaled": lambda A, B, w: np.sqrt(np.average(compute_squares(A, B), 2, w)),
    "manhattan": lambda A, B, w: np.sqrt(compute_squares(A, B) * w).sum(axis=2),
    "overflow": lambda A, B, w: np.sqrt((A[:, None] - B) ** 2 @ w),
    "repeated_columns": lambda A, B, w: compute_distances_of_lists(
        A.repeat(w, axis=1), B.repeat(w, axis=1)
    ),
}.items():
    wrong("hw00.weighted_table", mistake)(function)


def offset_rivals(x, step, axis_count=2):
    axes = np.eye(len(x))
    return x + axes[0], x + step * axes[:axis_count].sum(axis=0)


for mistake, function in {
    "origin": lambda x, p, q: offset_rivals(0 * x, 2 ** (-2 / (p + q))),
    "many_features": lambda x, p, q: offset_rivals(x, 2 ** (-2 / (p + q)), len(x)),
    "tie": lambda x, p, q: offset_rivals(x, 2 ** (-1 / p)),
    "close_powers": lambda x, p, q: offset_rivals(x, 2 ** (-1 / p) + 0.02),
    "same_order": lambda x, p, q: offset_rivals(x, 2),
}.items():
    wrong("hw00.rivals", mistake)(function)


def average_kinds_separately(numbers, categories):
    scores, d = compute_gower_scores(numbers, categories), numbers.shape[1]
    return np.mean([np.mean(part, 0) for part in (scores[:d], scores[d:]) if part], 0)


def score_signed_differences(N, C, scales):
    numeric = (N[:, None] - N) / np.maximum(scales, 1e-300)
    return np.dstack([numeric, C[:, None] != C])


for mistake, function in {
    "constant_not_counted": lambda N, C: compute_gower_by_column(N[:, N.std(0) > 0], C),
    "matches_counted": lambda N, C: np.mean(compute_gower_scores(N, C, np.equal), 0),
    "two_means": average_kinds_separately,
    "one_kind_counted": lambda N, C: compute_gower_summed(N, C) / N.shape[1],
    "categories_ignored": lambda N, C: compute_gower_by_column(N, 0 * C),
    "one_mismatch": lambda N, C: (
        (compute_gower_summed(N, 0 * C) + (C[:, None] != C).any(axis=2))
        / (N.shape[1] + C.shape[1])
    ),
    "wrong_scale": lambda N, C: abs(score_signed_differences(N, C, N.std(0))).mean(2),
    "signed": lambda N, C: score_signed_differences(N, C, np.ptp(N, axis=0)).mean(2),
    "one_triangle": lambda N, C: np.triu(compute_gower_by_column(N, C)),
}.items():
    wrong("hw00.gower_table", mistake)(function)


def find_neighbors(known, new):
    return pairwise_distances(new, known).argmin(axis=1)


def measure_scaled(known, new):
    Z = standardize(np.vstack([known, new]))
    return pairwise_distances(Z[len(known) :], Z[: len(known)])


for mistake, function in {
    "unscaled": lambda K, s, N: s[find_neighbors(K, N)],
    "one_table_scaled": lambda K, s, N: s[find_neighbors(standardize(K), N)],
    "indices": lambda K, s, N: measure_scaled(K, N).argmin(axis=1),
    "farthest": lambda K, s, N: s[measure_scaled(K, N).argmax(axis=1)],
    "constant_column": lambda K, s, N: (
        s[measure_scaled(K, N).argmin(axis=1)]
        if K.std(0).all()
        else np.full(len(N), -1)
    ),
}.items():
    wrong("hw00.name_species", mistake)(function)


def select_other_row(X, metric="euclidean"):
    return pairwise_distances(X, metric=metric).argsort(axis=1)[:, 1]


for mistake, function in {
    "by_length": select_other_row,
    "similarity": lambda X: pairwise_distances(X, metric="cosine").argmax(axis=1),
    "columns_scaled": lambda X: select_other_row(standardize(X)),
    "standardized_cosine": lambda X: select_other_row(standardize(X), "cosine"),
    "dot_product": lambda X: (X @ X.T * (1 - np.eye(len(X)))).argmax(axis=1),
    "logarithms": lambda X: select_other_row(np.log(X + 1)),
    "shifted_indices": lambda X: [
        j - (j > i) for i, j in enumerate(select_other_row(X, "cosine"))
    ],
}.items():
    wrong("hw00.recommend", mistake)(function)

wrong("hw00.z_scores", "not_centered")(lambda X: X / np.where(X.std(0), X.std(0), 1))


@wrong("hw00.minkowski", "truncated")
def measure_integer_coordinates(x, y, p):
    return (abs(x.astype(int) - y.astype(int)) ** p).sum() ** (1 / p)


@wrong("hw00.z_scores")
def standardize_by_mean_square(X):
    variances = (X.astype(float) ** 2).mean(axis=0) - X.mean(axis=0) ** 2
    return (X - X.mean(axis=0)) / np.sqrt(np.where(variances > 0, variances, 1))


@right("hw00.z_scores")
def standardize_with_epsilon(X):
    return (X - X.mean(axis=0)) / (X.std(axis=0) + 1e-12)


@right("hw00.cosine_distance")
def compute_cosine_with_epsilon(x, y):
    return 1 - x.astype(float) @ y / (np.linalg.norm(x) * np.linalg.norm(y) + 1e-12)
