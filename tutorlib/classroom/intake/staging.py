"""Store the attempts of a download. `submitted_directory.py` selects among them."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from ...errors import UserError
from ...progress import track_progress
from ..archives import File, get_modification_time, list_download_files
from ..course import Course
from ..intake_record import GRADED, WRONG_ASSIGNMENT
from ..lms.adapter import FileOrigin
from ..lms.detection import identify_download
from ..lms.student_table import normalize_text
from ..source_notebook import SourceNotebook
from .attempt_files import list_attempts
from .attempt_store import Attempt, AttemptStore
from .companion_files import UNSAFE_CHARACTERS
from .cumulative_uploads import accumulate_uploads
from .local_changes import store_local_changes

MAX_ID_LENGTH = 80  # characters
MIN_WRONG_DOWNLOAD_SIZE = 5  # notebooks of another homework

type Origins = dict[File, FileOrigin]


def stage_download(
    course: Course, source: SourceNotebook, download_path: Path
) -> list[str]:
    """Store the attempts at `source` in `download_path`, a zip, directory or notebook.

    Nothing in `course` is replaced. Returns lines for the instructor.
    """
    with TemporaryDirectory() as temporary_directory:
        files = list_download_files(download_path, Path(temporary_directory))
        if not files:
            raise UserError(f"{download_path} is empty.")
        files = [file for file in files if not is_already_submitted(course, file)]
        if not files:
            return []
        download = identify_download(files, source.homework)
        if not download.origins:
            raise UserError(
                f"{download_path} holds no submission. Give the LMS's bulk download, or a "
                "directory with one notebook or subdirectory per student, named by id."
            )
        adapter = download.adapter
        warnings = adapter.list_download_warnings(download.origins)
        students = group_by_student(
            download.origins, course.list_students(source.homework)
        )
        date = None if download_path.is_dir() else get_modification_time(download_path)

        def extract_attempts(origins: Origins) -> Iterator[tuple[Attempt, list[File]]]:
            with TemporaryDirectory() as directory:
                uploads = list_attempts(
                    origins, source, adapter.name, date, Path(directory)
                )
                if adapter.has_cumulative_uploads:
                    uploads = accumulate_uploads(uploads, source)
                yield from uploads

        statuses = (
            {attempt.status for attempt, _files in extract_attempts(origins)}
            for origins in students.values()
        )
        if is_other_homework(statuses):
            raise UserError(
                f"Most notebooks in {download_path} are not {source.homework}. Is it the "
                "download of another homework? Nothing was changed."
            )
        for student, origins in track_progress(
            students.items(), "Reading", len(students)
        ):
            if student not in course.excluded_students:
                store = open_store(course, source, student)
                for attempt, attempt_files in extract_attempts(origins):
                    store.add_attempt(attempt, attempt_files)
                store.submitted_directory.mkdir(parents=True, exist_ok=True)
    if download.ignored_files:
        names = ", ".join("/".join(file.parts) for file in download.ignored_files)
        warnings.append(f"Not submissions, and left out: {names}")
    return [
        f"Found a {adapter.name} download; submissions: {len(students)}.",
        *warnings,
    ]


def open_store(course: Course, source: SourceNotebook, student: str) -> AttemptStore:
    """Return the store of `student` for `source`, up to date with their directory."""
    store = AttemptStore(course.get_directory("submitted", student, source.homework))
    if store.submitted_directory.is_dir():
        store_local_changes(course, source, student, store)
    elif store.read_selection().get("is_complete"):
        # The instructor deleted the directory to discard these attempts.
        store.archive_directory(store.root)
    return store


def group_by_student(origins: Origins, known_students: list[str]) -> dict[str, Origins]:
    """Group `origins` by directory name, reusing those of `known_students`.

    Raises `UserError` if two ids would share a directory on some file system.
    """
    known_names = {normalize_text(name).casefold(): name for name in known_students}
    submitters: dict[str, str] = {}
    students: dict[str, Origins] = defaultdict(dict)
    for file, origin in origins.items():
        submitter = normalize_text(origin.submitter)
        name = UNSAFE_CHARACTERS.sub("_", submitter[:MAX_ID_LENGTH]) or "_"
        known_name = known_names.get(name.casefold(), name)
        other = submitters.setdefault(name.casefold(), submitter)
        if other != submitter or normalize_text(known_name) != name:
            raise UserError(
                f"The ids {other if other != submitter else known_name!r} and "
                f"{submitter!r} are too alike to keep apart. Rename the files: the same "
                "id for one student, or different ids for two."
            )
        students[known_name][file] = origin
    return students


def is_already_submitted(course: Course, file: File) -> bool:
    """Return whether `file` is in a student's directory in submitted/ of `course`."""
    submitted_root = course.get_directory("submitted", ".", ".").resolve()
    if not file.path.resolve().is_relative_to(submitted_root):
        return False
    parts = file.path.resolve().relative_to(submitted_root).parts
    return len(parts) > 2 and course.get_directory("source", ".", parts[1]).is_dir()


def is_other_homework(statuses: Iterator[set[str]]) -> bool:
    """Return whether most `statuses`, one set per student, are of another homework."""
    counts: Counter[str] = Counter()
    for student_statuses in statuses:
        counts.update(student_statuses & {GRADED} or student_statuses)
        if counts[GRADED] >= counts[WRONG_ASSIGNMENT] + MIN_WRONG_DOWNLOAD_SIZE:
            return False
    return counts[WRONG_ASSIGNMENT] >= max(MIN_WRONG_DOWNLOAD_SIZE, counts[GRADED] + 1)
