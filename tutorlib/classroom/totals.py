"""Term totals: the weighted mean of each student's homework percentages."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from ..course.files import write_atomically
from ..course.selection import HOMEWORK_NAME
from ..errors import UserError
from .course import Course
from .intake.deadlines import load_deadlines
from .intake.student_index import IndexEntry, read_student_index
from .intake_record import GRADED, MISSING
from .lms.detection import ADAPTERS_BY_NAME
from .lms.student_table import normalize_text
from .spreadsheet_text import format_csv

EXCUSED, PENDING = "excused", "pending"
WEIGHT = re.compile(r"(?:(?P<name>[^=]+)=)?(?P<value>\d{1,9}(?:\.\d+)?|\.\d+)%?")


@dataclass(frozen=True)
class HomeworkScore:
    """A student's result on one homework.

    Any `status` but graded, missing and excused makes the total pending.
    """

    status: str
    score: float | None = None
    max_score: float = 0.0

    @property
    def fraction(self) -> float:
        return (self.score or 0.0) / self.max_score if self.status == GRADED else 0.0


@dataclass
class TermRow:
    name: str = ""
    scores: dict[str, HomeworkScore] = field(default_factory=dict)  # by homework


def parse_weights(
    course: Course, text: str | None, homeworks: list[str]
) -> dict[str, float]:
    """Return the weight of each of `homeworks` in `text`, the value of --weights.

    `text` is "hw01=2,hw02=1", with names that `course` resolves, or "2,1"; by default
    all weights are 1.
    """
    if not text:
        return dict.fromkeys(homeworks, 1.0)
    example = ",".join(f"{homework.partition('_')[0]}=1" for homework in homeworks)
    items = re.split(r"[,; ]+", re.sub(" ?= ?", "=", normalize_text(text).strip(",; ")))
    matches = [match for item in items if (match := WEIGHT.fullmatch(item))]
    names = [
        course.resolve_homework(m["name"]) for m in matches if m["name"]
    ] or homeworks
    weights = {name: float(match["value"]) for name, match in zip(names, matches)}
    if not len(items) == len(names) == len(weights) or not weights.keys() >= {
        *homeworks
    }:
        raise UserError(
            f"--weights must give one number >= 0 for each graded homework, as in "
            f"{example}; got {text!r}."
        )
    if not any(weights[homework] for homework in homeworks):
        raise UserError(
            f"--weights must give a graded homework a weight > 0; got {text!r}."
        )
    return {homework: weights[homework] for homework in homeworks}


def list_droppable(weights: dict[str, float]) -> list[str]:
    """Return the hwNN_* assignments that count in `weights`, or all if there is none.

    Beside such homework, an assignment of another name is an exam.
    """
    names = [name for name, weight in weights.items() if weight]
    return list(filter(HOMEWORK_NAME.fullmatch, names)) or names


def compute_total(
    scores: dict[str, HomeworkScore], weights: dict[str, float], drop_lowest: int
) -> tuple[float | None, str]:
    """Return one student's total percentage from `scores` and `weights`, and a note.

    The `drop_lowest` lowest percentages are dropped, the heavier first in a tie, but
    never an exam or the last homework. The total is None while a score is pending.
    """
    counted = [hw for hw in scores if weights[hw] and scores[hw].status != EXCUSED]
    if pending := [hw for hw in counted if scores[hw].status not in (GRADED, MISSING)]:
        return None, f"Pending: {', '.join(pending)}."
    if not counted:
        return None, "Excused from every homework."
    droppable = [hw for hw in list_droppable(weights) if hw in counted]
    droppable.sort(key=lambda hw: (scores[hw].fraction, -weights[hw]))
    dropped = droppable[:-1][:drop_lowest]
    kept = [hw for hw in counted if hw not in dropped]
    weighted_sum = sum(weights[hw] * scores[hw].fraction for hw in kept)
    note = f"Dropped: {', '.join(sorted(dropped))}." if dropped else ""
    return 100 * weighted_sum / sum(weights[hw] for hw in kept), note


def map_term_ids(
    indices: dict[str, dict[str, IndexEntry]],
) -> dict[tuple[str, str], str]:
    """Map (homework, id) in `indices` to an id that is the same in every homework.

    Only ids that belong to one assignment, as Moodle's do, have an entry. They are joined
    by the sheet's term id, or else by a name that is unique in the class.
    """
    ids_by_name = defaultdict(set)
    for entries in indices.values():
        for student, entry in entries.items():
            has_assignment_id = ADAPTERS_BY_NAME[entry.system].has_assignment_ids
            if term_id := entry.term_id if has_assignment_id else student:
                ids_by_name[entry.name].add(term_id)
    term_ids = {}
    for homework, entries in indices.items():
        name_counts = Counter(entry.name for entry in entries.values())
        for student, entry in entries.items():
            if not ADAPTERS_BY_NAME[entry.system].has_assignment_ids:
                continue
            known_ids = ids_by_name[entry.name] or {entry.name}
            is_unique = entry.name and name_counts[entry.name] == len(known_ids) == 1
            fallback = min(known_ids) if is_unique else f"{student} ({homework})"
            term_ids[homework, student] = entry.term_id or fallback
    return term_ids


def collect_rows(
    course: Course, results: dict[str, dict[str, HomeworkScore]]
) -> dict[str, TermRow]:
    """Join `results`, by homework and student, into a row per student of `course`."""
    with course.open_gradebook() as gradebook:
        indices = {hw: read_student_index(gradebook, hw) for hw in results}
    term_ids = map_term_ids(indices)
    rows: dict[str, TermRow] = defaultdict(TermRow)
    for homework, scores in results.items():
        excused = load_deadlines(course, homework).excused
        students = {*scores, *indices[homework]} - course.excluded_students
        for student in sorted(students):
            row = rows[term_ids.get((homework, student), student)]
            score = scores.get(student, HomeworkScore(MISSING))
            # Two submissions of one student need a person's decision.
            row.scores[homework] = (
                HomeworkScore(PENDING) if homework in row.scores else score
            )
            if entry := indices[homework].get(student):
                row.name = entry.name or row.name
        for student in excused:
            key = term_ids.get((homework, student), student)
            rows[key].scores[homework] = HomeworkScore(EXCUSED)
    return rows


def write_totals(
    course: Course,
    results: dict[str, dict[str, HomeworkScore]],
    weights: str | None = None,
    drop_lowest: int = 0,
) -> Path:
    """Write grades/totals.csv in `course` from `results`, and return its path.

    `results` is by homework and student. `weights` is the text of --weights, and
    `drop_lowest` the number of each student's lowest percentages to drop.
    """
    results = {
        homework: scores for homework, scores in sorted(results.items()) if scores
    }
    if not results:
        raise UserError("No homework has been graded yet. Run `tutorlib grade` first.")
    homework_weights = parse_weights(course, weights, list(results))
    for homework, scores in results.items():
        if any(s.status == GRADED and not s.max_score for s in scores.values()):
            homework_weights[homework] = (
                0.0  # a homework without points has no percentage
            )
    counted_count = len(list_droppable(homework_weights))
    if not 0 <= drop_lowest < max(counted_count, 1):
        raise UserError(
            f"--drop-lowest must be between 0 and {counted_count - 1}, as {counted_count} "
            f"homeworks count; got {drop_lowest}."
        )
    table: list[list[str | float | None]] = [
        ["student_id", "name", *results, "total", "note"]
    ]
    for student, row in sorted(collect_rows(course, results).items()):
        scores = {hw: row.scores.get(hw, HomeworkScore(MISSING)) for hw in results}
        cells = [s.score if s.status == GRADED else s.status for s in scores.values()]
        total, note = compute_total(scores, homework_weights, drop_lowest)
        table.append([student, row.name, *cells, total, note])
    output_path = course.get_result_path("totals", ".csv")
    write_atomically(output_path, format_csv(table))
    return output_path
