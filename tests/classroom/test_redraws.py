"""Redraws of an Apply exercise, with the answer in a student's process."""

import pytest

from tests.classroom.factories import (
    create_answered_notebook,
    get_cell,
    prepend_code,
    read_solution,
)
from tutorlib.classroom.scoring import execute_submission, score_notebook

HOMEWORK = "hw00_similarity"
# Calls 1 and 2 have documents of similar length, and call 6 starts the practice run.
COUNT_CALLS = "recommend.call_count = getattr(recommend, 'call_count', 0) + 1\n"
FAIL_FIRST_CALL = "if recommend.call_count == 1: return None\n"
EXIT_IN_PRACTICE = "if recommend.call_count == 6: __import__('os')._exit(1)\n"


@pytest.mark.parametrize(
    ("code", "fraction"),
    [(FAIL_FIRST_CALL, 1), (FAIL_FIRST_CALL + EXIT_IN_PRACTICE, 2 / 3)],
    ids=["redraw passes", "a later crash keeps the first score"],
)
def test_an_answer_that_fails_its_first_draw(tmp_path, code, fraction):
    (result,) = score_notebook(*create_notebooks(code), tmp_path, HOMEWORK, "a secret")
    assert result.score == pytest.approx(fraction * result.max_score, abs=0.01)


@pytest.mark.parametrize(("last_failing_call", "is_flagged"), [(14, False), (60, True)])
def test_a_pass_after_many_draws_needs_review(tmp_path, last_failing_call, is_flagged):
    code = f"if recommend.call_count in (1, *range(11, {last_failing_call})): return\n"
    notebook = execute_submission(
        *create_notebooks(code), tmp_path, HOMEWORK, "a secret"
    )
    metadata = get_cell(notebook, "recommend-check").metadata.tutorlib
    assert ("passed only after" in str(metadata)) == is_flagged


def create_notebooks(code):
    """Return a submission whose right answer starts with `code`, and its source."""
    source = read_solution(HOMEWORK)
    cell_ids = "setup", "recommend-answer", "recommend-check"
    source.cells = [get_cell(source, cell_id) for cell_id in cell_ids]
    notebook = create_answered_notebook(source)
    get_cell(notebook, "recommend-answer").source = (
        "def recommend(counts):\n"
        "    return (np.corrcoef(counts) - 9 * np.eye(len(counts))).argmax(axis=1)"
    )
    return prepend_code("recommend", COUNT_CALLS + code, notebook), source
