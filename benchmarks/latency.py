"""`python -m benchmarks.latency`: importing, each lesson, and each homework's slowest check."""

import subprocess
import sys
from datetime import datetime
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

import click
import nbformat

from tutorlib.checks import list_exercises
from tutorlib.course.execute import execute_notebook
from tutorlib.course.material import read_course
from tutorlib.course.workspace import Workspace
from tutorlib.paths import get_installed_course

IMPORT = (
    "from time import perf_counter as now; t = now(); import tutorlib; print(now() - t)"
)
# With the ban off, since the known mistakes are built from the library's parts.
FAIL = """
from tutorlib.checks import evaluate_answer, format_html, load_exercise, run_task
exercise = load_exercise({id!r})
wrong = exercise.mistakes[{index}].function
page = format_html(evaluate_answer(exercise, 0, lambda t: run_task(t, wrong, False), 1))
"""


def measure_slowest_cell(path: Path, text: str) -> float:
    """Return the seconds of the slowest cell, in a new kernel, that contains `text`."""

    def get_duration(times: dict[str, str]) -> float:
        start, end = times["iopub.execute_input"], times["shell.execute_reply"]
        return (
            datetime.fromisoformat(end) - datetime.fromisoformat(start)
        ).total_seconds()

    cells = [cell for cell in execute_notebook(path).cells if cell.cell_type == "code"]
    return max(get_duration(c.metadata.execution) for c in cells if text in c.source)


def write_failing_notebook(homework: str, directory: Path) -> Path:
    """Write a notebook that makes each known mistake, and draws its feedback."""
    cells = [
        nbformat.v4.new_code_cell(FAIL.format(id=exercise.id, index=index))
        for exercise in list_exercises(homework)
        for index, mistake in enumerate(exercise.mistakes)
        if mistake.function
    ]
    nbformat.write(nbformat.v4.new_notebook(cells=cells), directory / "failing.ipynb")
    return directory / "failing.ipynb"


@click.command()
def main() -> None:
    """Print the latencies in seconds. A lesson's includes starting its kernel."""
    runs = (subprocess.check_output([sys.executable, "-c", IMPORT]) for _ in range(9))
    click.echo(f"`import tutorlib`: {median(map(float, runs)):.3f} s\n")
    click.echo("| Chapter | Lesson | Slowest passing check | Slowest failing check |")
    click.echo("|---|--:|--:|--:|")
    with TemporaryDirectory() as directory:
        course = Path(directory)
        Workspace(course, print).install_files(read_course(get_installed_course()))
        for lesson in sorted(course.glob("notebooks/*.ipynb")):
            start, homework = perf_counter(), f"hw{lesson.stem}"
            execute_notebook(lesson)
            lesson_seconds = perf_counter() - start
            solution = (
                get_installed_course() / "solutions" / homework / f"{homework}.ipynb"
            )
            pass_seconds = measure_slowest_cell(solution, "check(")
            fail_seconds = measure_slowest_cell(
                write_failing_notebook(homework, course), "evaluate_answer("
            )
            times = f"{lesson_seconds:.1f} | {pass_seconds:.2f} | {fail_seconds:.2f}"
            click.echo(f"| {lesson.stem} | {times} |")


if __name__ == "__main__":
    main()
