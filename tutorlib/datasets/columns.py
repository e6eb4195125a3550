"""Type inference and conversion of a table's columns."""

import re
import warnings
from collections import Counter
from contextlib import suppress
from itertools import filterfalse, islice
from typing import Any

import pandas as pd
from pandas.tseries.api import guess_datetime_format

from ..errors import UserError
from ..i18n import _
from .cell_syntax import (
    DASHES,
    MISSING_TEXT,
    NUMBER_LIST,
    NumberFormat,
    get_unit,
    is_date,
    is_identifier_column,
    is_missing,
    is_number,
    parse_number,
)
from .layout import Layout


def convert_column(
    cells: pd.Series, layout: Layout, missing: set[str], is_text: bool
) -> pd.Series:
    """Convert `cells`, a column from `read_body`, to text if `is_text`, or else infer a type.

    `layout` is the file's, and `missing` has the user's markers.
    """
    if cells.dtype != object:
        cells = cells.astype(float if cells.hasnans else cells.dtype.numpy_dtype)
    else:
        cells = cells.mask(cells.astype("str").isin(missing), "") if missing else cells
        cells = convert_text(cells, {""}) if is_text else infer_type(cells, layout)
    numbers = [
        parse_number(marker, ".") for marker in missing if is_number(marker, ".")
    ]
    return cells.replace(numbers, float("nan")) if numbers else cells  # -999 and -999.0


def format_message(message: str, cells: pd.Series, cell: str) -> str:
    """Fill `message` with the name of `cells`, `cell` and the first row that has it."""
    return message.format(column=cells.name, row=(cells == cell).idxmax(), cell=cell)


def infer_type(cells: pd.Series, layout: Layout) -> pd.Series:
    """Convert `cells`, of a file with `layout`, to the first type that fits all."""
    array, number_format = cells.to_numpy(), layout.number_format
    if number_format.is_workbook and {""} != {*array} <= {"TRUE", "FALSE", ""}:
        booleans = cells.map({"TRUE": True, "FALSE": False})
        return booleans.astype("boolean" if booleans.hasnans else bool)
    if all(cell in MISSING_TEXT for cell in array):
        return pd.Series(float("nan"), cells.index)
    if not any(map(is_number, islice(filterfalse(is_missing, array), 100))):
        return convert_dates(convert_text(cells))
    if is_identifier_column(array):
        return convert_text(cells)
    counts = Counter(array)
    values = list(filterfalse(is_missing, counts))
    strays = {mark: [v for v in values if not is_number(v, mark)] for mark in ".,"}
    marks = [mark for mark in strays if not strays[mark]]
    if marks == [","] and number_format.has_lists and {*map(type, values)} == {str}:
        return convert_text(cells)
    if marks:
        return convert_numbers(cells, values, marks, number_format)
    texts = min(strays.values(), key=len)
    share = sum(counts[v] for v in texts) / sum(counts[v] for v in values)
    if share <= 0.1 or (share < 0.5 and len(texts) <= 3):
        raise UserError(describe_non_number(cells, texts[0], layout))
    return convert_text(cells)


def describe_non_number(cells: pd.Series, cell: str, layout: Layout) -> str:
    """Return the error message for `cell` among numeric `cells`, with its row's options."""
    row = (cells == cell).idxmax()
    number_rows = cells.index[cells.map(is_number) & (cells != cell)]
    # A footer starts after an empty row, if there is one since the previous number.
    previous = max(number_rows[number_rows < row], default=row)
    gaps = [n for n in cells.loc[previous + 1 : row].index if n - 1 not in cells.index]
    message = _(
        "Column {column!r} holds numbers, but row {row} has '{cell}'. Correct or delete "
        "that row, or pass missing=[{cell!r}] if it marks a missing value, or "
        "text=[{column!r}] to keep the column as text."
    )
    if cell == cells.name:
        message = _("Row {row} repeats the column name {column!r}. Delete that row.")
    parts = [format_message(message, cells, cell)]
    if row < number_rows[0] and layout.header:
        count = layout.units + cells.index.get_loc(number_rows[0])
        message = _("If the data starts at row {row}, pass units={count}.")
        parts.append(message.format(row=number_rows[0], count=count))
    elif gaps or row > number_rows[-1]:
        message = _("If the data ends above row {row}, pass footer={row}.")
        parts.append(message.format(row=min(gaps, default=row)))
    return " ".join(parts)


