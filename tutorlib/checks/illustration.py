"""Draw a failed trial: as a still, or as the student's run beside the correct one.

A result can be any value, so one that cannot be drawn gets no picture.
"""

import warnings
from base64 import b64encode
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from html import escape
from typing import Any

from ..i18n import _
from ..viz.frames import Frame, Panel, Run
from .compare import results_match
from .exercise import Exercise, Trial
from .pictures import draw_default_picture

MAX_STEPS = 40  # shown around the first difference
PANEL_SIZE = 410, 300  # pixels


@contextmanager
def suppress_drawing_errors() -> Iterator[None]:
    with suppress(Exception), warnings.catch_warnings(action="ignore"):
        yield


def find_first_difference(trial: Trial, exercise: Exercise) -> int | None:
    """Return the index of the first step that differs from the reference's, if any."""
    if not exercise.history or not trial.wrong:
        return None
    same = exercise.same_step or results_match
    with suppress_drawing_errors():
        actual, expected = list(trial.result), list(trial.expected)
        for step, pair in enumerate(zip(actual, expected)):
            if not same(*pair):
                return step
        if len(actual) != len(expected):
            return min(len(actual), len(expected))
    return None


def build_comparison_run(trial: Trial, exercise: Exercise, first: int) -> Run:
    """Return both runs side by side, starting at the `first` step that differs."""
    draw, runs = (
        exercise.history,
        {_("Expected"): trial.expected, _("Yours"): trial.result},
    )
    assert draw

    def build_frame(step: int) -> Frame:
        panels = [
            replace(draw(trial, run[: step + 1]), title=t) for t, run in runs.items()
        ]
        return Frame(
            panels, get_caption(step, first, trial).format(step=step, first=first)
        )

    start = max(first - MAX_STEPS // 2, 0)
    steps = range(start, max(map(len, runs.values())))[:MAX_STEPS]
    return Run(map(build_frame, steps), first - start, still=first - start)


def get_caption(step: int, first: int, trial: Trial) -> str:
    if step < first:
        return _("Entry {step}: both runs agree.")
    if step >= len(trial.result):
        return _("Entry {step}: your run has stopped, but the correct one goes on.")
    if step >= len(trial.expected):
        return _("Entry {step}: the correct run has stopped, but yours goes on.")
    if step == first:
        return _("Entry {step}: your run first differs from the correct one here.")
    return _("Entry {step}: the runs diverged at entry {first}.")


def build_still_frame(trial: Trial, exercise: Exercise) -> Frame:
    """Return the frame for the still. It may have no panels."""
    panels: list[Panel] = []
    if (first := find_first_difference(trial, exercise)) is not None:
        run = build_comparison_run(trial, exercise, first)
        return run.frames[run.still]
    if trial.wrong and exercise.picture:
        panels = list(exercise.picture(trial) or ())
    elif trial.wrong:
        panels = draw_default_picture(trial, exercise)
    return Frame(panels)


def format_image_html(trial: Trial, exercise: Exercise) -> str:
    """Return the still as a self-contained <img>, or "" if it cannot be drawn."""
    with suppress_drawing_errors():
        if panels := (frame := build_still_frame(trial, exercise)).panels:
            from ..viz import show

            width = min(max(PANEL_SIZE[0] * len(panels), 520), 880)
            still = show(
                *panels, caption=frame.caption, width=width, height=PANEL_SIZE[1]
            )
            still.pixel_ratio = 1.5
            description = escape(_("A picture of the failing input"))
            return (
                f'<img width="{width}" style="max-width: 100%; margin-top: 8px" '
                f'alt="{description}" '
                f'src="data:image/png;base64,{b64encode(still.png()).decode()}">'
            )
    return ""


def create_comparison_player(trial: Trial, exercise: Exercise) -> Any:
    """Return a player of both runs, or None if the result is not a list of steps."""
    if (first := find_first_difference(trial, exercise)) is not None:
        with suppress_drawing_errors():
            from ..viz import play

            both_runs = play(build_comparison_run(trial, exercise, first), source=False)
            both_runs.figure()  # if it cannot be drawn, fail here and not on display
            return both_runs
    return None
