"""The main loop of the search process."""

import os
import pickle
import sys
from contextlib import suppress
from typing import Any

from ...paths import set_course_root
from ..inputs import PRACTICE_SEED
from ..loader import load_exercise
from .candidates import build_test_cases
from .fixes import CONFIRMATION_SEED
from .hint import encode_hint
from .locator import search_hints

WRITE_FLAGS = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC | os.O_APPEND
DENIED_EVENTS = (
    *("os.remove", "os.rename", "os.mkdir", "os.rmdir", "os.link", "os.symlink"),
    *("os.truncate", "os.chmod", "os.chown", "os.utime", "shutil.", "sqlite3.connect"),
    *("os.system", "os.exec", "os.fork", "os.spawn", "os.posix_spawn", "os.startfile"),
    *("os.kill", "subprocess.", "socket.connect", "socket.bind", "socket.sendto"),
)


def deny_side_effects(event: str, args: tuple[Any, ...]) -> None:
    """An audit hook that stops a candidate from writing, spawning or connecting."""
    if event.startswith(DENIED_EVENTS) or (event == "open" and args[2] & WRITE_FLAGS):
        raise PermissionError(f"{event} is not available while searching for a hint.")


def serve_requests() -> None:
    """Answer each request on stdin that has a deadline with JSON lines, then an empty line."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb", 0)
    null = os.open(os.devnull, os.O_RDWR)
    os.dup2(null, 0)
    os.dup2(null, 1)
    sys.addaudithook(deny_side_effects)
    while requests.peek(1):
        root, exercise_id, snapshot, deadline = pickle.load(requests)
        set_course_root(root)
        with suppress(Exception):  # a hint is optional
            exercise = load_exercise(exercise_id)
            snapshot.build_namespace()
            for seed in PRACTICE_SEED, CONFIRMATION_SEED:
                build_test_cases(exercise, seed)
            if deadline is not None:
                for hint in search_hints(exercise, snapshot, deadline):
                    replies.write(encode_hint(hint).encode() + b"\n")
        if deadline is not None:
            replies.write(b"\n")
