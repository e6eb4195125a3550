"""The sections of the feedback on a verdict, independent of their format."""

from collections.abc import Iterator
from dataclasses import dataclass
from pprint import pformat
from typing import Any

import numpy as np

from ..i18n import N_, _
from .exercise import ErrorInfo, Exercise, Trial
from .illustration import find_first_difference
from .reports import sanitize_text
from .verdict import AspectScore, Verdict

MAX_LINES = 14  # of one value

TERMINATION_MESSAGES = {
    "timeout": N_("Your code ran out of time. Look for a loop that never ends."),
    "memory": N_(
        "Your code ran out of memory. Look for a list that grows without end."
    ),
    "crash": N_("Python stopped before your function gave its results."),
}


@dataclass(frozen=True)
class Paragraph:
    text: str
    lead: str = ""  # in bold, before the text


@dataclass(frozen=True)
class Listings:
    """Titled fragments of code or data, side by side."""

    items: dict[str, str]


@dataclass(frozen=True)
class Picture:
    """A failed trial, drawn in the HTML feedback only."""

    trial: Trial
    exercise: Exercise


@dataclass(frozen=True)
class Scores:
    """The score of each aspect, out of `max_points` in total."""

    aspects: tuple[AspectScore, ...]
    max_points: float


type Section = Paragraph | Listings | Picture | Scores


def build_sections(verdict: Verdict) -> Iterator[Section]:
    if verdict.status in TERMINATION_MESSAGES:
        yield Paragraph(_(TERMINATION_MESSAGES[verdict.status]))
    if verdict.banned_call:
        message = _(
            "Your answer calls `{name}`, which implements this exercise for you. "
            "That earns no points: write the steps yourself."
        )
        yield Paragraph(message.format(name=verdict.banned_call))
    if verdict.aspects:
        yield Scores(verdict.aspects, verdict.max_points)
    if not verdict.trial:
        return
    mistake = verdict.mistake
    if mistake:
        # A predicate shows a symptom. Only a matching implementation shows a cause.
        lead = (
            _("Observed: {title}.") if mistake.shows else _("Likely mistake: {title}.")
        )
        yield Paragraph(_(mistake.advice), lead.format(title=_(mistake.title)))
    if verdict.symptom:
        yield Paragraph(verdict.symptom)
    yield from build_evidence(verdict.trial, verdict.exercise)
    if verdict.used_blocks:
        message = _(
            "Correct versions of your earlier answers ({names}) were used here, so the "
            "error is in this function."
        )
        yield Paragraph(message.format(names=", ".join(verdict.used_blocks)))
    section = (mistake and mistake.section) or verdict.exercise.section
    yield Paragraph(
        _("Reread section {section} of the lessons.").format(section=section)
    )


def build_evidence(trial: Trial, exercise: Exercise) -> Iterator[Section]:
    """Yield the sections that describe the smallest failing input."""
    lead = _("On the smallest failing input:")
    yield Paragraph(describe_failure(trial, exercise), lead)
    if trial.error and trial.error.source:
        title = describe_location(trial.error)
        if trial.outcome == "timeout":
            title = _("{location}, where it happened to be stopped").format(
                location=title
            )
        yield Listings({title: trial.error.source})
    if (step := find_first_difference(trial, exercise)) is not None:
        message = _(
            "Your run first differs from the correct one at entry {step}, counting from 0."
        )
        yield Paragraph(message.format(step=step))
    yield Picture(trial, exercise)
    listings = dict(zip(exercise.parameter_names, map(format_value, trial.args)))
    yield Listings(listings)
    results = {}
    if trial.expected is not None and not trial.ok:
        results[_("Expected")] = format_value(trial.expected)
    if trial.outcome == "returned" and not trial.ok:
        results[_("Yours")] = format_value(trial.result)
    if trial.printed.strip():
        results[_("Your function printed")] = truncate_text(trial.printed)
    if results:
        yield Listings(results)


def describe_failure(trial: Trial, exercise: Exercise) -> str:
    if trial.outcome == "raised" and trial.error:
        message = _("Your function raised {kind}: {message}")
        return message.format(kind=trial.error.type_name, message=trial.error.message)
    if trial.outcome in ("timeout", "skipped"):
        return _(
            "Your function ran out of time and was stopped. Look for a loop whose "
            "condition can stay true forever."
        )
    if trial.outcome == "too_large":
        return _("The result is far larger than the exercise asks for.")
    if trial.wrong:
        return sanitize_text(trial.wrong)
    names = [exercise.parameter_names[n] for n in trial.modified]
    return _(
        "The result is right, but your function changed the caller's `{names}`. Work on "
        "a copy."
    ).format(names=", ".join(names))


def describe_location(error: ErrorInfo) -> str:
    if not error.function:
        return _("Line {line} of the cell").format(line=error.line)
    message = _("Line {line} of the cell, in {function}")
    return message.format(line=error.line, function=error.function)


def format_value(value: Any) -> str:
    """Format `value` as Python source, truncated to `MAX_LINES` lines."""
    if isinstance(value, np.random.Generator):
        return "np.random.default_rng(…)"
    options: dict[str, Any] = {"precision": 4, "threshold": 80, "linewidth": 60}
    floats = isinstance(value, np.ndarray) and value.dtype.kind == "f"
    if floats and 1e8 <= abs(value).max(initial=0) < 1e15:
        # From 1e8, NumPy uses exponents, which hide the digits that differ.
        options["formatter"] = {"float_kind": lambda x: str(round(float(x), 4))}
    with np.printoptions(suppress=True, legacy="1.25", **options):
        return truncate_text(
            pformat(abbreviate_value(value), width=60, compact=True, depth=4)
        )


def abbreviate_value(value: Any, max_items: int = 80) -> Any:
    if isinstance(value, list | tuple):
        items = [
            abbreviate_value(item, max(max_items // 4, 4)) for item in value[:max_items]
        ]
        return type(value)(items + [Ellipsis] * (len(value) > max_items))
    return value


def truncate_text(text: str) -> str:
    lines = [line[:120] for line in sanitize_text(text).rstrip().splitlines()]
    return "\n".join(lines[:MAX_LINES] + ["…"] * (len(lines) > MAX_LINES))
