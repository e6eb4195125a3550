"""Static analysis of a cell's code."""

import ast
import dis
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from types import CodeType

lazy from IPython.core.inputtransformer2 import TransformerManager

from ..errors import UserError

# The body of a cell under one of these magics runs as ordinary code.
TRANSPARENT_MAGICS = ("%%time", "%%capture", "%%prun")
CHECK_FUNCTIONS = ("check", "tutorlib.check", "checks.check")

type CheckCall = tuple[str, str]  # the exercise id, and the function's expression


@dataclass(frozen=True)
class ParsedCode:
    """The code of one cell."""

    source: str  # as Python, with magics transformed into calls
    statements: list[ast.stmt] = field(default_factory=list)
    bytecode: CodeType | None = None
    error: str = ""  # the SyntaxError, if any

    @cached_property
    def function_names(self) -> set[str]:
        """The names of the top-level functions, even if there is a syntax error."""
        if self.error:
            return set(re.findall(r"(?m)^def (\w+)", self.source))
        return {s.name for s in self.statements if isinstance(s, ast.FunctionDef)}

    @cached_property
    def bound_names(self) -> set[str]:
        """The global names that the top level binds."""
        if not self.bytecode:
            return self.function_names
        return find_operands(self.bytecode, "STORE_NAME", "STORE_GLOBAL")

    @cached_property
    def used_names(self) -> set[str]:
        """The global names that the code reads, inside its functions too."""
        codes = walk_bytecode(self.bytecode) if self.bytecode else ()
        return {n for c in codes for n in find_operands(c, "LOAD_NAME", "LOAD_GLOBAL")}

    @cached_property
    def check_calls(self) -> list[CheckCall]:
        """The `check(...)` calls that are statements of their own."""
        return list(filter(None, map(match_check_call, self.statements)))


@lru_cache(maxsize=512)
def parse_code(text: str) -> ParsedCode:
    """Parse the cell source `text`, which may contain magics and top-level `await`."""
    if text.lstrip().startswith(TRANSPARENT_MAGICS):
        text = "#" + text.lstrip()
    blank_lines = "\n" * (len(text) - len(text.lstrip("\n")))  # keep the line numbers
    try:
        with warnings.catch_warnings(action="ignore"):
            source = blank_lines + TransformerManager().transform_cell(text)
            tree = ast.parse(source)
            bytecode = compile(source, "<cell>", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
    except SyntaxError as error:
        line = (error.text or "").strip()
        return ParsedCode(text, error=f"{line}\nSyntaxError: {error.msg}".strip())
    except (ValueError, RuntimeError, MemoryError) as error:  # such as deep nesting
        return ParsedCode(text, error=f"SyntaxError: {error}")
    return ParsedCode(source, tree.body, bytecode)


def walk_bytecode(code: CodeType) -> Iterator[CodeType]:
    """Yield `code` and the code objects nested in it."""
    pending = [code]
    while pending:
        yield (code := pending.pop())
        pending += [each for each in code.co_consts if isinstance(each, CodeType)]


def find_operands(code: CodeType, *opnames: str) -> set[str]:
    return {i.argval for i in dis.get_instructions(code) if i.opname in opnames}


def get_function_body(function: ast.FunctionDef) -> list[ast.stmt]:
    """Return the statements of `function` after its docstring."""
    return function.body[ast.get_docstring(function) is not None :]


def normalize_statement(statement: ast.stmt) -> str:
    """Return a form of `statement` without comments, layout or a function's docstring."""
    if not isinstance(statement, ast.FunctionDef):
        return ast.dump(statement)
    body = get_function_body(statement)
    if len(body) == 1 and ast.unparse(body[0]).startswith("raise NotImplementedError"):
        return f"unimplemented {statement.name}"
    parts = [*statement.decorator_list, statement.args, *body]
    return " ".join([statement.name, *map(ast.dump, parts)])


def is_same_code(first: str, second: str) -> bool:
    """Whether two cell sources differ at most in comments, layout and docstrings."""
    codes = parse_code(first), parse_code(second)
    if any(code.error for code in codes):
        return first == second
    try:
        forms = [list(map(normalize_statement, code.statements)) for code in codes]
    except RecursionError:
        return False
    return forms[0] == forms[1]


def match_check_call(statement: ast.stmt) -> CheckCall | None:
    match statement:
        case ast.Expr(ast.Call(callee, [ast.Constant(str(exercise_id)), function], [])):
            if ast.unparse(callee) in CHECK_FUNCTIONS:
                return exercise_id, ast.unparse(function)
    return None


@lru_cache(maxsize=256)
def split_test(source: str) -> tuple[list[CheckCall], str]:
    """Return the checks in the test cell `source`, and the rest of its code."""
    code = parse_code(source)
    others = [each for each in code.statements if not match_check_call(each)]
    calls = (n for each in others for n in ast.walk(each) if isinstance(n, ast.Call))
    if code.error or any(ast.unparse(call.func) in CHECK_FUNCTIONS for call in calls):
        raise UserError(
            "A test cell must be valid Python, with each check on a line of its own, as "
            f'in check("hw01.nearest", nearest). Correct this one:\n{source}'
        )
    lines = list(map(ast.unparse, others))
    if lines and re.search(r";\s*(#.*\s*)*\Z", source):
        lines.append("pass")  # in Jupyter, a final semicolon suppresses the result
    return code.check_calls, "\n".join(lines)
