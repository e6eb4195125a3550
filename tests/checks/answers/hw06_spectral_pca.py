import warnings

import numpy as np
import scipy.linalg
from scipy.spatial.distance import cdist
from sklearn import cluster, decomposition

from tests.checks.answers import right, wrong
from tests.checks.answers.variants import register_variants
from tutorlib import PCA, KMeans, SpectralClustering

COVERS = {
    39: [
        "walk_spectrum.largest",
        "walk_spectrum.rows",
        "walk_spectrum.unsorted",
        "principal_axes.rows",
        "principal_axes.unsorted",
    ],
    40: "walk_spectrum.eigh",
    41: "symmetric_laplacian.zero_degree",
    42: "principal_axes.not_centered",
}


def find_largest_eigenpairs(C, k):
    values, vectors = np.linalg.eigh(C)
    return values[::-1][:k], vectors.T[::-1][:k]


@right("hw06.principal_axes")
def compute_axes_by_svd(X, k):
    _, singular, axes = np.linalg.svd(X - X.mean(axis=0))
    return singular[:k] ** 2 / (len(X) - 1), -axes[:k]


@right("hw06.principal_axes")
def compute_axes_by_eig_as_lists(X, k):
    values, vectors = np.linalg.eig(np.cov(X, rowvar=False))
    order = sorted(range(len(values)), key=lambda j: -values[j])[:k]
    print(order)
    return [[values[j] for j in order], [vectors[:, j].tolist() for j in order]]


@wrong("hw06.principal_axes", "not_centered")
def compute_uncentered_axes(X, k):
    return find_largest_eigenpairs(X.T @ X / (len(X) - 1), k)


@wrong("hw06.principal_axes", "rows")
def compute_axes_from_rows(X, k):
    values, vectors = np.linalg.eigh(np.cov(X.T))
    return values[::-1][:k], vectors[::-1][:k]


@wrong("hw06.principal_axes", "columns")
def compute_axes_as_columns(X, k):
    values, axes = find_largest_eigenpairs(np.cov(X.T), k)
    return values, axes.T


@right("hw06.symmetric_laplacian")
def compute_laplacian_by_loops(W):
    d, nodes = [sum(row) for row in W], range(len(W))
    return [
        [(i == j) - W[i][j] / (d[i] * d[j]) ** 0.5 if d[i] * d[j] else 0 for j in nodes]
        for i in nodes
    ]


@right("hw06.symmetric_laplacian")
def compute_laplacian_by_products(W):
    D = np.diag(W.sum(axis=1))
    warnings.warn("a warning costs nothing", stacklevel=1)
    half = np.linalg.pinv(np.sqrt(D))
    return half @ (D - W) @ half


@wrong("hw06.symmetric_laplacian", "zero_degree")
def compute_laplacian_with_nan(W):
    half = np.diag(W.sum(axis=1) ** -0.5)
    return np.eye(len(W)) - half @ W @ half


@wrong("hw06.symmetric_laplacian", "isolated_only")
def compute_laplacian_with_singular_inverse(W):
    half = np.linalg.inv(np.diag(np.sqrt(W.sum(axis=1))))
    return np.eye(len(W)) - half @ W @ half


@wrong("hw06.symmetric_laplacian", "unnormalized")
def compute_unnormalized_laplacian(W):
    return np.diag(W.sum(axis=1)) - W


@wrong("hw06.symmetric_laplacian", "one_sided")
def compute_random_walk_laplacian(W):
    return compute_unnormalized_laplacian(W) / W.sum(axis=1)[:, None]


@right("hw06.walk_spectrum")
def compute_spectrum_by_sorted_eig(W, k):
    values, vectors = np.linalg.eig(compute_random_walk_laplacian(W))
    order = values.argsort()[:k]
    return values[order], -7 * vectors[:, order]


@right("hw06.walk_spectrum")
def compute_generalized_spectrum(W, k):
    D = np.diag(W.sum(axis=1))
    return scipy.linalg.eigh(D - W, D, subset_by_index=[0, k - 1])


@wrong("hw06.walk_spectrum", "eigh")
def run_starter_code(W, k):
    values, vectors = np.linalg.eigh(compute_random_walk_laplacian(W))
    return values[:k], vectors[:, :k]


