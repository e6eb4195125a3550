"""Other answers to homework 3."""

import math
import warnings

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.cluster import DBSCAN

from tests.checks.answers import right, wrong
from tutorlib import Canopy, KMeans

COVERS = {26: ["make_canopies.swapped", "make_canopies.never_ends"]}


@right("hw03.count_pairs")
def count_pairs_with_loops(canopies):
    return len({(a, b) for rows in canopies for a in rows for b in rows if a < b})


@right("hw03.count_pairs")
def count_pairs_with_matrix(canopies):
    shares_canopy = np.zeros((max(map(max, canopies)) + 1,) * 2)
    for rows in canopies:
        shares_canopy[np.ix_(rows, rows)] = 1
    return np.triu(shares_canopy, 1).sum()


@right("hw03.pick_centers")
def select_centers_in_one_pass(X, t2):
    centers = []
    for row, point in enumerate(X):
        if all(math.dist(point, X[center]) > t2 for center in centers):
            print("centre", row)
            centers.append(row)
    return centers


@right("hw03.pick_centers")
def select_centers_with_mask(X, t2):
    candidates, centers = np.ones(len(X), bool), []
    while candidates.any():
        centers.append(candidates.argmax())
        candidates &= ((X - X[centers[-1]]) ** 2).sum(axis=1) > t2**2
    return np.array(centers)


@right("hw03.make_canopies")
def cover_in_random_order(X, t1, t2):
    D, candidates, canopies = (
        cdist(X, X),
        np.random.default_rng(1).permutation(len(X)),
        {},
    )
    while len(candidates):
        center = candidates[0]
        canopies[center] = np.flatnonzero(D[center] <= t1)
        candidates = candidates[D[center, candidates] > t2]
    return canopies


@right("hw03.make_canopies")
def cover_candidates_in_reverse(X, t1, t2):
    warnings.warn("A warning must not cost points.", stacklevel=1)
    candidates, canopies = list(range(len(X))), {}
    while candidates:
        center = candidates[-1]
        canopies[center] = {
            row for row in candidates if math.dist(X[row], X[center]) <= t1
        }
        candidates = [row for row in candidates if math.dist(X[row], X[center]) > t2]
    return canopies


for mistake, function in {
    "swapped": lambda X, t1, t2: cover_in_random_order(X, t2, t1),
    "loose_only": lambda X, t1, t2: cover_in_random_order(X, t1, t1),
    "tight_only": lambda X, t1, t2: cover_candidates_in_reverse(X, t2, t2),
    "squared": lambda X, t1, t2: cover_in_random_order(X, t1**0.5, t2**0.5),
    "center_left_out": lambda *args: {
        center: rows[rows != center]
        for center, rows in cover_in_random_order(*args).items()
    },
}.items():
    wrong("hw03.make_canopies", mistake)(function)


@wrong("hw03.make_canopies", "never_ends")
def select_centers_only_beyond_t1(X, t1, t2):
    D, candidates, centers = cdist(X, X), list(range(1, len(X))), [0]
    while candidates:
        row = candidates.pop(0)
        if D[row, centers].min() > t1:
            centers.append(row)
        elif D[row, centers].min() > t2:
            candidates.append(row)
    return {center: np.flatnonzero(D[center] <= t1) for center in centers}


def count_shared_words(a, b):
    return sum(word in b.split() for word in a.split())


@right("hw03.word_canopies")
def cover_titles_in_one_pass(titles, loose, tight):
    canopies = {}
    for row, title in enumerate(titles):
        if all(
            count_shared_words(title, titles[center]) < tight for center in canopies
        ):
            canopies[row] = {
                i for i, t in enumerate(titles) if count_shared_words(title, t) >= loose
            }
            canopies[row].add(row)
    return canopies


@right("hw03.word_canopies")
def cover_titles_with_matrix(
    titles, loose, tight, self_counts=True, admit_removed=True
):
    counts = np.array([[count_shared_words(a, b) for a in titles] for b in titles])
    if self_counts:
        np.fill_diagonal(counts, tight)
    candidates, canopies = np.ones(len(titles), bool), {}
    while candidates.any():
        center = candidates.argmax()
        canopies[center] = np.flatnonzero(
            (counts[center] >= loose) & (candidates | admit_removed)
        )
        candidates &= counts[center] < tight
    return canopies


@wrong("hw03.word_canopies", "center_left_out")
def cover_without_short_centers(titles, loose, tight):
    return {
        center: [
            i
            for i, t in enumerate(titles)
            if count_shared_words(titles[center], t) >= loose
        ]
        for center in cover_titles_in_one_pass(titles, loose, tight)
    }


for mistake, function in {
    "strict": lambda titles, a, b: cover_titles_with_matrix(titles, a + 1, b + 1),
    "only_listed_join": lambda *args: cover_titles_with_matrix(
        *args, admit_removed=False
    ),
    "never_ends": lambda *args: cover_titles_with_matrix(*args, self_counts=False),
}.items():
    wrong("hw03.word_canopies", mistake)(function)


