"""Edits that add a statement after another, or a condition around it."""

import ast
from collections.abc import Iterator
from itertools import permutations

from .edit import Replacement
from .moves import LOOPS
from .profile import Profile


def generate_insertions(
    node: ast.stmt,
    parent: ast.AST,
    is_last: bool,
    variables: list[str],
    profile: Profile,
) -> Iterator[Replacement]:
    """Yield `node`, written `_`, with a new statement or condition."""
    match node:
        case ast.Assign(targets=[ast.Name(id=name)]) if (
            "matrix" in profile.types[node.value]
        ):
            for value in "np.inf", "-np.inf", "0":
                yield "missing_statement", 2.2, f"_; np.fill_diagonal({name}, {value})"
    is_simple = isinstance(node, ast.Assign | ast.AugAssign | ast.Expr)
    if (is_simple or isinstance(node, ast.If)) and isinstance(parent, LOOPS):
        for condition in list_guards(node, parent, variables):
            test = ast.parse(condition, mode="eval").body
            yield "edge_case", 2.7, [ast.copy_location(ast.If(test, [node], []), node)]
    if isinstance(parent, ast.For) and node is parent.body[0]:  # noise is not skipped
        for each in ast.walk(parent):
            if (
                isinstance(each, ast.Name | ast.Subscript)
                and "int" in profile.types[each]
            ):
                source = f"if {ast.unparse(each)} == -1: continue\n_"
                yield "edge_case", 2.8, source
    if isinstance(node, ast.Return | ast.Break | ast.Continue):
        return
    if is_last and isinstance(parent, ast.If) and isinstance(parent.test, ast.Compare):
        operands = parent.test.left, parent.test.comparators[0]
        for best, value in permutations(map(ast.unparse, operands)):
            if best in variables:  # the best value so far is never updated
                yield "missing_statement", 1.8, f"_\n{best} = {value}"
    match node:
        case ast.Assign(targets=[ast.Tuple(elts=items) as target]):
            for start in range(len(variables) - len(items) + 1):
                names = ", ".join(variables[start : start + len(items)])
                yield "missing_statement", 2.8, f"_\n{names} = {ast.unparse(target)}"
    if is_last and isinstance(parent, ast.FunctionDef):
        results = [
            *reversed(variables),
            *map(", ".join, permutations(variables[-6:], 2)),
        ]
        yield from (
            ("return", 1 + ("," in each), f"_\nreturn {each}") for each in results
        )
    elif is_last:
        yield from (
            ("control_flow", 2.4, f"_\n{keyword}") for keyword in ("break", "continue")
        )
        for a in variables:
            if "int" in profile.types[a]:
                yield "missing_statement", 2.3, f"_\n{a} += 1"
        for a, b in permutations(variables, 2):
            a_types, b_types = profile.types[a], profile.types[b]
            if not b_types or a_types & b_types:
                yield "missing_statement", 2.9, f"_\n{a} = {b}"
            if "list" in a_types and b_types != {"other"}:
                for method in "append", "add", "remove":
                    yield "missing_statement", 3.3, f"_\n{a}.{method}({b})"
            if a_types & {"vector", "list"} and "int" in b_types:
                yield "missing_statement", 3.5, f"_\n{a}[{b}] = True"


def list_guards(node: ast.stmt, loop: ast.AST, variables: list[str]) -> list[str]:
    """Return conditions under which `node` may have been meant to run."""
    selections = [n for n in ast.walk(node) if isinstance(n, ast.Subscript | ast.Name)]
    sources = {
        ast.unparse(each) for each in selections if isinstance(each.ctx, ast.Load)
    }
    guards = [f"len({source})" for source in sorted(sources)]
    guards += [f"{source} > 0" for source in sorted(sources)]
    if isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Subscript):
        constants = {
            ast.unparse(n) for n in ast.walk(loop) if isinstance(n, ast.Constant)
        }
        element = ast.unparse(node.targets[0])  # an assignment that overwrites a result
        guards += [f"{element} != {each}" for each in sorted(constants)]
        guards += [f"{element} == -1"]
    if isinstance(loop, ast.For) and isinstance(loop.target, ast.Name):
        guards += [
            f"{loop.target.id} != {name}"
            for name in variables
            if name != loop.target.id
        ]
    return guards
