"""Decide which other files accompany a directory's notebooks.

A file is included if the students' copy of a notebook names it. So are the files of a
directory that it names, and data files beside the notebooks that no notebook names, unless
only a hidden test uses them or they look private.
"""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import filterfalse
from pathlib import Path
from urllib.parse import unquote

from nbformat import NotebookNode

from ..datasets.table_reader import format_cell, read_grids
from ..errors import UserError
from ..practice.exams import EXAM_MARKER
from .files import list_visible_files, read_notebook

DATA_FILE = re.compile(
    r"(?i).+\.(csv|tsv|xlsx?|ods|json|np[yz]|parquet|dat|data)(\.gz)?"
)
PRIVATE_NAME = re.compile(
    r"(?i)solution|answer|expected|hidden|rubric|grade|grading|score|mark(s|ing)|roster"
    r"|student|class.?list|(?<![a-z])key(?![a-z])|答案|解答|成绩|评分|名单|花名册|(^|/)~\$"
)
STUDENT_HEADING = re.compile(
    r"(?i)(student|sis.?user|sis.?login|net|org.?defined).?id|student.?(number|no\.?)"
    r"|user.?name|e-?mail( address)?|id number|.{0,2}[学學][号號].{0,3}"
)
NEVER_INCLUDED = re.compile(r".*\.(ipynb|seed|db|db-\w+|pyc|bak|orig)|.*~|glossary\.md")
RESULTS_DIRECTORY = "results"  # where the last lesson saves a reader's own table
# A notebook cannot add files from these top-level directories by naming them.
RESERVED_DIRECTORIES = re.compile(
    r"solutions|exercises|checks|questions|translations|tutorlib|tests|"
    r"submitted|submissions|autograded|feedback|grades|exchange|\..*"
)
PATH_REFERENCE = re.compile(
    r"""(?="([^"\n]+)"|'([^'\n]+)'|`([^`\n]+)`|\]\(<?([^)>#\n]+))"""  # literals and links
    r"|^\s*(?:from|import) +(\w+)",
    re.MULTILINE,
)


@dataclass(frozen=True)
class DataFiles:
    """The files to publish, those of them that no notebook names, and those withheld."""

    included: set[Path]
    unnamed: set[Path]
    withheld: set[Path]


def select_data_files(
    root: Path, directory: Path, public_notebooks: dict[Path, NotebookNode]
) -> DataFiles:
    """Select the files under `root` to publish with `public_notebooks` of `directory`."""
    public_cells = [c for each in public_notebooks.values() for c in each.cells]
    public = find_references(root, directory, public_cells)
    sources = map(read_notebook, directory.glob("[!.]*.ipynb"))
    cells = [cell for source in sources for cell in source.cells]
    tested = find_references(root, directory, filter(is_test_cell, cells))
    used = find_references(root, directory, filterfalse(is_test_cell, cells))
    test_only = tested - used
    unnamed = {
        path
        for path in set(list_visible_files(directory)) - list_files(tested | used)
        if DATA_FILE.fullmatch(path.name)
    }
    candidates = list_files(public) | unnamed
    included = {
        path
        for path in candidates
        if not any((parent / EXAM_MARKER).exists() for parent in path.parents)
        and not NEVER_INCLUDED.fullmatch(path.name)
        and not path.is_relative_to(directory / RESULTS_DIRECTORY)
        and (
            path in public
            or not (path in test_only or is_private(path, root, directory))
        )
    }
    return DataFiles(included, unnamed & included, candidates - included)


def is_test_cell(cell: NotebookNode) -> bool:
    metadata = cell.metadata.get("nbgrader", {})
    return bool(metadata.get("grade") and not metadata.get("solution"))


def is_private(path: Path, root: Path, directory: Path) -> bool:
    """Whether the name or the header of the file at `path` suggests answers or a class list.

    Its name is taken relative to `directory`, or else to `root`.
    """
    name = path.relative_to(directory if path.is_relative_to(directory) else root)
    if PRIVATE_NAME.search(name.as_posix()):
        return True
    if DATA_FILE.fullmatch(path.name):
        with suppress(UserError):  # it is not a table
            rows = (row for grid in read_grids(path) for row in grid.rows[:10])
            cells = (format_cell(cell).strip() for row in rows for cell in row)
            return any(map(STUDENT_HEADING.fullmatch, cells))
    return False


def find_references(
    root: Path, directory: Path, cells: Iterable[NotebookNode]
) -> set[Path]:
    """Return the publishable paths that `cells` may name, relative to `directory`."""
    names = {name for cell in cells for name in extract_names(cell)}
    paths = (Path(os.path.normpath(directory / name)) for name in names)
    return {path for path in paths if is_publishable(path, root, directory)}


def list_files(paths: Iterable[Path]) -> set[Path]:
    """Return the files among `paths`, and those below the directories among them."""
    files: set[Path] = set()
    for path in paths:
        if os.path.isfile(path):  # noqa: PTH113 (any text is tried, such as a long caption)
            files.add(path)
        elif os.path.isdir(path):  # noqa: PTH112
            files.update(list_visible_files(path))
    return files


def extract_names(cell: NotebookNode) -> Iterator[str]:
    """Yield each text in `cell` that could be a relative path."""
    for *literals, module in PATH_REFERENCE.findall(cell.source):
        if module:
            yield from (module, f"{module}.py")
        else:
            yield unquote("".join(literals)).partition("*")[0]


def is_publishable(path: Path, root: Path, directory: Path) -> bool:
    if directory.is_relative_to(path) or not path.is_relative_to(root):
        return False  # "." or "..", or outside the course
    top_level = path.relative_to(root).parts[0]
    return path.is_relative_to(directory) or not RESERVED_DIRECTORIES.fullmatch(
        top_level
    )
