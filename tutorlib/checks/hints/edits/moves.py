"""Edits that move a statement, within its block or to another."""

import ast
from collections.abc import Iterator

from .edit import Edit, Slot, replace_fields

LOOPS = (ast.For, ast.While)


def fill_block(statements: list[ast.stmt]) -> list[ast.stmt]:
    return statements or ast.parse("pass").body


def generate_moves(slot: Slot, index: int) -> Iterator[Edit]:
    """Yield the edits that move statement `index` of the block in `slot`, or a child of it."""
    block = slot.get_value()
    node, before, after = block[index], block[:index], block[index + 1 :]
    others = before + after
    for position in range(max(index - 4, 0), min(index + 5, len(block))):
        if position not in (index, index - 1):
            moved = [*others[:position], node, *others[position:]]
            rank = 1.6 + 0.3 * abs(position - index)
            yield Edit("statement_order", rank, node.lineno, [(slot, moved)])
    if isinstance(node, LOOPS):  # a value that is stale after the loop
        for child in node.body:
            if isinstance(child, ast.Assign) and after:
                changes = [(slot, [*before, node, child, *after])]
                yield Edit("stale_value", 2, after[0].lineno, changes)
    for position, other in enumerate(block):  # into a nearby loop or branch
        if (
            other is not node
            and abs(position - index) <= 3
            and isinstance(other, (*LOOPS, ast.If))
        ):
            body = [*other.body, node] if position < index else [node, *other.body]
            yield Edit(
                "indentation",
                1.5,
                node.lineno,
                [(slot, others), (Slot(other, "body"), body)],
            )
    if isinstance(node, ast.If) and before and isinstance(before[-1], ast.If):
        last_branch = before[-1]  # `if` becomes `elif`
        while len(last_branch.orelse) == 1 and isinstance(
            last_branch.orelse[0], ast.If
        ):
            last_branch = last_branch.orelse[0]
        if not last_branch.orelse:
            changes = [(slot, others), (Slot(last_branch, "orelse"), [node])]
            yield Edit("control_flow", 1.4, node.lineno, changes)
    if isinstance(node, ast.If) and node.orelse:  # `elif` becomes `if`, and `else` goes
        new = [replace_fields(node, orelse=[]), *node.orelse]
        yield Edit(
            "control_flow", 1.8, node.orelse[0].lineno, [(slot, before + new + after)]
        )
    if not isinstance(node, (*LOOPS, ast.If)):
        return
    for position, child in enumerate(node.body):  # out of this loop or branch
        remaining = fill_block(node.body[:position] + node.body[position + 1 :])
        variants = [(remaining, [child, node]), (remaining, [node, child])]
        if 0 < position < len(node.body) - 1:
            variants.append((node.body[:position], [node, *node.body[position:]]))
        for body, new in variants:
            changes = [(Slot(node, "body"), body), (slot, before + new + after)]
            yield Edit("indentation", 1.4, child.lineno, changes)
        if (
            isinstance(child, ast.If) and child.orelse
        ):  # an `else` that should follow the loop
            changes = [
                (Slot(child, "orelse"), []),
                (slot, [*before, node, *child.orelse, *after]),
            ]
            yield Edit("indentation", 1.3, child.orelse[0].lineno, changes)
