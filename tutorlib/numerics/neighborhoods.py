"""The eps-neighbourhood of every point, in memory that is independent of the density."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Protocol

import numpy as np
from scipy.sparse import csr_array

from ..progress import track_progress
from .kd_tree import EuclideanIndex
from .spatial_index import TILE_SIZE, SpatialIndex, split_indices
from .types import Indices, Mask, Points

CACHE_LIMIT = 40  # a neighbourhood of this size or more is recomputed on demand


class Neighborhoods(Protocol):
    """The result of `find_neighborhoods`."""

    counts: Indices  # the size of each neighbourhood; a lower bound from `max_count` up

    def get_union(self, points: Indices, among: Mask) -> Indices:
        """Return the distinct neighbours of `points` for which `among` is true.

        Each of `points` must have a count of at least `max_count`.
        """


def find_neighborhoods(
    X: Points | csr_array, eps: float, index: SpatialIndex | None, max_count: int
) -> Neighborhoods:
    """Find the points within `eps` of each point, the point itself included.

    `X` holds points, or is a sparse distance graph. `index` defines the metric on the
    points, and None means Euclidean. Counting may stop at `max_count` neighbours.
    """
    if isinstance(X, csr_array):
        return GraphNeighborhoods(X, eps)
    return IndexedNeighborhoods(index or EuclideanIndex(X), eps, max_count)


class GraphNeighborhoods:
    """The stored entries of each row of `distances` that are at most `eps`."""

    def __init__(self, distances: csr_array, eps: float) -> None:
        edges = distances.tocoo()
        is_kept = (edges.data <= eps) & (edges.row != edges.col)
        coordinates = edges.row[is_kept], edges.col[is_kept]
        self.adjacency = csr_array((is_kept[is_kept], coordinates), distances.shape)
        self.counts = np.diff(self.adjacency.indptr).astype(np.intp) + 1

    def get_union(self, points: Indices, among: Mask) -> Indices:
        neighbors = np.append(points, self.adjacency[points].indices)
        return np.unique(neighbors[among[neighbors]])


class IndexedNeighborhoods:
    """Small neighbourhoods are cached. Large ones are recomputed through `index`."""

    def __init__(self, index: SpatialIndex, eps: float, max_count: int) -> None:
        builder = NeighborTableBuilder(index, eps, max_count)
        for block in track_progress(index.blocks, "DBSCAN", len(index.blocks)):
            builder.add_block(block)
        self.index, self.eps = index, eps
        self.counts, self.table = builder.counts, builder.table
        self.block_ids = builder.block_ids
        self.is_uncached: Mask = builder.counts >= builder.count_limit
        self.has_uncached = bool(self.is_uncached.any())
        self.scratch = np.empty(index.n_samples, np.intp)

    def get_union(self, points: Indices, among: Mask) -> Indices:
        cached = points[~self.is_uncached[points]] if self.has_uncached else points
        entries = self.table.take(cached, axis=0).ravel()
        neighbors: Indices = entries.compress(among.take(entries)).astype(np.intp)
        if len(neighbors) > 1:
            neighbors = self.drop_duplicates(neighbors)
        if len(cached) == len(points):
            return neighbors
        remaining = among.copy()
        remaining[neighbors] = False
        uncached = points[self.is_uncached[points]]
        return np.concatenate([neighbors, *self.search_index(uncached, remaining)])

    def drop_duplicates(self, points: Indices) -> Indices:
        """Return the last occurrence of each of `points`, without sorting."""
        positions = self.scratch[points] = np.arange(len(points))
        return points[self.scratch[points] == positions]

    def search_index(self, points: Indices, remaining: Mask) -> Iterator[Indices]:
        """Yield the neighbours of `points` in `remaining`, and clear them in that mask."""
        for positions in group_positions(self.block_ids[points]):
            rows = points[positions]
            candidates = self.index.find_candidates(rows, self.eps, remaining)
            for columns in split_indices(candidates, TILE_SIZE):
                mask = self.index.mask_neighbors(rows, columns, self.eps)
                neighbors = columns[mask.any(axis=0)]
                remaining[neighbors] = False
                yield neighbors


class NeighborTableBuilder:
    """Counts neighbours up to `count_limit`, and stores those of smaller counts.

    A set of pairs is a 2-by-m array, with points in row 0 and neighbours in row 1.
    """

    def __init__(self, index: SpatialIndex, eps: float, max_count: int) -> None:
        n = index.n_samples
        self.index, self.eps, self.max_count = index, eps, max_count
        self.count_limit = max(max_count, CACHE_LIMIT)
        self.counts = np.zeros(n, np.intp)
        # Row i lists the neighbours of point i, padded with i.
        self.table = np.arange(n, dtype=np.int32)[:, None].repeat(CACHE_LIMIT - 1, 1)
        self.block_ids, self.offsets = np.empty(n, np.intp), np.empty(n, np.uint16)
        for block_id, block in enumerate(index.blocks):
            self.block_ids[block], self.offsets[block] = block_id, np.arange(len(block))
        # Distance is symmetric. The pairs of a stored point are queued in reverse for
        # later blocks, which then omit that point from their candidates.
        self.is_candidate = np.ones(n, bool)
        self.queued_pairs: dict[int, list[Indices]] = defaultdict(list)

    def add_block(self, block: Indices) -> None:
        """Count and store the neighbours of `block`. Blocks must arrive in order."""
        block_id = int(self.block_ids[block[0]])
        batches = self.queued_pairs.pop(block_id, [])
        if batches:
            offsets = self.offsets[np.hstack(batches)[0]]
            self.counts[block] = np.bincount(offsets, minlength=len(block))
        batches.extend(self.count_neighbors(block))
        cached = block[self.counts[block] < self.count_limit]
        if not batches or not len(cached):
            return
        pairs: np.ndarray = np.hstack(batches, dtype=np.int32)
        if len(cached) < len(block):
            pairs = pairs.compress(self.counts[pairs[0]] < self.count_limit, axis=1)
        self.store_pairs(cached, pairs)
        is_later = self.block_ids[pairs[1]] > block_id
        self.queue_pairs(pairs[::-1].compress(is_later, axis=1))

    def count_neighbors(self, block: Indices) -> Iterator[Indices]:
        """Update `counts` for `block`, and yield the pairs of rows below the limit."""
        rows = block
        for columns in self.iterate_tiles(block):
            mask = self.index.mask_neighbors(rows, columns, self.eps)
            if columns is block:  # a point is its own neighbour, despite rounding
                np.fill_diagonal(mask, True)
            self.counts[rows] += mask.view(np.uint8).sum(axis=1, dtype=np.uint16)
            is_active = self.counts[rows] < self.count_limit
            if not is_active.any():
                return
            if not is_active.all():
                rows, mask = rows[is_active], mask[is_active]
            if self.max_count < CACHE_LIMIT:  # otherwise `table` is never read
                flat_indices = np.flatnonzero(mask)
                i = flat_indices // len(columns)
                yield np.array([rows[i], columns[flat_indices - i * len(columns)]])

    def iterate_tiles(self, block: Indices) -> Iterator[Indices]:
        """Yield `block`, which often reaches the limit alone, then its other candidates."""
        yield block
        if len(block) < self.index.n_samples:
            self.is_candidate[block] = False
            candidates = self.index.find_candidates(block, self.eps, self.is_candidate)
            self.is_candidate[block] = True
            yield from split_indices(candidates, TILE_SIZE)

    def store_pairs(self, points: Indices, pairs: Indices) -> None:
        """Write `pairs`, which are all the pairs of `points` of one block, to `table`."""
        rows, neighbors = pairs.take(self.offsets[pairs[0]].argsort(kind="stable"), 1)
        counts = self.counts[points]
        columns = np.arange(len(rows)) - (counts.cumsum() - counts).repeat(counts)
        self.table[rows, columns] = neighbors
        self.is_candidate[points] = False

    def queue_pairs(self, pairs: Indices) -> None:
        """Queue each of `pairs` for the block of its first point."""
        block_ids = self.block_ids[pairs[0]]
        for positions in group_positions(block_ids):
            block_id = int(block_ids[positions[0]])
            self.queued_pairs[block_id].append(pairs.take(positions, axis=1))


def group_positions(keys: Indices) -> list[Indices]:
    """Return the positions in `keys` of each distinct key, by ascending key."""
    order = keys.argsort()
    starts = np.flatnonzero(np.diff(keys[order], prepend=-1)).tolist()
    return [order[start:end] for start, end in zip(starts, [*starts[1:], None])]
