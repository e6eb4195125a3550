"""Points of any dimension, and the plane on which they are shown."""

from functools import cached_property
from typing import Any

import numpy as np

from ..estimators.pca_solver import solve_principal_axes
from ..estimators.validation import as_points
from ..i18n import _
from ..numerics.moments import column_means
from ..numerics.types import Points
from .panels import Panel


class Data:
    """A table and its 2-D view: the features, or the first two principal components.

    Attributes
    ----------
    X : the points, with all their features. Cluster these.
    xy : their coordinates in the view.
    flat : whether the view is lossless, so that circles and regions on it are exact.
    table : the original argument.
    """

    def __init__(self, table: Any) -> None:
        self.table, self.X = table, as_points(table)
        feature_count = self.X.shape[1]
        self.flat = feature_count <= 2
        self.names = [str(name) for name in getattr(table, "columns", [])] or [
            _("Feature {number}").format(number=j + 1) for j in range(feature_count)
        ]
        if self.flat:
            self.origin, self.axes = (
                np.zeros(feature_count),
                np.eye(2)[:, :feature_count],
            )
            self.xlabel, self.ylabel = [*self.names, ""][:2]
            if self.names[0].lower() in ("latitude", "lat") and feature_count == 2:
                self.as_map()
        else:
            self._find_principal_plane()
        self.xy = self.project(self.X)

    def __len__(self) -> int:
        return len(self.X)

    @cached_property
    def span(self) -> float:
        """The longer side of the bounding box of `xy`."""
        return float(max(np.ptp(column) for column in self.xy.T))

    def as_map(self) -> None:
        """Show two features, latitude and longitude, with north at the top."""
        self.axes, self.xy = np.eye(2)[::-1], self.X[:, ::-1].copy()
        self.ylabel, self.xlabel = self.names

    def project(self, points: Any) -> Points:
        """Return the view coordinates of `points`, which have all the features."""
        return (np.asarray(points) - self.origin) @ self.axes.T

    def moved(self, point: Any, xy: Any) -> Points:
        """Return `point`, translated parallel to the view plane so that it projects to `xy`."""
        return point + (np.asarray(xy) - self.project(point)) @ self.axes

    def panel(self, *marks: Any, **options: Any) -> Panel:
        """Return an equal-scale panel of `marks`; `options` override its defaults."""
        defaults: dict[str, Any] = {"xlabel": self.xlabel, "ylabel": self.ylabel}
        defaults |= {"equal": True, "width": 1.4}
        if self.X.shape[1] == 1:
            defaults["yticks"] = {}
        return Panel(marks, **defaults | options)

    def _find_principal_plane(self) -> None:
        self.origin = column_means(self.X)
        variances, axes = solve_principal_axes(self.X, self.origin, min(2, len(self)))
        missing_count = max(2 - len(axes), 0)  # a single point has only one axis
        self.axes = np.pad(axes[:2], [(0, missing_count), (0, 0)])
        ratios = np.pad(variances[:2], (0, missing_count)) / (variances.sum() or 1)
        label = _("Principal component {number} ({share:.0%} of variance)")
        self.xlabel, self.ylabel = (
            label.format(number=i + 1, share=ratio) for i, ratio in enumerate(ratios)
        )
