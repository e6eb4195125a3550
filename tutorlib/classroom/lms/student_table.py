"""A table with a header row and a row per student."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from ...datasets.table_reader import Grid

# First cells of rows that are not students, as `normalize_key` returns them.
MAXIMUM_KEYS = (
    *("pointspossible", "maximumgrade", "maxgrade", "maximumpoints", "maxpoints"),
    *(
        "maximumscore",
        "maxscore",
        "maximum",
        "outof",
        "最高成绩",
        "最高分",
        "满分",
        "滿分",
    ),
)
SUMMARY_KEYS = {"total", "average", "合计", "总计", "平均"}
TEST_STUDENT_KEYS = {"studenttest", "teststudent"}  # Canvas's preview account


@dataclass(frozen=True)
class Student:
    """One row of a roster or a grade sheet."""

    id: str
    name: str = ""
    group: str = ""
    term_id: str = ""  # the same in every assignment; empty if the table has none
    aliases: tuple[str, ...] = ()  # the values of all id columns but serial numbers
    submission_time: str = ""  # unparsed


def normalize_text(text: str) -> str:
    """Return `text` in Unicode form NFKC, with single spaces."""
    return " ".join(unicodedata.normalize("NFKC", text).split())


def normalize_key(text: str) -> str:
    """Return only the letters and digits of `text`, in lower case."""
    return re.sub(r"[\W_]", "", normalize_text(text).lower())


def is_same_name(first: str, second: str) -> bool:
    """Return whether the names `first` and `second` have the same letters in any order."""
    return sorted(normalize_key(first)) == sorted(normalize_key(second))


@dataclass(frozen=True)
class StudentTable:
    """The cells of the file at `path`, whose header is row `header_index`."""

    path: Path
    grid: Grid
    rows: list[list[str]]  # of `grid`, as normalized text
    header_index: int

    def get_cell(self, row_index: int, column_index: int | None) -> str:
        """Return the normalized text at `row_index` and `column_index`, if any."""
        row = self.rows[row_index]
        if column_index is None or column_index >= len(row):
            return ""
        return row[column_index]

    def get_row_keys(self, row_index: int) -> list[str]:
        """Return `normalize_key` of each cell in row `row_index`."""
        return [normalize_key(cell) for cell in self.rows[row_index]]

    def get_row_label(self, row_index: int) -> str:
        """Return the key of the first non-empty cell in row `row_index`."""
        return next(filter(None, self.get_row_keys(row_index)), "")

    @property
    def headings(self) -> list[str]:
        return self.rows[self.header_index]

    @cached_property
    def heading_keys(self) -> list[str]:
        return self.get_row_keys(self.header_index)

    @cached_property
    def maximum_row_index(self) -> int | None:
        """The index of a row of maximum grades, such as Canvas's Points Possible."""
        first_rows = range(self.header_index + 1, len(self.rows))[:5]
        return next(
            (i for i in first_rows if self.get_row_label(i) in MAXIMUM_KEYS), None
        )

    @cached_property
    def student_row_indices(self) -> list[int]:
        """The rows below the header, without blank, repeated header and summary rows."""
        row_indices = []
        for row_index in range(self.header_index + 1, len(self.rows)):
            keys = self.get_row_keys(row_index)
            if (
                any(keys)
                and keys != self.heading_keys
                and row_index != self.maximum_row_index
                and self.get_row_label(row_index) not in SUMMARY_KEYS
                and not TEST_STUDENT_KEYS.intersection(keys)
            ):
                row_indices.append(row_index)
        return row_indices

    def get_column(self, column_index: int) -> list[str]:
        """Return the students' cells in column `column_index`."""
        return [self.get_cell(i, column_index) for i in self.student_row_indices]

    def find_columns(self, keys: Iterable[str]) -> list[int]:
        """Return the indices of the headings among `keys`, in the order of `keys`."""
        headings = list(enumerate(self.heading_keys))
        return [index for key in keys for index, heading in headings if heading == key]

    def find_column(self, keys: Iterable[str]) -> int | None:
        """Return the first of `find_columns(keys)`, or None."""
        return next(iter(self.find_columns(keys)), None)
