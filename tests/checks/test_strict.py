"""No answer passes an exercise without solving it."""

import inspect
import json
import sys
from collections.abc import Iterator
from copy import deepcopy
from pkgutil import resolve_name

import numpy as np
import pandas as pd

from tests.checks.homework import (
    EXERCISES,
    evaluate,
    every_exercise,
    get_homework,
    get_model_answer,
)
from tutorlib.checks import find_points, format_text
from tutorlib.checks.loader import PACKAGE
from tutorlib.checks.serialization import encode_value

SECRET = "a secret"


def serialize_arguments(args):
    return json.dumps(encode_value(args))


def record_results(exercise):
    """What the model solution returns for each input of the students' own check."""
    table = {}

    def record_result(*args):
        key, result = serialize_arguments(args), get_model_answer(exercise)(*args)
        table[key] = list(result) if isinstance(result, Iterator) else result
        return deepcopy(table[key])

    assert evaluate(exercise, record_result, enforce_bans=False).passed
    return table


def replace_with_nan(value):
    if isinstance(value, dict):
        return {key: replace_with_nan(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return (
            type(value)(map(replace_with_nan, value))
            if type(value) is list
            else (*map(replace_with_nan, value),)
        )
    return np.full(np.shape(value), np.nan)[()]


@every_exercise
def test_answers_without_substance(exercise):
    table = record_results(exercise)
    first = next(iter(table.values()))

    def look_up_result(*args):
        return deepcopy(table.get(serialize_arguments(args), first))

    for label, function, seed in [
        ("none", lambda *args: None, 0),
        ("zero", lambda *args: 0, 0),
        ("constant", lambda *args: deepcopy(first), 0),
        ("NaN", lambda *args: replace_with_nan(look_up_result(*args)), 0),
        ("misshapen", lambda *args: [[look_up_result(*args)] * 2] * 2, 0),
        ("hard-coded", look_up_result, SECRET),
    ]:
        result = evaluate(exercise, function, seed, enforce_bans=False)
        assert result.status == "failed", label
        assert not result.judge_error, f"{label}\n{result.judge_error}"
        assert result.points <= find_points(exercise.id) / 2, (
            f"{label}\n{format_text(result)}"
        )
        assert "Reread section" in format_text(result)


@every_exercise
def test_changing_the_input_loses_points(exercise):
    mutations = []

    def mutate_arguments(*args):
        result = get_model_answer(exercise)(*deepcopy(args))
        for arg in args:
            if isinstance(arg, np.ndarray) and arg.size and arg.dtype.kind in "biuf":
                mutations.append(arg.fill(not arg.flat[0]))
            elif isinstance(arg, pd.DataFrame):
                mutations.append(arg.insert(0, f"extra {arg.shape[1]}", 0))
            elif isinstance(arg, list):
                mutations.append(arg.append(0))
        return result

    # Where all arguments are plain numbers, there is nothing to change.
    assert evaluate(exercise, mutate_arguments, enforce_bans=False).passed == (
        not mutations
    )


def list_check_functions(exercise):
    """Return the functions that students receive and that fit `exercise`'s signature."""
    prefix = f"{PACKAGE}.{get_homework(exercise)}."
    modules = [m for name, m in list(sys.modules.items()) if name.startswith(prefix)]
    assert modules
    functions = {f for m in modules for f in vars(m).values() if inspect.isfunction(f)}
    names = exercise.parameter_names
    return [
        f
        for f in functions
        if [*inspect.signature(f).parameters][: len(names)] == names
    ]


@every_exercise
def test_the_ready_made_answer_is_banned_or_absent(exercise):
    for name in *exercise.banned, *exercise.allowed:
        resolve_name(name)  # a misspelt ban would be no ban
    if exercise.kind == "build":
        assert any(name.startswith("tutorlib") for name in exercise.banned)
    if exercise.kind == "transfer":
        homework = [e for e in EXERCISES if e.id[:4] == exercise.id[:4]]
        assert not any(exercise.name in each.blocks for each in homework)
        assert exercise.reference is None
        for function in list_check_functions(exercise):
            assert not evaluate(exercise, function, enforce_bans=False).passed, function
