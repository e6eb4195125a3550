"""Principal component analysis: the orthogonal directions of maximum variance."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.linalg import eigh

from ..numerics.moments import column_means, compute_covariance
from ..numerics.scaling import divide_or_zero
from ..numerics.types import Matrix, Points, Vector


@dataclass(frozen=True)
class Centered:
    """The origin moved to `mean`."""

    mean: Vector


@dataclass(frozen=True)
class Found:
    """The next principal axis: maximum variance, orthogonal to the previous axes."""

    axis: Vector
    variance: float
    share: float  # the explained variance ratio


@dataclass(frozen=True)
class Kept:
    """The axes found so far are kept, and the rest are discarded."""

    mean: Vector
    axes: Points  # one per row
    variances: Vector
    shares: Vector
    noise_variance: float = 0.0  # the mean variance of the discarded axes


type Step = Centered | Found | Kept
type Spectrum = tuple[Vector, Points]  # variances, descending, and axes as rows
type Solver = Callable[[Points, Vector], Spectrum]
type Eigh = Callable[[Matrix], tuple[Vector, Matrix]]


def decompose_covariance(X: Points, mean: Vector, eigh: Eigh = eigh) -> Spectrum:
    """Return the variances of `X`, descending, and its axes as rows."""
    C = compute_covariance(X, mean)  # (X - mean).T @ (X - mean) / (n - 1)
    eigenvalues, eigenvectors = eigh(C)  # ascending; as columns
    return eigenvalues[::-1].clip(min=0), orient_axes(eigenvectors.T[::-1])


def decompose_by_svd(X: Points, mean: Vector) -> Spectrum:
    """Return the same result from the SVD of `X - mean`, without forming C."""
    _, singular_values, axes = np.linalg.svd(X - mean, full_matrices=False)
    return singular_values**2 / max(len(X) - 1, 1), orient_axes(axes)


def decompose_gram(X: Points, mean: Vector, eigh: Eigh = eigh) -> Spectrum:
    """Return the same result from the n-by-n Gram matrix of `X - mean`.

    Only the axes with a variance above 0 are meaningful.
    """
    centered = X - mean
    eigenvalues, eigenvectors = eigh(centered @ centered.T)
    variances = eigenvalues[::-1].clip(min=0) / max(len(X) - 1, 1)
    axes = eigenvectors.T[::-1] @ centered
    norms = np.linalg.norm(axes, axis=1, keepdims=True)
    return variances, orient_axes(divide_or_zero(axes, norms))


def pca(
    X: Points, n_components: float, decompose: Solver = decompose_covariance
) -> Iterator[Step]:
    """Find the first `n_components` principal axes of `X`."""
    mean = column_means(X)
    yield Centered(mean)

    variances, axes = decompose(X, mean)
    ratios = variances / (variances.sum() or 1)  # explained variance ratios
    k = count_components(variances, n_components)  # a count or a fraction
    for j in range(k):
        yield Found(axes[j], variances[j], ratios[j])

    # The mean variance of the discarded axes.
    noise_variance = variances[k:].mean() if k < len(variances) else 0.0
    yield Kept(mean, axes[:k], variances[:k], ratios[:k], noise_variance)


def count_components(variances: Vector, n_components: float) -> int:
    """Return how many of the descending `variances` to keep.

    `n_components` is that count or, below 1, the fraction of the total to exceed.
    """
    if n_components >= 1:
        return int(n_components)
    cumulative_ratios = (variances / (variances.sum() or 1)).cumsum()
    return int((cumulative_ratios[:-1] <= n_components).sum()) + 1


def orient_axes(axes: Points) -> Points:
    """Fix the arbitrary sign of each row of `axes`: its largest entry is positive."""
    largest = axes[np.arange(len(axes)), abs(axes).argmax(axis=1)]
    return axes * np.sign(largest)[:, None]
