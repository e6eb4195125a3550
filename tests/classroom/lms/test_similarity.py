"""Copied code is found, and independent, given or common code is not."""

import ast
import importlib
import inspect
import re
from functools import cache
from textwrap import dedent

import pytest
from nbformat import v4

from tests.checks.answers import RIGHT
from tests.classroom.factories import (
    HW,
    REPOSITORY,
    create_answered_notebook,
    create_blank_notebook,
    read_solution,
)
from tutorlib.classroom.cells import get_grade_id, get_role
from tutorlib.classroom.similarity import find_similar_pairs, write_similarity_table

HOMEWORKS = sorted(path.name for path in (REPOSITORY / "solutions").glob("hw*"))


def get_answers(notebook):
    return {
        get_grade_id(c): c.source for c in notebook.cells if get_role(c) == "answer"
    }


@cache
def get_source_notebook(homework=HW):
    return create_blank_notebook(read_solution(homework))


@cache
def get_model_answers(homework=HW):
    return get_answers(create_answered_notebook(read_solution(homework)))


def create_independent_class(homework):
    """Return the model solution, and students with one other correct answer per exercise."""
    importlib.import_module(f"tests.checks.answers.{homework}")
    students = {"model": get_model_answers(homework)}
    for exercise_id, functions in RIGHT.items():
        if exercise_id.startswith(homework[:4]):
            for index, function in enumerate(dict.fromkeys(functions)):
                code = re.sub(r"(?m)^@.*\n", "", dedent(inspect.getsource(function)))
                name = f"{exercise_id.partition('.')[2]}-answer"
                students.setdefault(f"s{index}", {})[name] = code
    return students


def disguise_code(code):
    """Return `code` with other local names, layout, comments and docstrings."""
    tree = ast.parse(code)
    nodes = list(ast.walk(tree))
    names = {node.arg for node in nodes if isinstance(node, ast.arg)}
    names |= {
        n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)
    }
    for node in nodes:
        if isinstance(node, ast.Name) and node.id in names:
            node.id = f"my_{node.id}"
        elif isinstance(node, ast.arg):
            node.arg = f"my_{node.arg}"
        elif isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            node.value.value = "My own work."
    return ast.unparse(tree).replace("\n", "  # step\n\n")


@pytest.mark.parametrize("homework", HOMEWORKS)
def test_only_the_disguised_copy_is_reported(homework):
    students = create_independent_class(homework)
    students["copy"] = {
        name: disguise_code(code) for name, code in students["model"].items()
    }
    (pair,) = find_similar_pairs(students, get_source_notebook(homework))
    assert (pair.first_student, pair.second_student) == ("copy", "model")
    assert pair.similarity > 0.5
    assert any(is_shared for _line, is_shared in pair.cells[0].first_lines)
    assert not any(
        is_shared for line, is_shared in pair.cells[0].first_lines if not line
    )


def test_code_that_many_students_share_is_ignored():
    students = dict.fromkeys("abcd", get_model_answers())
    assert find_similar_pairs(students, get_source_notebook()) == []


def test_stubs_and_short_answers_are_ignored():
    short_answer = {"nearest-answer": get_model_answers()["nearest-answer"]}
    answers = get_answers(get_source_notebook()) | short_answer
    assert find_similar_pairs({"a": answers, "b": answers}, get_source_notebook()) == []


@pytest.mark.parametrize("is_hint", [False, True])
def test_given_code_and_hints_are_ignored(is_hint):
    cells = [
        v4.new_markdown_cell(f"Hint:\n\n```python\n{code}\n```")
        if is_hint
        else v4.new_code_cell(code)
        for code in get_model_answers().values()
    ]
    students = dict.fromkeys("ab", get_model_answers())
    assert find_similar_pairs(students, v4.new_notebook(cells=cells)) == []


def test_magics_and_invalid_code_are_tolerated_and_ids_stay_text(tmp_path):
    students = {
        "=a": get_model_answers(),
        "b": {
            name: f"%matplotlib inline\n{c}" for name, c in get_model_answers().items()
        },
        "c": {"nearest-answer": "def (", "means-answer": "(" * 5000 + "\0"},
    }
    pairs = find_similar_pairs(students, get_source_notebook())
    write_similarity_table(pairs, tmp_path / "similar.csv")
    header, row = (tmp_path / "similar.csv").read_text("utf-8").splitlines()
    assert header == "first_student,second_student,similarity,answers"
    assert row.startswith("'=a,b,0.") and "lloyd-answer" in row
