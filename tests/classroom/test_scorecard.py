"""`tutorlib check`, and homework answered in Chinese."""

import os
import re
import subprocess
import sys

import pytest

from tests.classroom.factories import (
    FULL,
    HW,
    NEAREST,
    REPOSITORY,
    Classroom,
    create_answered_notebook,
    create_blank_notebook,
    create_short_homework,
    get_cell,
    prepend_code,
    read_solution,
    run_cli,
    write_files,
)
from tests.course.factories import build_handout, unzip_handout
from tutorlib.checks import PRACTICE_SEED, load_exercise
from tutorlib.checks.answer_key import get_answer_key
from tutorlib.course.translate import translate_notebook
from tutorlib.i18n import load_translations

EXERCISE = f"exercises/{HW}/{HW}.ipynb"


@pytest.fixture
def course(tmp_path):
    classroom = Classroom(tmp_path / "course")
    names = (
        "pyproject.toml",
        "environment.yml",
        "Makefile",
        "notebooks/00_similarity.ipynb",
    )
    write_files(
        classroom.root, {name: (REPOSITORY / name).read_bytes() for name in names}
    )
    return classroom


def test_check_in_a_handout_predicts_the_score(course):
    """With the handout's own library, whatever the student has done to the tests."""
    directory = unzip_handout(build_handout(course.root))
    notebook = prepend_code("spread", "return max(values) - 1")
    get_cell(notebook, "edges").source = "2"
    write_files(directory, {EXERCISE: notebook})
    process = subprocess.run(
        [
            sys.executable,
            "-c",
            "from tutorlib.cli import main; main()",
            "check",
            EXERCISE,
        ],
        cwd=directory,
        env=os.environ | {"PYTHONPATH": str(directory), "PYTHONUTF8": "1"},
        capture_output=True,
        encoding="utf-8",
    )
    assert process.returncode == 1, process.stderr
    assert "spread: 4 of 4" in process.stdout, (
        process.stderr
    )  # only a hidden test fails
    assert (
        "edges: 1 of 2" in process.stdout
        and "written: will be marked" in process.stdout
    )
    assert f"Total: {NEAREST + 5:g} of the {sum(FULL):g} points" in process.stdout


def test_check_passes_a_correct_notebook_and_refuses_a_lesson(course):
    write_files(course.root, {EXERCISE: create_answered_notebook()})
    output = run_cli(course.root, "check", EXERCISE)
    assert f"Total: {sum(FULL):g} of the {sum(FULL):g} points" in output
    output = run_cli(course.root, "check", "notebooks/00_similarity.ipynb", fails=True)
    assert "not a homework" in output


def test_a_missing_function_is_not_a_ready_made_answer(tmp_path):
    """In an exercise that bans all of tutorlib."""
    notebook = create_blank_notebook(read_solution("hw05_dbscan"))
    get_cell(notebook, "joining_eps-answer").source = "# Later."
    write_files(tmp_path, {"hw05_dbscan.ipynb": notebook})
    output = run_cli(tmp_path, "check", "hw05_dbscan.ipynb", fails=True)
    assert "joining_eps: not attempted" in output


def test_memorised_answers_pass_the_check_but_not_the_secret_seed(course, confinement):
    key = get_answer_key(load_exercise("hw01.nearest"), PRACTICE_SEED)
    inputs = (call.decode_arguments() for group in key.calls for call in group)
    table = {
        str([X.tolist(), centers.tolist()]): labels.tolist()
        for (X, centers), labels in zip(inputs, key.expected)
    }
    notebook = prepend_code(
        "nearest", f"return {table}[str([X.tolist(), centers.tolist()])]"
    )
    write_files(course.root, {EXERCISE: notebook})
    run_cli(course.root, "check", EXERCISE)
    course.grade(course.write_download({"a.ipynb": notebook}))
    assert course.read_scores("a") == (0, 4, 2)


def get_chinese_text(english, domain="library"):
    chinese = load_translations("zh_CN", domain)[english]
    assert re.search("[\u4e00-\u9fff]", chinese)
    return chinese


def test_homework_in_chinese(course, confinement):
    untouched, chinese = (
        translate_notebook(create_blank_notebook(), "zh_CN", HW) for _ in "ab"
    )
    task = get_cell(create_short_homework(), "nearest-task").source
    assert get_cell(chinese, "nearest-task").source == get_chinese_text(task, HW)
    assert get_cell(chinese, "written").source == get_chinese_text("YOUR ANSWER HERE")

    english = prepend_code(
        "nearest", "X = np.round(X)", create_answered_notebook(written="局部极小值。")
    )
    for name in "nearest-answer", "spread-answer", "written":
        get_cell(chinese, name).source = get_cell(english, name).source
    stripped = {
        "cells": [
            {"cell_type": c.cell_type, "source": c.source} for c in untouched.cells
        ]
    }
    files = {"en": english, "zh": chinese, "blank": untouched, "stripped": stripped}
    course.grade(
        course.write_download({f"{name}.ipynb": each for name, each in files.items()})
    )

    assert course.read_scores("zh") == course.read_scores("en") != FULL
    rows = course.read_rows()
    assert [rows[student]["written"] for student in files] == ["", "", "0", "0"]
    assert rows["blank"]["score"] == rows["stripped"]["score"] == "0"
    for label in "Your answer", "On the smallest failing input:":
        assert get_chinese_text(label) in course.read_feedback(
            "zh"
        ) and label not in course.read_feedback("zh")
        assert label in course.read_feedback("en")
    assert get_chinese_text("Not attempted.") in course.read_feedback("stripped")
