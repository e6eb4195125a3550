"""A student's feedback page: one file, with no script and no external resource."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache

from markupsafe import Markup
from nbformat import NotebookNode
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from ..course.maths import render_markdown
from ..i18n import _, get_language, use_language
from .cells import get_grade_id, get_graded_cells, get_role, is_unanswered
from .marks import Marks
from .parsing import parse_code
from .rows import is_unattempted
from .spreadsheet_text import format_number
from .student_markdown import ZERO_WIDTH_SPACE
from .templating import classify_score, get_title, load_template, translate_cell

MAX_HIGHLIGHTED_LENGTH = 20_000  # characters of a cell
# The first line of a statement, without its "(build, 3 points)".
HEADING = re.compile(r"##+ (.+?) *(?:[(（][^()（）\n]*[)）])?$", re.MULTILINE)
LEXER, FORMATTER = PythonLexer(), HtmlFormatter()

render_statement = lru_cache(maxsize=64)(render_markdown)


@dataclass
class Section:
    """A graded cell, with the answers above it."""

    name: str
    title: str
    points: float
    score: float | None
    is_overridden: bool
    is_under_review: bool
    is_blank: bool
    question: Markup
    answers: list[Markup]
    errors: list[str]
    advice: list[Markup]
    comments: list[str]

    @property
    def score_class(self) -> str:
        """The CSS class for the score."""
        score = None if self.is_under_review else self.score
        return classify_score(score, self.points, self.is_blank)


def render_feedback_page(
    notebook: NotebookNode, name: str, student: str, marks: Marks
) -> str:
    """Return the HTML for `student`, from the autograded `notebook` `name` and its `marks`."""
    with use_language(notebook.metadata.tutorlib.language):
        sections = list(create_sections(notebook, name, marks))
        total = format_number(sum(section.points for section in sections))
        labels = {
            "student": _("Feedback for {student}").format(student=student),
            "score": _("{score} of {total} points").format(
                score=format_number(marks.score), total=total
            ),
            "provisional": _(
                "This is the score so far: some answers are still to be marked."
            ),
            "penalty": _("{points} points were taken off for lateness.").format(
                points=format_number(marks.penalty)
            ),
            "unmarked": _("To be marked"),
            "review": _("A marker will review this score."),
            "blank": _("Not attempted."),
            "overridden": _("Your marker set this score."),
            "question": _("The question"),
            "answer": _("Your answer"),
            "error": _("An error came up when this ran:"),
            "comment": _("From your marker"),
        }
        return load_template("feedback").render(
            title=get_title(notebook, name),
            language=get_language().replace("_", "-"),
            labels=labels,
            marks=marks,
            sections=sections,
        )


def create_sections(
    notebook: NotebookNode, name: str, marks: Marks
) -> Iterator[Section]:
    graded_cells, cells = get_graded_cells(notebook), []
    for cell in notebook.cells:
        cells.append(cell)
        if get_grade_id(cell) in graded_cells:
            yield create_section(cells, name, marks)
            cells = []


def create_section(cells: list[NotebookNode], name: str, marks: Marks) -> Section:
    """Return the section for `cells`, of which the last is graded."""
    cell, grade_id = cells[-1], get_grade_id(cells[-1])
    student_cells = [c for c in cells if get_role(c) in ("answer", "written", "own")]
    answers = list(filter(is_answer, student_cells))
    statements = [
        c for c in cells if get_role(c) == "given" and c.cell_type == "markdown"
    ]
    statement = translate_cell(statements[-1], name) if statements else ""
    heading, is_test = HEADING.match(statement), get_role(cell) == "test"
    # An answer whose definition failed was attempted, although the check finds none.
    is_blank = is_unattempted(cell) and not list_errors(answers)
    is_correct = is_test and cell.metadata.tutorlib.passed
    question = "" if is_test else statement[heading.end() if heading else 0 :]
    return Section(
        name=grade_id,
        title=heading[1] if heading else f"`{grade_id}`",
        points=cell.metadata.nbgrader.points,
        score=marks.scores.get(grade_id),
        is_overridden=is_test and grade_id in marks.manual_scores,
        is_under_review=grade_id in marks.review_reasons,
        is_blank=is_blank,
        question=Markup(render_statement(question)),
        answers=[] if is_blank else list(map(render_answer, answers)),
        errors=[] if is_correct or is_blank else list_errors([*student_cells, cell]),
        advice=[] if is_blank else list_advice(cell),
        comments=[
            marks.comments[n] for n in map(get_grade_id, cells) if n in marks.comments
        ],
    )


def is_answer(cell: NotebookNode) -> bool:
    """Whether the student's `cell` is an answer, and not a scratch cell or a stub."""
    if get_role(cell) == "own":
        return cell.cell_type == "code" and bool(parse_code(cell.source).function_names)
    return not is_unanswered(cell)


def list_errors(cells: list[NotebookNode]) -> list[str]:
    outputs = (output for cell in cells for output in cell.get("outputs", []))
    return list(dict.fromkeys(o.evalue for o in outputs if o.output_type == "error"))


def list_advice(cell: NotebookNode) -> list[Markup]:
    """Return the HTML outputs of `cell`, which only the checks produce."""
    bundles = (output.get("data", {}) for output in cell.get("outputs", []))
    return [Markup(bundle["text/html"]) for bundle in bundles if "text/html" in bundle]


def render_answer(cell: NotebookNode) -> Markup:
    """Return the student's `cell` as HTML in which their own HTML stays text."""
    if cell.cell_type == "code" and len(cell.source) <= MAX_HIGHLIGHTED_LENGTH:
        return Markup(highlight(cell.source, LEXER, FORMATTER))
    if cell.cell_type == "markdown":
        text = cell.source.replace(f"<{ZERO_WIDTH_SPACE}", "<")  # for formulas: a<b
        with suppress(Exception):  # such as a RecursionError on deep nesting
            return Markup(
                render_markdown(
                    text,
                    escape=True,
                    allow_harmful_protocols=False,
                    attachments=cell.get("attachments"),
                )
            )
    return Markup("<pre>{}</pre>").format(cell.source)
