"""Mini-batch K-Means (Sculley, 2010): update the centres from small random samples."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from ..numerics.cluster_sums import cluster_sums
from ..numerics.types import Indices, Labels, Points, Vector
from .centers import nearest_center

IDLE_THRESHOLD = 500  # points drawn per centre, after which an unused centre is idle


@dataclass(frozen=True)
class Nudged:
    """The mini-batch update: the centres moved towards the points of one batch."""

    batch: Indices
    labels: Labels  # of the batch
    before: Points  # the centres before the update
    centers: Points
    counts: Vector  # the number of points assigned to each centre, over all batches
    mse: float  # of the batch, before the update


def mini_batch(
    X: Points,
    centers: Points,
    counts: Vector,
    batches: Iterable[Indices],
    has_converged: Callable[[Nudged], bool] = lambda step: False,
) -> Iterator[Nudged]:
    """Assign each of `batches`, and update `centers` to the running means."""
    for batch in batches:
        points, before = X[batch], centers
        labels, errors = nearest_center(points, centers)
        labels = reseed_idle_center(labels, errors, counts)
        centers, counts = running_means(points, labels, centers, counts)
        step = Nudged(batch, labels, before, centers, counts, errors.mean())
        yield step

        if has_converged(step):
            return


def running_means(
    X: Points, labels: Labels, centers: Points, counts: Vector
) -> tuple[Points, Vector]:
    """Average `X` into `centers`, the means of `counts` earlier points."""
    counts = counts + np.bincount(labels, minlength=len(centers))  # v + b
    residual_sums = cluster_sums(X - centers[labels], labels, len(centers))
    return centers + residual_sums / np.maximum(counts, 1)[:, None], counts


def reseed_idle_center(labels: Labels, errors: Vector, counts: Vector) -> Labels:
    """Assign the point with the largest of `errors` to a centre whose count is still 0."""
    idle = counts.argmin()
    is_idle = counts[idle] == 0 and counts.mean() >= IDLE_THRESHOLD
    if not is_idle or idle in labels or errors.max() == 0:
        return labels
    labels = labels.copy()
    labels[errors.argmax()] = idle
    return labels


@dataclass
class EarlyStopping:
    """The convergence test of `mini_batch`, on a data set of `n_points` points.

    It holds when the squared moves of the centres add up to at most `tol`, or when the
    smoothed MSE has had no new minimum for `max_no_improvement` batches.
    """

    n_points: int
    tol: float
    max_no_improvement: float
    batch_count: int = 0
    no_improvement_count: int = 0
    smoothed_mse: float = 0.0
    best_mse: float = np.inf

    def __call__(self, step: Nudged) -> bool:
        self.batch_count += 1
        if self.batch_count == 1:  # its MSE describes only the initial centres
            return False
        # An exponential moving average, over about one pass through the data.
        weight = min(2 * len(step.batch) / (self.n_points + 1), 1)
        if self.batch_count == 2:
            weight = 1
        self.smoothed_mse += weight * (step.mse - self.smoothed_mse)
        if self.smoothed_mse < self.best_mse:
            self.best_mse, self.no_improvement_count = self.smoothed_mse, 0
        else:
            self.no_improvement_count += 1
        if self.tol and ((step.centers - step.before) ** 2).sum() <= self.tol:
            return True
        return self.no_improvement_count >= self.max_no_improvement
