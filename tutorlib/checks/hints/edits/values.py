"""Edits that depend on an expression's run-time type: a missing operation, another variable."""

import ast
from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations

from .context import generate_context_variants
from .edit import (
    Edit,
    Slot,
    Variant,
    format_operand,
    list_expression_slots,
)
from .expressions import generate_variants
from .idioms import generate_idiom_variants
from .profile import Profile

NUMBERS, ARRAYS = {"int", "float"}, {"vector", "matrix"}
REALS = {"float"} | ARRAYS
# The types of x, the kind, the rank, and the replacement.
TEMPLATES = [
    ({"int"}, "off_by_one", 1.8, "{x} + 1"),
    ({"int"}, "off_by_one", 1.8, "{x} - 1"),
    (ARRAYS, "off_by_one", 3, "{x} + 1"),
    (ARRAYS, "off_by_one", 3, "{x} - 1"),
    (REALS, "power", 2, "{x} ** 2"),
    (REALS, "power", 2, "np.sqrt({x})"),
    (REALS | {"int"}, "missing_operation", 2.2, "np.abs({x})"),
    (REALS, "operator", 2.4, "-{x}"),
    (REALS, "missing_operation", 2.6, "1 - {x}"),
    (REALS | {"int"}, "missing_operation", 3, "2 * {x}"),
    (REALS | {"int"}, "missing_operation", 3, "{x} / 2"),
    (REALS, "missing_operation", 3, "np.log({x})"),
    (REALS, "missing_operation", 3.5, "1 / {x}"),
    (REALS, "missing_operation", 3.5, "np.radians({x})"),
    (REALS | {"int"}, "edge_case", 2.8, "np.where({x} == 0, 1, {x})"),
    (REALS, "edge_case", 3, "np.maximum({x}, 0)"),
    (REALS, "edge_case", 3.2, "np.nan_to_num({x})"),
    (ARRAYS | {"list"}, "copy", 1.7, "{x}.copy()"),
    (ARRAYS, "dtype", 1.9, "{x}.astype(float)"),
    ({"list"}, "dtype", 3, "np.array({x})"),
    ({"matrix"}, "axis", 2, "{x}.T"),
    ({"vector"}, "axis", 2.2, "{x}[:, None]"),
    ({"matrix"}, "missing_operation", 2.6, "{x} - {x}.mean(axis=0)"),
    ({"matrix"}, "missing_operation", 3, "({x} - {x}.mean(axis=0)) / {x}.std(axis=0)"),
    ({"matrix"}, "missing_operation", 3, "{x} + np.diag(np.full(len({x}), np.inf))"),
    (
        {"matrix"},
        "missing_operation",
        3.5,
        "{x} / np.linalg.norm({x}, axis=1, keepdims=True)",
    ),
    ({"matrix"}, "order", 3, "{x}[:, ::-1]"),
    ({"matrix"}, "missing_operation", 3.2, "{x}.min(axis=1)"),
    ({"matrix"}, "missing_operation", 3.2, "{x}.sum(axis=1)"),
    ({"vector"}, "missing_operation", 2.6, "{x} / {x}.sum()"),
    ({"vector", "list"}, "order", 2.6, "{x}[::-1]"),
    ({"vector", "list"}, "index", 3, "{x}[1:]"),
    ({"vector", "list"}, "index", 3.2, "{x}[:-1]"),
    ({"vector", "list"}, "missing_operation", 3, "sorted({x})"),
    ({"vector"}, "missing_operation", 3.2, "np.sort({x})"),
    (ARRAYS, "missing_operation", 3, "{x}.sum()"),
    (ARRAYS, "missing_operation", 3.2, "{x}.mean()"),
    (ARRAYS, "missing_operation", 3.4, "{x}.max()"),
    (ARRAYS, "missing_operation", 3.4, "{x}.min()"),
    (ARRAYS, "condition", 3.4, "{x}.all()"),
    (ARRAYS, "condition", 3.4, "{x}.any()"),
    ({"vector"}, "index", 2.9, "np.flatnonzero({x})"),
    ({"vector", "list"}, "index", 3.1, "{x}[0]"),
    ({"vector", "list"}, "index", 3.1, "{x}[-1]"),
    ({"vector", "list"}, "missing_operation", 3.4, "len({x})"),
    ({"vector", "list"}, "missing_operation", 3.4, "np.unique({x})"),
    ({"list"}, "dtype", 3, "list({x})"),
    ({"float"}, "dtype", 2.4, "int({x})"),
    (ARRAYS, "dtype", 3.2, "{x}.astype(int)"),
    ({"int"}, "power", 2.8, "{x} ** 2"),
    ({"int"}, "operator", 2.8, "-{x}"),
    ({"str"}, "missing_operation", 2, "{x}.split()"),
    ({"bool"}, "condition", 2, "not {x}"),
    ({"mask"}, "condition", 2.6, "~np.eye(len({x}), dtype=bool)"),
    ({"mask"}, "condition", 2.6, "np.eye(len({x}), dtype=bool)"),
    ({"mask"}, "condition", 2.8, "{x} & ~np.eye(len({x}), dtype=bool)"),
    ({"matrix"}, "missing_operation", 3.2, "({x} + {x}.T) / 2"),
    ({"matrix"}, "missing_operation", 3.2, "{x} / {x}.sum(axis=1, keepdims=True)"),
    ({"vector", "list"}, "missing_operation", 3.4, "np.argsort({x})"),
    (REALS, "missing_operation", 3.4, "np.exp({x})"),
    (ARRAYS, "condition", 3.5, "~{x}"),
]
# The types of x and of the variable y, the kind, the rank, and the replacement.
VARIABLE_TEMPLATES = [
    ({"int", "vector", "list"}, ARRAYS | {"list"}, "index", 3, "{y}[{x}]"),
    (ARRAYS, {"int", "vector", "list"}, "index", 3.8, "{x}[{y}]"),
    (REALS, NUMBERS | {"vector"}, "missing_operation", 3.6, "{x} / {y}"),
    (REALS | {"int"}, NUMBERS | {"vector"}, "missing_operation", 3.6, "{x} * {y}"),
    (REALS, ARRAYS | {"list"}, "missing_operation", 3.8, "{x} / len({y})"),
    ({"int"}, ARRAYS | {"list"}, "variable", 3.4, "len({y})"),
    (REALS | {"int"}, REALS | {"int"}, "missing_operation", 4, "{x} + {y}"),
    (REALS | {"int"}, REALS | {"int"}, "missing_operation", 4, "{x} - {y}"),
    ({"int"}, {"int"}, "missing_operation", 3.4, "{y} - {x}"),
    ({"matrix"}, {"vector"}, "missing_operation", 4, "{x} * {y}[:, None]"),
    ({"matrix"}, {"vector"}, "missing_operation", 4.2, "{x} / {y}[:, None]"),
    (NUMBERS, NUMBERS, "missing_operation", 4.4, "max({x}, {y})"),
    (NUMBERS, NUMBERS, "missing_operation", 4.4, "min({x}, {y})"),
    ({"vector"}, {"vector"}, "missing_operation", 4.2, "np.minimum({x}, {y})"),
]
MAX_REPEATED_RANK = 2  # of an edit that is also tried on all equal expressions at once
REPEATED_PENALTY = 1.2  # added to the rank of such an edit
UNUSED_BONUS = 1.5  # subtracted where the edit uses a variable that is never read


