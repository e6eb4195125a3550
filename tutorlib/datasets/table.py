"""`load_table`: a delimited file or a workbook as a DataFrame."""

import warnings
from collections.abc import Iterable
from os import PathLike

import pandas as pd

from ..errors import UserError
from ..estimators.parameters import validate_choice, validate_integer
from ..i18n import _
from .body import read_body
from .columns import convert_column
from .footer import check_summaries, find_footer, find_sum_row
from .layout import assign_names, check_decimal_commas, find_layout, trim_rows
from .table_reader import TextGrid, read_grid

# Any other is reported, since a few letters can be valid in several encodings.
COMMON_ENCODINGS = ("utf", "gb18030", "cp1252")


def load_table(
    path: str | PathLike[str],
    *,
    encoding: str | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    sheet: str | None = None,
    header: int | None = None,
    units: int = 0,
    footer: int | None = None,
    missing: Iterable[str | float] = (),
    text: Iterable[str] = (),
) -> pd.DataFrame:
    """Read a CSV, TSV, xlsx, xls or ods file. An ambiguous file raises `UserError`.

    Parameters
    ----------
    path : str or path
    encoding, separator, decimal : str, optional
        Such as "big5", ";" and ",". The separator " " is any run of spaces and tabs.
    sheet : str, optional
        The name of the sheet, in a workbook that has several.
    header : int, optional
        The row of column names, counted from 1 as in a spreadsheet, or 0 for none.
    units : int
        The number of rows to omit below the header, such as a row of units. True is 1.
    footer : int, optional
        The first row of totals or notes below the data, or 0 to keep all such rows.
    missing : list of str or numbers
        Further markers of a missing value, such as "absent" or -999.
    text : list of str
        The names of columns to keep as text.

    Returns
    -------
    DataFrame
        `attrs["notes"]` has the text of the omitted rows above and below the data.
    """
    decimal = decimal and validate_choice("decimal", decimal, [".", ","])
    header = header if header is None else validate_integer("header", header, minimum=0)
    footer = footer if footer is None else validate_integer("footer", footer, minimum=0)
    units = validate_integer("units", 1 if units is True else units or 0, minimum=0)
    markers, text_names = convert_to_set(missing), convert_to_set(text)

    grid = read_grid(path, encoding=encoding, separator=separator, sheet=sheet)
    if isinstance(grid, TextGrid):
        if not encoding and not grid.encoding.startswith(COMMON_ENCODINGS):
            message = _(
                "The file was read in the encoding {encoding!r}. If its letters look "
                "wrong, name another, such as encoding='cp1252' or encoding='gbk'."
            )
            warnings.warn(message.format(encoding=grid.encoding), stacklevel=2)
        if grid.dialect.delimiter == "," and not separator:
            check_decimal_commas(grid)
    layout = find_layout(grid, header, units, decimal, markers, text_names)
    if footer and footer <= layout.start:
        raise UserError(_("The file has a header but no rows of data."))
    body = read_body(grid, layout)
    last_row = None
    if footer_start := find_footer(body) if footer is None else footer:
        body = read_body(grid, layout, last_row := footer_start - 1)
    indices = assign_names(layout, body, grid, bool(header))
    if text_indices := [
        indices[validate_choice("text", n, [*indices])] for n in text_names
    ]:
        body = read_body(grid, layout, last_row, text_indices)
    columns = {
        index: convert_column(
            body[index].rename(name), layout, markers, name in text_names
        )
        for name, index in indices.items()
    }
    table = pd.DataFrame(dict(zip(indices, columns.values())), copy=False)

    omitted = dict(trim_rows(grid, footer_start)) if footer_start else {}
    if footer is None:
        check_summaries(omitted, columns)
        if sum_row := find_sum_row(table):
            omitted.update(trim_rows(grid, sum_row, sum_row))
            table = table.drop(index=sum_row)
        if omitted:
            message = _(
                "Totals or notes are left out of the table and kept in its attrs['notes']: "
                "row {rows}. Pass footer=0 to keep them."
            )
            rows = ", ".join(map(str, sorted(omitted)))
            warnings.warn(message.format(rows=rows), stacklevel=2)
    omitted.update(trim_rows(grid, last=layout.start - 1))
    table.attrs["notes"] = [
        " ".join(str(cell) for cell in row if cell != "")
        for number, row in sorted(omitted.items())
        if number != layout.header
    ]
    return table.reset_index(drop=True)


def convert_to_set(values: object) -> set[str]:
    """Return `values`, a single value or an iterable, as a set of strings."""
    if isinstance(values, str) or not isinstance(values, Iterable):
        values = [] if values is None else [values]
    return set(map(str, values))
