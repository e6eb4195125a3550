"""HDBSCAN's condensed tree, drawn so that the area of a cluster is its stability."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from scipy.cluster.hierarchy import ClusterNode, to_tree

from ...i18n import _
from ...numerics.types import Matrix
from ..frames import Panel
from ..marks import PLAIN, Regions, Text
from ..still import Still
from .general import show


@dataclass(frozen=True)
class CondensedCluster:
    """A cluster that exists from the density `birth`, where density is 1 / distance."""

    birth: float
    exits: dict[int, float]  # point -> the density at which it leaves this cluster

    @property
    def stability(self) -> float:
        """The sum over the points of the density range that each spends in the cluster."""
        return sum(density - self.birth for density in self.exits.values())


def condense_tree(
    node: ClusterNode, min_cluster_size: int, birth: float = 0
) -> Iterator[CondensedCluster]:
    """Yield the clusters below `node` in pre-order, starting at the density `birth`.

    A branch of fewer than `min_cluster_size` points leaves its cluster without a split.
    """
    exits: dict[int, float] = {}
    while True:
        density = 1 / node.dist
        exits |= dict.fromkeys(node.pre_order(), density)
        branches = [b for b in (node.left, node.right) if b.count >= min_cluster_size]
        if len(branches) != 1:
            break
        node = branches[0]
    yield CondensedCluster(birth, exits)
    for branch in sorted(branches, key=lambda branch: min(branch.pre_order())):
        yield from condense_tree(branch, min_cluster_size, density)


def draw_condensed_tree(
    Z: Matrix, min_cluster_size: int, names: Sequence[Any]
) -> Still:
    """Draw the condensed tree of `Z`, with one column per point, labelled by `names`.

    `Z` is a linkage matrix with positive heights, and `min_cluster_size` is at least 2.
    The clusters below the root are lettered from A.
    """
    clusters, marks = list(condense_tree(to_tree(Z), min_cluster_size)), []
    for index, cluster in enumerate(clusters):
        color, birth = index - 1 if index else PLAIN, cluster.birth
        bars = [
            [(x - 0.5, birth), (x + 0.5, birth), (x + 0.5, y), (x - 0.5, y)]
            for x, y in cluster.exits.items()
        ]
        center = (
            sum(cluster.exits) / len(cluster.exits),
            (birth + min(cluster.exits.values())) / 2,
        )
        name = chr(ord("A") + index - 1) if index else _("Root")
        marks += [
            Regions(bars, color=color, fill=0.3, width=0.3),
            Text(center, name, side="center"),
        ]
    max_density = max(max(cluster.exits.values()) for cluster in clusters)
    panel = Panel(
        marks,
        xlabel=_("Point"),
        ylabel="λ = 1 / eps",
        xlim=(-0.7, len(names) - 0.3),
        ylim=(0, 1.05 * max_density),
        xticks=dict(enumerate(map(str, names))),
    )
    return show(panel, width=760, height=400)