def convert_numbers(
    cells: pd.Series, values: list[Any], marks: list[str], number_format: NumberFormat
) -> pd.Series:
    """Convert `cells`, whose distinct `values` are numbers under each decimal mark in `marks`.

    If there are two, `number_format` decides.
    """
    decimal = marks[0] if len(marks) == 1 else number_format.decimal
    unknown_marks = {*".,"} - {decimal, number_format.thousands}
    texts = [value for value in values if isinstance(value, str)]
    marked = [text for text in texts if not text.lstrip("-").isdecimal()]
    is_unproven = marks == [","] and number_format.decimal != ","
    if is_unproven and all(map(NUMBER_LIST.fullmatch, marked)):
        message = _(
            "In column {column!r}, row {row}, '{cell}' could be a list or a decimal "
            "number. Pass text=[{column!r}] for a list, or decimal=',' for a number."
        )
        raise UserError(format_message(message, cells, marked[0]))
    # A format that pads 62.1 to 62.100 would also write 950 as 950.000.
    is_padded = any(re.search(r"\.\d\d0$", text) for text in marked)
    if is_padded and len(marked) < len(texts) and not number_format.thousands:
        unknown_marks.add(".")
    for value in marked if len(marks) == 2 else []:
        if unknown_marks.intersection(value):
            message = _(
                "In column {column!r}, row {row}, '{cell}' could have decimals or "
                "thousands. Pass decimal=',' or decimal='.' to name the decimal mark."
            )
            raise UserError(format_message(message, cells, value))
    numbers = {value: parse_number(value, decimal or ".") for value in values}
    units = {get_unit(value): value for value, number in numbers.items() if number}
    if len(units) > 1 and ("%" in units or len(units.keys() - {""}) > 1):
        message = _(
            "Column {column!r} mixes units: row {row} has '{cell}', unlike other rows. "
            "Write all its values in one unit, or pass text=[{column!r}]."
        )
        raise UserError(format_message(message, cells, units[max(units)]))
    return pd.Series([numbers.get(c, float("nan")) for c in cells.array], cells.index)


def convert_text(cells: pd.Series, markers: set[str] = MISSING_TEXT) -> pd.Series:
    """Convert `cells` to text, with NaN for each of `markers`."""
    array = cells.to_numpy()
    markers = markers.intersection(array)
    if markers & DASHES and "+" in array:
        markers -= DASHES
    if "NA" in markers and all(
        c in markers or re.fullmatch("[A-Z]{2}", str(c)) for c in array
    ):
        markers -= {"NA"}  # Namibia or North America
    text = cells.astype("str")
    return text.mask(text.isin(markers)) if markers else text


def convert_dates(text: pd.Series) -> pd.Series:
    """Return `text` as dates if they have exactly one reading, or else unchanged."""
    first = next((cell for cell in text.array if isinstance(cell, str)), "")
    if not is_date(first):
        return text
    codes, dates = pd.factorize(text)
    if "年" in first:
        dates = dates.str.replace("[年月]", "-", regex=True).str.replace("日", "")
    readings = []
    with warnings.catch_warnings(action="ignore"):  # pandas warns about each guess
        if re.match(r"\d{4}\D\d", first):
            formats = ["ISO8601"]
        else:
            formats = [guess_datetime_format(first, dayfirst=d) for d in (False, True)]
        for date_format in filter(None, formats):
            with suppress(ValueError):
                readings.append(pd.to_datetime(dates, format=date_format))
    if len(readings) == 2 and not readings[0].equals(readings[1]):
        message = _(
            "Column {column!r} stays text, because dates such as '{cell}' in row {row} "
            "could be day first or month first. Convert it with pd.to_datetime."
        )
        cell = dates[readings[0] != readings[1]][0]
        warnings.warn(format_message(message, text, cell), stacklevel=2)
    elif readings:
        return pd.Series(readings[0].take(codes, fill_value=pd.NaT), text.index)
    return text
