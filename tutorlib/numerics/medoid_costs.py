"""The total distance that PAM minimises, evaluated for every candidate medoid at once."""

import numpy as np

from .chunking import map_blocks, row_blocks
from .types import Indices, Matrix


def sum_minima(D: Matrix, indices: Indices, limits: Matrix) -> Matrix:
    """Return the sum over i in `indices` of min(D[i], limit[i]), for each row of `limits`.

    Column j of the result is the cost of those points if each chooses between a new
    medoid j and a medoid at distance limit[i].
    """

    def sum_block(block: slice) -> Matrix:
        totals, block_indices = np.zeros((len(limits), len(D))), indices[block]
        for part in row_blocks(len(block_indices), 4 * len(D)):
            rows = block_indices[part]
            distances, ones = D.take(rows, axis=0), np.ones(len(rows))
            for total, limit in zip(totals, limits):
                total += ones @ np.minimum(distances, limit[rows, None])
        return totals

    # Each block returns whole rows, so large blocks keep the partial sums small.
    return np.add.reduce(map_blocks(sum_block, len(indices), len(D) // 4 + 1))
