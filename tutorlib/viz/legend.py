"""The legend of a frame, for both renderers."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..i18n import _
from .marks import ACCENT, INK, NOISE, Bars, Dots, Mark
from .names import translate_name
from .panels import Panel

MAX_CLUSTER_ENTRIES = 10


class LegendEntry(NamedTuple):
    """One symbol and its label."""

    label: str
    kind: str  # "point", "center", "ring", "line", "area", or "none" for no symbol
    color: int
    outlined: bool = False  # a hollow marker or a dashed line


def build_legend(panels: Sequence[Panel]) -> list[LegendEntry]:
    """Return an entry for each cluster in `panels`, then for each labelled mark."""
    marks = [mark for panel in panels for mark in panel.marks]
    entries = sorted(
        {entry for mark in marks for entry in list_cluster_entries(mark)},
        key=lambda entry: (entry.color < 0, abs(entry.color), entry.label),
    )
    if len({re.sub(r"\d+", "", entry.label) for entry in entries}) == 1:
        entries.sort(key=lambda entry: (len(entry.label), entry.label))  # by number
    if sum(entry.color >= 0 for entry in entries) > MAX_CLUSTER_ENTRIES:
        summary = LegendEntry(_("Each colour and shape is one cluster"), "none", INK)
        entries = [summary, *(entry for entry in entries if entry.color < 0)]
    entries += [create_mark_entry(mark) for mark in marks if mark.label]
    unique = {translate_name(entry.label): entry for entry in entries}
    return [entry._replace(label=label) for label, entry in unique.items()]


def list_cluster_entries(mark: Mark) -> list[LegendEntry]:
    """Return an entry per colour of `mark`, if it is unlabelled points of many colours."""
    is_points = isinstance(mark, Dots) and mark.style == "point"
    if not is_points or mark.color.ndim == 0 or mark.label:
        return []
    # ACCENT is the lowest colour code, and bincount needs non-negative values.
    colors = np.flatnonzero(np.bincount(mark.color - ACCENT)) + ACCENT
    if (given := getattr(mark, "names", None)) is not None:
        names = {
            color: str(given[color]) for color in colors.tolist() if color in given
        }
    else:
        clusters = colors[colors >= 0][: MAX_CLUSTER_ENTRIES + 1].tolist()
        names = {
            color: _("Cluster {number}").format(number=color) for color in clusters
        }
        names |= {NOISE: _("Noise")} if NOISE in colors else {}
    return [LegendEntry(name, "point", color) for color, name in names.items()]


def create_mark_entry(mark: Mark) -> LegendEntry:
    """Return the entry for `mark.label`."""
    color = INK if mark.color.ndim else int(mark.color)
    if isinstance(mark, Dots):
        is_hollow = mark.hollow.ndim == 0 and bool(mark.hollow)
        return LegendEntry(mark.label, mark.style, color, is_hollow)
    kind = "area" if isinstance(mark, Bars) or getattr(mark, "fill", 0) > 0 else "line"
    return LegendEntry(mark.label, kind, color, bool(getattr(mark, "dashed", False)))
