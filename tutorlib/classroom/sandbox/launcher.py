"""Start students' processes: forked from a preloaded server, or as new interpreters."""

import os
import pickle
import socket
import subprocess
import sys
from typing import IO, Any

from ...paths import PACKAGE_DIRECTORY
lazy from .course_checks import CourseChecks

INHERITED_VARIABLES = (
    "PATH",
    "HOME",
    "LANG",
    "LC_ALL",
    "LD_LIBRARY_PATH",
    "MPLCONFIGDIR",
)
THREAD_VARIABLES = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")

_fork_server: socket.socket | None = None


def start_interpreter(
    entry_point: str, is_confined: bool, **streams: Any
) -> subprocess.Popen[bytes]:
    """Run `entry_point` of the module `main` in a new interpreter with `streams`.

    If `is_confined`, it inherits only `INHERITED_VARIABLES` from the environment.
    """
    names = os.environ.keys() & INHERITED_VARIABLES if is_confined else os.environ
    environment = {
        **{name: os.environ[name] for name in names},
        **dict.fromkeys(THREAD_VARIABLES, "1"),
        "JOBLIB_MULTIPROCESSING": "0",  # so that scikit-learn's n_jobs needs no process
        "MALLOC_ARENA_MAX": "2",
        "MPLBACKEND": "agg",
        "NBGRADER_EXECUTION": "autograde",
        "PYTHONHASHSEED": "0",
    }
    # Import this copy of tutorlib, even if another is installed, and none of its siblings.
    code = (
        "import sys; sys.path.insert(0, sys.argv.pop()); import tutorlib; del sys.path[0]; "
        f"from {__package__}.main import {entry_point}; {entry_point}()"
    )
    command = [sys.executable, "-P", "-c", code, str(PACKAGE_DIRECTORY.parent)]
    # In a new session, Ctrl+C reaches only the grader and is not recorded as a crash.
    return subprocess.Popen(command, env=environment, start_new_session=True, **streams)


def get_fork_server() -> socket.socket:
    """Return the socket of the fork server, which runs until every copy is closed."""
    global _fork_server
    if _fork_server is None:
        _fork_server, server_end = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with server_end:
            server = start_interpreter(
                "run_fork_server", True, stdin=server_end, stdout=subprocess.DEVNULL
            )
        server.returncode = 0  # no ResourceWarning: it outlives this handle by design
    return _fork_server


def set_fork_server(connection: socket.socket | None) -> None:
    """Use `connection`, another process's socket, instead of starting a fork server."""
    global _fork_server
    _fork_server = connection


def request_fork(checks: CourseChecks) -> tuple[IO[bytes], IO[bytes]]:
    """Fork a process that has `checks` loaded; return its request and reply pipes."""
    child_input, requests = os.pipe()
    replies, child_output = os.pipe()
    message = pickle.dumps(checks)
    socket.send_fds(get_fork_server(), [message], [child_input, child_output])
    os.close(child_input)
    os.close(child_output)
    return os.fdopen(requests, "wb"), os.fdopen(replies, "rb")
