"""`tutorlib verify` names the cell at fault, and stops a handout."""

import pytest
from nbformat import v4

from tests.course.factories import (
    ESSAY,
    SOLUTION_LINE,
    create_course,
    make_solution,
    run_command,
    write_files,
)

SOURCE = "solutions/hw00_first/hw00_first.ipynb"


def add_cell(source, new_cell=v4.new_code_cell):
    solution = make_solution()
    solution.cells.insert(2, new_cell(source, id="extra"))
    return solution


def test_sound_assignments_are_verified_and_handed_out(tmp_path):
    course = create_course(tmp_path / "course")
    output = run_command(course, "handout", "--through", 0)
    assert (
        "hw00_first/hw00_first.ipynb: verified" in output
        and "hw01_next.ipynb: v" not in output
    )
    assert (course / "handout.zip").exists()


@pytest.mark.parametrize(
    ("solution", "message"),
    [
        (
            make_solution(test="assert spread([1, 9]) == 7"),
            "'spread': the model solution earns 0 of 4",
        ),
        (make_solution(test="assert spread"), "'spread': the blank copy earns 4 of 4"),
        (
            add_cell(f"def draft(values):\n    {SOLUTION_LINE}"),
            "'extra': it shows students the solution of 'spread-answer'",
        ),
        (
            add_cell(ESSAY, v4.new_markdown_cell),
            "'extra': it shows students the solution of 'essay'",
        ),
        (add_cell("### begin solution\nx = 1"), "'extra': a marked solution"),
        (add_cell("### BEGIN SOLUTION\nx = 1\n### END SOLUTION"), "cell 'extra'"),
    ],
    ids=["wrong", "free points", "copied code", "copied text", "misspelt", "cell type"],
)
def test_a_faulty_assignment_stops_the_handout(tmp_path, solution, message):
    course = write_files(create_course(tmp_path / "course"), {SOURCE: solution})
    assert message in run_command(course, "handout", "hw00", exit_code=1)
    assert not (course / "handout.zip").exists()


def test_verify_covers_an_exam_with_hidden_checks(tmp_path):
    check = """from tutorlib.checks import Aspect, Exercise
EXERCISE = Exercise("exam.spread", "values", kind="transfer", section="0.1",
    aspects=[Aspect("Lists", lambda rng: [([1, 5],)])], reference=lambda values: 5)"""
    test = '### BEGIN HIDDEN TESTS\ncheck("exam.spread", spread)\n### END HIDDEN TESTS'
    files = {
        "checks/exam/spread.py": check,
        "solutions/exam/exam.ipynb": make_solution(test=test),
    }
    course = write_files(create_course(tmp_path / "course"), files)
    output = run_command(course, "verify", exit_code=1)
    assert "exam/exam.ipynb: cell 'spread': the model solution earns 0 of 4" in output
