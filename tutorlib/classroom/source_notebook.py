"""A homework's source notebook: the solution with its answers cleared and its tests kept."""

import json
import site
from copy import deepcopy
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

from nbformat import NotebookNode
from nbgrader.preprocessors import ClearHiddenTests, SaveCells

from ..course.files import compute_digest, list_visible_files, read_notebook
from ..course.release import run_preprocessors
from ..course.selection import SOLUTION_MARKER
from ..errors import UserError
from ..paths import PACKAGE_DIRECTORY, set_course_root
from .cells import get_graded_cells, get_role, list_exercise_ids
from .course import Course
from .parsing import parse_code
from .sandbox.course_checks import CourseChecks


@dataclass(frozen=True)
class SourceNotebook:
    """The notebook `name` of `homework`, and all else that its scores depend on."""

    homework: str
    name: str
    notebook: NotebookNode
    solution: NotebookNode  # with the model answers and the rubrics
    files: dict[str, Path]  # the other files in its directory, by relative path
    checks: CourseChecks
    digest: str  # of the notebook, the files and the checks, but of no catalog

    @property
    def filename(self) -> str:
        """The name of the notebook's file."""
        return f"{self.name}.ipynb"

    @cached_property
    def points(self) -> dict[str, float]:
        """The maximum score of each graded cell, by grade id and in order."""
        cells = get_graded_cells(self.notebook).items()
        return {name: float(cell.metadata.nbgrader.points) for name, cell in cells}


def load_source_notebooks(course: Course, homework: str) -> list[SourceNotebook]:
    """Return each notebook of `homework`. This sets `course` as the root for checks."""
    directory = course.get_directory("source", ".", homework)
    files = index_files(directory)
    other_files = {n: path for n, path in files.items() if not is_solution_copy(path)}
    sources = []
    for name, path in files.items():
        if path.suffix == ".ipynb" and path.parent == directory:
            solution = read_notebook(path)
            notebook = clear_answers(course, path, solution)
            checks = load_checks(course.root, list_exercise_ids(notebook))
            digest = hash_files({name: path, **other_files}, checks.digest)
            fields = path.stem, notebook, solution, other_files, checks, digest
            sources.append(SourceNotebook(homework, *fields))
    if not sources:
        raise UserError(f"{directory} contains no notebook.")
    return sources


def load_checks(root: Path, exercise_ids: tuple[str, ...]) -> CourseChecks:
    """Import `exercise_ids` from the course at `root`, and return them with their digest."""
    set_course_root(root)
    directories = CourseChecks(root, exercise_ids).list_directories()
    digests = [hash_files(index_files(each)) for each in directories]
    checks = CourseChecks(root, exercise_ids, hash_files({}, *digests))
    checks.load()
    return checks


def clear_answers(course: Course, path: Path, solution: NotebookNode) -> NotebookNode:
    """Return what nbgrader releases of `solution`, at `path`, but with its hidden tests."""
    notebook = deepcopy(solution)
    for cell in notebook.cells:
        if get_role(cell) == "answer":
            cell.metadata.tutorlib = {
                "binds": sorted(parse_code(cell.source).bound_names)
            }
    skipped = SaveCells, ClearHiddenTests
    return run_preprocessors(course.config, path, notebook, skipped)


def is_solution_copy(path: Path) -> bool:
    """Whether `path` is a notebook, or its backup or export, which students must not read."""
    text = path.read_bytes().decode("latin-1")  # the marker is ASCII
    return ".ipynb" in path.name or bool(SOLUTION_MARKER.search(text))


def index_files(directory: Path) -> dict[str, Path]:
    """Return the visible files under `directory`, by relative path."""
    return {
        p.relative_to(directory).as_posix(): p for p in list_visible_files(directory)
    }


def hash_files(files: dict[str, Path], *texts: str) -> str:
    """Return the digest of the names and contents of `files`, and of `texts`."""
    digests = {name: compute_digest(path.read_bytes()) for name, path in files.items()}
    return compute_digest(json.dumps([digests, texts], sort_keys=True).encode())


@cache
def compute_environment_digest() -> str:
    """Return the digest of tutorlib's code and data, and of the installed packages."""
    files = {
        name: path
        for name, path in index_files(PACKAGE_DIRECTORY).items()
        if name.startswith("datasets/")
        or (name.endswith(".py") and not name.startswith("_course/"))
    }
    directories = map(Path, [*site.getsitepackages(), site.getusersitepackages()])
    packages = (path.name for each in directories for path in each.glob("*.dist-info"))
    return hash_files(files, *sorted(packages))
