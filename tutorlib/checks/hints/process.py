"""Run the search in a process of its own, which cannot affect the notebook or any file."""

import atexit
import os
import pickle
import subprocess
import sys
from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import Thread
from time import monotonic

lazy import psutil

from ...paths import PACKAGE_DIRECTORY, list_course_roots
from ..exercise import Exercise
from .hint import Hint, decode_hint
from .snapshot import Snapshot

TIME_LIMIT = 1.9  # seconds, after which the process is killed
REPLY_MARGIN = 0.15  # seconds before that at which the search stops by itself
MAX_MEMORY = 2**30  # bytes
POLL_INTERVAL = 0.02  # seconds

_process: SearchProcess | None = None


class SearchProcess:
    """A running `worker` module, which replies to each request with JSON lines."""

    def __init__(self) -> None:
        code = (
            f"import sys; sys.path.append({str(PACKAGE_DIRECTORY.parent)!r}); "
            f"from {__package__}.worker import serve_requests; serve_requests()"
        )
        self.process = subprocess.Popen(
            [sys.executable, "-B", "-P", "-c", code],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"OMP_NUM_THREADS": "1", "MPLBACKEND": "agg"},
        )
        self.replies: SimpleQueue[bytes] = SimpleQueue()
        self.requests: SimpleQueue[bytes] = SimpleQueue()
        for target in self.read_replies, self.write_requests:
            Thread(target=target, daemon=True).start()
        atexit.register(self.kill)

    def read_replies(self) -> None:
        for line in self.process.stdout or ():
            self.replies.put(line.strip())

    def send_request(
        self, exercise: Exercise, snapshot: Snapshot, deadline: float | None
    ) -> None:
        """Queue a search until the monotonic `deadline`; None only loads its imports."""
        root = list_course_roots()[0]
        self.requests.put(pickle.dumps((root, exercise.id, snapshot, deadline)))

    def write_requests(self) -> None:
        assert self.process.stdin
        with suppress(OSError, ValueError), self.process.stdin as pipe:
            while request := self.requests.get():
                pipe.write(request)
                pipe.flush()

    def is_healthy(self) -> bool:
        with suppress(psutil.Error):
            # On Windows, a virtual environment's python.exe starts the real one as a child.
            parent = psutil.Process(self.process.pid)
            processes = [parent, *parent.children()] if os.name == "nt" else [parent]
            memory = sum(each.memory_info().rss for each in processes)
            return self.process.poll() is None and memory < MAX_MEMORY
        return False

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()
        self.requests.put(b"")
        atexit.unregister(self.kill)


def start_search_process() -> SearchProcess:
    """Return the search process, starting it if necessary."""
    global _process
    if _process is None or _process.process.poll() is not None:
        _process = SearchProcess()
    return _process


def prepare_search(exercise: Exercise, snapshot: Snapshot) -> None:
    """Have the search process import what `exercise` and `snapshot` need, in advance."""
    start_search_process().send_request(exercise, snapshot, None)


def request_hint(exercise: Exercise, snapshot: Snapshot) -> Hint:
    """Return the best hint for `snapshot` that is found within `TIME_LIMIT`."""
    deadline, worker, hint = monotonic() + TIME_LIMIT, start_search_process(), Hint()
    worker.send_request(exercise, snapshot, deadline - REPLY_MARGIN)
    is_finished = False
    try:
        while not is_finished and monotonic() < deadline and worker.is_healthy():
            with suppress(Empty):
                reply = worker.replies.get(timeout=POLL_INTERVAL)
                is_finished = not reply
                hint = decode_hint(reply) if reply else hint
    finally:
        if not is_finished:
            worker.kill()
    if not is_finished:
        prepare_search(exercise, snapshot)
    return hint
