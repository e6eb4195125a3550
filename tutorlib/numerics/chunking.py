"""Process a large array in blocks of rows, which limits memory and uses several cores."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache, wraps
from typing import Any

import numpy as np
from threadpoolctl import ThreadpoolController

from .types import Labels, Points, Vector

BLOCK = 2**17  # values in one block: about what fits in the CPU cache
MAX_THREADS = 4  # more threads would mostly wait for the global interpreter lock
MIN_BLOCKS_PER_THREAD = 2  # fewer do not repay the cost of starting a thread

type NearestFunction = Callable[..., tuple[Labels, Vector]]


def row_blocks(n_rows: int, width: int) -> list[slice]:
    """Return slices that cut `n_rows` rows of `width` values into blocks of `BLOCK`."""
    height = max(BLOCK // width, 16)
    return [slice(start, start + height) for start in range(0, n_rows, height)]


def map_blocks[Result](
    function: Callable[[slice], Result], n_rows: int, width: int
) -> list[Result]:
    """Return `function(block)` for each of `row_blocks(n_rows, width)`, in order.

    Many blocks are shared among threads. The blocks, and therefore the results, do
    not depend on the number of threads.
    """
    blocks = row_blocks(n_rows, width)
    thread_count = min(len(blocks) // MIN_BLOCKS_PER_THREAD, MAX_THREADS)
    if thread_count < 2 or (thread_count := min(thread_count, get_thread_limit())) < 2:
        return [function(block) for block in blocks]

    results: list[Any] = [None] * len(blocks)

    def process_share(first: int) -> None:
        results[first::thread_count] = map(function, blocks[first::thread_count])

    # BLAS threads inside these threads would compete for the same cores.
    with get_blas_controller().limit(limits=1), ThreadPoolExecutor() as pool:
        futures = [pool.submit(process_share, i) for i in range(1, thread_count)]
        process_share(0)
        for future in futures:
            future.result()
    return results


@cache
def get_blas_controller() -> ThreadpoolController:
    """Return the controller of the loaded BLAS libraries' thread pools."""
    return ThreadpoolController().select(user_api="blas")


def get_thread_limit() -> int:
    """Return BLAS's thread count, which `OMP_NUM_THREADS` and threadpoolctl can lower."""
    counts = (library.num_threads for library in get_blas_controller().lib_controllers)
    return min(counts, default=os.process_cpu_count() or 1)


def in_blocks(find_nearest: NearestFunction) -> NearestFunction:
    """Apply `find_nearest(X, centers)` to blocks of `X`, to avoid an n-by-k matrix."""

    @wraps(find_nearest)
    def find_in_blocks(X: Points, centers: Points, *args: Any, **options: Any) -> Any:
        width = len(centers) + X.shape[1] // 2
        if len(X) * width <= BLOCK:
            return find_nearest(X, centers, *args, **options)
        labels, errors = np.empty(len(X), dtype=np.intp), np.empty(len(X))

        def process_block(rows: slice) -> None:
            labels[rows], errors[rows] = find_nearest(
                X[rows], centers, *args, **options
            )

        map_blocks(process_block, len(X), width)
        return labels, errors

    return find_in_blocks
