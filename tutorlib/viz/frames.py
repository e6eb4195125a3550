"""A run: the sequence of frames that a player steps through."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from ..i18n import _
from .layout import resolve_frames
from .panels import Frame, Panel
lazy from .render import render_frame
lazy from .saving import save_figure, save_gif
lazy from .still import Still

__all__ = ["Frame", "Panel", "Run", "number", "side_by_side"]

MAX_KEY_STEPS = 12
LEADING_KEY_STEPS = 5  # by default, the first steps are all key steps


class Run:
    """A sequence of frames. Step indices count from 0; negative ones, from the end.

    Parameters
    ----------
    frames : one frame per step.
    start : the step at which a player opens.
    still : the step that is printed, and shown where no player can run.
    key_steps : the steps at which a presentation remote stops.
    """

    def __init__(
        self,
        frames: Iterable[Frame],
        start: int = 0,
        still: int = -1,
        key_steps: Iterable[int] | None = None,
    ) -> None:
        self.frames, self.start, self.still = list(frames), start, still
        self.key_steps = None if key_steps is None else list(key_steps)

    def __len__(self) -> int:
        return len(self.frames)

    def list_key_steps(self) -> list[int]:
        """Return at most MAX_KEY_STEPS ascending steps, including the first and last.

        Candidates are `key_steps`, or else every step. If there are too many, keep the
        leading ones and `still`, and space the remainder evenly.
        """
        count = len(self)
        steps = range(count) if self.key_steps is None else self.key_steps
        in_range = {int(step) % count for step in steps if -count <= step < count}
        candidates = sorted(in_range | {0, count - 1})
        if len(candidates) <= MAX_KEY_STEPS:
            return candidates
        required = {*candidates[:LEADING_KEY_STEPS], *candidates[-2:]}
        required.add(int(self.still) % count)
        spaced = np.linspace(
            LEADING_KEY_STEPS - 1,
            len(candidates) - 2,
            MAX_KEY_STEPS - len(required) + 2,
        )
        return sorted(required | {candidates[round(index)] for index in spaced})

    def figure(self, step: int | None = None) -> Still:
        """Return frame `step` (default: `still`) as a matplotlib figure."""
        step = self.still if step is None else step
        if not -len(self) <= step < len(self):
            raise ValueError(
                _("There is no step {step}: this run has steps 0 to {last}.").format(
                    step=step, last=len(self) - 1
                )
            )
        return render_frame(resolve_frames(self.frames)[step])

    def save(self, path: Any, step: int | None = None, seconds: float = 0.9) -> None:
        """Write the run, or one frame, to `path`.

        A .gif holds every frame for `seconds`; a .png, .svg or .pdf holds frame `step`.
        """
        if str(path).lower().endswith(".gif"):
            save_gif(resolve_frames(self.frames), path, seconds)
        else:
            save_figure(self.figure(step), path)


def side_by_side(runs: Mapping[str, Run], start: int = 0) -> Run:
    """Combine the first panels of `runs`, keyed by title, into a run opened at `start`.

    A shorter run repeats its last frame.
    """

    def combine_frames(step: int) -> Frame:
        frames = [run.frames[min(step, len(run) - 1)] for run in runs.values()]
        panels = [
            replace(frame.panels[0], title=title, width=1)
            for title, frame in zip(runs, frames)
        ]
        captions = dict.fromkeys(frame.caption for frame in frames if frame.caption)
        return Frame(panels, " ".join(captions))

    step_count = max(map(len, runs.values()))
    return Run(map(combine_frames, range(step_count)), start, still=start)


def number(value: float) -> str:
    """Format `value` for a caption: 3 significant digits, or an integer from 100 to 1e9."""
    if 100 <= abs(value) < 1e9:
        return f"{value:,.0f}"
    return f"{value:.3g}"
