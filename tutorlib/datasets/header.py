"""Detection of the header row."""

import re
from collections.abc import Callable
from itertools import dropwhile, islice, pairwise, takewhile
from typing import Literal

from ..errors import UserError
from ..i18n import _
from .cell_syntax import COMMENT, YEAR, is_date, is_missing, is_number

SAMPLE_ROWS = 60
UNIT = re.compile(r"[-–—=_]*|[-+:]{3,}|[(\[（].*[^\d\s.,$€£¥].*[)\]）]")

type Rows = dict[int, list[str]]  # the non-empty rows, by row number in the file
type ValueColumns = dict[int, Callable[[str], bool]]  # `is_number` or `is_date`


def is_units_row(row: list[str]) -> bool:
    """Return whether `row` has only dashes and bracketed units, such as (mm)."""
    return all(UNIT.fullmatch(str(cell)) for cell in row)


def find_header(rows: Rows, units: int, missing: set[str]) -> tuple[int, int]:
    """Return the numbers of the header among `rows` (0 if none) and of the table's first row.

    `units` and `missing` are `load_table`'s. Raises `UserError` if two readings are plausible.
    """
    width = max(map(len, rows.values()))
    rows = {
        number: ["?" if str(cell) in missing else str(cell) for cell in row]
        + [""] * (width - len(row))
        for number, row in rows.items()
    }
    sample = [row for row in rows.values() if not COMMENT.match(row[0])]
    sample = [row for row in sample if sum(map(bool, row)) > 1] or sample
    sample = sample[len(sample) // 2 :]  # below any titles
    columns = [[cell for cell in cells if cell] for cells in zip(*sample)]
    used = [i for i, c in enumerate(columns) if 2 * len(c) >= len(sample)] or [0]
    value_columns: ValueColumns = {}
    for index, cells in enumerate(columns):
        values = [cell for cell in cells if not is_missing(cell)]
        for is_value in (is_date, is_number):
            if values and 2 * sum(map(is_value, values)) >= len(values):
                value_columns[index] = is_value

    def is_title(number: int) -> bool:
        cells = [cell for cell in rows[number] if cell]
        is_series_header = len(used) == 2 and not rows[number][used[0]]
        is_series_header = is_series_header and number + 1 in rows
        return len(cells) == 1 < len(used) and not (
            is_series_header or is_number(cells[0])
        )

    def classify(number: int) -> str:
        rows_below = [row for n, row in rows.items() if n > number]
        return classify_row(rows[number], rows_below, value_columns)

    # Of the leading comments, only the last with text can be the header.
    comments = (
        list(takewhile(lambda n: COMMENT.match(rows[n][0]), rows)) if sample else []
    )
    numbers = [n for n in comments if "".join(rows[n]).strip("#")][-1:]
    numbers = list(dropwhile(is_title, numbers + list(rows)[len(comments) :]))
    first = numbers[0]
    # Rows that end before the last column are titles if a header follows them.
    complete = next((number for number in numbers if rows[number][used[-1]]), first)
    if complete - 1 not in rows and classify(complete) == "ambiguous":
        first = complete
    elif complete != first and classify(complete) == "header":
        kinds = map(classify, numbers[: numbers.index(complete)])
        if complete - 1 in rows and (not value_columns or "data" in kinds):
            raise create_header_error(rows, first)
        first = complete
    # Of two candidates, the upper is a title only if it is a comment or is set apart.
    for second in islice(numbers, numbers.index(first) + 1, None):
        if (
            not value_columns
            or is_units_row(rows[second])
            or classify(second) != "header"
        ):
            break
        text = " ".join(rows[first])
        is_set_apart = second > first + 1 and (len(used) == 1 or re.search(r"\d", text))
        if is_set_apart or text.startswith(("#", "sep=")):
            first = second
        elif units:
            break
        else:
            below = numbers[numbers.index(second) :]
            text_rows = list(takewhile(lambda n: classify(n) == "header", below))
            message = _(
                "Rows {first} to {last} have text above columns of values. Pass "
                "header={first}, units={count} if row {first} has the column names "
                "(units counts the rows to omit below them), header={last} if row {last} "
                "has them, or missing= if the text marks missing values."
            )
            raise UserError(
                message.format(first=first, last=text_rows[-1], count=len(text_rows))
            )
    kind = classify(first)
    if kind == "ambiguous" or (first in comments and not value_columns):
        raise create_header_error(rows, first)
    # Directly above data, a lone cell in a text column may be a record without values.
    above = rows.get(first - 1, [""])
    if kind == "data" and 0 not in value_columns and re.match("(?!#|sep=).", above[0]):
        raise create_header_error(rows, first - 1)
    return (first if kind == "header" else 0), max([first - 1, *comments]) + 1


def classify_row(
    row: list[str], rows_below: list[list[str]], value_columns: ValueColumns
) -> Literal["header", "data", "ambiguous"]:
    """Classify `row` by its cells in `value_columns`, compared with `rows_below`."""
    filled = [index for index in value_columns if not is_missing(row[index])]
    values = {index: row[index] for index in filled if value_columns[index](row[index])}
    if not value_columns or len(filled) > 2 * len(values):
        return "header"
    below = [
        other[i] for other in rows_below for i in values if not is_missing(other[i])
    ]
    is_integral = all(cell.isdecimal() for cell in values.values())
    is_distinct = len(set(values.values())) == len(values)
    steps = compute_steps(list(values.values()))
    if is_integral and is_distinct and len(values) > 1 and below:
        is_years = all(map(is_year, values.values())) and not any(map(is_year, below))
        is_range = list(values.values()) == list(map(str, range(len(values))))
        has_fractions = not all(cell.lstrip("-").isdecimal() for cell in below)
        if (is_years and max(map(abs, steps)) <= 10) or (is_range and has_fractions):
            return "header"
    if not values or len(filled) > len(values):
        return "ambiguous"
    # Numbers can be names: wavelengths, doses, question numbers.
    has_unique_label = any(
        cell and all(cell != other[index] for other in rows_below)
        for index, cell in enumerate(row)
        if index not in value_columns and not is_missing(cell)
    )
    next_values = [other[index] for other in rows_below[:1] for index in values]
    is_progression = len(values) > 2 and len(steps) == 1 and is_distinct
    if is_progression and steps != compute_steps(next_values):
        return "ambiguous"
    is_unlike_data = has_unique_label or not any(map(str.isdecimal, below))
    return "ambiguous" if is_integral and is_distinct and is_unlike_data else "data"


def is_year(cell: str) -> bool:
    """Return whether `cell` is an integer from 1800 to 2099."""
    return bool(re.fullmatch(YEAR, cell))


def compute_steps(cells: list[str]) -> set[float]:
    """Return the differences between consecutive `cells`, if all are plain numbers."""
    try:
        numbers = [float(cell.replace(",", ".")) for cell in cells]
    except ValueError:
        return set()
    return {round(second - first, 9) for first, second in pairwise(numbers)}


def create_header_error(rows: Rows, number: int) -> UserError:
    """Return the error for an ambiguous header at row `number` of `rows`."""
    message = _(
        "Row {row} ('{text}') could be the column names, a title or data. Pass "
        "header={row} if it has the names, the number of another row that has them, or "
        "header=0 if no row does."
    )
    text = ", ".join(filter(None, rows[number]))[:60]
    return UserError(message.format(row=number, text=text))
