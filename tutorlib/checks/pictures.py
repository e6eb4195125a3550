"""Pictures of a failed trial, as panels of marks. Nothing here loads matplotlib."""

from typing import Any

import numpy as np

from ..i18n import _
from ..viz.frames import Panel
from ..viz.marks import ACCENT, INK, NOISE, PLAIN, Dots, Matrix, Text
from .compare import as_array, as_labels, is_close, match_labels
from .exercise import Exercise, Trial

MAX_NUMBERED_POINTS = 12  # up to this many points are labelled with their row indices


def points(
    X: Any,
    labels: Any = None,
    centers: Any = None,
    *,
    marked: Any = (),
    title: str = "",
) -> Panel:
    """Return a panel of `X` coloured by `labels`, with `centers` and `title`.

    The `marked` rows get a ring.
    """
    from ..viz.data import Data

    data = Data(X)
    colors = PLAIN if labels is None else as_labels(labels, len(data)).clip(NOISE, 999)
    marks: list[Any] = [Dots(data.xy, color=colors)]
    if len(data) <= MAX_NUMBERED_POINTS:
        marks.append(Text(data.xy, [str(row) for row in range(len(data))]))
    if centers is not None:
        xy = data.project(as_array(centers, (None, data.X.shape[1]), finite=False))
        drawn = np.flatnonzero(np.isfinite(xy).all(axis=1))
        marks.append(Dots(xy[drawn], color=drawn, style="center", label=_("Centre")))
    return data.panel(*marks, draw_rings(data.xy[list(marked)]), title=title)


def draw_rings(xy: Any, size: float = 1) -> Dots | None:
    if not len(xy):
        return None
    return Dots(xy, color=ACCENT, style="ring", size=size, label=_("Differs"))


def get_incorrect_rows(trial: Trial) -> Any:
    return trial.wrong.rows if trial.wrong else ()


def labels_picture(trial: Trial) -> list[Panel]:
    """Draw the expected and actual labels of the first argument, in any numbering."""
    X, expected = trial.args[0], as_labels(trial.expected)
    actual = match_labels(as_labels(trial.result, len(X)), expected)
    marked = get_incorrect_rows(trial)
    return [
        points(X, expected, marked=marked, title=_("Expected")),
        points(X, actual, marked=marked, title=_("Yours")),
    ]


def centers_picture(
    X: Any, expected: Any, actual: Any, labels: Any = None
) -> list[Panel]:
    """Draw the `expected` and `actual` centres over `X`, and ring those that differ."""
    actual = as_array(actual, np.shape(expected), finite=False)
    differs: Any = ~is_close(actual, expected).all(axis=1)
    panels = []
    for title, centers in (_("Expected"), expected), (_("Yours"), actual):
        panel = points(X, labels, centers, title=title)
        drawn = panel.marks[-1]
        marks = [*panel.marks, draw_rings(drawn.xy[differs[drawn.color]], 2)]
        panel.marks = [mark for mark in marks if mark]
        panels.append(panel)
    return panels


def values_picture(trial: Trial) -> list[Panel]:
    """Draw the expected and actual numbers, in row-major order."""
    expected = as_array(trial.expected, finite=False)
    actual = as_array(trial.result, expected.shape, finite=False).ravel()
    if expected.size < 2:
        return []
    indices, expected = np.arange(expected.size), expected.ravel()
    expected_xy, actual_xy = (
        np.column_stack([indices, expected]),
        np.column_stack([indices, actual]),
    )
    marks = [
        Dots(expected_xy, color=INK, hollow=True, size=1.3, label=_("Expected")),
        Dots(actual_xy[np.isfinite(actual)], color=0, size=0.8, label=_("Yours")),
        draw_rings(
            np.where(np.isfinite(actual_xy), actual_xy, expected_xy)[
                ~is_close(actual, expected)
            ],
            1.3,
        ),
    ]
    xlabel = _("Index in the flattened result")
    return [Panel(marks, xlabel=xlabel, ylabel=_("Value"), xticks="whole")]


def draw_contingency_table(
    row_labels: Any, column_labels: Any, ylabel: str, xlabel: str
) -> Panel:
    """Count the points per pair of `row_labels` and `column_labels`, on the named axes."""
    rows, row_indices = np.unique(row_labels, return_inverse=True)
    columns, column_indices = np.unique(column_labels, return_inverse=True)
    counts = np.zeros((len(rows), len(columns)))
    np.add.at(counts, (row_indices, column_indices), 1)
    table = Matrix(counts, text="{:g}", rows=rows.tolist(), columns=columns.tolist())
    return Panel([table], title=_("Number of points"), xlabel=xlabel, ylabel=ylabel)


def draw_default_picture(trial: Trial, exercise: Exercise) -> list[Panel]:
    """Draw the values, preceded by the points if the result has one value per point."""
    panels = values_picture(trial) if trial.expected is not None else []
    X, marked = trial.args[0], get_incorrect_rows(trial)
    is_per_point = exercise.parameter_names[0] == "X" and len(marked)
    if is_per_point and np.shape(trial.result)[:1] == (len(X),):
        return [points(X, marked=marked), *panels]
    return panels
