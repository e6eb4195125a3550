"""Measure how often an answer that passes in practice passes under a secret seed.

`pytest -m exhaustive -s tests/checks/test_grading_seeds.py` prints the figures.
"""

from functools import cache, partial

import pytest

from tests.checks.answers import RIGHT
from tests.checks.borderline import FAMILIES
from tests.checks.homework import (
    EXERCISES,
    evaluate,
    get_homework,
    get_model_answer,
    load_answers,
)
from tutorlib import checks
from tutorlib.checks.judging import evaluate_draw

SEEDS = [f"secret {index}" for index in range(100)]
STATISTICAL = [exercise for exercise in EXERCISES if exercise.is_statistical]

every_statistical_exercise = pytest.mark.parametrize(
    "exercise", STATISTICAL, ids=lambda exercise: exercise.id
)


def find_borderline_answer(exercise):
    """Return the weakest answer of the family of `exercise` that passes in practice."""
    function, values = FAMILIES[exercise.id]
    answers = [partial(function, value) for value in reversed(values)]
    return next(answer for answer in answers if evaluate(exercise, answer).passed)


def count_passes(exercise, function, seeds):
    """Return how many of `seeds` pass on their first draw, and how many with redraws."""
    run_task = cache(lambda task: checks.run_task(task, function))
    return [
        sum(evaluator(exercise, seed, run_task, 1).passed for seed in seeds)
        for evaluator in (evaluate_draw, checks.evaluate_answer)
    ]


def test_every_statistical_exercise_has_a_borderline_answer():
    assert set(FAMILIES) == {exercise.id for exercise in STATISTICAL}


def test_a_borderline_answer_passes_only_with_redraws():
    exercise = checks.load_exercise("hw00.recommend")
    first, final = count_passes(exercise, find_borderline_answer(exercise), SEEDS[:20])
    assert first < final == 20


@pytest.mark.exhaustive
@every_statistical_exercise
def test_a_borderline_answer_passes_in_grading(exercise):
    answer = find_borderline_answer(exercise)
    first, final = count_passes(exercise, answer, SEEDS)
    print(f"\n{exercise.id}: {answer.func.__name__}{answer.args}: {first}, {final}")
    assert final >= 99


@pytest.mark.exhaustive
@every_statistical_exercise
def test_right_answers_pass_in_grading(exercise):
    load_answers(get_homework(exercise))
    for answer in get_model_answer(exercise), *RIGHT[exercise.id]:
        first, final = count_passes(exercise, answer, SEEDS)
        print(f"\n{exercise.id}: {answer.__name__}: {first}, {final}")
        assert final >= 99