@wrong("hw06.walk_spectrum", "not_converted")
def compute_symmetric_spectrum(W, k):
    values, vectors = np.linalg.eigh(compute_laplacian_with_nan(W))
    return values[:k], vectors[:, :k]


@wrong("hw06.walk_spectrum", "rows")
def compute_spectrum_from_rows(W, k):
    values, vectors = np.linalg.eigh(compute_laplacian_with_nan(W))
    return values[:k], (vectors / np.sqrt(W.sum(axis=1))[:, None])[:k]


@wrong("hw06.walk_spectrum", "rows")
def compute_spectrum_from_rows_of_eig(W, k):
    values, vectors = np.linalg.eig(compute_random_walk_laplacian(W))
    order = values.argsort()[:k]
    return values[order], vectors[order].T


def embed_points(X, k, gamma):
    return compute_generalized_spectrum(np.exp(-gamma * cdist(X, X) ** 2), k)[1]


@right("hw06.spectral_labels")
def cluster_generalized_eigenvectors(X, k, gamma):
    W = np.exp(-gamma * cdist(X, X) ** 2) * (1 - np.eye(len(X)))
    vectors = compute_generalized_spectrum(W, k)[1]
    return cluster.KMeans(k, n_init=3).fit(vectors).labels_ + 1


@wrong("hw06.spectral_labels", "symmetric")
def cluster_symmetric_eigenvectors(X, k, gamma):
    W = np.exp(-gamma * cdist(X, X) ** 2) - np.eye(len(X))
    return KMeans(k).fit_predict(compute_symmetric_spectrum(W, k)[1])


@wrong("hw06.spectral_labels", "self_loops")
def cluster_with_self_loops(X, k, gamma):
    return cluster.KMeans(k, n_init=3).fit(embed_points(X, k, gamma)).labels_ + 1


@right("hw06.spectral_labels")
def cluster_unit_rows(X, k, gamma):
    W = np.exp(-gamma * cdist(X, X) ** 2) - np.eye(len(X))
    rows = compute_symmetric_spectrum(W, k)[1]
    return list(KMeans(k).fit_predict(rows / np.linalg.norm(rows, axis=1)[:, None]))


@wrong("hw06.spectral_labels", "columns_clustered")
def cluster_transposed_embedding(X, k, gamma):
    return KMeans(k).fit_predict(embed_points(X, k, gamma).T)


@wrong("hw06.spectral_labels", "points_clustered")
def cluster_original_points(X, k, gamma):
    return KMeans(k, n_init=10).fit_predict(X)


@wrong("hw06.spectral_labels", "unsquared")
def cluster_with_unsquared_distances(X, k, gamma):
    W = np.exp(-gamma * cdist(X, X)) - np.eye(len(X))
    vectors = compute_generalized_spectrum(W, k)[1]
    return KMeans(k).fit_predict(vectors)


@right("hw06.normalized_cut")
def compute_cut_edge_by_edge(W, labels):
    return sum(
        W[i, j] / W[labels == labels[i]].sum()
        for i in range(len(W))
        for j in range(len(W))
        if labels[i] != labels[j]
    )


@right("hw06.normalized_cut")
def compute_cut_by_quadratic_form(W, labels):
    parts = [1.0 * (labels == part) for part in set(labels)]
    return sum(f @ compute_unnormalized_laplacian(W) @ f / (f @ W).sum() for f in parts)


def sum_cut_ratios(size, W, labels):
    parts = [labels == part for part in set(labels)]
    return sum(W[A][:, ~A].sum() / size(A) for A in parts)


@wrong("hw06.normalized_cut", "ratio_cut")
def compute_ratio_cut(W, labels):
    return sum_cut_ratios(sum, W, labels)


@wrong("hw06.normalized_cut", "edges_once")
def count_inner_edges_once(W, labels):
    return sum_cut_ratios(lambda A: W[A].sum() - W[A][:, A].sum() / 2, W, labels)


@wrong("hw06.normalized_cut", "halved")
def compute_half_cut(W, labels):
    return compute_cut_by_quadratic_form(W, labels) / 2


