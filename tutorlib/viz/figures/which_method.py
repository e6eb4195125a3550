"""Stills for the lesson that compares the methods."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from ...i18n import _
from ...numerics.types import Points
from ..data import Data
from ..frames import Panel
from ..marks import Dots, Matrix
from ..still import Still
from .general import show

CELL_WIDTH = 1.6  # a gallery cell has height 1


def gallery(
    shapes: Mapping[str, Any], labels: Mapping[str, Mapping[str, Any]]
) -> Still:
    """Draw a grid of clusterings: a column per (X, truth) in `shapes`, a row per method.

    `labels[method][shape]` colours one of them.
    """
    positions, colors = [], []
    for column, (shape, (X, _truth)) in enumerate(shapes.items()):
        cell_xy = fit_to_cell(Data(X).xy)
        for row, labels_by_shape in enumerate(labels.values()):
            positions.append(cell_xy + [CELL_WIDTH * column, -row])
            colors.append(labels_by_shape[shape])
    panel = Panel(
        [Dots(np.vstack(positions), color=np.concatenate(colors), size=0.5, names={})],
        xticks={CELL_WIDTH * column: shape for column, shape in enumerate(shapes)},
        yticks={-row: method for row, method in enumerate(labels)},
        xlim=(-CELL_WIDTH / 2, CELL_WIDTH * (len(shapes) - 0.5)),
        ylim=(0.5 - len(labels), 0.5),
        equal=True,
    )
    figure = show(panel, width=960, height=40 + 63 * len(labels))
    (ax,) = figure.axes
    ax.grid(False)
    for border in CELL_WIDTH * (np.arange(1, len(shapes)) - 0.5):
        ax.axvline(border, color=ax.spines["left"].get_edgecolor(), linewidth=0.6)
    figure.description = _("Clusterings by: {methods}").format(
        methods=", ".join(labels)
    )
    return figure


def fit_to_cell(xy: Points) -> Points:
    """Centre and scale `xy` to fit a gallery cell, preserving the aspect ratio."""
    low, high = xy.min(axis=0), xy.max(axis=0)
    return (
        0.86 * (xy - (low + high) / 2) / (((high - low) / [CELL_WIDTH, 1]).max() or 1)
    )


def shaded(table: pd.DataFrame, darkest: float = 1) -> Still:
    """Draw `table` as a heat map, blue above 0 and orange below, saturated at `darkest`."""
    values = table.astype(float).round(2) + 0.0  # so that nothing reads -0.00
    rows, columns = [*map(str, table.index)], [*map(str, table.columns)]
    cells = Matrix(values, text="{:.2f}", rows=rows, columns=columns, darkest=darkest)
    width = min(260 + 110 * len(columns), 960)
    figure = show(Panel([cells], equal=False), width=width, height=60 + 44 * len(rows))
    figure.description = values.to_csv(lineterminator="\n")
    return figure
