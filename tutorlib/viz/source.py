"""Syntax-highlighted source code, and the lines that produced a step."""

import ast
import inspect
from dataclasses import dataclass
from functools import cache
from textwrap import dedent
from types import CodeType
from typing import Any

from pygments import highlight
from pygments.formatters.html import HtmlFormatter
from pygments.lexers.python import PythonLexer
from pygments.style import Style
from pygments.token import Comment, Keyword, Name, Number, Operator, String

from ..i18n import _

SOURCE_HTML = (
    '<pre class="tutorlib-source" style="font-size:var(--tutorlib-source-size,15px);'
    "line-height:1.2;margin:0;padding:8px 14px;border-left:3px solid #0072b2;"
    'overflow-x:auto;white-space:pre;background:rgba(128,140,160,.08)">{code}</pre>'
)


class EditorStyle(Style):
    """JupyterLab's editor colours, which follow its theme, with fallback values."""

    styles = {
        Comment: "var(--jp-mirror-editor-comment-color,#408080)",
        String.Doc: "var(--jp-mirror-editor-comment-color,#408080)",
        String: "var(--jp-mirror-editor-string-color,#ba2121)",
        Keyword: "var(--jp-mirror-editor-keyword-color,#008000)",
        Operator.Word: "var(--jp-mirror-editor-keyword-color,#008000)",
        Number: "var(--jp-mirror-editor-number-color,#008800)",
        Name.Function: "var(--jp-mirror-editor-def-color,#2a5bd7)",
        Name.Class: "var(--jp-mirror-editor-def-color,#2a5bd7)",
    }


@cache
def highlight_source(text: str) -> str:
    """Return the Python source `text` as escaped HTML. No element spans two lines."""
    formatter = HtmlFormatter(style=EditorStyle, noclasses=True, nowrap=True)
    return highlight(text, PythonLexer(), formatter).removesuffix("\n")


@cache
def read_source(code: CodeType) -> tuple[str, int] | None:
    """Return the source of `code` and its first line number, or None if unavailable."""
    try:
        lines, first_line = inspect.getsourcelines(code)
    except OSError:
        return None
    return None if code.co_name == "<genexpr>" else (dedent("".join(lines)), first_line)


@cache
def find_step_lines(text: str, line: int) -> tuple[int, int]:
    """Return the first and last index of the lines in `text` that lead to a `yield`.

    The `yield` is at index `line`. The range starts after the previous `yield`, blank
    line or docstring.
    """
    function: Any = ast.parse(text).body[0]
    body = function.body[1:] if ast.get_docstring(function) else function.body
    yields = [n for n in ast.walk(function) if isinstance(n, ast.Yield | ast.YieldFrom)]
    spans = [(n.lineno - 1, (n.end_lineno or n.lineno) - 1) for n in yields]
    last = max((end for start, end in spans if start <= line <= end), default=line)
    boundaries = [end for start, end in spans if end < line]
    boundaries += [
        i for i, row in enumerate(text.split("\n")[:line]) if not row.strip()
    ]
    return max(body[0].lineno - 2, *boundaries, -1) + 1, last


@dataclass(repr=False)
class Source:
    """Source code that a notebook displays with syntax highlighting."""

    text: str

    def __repr__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        return SOURCE_HTML.format(code=highlight_source(self.text))


def show_source(*functions: Any) -> Source:
    """Return the source of `functions` (or classes), to display as the value of a cell.

    Examples
    --------
    >>> from tutorlib.algorithms.kmeans import lloyd
    >>> show_source(lloyd).text.startswith("def lloyd(")
    True
    """
    try:
        texts = [dedent(inspect.getsource(function)) for function in functions]
    except OSError, TypeError:
        texts = []
    if not texts:
        raise TypeError(
            _(
                "show_source needs a function or class written in Python. Pass its name "
                "without brackets, as in show_source(lloyd)."
            )
        )
    return Source("\n\n".join(texts))