@right("hw06.weighted_axes")
def compute_weighted_axes_by_cov(X, weights, k):
    return find_largest_eigenpairs(np.cov(X.T, aweights=weights, ddof=0), k)


@right("hw06.weighted_axes")
def compute_weighted_axes_by_svd(X, weights, k):
    rows = (X - np.average(X, 0, weights)) * np.sqrt(weights / sum(weights))[:, None]
    _, singular, axes = np.linalg.svd(rows)
    return (singular[:k] ** 2).tolist(), axes[:k].tolist()


@wrong("hw06.weighted_axes", "weights_ignored")
def ignore_weights(X, weights, k):
    return compute_axes_by_svd(X, k)


@wrong("hw06.weighted_axes", "plain_mean")
def center_on_unweighted_mean(X, weights, k):
    centered = X - X.mean(axis=0)
    return find_largest_eigenpairs(centered.T * weights @ centered / weights.sum(), k)


@wrong("hw06.weighted_axes", "minus_one")
def divide_by_total_minus_one(X, weights, k):
    variances, axes = compute_weighted_axes_by_cov(X, weights, k)
    return variances * weights.sum() / (weights.sum() - 1), axes


@wrong("hw06.weighted_axes", "cov_corrected")
def use_default_ddof(X, weights, k):
    return find_largest_eigenpairs(np.cov(X.T, aweights=weights), k)


@wrong("hw06.weighted_axes", "repeated_rows")
def repeat_rows(X, weights, k):
    return find_largest_eigenpairs(np.cov(X.repeat(weights, axis=0).T, ddof=0), k)


def compute_gram_spectrum(D, d):
    J = np.eye(len(D)) - 1 / len(D)
    values, rows = find_largest_eigenpairs(-J @ D**2 @ J / 2, d)
    return values, rows.T


@right("hw06.map_from_distances")
def compute_translated_reflected_map(D, d):
    values, vectors = compute_gram_spectrum(D, d)
    return (5 - vectors * abs(values) ** 0.5)[:, ::-1].tolist()


@right("hw06.map_from_distances")
def compute_map_from_first_point(D, d):
    values, vectors = np.linalg.eigh((D[0] ** 2 + D[:, :1] ** 2 - D**2) / 2)
    return PCA(d).fit_transform(vectors * np.sqrt(values.clip(0)))


@wrong("hw06.map_from_distances", "unit_vectors")
def compute_unscaled_map(D, d):
    return compute_gram_spectrum(D, d)[1]


@wrong("hw06.map_from_distances", "no_root")
def compute_overscaled_map(D, d):
    return np.multiply(*compute_gram_spectrum(D, d))


@wrong("hw06.map_from_distances", "no_half")
def compute_map_without_the_half(D, d):
    return compute_translated_reflected_map(D * 2**0.5, d)


@wrong("hw06.map_from_distances", "unsquared")
def compute_map_of_unsquared_distances(D, d):
    return compute_translated_reflected_map(D**0.5, d)


@wrong("hw06.map_from_distances", "negative_root")
def compute_map_with_nan(D, d):
    values, vectors = compute_gram_spectrum(D, d)
    return vectors * np.sqrt(values)


@wrong("hw06.map_from_distances", "pca_of_table")
def apply_pca_to_distances(D, d):
    return decomposition.PCA(d).fit_transform(D)


@right("hw06.denoise")
def denoise_at_the_last_big_step(X):
    U, singular, axes = np.linalg.svd(X - X.mean(axis=0), full_matrices=False)
    k = max(j for j in range(1, 12) if singular[j - 1] > 1.5 * singular[j])
    return U[:, :k] * singular[:k] @ axes[:k] + X.mean(axis=0)


@right("hw06.denoise")
def denoise_by_shrinking(X):
    model = PCA().fit(X)
    noise = 2.5 * model.explained_variance_[10:].mean()
    gains = (1 - (noise / model.explained_variance_) ** 2).clip(0)
    return model.inverse_transform(model.transform(X) * gains).tolist()


@wrong("hw06.denoise", "mean_lost")
def denoise_without_the_mean(X):
    return denoise_at_the_last_big_step(X) - X.mean(axis=0)


