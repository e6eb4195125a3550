"""`python -m benchmarks.hint_cost FILE...`: how much the hint search slows grading.

It runs the submissions in one worker, without the time for reports and feedback pages.
The wrong answers are drawn from FILE, in the format of `benchmarks.feedback`.
"""

import random
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import click
import nbformat

from tutorlib.classroom.hint_search import HintBudget
from tutorlib.classroom.scoring import execute_submission

from .feedback import Answer, read_answers
from .grading import COURSE, HOMEWORK, NOTEBOOK

WRONG_FRACTION = 0.2


def create_submission(answers: list[Answer], seed: int) -> nbformat.NotebookNode:
    """Return the solution notebook, with some answers replaced by wrong `answers`."""
    notebook, rng = (
        nbformat.read(COURSE / "solutions" / NOTEBOOK, 4),
        random.Random(seed),
    )
    for cell in notebook.cells:
        exercise_id = f"{HOMEWORK[:4]}.{cell.id.removesuffix('-answer')}"
        choices = [
            a for a in answers if a.exercise_id == exercise_id and not a.is_right
        ]
        if cell.id.endswith("-answer") and choices and rng.random() < WRONG_FRACTION:
            cell.source = rng.choice(choices).source
    return notebook


@click.command()
@click.argument("paths", nargs=-1, type=click.Path(exists=True, path_type=Path))
@click.option("--size", default=30, show_default=True, help="The class size.")
def main(paths: list[Path], size: int) -> None:
    """Grade a class with and without hints, alternately, and print the two times."""
    answers = [answer for path in paths for answer in read_answers(path)]
    source = nbformat.read(COURSE / "solutions" / NOTEBOOK, 4)
    budget, seconds, hint_count = HintBudget(), [0.0, 0.0], 0
    with TemporaryDirectory() as directory:
        for seed in range(-1, size):  # the first fills the caches, and is not timed
            submission = create_submission(answers, seed)
            for has_hints in (False, True) if seed % 2 else (True, False):
                start_time = perf_counter()
                notebook = execute_submission(
                    submission,
                    source,
                    Path(directory),
                    HOMEWORK,
                    "a secret",
                    budget if has_hints and seed >= 0 else None,
                )
                seconds[has_hints] += (perf_counter() - start_time) * (seed >= 0)
                hint_count += sum(
                    len(cell.metadata.get("tutorlib", {}).get("edit_kinds", ()))
                    for cell in notebook.cells
                )
    click.echo(
        f"{seconds[0]:.1f} s without hints, and {seconds[1]:.1f} s with {hint_count}: "
        f"{seconds[1] / seconds[0] - 1:.0%} slower."
    )


if __name__ == "__main__":
    main()
