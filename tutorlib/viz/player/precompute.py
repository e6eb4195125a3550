"""Choose and build the runs that a player offers without a kernel."""

import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import combinations, islice, product
from math import ceil, floor, log10
from numbers import Integral
from typing import Any

from ..controls import Button, Choice, Control, Redraw, Slider, Toggle
from ..environment import get_max_runs
from ..frames import Run
from ..marks import Rule
from .run_encoding import RunEncoder, dump_json
from .session import Session

type Grid = Mapping[str, Iterable[Any]]  # control name -> values
type Grids = Grid | Sequence[Grid]

# Compressed bytes after which no further run varies one control, or two at once.
SINGLE_CONTROL_BUDGET = 600_000
CONTROL_PAIR_BUDGET = 150_000
SLIDER_INTERVALS, DRAGGED_SLIDER_INTERVALS = 15, 25
SEED_COUNT = 6


class Precomputer:
    """Builds variants of `session`: its runs at other values of the controls.

    Attributes
    ----------
    variants : for each variant, its encoded `run` and `controls`, `error` and `resume`.
    encoder : the tables to which `variants` refer.
    """

    def __init__(self, session: Session) -> None:
        self.session = session.copy()
        self.encoder = RunEncoder(self.describe_rule)
        self.variants: list[dict[str, Any]] = []
        self.byte_count = 0  # estimates the compressed size of the tables
        self._compressor = zlib.compressobj()
        self._rule_fields: dict[Any, dict[str, Any]] = {}  # by the code of `Rule.drag`
        self._seen: set[str] = set()
        self._known_controls = {c.name: c for c in session.list_scene_controls()}
        self._known_controls |= session.controls
        self._visible_names = {
            name for name, c in session.controls.items() if not isinstance(c, Button)
        }
        self._add_variant(self.session)  # discovers the options that rules set
        self._dragged_names = {f.get("option") for f in self._rule_fields.values()}
        # A rule needs the control that it sets, even in a player that shows none.
        self.session.controls = {
            name: control
            for name, control in (session.controls | self._known_controls).items()
            if name in self._visible_names | self._dragged_names
        }
        self.variants.clear()
        self._seen.clear()
        self._add_variant(self.session)

    def add_grids(self, grids: Grids) -> None:
        """Add every combination of values in each of `grids`, whatever the size."""
        for grid in [grids] if isinstance(grids, Mapping) else grids:
            for values in product(*grid.values()):
                self._derive_variant(self.session, dict(zip(grid, values)))

    def add_defaults(self) -> None:
        """Vary each control, then each pair of controls, until a budget is exhausted."""
        counts = {
            n: len(self._list_values(c)) for n, c in self.session.controls.items()
        }
        names = sorted(
            counts,
            key=lambda n: (not isinstance(self.session.controls[n], Choice), counts[n]),
        )
        for name in names:
            for value in self._list_values(self.session.controls[name]):
                if self._is_exhausted(SINGLE_CONTROL_BUDGET):
                    return
                self._derive_variant(self.session, {name: value})
        pairs = combinations(self.session.controls, 2)  # the data menu comes first
        for first, second in sorted(pairs, key=lambda p: counts[p[0]] * counts[p[1]]):
            for first_value in self._list_values(self.session.controls[first]):
                if self._is_exhausted(CONTROL_PAIR_BUDGET):
                    return
                parent = self._derive_variant(self.session, {first: first_value})
                if second in parent.controls:
                    for value in self._list_values(parent.controls[second]):
                        self._derive_variant(parent, {second: value})

    def describe_rule(self, rule: Rule, run: Run) -> dict[str, Any]:
        """Return what dragging `rule` does without a kernel.

        That is `option`, the control that it sets; `seeks`, if it selects another step
        of `run`; or nothing.
        """
        drag: Any = rule.drag
        key = getattr(drag, "__code__", drag)
        if key not in self._rule_fields:
            result = drag(rule.x if rule.y is None else rule.y)
            if isinstance(result, Run):
                fields: dict[str, Any] = {"seeks": result.frames == run.frames}
            else:
                names = (name for name in result or () if name in self._known_controls)
                fields = {"option": next(names, None)}
            self._rule_fields[key] = fields
        return self._rule_fields[key]

    def _is_exhausted(self, budget: int) -> bool:
        return self.byte_count > budget or len(self.variants) >= get_max_runs()

    def _list_values(self, control: Control) -> Sequence[Any]:
        """Return the values of `control` to precompute."""
        if isinstance(control, Slider):
            is_dragged = control.name in self._dragged_names
            intervals = DRAGGED_SLIDER_INTERVALS if is_dragged else SLIDER_INTERVALS
            return list(iter_round_values(control, intervals))
        if isinstance(control, Choice):
            return list(control.named.values())
        if isinstance(control, Redraw):
            seed = self.session.get_control(control.name)
            first_seed = int(seed) if isinstance(seed, Integral) else 0
            return range(first_seed, first_seed + SEED_COUNT)
        return [False, True] if isinstance(control, Toggle) else []

    def _derive_variant(self, parent: Session, values: dict[str, Any]) -> Session:
        """Add and return a copy of `parent` with the controls set to `values`."""
        session = parent.copy()
        session.set_controls(values)
        self._add_variant(session)
        return session

    def _add_variant(self, session: Session) -> None:
        controls = [c for c in session.encode_controls() if c["kind"] != "Button"]
        key = dump_json([control["value"] for control in controls])
        if key in self._seen:
            return
        self._seen.add(key)
        encoder = self.encoder
        node_count, array_count = len(encoder.nodes), len(encoder.arrays)
        for control in controls:
            control["hidden"] = control["name"] not in self._visible_names
            if control["kind"] == "Slider":
                del control["values"]  # the browser derives them from the variants
        self.variants.append({
            "run": encoder.encode_run(session.run),
            "controls": [encoder.add_node(control) for control in controls],
            "error": session.problem,
            "resume": session.resume,
        })  # fmt: skip
        added = [node.encode() for node in islice(encoder.nodes, node_count, None)]
        added += [content for _, content in islice(encoder.arrays, array_count, None)]
        self.byte_count += len(self._compressor.compress(b"".join(added)))
        self.byte_count += len(self._compressor.flush(zlib.Z_SYNC_FLUSH))


def iter_round_values(slider: Slider, max_intervals: int) -> Iterator[float]:
    """Yield round values that divide the range of `slider` into <= `max_intervals`."""
    low, high = slider.low, slider.high
    if slider.log:
        exponents = range(floor(log10(low)), ceil(log10(high)) + 1)
        values = [float(f"{m}e{exponent}") for exponent in exponents for m in (1, 2, 5)]
        values = [value for value in values if low <= value <= high]
        yield from values[:: ceil(len(values) / max_intervals) or 1]
        return
    min_step = max((high - low) / max_intervals, slider.step)
    power = 10.0 ** floor(log10(min_step))
    step = next(m * power for m in (1, 2, 5, 10) if m * power >= min_step * (1 - 1e-9))
    if slider.is_integer and low % step:
        yield int(low)
    for index in range(ceil(low / step - 1e-9), floor(high / step + 1e-9) + 1):
        yield (
            round(index * step) if slider.is_integer else float(f"{index * step:.12g}")
        )
