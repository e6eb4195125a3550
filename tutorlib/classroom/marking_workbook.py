"""Write grades/HW-marking.xlsx: a row for each written answer and each open review."""

import io
import re
from base64 import b64decode
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from nbformat import NotebookNode
from openpyxl import Workbook
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
from openpyxl.drawing.image import Image
from openpyxl.styles import Alignment, Font, PatternFill
from openpyxl.utils import get_column_letter
from PIL import Image as PillowImage

from ..course.files import write_atomically
from ..errors import UserError
from .answer_cells import find_answer_cell, format_answer
from .cells import get_grade_id, get_role, is_unanswered
from .mark_files import COLUMNS, INPUT_COLUMNS, MarkRow, read_mark_sheets
from .rows import Row
from .scoring import list_messages
from .sheets import parse_number
from .student_markdown import ZERO_WIDTH_SPACE

MAX_CELL_LENGTH = 16_000  # characters; Excel allows 32,767 UTF-16 code units
PICTURE_SIZE = 300  # pixels
COLUMN_WIDTHS = {"answer": 70, "rubric": 70, "review": 35, "comment": 45, "item": 16}
NUMERIC_COLUMNS = "max_points", "current", "points"
ALIGNMENT = Alignment(wrap_text=True, vertical="top")
INPUT_FILL = PatternFill("solid", fgColor="FFF8DC")
PICTURE_LINK = re.compile(r"!\[\]\(attachment:\w+\)")

type Entry = tuple[
    dict[str, str], list[str]
]  # cells by heading, and pictures in Base64


def update_marking_workbook(path: Path, rows: list[Row]) -> list[MarkRow]:
    """Write the workbook for `rows` to `path`, keeping every row that was typed into.

    Returns those rows. Raises UserError, and leaves the file, if they cannot all be kept.
    """
    sheets = read_mark_sheets(path) if path.exists() else [[]]
    if len(sheets) > 1 or sheets[0] is None:
        raise UserError("it has a sheet that tutorlib did not write.")
    kept = list(sheets[0])
    entries: list[Entry] = []
    for cells, pictures in (entry for row in rows for entry in create_entries(row)):
        columns = "student", "item", "version", "max_points", "review"
        same = [
            r for r in kept if all(r.get_text(c) in (cells[c], "") for c in columns)
        ]
        is_shown = same and (same[0].get_text("review") or not cells["review"])
        if is_shown and same[0].get_text("version"):
            kept.remove(same[0])
            cells = same[0].cells
        entries.append((cells, pictures))
    entries += [(row.cells, []) for row in kept]
    entries.sort(
        key=lambda entry: entry[0]["item"]
    )  # a marker reads one question at a time
    write_atomically(path, format_workbook(entries))
    return sheets[0]


def create_entries(row: Row) -> Iterator[Entry]:
    """Yield an entry for each cell of `row` that a person marks or must review."""
    if not (row.submission and row.notebook and row.marks):
        return
    source, cells, marks = row.submission.source, row.notebook.cells, row.marks
    for index, cell in enumerate(cells):
        name, is_test = get_grade_id(cell), get_role(cell) == "test"
        reasons = marks.review_reasons.get(name, [])
        if name not in source.points or (
            not reasons and (is_test or is_unanswered(cell))
        ):
            continue
        answer = PICTURE_LINK.sub(
            "[picture, at the right]", format_answer(cells, index)
        )
        if is_test:
            answer = "\n\n".join([answer, *list_messages(cell)])
        elif files := ", ".join(row.submission.record.unread_files):
            answer += (
                f"\n\n[Also in submitted/{row.student}/{source.homework}/: {files}]"
            )
        current = marks.manual_scores.get(
            name, cell.metadata.get("tutorlib", {}).get("score")
        )
        values = {
            "student": row.student,
            "item": name,
            "answer": answer.replace(ZERO_WIDTH_SPACE, ""),
            "rubric": format_rubric(source.solution, name),
            "review": "; ".join(reasons),
            "max_points": f"{source.points[name]:g}",
            "current": "" if current is None else f"{current:g}",
            "version": marks.versions[name],
        }
        bundles = cell.get("attachments", {}).values()
        yield values, [data for bundle in bundles for data in bundle.values()]


def format_rubric(solution: NotebookNode, name: str) -> str:
    """Return the cell `name` of `solution`; for a test, after its model answer."""
    for index, cell in enumerate(solution.cells):
        if get_grade_id(cell) == name:
            model = get_role(cell) == "test" and find_answer_cell(solution.cells, index)
            return f"{model.source}\n\n{cell.source}" if model else str(cell.source)
    return ""  # it is in nbgrader's header or footer


def format_workbook(entries: list[Entry]) -> bytes:
    """Return an xlsx file with a row for each of `entries`."""
    headings = list(
        dict.fromkeys([*COLUMNS, *(h for cells, _ in entries for h in cells)])
    )
    workbook, output = Workbook(), io.BytesIO()
    sheet = workbook.worksheets[0]
    sheet.title, sheet.freeze_panes = "Marking", "C2"
    for column, heading in enumerate(headings, 1):
        write_cell(sheet.cell(1, column), heading, False)
        sheet.cell(1, column).font = Font(bold=True)
        width = COLUMN_WIDTHS.get(heading, 14)
        sheet.column_dimensions[get_column_letter(column)].width = width
    sheet.column_dimensions[
        "A"
    ].number_format = "@"  # an added id keeps its leading zeros
    for number, (cells, pictures) in enumerate(entries, 2):
        for column, heading in enumerate(headings, 1):
            cell = sheet.cell(number, column)
            write_cell(cell, cells.get(heading, ""), heading in NUMERIC_COLUMNS)
            if heading in INPUT_COLUMNS:
                cell.fill = INPUT_FILL
        for column, picture in enumerate(pictures, len(headings) + 1):
            with suppress(Exception):  # the data is the student's, and may be invalid
                add_picture(
                    sheet, number, get_column_letter(column), b64decode(picture)
                )
    sheet.auto_filter.ref = sheet.dimensions
    workbook.save(output)
    return output.getvalue()


def write_cell(cell: Any, text: str, is_numeric: bool) -> None:
    """Store `text` in `cell`, as a number if `is_numeric`, and never as a formula."""
    cell.alignment = ALIGNMENT
    if is_numeric and (number := parse_number(text)) is not None:
        cell.value = number
    elif text:
        if len(text) > MAX_CELL_LENGTH:
            text = f"{text[:MAX_CELL_LENGTH]}\n[Truncated; Formgrader shows the rest.]"
        cell.value = re.sub("[\ufffe\uffff]", "", ILLEGAL_CHARACTERS_RE.sub("", text))
        cell.data_type, cell.quotePrefix = "s", True


def add_picture(sheet: Any, row_number: int, column_letter: str, data: bytes) -> None:
    """Anchor a thumbnail of the image `data` at a cell of `sheet`."""
    thumbnail = io.BytesIO()
    with PillowImage.open(
        io.BytesIO(data), formats=("PNG", "JPEG", "GIF", "WEBP")
    ) as image:
        image.thumbnail((2 * PICTURE_SIZE, PICTURE_SIZE))
        image.convert("RGBA").save(thumbnail, "PNG")
    sheet.add_image(Image(thumbnail), f"{column_letter}{row_number}")
    sheet.column_dimensions[column_letter].width = 2 * PICTURE_SIZE / 7  # in characters
    sheet.row_dimensions[
        row_number
    ].height = PICTURE_SIZE  # in points, so with a margin
