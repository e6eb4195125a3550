"""A small instructor's course, and the commands that publish it."""

import shutil
from contextlib import chdir
from pathlib import Path
from zipfile import ZipFile

import nbformat
from click.testing import CliRunner
from nbformat import v4

from tutorlib import paths
from tutorlib.cli import main
from tutorlib.course.files import write_atomically
from tutorlib.course.handout import write_handout
from tutorlib.course.material import BUNDLE, DEFAULT_DIRECTORY
from tutorlib.course.selection import select_assignments
from tutorlib.course.settings import load_config

REPOSITORY = Path(__file__).parents[2]
SOLUTION_LINE = "return max(values) - min(values)"
ESSAY = "A model answer that students must never see."


def make_graded_cell(name, source, points=None, new_cell=v4.new_code_cell, **flags):
    """Return a test cell or, without `points`, an answer cell."""
    is_test = points is not None
    metadata = {
        "grade": is_test,
        "locked": is_test,
        "solution": not is_test,
        "task": False,
    }
    metadata |= {"grade_id": name, "schema_version": 3} | flags
    metadata |= {"points": points} if is_test else {}
    return new_cell(source, id=name, metadata={"nbgrader": metadata})


def make_solution(statement="Write `spread`.", test="assert spread([1, 9]) == 8"):
    body = f"### BEGIN SOLUTION\n    {SOLUTION_LINE}\n    ### END SOLUTION"
    answer = f"def spread(values):\n    {body}"
    cells = [
        v4.new_markdown_cell(statement, id="statement"),
        v4.new_code_cell("import math", id="setup"),
        make_graded_cell("spread-answer", answer),
        make_graded_cell("spread", test, points=4),
        make_graded_cell(
            "essay", ESSAY, 6, v4.new_markdown_cell, solution=True, locked=False
        ),
    ]
    return v4.new_notebook(cells=cells)


def make_lesson(*sources):
    """Return a notebook in which a source that starts with "# " is a text cell."""
    cells = [
        (v4.new_markdown_cell if source.startswith("# ") else v4.new_code_cell)(
            source, id=f"cell-{i}"
        )
        for i, source in enumerate(sources)
    ]
    return v4.new_notebook(cells=cells)


def get_cell(notebook, cell_id):
    return next(cell for cell in notebook.cells if cell.id == cell_id)


def write_files(root, files):
    for name, content in files.items():
        content = nbformat.writes(content) if isinstance(content, dict) else content
        write_atomically(
            root / name, content.encode() if isinstance(content, str) else content
        )
    return root


def create_course(root):
    """Write two lessons, each with its homework."""
    root.mkdir()
    for name in "pyproject.toml", "environment.yml", "Makefile", "nbgrader_config.py":
        shutil.copy(REPOSITORY / name, root)
    files = {
        "notebooks/00_similarity.ipynb": make_lesson("# Zero\n\n[Next](01_next.ipynb)"),
        "notebooks/01_next.ipynb": make_lesson("# One"),
        "solutions/hw00_first/hw00_first.ipynb": make_solution(),
        "solutions/hw01_next/hw01_next.ipynb": make_solution("A later statement."),
    }
    return write_files(root, files)


def run_command(directory, *arguments, exit_code=0):
    """Run `tutorlib` in this process, and return its output."""
    with chdir(directory):
        result = CliRunner().invoke(
            main, list(map(str, arguments)), catch_exceptions=False
        )
    paths.set_course_root(None)
    assert result.exit_code == exit_code, result.output
    return result.output


def build_handout(root, *names, through=None, language="en", echo=lambda line: None):
    """Write the zip without verifying it first, and return its path."""
    config = load_config(root)
    assignments = select_assignments(config, names, through)
    with chdir(root):
        return write_handout(
            config, assignments, through, language, root.parent / "handout.zip", echo
        )


def read_bundle(path):
    """Return the course content of the handout at `path`, by name."""
    prefix = f"{DEFAULT_DIRECTORY}/{BUNDLE}/"
    with ZipFile(path) as archive:
        names = [name for name in archive.namelist() if name.startswith(prefix)]
        return {name.removeprefix(prefix): archive.read(name) for name in names}


def unzip_handout(path):
    with ZipFile(path) as archive:
        archive.extractall(path.parent)
    return path.parent / DEFAULT_DIRECTORY
