"""Run a candidate function on an exercise's inputs, stopping at the first failure."""

import pickle
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from math import inf
from sys import monitoring
from time import monotonic, thread_time
from types import CodeType
from typing import Any

from ...paths import PACKAGE_DIRECTORY
from ..answer_key import get_answer_key
from ..call_stack import StudentCode
from ..compare import close_to_expected
from ..execution_monitor import CheckTimeoutError
from ..exercise import Exercise, Judge, Trial
from ..inputs import Call, Seed
from ..judging import apply_judge, count_values
from ..reports import build_trial
from ..runner import run_call, seed_global_generators, snapshot_arguments
from ..serialization import MAX_BYTES, decode_value, encode_value

FILENAME = "<candidate>"
CALL_SECONDS = 0.3  # of CPU time, for a candidate that has passed another case
# A candidate can pass the library values, such as NaN, on which its loops never end.
MONITORED_PATHS = (
    FILENAME,
    *(str(PACKAGE_DIRECTORY / name) for name in ("algorithms", "numerics")),
)


@dataclass(eq=False)
class TestCase:
    """One call, with everything needed to judge it."""

    call: Call
    truth: Any
    expected: Any
    judges: list[Judge]

    @cached_property
    def pickled_arguments(self) -> bytes:
        """The arguments, in the form that is fastest to copy."""
        return pickle.dumps(self.call.decode_arguments())

    @cached_property
    def argument_snapshots(self) -> list[str]:
        """The arguments, in the form in which a mutation is detected."""
        return snapshot_arguments(self.call.decode_arguments(), self.call)


@lru_cache(maxsize=4)
def build_test_cases(exercise: Exercise, seed: Seed) -> list[TestCase]:
    """Return the calls of `exercise` for `seed`, smallest first."""
    key = get_answer_key(exercise, seed)
    truths, results = iter(key.truths), iter(key.expected)
    cases = [
        TestCase(call, next(truths), next(results), judges)
        for inputs, calls in zip(exercise.input_groups, key.calls)
        for judges in [
            [
                a.judge or exercise.judge or close_to_expected
                for a in exercise.aspects
                if a.inputs is inputs
            ]
        ]
        for call in calls
    ]
    return sorted(cases, key=lambda case: count_values(case.call.decode_arguments()))


class CandidateRunner:
    """Runs code compiled as `FILENAME`, and interrupts its loops at a time limit.

    It has the interface of `ExecutionMonitor` that `run_call` needs, but reacts within
    microseconds, since many candidates loop forever.
    """

    expired = False
    student_code = StudentCode({}, [])

    def __init__(self, exercise: Exercise, deadline: float) -> None:
        self.exercise, self.deadline = exercise, deadline  # on the monotonic clock
        self.allows_slow_calls = True  # see `CallCache`
        self.has_timed_out = False  # in the latest action
        self.jump_count, self.max_jump_count = 0, inf  # about the loop iterations in it
        self._cpu_deadline = self._next_check_time = self._seconds = 0.0
        self._is_running = False

    @contextmanager
    def monitor_loops(self) -> Iterator[None]:
        tool = next(i for i in (3, 4, 5) if monitoring.get_tool(i) is None)
        monitoring.use_tool_id(tool, "tutorlib hints")
        monitoring.register_callback(tool, monitoring.events.JUMP, self._on_jump)
        monitoring.set_events(tool, monitoring.events.JUMP)
        try:
            yield
        finally:
            monitoring.free_tool_id(tool)

    def _on_jump(self, code: CodeType, *offsets: int) -> Any:
        if not code.co_filename.startswith(MONITORED_PATHS):
            return monitoring.DISABLE
        self.jump_count += 1
        if self._is_running and self.jump_count > self.max_jump_count:
            raise CheckTimeoutError
        # Reading the CPU time is a system call, so the monotonic clock is read first.
        if self._is_running and (now := monotonic()) > self._next_check_time:
            remaining = min(self._cpu_deadline - thread_time(), self.deadline - now)
            if remaining < 0:
                raise CheckTimeoutError
            self._next_check_time = now + remaining
        return None

    def run_action(self, action: Callable[[], Any], seconds: float) -> Any:
        """Return `action()`, or raise `CheckTimeoutError` after `seconds` of CPU time."""
        self._seconds = seconds
        return self.run(action)

    def run(self, action: Callable[[], Any]) -> Any:
        self._cpu_deadline = thread_time() + self._seconds
        self._is_running, self.has_timed_out = True, False
        self.jump_count, self._next_check_time = 0, 0
        try:
            return action()
        except CheckTimeoutError:
            self.has_timed_out = True
            raise
        finally:
            self._is_running = False

    def run_trial(
        self, function: Callable[..., Any], call: Call, seconds: float
    ) -> Trial:
        """Return the trial of `function` on `call`, allowing `seconds` of CPU time."""
        self._seconds = seconds
        if self.exercise.call:
            function = partial(self.exercise.call, function)
        return build_trial(run_call(function, call, self, MAX_BYTES), call)  # type: ignore[arg-type]

    def passes_case(
        self, function: Callable[..., Any], case: TestCase, seconds: float
    ) -> bool:
        """Return whether `function` passes `case` within `seconds` of CPU time."""
        args = pickle.loads(case.pickled_arguments)
        if self.exercise.call:
            function = partial(self.exercise.call, function)
        seed_global_generators(case.call.seed)
        try:
            result = self.run_action(lambda: encode_value(function(*args)), seconds)
        except BaseException:  # a candidate may also call exit()
            return False
        trial = Trial(pickle.loads(case.pickled_arguments), case.truth, case.expected)
        trial.result = decode_value(result)
        # Most candidates fail a judge, so the slower test for mutation comes last.
        return all(apply_judge(judge, trial, []) for judge in case.judges) and (
            snapshot_arguments(args, case.call) == case.argument_snapshots
        )
