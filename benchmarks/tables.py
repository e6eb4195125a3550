"""Processor time of `load_table` relative to `pandas.read_csv`, on clean CSV files.

Run with `python -m benchmarks.tables`.
"""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time
from timeit import repeat

import numpy as np
import pandas as pd

from tutorlib import load_table

ROW_COUNTS = (1_000, 100_000)


def create_tables(row_count: int) -> dict[str, pd.DataFrame]:
    """Return the benchmark's tables by name, each with `row_count` rows."""
    rng = np.random.default_rng(0)
    floats = pd.DataFrame(rng.normal(size=(row_count, 4))).add_prefix("x")
    integers = pd.DataFrame(rng.integers(1000, size=(row_count, 8))).add_prefix("n")
    mixed = floats.round(4).assign(
        name=[f"item {index}" for index in range(row_count)],
        species=rng.choice(["Adelie", "Gentoo", "Chinstrap", None], row_count),
        count=integers["n0"],
    )
    days = pd.Timestamp("2020-01-01") + pd.to_timedelta(integers["n1"], "D")
    identifiers = [f"{index:07}" for index in range(row_count)]
    return {
        "Floats": floats,
        "Integers": integers,
        "Mixed": mixed,
        "Mixed, with zero-padded ids": mixed.assign(id=identifiers),
        "Mixed, with dates": mixed.assign(day=days),
        "Mixed, with decimal commas": mixed,
    }


def measure_time(read: Callable[[Path], pd.DataFrame], path: Path) -> float:
    """Return the minimum processor time of `read(path)` over three runs, in seconds."""
    return min(repeat(lambda: read(path), timer=process_time, number=1, repeat=3))


def format_report() -> Iterator[str]:
    """Yield the lines of a Markdown table of times and ratios."""
    yield "| Table | Rows | `load_table` | `read_csv` | Ratio |\n|---|--:|--:|--:|--:|"
    with TemporaryDirectory() as directory:
        path = Path(directory, "table.csv")
        for row_count in ROW_COUNTS:
            for name, table in create_tables(row_count).items():
                dialect = {"sep": ";", "decimal": ","} if "commas" in name else {}
                table.to_csv(path, index=False, **dialect)
                time = measure_time(load_table, path)
                pandas_time = measure_time(partial(pd.read_csv, **dialect), path)
                yield (
                    f"| {name} | {row_count:,} | {time * 1e3:,.1f} ms "
                    f"| {pandas_time * 1e3:,.1f} ms | {time / pandas_time:.1f} |"
                )


if __name__ == "__main__":
    print(*format_report(), sep="\n")
