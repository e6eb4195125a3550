"""Time one call, and its peak memory, in a process of its own."""

import multiprocessing
import os
import warnings
from dataclasses import dataclass
from statistics import median
from threading import Event, Thread
from time import perf_counter
from typing import Any

import psutil

from .algorithms import ExternalResult, FitResults, Input, list_workloads, make_points

MIN_DURATION = 0.3  # seconds
TIMEOUT = 45  # seconds, after which a call counts as not completed


@dataclass(frozen=True)
class Measurement:
    seconds: float
    megabytes: float | None
    answer: Any


def measure_in_subprocess(name: str, side: str, data: Input) -> Measurement | None:
    """Return None if the call does not complete in time."""
    methods = multiprocessing.get_all_start_methods()
    context = multiprocessing.get_context(
        "forkserver" if "forkserver" in methods else "spawn"
    )
    context.set_forkserver_preload(["benchmarks.measurement"])
    with context.Pool(1) as pool:
        worker = psutil.Process(pool.apply(os.getpid))
        try:
            return pool.apply_async(measure_side, (name, side, data)).get(TIMEOUT)
        except multiprocessing.TimeoutError:
            for child in worker.children():  # R would outlive it, and slow later rows
                child.kill()
            return None


def measure_side(name: str, side: str, data: Input) -> Measurement:
    """The first call gives the memory; the median of further calls gives the time."""
    warnings.simplefilter("ignore")
    prepare = getattr(
        next(workload for workload in list_workloads() if workload.name == name), side
    )
    prepare(make_points(200, *data[1:]))()  # loads code and starts thread pools
    call = prepare(make_points(*data))
    seconds, megabytes, answer = measure_call(call)
    if isinstance(answer, ExternalResult):
        return Measurement(answer.seconds, None, answer.answer)
    times: list[float] = []
    while seconds < 2 and sum(times) < MIN_DURATION:
        start = perf_counter()
        call()
        times.append(perf_counter() - start)
    fits = len(answer) if isinstance(answer, FitResults) else 1
    return Measurement(median(times or [seconds]) / fits, megabytes, answer)


def measure_call(call: Any) -> tuple[float, float, Any]:
    """Seconds, the most that resident memory grew (sampled every 2 ms), and the answer."""
    process, done = psutil.Process(), Event()
    sizes = [process.memory_info().rss]

    def sample_memory() -> None:
        while not done.wait(0.002):
            sizes.append(process.memory_info().rss)

    Thread(target=sample_memory, daemon=True).start()
    start = perf_counter()
    answer = call()
    seconds = perf_counter() - start
    done.set()
    return seconds, (max(*sizes, process.memory_info().rss) - sizes[0]) / 1e6, answer
