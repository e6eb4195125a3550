"""Translate an English notebook with its catalog."""

import re
from collections.abc import Iterator
from copy import deepcopy

from nbformat import NotebookNode, v4

from ..i18n import ENGLISH, N_, list_languages, load_translations

PLACEHOLDER = N_("YOUR ANSWER HERE")  # nbgrader's mark in a cell for a written answer
SET_LANGUAGE = 'import tutorlib\n\ntutorlib.set_language("{language}")'
COMMENT_OR_STRING = re.compile(
    r"""(?P<open>\#\ ?|"{3}|'{3}|"|')
        (?P<text>(?:(?<=\#)|(?<=\#\ ))[^\n]*|(?:\\.|[^\\])*?(?=(?P=open)))
        (?P<close>(?P=open)?)""",
    re.VERBOSE | re.DOTALL,
)


def translate_notebook(
    notebook: NotebookNode, language: str, name: str
) -> NotebookNode:
    """Return `notebook` in `language`, by the catalog `name`; unlisted text is kept."""
    if language == ENGLISH or detect_language(notebook) != ENGLISH:
        return notebook
    result = deepcopy(notebook)
    for cell in result.cells:
        set_source(cell, translate_source(cell, language, name))
    # In a cell, so that any kernel that runs the file sets the language.
    setting = v4.new_code_cell(SET_LANGUAGE.format(language=language), id="language")
    setting.metadata.slideshow = {"slide_type": "skip"}
    result.cells.insert(find_first_code_cell(result), setting)
    result.metadata.tutorlib = {
        **result.metadata.get("tutorlib", {}),
        "language": language,
    }
    return result


def translate_source(cell: NotebookNode, language: str, name: str) -> str:
    entries = load_translations(language, name)
    if cell.cell_type == "code":
        return translate_code(cell.source, entries)
    if cell.source == PLACEHOLDER:
        return get_placeholder(language)
    return entries.get(cell.source, cell.source)


def extract_texts(notebook: NotebookNode) -> Iterator[tuple[str, NotebookNode]]:
    """Yield each text that needs an entry, with its cell."""
    for cell in notebook.cells:
        if cell.cell_type == "markdown" and cell.source not in ("", PLACEHOLDER):
            yield cell.source, cell
        elif cell.cell_type == "code":
            found = COMMENT_OR_STRING.finditer(cell.source)
            yield from ((match["text"], cell) for match in found if is_prose(match))


def detect_language(notebook: NotebookNode) -> str:
    """Return the language, from its metadata or else from the cell that sets it."""
    stated = notebook.metadata.get("tutorlib", {}).get("language")
    if stated in list_languages():
        return str(stated)
    code = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "code")
    called = re.findall(r"""set_language\(\s*["'](\w+)""", code)
    return next(
        (language for language in called if language in list_languages()), ENGLISH
    )


def get_placeholder(language: str) -> str:
    return load_translations(language).get(PLACEHOLDER, PLACEHOLDER)


def list_placeholders() -> set[str]:
    """Return the text of a blank written answer, in every language."""
    return set(map(get_placeholder, list_languages()))


def translate_code(source: str, entries: dict[str, str]) -> str:
    """Translate the comments and strings of `source` that are in `entries`."""

    def replace_text(match: re.Match[str]) -> str:
        return (
            match["open"] + entries.get(match["text"], match["text"]) + match["close"]
        )

    return COMMENT_OR_STRING.sub(replace_text, source)


def is_prose(match: re.Match[str]) -> bool:
    """Whether `match` is a comment, or a string that is capitalised or has a space."""
    words = re.sub(r"\{.*?\}|\\n", "", match["text"])
    phrase = match["open"].startswith("#") or words[:1].isupper() or " " in words
    return phrase and bool(re.search("[A-Za-z][a-z]|YOUR CODE", words))


def find_first_code_cell(notebook: NotebookNode) -> int:
    return next(
        (i for i, cell in enumerate(notebook.cells) if cell.cell_type == "code"), 0
    )


def set_source(cell: NotebookNode, source: str) -> None:
    """Set the source of `cell`, and update the checksum that nbgrader verifies."""
    cell.source = source
    if "checksum" in cell.metadata.get("nbgrader", {}):
        from nbgrader.utils import compute_checksum

        cell.metadata.nbgrader.checksum = compute_checksum(cell)
