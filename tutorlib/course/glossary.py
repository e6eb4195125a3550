"""Generate the glossary from the table of key terms that closes each lesson."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from urllib.parse import quote

from nbformat import NotebookNode

from ..i18n import _

GLOSSARY = "notebooks/glossary.md"
TABLE_HEADER = re.compile(r"^\| English \| 中文 \|.*\n.*\n", re.MULTILINE)
SECTION_HEADING = re.compile(r"^## (\d+\.\d+ .+)", re.MULTILINE)


@dataclass(frozen=True)
class Term:
    english: str
    chinese: str
    meaning: str
    lesson: str  # the stem of its file name
    section: (
        str | None
    )  # the heading under which it is taught; None if it is never used


def extract_terms(name: str, lesson: NotebookNode) -> Iterator[Term]:
    """Yield the key terms of `lesson`, whose file is `name`.ipynb."""
    text = "\n\n".join(c.source for c in lesson.cells if c.cell_type == "markdown")
    body, *tables = TABLE_HEADER.split(text, maxsplit=1)
    introduction, *parts = SECTION_HEADING.split(body)
    sections = dict(zip(parts[::2], parts[1::2])) | {"": introduction}
    for row in tables[0].partition("\n\n")[0].splitlines() if tables else []:
        english, chinese, meaning = map(str.strip, row.strip("| ").split(" | ", 2))
        names = [*split_synonyms(english), *split_synonyms(chinese)]
        yield Term(english, chinese, meaning, name, find_section(names, sections))


def split_synonyms(term: str) -> list[str]:
    """Split a term such as "sum of squared errors (SSE)" or "centre, centroid"."""
    return [
        name for part in re.split(r"[,;()，、；（）]", term) if (name := part.strip())
    ]


def find_section(names: list[str], sections: dict[str, str]) -> str | None:
    """Return the first heading whose text has one of `names` in bold, or else at all."""
    for pattern in r"\*\*(.+?)\*\*", r".+":
        for heading, text in sections.items():
            phrases = "\n".join(re.findall(pattern, text)).casefold()
            if any(name.casefold() in phrases for name in names):
                return heading
    return None


def format_glossary(lessons: dict[str, NotebookNode]) -> str:
    """Return the glossary of `lessons` as Markdown. A repeated term gains a link."""
    terms: dict[str, list[Term]] = {}
    for name, lesson in sorted(lessons.items()):
        for term in extract_terms(name, lesson):
            terms.setdefault(term.english.casefold(), []).append(term)
    lines = [
        "# " + _("Glossary"),
        "",
        "| English | 中文 | {} | {} |".format(_("Meaning"), _("Section")),
        "|---|---|---|---|",
    ]
    for _key, (first, *others) in sorted(terms.items()):
        links = ", ".join(map(format_link, [first, *others]))
        lines.append(
            f"| {first.english} | {first.chinese} | {first.meaning} | {links} |"
        )
    return "\n".join(lines) + "\n"


def format_link(term: Term) -> str:
    if not term.section:
        return (
            f"[{term.lesson.partition('_')[0].removeprefix('0')}]({term.lesson}.ipynb)"
        )
    anchor = quote(term.section.replace(" ", "-"))
    return f"[{term.section.split()[0]}]({term.lesson}.ipynb#{anchor})"
