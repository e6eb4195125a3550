"""Write a copy of a grade sheet in its original format, with some cells replaced."""

import csv
import io

from ...datasets.table_reader import SheetGrid, TextGrid
from ...errors import UserError
from ..spreadsheet_text import format_number
from .student_table import StudentTable
from .workbook_conversion import open_workbook

EDITABLE_WORKBOOK_SUFFIXES = ".xlsx", ".xlsm"


def get_output_suffix(table: StudentTable) -> str:
    """Return the suffix of the copy of `table`; xls and ods workbooks become xlsx."""
    suffix = table.path.suffix
    is_kept = (
        isinstance(table.grid, TextGrid) or suffix.lower() in EDITABLE_WORKBOOK_SUFFIXES
    )
    return suffix if is_kept else ".xlsx"


def format_sheet(
    table: StudentTable,
    column_index: int,
    cells: dict[int, float | str],
    omitted_columns: set[int],
    decimal_separator: str,
) -> bytes:
    """Return `table` with `cells`, by row index, in column `column_index`.

    `omitted_columns` are removed. `decimal_separator` applies to delimited text.
    """
    if isinstance(table.grid, SheetGrid):
        return format_workbook(table, table.grid, column_index, cells, omitted_columns)
    buffer = io.StringIO()
    writer = csv.writer(buffer, **vars(table.grid.dialect))
    is_new_column = table.header_index in cells
    for row_index, original_row in enumerate(table.grid.rows):
        row = list(original_row)
        if row_index in cells or (
            is_new_column and row and row_index > table.header_index
        ):
            row += [""] * (column_index + 1 - len(row))
        if (value := cells.get(row_index)) is not None:
            is_text = isinstance(value, str)
            text = str(value) if is_text else format_number(float(value))
            row[column_index] = (
                text if is_text else text.replace(".", decimal_separator)
            )
        writer.writerow(cell for i, cell in enumerate(row) if i not in omitted_columns)
    return buffer.getvalue().encode(table.grid.encoding)


def format_workbook(
    table: StudentTable,
    grid: SheetGrid,
    column_index: int,
    cells: dict[int, float | str],
    omitted_columns: set[int],
) -> bytes:
    """Return the xlsx file of `format_sheet`; `grid` is the sheet of `table`."""
    workbook = open_workbook(table.path, grid.sheet)
    worksheet = workbook[grid.sheet]
    for row_index, value in cells.items():
        worksheet.cell(row_index + 1, column_index + 1, value)
    for index in sorted(omitted_columns, reverse=True):
        worksheet.delete_cols(index + 1)
    for each in workbook.worksheets if omitted_columns else ():
        if any(cell.data_type == "f" for row in each.iter_rows() for cell in row):
            raise UserError(
                f"{table.path.name} has a formula in sheet {each.title!r}, which could "
                "refer to a column that the upload omits. Give --sheet the LMS's export, "
                "or a copy without formulas."
            )
    buffer = io.BytesIO()
    workbook.save(buffer)
    return buffer.getvalue()
