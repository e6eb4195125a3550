"""Generated assignments of plain asserts score the same here and in unmodified nbgrader."""

import random
from textwrap import indent

import pytest
from nbformat import v4

from tests.classroom.factories import (
    Classroom,
    create_blank_notebook,
    create_nbgrader_cell,
    get_cell,
    write_files,
)

HOMEWORK = "exam_one"
QUESTION_COUNT, STUDENT_COUNT = 24, 5
PLAIN_CONFIG = 'c = get_config()\nc.CourseDirectory.source_directory = "solutions"\n'
KERNELSPEC = {"name": "python3", "display_name": "Python 3", "language": "python"}


def hide_tests(code):
    return f"### BEGIN HIDDEN TESTS\n{code}\n### END HIDDEN TESTS"


def generate_question(kind, rng):
    """Return the given code, its first release, the test, and answers, correct first.

    All questions reuse the same variables.
    """
    n = rng.randint(2, 9)
    key = n % 2 == 0
    questions = [
        # The same variable holds every answer.
        ("", "", f"assert answer is {key}", [f"answer = {key}", f"answer = {not key}"]),
        # The answer mutates the given data.
        (
            f"table = {{'a': {n}}}",
            None,
            f"assert table['c'] == {2 * n}",
            ["table['c'] = 2 * table['a']", "table['c'] = 0", "table = None"],
        ),
        # The given cell is corrected after the release.
        (
            f"limit = {n}",
            f"limit = {n + 1}",
            f"assert area == {n * n}",
            ["area = limit**2", "area = 2 + limit", f"1 / 0\narea = {n * n}"],
        ),
        # A hidden test, on a function name that several questions use.
        (
            "",
            "",
            f"assert f({n}) == {n}\n" + hide_tests(f"assert f(-{n}) == {n}"),
            ["def f(x):\n    return abs(x)", "def f(x):\n    return x"],
        ),
        # The result of the test is partial credit.
        (
            "",
            "",
            f"score = 1.5 * (low == 0)\n{hide_tests(f'score += 2.5 * (high == {n})')}\nscore",
            [f"low, high = 0, {n}", "low, high = 0, -1", f"low, high = 1, {n}"],
        ),
        # The test has a side effect, which its first release must not repeat.
        (
            "stack = []",
            None,
            f"assert stack.pop() == {n}\n{hide_tests('assert not stack')}\nlen(stack);",
            [f"stack.append({n})", f"stack += [1, {n}]", f"stack.append({n})\n1 / 0"],
        ),
    ]
    return questions[kind % len(questions)]


def generate_assignment(rng):
    """Return the corrected solution, and submissions of its first release."""
    solution = v4.new_notebook(metadata={"kernelspec": KERNELSPEC})
    questions = [generate_question(kind, rng) for kind in range(QUESTION_COUNT)]
    rng.shuffle(questions)
    for i, (given, _, test, answers) in enumerate(questions):
        answer = f"### BEGIN SOLUTION\n{answers[0]}\n### END SOLUTION"
        if answers[0].startswith("def"):
            answer = "def f(x):\n" + indent(
                answer.replace("def f(x):\n    ", ""), "    "
            )
        solution.cells += [
            create_nbgrader_cell(f"given-{i}", given, is_read_only=True),
            create_nbgrader_cell(f"answer-{i}", answer),
            create_nbgrader_cell(f"test-{i}", test, points=4),
        ]
    submissions = {}
    for student in range(STUDENT_COUNT):
        notebook = submissions[f"s{student}"] = create_blank_notebook(solution)
        for i, (given, first_release, _, answers) in enumerate(questions):
            get_cell(notebook, f"given-{i}").source = first_release or given
            cell = get_cell(notebook, f"answer-{i}")
            cell.source = rng.choice([*answers, cell.source]) if student else answers[0]
            if student and rng.random() < 0.2:
                scratch = rng.choice(
                    ["answer = not answer", "print(undefined)", "area = 4"]
                )
                index = notebook.cells.index(cell) + rng.randrange(3)
                notebook.cells.insert(index, v4.new_code_cell(scratch))
    return solution, submissions


def read_auto_scores(classroom):
    with classroom.open_gradebook() as gradebook:
        entries = gradebook.notebook_submissions(HOMEWORK, HOMEWORK)
        return {(e.student.id, g.name): g.auto_score for e in entries for g in e.grades}


@pytest.mark.parametrize(
    "seed",
    [0, *(pytest.param(seed, marks=pytest.mark.exhaustive) for seed in range(1, 6))],
)
def test_scores_equal_those_of_plain_nbgrader(tmp_path, confinement, seed):
    solution, submissions = generate_assignment(random.Random(seed))
    ours, plain = (
        Classroom(tmp_path / name, solution, homework=HOMEWORK) for name in "ab"
    )
    write_files(plain.root, {"nbgrader_config.py": PLAIN_CONFIG})
    for classroom in ours, plain:
        paths = {
            classroom.get_student_path("submitted", s): n
            for s, n in submissions.items()
        }
        write_files(classroom.root, paths)
    plain.run_nbgrader("generate_assignment", HOMEWORK)
    plain.run_nbgrader("autograde", HOMEWORK)
    ours.grade()

    expected = read_auto_scores(plain)
    assert read_auto_scores(ours) == expected
    assert {score for (student, _), score in expected.items() if student == "s0"} == {4}
    assert (
        len(expected) == STUDENT_COUNT * QUESTION_COUNT
        and len({*expected.values()}) > 2
    )
