"""Canvas: `name[_LATE]_USERID_FILEID_filename` downloads, and the gradebook export."""

import io
import re
from collections import Counter
from pathlib import PurePosixPath
from zipfile import ZIP_DEFLATED, ZipFile

from nbformat import v4

from ...errors import UserError
from ..archives import File
from .adapter import Adapter, FileOrigin, get_entry_name, get_original_filename
from .student_table import Student, StudentTable, normalize_key

NAMED_ENTRY = re.compile(
    r"(?P<name>[^_\d]*|[^_]*(?=_(?:LATE_)?\d{3,}_(?:\d{4,}_|text$|link$)))"
    r"(?P<late>_LATE|_late)?_(?P<id>[1-9]\d*)"
    r"_(?:(?P<number>[1-9]\d*)_|(?=text$|link$))(?P<stem>.+)"
)
ANONYMOUS_ENTRY = re.compile(
    r"(?P<late>LATE_)?anon_(?P<id>[A-Za-z0-9]+)(?P<trailing_late>_LATE)?"
    r"(?:_(?P<number>\d+))?(?:_(?P<stem>.+))?"
)
ASSIGNMENT_HEADING = re.compile(r"(?P<title>.*) \(\d+\)")
IDENTITY_KEYS = (
    *("student", "lastname", "firstname", "id", "sisuserid", "sisloginid"),
    *("integrationid", "rootaccount", "section"),
)


class Canvas(Adapter):
    name = "Canvas"
    has_unique_marker = False
    feedback_instructions = (
        "Upload the zip with Re-Upload Submissions on the assignment."
    )

    def parse_file(self, file: File) -> FileOrigin | None:
        entry_name = get_entry_name(file)
        match = ANONYMOUS_ENTRY.fullmatch(entry_name) or NAMED_ENTRY.fullmatch(
            entry_name
        )
        if not match:
            return None
        fields = match.groupdict("")
        return FileOrigin(
            fields["id"],
            get_original_filename(file, fields["stem"]) or file.name,
            name=fields.get("name", ""),
            sequence_number=int(fields["number"] or 0),
            is_late=bool(fields["late"] or fields.get("trailing_late")),
        )

    def list_download_warnings(self, origins: dict[File, FileOrigin]) -> list[str]:
        first_files: dict[str, File] = {}
        for file, origin in origins.items():
            first_file = first_files.setdefault(origin.submitter, file)
            if origins[first_file].name != origin.name:
                raise UserError(
                    f"{first_file.parts[0]} and {file.parts[0]} read as Canvas's files "
                    f"of user {origin.submitter}, but under different names. If they are "
                    "not from Canvas, name each file ID.ipynb."
                )
        if not any(ANONYMOUS_ENTRY.fullmatch(get_entry_name(file)) for file in origins):
            return []
        return [
            "The download is anonymous, and Canvas's gradebook export has no anonymous "
            "ids: no sheet can be filled. Enter the grades in SpeedGrader."
        ]

    def may_be_group(self, name: str, student: Student | None) -> bool:
        """A group's file has the group's name, and the id of one member.

        A student's own file may lack some letters of their name, or have a preferred name.
        """
        if not (student and student.name):
            return False
        name_key, words = normalize_key(name), map(normalize_key, student.name.split())
        has_listed_letters = Counter(name_key) <= Counter(normalize_key(student.name))
        return not has_listed_letters and not any(
            len(w) > 1 and w in name_key for w in words
        )

    def is_sheet(self, table: StudentTable) -> bool:
        keys = table.heading_keys
        if "id" not in keys or not {"student", "lastname"} & set(keys):
            return False
        has_assignments = bool(self.list_grade_columns(table))
        return bool({"sisuserid", "sisloginid"} & set(keys)) or (
            has_assignments
            and ("section" in keys or table.maximum_row_index is not None)
        )

    def list_id_columns(self, table: StudentTable) -> list[int]:
        return table.find_columns(["id"])

    def list_grade_columns(self, table: StudentTable) -> dict[int, str]:
        matches = enumerate(map(ASSIGNMENT_HEADING.fullmatch, table.headings))
        return {index: match["title"] for index, match in matches if match}

    def get_maximum_text(
        self, table: StudentTable, row_index: int, column_index: int
    ) -> str:
        if table.maximum_row_index is None:
            raise UserError(
                f"{table.path.name} has no Points Possible row, labelled in its first cell, "
                f"so the scores for {table.headings[column_index]!r} cannot be scaled. "
                "Export it from Canvas again."
            )
        return table.get_cell(table.maximum_row_index, column_index)

    def list_omitted_columns(self, table: StudentTable, column_index: int) -> set[int]:
        # The import applies every cell that differs from the gradebook, blanks included.
        kept_columns = {*table.find_columns(IDENTITY_KEYS), column_index}
        return set(range(len(table.headings))) - kept_columns

    def create_feedback_file(
        self, path: PurePosixPath, page: bytes
    ) -> tuple[str, bytes]:
        """Canvas shows a returned file under the submitted file's name, suffix included."""
        if path.suffix.lower() == ".zip":
            buffer = io.BytesIO()
            with ZipFile(buffer, "w", ZIP_DEFLATED) as archive:
                archive.writestr("feedback.html", page)
            return str(path), buffer.getvalue()
        output = v4.new_output("display_data", {"text/html": page.decode()})
        cell = v4.new_code_cell(id="feedback", outputs=[output])
        return str(path), v4.writes(v4.new_notebook(cells=[cell])).encode()
