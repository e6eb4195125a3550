"""Edits that replace one expression with a variation of itself."""

import ast
from collections.abc import Iterator
from typing import Any

from .calls import METRICS, list_operands, vary_call
from .edit import Variant, format_operand, replace_fields, substitute_node, swap_items

OPERATORS: dict[type[ast.operator], list[type[ast.operator]]] = {
    ast.Add: [ast.Sub, ast.Mult],
    ast.Sub: [ast.Add, ast.Div],
    ast.Mult: [ast.Div, ast.Pow, ast.Add, ast.MatMult],
    ast.Div: [ast.Mult, ast.FloorDiv, ast.Sub],
    ast.FloorDiv: [ast.Div, ast.Mod],
    ast.Pow: [ast.Mult],
    ast.MatMult: [ast.Mult],
    ast.BitXor: [ast.Pow],
    ast.BitAnd: [ast.BitOr],
    ast.BitOr: [ast.BitAnd],
    ast.Mod: [ast.FloorDiv],
}
COMPARISONS = [
    (ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.Eq, ast.NotEq),
    (ast.In, ast.NotIn),
    (ast.Is, ast.IsNot, ast.Eq),
]


def generate_variants(node: ast.expr) -> Iterator[Variant]:
    """Yield the replacements that depend on the syntax of `node` alone."""
    match node:
        case ast.BinOp():
            yield from vary_operation(node)
        case ast.Compare(ops=operators):
            for index, operator in enumerate(operators):
                group = next(each for each in COMPARISONS if type(operator) in each)
                for other in group:
                    if not isinstance(operator, other):
                        ops = [*operators[:index], other(), *operators[index + 1 :]]
                        yield "comparison", 1, replace_fields(node, ops=ops)
            if len(operators) == 2:  # a < b < c loses one bound
                b, c = node.comparators
                yield (
                    "condition",
                    2,
                    replace_fields(node, ops=operators[:1], comparators=[b]),
                )
                yield (
                    "condition",
                    2,
                    replace_fields(node, left=b, ops=operators[1:], comparators=[c]),
                )
        case ast.BoolOp(op=operator, values=values):
            opposite = ast.Or() if isinstance(operator, ast.And) else ast.And()
            yield "condition", 1, replace_fields(node, op=opposite)
            yield from (("condition", 2, value) for value in values)
        case ast.UnaryOp(op=operator, operand=operand):
            yield (
                "condition" if isinstance(operator, ast.Not) else "operator",
                1,
                operand,
            )
        case ast.IfExp(body=body, orelse=orelse):
            yield "order", 2, replace_fields(node, body=orelse, orelse=body)
        case ast.Constant(value=value):
            yield from (("constant", 1.5, repr(each)) for each in vary_constant(value))
            if isinstance(value, int | float) and value not in (0, 1, 2):
                for factor in 1.5, 1 / 1.5, 3, 1 / 3:  # a threshold or a count
                    yield "constant", 2.6, repr(type(value)(value * factor))
        case ast.Call():
            yield from vary_call(node)
        case ast.Subscript():
            yield from vary_subscript(node)
        case ast.Attribute(attr="T", value=value):
            yield "axis", 1, value
        case ast.Attribute(attr="float32" | "float16"):
            yield "dtype", 1.6, "float"
        case ast.Attribute(attr="int8" | "uint8" | "int16"):
            yield "dtype", 1.6, "int"
        case ast.Attribute(attr="size", value=value):
            yield "function", 2, f"len({ast.unparse(value)})"
        case ast.Tuple(elts=items) | ast.List(elts=items):
            yield from (
                ("order", 1.5, replace_fields(node, elts=e)) for e in swap_items(items)
            )
        case (
            ast.ListComp(generators=[*outer, last])
            | ast.GeneratorExp(generators=[*outer, last])
        ):
            if last.ifs:
                yield (
                    "condition",
                    2,
                    replace_fields(
                        node, generators=[*outer, replace_fields(last, ifs=[])]
                    ),
                )


