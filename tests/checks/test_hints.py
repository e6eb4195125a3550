"""A search over small edits locates slips that no check lists, and harms nothing."""

from math import inf
from textwrap import dedent

import numpy as np
import pytest

from tests.checks.homework import (
    define_answer,
    evaluate,
    every_exercise,
    get_model_answer,
    run_cell,
)
from tutorlib import checks
from tutorlib.checks.exercise import Trial, Wrong
from tutorlib.checks.hints import process
from tutorlib.checks.hints.candidates import CandidateRunner
from tutorlib.checks.hints.edits.profile import Profile
from tutorlib.checks.hints.formatting import format_hint_html, format_hint_text
from tutorlib.checks.hints.hint import Hint, decode_hint, encode_hint
from tutorlib.checks.hints.locator import search_hints
from tutorlib.checks.hints.program import Program
from tutorlib.checks.hints.search import list_candidates
from tutorlib.checks.hints.snapshot import take_snapshot
from tutorlib.checks.symptoms import describe_symptom

NEAREST = checks.load_exercise("hw01.nearest")
IMPORTS = "import numpy as np\nfrom scipy.spatial.distance import cdist"
LOOP = """labels = []
for x in X:
    best, best_distance = 0, np.inf
    for j, center in enumerate(centers):
        distance = ((x - center) ** 2).sum()
        if distance < best_distance:
            best, best_distance = j, distance
    labels.append(best)
return labels"""


@pytest.fixture(autouse=True)
def allow_a_slow_machine(monkeypatch):
    monkeypatch.setattr(process, "TIME_LIMIT", 60)


def find_hint(body, preamble=""):
    return process.request_hint(NEAREST, take_snapshot(define_answer(body, preamble)))


@pytest.mark.parametrize(
    ("right", "wrong", "kind", "line"),
    [
        ("distance < best", "distance > best", "comparison", 8),
        ("x - center", "x + center", "operator", 7),
        ("((x - center) ** 2).sum()", "(x - center).sum() ** 2", "parentheses", 7),
        ("\n    labels.append", "\n        labels.append", "indentation", 10),
        ("\nreturn labels", "\n    return labels", "indentation", 11),
        ("return labels", "print(labels)", "return", 11),
        ("append(best)", "append(j)", "variable", 10),
        ("for x in X:", "for x in (X[i] for i in range(len(X) - 1)):", "off_by_one", 4),
    ],
)
def test_a_slip_is_located(right, wrong, kind, line):
    hint = find_hint(LOOP.replace(right, wrong))
    (location,) = hint.fixes[0].locations
    assert (hint.kind, location.line) == (kind, line)
    assert location.source in format_hint_text(hint)


def find_exercise_hint(exercise_id, source):
    exercise, namespace = checks.load_exercise(exercise_id), {"__name__": "__main__"}
    run_cell(IMPORTS, namespace)
    run_cell(dedent(source).lstrip(), namespace)
    snapshot = take_snapshot(namespace[exercise.name], exercise.blocks)
    return process.request_hint(exercise, snapshot)


@pytest.mark.parametrize(
    ("exercise_id", "source", "kind", "line"),
    [
        (
            "hw04.closest_pair",
            """
            def closest_pair(D):
                best = np.inf
                for i in range(len(D)):
                    for j in range(i):
                        if D[i, j] < best:
                            pair = j, i
                return pair
            """,
            "missing_statement",
            6,
        ),
        (
            "hw02.purity",
            """
            def purity(truth, found):
                table = np.zeros((found.max() + 1, truth.max() + 1))
                table[found, truth] += 1
                return table.max(axis=1).sum() / len(truth)
            """,
            "accumulation",
            3,
        ),
        (
            "hw02.gap_curve",
            """
            def gap_curve(observed, references):
                gap = np.log(references.mean(axis=0)) - np.log(observed)
                scale = np.sqrt(1 + 1 / len(references))
                return gap, np.log(references).std(axis=0) * scale
            """,
            "parentheses",
            2,
        ),
    ],
    ids=["best value never updated", "repeated indices", "nested calls"],
)
def test_a_slip_of_structure_is_located(exercise_id, source, kind, line):
    fix = find_exercise_hint(exercise_id, source).fixes[0]
    assert [(each.kind, each.line) for each in fix.locations] == [(kind, line)]
    assert not fix.is_provisional


