"""The checking engine. `run_task` calls a student's function; `judge_report` scores it."""

from .exercise import Aspect, Case, Exercise, Mistake, Trial, Wrong
from .feedback import format_html, format_text
from .inputs import PRACTICE_SEED
from .judging import evaluate_answer, judge_report, make_task
from .loader import list_exercises, list_homeworks, load_exercise
from .notebook import check, passed
from .points import find_points
from .runner import MAX_REPORT_LENGTH, run_task
from .verdict import Verdict

__all__ = [
    "MAX_REPORT_LENGTH",
    "PRACTICE_SEED",
    "Aspect",
    "Case",
    "Exercise",
    "Mistake",
    "Trial",
    "Verdict",
    "Wrong",
    "check",
    "evaluate_answer",
    "find_points",
    "format_html",
    "format_text",
    "judge_report",
    "list_exercises",
    "list_homeworks",
    "load_exercise",
    "make_task",
    "passed",
    "run_task",
]
