"""Only plain data passes between running and judging."""

import itertools
import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from tests.checks.homework import define_answer
from tutorlib import checks
from tutorlib.checks.serialization import (
    Opaque,
    TooLargeError,
    decode_value,
    encode_value,
)

NEAREST, LOCATE = map(checks.load_exercise, ["hw01.nearest", "hw01.locate"])
LEAVES = (
    st.none() | st.booleans() | st.integers(-(2**63), 2**63) | st.floats() | st.text()
)
NUMBERS = arrays.arrays(
    st.sampled_from(["u1", "i8", "f4", "f8", "?"]),
    arrays.array_shapes(min_side=0, max_side=3),
)
VALUES = st.recursive(
    LEAVES | NUMBERS,
    lambda inner: (
        st.lists(inner) | st.tuples(inner) | st.dictionaries(st.integers(0, 9), inner)
    ),
    max_leaves=6,
)


def round_trip(value):
    return decode_value(json.loads(json.dumps(encode_value(value))))


@settings(max_examples=60, derandomize=True, deadline=None)
@given(VALUES)
def test_values_cross_unchanged(value):
    assert repr(round_trip(value)) == repr(value)


def test_tables_and_sets_cross_and_objects_do_not():
    table = pd.DataFrame({"name": ["a", None], "size": [1.5, np.nan]}, index=[7, 3])
    pd.testing.assert_frame_equal(round_trip(table), table)
    assert round_trip({frozenset({1}), 2}) == {frozenset({1}), 2}
    assert round_trip(print) == Opaque("builtin_function_or_method")


def test_endless_and_huge_results_are_refused():
    loop = []
    loop.append(loop)
    for value in itertools.count(), loop, np.zeros(10**6):
        with pytest.raises(TooLargeError):
            encode_value(value)


def test_a_task_holds_neither_the_seed_nor_the_truth():
    task = checks.make_task(LOCATE, "the-secret")
    assert "the-secret" not in task and task != checks.make_task(LOCATE, 0)
    calls = [call for group in json.loads(task)["calls"] for call in group]
    assert {len(args) for args, _seed in calls} == {2}


@pytest.mark.parametrize(
    "corrupt",
    [
        lambda text: None,
        lambda text: text[:-9],
        lambda text: '{"points": 3}',
        lambda text: text.replace('"returned"', '"passed"'),
        lambda text: text.replace("<i8", "|O8"),
        lambda text: text.replace('"results": [[', '"results": [[], ['),
    ],
)
def test_a_damaged_report_counts_as_a_crash(corrupt):
    function = define_answer("return cdist(X, centers).argmin(axis=1)")
    report = checks.run_task(checks.make_task(NEAREST, 0), function)
    assert checks.judge_report(NEAREST, 0, report, 3).passed
    result = checks.judge_report(NEAREST, 0, corrupt(report), 3)
    assert (result.status, result.points) == ("crash", 0)