@pytest.mark.parametrize(
    ("exercise_id", "source", "kind", "line"),
    [
        (
            "hw01.nearest",
            "def nearest(X, centers):\n    X *= 2\n    return cdist(X, 2 * centers).argmin(1)",
            "mutation",
            2,
        ),
        (
            "hw01.means",
            """
            def means(X, labels, centers):
                rows = [labels == j for j in range(len(centers))]
                return np.array([np.mean(X[each], axis=0) for each in rows])
            """,
            "not_finite",
            3,
        ),
        (
            "hw00.weighted_table",
            """
            def weighted_table(A, B, weights):
                counts = weights.astype(int)
                return cdist(A.repeat(counts, axis=1), B.repeat(counts, axis=1))
            """,
            "rounding",
            2,
        ),
        (
            "hw00.distance_table",
            """
            def distance_table(A, B):
                A, B = A.astype(float), B.astype(float)
                norms = (A**2).sum(axis=1)[:, None] + (B**2).sum(axis=1)
                return np.sqrt(np.maximum(norms - 2 * A @ B.T, 0))
            """,
            "cancellation",
            4,
        ),
    ],
    ids=lambda value: value if "\n" not in str(value) else "",
)
def test_an_anomaly_is_traced_to_its_line(exercise_id, source, kind, line):
    hint = find_exercise_hint(exercise_id, source)
    assert [(each.kind, each.line) for each in hint.anomalies] == [(kind, line)]
    assert hint.anomalies[0].source in format_hint_text(hint)
    assert decode_hint(encode_hint(hint)) == hint


def test_rounding_that_passing_calls_share_is_no_anomaly():
    body = "count = int(len(X) / 2 + 0.25)\nreturn cdist(X, centers[:2]).argmin(axis=1)"
    assert not find_hint(body).anomalies


def test_a_provisional_fix_says_so_and_is_withdrawn_if_it_fails():
    body = "return cdist(X, centers).argmax(axis=1)"
    hints = list(search_hints(NEAREST, take_snapshot(define_answer(body)), inf))
    provisional = next(hint for hint in hints if hint.fixes)
    assert "no time to run all" in format_hint_text(provisional)
    assert "no time" not in format_hint_text(hints[-1]) and hints[-1].fixes
    body += " * (len(X) in range(30))"  # a second fault, on the largest inputs only
    hints = list(search_hints(NEAREST, take_snapshot(define_answer(body)), inf))
    assert any(fix.is_provisional for hint in hints for fix in hint.fixes)
    assert not any(fix.is_provisional for fix in hints[-1].fixes)


@every_exercise
def test_edits_are_listed_for_every_model_solution(exercise):
    snapshot = take_snapshot(get_model_answer(exercise), exercise.blocks)
    program = Program(snapshot, CandidateRunner(exercise, inf))
    source = program.format_source()
    candidates = list_candidates(program, Profile())
    assert len({candidate.edit.kind for candidate in candidates}) > 5
    assert program.format_source() == source


def test_edits_are_listed_for_chained_indexing_with_a_slice():
    body = "D = cdist(X, centers)\nD[D[:, 0] > 0][:, 0] = 0\nreturn D.argmax(axis=1)"
    assert find_hint(body).fixes[0].locations[0].line == 5


def test_a_repeated_slip_is_shown_on_its_lines_and_on_no_other():
    body = """count = 1
D = np.full((len(X), len(centers)), np.inf)
for i in range(1, len(X)):
    for j in range(1, len(centers)):
        D[i, j] = np.sum(np.square(X[i] - 1.0 * centers[j]))
return np.argmin(D.T, axis=0)"""
    fixes = find_hint(body).fixes
    assert [each.line for each in fixes[0].locations] == [5, 6]
    assert all(each.line != 3 for fix in fixes for each in fix.locations)


