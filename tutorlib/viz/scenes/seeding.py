"""K-Means++: each point's probability of becoming the next seed."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ...algorithms.seeding import Seeded, kmeans_plusplus
from ...estimators.parameters import as_rng, validate_integer, validate_n_clusters
from ...i18n import _
from ...numerics.types import Indices, Vector
from ..controls import Control, Redraw, Slider
from ..data import Data
from ..frames import Frame, Panel, Run, number
from ..marks import ACCENT, PLAIN, Bars, Dots
from ..registry import scene
from ..watching import Group, watch

MAX_BARS = 400


def make_seeding_controls(data: Data) -> list[Control]:
    return [Slider("n_clusters", _("Seeds k"), 1, 10, 3), Redraw(_("Redraw"))]


@scene("k-means++", controls=make_seeding_controls)
def build_seeding_run(
    data: Data, n_clusters: int = 3, trials: int = 1, random_state: Any = 0
) -> Run:
    """Return two frames for each seed: the probabilities, then the sampled point."""
    k = validate_n_clusters(n_clusters, len(data))
    trials = validate_integer("trials", trials)
    steps = kmeans_plusplus(data.X, k, as_rng(random_state), trials)
    groups = watch(steps, limit=30, head=10, keep=lambda step: None)
    frames = [f for group in groups for f in generate_frames(data, group, trials > 1)]
    # The last draw shows how the covered clusters compete with the uncovered one.
    return Run(frames, key_steps=[*range(8), -2] if len(frames) > 12 else None)


def generate_frames(data: Data, group: Group, greedy: bool) -> Iterator[Frame]:
    step = group.last
    earlier_seeds = step.seeds[:-1]
    if len(earlier_seeds):
        caption = _(
            "A point's probability is proportional to its squared distance from the "
            "nearest seed. The highest is {best}%; uniform would be {equal}%."
        )
    else:
        caption = _(
            "There is no seed yet, so every point has the same probability: {equal}%."
        )
    caption = caption.format(
        best=number(100 * step.chances.max()), equal=number(100 / len(data))
    )
    marks_before = [
        draw_probabilities(data, step.chances),
        draw_seeds(data, earlier_seeds),
    ]
    yield Frame(
        [data.panel(*marks_before), make_probability_panel(step.chances)],
        caption,
        group,
    )
    drawn = [
        data.panel(*draw_seeding(data, step)),
        make_probability_panel(step.chances, step.seeds[-1]),
    ]
    yield Frame(drawn, describe_seed(step, greedy), group)


def draw_seeding(data: Data, step: Seeded) -> list[Dots]:
    """Draw the probabilities of `step`, its seeds, and a ring on the newest seed."""
    new = data.xy[step.seeds[-1]]
    return [
        draw_probabilities(data, step.chances),
        draw_seeds(data, step.seeds),
        Dots(new, color=ACCENT, style="ring", size=2.3, label=_("New seed")),
    ]


def describe_seed(step: Seeded, greedy: bool = False) -> str:
    """Return the caption that says how the newest seed of `step` was sampled."""
    if len(step.seeds) == 1:
        return _(
            "K-Means++ samples the first seed uniformly: all points are equally likely."
        )
    if greedy:
        return _(
            "Greedy K-Means++ samples several candidates, favouring distant points. The "
            "one that leaves the lowest error becomes seed {number}."
        ).format(number=len(step.seeds))
    return _(
        "Seed {number} is sampled. Its probability was {probability}%, {ratio} times "
        "the uniform probability."
    ).format(
        number=len(step.seeds),
        probability=number(100 * step.chances[step.seeds[-1]]),
        ratio=f"{step.chances[step.seeds[-1]] * len(step.chances):.2g}",
    )


def draw_probabilities(data: Data, probabilities: Vector) -> Dots:
    """Draw the points with areas proportional to `probabilities`, within limits."""
    size = np.sqrt(probabilities * len(probabilities)).clip(0.35, 4).round(2)
    return Dots(
        data.xy, color=PLAIN, size=size, alpha=0.8, label=_("Point (area: probability)")
    )


def draw_seeds(data: Data, seeds: Indices) -> Dots:
    return Dots(
        data.xy[seeds], color=np.arange(len(seeds)), style="center", label=_("Seed")
    )


def make_probability_panel(probabilities: Vector, drawn: int | None = None) -> Panel:
    """Plot `probabilities` in descending order, and mark the row `drawn`."""
    order = np.argsort(-probabilities, kind="stable")
    stride = -(-len(order) // MAX_BARS)
    ranks = np.arange(0, len(order), stride)
    marks: list[Any] = [
        Bars(
            ranks + 1, 100 * probabilities[order[ranks]], color=PLAIN, thickness=stride
        )
    ]
    if drawn is not None:
        bar_top = np.flatnonzero(order == drawn)[0] + 1, 100 * probabilities[drawn]
        marks += [
            Bars(
                [bar_top[0]],
                [bar_top[1]],
                color=ACCENT,
                thickness=max(1, len(order) / 100),
            )
        ]
        marks += [Dots(bar_top, color=ACCENT)]
    title, xlabel = _("Probability (%)"), _("Points, sorted")
    return Panel(
        marks, title=title, xlabel=xlabel, xticks="whole", ylim=(0, None), width=0.9
    )
