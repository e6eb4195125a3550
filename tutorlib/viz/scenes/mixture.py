"""EM for a Gaussian mixture: the E-step and M-step, beside the log-likelihood."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ...algorithms.mixture import Expected, Maximized, Step
from ...i18n import _
from ...numerics.types import Points
from ..controls import Choice, Control, Redraw, Slider
from ..data import Data
from ..frames import Frame, Panel, Run
from ..marks import ACCENT, INK, Curve, Dots
from ..registry import build_run, scene, shape_samples
from ..watching import Group, watch
from .mixture_marks import draw_blended_points, draw_ellipses

CONFIDENT_RESPONSIBILITY = 0.9


def make_mixture_controls(data: Data) -> list[Control]:
    """Return the controls for the components, their covariances and the initialisation."""
    covariance_types = {
        _("Full"): "full",
        _("Tied"): "tied",
        _("Diagonal"): "diag",
        _("Spherical"): "spherical",
    }
    init_methods = {
        _("Best of several"): "auto",
        "K-Means": "kmeans",
        _("Random points"): "random_from_data",
    }
    return [
        Slider("n_components", _("Components k"), 1, 6, 2),
        Choice("covariance_type", _("Covariance"), covariance_types),
        Choice(
            "init_params", _("Initialisation"), init_methods, overridden_by_drag=True
        ),
        Redraw(_("Redraw")),
    ]


@scene(
    "GaussianMixture",
    controls=make_mixture_controls,
    samples=lambda: shape_samples("stripes", "unequal_blobs"),
)
def build_mixture_run(model: Any, data: Data) -> Run:
    """Return the frames of EM, from the initial mixture to convergence."""
    groups = watch(
        model.steps(data.X),
        limit=40,
        keep=lambda step: step.log_likelihood if isinstance(step, Expected) else None,
    )
    return Run(generate_frames(model, data, groups))


def generate_frames(model: Any, data: Data, groups: list[Group]) -> Iterator[Frame]:
    history = [value for group in groups for value in group.steps if value is not None]
    curve = np.column_stack([np.arange(len(history)), history])
    e_step_count = 0
    for group in groups:
        step = group.last
        e_step_count += sum(value is not None for value in group.steps)
        panel = data.panel(
            draw_ellipses(data, step.mixture),
            *draw_blended_points(data, step.responsibilities),
            draw_mean_handles(model, data, step.mixture.means),
        )
        panels = [panel, make_likelihood_panel(curve, e_step_count)]
        yield Frame(panels, describe_step(step), group)


def draw_mean_handles(model: Any, data: Data, means: Points) -> Dots:
    """Draw `means` as handles; dragging one reruns `model` from the new positions."""

    def restart_from_drag(index: int, xy: Any) -> Run:
        means_init = means.copy()
        means_init[index] = data.moved(means[index], xy)
        return build_run(model, data, means_init=means_init)

    return Dots(
        data.project(means),
        color=np.arange(len(means)),
        style="center",
        size=0.8,
        label=_("Mean"),
        drag=restart_from_drag,
    )


def make_likelihood_panel(curve: Points, point_count: int) -> Panel:
    """Plot the first `point_count` rows of `curve`: iteration and log-likelihood."""
    marks = [
        Curve(curve, alpha=0),  # fixes the axis limits from the first frame on
        Curve(curve[:point_count], color=INK),
        Dots(curve[:point_count][-1:], color=ACCENT, size=0.9),
    ]
    title = _("Mean log-likelihood")
    return Panel(marks, title=title, xlabel=_("Iteration"), xticks="whole", width=0.9)


def describe_step(step: Step) -> str:
    """Return the caption of `step`."""
    if isinstance(step, Maximized):
        return _(
            "M-step: each component is refitted to the points, weighted by its "
            "responsibilities. Ellipses are at 2 standard deviations."
        )
    if isinstance(step, Expected):
        message = _(
            "E-step: colours show the responsibilities. Points with none above 0.9: "
            "{n:,}. The mean log-likelihood is {value:.3f}."
        )
        n = np.count_nonzero(
            step.responsibilities.max(axis=1) <= CONFIDENT_RESPONSIBILITY
        )
        return message.format(n=n, value=step.log_likelihood)
    if step.converged:
        message = _(
            "EM converged in iteration {n}. The mean log-likelihood is {value:.3f}."
        )
    else:
        message = _(
            "Iteration {n} was the last that max_iter allows. The mean log-likelihood "
            "is {value:.3f}."
        )
    return message.format(n=step.n_iter, value=step.log_likelihood)
