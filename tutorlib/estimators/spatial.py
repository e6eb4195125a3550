"""The spatial index for a metric, shared by the estimators that search by radius."""

from typing import Any

import numpy as np

from ..i18n import _
from ..numerics.kd_tree import KDTreeIndex
from ..numerics.spatial_index import BruteForceIndex, SpatialIndex
from ..numerics.types import Indices, Matrix, Points
from .base import Clusterer
from .metrics import Metric
from .parameters import check_sample_limit

MAX_BRUTE_FORCE_SAMPLES = 100_000


class RadiusClusterer(Clusterer):
    """An estimator with a `metric`, which may be "precomputed"."""

    metric: Any

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = self.metric == "precomputed"
        return tags


def build_spatial_index(X: Points, metric: Metric) -> SpatialIndex:
    """Return a k-d tree on `X` if `metric` supports one, or else a brute-force index."""

    def compute_distances(rows: Indices, columns: Indices) -> Matrix:
        if metric.precomputed:
            return X[np.ix_(rows, columns)]
        return metric.between(X.take(rows, axis=0), X.take(columns, axis=0))

    if index := metric.index:
        return KDTreeIndex(compute_distances, index.embed(X), index.p, index.radius)
    method = _("A search under the metric {name!r}").format(name=metric.name)
    check_sample_limit(method, len(X), MAX_BRUTE_FORCE_SAMPLES, "metric='euclidean'")
    return BruteForceIndex(compute_distances, len(X))
