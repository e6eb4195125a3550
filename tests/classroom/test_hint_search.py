"""Feedback, the class report and the scorecard carry hints, which change no score."""

from math import inf

import pytest

from tests.classroom.factories import (
    FULL,
    Classroom,
    create_answered_notebook,
    create_blank_notebook,
    create_short_homework,
    get_cell,
)
from tutorlib.classroom.hint_search import HintBudget
from tutorlib.classroom.scoring import execute_submission, list_messages

SLIP = "return np.abs(cdist(X, centers) + 0).argmin(axis=1) + 1"


def create_submission(body):
    notebook = create_answered_notebook()
    get_cell(
        notebook, "nearest-answer"
    ).source = f"def nearest(X, centers):\n    {body}"
    return notebook


def run_submission(body, directory, budget):
    notebook = execute_submission(
        create_submission(body), create_blank_notebook(), directory, hint_budget=budget
    )
    return notebook, get_cell(notebook, "nearest-check")


@pytest.mark.parametrize("show_edit", [True, False])
def test_feedback_and_report_carry_the_hint(tmp_path, confinement, show_edit):
    solution = create_short_homework()
    solution.metadata.tutorlib = {"show_edit": show_edit}
    classroom = Classroom(tmp_path / "course", solution)
    download = classroom.write_download({"a.ipynb": create_submission(SLIP)})
    classroom.grade(download, "--all-hints")
    feedback = classroom.read_feedback("a")
    assert "Line 2, in " in feedback
    assert ("Last hint" in feedback) == show_edit
    assert "<code>nearest</code> (1)" in classroom.read_report()
    assert "not searched" not in classroom.read_report()
    assert classroom.read_scores("a") == (0, *FULL[1:])


def test_no_search_starts_while_the_balance_is_negative(tmp_path):
    budget = HintBudget(60, -1000)
    _notebook, cell = run_submission(SLIP, tmp_path, budget)
    assert cell.metadata.tutorlib.edit_kinds == {}
    assert cell.metadata.tutorlib.skipped_search_count == 1
    assert budget.balance > -1000


def test_a_search_writes_no_file(tmp_path):
    body = "open('log', 'a').write(__import__('sys')._getframe().f_code.co_filename)"
    run_submission(body, tmp_path, HintBudget(0.5, inf))
    assert "<cell" in (log := (tmp_path / "log").read_text("utf-8"))
    assert "<candidate>" not in log


def test_a_blocked_search_changes_no_score_or_flag(tmp_path):
    body = (
        "import sys, time; "
        "time.sleep(1000 * (sys._getframe().f_code.co_filename == '<candidate>'))"
    )
    expected, expected_cell = run_submission(body, tmp_path, None)
    actual, actual_cell = run_submission(body, tmp_path, HintBudget(0.1, inf))
    assert actual.metadata == expected.metadata
    assert actual_cell.metadata == expected_cell.metadata
    assert list_messages(actual_cell) == list_messages(expected_cell)
