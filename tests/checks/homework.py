"""Every homework as the tests see it: its notebooks, model solutions and other answers."""

import linecache
from functools import cache
from importlib import import_module
from pathlib import Path
from textwrap import indent

import nbformat
import numpy as np
import pytest
from scipy.spatial.distance import cdist

from tutorlib import checks
from tutorlib.checks.judging import evaluate_draw

ROOT = Path(__file__).parents[2]
HOMEWORKS = checks.list_homeworks()
EXERCISES = [each for name in HOMEWORKS for each in checks.list_exercises(name)]

every_homework = pytest.mark.parametrize("name", HOMEWORKS)
every_exercise = pytest.mark.parametrize("exercise", EXERCISES, ids=lambda e: e.id)


@cache
def get_homework(exercise):
    return next(name for name in HOMEWORKS if exercise in checks.list_exercises(name))


def read_homework(directory, name):
    return nbformat.read(ROOT / directory / name / f"{name}.ipynb", as_version=4)


def get_metadata(cell):
    return cell.metadata.get("nbgrader", {})


def get_code_cells(notebook):
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def run_cell(source, namespace):
    """Execute `source` in `namespace`, with its lines in `linecache` as in a kernel."""
    filename = f"<cell {hash(source)}>"
    linecache.cache[filename] = len(source), None, source.splitlines(True), filename
    exec(compile(source, filename, "exec"), namespace)


@cache
def load_solution(name):
    """The names that the solution notebook defines, its checks and demos aside."""
    namespace = {"__name__": "__main__"}
    cells = get_code_cells(read_homework("solutions", name))
    last = max(n for n, cell in enumerate(cells) if get_metadata(cell).get("solution"))
    for cell in cells[: last + 1]:
        if not get_metadata(cell).get("grade") and "if passed(" not in cell.source:
            run_cell(cell.source, namespace)
    return namespace


def get_model_answer(exercise):
    return load_solution(get_homework(exercise))[exercise.name]


def load_answers(name):
    """The homework's module of other answers. Importing it fills RIGHT and WRONG."""
    return import_module(f"tests.checks.answers.{name}")


def evaluate(exercise, function, seed=checks.PRACTICE_SEED, enforce_bans=True):
    """Return the verdict on `function` for the inputs of `seed`, with no redraws."""
    return evaluate_draw(
        exercise,
        seed,
        lambda task: checks.run_task(task, function, enforce_bans),
        checks.find_points(exercise.id),
    )


def define_answer(body, preamble=""):
    """`nearest` with this body, defined as in a notebook's cell."""
    source = f"{preamble}\ndef nearest(X, centers):\n{indent(body, '    ')}\n"
    namespace = {"__name__": "__main__", "np": np, "cdist": cdist}
    run_cell(source, namespace)
    return namespace["nearest"]
