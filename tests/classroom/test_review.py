"""Reasons for review when correct code is not where, or what, the test expects."""

import pytest
from nbformat import v4

from tests.classroom.factories import (
    create_answered_notebook,
    create_blank_notebook,
    create_nbgrader_cell,
    get_cell,
    insert_cell,
)
from tutorlib.classroom.scoring import execute_submission

CORRECT = "def double(x):\n    return 2 * x"
INCORRECT = "def double(x):\n    return x"
STUB = "def double(x):\n    raise NotImplementedError()"
TEST = "assert double(2) == 4"
SOLUTION = v4.new_notebook(
    cells=[
        create_nbgrader_cell("given", "VALUES = [1, 2]", is_read_only=True),
        create_nbgrader_cell(
            "double-answer",
            "def double(x):\n    ### BEGIN SOLUTION\n    return 2 * x\n    ### END SOLUTION",
        ),
        create_nbgrader_cell("double", TEST, points=1),
        create_nbgrader_cell(
            "total-answer", "### BEGIN SOLUTION\ntotal = sum(VALUES)\n### END SOLUTION"
        ),
        create_nbgrader_cell("total", "assert total == 3", points=1),
    ],
    metadata={
        "kernelspec": {"name": "python3", "language": "python", "display_name": ""}
    },
)


@pytest.mark.parametrize(
    ("edits", "additions", "expected"),
    [
        (
            {"double-answer": STUB, "double": f"{CORRECT}\n{TEST}"},
            {},
            {"double": "defines double in a read-only cell"},
        ),
        (
            {
                "given": "import math\nVALUES = [1, 2]",
                "total-answer": "total = math.fsum(VALUES)",
            },
            {},
            {"total": "defines math in a read-only cell"},
        ),
        (
            {"double-answer": CORRECT.replace("double", "twice")},
            {},
            {"double": "defines twice, not double"},
        ),
        (
            {"double-answer": INCORRECT},
            {"total": CORRECT},
            {"double": "double is redefined below its test"},
        ),
        (
            {"total-answer": "raise NotImplementedError()\ntotal = 3"},
            {},
            {"total": "follows the stub's raise"},
        ),
        (
            {"double": f"import math\n{TEST}", "total-answer": "total = math.ceil(3)"},
            {},
            {"total": "defines math in a read-only cell"},
        ),
        ({}, {"given": "VALUES = [9]"}, {"total": "reassigns the given variable"}),
        ({"double-answer": INCORRECT}, {"total": INCORRECT}, {}),
        ({"double-answer": INCORRECT}, {"total": STUB}, {}),
        ({"double-answer": INCORRECT, "double": f"import os\ny = 1\n{TEST}"}, {}, {}),
        ({"total-answer": "partial = 1\nraise NotImplementedError()"}, {}, {}),
    ],
)
def test_review_reasons(tmp_path, edits, additions, expected):
    source = create_blank_notebook(SOLUTION)
    for name in "double", "total":
        get_cell(source, f"{name}-answer").metadata.tutorlib = {"binds": [name]}
    notebook = create_answered_notebook(SOLUTION)
    for cell_id, code in edits.items():
        get_cell(notebook, cell_id).source = code
    for cell_id, code in additions.items():
        insert_cell(cell_id, code, notebook)
    executed = execute_submission(notebook, source, tmp_path)
    results = {n: get_cell(executed, n).metadata.tutorlib for n in ("double", "total")}
    assert not all(result.passed for result in results.values())
    for name, result in results.items():
        assert len(result.review_reasons) == (name in expected), result
        assert expected.get(name, "") in "".join(result.review_reasons)
