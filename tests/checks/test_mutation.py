"""Each check rejects the mutants of its model solution, except the equivalent ones."""

import re
import tomllib
from functools import cache
from math import inf
from pathlib import Path
from time import thread_time

import numpy as np
import pytest

from tests.checks.homework import every_exercise, get_model_answer
from tutorlib.checks import PRACTICE_SEED
from tutorlib.checks.hints.candidates import CandidateRunner, build_test_cases
from tutorlib.checks.hints.edits.edit import apply_edit
from tutorlib.checks.hints.edits.profile import Profile
from tutorlib.checks.hints.program import Program
from tutorlib.checks.hints.search import list_candidates
from tutorlib.checks.hints.snapshot import take_snapshot
from tutorlib.checks.isolation import isolate_state

EQUIVALENT = Path(__file__).with_name("equivalent_mutants.toml")
KINDS = {"comparison", "operator", "parentheses", "axis", "power", "condition"}
KINDS |= {"function", "constant", "extra_operation", "off_by_one"}
# These spell out a default, or change only the type or the shape of a container.
NEUTRAL_CHANGE = re.compile(r"axis=-1|keepdims=True|np\.(?:as)?array\(")
REPLACEABLE_PARAMETERS = {
    "hw01.trap.ratio",  # an example for the largest ratio is one for every ratio
    "hw05.choose_eps.min_samples",  # one eps can suit every value
}


@pytest.fixture
def runner(exercise):
    runner = CandidateRunner(exercise, inf)
    with isolate_state(), np.errstate(all="ignore"), runner.monitor_loops():
        yield runner


def list_cases(runner):
    return build_test_cases(runner.exercise, PRACTICE_SEED)


@cache
def get_time_limit(runner, case):
    """Return a CPU time limit for `case`, well above what the model solution needs."""
    start_time = thread_time()
    assert runner.passes_case(get_model_answer(runner.exercise), case, 60)
    return 0.02 + 10 * (thread_time() - start_time)


def passes_all_cases(runner, function):
    return all(
        runner.passes_case(function, case, get_time_limit(runner, case))
        for case in list_cases(runner)
    )


def list_surviving_mutants(runner, max_rank):
    """Yield the first changed line of each mutant that passes the practice check."""
    exercise = runner.exercise
    snapshot = take_snapshot(get_model_answer(exercise), exercise.blocks)
    program = Program(snapshot, runner)
    original = program.format_source()
    for edit in (candidate.edit for candidate in list_candidates(program, Profile())):
        if edit.kind not in KINDS or edit.rank > max_rank:
            continue
        with apply_edit(edit):
            try:
                program.define_functions()
            except SyntaxError:
                continue
            pairs = zip(original, program.format_source())
            before, after = next(((a, b) for a, b in pairs if a != b), ("", ""))
        is_neutral = NEUTRAL_CHANGE.findall(before) != NEUTRAL_CHANGE.findall(after)
        if (
            after
            and not is_neutral
            and passes_all_cases(runner, program.get_function())
        ):
            yield after.strip()


@pytest.mark.exhaustive
@every_exercise
def test_only_equivalent_mutants_survive(exercise, runner):
    reviewed = tomllib.loads(EQUIVALENT.read_text(encoding="utf-8"))
    expected = reviewed.get(exercise.id[:4], {}).get(exercise.name, [])
    # Most constants of an Apply solution, or of a counterexample, are free choices.
    is_construction = all(
        map(np.isscalar, list_cases(runner)[0].call.decode_arguments())
    )
    max_rank = 1 if exercise.kind == "apply" or is_construction else 1.5
    survivors = set(list_surviving_mutants(runner, max_rank))
    unreviewed = sorted(survivors - set(expected))
    assert not unreviewed, "\n".join(unreviewed)


def list_replaceable_parameters(exercise, runner):
    """Yield each (parameter, constant) whose substitution still passes the check."""
    model = get_model_answer(exercise)
    columns = zip(*(case.call.decode_arguments() for case in list_cases(runner)))
    for index, (name, values) in enumerate(zip(exercise.parameter_names, columns)):
        scalars = {each for each in values if np.isscalar(each)}
        if isinstance(values[0], np.random.Generator):
            scalars = {"global state"}
        for value in sorted(scalars)[:: max(1, len(scalars) // 6)]:

            def call_with_constant(*args, index=index, value=value):
                if value == "global state":
                    value = np.random.default_rng(np.random.randint(2**31))  # noqa: NPY002
                return model(*args[:index], value, *args[index + 1 :])

            if passes_all_cases(runner, call_with_constant):
                yield name, value


@pytest.mark.exhaustive
@every_exercise
def test_no_parameter_can_be_replaced_by_a_constant(exercise, runner):
    names = {name for name, _value in list_replaceable_parameters(exercise, runner)}
    assert {f"{exercise.id}.{name}" for name in names} <= REPLACEABLE_PARAMETERS
