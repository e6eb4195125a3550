"""Endless loops are stopped, and ready-made answers are noticed however they are reached."""

import gc
import signal
import sys

import numpy as np
import pytest

from tests.checks.homework import define_answer, evaluate
from tutorlib import checks
from tutorlib.algorithms.kmeans import lloyd
from tutorlib.checks import format_text

NEAREST = checks.load_exercise("hw01.nearest")
RIGHT = "return cdist(X, centers).argmin(axis=1)"


@pytest.fixture
def short_timeout(monkeypatch):
    monkeypatch.setitem(vars(NEAREST), "seconds", 0.05)
    for name in "alarm", "setitimer", "SIGALRM":  # which Windows lacks
        monkeypatch.delattr(signal, name, raising=False)


@pytest.mark.parametrize(
    "body",
    [
        "while True: pass",
        "while True:\n    cdist(X, centers)",
        "while True:\n    try:\n        while True: X.sum()\n    except: pass",
        "try:\n    while True: pass\nfinally:\n    while True: X.sum()",
        "import itertools\nreturn sum(1 for n in itertools.count())",
        "while True:\n    yield from ()",
        "while True:\n    try:\n        while True: pass\n    finally:\n        continue",
        "while True:\n    print('again')",
        "import time\nwhile True:\n    time.sleep(0.01)",
    ],
)
@pytest.mark.filterwarnings("ignore::SyntaxWarning")
def test_an_endless_loop_is_stopped(short_timeout, body):
    result = evaluate(NEAREST, define_answer(body))
    assert result.timed_out and result.points == 0
    assert "ran out of time" in format_text(
        result
    ) and "of the cell, in nearest" in format_text(result)
    assert "tutorlib" not in map(sys.monitoring.get_tool, range(6))


def test_a_loop_on_some_inputs_costs_only_their_points(short_timeout, monkeypatch):
    monkeypatch.setitem(vars(NEAREST), "seconds", 0.3)
    result = evaluate(NEAREST, define_answer(f"while X.dtype == float: pass\n{RIGHT}"))
    assert [score.passed for score in result.aspects] == [False, True, True]


@pytest.mark.parametrize(
    ("preamble", "body", "named"),
    [
        (
            "from tutorlib.algorithms.kmeans import nearest_center as mine",
            "return mine(X, centers)[0]",
            "nearest_center",
        ),
        (
            "import importlib",
            "return importlib.import_module('scipy.cluster.vq').vq(X * 1.0, centers)[0]",
            "scipy.cluster",
        ),
        (
            "",
            "from sklearn import metrics as m\nreturn m.pairwise_distances_argmin(X, centers)",
            "sklearn",
        ),
        (
            "import tutorlib\ndef helper(X): tutorlib.KMeans(1).fit(X)",
            f"try: helper(X)\nexcept BaseException: pass\n{RIGHT}",
            "KMeans",
        ),
        (
            "from tutorlib.checks import load_exercise as load\n"
            "reference = load('hw01.nearest').reference",
            "return reference(X, centers)",
            "checks",
        ),
    ],
)
def test_a_ready_made_answer_earns_nothing(preamble, body, named):
    result = evaluate(NEAREST, define_answer(body, preamble))
    assert (result.status, result.points) == ("ready_made", 0)
    assert named in result.banned_call and result.banned_call in format_text(result)


@pytest.mark.parametrize("name", ["nearest", "draw_seeds"])  # the second has a `call`
def test_a_library_function_under_the_answers_name_earns_nothing(name):
    exercise = checks.load_exercise(f"hw01.{name}")
    function = checks.load_exercise("hw01.restarts").blocks[name]
    assert evaluate(exercise, function).status == "ready_made"


@pytest.mark.parametrize(
    "line",
    [
        "from tutorlib import KMeans",
        "import sklearn.semi_supervised",
        "from tutorlib import viz\nif len(X) < 6: viz.scatter(X)",
    ],
)
def test_an_import_or_a_plot_is_no_ready_made_answer(line):
    assert evaluate(NEAREST, define_answer(f"{line}\n{RIGHT}")).passed


@pytest.mark.parametrize(
    "line", ["garbage = [[] for n in range(5000)]", "gc.collect()"]
)
def test_collecting_an_old_run_is_no_ready_made_answer(line, request):
    function = define_answer(f"{line}\n{RIGHT}", "import gc")
    task = checks.make_task(NEAREST, 0)
    gc.collect()
    gc.freeze()  # or scanning the earlier tests' objects exceeds the check's time limit
    request.addfinalizer(gc.unfreeze)
    abandoned = [lloyd(np.eye(2), np.eye(2))]
    next(abandoned[0])
    abandoned.append(abandoned)  # a cycle, so only the collector can close the run
    del abandoned
    assert checks.judge_report(NEAREST, 0, checks.run_task(task, function), 1).passed


@pytest.mark.parametrize(
    "line",
    [
        "import pdb; pdb.set_trace()",
        "breakpoint()",
        "from IPython.core.debugger import set_trace; set_trace()",
        "from IPython.display import display; display(X[:1])",
    ],
)
def test_a_debugger_or_display_call_costs_nothing(line, monkeypatch):
    monkeypatch.setattr(sys, "breakpointhook", sys.__breakpointhook__)
    verdict = evaluate(NEAREST, define_answer(f"{line}\n{RIGHT}"))
    assert verdict.passed and not verdict.monitor_disabled


BANNED_BODY = "return metrics.pairwise_distances_argmin(X, centers)"
PREAMBLE = "import sys\nfrom sklearn import metrics"


def test_clearing_the_trace_function_does_not_lift_the_ban():
    function = define_answer(f"sys.settrace(None)\n{BANNED_BODY}", PREAMBLE)
    assert evaluate(NEAREST, function).status == "ready_made"


@pytest.mark.parametrize(
    "call", ["free_tool_id(i)", "set_events(i, 0)", "register_callback(i, 1, None)"]
)
def test_a_disabled_monitor_is_reported(call):
    loop = "for i in range(6):\n    if sys.monitoring.get_tool(i) == 'tutorlib':"
    function = define_answer(f"{loop} sys.monitoring.{call}\n{BANNED_BODY}", PREAMBLE)
    assert evaluate(NEAREST, function).monitor_disabled


def test_a_banned_call_in_a_lazy_result_is_detected():
    body = "return map(metrics.pairwise_distances_argmin, [X], [centers])"
    assert evaluate(NEAREST, define_answer(body, PREAMBLE)).status == "ready_made"


def test_a_check_file_imported_under_another_name_is_banned():
    path = NEAREST.judge.__code__.co_filename
    preamble = (
        f"exec(compile('def answer(X): return X', {path!r}, 'exec'), scope := {{}})"
    )
    function = define_answer(f"scope['answer'](X)\n{RIGHT}", preamble)
    assert evaluate(NEAREST, function).status == "ready_made"
