"""Edits that combine an expression with the variables and expressions around it."""

import ast
from collections.abc import Iterator, Mapping
from itertools import combinations

from .edit import Slot, Variant, format_operand, replace_fields
from .profile import Profile, classify_value, get_shape

NUMERIC_TYPES = {"int", "float", "vector", "matrix"}


def generate_context_variants(
    slot: Slot,
    profile: Profile,
    variables: Mapping[str, float],
    expressions: Mapping[str, ast.expr],
) -> Iterator[Variant]:
    """Yield replacements of the expression in `slot`, from the values that it can see.

    `variables` has a bonus for each name, and `expressions` each node by its source.
    """
    node = slot.get_value()
    if node not in profile.values:
        return
    x, value, types = format_operand(node), profile.values[node], profile.types[node]
    scope = {n: v for n, v in profile.scopes[node].items() if n in variables}
    names = {
        kind: [name for name in scope if classify_value(scope[name]) == kind]
        for kind in (*NUMERIC_TYPES, "list")
    }
    for source, other in expressions.items():
        is_compound = not isinstance(other, ast.Name | ast.Constant)
        if is_compound and other in profile.values and profile.types[other] & types:
            is_similar = get_shape(profile.values[other]) == get_shape(value)
            if is_similar and isinstance(node, ast.Name | ast.Subscript):
                yield "variable", 3, source
    masks = [name for name in names["vector"] if scope[name].dtype == bool]
    if isinstance(node, ast.Compare | ast.BoolOp | ast.Call) and "bool" in types:
        for test in list_conditions(names, masks):
            yield "condition", 3, f"{x} and {test}"
            yield "condition", 3.2, f"{x} or not {test}"
    for mask in masks:
        if "mask" in types:
            for source in f"{x} & {mask}", f"{x} & ~{mask}", f"{x} | {mask}":
                yield "condition", 2.8, source
        elif types & {"vector", "list"}:
            for sign in "", "~":
                yield "index", 3, f"np.array({x})[{sign}{mask}[{x}]]"
    if isinstance(node, ast.ListComp | ast.GeneratorExp):
        *outer, last = node.generators
        for name in names["int"] if isinstance(last.target, ast.Name) else []:
            test = ast.parse(f"{last.target.id} != {name}", mode="eval").body  # type: ignore[attr-defined]
            generators = [*outer, replace_fields(last, ifs=[*last.ifs, test])]
            yield "condition", 2.6, replace_fields(node, generators=generators)
    if types & NUMERIC_TYPES and not isinstance(node, ast.Constant):
        for name in scope:
            if classify_value(scope[name]) in NUMERIC_TYPES:
                yield from generate_terms(x, name, scope, names["int"], variables[name])
    if isinstance(node, ast.Tuple | ast.List) and len(node.elts) > 1:
        first, second, *others = map(ast.unparse, node.elts)
        for name in names["vector"] + names["list"]:  # indices in place of elements
            items = [f"{name}[{first}]", f"{name}[{second}]", *others]
            yield "index", 2.8, f"[{', '.join(items)}]"
    if isinstance(node, ast.Subscript) and not isinstance(node.slice, ast.Slice):
        *indices, _last = map(ast.unparse, getattr(node.slice, "elts", [node.slice]))
        for name in names["vector"] + names["list"]:  # one element in place of a group
            group = f"{format_operand(node.value)}[{', '.join([*indices, name])}]"
            yield "missing_operation", 3, f"np.mean({group}, axis=0)"
    if isinstance(node, ast.Tuple) and isinstance(slot.parent, ast.Return):
        for name, operator in ((n, o) for n in scope for o in "+*"):
            items = [f"{format_operand(item)} {operator} {name}" for item in node.elts]
            yield "missing_operation", 3, ", ".join(items)


def list_conditions(names: Mapping[str, list[str]], masks: list[str]) -> list[str]:
    """Return simple tests on the variables `names`, which are listed by type."""
    tests = [f"{a} != {b}" for a, b in combinations(names["int"], 2)]
    for index in names["int"]:
        tests += [f"{sign}{mask}[{index}]" for mask in masks for sign in ("", "not ")]
        tests += [f"{index} {op} {s}" for s in names["list"] for op in ("in", "not in")]
        tests += [f"{index} != -1"]
    return tests


def generate_terms(
    x: str, name: str, scope: Mapping[str, object], indices: list[str], bonus: float
) -> Iterator[Variant]:
    """Yield `x` with a term or a factor that is derived from the variable `name`."""
    kind = classify_value(scope[name])
    if kind == "matrix":
        for operator in "+-":
            yield "missing_operation", 3.6, f"{x} {operator} {name}.mean(axis=0)"
    if kind == "vector":
        for operator in "/*":
            yield "missing_operation", 3.8 - bonus, f"{x} {operator} {name}.sum()"
    if bonus and kind != "matrix":  # a variable that is never read
        forms = [name]
        if kind == "vector":
            forms += [f"{name}[:, None]", *(f"{name}[{index}]" for index in indices)]
        for form in forms:
            for source in f"+ np.log({form})", f"* np.sqrt({form})", f"* {form}":
                yield "missing_operation", 2.4, f"{x} {source}"
