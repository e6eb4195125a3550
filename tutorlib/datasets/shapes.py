"""Synthetic data sets. Each generator returns (X, labels), determined by `random_state`."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from ..i18n import N_
from ..numerics.types import Labels, Points, Rng, Vector

type Shape = tuple[Points, Labels]
type Seed = int | Rng | None


def blobs(
    n: int = 300,
    k: int = 3,
    spread: float = 0.6,
    features: int = 2,
    random_state: Seed = 0,
) -> Shape:
    """Return `n` points in `k` spherical Gaussian clusters with centers at least 4 apart.

    `spread` is the standard deviation, `features` the dimension, `random_state` the seed.
    """
    rng, labels = np.random.default_rng(random_state), np.arange(n) % k
    centers = sample_separated_centers(k, features, 4.0, rng)
    return centers[labels] + rng.normal(0, spread, (n, features)), labels


def unequal_blobs(n: int = 300, random_state: Seed = 0) -> Shape:
    """Return `n` points in one large, wide cluster and two small, compact ones.

    `random_state` is the seed.
    """
    labels = np.array([0] * 8 + [1, 2])[np.arange(n) % 10]
    centers = np.array([[0, 0], [5.5, 1.2], [5.5, -1.2]])
    return add_noise(
        centers[labels], np.array([1.3, 0.3, 0.3])[labels, None], random_state
    ), labels


def mixed_densities(n: int = 300, random_state: Seed = 0) -> Shape:
    """Return `n` points in two adjacent dense clusters and a sparse one.

    `random_state` is the seed.
    """
    labels = np.arange(n) % 3
    centers = np.array([[0, 0.6], [0, -0.6], [5.5, 0]])
    return add_noise(
        centers[labels], np.array([0.15, 0.15, 1.2])[labels, None], random_state
    ), labels


def stripes(n: int = 300, random_state: Seed = 0) -> Shape:
    """Return `n` points in two elongated, parallel Gaussians, seeded by `random_state`."""
    labels = np.arange(n) % 2
    centers = np.array([[0, -1.25], [0, 1.25]])
    return add_noise(centers[labels], np.array([3, 0.25]), random_state), labels


def moons(n: int = 300, noise: float = 0.06, random_state: Seed = 0) -> Shape:
    """Return `n` points on two interlocking half circles.

    `noise` is the standard deviation of the Gaussian noise, `random_state` the seed.
    """
    labels = np.arange(n) % 2
    arc = polar_to_cartesian(1, np.linspace(0, np.pi, n))
    return add_noise(
        np.where(labels[:, None], [1, 0.5] - arc, arc), noise, random_state
    ), labels


def rings(
    n: int = 300, k: int = 2, noise: float = 0.07, random_state: Seed = 0
) -> Shape:
    """Return `n` points on `k` circles of radius 1, 2, ... around the origin.

    `noise` is the standard deviation of the Gaussian noise, `random_state` the seed.
    """
    labels = np.arange(n) % k
    circles = polar_to_cartesian(
        labels + 1.0, np.linspace(0, 2 * np.pi, n, endpoint=False)
    )
    return add_noise(circles, noise, random_state), labels


def spirals(n: int = 300, noise: float = 0.04, random_state: Seed = 0) -> Shape:
    """Return `n` points on two interleaved spirals.

    `noise` is the standard deviation of the Gaussian noise, `random_state` the seed.
    """
    labels = np.arange(n) % 2
    # The square root makes the spacing along the arc approximately constant.
    angles = np.sqrt(np.linspace(0.04, 1, n)) * 3 * np.pi
    return add_noise(
        polar_to_cartesian(angles / np.pi, angles + np.pi * labels), noise, random_state
    ), labels


def uniform(n: int = 300, features: int = 2, random_state: Seed = 0) -> Shape:
    """Return `n` points distributed uniformly in the unit cube of dimension `features`.

    All labels are 0. `random_state` is the seed.
    """
    return np.random.default_rng(random_state).random((n, features)), np.zeros(
        n, np.intp
    )


SHAPES: dict[str, Callable[..., Shape]] = {
    N_("Blobs"): blobs,
    N_("Unequal blobs"): unequal_blobs,
    N_("Mixed densities"): mixed_densities,
    N_("Stripes"): stripes,
    N_("Moons"): moons,
    N_("Rings"): rings,
    N_("Spirals"): spirals,
    N_("No clusters"): uniform,
}


def polar_to_cartesian(radius: ArrayLike, angle: Vector) -> Points:
    """Return the Cartesian coordinates for `radius` and `angle` (in radians)."""
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])


def add_noise(X: Points, scale: Vector | float, random_state: Seed) -> Points:
    """Return `X` plus Gaussian noise of standard deviation `scale`."""
    return X + scale * np.random.default_rng(random_state).normal(size=X.shape)


def sample_separated_centers(
    k: int, features: int, min_distance: float, rng: Rng
) -> Points:
    """Sample `k` points of dimension `features`, at least `min_distance` apart.

    Each candidate that `rng` draws too close to another enlarges the sampling box.
    """
    centers, half_width = (
        np.empty((0, features)),
        min_distance * k ** (1 / features) / 2,
    )
    while len(centers) < k:
        candidate = rng.uniform(-half_width, half_width, features)
        if (np.linalg.norm(centers - candidate, axis=1) >= min_distance).all():
            centers = np.vstack([centers, candidate])
        else:
            half_width *= 1 + 0.02 / k
    return centers
