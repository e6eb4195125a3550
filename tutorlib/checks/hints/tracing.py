"""Find the lines at which failing calls lose a value, or change an argument."""

import ast
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from copy import deepcopy
from functools import partial
from typing import Any

import numpy as np

from ..call_stack import walk_stack
from ..runner import snapshot_value
from .candidates import FILENAME, CandidateRunner, TestCase
from .hint import Location
from .program import Program

TRACER_NAME = "_tracer"  # the global through which instrumented code reports
TRACE_SECONDS = 0.05
MIN_CANCELLING_MAGNITUDE = 1e15  # above which a float has no reliable units digit
ROUNDING_FUNCTIONS = {"int", "round", "rint", "floor", "ceil"}
FLOAT_ERRORS = {
    "underflow": "underflow",
    "overflow": "not_finite",
    "divide by zero": "not_finite",
    "invalid value": "not_finite",
}

type Event = tuple[str, str, int]  # kind, function, line


class Tracer(ast.NodeTransformer):
    """Instruments definitions, and collects the first event of each kind in a call."""

    def __init__(self) -> None:
        self.events: dict[str, Event] = {}
        self.arguments: list[tuple[Any, str]] = []  # each with its serialized value

    def instrument(self, definition: ast.FunctionDef) -> ast.FunctionDef:
        """Return a copy of `definition` that reports to this tracer."""
        return ast.fix_missing_locations(self.visit(deepcopy(definition)))

    def visit(self, node: ast.AST) -> Any:
        self.generic_visit(node)
        match node:
            case ast.Call(
                func=ast.Attribute(attr="astype") as method, args=[dtype]
            ) if "int" in ast.unparse(dtype):
                method.value = create_call("check_rounding", node, method.value)
            case ast.Call(
                func=ast.Name(id=name) | ast.Attribute(attr=name), args=[value]
            ) if name in ROUNDING_FUNCTIONS:
                node.args = [create_call("check_rounding", node, value)]
            case (
                ast.Assign(targets=[ast.Subscript(value=ast.Name() as array)])
                | ast.AugAssign(target=ast.Subscript(value=ast.Name() as array))
            ):
                node.value = create_call("check_rounding", node, node.value, array)
            case ast.BinOp(left=left, op=ast.Sub(), right=right):
                return create_call("check_subtraction", node, left, right)
        if isinstance(node, ast.Assign | ast.AugAssign | ast.Expr | ast.Delete):
            report = ast.Expr(create_call("check_arguments", node))
            return [node, ast.copy_location(report, node)]
        return node

    def trace_call(self, function: Callable[..., Any], *args: Any) -> Any:
        """Return `function(*args)`, and collect its events."""
        self.arguments = [(arg, snapshot_value(arg)) for arg in args]
        with np.errstate(all="call", call=self.check_float_error):
            return function(*args)

    def add_event(self, kind: str) -> None:
        """Add an event of `kind` at the line of the student's code that is running."""
        for frame in walk_stack(sys._getframe(2)):
            if frame.f_code.co_filename == FILENAME:
                function = frame.f_code.co_qualname.partition(".")[0]
                self.events.setdefault(kind, (kind, function, frame.f_lineno))
                return
            # Library code underflows on purpose, but np.mean of nothing is a fault.
            if kind == "underflow" or "numpy" not in frame.f_globals["__name__"]:
                return

    def check_float_error(self, message: str, _flag: int) -> None:
        self.add_event(FLOAT_ERRORS[message])

    def check_rounding[T](self, value: T, array: Any = None) -> T:
        """Return `value`, which is about to be rounded, or stored in `array`."""
        is_rounded = array is None or (
            isinstance(array, np.ndarray) and array.dtype.kind in "iu"
        )
        with suppress(TypeError, ValueError), np.errstate(all="ignore"):
            if is_rounded and np.any(np.abs(value - np.round(value)) > 1e-9):  # type: ignore[call-overload]
                self.add_event("rounding")
        return value

    def check_subtraction(self, left: Any, right: Any) -> Any:
        """Return `left - right`."""
        difference = left - right
        with suppress(TypeError, ValueError), np.errstate(all="ignore"):
            is_close = np.abs(difference) < 1e-12 * np.abs(left)
            if np.any(is_close & (np.abs(left) > MIN_CANCELLING_MAGNITUDE)):
                self.add_event("cancellation")
        return difference

    def check_arguments(self) -> None:
        if "mutation" not in self.events and any(
            snapshot_value(arg) != before for arg, before in self.arguments
        ):
            self.add_event("mutation")


def create_call(method: str, location: ast.AST, *args: ast.expr) -> ast.Call:
    function = ast.Attribute(ast.Name(TRACER_NAME), method)
    call = ast.Call(function, list(args))
    for node in call, function, function.value:
        ast.copy_location(node, location)
    return call


def find_anomalies(
    runner: CandidateRunner,
    program: Program,
    failing: TestCase,
    passing: list[TestCase],
) -> tuple[Location, ...]:
    """Return the events that the case `failing` has, and none of `passing`.

    Without a passing case, an event needs other evidence that it is harmful.
    """
    tracer = program.namespace[TRACER_NAME] = Tracer()
    program.define_functions(tracer.instrument)
    function = partial(tracer.trace_call, program.get_function())
    trial = runner.run_trial(function, failing.call, TRACE_SECONDS)
    events = set(tracer.events.values())
    if not trial.modified:
        events = {event for event in events if event[0] != "mutation"}
    is_finite = not re.search(r"\b(nan|inf)\b", repr(trial.result))
    if is_finite and not (trial.error or "not_finite" in tracer.events):
        events = {event for event in events if event[0] != "underflow"}
    if is_finite and not (passing or trial.error):
        events = {event for event in events if event[0] in ("mutation", "rounding")}
    for case in passing if events and is_finite else []:
        tracer.events.clear()
        runner.run_trial(function, case.call, TRACE_SECONDS)
        events -= set(tracer.events.values())
    program.define_functions()
    ordered = sorted(events, key=lambda event: event[2])
    return tuple(program.create_location(*event) for event in ordered)
