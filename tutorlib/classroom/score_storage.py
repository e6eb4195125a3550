"""Store an executed submission's scores, and decide which of its cells need review.

A mark or a resolution holds for the answer and the maximum that the marker saw.
"""

from dataclasses import asdict, replace
from hashlib import sha256
from typing import Any

from nbformat import NotebookNode
from nbgrader.api import Grade, Gradebook

from .answer_cells import format_answer
from .cell_results import create_text_output
from .cells import get_grade_id, get_graded_cells, get_role, is_unanswered
from .course import read_note, write_note
from .marks import ItemState, load_marks, read_item_states
from .student_markdown import ZERO_WIDTH_SPACE
from .submission import Submission

CHANGED_REASON = "the answer or its points changed after it was marked"


def save_scores(
    gradebook: Gradebook, submission: Submission, notebook: NotebookNode
) -> None:
    """Commit the scores in `notebook`, the executed `submission`, to `gradebook`.

    `notebook` gains its fingerprint, and the reasons for review for Formgrader to show.
    """
    source, note = submission.source, read_note(gradebook, submission.note_name)
    gradebook.update_or_create_student(submission.student)
    time = submission.record.submission_time
    gradebook.update_or_create_submission(
        source.homework, submission.student
    ).timestamp = time
    entry, states = (
        submission.find_entry(gradebook),
        read_item_states(gradebook, submission),
    )
    grades = {grade.name: grade for grade in entry.grades}
    is_same_attempt = note.get("attempt") == submission.record.digest
    attempt_reasons = assign_attempt_reasons(submission, notebook)
    helper_modules = [
        p.read_bytes() for n, p in submission.files.items() if n.endswith(".py")
    ]
    new_states = {}
    for index, cell in enumerate(notebook.cells):
        if (name := get_grade_id(cell)) not in source.points:
            continue
        grade, result = grades[name], cell.metadata.get("tutorlib", {})
        grade.auto_score = result.get("score", 0.0 if is_unanswered(cell) else None)
        parts = [format_answer(notebook.cells, index).encode()]
        parts += helper_modules if cell.cell_type == "code" else []
        # With a letter first, a spreadsheet does not take it for a number.
        digest = "v" + sha256(b"\0".join(parts)).hexdigest()[:11]
        state = ItemState(
            digest, digest, source.points[name], attempt_reasons.get(name, [])
        )
        previous = states.get(name) or migrate_state(note, cell, grade, state)
        if is_same_attempt or previous.digest == digest:
            state = replace(state, version=previous.version)
        state = update_review(previous, state, grade, result.get("review_reasons", []))
        is_unmarked = grade.auto_score is None and grade.manual_score is None
        grade.needs_manual_grade = is_unmarked or bool(state.open_reasons)
        new_states[name] = state
    show_reasons(notebook, entry.comments, new_states)
    stamp = {
        "fingerprint": submission.fingerprint,
        "environment": submission.environment,
    }
    notebook.metadata.tutorlib.update(stamp)
    items = {name: asdict(state) for name, state in new_states.items()}
    note = stamp | {"attempt": submission.record.digest, "items": items}
    write_note(gradebook, submission.note_name, note)
    load_marks(gradebook, submission)  # for its penalty, which Formgrader shows
    gradebook.db.commit()


def update_review(
    previous: ItemState, state: ItemState, grade: Grade, score_reasons: list[str]
) -> ItemState:
    """Return `state` with its open reasons, given what a marker did since `previous`.

    `score_reasons` concern the automatic score of `grade`, so a manual score settles them.
    """
    is_overridden = grade.manual_score is not None
    is_marked = is_overridden or bool(grade.extra_credit)
    reviewed = previous.reviewed
    if (is_marked or previous.open_reasons) and not previous.is_open(grade):
        reviewed = previous.version, previous.max_score, previous.reasons
    reasons = state.reasons + score_reasons
    if reviewed and (reviewed[0], reviewed[1]) == (state.version, state.max_score):
        candidates = state.reasons if is_overridden else reasons
        open_reasons = [reason for reason in candidates if reason not in reviewed[2]]
    else:
        open_reasons = [CHANGED_REASON] * is_marked + reasons
    return replace(
        state,
        reasons=reasons,
        open_reasons=open_reasons,
        manual_score=grade.manual_score,
        reviewed=reviewed,
    )


def migrate_state(
    note: dict[str, Any], cell: NotebookNode, grade: Grade, state: ItemState
) -> ItemState:
    """Return the previous state of a `cell` that has none stored; `state` is its new one.

    The first release's `note` has a digest of the cell, its score and its maximum.
    """
    state, name = replace(state, reasons=[]), get_grade_id(cell)
    if name not in note.get("answers", {}):
        return state
    text = cell.source.replace(f"]{ZERO_WIDTH_SPACE}", "]")
    scores = [0, 0.0] if grade.auto_score == 0 else [grade.auto_score]
    texts = (f"{text} {score} of {state.max_score}" for score in scores)
    is_same = note["answers"][name] in (sha256(t.encode()).hexdigest() for t in texts)
    was_outdated = grade.needs_manual_grade and name in note["outdated"]
    return (
        state if is_same and not was_outdated else replace(state, digest="", version="")
    )


def assign_attempt_reasons(
    submission: Submission, notebook: NotebookNode
) -> dict[str, list[str]]:
    """Return the reasons that concern all of `submission`, by the cell that resolves them."""
    cells = get_graded_cells(notebook)
    reasons: dict[str, list[str]] = {name: [] for name in cells}
    # Not a written answer, if possible: marking it would resolve the reasons unread.
    tests = [name for name, cell in cells.items() if get_role(cell) == "test"]
    for name in (tests or list(cells))[:1]:
        reasons[name] += submission.review_reasons
    if files := ", ".join(submission.record.unread_files):
        for name in filter(lambda name: is_unanswered(cells[name]), cells):
            reasons[name].append(f"the answer is blank, and nobody has read {files}")
    return reasons


def show_reasons(
    notebook: NotebookNode, comments: list[Any], states: dict[str, ItemState]
) -> None:
    """Put the open reasons in `states` into the outputs of `notebook` or into `comments`."""
    messages = {
        name: f"Needs review: {'; '.join(state.open_reasons)}."
        for name, state in states.items()
        if state.open_reasons
    }
    cells = {get_grade_id(cell): cell for cell in notebook.cells}
    for comment in comments:
        default = "No response." if is_unanswered(cells[comment.name]) else None
        comment.auto_comment = messages.get(comment.name, default)
    for name, message in messages.items():
        if get_role(cells[name]) == "test":
            text = f"{message}\n{cells[name].metadata.tutorlib.judge_error}"
            cells[name].outputs.insert(0, create_text_output(text))
