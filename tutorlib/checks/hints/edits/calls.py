"""Edits of a call: another function, or other arguments."""

import ast
from collections.abc import Iterator

from .edit import (
    Variant,
    format_operand,
    parse_expression,
    replace_fields,
    substitute_node,
    swap_items,
)

SIMILAR_NAMES = [
    group.split()
    for group in (
        "min max argmin argmax sum mean median",
        "std var mean ptp",
        "sum cumsum prod",
        "nanmean nanmedian mean median nanstd",
        "any all",
        "minimum maximum",
        "floor ceil round",
        "log log2 log10 log1p exp",
        "sort argsort",
        "eig eigh",
        "sqrt square abs",
        "zeros ones empty",
        "zeros_like ones_like",
        "append extend",
        "add update",
        "sorted list set",
        "dot outer multiply",
        "argmin argmax argsort",
        "vstack hstack column_stack",
        "asarray array",
        "sin cos",
        "arcsin arccos arctan",
        "radians degrees",
        "triu tril",
        "triu_indices tril_indices",
        "len sum",
        "int float round",
        "allclose array_equal",
        "pop popleft",
        "intersect1d union1d",
        "predict_proba score_samples",
        "score bic",
    )
]
METRICS = [
    "euclidean",
    "sqeuclidean",
    "cityblock",
    "cosine",
    "single",
    "average",
    "complete",
    "ward",
]
REDUCTIONS = (
    "sum mean median min max argmin argmax std var ptp any all norm cumsum sort "
    "argsort logsumexp squeeze nanmean nanmedian nanstd average unique count_nonzero"
)
OPTIONAL_ARGUMENTS = [  # kind, functions, keyword, values
    ("axis", REDUCTIONS, "axis", (0, 1, -1)),
    ("axis", "sum mean min max std norm", "keepdims", (True,)),
    ("argument", "std var cov nanstd", "ddof", (0, 1)),
    ("argument", "cov corrcoef", "rowvar", (False,)),
    ("argument", "choice", "replace", (False,)),
    ("argument", "sorted sort", "reverse", (True,)),
    ("argument", "argsort", "kind", ("stable",)),
    ("argument", "norm", "ord", (1,)),
    ("argument", "cdist pdist", "metric", METRICS[:4]),
    ("argument", "linkage", "method", METRICS[4:]),
    ("argument", "linkage", "metric", ("great_circle", "precomputed")),
    ("argument", "Canopy", "min_size", (5,)),
    ("argument", "enumerate", "start", (1,)),
    ("argument", "allclose isclose", "rtol", (0,)),
    ("argument", "triu_indices triu", "k", (1,)),
    (
        "dtype",
        "array asarray zeros_like empty_like full full_like zeros",
        "dtype",
        ("float", "int"),
    ),
    # For truncated strings. SciPy's compiled code can crash on numbers of this type.
    ("dtype", "full empty", "dtype", ("object",)),
]


def list_operands(call: ast.Call) -> list[ast.expr]:
    """Return what `call` may be applied to: its first argument, or its method's object."""
    owners = [call.func.value] if isinstance(call.func, ast.Attribute) else []
    owners = [
        each for each in owners if not ast.unparse(each).startswith(("np", "math"))
    ]
    return [
        each for each in owners + call.args[:1] if not isinstance(each, ast.Starred)
    ]


def vary_call(node: ast.Call) -> Iterator[Variant]:
    function = node.func
    field = "attr" if isinstance(function, ast.Attribute) else "id"
    name = getattr(function, field, "")
    for other in dict.fromkeys(
        n for group in SIMILAR_NAMES if name in group for n in group
    ):
        if other != name:
            yield (
                "function",
                1.3,
                replace_fields(node, func=replace_fields(function, **{field: other})),
            )
            if field == "id":
                yield (
                    "function",
                    2.5,
                    replace_fields(node, func=parse_expression(f"np.{other}", 1)),
                )
    if ast.unparse(function).startswith("np.random."):
        method = {"randint": "integers", "rand": "random"}.get(name, name)
        yield (
            "random",
            1,
            "rng"
            if name == "default_rng"
            else replace_fields(node, func=parse_expression(f"rng.{method}", 1)),
        )
    for operand in list_operands(node):
        yield "power" if name in ("sqrt", "square") else "extra_operation", 1.4, operand
        if isinstance(operand, ast.BinOp):  # sum(a / n) becomes sum(a) / n
            outer = substitute_node(node, operand, ast.unparse(operand.left))
            yield (
                "parentheses",
                2,
                replace_fields(operand, left=parse_expression(outer, 1)),
            )
        if isinstance(operand, ast.Call):  # log(mean(a)) becomes mean(log(a))
            for inner in list_operands(operand):
                outer = substitute_node(node, operand, format_operand(inner))
                yield "parentheses", 2, substitute_node(operand, inner, f"({outer})")
    yield from (
        ("order", 1.6, replace_fields(node, args=a)) for a in swap_items(node.args)
    )
    if len(node.args) > 1:
        yield "argument", 2, replace_fields(node, args=node.args[:-1])
    if name == "pop" and not node.args:
        yield "index", 1.5, replace_fields(node, args=[parse_expression("0", 1)])
    if name == "range" and len(node.args) == 1:
        yield "off_by_one", 2, f"range(1, {ast.unparse(node.args[0])})"
    for keyword in node.keywords:
        others = [each for each in node.keywords if each is not keyword]
        yield (
            "axis" if keyword.arg == "axis" else "argument",
            1.2,
            replace_fields(node, keywords=others),
        )
    if name in REDUCTIONS.split() and not node.keywords:
        for axis in 0, 1:
            keywords = parse_expression(f"f(axis={axis}, keepdims=True)", 1).keywords  # type: ignore[attr-defined]
            yield "axis", 1.6, replace_fields(node, keywords=keywords)
    for kind, names, key, values in OPTIONAL_ARGUMENTS:
        others = [each for each in node.keywords if each.arg != key]
        for value in values if name in names.split() else ():
            source = value if key == "dtype" else repr(value)
            keyword = parse_expression(f"f({key}={source})", 1).keywords  # type: ignore[attr-defined]
            yield kind, 1.1, replace_fields(node, keywords=others + keyword)
