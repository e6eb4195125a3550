"""Run an assembled submission in the student's process, and judge it in this one."""

import traceback
from contextlib import closing
from time import monotonic

from nbformat import NotebookNode

from .. import checks
from ..checks.inputs import Seed
from ..checks.loader import load_exercise
from ..checks.points import allows_edit_hint
from ..errors import UserError
from ..i18n import _, use_language
from .cell_executor import CellExecutor
from .cell_results import CellResult, parse_partial_credit, record_result
from .cells import get_role
from .hint_search import HintBudget, add_hints
from .parsing import CheckCall, parse_code, split_test
from .review import find_review_reasons
from .sandbox import answers
from .sandbox.process import ProcessStoppedError
from .sandbox.session import Session

CHECK_TIMEOUT_FACTOR = (
    3  # of an exercise's limit, which the check itself enforces first
)


def run_notebook(
    notebook: NotebookNode,
    source: NotebookNode,
    session: Session,
    seed: Seed,
    hint_budget: HintBudget | None = None,
) -> None:
    """Run `notebook`, assembled from `source`, in `session`; record outputs and scores.

    The checks draw their inputs from `seed`. Failed checks get hints while `hint_budget`
    lasts. The notebook's metadata gains `timed_out`: whether a timeout may have cost
    points.
    """
    with closing(session), use_language(notebook.metadata.tutorlib.language):
        start_time, runner = monotonic(), NotebookRunner(session, source, seed)
        results = runner.run_cells(notebook.cells)
        timed_out = session.timed_out  # read before a search can change it
        if hint_budget:
            hint_budget.add_scoring_time(monotonic() - start_time)
        for index, result in results.items():
            cell = notebook.cells[index]
            if hint_budget:
                add_hints(cell, result, session, hint_budget)
            reasons = find_review_reasons(
                notebook, index, result, runner.executor.failures
            )
            record_result(cell, result, reasons, allows_edit_hint(source.metadata))
    failed = [result for result in results.values() if result.fraction < 1]
    timed_out |= any("timeout" in each.statuses for each in failed)
    notebook.metadata.tutorlib.timed_out = timed_out and bool(failed)


class NotebookRunner:
    """Applies the scoring rules to one submission of `source`, in `session`."""

    def __init__(self, session: Session, source: NotebookNode, seed: Seed) -> None:
        self.session, self.seed = session, seed
        self.executor = CellExecutor(session, source)

    def run_cells(self, cells: list[NotebookNode]) -> dict[int, CellResult]:
        """Run `cells` from top to bottom, and return each test cell's result by index."""
        tests = {i: cell for i, cell in enumerate(cells) if get_role(cell) == "test"}
        assert_indices = [i for i, cell in tests.items() if split_test(cell.source)[1]]
        last_assert_index = max(assert_indices, default=-1)
        results = {}
        for index, cell in enumerate(cells):
            if index in tests:
                results[index] = self.run_test(cell, index)
            elif cell.cell_type == "code":
                self.executor.run_cell(cell, index, index < last_assert_index)
        for index, result in results.items():
            self.repeat_redefined_checks(cells[index], index, result)
        return results

    def run_test(self, cell: NotebookNode, index: int) -> CellResult:
        """Run the asserts and the checks of `cell`, the test at `index`, in place."""
        calls, asserts = split_test(cell.source)
        max_points, result = cell.metadata.nbgrader.points, CellResult()
        if asserts:
            reply = self.executor.execute(answers.run_asserts, asserts)
            result.assert_error, result.assert_status = reply.error, reply.stop_reason
            if reply.error.endswith("NotImplementedError"):
                result.assert_error, result.assert_status = _("Not attempted."), "blank"
            credit = parse_partial_credit(reply.value, max_points)
            result.assert_fraction = 0.0 if reply.error else credit
        for call in calls:
            verdict = self.run_check(call, max_points / len(calls))
            result.verdicts.append(verdict)
            if not verdict.passed:
                names = sorted(parse_code(call[1]).used_names)
                self.executor.execute(
                    answers.snapshot_dependencies, f"{index} {call}", names
                )
        return result

    def repeat_redefined_checks(
        self, cell: NotebookNode, index: int, result: CellResult
    ) -> None:
        """Repeat each failed check whose function has changed; the higher score counts."""
        for position, call in enumerate(split_test(cell.source)[0]):
            first = result.verdicts[position]
            if not first.passed and self.is_redefined(f"{index} {call}"):
                second = self.run_check(call, first.max_points)
                if second.fraction > first.fraction or first.status == "blank":
                    result.verdicts[position] = second

    def is_redefined(self, snapshot_key: str) -> bool:
        try:
            return bool(
                self.session.call(answers.has_changed_dependencies, snapshot_key)
            )
        except ProcessStoppedError:
            return True

    def run_check(self, call: CheckCall, max_points: float) -> checks.Verdict:
        """Return the verdict, out of `max_points`, on the function as now defined."""
        exercise, expression = load_exercise(call[0]), call[1]
        failing_code = self.executor.failed_definitions.get(expression, "")
        timeout = CHECK_TIMEOUT_FACTOR * exercise.seconds
        has_report = False

        def run_task(task: str) -> str | None:
            nonlocal has_report
            request = answers.run_check, task, expression, failing_code
            try:
                reply = self.session.call(*request, timeout=timeout)
            except ProcessStoppedError:
                if has_report:  # a further run must not cost the first one's points
                    return None
                raise
            has_report = True
            return reply.decode("utf-8", "replace")

        try:
            return checks.evaluate_answer(exercise, self.seed, run_task, max_points)
        except ProcessStoppedError as error:
            status = "crash" if error.reason == "disk" else error.reason
            return checks.Verdict(exercise, status, max_points)
        except UserError:
            raise
        except Exception:  # in the exercise's inputs or its reference
            return checks.Verdict(
                exercise, "failed", max_points, judge_error=traceback.format_exc()
            )
