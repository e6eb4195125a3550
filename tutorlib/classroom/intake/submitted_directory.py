"""Keep submitted/ID/HW/, which nbgrader reads, equal to the selected attempt."""

import shutil
from contextlib import suppress
from dataclasses import asdict, replace
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from nbgrader.utils import parse_utc

from ..archives import File, compute_digest, list_directory_files
from ..course import Course
from ..intake_record import TIMESTAMP_FILE, IntakeRecord
from ..recognition import has_answers
from ..roster import Roster
from ..sheets import Sheet
from ..source_notebook import SourceNotebook
from .attempt_selection import Candidate, select_candidate
from .attempt_store import Attempt, AttemptStore, copy_files
from .candidates import create_candidates
from .column_selection import select_columns
from .deadlines import Deadlines, load_deadlines
from .group_copies import list_marked_students
from .local_changes import describe_directory, store_local_changes
from .membership import Membership, get_named_attempt, resolve_memberships
from .notebook_selection import read_submitted_notebook
from .student_index import write_student_index

__all__ = ["load_intake_record", "read_submitted_notebook", "select_attempts"]


def select_attempts(
    course: Course,
    source: SourceNotebook,
    roster: Roster | None = None,
    sheet: Sheet | None = None,
) -> dict[str, IntakeRecord]:
    """Select each student's attempt at `source`, and write it into submitted/.

    The result, by directory name, depends only on the stored attempts, the deadlines in
    `course`, and the groups, names and times in `roster` and `sheet`, whose id columns
    are selected here. It omits the redundant copies of a group's submission.
    """
    stores, attempts = {}, {}
    for student in course.list_students(source.homework):
        store = AttemptStore(
            course.get_directory("submitted", student, source.homework)
        )
        store_local_changes(course, source, student, store)
        stores[student] = store
        attempts[student] = [
            update_status(store, a, source) for a in store.list_attempts()
        ]
    rosters = [each for each in (sheet and sheet.roster, roster) if each]
    named_attempts = {key: get_named_attempt(each) for key, each in attempts.items()}
    select_columns(rosters, named_attempts)
    marked = list_marked_students(course, source.homework)
    memberships = resolve_memberships(attempts, rosters, marked)
    write_student_index(course, source.homework, named_attempts, memberships, rosters)
    deadlines = load_deadlines(course, source.homework)
    records = {}
    for student, store in stores.items():

        def has_any_answer(attempt: Attempt, store: AttemptStore = store) -> bool:
            notebook = read_submitted_notebook(
                store.get_directory(attempt), source
            ).notebook
            return has_answers(notebook, source.notebook, source.name)

        candidates = create_candidates(
            student, attempts[student], memberships[student], deadlines
        )
        records[student] = write_selection(
            store, select_candidate(candidates, has_any_answer)
        )
    return {key: record for key, record in records.items() if not record.is_copy}


def update_status(
    store: AttemptStore, attempt: Attempt, source: SourceNotebook
) -> Attempt:
    """Return `attempt` of `store`, inspected again if `source` has changed."""
    if attempt.source_digest in ("", source.digest):
        return attempt
    result = read_submitted_notebook(store.get_directory(attempt), source)
    notes = attempt.notes if result.status == attempt.status else result.notes
    attempt = replace(
        attempt, status=result.status, notes=notes, source_digest=source.digest
    )
    store.write_attempt(attempt)
    return attempt


def write_selection(store: AttemptStore, selected: Candidate) -> IntakeRecord:
    """Make the submitted directory of `store` hold `selected`, and return its record."""
    files = list_directory_files(store.get_directory(selected.attempt))
    time = selected.record.submission_time
    present_files = list_directory_files(store.submitted_directory)
    present_digest = compute_digest(present_files)
    with TemporaryDirectory() as temporary_directory:
        files = normalize_timestamp(files, time, Path(temporary_directory))
        record = replace(selected.record, digest=compute_digest(files))
        selection = {"attempt": selected.attempt.id, "record": asdict(record)}
        if record.digest != present_digest:
            # After an interruption, neither content may pass for an instructor's edit.
            store.write_selection(
                selection | {"digests": [present_digest, record.digest]}
            )
            replace_directory(store, present_files, files)
    store.write_selection(selection | {"digests": [record.digest], "is_complete": True})
    return record


def normalize_timestamp(
    files: list[File], time: datetime | None, output_directory: Path
) -> list[File]:
    """Return `files` with a timestamp.txt that nbgrader reads as the UTC `time`, if any.

    A correct one is kept, because the exchange identifies a submission by its text. A new
    one is written into `output_directory`.
    """
    other_files = [file for file in files if file.parts != (TIMESTAMP_FILE,)]
    if time is None:
        return other_files
    for file in set(files) - set(other_files):
        with suppress(ValueError, OverflowError, TypeError):
            if parse_utc(file.path.read_text("ascii").strip()) == time:
                return files
    path = output_directory / TIMESTAMP_FILE
    path.write_text(f"{time} UTC", encoding="utf-8")
    return [*other_files, File((TIMESTAMP_FILE,), path, time)]


def replace_directory(
    store: AttemptStore, old_files: list[File], new_files: list[File]
) -> None:
    """Replace `old_files`, in the submitted directory of `store`, with `new_files`."""
    directory, new_directory = store.submitted_directory, store.root / "selected"
    shutil.rmtree(new_directory, ignore_errors=True)
    copy_files(new_files, new_directory)
    old_directory = store.root / "deselected"
    shutil.rmtree(old_directory, ignore_errors=True)
    if sum(not path.is_dir() for path in directory.rglob("*")) > len(old_files):
        store.archive_directory(
            directory
        )  # it has hidden files, which no attempt keeps
    else:
        directory.rename(old_directory)
    new_directory.rename(directory)
    shutil.rmtree(old_directory, ignore_errors=True)


def load_intake_record(
    course: Course,
    source: SourceNotebook,
    student: str,
    deadlines: Deadlines | None = None,
) -> IntakeRecord:
    """Return the record of what the directory of `student` now holds for `source`.

    Nothing is written. `deadlines` defaults to the current ones of `course`.
    """
    deadlines = deadlines or load_deadlines(course, source.homework)
    store = AttemptStore(course.get_directory("submitted", student, source.homework))
    digest = compute_digest(list_directory_files(store.submitted_directory))
    fields = store.read_selection().get("record", {})
    if fields.get("digest") != digest:
        attempt = describe_directory(course, source, student, store)
        membership = Membership(
            fields.get("members", [student]), fields.get("group", "")
        )
        (candidate,) = create_candidates(student, [attempt], membership, deadlines)
        return replace(candidate.record, digest=digest)
    time = fields["submission_time"]
    due_time = deadlines.get_due_time(student, fields["members"])
    return replace(
        IntakeRecord(**fields),
        submission_time=datetime.fromisoformat(time) if time else None,
        due_time=due_time,
        has_extension=due_time != deadlines.due_time,
    )