def list_variables(definition: ast.FunctionDef) -> list[str]:
    """Return the parameters and local variables of `definition`."""
    names = [
        node.arg if isinstance(node, ast.arg) else node.id
        for node in ast.walk(definition)
        if isinstance(node, ast.arg)
        or isinstance(node, ast.Name)
        and isinstance(node.ctx, ast.Store)
    ]
    return [name for name in dict.fromkeys(names) if name != "_"]


def generate_expression_edits(
    definition: ast.FunctionDef, profile: Profile
) -> Iterator[Edit]:
    """Yield every edit of one expression of `definition`."""
    slots = list(list_expression_slots(definition))
    used = {getattr(slot.get_value(), "id", None) for slot in slots}
    variables = {
        name: UNUSED_BONUS * (name not in used) for name in list_variables(definition)
    }
    expressions = {ast.unparse(s.get_value()): s.get_value() for s in slots}
    repeated: dict[tuple[str, str], list[Edit]] = defaultdict(list)
    for slot in slots:
        node = slot.get_value()
        if isinstance(slot.parent, ast.Expr) and isinstance(node, ast.Constant):
            continue  # a docstring
        variants = [
            *generate_variants(node),
            *generate_idiom_variants(node, profile, list(variables)),
            *generate_typed_variants(slot, profile, variables),
            *generate_context_variants(slot, profile, variables, expressions),
        ]
        source = ast.unparse(node)
        for kind, rank, replacement in variants:
            if getattr(slot.parent, "arg", None) == "axis":
                kind = "axis"
            yield (edit := Edit(kind, rank, node.lineno, [(slot, replacement)]))
            if rank <= MAX_REPEATED_RANK:
                text = (
                    replacement
                    if isinstance(replacement, str)
                    else ast.unparse(replacement)
                )
                repeated[source, text].append(edit)
    for a, b in combinations(variables, 2):  # two variables are confused throughout
        uses = [s for s in slots if getattr(s.get_value(), "id", None) in (a, b)]
        if uses and profile.types[a] & profile.types[b]:
            changes = [(s, a if s.get_value().id == b else b) for s in uses]
            yield Edit("order", 2.8, uses[0].get_value().lineno, changes)
    for first, *others in repeated.values():  # the same slip in every occurrence
        if others:
            changes = [edit.changes[0] for edit in (first, *others)]
            yield Edit(first.kind, first.rank + REPEATED_PENALTY, first.line, changes)


