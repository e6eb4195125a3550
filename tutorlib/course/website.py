"""Build the pages of the site from executed lessons and blank homework."""

import posixpath
import re
from dataclasses import dataclass
from html import unescape
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from jinja2 import Environment, FileSystemLoader
from markupsafe import Markup
from nbformat import NotebookNode, v4
from pygments.formatters import HtmlFormatter

from ..i18n import _, get_language
from ..paths import PACKAGE_DIRECTORY
from ..practice.component import read_assets
from ..practice.problems import list_topics, render_topic_page
from ..practice.registry import Topic
from ..viz.player.offline import remove_duplicate_scripts
from .cell_html import TEMPLATE_DIRECTORY, CellRenderer, RenderedCell
from .files import read_notebook
from .glossary import GLOSSARY
from .maths import render_markdown

DECK_DIRECTORY = Path(__file__).parent / "jupyter/labextensions/tutorlib-deck/static"
ASSETS = [
    *(TEMPLATE_DIRECTORY / n for n in ("site.css", "maths.woff2", "maths-licence.txt")),
    *(
        DECK_DIRECTORY / name
        for name in ("deck.css", "deck.js", "notes.js", "labels.js")
    ),
]
CREDITS = PACKAGE_DIRECTORY / "datasets" / "data" / "CREDITS.md"
TEMPLATES = Environment(
    loader=FileSystemLoader(TEMPLATE_DIRECTORY), autoescape=True, trim_blocks=True
)


@dataclass(frozen=True)
class Chapter:
    name: str  # the stem of the lesson's file name
    title: str
    homework: str | None


def build_site(
    lessons: dict[str, NotebookNode], course: Path, files: dict[str, bytes]
) -> dict[str, bytes]:
    """Return the site's files for the executed `lessons` of the `files` in `course`.

    Pages have their notebooks' paths, so that relative links still resolve.
    """
    homework = {path.stem: path for path in sorted(course.glob("exercises/*/*.ipynb"))}
    chapters = [
        Chapter(
            name,
            get_title(lesson, name),
            f"hw{name}" if f"hw{name}" in homework else None,
        )
        for name, lesson in lessons.items()
    ]
    topics = select_topics(lessons)
    credits = Markup(render_markdown(CREDITS.read_text("utf-8").partition("\n")[2]))
    site = {
        "index.html": render_page(
            "index.html.j2", root=".", chapters=chapters, topics=topics, credits=credits
        ),
    }
    renderer = CellRenderer()
    glossary = v4.new_notebook(cells=[v4.new_markdown_cell(files[GLOSSARY].decode())])
    site[GLOSSARY.replace(".md", ".html")] = render_page(
        "page.html.j2",
        root="..",
        title=_("Glossary"),
        cells=renderer.render_cells(glossary, course),
    )
    for index, lesson in enumerate(lessons.values()):
        cells = renderer.render_cells(lesson, course / "notebooks")
        site |= render_lesson(cells, chapters, index)
    for path in homework.values():
        site |= render_homework(path, renderer)
    for topic in topics:
        site[f"practice/{topic.name}.html"] = render_page(
            "practice.html.j2",
            root="..",
            title=topic.title,
            body=Markup(render_topic_page(topic.name)),
        )
    linked = {
        target for name, page in site.items() for target in find_links(name, page)
    }
    site |= {
        n: c for n, c in files.items() if n in linked or n.startswith("exercises/")
    }
    site |= {f"assets/{path.name}": path.read_bytes() for path in ASSETS}
    site["assets/code.css"] = (
        HtmlFormatter(style="default").get_style_defs(".code").encode()
    )
    return site


def select_topics(lessons: dict[str, NotebookNode]) -> list[Topic]:
    """Return the practice topics that belong to one of `lessons`, or that one links to."""
    numbers = {name.partition("_")[0] for name in lessons}
    text = "".join(
        str(c.get("outputs")) for each in lessons.values() for c in each.cells
    )
    return [
        t for t in list_topics() if t.lesson in numbers or f"/{t.name}.html" in text
    ]


def render_lesson(
    cells: list[RenderedCell], chapters: list[Chapter], index: int
) -> dict[str, bytes]:
    chapter = chapters[index]
    values = {"root": "..", "chapter": chapter, "title": chapter.title, "cells": cells}
    return {
        f"notebooks/{chapter.name}.html": render_page(
            "page.html.j2",
            previous=chapters[index - 1] if index else None,
            next=chapters[index + 1] if index + 1 < len(chapters) else None,
            **values,
        ),
        f"notebooks/{chapter.name}.slides.html": render_page("deck.html.j2", **values),
    }


def render_homework(path: Path, renderer: CellRenderer) -> dict[str, bytes]:
    notebook = read_notebook(path)
    page = render_page(
        "page.html.j2",
        root="../..",
        title=get_title(notebook, path.stem),
        download=path.name,
        cells=renderer.render_cells(notebook, path.parent),
    )
    return {f"exercises/{path.parent.name}/{path.stem}.html": page}


def find_links(name: str, page: bytes) -> set[str]:
    """Return the paths in the site that `page`, whose path is `name`, links to."""
    links = re.findall(r'(?:href|src)="(?![a-z]+:)([^"#?]+)', page.decode())
    directory = posixpath.dirname(name) or "."
    return {
        posixpath.normpath(f"{directory}/{unquote(unescape(link))}") for link in links
    }


def get_title(notebook: NotebookNode, default: str) -> str:
    """Return the first top-level heading of `notebook`, or `default`."""
    prose = "\n".join(c.source for c in notebook.cells if c.cell_type == "markdown")
    heading = re.search("^# (.+)", prose, re.MULTILINE)
    return heading[1].strip() if heading else default


def render_page(template: str, **values: Any) -> bytes:
    page = TEMPLATES.get_template(template).render(
        language=get_language().replace("_", "-"), labels=get_labels(), **values
    )
    before, assets, after = page.partition(read_assets())
    page = before + assets + after.replace(read_assets(), "")
    return remove_duplicate_scripts(page).encode()


def get_labels() -> dict[str, str]:
    return {
        "course": _("Clustering, step by step"),
        "about": _(
            "Read each lesson and step through its algorithms here, offline. To change the "
            "code or do the homework, run the course in JupyterLab."
        ),
        "contents": _("Contents"),
        "glossary": _("Glossary"),
        "practice": _("Practice by hand"),
        "slides": _("Slides"),
        "homework": _("Homework"),
        "download": _("Download the notebook"),
        "credits": _("Credits"),
        "font": _("Formulas are set in STIX Two Math."),
        "points": _("Points"),
    }
