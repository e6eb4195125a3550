"""The PCA estimator."""

from collections.abc import Iterator
from functools import partial
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import ClassNamePrefixFeaturesOutMixin, TransformerMixin

from ..algorithms.pca import Step, pca
from ..i18n import _
from ..numerics.moments import project_points
from ..numerics.types import Points, Vector
from .base import Estimator
from .pca_solver import solve_principal_axes
from .validation import as_points


class PCA(ClassNamePrefixFeaturesOutMixin, TransformerMixin, Estimator):
    """Reduce dimensionality by projecting onto the directions of maximum variance.

    Parameters
    ----------
    n_components : int, float or None
        The number of axes to keep. A float between 0 and 1 keeps the fewest axes whose
        explained variance ratio exceeds it. None keeps min(n_samples, n_features).
    whiten : bool
        Scale each component to variance 1.
    random_state : ignored
        The result is exact. Accepted so that code written for scikit-learn runs.

    Attributes
    ----------
    components_ : ndarray of shape (n_components_, n_features)
        The axes, as unit rows, each with its largest entry positive.
    explained_variance_, explained_variance_ratio_ : ndarray of shape (n_components_,)
        The variance along each axis (divided by n - 1), and its fraction of the total.
    singular_values_ : ndarray of shape (n_components_,)
    mean_ : ndarray of shape (n_features,)
    noise_variance_ : float
        The mean variance of the discarded axes, or 0 if all are kept.
    n_components_, n_samples_ : int
    """

    def __init__(
        self,
        n_components: float | None = None,
        *,
        whiten: bool = False,
        random_state: Any = None,
    ) -> None:
        self.n_components = n_components
        self.whiten = whiten
        self.random_state = random_state

    def transform(self, X: ArrayLike) -> Points:
        """Return the coordinates of each row of `X` along the kept axes."""
        points = self._validate_new_points(X)
        axes = self.components_ / self._compute_scales()[:, None]
        return project_points(points, self.mean_, axes)

    def inverse_transform(self, X: ArrayLike) -> Points:
        """Reconstruct points in the original space from their components `X`."""
        self._require_fitted()
        scores = as_points(X)
        if scores.shape[1] != self.n_components_:
            raise ValueError(
                _(
                    "X has {n} column(s), but this PCA keeps {k} component(s). Pass "
                    "the result of transform."
                ).format(n=scores.shape[1], k=self.n_components_)
            )
        return (scores * self._compute_scales()) @ self.components_ + self.mean_

    @property
    def _n_features_out(self) -> int:
        return self.n_components_

    def _compute_scales(self) -> Vector:
        """Return each axis's whitening divisor; 1 if its variance is rounding error."""
        deviations = np.sqrt(self.explained_variance_)
        is_scaled = bool(self.whiten) & (deviations > 1e-13 * deviations[0])
        return np.where(is_scaled, deviations, 1.0)

    def _steps(self, X: Points) -> Iterator[Step]:
        n_components = validate_n_components(self.n_components, *X.shape)
        decompose = partial(solve_principal_axes, n_components=n_components)
        return pca(X, n_components, decompose)

    def _fit(self, X: Points) -> None:
        kept = self._get_last_step(self._steps(X))
        self.mean_, self.components_ = kept.mean, kept.axes
        self.n_components_, self.n_samples_ = len(kept.axes), len(X)
        self.explained_variance_ = kept.variances
        self.explained_variance_ratio_ = kept.shares
        self.singular_values_ = np.sqrt(kept.variances * (len(X) - 1))
        self.noise_variance_ = float(kept.noise_variance)


def validate_n_components(value: Any, n_samples: int, n_features: int) -> float:
    """Return `value` as a count of axes, or as a fraction between 0 and 1."""
    maximum = min(n_samples, n_features)
    if value is None:
        return maximum
    if isinstance(value, Integral) and value is not True and 1 <= int(value) <= maximum:
        return int(value)
    if isinstance(value, Real) and 0 < float(value) < 1:
        return float(value)
    raise ValueError(
        _(
            "n_components must be an integer from 1 to {maximum}, or a fraction of the "
            "variance between 0 and 1, such as 0.9; got {value!r} with n_samples={n} "
            "and n_features={d}."
        ).format(value=value, n=n_samples, d=n_features, maximum=maximum)
    )
