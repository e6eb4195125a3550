"""No LMS: `ID.ipynb`, `ID.zip` or `ID/` per student, and a plain list as the sheet."""

import re

from ..archives import File
from .adapter import Adapter, FileOrigin, get_entry_name
from .chaoxing import COPY_SUFFIX, Chaoxing
from .student_table import MAXIMUM_KEYS, StudentTable

ADMINISTRATIVE_SUFFIXES = {
    *(".csv", ".tsv", ".xlsx", ".xls", ".ods", ".md", ".txt", ".log", ".xml", ".yml"),
}
# "HW1 (20 pts)", "HW1 (20)", "HW1 [out of 20]", "HW1 /20" and "作业1(满分20分)".
HEADING_WITH_MAXIMUM = re.compile(
    r"(?P<title>.+?) ?(?:[(\[] ?(?:/|max(?:imum)?[.:]?|out of|满分:?)?|/|out of) ?"
    r"(?P<maximum>\d{1,3}(?:[.,]\d+)?) ?(?:pts?\.?|points?|marks?|分)? ?[)\]]?",
    re.IGNORECASE,
)


def is_administrative_file(file: File) -> bool:
    """Return whether `file` is a roster, a README or the like among the submissions."""
    if len(file.parts) > 1 or ".ipynb" in file.name:
        return False
    return file.suffix in ADMINISTRATIVE_SUFFIXES or file.name == "index.html"


class Directory(Adapter):
    name = "plain"
    maximum_advice = "Write it as a positive number, such as 20 or 12.5."

    def parse_file(self, file: File) -> FileOrigin:
        entry_name = get_entry_name(file)
        student = COPY_SUFFIX.sub("", entry_name).strip() or entry_name
        return Chaoxing().parse_file(file) or FileOrigin(student, file.name)

    def identify_files(self, files: list[File]) -> dict[File, FileOrigin]:
        origins = super().identify_files(files)
        students = {
            origin.submitter
            for file, origin in origins.items()
            if not is_administrative_file(file)
        }
        return {file: o for file, o in origins.items() if o.submitter in students}

    def list_grade_columns(self, table: StudentTable) -> dict[int, str]:
        return {
            index: match["title"]
            if (match := HEADING_WITH_MAXIMUM.fullmatch(heading))
            else heading
            for index, heading in enumerate(table.headings)
            if heading and table.heading_keys[index] not in MAXIMUM_KEYS
        }

    def get_maximum_text(
        self, table: StudentTable, row_index: int, column_index: int
    ) -> str | None:
        heading = table.get_cell(table.header_index, column_index)
        if match := HEADING_WITH_MAXIMUM.fullmatch(heading):
            return match["maximum"]
        if (maximum_column := table.find_column(MAXIMUM_KEYS)) is not None:
            return table.get_cell(row_index, maximum_column)
        if table.maximum_row_index is not None:
            return table.get_cell(table.maximum_row_index, column_index) or None
        return None

    def get_decimal_separator(self, delimiter: str) -> str:
        """Spreadsheets delimit with semicolons in locales with a decimal comma."""
        return "," if delimiter == ";" else "."

    def list_omitted_columns(self, table: StudentTable, column_index: int) -> set[int]:
        return set()
