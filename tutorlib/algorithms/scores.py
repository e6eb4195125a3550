"""Internal and external indices. Labels start at 0, and no cluster is empty."""

from collections.abc import Callable
from math import comb, fsum

import numpy as np
from scipy.sparse import coo_array

from ..numerics.types import Indices, Labels, Points, Vector
from .distances import euclidean
from .kmeans import cluster_means

type Average = Callable[[list[float]], float]


def compute_squared_errors(X: Points, labels: Labels) -> tuple[Points, Vector]:
    """Return the cluster means of `X`, and each squared distance to its mean."""
    centers = cluster_means(X, labels, np.zeros((labels.max() + 1, X.shape[1])))
    residuals = centers.take(labels, axis=0)
    residuals -= X
    return centers, np.einsum("ij,ij->i", residuals, residuals)


def calinski_harabasz(centers: Points, errors: Vector, labels: Labels) -> float:
    """Return the variance ratio, from `centers` and the squared `errors`."""
    n, k, sizes = len(labels), len(centers), np.bincount(labels)
    overall_mean = sizes @ centers / n
    between = sizes @ ((centers - overall_mean) ** 2).sum(axis=1)
    within = errors.sum()
    if within == 0:
        return np.inf if between else 0.0
    return float((between / (k - 1)) / (within / (n - k)))


def davies_bouldin(centers: Points, errors: Vector, labels: Labels) -> float:
    """Return the Davies-Bouldin index, from `centers` and the squared `errors`."""
    radii = np.bincount(labels, np.sqrt(errors)) / np.bincount(labels)
    largest_ratios = []
    for cluster, center in enumerate(centers):
        separations = euclidean(center[None], centers)[0]
        ratios = np.full(len(centers), np.inf)  # where two centres coincide
        np.divide(radii[cluster] + radii, separations, ratios, where=separations > 0)
        ratios[cluster] = 0
        largest_ratios.append(ratios.max())
    return float(np.mean(largest_ratios))


def adjusted_rand(labels_true: Labels, labels_pred: Labels) -> float:
    """Return the adjusted Rand index of `labels_pred` against `labels_true`."""
    in_both = pairs(contingency_counts(labels_true, labels_pred))
    in_true = pairs(np.bincount(labels_true))
    in_pred = pairs(np.bincount(labels_pred))
    if in_both == in_true == in_pred:  # the partitions are identical
        return 1.0
    expected = in_true * in_pred / comb(len(labels_true), 2)  # T F / N
    maximum = (in_true + in_pred) / 2
    return (in_both - expected) / (maximum - expected)


def normalized_mutual_info(
    labels_true: Labels, labels_pred: Labels, average: Average = np.mean
) -> float:
    """Return the mutual information divided by the `average` entropy."""
    h_true = entropy(np.bincount(labels_true))
    h_pred = entropy(np.bincount(labels_pred))
    if h_true == 0 or h_pred == 0:  # a partition with only one group
        return float(h_true == h_pred)
    h_joint = entropy(contingency_counts(labels_true, labels_pred))
    mutual_information = h_true + h_pred - h_joint
    return mutual_information / average([h_true, h_pred])


def contingency_counts(labels_true: Labels, labels_pred: Labels) -> Indices:
    """Return the nonzero cells of the contingency table of the two labelings."""
    ones = np.ones(len(labels_true), np.intp)
    return coo_array((ones, (labels_true, labels_pred))).tocsr().data


def pairs(sizes: Indices) -> int:
    """Return the number of pairs of points within groups of these `sizes`."""
    return int((sizes * (sizes - 1) // 2).sum())


def entropy(sizes: Indices) -> float:
    """Return the entropy, in nats, of a partition into groups of these `sizes`."""
    p = sizes / sizes.sum()
    return -fsum(p * np.log(p))  # fsum is a more accurate sum
