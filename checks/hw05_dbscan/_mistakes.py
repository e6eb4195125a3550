"""Mistakes that several exercises share. Each adds its own `function` or `predicts`."""

from typing import Any

import numpy as np

from tutorlib.algorithms.dbscan import Finished
from tutorlib.checks.exercise import Mistake
from tutorlib.i18n import N_
from tutorlib.numerics.types import NOISE, Mask, Points

from ._shared import compute_labels, find_mislabeled, find_neighbors

type Run = tuple[Points, float, Finished]  # X, eps, and a result of DBSCAN on them


def is_same_run(labels: Any, run: Run) -> bool:
    """Whether `labels` equal `run`, up to numbering and the choice at shared borders."""
    return not find_mislabeled(labels, *run).any()


def find_early_borders(X: Points, eps: float, result: Finished) -> Mask:
    """Mark the border points that precede the first core row of each adjacent cluster."""
    is_early = np.zeros(len(X), bool)
    for row in np.flatnonzero(~result.core & (result.labels != NOISE)).tolist():
        neighbors = find_neighbors(X, row, eps)
        clusters = result.labels[neighbors[result.core[neighbors]]]
        is_early[row] = not np.isin(
            result.labels[:row][result.core[:row]], clusters
        ).any()
    return is_early


def leave_borders_as_noise(run: Run, only_early: bool) -> Run:
    """Make all border points noise; if `only_early`, those visited before their cluster."""
    X, eps, result = run
    is_noise = find_early_borders(*run) if only_early else ~result.core
    return X, eps, Finished(np.where(is_noise, NOISE, result.labels), result.core)


def expand_border_points(run: Run) -> Run:
    """Extend each cluster of `run` to every point that is connected to it."""
    X, eps, result = run
    components = compute_labels(X, eps, 1)
    has_core = np.isin(components, components[result.core])
    return X, eps, Finished(np.where(has_core, components, NOISE), has_core)


STRICT = Mistake(
    "strict",
    N_("a point at exactly eps is left out"),
    N_("The neighbourhood includes its boundary. Compare with `<=`, not `<`."),
    section="5.1",
)
SELF_NOT_COUNTED = Mistake(
    "self_not_counted",
    N_("a core point needs one neighbour too many"),
    N_(
        "A point is in its own neighbourhood, and exactly `min_samples` points there "
        "make it core."
    ),
    section="5.1",
)
SQUARED = Mistake(
    "squared",
    N_("a radius of √eps, as when a squared distance is compared with eps"),
    N_("Take the square root first, or compare with `eps ** 2`."),
    section="5.1",
)
BORDER_SPREADS = Mistake(
    "border_spreads",
    N_("clusters that continue past border points"),
    N_("A border point joins a cluster, but only core points add their neighbours."),
    section="5.2",
)
BORDER_LEFT_AS_NOISE = Mistake(
    "border_left_as_noise",
    N_("border points left as noise"),
    N_(
        "A point that is not core is noise only for now. A cluster that reaches "
        "it must still label it, even if it was visited before."
    ),
    section="5.3",
)
