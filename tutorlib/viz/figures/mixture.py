"""Stills for Gaussian mixtures."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ...algorithms.mixture import Mixture, e_step
from ...i18n import _
from ...numerics.gaussians import gaussian_log_densities
from ..data import Data
from ..frames import Panel
from ..marks import INK, PLAIN, Bars, Curve, Dots
from ..scenes.mixture_marks import draw_blended_points, draw_ellipses
from .general import show
lazy from ..still import Still


def make_mixture_panel(
    data: Data, mixture: Mixture, *marks: Any, **options: Any
) -> Panel:
    """Return a panel of `data`, `mixture` and further `marks`; `Panel` gets `options`."""
    points = draw_blended_points(data, e_step(data.X, mixture)[0])
    return data.panel(draw_ellipses(data, mixture), *points, *marks, **options)


def draw_mixtures(X: Any, models: Mapping[str, Any], highlight: Any = None) -> Still:
    """Draw the fitted `models` on `X`, by title, with rings on the rows `highlight`."""
    data = Data(X)
    rings = (
        None if highlight is None else Dots(data.xy[highlight], color=INK, style="ring")
    )
    panels = [
        make_mixture_panel(data, model.get_mixture(), rings, title=title)
        for title, model in models.items()
    ]
    return show(*panels, width=760 if len(panels) == 1 else None, height=330)


def draw_density(X: Any, model: Any, bin_width: float) -> Still:
    """Draw a histogram of `X`, which has one feature, under the density of `model`."""
    data, mixture = Data(X), model.get_mixture()
    low, high = data.X.min(), data.X.max()
    edges = np.arange(low - bin_width / 4, high + bin_width, bin_width)
    heights = np.histogram(data.X, edges, density=True)[0]
    grid = np.linspace(low - 2 * bin_width, high + 2 * bin_width, 200)[:, None]
    log_densities = gaussian_log_densities(grid, mixture.means, mixture.covariances)
    terms = mixture.weights * np.exp(log_densities)
    marks = [
        Bars(
            edges[1:] - bin_width / 2,
            heights,
            color=PLAIN,
            alpha=0.5,
            thickness=0.9 * bin_width,
        ),
        *(
            Curve(
                np.c_[grid, term],
                color=j,
                width=1.5,
                label=_("Component {j}").format(j=j),
            )
            for j, term in enumerate(terms.T)
        ),
        Curve(np.c_[grid, terms.sum(axis=1)], dashed=True, label=_("Mixture")),
    ]
    panel = Panel(marks, xlabel=data.xlabel, ylabel=_("Probability density"))
    return show(panel, width=860, height=300)
