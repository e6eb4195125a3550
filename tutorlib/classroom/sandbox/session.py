"""A student's process that is restarted, with its state replayed, whenever it stops."""

import shutil
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from .course_checks import CourseChecks
from .process import Limits, ProcessStoppedError, StudentProcess

type Request = tuple[Callable[..., bytes], tuple[Any, ...]]
# An existing directory, or the files to copy into a scratch directory, by relative path.
type Workspace = Path | Mapping[str, Path]


class Session:
    """A sequence of requests to a process in `workspace`, with `limits` and `checks`."""

    def __init__(
        self, workspace: Workspace, limits: Limits, checks: CourseChecks
    ) -> None:
        self.workspace, self.limits, self.checks = workspace, limits, checks
        self.process: StudentProcess | None = None
        self.history: list[Request] = []
        self.timed_out = False
        self._resources = ExitStack()

    def execute(self, function: Callable[..., bytes], *arguments: Any) -> bytes:
        """Like `call`, but the request is replayed after a restart."""
        reply = self.call(function, *arguments)
        self.history.append((function, arguments))
        return reply

    def call(
        self, function: Callable[..., bytes], *arguments: Any, timeout: float = 0
    ) -> bytes:
        """Return `function(*arguments)`. After ProcessStoppedError, the next call works."""
        while self.process is None:
            self.start_process()
        try:
            return self.process.call(function, arguments, timeout)
        except ProcessStoppedError as error:
            self.handle_stop(error)
            raise

    def start_process(self) -> None:
        """Start a process and replay the history, dropping a request that now stops it."""
        self.process = StudentProcess(self.create_directory(), self.limits, self.checks)
        self._resources.callback(self.process.kill)
        for index, request in enumerate(self.history):
            try:
                self.process.call(*request)
            except ProcessStoppedError as error:
                del self.history[index]
                return self.handle_stop(error)

    def create_directory(self) -> Path:
        if isinstance(self.workspace, Path):
            return self.workspace
        scratch = TemporaryDirectory(prefix="tutorlib-", ignore_cleanup_errors=True)
        directory = Path(self._resources.enter_context(scratch))
        for name, path in self.workspace.items():
            (directory / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, directory / name)
        return directory

    def handle_stop(self, error: ProcessStoppedError) -> None:
        self.timed_out |= error.reason == "timeout"
        self.close()

    def close(self) -> None:
        """Kill the process, and delete its scratch directory."""
        self.process = None
        self._resources.close()
