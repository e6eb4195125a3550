"""The titles, column names and number format at the top of a table."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import count, islice, takewhile, zip_longest
from statistics import mode
from typing import Any

import pandas as pd

from ..errors import UserError
from ..i18n import _
from .cell_syntax import COMMENT, NumberFormat, infer_number_format, is_number
from .delimited_text import WHITESPACE
from .header import SAMPLE_ROWS, find_header, is_units_row
from .table_reader import Grid, TextGrid, format_cell


@dataclass(frozen=True)
class Layout:
    """What the first rows of a table state. Rows are numbered as in the file."""

    header: int  # 0 if there is none
    names: list[str]
    units: int  # the number of non-empty rows between the header and the data
    start: int  # the first row of data
    sample: dict[int, list[Any]]  # the first `SAMPLE_ROWS` or fewer rows of data
    number_format: NumberFormat


def trim_rows(
    grid: Grid, first: int = 1, last: int | None = None
) -> Iterator[tuple[int, list[Any]]]:
    """Yield the non-empty rows `first` to `last` of `grid`, as numbers and trimmed text."""
    rows: Iterable[list[Any]] = (
        grid.iterate_rows() if isinstance(grid, TextGrid) else grid.rows
    )
    for number, row in enumerate(islice(rows, first - 1, last), first):
        cells = [c if type(c) in (int, float) else format_cell(c).strip() for c in row]
        if cells.count("") < len(cells):
            yield number, cells


def split_columns(
    names: list[str], rows: dict[int, list[Any]]
) -> list[tuple[Any, ...]]:
    """Return the padded columns of `rows`, at least one for each of `names`."""
    return [column[1:] for column in zip_longest(names, *rows.values(), fillvalue="")]


def find_layout(
    grid: Grid,
    header: int | None,
    units: int,
    decimal: str | None,
    missing: set[str],
    text: set[str],
) -> Layout:
    """Return the layout of `grid`. The other parameters are those of `load_table`."""
    comments = takewhile(lambda item: COMMENT.match(str(item[1][0])), trim_rows(grid))
    row_count = (header or len(list(comments))) + units + SAMPLE_ROWS
    rows = dict(islice(trim_rows(grid), row_count))
    if not rows:
        raise UserError(_("The file is empty. Check that it was saved with its data."))
    if header and header not in rows:
        message = _("Row {row} is empty. Pass header= the row of column names.")
        raise UserError(message.format(row=header))
    first = header or 0
    if header is None:
        header, first = find_header(rows, units, missing)
    names = [" ".join(str(cell).split()) for cell in rows.get(header, [])]
    sample = {n: row for n, row in rows.items() if first <= n != header}
    if not units and len(sample) > 1:
        units = int(is_units_row(sample[min(sample)]))
    sample = dict(islice(sample.items(), units if header else 0, None))
    if not sample:
        raise UserError(_("The file has a header but no rows of data."))
    delimiter = grid.dialect.delimiter if isinstance(grid, TextGrid) else None
    # `numpy.savetxt` and gnuplot write the names, or a title, as a comment.
    width = max(map(len, sample.values()))
    if delimiter == WHITESPACE and names[:1] == ["#"] and len(names) != width:
        names = names[1:]
        if len(list(filter(None, names))) > width:
            header, names = 0, []
    elif delimiter and names:
        names[0] = re.sub("^# (?!of )", "", names[0])
    named_columns = zip_longest(names, split_columns(names, sample))
    columns = [cells for name, cells in named_columns if name not in text]
    number_format = infer_number_format(columns, delimiter, decimal)
    return Layout(header, names, units, min(sample), sample, number_format)


def check_decimal_commas(grid: TextGrid) -> None:
    """Raise `UserError` if the comma-separated `grid` could be one column of numbers."""
    rows = (row for _number, row in trim_rows(grid, last=SAMPLE_ROWS))
    if len(next(rows, [])) != 1:
        return
    split_rows = [",".join(row) for row in rows if len(row) > 1]
    if split_rows and all(map(is_number, split_rows)):
        message = _(
            "Rows such as '{cell}' could hold one number or two. Pass separator=';' "
            "for one number with a decimal comma, or separator=',' for two."
        )
        raise UserError(message.format(cell=split_rows[0]))


def align_names(
    layout: Layout, body: pd.DataFrame, grid: TextGrid, has_header_option: bool
) -> list[str]:
    """Return the names in `layout` aligned with `body`, or refuse a row that is too long.

    R omits the name of the first column. Such a `grid` is recognised by its quoted row
    names; `has_header_option` says that the user has confirmed the header.
    """
    names = layout.names
    lengths = [len(row) for n, row in layout.sample.items() if n in body.index]
    width = len(names) or mode(lengths)
    named_width = max((i + 1 for i, name in enumerate(names) if name), default=width)
    if body.shape[1] <= width:
        return names
    extra_cells = body.iloc[:, named_width:].astype("str").fillna("")
    if not (is_long := (extra_cells != "").any(axis=1)).any():
        return names
    if not names or set(lengths) != {width + 1} or body.shape[1] > width + 1:
        message = _(
            "Row {row} has more cells than the table has columns. Put quotation marks "
            "around any cell that contains {separator!r}, or pass separator=' ' if "
            "runs of spaces or tabs separate the columns."
        )
        separator = grid.dialect.delimiter
        raise UserError(message.format(row=is_long.idxmax(), separator=separator))
    if not has_header_option and not re.match(r'".*\n"', grid.text):
        message = _(
            "The header has one name fewer than each row has cells. Pass header={row} "
            "if the first column has no name; otherwise add the missing name."
        )
        raise UserError(message.format(row=layout.header))
    return ["", *names]


def assign_names(
    layout: Layout, body: pd.DataFrame, grid: Grid, has_header_option: bool
) -> dict[str, int]:
    """Map a unique name to the index of each column of `body` with a name or a value.

    The other parameters are those of `align_names`.
    """
    names = layout.names
    if isinstance(grid, TextGrid):
        names = align_names(layout, body, grid, has_header_option)
    indices: dict[str, int] = {}
    for index, name in enumerate(names + [""] * (body.shape[1] - len(names))):
        if not name and body[index].dropna().isin([""]).all():
            continue
        if not name or name in indices:
            stem = name or f"column_{len(indices) + 1}"
            candidates = (f"{stem}_{n}" if n > 1 else stem for n in count(1))
            name = next(c for c in candidates if c not in indices and c not in names)
        indices[name] = index
    return indices
