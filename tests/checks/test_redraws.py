"""An Apply answer that passes the practice inputs passes under the grading seed."""

import json
from dataclasses import replace

import numpy as np
import pytest

from tests.checks.homework import get_model_answer
from tutorlib import checks
from tutorlib.checks.answer_key import get_answer_key
from tutorlib.checks.inputs import derive_seed
from tutorlib.checks.judging import MAX_DRAWS

EXERCISE = checks.load_exercise("hw00.recommend")
SECRET = "a secret"
PRACTICE_TASK = checks.make_task(EXERCISE, checks.PRACTICE_SEED)


def recommend_correctly(counts):
    return get_model_answer(EXERCISE)(counts)


def recommend_itself(counts):
    return np.arange(len(counts))


def fail_on_varied_lengths(counts):
    lengths = counts.sum(axis=1)
    is_varied = lengths.max() > 2 * lengths.min()
    return (recommend_itself if is_varied else recommend_correctly)(counts)


def fail_on_similar_lengths(counts):
    is_varied = (fail_on_varied_lengths(counts) == recommend_itself(counts)).all()
    return (recommend_correctly if is_varied else recommend_itself)(counts)


def grade_in_sequence(*functions, exercise=EXERCISE, seed=SECRET):
    """Return the verdict and the tasks. Run i calls `functions[i]`, or else the last."""
    tasks = []

    def run_task(task):
        function = functions[min(len(tasks), len(functions) - 1)]
        tasks.append(task)
        return function and checks.run_task(task, function, enforce_bans=False)

    return checks.evaluate_answer(exercise, seed, run_task, 9), tasks


@pytest.fixture(autouse=True)
def disable_second_run(monkeypatch):
    """Without blocks, each draw is exactly one run."""
    monkeypatch.setitem(vars(EXERCISE), "blocks", {})


def test_a_passing_answer_runs_once():
    verdict, tasks = grade_in_sequence(recommend_correctly)
    assert (verdict.points, len(tasks)) == (9, 1)


def test_an_answer_that_fails_in_practice_is_not_redrawn():
    verdict, tasks = grade_in_sequence(fail_on_varied_lengths)
    assert (verdict.points, tasks[1:]) == (3, [PRACTICE_TASK])


def test_only_failed_groups_are_redrawn():
    verdict, tasks = grade_in_sequence(
        recommend_itself,
        recommend_correctly,
        fail_on_varied_lengths,
        fail_on_similar_lengths,
    )
    assert verdict.points == 9 and len(verdict.aspects) == 3
    assert [len(json.loads(task)["calls"]) for task in tasks] == [2, 2, 2, 1]


def test_redraws_are_limited_distinct_and_deterministic():
    functions = fail_on_varied_lengths, recommend_correctly, recommend_itself
    verdict, tasks = grade_in_sequence(*functions)
    assert verdict.points == 3 and verdict.trial
    assert len(set(tasks)) == len(tasks) == MAX_DRAWS + 1
    assert grade_in_sequence(*functions)[1] == tasks
    assert set(grade_in_sequence(*functions, seed="other")[1]) & set(tasks) == {
        PRACTICE_TASK
    }
    for draw, task in enumerate(tasks[2:], 1):
        assert SECRET not in task
        assert str(derive_seed(SECRET, "redraw", draw)) not in task


def loop_forever(counts):
    while True:
        pass


def mutate_input(counts):
    result = recommend_correctly(counts)
    counts[0] += 1
    return result


@pytest.mark.parametrize("function", [loop_forever, mutate_input, None])
def test_a_timeout_a_mutation_or_a_crash_ends_the_draws(function, monkeypatch):
    monkeypatch.setitem(vars(EXERCISE), "seconds", 0.2)
    verdict, tasks = grade_in_sequence(function, recommend_correctly)
    assert not verdict.passed and len(tasks) == 1
    verdict, tasks = grade_in_sequence(
        fail_on_varied_lengths, recommend_correctly, function, recommend_correctly
    )
    assert (verdict.points, len(tasks)) == (3, 3)


def test_an_exact_exercise_and_the_practice_seed_are_not_redrawn():
    functions = recommend_itself, recommend_correctly
    exact = replace(EXERCISE, kind="transfer")
    assert len(grade_in_sequence(*functions, exercise=exact)[1]) == 1
    assert len(grade_in_sequence(*functions, seed=checks.PRACTICE_SEED)[1]) == 1


def test_memorised_results_earn_nothing():
    groups = get_answer_key(EXERCISE, checks.PRACTICE_SEED).calls
    inputs = [call.decode_arguments()[0] for group in groups for call in group]
    table = {counts.tobytes(): recommend_correctly(counts) for counts in inputs}
    verdict, tasks = grade_in_sequence(lambda counts: table[counts.tobytes()])
    assert (verdict.points, len(tasks)) == (0, MAX_DRAWS + 1)
