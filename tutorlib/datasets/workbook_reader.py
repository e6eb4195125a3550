"""Typed cells of an xlsx, xls or ods workbook."""

import io
import re
from datetime import date, time, timedelta
from typing import Any
from zipfile import BadZipFile, ZipFile

lazy import openpyxl
lazy import python_calamine as calamine

from ..errors import UserError
from ..i18n import _
from .size_limits import check_size_limits

type Cell = str | int | float | bool | date | time | timedelta

ZIP_SIGNATURE, OLE_SIGNATURE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


def is_workbook(data: bytes) -> bool:
    """Return whether `data` starts with the signature of a workbook's container."""
    return data.startswith((ZIP_SIGNATURE, OLE_SIGNATURE))


def read_sheets(data: bytes, sheet: str | None = None) -> dict[str, list[list[Cell]]]:
    """Return the rows of `sheet` or, by default, of each visible, non-empty sheet."""
    try:
        has_padded_format = inspect_archive(data)
        workbook = calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
        if sheet is not None and sheet not in workbook.sheet_names:
            message = _("The workbook has no sheet {sheet!r}. Its sheets are {names}.")
            names = ", ".join(map(repr, workbook.sheet_names))
            raise UserError(message.format(sheet=sheet, names=names))
        visible_names = [
            metadata.name
            for metadata in workbook.sheets_metadata
            if metadata.visible == calamine.SheetVisibleEnum.Visible
            and metadata.typ == calamine.SheetTypeEnum.WorkSheet
        ]
        sheets = {
            name: read_sheet_rows(workbook, name)
            for name in ([sheet] if sheet else visible_names)
        }
    except (BadZipFile, calamine.CalamineError) as error:
        if oversize := re.search(r"(\d+) cells requested", str(error)):
            check_size_limits(cell_count=int(oversize[1]))
        message = _(
            "The file is damaged, has a password or is a compressed archive. Extract an "
            "archive; open a workbook in a spreadsheet program and save it again as xlsx."
        )
        raise UserError(message) from error
    if has_padded_format:
        restore_leading_zeros(data, sheets)
    return {name: rows for name, rows in sheets.items() if rows}


def inspect_archive(data: bytes) -> bool:
    """Check the decompressed size of `data`; return whether it has a format like 0000."""
    if not data.startswith(ZIP_SIGNATURE):
        return False
    with ZipFile(io.BytesIO(data)) as archive:
        check_size_limits(byte_count=sum(item.file_size for item in archive.infolist()))
        return "xl/styles.xml" in archive.namelist() and bool(
            re.search(rb'formatCode="00+"', archive.read("xl/styles.xml"))
        )


def read_sheet_rows(workbook: Any, name: str) -> list[list[Cell]]:
    """Return the rows of the sheet `name` of `workbook`, starting at cell A1."""
    sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
    last_row, last_column = sheet.end or (0, 0)
    check_size_limits(cell_count=(last_row + 1) * (last_column + 1))
    rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    return [list(map(normalize_cell, row)) for row in rows]


def normalize_cell(value: Any) -> Cell:
    """Return `value`, with an integral float as an int and an error as its text."""
    if isinstance(value, float) and value.is_integer() and abs(value) < 2**53:
        return int(value)
    return value.value if isinstance(value, calamine.CellError) else value


def restore_leading_zeros(data: bytes, sheets: dict[str, list[list[Cell]]]) -> None:
    """Replace each integer in `sheets` that is displayed as 0007 with that text.

    calamine does not expose number formats, so openpyxl reads them from `data`.
    """
    workbook = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
    for name, rows in sheets.items():
        width = max(map(len, rows), default=1)
        for row, cells in zip(rows, workbook[name].iter_rows(1, len(rows), 1, width)):
            for index, (value, cell) in enumerate(zip(row, cells)):
                if type(value) is int and re.fullmatch("00+", cell.number_format or ""):
                    row[index] = str(value).zfill(len(cell.number_format))
