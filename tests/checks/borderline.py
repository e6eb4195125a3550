"""For each statistical exercise, an answer with one parameter that can be weakened."""

import numpy as np
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist
from scipy.special import softmax

from tutorlib import (
    DBSCAN,
    PCA,
    Canopy,
    GaussianMixture,
    KMeans,
    KMedians,
    SpectralClustering,
    fcluster,
    k_distances,
    linkage,
    pairwise_distances,
    silhouette_samples,
    silhouette_score,
    standardize,
)

FAMILIES = {}  # exercise id -> (function, its first parameter's values, weakest last)
draw_seeds = lloyd = sse = prepare = None  # the check supplies the earlier answers


def weaken(exercise_id, values):
    """Register a function whose first parameter takes `values`, from strong to weak."""

    def register(function):
        FAMILIES[exercise_id] = (
            function,
            [round(v, 4) for v in np.array(values).tolist()],
        )
        return function

    return register


@weaken("hw00.name_species", np.linspace(0, 1.5, 31))
def classify_with_noise(deviation, known, species, new):
    Z = standardize(np.vstack([known, new]))
    Z = np.random.default_rng(0).normal(Z, deviation)
    return species[cdist(Z[len(known) :], Z[: len(known)]).argmin(axis=1)]


@weaken("hw00.recommend", range(24, 2, -1))
def recommend_by_first_words(word_count, counts):
    D = cdist(counts[:, :word_count], counts[:, :word_count], "cosine")
    return (D + 9 * np.eye(len(D))).argmin(axis=1)


@weaken("hw01.restarts", range(34, 1, -2))
def restart_kmeans(run_count, X, k, rng):
    runs = [lloyd(X, X[draw_seeds(X, k, rng)], 100)[-1] for _run in range(run_count)]
    errors = [sse(X, centers) for centers in runs]
    return runs[np.argmin(errors)], errors


@weaken("hw01.locate", range(12, 0, -1))
def restart_kmedians(n_init, X, k):
    return KMedians(k, n_init=n_init, random_state=0).fit(X).cluster_centers_


@weaken("hw02.suspects", np.linspace(0, 1.5, 31))
def rank_with_noise(deviation, X, species, count):
    Z = np.random.default_rng(0).normal(standardize(X), deviation)
    return np.argsort(silhouette_samples(Z, species))[:count]


@weaken("hw02.how_many", np.linspace(0.12, 0, 25))
def compare_with_reference(margin, X):
    def score_clusters(points, k):
        labels = KMeans(k, n_init=2, random_state=0).fit_predict(points)
        return silhouette_score(points, labels)

    score, k = max((score_clusters(X, k), k) for k in range(2, 7))
    reference = np.random.default_rng(0).uniform(X.min(axis=0), X.max(axis=0), X.shape)
    return k if score > score_clusters(reference, k) + margin else 1


@weaken("hw03.find_centers", np.linspace(1, 0.5, 26))
def find_centers_by_canopies(ratio, X, width):
    coarse = Canopy(width, ratio * width, min_size=2, random_state=0).fit(X)
    init = coarse.cluster_centers_
    return KMeans(len(init), init=init).fit(X[coarse.labels_ >= 0]).cluster_centers_


@weaken("hw03.choose_radii", range(12, 1, -1))
def search_coarse_grid(value_count, X, radius, price, budget):
    def compute_cost(t2):
        canopies = Canopy(t2 + radius, t2, shuffle=False).fit(X).canopies_
        return sum(len(X) + price * len(c) * (len(c) - 1) / 2 for c in canopies)

    t2 = min(radius * np.geomspace(1, 100, value_count), key=compute_cost)
    return t2 + radius, t2


@weaken("hw04.zones", np.linspace(1, 0.7, 31))
def cut_below_limit(ratio, places, km):
    D = pairwise_distances(places, metric="great_circle")
    return fcluster(linkage(D, "complete", "precomputed"), ratio * km, "distance")


@weaken("hw04.untangle", np.linspace(7, 2, 26))
def cut_at_multiple_of_median(factor, X, k):
    Z = linkage(X, "single")
    return fcluster(Z, factor * np.median(Z[:, 2]), "distance")


