"""Three measures of central tendency: the mean, the median and the medoid."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from scipy.spatial.distance import cdist

from ..numerics.types import Points, Vector


class Middles(NamedTuple):
    """The three measures of central tendency of one set of points."""

    mean: Vector
    median: Vector
    medoid: Vector


def compare_centers(X: Points, outlier_sets: Iterable[Points]) -> Iterator[Middles]:
    """Yield the three centres of `X` with each of `outlier_sets` added."""
    for outliers in outlier_sets:
        points = np.vstack([X, outliers])

        mean = points.mean(axis=0)
        median = np.median(points, axis=0)
        total_distances = cdist(points, points).sum(axis=1)
        medoid = points[total_distances.argmin()]
        yield Middles(mean, median, medoid)
