"""Format a verdict as feedback: the same sections as plain text and as HTML."""

import re
from html import escape
from textwrap import indent

from ..i18n import _
from .illustration import format_image_html
from .sections import Listings, Paragraph, Picture, Scores, Section, build_sections
from .verdict import AspectScore, Verdict

# These read well on light and on dark pages, with no style sheet.
GREEN, AMBER, GREY = "#2e9e5b", "#d9822b", "#8a8a8a"
BACKGROUND = "rgba(128, 128, 128, 0.1)"


def format_headline(verdict: Verdict) -> str:
    if not verdict.max_points:
        message = {
            "blank": _("{name}: not attempted yet."),
            "passed": _("{name}: all correct."),
        }.get(verdict.status, _("{name}: not correct yet."))
    elif verdict.status == "blank":
        message = _("{name}: not attempted yet ({total:g} points).")
    elif verdict.passed:
        message = _("{name}: {points:g} of {total:g} points. All correct.")
    else:
        message = _("{name}: {points:g} of {total:g} points.")
    name, total = verdict.exercise.name, round(verdict.max_points, 2)
    return message.format(name=name, points=verdict.points, total=total)


def format_aspect_points(score: AspectScore, max_points: float) -> str:
    earned, available = (
        round(f * max_points, 2) for f in (score.earned, score.available)
    )
    if not available:  # a penalty, or an exercise with no points
        return f"{earned:g}" if earned else ""
    return f"{earned:g}/{available:g}"


def get_status_symbol(score: AspectScore) -> str:
    return "✓" if score.passed else "✗"


def format_text(verdict: Verdict) -> str:
    """Return the feedback as plain text, in the current language."""
    lines = []
    for section in build_sections(verdict):
        if isinstance(section, Paragraph):
            lines.append(f"{section.lead} {section.text}".strip())
        elif isinstance(section, Listings):
            lines += [
                f"{key}:\n{indent(text, '  ')}" for key, text in section.items.items()
            ]
        elif isinstance(section, Scores):
            for score in section.aspects:
                points = format_aspect_points(score, section.max_points)
                lines.append(
                    f"{get_status_symbol(score)} {_(score.name)} {points}".rstrip()
                )
    return "\n".join(
        [format_headline(verdict), *(indent(line, "  ") for line in lines)]
    )


def format_html(
    verdict: Verdict, include_picture: bool = True, hint_html: str = ""
) -> str:
    """Return the feedback as self-contained HTML, with `hint_html` below the scores."""
    color = {"passed": GREEN, "blank": GREY}.get(verdict.status, AMBER)
    weight = "normal" if verdict.status == "blank" else "bold"
    body = [
        f'<div style="font-weight: {weight}">{escape(format_headline(verdict))}</div>'
    ]
    sections = (
        p
        for p in build_sections(verdict)
        if include_picture or not isinstance(p, Picture)
    )
    for section in sections:
        body += [format_part_html(section), hint_html * isinstance(section, Scores)]
    return (
        f'<div class="tutorlib-check" data-status="{verdict.status}" '
        f'data-exercise="{escape(verdict.exercise.id)}" style="border-left: '
        f'4px solid {color}; padding: 6px 12px; line-height: 1.5">{"".join(body)}</div>'
    )


def format_part_html(section: Section) -> str:
    if isinstance(section, Paragraph):
        lead = f"<b>{format_inline_html(section.lead)}</b> " if section.lead else ""
        return f'<div style="margin-top: 8px">{lead}{format_inline_html(section.text)}</div>'
    if isinstance(section, Picture):
        return format_image_html(section.trial, section.exercise)
    if isinstance(section, Listings):
        items = (format_listing_html(escape(k), v) for k, v in section.items.items())
    else:
        items = (format_aspect_html(s, section.max_points) for s in section.aspects)
    return f"<div>{''.join(items)}</div>"


def format_aspect_html(score: AspectScore, max_points: float) -> str:
    color = GREEN if score.passed else AMBER
    return (
        '<span style="display: inline-block; margin-right: 18px">'
        f'<b style="color: {color}">{get_status_symbol(score)}</b> '
        f"{escape(_(score.name))} "
        f'<span style="color: {GREY}">'
        f"{format_aspect_points(score, max_points)}</span></span>"
    )


def format_listing_html(title_html: str, text: str) -> str:
    return (
        '<div style="display: inline-block; vertical-align: top; margin: 6px 12px 0 0">'
        f"<div>{title_html}</div>"
        f'<pre style="margin: 0; padding: 4px 8px; background-color: {BACKGROUND}">'
        f"{escape(text)}</pre></div>"
    )


def format_inline_html(text: str) -> str:
    """Escape `text`, and mark up its `code` spans. A lone $ must not start a formula."""
    marked = re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(text))
    return marked.replace("$", "<span>$</span>")
