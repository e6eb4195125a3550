"""Moodle: `Name_ID_assignsubmission_file` downloads, and the offline grading worksheet."""

import re
from collections.abc import Collection

from ...errors import UserError
from ..archives import File
from .adapter import Adapter, FileOrigin, get_entry_name, get_original_filename
from .student_table import (
    MAXIMUM_KEYS,
    Student,
    StudentTable,
    is_same_name,
    normalize_key,
)

# ID is a participant's or a group's; the default group has none.
ENTRY = re.compile(
    r"(?P<name>.*?)(?:_(?P<id>\d+))?_assignsubmission_[a-z]+_?(?P<stem>.*)"
)
PARTICIPANT = re.compile(
    r"(?P<prefix>\D{2,}?) ?(?P<id>\d+)"
)  # the prefix is translated
KNOWN_PREFIX_KEYS = {
    *("participant", "participante", "deelnemer", "teilnehmerin"),
    *("参与人", "参与者", "参加者"),
}
GRADE_KEYS = (
    *("grade", "note", "calificación", "cijfer", "bewertung", "成绩", "評点"),
)
SCALE_KEYS = "scale", "barème", "escala", "schaal", "skala", "量表", "等级", "評価尺度"
FORMATTED_MAXIMUM = re.compile(r"\d+[.,]\d+")
MIN_COLUMN_COUNT = 6  # of an unedited worksheet
# "Last modified (submission)" and "Last modified (grade)", in any language.
QUALIFIED_HEADING = re.compile(r"(?P<label>.+?) ?\(.+\)")


class Moodle(Adapter):
    name = "Moodle"
    has_single_grade_column = True
    has_assignment_ids = True
    feedback_instructions = (
        "Enable Feedback files in the assignment's settings, then choose Upload multiple "
        "feedback files in a zip."
    )

    def parse_file(self, file: File) -> FileOrigin | None:
        if not (match := ENTRY.fullmatch(get_entry_name(file))):
            return None
        filename = get_original_filename(file, match["stem"]) or file.name
        return FileOrigin(match["id"] or match["name"], filename, match["name"])

    def list_download_warnings(self, origins: dict[File, FileOrigin]) -> list[str]:
        return [
            "Group members and submission times come from the worksheet in --sheet."
        ]

    def match_student(
        self, submitter: str, name: str, students: Collection[Student]
    ) -> tuple[str, str]:
        """A group's id may equal a participant's, so the names must agree too."""
        listed_name = next((each.name for each in students if each.id == submitter), "")
        name_key = normalize_key(name)
        if (
            name_key in KNOWN_PREFIX_KEYS  # anonymous marking
            or normalize_key(listed_name) in name_key
            or is_same_name(listed_name, name)
        ):
            return submitter, ""
        return name, (
            f"The download names {name!r}, but participant {submitter} is "
            f"{listed_name!r}. If it is a group, give --sheet a worksheet whose Group "
            "column lists its members; otherwise download both again."
        )

    def is_group_copy(self, name: str, student: Student) -> bool:
        """Older versions give each member a copy, named `Group-First Last`."""
        group_key = normalize_key(student.group)
        return bool(group_key) and any(
            normalize_key(name[: hyphen.start()]) == group_key
            and (member_key := normalize_key(name[hyphen.end() :]))
            and (
                member_key in KNOWN_PREFIX_KEYS
                or is_same_name(member_key, student.name)
            )
            for hyphen in re.finditer("-", name)
        )

    def is_sheet(self, table: StudentTable) -> bool:
        return bool(self.list_id_columns(table))

    def list_id_columns(self, table: StudentTable) -> list[int]:
        """In an unknown language, the worksheet must have its original structure."""
        for index, heading in enumerate(table.headings):
            prefix_key = find_participant_prefix(table.get_column(index))
            if not (heading and prefix_key) or PARTICIPANT.fullmatch(heading):
                continue
            if prefix_key in KNOWN_PREFIX_KEYS or (
                index == 0
                and len(table.headings) >= MIN_COLUMN_COUNT
                and self.list_grade_columns(table)
                and self.get_submission_time_column(table) is not None
            ):
                return [index]
        return []

    def list_name_columns(self, table: StudentTable) -> list[int]:
        """Names follow the identifier, except in anonymous marking."""
        cells = table.get_column(1)
        is_named = 2 * len(set(cells)) > len(
            cells
        ) and 1 not in self.list_grade_columns(table)
        return [1] if is_named and self.list_id_columns(table) == [0] else []

    def parse_id(self, text: str) -> str:
        match = PARTICIPANT.fullmatch(text)
        return match["id"] if match else text

    def get_submission_time_column(self, table: StudentTable) -> int | None:
        if (index := table.find_column(["lastmodifiedsubmission"])) is not None:
            return index
        matches = [QUALIFIED_HEADING.fullmatch(heading) for heading in table.headings]
        labels = [match["label"] if match else "" for match in matches]
        return next(
            (i for i, label in enumerate(labels) if label and labels.count(label) == 2),
            None,
        )

    def list_grade_columns(self, table: StudentTable) -> dict[int, str]:
        """The grade column precedes the maximum, which is the same in every row."""
        indices = table.find_columns(GRADE_KEYS) or [
            index - 1
            for index in range(len(table.headings) - 1, 1, -1)
            if table.headings[index]
            and len(values := set(table.get_column(index))) == 1
            and FORMATTED_MAXIMUM.fullmatch(values.pop())
        ]
        return {index: table.headings[index] for index in indices[:1]}

    def get_maximum_text(
        self, table: StudentTable, row_index: int, column_index: int
    ) -> str | None:
        if table.find_columns(SCALE_KEYS):
            raise UserError(
                f"{table.path.name} is graded on a Moodle scale, which accepts labels and "
                "no numbers. Set the assignment's grade type to Point, and download the "
                "worksheet again."
            )
        if (maximum_column := table.find_column(MAXIMUM_KEYS)) is not None:
            return table.get_cell(row_index, maximum_column)
        grade_column = next(iter(self.list_grade_columns(table)), column_index)
        if grade_column + 1 < len(table.headings):
            return table.get_cell(row_index, grade_column + 1)
        return None

    def limit_grade(self, grade: float, maximum: float) -> float:
        return min(grade, maximum)

    def list_upload_warnings(self, has_changed_grades: bool) -> list[str]:
        if not has_changed_grades:
            return []
        return [
            "Moodle skips a row whose grade changed after the worksheet was downloaded. If "
            "you uploaded an earlier version, download the worksheet again for --sheet."
        ]


def find_participant_prefix(cells: list[str]) -> str:
    """Return the key of the word that precedes the number in all `cells`, or ""."""
    matches = [PARTICIPANT.fullmatch(cell) for cell in cells if cell]
    keys = {normalize_key(match["prefix"]) if match else "" for match in matches}
    return keys.pop() if len(keys) == 1 else ""
