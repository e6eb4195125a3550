"""The base class of the estimators that have `cluster_centers_`, and their helpers."""

import warnings
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist
from sklearn.base import ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.exceptions import ConvergenceWarning

from ..algorithms.centers import nearest_center
from ..i18n import _
from ..numerics.cluster_sums import mean_and_sse
from ..numerics.types import Labels, Matrix, Points
from ..paths import PACKAGE_DIRECTORY
from .base import Clusterer
from .parameters import validate_positive


class CenterClusterer(ClassNamePrefixFeaturesOutMixin, TransformerMixin, Clusterer):
    """A clusterer that represents each cluster by one point, its centre."""

    cluster_centers_: Points
    labels_: Labels

    def predict(self, X: ArrayLike) -> Labels:
        """Return the cluster label of each row of `X`."""
        return self._assign_points(self._validate_new_points(X))[0]

    def transform(self, X: ArrayLike) -> Matrix:
        """Return the distance from each row of `X` (row) to each centre (column)."""
        return self._compute_distances(self._validate_new_points(X))

    def score(self, X: ArrayLike, y: None = None) -> float:
        """Return minus the total error of `X` about the centres. `y` is ignored."""
        return -self._assign_points(self._validate_new_points(X))[1]

    def _assign_points(self, X: Points) -> tuple[Labels, float]:
        """Return the labels of `X` and its total error."""
        labels, errors = nearest_center(X, self.cluster_centers_)
        return labels, float(errors.sum())

    def _compute_distances(self, X: Points) -> Matrix:
        return cdist(X, self.cluster_centers_)

    @property
    def _n_features_out(self) -> int:
        return len(self.cluster_centers_)


def warn_about_empty_clusters(labels: Labels, k: int) -> None:
    """Warn the caller of `fit` if `labels` uses fewer than `k` clusters."""
    cluster_count = np.count_nonzero(np.bincount(labels))
    if cluster_count < k:
        message = _(
            "Only {count} of the {k} clusters have points, most likely because X has "
            "fewer than {k} distinct rows. Reduce n_clusters."
        )
        warnings.warn(
            message.format(count=cluster_count, k=k),
            ConvergenceWarning,
            skip_file_prefixes=(str(PACKAGE_DIRECTORY),),
            stacklevel=2,
        )


def scale_tolerance(tol: Any, X: Points) -> float:
    """Return `tol` times the mean variance of the features of `X`, as scikit-learn does.

    An extreme outlier would inflate the variance until every run stopped at once, so a
    variance over 100 times its robust estimate is replaced by that estimate.
    """
    tol = validate_positive("tol", tol, allow_zero=True)
    if not tol:
        return 0.0
    variance, robust_variance = mean_and_sse(X)[1] / len(X), estimate_robust_variance(X)
    if variance > 100 * robust_variance:
        variance = robust_variance
    return tol * variance / X.shape[1]


def estimate_robust_variance(X: Points) -> float:
    """Return the median squared distance from the median, on at most 32 rows of `X`."""
    sample = X[:: len(X) // 32 + 1]
    residuals = sample - np.sort(sample, axis=0)[len(sample) // 2]
    return float(np.sort(np.vecdot(residuals, residuals))[len(sample) // 2])
