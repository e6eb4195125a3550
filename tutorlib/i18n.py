"""The language of captions, labels, advice and errors."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from .paths import PACKAGE_DIRECTORY, find_content

LOCALE = PACKAGE_DIRECTORY / "locale"
ENGLISH = "en"
LIBRARY_DOMAIN = "library"

_language = ENGLISH
_domains = [LIBRARY_DOMAIN]  # the catalogs that `_` searches, in order


def list_languages() -> list[str]:
    """Return English, and every language that has a catalog for the library."""
    return [ENGLISH, *sorted({path.parent.name for path in LOCALE.glob("*/*.po")})]


def get_language() -> str:
    """Return the current language."""
    return _language


def set_language(language: str) -> None:
    """Give captions, labels, advice and errors in `language`, such as "zh_CN"."""
    global _language
    if language not in list_languages():
        choices = ", ".join(list_languages())
        raise ValueError(f"language must be one of {choices}; got {language!r}.")
    _language = language


@contextmanager
def use_language(language: str) -> Iterator[None]:
    """Set the language to `language` for the duration of a `with` block."""
    previous = _language
    set_language(language)
    try:
        yield
    finally:
        set_language(previous)


def add_domain(domain: str) -> None:
    """Make `_` also search the course's catalog `domain`, such as "checks/hw01_kmeans"."""
    if domain not in _domains:
        _domains.append(domain)


def load_translations(language: str, domain: str = LIBRARY_DOMAIN) -> dict[str, str]:
    """Return the mapping from English to `language` in the catalog `domain`."""
    if domain == LIBRARY_DOMAIN:
        return read_translations(LOCALE / language / f"{domain}.po")
    path = find_content(f"translations/{language}/{domain}.po")
    return read_translations(path) if path else {}


@cache
def read_translations(path: Path) -> dict[str, str]:
    """Parse the PO file at `path`, if it exists, omitting fuzzy and empty entries."""
    if not path.exists():
        return {}
    from babel.messages.pofile import read_po

    with path.open("rb") as file:
        entries = [entry for entry in read_po(file) if entry.id and entry.string]
    return {str(entry.id): str(entry.string) for entry in entries if not entry.fuzzy}


def _(message: str) -> str:
    """Translate `message`. Fill its placeholders afterwards, with `.format`."""
    if _language != ENGLISH:
        for domain in _domains:
            if translation := load_translations(_language, domain).get(message):
                return translation
    return message


def N_(message: str) -> str:
    """Mark a module-level `message` for extraction; pass it to `_` when it is shown."""
    return message


def list_fonts() -> list[Path]:
    """Return the font files that figures need for the current language."""
    return sorted((LOCALE / _language).glob("*.otf"))
