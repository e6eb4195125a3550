"""A student's functions, defined in a namespace of their own so that they can be edited."""

import ast
import difflib
from collections.abc import Callable
from typing import Any

from .call_cache import CallCache
from .candidates import FILENAME, CandidateRunner
from .edits.edit import replace_fields
from .hint import Location
from .snapshot import Snapshot


class Program:
    """The definitions of `snapshot`, with the blocks of the exercise of `runner`."""

    def __init__(self, snapshot: Snapshot, runner: CandidateRunner) -> None:
        self.snapshot, self.definitions = snapshot, snapshot.definitions
        cache, blocks = CallCache(runner), runner.exercise.blocks
        self.namespace = {
            name: cache.wrap_value(name, value, name in blocks)
            for name, value in (snapshot.build_namespace() | dict(blocks)).items()
        }
        self.define_functions()

    def get_function(self) -> Callable[..., Any]:
        """Return the function that the check calls."""
        return self.namespace[self.snapshot.name]

    def define_functions(
        self, transform: Callable[[Any], Any] = lambda node: node
    ) -> None:
        """Compile the current syntax tree of each function, after `transform`."""
        for name, definition in self.definitions.items():
            self.define_function(name, transform(definition))

    def define_function(self, name: str, definition: ast.FunctionDef) -> None:
        """Bind the global `name` to the function that `definition` defines."""
        definition = replace_fields(definition, decorator_list=[])
        scope: dict[str, Any] = {}
        exec(compile(ast.Module([definition]), FILENAME, "exec"), self.namespace, scope)
        self.namespace[name] = scope[definition.name]

    def create_location(self, kind: str, name: str, line: int) -> Location:
        """Return the `Location` of `line` in the cell that defines the function `name`."""
        source = self.snapshot.cell_lines[name][line - 1].strip()
        return Location(kind, name, line, source)

    def format_source(self) -> list[str]:
        """Return the lines of the current syntax trees."""
        return "\n".join(map(ast.unparse, self.definitions.values())).splitlines()


def format_diff(old_lines: list[str], new_lines: list[str]) -> str:
    """Return the changed lines, each with one line of context."""
    diff = list(difflib.unified_diff(old_lines, new_lines, n=1, lineterm=""))[3:]
    return "\n".join("…" if line.startswith("@@") else line for line in diff)
