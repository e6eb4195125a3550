"""The HTML component that takes and checks answers, with or without a kernel."""

import json
from dataclasses import dataclass
from functools import cache
from html import escape
from pathlib import Path
from typing import Any

from ..i18n import _

WEB_DIRECTORY = Path(__file__).parent / "web"


def concatenate_files(*names: str) -> str:
    """Return the text of the files `names` in WEB_DIRECTORY."""
    return "".join((WEB_DIRECTORY / name).read_text("utf-8") for name in names)


def format_element(tag: str, spec: dict[str, Any]) -> str:
    """Return the empty custom element `tag`, with `spec` as JSON in `data-spec`."""
    attribute = escape(json.dumps(spec, ensure_ascii=False, separators=(",", ":")))
    return f'<{tag} class="{tag}" data-spec="{attribute}"></{tag}>'


@cache
def read_assets() -> str:
    """Return the component's style sheet and script. A page needs only one copy."""
    style = concatenate_files("question.css", "problem.css")
    script = concatenate_files("numbers.js", "question.js", "tally.js", "problem.js")
    guard = 'if (!customElements.get("tutorlib-question"))'
    return f"<style>{style}</style><script>{guard} {{\n{script}}}</script>"


@dataclass(frozen=True, repr=False)
class Component:
    """The custom element `tag`, configured by `spec`; `text` is shown without scripts."""

    tag: str
    spec: dict[str, Any]
    text: str

    def __repr__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        return (
            format_element(self.tag, self.spec | {"labels": get_labels()})
            + f'<p class="tutorlib-no-script">{escape(self.text)}</p>{read_assets()}'
        )


def get_labels() -> dict[str, str]:
    return {
        "submit": _("Check"),
        "answer": _("Your answer"),
        "correct": _("Correct."),
        "incorrect": _("Not quite."),
        "reveal": _("Show the answer"),
        "invalid": _("Enter a number, such as 0.75, 3/4 or sqrt(2)."),
        "imprecise": _("Nearly. Give at least two decimal places, or a fraction."),
        "pick": _("Click a point."),
        "tally": _("Right at the first attempt: {correct} of {total}."),
        "unanswered": _("Not answered yet: {count}."),
        "revisit": _("To revisit:"),
        "working": _("Show the working"),
        "another": _("Another problem"),
        "incomplete": _("Correct so far."),
        "empty": _("Enter a value first."),
        "invalidSet": _("Name points by their numbers, as in 0, 2, 3."),
        "reset": _("Clear my answers"),
    }
