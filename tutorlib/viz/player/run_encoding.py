"""Encode runs for the browser, with each distinct JSON node and array stored once.

`{"#": i}` refers to node i, and `{"$": i}` to array i. web/decoding.js resolves both.
"""

import json
from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.sparse import csr_array, issparse

from ..frames import Run
from ..layout import get_base_radius, resolve_frames
from ..legend import build_legend
from ..marks import Bars, Dots, Hover, Mark, Matrix, Regions, Rule
from ..panels import Frame, Panel, Ticks
from ..source import find_step_lines, highlight_source, read_source

SIZE_LEVELS = 24  # per-item sizes are quantized to one byte, in units of 1/24

type Reference = dict[str, int]

dump_json = json.JSONEncoder(
    ensure_ascii=False, allow_nan=False, separators=(",", ":"), default=np.generic.item
).encode


class RunEncoder:
    """Encodes any number of runs into shared tables of nodes and arrays.

    `describe_rule(rule, run)` returns extra fields for a draggable `Rule`.
    """

    def __init__(
        self, describe_rule: Callable[[Rule, Run], dict[str, Any]] | None = None
    ) -> None:
        self.nodes: dict[str, int] = {}
        self.arrays: dict[tuple[str, bytes], int] = {}
        self.describe_rule = describe_rule
        self._cache: dict[int, tuple[Any, Any]] = {}  # id -> (object, its encoding)

    def encode_run(self, run: Run) -> Reference:
        """Add `run` to the tables, and return its reference."""
        self._run, self._cache = run, {}
        count = max(len(run), 1)
        frames = [self.encode_frame(frame) for frame in resolve_frames(run.frames)]
        steps = {"start": int(run.start) % count, "still": int(run.still) % count}
        return self.add_node(
            {"frames": frames, "keySteps": run.list_key_steps()} | steps
        )

    def export_tables(self) -> dict[str, Any]:
        """Return `nodes` as JSON text, `buffer`, and the `arrays` that index it."""
        descriptors, buffer = [], bytearray()
        for dtype, content in self.arrays:
            descriptors.append([dtype, len(buffer), len(content)])
            buffer += content + bytes(-len(content) % 8)  # typed arrays must be aligned
        nodes = f"[{','.join(self.nodes)}]"
        return {"nodes": nodes, "arrays": descriptors, "buffer": bytes(buffer)}

    def add_node(self, value: Any) -> Reference:
        return {"#": self.nodes.setdefault(dump_json(value), len(self.nodes))}

    def add_array(self, values: Any, dtype: Any) -> Reference:
        key = np.dtype(dtype).name, np.asarray(values, dtype=dtype).tobytes()
        return {"$": self.arrays.setdefault(key, len(self.arrays))}

    def encode_once(self, value: Any, encode: Callable[[Any], Any]) -> Any:
        """Return `encode(value)`, cached by the identity of `value`."""
        if id(value) not in self._cache:
            self._cache[id(value)] = value, encode(value)
        return self._cache[id(value)][1]

    def encode_frame(self, frame: Frame) -> Reference:
        encoded = {
            "panels": [self.encode_once(p, self.encode_panel) for p in frame.panels],
            "columns": frame.columns,
            "caption": frame.caption,
            "note": frame.note,
            "legend": self.add_node(build_legend(frame.panels)),
            "highlight": self.encode_highlight(frame),
        }
        return self.add_node(encoded)

    def encode_highlight(self, frame: Frame) -> dict[str, Any] | None:
        """Return the source of `frame`'s step as HTML lines, with the range to mark."""
        if not (frame.group and frame.group.where):
            return None
        code, line = frame.group.where
        if not (source := read_source(code)):
            return None
        text, first_line = source
        first, last = find_step_lines(text, line - first_line)
        lines = self.encode_once(
            text, lambda text: self.add_node(highlight_source(text).split("\n"))
        )
        return {"lines": lines, "first": first, "last": last}

    def encode_panel(self, panel: Panel) -> Reference:
        marks = [self.add_node(self.encode_mark(mark, panel)) for mark in panel.marks]
        encoded = {
            "marks": marks,
            "xticks": encode_ticks(panel.xticks),
            "yticks": encode_ticks(panel.yticks),
            "hasMatrix": panel.has_matrix,
            "draw": panel.draw is not None,
        }
        return self.add_node(vars(panel) | encoded)

    def encode_mark(self, mark: Mark, panel: Panel) -> dict[str, Any]:
        if isinstance(mark, Matrix):
            return self.encode_matrix(mark)
        fields = vars(mark).copy()
        if isinstance(mark, Dots):
            fields |= {"radius": get_base_radius(panel, mark), "names": None}
        elif isinstance(mark, Bars):
            fields |= dict(zip(("start", "end"), mark.extent()), at=None, values=None)
        elif isinstance(mark, Regions):
            polygons = fields.pop("polygons")
            fields["xy"] = np.concatenate([np.empty((0, 2)), *polygons])
            fields["vertexCounts"] = [len(polygon) for polygon in polygons]
        elif isinstance(mark, Rule) and mark.drag and self.describe_rule:
            fields |= self.describe_rule(mark, self._run)
        return {"kind": type(mark).__name__} | {
            name: self.encode_field(name, value)
            for name, value in fields.items()
            if value is not None
        }

    def encode_matrix(self, matrix: Matrix) -> dict[str, Any]:
        return {
            "kind": "Matrix",
            "shape": [*matrix.values.shape, *matrix.shades.shape],
            "shades": self.add_array(np.round(matrix.shades * 127), np.int8),
            "text": None
            if matrix.text is None
            else np.array(matrix.text, str).tolist(),
            "emphasis": [[int(i), int(j)] for i, j in matrix.emphasis],
        }

    def encode_field(self, name: str, value: Any) -> Any:
        if isinstance(value, Hover):
            return self.encode_hover(value)
        if isinstance(value, np.generic) or getattr(value, "ndim", 1) == 0:
            value = value.item()
        if isinstance(value, float) and not np.isfinite(value):
            return None
        if not isinstance(value, np.ndarray):
            return True if callable(value) else value
        if name in ("color", "hollow"):
            dtype = np.int8 if value.max(initial=0) < 128 else np.int32
            return self.add_array(value, dtype)
        if name in ("alpha", "size"):
            levels = 255 if name == "alpha" else SIZE_LEVELS
            return self.add_array(np.ceil(value * levels).clip(0, 255), np.uint8)
        return self.encode_once(value, lambda xy: self.add_array(xy, choose_dtype(xy)))

    def encode_hover(self, hover: Hover) -> dict[str, Any]:
        names = "radius", "p", "text"
        encoded = {
            name: self.encode_field(name, getattr(hover, name)) for name in names
        }
        if hover.neighbors is None:
            return encoded
        return encoded | self.encode_once(hover.neighbors, self.encode_neighbors)

    def encode_neighbors(self, rows: Any) -> dict[str, Reference]:
        """Return `rows`, a sparse matrix or lists of indices, in CSR form."""
        if issparse(rows):
            graph = csr_array(rows)
            indptr, indices = graph.indptr, graph.indices
        else:
            indptr, indices = np.cumsum([0, *map(len, rows)]), np.concatenate(rows)
        return {
            "indptr": self.add_array(indptr, np.int32),
            "indices": self.add_array(indices, np.int32),
        }


def encode_ticks(ticks: Ticks) -> Any:
    """Return `ticks` as (position, label) pairs, unless it is None or "whole"."""
    if isinstance(ticks, str | None):
        return ticks
    return [[float(position), str(label)] for position, label in ticks.items()]


def choose_dtype(xy: Any) -> type[np.floating]:
    """Return float32 if `xy` is large and its rounding error is far below a pixel."""
    if xy.size < 16 or xy.ndim != 2:
        return np.float64
    columns = xy.T.copy()
    low, high = np.fmin.reduce(columns, axis=1), np.fmax.reduce(columns, axis=1)
    largest = np.maximum(high, -low)
    is_precise = (largest < 1e30) & (largest > 1e-30) & (largest < 100 * (high - low))
    return np.float32 if (is_precise | (largest == 0)).all() else np.float64
