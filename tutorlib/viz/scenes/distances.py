"""Distances: a ball around one point grows to contain its nearest neighbours."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ...algorithms import distances
from ...estimators.metrics import Metric, as_metric
from ...estimators.parameters import validate_choice, validate_integer
from ...i18n import N_, _
from ...numerics.scaling import rescale_columns
from ...numerics.types import Indices, Points, Vector
from ..controls import Choice, Control, Slider, Toggle
from ..data import Data
from ..frames import Frame, Panel, Run, number
from ..marks import ACCENT, INK, PLAIN, Curve, Dots, Regions, Segments
from ..registry import scene, shape_samples
from ..watching import Group
from .unit_balls import CIRCLE, compute_unit_ball, make_ball_panel

METRICS = {
    "minkowski": N_("Minkowski, with power p"),
    "euclidean": N_("Euclidean"),
    "manhattan": N_("Manhattan"),
    "chebyshev": N_("Chebyshev"),
    "cosine": N_("Cosine"),
}
POWERS = {"euclidean": 2, "manhattan": 1, "chebyshev": np.inf}
NEIGHBOR_COUNTS = [1, 3, 5, 10, 20, 30, 45, 60]  # one frame for each
MAX_ASPECT_RATIO = 8  # above this, equal axis scales would flatten the data


def make_controls(data: Data) -> list[Control]:
    return [
        Choice(
            "metric", _("Metric"), {_(text): name for name, text in METRICS.items()}
        ),
        Slider("p", _("Power p"), 0.5, 8, 2, 0.25),
        Toggle("scaled", _("Standardise")),
    ]


def list_samples() -> dict[str, Any]:
    from ...datasets import penguins

    def make_loader(*names: str) -> Callable[[], Any]:
        return lambda: penguins()[list(names)]

    return {
        _("Penguins: bills"): make_loader("bill_length_mm", "bill_depth_mm"),
        _("Penguins: bill and mass"): make_loader("bill_length_mm", "body_mass_g"),
        **shape_samples("uniform"),
    }


@scene("distances", controls=make_controls, samples=list_samples)
def build_neighbors_run(
    data: Data,
    metric: str = "minkowski",
    p: float = 2,
    scaled: bool = False,
    row: int | None = None,
) -> Run:
    """Show the neighbours of the point `row`, by default the one nearest to the mean.

    `metric` and `p` define the distance, on the z-scores of `data` if `scaled`.
    """
    if len(data) < 2:
        raise ValueError(_("A distance needs two points, and X has one."))
    p = POWERS.get(validate_choice("metric", metric, METRICS), p)
    Z = distances.standardize(rescale_columns(data.X))
    X = Z if scaled else data.X
    measure = (
        as_metric(metric, X) if metric == "cosine" else as_metric("minkowski", X, p)
    )
    if row is None:
        norms = np.linalg.norm(Z, axis=1)
        row = int(norms.argsort()[len(Z) // 2 if metric == "cosine" else 0])
    # The modulus keeps `row` valid after the user selects a smaller data set.
    row = validate_integer("row", row, minimum=0) % len(X)
    order, sorted_distances = sort_neighbors(X, row, measure)
    raw = distances.euclidean(data.X[[row]], data.X)[0]
    raw_radii = np.sort(raw)[1:] * (1 + 1e-9)  # so that ties count as agreement
    is_raw_euclidean = measure.name == "euclidean" and not scaled
    axes, unit = get_axis_options(data), make_unit_ball_panel(metric, p)

    def select_row(index: int, xy: Any) -> dict[str, int]:
        on_screen = (data.xy - xy) / (1 if axes["equal"] else np.ptp(data.xy, axis=0))
        return {"row": int(np.linalg.norm(on_screen, axis=1).argmin())}

    points = Dots(data.xy, color=PLAIN, alpha=0.7)
    label, hint = _("The chosen point"), _("Drag the marked point to choose another.")
    chosen = Dots(
        data.xy[row],
        color=ACCENT,
        style="center",
        drag=select_row,
        hint=hint,
        label=label,
    )
    text = _(
        "Which points are nearest to the marked one? Step forward to grow a ball around it."
    )
    frames = [
        Frame(
            [data.panel(points, chosen, **axes), unit], text, highlight_source(metric)
        )
    ]
    for count in sorted({min(count, len(order)) for count in NEIGHBOR_COUNTS}):
        nearest, radius = order[:count], sorted_distances[count - 1]
        ball = compute_boundary(
            data.xy, row, radius, None if metric == "cosine" else p, scaled
        )
        marks = [
            Regions([ball], color=0, fill=0.12) if data.flat else None,
            points,
            Dots(data.xy[nearest], color=0, size=1.2, label=_("Nearest neighbours")),
            chosen,
        ]
        shared = (
            None if is_raw_euclidean else (raw[nearest] <= raw_radii[count - 1]).sum()
        )
        text = format_caption(count, radius, shared, scaled)
        frames.append(
            Frame([data.panel(*marks, **axes), unit], text, highlight_source(metric))
        )
    default_step = min(6, len(frames) - 1)
    return Run(frames, default_step, default_step)


def sort_neighbors(X: Points, row: int, metric: Metric) -> tuple[Indices, Vector]:
    """Return the rows of `X` other than `row`, nearest first, and their distances."""
    row_distances = metric.among(X, [row])[0]
    order = np.argsort(row_distances, kind="stable")
    order = order[order != row]
    return order, row_distances[order]


def compute_boundary(
    xy: Points, row: int, radius: float, p: float | None, scaled: bool
) -> Points:
    """Return the boundary of the ball of `radius` around `row`; a wedge if `p` is None.

    It is in the units of `xy` even if `scaled`, so that the points do not move.
    """
    origin, unit = np.zeros(2), np.ones(2)
    if scaled:
        origin, unit = xy.mean(axis=0), xy.std(axis=0)
        unit[unit == 0] = unit.max() or 1
    if p is not None:
        return xy[row] + radius * compute_unit_ball(p) * unit
    plane = (xy - origin) / unit
    half = np.arccos(np.clip(1 - radius, -1, 1))
    angles = np.arctan2(plane[row, 1], plane[row, 0]) + np.linspace(-half, half, 60)
    arc = 4 * np.abs(plane).max() * np.column_stack([np.cos(angles), np.sin(angles)])
    return origin + np.vstack([[0, 0], arc]) * unit


def get_axis_options(data: Data) -> dict[str, Any]:
    """Return equal axis scales, unless `data` exceeds `MAX_ASPECT_RATIO`."""
    spans = np.ptp(data.xy, axis=0)
    equal = bool(spans.min() == 0 or spans.max() <= MAX_ASPECT_RATIO * spans.min())
    title = "" if equal else _("The two axes have different scales")
    return {"equal": equal, "title": title, "width": 2.2}


def make_unit_ball_panel(metric: str, p: float) -> Panel:
    """Return the unit ball of `metric` and `p`, with the Euclidean circle for comparison."""
    if metric == "cosine":
        half_plane = Regions([[[0, -9], [9, -9], [9, 9], [0, 9]]], color=0, fill=0.12)
        direction = Segments([0, 0], [1, 0], color=INK, arrow=True)
        return make_ball_panel(half_plane, direction, title=_("Cosine distance ≤ 1"))
    circle = Curve(CIRCLE, color=PLAIN, dashed=True)
    title = _("Unit ball, p = {p}").format(p="∞" if p == np.inf else f"{p:g}")
    return make_ball_panel(
        Regions([compute_unit_ball(p)], color=0, fill=0.12), circle, title=title
    )


def format_caption(count: int, radius: float, shared: int | None, scaled: bool) -> str:
    if count == 1:
        text = _("The nearest neighbour is at distance {radius}.")
    else:
        text = _("The {count} nearest neighbours are within distance {radius}.")
    sentences = [text.format(count=count, radius=number(radius))]
    if scaled:
        sentences.append(_("Features are standardised."))
    if shared is not None:
        text = _("Euclidean distance on the raw values agrees on {shared} of {count}.")
        sentences.append(text.format(shared=shared, count=count))
    return " ".join(sentences)


def highlight_source(metric: str) -> Group:
    """Return the source of the function for `metric`, with its last line highlighted."""
    functions = {"cosine": distances.cosine, "chebyshev": distances.chebyshev}
    code = functions.get(metric, distances.minkowski).__code__
    return Group([None], None, 0, (code, max(n or 0 for *span, n in code.co_lines())))
