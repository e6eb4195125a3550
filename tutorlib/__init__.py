"""A clustering course and the small library behind it."""

# Names load on first use: importing scikit-learn alone takes a second.
lazy from . import algorithms, datasets, viz
lazy from .checks import check
lazy from .datasets.saving import save_table
lazy from .datasets.table import load_table
lazy from .estimators.bisecting import BisectingKMeans
lazy from .estimators.canopy import Canopy
lazy from .estimators.dbscan import DBSCAN, k_distances
lazy from .estimators.distances import pairwise_distances, standardize
lazy from .estimators.hierarchy import AGNES, DIANA
lazy from .estimators.kmeans import KMeans
lazy from .estimators.kmedians import KMedians
lazy from .estimators.kmedoids import KMedoids
lazy from .estimators.minibatch import MiniBatchKMeans
lazy from .estimators.mixture import GaussianMixture
lazy from .estimators.pca import PCA
lazy from .estimators.scores import (
    adjusted_rand_score,
    calinski_harabasz_score,
    davies_bouldin_score,
    normalized_mutual_info_score,
    silhouette_samples,
    silhouette_score,
)
lazy from .estimators.spectral import SpectralClustering
lazy from .estimators.trees import cophenetic_correlation, fcluster, linkage
lazy from .estimators.validation import mark_as_points
lazy from .i18n import set_language
lazy from .practice.problems import generate_problem
lazy from .practice.questions import ask_question, show_tally
lazy from .viz import explore, play, show_source
lazy from .viz.k_table import choose_k

__all__ = [
    "AGNES",
    "BisectingKMeans",
    "Canopy",
    "DBSCAN",
    "DIANA",
    "GaussianMixture",
    "KMeans",
    "KMedians",
    "KMedoids",
    "MiniBatchKMeans",
    "PCA",
    "SpectralClustering",
    "adjusted_rand_score",
    "algorithms",
    "ask_question",
    "calinski_harabasz_score",
    "check",
    "choose_k",
    "cophenetic_correlation",
    "datasets",
    "davies_bouldin_score",
    "explore",
    "fcluster",
    "generate_problem",
    "k_distances",
    "linkage",
    "load_table",
    "mark_as_points",
    "normalized_mutual_info_score",
    "pairwise_distances",
    "play",
    "save_table",
    "set_language",
    "show_source",
    "show_tally",
    "silhouette_samples",
    "silhouette_score",
    "standardize",
    "viz",
]