@right("hw03.split_pair")
def place_at_exactly_t2(t1, t2, gap):
    return [-t2, gap + t2, 0, gap]


@right("hw03.split_pair")
def place_on_a_diagonal(t1, t2, gap):
    return np.outer([gap + 0.999 * t2, -0.999 * t2, gap, 0], [0.6, 0.8]) + 5


@wrong("hw03.split_pair", "becomes_a_center")
def place_one_center(t1, t2, gap):
    return [[-t2], [0], [gap]]


@right("hw03.fewest_canopies")
def order_from_the_right(x, t2):
    centers, edge = [], np.inf
    while (x < edge).any():
        last = x[x < edge].max()
        centers.append(np.where(x >= last - t2, x, np.inf).argmin())
        edge = x[centers[-1]] - t2
    return np.append(centers, np.setdiff1d(range(len(x)), centers))


@right("hw03.fewest_canopies")
def order_by_dynamic_programming(x, t2):
    best = {}  # the fewest centres that cover all to the left, ending with this row
    for row in sorted(range(len(x)), key=x.__getitem__):
        uncovered = x[x < x[row] - t2]
        options = [[]]
        if len(uncovered):
            options = [c for r, c in best.items() if 0 <= uncovered.max() - x[r] <= t2]
        if options:
            best[row] = [*min(options, key=len), row]
    centers = min((c for r, c in best.items() if x.max() - x[r] <= t2), key=len)
    return sorted(range(len(x)), key=lambda row: row not in centers)


@wrong("hw03.fewest_canopies", "left_to_right")
def order_by_position(x, t2):
    return np.argsort(x)


@right("hw03.find_centers")
def find_centers_with_dbscan(X, width):
    labels = DBSCAN(0.45 * width, min_samples=4).fit_predict(X)
    return [X[labels == label].mean(axis=0) for label in range(labels.max() + 1)]


@right("hw03.find_centers")
def find_centers_with_canopy_count(X, width, t2=1, min_size=5):
    canopy = Canopy(width, t2 * width, min_size=min_size, shuffle=False).fit(X)
    model = KMeans(len(canopy.canopies_), tol=0, random_state=0)
    return model.fit(X[canopy.labels_ != -1]).cluster_centers_


for mistake, function in {
    "not_moved": lambda X, w: Canopy(w, w, min_size=2).fit(X).cluster_centers_,
    "strays_counted": lambda X, width: find_centers_with_canopy_count(
        X, width, min_size=1
    ),
    "herd_split": lambda X, width: find_centers_with_canopy_count(X, width, t2=0.3),
}.items():
    wrong("hw03.find_centers", mistake)(function)


def compute_cost(X, t1, t2, price, cheap_price=1):
    D, candidates, total = cdist(X, X), np.ones(len(X), bool), 0
    while candidates.any():
        row = D[candidates.argmax()]
        total += cheap_price * len(X) + price * math.comb(int((row <= t1).sum()), 2)
        candidates &= row > t2
    return total


@right("hw03.choose_radii")
def search_grid(X, radius, price, budget):
    tight = np.geomspace(radius, 100 * radius, 20)
    t2 = min(tight, key=lambda t2: compute_cost(X, t2 + radius, t2, price))
    return np.array([t2 + radius, t2])


@right("hw03.choose_radii")
def shrink_until_within_budget(X, radius, price, budget):
    t2 = np.ptp(X)
    while compute_cost(X, t2 + 1.001 * radius, t2, price) > budget:
        t2 *= 0.85
    return [t2 + 1.001 * radius, t2]


for mistake, function in {
    "swapped": lambda X, radius, price, budget: (9 * radius, 10 * radius),
    "equal_thresholds": lambda X, radius, *rest: (9 * radius, 9 * radius),
    "half_margin": lambda X, radius, *rest: (9.5 * radius, 9 * radius),
    "no_margin": lambda X, radius, *rest: (9.1 * radius, 9 * radius),
    "smallest_t2": lambda X, radius, *rest: (2 * radius, radius),
    "fixed_multiple": lambda X, radius, *rest: (101 * radius, 100 * radius),
    "unit_ignored": lambda X, radius, *rest: (100 + radius, 100),
    None: lambda X, radius, *rest: (50 * radius, 13.7 * radius),
}.items():
    wrong("hw03.choose_radii", mistake)(function)


@wrong("hw03.make_canopies", "center_twice")
def list_each_center_twice(X, t1, t2):
    canopies = cover_in_random_order(X, t1, t2)
    return {center: [center, *rows] for center, rows in canopies.items()}


