"""Open any workbook for editing as xlsx, without turning formulas into constants."""

import io
import re
import struct
from pathlib import Path
from zipfile import ZipFile

lazy import olefile
lazy import openpyxl
lazy import python_calamine as calamine

from ...datasets.workbook_reader import ZIP_SIGNATURE, read_sheets
from ...errors import UserError

ODS_FORMULA = re.compile(rb"<[^<>]*\s\w+:formula\s*=")
XLS_RECORD_HEADER = struct.Struct("<HH")  # the record's type and length
XLS_FORMULA_TYPE = 0x0006


def is_xlsx(data: bytes) -> bool:
    """Return whether the workbook `data` is xlsx or xlsm, whatever its suffix."""
    return (
        data.startswith(ZIP_SIGNATURE)
        and "xl/workbook.xml" in ZipFile(io.BytesIO(data)).namelist()
    )


def may_have_formulas(data: bytes) -> bool:
    """Return whether the xls or ods workbook `data` has a formula; True for xlsb."""
    if data.startswith(ZIP_SIGNATURE):
        with ZipFile(io.BytesIO(data)) as archive:
            is_ods = "content.xml" in archive.namelist()
            return not is_ods or bool(ODS_FORMULA.search(archive.read("content.xml")))
    with olefile.OleFileIO(io.BytesIO(data)) as container:
        name = "Workbook" if container.exists("Workbook") else "Book"
        records, offset = container.openstream(name).read(), 0
    while offset + XLS_RECORD_HEADER.size <= len(records):
        record_type, length = XLS_RECORD_HEADER.unpack_from(records, offset)
        if record_type == XLS_FORMULA_TYPE:
            return True
        offset += XLS_RECORD_HEADER.size + length
    return False


def open_workbook(path: Path, active_sheet: str) -> openpyxl.Workbook:
    """Return the workbook at `path`; a converted one opens at `active_sheet`.

    Conversion keeps each sheet's name, visibility and values. It raises `UserError` for
    formulas, of which calamine reads only the last results.
    """
    data = path.read_bytes()
    if is_xlsx(data):
        keep_vba = path.suffix.lower() == ".xlsm"
        return openpyxl.load_workbook(io.BytesIO(data), keep_vba=keep_vba)
    if may_have_formulas(data):
        raise UserError(
            f"{path.name} has formulas, or is in a format that hides them, so its copy "
            "could show outdated totals. Save it as xlsx, which keeps formulas, and give "
            "that to --sheet."
        )
    workbook = openpyxl.Workbook()
    workbook.remove(workbook.worksheets[0])
    source = calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
    for metadata in source.sheets_metadata:
        if metadata.typ != calamine.SheetTypeEnum.WorkSheet:
            continue
        worksheet = workbook.create_sheet(metadata.name)
        if metadata.visible != calamine.SheetVisibleEnum.Visible:
            worksheet.sheet_state = "hidden"
        rows = read_sheets(data, metadata.name).get(metadata.name, [])
        for row_number, row in enumerate(rows, 1):
            for column_number, value in enumerate(row, 1):
                if value != "":
                    cell = worksheet.cell(row_number, column_number, value)
                    cell.data_type = "s" if isinstance(value, str) else cell.data_type
    workbook.active = workbook[active_sheet]
    return workbook
