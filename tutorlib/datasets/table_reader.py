"""The raw cell grid of a delimited file or a workbook, without pandas."""

import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any, TextIO

from ..errors import UserError
from ..i18n import _
from .decoding import decode_text, detect_encoding
from .delimited_text import WHITESPACE, Dialect, detect_dialect, parse_rows
from .size_limits import check_size_limits
from .workbook_reader import Cell, is_workbook, read_sheets

# The signatures of gzip, bzip2, xz, Zstandard, 7-Zip and RAR.
COMPRESSED = re.compile(rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ|\(\xb5/\xfd|7z\xbc\xaf|Rar!\x1a")
NOT_DELIMITED_TEXT = re.compile(r"\s*<(\?xml|!doctype|html|meta|table)|%PDF-", re.I)


@dataclass(frozen=True)
class TextGrid:
    """A delimited file. Its `encoding` and `dialect` write it back in the same format."""

    text: str
    encoding: str
    dialect: Dialect

    @cached_property
    def rows(self) -> list[list[str]]:
        """All rows, including empty ones, with untrimmed cells. Lengths may differ."""
        return list(self.iterate_rows())

    def iterate_rows(self) -> Iterator[list[str]]:
        """Parse `rows` one at a time."""
        return parse_rows(self.open_lines(), self.dialect)

    def open_lines(self) -> TextIO:
        """Return `text` as a stream, with spaces for tabs if `dialect` treats them alike."""
        is_whitespace = self.dialect.delimiter == WHITESPACE
        text = self.text.replace("\t", WHITESPACE) if is_whitespace else self.text
        # `StringIO` would copy all of `text`, at four bytes per character.
        return io.TextIOWrapper(io.BytesIO(text.encode()), "utf-8", newline="")


@dataclass(frozen=True)
class SheetGrid:
    """One sheet of a workbook. `rows` starts at cell A1; an empty cell is ""."""

    sheet: str
    rows: list[list[Cell]]


type Grid = TextGrid | SheetGrid


def read_grids(
    path: str | PathLike[str],
    *,
    encoding: str | None = None,
    separator: str | None = None,
    sheet: str | None = None,
) -> list[Grid]:
    """Read the delimited file at `path`, or each visible, non-empty sheet of a workbook.

    The content determines the format, whatever the suffix. `encoding` and `separator`
    override detection, and `sheet` selects one sheet, which may be hidden.
    """
    path = Path(path).expanduser()
    if not path.is_file():
        message = _("There is no file {path}. Check its name and its directory.")
        raise FileNotFoundError(message.format(path=path.absolute()))
    check_size_limits(byte_count=path.stat().st_size)
    data = path.read_bytes()
    if is_workbook(data):
        return [SheetGrid(*item) for item in read_sheets(data, sheet).items()]
    if COMPRESSED.match(data):
        message = _("{name} is compressed. Extract it, and open the file inside it.")
        raise UserError(message.format(name=path.name))
    encoding = encoding or detect_encoding(data)
    text = decode_text(data, encoding)
    if NOT_DELIMITED_TEXT.match(text):
        message = _(
            "{name} is neither delimited text nor a workbook. Open it in a spreadsheet "
            "program and save it as xlsx or as CSV UTF-8."
        )
        raise UserError(message.format(name=path.name))
    if "\0" in text:
        message = _(
            "Line {line} of {name} has a NUL character, so the file is damaged there or "
            "is not text. Correct that line, or save the file again as CSV UTF-8. For "
            "UTF-16 text without a byte order mark, pass encoding='utf-16-le'."
        )
        line = text.count("\n", 0, text.index("\0")) + 1
        raise UserError(message.format(line=line, name=path.name))
    # ASCII is detected as cp1252, but text that is added to it should be UTF-8.
    output_encoding = "utf-8" if encoding == "cp1252" and text.isascii() else encoding
    return [TextGrid(text, output_encoding, detect_dialect(text, separator))]


def read_grid(path: str | PathLike[str], **options: Any) -> Grid:
    """Return the only grid of `read_grids(path, **options)`; refuse several sheets."""
    grids = read_grids(path, **options)
    if len(grids) > 1:
        sheets = {
            grid.sheet: grid.rows for grid in grids if isinstance(grid, SheetGrid)
        }
        largest = max(sheets, key=lambda name: sum(map(len, sheets[name])))
        message = _(
            "The workbook has the sheets {names}. Name one, as in sheet={name!r}."
        )
        raise UserError(
            message.format(names=", ".join(map(repr, sheets)), name=largest)
        )
    return grids[0] if grids else SheetGrid("", [])


def format_cell(cell: Cell) -> str:
    """Return `cell` as text: a boolean as TRUE or FALSE, a date in ISO 8601 format."""
    if isinstance(cell, datetime):
        return str(cell).removesuffix(" 00:00:00")
    return str(cell).upper() if isinstance(cell, bool) else str(cell)
