"""Limit CPU time and memory, and detect banned calls, with `sys.monitoring`.

It needs no signals, so it works on every system. It runs in the student's process,
and is not a security boundary.
"""

import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from sys import monitoring
from time import monotonic, thread_time
from types import CodeType, FrameType
from typing import Any, Self

lazy import psutil

from .call_stack import (
    FunctionSet,
    StudentCode,
    get_public_name,
    is_answer_boundary,
    is_import,
    walk_stack,
)

POLL_INTERVAL = 0.05  # seconds
WALL_TIME_FACTOR = 30  # a function that sleeps uses no CPU time, but must also end
MAX_MEMORY_GROWTH = 2**29  # bytes
CALL_EVENTS = monitoring.events.PY_START
LOOP_EVENTS = monitoring.events.LINE | monitoring.events.JUMP


class CheckTimeoutError(BaseException):
    """The time limit was reached. `except Exception` does not catch it."""


class MemoryLimitError(BaseException):
    """The process grew by more than `MAX_MEMORY_GROWTH` during the check."""


class ExecutionMonitor:
    """A context manager in which `run` monitors calls on the current thread.

    The limit is on CPU time, which does not depend on the machine's load. A call into
    `banned` is recorded unless it was made inside a function in `allowed`.
    """

    def __init__(
        self, student_code: StudentCode, banned: FunctionSet, allowed: Sequence[str]
    ) -> None:
        self.student_code, self.banned = student_code, banned
        self.allowed = FunctionSet(allowed)
        self.banned_call = ""  # the dotted name of the first one
        self.expired = False
        self.was_disabled = False
        self._is_memory_exceeded = False
        self._base_frame: FrameType | None = None  # the frame of `run`, while it runs
        self._thread_id = threading.get_ident()
        self._finished = threading.Event()

    def __enter__(self) -> Self:
        # Ids 0 to 2 are conventionally a debugger's, a coverage tool's and a profiler's.
        self._tool = next(i for i in (3, 4, 5) if monitoring.get_tool(i) is None)
        monitoring.use_tool_id(self._tool, "tutorlib")
        monitoring.register_callback(self._tool, CALL_EVENTS, self._on_call)
        for event in monitoring.events.LINE, monitoring.events.JUMP:
            monitoring.register_callback(self._tool, event, self._on_line)
        monitoring.restart_events()  # another check may have had other bans
        monitoring.set_events(self._tool, CALL_EVENTS)
        self._timer = threading.Thread(target=self._poll_deadline, daemon=True)
        self._timer.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._finished.set()
        self._timer.join()
        monitoring.free_tool_id(self._tool)

    def start_timer(self, seconds: float) -> None:
        """Allow the following calls `seconds` of CPU time in total."""
        self.expired = self._is_memory_exceeded = False
        self._cpu_deadline = thread_time() + seconds
        self._wall_deadline = monotonic() + seconds * WALL_TIME_FACTOR
        self._next_check_time = monotonic() + seconds
        self._set_events(CALL_EVENTS)

    def run(self, action: Callable[[], Any]) -> Any:
        """Return `action()`, or raise `CheckTimeoutError` at the deadline."""
        self._base_frame = sys._getframe()
        try:
            return action()
        finally:
            self._base_frame, self._probe_seen = None, False
            send_probe()
            self.was_disabled |= not self._probe_seen

    def _set_events(self, events: int) -> None:
        with suppress(ValueError):  # the tool id was freed, which the probe detects
            self.was_disabled |= not monitoring.get_events(self._tool) & CALL_EVENTS
            monitoring.set_events(self._tool, events)

    def _get_stack(self, frame: FrameType | None) -> list[FrameType]:
        """Return the frames from `frame` up to `run`, or none outside `run`."""
        frames, base = list(walk_stack(frame)), self._base_frame
        return frames[: frames.index(base)] if base and base in frames else []

    def _poll_deadline(self) -> None:
        # Line events are slow, so they are enabled only once the deadline can be due.
        lowest_memory = float("inf")
        while not self._finished.wait(POLL_INTERVAL):
            memory = measure_memory()
            lowest_memory = min(lowest_memory, memory)
            if memory > lowest_memory + MAX_MEMORY_GROWTH:
                self.expired = self._is_memory_exceeded = True
            stack = self._get_stack(sys._current_frames().get(self._thread_id))
            if any(map(is_import, stack)):
                self._cpu_deadline += POLL_INTERVAL  # imports are not counted
            elif stack and (self.expired or monotonic() >= self._next_check_time):
                self._set_events(CALL_EVENTS | LOOP_EVENTS)

    def _on_line(self, code: CodeType, *position: int) -> Any:
        if threading.get_ident() != self._thread_id or not self._base_frame:
            return None
        if sys._getframe(1) not in self.student_code:
            return monitoring.DISABLE
        remaining = min(
            self._cpu_deadline - thread_time(), self._wall_deadline - monotonic()
        )
        if self._is_memory_exceeded:
            raise MemoryLimitError(f"over {MAX_MEMORY_GROWTH // 2**20} MB")
        if self.expired or remaining <= 0:
            # The events stay enabled, so the body of a bare `except:` raises again.
            self.expired = True
            raise CheckTimeoutError
        self._next_check_time = monotonic() + remaining
        return self._set_events(CALL_EVENTS)

    def _on_call(self, code: CodeType, offset: int) -> Any:
        if code is send_probe.__code__:
            self._probe_seen = True
            return None
        frame = sys._getframe(1)
        if frame not in self.banned or frame in self.allowed:
            return monitoring.DISABLE
        caller = frame.f_back
        if not self.banned_call and caller and self._is_inside_ban(caller):
            return None  # the outer call has been judged already
        # A decorator's wrapper starts first, but the wrapped function has the better name.
        is_unnamed = not self.banned_call or "locals" in self.banned_call
        if is_unnamed and self._is_called_by_student(frame):
            self.banned_call, self.expired = get_public_name(frame), True
        return None

    def _is_inside_ban(self, frame: FrameType) -> bool:
        """Whether `frame` is a banned function's own, and runs no code of the student's."""
        return frame in self.banned and not (
            frame in self.student_code or is_answer_boundary(frame)
        )

    def _is_called_by_student(self, frame: FrameType) -> bool:
        """Whether student code led to `frame`, with no allowed function or import between."""
        # Blocks and the serializer make thousands of calls, so the walk ends early.
        for caller in walk_stack(frame):
            if caller is self._base_frame or caller in self.allowed:
                return False
            if caller in self.student_code or is_answer_boundary(caller):
                stack = self._get_stack(frame)
                return caller in stack[1:] and not any(map(is_import, stack))
        return False


def measure_memory() -> int:
    """Return this process's resident bytes, or 0 where a sandbox hides them."""
    with suppress(OSError, psutil.Error):
        return int(psutil.Process().memory_info().rss)
    return 0


def send_probe() -> None:
    """Do nothing. A working monitor receives the event for this call."""
