"""Reference canopies, input points and pictures that several exercises use."""

from dataclasses import replace
from typing import Any

import numpy as np

from tutorlib.algorithms.canopy import canopy, collect_canopies
from tutorlib.algorithms.distances import euclidean
from tutorlib.checks.compare import as_indices
from tutorlib.checks.exercise import Trial, Wrong
from tutorlib.checks.pictures import points
from tutorlib.i18n import _
from tutorlib.numerics.spatial_index import BruteForceIndex
from tutorlib.numerics.types import Indices, Matrix, Points, Rng
from tutorlib.viz.frames import Panel
from tutorlib.viz.marks import Circles, Dots
lazy from tutorlib.viz.data import Data

type Canopies = dict[int, Indices]  # each centre's row -> the rows of its members

BANNED = ("tutorlib", "sklearn")


def compute_distances(X: Any) -> Matrix:
    """Return the Euclidean distance matrix of `X`, which may be 1-D."""
    X = np.asarray(X, dtype=float).reshape(len(X), -1)
    return euclidean(X, X)


def build_canopies(D: Matrix, t1: float, t2: float) -> Canopies:
    """Return the canopies of the distance matrix `D` for `t1` and `t2`, in row order."""
    index = BruteForceIndex(lambda rows, columns: D[rows][:, columns], len(D))
    steps = canopy(D, t1, t2, range(len(D)), index=index)
    return {step.center: step.members for step in collect_canopies(steps)}


def select_centers(X: Any, t2: float) -> list[int]:
    """The reference of `pick_centers`."""
    return list(build_canopies(compute_distances(X), t2, t2))


def sample_points(rng: Rng, n: int, d: int) -> Points:
    """Return `n` points with `d` features in tenths: no distance ends in exactly 0.05."""
    return rng.uniform(0, 9, (n, d)).round(1)


def read_canopies(value: Any, n_samples: int) -> Canopies:
    """Convert `value` to canopies of `n_samples` points, or raise `Wrong`."""
    if not isinstance(value, dict):
        raise Wrong(_("The result should be a dict from each centre to its members."))
    centers = as_indices(list(value), n_samples).tolist()
    canopies = {
        center: np.sort(as_indices(members, n_samples))
        for center, members in zip(centers, value.values())
    }
    for center, members in canopies.items():
        if len(repeated := members[1:][np.diff(members) == 0]):
            message = _(
                "Row {row} appears more than once in the canopy of row {center}."
            )
            raise Wrong(message.format(row=repeated[0], center=center), repeated)
    return canopies


def have_same_canopies(canopies: Any, other: Any) -> bool:
    """Whether `canopies` and `other` have the same centres and members, in any order."""
    return set(canopies) == set(other) and all(
        sorted(canopies[center]) == sorted(other[center]) for center in other
    )


def passes_or_times_out(trial: Trial) -> bool:
    return trial.outcome == "timeout" or (trial.ok and not trial.modified)


def draw_thresholds(
    X: Any, centers: Any, t1: float, t2: float, **options: Any
) -> Panel:
    """Draw `X` with circles of radius `t1` and `t2` around the rows `centers`.

    `options` are passed to `points`.
    """
    data, colors = Data(X), np.arange(len(centers))
    xy, panel = data.xy[list(centers)], points(X, **options)
    circles = [
        Circles(xy, t1, color=colors, dashed=True, fill=0, label="T1")
        if t1 > t2
        else None,
        Circles(xy, t2, color=colors, label="T2"),
        Dots(np.vstack([xy - [t1, 0], xy + [t1, 0]]), alpha=0),  # widens the limits
    ]
    center_dots = Dots(xy, color=colors, style="center", size=0.7, label=_("Centre"))
    return replace(
        panel, marks=[*(circles if data.flat else []), *panel.marks, center_dots]
    )
