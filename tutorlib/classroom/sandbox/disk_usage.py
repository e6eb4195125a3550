"""Measure the disk space that a confined process occupies. Linux only."""

import os
from contextlib import suppress
from math import inf
from pathlib import Path

MAX_ENTRIES = 20_000  # files and directories


def measure_directory(directory: Path) -> float:
    """Return the bytes under `directory`; infinity if unreadable or past `MAX_ENTRIES`."""
    size, entry_count, pending = 0, 0, [str(directory)]
    while pending:
        try:
            with os.scandir(pending.pop()) as entries:
                for entry in entries:
                    if (entry_count := entry_count + 1) > MAX_ENTRIES:
                        return inf
                    with suppress(FileNotFoundError):
                        size += entry.stat(follow_symlinks=False).st_size
                    if entry.is_dir(follow_symlinks=False):
                        pending.append(entry.path)
        except FileNotFoundError, NotADirectoryError:
            pass  # the process has removed it since it was listed
        except OSError:
            return inf
    return size


def measure_unlinked_files(pid: int) -> int:
    """Return the bytes in the files that process `pid` has deleted but keeps open."""
    size = 0
    with suppress(OSError), os.scandir(f"/proc/{pid}/fd") as descriptors:
        for descriptor in descriptors:
            with suppress(OSError):
                status = descriptor.stat()
                size += 0 if status.st_nlink else status.st_size
    return size
