"""Every right answer to every exercise gets full marks."""

import json
import subprocess
import sys
from functools import partial

import pytest

from tests.checks.answers import RIGHT
from tests.checks.homework import (
    evaluate,
    every_exercise,
    every_homework,
    get_homework,
    get_model_answer,
    load_answers,
    load_solution,
)
from tutorlib import checks
from tutorlib.checks import find_points, format_text
from tutorlib.checks.judging import evaluate_answer

JUDGE_ALONE = """
import json, sys
from tutorlib import check, checks

for name, report in json.load(sys.stdin).items():
    exercise = checks.load_exercise(name)
    verdict = checks.judge_report(exercise, checks.PRACTICE_SEED, report, 1)
    assert verdict.passed and checks.format_html(verdict)
    checks.run_task(checks.make_task(exercise, checks.PRACTICE_SEED), lambda *args: None)
print([name for name in ("sklearn", "matplotlib") if name in sys.modules])
"""


def assert_full_marks(exercise, function, seed):
    result = evaluate(exercise, function, seed)
    assert result.points == find_points(exercise.id), (
        f"{function}, seed {seed}\n{format_text(result)}"
    )


@every_exercise
def test_model_solution(exercise):
    assert_full_marks(exercise, get_model_answer(exercise), "a secret")


@every_exercise
def test_wrong_earlier_answers_cost_nothing(exercise, monkeypatch):
    name = get_homework(exercise)
    for other in checks.list_exercises(name):
        if other is not exercise:
            monkeypatch.setitem(
                load_solution(name), other.name, lambda *args, **options: None
            )
    assert_full_marks(exercise, get_model_answer(exercise), 1)


@every_exercise
def test_two_other_styles(exercise):
    load_answers(get_homework(exercise))
    assert len(RIGHT[exercise.id]) >= 2
    for seed, function in enumerate(RIGHT[exercise.id]):
        assert_full_marks(exercise, function, seed % 2)


@pytest.mark.exhaustive
@every_exercise
def test_right_answers_on_many_seeds(exercise):
    load_answers(get_homework(exercise))
    for seed in range(200):
        for function in get_model_answer(exercise), *RIGHT[exercise.id] * (seed < 20):
            # As in grading, a statistical exercise draws its failed inputs again.
            run = partial(checks.run_task, function=function)
            verdict = evaluate_answer(exercise, seed, run, 1)
            assert verdict.passed, f"{function}, seed {seed}\n{format_text(verdict)}"


@every_homework
def test_a_passing_check_loads_neither_scikit_learn_nor_matplotlib(name):
    # An answer may import anything, so only judging runs in the subprocess.
    reports = {
        each.id: checks.run_task(
            checks.make_task(each, checks.PRACTICE_SEED), get_model_answer(each)
        )
        for each in checks.list_exercises(name)
    }
    command = [sys.executable, "-c", JUDGE_ALONE]
    done = subprocess.run(
        command, input=json.dumps(reports), capture_output=True, text=True
    )
    assert done.stdout.strip() == "[]", done.stderr
