"""Test the edits that pass one failing case on all the others, singly and in pairs."""

import ast
from collections.abc import Generator, Iterator
from contextlib import ExitStack
from dataclasses import replace
from math import inf
from time import monotonic

from ..inputs import PRACTICE_SEED
from .candidates import TestCase, build_test_cases
from .edits.edit import apply_edit
from .hint import MAX_LOCATIONS, Fix
from .program import format_diff
from .search import Candidate, Search

CONFIRMATION_SEED = 1
PAIR_PRIORITY = 3.7  # single edits up to this come before the first pair
MAX_SECOND_PRIORITY = 2.5  # of the edit that completes a partial fix
PRIORITY_MARGIN = 1.3  # how much less likely than the first fix another may be

type Fixes = tuple[Fix, ...]


class FixFinder:
    """Verifies the candidates of `search`, for a function that fails the cases `failing`."""

    def __init__(self, search: Search, failing: list[TestCase]) -> None:
        self.search, self.program, self.runner = search, search.program, search.runner
        practice, confirmation = (
            build_test_cases(self.runner.exercise, seed)
            for seed in (PRACTICE_SEED, CONFIRMATION_SEED)
        )
        # The failing cases, their counterparts on the second seed, and the smallest two.
        pairs = dict(zip(practice, confirmation))
        self.first_cases = [*failing, *(pairs[c] for c in failing if c in pairs)]
        self.first_cases = list(dict.fromkeys(self.first_cases + practice[:2]))
        self.other_cases = [
            case for case in practice + confirmation if case not in self.first_cases
        ]
        self.original_source = self.program.format_source()
        self.partial_fixes: list[tuple[Candidate, TestCase]] = []  # with a failed case

    def generate_fixes(self) -> Iterator[Fixes]:
        """Yield the fixes so far whenever they change: single edits, or else one pair."""
        for max_priority, pair_count in (PAIR_PRIORITY, 1), (inf, None):
            if first := (yield from self.find_first_fix(max_priority)):
                yield from self.add_alternatives(first)
                return
            cases = self.first_cases + self.other_cases
            self.partial_fixes.sort(key=lambda each: -cases.index(each[1]))
            for candidate, case in self.partial_fixes[:pair_count]:
                del self.partial_fixes[0]
                if second := self.find_second_edit(candidate, case):
                    yield (self.describe_fix(candidate, second),)
                    return

    def find_first_fix(
        self, max_priority: float
    ) -> Generator[Fixes, None, Candidate | None]:
        """Return the likeliest edit that passes every case, and yield provisional ones."""
        for candidate in self.search.find_candidates(max_priority):
            case = self.search.find_failing_case(candidate, self.first_cases[1:])
            if case is None:
                if len(candidate.edit.list_lines()) == 1:
                    yield (self.describe_fix(candidate, is_provisional=True),)
                case = self.search.find_failing_case(candidate, self.other_cases)
                if case is None:
                    return candidate
                if self.runner.has_timed_out and monotonic() > self.runner.deadline:
                    return None
                yield ()
            self.partial_fixes.append((candidate, case))
        return None

    def add_alternatives(self, first: Candidate) -> Iterator[Fixes]:
        """Yield the fix `first`, and then with each further fix on another line."""
        fixes: Fixes = ()
        others = self.search.find_candidates(first.priority + PRIORITY_MARGIN)
        candidate: Candidate | None = first
        while candidate:
            fix = self.describe_fix(self.remove_needless_changes(candidate))
            lines = {(each.function, each.line) for each in fix.locations}
            if not lines & self.search.skipped_lines:
                yield (fixes := (*fixes, fix))
            if len(fixes) == MAX_LOCATIONS:
                return
            self.search.skipped_lines |= lines
            candidate = self.select_fix(self.search, others)

    def remove_needless_changes(self, candidate: Candidate) -> Candidate:
        """Return `candidate` without the changed expressions that it passes without."""
        for change in candidate.edit.changes:
            others = [each for each in candidate.edit.changes if each is not change]
            if others and isinstance(change[0].get_value(), ast.expr):
                smaller = replace(
                    candidate, edit=replace(candidate.edit, changes=others)
                )
                cases = self.first_cases + self.other_cases
                if not self.search.find_failing_case(smaller, cases):
                    candidate = smaller
        return candidate

    def find_second_edit(self, first: Candidate, case: TestCase) -> Candidate | None:
        """Return an edit that passes every case together with `first`, which fails `case`."""
        if monotonic() > self.runner.deadline:
            return None
        try:
            with apply_edit(first.edit):
                self.program.define_functions()
                seconds = self.search.retry_seconds / 3
                search = Search(self.runner, self.program, case, seconds)
                candidates = search.find_candidates(MAX_SECOND_PRIORITY)
                return self.select_fix(search, candidates)
        finally:
            self.program.define_functions()

    def select_fix(
        self, search: Search, candidates: Iterator[Candidate]
    ) -> Candidate | None:
        """Return the first of `candidates`, from `search`, that passes every case."""
        cases = [c for c in self.first_cases + self.other_cases if c is not search.case]
        return next(
            (c for c in candidates if not search.find_failing_case(c, cases)), None
        )

    def describe_fix(self, *candidates: Candidate, is_provisional: bool = False) -> Fix:
        with ExitStack() as stack:
            for candidate in candidates:
                stack.enter_context(apply_edit(candidate.edit))
            diff = format_diff(self.original_source, self.program.format_source())
        locations = (
            self.program.create_location(c.edit.kind, c.name, line)
            for c in candidates
            for line in c.edit.list_lines()
        )
        return Fix(tuple(locations)[:MAX_LOCATIONS], diff, is_provisional)
