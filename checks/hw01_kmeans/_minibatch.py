"""The reference for `nudge`."""

from tutorlib.algorithms.minibatch import running_means
from tutorlib.numerics.types import Points, Vector

from . import _shared as reference


def update_centers(
    batch: Points, centers: Points, counts: Vector
) -> tuple[Points, Vector]:
    return running_means(batch, reference.nearest(batch, centers), centers, counts)
