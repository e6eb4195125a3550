"""Algorithms that have no peer: how their time grows when the input grows tenfold."""

from collections.abc import Callable, Iterator
from functools import partial
from timeit import repeat
from typing import Any

import tutorlib

from .algorithms import K, make_points


def list_benchmarks() -> dict[str, tuple[int, Callable[[Any], Callable[[], Any]]]]:
    return {
        "Canopy": (
            20_000,
            lambda X: partial(tutorlib.Canopy(4, 3, random_state=0).fit, X),
        ),
        "K-Medians": (
            20_000,
            lambda X: partial(tutorlib.KMedians(K, random_state=0).fit, X),
        ),
        "fcluster": (
            1_000,
            lambda X: partial(tutorlib.fcluster, tutorlib.linkage(X), K, "maxclust"),
        ),
    }


def format_report() -> Iterator[str]:
    yield "| Algorithm | Points | Time | Ten times the points | Growth |\n|---|--:|--:|--:|--:|"
    for name, (n, prepare) in list_benchmarks().items():
        small, large = (
            min(repeat(prepare(make_points(size, 4, "blobs")), number=1, repeat=3))
            for size in (n, 10 * n)
        )
        yield (
            f"| {name} | {n:,} | {small * 1e3:,.1f} ms | {large * 1e3:,.1f} ms "
            f"| {large / small:.1f} |"
        )