def generate_typed_variants(
    slot: Slot, profile: Profile, variables: dict[str, float]
) -> Iterator[Variant]:
    node = slot.get_value()
    types, x = profile.types[node], format_operand(node)
    is_atom = isinstance(node, ast.Name | ast.Constant)
    is_global = isinstance(node, ast.Name) and node.id not in variables
    if is_global and (types == {"other"} or isinstance(slot.parent, ast.Attribute)):
        return  # a module or a function
    for y, bonus in variables.items():
        if isinstance(slot.parent, ast.Call) and is_method_of(slot.parent, y):
            continue  # NumPy never finishes converting a list that contains itself
        is_similar = not types or not profile.types[y] or types & profile.types[y]
        if f"({y})" != x and (is_similar or types | profile.types[y] <= NUMBERS):
            discount = 0 if isinstance(node, ast.Constant) else bonus / 2
            yield "variable", (1.7 if is_atom else 3.3) - discount, y
        elif types and types | profile.types[y] <= NUMBERS | ARRAYS and not is_atom:
            yield "variable", 3.8, y
        elif is_atom and f"({y})" != x and "list" not in profile.types[y]:
            yield "variable", 3.7, y
    if isinstance(node, ast.Constant):
        yield from (("constant", 2, source) for source in ("np.inf", "-np.inf"))
        return
    is_stored = isinstance(getattr(slot.parent, "ctx", None), ast.Store)
    is_mutated = getattr(slot.parent, "attr", None) in (
        "pop",
        "append",
        "remove",
        "add",
    )
    if slot.field == "value" and (is_stored or is_mutated):
        return  # a derived object in its place would only discard the change
    types = types or REALS | {"int"}
    for expected, kind, rank, template in TEMPLATES:
        if types & expected:
            yield kind, rank, template.format(x=x)
    for expected, expected_y, kind, rank, template in VARIABLE_TEMPLATES:
        for y, bonus in variables.items() if types & expected else ():
            if not profile.types[y] or profile.types[y] & expected_y:
                yield kind, rank - bonus, template.format(x=x, y=y)


def is_method_of(call: ast.Call, name: str) -> bool:
    return getattr(getattr(call.func, "value", None), "id", None) == name
