"""The base classes of all estimators: scikit-learn's API around a generator of steps."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Iterable, Iterator
from copy import copy
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.exceptions import NotFittedError
from sklearn.utils.validation import validate_data

from ..i18n import _
from ..numerics.types import Points
from ..progress import track_progress
from .keywords import check_keywords, reject_unsupported_keywords
from .metrics import Metric, as_metric
from .validation import as_points, get_column_names, validate_points


class Estimator(BaseEstimator, ABC):
    """A subclass defines `_steps`, which starts its generator, and `_fit`."""

    n_features_in_: int

    def __init_subclass__(cls, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        for name in vars(cls).keys() & {"__init__", "fit", "partial_fit", "score"}:
            setattr(cls, name, reject_unsupported_keywords(vars(cls)[name]))

    def steps(self, X: ArrayLike) -> Iterator[Any]:
        """Return the steps of the run that `fit(X)` would keep, without fitting."""
        model, points = self._copy_for_input(X)
        return model._steps(points)

    @reject_unsupported_keywords
    def fit(self, X: ArrayLike, y: None = None) -> Self:
        """Run the algorithm on `X` and store the result. `y` is ignored."""
        model, points = self._copy_for_input(X)
        model._fit(points)
        self.__dict__ = model.__dict__  # an error or interrupt leaves `self` unchanged
        return self

    def set_params(self, **params: Any) -> Self:
        """Set the constructor parameters `params`, and return the estimator."""
        if unknown := params.keys() - self.get_params():
            check_keywords(type(self).__name__, None, sorted(unknown))
        return super().set_params(**params)

    @abstractmethod
    def _steps(self, X: Points) -> Iterator[Any]:
        """Validate the parameters eagerly, then return the algorithm's generator."""

    @abstractmethod
    def _fit(self, X: Points) -> None:
        """Run the generator and set the attributes that end in an underscore."""

    def _validate_input(self, X: Any) -> Any:
        """Return the `X` of `fit` as points. Override this to accept a sparse matrix."""
        return validate_points(X, getattr(self, "metric", None))

    def _copy_for_input(self, X: Any) -> tuple[Self, Any]:
        """Return a shallow copy that has the features of `X`, and the validated `X`."""
        model, points = copy(self), self._validate_input(X)
        model._record_features(X, points)
        return model, points

    def _record_features(self, X: Any, points: Points) -> None:
        """Set `n_features_in_` and `feature_names_in_` from `X`, validated as `points`."""
        named = get_column_names(X)
        validate_data(self, X if named else points, skip_check_array=True)

    def _get_feature_names(self) -> list[str]:
        return list(getattr(self, "feature_names_in_", []))

    def _resolve_metric(self: Any, X: Points) -> Metric:
        """Return the `Metric` for the parameters `metric` and `p`, validated on `X`."""
        p = getattr(self, "p", None)
        return as_metric(self.metric, X, p, names=self._get_feature_names())

    def _track_progress(
        self, steps: Iterable[Any], total: int | None = None
    ) -> Iterator[Any]:
        return track_progress(steps, type(self).__name__, total)

    def _get_last_step(self, steps: Iterable[Any], total: int | None = None) -> Any:
        return deque(self._track_progress(steps, total), maxlen=1)[0]

    def _require_fitted(self) -> None:
        if not hasattr(self, "n_features_in_"):
            raise NotFittedError(
                _("This {name} is not fitted yet. Call fit(X) first.").format(
                    name=type(self).__name__
                )
            )

    def _validate_new_points(self, X: Any) -> Points:
        """Return `X` as points, and require the features that `fit` received."""
        # Not `validate_data`: its messages are English only, and it warns about a list.
        self._require_fitted()
        if isinstance(X, np.ndarray | list) and len(X) == self.n_features_in_ > 1:
            reject_single_point(X)
        points = as_points(X)
        names, fitted_names = get_column_names(X), self._get_feature_names()
        if names and fitted_names and names != fitted_names:
            raise ValueError(
                _(
                    "X has the columns {names}, but the fit used {fitted}. Select "
                    "those columns, in that order."
                ).format(names=names, fitted=fitted_names)
            )
        if points.shape[1] != self.n_features_in_:
            raise ValueError(
                _(
                    "X has {n} features, but {name} is expecting {fitted} features as "
                    "input. Pass the columns that it was fitted on."
                ).format(
                    n=points.shape[1],
                    name=type(self).__name__,
                    fitted=self.n_features_in_,
                )
            )
        return points


class Clusterer(ClusterMixin, Estimator):
    """An estimator whose result is `labels_`."""


def reject_single_point(X: Any) -> None:
    """Raise if `X` is 1-D; the usual advice to reshape would make it several points."""
    if np.isscalar(X[0]):
        raise ValueError(
            _(
                "X looks like one point, but a table of points is needed. Reshape your "
                "data by putting the point in a list: [X]."
            )
        )
