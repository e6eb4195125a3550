"""DIANA, divisive analysis: build a tree of clusters from the top down."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from ..numerics.cluster_queue import ClusterQueue
from ..numerics.types import Mask, Matrix, Vector


@dataclass(frozen=True)
class Left:
    """The point with the largest mean distance in its cluster started a splinter group."""

    point: int
    mean_distance: float
    diameter: float


@dataclass(frozen=True)
class Followed:
    """A point joined the splinter group, to which it was closer by `gain` on average."""

    point: int
    gain: float


@dataclass(frozen=True)
class Split:
    """No gain was positive. Each part is identified by its lowest point index."""

    splinter: int
    rest: int
    diameter: float


type Step = Left | Followed | Split


def diana(D: Matrix, tol: float = 1e-12) -> Iterator[Step]:
    """Split clusters until each is one point, given the distance matrix `D`."""
    clusters = ClusterQueue(D)  # the largest diameter comes first
    while clusters:
        members, diameter, to_all = clusters.pop()  # to_*: sums of distances
        n = len(members)
        in_splinter, to_splinter = np.zeros(n, bool), np.zeros(n)
        i = int(to_all.argmax())  # the first member of the splinter group
        yield Left(int(members[i]), to_all[i] / (n - 1), diameter)

        while True:
            in_splinter[i] = True
            to_splinter += D[members[i]][members]
            to_rest = to_all - to_splinter
            i, gain = find_largest_gain(to_rest, to_splinter, in_splinter)
            if gain <= tol * diameter:  # not positive, apart from rounding
                break
            yield Followed(int(members[i]), gain)

        splinter, rest = members[in_splinter], members[~in_splinter]
        clusters.push(splinter, to_splinter[in_splinter])
        clusters.push(rest, to_rest[~in_splinter])
        yield Split(int(splinter[0]), int(rest[0]), diameter)


def find_largest_gain(
    to_rest: Vector, to_splinter: Vector, in_splinter: Mask
) -> tuple[int, float]:
    """Return the index and the gain of the best member not yet `in_splinter`.

    `to_rest` and `to_splinter` are each member's sums of distances.
    """
    n_splinter = np.count_nonzero(in_splinter)
    n_rest = len(in_splinter) - n_splinter
    if n_rest == 1:
        return 0, 0.0  # the last member stays
    gains = to_rest / (n_rest - 1) - to_splinter / n_splinter
    gains[in_splinter] = -np.inf
    best = int(gains.argmax())
    return best, float(gains[best])


def build_linkage_matrix(steps: Iterable[Step]) -> Matrix:
    """Return Z: the splits in `steps`, last first, each as a merge at its diameter."""
    splits = [step for step in steps if isinstance(step, Split)]
    n, rows = len(splits) + 1, []
    ids, sizes = list(range(n)), [1] * n  # indexed by a cluster's lowest point index
    for new_id, split in enumerate(reversed(splits), n):
        a, b = sorted((split.splinter, split.rest))
        sizes[a] += sizes[b]
        rows.append((*sorted((ids[a], ids[b])), split.diameter, sizes[a]))
        ids[a] = new_id
    return np.array(rows, dtype=float).reshape(-1, 4)
