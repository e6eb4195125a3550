"""Blackboard: `title_USERNAME_attempt_TIME_filename` downloads, and the Grade Center."""

import re
from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from itertools import takewhile

from ...datasets.decoding import decode_text
from ...errors import UserError
from ..archives import File
from .adapter import Adapter, FileOrigin, get_entry_name, get_original_filename
from .student_table import Student, StudentTable, normalize_key

# The word before the time is "attempt" in the instructor's language.
ENTRY = re.compile(
    r"(?P<prefix>.+?)_[^_\d]+_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<stem>.*))?"
)
RECEIPT_USERNAME = re.compile(rb"\(([!-~]+)\)\s*$")  # "Name: Full Name (username)"
MAX_RECEIPT_BYTES = 2**20
# A receipt's label, indented file name, or English placeholder for an empty section.
RECEIPT_BOILERPLATE = re.compile(
    r".{0,40}[:：]\s*|\t.*|\s*|(?:There (?:is|are) no student|No files were attached) .*"
)
# "Title [Total Pts: 100 Score] |77"; the words in the brackets are translated.
GRADE_HEADING = re.compile(
    r"(?P<title>.*?) ?(?:\[(?P<details>[^\[\]]*)\] ?)?\| ?\d+"
    r"|(?P<bare_title>.*?) ?\[(?P<bare_details>Total Pts:[^\[\]]*)\]",
    re.IGNORECASE,
)
COLUMN_DETAILS = re.compile(
    r"[^:]*: ?(?P<qualifier>\D*?) ?(?P<maximum>\d[\d.,]*) ?(?P<display>.*)"
)
NON_SCORE_DISPLAY_KEYS = {"percentage", "letter", "text", "completeincomplete"}
USERNAME_COLUMN_INDEX = 2  # after the last and first names
MAX_LETTER_GRADE_LENGTH = 4


class Blackboard(Adapter):
    name = "Blackboard"
    feedback_instructions = (
        "Blackboard has no bulk upload of feedback: attach each page to its attempt."
    )

    def parse_file(self, file: File) -> FileOrigin | None:
        """The result's `submitter` still starts with the assignment's title."""
        if not (match := ENTRY.fullmatch(get_entry_name(file))):
            return None
        try:
            time = datetime.strptime(match["time"], "%Y-%m-%d-%H-%M-%S")
        except ValueError:
            return None
        filename = get_original_filename(file, match["stem"])
        return FileOrigin(match["prefix"], filename, time=time)

    def identify_files(self, files: list[File]) -> dict[File, FileOrigin]:
        origins = super().identify_files(files)
        title = find_title_prefix(origins)
        texts = extract_student_texts(
            {f: o.submitter for f, o in origins.items() if is_receipt(f, o)}
        )
        return {
            file: replace(
                origin,
                submitter=origin.submitter.removeprefix(title),
                text=texts.get(file, ""),
            )
            for file, origin in origins.items()
        }

    def may_be_group(self, name: str, student: Student | None) -> bool:
        """A group's file has the group's name in place of a username."""
        return student is None

    def is_sheet(self, table: StudentTable) -> bool:
        return any(map(GRADE_HEADING.fullmatch, table.headings[1:]))

    def list_id_columns(self, table: StudentTable) -> list[int]:
        return table.find_columns(["username", "gebruikersnaam", "用户名"]) or [
            USERNAME_COLUMN_INDEX
        ] * (min(self.list_grade_columns(table)) > USERNAME_COLUMN_INDEX)

    def list_grade_columns(self, table: StudentTable) -> dict[int, str]:
        matches = enumerate(map(GRADE_HEADING.fullmatch, table.headings))
        return {i: m["title"] or m["bare_title"] or "" for i, m in matches if m}

    def is_calculated(self, heading: str) -> bool:
        """A calculated column has "up to", in any language, before its maximum."""
        details = COLUMN_DETAILS.fullmatch(get_details_text(heading))
        return bool(details and details["qualifier"])

    def get_maximum_text(
        self, table: StudentTable, row_index: int, column_index: int
    ) -> str | None:
        heading = table.headings[column_index]
        if not (text := get_details_text(heading)):
            return None
        if not (details := COLUMN_DETAILS.fullmatch(text)):
            return text
        if self.is_calculated(heading):
            raise UserError(
                f"{heading!r} is a column that Blackboard calculates. Name the "
                "assignment's own column with --column."
            )
        if normalize_key(details["display"]) in NON_SCORE_DISPLAY_KEYS:
            raise UserError(
                f"{heading!r} is not displayed as points. Set the column's primary "
                "display to Score in Blackboard, and download the sheet again."
            )
        return details["maximum"]

    def is_ungraded(self, text: str) -> bool:
        """A status such as "Needs Grading" is translated, but longer than any grade."""
        is_status = text[:1].isalpha() and (
            len(text) > MAX_LETTER_GRADE_LENGTH or not text.isascii()
        )
        return is_status or super().is_ungraded(text)


def get_details_text(heading: str) -> str:
    """Return the bracketed text of a grade column's `heading`, or an empty string."""
    match = GRADE_HEADING.fullmatch(heading)
    return (match and (match["details"] or match["bare_details"])) or ""


def is_receipt(file: File, origin: FileOrigin) -> bool:
    """Return whether `file`, with `origin`, is Blackboard's record of an attempt."""
    return not origin.filename and file.suffix == ".txt"


def extract_student_texts(receipts: dict[File, str]) -> dict[File, str]:
    """Return the submission text and comments that the student typed in each of `receipts`.

    `receipts` maps each file to its student. An empty section has a translated
    placeholder, recognized as a line that most students share.
    """
    paragraphs: dict[File, list[str]] = {}
    students_by_line: dict[str, set[str]] = defaultdict(set)
    majority = max(1, len(set(receipts.values())) // 2)
    for file, student in receipts.items():
        with file.path.open("rb") as receipt, suppress(UserError):
            lines = decode_text(receipt.read(MAX_RECEIPT_BYTES)).splitlines()
            for line in lines:
                students_by_line[line].add(student)
            # The header is skipped: its grade changes between downloads.
            paragraphs[file] = "\n".join(lines).split("\n\n")[1:]

    def is_student_line(line: str) -> bool:
        is_shared = len(students_by_line[line]) > majority
        return not (is_shared or RECEIPT_BOILERPLATE.fullmatch(line))

    return {
        file: "\n\n".join(p for p in each if any(map(is_student_line, p.splitlines())))
        for file, each in paragraphs.items()
    }


def find_title_prefix(origins: dict[File, FileOrigin]) -> str:
    """Return the text before the usernames; both may contain underscores."""
    for file, origin in origins.items():
        if is_receipt(file, origin):
            with file.path.open("rb") as receipt:
                match = RECEIPT_USERNAME.search(receipt.readline(1000))
            if match and origin.submitter.endswith(f"_{match[1].decode()}"):
                return origin.submitter.removesuffix(match[1].decode())
    word_lists = {
        tuple(origin.submitter.split("_")[:-1]) for origin in origins.values()
    }
    shared_words = takewhile(lambda words: len(set(words)) == 1, zip(*word_lists))
    return "".join(f"{words[0]}_" for words in shared_words)
