"""Locate the fault in a student's function: by a fix, or by what its calls do."""

from collections.abc import Iterator
from contextlib import redirect_stdout
from time import thread_time

import numpy as np

from ..exercise import Exercise
from ..inputs import PRACTICE_SEED
from ..isolation import OutputBuffer, isolate_state
from .candidates import CALL_SECONDS, CandidateRunner, TestCase, build_test_cases
from .fixes import FixFinder
from .hint import Hint
from .program import Program
from .search import Search
from .sensitivity import find_ignored_parameters
from .snapshot import Snapshot
from .tracing import find_anomalies

CLASSIFICATION_SECONDS = 0.05  # after which one failing case is enough


def search_hints(
    exercise: Exercise, snapshot: Snapshot, deadline: float
) -> Iterator[Hint]:
    """Yield improving hints for `snapshot` until about the monotonic time `deadline`.

    Candidates run in this process, so the caller must be able to kill it. Only public
    seeds are used.
    """
    runner = CandidateRunner(exercise, deadline)
    with (
        isolate_state(),
        np.errstate(all="ignore"),
        redirect_stdout(OutputBuffer()),
        runner.monitor_loops(),
    ):
        program = Program(snapshot, runner)
        cases = build_test_cases(exercise, PRACTICE_SEED)
        passing, seconds_by_case = classify_cases(runner, program, cases)
        if not (failing := list(seconds_by_case)):
            return
        anomalies = find_anomalies(runner, program, failing[0], passing[-3:])
        yield Hint((), (), anomalies)
        ignored = find_ignored_parameters(runner, program.get_function(), failing)
        yield Hint((), ignored, anomalies)
        search = Search(runner, program, failing[0], seconds_by_case[failing[0]])
        for fixes in FixFinder(search, failing).generate_fixes():
            yield Hint(fixes, () if fixes else ignored, anomalies)


def classify_cases(
    runner: CandidateRunner, program: Program, cases: list[TestCase]
) -> tuple[list[TestCase], dict[TestCase, float | None]]:
    """Return the first `cases` that pass, and that fail with their time (None: timeout)."""
    passing, failing, end_time = [], {}, thread_time() + CLASSIFICATION_SECONDS
    for case in cases:
        start_time = thread_time()
        if runner.passes_case(program.get_function(), case, CALL_SECONDS / 2):
            passing.append(case)
        else:
            failing[case] = None if runner.has_timed_out else thread_time() - start_time
        if len(failing) == 3 or (failing and thread_time() > end_time):
            break
    return passing, failing
