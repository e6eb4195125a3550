"""Keep a language's gettext catalogs in step with the English text.

Run `python -m tutorlib.course.catalogs zh_CN` in a checkout.
"""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import click
from babel.messages import Catalog
from babel.messages.extract import extract_from_dir
from babel.messages.pofile import read_po, write_po

from ..i18n import LIBRARY_DOMAIN, LOCALE
from ..paths import PACKAGE_DIRECTORY, list_course_roots
from ..practice.questions import iterate_texts, read_questions
from .files import read_notebook
from .translate import extract_texts

CODE_HINT = "A comment or string in code. Copy it unchanged if the code looks it up."

# The parts that a translation must preserve. Each is removed before the next is matched.
PRESERVED_PARTS = {
    "code block": r"(?s)```.*?```",
    "code span": r"`[^`]+`",
    "formula": r"(?s)\$\$.+?\$\$|\$[^$]+\$",
    "link": r"(?<=\])\([^)\s]+\)|https?://[\w./%#?=&~-]*[\w/]",
    "tag": r"</?[a-z][^<>\n]*>",
    "placeholder": r"\{[^{}]*\}",
    "number": r"[0-9]+(?:[.,][0-9]+)*",
}
# Text inside those parts that may be translated: \text{...}, and comments in examples.
TRANSLATABLE_TEXT = r"(?<=\\text\{)[^{}]*|(?<=# )[^\n`]*"


def list_sources() -> dict[str, Path]:
    """Return the file or the directory behind each catalog's domain."""
    root = list_course_roots()[0]
    notebooks = [*root.glob("notebooks/*.ipynb"), *root.glob("exercises/*/*.ipynb")]
    checks = root.glob("checks/[!._]*/")
    return (
        {LIBRARY_DOMAIN: PACKAGE_DIRECTORY}
        | {path.stem: path for path in sorted(notebooks)}
        | {f"questions/{p.stem}": p for p in sorted(root.glob("questions/*.toml"))}
        | {f"checks/{path.name}": path for path in sorted(checks)}
    )


def extract_template(source: Path) -> Catalog:
    """Return the English messages of `source`, a notebook, questions or a directory."""
    template = Catalog()
    if source.is_dir():
        for file, _line, text, *_rest in extract_from_dir(
            source, [("**.py", "python")]
        ):
            template.add(text, locations=[(Path(file).as_posix(), 0)])
    elif source.suffix == ".toml":
        for name, question in read_questions(source).items():
            for table, key in iterate_texts(question):
                template.add(table[key], locations=[(name, 0)])
    else:
        for text, cell in extract_texts(read_notebook(source)):
            hints = [CODE_HINT] if cell.cell_type == "code" else []
            template.add(text, locations=[(cell.id, 0)], auto_comments=hints)
    return template


def get_catalog_path(language: str, domain: str) -> Path:
    root = (
        LOCALE if domain == LIBRARY_DOMAIN else list_course_roots()[0] / "translations"
    )
    return root / language / f"{domain}.po"


def read_catalog(language: str, domain: str) -> Catalog:
    """Return the catalog of `domain` in `language`, or an empty one."""
    path = get_catalog_path(language, domain)
    if not path.exists():
        header = f"# tutorlib: {domain}"
        return Catalog(language, header_comment=header, project="tutorlib", fuzzy=False)
    with path.open("rb") as file:
        return read_po(file)


def write_catalog(catalog: Catalog, language: str, domain: str) -> None:
    path = get_catalog_path(language, domain)
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file:
        write_po(file, catalog, width=0, ignore_obsolete=True, include_lineno=False)


def find_problems(template: Catalog, catalog: Catalog) -> Iterator[str]:
    """Describe each entry that is missing, stale or unused, or alters a preserved part."""
    for entry in filter(lambda entry: entry.id, template):
        english, translation = str(entry.id), catalog.get(entry.id)
        if not translation or not translation.string:
            yield f"missing: {english[:60]!r}"
        elif translation.fuzzy:
            yield f"stale: {english[:60]!r}"
        elif altered := find_altered_parts(english, str(translation.string)):
            yield f"changes {', '.join(altered)}: {english[:60]!r}"
    for entry in catalog:
        if entry.id and entry.id not in template:
            yield f"no longer used: {entry.id[:60]!r}"


def find_altered_parts(english: str, translation: str) -> list[str]:
    """Return the preserved parts that only one of `english` and `translation` has."""
    before, after = count_preserved_parts(english), count_preserved_parts(translation)
    return [f"{kind} {part}" for kind, part in (before - after) + (after - before)]


def count_preserved_parts(text: str) -> Counter[tuple[str, str]]:
    parts: Counter[tuple[str, str]] = Counter()
    for kind, pattern in PRESERVED_PARTS.items():
        for part in re.findall(pattern, text):
            parts[kind, " ".join(re.sub(TRANSLATABLE_TEXT, "", part).split())] += 1
        text = re.sub(pattern, " ", text)
    return parts


@click.command()
@click.argument("language")
@click.argument("domains", nargs=-1, metavar="[DOMAIN ...]")
def main(language: str, domains: tuple[str, ...]) -> None:
    """Create or update the catalogs of LANGUAGE, and list the entries to translate.

    DOMAIN names one catalog, such as library, 01_kmeans or checks/hw01_kmeans.
    """
    sources = list_sources()
    for domain in domains or sources:
        if domain not in sources:
            raise click.BadParameter(f"Choose from: {', '.join(sources)}.")
        template, catalog = (
            extract_template(sources[domain]),
            read_catalog(language, domain),
        )
        catalog.update(template, update_creation_date=False)
        write_catalog(catalog, language, domain)
        for problem in find_problems(template, catalog):
            click.echo(f"{domain}.po: {problem}")


if __name__ == "__main__":
    main()
