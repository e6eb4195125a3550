"""Stills for the lesson on Canopy."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from ...i18n import _
from ..data import Data
from ..frames import Panel
from ..marks import ACCENT, INK, PLAIN, Circles, Dots, Segments, Text
from ..scenes.canopy import CanopyRenderer
from ..still import Still
from .general import remove_ticks, show


def two_radii() -> Still:
    """Draw one centre, and the points within T2, within T1 and beyond T1 of it."""
    t1, t2 = 2, 1.1
    xy = np.random.default_rng(3).uniform([-5.5, -2.2], [5.5, 2.2], (170, 2))
    xy = xy[(abs(xy[:, 1] - 0.2) > 0.3) | (abs(xy[:, 0]) > t1)]  # room for the arrows
    zones = np.digitize(np.linalg.norm(xy, axis=1), [t2, t1])
    names = {
        0: _("Joins; no longer a candidate"),
        1: _("Joins; still a candidate"),
        PLAIN: _("Does not join"),
    }
    marks = [
        Circles([0, 0], t1, color=1, dashed=True),
        Circles([0, 0], t2, color=0),
        Segments([0, 0], [[-t2, 0], [t1, 0]], arrow=True),
        Dots(xy, color=np.where(zones == 2, PLAIN, zones), names=names),
        Dots([0, 0], color=INK, style="center", size=0.7),
        Text([[-0.6, 0], [1.5, 0]], ["T2", "T1"], size=1.2),
    ]
    return show(Panel(marks, equal=True, xticks={}, yticks={}), width=880, height=320)


def canopies(X: Any, models: Mapping[str, Any]) -> Still:
    """Draw the canopies of `X` for `models`, a mapping from titles to `Canopy` objects."""
    data, panels = Data(X), []
    for title, model in models.items():
        renderer = CanopyRenderer(model, data)
        for step in model.steps(X):
            renderer.apply_step(step)
        xlabel = _("Canopies: {count:,}; per point: {overlap:.1f}").format(
            count=len(renderer.canopies), overlap=renderer.canopy_counts.mean()
        )
        panel = remove_ticks(renderer.draw_panels()[1], data)
        panels.append(replace(panel, title=title, xlabel=xlabel))
    return show(*panels, width=min(960, 600 * len(panels)), height=340)


def close_pairs(places: Any, pairs: Any, title: str = "") -> Still:
    """Draw the points `places` under `title`, highlighting the rows that occur in `pairs`."""
    data = Data(places)
    paired_rows = np.unique(np.array(list(pairs), dtype=int))
    marks = [
        Dots(data.xy),
        Dots(data.xy[paired_rows], color=ACCENT, label=_("In a close pair")),
    ]
    return show(data.panel(*marks, title=title), width=760, height=360)
