"""`python -m benchmarks`: each algorithm beside its peer, as Markdown tables."""

from collections.abc import Iterator
from dataclasses import dataclass
from statistics import geometric_mean

import click

from . import growth, tables
from .algorithms import Workload, list_workloads
from .measurement import Measurement, measure_in_subprocess

MAX_SMALL_POINTS = 3_000


@dataclass(frozen=True)
class Row:
    workload: str
    n: int
    data: str
    ours: Measurement
    peer: Measurement
    agrees: bool

    @property
    def ratio(self) -> float:
        return self.peer.seconds / self.ours.seconds

    def __str__(self) -> str:
        sides = (self.ours, self.peer)
        times = " / ".join(f"{side.seconds * 1e3:,.1f}" for side in sides)
        memory = " / ".join(
            "-" if s.megabytes is None else f"{s.megabytes:,.0f}" for s in sides
        )
        note = "" if self.agrees else "**results differ** "
        cells = [self.workload, self.data, times, f"{self.ratio:.2f}", memory, note]
        return f"| {' | '.join(cells)} |"


def measure_workload(workload: Workload, max_points: int, full: bool) -> Iterator[Row]:
    for data in workload.list_inputs(full):
        n, d, distribution = data
        if n > max_points:
            continue
        label = f"{n:,} × {d}, {distribution}"
        ours, peer = (
            measure_in_subprocess(workload.name, "ours", data),
            measure_in_subprocess(workload.name, "peer", data),
        )
        if not ours or not peer:
            side = (
                f"tutorlib took {ours.seconds:.1f} s; the peer"
                if ours
                else "**tutorlib**"
            )
            click.echo(f"| {workload.name} | {label} | | | | {side} did not complete |")
            continue
        yield Row(
            workload.name,
            n,
            label,
            ours,
            peer,
            workload.results_agree(ours.answer, peer.answer),
        )


def format_summary(rows: list[Row]) -> Iterator[str]:
    def format_line(name: str, rows: list[Row]) -> str:
        groups = [
            [r.ratio for r in rows if (r.n <= MAX_SMALL_POINTS) == small]
            for small in (True, False)
        ]
        means = " | ".join(f"{geometric_mean(g):.1f}" if g else "-" for g in groups)
        return f"| {name} | {means} | {min(row.ratio for row in rows):.2f} |"

    yield "| Workload | Small inputs | Large inputs | Worst row |\n|---|--:|--:|--:|"
    for name in dict.fromkeys(row.workload for row in rows):
        yield format_line(name, [row for row in rows if row.workload == name])
    yield format_line("**All**", rows)


@click.command()
@click.argument("word", default="")
@click.option(
    "--max-points",
    "--most",
    "max_points",
    default=1_000_000,
    help="Leave out inputs with more points.",
)
@click.option("--full", is_flag=True, help="Run the whole grid of inputs, not half.")
def main(word: str, max_points: int, full: bool) -> None:
    """Time the workload whose name contains WORD. A ratio above 1 means tutorlib is faster."""
    rows = []
    click.echo("| Workload | Data | ms, ours / peer | Ratio | MB, ours / peer | |")
    click.echo("|---|---|--:|--:|--:|---|")
    for workload in list_workloads():
        for row in (
            measure_workload(workload, max_points, full)
            if word.lower() in workload.name.lower()
            else ()
        ):
            rows.append(row)
            click.echo(row)
    click.echo("\n" + "\n".join(format_summary(rows) if rows else ()))
    if word.lower() in "growth":
        click.echo("\n" + "\n".join(growth.format_report()))
    if word.lower() in "load_table":
        click.echo("\n" + "\n".join(tables.format_report()))
    if not all(row.agrees for row in rows):
        raise click.ClickException("Some results differ from the peer's.")


if __name__ == "__main__":
    main()
