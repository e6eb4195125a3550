"""Edits that replace one idiom with another that students confuse it with."""

import ast
from collections.abc import Iterator

from .calls import list_operands
from .edit import Variant, format_operand
from .profile import Profile


def generate_idiom_variants(
    node: ast.expr, profile: Profile, variables: list[str]
) -> Iterator[Variant]:
    """Yield replacements of `node`, which may use the local `variables`."""

    def select_variables(*types: str) -> list[str]:
        return [name for name in variables if profile.types[name] & {*types}]

    x, integers = format_operand(node), select_variables("int")
    # A parameter that is never read has no recorded type.
    vectors = select_variables("vector") + [
        n for n in variables if not profile.types[n]
    ]
    match node:
        case ast.Compare(left=left, comparators=[ast.Attribute(attr="nan")]):
            for sign in "", "~":
                yield "comparison", 1, f"{sign}np.isnan({ast.unparse(left)})"
        case ast.Compare(left=left, ops=[ast.Eq()], comparators=[right]):
            operands = f"{ast.unparse(left)}, {ast.unparse(right)}"
            yield "comparison", 2.2, f"np.isclose({operands})"
            yield "comparison", 2.2, f"np.array_equal({operands})"
        case ast.Call(
            func=ast.Attribute(attr="maximum"), args=[value, ast.Constant() as low]
        ):
            source = format_operand(value)
            yield "edge_case", 2.2, f"np.where({source} == 0, {low.value!r}, {source})"
        case ast.BinOp(left=ast.List(elts=[row]), op=ast.Mult(), right=count):
            yield (
                "copy",
                1,
                f"[{ast.unparse(row)} for _ in range({ast.unparse(count)})]",
            )
        case ast.List(elts=[]):
            yield from (("initial_value", 2.6, f"[{name}]") for name in variables)
        case ast.Call(func=ast.Name(id="set"), args=[]):
            yield from (("initial_value", 2.6, f"{{{name}}}") for name in integers)
        case ast.Call(func=ast.Name(id="range"), args=[stop]):
            for name in select_variables("matrix", "list"):
                yield (
                    "loop_range",
                    2.4,
                    f"range({format_operand(stop)} + 1, len({name}))",
                )
            for name in vectors:
                yield "loop_range", 2.2, f"np.unique({name})"
                yield "loop_range", 2.4, f"range({name}.max() + 1)"
        case ast.Call(func=ast.Name(id="range"), args=[_, stop]):
            yield "loop_range", 2.2, f"range({ast.unparse(stop)})"
        case ast.Call(
            func=ast.Attribute(attr="unique") | ast.Name(id="set"), args=[labels]
        ):
            yield "loop_range", 2.4, f"range(max({ast.unparse(labels)}) + 1)"
        case ast.Call(func=ast.Attribute(attr="zeros" | "ones" | "zeros_like")):
            for name in select_variables("vector", "matrix"):
                yield "initial_value", 2.4, f"{name}.astype(float)"
            for fill_value in "-1", "np.inf":
                yield "initial_value", 2.2, f"0 * {x} + {fill_value}"
        case ast.Call(func=ast.Attribute(attr="mean" | "average")):
            for operand in map(format_operand, list_operands(node)):
                for weights in list_selections(node, vectors):
                    source = f"np.average({operand}, axis=0, weights={weights})"
                    yield "weights", 2.2, source
        case ast.Call(func=ast.Name(id="len"), args=[members]):
            for name in vectors:
                yield "weights", 2.4, f"{name}[{ast.unparse(members)}].sum()"
        case ast.Call(func=ast.Attribute(attr="sum"), args=[]):
            for operand in map(format_operand, list_operands(node)):
                for weights in list_selections(node, vectors):
                    yield "weights", 2.8, f"({operand} * {weights}).sum()"
    if isinstance(node, ast.Call):
        yield from replace_reduction(node)


def replace_reduction(node: ast.Call) -> Iterator[Variant]:
    """Yield other ways to reduce or transform the operand of `node`."""
    for operand in map(format_operand, list_operands(node)):
        match ast.unparse(node.func).rpartition(".")[2]:
            case "mean":
                yield "off_by_one", 2.2, f"np.sum({operand}) / (len({operand}) - 1)"
            case "argmax":
                source = f"rng.choice(len({operand}), p={operand} / np.sum({operand}))"
                yield "random", 2.2, source
            case "any":  # true for indices only if one is not 0
                yield "condition", 1.8, f"len({operand}) > 0"
            case "sum":
                yield "index", 2.6, f"np.diag({operand})"
            case "exp":
                for axis in "", "axis=1, keepdims=True":
                    yield (
                        "edge_case",
                        2.4,
                        f"np.exp({operand} - np.max({operand}, {axis}))",
                    )


def list_selections(node: ast.expr, vectors: list[str]) -> list[str]:
    """Return each of `vectors`, whole and under each subscript that occurs in `node`."""
    indices = [
        ast.unparse(index)
        for each in ast.walk(node)
        if isinstance(each, ast.Subscript)
        for index in getattr(each.slice, "elts", [each.slice])
    ]
    return [*vectors, *(f"{name}[{index}]" for name in vectors for index in indices)]
