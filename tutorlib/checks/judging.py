"""Create the task for an exercise, and convert the report on it into a verdict."""

import json
import traceback
import warnings
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from ..i18n import N_, _
from .answer_key import AnswerKey, get_answer_key
from .compare import close_to_expected
from .diagnosis import find_mistake
from .exercise import Exercise, Judge, Trial, Wrong
from .inputs import PRACTICE_SEED, Seed, derive_seed
from .reports import Report, parse_report
from .symptoms import describe_symptom
from .verdict import AspectScore, Verdict

INPUT_UNCHANGED = N_("Input left unchanged")
MUTATION_PENALTY = 0.2  # of the points earned; a bonus would reward a blank answer
# For every pass rate p, p * (1 - p) ** 40 < 0.01: the probability of passing one
# practice draw and then failing every secret one.
MAX_DRAWS = 40

type Run = Callable[[str], Any]


def make_task(exercise: Exercise, seed: Seed, use_blocks: bool = True) -> str:
    """Return the inputs of `exercise` for `seed`, as JSON for `run_task`.

    With `use_blocks`, references replace the student's earlier answers.
    """
    groups = get_answer_key(exercise, seed).calls
    calls = [[[call.args, call.seed] for call in group] for group in groups]
    return json.dumps({"exercise": exercise.id, "calls": calls, "blocks": use_blocks})


def evaluate_answer(
    exercise: Exercise, seed: Seed, run: Run, max_points: float
) -> Verdict:
    """Return the verdict on an answer, out of `max_points`. `run(task)` returns a report.

    If a statistical `exercise` fails for a secret `seed` but passes the practice inputs,
    each failed input group is drawn again until it passes, up to `MAX_DRAWS` in all.
    Unless every group passes, the verdict is that of the first draw.
    """
    first = evaluate_draw(exercise, seed, run, max_points)
    if seed == PRACTICE_SEED or not exercise.is_statistical or not first.is_retryable:
        return first
    practice = evaluate_draw(exercise, PRACTICE_SEED, run, max_points)
    if not practice.passed:
        return first
    verdicts = [practice, first]
    for draw in range(1, MAX_DRAWS):
        draw_seed = derive_seed(seed, "redraw", draw)
        remaining = select_failed_groups(verdicts[-1])
        verdicts.append(evaluate_draw(remaining, draw_seed, run, max_points))
        if not verdicts[-1].is_retryable:
            break
    verdict = practice if verdicts[-1].passed else first
    was_disabled = any(each.monitor_disabled for each in verdicts)
    return replace(verdict, monitor_disabled=was_disabled, draw_count=len(verdicts) - 1)


def select_failed_groups(verdict: Verdict) -> Exercise:
    """Return `verdict.exercise` with only the input groups that failed, and no mistakes."""
    aspects = verdict.exercise.aspects
    failed = {
        a.inputs for a, score in zip(aspects, verdict.aspects) if not score.passed
    }
    remaining = [aspect for aspect in aspects if aspect.inputs in failed]
    return replace(verdict.exercise, aspects=remaining, mistakes=())


def evaluate_draw(
    exercise: Exercise, seed: Seed, run: Run, max_points: float
) -> Verdict:
    """Like `evaluate_answer`, but on the inputs of `seed` only."""
    verdict = judge_report(exercise, seed, run(make_task(exercise, seed)), max_points)
    if verdict.passed or not verdict.used_blocks:
        return verdict
    # The answer may depend on a detail of the student's own earlier answers.
    report = run(make_task(exercise, seed, use_blocks=False))
    without_blocks = judge_report(exercise, seed, report, max_points)
    return without_blocks if without_blocks.fraction > verdict.fraction else verdict


def judge_report(
    exercise: Exercise, seed: Seed, text: Any, max_points: float
) -> Verdict:
    """Return the verdict on the report `text`. An invalid report counts as a crash."""
    key = get_answer_key(exercise, seed)
    report = parse_report(text, key.calls)
    if report is None:
        return Verdict(exercise, "crash", max_points)
    if report.banned_call:
        return Verdict(
            exercise, "ready_made", max_points, banned_call=report.banned_call
        )
    if all(
        t.error and t.error.type_name == "NotImplementedError" for t in report.trials
    ):
        return Verdict(exercise, "blank", max_points)
    for trial, truth, expected in zip(report.trials, key.truths, key.expected):
        trial.truth, trial.expected = truth, expected
    with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
        return build_verdict(exercise, report, key, max_points)


def build_verdict(
    exercise: Exercise, report: Report, key: AnswerKey, max_points: float
) -> Verdict:
    judge_errors: list[str] = []
    scores = allocate_points(exercise, report, judge_errors)
    verdict = Verdict(
        exercise,
        "passed",
        max_points,
        scores,
        used_blocks=tuple(
            name for name in exercise.blocks if name in report.used_blocks
        ),
        monitor_disabled=report.monitor_disabled,
    )
    if all(score.passed for score in scores):
        return verdict
    trials = report.trials
    mistake = None if judge_errors else find_mistake(trials, key)
    if mistake and mistake.planted:
        scores = tuple(replace(score, earned=0.0) for score in scores)
    failed = [trial for trial in trials if not trial.ok or trial.modified]
    errors = (t.error for t in trials if t.error and t.outcome == "raised")
    return replace(
        verdict,
        status="failed",
        aspects=scores,
        mistake=mistake,
        trial=min(
            failed, key=lambda t: (t.outcome == "skipped", t.ok, count_values(t.args))
        ),
        timed_out=any(trial.outcome == "timeout" for trial in trials),
        symptom="" if mistake else describe_symptom(trials),
        errors=tuple(dict.fromkeys(f"{e.type_name}: {e.message}" for e in errors)),
        judge_error=next(iter(judge_errors), ""),
    )


def allocate_points(
    exercise: Exercise, report: Report, judge_errors: list[str]
) -> tuple[AspectScore, ...]:
    """Judge every trial and score each aspect. Tracebacks go to `judge_errors`."""
    trials = dict(zip(exercise.input_groups, report.groups))
    total_weight = sum(aspect.weight for aspect in exercise.aspects)
    scores = []
    for aspect in exercise.aspects:
        judge = aspect.judge or exercise.judge or close_to_expected
        accepted = [apply_judge(judge, t, judge_errors) for t in trials[aspect.inputs]]
        available, passed = aspect.weight / total_weight, all(accepted)
        scores.append(AspectScore(aspect.name, available * passed, available, passed))
    mutated = any(trial.modified for trial in report.trials)
    penalty = sum(score.earned for score in scores) * MUTATION_PENALTY * mutated
    return (*scores, AspectScore(INPUT_UNCHANGED, -penalty, 0, not mutated))


def apply_judge(judge: Judge, trial: Trial, judge_errors: list[str]) -> bool:
    """Return whether `judge` accepts `trial`, and record its objection in the trial."""
    if trial.outcome != "returned":
        return False
    try:
        judge(trial)
    except Wrong as wrong:
        trial.wrong = trial.wrong or wrong
    except Exception:
        judge_errors.append(traceback.format_exc())
        message = _("The check could not judge this result.")
        trial.wrong = trial.wrong or Wrong(message)
    else:
        return True
    return False


def count_values(value: Any) -> int:
    """Return the number of scalars in `value`."""
    if isinstance(value, list | tuple | set):
        return sum(map(count_values, value))
    return int(getattr(value, "size", 1))
