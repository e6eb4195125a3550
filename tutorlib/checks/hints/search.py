"""Try the edits of a student's functions on the test cases, likeliest first."""

import heapq
from collections.abc import Iterator
from dataclasses import dataclass, field
from math import inf
from operator import attrgetter
from time import monotonic, thread_time

from ..execution_monitor import CheckTimeoutError
from .candidates import CALL_SECONDS, CandidateRunner, TestCase
from .edits.edit import Edit, apply_edit
from .edits.profile import PROFILE_NAME, Profile
from .edits.statements import generate_statement_edits
from .edits.values import generate_expression_edits
from .probe import Probe
from .program import Program

QUICK_SECONDS = 0.002  # for a first attempt, plus a multiple of the original's time
QUICK_JUMP_COUNT = 100  # likewise
OTHER_CELL_PENALTY = 1.5  # added to the rank, since an earlier answer has its own check
# A candidate returns to the queue once for each of these, with this added to its rank.
DELAYS = {"reshaped": 0.8, "unchanged": 0.6, "slow": 1.0, "looping": 2.0}


@dataclass(order=True)
class Candidate:
    """An edit of the function `name`, in a queue that is ordered by `priority`."""

    priority: float
    index: int
    name: str = field(compare=False)
    edit: Edit = field(compare=False)
    delays: list[str] = field(compare=False, default_factory=list)


def list_candidates(program: Program, profile: Profile) -> list[Candidate]:
    """Return every edit of `program`, likeliest first."""
    cells, candidates = program.snapshot.cell_lines, list[Candidate]()
    for name, definition in program.definitions.items():
        penalty = OTHER_CELL_PENALTY * (cells[name] != cells[program.snapshot.name])
        for generate in generate_statement_edits, generate_expression_edits:
            for edit in generate(definition, profile):
                priority = edit.rank + penalty
                candidates.append(Candidate(priority, len(candidates), name, edit))
    return sorted(candidates, key=attrgetter("priority"))


class Search:
    """The edits of `program` as it is now, which fails `case` after `seconds`.

    `seconds` is None if that call timed out.
    """

    def __init__(
        self,
        runner: CandidateRunner,
        program: Program,
        case: TestCase,
        seconds: float | None,
    ) -> None:
        self.runner, self.program, self.case = runner, program, case
        self.profile = program.namespace[PROFILE_NAME] = Profile()
        self.probe = Probe(runner, self.profile, program.namespace)
        self.quick_seconds, self.retry_seconds = QUICK_SECONDS, 4 * QUICK_SECONDS
        self.quick_jump_count = 5 * QUICK_JUMP_COUNT
        if seconds is not None:  # a second call is faster, since the cache is filled
            start_time = thread_time()
            runner.run_trial(program.get_function(), case.call, CALL_SECONDS)
            self.quick_seconds += 2 * (thread_time() - start_time)
            self.retry_seconds += 3 * seconds
            self.quick_jump_count = QUICK_JUMP_COUNT + 4 * runner.jump_count
        program.define_functions(self.profile.instrument)
        runner.run_trial(
            program.get_function(), case.call, 0.01 + 5 * self.quick_seconds
        )
        program.define_functions()
        self.profile.is_complete = not runner.has_timed_out
        self.queue = list_candidates(program, self.profile)
        self.skipped_lines: set[tuple[str, int]] = set()  # (function name, line)

    def find_candidates(self, max_priority: float = inf) -> Iterator[Candidate]:
        """Remove candidates up to `max_priority`, and yield those that pass the case."""
        queue = self.queue
        while queue and queue[0].priority <= max_priority:
            if monotonic() > self.runner.deadline:
                return
            candidate = heapq.heappop(queue)
            if (candidate.name, candidate.edit.line) in self.skipped_lines:
                continue
            outcome = self.try_candidate(candidate)
            if outcome == "passed":
                yield candidate
            elif outcome in DELAYS:
                candidate.delays.append(outcome)
                candidate.priority += DELAYS[outcome]
                heapq.heappush(queue, candidate)

    def try_candidate(self, candidate: Candidate) -> str:
        """Return "passed", "failed", or the key in `DELAYS` of a reason to try it later."""
        runner = self.runner
        is_retry = "slow" in candidate.delays or "looping" in candidate.delays
        seconds = self.retry_seconds if is_retry else self.quick_seconds
        runner.allows_slow_calls = is_retry
        runner.max_jump_count = (20 if is_retry else 1) * self.quick_jump_count
        try:
            prediction = self.probe.compare_edit(candidate.edit, seconds)
            if prediction == "futile":
                return "failed"
            if prediction in DELAYS and prediction not in candidate.delays:
                return prediction
            if self.find_failing_case(candidate, [self.case], seconds) is None:
                return "passed"
            if runner.has_timed_out:
                raise CheckTimeoutError
            self.probe.record_failure()
            return "failed"
        except CheckTimeoutError:
            is_looping = runner.jump_count > runner.max_jump_count
            return "failed" if is_retry else "looping" if is_looping else "slow"
        finally:
            runner.allows_slow_calls, runner.max_jump_count = True, inf

    def find_failing_case(
        self, candidate: Candidate, cases: list[TestCase], seconds: float = CALL_SECONDS
    ) -> TestCase | None:
        """Return the first of `cases` that `candidate` fails, with `seconds` for each."""
        program, name = self.program, candidate.name
        unedited = program.namespace[name]
        self.runner.has_timed_out = False
        try:
            with apply_edit(candidate.edit):
                program.define_function(name, program.definitions[name])
        except Exception:  # such as `break` outside a loop
            return cases[0]
        try:
            function = program.get_function()
            return next(
                (c for c in cases if not self.runner.passes_case(function, c, seconds)),
                None,
            )
        finally:
            program.namespace[name] = unedited
