"""Detection of the notes and totals below a table's data."""

import re
from decimal import Decimal
from itertools import takewhile
from typing import Any

import numpy as np
import pandas as pd

from ..errors import UserError
from ..i18n import _
from .cell_syntax import is_missing, is_number, parse_number
from .header import SAMPLE_ROWS, Rows

NOTE = re.compile(
    r"(notes?|(data )?sources?|注\d*|备注|说明|(数据|资料)?来源)\s*[:：]", re.I
)
FOOTNOTE_PREFIX = re.compile(r"# |[*©]|\d\) |[-_=]{3}")
SUMMARY = re.compile(
    r"((grand )?totals?|sum|average|mean|summe|(ins)?gesamt"
    r"|[合总]\s*计|总和|平均值?|均值)\s*[:：]?",
    re.I,
)


def get_label(row: list[str]) -> str:
    """Return the first non-empty cell of `row`, if any."""
    return next(filter(None, row), "")


def find_footer(body: pd.DataFrame) -> int:
    """Return the first row number of the notes and summaries that end `body`, or 0.

    The first row of `body` is always data.
    """
    tail = body.tail(SAMPLE_ROWS)
    rows = dict(
        zip(tail.index, tail.to_numpy(object, na_value="").astype("T").tolist())
    )

    def is_prose(number: int) -> bool:
        label = get_label(rows[number])
        is_alone = sum(map(bool, rows[number])) == 1
        return bool(NOTE.match(label)) or (
            is_alone and not is_number(label) and not is_missing(label)
        )

    def is_summary(number: int) -> bool:
        label = get_label(rows[number])
        is_unique = sum(label in row for row in rows.values()) == 1
        has_numbers = any(map(is_number, rows[number])) or is_prose(number)
        return bool(SUMMARY.fullmatch(label)) and is_unique and has_numbers

    numbers = list(rows)
    prose = list(takewhile(is_prose, reversed(numbers)))[::-1]
    if prose == numbers:  # a single text column
        return 0
    labels = {number: get_label(rows[number]) for number in prose}
    starts = (
        number
        for number, label in labels.items()
        if number - 1 not in rows or NOTE.match(label) or FOOTNOTE_PREFIX.match(label)
    )
    end = numbers.index(start) if (start := next(starts, None)) else len(numbers)
    summaries = list(takewhile(is_summary, reversed(numbers[1:end])))
    return min(numbers[end - len(summaries) :], default=0)


def check_summaries(footer: Rows, columns: dict[int, pd.Series]) -> None:
    """Raise `UserError` unless each summary in `footer` has a sum or mean of `columns`."""
    for number, raw_row in footer.items():
        row = list(map(str, raw_row))
        cells = {index: cell for index, cell in enumerate(row) if is_number(cell)}
        if not cells or not SUMMARY.fullmatch(get_label(row)):
            continue
        if not any(is_aggregate(cell, columns.get(i)) for i, cell in cells.items()):
            message = _(
                "Row {row} is labelled '{label}', but has neither the sum nor the mean "
                "of a column. Pass footer=0 to keep it as data, or footer={row} to omit it."
            )
            raise UserError(message.format(row=number, label=get_label(row)))


def is_aggregate(cell: str, values: pd.Series | None) -> bool:
    """Return whether `cell` is the sum or the mean of `values`, up to its rounding."""
    if values is None or values.dtype.kind not in "if":
        return False
    for number in (parse_number(cell, mark) for mark in ".," if is_number(cell, mark)):
        error = min(abs(values.sum() - number), abs(values.mean() - number))
        if number and error <= get_rounding_error(number):
            return True
    return False


def get_rounding_error(number: float) -> float:
    """Return half a unit in the last digit of `number`, and at least 1e-9 of it."""
    exponent = Decimal(str(number)).as_tuple().exponent
    return (
        max(0.5 * 10.0**exponent, 1e-9 * abs(number))
        if isinstance(exponent, int)
        else 0
    )


def find_sum_row(table: pd.DataFrame) -> int | None:
    """Return the index label of the first or last row of `table` if it sums the other rows.

    After an empty row, the last may have their means. Against coincidences, that must hold
    up to rounding and within 1% in half of the numeric columns, with at least two distinct
    values, each of at least three non-zero terms.
    """
    columns = [c.to_numpy() for _name, c in table.items() if c.dtype.kind in "if"]
    candidates: list[Any] = [(-1, slice(-1), np.nansum), (0, slice(1, None), np.nansum)]
    if (
        len(table) > 3
        and table.index[-1] - table.index[-2] > table.index[1] - table.index[0]
    ):
        candidates.append((-1, slice(-1), np.nanmean))
    for index, others, aggregate in candidates:
        with np.errstate(invalid="ignore", over="ignore"):  # infinite values
            matches = [
                value
                for column in columns
                if np.count_nonzero(abs(column[others]) > 0) >= 3
                and abs(aggregate(column[others]) - (value := column[index]))
                < min(len(table) * get_rounding_error(value), 0.01 * abs(value))
            ]
        if len(set(matches)) >= 2 and 2 * len(matches) >= len(columns):
            return int(table.index[index])
    return None
