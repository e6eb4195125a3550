"""Record the values of a function's expressions in one failing call."""

import ast
import sys
from collections import Counter, defaultdict
from contextlib import suppress
from copy import copy, deepcopy
from numbers import Integral, Real
from typing import Any

import numpy as np

from ..candidates import FILENAME
from .edit import list_expression_slots

PROFILE_NAME = "_profile"  # the global through which instrumented code reports


def classify_value(value: Any) -> str:
    """Return "bool", "int", "float", "vector", "matrix", "str", "list" or "other"."""
    if isinstance(value, np.ndarray) and value.ndim:
        return "vector" if value.ndim == 1 else "matrix"
    types = {
        "bool": bool | np.bool_,
        "int": Integral,
        "float": Real,
        "str": str,
        "list": list | tuple | set | range,
    }
    return next(
        (name for name, each in types.items() if isinstance(value, each)), "other"
    )


def get_shape(value: Any) -> tuple[int, ...]:
    """Return the shape of an array, the length of a collection, or ()."""
    is_sequence = isinstance(value, list | tuple | set | range)
    return (len(value),) if is_sequence else getattr(value, "shape", ())


def copy_value(value: Any) -> Any:
    """Return a copy of `value` if it is a container or a generator; otherwise `value`."""
    if isinstance(value, list | dict | np.random.Generator):
        with suppress(Exception):
            return deepcopy(value)
    return copy(value) if isinstance(value, np.ndarray | set) else value


class Profile:
    """For each expression: its types, its evaluation count, and its first evaluation.

    `types` also has the types of each variable, by name, and a "mask" is boolean.
    """

    def __init__(self) -> None:
        self.is_complete = True  # False if the call was interrupted
        self.nodes: list[ast.expr] = []
        self.types: dict[ast.AST | str, set[str]] = defaultdict(set)
        self.counts: Counter[ast.AST] = Counter()
        self.scopes: dict[ast.AST, dict[str, Any]] = {}  # the variables just before
        self.values: dict[ast.AST, Any] = {}  # absent if the evaluation raised

    def instrument(self, definition: ast.FunctionDef) -> ast.FunctionDef:
        """Return a copy of `definition` that calls `enter` and `record` at each value."""
        instrumented = deepcopy(definition)
        pairs = list(
            zip(list_expression_slots(definition), list_expression_slots(instrumented))
        )
        for original, slot in pairs:
            source = f"{PROFILE_NAME}.record({PROFILE_NAME}.enter({len(self.nodes)}))"
            call: Any = ast.parse(source, mode="eval").body
            for node in ast.walk(call):
                ast.copy_location(node, slot.get_value())
            call.args.append(slot.get_value())
            self.nodes.append(original.get_value())
            slot.set_value(call)
        return instrumented

    def enter(self, index: int) -> ast.expr:
        """Count an evaluation of expression `index`, which is about to start."""
        node = self.nodes[index]
        self.counts[node] += 1
        if node not in self.scopes:
            frame, scope = sys._getframe(1), dict[str, Any]()
            while frame.f_code.co_filename == FILENAME:
                scope = dict(frame.f_locals) | scope
                if "<locals>" not in frame.f_code.co_qualname or not frame.f_back:
                    break
                frame = frame.f_back  # of the enclosing function
            self.scopes[node] = {name: copy_value(v) for name, v in scope.items()}
        return node

    def record[T](self, node: ast.expr, value: T) -> T:
        """Note that `node` evaluated to `value`, and return `value`."""
        if node not in self.values:
            self.values[node] = copy_value(value)
        if self.counts[node] < 20:
            self.types[node].add(classify_value(value))
            if isinstance(value, np.ndarray) and value.dtype == bool:
                self.types[node].add("mask")
            if isinstance(node, ast.Name):
                self.types[node.id] |= self.types[node]
        return value
