"""List the files of a directory or a zip, within size limits.

A zip's members are extracted under generated names, never under their own.
"""

import json
import shutil
import stat
import unicodedata
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from hashlib import sha256
from itertools import islice
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import Any
from zipfile import BadZipFile, ZipFile, ZipInfo

from ..datasets.decoding import detect_encoding
from ..errors import UserError

MAX_FILES = 100_000
MAX_BYTES = 8 * 2**30  # of a whole download, extracted
MAX_STUDENT_FILES = 5_000
MAX_STUDENT_BYTES = 500 * 2**20  # of one student's archives, extracted
MAX_NESTING = 3  # zips within zips, below the download itself

IGNORED_NAMES = {"__MACOSX", "__pycache__", "venv", "Thumbs.db", "desktop.ini"}
UTF8_NAME_FLAG = 0x800


@dataclass(frozen=True)
class File:
    parts: tuple[str, ...]  # its path in the download
    path: Path  # its location on disk
    modified: datetime  # local time

    @property
    def name(self) -> str:
        return self.parts[-1]

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.name).suffix.lower()


@dataclass
class ZipExtractor:
    """Extracts zips into `output_directory`; the limits apply to their sum."""

    output_directory: Path
    max_files: int = MAX_STUDENT_FILES
    max_bytes: int = MAX_STUDENT_BYTES
    file_count: int = 0
    byte_count: int = 0

    def extract_archive(self, file: File) -> list[File]:
        """Extract the regular files of the zip `file`; raise `UserError` if refused."""
        try:
            with ZipFile(file.path) as archive:
                members = archive.infolist()
                self.check_limits(file, members)
                paths = [
                    split_member_name(file, name) for name in decode_names(members)
                ]
                return [
                    self.extract_member(archive, member, parts)
                    for member, parts in zip(members, paths)
                    if is_regular_file(member) and parts and not is_ignored(parts)
                ]
        except (BadZipFile, RuntimeError, EOFError, zlib.error, OSError) as cause:
            raise UserError(
                f"{file.name} cannot be extracted: it is damaged, has a password or "
                f"is not a zip ({type(cause).__name__})."
            ) from None

    def check_limits(self, file: File, members: list[ZipInfo]) -> None:
        """Add the `members` of the zip `file` to the totals, and enforce the limits."""
        # zipfile stops reading a member at its declared size, so the sizes are reliable.
        self.file_count += len(members)
        self.byte_count += sum(member.file_size for member in members)
        if self.file_count > self.max_files or self.byte_count > self.max_bytes:
            raise UserError(
                f"{file.name} is refused: extracted, it is over the limit of "
                f"{self.max_files:,} files or {self.max_bytes // 2**20:,} MB."
            )

    def extract_member(
        self, archive: ZipFile, member: ZipInfo, parts: tuple[str, ...]
    ) -> File:
        """Extract `member` of `archive`, whose decoded path is `parts`."""
        path = self.output_directory / f"{self.file_count}-{member.header_offset}"
        with archive.open(member) as source, path.open("wb") as destination:
            shutil.copyfileobj(source, destination)
        try:
            modified = datetime(*member.date_time)
        except ValueError:  # some programs write zeros
            modified = datetime.min
        return File(parts, path, modified)

    def expand_archives(self, files: list[File], depth: int = 0) -> Iterator[File]:
        """Yield `files`, with each zip replaced by its members; `depth` is the nesting."""
        for file in files:
            if file.suffix != ".zip":
                yield file
            elif depth == MAX_NESTING:
                raise UserError(
                    f"{file.name} is refused: zips may be nested {MAX_NESTING} deep."
                )
            else:
                for member in self.expand_archives(
                    self.extract_archive(file), depth + 1
                ):
                    yield replace(member, parts=file.parts + member.parts)


def decode_names(members: list[ZipInfo]) -> list[str]:
    """Return the names of `members`, which use a legacy encoding unless flagged UTF-8."""
    raw_names = {
        member: member.filename.encode("cp437")
        for member in members
        if not member.flag_bits & UTF8_NAME_FLAG and not member.filename.isascii()
    }
    encoding = detect_encoding(b"\n".join(raw_names.values())) if raw_names else "ascii"
    return [
        raw_names[member].decode(encoding, "replace")
        if member in raw_names
        else member.filename
        for member in members
    ]


def split_member_name(file: File, name: str) -> tuple[str, ...]:
    """Split `name`, of a member of the zip `file`; refuse a path outside the archive."""
    path = PureWindowsPath(name)  # accepts both separators, and recognizes drives
    if path.anchor or ".." in path.parts:
        raise UserError(
            f"{file.name} is refused: the path {name!r} in it leads out of the archive."
        )
    return path.parts


def is_regular_file(member: ZipInfo) -> bool:
    is_directory = member.filename.endswith(("/", "\\"))
    return not is_directory and not stat.S_ISLNK(member.external_attr >> 16)


def is_ignored(parts: tuple[str, ...]) -> bool:
    """Return whether the path `parts` is hidden, a lock file or a tool's by-product."""
    return any(part.startswith((".", "~$")) or part in IGNORED_NAMES for part in parts)


def get_modification_time(path: Path) -> datetime:
    return datetime.fromtimestamp(path.stat().st_mtime)


def list_directory_files(directory: Path) -> list[File]:
    """Return the files under `directory`, sorted by path.

    Symbolic links are omitted: one could point at the solutions or at another student.
    """

    def walk_directory(parts: tuple[str, ...]) -> Iterator[File]:
        for path in sorted(directory.joinpath(*parts).iterdir()):
            if path.is_symlink() or is_ignored((path.name,)):
                continue
            if path.is_dir():
                yield from walk_directory((*parts, path.name))
            elif path.is_file():
                yield File((*parts, path.name), path, get_modification_time(path))

    files = list(islice(walk_directory(()), MAX_FILES + 1))
    if len(files) > MAX_FILES:
        raise UserError(f"{directory} is refused: it holds over {MAX_FILES:,} files.")
    return files


def list_download_files(source: Path, output_directory: Path) -> list[File]:
    """Return the files of `source`: a directory, a notebook or a zip.

    A zip is extracted into `output_directory`. Names are in Unicode form NFC, whereas
    macOS writes NFD.
    """
    if source.is_dir():
        files = list_directory_files(source)
    else:
        files = [File((source.name,), source, get_modification_time(source))]
        if files[0].suffix != ".ipynb":
            extractor = ZipExtractor(output_directory, MAX_FILES, MAX_BYTES)
            files = extractor.extract_archive(files[0])
    return [
        replace(file, parts=tuple(unicodedata.normalize("NFC", p) for p in file.parts))
        for file in files
    ]


def compute_digest(files: Iterable[File], *values: Any) -> str:
    """Return the SHA-256 digest of the paths and contents of `files`, and of `values`."""
    digests = sorted((f.parts, sha256(f.path.read_bytes()).hexdigest()) for f in files)
    return sha256(json.dumps([digests, values], default=str).encode()).hexdigest()
