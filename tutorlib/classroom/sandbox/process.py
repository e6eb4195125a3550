"""The grader's handle on a student's process: send requests, and enforce the limits."""

import pickle
import subprocess
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from threading import Thread
from time import monotonic
from typing import Any, Literal

import psutil

from ...errors import UserError
from .course_checks import CourseChecks
from .disk_usage import measure_directory, measure_unlinked_files
from .launcher import request_fork, start_interpreter
lazy from .main import READY, initialize_process

MAX_REPLY_BYTES = 64 * 2**20
START_TIMEOUT = 300  # seconds; a first start may have to build matplotlib's font cache
WALL_TIME_FACTOR = 10  # of the CPU time limit, for a process that waits for a core
POLL_INTERVAL = 0.05  # seconds

type StopReason = Literal["timeout", "memory", "disk", "crash"]


@dataclass(frozen=True)
class Limits:
    """The resources of one student's process."""

    confined: bool = True
    seconds: float = 20  # of CPU time, for one statement or one check
    memory: int = 2 * 2**30  # bytes
    disk: int = 500 * 2**20  # bytes added to the scratch directory, if confined


class ProcessStoppedError(Exception):
    """The student's process has exited or exceeded a limit, as `reason` says."""

    def __init__(self, reason: StopReason) -> None:
        self.reason = reason


class StudentProcess:
    """A process that runs in `directory` under `limits`, with `checks` loaded."""

    def __init__(self, directory: Path, limits: Limits, checks: CourseChecks) -> None:
        self.directory, self.limits = directory, limits
        self.child = None
        if limits.confined:
            self.max_disk_usage = measure_directory(directory) + limits.disk
            self.requests, self.replies = request_fork(checks)
        else:
            pipes = dict.fromkeys(("stdin", "stdout"), subprocess.PIPE)
            self.child = start_interpreter("run_standalone", False, **pipes)
            assert self.child.stdin and self.child.stdout
            self.requests, self.replies = self.child.stdin, self.child.stdout
        arguments = directory, limits.confined, limits.memory, checks
        try:
            # The id is trustworthy: no student's code has run yet.
            self.process = psutil.Process(int(self.send(None).result(START_TIMEOUT)))
            reply = self.send((initialize_process, arguments)).result(START_TIMEOUT)
            if reply != READY:
                raise ProcessStoppedError("crash")
        except ProcessStoppedError, TimeoutError:
            self.kill()
            raise UserError(
                "Python could not be started for the notebook's code. Check that the "
                "computer has free memory, and that `import tutorlib.checks` works."
            ) from None
        self.initial_virtual_memory = self.process.memory_info().vms

    def call(
        self, function: Callable[..., bytes], arguments: Any, timeout: float = 0
    ) -> bytes:
        """Return the untrusted result of `function(*arguments)` in the student's process.

        Raises ProcessStoppedError after `timeout` or `limits.seconds`, whichever is
        longer, of CPU time or of blocked time.
        """
        timeout = max(timeout, self.limits.seconds)
        try:
            start_time, blocked_time = monotonic(), 0.0
            start_cpu_time = cpu_time = self.get_cpu_time()
            reply = self.send((function, arguments))
            while not wait([reply], timeout=POLL_INTERVAL).done:
                self.check_usage()
                previous_cpu_time, cpu_time = cpu_time, self.get_cpu_time()
                if self.is_blocked(cpu_time - previous_cpu_time):
                    blocked_time += POLL_INTERVAL
                wall_time = (monotonic() - start_time) / WALL_TIME_FACTOR
                if max(cpu_time - start_cpu_time, blocked_time, wall_time) > timeout:
                    raise ProcessStoppedError("timeout")
            self.check_usage()  # what is retained would count against the next request
            return reply.result()
        except psutil.Error:
            raise ProcessStoppedError("crash") from None

    def send(self, request: Any) -> Future[bytes]:
        """Exchange `request` in a thread, since the process may never read or reply."""
        reply: Future[bytes] = Future()
        message = pickle.dumps(request) if request else b""

        def exchange_messages() -> None:
            with suppress(OSError, ValueError):
                self.requests.write(message)
                self.requests.flush()
                header = self.replies.read(8)
                size = int.from_bytes(header, "big")
                is_valid = len(header) == 8 and size <= MAX_REPLY_BYTES
                if is_valid and len(body := self.replies.read(size)) == size:
                    return reply.set_result(body)
            reply.set_exception(ProcessStoppedError("crash"))

        Thread(target=exchange_messages, daemon=True).start()
        return reply

    def get_cpu_time(self) -> float:
        return float(sum(self.process.cpu_times()[:2]))

    def is_blocked(self, recent_cpu_time: float) -> bool:
        """Whether the process waits for an event, and not for a core."""
        if psutil.LINUX:
            return bool(self.process.status() == psutil.STATUS_SLEEPING)
        return not recent_cpu_time  # elsewhere, a sleeping process is "running"

    def check_usage(self) -> None:
        """Raise ProcessStoppedError if the process exceeds its memory or disk limit."""
        memory = self.process.memory_info()
        if memory.rss > self.limits.memory:
            raise ProcessStoppedError("memory")
        if self.limits.confined:
            if memory.vms - self.initial_virtual_memory > self.limits.memory:
                raise ProcessStoppedError("memory")
            unlinked_size = measure_unlinked_files(self.process.pid)
            if measure_directory(self.directory) + unlinked_size > self.max_disk_usage:
                raise ProcessStoppedError("disk")

    def kill(self) -> None:
        """Kill the process and its descendants, which only an unconfined one can have."""
        processes = [self.process] if hasattr(self, "process") else []
        with suppress(psutil.Error):
            if processes and not self.limits.confined:
                processes += self.process.children(recursive=True)
        for process in processes:
            with suppress(psutil.Error):
                process.kill()
        if self.child:
            self.child.kill()
            self.child.wait()
        # Closing waits for the reading thread, which an orphaned process could block.
        Thread(target=self.close_pipes, daemon=True).start()

    def close_pipes(self) -> None:
        for pipe in self.requests, self.replies:
            with suppress(OSError):
                pipe.close()
