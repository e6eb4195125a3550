"""Spellings of missing values, numbers and dates in a text cell."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from itertools import filterfalse

DASHES = {"-", "--", "–", "—"}
# Case-sensitive, because Nan and Null are names and Na is an element.
MISSING_TEXT = {"", *DASHES, *"NA N/A n/a n.a. #N/A <NA> NaN nan NULL null ?".split()}  # noqa: SIM905
# Case-insensitive, and only in a numeric column: in a text column these can be values.
MISSING_NUMBER = {marker.lower() for marker in MISSING_TEXT} | {
    *("none", "nil", "missing", "unknown", "n.d.", ".", "..", "...", "…", "/", ":"),
    *("#div/0!", "#value!", "#num!", "#ref!", "#name?", "#null!", "\\n"),
    *("无", "空", "缺失", "未知"),
}
GROUPING, CURRENCY = " '’\u00a0\u202f", "$€£¥"
# `\d` and `float` accept full-width digits.
TO_ASCII = str.maketrans("．％￥＋－−–", ".%¥+---")
DATE = re.compile(
    r"\d{1,4}([-/. 年])(\d{1,2}|[A-Za-z]{3,9})[-/. 月]\d{1,4}.*|[A-Za-z]{3,9} \d{1,2}, \d{4}"
)
COMMENT = re.compile(r"#(\s|#|$)")
NUMBER_LIST = re.compile(r"[1-9]\d?,[1-9]\d?")  # or a number with a decimal comma
YEAR = r"(18|19|20)\d\d"
YEAR_MONTH = re.compile(rf"{YEAR}\.(0?[1-9]|1[0-2])")
PHONE_NUMBER = r"\+\d([ ()-]*\d){9,}"
IDENTIFIER = re.compile(rf"0\d+|\d{{16,}}|{PHONE_NUMBER}")
CODE = re.compile(rf"[A-Z]*\d+[A-Z]?|{PHONE_NUMBER}", re.I)  # such as B12 or 110X


def compile_number_pattern(decimal: str, thousands: str) -> re.Pattern[str]:
    """Return the pattern of a number with the marks `decimal` and `thousands`."""
    integer = rf"(\d+|[1-9]\d{{0,2}}([{thousands}{GROUPING}]\d{{3}})+)"
    digits = rf"({integer}([{decimal}]\d*)?|[{decimal}]\d+)(e[-+]?\d+)?"
    amount = rf"([{CURRENCY}]\s?)?{digits}(\s?[%{CURRENCY}])?|inf(inity)?"
    return re.compile(rf"([-+]|[{CURRENCY}]\s?-)?({amount})", re.I)


NUMBER = {".": compile_number_pattern(".", ","), ",": compile_number_pattern(",", ".")}


def is_missing(cell: object) -> bool:
    """Return whether `cell` marks a missing value in a numeric column."""
    return isinstance(cell, str) and cell.lower() in MISSING_NUMBER


def normalize_number(cell: str) -> str:
    """Return `cell` with ASCII marks, (1.5) and 1.5- as -1.5, and accounting's $- as $0."""
    text = cell if cell.isascii() else cell.translate(TO_ASCII)
    if text.endswith((")", "-")) and re.search(f"[.,{CURRENCY}]", text):
        text = re.sub(rf"^([{CURRENCY}])\s*-$", r"\g<1>0", text)
        return re.sub(rf"^([{CURRENCY}]?)\s*\((.*)\)$|^(.*)-$", r"-\1\2\3", text)
    return text


def is_number(cell: object, decimal_marks: str = ".,") -> bool:
    """Return whether `cell` is numeric, or spells a number with one of `decimal_marks`."""
    if not isinstance(cell, str) or cell.isdecimal():
        return True
    text = normalize_number(cell)
    return any(NUMBER[mark].fullmatch(text) for mark in decimal_marks)


def get_unit(cell: object) -> str:
    """Return the percent or currency sign in the number `cell`, or an empty string."""
    match = re.search(f"[%{CURRENCY}]", normalize_number(str(cell)))
    return match[0] if match else ""


def is_identifier_column(cells: Collection[object]) -> bool:
    """Return whether `cells` are codes or months that would lose characters as numbers."""
    values = filterfalse(is_missing, cells)
    if all(isinstance(value, str) and YEAR_MONTH.fullmatch(value) for value in values):
        return any(re.search(r"\.\d\d", str(cell)) for cell in cells)
    non_codes = filterfalse(CODE.fullmatch, filterfalse(str.isdecimal, map(str, cells)))
    identifiers = filter(IDENTIFIER.fullmatch, map(str, cells))
    return all(map(is_missing, non_codes)) and any(identifiers)


def is_date(cell: str) -> bool:
    """Return whether `cell` starts with a year, a month and a day, in any order."""
    return bool(DATE.fullmatch(cell)) and not is_number(cell)


def parse_number(cell: str | float, decimal: str) -> float:
    """Convert `cell`, whose decimal mark is `decimal`, to an int or a float."""
    if not isinstance(cell, str):
        return cell
    text = re.sub(rf"[^\w%+\-{decimal}]", "", normalize_number(cell)).replace(",", ".")
    if text.endswith("%"):
        return float(text[:-1]) / 100
    return int(text) if re.fullmatch(r"[-+]?\d{1,15}", text) else float(text)


@dataclass(frozen=True)
class NumberFormat:
    """How a file writes numbers as text. A mark is None if it is undetermined."""

    decimal: str | None
    thousands: str | None
    is_workbook: bool
    has_lists: bool  # 1,2 may be a list, as other decimals have a point or are typed


def infer_number_format(
    columns: Iterable[Collection[object]], delimiter: str | None, decimal: str | None
) -> NumberFormat:
    """Return the format that the mostly numeric `columns` prove, or that `decimal` states.

    `delimiter` is None for a workbook.
    """
    cells = []
    for column in columns:
        values = list(filterfalse(is_missing, column))
        if 2 * len(numeric := list(filter(is_number, values))) > len(values):
            cells += numeric
    numbers = [cell for cell in cells if isinstance(cell, str) and not cell.isdecimal()]
    marks = [mark for mark in ".," if all(is_number(c, mark) for c in numbers)]
    has_points = float in map(type, cells) or (delimiter != ";" and "," not in marks)
    has_lists = decimal == "." or (not decimal and has_points)
    is_grouped = bool(decimal) or any("." in c and "," in c for c in numbers)
    if not decimal and marks == ["."]:
        decimal, is_grouped = ".", is_grouped or delimiter != ";"
    elif not decimal and marks == [","] and not has_lists:
        is_ambiguous = delimiter == "," and all(map(NUMBER_LIST.fullmatch, numbers))
        decimal = None if is_ambiguous else ","
    elif not decimal and delimiter != ";" and "," not in "".join(numbers):
        decimal = "." if marks else None
    thousands = ".,".replace(decimal, "") if decimal and is_grouped else None
    return NumberFormat(decimal, thousands, not delimiter, has_lists)
