"""Every attempt of a student, kept in submitted/ID/.attempts/HW/."""

import json
import os
import shutil
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field, replace
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import Any

from ...course.files import write_atomically
from ..archives import File, compute_digest
from ..intake_record import GRADED, TIMESTAMP_FILE

ATTEMPT_ID_LENGTH = 16  # hexadecimal digits
UNKNOWN_FILE_DATES = [datetime.min.isoformat()]  # sorts before those of any download


@dataclass(frozen=True)
class Attempt:
    """One notebook that a student handed in, with the files that accompany it.

    Times are ISO 8601 text. No field depends on the order in which attempts were stored.
    """

    content_digest: str  # of the files, without timestamp.txt
    download_path: list[str]
    system: str = "plain"
    name: str = ""
    members: list[str] = field(default_factory=list)
    time: str = ""  # of submission, as stated: with or without a zone
    sequence_number: int = 0
    is_flagged_late: bool | None = None
    # The modification times of the download's entry, the notebook and the download,
    # from the oldest and the newest download that contained this attempt.
    first_file_dates: list[str] = field(default_factory=list)
    last_file_dates: list[str] = field(default_factory=list)
    download_digests: list[str] = field(default_factory=list)  # of the student's files
    # For an edit in submitted/: the id or content digest of each attempt it replaces.
    superseded: list[str] = field(default_factory=list)
    status: str = GRADED
    source_digest: str = (
        ""  # of the solution that `status` refers to; "" if it is final
    )
    notes: list[str] = field(default_factory=list)
    review_reasons: list[str] = field(default_factory=list)
    unread_files: list[str] = field(default_factory=list)

    @property
    def id(self) -> str:
        identity = self.content_digest, self.time, self.sequence_number, self.superseded
        return compute_digest([], *identity)[:ATTEMPT_ID_LENGTH]

    @property
    def filename(self) -> str:
        return self.download_path[-1]


def compute_content_digest(files: Iterable[File]) -> str:
    """Return the digest of `files` without timestamp.txt, which selection rewrites."""
    return compute_digest(file for file in files if file.parts != (TIMESTAMP_FILE,))


def format_file_dates(*dates: datetime) -> list[str]:
    """Return `dates` as text that sorts chronologically."""
    return [date.isoformat(timespec="microseconds") for date in dates]


def copy_files(files: Iterable[File], output_directory: Path) -> None:
    """Create `output_directory` with `files`; an interruption leaves it absent."""
    partial_directory = output_directory.with_name(f".{output_directory.name}.part")
    shutil.rmtree(partial_directory, ignore_errors=True)
    partial_directory.mkdir(parents=True)
    for file in files:
        destination = partial_directory.joinpath(*file.parts)
        destination.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file.path, destination)
        modification_time = file.path.stat().st_mtime_ns
        os.utime(destination, ns=(modification_time, modification_time))
    partial_directory.rename(output_directory)


class AttemptStore:
    """The attempts behind `submitted_directory`, which holds the selected one."""

    def __init__(self, submitted_directory: Path) -> None:
        self.submitted_directory = submitted_directory
        self.root = submitted_directory.parent / ".attempts" / submitted_directory.name
        self.selection_path = self.root / "selection.json"

    def get_directory(self, attempt: Attempt) -> Path:
        """Return the directory with the files of `attempt`."""
        return self.root / attempt.id

    def list_attempts(self) -> list[Attempt]:
        """Return the stored attempts, sorted by id."""
        paths = sorted(self.root.glob(f"{'?' * ATTEMPT_ID_LENGTH}.json"))
        return [Attempt(**json.loads(path.read_bytes())) for path in paths]

    def write_attempt(self, attempt: Attempt) -> None:
        """Write the metadata of `attempt`."""
        content = json.dumps(asdict(attempt), indent=1).encode()
        write_atomically(self.root / f"{attempt.id}.json", content)

    def add_attempt(self, attempt: Attempt, files: list[File]) -> None:
        """Store `attempt` with its `files`, or merge it with an identical stored one."""
        if not self.get_directory(attempt).is_dir():
            copy_files(files, self.get_directory(attempt))
        stored = next((a for a in self.list_attempts() if a.id == attempt.id), attempt)
        self.write_attempt(merge_attempts(stored, attempt))

    def read_selection(self) -> dict[str, Any]:
        """Return the state that `write_selection` stored, or an empty dictionary."""
        is_stored = self.selection_path.is_file()
        return json.loads(self.selection_path.read_bytes()) if is_stored else {}

    def write_selection(self, selection: dict[str, Any]) -> None:
        """Store `selection`, which describes the content of the submitted directory."""
        content = json.dumps(selection, indent=1, default=str).encode()
        if (
            not self.selection_path.is_file()
            or self.selection_path.read_bytes() != content
        ):
            write_atomically(self.selection_path, content)

    def archive_directory(self, directory: Path) -> None:
        """Move `directory` to submitted/ID/.replaced/, which is never read."""
        archive_root = self.submitted_directory.parent / ".replaced"
        paths = (archive_root / f"{self.root.name}-{number}" for number in count(1))
        archive_root.mkdir(exist_ok=True)
        directory.rename(next(path for path in paths if not path.exists()))


def merge_attempts(first: Attempt, second: Attempt) -> Attempt:
    """Combine `first` and `second`, one attempt in two downloads, commutatively."""
    newer = max(
        first,
        second,
        key=lambda a: (a.last_file_dates[::-1], not a.is_flagged_late, a.download_path),
    )
    known_dates = [
        attempt.first_file_dates
        for attempt in (first, second)
        if attempt.first_file_dates != UNKNOWN_FILE_DATES
    ]
    return replace(
        newer,
        first_file_dates=min(known_dates, default=UNKNOWN_FILE_DATES),
        last_file_dates=max(first.last_file_dates, second.last_file_dates),
        download_digests=sorted({*first.download_digests, *second.download_digests}),
    )
