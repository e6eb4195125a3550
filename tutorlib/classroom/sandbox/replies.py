"""Validate what the student's process replies about a statement. It is untrusted."""

import json
import re
from dataclasses import dataclass

MAX_TEXT_LENGTH = 10_000  # characters that one statement may print
MAX_PICTURES = 4
UNPRINTABLE = re.compile(r"[\0-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")
BASE64 = re.compile(r"[A-Za-z0-9+/=\n]+")


@dataclass(frozen=True)
class Reply:
    """The outcome of running some code: only text and PNG pictures, never HTML."""

    text: str = ""  # what it printed
    value: str = ""  # of a final expression
    error: str = ""
    pictures: tuple[str, ...] = ()  # in Base64
    stop_reason: str = ""  # if the process did not survive it


def parse_reply(data: bytes) -> Reply | None:
    """Return the reply in the JSON `data`, or None if it is malformed."""
    try:
        fields = json.loads(data or "{}")
        text, value, error = (
            UNPRINTABLE.sub("", fields.get(key, "")[:MAX_TEXT_LENGTH])
            for key in ("text", "value", "error")
        )
        pictures = fields.get("pictures", [])[:MAX_PICTURES]
        return Reply(text, value, error, tuple(filter(BASE64.fullmatch, pictures)))
    except ValueError, TypeError, LookupError, AttributeError, RecursionError:
        return None
