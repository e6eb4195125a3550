"""The rule that selects which column of a grade sheet receives a homework's scores."""

import re
from itertools import filterfalse

from ...errors import UserError
from .adapter import Adapter
from .directory import Directory
from .student_table import StudentTable, normalize_key, normalize_text

HOMEWORK_WORDS = (
    "hw|homework|assignment|problem set|pset|tarea|tarefa|devoir|compito|huiswerk|opdracht"
    "|hausaufgabe|aufgabe|übungsblatt"
)
CHINESE_DIGITS = "一二三四五六七八九"
NUMBER = rf"\d+|[{CHINESE_DIGITS}]?十[{CHINESE_DIGITS}]?|[{CHINESE_DIGITS}]"
HOMEWORK_NUMBER = re.compile(
    rf"(?:\b(?:{HOMEWORK_WORDS})|作业|作業|課題)(?: n[o°])?[\s_#.-]*(?P<number>{NUMBER})"
    rf"|第(?P<ordinal>{NUMBER})次作[业業]",
    re.IGNORECASE,
)
GENERIC_GRADE_KEYS = {
    "grade",
    "score",
    "points",
    "mark",
    "成绩",
    "成績",
    "分数",
    "得分",
}
ASSESSMENT_WORD = re.compile(
    r"\b(quiz|exam|midterm|final|test|lab|project|total|grade|score)|考试|测验|成绩",
    re.IGNORECASE,
)


def parse_homework_number(text: str) -> int:
    """Return the value of `text`, in digits or a Chinese numeral below 100."""
    if text.isdecimal():
        return int(text)
    values = {digit: value for value, digit in enumerate(CHINESE_DIGITS, 1)}
    tens, separator, units = text.rpartition("十")
    return (10 * values.get(tens, 1) if separator else 0) + values.get(units, 0)


def split_title(title: str) -> tuple[int | None, str]:
    """Split `title` into its homework number and the key of its remaining text.

    "Homework 1: K-Means" and "hw01_kmeans" both give (1, "kmeans").
    """
    if not (match := HOMEWORK_NUMBER.search(title)):
        return None, normalize_key(title)
    remainder = normalize_key(title[: match.start()] + title[match.end() :])
    number = parse_homework_number(match["number"] or match["ordinal"])
    return number, "" if remainder in GENERIC_GRADE_KEYS else remainder


def list_identifying_columns(titles: dict[int, str], homework: str) -> list[int]:
    """Return the columns whose entry in `titles` identifies `homework` and nothing else.

    The topic takes precedence over the number, because courses number from 0 or from 1.
    """
    number, topic = split_title(homework)
    parts = {index: split_title(title) for index, title in titles.items()}
    by_topic = [index for index in parts if topic and parts[index][1] == topic]
    by_both = [index for index in by_topic if parts[index][0] == number]
    by_number = [
        index for index in parts if number is not None and parts[index] == (number, "")
    ]
    return by_both or by_topic + by_number


def select_grade_column(
    table: StudentTable, adapter: Adapter, homework: str, requested: str | None
) -> int | None:
    """Return the column of `homework` in `table`, a sheet of `adapter`.

    `requested` is the value of --column. None means that a plain list gains a column.
    Raises `UserError`, with the candidates, unless exactly one column qualifies.
    """
    titles = adapter.list_grade_columns(table)
    is_plain = isinstance(adapter, Directory)
    if requested:
        columns = list_requested_columns(table, titles, normalize_text(requested))
        if not columns and is_plain and requested == homework:
            return None
    elif adapter.has_single_grade_column:
        columns = list(titles)
    else:
        columns = list_identifying_columns(titles, homework)
        if is_plain and not columns:
            titles = {i: title for i, title in titles.items() if is_assessment(title)}
            if not titles:
                return None
            if (
                len(titles) == 1
                and normalize_key(*titles.values()) in GENERIC_GRADE_KEYS
            ):
                columns = list(titles)
    if len(columns) == 1:
        return columns[0]
    candidates = columns or list(titles) or range(len(table.headings))
    headings = [table.headings[index] for index in candidates]
    if not (headings := list(filterfalse(adapter.is_calculated, headings))):
        raise UserError(
            f"{table.path.name} offers only calculated columns for {homework}. Name its "
            f"own column with --column, or create one in {adapter.name} and export again."
        )
    addition = f" `--column {homework}` adds a new one." if is_plain else ""
    raise UserError(
        f"Which column of {table.path.name} is {homework}? Name it with --column. "
        f"The candidates are: {', '.join(map(repr, headings))}.{addition}"
    )


def is_assessment(title: str) -> bool:
    """Return whether `title`, in a plain list, may head a column of grades."""
    is_generic = normalize_key(title) in GENERIC_GRADE_KEYS
    return is_generic or bool(
        HOMEWORK_NUMBER.search(title) or ASSESSMENT_WORD.search(title)
    )


def list_requested_columns(
    table: StudentTable, titles: dict[int, str], requested: str
) -> list[int]:
    """Return the columns of `table` that `requested` names, exactly or else in part.

    A partial match is one of `titles`, and never splits a word or a number.
    """
    requested = requested.casefold()
    headings = [heading.casefold() for heading in table.headings]
    exact = [
        index
        for index, heading in enumerate(headings)
        if requested in (heading, titles.get(index, "").casefold())
    ]
    pattern = re.compile(rf"(?<![a-z\d]){re.escape(requested)}(?![a-z\d])")
    return exact or [index for index in titles if pattern.search(headings[index])]
