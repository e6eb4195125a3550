"""Edits that change one statement."""

import ast
from collections.abc import Iterator
from contextlib import suppress
from itertools import permutations

from .edit import Edit, Replacement, Slot, format_operand, replace_fields
from .expressions import OPERATORS
from .insertions import generate_insertions
from .moves import generate_moves
from .profile import Profile
from .values import list_variables


def generate_statement_edits(
    definition: ast.FunctionDef, profile: Profile
) -> Iterator[Edit]:
    """Yield every edit of one statement of `definition`."""
    variables = list_variables(definition)
    for parent in ast.walk(definition):
        for field in "body", "orelse":
            value = getattr(parent, field, None)
            block = value if isinstance(value, list) else []
            for index, node in enumerate(block):
                if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
                    continue  # a docstring
                slot, before, after = (
                    Slot(parent, field),
                    block[:index],
                    block[index + 1 :],
                )
                yield from generate_moves(slot, index)
                replacements = [
                    *generate_replacements(node, variables),
                    *generate_insertions(node, parent, not after, variables, profile),
                ]
                for kind, rank, new in replacements:
                    # A lone `_` stands for the statement itself.
                    if isinstance(new, str):
                        parsed = ast.parse("\n" * (node.lineno - 1) + new).body
                        new = [
                            node if ast.unparse(each) == "_" else each
                            for each in parsed
                        ]
                    yield Edit(kind, rank, node.lineno, [(slot, before + new + after)])


def generate_replacements(
    node: ast.stmt, variables: list[str]
) -> Iterator[Replacement]:
    yield "extra_statement", 1.9, "pass"
    if isinstance(node, ast.For):
        (loop,) = ast.parse("for _ in range(20): pass").body
        yield "control_flow", 2.6, [replace_fields(loop, body=[node])]
    match node:
        case ast.Assign(targets=[target], value=value):
            name, source = ast.unparse(target), format_operand(value)
            for operator in "+-*|":
                if not isinstance(target, ast.Tuple | ast.List):
                    yield "accumulation", 1.3, f"{name} {operator}= {source}"
            for function in "np.minimum", "np.maximum":
                yield "accumulation", 2.4, f"{name} = {function}({name}, {source})"
            yield from generate_retargets(node, target, variables)
        case ast.AugAssign(target=target, op=operator, value=value):
            name = ast.unparse(target)
            yield "accumulation", 1.5, f"{name} = {ast.unparse(value)}"
            yield (
                "copy",
                1.3,
                f"{name} = {ast.unparse(ast.BinOp(target, operator, value))}",
            )
            if isinstance(target, ast.Subscript):  # repeated indices count only once
                array, index = ast.unparse(target.value), ast.unparse(target.slice)
                if ":" not in index:
                    yield (
                        "accumulation",
                        2,
                        f"np.add.at({array}, ({index}), {ast.unparse(value)})",
                    )
            for other in OPERATORS.get(type(operator), []):
                yield "operator", 1.2, [replace_fields(node, op=other())]
        case ast.Expr(
            value=ast.Call(func=ast.Name(id="print"), args=[_, *_] as values)
        ):
            yield "return", 0.5, f"return {', '.join(map(ast.unparse, values))}"
        case ast.Expr(value=value):
            yield "return", 1, f"return {format_operand(value)}"
            for name in sorted(
                {n.id for n in ast.walk(value) if isinstance(n, ast.Name)}
                & {*variables}
            ):
                yield "accumulation", 1.4, f"{name} = {format_operand(value)}"
        case ast.Break() | ast.Continue():
            yield (
                "control_flow",
                1.3,
                "continue" if isinstance(node, ast.Break) else "break",
            )
        case ast.Return():
            yield from (
                ("control_flow", 2, keyword) for keyword in ("break", "continue")
            )
        case ast.For(target=target):
            yield from generate_retargets(node, target, [])
        case ast.While(test=test):
            for name in variables:
                header = (
                    f"for _ in range({name}):\n if not {format_operand(test)}: break"
                )
                (loop,) = ast.parse(header).body
                body = [*loop.body, *node.body]  # type: ignore[attr-defined]
                yield "control_flow", 2.5, [replace_fields(loop, body=body)]
        case ast.If(test=test, body=body):
            yield "condition", 2, body
            yield (
                "control_flow",
                2,
                [ast.copy_location(ast.While(test, body, []), node)],
            )


def generate_retargets(
    node: ast.stmt, target: ast.expr, variables: list[str]
) -> Iterator[Replacement]:
    """Yield `node` with another assignment target."""
    sources = []
    match target:
        case ast.Tuple(elts=items) if len(items) <= 3:
            sources = [
                ("order", ", ".join(map(ast.unparse, p))) for p in permutations(items)
            ][1:]
        case ast.Name():
            sources = [("variable", name) for name in variables if name != target.id]
        case ast.Subscript(ast.Subscript(array, outer), inner) if not isinstance(
            outer, ast.Tuple | ast.Slice
        ):
            # Chained indexing assigns to a copy.
            name, i, j = map(ast.unparse, (array, outer, inner))
            sources = [
                ("copy", f"{name}[{indices}[{j}]]")
                for indices in (f"np.array({i})", f"np.flatnonzero({i})")
            ]
            sources += [("index", f"{name}[{j}][{i}]")]
            sources += [("missing_statement", f"{name}[{i}][{j}] = {name}[{j}][{i}]")]
        case ast.Subscript(value=array, slice=ast.Tuple(elts=[row, column])):
            name, i, j = map(ast.unparse, (array, row, column))
            sources = [("index", f"{name}[{j}, {i}]")]
            sources += [("missing_statement", f"{name}[{i}, {j}] = {name}[{j}, {i}]")]
        case ast.Subscript(value=array, slice=index):
            name, i = ast.unparse(array), ast.unparse(index)
            sources = [
                ("index", f"{name}[:, {i}]"),
                ("missing_statement", f"{name}[{i}] = {name}[:, {i}]"),
            ]
            for other in variables:
                sources += [
                    ("variable", f"{other}[{i}]"),
                    ("index", f"{name}[{other}]"),
                ]
                sources += [("index", f"{name}[{other}[{i}]]")]
            sources += [("index", f"{name}[{name} == {name}[{i}]]")]
    for kind, source in sources:
        with suppress(SyntaxError):  # such as a slice in parentheses
            new = ast.parse(f"{source} = 0").body[0].targets  # type: ignore[attr-defined]
            is_loop = isinstance(node, ast.For)
            fields = {"target": new[0]} if is_loop else {"targets": new}
            yield kind, 2.2, [replace_fields(node, **fields)]
