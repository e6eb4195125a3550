"""`tutorlib verify`: prove that an assignment is ready to release."""

import re
import shutil
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from nbformat import NotebookNode
from nbgrader.preprocessors import ClearHiddenTests, SaveCells
from traitlets.config import Config

from ..course.files import read_notebook
from ..course.merge import is_answer
from ..course.release import generate_student_copy, get_cell_name, run_preprocessors
from ..course.selection import SOLUTION_MARKER, list_notebooks
from ..course.settings import get_source_directory
from ..errors import UserError
from ..paths import set_course_root
from .scoring import CellScore, score_notebook

SOLUTION_REGION = re.compile(
    r"BEGIN SOLUTION.*?\n(.*?)^[^\n]*END SOLUTION", re.S | re.M
)
MIN_SOLUTION_LENGTH = (
    20  # characters; shorter text, such as `return 0`, occurs by chance
)


def verify_assignments(
    config: Config, assignments: Sequence[str], echo: Callable[[str], None]
) -> None:
    """Print the result for each of `assignments`; raise `UserError` if any fails."""
    set_course_root(Path(config.CourseDirectory.root))
    source = get_source_directory(config)
    paths = [path for name in assignments for path in list_notebooks(source / name)]
    failed = False
    for path in paths:
        problems = find_problems(config, path)
        failed |= bool(problems)
        for line in problems or ["verified"]:
            echo(f"{path.parent.name}/{path.name}: {line}")
    if failed:
        raise UserError(
            "Correct the cells above in solutions/, and run the command again."
        )


def find_problems(config: Config, path: Path) -> list[str]:
    solution, blank = read_notebook(path), generate_student_copy(config, path)
    source = run_preprocessors(
        config, path, read_notebook(path), (SaveCells, ClearHiddenTests)
    )
    problems = list(find_leaks(solution, blank))
    for cell in score_in_copy(config, path, solution, source):
        if cell.score < cell.max_score or cell.error:
            problems.append(
                f"cell {cell.grade_id!r}: the model solution earns {cell.score:g} of "
                f"{cell.max_score:g} points. {cell.error}".strip()
            )
    for cell in score_in_copy(config, path, blank, source):
        if cell.score > 0:
            problems.append(
                f"cell {cell.grade_id!r}: the blank copy earns {cell.score:g} of "
                f"{cell.max_score:g} points."
            )
    return problems


def score_in_copy(
    config: Config, path: Path, notebook: NotebookNode, source: NotebookNode
) -> list[CellScore]:
    """Score `notebook` in a temporary copy of its directory, since it may write files."""
    with TemporaryDirectory(ignore_cleanup_errors=True) as directory:
        shutil.copytree(path.parent, directory, dirs_exist_ok=True)
        return score_notebook(notebook, source, Path(directory), path.stem)


def find_leaks(solution: NotebookNode, blank: NotebookNode) -> Iterator[str]:
    """Describe each cell of `blank` that contains a marker or a whole model answer."""
    answers = {
        get_cell_name(cell): normalize_text("\n".join(regions or [cell.source]), cell)
        for cell in solution.cells
        if is_answer(cell)
        for regions in [SOLUTION_REGION.findall(cell.source)]
    }
    for cell in blank.cells:
        name, text = get_cell_name(cell), "".join(cell.source.split())
        if SOLUTION_MARKER.search(cell.source):
            yield (
                f"cell {name!r}: a marked solution or hidden test survives into the "
                "students' copy. Check the cell's type and the spelling of its markers."
            )
        for answer_name, answer in answers.items():
            is_copied = answer in text or answer in normalize_text(cell.source, cell)
            if len(answer) >= MIN_SOLUTION_LENGTH and is_copied:
                yield f"cell {name!r}: it shows students the solution of {answer_name!r}."


def normalize_text(text: str, cell: NotebookNode) -> str:
    """Remove the whitespace from `text` and, if `cell` is code, its comments."""
    if cell.cell_type == "code":
        text = re.sub(r"#.*", "", text)
    return "".join(text.split())
