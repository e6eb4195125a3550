"""Several algorithms side by side on the same points."""

import warnings
from collections.abc import Callable, Mapping
from math import ceil
from typing import Any

import numpy as np

from ...i18n import _
from ...numerics.types import Points
from ..frames import Frame, Panel, Run
from ..marks import PLAIN, Dots

WIDTH, HEIGHT = 10.0, 7.0  # of an empty playground, in data units


def create_default_models() -> dict[str, Any]:
    """Return one estimator of each family, by title."""
    from ...estimators.dbscan import DBSCAN
    from ...estimators.hierarchy import AGNES
    from ...estimators.kmeans import KMeans
    from ...estimators.spectral import SpectralClustering

    return {
        "K-Means": KMeans(2, random_state=0),
        "DBSCAN": DBSCAN(eps=0.5, min_samples=4),
        _("AGNES, Ward linkage"): AGNES(2, linkage="ward"),
        _("AGNES, single linkage"): AGNES(2, linkage="single"),
        _("Spectral"): SpectralClustering(2, random_state=0),
    }


def build_playground_run(
    X: Points, models: Mapping[str, Any], draw: Callable[[Points], Any], **limits: Any
) -> Run:
    """Return one frame that shows `X`, and its clustering by each of `models`.

    `draw` receives newly drawn points; `limits` are the panels' `xlim` and `ylim`.
    """
    options = {"equal": True, "xticks": {}, "yticks": {}, "draw": draw, **limits}
    hint = _("Press and drag in any panel to draw points.")
    panels = [Panel([Dots(X)], title=_("Your points"), hint=hint, **options)]
    errors = []
    for title, model in models.items():
        try:
            labels = predict_labels(X, model)
        except ValueError as error:  # one model's error must not hide the other models
            labels = PLAIN
            errors.append(f"{title}: {error}")
        panels.append(Panel([Dots(X, color=labels)], title=title, **options))
    caption = errors[0] if errors else _("Number of points: {n:,}.").format(n=len(X))
    columns = len(panels) if len(panels) <= 3 else ceil(len(panels) / 2)
    return Run([Frame(panels, caption, columns=columns)])


def predict_labels(X: Points, model: Any) -> Any:
    """Return the labels of `model` on `X`, or PLAIN if `X` has too few points."""
    if len(X) < max(2, getattr(model, "n_clusters", None) or 0):
        return PLAIN
    # An incomplete drawing is often degenerate, and would warn at every stroke.
    with warnings.catch_warnings(action="ignore"):
        return renumber_by_first_point(model.fit_predict(X))


def renumber_by_first_point(labels: Any) -> Any:
    """Renumber `labels` by first occurrence, so that new points do not change colours."""
    values, first, inverse = np.unique(labels, return_index=True, return_inverse=True)
    ranks = np.argsort(np.argsort(np.where(values < 0, len(labels), first)))
    return np.where(values < 0, values, ranks)[inverse]
