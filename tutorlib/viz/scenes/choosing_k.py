"""Choosing K: the elbow, the silhouette and the gap, beside the clustering at each k."""

from collections.abc import Sequence
from functools import lru_cache
from math import ceil
from typing import Any

import numpy as np

from ...i18n import _
from ..controls import Control, Slider
from ..data import Data
from ..frames import Frame, Run, number
from ..marks import Dots, Rule
from ..registry import scene, shape_samples
from .score_panels import make_score_panel, select_score_columns
lazy from ...estimators.choosing_k import INITIAL_MAX_K, choose_k, find_max_k
lazy from ...estimators.kmeans import KMeans

MAX_TICK_COUNT = 15  # summed over the score panels


def make_controls(data: Data) -> list[Control]:
    return [Slider("k", _("Clusters k"), 1, 10, 3)]


@scene(
    "choose_k",
    controls=make_controls,
    samples=lambda: shape_samples("blobs", "uniform"),
)
def build_sweep_run(
    data: Data,
    k: int = 1,
    table: Any = None,
    scores: Sequence[str] = (),
    reveal: bool = False,
) -> Run:
    """Show each row of `table` on `data`, from `k`, with a curve for each of `scores`.

    With `reveal` the curves grow a k at a time, and only the last frame gives the choices.
    """
    if table is None:
        table = compute_default_table(data.X.tobytes(), len(data))
    if any(len(labels) != len(data) for labels in table.labels.values()):
        raise ValueError(
            _("This table was made for other data. Pass choose_k(X) with X.")
        )
    ks, scores = table.index.to_numpy(), select_score_columns(table, scores)

    def make_run_at(position: float) -> Run:
        step = int(np.abs(ks - position).argmin())
        still_k = table.best.get("gap") or table.best["silhouette"] or ks[0]
        return Run(frames, step, still=-1 if reveal else table.index.get_loc(still_k))

    tick_step = ceil(len(ks) * len(scores) / MAX_TICK_COUNT)
    ticks = {each: str(each) for each in ks[::tick_step].tolist()}
    frames = []
    for current_k in ks.tolist():
        dots = Dots(data.xy, color=table.labels[current_k], names={})
        title = _("k = {k}").format(k=current_k)
        scatter_panel = data.panel(dots, title=title, xticks={}, yticks={}, width=1.2)
        line = Rule(x=current_k, drag=make_run_at, hint=_("Drag the line to change k."))
        until = current_k if reveal and current_k < ks[-1] else None
        curves = [
            make_score_panel(table, name, line, until=until, xlabel="k", xticks=ticks)
            for name in scores
        ]
        text = format_caption(table, current_k, scores, {} if until else table.best)
        frames.append(Frame([scatter_panel, *curves], text))
    return make_run_at(k)


@lru_cache(maxsize=16)  # moving k must not cluster everything again
def compute_default_table(values: bytes, n: int) -> Any:
    X = np.frombuffer(values).reshape(n, -1)
    k_values = range(1, min(INITIAL_MAX_K, find_max_k(X)) + 1)
    # Fewer restarts and references than the defaults keep the data menu responsive.
    return choose_k(
        X, k_values, estimator=KMeans(n_init=4), n_references=5, random_state=0
    )


def format_caption(
    table: Any, k: int, scores: Sequence[str], best: dict[str, int]
) -> str:
    """Describe the SSE at `k`, and which of `scores` select `k` according to `best`."""
    sse, previous_sse = table.loc[k, "sse"], table["sse"].shift().loc[k]
    if previous_sse > sse:
        text = _("Going to {k} clusters reduces the SSE by {cut:.0%}, to {sse}.")
        sentences = [text.format(k=k, cut=1 - sse / previous_sse, sse=number(sse))]
    else:
        sentences = [_("At k = {k} the SSE is {sse}.").format(k=k, sse=number(sse))]
    if "sse" in scores and best.get("elbow") == k:
        sentences.append(_("The elbow is here."))
    if "silhouette" in scores and np.isfinite(score := table.loc[k, "silhouette"]):
        if best.get("silhouette") == k:
            text = _("The silhouette is at its highest, {score:.2f}.")
        else:
            text = _("The silhouette is {score:.2f}.")
        sentences.append(text.format(score=score))
    if "gap" in scores and best.get("gap") == k:
        no_clusters = _("The gap statistic picks this k: it finds no clusters.")
        sentences.append(
            no_clusters if k == 1 else _("The gap statistic picks this k.")
        )
    return " ".join(sentences)
