"""Execute submissions on every core. The workers judge, but run no student's code."""

import multiprocessing
import os
import socket
import sys
from collections.abc import Generator, Iterable
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from itertools import islice
from multiprocessing import forkserver
from signal import SIG_IGN, SIGINT, signal
from threading import Thread

lazy from nbformat import NotebookNode
lazy from threadpoolctl import threadpool_limits

from ..errors import UserError
from . import import_filter
from .sandbox.launcher import get_fork_server, set_fork_server
lazy from .grading_job import GradingJob, run_job

PRELOADED_MODULES = [
    import_filter.__name__,
    f"{__package__}.grading_job",
    "scipy.spatial.distance",
    "tutorlib.viz.render",
    "matplotlib.backends.backend_agg",
]
MAX_WORKERS = 61  # the limit on Windows
JOBS_PER_WORKER = 3  # queued at a time
# Workers are never forked from the grader, which has threads.
START_METHOD = "forkserver" if sys.platform == "linux" else "spawn"


def start_servers(is_confined: bool) -> None:
    """Start the servers that fork workers and, if `is_confined`, students' processes."""
    if sys.platform == "linux":
        forkserver.set_forkserver_preload(PRELOADED_MODULES)
        forkserver.ensure_running()
        if is_confined:
            get_fork_server()


def run_jobs(
    jobs: Iterable[GradingJob], worker_count: int, is_confined: bool
) -> Generator[tuple[str, NotebookNode | Exception]]:
    """Yield each job's student with the executed notebook, or the exception that it raised.

    A timeout can be due to the load, so such a job runs once more at the end, alone.
    """
    start_servers(is_confined)
    pool = ProcessPoolExecutor(
        min(worker_count, MAX_WORKERS),
        multiprocessing.get_context(START_METHOD),
        initialize_worker,
        (get_fork_server() if is_confined else None,),
    )
    remaining, retries = iter(jobs), []
    running: dict[Future[NotebookNode], GradingJob] = {}
    try:
        while True:
            for job in islice(remaining, JOBS_PER_WORKER * worker_count - len(running)):
                running[pool.submit(run_job, job)] = job
            if not running:
                break
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                job, outcome = running.pop(future), get_outcome(future)
                if (
                    isinstance(outcome, Exception)
                    or outcome.metadata.tutorlib.timed_out
                ):
                    retries.append(job)
                else:
                    yield job.student, outcome
        for job in retries:
            yield job.student, get_outcome(pool.submit(run_job, job))
    except BaseException as error:
        pool.kill_workers()
        if isinstance(error, BrokenProcessPool):
            raise UserError(
                "A grading process was killed. Run again to resume."
            ) from None
        raise
    pool.shutdown()


def get_outcome(future: Future[NotebookNode]) -> NotebookNode | Exception:
    """Return the result of `future`, or its exception if that concerns one job only."""
    try:
        return future.result()
    except BrokenProcessPool, UserError:
        raise
    except Exception as error:
        return error


def initialize_worker(fork_server: socket.socket | None) -> None:
    set_fork_server(fork_server)
    signal(SIGINT, SIG_IGN)
    threadpool_limits(1)
    Thread(target=exit_with_parent, daemon=True).start()


def exit_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(1)
