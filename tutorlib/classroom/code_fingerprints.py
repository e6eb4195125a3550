"""Fingerprints of code that renaming, comments and reformatting do not change."""

import ast
import warnings
from collections import defaultdict

from .parsing import parse_code

FINGERPRINT_LENGTH = 8  # consecutive syntax nodes
MAX_CODE_LENGTH = 20_000  # characters; longer code is not compared
LOCAL_NAME = "<local>"

type Fingerprints = dict[int, set[int]]  # each fingerprint's line numbers


def parse_tree(code: str) -> list[ast.stmt]:
    """Return the statements of `code`, or none if it is invalid or too long."""
    if len(code) > MAX_CODE_LENGTH:
        return []
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(code).body
    except SyntaxError, ValueError, RecursionError, MemoryError:
        return parse_code(code).statements  # slower, but accepts IPython's magics


def list_tokens(statements: list[ast.stmt]) -> list[tuple[str, int]]:
    """Return a label and a line number for each node of `statements`, in preorder.

    Names that the code binds share one label. Docstrings and annotations are omitted.
    """
    tokens: list[tuple[str, int]] = []
    bound_names = set()
    stack: list[tuple[ast.AST, int]] = [(node, 1) for node in reversed(statements)]
    while stack:
        node, parent_line = stack.pop()
        line, children = (
            getattr(node, "lineno", parent_line),
            ast.iter_child_nodes(node),
        )
        match node:
            case ast.Expr(ast.Constant()) | ast.expr_context():
                continue
            case ast.Name(name, context):
                label = f"name {name}"
                if isinstance(context, ast.Store):
                    bound_names.add(label)
            case ast.arg(name):
                label, children = f"name {name}", iter(())
                bound_names.add(label)
            case ast.FunctionDef(name):
                label, children = f"name {name}", iter([node.args, *node.body])
                bound_names.add(label)
            case ast.Attribute(attr=name) | ast.keyword(arg=str(name)):
                label = f".{name}"
            case ast.Constant(value):
                label = (
                    "str" if isinstance(value, str | bytes) else f"hash {hash(value)}"
                )
            case _:
                label = type(node).__name__
        tokens.append((label, line))
        stack += [(child, line) for child in reversed(list(children))]
    return [
        (LOCAL_NAME if label in bound_names else label, line) for label, line in tokens
    ]


def compute_fingerprints(code: str) -> Fingerprints:
    """Return the hash of each run of `FINGERPRINT_LENGTH` nodes in `code`, with its lines.

    The hashes are comparable only within one process.
    """
    tokens = list_tokens(parse_tree(code))
    labels, lines = tuple(label for label, _ in tokens), [line for _, line in tokens]
    fingerprints = defaultdict(set)
    for start in range(len(tokens) - FINGERPRINT_LENGTH + 1):
        window = slice(start, start + FINGERPRINT_LENGTH)
        fingerprints[hash(labels[window])].update(lines[window])
    return dict(fingerprints)
