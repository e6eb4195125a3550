"""The lessons and homework of a course, as a learner receives them in any language."""

import posixpath
import re
from collections.abc import Collection
from pathlib import Path, PurePosixPath

from nbformat import NotebookNode

from ..i18n import _, use_language
from .data_files import RESULTS_DIRECTORY
from .files import list_visible_files, parse_notebook, serialize_notebook
from .glossary import GLOSSARY, format_glossary
from .translate import set_source, translate_notebook

DEFAULT_DIRECTORY = "clustering-course"
FIRST_LESSON = "notebooks/00_similarity.ipynb"
BUNDLE = "tutorlib/_course"  # the course inside a handout
MANIFEST = "handout.json"  # in the bundle: language, creation time, library files
NOTEBOOK_LINK = re.compile(r"\[([^\]\n]*)\]\((?![a-z]+:)([^)#\s]+\.ipynb)(#[^)]*)?\)")
CHAPTER_PATH = re.compile(r"notebooks/\d+_.*|exercises/hw\d+_.*")


def read_course(root: Path) -> dict[str, bytes]:
    """Return the content of the files that a learner works on, by relative path."""
    if (root / MANIFEST).is_file():  # a handout may also hold data directories
        engine_files = (MANIFEST, "checks", "questions", "translations")
        paths = list_visible_files(root)
        paths = [p for p in paths if p.relative_to(root).parts[0] not in engine_files]
    else:
        paths = list_visible_files(root / "notebooks") + list_visible_files(
            root / "exercises"
        )
    return {
        path.relative_to(root).as_posix(): path.read_bytes()
        for path in paths
        if not path.is_relative_to(root / "notebooks" / RESULTS_DIRECTORY)
    }


def localize_course(files: dict[str, bytes], language: str) -> dict[str, bytes]:
    """Translate `files`, mark links to absent chapters, add a glossary."""
    localized, lessons = dict(files), {}
    for name in filter(lambda name: name.endswith(".ipynb"), files):
        stem = PurePosixPath(name).stem
        notebook = translate_notebook(parse_notebook(files[name]), language, stem)
        with use_language(language):
            mark_unreleased_links(notebook, posixpath.dirname(name), files)
        localized[name] = serialize_notebook(notebook)
        if name.startswith("notebooks/"):
            lessons[stem] = notebook
    with use_language(language):
        localized[GLOSSARY] = format_glossary(lessons).encode()
    return localized


def mark_unreleased_links(
    notebook: NotebookNode, directory: str, released: Collection[str]
) -> None:
    def replace_link(link: re.Match[str]) -> str:
        target = posixpath.normpath(f"{directory}/{link[2]}")
        if target in released or not CHAPTER_PATH.fullmatch(target):
            return link[0]
        return _("{title} (not released yet)").format(title=link[1])

    for cell in notebook.cells:
        source = NOTEBOOK_LINK.sub(replace_link, cell.source)
        if cell.cell_type == "markdown" and source != cell.source:
            set_source(cell, source)
