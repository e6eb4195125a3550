"""The panels of a score against k, shared by the explorer and the stills."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ...estimators.parameters import validate_choice
from ...i18n import N_, _
from ...numerics.types import Indices
from ..frames import Panel
from ..marks import ACCENT, INK, Curve, Dots, Segments

# For each column: its title, its title with a choice, and its key in `table.best`.
SCORES = {
    "sse": (N_("SSE"), N_("SSE: elbow at {k}"), "elbow"),
    "silhouette": (N_("Silhouette"), N_("Silhouette picks {k}"), "silhouette"),
    "gap": (N_("Gap"), N_("Gap picks {k}"), "gap"),
    "calinski_harabasz": (
        N_("CH index"),
        N_("CH index picks {k}"),
        "calinski_harabasz",
    ),
    "davies_bouldin": (
        N_("DB index"),
        N_("DB index picks {k}"),
        "davies_bouldin",
    ),
}


def select_score_columns(table: Any, scores: Sequence[str]) -> list[str]:
    """Validate `scores`, columns of `table`; the default is SSE, silhouette and gap."""
    known = [name for name in SCORES if name in table]
    defaults: list[str] = [
        name for name in ("sse", "silhouette", "gap") if name in known
    ]
    return [validate_choice("score", name, known) for name in scores] or defaults


def make_score_panel(
    table: Any, name: str, *extras: Any, until: int | None = None, **options: Any
) -> Panel:
    """Plot column `name` of `table`; with `until`, up to that k and without the choice."""
    plain_title, choice_title, rule = SCORES[name]
    ks, best = table.index.to_numpy(), None if until else table.best.get(rule)
    xy = np.column_stack([ks, table[name]])
    known = np.isfinite(xy[:, 1]) & (ks <= (until or ks[-1]))
    marks = [*extras, Curve(xy[known], color=INK), Dots(xy[known], color=INK, size=0.5)]
    if name == "gap":
        error = np.column_stack([0 * ks, table["gap_se"]])[known]
        marks.append(Segments(xy[known] - error, xy[known] + error, color=INK))
    marks.append(Dots(xy[known & (ks == best)], color=ACCENT, style="ring"))
    title = _(plain_title)
    if best is not None:
        title = _(choice_title).format(
            k=f"≥ {best}" if rule in table.at_range_end else best
        )
    return Panel(
        marks,
        title=title,
        xlim=(ks[0] - 0.5, ks[-1] + 0.5),
        ylim=(0 if name == "sse" else None, None),
        **make_k_axis(ks) | options,
    )


def make_k_axis(ks: Indices) -> dict[str, Any]:
    ticks = {k: str(k) for k in ks.tolist()} if ks[-1] - ks[0] < 8 else "whole"
    return {"xlabel": _("Number of clusters k"), "xticks": ticks}
