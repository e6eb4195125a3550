"""An instructor's own exercise is one file and a test cell, which declares its points."""

import nbformat
import pytest

from tutorlib import check, checks, paths
from tutorlib.errors import UserError
from tutorlib.i18n import use_language

SOURCE = """
from tutorlib.checks import Aspect, Exercise

EXERCISE = Exercise(
    "quiz.double", "x", kind="build", section="1.1",
    aspects=[Aspect("Integers", lambda rng: [(1,), (2,)])],
    reference=lambda x: 2 * x, judge={judge},
)
"""


def write_course(root, points=7, judge="None"):
    for name in "checks/quiz", "solutions/quiz":
        (root / name).mkdir(parents=True)
    (root / "checks/quiz/double.py").write_text(SOURCE.format(judge=judge), "utf-8")
    metadata = {"nbgrader": {"grade": True, "points": points}}
    cell = nbformat.v4.new_code_cell('check("quiz.double", double)', metadata=metadata)
    notebook = nbformat.v4.new_notebook(cells=[cell])
    nbformat.write(notebook, root / "solutions/quiz/quiz.ipynb")
    return root / "solutions/quiz"


@pytest.mark.parametrize(
    ("points", "headline"),
    [(7, "7 of 7 points"), (2.5, "2.5 of 2.5"), (0, "all correct")],
)
def test_points_come_from_the_notebook(tmp_path, monkeypatch, capsys, points, headline):
    monkeypatch.chdir(write_course(tmp_path, points))
    assert check("quiz.double", lambda x: x + x) == points
    assert headline in capsys.readouterr().out
    assert check("quiz.double", lambda x: x) == 0 and not checks.passed("quiz.double")
    assert checks.find_points("hw01.nearest") == 3  # from the installed course


def test_an_error_in_a_judge_is_reported_with_its_traceback(tmp_path, monkeypatch):
    monkeypatch.chdir(write_course(tmp_path, judge="lambda trial: 1 / 0"))
    exercise = checks.load_exercise("quiz.double")
    verdict = checks.evaluate_answer(exercise, 0, lambda t: checks.run_task(t, abs), 7)
    assert "double.py" in verdict.judge_error and "ZeroDivision" in verdict.judge_error
    assert "could not judge" in checks.format_text(verdict)


def test_a_pinned_root_ignores_the_working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(write_course(tmp_path / "submission"))
    monkeypatch.setattr(paths, "_course_root", None)
    paths.set_course_root(tmp_path)
    with pytest.raises(UserError, match="no homework 'quiz'"):
        checks.load_exercise("quiz.double")


def test_a_course_translates_its_own_checks(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(write_course(tmp_path))
    catalog = tmp_path / "translations/zh_CN/checks/quiz.po"
    catalog.parent.mkdir(parents=True)
    catalog.write_text('msgid "Integers"\nmsgstr "整数"\n', "utf-8")
    with use_language("zh_CN"):
        check("quiz.double", abs)
    assert "整数" in capsys.readouterr().out


def test_two_courses_keep_their_own_exercises(tmp_path, monkeypatch):
    first, second = (write_course(tmp_path / name) for name in "ab")
    exercises = []
    for directory in first, second, first:
        monkeypatch.chdir(directory)
        exercises.append(checks.load_exercise("quiz.double"))
    assert exercises[0] is exercises[2] and exercises[0] is not exercises[1]