def test_a_needless_assignment_is_not_blamed_on_a_missing_copy():
    body = """labels = cdist(X, centers).argmin(axis=1)
for index in range(len(X)):
    labels[index] = np.size(centers)
return labels"""
    fixes = find_hint(body).fixes
    assert fixes and not any("copy" in fix.diff for fix in fixes)


def test_a_mutated_argument_is_located():
    helper = "def measure(X, centers):\n    X += 1\n    return cdist(X - 1, centers)"
    hint = find_hint("return measure(X, centers).argmin(axis=1)", helper)
    assert [(each.function, each.line) for each in hint.fixes[0].locations] in (
        [("measure", 2)],
        [("nearest", 5)],
    )


def test_the_edit_is_folded_can_be_turned_off_and_stays_text():
    hint = find_hint(LOOP.replace("distance < best", "distance > best"))
    html = format_hint_html(hint)
    assert html.index("<details") < html.index("distance &lt; best")
    assert "distance &lt; best" not in format_hint_html(hint, show_edit=False)
    assert "distance < best" not in format_hint_text(hint)
    assert decode_hint(encode_hint(hint)) == hint
    assert decode_hint(encode_hint(hint).replace("comparison", "other")) == Hint()


def test_an_ignored_parameter_is_named():
    hint = find_hint("return [0] * len(X)")
    assert not hint.fixes and "centers" in hint.ignored_parameters


def test_candidates_change_no_variable_and_no_file(tmp_path):
    path = tmp_path / "log.txt"
    body = f"calls.append(1)\nopen({str(path)!r}, 'w').close()\nreturn X"
    function = define_answer(body, "calls = []")
    process.request_hint(NEAREST, take_snapshot(function))
    assert function.__globals__["calls"] == [] and not path.exists()


@pytest.mark.parametrize(
    "body", ["time.sleep(1000)", "a = np.ones(2**28); time.sleep(1000)"]
)
def test_a_stuck_search_is_killed_and_replaced(body, monkeypatch):
    monkeypatch.setattr(process, "TIME_LIMIT", 0.5 if body.startswith("time") else 1000)
    stuck = process.start_search_process()
    assert find_hint(body, "import time") == Hint()
    assert (
        stuck.process.poll() is not None and process.start_search_process() is not stuck
    )


@pytest.mark.parametrize(
    ("transform", "words"),
    [
        (lambda a: None, "None"),
        (np.transpose, "transposed"),
        (lambda a: a[::-1], "reverse order"),
        (np.square, "squared"),
        (lambda a: 3 * a, "3 times"),
        (lambda a: a + 1, "plus 1"),
        (lambda a: np.roll(a, 1, axis=0), "shifted by one"),
        (lambda a: np.vstack([a[0], 0 * a[1:]]), "Only the first"),
        (lambda a: np.vstack([0 * a[:-1], a[-1]]), "Only the last"),
    ],
)
def test_a_symptom_must_hold_for_every_result(transform, words):
    arrays = np.random.default_rng(0).uniform(1, 9, (3, 4, 2))
    trials = [
        Trial((), expected=a, result=transform(a), wrong=Wrong("")) for a in arrays
    ]
    assert words in describe_symptom(trials)
    trials[-1].result = np.sin(arrays[-1])
    assert describe_symptom(trials) == ""


@pytest.mark.parametrize(
    "result, expected, has_factor",
    [((0, 1), (0, 3), False), ((2, 6), (1, 3), True), ((0.5, 1.5), (1, 3), True)],
)
def test_a_factor_between_integers_must_be_an_integer(result, expected, has_factor):
    trial = Trial((), expected=expected, result=result, wrong=Wrong(""))
    assert ("times" in describe_symptom([trial])) == has_factor


def test_runaway_recursion_and_memory_are_stopped():
    body = "sys.setrecursionlimit(10**6)\nreturn nearest(X, centers)"
    verdict = evaluate(NEAREST, define_answer(body, "import sys"))
    assert verdict.errors[0].startswith("RecursionError")
    verdict = evaluate(
        NEAREST, define_answer("a = []\nwhile True:\n    a.append(np.ones(10**6))")
    )
    assert verdict.errors[0].startswith("MemoryLimitError")
