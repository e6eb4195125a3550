"""Parse and validate a report from the student's process, which is untrusted."""

import json
from dataclasses import dataclass
from typing import Any

from .exercise import ErrorInfo, Trial
from .inputs import Call
from .isolation import MAX_TEXT_LENGTH
from .runner import MAX_REPORT_LENGTH
from .serialization import decode_value

OUTCOMES = ("returned", "raised", "timeout", "too_large", "skipped")


@dataclass(frozen=True)
class Report:
    """A trial for each call, grouped as the inputs are."""

    groups: list[list[Trial]]
    banned_call: str
    used_blocks: tuple[str, ...]
    monitor_disabled: bool

    @property
    def trials(self) -> list[Trial]:
        """The trials of all groups, in order."""
        return [trial for group in self.groups for trial in group]


def parse_report(text: Any, calls: list[list[Call]]) -> Report | None:
    """Return the report on `calls`, or None if `text` is not a valid one."""
    try:
        if len(text) > MAX_REPORT_LENGTH:
            return None
        return build_report(json.loads(text), calls)
    except Exception:
        return None


def build_report(fields: dict[str, Any], calls: list[list[Call]]) -> Report:
    groups = [
        [build_trial(*pair) for pair in zip(results, group, strict=True)]
        for results, group in zip(fields["results"], calls, strict=True)
    ]
    return Report(
        groups,
        sanitize_text(fields["banned_call"]),
        tuple(map(sanitize_text, fields["used_blocks"][:20])),
        bool(fields["monitor_disabled"]),
    )


def build_trial(fields: dict[str, Any], call: Call) -> Trial:
    outcome = OUTCOMES[OUTCOMES.index(fields["outcome"])]
    trial = Trial(call.decode_arguments(), outcome=outcome)
    trial.result = decode_value(fields.get("result"))
    trial.printed = sanitize_text(fields.get("printed", ""))
    modified = fields.get("modified", [])
    trial.modified = tuple(i for i in range(len(call.args)) if i in modified)
    if outcome in ("raised", "timeout"):
        error = {key: sanitize_text(value) for key, value in fields["error"].items()}
        line = int(error.pop("line")[:9])
        trial.error = ErrorInfo(line=line, **error)
    return trial


def sanitize_text(value: Any) -> str:
    """Truncate `str(value)`, and replace control characters and surrogates with spaces."""
    text = str(value)[:MAX_TEXT_LENGTH]
    return "".join(c if c.isprintable() or c in "\n\t" else " " for c in text)
