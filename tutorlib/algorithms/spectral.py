"""Spectral clustering: K-Means on the eigenvectors of a graph Laplacian."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from ..numerics.graph_operations import Graph
from ..numerics.laplacian_spectrum import rescale_rows, scale_to_unit_norm
from ..numerics.types import Labels, Matrix, Points, Vector
from .laplacians import Kind, laplacian, search_eigengap, spectrum


@dataclass(frozen=True)
class Linked:
    """The similarity graph has the adjacency matrix `W`."""

    W: Graph


@dataclass(frozen=True)
class Formed:
    """The Laplacian `L` was computed."""

    L: Graph


@dataclass(frozen=True)
class Solved:
    """The smallest eigenvalues were computed, and the first `k` will be used."""

    values: Vector
    vectors: Matrix  # one per column
    k: int


@dataclass(frozen=True)
class Embedded:
    """Each node has k coordinates: its entries in the eigenvectors."""

    rows: Points


@dataclass(frozen=True)
class Grouped:
    """K-Means clustered the embedding."""

    centers: Points
    labels: Labels


@dataclass(frozen=True)
class Labeled:
    """Each point has the label of its row of the embedding."""

    labels: Labels


type Step = Linked | Formed | Solved | Embedded | Grouped | Labeled
type KMeans = Callable[[Points, int], tuple[Points, Labels]]


def spectral_clustering(
    W: Graph, k: int | None, kind: Kind, kmeans: KMeans
) -> Iterator[Step]:
    """Partition the graph `W` into `k` clusters."""
    yield Linked(W)

    L = laplacian(W, kind)
    yield Formed(L)

    if k is None:  # choose k from the eigenvalues
        k, values, vectors = search_eigengap(L, W, kind)
    else:
        values, vectors = spectrum(L, W, k, kind)  # the k smallest
    yield Solved(values, vectors, k)

    U = vectors[:, :k]  # row i is the embedding of node i
    U = scale_to_unit_norm(U) if kind == "symmetric" else rescale_rows(U)
    yield Embedded(U)

    centers, labels = kmeans(U, k)
    yield Grouped(centers, labels)

    yield Labeled(labels)
