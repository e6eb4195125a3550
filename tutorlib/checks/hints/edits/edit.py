"""An edit of a syntax tree."""

import ast
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass
from itertools import combinations
from typing import Any

type Variant = tuple[str, float, ast.expr | str]  # kind, rank, replacement
type Replacement = tuple[str, float, list[ast.stmt] | str]  # kind, rank, statements


@dataclass(frozen=True)
class Slot:
    """The location of a child: `parent.field`, or `parent.field[index]`."""

    parent: ast.AST
    field: str
    index: int | None = None

    def get_value(self) -> Any:
        value = getattr(self.parent, self.field)
        return value if self.index is None else value[self.index]

    def set_value(self, value: Any) -> None:
        if self.index is None:
            setattr(self.parent, self.field, value)
        else:
            getattr(self.parent, self.field)[self.index] = value


@dataclass(frozen=True)
class Edit:
    """New values for some slots; a string is the source of an expression.

    Edits of a lower `rank` are likelier, and are tried first.
    """

    kind: str
    rank: float
    line: int
    changes: Sequence[tuple[Slot, Any]]

    def list_lines(self) -> list[int]:
        """Return the lines of the changed expressions or, for statements, `line`."""
        nodes = [slot.get_value() for slot, _value in self.changes]
        lines = {node.lineno for node in nodes if isinstance(node, ast.expr)}
        return sorted(lines) or [self.line]


@contextmanager
def apply_edit(edit: Edit) -> Iterator[None]:
    """Change the tree in place for the duration of a `with` block."""
    values = [
        parse_expression(value, edit.line) if isinstance(value, str) else value
        for _slot, value in edit.changes
    ]
    originals = [slot.get_value() for slot, _value in edit.changes]
    for (slot, _value), value in zip(edit.changes, values):
        slot.set_value(value)
    try:
        yield
    finally:
        for (slot, _value), original in zip(edit.changes, originals):
            slot.set_value(original)


def parse_expression(source: str, line: int) -> ast.expr:
    return ast.parse("\n" * (line - 1) + source, mode="eval").body


def replace_fields[T: ast.AST](node: T, **fields: Any) -> T:
    """Return a shallow copy of `node` with new `fields`."""
    result = copy(node)
    vars(result).update(fields)
    return result


def format_operand(node: ast.AST) -> str:
    return f"({ast.unparse(node)})"


def substitute_node(node: ast.AST, child: ast.AST, source: str) -> str:
    """Return the source of `node`, with `source` for the first occurrence of `child`."""
    pattern = rf"(?<![\w.]){re.escape(ast.unparse(child))}(?!\w)"
    return re.sub(pattern, lambda _match: source, ast.unparse(node), count=1)


def swap_items[T](items: list[T]) -> Iterator[list[T]]:
    for i, j in combinations(range(min(len(items), 5)), 2):
        swapped = list(items)
        swapped[i], swapped[j] = items[j], items[i]
        yield swapped


def list_expression_slots(node: ast.AST) -> Iterator[Slot]:
    """Yield the slot of each expression below `node` that is evaluated to a value."""
    for field, value in ast.iter_fields(node):
        if field in ("annotation", "returns", "decorator_list"):
            continue
        children = enumerate(value) if isinstance(value, list) else [(None, value)]
        for index, child in children:
            if not isinstance(child, ast.AST) or isinstance(
                child, ast.JoinedStr | ast.pattern
            ):
                continue
            if field != "func" and is_value(child):
                yield Slot(node, field, index)
            yield from list_expression_slots(child)


def is_value(node: ast.AST) -> bool:
    if isinstance(node, ast.Tuple):
        return isinstance(node.ctx, ast.Load) and all(map(is_value, node.elts))
    is_loaded = isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
    return (
        isinstance(node, ast.expr)
        and is_loaded
        and not isinstance(node, ast.Slice | ast.Starred)
    )
