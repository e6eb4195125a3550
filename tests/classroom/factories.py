"""Create a course directory, and students' notebooks from its solution."""

import csv
import json
import re
import shutil
import subprocess
import sys
from contextlib import chdir
from copy import deepcopy
from pathlib import Path
from zipfile import ZipFile

import nbformat
from click.testing import CliRunner
from nbformat import v4
from nbgrader.api import Gradebook
from nbgrader.preprocessors import ClearHiddenTests, ClearSolutions, ComputeChecksums
from openpyxl import load_workbook

from tutorlib.cli import main

REPOSITORY = Path(__file__).parents[2]
HW = "hw01_kmeans"
HIDDEN_NUMBER = "31337"  # appears in a hidden test, and must appear nowhere else
ESSAY = "Restarts agree, yet the loss may be the wrong one."


def read_solution(name=HW):
    return nbformat.read(REPOSITORY / "solutions" / name / f"{name}.ipynb", 4)


def get_cell(notebook, cell_id):
    return next(cell for cell in notebook.cells if cell.get("id") == cell_id)


def create_nbgrader_cell(name, source, points=None, *, is_read_only=False):
    """Return a test cell; without `points`, an answer cell or a read-only cell."""
    is_test = points is not None
    metadata = {
        "grade": is_test,
        "locked": is_test or is_read_only,
        "solution": not (is_test or is_read_only),
        "task": False,
        "grade_id": name,
        "schema_version": 3,
    } | ({"points": points} if is_test else {})
    return v4.new_code_cell(source, id=name, metadata={"nbgrader": metadata})


def create_short_homework():
    """Return hw01's first exercise and written question, with an exercise of asserts."""
    notebook = read_solution()
    first_ids = "title", "setup", "nearest-task", "nearest-answer", "nearest-check"
    notebook.cells = [
        *(get_cell(notebook, cell_id) for cell_id in first_ids),
        v4.new_code_cell("LINE = [1, 4, 9]", id="line"),
        create_nbgrader_cell(
            "spread-answer",
            "def spread(values):\n    ### BEGIN SOLUTION\n"
            "    return max(values) - min(values)\n    ### END SOLUTION",
        ),
        create_nbgrader_cell(
            "spread",
            "assert spread(LINE) == 8\n### BEGIN HIDDEN TESTS\n"
            f"assert spread([-{HIDDEN_NUMBER}, 0]) == {HIDDEN_NUMBER}\n### END HIDDEN TESTS",
            points=4,
        ),
        # Its result is a NumPy integer, for which plain nbgrader gives full points.
        create_nbgrader_cell(
            "edges", "np.sum([spread([5]) == 0, spread([1, 2]) == 1])", points=2
        ),
        get_cell(notebook, "written-task"),
        get_cell(notebook, "written"),
    ]
    return notebook


NEAREST = get_cell(read_solution(), "nearest-check").metadata.nbgrader.points
FULL = NEAREST, 4, 2  # the scores of nearest, spread and edges
TOTAL = sum(FULL) + 10


def create_blank_notebook(solution=None):
    """Return `solution` as it is handed out."""
    notebook = deepcopy(solution or create_short_homework())
    for preprocessor in ClearSolutions, ClearHiddenTests, ComputeChecksums:
        notebook, _resources = preprocessor()(notebook, {})
    return notebook


def create_answered_notebook(solution=None, written=ESSAY):
    """Return the handout with the code of `solution`, and the essay `written` if any."""
    solution = solution or create_short_homework()
    notebook = create_blank_notebook(solution)
    for cell, solved in zip(notebook.cells, solution.cells):
        if solved.metadata.get("nbgrader", {}).get("solution"):
            code = re.sub(r" *### (BEGIN|END) SOLUTION\n?", "", solved.source)
            cell.source = code if solved.cell_type == "code" else written or cell.source
    return notebook


def prepend_code(function, code, notebook=None):
    """Return `notebook`, by default a correct one, with `code` first in `function`."""
    notebook = notebook or create_answered_notebook()
    cell = get_cell(notebook, f"{function}-answer")
    signature, body = cell.source.split("\n", 1)
    lines = (f"    {line}" for line in code.split("\n"))
    cell.source = "\n".join([signature, *lines, body])
    return notebook


def insert_cell(previous_id, source, notebook=None):
    """Return `notebook`, by default a correct one, with a code cell after `previous_id`."""
    notebook = notebook or create_answered_notebook()
    index = notebook.cells.index(get_cell(notebook, previous_id))
    notebook.cells.insert(index + 1, v4.new_code_cell(source))
    return notebook