@weaken("hw05.choose_eps", np.linspace(1.7, 0.8, 31))
def scale_k_distance(factor, X, min_samples):
    return factor * np.quantile(k_distances(X, min_samples), 0.8)


@weaken("hw05.two_densities", np.linspace(2, 1, 26))
def cluster_in_two_passes(factor, X):
    labels = np.full(len(X), -1)
    for offset in 0, len(X):
        if len(rows := np.flatnonzero(labels == -1)) >= 20:
            eps = factor * np.quantile(k_distances(X[rows], 5), 0.1)
            clusters = DBSCAN(eps, min_samples=5).fit_predict(X[rows])
            labels[rows] = np.where(clusters >= 0, clusters + offset, -1)
    return labels


@weaken("hw06.denoise", np.linspace(3, 1.5, 31))
def keep_axes_above_median(factor, X):
    variances = PCA().fit(X).explained_variance_
    model = PCA(int((variances > factor * np.median(variances)).sum())).fit(X)
    return model.inverse_transform(model.transform(X))


@weaken("hw06.untangle", range(10, 41))
def cluster_with_wide_graph(n_neighbors, X, k):
    scores = PCA(min(3, X.shape[1])).fit_transform(X)
    models = [
        SpectralClustering(k, n_neighbors=n_neighbors, random_state=0).fit(plane)
        for plane in (scores[:, j : j + 2] for j in range(scores.shape[1] - 1))
    ]
    return min(models, key=lambda model: model.eigenvalues_[-1]).labels_


@weaken("hw07.analyse", np.linspace(0, 1.2, 25))
def analyse_with_noise(deviation, table):
    Z, rows = prepare(table[list("abcdefgh")].replace(-999, np.nan).to_numpy(float))
    Z = np.random.default_rng(0).normal(Z, deviation)
    runs = [KMeans(k, n_init=2, random_state=0).fit_predict(Z) for k in range(2, 6)]
    labels = np.full(len(table), -1)
    labels[rows] = max(runs, key=lambda run: silhouette_score(Z, run))
    return labels


@weaken("hw07.any_shape", range(400, 90, -10))
def cluster_small_sample(sample_size, X, k):
    eps = 3 * np.median(KDTree(X).query(X, 8)[0][:, -1])
    coarse = DBSCAN(eps, min_samples=8).fit_predict(X) + 1
    rows = np.flatnonzero((coarse > 0) & (np.bincount(coarse)[coarse] > 0.05 * len(X)))
    sample = X[np.random.default_rng(0).permutation(rows)[:sample_size]]
    labels = SpectralClustering(k, random_state=0).fit_predict(sample)
    return labels[KDTree(sample).query(X)[1]]


@weaken("hw08.fit_coins", range(30, 0, -1))
def fit_coins_briefly(n_iter, heads, n_tosses):
    weights, h = np.full(2, 0.5), heads[:, None]
    p = (np.array([heads.min(), heads.max()]) + 1) / (n_tosses + 2)
    for _iteration in range(n_iter):
        R = softmax(np.log(weights) + h * np.log(p) + (n_tosses - h) * np.log1p(-p), 1)
        weights, p = R.mean(axis=0), heads @ R / (n_tosses * R.sum(axis=0))
    return weights, p


@weaken("hw08.count_components", np.linspace(1, 0, 21))
def count_with_small_penalty(factor, X):
    def compute_criterion(k):
        model = GaussianMixture(k, tol=1e-3, random_state=0).fit(X)
        return factor * model.bic(X) - (1 - factor) * 2 * len(X) * model.score(X)

    return min(range(1, 5), key=compute_criterion)


@weaken("hw08.flag_anomalies", np.linspace(0.01, 0.15, 29))
def flag_below_quantile(quantile, X_train, X_new):
    model = GaussianMixture(2, random_state=0).fit(X_train)
    threshold = np.quantile(model.score_samples(X_train), quantile)
    return model.score_samples(X_new) < threshold
