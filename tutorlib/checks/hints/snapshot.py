"""Copy a student's function, and the globals that it uses, out of the notebook."""

import ast
import inspect
import linecache
import pickle
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field
from importlib import import_module
from typing import Any

import numpy as np

MAX_VALUE_BYTES = 10**7


@dataclass
class Snapshot:
    """A picklable copy of the function `name`. Every dict is keyed by global name."""

    name: str
    definitions: dict[str, ast.FunctionDef] = field(default_factory=dict)
    cell_lines: dict[str, list[str]] = field(default_factory=dict)
    modules: dict[str, str] = field(default_factory=dict)
    values: dict[str, bytes] = field(default_factory=dict)

    def build_namespace(self) -> dict[str, Any]:
        """Return new globals with the modules and values, but not the definitions."""
        namespace = {"__name__": "__main__", "np": np}
        for name, module in self.modules.items():
            with suppress(Exception):
                namespace[name] = import_module(module)
        for name, data in self.values.items():
            with suppress(Exception):  # such as an instance of the notebook's own class
                namespace[name] = pickle.loads(data)
        return namespace


def take_snapshot(function: Any, excluded: Collection[str] = ()) -> Snapshot | None:
    """Copy `function` without the globals `excluded`; None if its source is unavailable."""
    if not inspect.isfunction(function) or not find_definition(function):
        return None
    snapshot, namespace = Snapshot(function.__name__), function.__globals__
    pending, seen = [(snapshot.name, function)], {snapshot.name, *excluded}
    while pending:
        name, value = pending.pop()
        is_own = inspect.isfunction(value) and value.__globals__ is namespace
        if is_own and (definition := find_definition(value)):
            snapshot.definitions[name] = definition
            snapshot.cell_lines[name] = linecache.getlines(value.__code__.co_filename)
            used = {
                n.id for n in ast.walk(definition) if isinstance(n, ast.Name)
            } - seen
            pending += [
                (each, namespace[each]) for each in sorted(used & set(namespace))
            ]
            seen |= used
        elif inspect.ismodule(value):
            snapshot.modules[name] = value.__name__
        elif not isinstance(value, np.ndarray) or value.nbytes <= MAX_VALUE_BYTES:
            with suppress(Exception):
                snapshot.values[name] = pickle.dumps(value)
    return snapshot


def find_definition(function: Any) -> ast.FunctionDef | None:
    """Return the `def` statement of `function`, with the line numbers of its cell."""
    code = function.__code__
    # A magic or a shell command is not Python.
    lines = [
        "\n" if line.startswith(("%", "!")) else line
        for line in linecache.getlines(code.co_filename)
    ]
    with suppress(SyntaxError, ValueError):
        for node in ast.walk(ast.parse("".join(lines))):
            if isinstance(node, ast.FunctionDef) and node.name == code.co_name:
                first_line = min(
                    [node.lineno, *(d.lineno for d in node.decorator_list)]
                )
                if first_line == code.co_firstlineno:
                    return node
    return None
