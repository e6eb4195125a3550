"""The functions that a homework notebook calls."""

import json
import os
import sys
from collections.abc import Callable
from textwrap import fill
from typing import Any

from ..i18n import _
from .feedback import format_html, format_text
from .hints.formatting import format_hint_html, format_hint_text
from .hints.hint import Hint
from .hints.process import prepare_search, request_hint
from .hints.snapshot import take_snapshot
from .illustration import create_comparison_player
from .inputs import PRACTICE_SEED
from .judging import evaluate_answer
from .loader import load_exercise
from .points import allows_edit_hint, find_notebook, find_points
from .runner import run_task
from .verdict import Verdict

_passed: dict[str, bool] = {}  # the latest result of each check in this kernel


class Points(float):
    """A score that a notebook does not display again below the feedback."""

    def _ipython_display_(self) -> None:
        """Display nothing."""


def check(name: str, function: Callable[..., Any]) -> float:
    """Test your answer to an exercise, and show the score and feedback.

    Parameters
    ----------
    name : str
        The exercise, such as "hw01.nearest".
    function : callable
        Your function itself, with no parentheses after it.

    Returns
    -------
    float
        The points earned. As a test cell's result, they are nbgrader's partial credit.
    """
    exercise = load_exercise(name)
    if not callable(function):
        message = _("check needs the function itself: check({id!r}, {name}).")
        raise TypeError(message.format(id=name, name=exercise.name))
    is_interactive = "NBGRADER_EXECUTION" not in os.environ
    snapshot = take_snapshot(function, exercise.blocks) if is_interactive else None
    if snapshot:
        prepare_search(exercise, snapshot)
    verdict = evaluate_answer(
        exercise,
        PRACTICE_SEED,
        lambda task: run_task(task, function),
        find_points(name),
    )
    _passed[name] = verdict.passed
    show_hint = show_verdict(verdict)
    if snapshot and verdict.needs_hint:
        show_hint(request_hint(exercise, snapshot))
    # nbgrader reads the score from the cell's displayed result.
    return Points(verdict.points) if is_interactive else verdict.points


def passed(*names: str) -> bool:
    """Return whether the latest check of each exercise in `names` passed."""
    pending = [load_exercise(name).name for name in names if not _passed.get(name)]
    if pending:
        message = _("This cell will run once these checks pass: {names}.")
        print(message.format(names=", ".join(pending)))
    return not pending


def show_verdict(verdict: Verdict) -> Callable[[Hint], None]:
    """Show `verdict`, and return a function that adds a hint to it."""
    show_hint = print_hint
    if os.environ.get("NBGRADER_EXECUTION") == "validate":
        # Validate's report shows only stderr, and does not wrap long lines.
        for line in format_text(verdict).splitlines():
            line = fill(line, 100, subsequent_indent="    ")
            print(line, file=sys.stdout if verdict.passed else sys.stderr)
    elif is_in_notebook():
        show_hint = display_verdict(verdict)
    else:
        print(format_text(verdict))
    if verdict.judge_error:
        print(verdict.judge_error, file=sys.stderr)
    return show_hint


def print_hint(hint: Hint, /) -> None:
    if text := format_hint_text(hint):
        print(text)


def is_in_notebook() -> bool:
    ipython = sys.modules.get("IPython")
    return bool(ipython and ipython.get_ipython())


def display_verdict(verdict: Verdict) -> Callable[[Hint], None]:
    """Display `verdict`, and return a function that inserts a hint into that output."""
    from IPython.display import display

    player = verdict.trial and create_comparison_player(verdict.trial, verdict.exercise)

    def create_bundle(hint: Hint) -> dict[str, str]:
        path = find_notebook(verdict.exercise.id) if hint.fixes else None
        metadata = json.loads(path.read_bytes())["metadata"] if path else {}
        hint_html = format_hint_html(hint, allows_edit_hint(metadata))
        return {
            "text/html": format_html(verdict, not player, hint_html),
            "text/plain": f"{format_text(verdict)}\n{format_hint_text(hint)}".rstrip(),
        }

    handle = display(create_bundle(Hint()), raw=True, display_id=True)
    if player:
        display(player)
    return lambda hint: handle.update(create_bundle(hint), raw=True)
