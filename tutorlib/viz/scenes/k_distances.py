"""The k-distance curve, with eps as a line across it."""

from typing import Any

import numpy as np

from ...i18n import _
from ...numerics.types import Vector
from ..data import Data
from ..frames import Panel, number
from ..marks import ACCENT, INK, Curve, Dots, Rule, Text
lazy from ...estimators.dbscan import k_distances


def draw_model_k_distances(model: Any, data: Data) -> Panel:
    """Draw the k-distances of `data` for `model`, with its eps as a draggable line."""
    k, distances = model.min_samples, np.empty(0)
    if k <= len(data):
        distances = k_distances(data.table, k, metric=model.metric, p=model.p)
    return draw_k_distances(distances, k, model.eps, draggable=True)


def draw_k_distances(
    distances: Vector, k: int, eps: float | None, draggable: bool = False
) -> Panel:
    """Draw the `k`-distances in ascending order. Extreme outliers exceed the y limit."""
    n, y_max = len(distances), eps or 1.0
    if n and distances.any():
        y_max = min(
            1.06 * distances.max(), 4 * np.quantile(distances[distances > 0], 0.9)
        )
    ranks = np.unique(np.linspace(0, n - 1, min(n, 600)).round().astype(int))
    xy = np.column_stack([ranks + 1, np.sort(distances)[ranks]])
    marks: list[Any] = [Curve(xy), Dots(xy, color=INK, size=0.6) if n <= 40 else None]

    def set_eps(y: float) -> dict[str, float]:
        return {"eps": float(f"{max(y, y_max / 200):.3g}")}

    if eps is not None:
        hint = _("Drag the line to change eps.")
        marks.append(Rule(y=eps, drag=set_eps, hint=hint) if draggable else Rule(y=eps))
        text = f"eps = {number(eps)}"  # on the left, where the curve is low
        marks.append(Text([0.3 * n, eps], text, color=ACCENT))
    return Panel(
        marks,
        title=_("k-distance, k = {k}").format(k=k),
        xlabel=_("Points, by k-distance"),
        xticks="whole",
        ylim=(0, y_max if eps is None or eps <= y_max else 1.15 * eps),
    )