def vary_constant(value: Any) -> list[Any]:
    if isinstance(value, bool):
        return [not value]
    if isinstance(value, int | float):
        values = [value + 1, value - 1, 0, 1, 2, -1, -value, 0.5, 2 * value, 10 * value]
        values += [100 * value, value / 10, 1e-12] if isinstance(value, float) else []
        return [each for each in dict.fromkeys(values) if each != value]
    return [each for each in METRICS if each != value] if value in METRICS else []


def vary_operation(node: ast.BinOp) -> Iterator[Variant]:
    left, right = node.left, node.right
    for other in OPERATORS.get(type(node.op), []):
        yield "operator", 1.2, replace_fields(node, op=other())
    if isinstance(left, ast.BinOp) and type(left.op) is type(node.op):
        for other in OPERATORS.get(type(node.op), []):  # both operators of a . b . c
            inner = replace_fields(left, op=other())
            yield "operator", 1.6, replace_fields(node, left=inner, op=other())
    if not isinstance(node.op, ast.Add | ast.Mult):
        yield "order", 1.5, replace_fields(node, left=right, right=left)
    kind = "power" if isinstance(node.op, ast.Pow) else "extra_operation"
    if isinstance(node.op, ast.Add | ast.Sub) and ast.unparse(right) == "1":
        kind = "off_by_one"
    yield kind, 1.4, left
    yield "extra_operation", 2, right
    if isinstance(left, ast.BinOp):  # (a . b) . c becomes a . (b . c)
        inner = replace_fields(node, left=left.right)
        yield "parentheses", 1.3, replace_fields(left, right=inner)
    if isinstance(right, ast.BinOp):
        inner = replace_fields(node, right=right.left)
        yield "parentheses", 1.3, replace_fields(right, left=inner)
    operands = f"{ast.unparse(left)}, {ast.unparse(right)}"
    if isinstance(node.op, ast.MatMult | ast.Mult):
        yield "function", 2.2, f"np.outer({operands})"
    if isinstance(node.op, ast.BitXor | ast.Sub):
        yield "comparison", 2.4, f"np.not_equal({operands})"
    # sum(a) ** 2 becomes sum(a ** 2); len(a - 1) would only discard the operation.
    if isinstance(left, ast.Call) and ast.unparse(left.func) != "len":
        for operand in list_operands(left):
            moved = format_operand(replace_fields(node, left=operand))
            yield "parentheses", 1.3, substitute_node(left, operand, moved)


def vary_subscript(node: ast.Subscript) -> Iterator[Variant]:
    array, index = format_operand(node.value), node.slice
    items = index.elts if isinstance(index, ast.Tuple) else [index]
    parts = [ast.unparse(item) for item in items]
    yield "index", 2, node.value
    if not isinstance(index, ast.Slice | ast.Tuple):
        yield "index", 2.2, index
    variants = [", ".join(each) for each in swap_items(parts)]
    variants += [f":, {parts[0]}"] if len(parts) == 1 else parts[:2]
    for old, new in ("0", "1"), ("1", "0"):
        if parts.count(old) > 1:
            variants.append(", ".join(new if part == old else part for part in parts))
    if len(parts) == 2:
        variants.append(f"np.ix_({parts[0]}, {parts[1]})")
    for position, item in enumerate(items):
        if isinstance(item, ast.Slice):
            lower, upper = (
                format_operand(e) if e else "" for e in (item.lower, item.upper)
            )
            bound = lower or upper
            slices = [":", "1:", ":-1", "::-1"]
            if bound:
                slices += [
                    f":{bound}",
                    f"{bound}:",
                    f"-{bound}:",
                    f":-{bound}",
                    f":{bound} + 1",
                ]
                slices += [
                    f"1:{upper or bound} + 1",
                    f"1:{upper}",
                    f":{upper}",
                    f":{upper} - 1",
                ]
            variants += [
                ", ".join([*parts[:position], s, *parts[position + 1 :]])
                for s in slices
            ]
    yield from (("index", 1.6, f"{array}[{variant}]") for variant in variants)
