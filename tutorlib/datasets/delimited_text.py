"""Dialect detection and row parsing for CSV and other delimited text."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import filterfalse, islice
from typing import TextIO

lazy import clevercsv

from ..errors import UserError
from ..i18n import _
from .cell_syntax import COMMENT, is_number
from .size_limits import check_size_limits

DELIMITERS = ",;\t|"
WHITESPACE = " "  # as a delimiter, any run of spaces and tabs
PADDING_TAB = re.compile(r'[,;|][ "]*\t|\t[ "]*[,;|]')
DECIMAL_COMMA_ROW = re.compile(r"( *-?\d+(,\d+)?([eE][-+]?\d+)?( |$))+ *")
SAMPLE_LINES, SAMPLE_CHARACTERS = 60, 50_000


@dataclass(frozen=True)
class Dialect:
    """Keyword arguments for `csv.reader` and `csv.writer`; the quote character is `"`."""

    delimiter: str = ","
    lineterminator: str = "\n"
    skipinitialspace: bool = False


def detect_dialect(text: str, separator: str | None = None) -> Dialect:
    """Return the dialect of `text`; `separator`, if given, is its delimiter."""
    delimiter = WHITESPACE if separator == r"\s+" else separator
    if delimiter is None:
        delimiter = detect_delimiter(text)
    elif not isinstance(delimiter, str) or not re.fullmatch(r'[^"\r\n]', delimiter):
        message = _(
            "separator must be one character, such as ';', or ' ' for any run of spaces "
            "and tabs; got {value!r}."
        )
        raise UserError(message.format(value=separator))
    line_end = re.search(r"\r\n?|\n", text)
    is_padded = delimiter == WHITESPACE or ('"' in text and f'{delimiter} "' in text)
    return Dialect(delimiter, line_end[0] if line_end else "\n", is_padded)


def detect_delimiter(text: str) -> str:
    """Return the delimiter of `text`, or a comma if it has one column."""
    if declaration := re.match(r'"?sep=(.)"?[\r\n]', text):  # Excel's convention
        return declaration[1]
    # Comments and a title above an empty line are no evidence: they have punctuation.
    title = re.match(r".+\n\r?\n(?=.+\n.*\S)", text)
    matches = re.compile(r"[^\r\n]+").finditer(text, title.end() if title else 0)
    non_empty = filter(str.strip, (match[0] for match in matches))
    lines = list(islice(filterfalse(COMMENT.match, non_empty), SAMPLE_LINES))
    sample = "\n".join(lines)[:SAMPLE_CHARACTERS]
    # Beside a tab in every line, commas are part of the cells, unless the tab is padding.
    if has_constant_count(lines, "\t") and not PADDING_TAB.search(sample):
        return "\t"
    if is_space_separated(lines):
        return WHITESPACE
    dialect = clevercsv.Detector().detect(sample, DELIMITERS, method="consistency")
    if dialect and dialect.delimiter:
        return dialect.delimiter
    return "，" if has_constant_count(lines, "，") else ","


def is_space_separated(lines: list[str]) -> bool:
    """Return whether most `lines` have equally many fields and no other delimiter."""
    rows = [
        line.split()
        for line in (re.sub(r'"[^"]*"', "text", line) for line in lines)
        if set(line.strip()).isdisjoint(DELIMITERS + "，")
        or (DECIMAL_COMMA_ROW.fullmatch(line) and not is_number(line))
    ]
    # Words alone ("Ann Lee") and values under a one-word name ("1 200") are one column.
    widths = {len(row) for row in rows[len(rows) // 2 :] if any(map(is_number, row))}
    table = [row for row in rows if {len(row)} == widths != {1}]
    return 2 * len(table) > len(lines) and (
        all(len(line.split()) > 1 for line in lines)
        or not any(map(is_number, table[0]))
    )


def has_constant_count(lines: list[str], delimiter: str) -> bool:
    """Return whether all `lines` contain `delimiter`, and equally often."""
    counts = {line.strip().count(delimiter) for line in lines}
    return len(counts) == 1 and 0 not in counts


def parse_rows(lines: TextIO, dialect: Dialect) -> Iterator[list[str]]:
    """Yield the rows of cells in `lines` according to `dialect`.

    Parsing is strict, because an unclosed quote would merge the following rows into a cell.
    """
    number = width = 0
    try:
        for number, row in enumerate(
            csv.reader(lines, strict=True, **vars(dialect)), 1
        ):
            width = max(width, len(row))
            check_size_limits(cell_count=width * number)
            yield row
    except csv.Error as error:
        message = _(
            "Row {row} cannot be split into cells ({cause}). Look for a stray "
            "quotation mark there."
        )
        raise UserError(message.format(row=number + 1, cause=error)) from None
