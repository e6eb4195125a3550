"""The Canopy estimator."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..algorithms.canopy import Covered, Step, assign_labels, canopy, collect_canopies
from ..i18n import _
from ..numerics.types import Indices, Points
from .metrics import Metric, as_metric
from .parameters import as_rng, validate_integer, validate_positive
from .spatial import RadiusClusterer, build_spatial_index

DEFAULT_T2_RATIO = 2 / 3  # t2 / t1, unless both are given
MAX_TOTAL_MEMBERS = 100_000_000  # over all canopies: 1.6 GB with their distances
MEAN_DISTANCE_SAMPLE_SIZE = 300


class Canopy(RadiusClusterer):
    """Cover the points with overlapping groups, in one pass and without choosing k.

    If `metric` satisfies the triangle inequality, every pair of points within `t1 - t2`
    shares a canopy, unless that canopy is dropped.

    To initialise K-Means: ``KMeans(len(c.canopies_), init=c.cluster_centers_)``.

    Parameters
    ----------
    t1 : float, optional
        The loose threshold: every point within this distance of a centre joins its canopy.
        By default 1.5 times `t2`, or without that, the mean distance between points.
    t2 : float, optional
        The tight threshold, at most `t1`: no point within this distance of a centre
        becomes another centre. By default two thirds of `t1`.
    metric : str or callable, default "euclidean"
        As in `pairwise_distances`. With "precomputed", X is a distance matrix.
    p : float, default 2
        The power of "minkowski".
    features : list of int, optional
        Measure distances on these columns only, counted from 0: a cheap distance.
    min_size : int, default 1
        Drop canopies with fewer members.
    shuffle : bool, default True
        Try the points as centres in random order; otherwise in the order of the rows.
    random_state : int, Generator or None
        The seed of that order.

    Attributes
    ----------
    canopies_ : list of ndarray
        The rows in each canopy. A row may be in several.
    center_indices_ : ndarray
        The row of each canopy's centre.
    cluster_centers_ : ndarray
        Those rows of X, with all their columns.
    labels_ : ndarray of shape (n,)
        Each point's nearest canopy, or -1 if all that held it were dropped.
    t1_, t2_ : float
        The thresholds that were used.
    """

    def __init__(
        self,
        t1: float | None = None,
        t2: float | None = None,
        *,
        metric: Any = "euclidean",
        p: float | None = None,
        features: Sequence[int] | None = None,
        min_size: int = 1,
        shuffle: bool = True,
        random_state: Any = None,
    ) -> None:
        self.t1 = t1
        self.t2 = t2
        self.metric = metric
        self.p = p
        self.features = features
        self.min_size = min_size
        self.shuffle = shuffle
        self.random_state = random_state

    def radii(self, X: ArrayLike) -> tuple[float, float]:
        """Return the thresholds T1 and T2 that `fit(X)` would use, without fitting."""
        model, points = self._copy_for_input(X)
        return model._resolve_thresholds(*model._select_features(points))

    def _steps(self, X: Points) -> Iterator[Step]:
        return self._start_run(X)[0]

    def _fit(self, X: Points) -> None:
        steps, self.t1_, self.t2_ = self._start_run(X)
        canopies = collect_canopies(self._track_progress(limit_total_members(steps)))
        self.canopies_ = [step.members for step in canopies]
        self.center_indices_ = np.array([step.center for step in canopies], np.intp)
        self.cluster_centers_ = X[self.center_indices_]
        self.labels_ = assign_labels(canopies, len(X))

    def _start_run(self, X: Points) -> tuple[Iterator[Step], float, float]:
        """Validate the parameters, and return the generator on `X`, T1 and T2."""
        X, metric = self._select_features(X)
        index = build_spatial_index(X, metric)
        t1, t2 = self._resolve_thresholds(X, metric)
        min_size = validate_integer("min_size", self.min_size)
        rng = as_rng(self.random_state)
        order = rng.permutation(len(X)).tolist() if self.shuffle else range(len(X))
        return canopy(X, t1, t2, order, min_size, index), t1, t2

    def _select_features(self, X: Points) -> tuple[Points, Metric]:
        """Return the columns `features` of `X`, and the metric on them."""
        if self.features is None:
            return X, self._resolve_metric(X)
        columns = validate_features(self.features, X.shape[1])
        X, names = X.take(columns, axis=1), self._get_feature_names()
        names = [names[column] for column in columns] if names else []
        return X, as_metric(self.metric, X, self.p, names=names)

    def _resolve_thresholds(self, X: Points, metric: Metric) -> tuple[float, float]:
        """Return `t1` and `t2`, with defaults from the distances in `X` under `metric`."""
        t2 = self.t2
        if t2 is not None:
            t2 = validate_positive("t2", t2, allow_zero=True)
        if self.t1 is not None:
            t1 = validate_positive("t1", self.t1)
        elif t2:
            t1 = t2 / DEFAULT_T2_RATIO
        else:
            t1 = estimate_mean_distance(X, metric) or 1.0
        if t2 is None:
            return t1, t1 * DEFAULT_T2_RATIO
        if t1 < t2:
            raise ValueError(
                _(
                    "The loose threshold t1 must be >= the tight threshold t2; got "
                    "t1={t1:g} and t2={t2:g}. Swap them, or increase t1."
                ).format(t1=t1, t2=t2)
            )
        return t1, t2


def validate_features(features: Any, n_features: int) -> Indices:
    """Return `features` as an array, if it holds indices into `n_features` columns."""
    columns = np.atleast_1d(features)
    is_index_list = columns.ndim == 1 and columns.dtype.kind in "iu" and len(columns)
    if not (
        is_index_list and -n_features <= columns.min() <= columns.max() < n_features
    ):
        raise ValueError(
            _(
                "features must list column indices from 0 to {last}, such as [0]; got "
                "{features!r}."
            ).format(last=n_features - 1, features=features)
        )
    return columns


def estimate_mean_distance(X: Points, metric: Metric) -> float:
    """Return the mean distance under `metric` in a fixed sample of the rows of `X`."""
    size = min(len(X), MEAN_DISTANCE_SAMPLE_SIZE)
    rows = np.random.default_rng(0).choice(len(X), size, replace=False)
    return float(metric.among(X, rows, rows).sum()) / max(size * (size - 1), 1)


def limit_total_members(steps: Iterator[Step]) -> Iterator[Step]:
    """Yield `steps`; raise ValueError once their canopies exceed `MAX_TOTAL_MEMBERS`."""
    member_count = 0
    for step in steps:
        member_count += len(step.members) if isinstance(step, Covered) else 0
        if member_count > MAX_TOTAL_MEMBERS:
            raise ValueError(
                _(
                    "The canopies overlap so much that together they hold more than "
                    "{limit:,} members. Lower t1 or raise t2."
                ).format(limit=MAX_TOTAL_MEMBERS)
            )
        yield step
