"""Turn what others wrote into submitted/ID/HW/ into an attempt.

The writer may be nbgrader's exchange, the instructor, or tutorlib 0.1.
"""

from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from ...errors import UserError
from ..archives import File, compute_digest, list_directory_files
from ..course import Course, read_note
from ..intake_record import GRADED, TIMESTAMP_FILE
from ..lms.detection import LMS_ADAPTERS
from ..source_notebook import SourceNotebook
from ..times import convert_to_utc
from .attempt_files import list_unread_files, read_timestamp
from .attempt_store import (
    UNKNOWN_FILE_DATES,
    Attempt,
    AttemptStore,
    compute_content_digest,
    format_file_dates,
)
from .notebook_selection import read_submitted_notebook


def store_local_changes(
    course: Course, source: SourceNotebook, student: str, store: AttemptStore
) -> None:
    """Add the directory of `student` to `store`, unless selection wrote it."""
    files = list_directory_files(store.submitted_directory)
    selection, digest = store.read_selection(), compute_digest(files)
    if digest in selection.get("digests", []) or (not files and store.root.is_dir()):
        return
    attempt = describe_directory(course, source, student, store)
    store.add_attempt(attempt, files)
    store.write_selection({"attempt": attempt.id, "digests": [digest]})


def describe_directory(
    course: Course, source: SourceNotebook, student: str, store: AttemptStore
) -> Attempt:
    """Return the attempt at `source` that is now in the directory of `student`.

    It is an edit of the selected attempt in `store`, unless its timestamp is later.
    """
    directory = store.submitted_directory
    files = list_directory_files(directory)
    source_directory = course.get_directory("source", ".", source.homework)
    other_names = {p.name for p in source_directory.glob("*.ipynb")} - {source.filename}
    result = read_submitted_notebook(directory, source, other_names)
    time, reasons = None, list(result.review_reasons)
    for file in files:
        if file.parts == (TIMESTAMP_FILE,):
            try:
                time = read_timestamp(file)
            except UserError as cause:
                reasons.append(str(cause))
    modified = max((file.modified for file in files), default=datetime.min)
    attempt = Attempt(
        content_digest=compute_content_digest(files),
        download_path=[student, source.filename],
        time=time.isoformat() if time else "",
        first_file_dates=format_file_dates(modified, modified, modified),
        last_file_dates=format_file_dates(modified, modified, modified),
        status=result.status,
        source_digest=source.digest,
        notes=result.notes,
        review_reasons=reasons,
        unread_files=list_unread_files(files, result, source),
    )
    selection = store.read_selection()
    base = next(
        (a for a in store.list_attempts() if a.id == selection.get("attempt")), None
    )
    if base is None:
        with course.open_gradebook() as gradebook:
            note = read_note(gradebook, f"intake/{source.homework}/{student}")
        return apply_version_1_note(attempt, note, files) if note else attempt
    stored_text = selection.get("record", {}).get("submission_time") or base.time
    stored_time = (
        convert_to_utc(datetime.fromisoformat(stored_text), UTC)
        if stored_text
        else None
    )
    utc_time = convert_to_utc(time, UTC) if time else None
    if utc_time and (stored_time is None or utc_time > stored_time):
        return attempt
    return replace(
        copy_origin(base, attempt),
        time=base.time if utc_time == stored_time else attempt.time,
        first_file_dates=base.first_file_dates,
        superseded=[base.id],
    )


def copy_origin(base: Attempt, attempt: Attempt) -> Attempt:
    """Return `attempt` with what the download stated about `base`."""
    return replace(
        attempt,
        download_path=base.download_path,
        system=base.system,
        name=base.name,
        members=base.members,
        sequence_number=base.sequence_number,
        is_flagged_late=base.is_flagged_late,
    )


def apply_version_1_note(
    attempt: Attempt, note: dict[str, Any], files: list[File]
) -> Attempt:
    """Complete `attempt`, with `files`, from the gradebook `note` of tutorlib 0.1."""
    is_edited = note["digest"] != compute_digest(files)
    superseded = [digest for _origin, digest in note.get("replaced", [])]
    attempt = replace(
        attempt,
        download_path=note["file"] or attempt.download_path,
        is_flagged_late=note["late"],
        first_file_dates=UNKNOWN_FILE_DATES,
        last_file_dates=UNKNOWN_FILE_DATES,
        superseded=superseded + [note["digest"]] * is_edited,
    )
    if not is_edited:
        is_doubtful = note["doubtful"] and note["status"] == GRADED
        attempt = replace(
            attempt,
            status=note["status"],
            source_digest=attempt.source_digest if files else "",
            notes=[] if is_doubtful else note["notes"],
            review_reasons=note["notes"] if is_doubtful else [],
        )
    entry = File(tuple(attempt.download_path), Path(), datetime.min)
    for adapter in LMS_ADAPTERS:
        if origin := adapter.parse_file(entry):
            return replace(
                attempt,
                system=adapter.name,
                name=origin.name,
                time=origin.time.isoformat() if origin.time else attempt.time,
                sequence_number=origin.sequence_number,
            )
    return attempt