@wrong("hw03.fewest_canopies", "full_coverage")
def cover_fixed_intervals(x, t2, length=2):
    candidates, centers = np.argsort(x).tolist(), []
    while candidates:
        left = x[candidates[0]]
        centers.append([row for row in candidates if x[row] <= left + t2][-1])
        candidates = [row for row in candidates if x[row] > left + length * t2]
    return centers + [row for row in range(len(x)) if row not in centers]


@wrong("hw03.split_pair", "center_too_near")
def place_with_fixed_margin(t1, t2, gap):
    return [[0.01 - t2], [gap + t2 - 0.01], [0], [gap]]


@wrong("hw03.choose_radii", "cheap_cost_omitted")
def minimize_pair_count(X, radius, price, budget):
    grid = np.geomspace(radius, 100 * radius, 20)[:8]
    t2 = min(grid, key=lambda t2: compute_cost(X, t2 + radius, t2, price, 0))
    return t2 + radius, t2


@wrong("hw03.make_canopies", "candidate_indices")
def index_into_candidates(X, t1, t2):
    candidates, canopies = np.arange(len(X)), {}
    while len(candidates):
        distances = cdist(X[candidates[:1]], X[candidates])[0]
        canopies[candidates[0]] = np.flatnonzero(distances <= t1)
        candidates = candidates[distances > t2]
    return canopies


@wrong("hw03.make_canopies", "disjoint")
def assign_each_point_once(*args):
    canopies = {}
    for center, rows in cover_in_random_order(*args).items():
        canopies[center] = set(rows).difference(*canopies.values()) | {center}
    return canopies


@wrong("hw03.make_canopies", "numbered_keys")
def number_canopies(X, t1, t2):
    distances = cdist(X[select_centers_with_mask(X, t2)], X)
    return {index: np.flatnonzero(row <= t1) for index, row in enumerate(distances)}


wrong("hw03.make_canopies", "strict")(
    lambda X, t1, t2: cover_candidates_in_reverse(X, t1 * (1 - 1e-7), t2)
)


def cover_titles_with_measure(titles, loose, tight, measure):
    canopies = {}
    for row, title in enumerate(titles):
        if all(measure(titles[center], title) < tight for center in canopies):
            members = {i for i, t in enumerate(titles) if measure(title, t) >= loose}
            canopies[row] = members | {row}
    return canopies


for mistake, function in {
    "swapped": lambda titles, a, b: cover_titles_in_one_pass(titles, b, a),
    "loose_only": lambda titles, a, b: cover_titles_in_one_pass(titles, a, a),
    "tight_only": lambda titles, a, b: cover_titles_in_one_pass(titles, b, b),
    "substrings": lambda *args: cover_titles_with_measure(
        *args, lambda a, b: sum(word in a for word in b.split())
    ),
    "characters": lambda *args: cover_titles_with_measure(
        *args, lambda a, b: len(set(a).intersection(b))
    ),
}.items():
    wrong("hw03.word_canopies", mistake)(function)

for mistake, function in {
    "integers": lambda *args: np.array(place_at_exactly_t2(*args), int),
    "pair_not_last": lambda *args: sorted(place_at_exactly_t2(*args)),
}.items():
    wrong("hw03.split_pair", mistake)(function)


@wrong("hw03.fewest_canopies", "only_centers")
def list_only_centers(x, t2):
    order = order_from_the_right(x, t2)
    return order[select_centers_with_mask(x[order, None], t2 * (1 + 1e-9))]


for mistake, function in {
    "right_to_left": lambda x, t2: np.argsort(-x),
    "positions": lambda x, t2: x[order_from_the_right(x, t2)],
    "sorted_indices": lambda x, t2: order_from_the_right(np.sort(x), t2),
    "densest_first": lambda x, t2: np.argsort(-(abs(x[:, None] - x) <= t2).sum(0)),
    "right_side_ignored": lambda x, t2: cover_fixed_intervals(x, t2, 1),
}.items():
    wrong("hw03.fewest_canopies", mistake)(function)


@wrong("hw03.find_centers", "outliers_in_means")
def fit_all_rows(X, width):
    init = Canopy(width, width, min_size=2, shuffle=False).fit(X).cluster_centers_
    return KMeans(len(init), init=init).fit(X).cluster_centers_


@wrong("hw03.find_centers", "canopy_means")
def average_canopies(X, width):
    model = Canopy(1.5 * width, width, min_size=2, shuffle=False).fit(X)
    return [X[rows].mean(axis=0) for rows in model.canopies_]


@wrong("hw03.find_centers", "herds_merged")
def fit_with_large_t2(X, width):
    model = Canopy(2 * width, 2 * width, min_size=9, shuffle=False).fit(X)
    inliers = X[(cdist(X, X) <= width).sum(axis=1) > 1]
    init = model.cluster_centers_
    return KMeans(len(init), init=init, tol=0).fit(inliers).cluster_centers_


wrong("hw03.find_centers", "t2_too_small")(lambda X, width: X[:20] + width / 7)
