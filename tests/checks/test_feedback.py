"""What `check` tells a student."""

import random

import numpy as np
import pytest

from tests.checks.answers import hw01_kmeans as answers
from tests.checks.homework import define_answer, evaluate
from tutorlib import check, checks
from tutorlib.checks import format_html, format_text
from tutorlib.checks.illustration import build_still_frame, create_comparison_player
from tutorlib.checks.sections import format_value
from tutorlib.errors import UserError

NEAREST, MEANS, LLOYD = map(
    checks.load_exercise, ["hw01.nearest", "hw01.means", "hw01.lloyd"]
)
LABELS = "cdist(X, centers).argmin(axis=1)"


def test_the_result_is_a_plain_number_for_nbgrader(capsys):
    assert repr(check("hw01.nearest", define_answer(f"return {LABELS}"))) == "3.0"
    assert "All correct" in capsys.readouterr().out
    assert checks.passed("hw01.nearest")


def test_an_unattempted_exercise_gets_one_line(capsys):
    assert check("hw01.nearest", define_answer("raise NotImplementedError()")) == 0
    assert capsys.readouterr().out == "nearest: not attempted yet (3 points).\n"
    assert not checks.passed("hw01.nearest")


def test_a_wrong_call_of_check_says_what_to_write():
    with pytest.raises(TypeError, match=r"check\('hw01.nearest', nearest\)"):
        check("hw01.nearest", np.zeros(3))
    with pytest.raises(UserError, match="hw01.nearest"):
        check("hw01.neerest", print)
    with pytest.raises(UserError, match="hw01_kmeans"):
        check("hw99.nearest", print)


def test_partial_credit_names_the_aspect_the_mistake_and_the_section():
    result = evaluate(MEANS, answers.compute_nan_means)
    assert result.points == 3.75 and result.mistake_id == "hw01.means.nan_center"
    for words in "✗ An empty cluster", "✓ Integer input", "Expected", "section 1.3":
        assert words in format_text(result)
    assert len(result.trial.args[0]) == 5  # the smallest of the three that fail


def test_changing_an_argument_costs_a_fifth():
    result = evaluate(
        NEAREST, define_answer(f"labels = {LABELS}\nX += 1\nreturn labels")
    )
    assert result.points == 2.4 and "✗ Input left unchanged -0.6" in format_text(result)
    assert "changed the caller's `X`" in format_text(result)


def test_a_mistake_is_not_named_unless_it_fits_every_input():
    body = "D = cdist(X, centers)\nreturn D.argmax(1) if len(X) < 100 else D.argmin(1)"
    result = evaluate(NEAREST, define_answer(body))
    assert result.status == "failed" and result.mistake is None


def test_the_picture_rings_the_points_that_differ():
    body = f"y = {LABELS}\ny[2:3] = (y[2:3] + 1) % len(centers)\nreturn y"
    result = evaluate(NEAREST, define_answer(body))
    for panel in build_still_frame(result.trial, NEAREST).panels:
        assert panel.marks[-1].xy.tolist() == [result.trial.args[0][2].tolist()]
    assert "<img" in format_html(result) and "<img" not in format_html(
        result, include_picture=False
    )


def test_a_history_opens_at_the_first_step_that_differs():
    def diverge(*args):
        history = LLOYD.reference(*args)
        return history[:2] + [entry + 1 for entry in history[2:]]

    result = evaluate(LLOYD, diverge, enforce_bans=False)
    run = create_comparison_player(result.trial, LLOYD).run
    assert run.start == 2 and "at entry 2" in format_text(result)
    assert [panel.title for panel in run.frames[2].panels] == ["Expected", "Yours"]


@pytest.mark.parametrize(
    "result",
    [[], [[1e308, -1e308]], "text", {1: 2}, [np.full((2, 2), np.inf)], object()],
)
def test_any_result_gets_feedback(result):
    failed = evaluate(LLOYD, lambda *args: result)
    create_comparison_player(failed.trial, LLOYD)
    assert failed.points == 0 and "Reread" in format_html(failed)


def test_an_exception_shows_the_students_own_line():
    helper = "def gaps(X):\n    return np.vstack([X, [1] * 9])"
    text = format_text(evaluate(NEAREST, define_answer("return gaps(X)", helper)))
    assert "ValueError" in text and "Line 2 of the cell, in gaps" in text
    assert "return np.vstack([X, [1] * 9])" in text


@pytest.mark.parametrize("body", ["raise SystemExit", "return nearest(X, centers)"])
def test_an_exit_or_endless_recursion_is_only_an_exception(body):
    assert evaluate(NEAREST, define_answer(body)).trial.outcome == "raised"


def test_students_text_stays_text():
    body = "print('<b>\\x1b[2J')\nraise ValueError('<script>alert(1)</script>')"
    result = evaluate(NEAREST, define_answer(body))
    assert "&lt;script&gt;" in format_html(result) and "<script" not in format_html(
        result
    )
    assert "&lt;b&gt;" in format_html(result) and "\x1b" not in format_text(result)


def test_the_notebook_is_left_as_it_was(capsys):
    function = define_answer(f"print(input('?'), np.random.rand())\nreturn {LABELS}")
    before = random.getstate(), np.random.get_state()[1].tolist()  # noqa: NPY002
    assert evaluate(NEAREST, function).passed and capsys.readouterr().out == ""
    assert before == (random.getstate(), np.random.get_state()[1].tolist())  # noqa: NPY002
    evaluate(LLOYD, answers.generate_history)
    assert answers.nearest is None


def test_an_answer_may_rely_on_a_detail_of_its_own_blocks():
    namespace = define_answer(f"return {LABELS}.tolist()").__globals__
    source = "lambda X, c: ((X - c[nearest(X, c).copy() + []]) ** 2).sum()"
    assert evaluate(checks.load_exercise("hw01.sse"), eval(source, namespace)).passed


def test_validate_sees_failures_on_stderr(monkeypatch, capsys):
    monkeypatch.setenv("NBGRADER_EXECUTION", "validate")
    check("hw01.nearest", define_answer(f"return {LABELS}"))
    assert capsys.readouterr().err == ""
    check("hw01.means", answers.compute_nan_means)
    assert "the mean of an empty cluster" in capsys.readouterr().err


def test_points_far_from_the_origin_are_shown_with_the_digits_that_differ():
    assert "1000000000.7, 1000000003.0" in format_value(1e9 + np.array([0.7, 3]))
