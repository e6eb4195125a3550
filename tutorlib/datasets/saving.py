"""`save_table`: a DataFrame as a workbook in which text stays text.

A CSV file has no types, so a spreadsheet would run "=1+1" and turn "007" into 7.
"""

import io
import math
from datetime import datetime
from itertools import count
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
lazy from openpyxl import Workbook
lazy from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

from ..errors import UserError
from ..i18n import _

MAX_ROWS, MAX_COLUMNS, MAX_CHARACTERS = 2**20 - 1, 2**14, 2**15 - 1  # Excel's
MAX_DIGITS = 15


def save_table(
    table: pd.DataFrame | pd.Series | np.ndarray, path: str | PathLike[str]
) -> Path:
    """Write `table` to a new xlsx file at `path`, and return the file's path.

    The index of `table` is saved as leading columns, unless it is unnamed and holds
    integers. No file is overwritten: if `a.xlsx` exists, the name is `a_2.xlsx`.
    """
    path = Path(path).expanduser()
    if path.suffix.lower() != ".xlsx":
        raise UserError(_("Only a workbook keeps text as text. End the name in .xlsx."))
    table = convert_to_frame(table)
    if len(table) > MAX_ROWS or len(table.columns) > MAX_COLUMNS:
        raise UserError(_("The table is too large for a workbook. Save it in parts."))
    content = serialize_workbook(table)
    path.parent.mkdir(parents=True, exist_ok=True)
    names = (path.with_stem(f"{path.stem}_{n}") if n > 1 else path for n in count(1))
    target = next(name for name in names if not name.exists())
    with target.open("xb") as file:
        file.write(content)
    return target


def convert_to_frame(table: Any) -> pd.DataFrame:
    """Return `table` as a DataFrame with flat column names and its labels as columns."""
    if isinstance(table, np.ndarray) and table.ndim in (1, 2):
        table = pd.DataFrame(table)
    elif isinstance(table, pd.Series):
        table = table.to_frame()
    if not isinstance(table, pd.DataFrame):
        message = _(
            "table must be a DataFrame, a Series or an array with 1 or 2 dimensions; "
            "got {type}. Convert it with pd.DataFrame."
        )
        raise UserError(message.format(type=type(table).__name__))
    if isinstance(table.columns, pd.MultiIndex):
        names = [" ".join(map(str, levels)).strip() for levels in table.columns]
        table = table.set_axis(names, axis=1)
    elif isinstance(table.columns, pd.RangeIndex):
        table = table.rename(columns=lambda index: f"column_{index + 1}")
    if table.index.names == [None] and table.index.dtype.kind in "iu":
        return table
    return table.reset_index(allow_duplicates=True)


def serialize_workbook(table: pd.DataFrame) -> bytes:
    """Return the xlsx file that has the columns of `table`."""
    workbook, buffer = Workbook(), io.BytesIO()
    sheet = workbook.worksheets[0]
    sheet.sheet_format.defaultColWidth = 20  # a date that does not fit shows as ####
    for column, (name, values) in enumerate(table.items(), 1):
        for row, value in enumerate(map(convert_to_cell, [str(name), *values]), 1):
            if not isinstance(value, str):
                sheet.cell(row, column, value)
            elif len(value) > MAX_CHARACTERS or ILLEGAL_CHARACTERS_RE.search(value):
                message = _(
                    "Column {column!r}, row {row}, has a control character or more text "
                    "than a workbook's cell can hold. Correct it, or drop the column."
                )
                raise UserError(message.format(column=name, row=row))
            else:
                cell = sheet.cell(row, column, value)
                cell.data_type, cell.number_format = "s", "@"  # text, even once edited
    workbook.save(buffer)
    return buffer.getvalue()


def convert_to_cell(value: Any) -> Any:
    """Return `value`, None if it is missing, or text if no cell type preserves it."""
    if pd.api.types.is_scalar(value) and pd.isna(value):
        return None
    if pd.api.types.is_bool(value):
        return bool(value)
    if pd.api.types.is_integer(value):
        is_supported = abs(value) < 10**MAX_DIGITS
    elif pd.api.types.is_float(value):
        is_supported = math.isfinite(value)
    else:
        is_supported = (
            isinstance(value, datetime) and not value.tzinfo and value.year >= 1900
        )
    return value if is_supported else str(value)
