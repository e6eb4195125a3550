"""Score a notebook unconfined and without a gradebook, on any operating system."""

from dataclasses import dataclass
from pathlib import Path

from nbformat import NotebookNode

from ..checks.inputs import PRACTICE_SEED, Seed
from ..paths import list_course_roots
from .assembly import assemble_notebook
from .cells import get_grade_id, get_role, list_exercise_ids
from .hint_search import HintBudget
from .notebook_runner import run_notebook
from .sandbox.course_checks import CourseChecks
from .sandbox.process import Limits
from .sandbox.session import Session


@dataclass(frozen=True)
class CellScore:
    """The score of one test cell."""

    cell_id: str
    grade_id: str
    score: float
    max_score: float
    error: str  # the feedback or the traceback; "" if the test passed


def execute_submission(
    notebook: NotebookNode,
    source: NotebookNode,
    directory: Path,
    name: str = "",
    seed: Seed = PRACTICE_SEED,
    hint_budget: HintBudget | None = None,
) -> NotebookNode:
    """Return `notebook` assembled into `source`, the notebook `name`, and executed.

    It runs in `directory`, and the current course's checks draw their inputs from `seed`.
    Failed checks get hints while `hint_budget` lasts.
    """
    assembled = assemble_notebook(notebook, source, name)
    checks = CourseChecks(list_course_roots()[0], list_exercise_ids(source))
    session = Session(directory.resolve(), Limits(confined=False), checks)
    run_notebook(assembled, source, session, seed, hint_budget)
    return assembled


def score_notebook(
    notebook: NotebookNode,
    source: NotebookNode,
    directory: Path,
    name: str = "",
    seed: Seed = PRACTICE_SEED,
) -> list[CellScore]:
    """Return the score of each test cell. The parameters are `execute_submission`'s."""
    scores = []
    for cell in execute_submission(notebook, source, directory, name, seed).cells:
        if get_role(cell) == "test":
            result, max_score = cell.metadata.tutorlib, cell.metadata.nbgrader.points
            messages = [*list_messages(cell), result.judge_error]
            error = "" if result.passed else "\n".join(messages).strip()
            scores.append(
                CellScore(cell.id, get_grade_id(cell), result.score, max_score, error)
            )
    return scores


def list_messages(test: NotebookNode) -> list[str]:
    """Return the feedback and the error in the outputs of the executed cell `test`."""
    return [
        output.evalue if output.output_type == "error" else output.data["text/plain"]
        for output in test.outputs
        if output.output_type in ("error", "display_data")
    ]
