"""Call the student's function on a task's inputs, and report the results as plain data.

This module receives neither the seed nor the expected results.
"""

import inspect
import json
import linecache
import random
from collections.abc import Callable, Mapping
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import asdict
from functools import partial
from traceback import walk_tb
from typing import Any

import numpy as np

from . import isolation
from .call_stack import FunctionSet, StudentCode, call_answer
from .execution_monitor import CheckTimeoutError, ExecutionMonitor
from .exercise import ErrorInfo, Exercise
from .inputs import RNG_MARKER, Call
from .isolation import MAX_TEXT_LENGTH, OutputBuffer, isolate_state, substitute_blocks
from .loader import PACKAGE, list_check_directories, load_exercise
from .serialization import MAX_BYTES, TooLargeError, encode_value

MAX_REPORT_LENGTH = 16_000_000  # characters
GRACE_FRACTION = 1 / 8  # of the time limit, for each input group after a timeout

# The ban does not apply inside these: they display or debug, and compute no answer.
ALWAYS_ALLOWED = (
    isolation.__name__,
    "tutorlib.viz.figures",
    "tutorlib.viz.still",
    "tutorlib.classroom",  # the grader's replacements for display and stdout
    "IPython",
    "ipykernel",
    "pdb",
    "bdb",
)
LIBRARY_PACKAGES = {"tutorlib", "sklearn", "scipy", "numpy", "checks", PACKAGE}

type Function = Callable[..., Any]


def run_task(task: str, function: Function, enforce_bans: bool = True) -> str:
    """Call `function` on the inputs of `task`, from `make_task`; return a JSON report."""
    fields = json.loads(task)
    exercise = load_exercise(fields["exercise"])
    groups = [[Call(*call) for call in group] for group in fields["calls"]]
    blocks = exercise.blocks if fields["blocks"] else {}
    return json.dumps(run_calls(exercise, groups, function, blocks, enforce_bans))


def run_calls(
    exercise: Exercise,
    groups: list[list[Call]],
    function: Function,
    blocks: Mapping[str, Function],
    enforce_bans: bool,
) -> dict[str, Any]:
    """Run each group of calls under one monitor, and return the report's fields."""
    directories = list_check_directories()
    if enforce_bans:
        namespace = get_student_namespace(function)
        banned = FunctionSet([*exercise.banned, "tutorlib.checks"], directories)
    else:
        namespace, banned = getattr(function, "__globals__", {}), FunctionSet([])
    allowed = [*exercise.allowed, *ALWAYS_ALLOWED]
    function = partial(call_answer, function)
    if exercise.call:
        allowed.append(f"{exercise.call.__module__}.{exercise.call.__qualname__}")
        function = partial(exercise.call, function)
    max_bytes = min(MAX_BYTES, MAX_REPORT_LENGTH // (2 * sum(map(len, groups))))
    results = []
    with (
        substitute_blocks(blocks, namespace) as used_blocks,
        isolate_state(),
        ExecutionMonitor(
            StudentCode(namespace, directories), banned, allowed
        ) as monitor,
    ):
        monitor.start_timer(exercise.seconds)
        for group in groups:
            if monitor.expired and not monitor.banned_call:
                monitor.start_timer(exercise.seconds * GRACE_FRACTION)
            results.append([run_call(function, c, monitor, max_bytes) for c in group])
    return {
        "results": results,
        "banned_call": monitor.banned_call,
        "monitor_disabled": monitor.was_disabled,
        "used_blocks": sorted(used_blocks),
    }


def run_call(
    function: Function, call: Call, monitor: ExecutionMonitor, max_bytes: int
) -> dict[str, Any]:
    """Return the outcome of one `call`, its output, and the arguments that it mutated."""
    if monitor.expired:
        return {"outcome": "skipped"}
    args, output = call.decode_arguments(), OutputBuffer()
    before = snapshot_arguments(args, call)
    seed_global_generators(call.seed)
    try:
        with redirect_stdout(output), redirect_stderr(output):
            # A generator runs while it is encoded, so encoding is monitored too.
            result = monitor.run(lambda: encode_value(function(*args), max_bytes))
        fields = {"outcome": "returned", "result": result}
    except TooLargeError:
        fields = {"outcome": "too_large"}
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        fields = {
            "outcome": "timeout" if isinstance(error, CheckTimeoutError) else "raised",
            "error": asdict(describe_error(error, monitor.student_code)),
        }
    after = snapshot_arguments(args, call)
    modified = [index for index in range(len(args)) if before[index] != after[index]]
    return fields | {"modified": modified, "printed": output.text}


def seed_global_generators(seed: int) -> None:
    """Seed `random` and `np.random`, so that an answer that uses them is reproducible."""
    random.seed(seed)
    np.random.seed(seed % 2**32)  # noqa: NPY002


def snapshot_arguments(args: tuple[Any, ...], call: Call) -> list[str]:
    """Serialize each argument except a random generator, which is meant to change."""
    return [
        "" if encoded == RNG_MARKER else snapshot_value(value)
        for value, encoded in zip(args, call.args)
    ]


def snapshot_value(value: Any) -> str:
    try:
        return json.dumps(encode_value(value))
    except Exception:  # the function inserted something that cannot be encoded
        return ""


def describe_error(error: BaseException, student_code: StudentCode) -> ErrorInfo:
    """Describe `error` at the innermost traceback entry in `student_code`."""
    while isinstance(error, CheckTimeoutError) and isinstance(
        error.__context__, CheckTimeoutError
    ):
        error = error.__context__  # the first was in the loop, the rest in its handlers
    try:
        message = str(error)[:MAX_TEXT_LENGTH]
    except Exception:
        message = ""
    type_name = type(error).__name__
    if isinstance(error, SyntaxError) and error.text:
        return ErrorInfo(
            type_name, error.msg, "", error.lineno or 0, error.text.strip()
        )
    entries = [each for each in walk_tb(error.__traceback__) if each[0] in student_code]
    if not entries:
        return ErrorInfo(type_name, message)
    frame, line = entries[-1]
    source = linecache.getline(frame.f_code.co_filename, line or 0).strip()
    function = frame.f_code.co_qualname.partition(".<locals>")[0]
    return ErrorInfo(type_name, message, function, line or 0, source[:MAX_TEXT_LENGTH])


def get_student_namespace(function: Any) -> dict[str, Any]:
    """Return the globals of `function`, or an empty dict if a library defines it."""
    while isinstance(function, partial):
        function = function.func
    namespace = getattr(inspect.unwrap(function), "__globals__", {})
    package = str(namespace.get("__name__")).partition(".")[0]
    return {} if package in LIBRARY_PACKAGES else namespace
