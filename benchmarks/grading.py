"""`python -m benchmarks.grading`: `tutorlib grade` beside plain nbgrader, on one class."""

import csv
import os
import random
import re
import shutil
import subprocess
import sysconfig
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from time import perf_counter, sleep

import click
import nbformat
import psutil

COURSE = Path(__file__).parents[1]
HOMEWORK = "hw01_kmeans"
NOTEBOOK = f"{HOMEWORK}/{HOMEWORK}.ipynb"
SCRIPTS = sysconfig.get_path("scripts")
PLAIN_CONFIG = """c = get_config()
c.CourseDirectory.source_directory = "solutions"
c.CourseDirectory.release_directory = "exercises"
"""
ANSWER_WEIGHTS = {"correct": 0.8, "wrong": 0.1, "blank": 0.1}
# A wrong answer is the solution, after rounding its first argument.
SOLUTION_START = re.compile(r"(def \w+\((\w+).*?\n)( +)### BEGIN SOLUTION\n", re.DOTALL)
ROUND_ARGUMENT = r"\1\3\2 = np.round(\2)\n"
POLL_INTERVAL = 0.05  # seconds
POLLS_PER_SAMPLE = 20  # sampling the memory takes CPU time too


@dataclass(frozen=True)
class Measurement:
    seconds: float
    megabytes: float  # the peak, over all processes


def create_submission(seed: int) -> nbformat.NotebookNode:
    """Return the handout, with answers drawn by `ANSWER_WEIGHTS` from `seed`."""
    notebook, solution = (
        nbformat.read(COURSE / directory / NOTEBOOK, 4)
        for directory in ("exercises", "solutions")
    )
    rng = random.Random(seed)
    for cell, solved in zip(notebook.cells, solution.cells, strict=True):
        if not solved.metadata.get("nbgrader", {}).get("solution"):
            continue
        (kind,) = rng.choices(list(ANSWER_WEIGHTS), list(ANSWER_WEIGHTS.values()))
        source = solved.source
        if kind == "wrong":
            source = SOLUTION_START.sub(ROUND_ARGUMENT, source)
        if kind != "blank":
            cell.source = f"{source}\n# Student {seed}"
    return notebook


def create_course(root: Path, class_size: int, config: str) -> None:
    """Write a course with the settings `config` and `class_size` submissions to `root`."""
    shutil.copytree(COURSE / "solutions" / HOMEWORK, root / "solutions" / HOMEWORK)
    (root / "nbgrader_config.py").write_text(config, encoding="utf-8")
    for index in range(class_size):
        path = root / "download" / f"{index:04}" / NOTEBOOK
        path.parent.mkdir(parents=True)
        nbformat.write(create_submission(index), path)


def measure_memory(process: psutil.Process) -> int:
    """Return the bytes that `process` and its descendants use; shared pages count once."""
    total = 0
    with suppress(psutil.Error):
        for each in [process, *process.children(recursive=True)]:
            with suppress(psutil.Error):
                memory = each.memory_full_info()
                total += getattr(memory, "pss", memory.uss)
    return total


def run_commands(root: Path, *commands: str) -> Measurement:
    """Run `commands` in `root`, in order, and measure them together."""
    environment = os.environ | {"PATH": SCRIPTS + os.pathsep + os.environ["PATH"]}
    start_time, peak_bytes, poll_counter = perf_counter(), 0, count(1)
    for program, *arguments in map(str.split, commands):
        with TemporaryFile() as log:
            command = [str(Path(SCRIPTS, program)), *arguments]
            process = psutil.Popen(
                command, cwd=root, env=environment, stdout=log, stderr=subprocess.STDOUT
            )
            while process.poll() is None:
                sleep(POLL_INTERVAL)
                if next(poll_counter) % POLLS_PER_SAMPLE == 0:
                    peak_bytes = max(peak_bytes, measure_memory(process))
            if process.returncode:
                log.seek(0)
                raise click.ClickException(log.read().decode(errors="replace")[-2000:])
    return Measurement(perf_counter() - start_time, peak_bytes / 1e6)


def read_mean_score(root: Path, table_name: str, class_size: int) -> float:
    """Return the mean in the table `table_name`, if all `class_size` students were graded."""
    with (root / table_name).open(encoding="utf-8-sig", newline="") as file:
        scores = [float(row["score"]) for row in csv.DictReader(file)]
    if not len(scores) == len(list(root.glob("feedback/*/*/*.html"))) == class_size:
        raise click.ClickException("Some submissions have no score or no feedback.")
    return sum(scores) / class_size


def measure_tutorlib(root: Path, class_size: int) -> tuple[Measurement, float]:
    """Grade `class_size` submissions in `root`; return the cost and the mean score."""
    create_course(root, class_size, (COURSE / "nbgrader_config.py").read_text("utf-8"))
    measurement = run_commands(root, f"tutorlib grade {HOMEWORK} download")
    return measurement, read_mean_score(root, f"grades/{HOMEWORK}.csv", class_size)


def measure_nbgrader(root: Path, class_size: int) -> tuple[Measurement, float]:
    """Like `measure_tutorlib`; `generate_assignment` and `export` are not timed."""
    create_course(root, class_size, PLAIN_CONFIG)
    (root / "download").rename(root / "submitted")
    run_commands(root, f"nbgrader generate_assignment {HOMEWORK}")
    commands = (
        f"nbgrader {step} {HOMEWORK}" for step in ("autograde", "generate_feedback")
    )
    measurement = run_commands(root, *commands)
    run_commands(root, "nbgrader export")
    return measurement, read_mean_score(root, "grades.csv", class_size)


@click.command()
@click.option(
    "--size", default=40, show_default=True, help="Class size for both graders."
)
@click.option(
    "--large",
    default=300,
    show_default=True,
    help="Class size for tutorlib; 0 skips it.",
)
def main(size: int, large: int) -> None:
    """Grade a class's homework 1, with feedback, and print a Markdown table."""
    click.echo("| Grader | Submissions | Seconds | Each | Peak MB | Mean score |")
    click.echo("|---|--:|--:|--:|--:|--:|")
    runs = [("nbgrader", measure_nbgrader, size), ("tutorlib", measure_tutorlib, size)]
    runs += [("tutorlib", measure_tutorlib, large)] * bool(large)
    seconds = []
    for name, measure_grader, class_size in runs:
        with TemporaryDirectory() as directory:
            measurement, mean_score = measure_grader(Path(directory), class_size)
        seconds.append(measurement.seconds)
        click.echo(
            f"| {name} | {class_size} | {seconds[-1]:.1f} | {seconds[-1] / class_size:.2f} "
            f"| {measurement.megabytes:,.0f} | {mean_score:.1f} |"
        )
    click.echo(f"\nOn {size} submissions, {seconds[0] / seconds[1]:.1f} times as fast.")


if __name__ == "__main__":
    main()
