"""The result of a test cell, and the outputs that record it in the notebook."""

import pickle
from dataclasses import dataclass, field
from hashlib import sha256
from math import isnan
from typing import Any

from nbformat import NotebookNode, from_dict

from .. import checks
from ..checks.hints.formatting import format_hint_html, format_hint_text
from ..checks.hints.hint import Hint
from .sandbox.replies import Reply

_rendered_html: dict[tuple[checks.Exercise, str, bytes], str] = {}


@dataclass
class CellResult:
    """The verdicts on a test cell's checks, and the outcome of its plain asserts."""

    verdicts: list[checks.Verdict] = field(default_factory=list)
    assert_fraction: float = 1.0
    assert_error: str = ""
    assert_status: str = ""  # "blank", or the reason why the process stopped
    hints: dict[str, Hint] = field(default_factory=dict)  # by exercise id

    @property
    def fraction(self) -> float:
        """The fraction of the cell's points that was earned."""
        fractions = [verdict.fraction for verdict in self.verdicts] or [1.0]
        return self.assert_fraction * sum(fractions) / len(fractions)

    @property
    def statuses(self) -> list[str]:
        """The status of each check and, if they have one, of the asserts."""
        statuses = ["timeout" if v.timed_out else v.status for v in self.verdicts]
        return [*statuses, *filter(None, [self.assert_status])]

    @property
    def errors(self) -> list[str]:
        """The message of each exception that the student's code raised."""
        errors = (error for verdict in self.verdicts for error in verdict.errors)
        return [*errors, *filter(None, [self.assert_error])]


def parse_partial_credit(value: str, max_points: float) -> float:
    """Return the fraction of `max_points` for a test whose result is the text `value`.

    As in nbgrader, a number is the score and anything else earns full points; here the
    score is clamped, and False and NaN earn nothing.
    """
    try:
        score = 0.0 if value == "False" else float(value)
    except ValueError:
        return 1.0
    if isnan(score):
        return 0.0
    return min(max(score / max_points, 0.0), 1.0) if max_points else 1.0


def create_output(output_type: str, **fields: Any) -> NotebookNode:
    # nbformat's constructor validates each output, which costs more than a check.
    defaults: dict[str, Any] = {"metadata": {}} if "data" in fields else {}
    return from_dict({"output_type": output_type, **defaults, **fields})


def create_error_output(message: str) -> NotebookNode:
    lines = message.splitlines()
    return create_output("error", ename="Error", evalue=message, traceback=lines)


def create_text_output(text: str) -> NotebookNode:
    return create_output("stream", name="stdout", text=text)


def convert_reply(reply: Reply) -> list[tuple[int, NotebookNode]]:
    """Return the outputs that show `reply`, each after its size in characters."""
    text = reply.text + reply.value
    outputs = [(len(text), create_text_output(text))] if text else []
    for picture in reply.pictures:
        output = create_output("display_data", data={"image/png": picture})
        outputs.append((len(picture), output))
    if reply.error:
        outputs.append((len(reply.error), create_error_output(reply.error)))
    return outputs


def render_verdict(verdict: checks.Verdict) -> dict[str, str]:
    """Return the feedback on `verdict`, by MIME type."""
    text = checks.format_text(verdict)
    # Drawing costs more than the check, and students who share a mistake share a picture.
    try:
        key = verdict.exercise, text, sha256(pickle.dumps(verdict.trial)).digest()
    except Exception:  # a case's `truth` may be any object
        return {"text/html": checks.format_html(verdict), "text/plain": text}
    if key not in _rendered_html:
        _rendered_html[key] = checks.format_html(verdict)
    return {"text/html": _rendered_html[key], "text/plain": text}


def record_result(
    cell: NotebookNode, result: CellResult, reasons: list[str], show_edit: bool
) -> None:
    """Write `result` and the review `reasons` into the outputs and metadata of `cell`.

    With `show_edit`, a hint includes the edit that makes the check pass.
    """
    score = round(result.fraction * cell.metadata.nbgrader.points, 2)
    cell.outputs = []
    for verdict in result.verdicts:
        cell.outputs.append(create_output("display_data", data=render_verdict(verdict)))
        hint = result.hints.get(verdict.exercise.id, Hint())
        if text := format_hint_text(hint):
            bundle = {
                "text/html": format_hint_html(hint, show_edit),
                "text/plain": text,
            }
            cell.outputs.append(create_output("display_data", data=bundle))
    if result.assert_error:
        cell.outputs.append(create_error_output(result.assert_error))
    data = {"text/plain": str(score)}
    cell.outputs.append(
        create_output("execute_result", data=data, execution_count=None)
    )
    cell.metadata.tutorlib = {
        "score": score,
        "passed": result.fraction == 1,
        "statuses": result.statuses,
        "mistakes": [v.mistake_id for v in result.verdicts if v.mistake_id],
        "edit_kinds": {name: h.kind for name, h in result.hints.items() if h.kind},
        "skipped_search_count": sum(
            v.needs_hint and v.exercise.id not in result.hints for v in result.verdicts
        ),
        "has_syntax_error": any("SyntaxError: " in error for error in result.errors),
        "review_reasons": reasons,
        "judge_error": "\n".join(v.judge_error for v in result.verdicts).strip(),
    }
