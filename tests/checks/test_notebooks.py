"""What holds for every homework's pair of notebooks."""

import doctest
import re
import shutil
import subprocess
import sys

import nbformat
import pytest

from tests.checks.homework import (
    HOMEWORKS,
    ROOT,
    every_exercise,
    every_homework,
    get_code_cells,
    get_homework,
    get_metadata,
    load_solution,
    read_homework,
)
from tutorlib import checks
from tutorlib.checks import find_points
from tutorlib.checks.points import read_points
from tutorlib.course.execute import execute_notebook

SOLUTION = re.compile(r"### BEGIN SOLUTION\n(.*?)### END SOLUTION", re.DOTALL)


def get_written_questions(notebook):
    cells = (cell for cell in notebook.cells if cell.cell_type == "markdown")
    return [cell for cell in cells if get_metadata(cell).get("grade")]


def test_each_homework_has_checks_a_solution_and_a_release():
    for directory in "solutions", "exercises":
        found = sorted(path.name for path in (ROOT / directory).glob("[!.]*"))
        assert found == HOMEWORKS


@every_homework
def test_points_and_kinds(name):
    exercises = checks.list_exercises(name)
    (question,) = get_written_questions(read_homework("solutions", name))
    assert len(exercises) >= 6
    assert (
        sum(find_points(each.id) for each in exercises)
        + get_metadata(question)["points"]
        == 100
    )
    assert {each.kind for each in exercises} == {"build", "transfer", "apply"}
    assert sum(find_points(each.id) for each in exercises if each.kind == "build") <= 40
    assert get_metadata(question)["solution"] and "**Rubric" in question.source


@every_homework
def test_test_cells_match_the_exercises(name):
    cells = [
        c
        for c in get_code_cells(read_homework("solutions", name))
        if get_metadata(c).get("grade")
    ]
    assert sorted((c.source, get_metadata(c)["grade_id"]) for c in cells) == sorted(
        (f'check("{each.id}", {each.name})', each.name)
        for each in checks.list_exercises(name)
    )


@every_exercise
def test_statement_has_hints_and_a_true_example(exercise):
    name = get_homework(exercise)
    cells = read_homework("solutions", name).cells
    index, answer = next(
        (n, cell)
        for n, cell in enumerate(cells)
        if get_metadata(cell).get("solution") and f"def {exercise.name}(" in cell.source
    )
    text = next(c.source for c in cells[index::-1] if "**Example" in c.source)
    assert exercise.name in text and text.count("<summary>Hint") >= 2
    assert "#" in "".join(SOLUTION.findall(answer.source)), "Explain the solution."
    example = doctest.DocTestParser().get_doctest(
        text.replace("```", ""), load_solution(name), exercise.id, None, 0
    )
    runner = doctest.DocTestRunner(
        verbose=False, optionflags=doctest.NORMALIZE_WHITESPACE
    )
    assert not runner.run(example).failed


@every_homework
def test_sections_to_reread_exist(name):
    lessons = "".join(p.read_text("utf-8") for p in ROOT.glob("notebooks/*.ipynb"))
    named = {
        each.section
        for exercise in checks.list_exercises(name)
        for each in (exercise, *exercise.mistakes)
    }
    assert named - {""} <= set(re.findall(r"## (\d+\.\d+) ", lessons))


@every_homework
def test_no_solution_rubric_or_output_is_released(name):
    solution, release = (
        read_homework("solutions", name),
        read_homework("exercises", name),
    )
    assert not re.search("(BEGIN|END) SOLUTION|Rubric", nbformat.writes(release))
    assert [cell.source for cell in get_written_questions(release)] == [
        "YOUR ANSWER HERE"
    ]
    for source_cell, released_cell in zip(
        get_code_cells(solution), get_code_cells(release), strict=True
    ):
        assert not source_cell.outputs and not released_cell.outputs
        stub = SOLUTION.sub(
            "# YOUR CODE HERE raise NotImplementedError()", source_cell.source
        )
        assert released_cell.source.split() == stub.split()
        assert (released_cell.source != source_cell.source) == bool(
            get_metadata(source_cell).get("solution")
        )


@pytest.fixture(scope="module")
def fresh_release(tmp_path_factory):
    """A course in which nbgrader has just generated everything, as `make exercises` does."""
    directory = tmp_path_factory.mktemp("course")
    shutil.copytree(ROOT / "solutions", directory / "solutions")
    shutil.copy(ROOT / "nbgrader_config.py", directory)
    command = "-m", "nbgrader", "generate_assignment", "hw*", "--force", "--no-db"
    subprocess.run([sys.executable, *command], cwd=directory, check=True)
    assert not list(directory.glob("gradebook*"))
    return directory


@every_homework
def test_release_is_not_stale(name, fresh_release):
    fresh = read_homework(fresh_release / "exercises", name)
    assert read_homework("exercises", name) == fresh, "Run `make exercises`."


@every_homework
def test_blank_notebook_runs_without_errors_and_solution_earns_everything(
    name, tmp_path
):
    blank, solution = (
        get_code_cells(read_homework(f, name)) for f in ("exercises", "solutions")
    )
    # Kernels start slowly, so one serves both.
    sources = [*(c.source for c in blank), "%reset -f", *(c.source for c in solution)]
    both = nbformat.v4.new_notebook(
        cells=[nbformat.v4.new_code_cell(s) for s in sources]
    )
    shutil.copytree(ROOT / "exercises" / name, tmp_path, dirs_exist_ok=True)
    nbformat.write(both, tmp_path / "both.ipynb")
    cells = execute_notebook(tmp_path / "both.ipynb").cells

    assert not [o for c in cells for o in c.outputs if o.get("name") == "stderr"]
    outputs = [
        [output.data["text/plain"] for output in cell.outputs]
        for cell in cells
        if cell.source.startswith("check(")
    ]
    points = read_points(ROOT / "solutions" / name / f"{name}.ipynb")
    names = {key.partition(".")[2]: f"{value:g}" for key, value in points.items()}
    assert [[text.splitlines()[0] for text in texts] for texts in outputs] == [
        *([f"{n}: not attempted yet ({p} points)."] for n, p in names.items()),
        *([f"{n}: {p} of {p} points. All correct."] for n, p in names.items()),
    ]
    assert "This cell will run once" not in str(cells[len(blank) :])
