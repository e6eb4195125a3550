"""Lloyd's algorithm: the assignment and update steps, beside the objective function."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...algorithms.kmeans import Assigned, Moved
from ...algorithms.seeding import Seeded
from ...i18n import N_, _
from ...numerics.types import Points
from ..data import Data
from ..frames import Frame, Run, number
from ..marks import INK, Dots
from ..registry import scene
from ..watching import Group, watch
from .centers import (
    draw_center_handles,
    draw_points,
    draw_trails,
    draw_voronoi_cells,
    make_center_controls,
    make_objective_panel,
)
from .seeding import describe_seed, draw_seeding, make_probability_panel

MAX_RINGS = 300  # more would hide the points
REASONS = {
    "still": N_(
        "No centre moved in iteration {n}: convergence. {objective} is {after}."
    ),
    "small_shift": N_(
        "The centres moved less than tol in iteration {n}, so the run ends. "
        "{objective} is {after}."
    ),
    "small_error": N_(
        "The MSE fell below min_mse in iteration {n}, so the run ends. "
        "{objective} is {after}."
    ),
    "max_iter": N_(
        "Iteration {n} was the last that max_iter allows. {objective} is {after}."
    ),
}


@dataclass(frozen=True)
class Objective:
    """The objective function of a variant of Lloyd's algorithm, and its captions."""

    name: str = N_("SSE")
    title: str = N_("Sum of squared errors (SSE)")
    decrease_caption: str = N_(
        "Update step: each centre moves to the mean of its cluster. SSE falls from "
        "{before} to {after}."
    )
    no_change_caption: str = N_(
        "Update step: each centre is at the mean of its cluster. SSE stays at {after}."
    )
    evaluate: Callable[[Points], Any] = lambda residuals: np.vdot(residuals, residuals)
    draw_cells: Callable[[Data, Points], Any] = draw_voronoi_cells


@scene("KMeans", controls=make_center_controls)
def build_kmeans_run(model: Any, data: Data) -> Run:
    """Return the frames of K-Means, from initialisation to convergence."""
    return build_lloyd_run(model, data, Objective())


def build_lloyd_run(model: Any, data: Data, objective: Objective) -> Run:
    """Return the frames of any K-Means++ steps, then of both steps of each iteration."""

    def summarize_step(step: Any) -> tuple[Points, float] | None:
        if isinstance(step, Moved):
            residuals = step.centers.take(step.labels, axis=0) - data.X
            return step.centers, float(objective.evaluate(residuals))
        return None if isinstance(step, Seeded) else (step.centers, float(step.sse))

    groups = watch(model.steps(data.X), keep=summarize_step)
    return Run(generate_frames(model, data, objective, groups))


def generate_frames(
    model: Any, data: Data, objective: Objective, groups: list[Group]
) -> Iterator[Frame]:
    history = [summary for group in groups for summary in group.steps if summary]
    path = np.array([data.project(centers) for centers, error in history])
    errors = np.array([error for centers, error in history])
    step_count, labels = 0, None
    for group in groups:
        step = group.last
        if isinstance(step, Seeded):
            marks: list[Any] = draw_seeding(data, step)
            if len(step.seeds) == model.n_clusters:  # now they are the centres
                marks[1] = draw_center_handles(model, data, data.X[step.seeds])
            side_panel = make_probability_panel(step.chances, step.seeds[-1])
            caption = describe_seed(step, greedy=model.n_local_trials != 1)
        else:
            before = errors[max(step_count - 1, 0)]
            step_count += sum(summary is not None for summary in group.steps)
            changed = None if labels is None else step.labels != labels
            # While the centres move, the cells stay those of the last assignment.
            assignment_centers = path[
                step_count - 2 if isinstance(step, Moved) else step_count - 1
            ]
            marks = [
                objective.draw_cells(data, assignment_centers),
                draw_points(data, step.labels, model.n_clusters),
                draw_changed_points(data, changed),
                draw_trails(path[:step_count]),
                draw_center_handles(model, data, step.centers),
            ]
            caption = describe_step(
                step, objective, changed, before, errors[step_count - 1]
            )
            labels = step.labels
            # The Stopped step repeats the last error.
            side_panel = make_objective_panel(
                errors[:-1], step_count, _(objective.title)
            )
        yield Frame([data.panel(*marks), side_panel], caption, group)


def draw_changed_points(data: Data, changed: Any) -> Dots | None:
    if changed is None or not 0 < changed.sum() <= MAX_RINGS:
        return None
    label = _("Changed cluster")
    alpha = 0.55 if changed.sum() <= 45 else 0.25  # many rings would hide colours
    return Dots(
        data.xy[changed], color=INK, style="ring", size=0.8, alpha=alpha, label=label
    )


def describe_step(
    step: Any, objective: Objective, changed: Any, before: float, after: float
) -> str:
    """Return the caption: how `step` changed the objective, or why the run ended."""
    formatted = format_change(before, after)
    n = getattr(step, "n_iter", 0 if changed is None else int(changed.sum()))
    is_unchanged = formatted["before"] == formatted["after"]
    if not isinstance(step, Assigned | Moved):
        message, formatted = _(REASONS[step.reason]), {"after": number(after)}
    elif isinstance(step, Moved):
        message = _(
            objective.no_change_caption if is_unchanged else objective.decrease_caption
        )
    elif changed is None:
        message = _(
            "Assignment step: every point is assigned to its nearest centre. "
            "{objective} starts at {after}."
        )
    elif n == 0 and is_unchanged:
        message = _(
            "Assignment step: no point changes cluster. {objective} stays at {after}."
        )
    elif is_unchanged:
        message = _(
            "Assignment step: only tied points change cluster. "
            "{objective} stays at {after}."
        )
    elif n == 1:
        message = _(
            "Assignment step: 1 point changes cluster. "
            "{objective} falls from {before} to {after}."
        )
    else:
        message = _(
            "Assignment step: {n:,} points change cluster. "
            "{objective} falls from {before} to {after}."
        )
    return message.format(n=n, objective=_(objective.name), **formatted)


def format_change(before: float, after: float) -> dict[str, str]:
    """Format `before` and `after` with enough digits to distinguish them."""
    texts = [(number(before), number(after))]
    texts += [
        (f"{before:,.{digits}g}", f"{after:,.{digits}g}") for digits in range(4, 10)
    ]
    old, new = next((pair for pair in texts if pair[0] != pair[1]), texts[0])
    return {"before": old, "after": new}
