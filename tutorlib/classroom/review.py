"""Find the reasons to doubt a test cell's score. A reason never changes the score."""

import re
from collections.abc import Iterator

from nbformat import NotebookNode

from .cell_executor import StatementFailure
from .cell_results import CellResult
from .misplaced_code import (
    find_discarded_bindings,
    find_misplaced_bindings,
    find_renamed_functions,
)
from .parsing import parse_code

# Errors that the student may not get on their own computer.
ENVIRONMENT_ERROR = re.compile(
    r"\b(?:ModuleNotFound|Import|FileNotFound|Permission|URL)Error: .{0,120}"
)
MAX_PLAUSIBLE_DRAWS = 10  # more suggest an answer that is fitted to the practice inputs
COLAB_ERROR = "No module named 'google"  # a Colab user imports it; no answer needs it


def find_review_reasons(
    notebook: NotebookNode,
    index: int,
    result: CellResult,
    failures: list[StatementFailure],
) -> list[str]:
    """Return why `result`, of the test at `index` in `notebook`, needs review.

    `failures` are the notebook's statements that failed. Each reason is a clause.
    """
    if not notebook.cells[index].metadata.nbgrader.points:
        return []
    reasons = []
    for verdict in result.verdicts:
        if verdict.monitor_disabled:
            reasons.append("the code disabled the monitor of banned calls and time")
        if verdict.passed and verdict.draw_count > MAX_PLAUSIBLE_DRAWS:
            reasons.append(
                f"the answer passed only after {verdict.draw_count} draws of its inputs"
            )
        if verdict.judge_error:
            reasons.append(
                f"the check itself raised {verdict.judge_error.splitlines()[-1]}"
            )
        if (
            not verdict.passed
            and verdict.exercise.id in notebook.metadata.tutorlib.saved_passes
        ):
            reasons.append(
                "the saved output shows a pass, but the check failed in grading"
            )
    if result.fraction < 1:
        reasons += find_environment_errors(notebook.cells[index], result, failures)
        reasons += find_renamed_functions(notebook.cells, index, result)
        reasons += find_discarded_bindings(notebook, index)
    if result.assert_fraction < 1:
        reasons += find_misplaced_bindings(notebook.cells, index)
    return list(dict.fromkeys(reasons))


def find_environment_errors(
    test: NotebookNode, result: CellResult, failures: list[StatementFailure]
) -> Iterator[str]:
    """Yield each missing package, missing file or limit that can have failed `test`."""
    errors = list(result.errors)
    has_name_error = any("NameError: " in error for error in errors)
    # Plain asserts can depend on any earlier statement; a check reports what it lacks.
    has_failed_asserts = result.assert_fraction < 1 and result.assert_status != "blank"
    tested_names = {"*", *parse_code(test.source).used_names} - {"check"}
    for failure in failures:
        is_suspect = has_failed_asserts and COLAB_ERROR not in failure.error
        if has_name_error or is_suspect or failure.names & tested_names:
            errors.append(failure.error)
            if failure.stop_reason:
                yield f"an earlier statement was stopped ({failure.stop_reason})"
    for match in filter(None, map(ENVIRONMENT_ERROR.search, errors)):
        yield f"grading raised {match[0].rstrip('.')}"
