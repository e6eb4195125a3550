"""The entry points of a student's process, and of the server that forks such processes.

Both start as new interpreters, so neither ever holds the seed, the solutions or another
student's work. Requests are pickled; replies are bytes, and are never unpickled.
"""

import gc
import os
import pickle
import random
import signal
import socket
import sys
import tempfile
import threading
import time
import warnings
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import IO

import numpy as np
import psutil

from .answers import prepare_shell
from .confinement import confine_process
from .course_checks import CourseChecks

READY = b"ready"
MAX_MESSAGE_BYTES = 2**16  # of a request to fork
# What homework usually imports, loaded once for the whole class.
PRELOADED_MODULES = """
    scipy.spatial.distance matplotlib.pyplot matplotlib.backends.backend_agg pandas
    scipy.cluster.hierarchy sklearn.datasets tutorlib.estimators.kmeans tutorlib.viz.render
    landlock pyseccomp
""".split()  # noqa: SIM905


def send_reply(replies: IO[bytes], message: bytes) -> None:
    replies.write(len(message).to_bytes(8, "big") + message)
    replies.flush()


def serve_requests(requests: IO[bytes], replies: IO[bytes]) -> None:
    """Send the process id, then the result of each call in `requests`, to `replies`."""
    send_reply(replies, str(os.getpid()).encode())
    with suppress(EOFError):
        while True:
            function, arguments = pickle.load(requests)
            send_reply(replies, function(*arguments))


def initialize_process(
    directory: Path, is_confined: bool, max_memory: int, checks: CourseChecks
) -> bytes:
    """Load `checks`, enter `directory` and, if `is_confined`, apply the sandbox."""
    checks.load()
    os.chdir(directory)
    prepare_shell()
    # Last on the path: a student's helper.py is found, and their numpy.py is not.
    sys.path.append(str(directory))
    sys.dont_write_bytecode = True
    random.seed(0)
    np.random.seed(0)  # noqa: NPY002
    warnings.simplefilter("ignore")
    if is_confined:
        os.environ["HOME"] = os.environ["TMPDIR"] = tempfile.tempdir = str(directory)
        confine_process(directory, max_memory, checks)
    return READY


def detach_standard_streams() -> None:
    """Redirect the file descriptors 0, 1 and 2 to the null device."""
    null = os.open(os.devnull, os.O_RDWR)
    for descriptor in range(3):
        os.dup2(null, descriptor)
    os.close(null)


def run_standalone() -> None:
    """Run one student's process, without `fork`, on the standard streams."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    detach_standard_streams()
    parent = psutil.Process().parent()
    threading.Thread(target=exit_with_parent, args=[parent], daemon=True).start()
    serve_requests(requests, replies)


def exit_with_parent(parent: psutil.Process) -> None:
    with suppress(psutil.Error):
        while parent.is_running() and parent.status() != psutil.STATUS_ZOMBIE:
            time.sleep(1)
    os._exit(1)


def run_fork_server() -> None:
    """Fork a student's process for each pair of pipes that arrives on standard input."""
    control = socket.socket(fileno=os.dup(0))
    detach_standard_streams()
    gc.disable()
    for module in PRELOADED_MODULES:
        with suppress(Exception):  # a student's process that needs it reports the error
            import_module(module)
    prepare_shell()
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # the kernel reaps the children
    while (request := socket.recv_fds(control, MAX_MESSAGE_BYTES, 2))[1]:
        message, pipes = request[:2]
        with suppress(Exception):  # likewise
            pickle.loads(message).load()
        gc.freeze()  # or a child's first collection would copy every page
        if os.fork() == 0:
            try:
                gc.enable()
                control.close()
                serve_requests(os.fdopen(pipes[0], "rb"), os.fdopen(pipes[1], "wb"))
            finally:
                os._exit(0)
        for pipe in pipes:
            os.close(pipe)
    for child in psutil.Process().children():  # the grader has exited
        with suppress(psutil.Error):
            child.kill()
    os._exit(0)
