"""Inside the student's process: run a notebook's code without a kernel."""

import ast
import builtins
import inspect
import io
import json
import linecache
import pdb
import sys
import traceback
from base64 import b64encode
from collections.abc import Callable
from functools import cache
from typing import Any

from IPython.core.async_helpers import get_asyncio_loop
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from .replies import MAX_PICTURES, MAX_TEXT_LENGTH

# These install packages, wait for input, repeat code for seconds, or delete the answers.
DISABLED_MAGICS = "pip conda mamba uv matplotlib timeit debug pdb reset reset_selective"


class OutputCapture(io.TextIOBase):
    """The first `MAX_TEXT_LENGTH` characters and `MAX_PICTURES` pictures of the output."""

    encoding = "utf-8"

    def __init__(self) -> None:
        self.text = ""
        self.pictures: list[str] = []

    def write(self, text: str) -> int:
        if len(self.text) < MAX_TEXT_LENGTH:
            self.text += text[: MAX_TEXT_LENGTH - len(self.text)]
        return len(text)

    def publish(self, data: dict[str, Any], *_args: Any, **_options: Any) -> None:
        if picture := data.get("image/png"):
            text = picture if isinstance(picture, str) else b64encode(picture).decode()
            self.pictures = [*self.pictures, text][:MAX_PICTURES]
        elif "text/plain" in data:
            self.write(f"{data['text/plain']}\n")


def do_nothing(*_args: Any, **_options: Any) -> None:
    return None


@cache
def get_shell() -> InteractiveShell:
    """Return an IPython shell in which magics work and nothing waits for input."""
    shell = InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}))
    shell.display_formatter.active_types = ["text/plain", "image/png"]  # type: ignore[union-attr]
    shell.system = shell.enable_gui = shell.ask_exit = do_nothing  # type: ignore[method-assign,attr-defined]
    for name in DISABLED_MAGICS.split():
        shell.register_magic_function(do_nothing, "line", name)
    shell.register_magic_function(run_cell_once, "cell", "timeit")
    builtins.input = lambda prompt="": ""
    sys.breakpointhook = pdb.Pdb.set_trace = pdb.post_mortem = do_nothing  # type: ignore[method-assign]
    return shell


def run_cell_once(_line: str, cell: str) -> None:
    get_shell().ex(get_shell().transform_cell(cell))


@cache
def parse_statements(source: str, filename: str) -> list[ast.stmt]:
    """Return the statements of `source`, and register it for tracebacks as `filename`."""
    linecache.cache[filename] = (len(source), None, source.splitlines(True), filename)
    return ast.parse(source, filename).body


def evaluate_statement(source: str, filename: str, index: int) -> Any:
    """Run statement `index` of `source`; return its value if it is a final expression."""
    statements, shell = parse_statements(source, filename), get_shell()
    node = statements[index]
    with shell.compile.extra_flags(ast.PyCF_ALLOW_TOP_LEVEL_AWAIT):
        if node is statements[-1] and isinstance(node, ast.Expr):
            code = shell.compile(ast.Expression(node.value), filename, "eval")
        else:
            code = shell.compile(ast.Module([node], []), filename, "exec")
    value = eval(code, shell.user_ns)
    if code.co_flags & inspect.CO_COROUTINE:
        return get_asyncio_loop().run_until_complete(value)
    return value


def run_captured(action: Callable[[], Any]) -> bytes:
    """Call `action`, and return its output, its value and its error as a JSON reply."""
    output, value_text, error_text = capture_output(), "", ""
    try:
        if (value := action()) is not None:
            value_text = format_value(value, output)
    except BaseException as error:  # SystemExit too
        error_text = format_error(error)
    reply = {"text": output.text, "value": value_text, "error": error_text}
    return json.dumps(reply | {"pictures": output.pictures}).encode()


def capture_output() -> OutputCapture:
    """Redirect stdout, stderr and `display` to a new capture, and return it."""
    output = OutputCapture()
    sys.stdout = sys.stderr = output
    get_shell().display_pub.publish = output.publish
    return output


def format_value(value: Any, output: OutputCapture) -> str:
    """Return `value` as Jupyter shows it; a picture goes to `output` instead."""
    if type(value).__module__ == "numpy" and getattr(value, "ndim", None) == 0:
        value = value.item()  # "np.int64(1)" does not parse as a score
    data = get_shell().display_formatter.format(value)[0]  # type: ignore[union-attr]
    if "image/png" in data:
        output.publish(data)
        return ""
    return str(data.get("text/plain", ""))[:MAX_TEXT_LENGTH]


def format_error(error: BaseException) -> str:
    """Return `error` after the student's innermost line, and never a line of a test."""
    frames = traceback.extract_tb(error.__traceback__)
    lines = [
        f"{frame.line}\n" for frame in frames if frame.filename.startswith("<cell")
    ]
    # Not the traceback module's: its suggestions list directories that the sandbox denies.
    try:
        message = str(error)
    except Exception:
        message = ""
    summary = ": ".join(filter(None, [type(error).__name__, message]))
    return "".join([*lines[-1:], summary])[:MAX_TEXT_LENGTH].strip()


def flush_figures() -> bytes:
    """Return a reply with the open figures, which Jupyter shows at the end of a cell."""

    def publish_figures() -> None:
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            for number in pyplot.get_fignums()[:MAX_PICTURES]:
                picture = io.BytesIO()
                pyplot.figure(number).savefig(picture, format="png", dpi=72)
                get_shell().display_pub.publish({"image/png": picture.getvalue()})
            pyplot.close("all")

    return run_captured(publish_figures)
