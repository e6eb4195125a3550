"""Write CSV files in which users' text stays text."""

import csv
import io
from collections.abc import Iterable


def escape_formula(text: str) -> str:
    """Prefix `text` with an apostrophe if a spreadsheet would evaluate it."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def format_number(value: float | None) -> str:
    """Format `value` with at most two decimals; None gives an empty string."""
    return "" if value is None else f"{value:.2f}".rstrip("0").removesuffix(".")


def format_csv(rows: Iterable[Iterable[str | float | None]]) -> bytes:
    """Encode `rows` as UTF-8 CSV, with strings escaped and numbers rounded."""
    buffer = io.StringIO()
    csv.writer(buffer).writerows(
        [
            escape_formula(cell) if isinstance(cell, str) else format_number(cell)
            for cell in row
        ]
        for row in rows
    )
    text = buffer.getvalue()
    # Excel needs the byte order mark to decode anything but ASCII.
    return text.encode("utf-8" if text.isascii() else "utf-8-sig")