def encode_content(content):
    if isinstance(content, dict):  # nbformat's writer would repair a notebook
        content = json.dumps(content, ensure_ascii=False)
    return content.encode() if isinstance(content, str) else content


def write_files(directory, files):
    for name, content in files.items():
        (directory / name).parent.mkdir(parents=True, exist_ok=True)
        (directory / name).write_bytes(encode_content(content))
    return directory


def write_zip(path, files):
    with ZipFile(path, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, encode_content(content))
    return path


def run_cli(directory, *arguments, fails=False):
    """Run `tutorlib` in `directory`, in this process, and return its output."""
    with chdir(directory):
        result = CliRunner().invoke(
            main, list(map(str, arguments)), catch_exceptions=False
        )
    assert bool(result.exit_code) == fails, result.output
    return result.output


class Classroom:
    """An instructor's course directory with one homework."""

    def __init__(self, root, solution=None, settings="", homework=HW):
        self.root, self.homework = root, homework
        self.write_settings(settings)
        self.write_solution(solution or create_short_homework())

    def write_settings(self, settings):
        config = (REPOSITORY / "nbgrader_config.py").read_text(encoding="utf-8")
        write_files(self.root, {"nbgrader_config.py": f"{config}\n{settings}\n"})

    def write_solution(self, solution):
        directory = self.root / "solutions" / self.homework
        write_files(directory, {f"{self.homework}.ipynb": solution})

    def write_download(self, files, name="download"):
        return write_files(self.root / name, files)

    def grade(self, *arguments, fails=False):
        prefix = self.homework.partition("_")[0]
        return run_cli(self.root, "grade", prefix, *arguments, fails=fails)

    def run_nbgrader(self, *arguments, env=None):
        """Run the `nbgrader` command in a subprocess, and return its log."""
        command = [sys.executable, "-m", "nbgrader", *arguments]
        process = subprocess.run(
            command, cwd=self.root, env=env, capture_output=True, errors="replace"
        )
        assert process.returncode == 0, process.stderr
        return process.stderr

    def copy(self, root, *ignored_patterns):
        classroom, ignore = deepcopy(self), shutil.ignore_patterns(*ignored_patterns)
        classroom.root = shutil.copytree(self.root, root, ignore=ignore)
        return classroom

    def get_result_path(self, suffix):
        return self.root / "grades" / f"{self.homework}{suffix}"

    def get_student_path(self, step, student, suffix=".ipynb"):
        return self.root / step / student / self.homework / f"{self.homework}{suffix}"

    def read_rows(self):
        path = self.get_result_path(".csv")
        with path.open(encoding="utf-8-sig", newline="") as file:
            return {row["student_id"]: row for row in csv.DictReader(file)}

    def read_scores(self, student, names=("nearest", "spread", "edges")):
        row = self.read_rows()[student]
        return tuple(float(row[name]) for name in names)

    def read_feedback(self, student):
        return self.get_student_path("feedback", student, ".html").read_text("utf-8")

    def read_report(self):
        return self.get_result_path("-report.html").read_text("utf-8")

    def read_autograded(self, student):
        return v4.reads(self.get_student_path("autograded", student).read_text("utf-8"))

    def open_gradebook(self):
        return Gradebook(f"sqlite:///{self.root / 'gradebook.db'}", "clustering")

    def set_mark(self, student, name, score, comment=None):
        """Do what Formgrader does when a marker enters `score`, or resolves with None."""
        with self.open_gradebook() as gradebook:
            key = name, self.homework, self.homework, student
            grade = gradebook.find_grade(*key)
            grade.manual_score = score
            grade.needs_manual_grade = score is None and grade.auto_score is None
            if comment:
                gradebook.find_comment(*key).manual_comment = comment
            gradebook.db.commit()


def read_workbook(path):
    header, *rows = load_workbook(path).active.values
    return [dict(zip(header, row)) for row in rows]


def fill_workbook(classroom, name, marks, template=None):
    """Save the marking workbook as `name`, with (points, comment) by (student, item)."""
    workbook = load_workbook(template or classroom.get_result_path("-marking.xlsx"))
    header, *rows = workbook.active
    for row in rows:
        cells = {heading.value: cell for heading, cell in zip(header, row)}
        if mark := marks.get((cells["student"].value, cells["item"].value)):
            cells["points"].value, cells["comment"].value = mark
            cells["comment"].data_type = "s"
    workbook.save(classroom.root / name)
    return classroom.root / name
