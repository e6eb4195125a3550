"""`tutorlib update`: apply a new handout to a student's course directory."""

import json
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path, PureWindowsPath
from zipfile import BadZipFile, ZipFile

from ..errors import UserError
from ..i18n import ENGLISH, _, use_language
from ..paths import get_installed_course, set_course_root
from .files import list_visible_files, read_notebook
from .material import (
    BUNDLE,
    DEFAULT_DIRECTORY,
    FIRST_LESSON,
    MANIFEST,
    localize_course,
    read_course,
)
from .translate import detect_language
from .workspace import Workspace

MAX_HANDOUT_BYTES = 2**31  # unzipped


def apply_handout(path: Path, start: Path, echo: Callable[[str], None]) -> None:
    """Install the handout zip at `path` in the course directory at or above `start`."""
    directory = next(filter(is_course_directory, [start, *start.parents]), None)
    if directory is None:
        raise UserError(
            _(
                "Run this in your course directory, which contains notebooks/ and exercises/."
            )
        )
    if is_source_directory(directory):
        raise UserError(f"{directory} is the course's source. Update it with git.")
    with use_language(get_directory_language(directory)):
        files, workspace = read_handout(path), Workspace(directory, echo)
        # Importing a module after its replacement would mix two versions of the library.
        from babel.messages import pofile  # noqa: F401

        changed = [
            n for n, content in files.items() if workspace.replace_file(n, content)
        ]
        for name in synchronize_course(workspace, get_directory_language(directory)):
            echo(_("Added {file}.").format(file=name))
        message = _("Files updated in the library and its set-up: {count}.")
        echo(message.format(count=len(changed)))
        if "pyproject.toml" in changed:
            echo(
                _(
                    "To install new dependencies, run `make start` or `pip install -e .`."
                )
            )


def read_handout(path: Path) -> dict[str, bytes]:
    """Return the files of the handout zip at `path`, by their path in the course."""
    files = {}
    with suppress(BadZipFile), ZipFile(path) as archive:
        if sum(entry.file_size for entry in archive.infolist()) <= MAX_HANDOUT_BYTES:
            files = {
                name.removeprefix(f"{DEFAULT_DIRECTORY}/"): archive.read(name)
                for name in archive.namelist()
                if name.startswith(f"{DEFAULT_DIRECTORY}/") and not name.endswith("/")
            }
    paths = list(map(PureWindowsPath, files))  # it splits at either kind of slash
    is_contained = all(not each.anchor and ".." not in each.parts for each in paths)
    if not is_contained or f"{BUNDLE}/{MANIFEST}" not in files:
        message = _(
            "{file} is damaged, or is not a handout of this version of the course. "
            "Download the latest zip again."
        )
        raise UserError(message.format(file=path))
    return files


def synchronize_course(workspace: Workspace, language: str) -> list[str]:
    """Merge the directory's handout, or else the installed course, into `workspace`.

    Return the names of the lessons, homework and data files that are new.
    """
    source = workspace.directory / BUNDLE
    if manifest := read_manifest(workspace.directory):
        remove_obsolete_modules(workspace, manifest["library"])
        workspace.record_handout(manifest.get("created", ""))
    else:
        source = get_installed_course()
    set_course_root(source)  # for its catalogs
    try:
        return workspace.install_files(localize_course(read_course(source), language))
    finally:
        set_course_root(None)


def remove_obsolete_modules(workspace: Workspace, library: list[str]) -> None:
    """Back up and remove what an earlier handout's library left; it could be imported."""
    for path in list_visible_files(workspace.directory / "tutorlib"):
        name = path.relative_to(workspace.directory).as_posix()
        if name not in library and not name.startswith(f"{BUNDLE}/"):
            workspace.move_to_backup(name)


def read_manifest(directory: Path) -> dict:
    path = directory / BUNDLE / MANIFEST
    return json.loads(path.read_bytes()) if path.is_file() else {}


def is_course_directory(directory: Path) -> bool:
    return (directory / FIRST_LESSON).is_file() or bool(read_manifest(directory))


def is_source_directory(directory: Path) -> bool:
    """Whether the notebooks in `directory` are the originals, as in a clone."""
    return (directory / "solutions").is_dir() or directory == get_installed_course()


def get_directory_language(directory: Path) -> str:
    """Return the language of the first lesson in `directory`, or else of its handout."""
    try:
        return detect_language(read_notebook(directory / FIRST_LESSON))
    except FileNotFoundError, ValueError:
        return str(read_manifest(directory).get("language", ENGLISH))
