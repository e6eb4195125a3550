"""`python -m benchmarks.feedback FILE...`: what the feedback says about labelled answers.

In a file, each answer follows a line such as `@ hw01.nearest wrong: the fault`, or
`@ hw01.nearest right`, and each faulty line ends in `# BUG`.
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from time import monotonic
from types import FunctionType
from typing import Any, TextIO

import click

from tests.checks.homework import evaluate, get_homework, load_solution, run_cell
from tutorlib.checks import Verdict, format_text, load_exercise
from tutorlib.checks.hints.formatting import format_hint_text
from tutorlib.checks.hints.hint import Hint
from tutorlib.checks.hints.process import prepare_search, request_hint
from tutorlib.checks.hints.snapshot import take_snapshot

HEADER = re.compile(r"^@ (\S+) (right|wrong):? *(.*)\n", re.MULTILINE)
MARK = re.compile(r" *# BUG.*")
SUCCESSES = "named", "located first", "located later", "traced", "raised there"


@dataclass(frozen=True)
class Answer:
    exercise_id: str
    is_right: bool
    fault: str
    marked_source: str

    @property
    def source(self) -> str:
        return MARK.sub("", self.marked_source)

    def is_marked(self, line: int, source: str) -> bool:
        """Whether `line` of this answer's cell has the text `source`, and is faulty."""
        text = "".join(self.marked_source.splitlines()[line - 1 : line])
        return bool(MARK.search(text)) and MARK.sub("", text).strip() == source


def read_answers(path: Path) -> Iterator[Answer]:
    _preamble, *parts = HEADER.split(path.read_text(encoding="utf-8"))
    for exercise_id, label, fault, source in zip(*[iter(parts)] * 4):
        yield Answer(exercise_id, label == "right", fault, source.strip("\n") + "\n")


def define_answer(answer: Answer) -> Any:
    """Return the function of `answer`, in a notebook whose other answers are right."""
    exercise = load_exercise(answer.exercise_id)
    solution = load_solution(get_homework(exercise))
    namespace = dict(solution)
    for name, value in solution.items():
        if isinstance(value, FunctionType) and value.__globals__ is solution:
            namespace[name] = FunctionType(
                value.__code__, namespace, name, value.__defaults__
            )
    run_cell(answer.source, namespace)
    return namespace[exercise.name]


def check_answer(answer: Answer) -> tuple[Verdict, Hint, float]:
    """Do as `check` does; return the verdict, the hint and the seconds to find it."""
    exercise, function = load_exercise(answer.exercise_id), define_answer(answer)
    if snapshot := take_snapshot(function, exercise.blocks):
        prepare_search(exercise, snapshot)
    verdict, start_time = evaluate(exercise, function), monotonic()
    hint = (
        request_hint(exercise, snapshot) if snapshot and verdict.needs_hint else Hint()
    )
    return verdict, hint, monotonic() - start_time


def classify_outcome(answer: Answer, verdict: Verdict, hint: Hint) -> str:
    if answer.is_right:
        return "right, passed" if verdict.passed else "FALSE FAIL"
    if verdict.passed:
        return "FALSE PASS"
    if verdict.mistake and not verdict.mistake.shows:
        return "named"
    are_marked = [
        any(answer.is_marked(each.line, each.source) for each in fix.locations)
        for fix in hint.fixes
    ]
    if any(are_marked):
        return "located first" if are_marked[0] else "located later"
    if any(answer.is_marked(each.line, each.source) for each in hint.anomalies):
        return "traced"
    trial = verdict.trial
    error = trial.error if trial and trial.outcome == "raised" else None
    if error and answer.is_marked(error.line, error.source):
        return "raised there"
    if hint.fixes or hint.anomalies:
        return "unmarked line only"
    has_symptom = verdict.mistake or verdict.symptom or hint.ignored_parameters
    return "symptom only" if has_symptom else "failing input only"


@click.command()
@click.argument("paths", nargs=-1, type=click.Path(exists=True, path_type=Path))
@click.option(
    "--details", type=click.File("w", "utf-8"), help="Write all feedback here."
)
def main(paths: list[Path], details: TextIO | None) -> None:
    """Check the answers in PATHS, and count the outcomes."""
    outcomes, longest_seconds = Counter[str](), 0.0
    for answer in (each for path in paths for each in read_answers(path)):
        verdict, hint, seconds = check_answer(answer)
        outcome = classify_outcome(answer, verdict, hint)
        outcomes[outcome] += 1
        longest_seconds = max(longest_seconds, seconds)
        if details:
            details.write(
                f"## {outcomes.total()} {answer.exercise_id} [{outcome}] {answer.fault}\n"
                f"{answer.marked_source}{format_text(verdict)}\n{format_hint_text(hint)}\n"
                f"{hint.fixes[0].diff if hint.fixes else ''}\n\n"
            )
    for outcome, count in outcomes.most_common():
        click.echo(f"| {outcome} | {count} |")
    wrong_count = outcomes.total() - outcomes["right, passed"] - outcomes["FALSE FAIL"]
    success_count = sum(outcomes[outcome] for outcome in SUCCESSES)
    click.echo(
        f"Named or located: {success_count} of {wrong_count}. "
        f"The longest search took {longest_seconds:.2f} s."
    )


if __name__ == "__main__":
    main()
