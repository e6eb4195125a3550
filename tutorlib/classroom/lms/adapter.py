"""The interface of an LMS adapter, with the defaults that most systems share."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from pathlib import PurePosixPath

from ..archives import File
from .student_table import Student, StudentTable, normalize_key

EXCUSED_KEYS = {"ex", "excused", "exempt", "exempted", "na", "免修", "免交"}


@dataclass(frozen=True)
class FileOrigin:
    """What a download states about one of its files."""

    submitter: str  # the id of a student or a group
    filename: str  # as the student named it; empty for a file that the LMS generated
    name: str = ""  # of the student or the group
    time: datetime | None = None  # naive if the LMS states no zone
    sequence_number: int = 0  # increases with each upload
    is_late: bool | None = None
    members: tuple[str, ...] = ()  # if the download lists them
    text: str = ""  # what the student typed into the LMS, if this file records it


def get_entry_name(file: File) -> str:
    """Return the top-level directory of `file`, or else its name without the suffix."""
    if len(file.parts) > 1:
        return file.parts[0]
    stem = file.name[: len(file.name) - len(file.suffix)]
    return stem.removesuffix(".ipynb")  # browsers save notebooks as x.ipynb.txt


def get_original_filename(file: File, stem: str | None) -> str:
    """Return the student's name for `file`; `stem` is what follows the LMS's prefix."""
    if len(file.parts) > 1:
        return file.name
    return stem + file.name.removeprefix(get_entry_name(file)) if stem else ""


class Adapter:
    """A system's file formats. A subclass overrides what its system defines."""

    name = ""
    # False if other systems' file names can match this one's pattern by accident.
    has_unique_marker = True
    # True if the system's sheet belongs to one assignment.
    has_single_grade_column = False
    # True if a student's id differs between assignments.
    has_assignment_ids = False
    # False if a submission's path does not show whose it is.
    has_ids_in_paths = True
    # True if an upload adds files to the earlier ones, rather than replacing them.
    has_cumulative_uploads = False
    feedback_instructions = "Send each student their page."
    maximum_advice = "Set the assignment's points in the LMS, and export it again."

    # Downloads

    def parse_file(self, file: File) -> FileOrigin | None:
        """Return the origin in the name of `file`, or None for a foreign name."""
        return None

    def identify_files(self, files: list[File]) -> dict[File, FileOrigin]:
        """Return the origin of each of `files` that follows this system's layout."""
        return {file: origin for file in files if (origin := self.parse_file(file))}

    def list_download_warnings(self, origins: dict[File, FileOrigin]) -> list[str]:
        """Return what the instructor must know about a download with `origins`."""
        return []

    def match_student(
        self, submitter: str, name: str, students: Collection[Student]
    ) -> tuple[str, str]:
        """Return the id among `students` of `submitter`, whom the download calls `name`.

        The second value is a reason for review, or an empty string.
        """
        return submitter, ""

    def may_be_group(self, name: str, student: Student | None) -> bool:
        """Return whether the submission of `name`, listed as `student`, may be a group's."""
        return False

    def is_group_copy(self, name: str, student: Student) -> bool:
        """Return whether `name` marks the copy for `student` of their group's submission."""
        return False

    # Sheets

    def is_sheet(self, table: StudentTable) -> bool:
        """Return whether `table` has the structure of this system's grade sheet."""
        return False

    def list_id_columns(self, table: StudentTable) -> list[int]:
        """Return the columns of `table` that this system's format defines as ids."""
        return []

    def list_name_columns(self, table: StudentTable) -> list[int]:
        """Return the columns of names in `table`, whose headings are in any language."""
        return []

    def parse_id(self, text: str) -> str:
        """Return the id in `text`, a cell of one of `list_id_columns`."""
        return text

    def get_submission_time_column(self, table: StudentTable) -> int | None:
        """Return the column of submission times in `table`, if it has one."""
        return None

    def list_grade_columns(self, table: StudentTable) -> dict[int, str]:
        """Map each column of `table` that accepts grades to its assignment's title."""
        return {}

    def is_calculated(self, heading: str) -> bool:
        """Return whether the system computes the grade column with `heading` itself."""
        return False

    def get_maximum_text(
        self, table: StudentTable, row_index: int, column_index: int
    ) -> str | None:
        """Return the maximum grade that `table` states for a cell, or None."""
        return None

    def is_excused(self, text: str) -> bool:
        """Return whether the grade cell `text` marks work as excused or unassigned."""
        return normalize_key(text) in EXCUSED_KEYS

    def is_ungraded(self, text: str) -> bool:
        """Return whether the grade cell `text` is empty or a placeholder."""
        return not re.search(r"\w", text)

    def list_omitted_columns(self, table: StudentTable, column_index: int) -> set[int]:
        """Return the columns of `table` to omit from an upload of `column_index`."""
        return set(self.list_grade_columns(table)) - {column_index}

    def get_decimal_separator(self, delimiter: str) -> str:
        """Return the decimal separator of a sheet with `delimiter` and no decimals."""
        return "."

    def limit_grade(self, grade: float, maximum: float) -> float:
        """Return `grade`, reduced if the upload rejects grades above `maximum`."""
        return grade

    def list_upload_warnings(self, has_changed_grades: bool) -> list[str]:
        """Return advice on the upload; `has_changed_grades` compares with earlier runs."""
        return []

    # Feedback

    def create_feedback_file(
        self, path: PurePosixPath, page: bytes
    ) -> tuple[str, bytes]:
        """Return the name and content that return `page` for the submission at `path`."""
        return str(path.with_suffix(".html")), page
