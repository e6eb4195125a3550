"""The `lesson` fixture, which executes each lesson once for the whole test run."""

import shutil
from dataclasses import dataclass
from pathlib import Path

import nbformat
import pytest
from filelock import FileLock

from tutorlib.course.execute import execute_notebook

ROOT = Path(__file__).parents[2]
LESSONS = sorted(path.stem for path in ROOT.glob("notebooks/*.ipynb"))


@dataclass
class Lesson:
    notebook: nbformat.NotebookNode

    def output(self, cell_id):
        """What the cell printed and showed, as plain text."""
        (cell,) = (cell for cell in self.notebook.cells if cell.id == cell_id)
        return "\n".join(
            o.get("text") or o.data.get("text/plain", "") for o in cell.outputs
        )


@pytest.fixture(scope="session")
def lesson(tmp_path_factory, worker_id):
    base = tmp_path_factory.getbasetemp()
    shared = base if worker_id == "master" else base.parent

    def run(name):
        path, done = shared / name / f"{name}.ipynb", shared / f"{name}.ipynb"
        with FileLock(shared / f"{name}.lock"):
            if not done.exists():
                shutil.copytree(ROOT / "notebooks", path.parent, dirs_exist_ok=True)
                nbformat.write(execute_notebook(path), done)
        return Lesson(nbformat.read(done, as_version=4))

    return run
