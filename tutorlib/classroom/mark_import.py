"""`--marks`: check the markers' rows, and store them as Formgrader would."""

from collections import defaultdict
from typing import Any

from nbgrader.api import Grade, Gradebook

from .answer_cells import find_answer_cell
from .cells import get_grade_id, get_graded_cells, get_role
from .course import read_note, write_note
from .lms.student_table import normalize_text
from .mark_files import MarkRow
from .marks import ItemState, read_item_states
from .sheets import parse_number
from .spreadsheet_text import format_number
from .submission import Submission

type History = dict[str, Any]  # the rows imported so far for one student's item


class RefusedRowError(Exception):
    """The row cannot be applied, for the reason in the message."""


def import_marks(
    gradebook: Gradebook, submissions: list[Submission], rows: list[MarkRow]
) -> list[str]:
    """Store `rows` for `submissions` in `gradebook`; return a message for each refused row."""
    note_name = f"imported_marks/{submissions[0].source.homework}"
    histories = read_note(gradebook, note_name)
    graded = [each for each in submissions if each.read_autograded(gradebook)]
    by_id = {normalize_text(m): each for each in graded for m in each.record.members}
    # The workbook names directories, and a group's may equal the id of a student.
    for each in submissions:
        by_id.pop(normalize_text(each.student), None)
    by_id |= {normalize_text(each.student): each for each in graded}
    messages, valid_rows = [], defaultdict(list)
    for row in rows:
        student, item = row.key
        try:
            if student not in by_id:
                raise RefusedRowError("there is no graded submission with this id")
            key = by_id[student].student, item
            validate_row(
                gradebook, by_id[student], row, histories.get("/".join(key), {})
            )
            valid_rows[key].append(row)
        except RefusedRowError as error:
            messages.append(f"Refused {row.location}: {error}.")
    for key, group in valid_rows.items():
        try:
            history = histories.setdefault("/".join(key), {})
            apply_rows(gradebook, by_id[normalize_text(key[0])], group, history)
        except RefusedRowError as error:
            messages += [f"Refused {row.location}: {error}." for row in group]
    write_note(gradebook, note_name, histories)
    gradebook.db.commit()
    return messages


def get_number(row: MarkRow, column: str) -> float | None:
    return parse_number(normalize_text(row.get_text(column)))


def get_signature(row: MarkRow) -> str:
    """Return what identifies the content of `row` among an item's imported rows."""
    return " ".join(map(row.get_text, ("version", "max_points", "points", "comment")))


def find_item(
    gradebook: Gradebook, submission: Submission, item: str
) -> tuple[Grade, ItemState]:
    grade = next(g for g in submission.find_entry(gradebook).grades if g.name == item)
    return grade, read_item_states(gradebook, submission)[item]


def validate_row(
    gradebook: Gradebook, submission: Submission, row: MarkRow, history: History
) -> None:
    """Raise RefusedRowError unless `row` is a valid mark for the current `submission`."""
    item, points = row.key[1], get_number(row, "points")
    if item not in submission.source.points:
        raise RefusedRowError(
            f"item must be one of {', '.join(submission.source.points)}"
        )
    grade, state = find_item(gradebook, submission, item)
    # A row that a marker added has no version; it refers to the answer at its first import.
    version = row.get_text("version") or history.get("rows", {}).get(get_signature(row))
    if version not in (None, state.version):
        raise RefusedRowError("the answer has changed since; mark its new row")
    if get_number(row, "max_points") not in (None, state.max_score):
        raise RefusedRowError("the item's maximum has changed since; mark its new row")
    if row.get_text("points") and (points is None or points > state.max_score):
        raise RefusedRowError(
            f"points must be a number from 0 to {format_number(state.max_score)}; got "
            f"{row.get_text('points')!r}"
        )
    is_test = get_role(get_graded_cells(submission.source.notebook)[item]) == "test"
    is_new = get_signature(row) not in history.get("rows", {})
    is_override = is_test and points not in (None, grade.auto_score, grade.manual_score)
    if is_new and is_override and not row.get_text("comment"):
        raise RefusedRowError("overriding an automatic score needs a reason in comment")


def apply_rows(
    gradebook: Gradebook, submission: Submission, rows: list[MarkRow], history: History
) -> None:
    """Store the valid `rows` for one item of `submission`, and add them to `history`."""
    item = rows[0].key[1]
    grade, state = find_item(gradebook, submission, item)
    is_open, imported = state.is_open(grade), history.setdefault("rows", {})
    is_unmarked = grade.manual_score is None and grade.auto_score is None
    # Importing a row again must not undo a later change in Formgrader or in another file.
    rows = [
        row
        for row in rows
        if get_signature(row) not in imported
        or is_unmarked
        or (is_open and row.get_text("review"))
    ]
    scored = {
        points: row for row in rows if (points := get_number(row, "points")) is not None
    }
    if len(scored) > 1:
        marks = (f"{format_number(p)} in {row.path.name}" for p, row in scored.items())
        raise RefusedRowError(f"the marks conflict: {' and '.join(marks)}")
    for points, row in scored.items():
        source = [str(row.path.resolve()), grade.manual_score]
        is_deliberate = history.get("source") == source or (
            get_number(row, "current") == grade.manual_score
        )
        if grade.manual_score not in (None, points) and not (is_open or is_deliberate):
            current = format_number(grade.manual_score)
            raise RefusedRowError(
                f"it conflicts with the mark {current} in the gradebook; to replace that, "
                f"write {current} in the column current"
            )
        is_accepted = grade.manual_score is None and points == grade.auto_score
        grade.manual_score = None if is_accepted else points
        grade.needs_manual_grade = False
        history["source"] = [source[0], points]
    comments = dict.fromkeys(filter(None, (row.get_text("comment") for row in rows)))
    if comments:
        write_comment(gradebook, submission, item, "\n".join(comments))
    imported.update(dict.fromkeys(map(get_signature, rows), state.version))


def write_comment(
    gradebook: Gradebook, submission: Submission, item: str, text: str
) -> None:
    """Store `text` on `item`. A test has no comment, so its answer's gains a line."""
    comments = {each.name: each for each in submission.find_entry(gradebook).comments}
    if item in comments:
        comments[item].manual_comment = text
        return
    cells = submission.source.notebook.cells
    answer_cell = find_answer_cell(cells, list(map(get_grade_id, cells)).index(item))
    if answer_cell:
        comment = comments[get_grade_id(answer_cell)]
        lines = (comment.manual_comment or "").splitlines()
        lines = [line for line in lines if not line.startswith(f"{item}: ")]
        comment.manual_comment = "\n".join(
            [*lines, f"{item}: {' '.join(text.split())}"]
        )


def count_new_rows(gradebook: Gradebook, homework: str, rows: list[MarkRow]) -> int:
    """Return how many of `rows` have points, and have never been imported for `homework`."""
    histories = read_note(gradebook, f"imported_marks/{homework}")
    return sum(
        get_signature(row) not in histories.get("/".join(row.key), {}).get("rows", {})
        for row in rows
        if row.get_text("points")
    )
