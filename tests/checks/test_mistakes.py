"""Every known mistake loses points, and is named as itself."""

import json
from contextlib import suppress

import pytest

from tests.checks.answers import WRONG
from tests.checks.homework import (
    HOMEWORKS,
    evaluate,
    every_exercise,
    get_homework,
    get_model_answer,
    load_answers,
)
from tutorlib import checks
from tutorlib.checks import find_points, format_html, format_text
from tutorlib.checks.illustration import build_still_frame

# The common mistakes of the subject. Each homework's COVERS says which it diagnoses.
COMMON = {
    1: "arithmetic in uint8",
    2: "the dot-product shortcut far from the origin",
    3: "the wrong axis, or a transposed result",
    4: "no absolute value; a similarity used as a distance",
    5: "unscaled features; a constant column divided by zero",
    6: "NaN from an empty cluster",
    7: "means stored in an integer array",
    8: "old and new centres share one array",
    9: "the caller's data or seeds overwritten",
    10: "a mean without axis=0",
    11: "duplicate seeds",
    12: "an unsquared error, or a mean in index of a sum",
    13: "labels or SSE from earlier centres",
    14: "a signed convergence test; stopping when any one centre rests",
    15: "the same seed in each restart; keeping the last run",
    16: "K-Means++ with unsquared distances",
    17: "K-Means++ with summed distances, or the last seed only",
    18: "the farthest point in index of a draw",
    19: "the median, or the point nearest the mean, as medoid",
    20: "the alternating update taken for PAM",
    21: "a mini-batch centre replaced by the batch's mean",
    22: "bisecting: local indices used as global; splitting a single point",
    23: "silhouette: a single point scored 1 or NaN",
    24: "silhouette: the point itself counted in a; clusters pooled in b",
    25: "k by least SSE; the gap without its log or its factor",
    26: "Canopy: T1 and T2 swapped; a loop that never ends",
    27: "a square distance matrix read as points",
    28: "the zero diagonal left in, or every zero masked",
    29: "average linkage that ignores sizes",
    30: "Ward on unsquared distances, with a plus sign, or on another scale",
    31: "row numbers reused as cluster ids",
    32: "heights assumed to rise strictly",
    33: "< in index of <= at eps",
    34: "the point itself not counted",
    35: "a squared distance compared with eps",
    36: "border points left as noise",
    37: "expanding from border points; recursion on long chains",
    38: "min_samples read as a cluster size",
    39: "the largest eigenvectors; rows for columns; unsorted eig output",
    40: "eigh on a matrix that is not symmetric",
    41: "division by a zero degree",
    42: "PCA without centring",
}


def test_all_common_mistakes_are_covered():
    covered = set()
    for name in HOMEWORKS:
        known = {
            f"{e.name}.{m.id}" for e in checks.list_exercises(name) for m in e.mistakes
        }
        for number, ids in load_answers(name).COVERS.items():
            assert ids and set([ids] if isinstance(ids, str) else ids) <= known
            covered.add(number)
    assert {n: title for n, title in COMMON.items() if n not in covered} == {}


def list_wrong_answers(exercise):
    """(function, its diagnosis, whether the ban applies) for all that we have."""
    load_answers(get_homework(exercise))
    declared = [(m.function, m.id, False) for m in exercise.mistakes if m.function]
    return declared + [(function, id, True) for function, id in WRONG[exercise.id]]


def evaluate_wrong_answers(exercise, seed):
    for function, id, bans in list_wrong_answers(exercise):
        result = evaluate(exercise, function, seed, bans)
        named = result.mistake and result.mistake.id
        context = f"{function}, seed {seed}\n{format_text(result)}"
        assert (result.status, named) == ("failed", id), context
        assert not result.judge_error, result.judge_error
        assert result.points < find_points(exercise.id)
        assert not (named and result.mistake.planted and result.points)
        yield result


@pytest.fixture
def short_timeout(exercise, monkeypatch):
    """Some wrong answers never end."""
    monkeypatch.setitem(vars(exercise), "seconds", min(exercise.seconds, 1))


@every_exercise
def test_each_mistake_gets_its_own_diagnosis(exercise, short_timeout):
    ids = [mistake.id for mistake in exercise.mistakes]
    assert len(set(ids)) == len(ids)
    assert set(ids) <= {id for _, id, _ in list_wrong_answers(exercise)}, (
        "Add a @wrong."
    )
    drawable = []
    for result in evaluate_wrong_answers(exercise, checks.PRACTICE_SEED):
        assert not result.mistake or result.mistake.advice in format_text(result)
        with suppress(checks.Wrong):  # the result has no form that could be drawn
            drawable += [result] * bool(
                build_still_frame(result.trial, exercise).panels
            )
    if exercise.picture or exercise.history:
        assert "<img" in format_html(drawable[0])


@pytest.mark.exhaustive
@every_exercise
def test_diagnoses_on_many_seeds(exercise, short_timeout):
    for seed in range(1, 21):
        assert len(list(evaluate_wrong_answers(exercise, seed))) >= len(
            exercise.mistakes
        )


@every_exercise
def test_a_mutation_alone_is_not_diagnosed_as_an_incorrect_result(exercise):
    task = checks.make_task(exercise, checks.PRACTICE_SEED)
    report = json.loads(checks.run_task(task, get_model_answer(exercise)))
    report["results"][0][0]["modified"] = [0]
    verdict = checks.judge_report(exercise, checks.PRACTICE_SEED, json.dumps(report), 1)
    assert verdict.fraction == pytest.approx(0.8)
    assert not verdict.mistake or verdict.mistake.mutates_input
