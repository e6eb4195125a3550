"""The work of executing one submission. A worker imports this, and not nbgrader."""

from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path

from nbformat import NotebookNode

from .hint_search import HintBudget, create_unlimited_budget
from .notebook_runner import run_notebook
from .sandbox.course_checks import CourseChecks
from .sandbox.process import Limits
from .sandbox.session import Session

_hint_budget = HintBudget()  # shared by the jobs of one worker


@dataclass(frozen=True)
class GradingJob:
    """The assembled `notebook` of `student`, and all that running it needs."""

    student: str
    notebook: NotebookNode
    source: NotebookNode
    files: dict[str, Path]  # for the scratch directory, by relative path
    checks: CourseChecks
    limits: Limits
    seed: str
    all_hints: bool = False  # ignore the time budget for hints


def run_job(job: GradingJob) -> NotebookNode:
    """Return a copy of the notebook of `job`, with its outputs and scores."""
    job.checks.load()
    notebook = deepcopy(job.notebook)
    session = Session(job.files, job.limits, job.checks)
    budget = create_unlimited_budget() if job.all_hints else _hint_budget
    run_notebook(notebook, job.source, session, job.seed, budget)
    return notebook
