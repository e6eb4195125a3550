"""Combine the uploads of an LMS in which each upload adds files to the earlier ones."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from ..archives import File
from ..intake_record import GRADED
from ..source_notebook import SourceNotebook
from .attempt_files import list_unread_files
from .attempt_store import Attempt, compute_content_digest
from .companion_files import is_document, is_referenced, remove_path_conflicts
from .notebook_selection import ARCHIVE_SUFFIXES, inspect_file, join_sources

type Upload = tuple[Attempt, list[File]]  # the attempt's own file is last


def accumulate_uploads(
    uploads: Iterable[Upload], source: SourceNotebook
) -> Iterator[Upload]:
    """Yield one student's `uploads` of `source`, with the files of their earlier ones.

    An upload of only documents, or of files that the previous notebook uses, becomes a
    new attempt with that notebook.
    """
    companions: dict[tuple[str, ...], File] = {}
    previous: Upload | None = None
    for attempt, files in sorted(uploads, key=lambda upload: upload[0].time):
        companions |= {file.parts: file for file in files if file.suffix != ".ipynb"}
        if attempt.status == GRADED:
            previous = attempt, files
        elif not (previous and is_supplement(files, previous[1][-1], source)):
            yield attempt, files
            continue
        notebook_file = previous[1][-1]
        files = [*remove_path_conflicts(list(companions.values())), notebook_file]
        result = inspect_file(notebook_file, source)
        combined = replace(
            previous[0],
            time=attempt.time,
            content_digest=compute_content_digest(files),
            unread_files=list_unread_files(files, result, source),
        )
        yield combined, files


def is_supplement(
    files: list[File], notebook_file: File, source: SourceNotebook
) -> bool:
    """Return whether `files` add to `notebook_file`, of `source`, and do not replace it."""
    text = join_sources(inspect_file(notebook_file, source))
    return bool(files) and all(
        is_referenced(file.parts[0], text)
        or (is_document(file, notebook_file) and file.suffix not in ARCHIVE_SUFFIXES)
        for file in files
    )
