"""The marks that every picture is made of. They are independent of any algorithm.

Positions are in data units; widths and sizes are relative to the default.
`color`, `alpha` and `size` take one value, or one per item. They are copied, so a scene
may keep updating its own arrays. Positions are not copied and must not be modified.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from ..numerics.types import NOISE as NOISE
from ..numerics.types import Points
from .palette import ACCENT, INK, PLAIN


def as_xy(xy: ArrayLike) -> Points:
    """Return `xy` as an (n, 2) float array, without a copy, so that it is encoded once."""
    xy = np.asarray(xy, dtype=float)
    return xy if xy.ndim == 2 and xy.shape[1] == 2 else xy.reshape(-1, 2)


@dataclass(eq=False, kw_only=True)
class Mark:
    """The base class of marks."""

    color: Any = INK  # a cluster index, or NOISE, PLAIN, INK or ACCENT
    alpha: Any = 1.0  # 0 hides
    label: str = ""  # its entry in the legend

    def __post_init__(self) -> None:
        self.color = np.array(self.color, dtype=np.int32)
        self.alpha = np.array(self.alpha, dtype=np.float32)

    def extent(self) -> list[Points]:
        """Return the positions that automatic axis limits must include."""
        return []


@dataclass(eq=False)
class Hover:
    """The neighbourhood to show around the dot under the pointer."""

    radius: float | None = None  # of the ball that is drawn
    p: float = 2  # its Minkowski order: 1, 2, np.inf, ...
    neighbors: Any = None  # sparse matrix or index rows; None: the dots in the ball
    text: str = ""  # "{n}" becomes the number of neighbours


@dataclass(eq=False)
class Dots(Mark):
    """Points. Each colour has its own shape, and noise is a cross."""

    xy: Any
    _: KW_ONLY
    color: Any = PLAIN
    size: Any = 1.0  # scales the radius; 0 hides
    hollow: Any = False  # one value, or one per dot
    style: Literal["point", "center", "ring"] = "point"  # "ring" highlights a point
    names: Mapping[int, str] | None = None  # the legend of a colour array; {} for none
    glide: bool = False  # during playback, interpolate from the previous frame
    drag: Callable[[int, Any], Any] | None = None  # called with (index, new xy)
    hint: str = ""  # added to the caption while dragging is available
    hover: Hover | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        self.xy = as_xy(self.xy)
        self.size = np.array(self.size, dtype=np.float32)
        self.hollow = np.array(self.hollow, dtype=bool)

    def extent(self) -> list[Points]:
        return [self.xy]


@dataclass(eq=False, kw_only=True)
class Stroke(Mark):
    """The base class of marks that are drawn with a line."""

    width: float = 1.0
    dashed: bool = False


@dataclass(eq=False)
class Segments(Stroke):
    """Straight lines or arrows. `start` and `end` are broadcast together."""

    start: Any
    end: Any
    _: KW_ONLY
    arrow: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        self.start, self.end = np.broadcast_arrays(as_xy(self.start), as_xy(self.end))

    def extent(self) -> list[Points]:
        return [self.start, self.end]


@dataclass(eq=False)
class Curve(Stroke):
    """One line through positions, in one colour. NaN breaks the line."""

    xy: Any

    def __post_init__(self) -> None:
        super().__post_init__()
        self.xy = as_xy(self.xy)

    def extent(self) -> list[Points]:
        return [self.xy]


@dataclass(eq=False)
class Circles(Stroke):
    """Circles, for a panel with equal scales. They do not widen its limits."""

    centers: Any
    radius: Any
    _: KW_ONLY
    fill: float = 0.1  # the opacity of the interior

    def __post_init__(self) -> None:
        super().__post_init__()
        self.centers, self.radius = as_xy(self.centers), np.array(self.radius, float)


@dataclass(eq=False)
class Regions(Stroke):
    """Filled polygons, each an array of vertices. They do not widen the limits."""

    polygons: Any
    _: KW_ONLY
    fill: float = 0.1

    def __post_init__(self) -> None:
        super().__post_init__()
        self.polygons = [as_xy(vertices) for vertices in self.polygons]


@dataclass(eq=False)
class Bars(Mark):
    """Bars from zero to `values`, centred on `at`."""

    at: Any
    values: Any
    _: KW_ONLY
    color: Any = 0
    thickness: float = 0.8  # in the units of `at`
    horizontal: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        self.at, self.values = np.array(self.at, float), np.array(self.values, float)

    def extent(self) -> list[Points]:
        """Return two opposite corners of each bar."""
        start = np.column_stack([self.at - self.thickness / 2, 0 * self.at])
        end = np.column_stack([self.at + self.thickness / 2, self.values])
        return [start[:, ::-1], end[:, ::-1]] if self.horizontal else [start, end]


@dataclass(eq=False)
class Rule(Stroke):
    """A line across the panel, at `y` or at `x`."""

    _: KW_ONLY
    x: float | None = None
    y: float | None = None
    color: Any = ACCENT
    dashed: bool = True
    text: str = ""  # its label
    drag: Callable[[float], Any] | None = None  # called with the new position
    hint: str = ""  # added to the caption while dragging is available

    def extent(self) -> list[Points]:
        return [np.array([[self.x, self.y]], dtype=float)]


@dataclass(eq=False)
class Text(Mark):
    """Labels at positions: plain text, never markup or maths."""

    xy: Any
    text: Any  # one string, or one per position
    _: KW_ONLY
    side: Literal["center", "above", "below", "left", "right"] = "above"
    size: float = 1.0  # values below 1 are drawn at 1, the minimum legible size

    def __post_init__(self) -> None:
        super().__post_init__()
        self.xy = as_xy(self.xy)
        self.text = [str(label) for label in np.broadcast_to(self.text, len(self.xy))]


@dataclass(eq=False)
class Matrix(Mark):
    """Shaded cells: blue above zero, orange below, blank at NaN.

    Row i, column j is at x = j, y = i, and the panel puts row 0 on top.
    """

    values: Any
    _: KW_ONLY
    text: Any = None  # a format such as "{:.1f}", or a string per cell
    rows: Sequence[Any] = ()  # row labels
    columns: Sequence[Any] = ()
    emphasis: Sequence[tuple[int, int]] = ()  # the (row, column) of cells to outline
    darkest: float | None = None  # the value of the full shade; else the largest
    shades: Any = field(init=False)

    MAX_SIDE = 240  # cells per side; a larger matrix is averaged down to this

    def __post_init__(self) -> None:
        super().__post_init__()
        cells = self.values = np.asarray(self.values, dtype=float)
        if isinstance(self.text, str):
            format_cell = self.text.format
            self.text = [
                ["" if np.isnan(v) else format_cell(v) for v in row] for row in cells
            ]
        for axis, n in enumerate(self.values.shape):
            if n > self.MAX_SIDE:
                starts = np.arange(self.MAX_SIDE) * n // self.MAX_SIDE
                sizes = np.expand_dims(np.diff(starts, append=n), 1 - axis)
                cells = np.add.reduceat(cells, starts, axis) / sizes
        cells = np.where(np.isfinite(cells), cells, 0)
        darkest = self.darkest or np.abs(cells).max(initial=0) or 1
        max_opacity = 1 if self.text is None else 0.45  # text needs contrast
        self.shades = np.clip(cells / darkest, -1, 1) * max_opacity
