"""`tutorlib check`: a student's notebook, assembled and run as it will be in grading."""

from collections.abc import Callable
from pathlib import Path

from nbformat import NotebookNode

from ..course.files import read_notebook
from ..course.translate import detect_language
from ..errors import UserError
from ..i18n import _, use_language
from ..paths import get_installed_course, list_course_roots
from .cells import get_grade_id, get_graded_cells, get_role, is_unanswered
from .hint_search import create_unlimited_budget
from .intake.notebooks import read_submission
from .recognition import is_same_homework
from .sandbox.course_checks import use_course_root
from .scoring import execute_submission, list_messages
lazy from ..course.settings import CONFIG_FILE
lazy from .course import Course
lazy from .source_notebook import load_source_notebooks


def check_notebook(path: Path, echo: Callable[[str], None]) -> bool:
    """Pass the scorecard of the notebook at `path` to `echo`; return whether all passed."""
    submission, parents = read_submission(path), path.resolve().parents
    # In an instructor's copy of the course, their changes count.
    own_root = next((each for each in parents if (each / "solutions").is_dir()), None)
    with (
        use_course_root(own_root or list_course_roots()[0]),
        use_language(detect_language(submission)),
    ):
        name, source = find_source_notebook(submission, path, own_root)
        notebook = execute_submission(
            submission, source, parents[0], name, hint_budget=create_unlimited_budget()
        )
        graded_ids = get_graded_cells(notebook)
        for cell in notebook.cells:
            is_graded = get_grade_id(cell) in graded_ids
            for line in format_score(cell) if is_graded else format_errors(cell):
                echo(line)
        tests = [cell for cell in notebook.cells if get_role(cell) == "test"]
        score = sum(cell.metadata.tutorlib.score for cell in tests)
        total = sum(cell.metadata.nbgrader.points for cell in tests)
        message = _(
            "Total: {score:g} of the {total:g} points that are checked automatically."
        )
        echo("\n" + message.format(score=round(score, 2), total=total))
    return all(cell.metadata.tutorlib.passed for cell in tests)


def find_source_notebook(
    submission: NotebookNode, path: Path, own_root: Path | None
) -> tuple[str, NotebookNode]:
    """Return the name and the blank copy of the homework that `submission` answers.

    It is recognised by content; the file name in `path` only sets the search order.
    """
    roots = [*filter(None, [own_root]), get_installed_course()]
    candidates = [each for root in roots for each in root.glob("exercises/*/*.ipynb")]
    for candidate in sorted(candidates, key=lambda each: each.stem != path.stem):
        released = read_notebook(candidate)
        if is_same_homework(submission, released, candidate.stem):
            return candidate.stem, regenerate_notebook(candidate) or released
    message = _("{file} is not a homework of this course. Those are in exercises/.")
    raise UserError(message.format(file=path.name))


def regenerate_notebook(path: Path) -> NotebookNode | None:
    """Return the exercise at `path` from solutions/, if any: a learner edits exercises/."""
    root, homework = path.parents[2], path.parent.name
    if not (root / "solutions" / homework / path.name).is_file():
        return None
    if not (root / CONFIG_FILE).is_file():
        return None
    sources = load_source_notebooks(Course.find(root), homework)
    return next(source.notebook for source in sources if source.name == path.stem)


def format_errors(cell: NotebookNode) -> list[str]:
    """Return a message for each error in `cell` that no check reports."""
    outputs = cell.get("outputs", []) if get_role(cell) != "given" else []
    message = _("A line of your notebook failed, and was skipped:\n{error}")
    return [
        message.format(error=output.evalue)
        for output in outputs
        if output.output_type == "error"
        and not any(
            name in output.evalue for name in ("NotImplementedError", "SyntaxError")
        )
    ]


def format_score(cell: NotebookNode) -> list[str]:
    """Return the score and the feedback of the graded `cell`."""
    name, total = get_grade_id(cell), f"{cell.metadata.nbgrader.points:g}"
    if is_unanswered(cell):
        return [
            _("{name}: not attempted yet ({total} points).").format(
                name=name, total=total
            )
        ]
    if get_role(cell) != "test":
        message = _("{name}: will be marked by hand ({total} points).")
        return [message.format(name=name, total=total)]
    lines = list_messages(cell)
    if not any(output.output_type == "display_data" for output in cell.outputs):
        message = _("{name}: {points:g} of {total} points.")
        score = cell.metadata.tutorlib.score
        lines.insert(0, message.format(name=name, points=score, total=total))
    return lines