@wrong("hw06.denoise", "share_of_variance")
def keep_95_percent(X):
    model = PCA(0.95).fit(X)
    return model.inverse_transform(model.transform(X))


@wrong("hw06.denoise", "fixed_rank")
def keep_two_axes(X):
    model = PCA(2).fit(X)
    return model.inverse_transform(model.transform(X))


@wrong("hw06.denoise", "too_many")
def return_input(X):
    return X


def project_onto_plane(X):
    if X.shape[1] == 2:
        return X
    model = decomposition.PCA(4).fit(X)
    n_nuisance = int(model.explained_variance_[2] > 10 * model.explained_variance_[3])
    return model.transform(X)[:, n_nuisance : n_nuisance + 2]


@right("hw06.untangle")
def untangle_by_variances(X, k):
    return SpectralClustering(k, n_neighbors=8).fit_predict(project_onto_plane(X))


@right("hw06.untangle")
def untangle_by_single_linkage(X, k):
    return cluster.AgglomerativeClustering(k, linkage="single").fit_predict(
        project_onto_plane(X)
    )


@wrong("hw06.untangle", "loudest_kept")
def cluster_first_two_components(X, k):
    return SpectralClustering(k).fit_predict(PCA(2).fit_transform(X))


@wrong("hw06.untangle", "loudest_kept")
def cluster_all_features(X, k):
    return SpectralClustering(k).fit_predict(X)


@wrong("hw06.principal_axes", "grand_mean")
def subtract_grand_mean(X, k):
    return compute_uncentered_axes(X - X.mean(), k)


@wrong("hw06.principal_axes", "axes_not_sorted")
def reverse_only_variances(X, k):
    values, vectors = np.linalg.eigh(np.cov(X.T))
    return values[::-1][:k], vectors.T[:k]


@wrong("hw06.symmetric_laplacian", "columns_only")
def divide_columns(W):
    return compute_unnormalized_laplacian(W) / W.sum(axis=1)


@wrong("hw06.symmetric_laplacian", "no_root")
def divide_by_both_degrees(W):
    return compute_random_walk_laplacian(W) / W.sum(axis=1)


@wrong("hw06.symmetric_laplacian", "adjacency")
def normalize_adjacency(W):
    return np.eye(len(W)) - compute_laplacian_with_nan(W)


@wrong("hw06.symmetric_laplacian", "elementwise")
def multiply_elementwise(W):
    half = np.diag(W.sum(axis=1) ** -0.5)
    return half * compute_unnormalized_laplacian(W) * half


@wrong("hw06.symmetric_laplacian", "integer_storage")
def store_laplacian_in_input_dtype(W):
    return np.array(compute_laplacian_by_loops(W), dtype=W.dtype)


def scale_symmetric_eigenvectors(W, k, exponent):
    values, vectors = compute_symmetric_spectrum(W, k)
    return values, np.diag(W.sum(axis=1) ** exponent) @ vectors


register_variants(
    "hw06.walk_spectrum", scale_symmetric_eigenvectors, multiplied=0.5, no_root=-1.0
)


@wrong("hw06.walk_spectrum", "only_values_sorted")
def sort_only_eigenvalues(W, k):
    values, vectors = np.linalg.eig(compute_random_walk_laplacian(W))
    return np.sort(values)[:k], vectors[:, :k]


@wrong("hw06.spectral_labels", "gamma_as_width")
def divide_by_gamma(X, k, gamma):
    return cluster_generalized_eigenvectors(X, k, 1 / gamma)


@wrong("hw06.spectral_labels", "first_skipped")
def skip_first_eigenvector(X, k, gamma):
    W = np.exp(-gamma * cdist(X, X) ** 2) - np.eye(len(X))
    return KMeans(k, n_init=10).fit_predict(
        scale_symmetric_eigenvectors(W, k + 1, -0.5)[1][:, 1:]
    )


@wrong("hw06.spectral_labels", "outlier")
def label_distant_point_as_noise(X, k, gamma):
    nearest = np.sort(gamma * cdist(X, X) ** 2)[:, 1]
    is_distant = nearest > 9 + np.median(nearest)
    labels = cluster_generalized_eigenvectors(X, k, gamma)
    return np.where(is_distant, -1, labels)


