"""Recognize which system produced a download or a sheet."""

import re
from dataclasses import dataclass, replace

from ...errors import UserError
from ..archives import File
from .adapter import Adapter, FileOrigin, get_entry_name
from .blackboard import Blackboard
from .brightspace import Brightspace
from .canvas import Canvas
from .chaoxing import Chaoxing
from .directory import Directory, is_administrative_file
from .gradescope import METADATA_FILENAME, Gradescope
from .moodle import Moodle
from .student_table import StudentTable

PLAIN_ADAPTER = Directory()
LMS_ADAPTERS: tuple[Adapter, ...] = (
    Blackboard(),
    Brightspace(),
    Gradescope(),
    Moodle(),
    Canvas(),
    Chaoxing(),
)
ADAPTERS_BY_NAME = {adapter.name: adapter for adapter in (*LMS_ADAPTERS, PLAIN_ADAPTER)}
NOTEBOOK_CONTAINER_SUFFIXES = ".ipynb", ".zip"
# Of a directory; four digits alone are more likely a year.
STUDENT_NUMBER = re.compile(r"(?!20\d\d$)[A-Za-z]?\d{3,}")


@dataclass(frozen=True)
class Download:
    adapter: Adapter
    origins: dict[File, FileOrigin]
    ignored_files: list[File]


def identify_download(files: list[File], homework: str) -> Download:
    """Return the system of the download of `homework` with `files`, and their origins.

    Raises `UserError` unless one system's layout covers all the submissions.
    """
    files = strip_wrapper_directory(files, homework)
    submissions = [file for file in files if can_hold_notebook(file)]
    origins = {adapter: adapter.identify_files(files) for adapter in LMS_ADAPTERS}
    partial_matches = [adapter for adapter in LMS_ADAPTERS if origins[adapter]]
    matches = [
        adapter
        for adapter in partial_matches
        if all(file in origins[adapter] for file in submissions)
    ]
    matches = [adapter for adapter in matches if adapter.has_unique_marker] or matches
    if len(matches) > 1:
        raise UserError(
            f"The file names fit both {matches[0].name} and {matches[1].name}. Name each "
            "student's notebook ID.ipynb."
        )
    if matches:
        adapter = matches[0]
    elif partial_matches and not isinstance(partial_matches[0], Chaoxing):
        adapter = partial_matches[0]
        foreign_file = next(
            file for file in submissions if file not in origins[adapter]
        )
        raise UserError(
            f"{next(iter(origins[adapter])).parts[0]!r} is named as by {adapter.name}, but "
            f"{foreign_file.parts[0]!r} is not. Put the files of each source in a "
            "directory of their own, and grade one after the other."
        )
    else:
        adapter = PLAIN_ADAPTER
        origins[adapter] = adapter.identify_files(files)
    ignored_files = [
        file
        for file in files
        if file not in origins[adapter] and file.name != METADATA_FILENAME
    ]
    return Download(adapter, origins[adapter], ignored_files)


def can_hold_notebook(file: File) -> bool:
    """Return whether `file` is a notebook, a zip or part of a student's directory."""
    return len(file.parts) > 1 or ".ipynb" in file.name or file.suffix == ".zip"


def has_lms_layout(files: list[File]) -> bool:
    """Return whether any of `files` follows the layout of an LMS."""
    return any(adapter.identify_files(files) for adapter in LMS_ADAPTERS)


def strip_wrapper_directory(files: list[File], homework: str) -> list[File]:
    """Remove a top-level directory that holds all `files`, unless it is a student's."""
    work = [file for file in files if not is_administrative_file(file)]
    if len({file.parts[0] for file in work}) != 1 or len(work[0].parts) == 1:
        return files
    if any(a.has_unique_marker and a.identify_files(files) for a in LMS_ADAPTERS):
        return files
    inner_files = [replace(file, parts=file.parts[1:]) for file in work]
    entry_names = {
        get_entry_name(file)
        for file in inner_files
        if file.suffix in NOTEBOOK_CONTAINER_SUFFIXES
    }
    holds_class = has_lms_layout(inner_files) or (
        len(entry_names) > 1
        and not has_lms_layout(work)
        and not STUDENT_NUMBER.fullmatch(work[0].parts[0])
        and not any(homework[:4] in name.lower() for name in entry_names)
    )
    return strip_wrapper_directory(inner_files, homework) if holds_class else files


def identify_sheet(table: StudentTable) -> Adapter:
    """Return the adapter whose sheet `table` is, by default the one for plain lists."""
    matches = [adapter for adapter in LMS_ADAPTERS if adapter.is_sheet(table)]
    if len(matches) > 1:
        raise UserError(
            f"{table.path.name} has columns of both {matches[0].name} and "
            f"{matches[1].name}. Export it again, and leave its columns unchanged."
        )
    return matches[0] if matches else PLAIN_ADAPTER
