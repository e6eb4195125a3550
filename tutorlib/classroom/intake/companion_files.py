"""Select the files that accompany a student's notebook."""

import re
from dataclasses import replace
from pathlib import PurePosixPath

from ..archives import File, is_ignored
from ..intake_record import BOOKKEEPING_FILES, TIMESTAMP_FILE
from ..lms.chaoxing import COPY_SUFFIX

UNSAFE_CHARACTERS = re.compile(r'[<>:"/\\|?*\0-\x1f]|[. ]$')  # on some file system
MAX_FILENAME_BYTES = 200
DOCUMENT_SUFFIXES = {
    *(".doc", ".docx", ".odt", ".rtf", ".pages", ".wps", ".pdf", ".tex", ".md", ".txt"),
    *(".html", ".htm", ".ppt", ".pptx", ".rar", ".7z"),
    *(".png", ".jpg", ".jpeg", ".gif", ".webp", ".bmp", ".heic", ".svg"),
}
# Parts of the handout, which students sometimes zip whole.
HANDOUT_DIRECTORIES = {"tutorlib", "docs", "notebooks", "checks", "translations"}
HANDOUT_PREFIXES = "README", "LICENSE", "CHANGELOG"
UPLOAD_SUFFIX = re.compile(r"-\d+$")  # Canvas appends it to a repeated file name


def sanitize_filename(name: str) -> str:
    """Return `name` as a valid file name on every system, keeping its end."""
    name = name.encode(errors="replace")[-MAX_FILENAME_BYTES:].decode(errors="ignore")
    return UNSAFE_CHARACTERS.sub("_", name)


def is_document(file: File, notebook_file: File) -> bool:
    """Return whether `file`, handed in with `notebook_file`, may hold a written answer."""
    own_directories = set(file.parts[:-1]) - set(notebook_file.parts[:-1])
    return (
        file.suffix in DOCUMENT_SUFFIXES
        and file != notebook_file
        and file.name not in BOOKKEEPING_FILES
        and not file.name.startswith(HANDOUT_PREFIXES)
        and not own_directories & HANDOUT_DIRECTORIES
    )


def is_referenced(name: str, text: str) -> bool:
    """Return whether `text` imports the file or directory `name`, or has it in a path."""
    module = re.escape(name.removesuffix(".py"))
    path = rf"[\"'/\\(]{re.escape(name)}[\"'/\\)]"
    return bool(re.search(rf"\b(?:from|import) (?:[\w ]+, ?)*{module}\b|{path}", text))


def restore_filename(name: str, other_names: set[str], text: str) -> str:
    """Return `name` without a copy's suffix, if the notebook's `text` uses that name.

    A name in `other_names` is never returned in its place.
    """
    path = PurePosixPath(name)
    original = UPLOAD_SUFFIX.sub("", COPY_SUFFIX.sub("", path.stem)) + path.suffix
    if original in other_names or name in text or not is_referenced(original, text):
        return name
    return original


def list_companion_files(
    names: dict[File, str], notebook_file: File, text: str
) -> list[File]:
    """Return the files in `names` that accompany `notebook_file`, whose source is `text`.

    They are its siblings, the subdirectories that it uses, and documents from anywhere.
    `names` gives each file's original name. The paths are relative to the notebook.
    """
    directory, all_names = notebook_file.parts[:-1], set(names.values())
    used_directories = {
        name
        for name in {part for file in names for part in file.parts[:-1]}
        if name not in HANDOUT_DIRECTORIES and is_referenced(name, text)
    }
    companions = {}
    for file, name in names.items():
        is_below = bool(directory) and file.parts[: len(directory)] == directory
        parents = file.parts[len(directory) : -1] if is_below else ()
        is_sibling = file.parts[:-1] == directory
        is_input = is_sibling or not used_directories.isdisjoint(parents[:1])
        if name != TIMESTAMP_FILE and (
            (is_input and file.suffix != ".ipynb") or is_document(file, notebook_file)
        ):
            name = restore_filename(name, all_names, text)
            parts = tuple(map(sanitize_filename, (*parents, name)))
            if not is_ignored(parts):
                companions[parts] = replace(file, parts=parts)
    return remove_path_conflicts(list(companions.values()))


def remove_path_conflicts(files: list[File]) -> list[File]:
    """Return `files` without any whose path is the directory of another."""
    parent_paths = {f.parts[:depth] for f in files for depth in range(len(f.parts))}
    return [file for file in files if file.parts not in parent_paths]
