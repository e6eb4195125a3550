"""Brightspace: `USERID-FOLDERID - Name - TIME` downloads, and the grades export."""

import re
from collections.abc import Collection

from ...errors import UserError
from ..archives import File
from ..times import parse_time
from .adapter import Adapter, FileOrigin, get_entry_name, get_original_filename
from .student_table import Student, StudentTable, normalize_key

# The time has no colon: "Sep 20, 2024 935 PM".
ENTRY = re.compile(
    r"(?P<id>\d+)-\d+ - (?P<name>.+?) ?- (?P<date>(?:(?! - ).)*\d{4}(?:(?! - ).)*?)"
    r" (?P<hour>\d\d?)[_:]?(?P<minute>\d\d)(?P<period> ?[AaPp]\.?[Mm]\.?)?"
    r"(?: - (?P<stem>.*))?"
)
GRADE_HEADING = re.compile(
    r"(?P<title>.*?)(?: Points Grade(?: ?<[^<>]*>)?| ?<[^<>]*Max ?Points[^<>]*>)",
    re.IGNORECASE,
)
MAXIMUM = re.compile(r"Max ?Points: ?([^\s>]*)", re.IGNORECASE)
ID_KEYS = "username", "orgdefinedid"
IDENTITY_KEYS = *ID_KEYS, "lastname", "firstname", "email"


class Brightspace(Adapter):
    name = "Brightspace"
    has_cumulative_uploads = True
    feedback_instructions = "Upload the zip with Add Feedback Files on the assignment."

    def parse_file(self, file: File) -> FileOrigin | None:
        if not (match := ENTRY.fullmatch(get_entry_name(file))):
            return None
        fields = match.groupdict("")
        try:
            time = parse_time("{date} {hour}:{minute}{period}".format_map(fields))
        except UserError as cause:
            raise UserError(
                f"The time in {file.parts[0]!r} is unreadable: {cause}"
            ) from None
        filename = get_original_filename(file, fields["stem"]) or file.name
        return FileOrigin(fields["id"], filename, fields["name"], time)

    def list_download_warnings(self, origins: dict[File, FileOrigin]) -> list[str]:
        return [
            "The download's ids are Brightspace's internal ones; --sheet or --roster "
            "matches them to usernames."
        ]

    def match_student(
        self, submitter: str, name: str, students: Collection[Student]
    ) -> tuple[str, str]:
        """`name` is a full name, which some institutions precede with an id."""
        if any(student.id == submitter for student in students):
            return submitter, ""
        first_word, _separator, remainder = name.partition(" ")
        matches = [
            student
            for student in students
            if first_word in (student.id, *student.aliases)
            and (split_name(remainder) == split_name(student.name) or not student.name)
        ] or [
            student
            for student in students
            if split_name(name) == split_name(student.name)
        ]
        if len(matches) == 1:
            return matches[0].id, ""
        return submitter, (
            f"{name!r} matches {len(matches)} students in the class list. Enter this "
            "grade in Brightspace, or list the members in a Group column if it is a group."
        )

    def is_sheet(self, table: StudentTable) -> bool:
        return self.get_end_column(table) is not None and bool(
            self.list_id_columns(table)
        )

    def get_end_column(self, table: StudentTable) -> int | None:
        """Return the End-of-Line Indicator column of `table`, which holds only "#"."""
        named_columns = [i for i, heading in enumerate(table.headings) if heading]
        if named_columns and set(table.get_column(named_columns[-1])) == {"#"}:
            return named_columns[-1]
        return table.find_column(["endoflineindicator"])

    def list_id_columns(self, table: StudentTable) -> list[int]:
        return table.find_columns(ID_KEYS) or [
            index
            for index, heading in enumerate(table.headings)
            if not heading.startswith("#")
            and all(re.match(r"#.", text) for text in table.get_column(index))
        ]

    def list_grade_columns(self, table: StudentTable) -> dict[int, str]:
        matches = enumerate(map(GRADE_HEADING.fullmatch, table.headings))
        return {index: match["title"] for index, match in matches if match}

    def get_maximum_text(
        self, table: StudentTable, row_index: int, column_index: int
    ) -> str | None:
        match = MAXIMUM.search(table.headings[column_index])
        return match[1] if match else None

    def list_omitted_columns(self, table: StudentTable, column_index: int) -> set[int]:
        kept_columns = {
            *self.list_id_columns(table),
            *table.find_columns(IDENTITY_KEYS),
            column_index,
            self.get_end_column(table),
        }
        return {i for i in range(len(table.headings)) if i not in kept_columns}


def split_name(name: str) -> list[str]:
    """Return the sorted words of `name`, so that "Lee, Ann" equals "Ann Lee"."""
    return sorted(filter(None, map(normalize_key, re.split(r"[\s,]+", name))))
