"""Format a hint as plain text and as HTML."""

from collections.abc import Iterator
from html import escape

from ...i18n import _
from ..feedback import AMBER, format_inline_html, format_listing_html
from ..reports import sanitize_text
from .hint import ANOMALY_DESCRIPTIONS, KIND_ADVICE, Hint, Location


def build_paragraphs(hint: Hint) -> Iterator[tuple[str, str]]:
    """Yield each sentence of `hint`, with the source line that follows it or ""."""
    for index, fix in enumerate(hint.fixes):
        if index:
            yield _("Another small change also passes them:"), ""
        elif fix.is_provisional:
            message = _(
                "One small change makes your function pass the failing tests that were "
                "tried, but there was no time to run all the tests:"
            )
            yield message, ""
        elif len(fix.locations) > 1:
            yield _("Changes to these lines together make your function pass:"), ""
        else:
            yield _("One small change makes your function pass all the tests:"), ""
        for location in fix.locations:
            yield describe_location(location), sanitize_text(location.source)
    for location in hint.anomalies:
        yield describe_location(location), sanitize_text(location.source)
    for name in hint.ignored_parameters:
        message = _(
            "Changing `{name}` had no effect on your result, in every call tried."
        )
        yield message.format(name=sanitize_text(name)), ""


def describe_location(location: Location) -> str:
    return _("Line {line}, in `{function}`. {advice}").format(
        line=location.line,
        function=sanitize_text(location.function),
        advice=_((KIND_ADVICE | ANOMALY_DESCRIPTIONS)[location.kind]),
    )


def format_hint_text(hint: Hint) -> str:
    """Return `hint` as text, without the edits, which plain text cannot fold."""
    return "\n".join(
        f"  {sentence}\n    {source}" if source else f"  {sentence}"
        for sentence, source in build_paragraphs(hint)
    )


def format_hint_html(hint: Hint, show_edit: bool = True) -> str:
    """Return `hint` as HTML, or "" if it is empty. `show_edit` adds the edit, folded."""
    body = "".join(
        format_listing_html(format_inline_html(sentence), source).replace(
            "inline-block", "block"
        )
        if source
        else f'<div style="margin-top: 6px">{format_inline_html(sentence)}</div>'
        for sentence, source in build_paragraphs(hint)
    )
    if hint.fixes and show_edit:
        summary = escape(_("Last hint: show the change"))
        listing = format_listing_html("", sanitize_text(hint.fixes[0].diff))
        body += f"<details><summary>{summary}</summary>{listing}</details>"
    style = f"margin-top: 8px; padding: 0 12px 6px; border: 1px solid {AMBER}"
    return f'<div class="tutorlib-hint" style="{style}">{body}</div>' if body else ""
