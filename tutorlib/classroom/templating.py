"""What the feedback page and the class report share."""

from functools import cache
from pathlib import Path
from typing import Literal

from jinja2 import Environment, FileSystemLoader, Template
from markupsafe import Markup
from nbformat import NotebookNode

from ..checks.feedback import format_inline_html
from ..i18n import get_language, load_translations
from .cells import get_role
from .spreadsheet_text import format_number

type ScoreClass = Literal["full", "partial", "zero", "blank", "pending"]  # in pages.css


@cache
def load_template(name: str) -> Template:
    """Return templates/`name`.html.j2, with autoescaping."""
    loader = FileSystemLoader(Path(__file__).parent / "templates")
    environment = Environment(
        loader=loader, autoescape=True, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters["number"] = format_number
    environment.filters["upper_first"] = lambda text: text[:1].upper() + text[1:]
    environment.filters["inline_code"] = lambda text: Markup(format_inline_html(text))
    return environment.get_template(f"{name}.html.j2")


def classify_score(score: float | None, max_score: float, is_blank: bool) -> ScoreClass:
    """Return the CSS class for `score` out of `max_score`."""
    if score is None:
        return "pending"
    if is_blank and not score:
        return "blank"
    return "full" if score >= max_score else "partial" if score else "zero"


def translate_cell(cell: NotebookNode, name: str) -> str:
    """Return the Markdown `cell`, of the notebook `name`, in the current language."""
    return load_translations(get_language(), name).get(cell.source, cell.source)


def get_title(notebook: NotebookNode, name: str) -> str:
    """Return the first heading of `notebook`, or else its `name`."""
    given_cells = (cell for cell in notebook.cells if get_role(cell) == "given")
    text = next((translate_cell(cell, name) for cell in given_cells), "")
    return text.splitlines()[0].lstrip("# ") if text.startswith("# ") else name
