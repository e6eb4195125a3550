"""Parse dates and times as people and learning management systems write them."""

import re
import unicodedata
from contextlib import suppress
from datetime import UTC, datetime, time, tzinfo
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

lazy import dateparser

from ..errors import UserError

MAX_TIME_LENGTH = 100  # characters
TIME_FORMAT_ADVICE = (
    "Write it as 2027-03-01, '2027-03-01 17:00' or, with a time zone, "
    "'2027-03-01 17:00+08:00'."
)
YEAR_FIRST = re.compile(r"\d{4}[-/.] ?(?P<month>\d\d?)[-/.]")
NAMED_ZONE = re.compile(r"(?P<time>.*\d) (?P<zone>[A-Z]{3,5}|[A-Z]\w+/[A-Za-z_/-]+)")
EXPLICIT_OFFSET = re.compile(r"[+-]\d\d:?\d\d|UTC|GMT|\dZ")
TIME_OF_DAY = re.compile(r":|\dT\d|\d ?[ap]\.?m\b", re.IGNORECASE)


def parse_time(text: str) -> datetime:
    """Parse `text`, in any language; the result is naive unless `text` has a zone.

    Raises `UserError` if the year, month or day is absent, or if `text` has two
    readings, as 03/04/2027 and the zone abbreviation CST do.
    """
    text = " ".join(unicodedata.normalize("NFKC", text).split())
    with suppress(ValueError):
        return datetime.fromisoformat(text)
    if match := NAMED_ZONE.fullmatch(text):
        with suppress(ZoneInfoNotFoundError, ValueError):
            return parse_time(match["time"]).replace(tzinfo=ZoneInfo(match["zone"]))
    readings = list_readings(text) if len(text) <= MAX_TIME_LENGTH else []
    if not readings:
        raise UserError(
            f"{text[:MAX_TIME_LENGTH]!r} is not a date with a year, a month and a day. "
            f"{TIME_FORMAT_ADVICE}"
        )
    if len(readings) > 1:
        dates = " or ".join(f"{reading.day} {reading:%B %Y}" for reading in readings)
        raise UserError(f"{text!r} is ambiguous: {dates}. {TIME_FORMAT_ADVICE}")
    if readings[0].tzinfo and not EXPLICIT_OFFSET.search(text):
        raise UserError(f"The time zone in {text!r} is ambiguous. {TIME_FORMAT_ADVICE}")
    return readings[0]


def list_readings(text: str) -> list[datetime]:
    """Return the distinct times that `text` denotes under each order of date fields."""
    year_first = YEAR_FIRST.match(text)
    readings = {
        dateparser.parse(
            text,
            settings={
                "DATE_ORDER": order,
                "STRICT_PARSING": True,
                "PARSERS": ["absolute-time"],
            },
        )
        for order in (["YMD"] if year_first else ["DMY", "MDY", "YMD"])
    }
    return sorted(
        reading
        for reading in readings
        if reading and (not year_first or reading.month == int(year_first["month"]))
    )


def parse_due_time(text: str) -> datetime:
    """Parse `text` as `parse_time` does; a date without a time means 23:59:59."""
    due_time = parse_time(text)
    if due_time.time() == time.min and not TIME_OF_DAY.search(text):
        return due_time.replace(hour=23, minute=59, second=59)
    return due_time


def convert_to_utc(value: datetime, default_zone: tzinfo | None = None) -> datetime:
    """Return `value` as naive UTC, which nbgrader stores.

    A naive `value` is in `default_zone`, or in the local zone if that is None.
    """
    aware_value = value.replace(tzinfo=value.tzinfo or default_zone)
    return aware_value.astimezone(UTC).replace(tzinfo=None)
