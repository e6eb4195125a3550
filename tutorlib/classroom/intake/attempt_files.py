"""Split a student's files from one download into attempts."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from ...datasets.decoding import decode_text
from ...errors import UserError
from ..archives import File, ZipExtractor, compute_digest
from ..intake_record import GRADED, TIMESTAMP_FILE, UNREADABLE
from ..lms.adapter import FileOrigin
from ..source_notebook import SourceNotebook
from ..table_files import format_read_error
from ..times import MAX_TIME_LENGTH, parse_time
from .attempt_store import Attempt, compute_content_digest, format_file_dates
from .companion_files import (
    DOCUMENT_SUFFIXES,
    is_document,
    list_companion_files,
    sanitize_filename,
)
from .notebook_selection import (
    NO_FILE_NOTE,
    SubmittedNotebook,
    join_sources,
    list_candidates,
)

TEXT_FILENAME = "submission_text.txt"


def read_timestamp(file: File) -> datetime:
    """Return the time in `file`, an nbgrader timestamp.txt; it may be naive."""
    try:
        return parse_time(decode_text(file.path.read_bytes()[: 4 * MAX_TIME_LENGTH]))
    except UserError as cause:
        message = f"{'/'.join(file.parts)} holds no time: {format_read_error(cause)}"
        raise UserError(message) from None


def list_unread_files(
    files: list[File], result: SubmittedNotebook, source: SourceNotebook
) -> list[str]:
    """Return the documents in `files` that neither `result` nor `source` mentions."""
    text = join_sources(result)
    given_names = {path.name for path in source.files.values()}
    return [
        "/".join(file.parts)
        for file in files
        if file.suffix in DOCUMENT_SUFFIXES
        and (
            result.status != GRADED or (result.file and is_document(file, result.file))
        )
        and file.name not in given_names
        and not is_loaded(file.name, text)
    ]


def is_loaded(filename: str, text: str) -> bool:
    """Return whether `text` embeds or opens `filename`, not merely refers to it."""
    path = rf"[^\n\"')]*{re.escape(filename)}"
    return bool(re.search(rf"!\[[^\]\n]{{0,200}}\]\({path}|[(=] ?[\"']{path}", text))


def list_attempts(
    origins: dict[File, FileOrigin],
    source: SourceNotebook,
    system: str,
    download_date: datetime | None,
    output_directory: Path,
) -> Iterator[tuple[Attempt, list[File]]]:
    """Yield each attempt at `source` in one student's `origins`, with its files.

    `system` names the adapter, `download_date` is the modification time of the
    download's zip, if any, and `output_directory` receives extracted files.
    """
    extractor = ZipExtractor(output_directory)
    download_date = download_date or max(file.modified for file in origins)
    download_digest = compute_digest(origins)

    def create_attempt(entry: File, file: File, time: datetime | None) -> Attempt:
        origin = origins[entry]
        file_dates = format_file_dates(entry.modified, file.modified, download_date)
        return Attempt(
            content_digest=compute_digest([entry]),
            download_path=list(file.parts),
            system=system,
            name=origin.name,
            members=list(origin.members),
            time=time.isoformat() if time else "",
            sequence_number=origin.sequence_number,
            is_flagged_late=origin.is_late,
            first_file_dates=file_dates,
            last_file_dates=file_dates,
            download_digests=[download_digest],
            status=UNREADABLE,
        )

    uploads: dict[datetime | None, dict[File, File]] = defaultdict(dict)
    texts: dict[datetime | None, list[File]] = {}
    failures: list[tuple[File, str]] = []
    timestamps = {f.parts[:-1]: f for f in origins if f.name == TIMESTAMP_FILE}
    for entry, origin in origins.items():
        try:
            time = origin.time
            if system == "plain" and entry.parts[:-1] in timestamps:
                time = read_timestamp(timestamps[entry.parts[:-1]])
            files = list(extractor.expand_archives([entry])) if origin.filename else []
        except UserError as cause:
            failures.append((entry, str(cause)))
        else:
            uploads[time].update(dict.fromkeys(files, entry))
            if origin.text:
                path = output_directory / f"text-{len(texts)}"
                path.write_text(origin.text, encoding="utf-8")
                texts[time] = [File((TEXT_FILENAME,), path, entry.modified)]
    for entry, message in failures:
        if entry.name != TIMESTAMP_FILE:
            attempt = create_attempt(entry, entry, origins[entry].time)
            yield replace(attempt, notes=[message]), []
    for time, entries in uploads.items():
        candidates = list_candidates(list(entries), source)
        if not candidates and not failures:
            entry = next(e for e in origins if origins[e].time in (time, None))
            yield replace(create_attempt(entry, entry, time), notes=[NO_FILE_NOTE]), []
        names = {
            f: origins[e].filename if f == e else f.name for f, e in entries.items()
        }
        for file, result in candidates.items():
            others = {other: names[other] for other in names if other not in candidates}
            companions = list_companion_files(
                others, file, join_sources(result)
            ) + texts.get(time, [])
            is_notebook = result.status == GRADED or file.suffix == ".ipynb"
            name = source.filename if is_notebook else sanitize_filename(names[file])
            own_file = replace(file, parts=(name,))
            files = [*(f for f in companions if f.parts != own_file.parts), own_file]
            attempt = replace(
                create_attempt(entries[file], file, time),
                content_digest=compute_content_digest(files),
                status=result.status,
                source_digest=source.digest,
                notes=result.notes,
                unread_files=list_unread_files(
                    files, replace(result, file=own_file), source
                ),
            )
            yield attempt, files
