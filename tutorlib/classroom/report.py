"""The class report: what needs review, how the class scored, and what to teach again."""

from collections import Counter, defaultdict
from statistics import fmean, median
from typing import Any

from ..checks import load_exercise
from ..checks.hints.hint import KIND_ADVICE
from .cells import get_graded_cells
from .intake_record import GRADED, MISSING
from .rows import Row, get_test_results, is_unattempted
from .score_changes import ScoreChange
from .similarity import SimilarPair
from .source_notebook import SourceNotebook
from .templating import classify_score, get_title, load_template

BIN_COUNT = 10  # of the histogram of scores
MAX_MISTAKES = 12
MAX_PAIRS = 30  # shown side by side


def render_report(
    source: SourceNotebook,
    rows: list[Row],
    changes: list[ScoreChange],
    pairs: list[SimilarPair],
    messages: list[str],
) -> str:
    """Return the HTML report on `rows` of `source`, with the run's findings.

    They are the score `changes`, the similar `pairs`, and other `messages`.
    """
    graded_rows = [row for row in rows if row.status == GRADED]
    scores = [row.score for row in graded_rows if row.score is not None]
    max_score = sum(source.points.values())
    bin_width = (max_score or 1) / BIN_COUNT
    bins = Counter(
        min(int(round(score / bin_width, 6)), BIN_COUNT - 1) for score in scores
    )
    return load_template("report").render(
        title=get_title(source.notebook, source.name),
        language="en",
        max_score=max_score,
        statuses=Counter(row.status for row in rows),
        mean=fmean(scores) if scores else None,
        median=median(scores) if scores else None,
        histogram=[
            (i * bin_width, (i + 1) * bin_width, bins[i]) for i in range(BIN_COUNT)
        ],
        max_count=max(bins.values(), default=1),
        exercises=[
            summarize_exercise(*item, graded_rows) for item in source.points.items()
        ],
        mistakes=count_mistakes(source, graded_rows),
        skipped_search_count=sum(
            each.get("skipped_search_count", 0) for each in list_results(graded_rows)
        ),
        edit_kinds=count_edit_kinds(graded_rows),
        review_rows=[row for row in rows if row.review_reasons],
        tracebacks=list_judge_errors(graded_rows),
        alert_rows=[row for row in rows if row.alerts and not row.review_reasons],
        changes=changes,
        pairs=pairs[:MAX_PAIRS],
        pair_count=len(pairs),
        unmarked=[row.student for row in rows if row.unmarked],
        missing=[row.student for row in rows if row.status == MISSING],
        messages=messages,
    )


def summarize_exercise(name: str, max_score: float, rows: list[Row]) -> dict[str, Any]:
    """Return the mean score of the cell `name` over `rows`, and a count per score class."""
    counts: Counter[str] = Counter()
    scores = []
    for row in rows:
        assert row.marks and row.notebook
        scores.append(
            None if name in row.marks.review_reasons else row.marks.scores[name]
        )
        is_blank = is_unattempted(get_graded_cells(row.notebook)[name])
        counts[classify_score(scores[-1], max_score, is_blank)] += 1
    is_marked = not any(name in row.unmarked for row in rows)
    known_scores = [score for score in scores if score is not None]
    mean = fmean(known_scores) if known_scores and is_marked else None
    return {"name": name, "points": max_score, "mean": mean, "counts": counts}


def list_results(rows: list[Row]) -> list[Any]:
    return [
        r
        for row in rows
        if row.notebook
        for r in get_test_results(row.notebook).values()
    ]


def count_mistakes(source: SourceNotebook, rows: list[Row]) -> list[dict[str, Any]]:
    """Return the most frequent known mistakes in `rows`, on the exercises of `source`."""
    exercises = map(load_exercise, source.checks.exercise_ids)
    known = {f"{e.id}.{m.id}": (e, m) for e in exercises for m in e.mistakes}
    counts = Counter(each for result in list_results(rows) for each in result.mistakes)
    return [
        {
            "count": count,
            "exercise": known[mistake_id][0],
            "mistake": known[mistake_id][1],
        }
        for mistake_id, count in counts.most_common(MAX_MISTAKES)
    ]


def count_edit_kinds(rows: list[Row]) -> list[dict[str, Any]]:
    """Return each kind of edit in the hints of `rows`, most frequent first."""
    exercises: dict[str, Counter[str]] = defaultdict(Counter)
    for result in list_results(rows):
        for exercise_id, kind in result.get("edit_kinds", {}).items():
            exercises[kind][exercise_id.partition(".")[2]] += 1
    return [
        {"kind": kind, "advice": KIND_ADVICE.get(kind, ""), "exercises": counts}
        for kind, counts in sorted(exercises.items(), key=lambda each: -each[1].total())
    ]


def list_judge_errors(rows: list[Row]) -> list[str]:
    """Return the distinct tracebacks of the checks, for the `rows` that need review."""
    results = list_results([row for row in rows if row.review_reasons])
    return list(dict.fromkeys(each.judge_error for each in results if each.judge_error))