def sum_part_terms(W, labels, compute_term):
    return sum(compute_term(W, labels == part, labels) for part in set(labels))


register_variants(
    "hw06.normalized_cut",
    sum_part_terms,
    inner_volume=lambda W, A, y: W[A][:, ~A].sum() / W[A][:, A].sum(),
    whole_cut=lambda W, A, y: W[y[:, None] < y].sum() / W[A].sum(),
    total_volume=lambda W, A, y: W[A][:, ~A].sum() / W.sum(),
    doubled=lambda W, A, y: W[A[:, None] != A].sum() / W[A].sum(),
    averaged=lambda W, A, y: W[A][:, ~A].sum() / W[A].sum() / len(set(y)),
    association=lambda W, A, y: W[A][:, A].sum() / W[A].sum(),
)


@wrong("hw06.normalized_cut", "consecutive")
def loop_over_label_range(W, labels):
    parts = [labels == part for part in range(labels.max() + 1)]
    return sum(W[A][:, ~A].sum() / W[A].sum() for A in parts)


def decompose_offsets(X, weights, k, compute_offsets):
    offsets = compute_offsets(X, weights[:, None], np.average(X, 0, weights))
    return find_largest_eigenpairs(offsets.T @ offsets / weights.sum(), k)


register_variants(
    "hw06.weighted_axes",
    decompose_offsets,
    row_count=lambda X, w, mean: (X - mean) * np.sqrt(w * w.mean()),
    squared_weights=lambda X, w, mean: (X - mean) * w,
    only_mean_weighted=lambda X, w, mean: X - mean,
    mean_by_row_count=lambda X, w, mean: (X - mean * w.mean()) * np.sqrt(w),
    scaled_points=lambda X, w, mean: X * w - mean * w.mean(),
)


@wrong("hw06.weighted_axes", "rounded_weights")
def truncate_weights(X, weights, k):
    return repeat_rows(X, weights.astype(int), k)


@wrong("hw06.map_from_distances", "last_lost")
def subtract_original_means(D, d):
    S = D**2
    values, rows = find_largest_eigenpairs((S.mean(0) + S.mean(1)[:, None] - S) / 2, d)
    return rows.T * np.sqrt(values.clip(0))


@wrong("hw06.map_from_distances", "collapsed")
def keep_smallest_eigenvalues(D, d):
    values, vectors = compute_gram_spectrum(D, len(D))
    return (vectors * np.sqrt(values.clip(0)))[:, -d:]


def reconstruct_by_rule(X, compute_rank):
    U, singular, axes = np.linalg.svd(X - X.mean(axis=0), full_matrices=False)
    k = compute_rank(singular**2 / (len(X) - 1))
    return U[:, :k] * singular[:k] @ axes[:k] + X.mean(axis=0)


register_variants(
    "hw06.denoise",
    reconstruct_by_rule,
    relative_cutoff=lambda v: sum(v > v.mean()),
    absolute_cutoff=lambda v: sum(v > 3),
    cutoff_in_noise=lambda v: sum(v > np.median(v)),
    too_few=lambda v: sum(v > 4 * np.median(v)) - 1,
)


def cluster_projection(X, k, project):
    return SpectralClustering(k, random_state=0).fit_predict(project(X))


register_variants(
    "hw06.untangle",
    cluster_projection,
    first_dropped=lambda X: PCA().fit_transform(X)[:, :3][:, -2:],
    other_pair=lambda X: (
        project_onto_plane(X) if len(X) < 300 else PCA(2).fit_transform(X)
    ),
    two_columns=lambda X: project_onto_plane(PCA(4).fit_transform(X)),
)


@wrong("hw06.untangle", "kmeans")
def fit_kmeans_in_plane(X, k):
    return KMeans(k, n_init=5, random_state=0).fit_predict(project_onto_plane(X))


@wrong("hw06.untangle", "nuisance_only")
def fit_single_linkage_to_all_features(X, k):
    return cluster.AgglomerativeClustering(k, linkage="single").fit_predict(X)
