"""Distance functions. Each compares every row of `A` with every row of `B`."""

from collections.abc import Callable

import numpy as np
from scipy.spatial.distance import cdist
from scipy.special import rel_entr

from ..numerics.scaling import divide_or_zero, normalize_rows
from ..numerics.types import Matrix, Points

type Distance = Callable[[Points, Points], Matrix]

EARTH_RADIUS = 6371.0088  # the mean radius, in km


def minkowski(A: Points, B: Points, p: float) -> Matrix:
    """Return the Minkowski distance from each row of `A` to each row of `B`."""
    differences = np.abs(A[:, None, :] - B[None, :, :])
    return (differences**p).sum(axis=2) ** (1 / p)


def manhattan(A: Points, B: Points) -> Matrix:
    """Return the Minkowski distances from `A` to `B` with p = 1."""
    return cdist(A, B, "cityblock")


def euclidean(A: Points, B: Points) -> Matrix:
    """Return the Minkowski distances from `A` to `B` with p = 2."""
    return cdist(A, B, "euclidean")


def chebyshev(A: Points, B: Points) -> Matrix:
    """Return the Minkowski distances from `A` to `B` with p = infinity."""
    return cdist(A, B, "chebyshev")


def cosine(A: Points, B: Points) -> Matrix:
    """Return 1 - cos(angle) between the rows of `A` and the rows of `B`."""
    # For unit vectors a and b, |a - b|² = 2 - 2 cos(angle).
    # SciPy's cdist gives |a - b|² for every pair of rows.
    return cdist(normalize_rows(A), normalize_rows(B), "sqeuclidean") / 2


def pearson(A: Points, B: Points) -> Matrix:
    """Return 1 - correlation between the rows of `A` and the rows of `B`."""
    return cosine(center_rows(A), center_rows(B))


def jaccard(A: Points, B: Points) -> Matrix:
    """Return 1 - intersection / union. A row's set is its nonzero columns."""
    A, B = (A != 0).astype(float), (B != 0).astype(float)
    intersection = A @ B.T
    union = A.sum(axis=1)[:, None] + B.sum(axis=1) - intersection
    return divide_or_zero(union - intersection, union)  # 0 for two empty sets


def kl_divergence(A: Points, B: Points) -> Matrix:
    """Return KL(p || q) for each row p of `A` and each row q of `B`."""
    P, Q = to_probabilities(A), to_probabilities(B)  # each row sums to 1
    # rel_entr(p, q) is p * log(p / q), and 0 where p is 0.
    return np.array([rel_entr(p, Q).sum(axis=1) for p in P])


def hellinger(A: Points, B: Points) -> Matrix:
    """Return the Hellinger distances between the rows of `A` and of `B`."""
    P, Q = to_probabilities(A), to_probabilities(B)
    return euclidean(np.sqrt(P / 2), np.sqrt(Q / 2))


def great_circle(A: Points, B: Points) -> Matrix:
    """Return kilometres between rows of (latitude, longitude) in degrees."""
    return EARTH_RADIUS * haversine(np.radians(A), np.radians(B))


def haversine(A: Points, B: Points) -> Matrix:
    """Return central angles between rows of (latitude, longitude) in radians."""
    chords = euclidean(to_cartesian(A), to_cartesian(B))  # on a unit sphere
    return chord_to_angle(chords)  # 2 arcsin(c / 2)


def standardize(X: Points) -> Points:
    """Return the z-scores of each column of `X`; 0 for a constant column."""
    return divide_or_zero(X - X.mean(axis=0), X.std(axis=0))


def center_rows(X: Points) -> Points:
    """Subtract from each row of `X` its own mean."""
    return X - X.mean(axis=1, keepdims=True)


def to_probabilities(X: Points) -> Points:
    """Scale each row of the counts `X` to sum to 1."""
    return X / X.sum(axis=1, keepdims=True)


def to_cartesian(coordinates: Points) -> Points:
    """Convert (latitude, longitude) `coordinates` in radians to unit vectors."""
    latitude, longitude = coordinates.T
    x = np.cos(latitude) * np.cos(longitude)
    y = np.cos(latitude) * np.sin(longitude)
    return np.column_stack([x, y, np.sin(latitude)])


def chord_to_angle(chord: Matrix) -> Matrix:
    """Return the central angle of a `chord` of the unit sphere."""
    return 2 * np.arcsin(np.minimum(chord / 2, 1))


def angle_to_chord(angle: float) -> float:
    """Return the chord of a central `angle`; infinity for pi or more."""
    return 2 * np.sin(angle / 2) if angle < np.pi else np.inf
