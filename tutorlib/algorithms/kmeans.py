"""K-Means by Lloyd's algorithm."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from ..numerics.types import Labels, Points
from .centers import cluster_means as cluster_means
from .centers import fill_empty_clusters as fill_empty_clusters
from .centers import nearest_center as nearest_center

type Reason = Literal["still", "small_shift", "small_error", "max_iter"]
type Step = Assigned | Moved | Stopped


@dataclass(frozen=True)
class Assigned:
    """The assignment step: every point has the label of its nearest centre."""

    centers: Points
    labels: Labels
    sse: float


@dataclass(frozen=True)
class Moved:
    """The update step: every centre is recomputed from the points of its cluster."""

    centers: Points
    labels: Labels


@dataclass(frozen=True)
class Stopped:
    """A stopping criterion ended the run, after `n_iter` update steps."""

    centers: Points
    labels: Labels
    sse: float
    n_iter: int
    reason: Reason


def lloyd(
    X: Points,
    centers: Points,
    max_iter: int = 300,
    tol: float = 0,
    min_mse: float = 0,
) -> Iterator[Step]:
    """Alternate the assignment and update steps until `centers` converge."""
    shift = np.inf  # the sum of the centres' squared moves in the last update

    for n_iter in range(max_iter + 1):
        labels, errors = nearest_center(X, centers)
        sse = errors.sum()
        yield Assigned(centers, labels, sse)

        mse = sse / len(X)
        if reason := stop_reason(n_iter, max_iter, shift, tol, mse, min_mse):
            yield Stopped(centers, labels, sse, n_iter, reason)
            return

        labels = fill_empty_clusters(labels, errors, len(centers))
        previous_centers, centers = centers, cluster_means(X, labels, centers)
        shift = ((centers - previous_centers) ** 2).sum()
        yield Moved(centers, labels)


def stop_reason(
    n_iter: int,
    max_iter: int,
    shift: float,
    tol: float,
    mse: float,
    min_mse: float,
) -> Reason | None:
    """Return the first stopping criterion that holds, or None."""
    if shift == 0:
        return "still"
    if shift <= tol:
        return "small_shift"
    if n_iter > 0 and mse < min_mse:  # only after the first update
        return "small_error"
    return "max_iter" if n_iter == max_iter else None
