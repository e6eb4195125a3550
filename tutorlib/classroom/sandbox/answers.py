"""Inside the student's process: the requests that run their code and the tests."""

import faulthandler
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from gc import get_referents
from time import monotonic
from types import FunctionType, MethodType
from typing import Any

import tutorlib

from ... import checks
from ...checks import run_task
from ...checks.hints.hint import Hint, encode_hint
from ...checks.hints.locator import search_hints
from ...checks.hints.snapshot import take_snapshot
from ...checks.hints.worker import deny_side_effects
from ..parsing import walk_bytecode
from .shell import (
    capture_output,
    evaluate_statement,
    get_shell,
    parse_statements,
    run_captured,
)

# Compiled in its own namespace: a function of tutorlib's would count as a banned call.
PLACEHOLDER_SOURCE = """def answer(*arguments):
    exec(failing_code, {})
    raise NotImplementedError"""

EXIT_DELAY = 0.5  # seconds past its deadline after which a search ends the process

# The last callable bound to each answer's name: `sse = sse(X)` is not a definition.
_definitions: dict[str, Callable[..., Any]] = {}
_dependency_snapshots: dict[str, dict[str, Any]] = {}


def prepare_shell() -> None:
    """Start the shell. Disable the student's own checks, and the cells that await them."""
    get_shell()
    for module in tutorlib, checks:
        module.check = lambda *_args, **_options: 0.0  # type: ignore[attr-defined]
    checks.passed = lambda *_names: False


def run_statement(
    source: str, filename: str, index: int, answer_names: list[str], stub_name: str
) -> bytes:
    """Run statement `index` of `source`, unless it is the stub of a defined `stub_name`."""
    if stub_name in _definitions:
        return b""
    reply = run_captured(partial(evaluate_statement, source, filename, index))
    namespace = get_shell().user_ns
    for name in answer_names:
        if callable(namespace.get(name)):
            _definitions[name] = namespace[name]
    return reply


def run_asserts(source: str) -> bytes:
    """Run the test code `source` in the notebook's namespace, until its first error."""

    def run_statements() -> Any:
        indices = range(len(parse_statements(source, "<test>")))
        return [evaluate_statement(source, "<test>", index) for index in indices][-1]

    return run_captured(run_statements)


def run_check(task: str, expression: str, failing_code: str) -> bytes:
    """Run `task` on the function `expression`, and return the report.

    If `expression` is undefined, each call raises the error of `failing_code`, or else
    NotImplementedError.
    """
    capture_output()
    namespace = get_shell().user_ns
    shadowed = {
        name: namespace[name]
        for name in _definitions
        if name in namespace and not callable(namespace[name])
    }
    namespace.update({name: _definitions[name] for name in shadowed})
    try:
        function = eval(expression, namespace)
    except Exception:
        placeholder_namespace: dict[str, Any] = {"failing_code": failing_code}
        exec(PLACEHOLDER_SOURCE, placeholder_namespace)
        function = placeholder_namespace["answer"]
    try:
        return run_task(task, function).encode()
    finally:
        namespace.update(shadowed)


def search_hint(exercise_id: str, name: str, seconds: float) -> bytes:
    """Return the best hint found in `seconds` for the function `name`, as JSON.

    From then on, this process cannot write a file.
    """
    deadline, hint = monotonic() + seconds, Hint()
    sys.addaudithook(deny_side_effects)
    with suppress(Exception):  # a hint is optional
        # This timer needs no GIL, so it also stops a candidate that is inside a C call.
        faulthandler.dump_traceback_later(seconds + EXIT_DELAY, file=2, exit=True)
        exercise = checks.load_exercise(exercise_id)
        if snapshot := take_snapshot(get_definition(name), exercise.blocks):
            for hint in search_hints(exercise, snapshot, deadline):
                if any(not fix.is_provisional for fix in hint.fixes):
                    break  # the time for alternatives is better spent on other answers
    faulthandler.cancel_dump_traceback_later()
    return encode_hint(hint).encode()


def snapshot_dependencies(key: str, names: list[str]) -> bytes:
    """Record, under `key`, the objects that the globals `names` refer to, transitively."""
    snapshot: dict[str, Any] = {}
    pending = list(names)
    while pending:
        if (name := pending.pop()) not in snapshot:
            snapshot[name] = get_definition(name)
            pending += list_referenced_names(snapshot[name])
    _dependency_snapshots[key] = snapshot
    return b""


def has_changed_dependencies(key: str) -> bytes:
    """Return b"1" if a global in the snapshot `key` has been rebound since."""
    snapshot = _dependency_snapshots[key].items()
    return b"1" * any(get_definition(name) is not value for name, value in snapshot)


def get_definition(name: str) -> Any:
    value = get_shell().user_ns.get(name)
    return value if callable(value) else _definitions.get(name, value)


def list_referenced_names(root: Any) -> list[str]:
    """Return the names in the notebook's code that a call of `root` can reach directly."""
    names: list[str] = []
    visited, pending = {}, [root]
    while pending:
        if id(value := pending.pop()) in visited:
            continue
        visited[id(value)] = value
        if isinstance(value, FunctionType):
            if value.__globals__ is get_shell().user_ns:
                names += [n for c in walk_bytecode(value.__code__) for n in c.co_names]
            # A decorator's wrapper holds the student's function in its closure.
            pending += [
                c for cell in value.__closure__ or () for c in get_referents(cell)
            ]
        elif isinstance(value, partial | MethodType | staticmethod | classmethod):
            pending += get_referents(value)
        elif isinstance(value, type) and value.__module__ == "__main__":
            pending += [*vars(value).values(), *value.__bases__]
        elif callable(value):
            pending += [type(value), getattr(value, "__wrapped__", None)]
    return names
