"""The rows below a table's header, as a DataFrame of cells."""

import io
import warnings
from collections import deque
from collections.abc import Collection
from contextlib import suppress
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from . import size_limits
from .cell_syntax import MISSING_TEXT, is_identifier_column, is_missing, is_number
from .delimited_text import parse_rows
from .layout import Layout, split_columns, trim_rows
from .table_reader import Grid, TextGrid


def read_body(
    grid: Grid,
    layout: Layout,
    last_row: int | None = None,
    text_indices: Collection[int] = (),
) -> pd.DataFrame:
    """Return the non-empty rows of `grid` by number, from `layout.start` to `last_row`.

    A column holds trimmed cells. If they are all plain numbers and the column is not in
    `text_indices`, it may have a nullable numeric dtype instead.
    """
    if isinstance(grid, TextGrid) and grid.dialect.delimiter.isascii():
        with suppress(pd.errors.ParserError):  # an open quote, or an extra cell
            return parse_body(grid, layout, last_row, text_indices)
    rows = dict(trim_rows(grid, layout.start, last_row))
    columns = dict(enumerate(split_columns(layout.names, rows)))
    return pd.DataFrame(columns, index=list(rows), dtype=object)


def parse_body(
    grid: TextGrid, layout: Layout, last_row: int | None, text_indices: Collection[int]
) -> pd.DataFrame:
    """Implement `read_body` for a delimited `grid` with pandas' C parser."""
    sample = split_columns(layout.names, layout.sample)
    lines, delimiter = grid.open_lines(), grid.dialect.delimiter
    # Skip to the data here, because `skiprows` selects a slower tokenizer.
    deque(islice(parse_rows(lines, grid.dialect), layout.start - 1))
    data = lines.read().encode()
    is_padded = grid.dialect.skipinitialspace or f"{delimiter} ".encode() in data[:1000]
    row_limit = size_limits.MAX_CELLS // len(sample) + 1

    def read_csv(**options: Any) -> pd.DataFrame:
        return pd.read_csv(
            io.BytesIO(data),
            sep=delimiter,
            skipinitialspace=is_padded,
            names=range(len(sample)),
            nrows=min(last_row or row_limit, row_limit) - layout.start + 1,
            skip_blank_lines=False,
            keep_default_na=False,
            **options,
        )

    numeric = {
        index
        for index, cells in enumerate(sample)
        if all(is_number(cell) or is_missing(cell) for cell in cells)
        and not (index in text_indices or is_identifier_column(cells))
    }
    decimal = layout.number_format.decimal
    with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
        body = read_csv(
            decimal=decimal or ".",
            dtype={i: object for i in range(len(sample)) if i not in numeric},
            dtype_backend="numpy_nullable",
            na_values=dict.fromkeys(numeric, MISSING_TEXT),
        )
    row_count = layout.start - 1 + len(body)
    size_limits.check_size_limits(cell_count=row_count * len(sample))

    # Read a column again as text if its numbers have lost what the rules need.
    rejected = {index for index in numeric if not is_exact(body[index], decimal)}
    integral = [index for index in numeric if body[index].dtype.kind == "i"]
    if integral and has_integer_prefix(data, delimiter):
        for index, column in read_csv(usecols=integral, dtype="S20").items():
            if has_integer_prefix(column.to_numpy().tobytes(), delimiter):
                rejected.add(index)
    unproven = [  # floats such as 62.100, which are ambiguous beside an integer
        index
        for index in numeric - rejected
        if body[index].dtype.kind == "f"
        and (decimal, layout.number_format.thousands) == (".", None)
        and all(is_number(cell, ",") or is_missing(cell) for cell in sample[index])
    ]
    integer_count = sum(
        (body[index] == body[index].round()).sum() for index in unproven
    )
    if integer_count and integer_count != data.count(b".000"):
        rejected.update(unproven)
    if rejected:
        body[sorted(rejected)] = read_csv(usecols=rejected, dtype=object)

    has_line_breaks = False
    for index in (text := body.columns[body.dtypes == "object"]):
        cells = body[index].tolist()
        has_line_breaks |= b'"' in data and len("".join(cells).splitlines()) > 1
        if (trimmed := list(map(str.strip, cells))) != cells:
            body[index] = pd.Series(trimmed, dtype=object)
    if has_line_breaks:  # pandas lets two stray quotes merge the rows between them
        deque(grid.iterate_rows(), maxlen=0)
    if np.all([body[index].isna() for index in numeric - rejected], axis=0).any():
        is_filled = (read_csv(dtype="S1").drop(columns=text) != b"").any(axis=1)
        body = body[is_filled | (body[text] != "").any(axis=1)]
    return body.set_axis(body.index + layout.start)


def has_integer_prefix(data: bytes, delimiter: str) -> bool:
    """Return whether a cell of `data`, split at blanks and `delimiter`, is like 007 or +86."""
    codes = np.frombuffer(data, np.uint8)
    before, first, second = codes[:-2], codes[1:-1], codes[2:]
    is_start = (before <= ord('"')) | (before == ord(delimiter))
    is_digit = second - ord("0") < 10  # unsigned, so lower codes wrap around
    is_prefix = (first == ord("0")) | (first == ord("+"))
    return bool((is_start & is_prefix & is_digit).any())


def is_exact(numbers: pd.Series, decimal: str | None) -> bool:
    """Return whether the column rules need no more than `numbers`, parsed with `decimal`.

    They need the text of integers of over 15 digits, of a possible year and month, and of
    a column that has only markers of a missing value.
    """
    kinds = "if" if decimal else "i"
    if numbers.dtype.kind not in kinds or (maximum := numbers.max()) is pd.NA:
        return False
    if numbers.dtype.kind == "i":
        return maximum < 10**15
    return not 1800 <= numbers.min() <= maximum < 2100
