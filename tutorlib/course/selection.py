"""Select the files that students receive, for a handout or for the exported site."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from nbformat import NotebookNode
from traitlets.config import Config

from ..errors import UserError
from .data_files import select_data_files
from .files import list_visible_files, read_notebook, serialize_notebook
from .glossary import GLOSSARY
from .release import generate_student_copy, remove_private_data
from .settings import (
    SEED_FILE,
    get_source_directory,
    list_assignments,
    resolve_assignment,
)

HOMEWORK_NAME = re.compile(r"hw(\d+)_.+")
LESSON_NAME = re.compile(r"(\d+)_.+")
SCRATCH_NAME = re.compile(r"Untitled\d*|.*-Copy\d+")  # JupyterLab's default names
SOLUTION_MARKER = re.compile(
    r"(?i)(#|=){2,} *(BEGIN|END)[ _](SOLUTION|HIDDEN|MARK SCHEME)"
)


@dataclass
class Selection:
    """The content by its path in a student's course, and the source files left out.

    `unnamed` lists the source files that are included although no notebook names them.
    """

    files: dict[str, bytes] = field(default_factory=dict)
    omitted: list[str] = field(default_factory=list)
    unnamed: list[str] = field(default_factory=list)

    def print_files(self, echo: Callable[[str], None]) -> None:
        for name in sorted(self.files):
            echo(f"Included: {name}")
        for name in self.omitted:
            echo(f"Left out: {name}")
        if self.unnamed:
            echo(
                "Check these files, which are included although no notebook names them: "
                + ", ".join(sorted(self.unnamed))
            )


def select_assignments(
    config: Config, names: Sequence[str], through: int | None = None
) -> list[str]:
    """Return the assignments `names`, and each hwNN_* up to chapter `through`.

    With neither, return every hwNN_*. Any other assignment must be named.
    """
    selected = [resolve_assignment(config, name) for name in names]
    if through is not None or not names:
        known = list_assignments(config)
        selected += [
            name for name in known if is_released(HOMEWORK_NAME, name, through)
        ]
    return sorted(set(selected))


def is_released(pattern: re.Pattern[str], name: str, through: int | None) -> bool:
    match = pattern.fullmatch(name)
    return bool(match and (through is None or int(match[1]) <= through))


def select_content(
    config: Config, assignments: Sequence[str], through: int | None = None
) -> Selection:
    """Return the lessons up to chapter `through`, and `assignments` without solutions."""
    root, source = Path(config.CourseDirectory.root), get_source_directory(config)
    selection = Selection()
    add_lessons(selection, root, through)
    for name in assignments:
        notebooks = {
            path: generate_student_copy(config, path)
            for path in list_notebooks(source / name)
        }
        add_directory(selection, root, source / name, f"exercises/{name}", notebooks)
    reject_secrets(selection.files, root)
    return selection


def list_notebooks(directory: Path) -> list[Path]:
    paths = sorted(directory.glob("[!.]*.ipynb"))
    return [path for path in paths if not SCRATCH_NAME.fullmatch(path.stem)]


def add_lessons(selection: Selection, root: Path, through: int | None = None) -> None:
    lessons = {
        path: remove_private_data(read_notebook(path))
        for path in list_notebooks(root / "notebooks")
        if through is None or is_released(LESSON_NAME, path.stem, through)
    }
    for path, lesson in lessons.items():
        if any(
            cell.metadata.get("nbgrader", {}).get("solution") for cell in lesson.cells
        ):
            raise UserError(
                f"{path} holds a solution or an answer to homework, and is among the "
                "lessons. Move it out of notebooks/."
            )
    add_directory(selection, root, root / "notebooks", "notebooks", lessons)


def add_directory(
    selection: Selection,
    root: Path,
    directory: Path,
    target: str,
    notebooks: dict[Path, NotebookNode],
) -> None:
    """Add `notebooks` and their data files. `directory` becomes `target` for students."""
    contents = {path: serialize_notebook(each) for path, each in notebooks.items()}
    data_files = select_data_files(root, directory, notebooks)
    contents |= {path: path.read_bytes() for path in sorted(data_files.included)}
    selection.unnamed += (p.relative_to(root).as_posix() for p in data_files.unnamed)
    for path, content in contents.items():
        if path.is_relative_to(directory):
            selection.files[f"{target}/{path.relative_to(directory).as_posix()}"] = (
                content
            )
        else:
            selection.files[path.relative_to(root).as_posix()] = content
    omitted = {*list_visible_files(directory), *data_files.withheld} - contents.keys()
    omitted.discard(root / GLOSSARY)  # it is regenerated
    names = [path.relative_to(root).as_posix() for path in sorted(omitted)]
    selection.omitted = [
        name
        for name in dict.fromkeys(selection.omitted + names)
        if name not in selection.files  # another notebook may name a shared file
    ]


def reject_secrets(files: dict[str, bytes], root: Path) -> None:
    """Raise `UserError` if one of `files` contains a solution marker or the seed."""
    seed_file = root / SEED_FILE
    seed = seed_file.read_text("utf-8-sig").strip() if seed_file.exists() else ""
    for name, content in files.items():
        text = content.decode("utf-8", "ignore")
        is_solution = SOLUTION_MARKER.search(text)
        if is_solution or (len(seed) > 15 and seed in text):
            raise UserError(
                f"{name} holds {'a solution' if is_solution else 'the seed'}, so nothing "
                "was written. Move the file away, or delete that part of it."
            )
