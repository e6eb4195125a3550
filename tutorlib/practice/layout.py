"""Render a worksheet as HTML. Forms, papers and keys differ only in their fields."""

from collections.abc import Callable, Sequence
from html import escape
from typing import Any

import numpy as np

from ..i18n import _
from .markup import render_text
from .notation import format_equation, format_point, join_sentences
from .worksheet import Field, Step, Worksheet

type FieldRenderer = Callable[[Field, str], str]  # takes a field and its label

GRID_SPACING = 20  # SVG units per coordinate unit


def render_statement(
    worksheet: Worksheet, inputs: dict[str, Any], square_root: str = "sqrt(2)"
) -> str:
    """Return the statement and data of `worksheet`, and a plot of any 2-D `inputs["X"]`.

    `square_root` is the example of a root in the instructions, as typed or as written.
    """
    header, *rows = worksheet.data
    table = render_table(header, rows, lambda field, label: "")
    is_planar = np.shape(inputs.get("X", []))[1:] == (2,)
    plot = render_plot(inputs["X"], inputs.get("centers", [])) if is_planar else ""
    text = render_text(worksheet.statement)
    instructions = escape(describe_notation(worksheet, square_root))
    notation = f'<p class="notation">{instructions}</p>'
    return f'<div class="statement"><div>{text}{table}{notation}</div>{plot}</div>'


def render_plot(X: Any, centers: Any) -> str:
    """Return an SVG grid with the points `X` and `centers`, whose coordinates are >= 0."""
    right, top = np.ceil(np.max([*X, *centers], axis=0)).astype(int) + 1
    unit = GRID_SPACING
    font_size = max(
        11, right + 1, top + 1
    )  # a larger grid is printed at a smaller scale

    def render_label(x: float, y: float, text: object, anchor: str = "middle") -> str:
        position = f'x="{x * unit:g}" y="{-y * unit:g}"'
        return f'<text {position} text-anchor="{anchor}">{text}</text>'

    lines = [f"M{x * unit} 0V{-top * unit}" for x in range(right + 1)]
    lines += [f"M0 {-y * unit}H{right * unit}" for y in range(top + 1)]
    marks = [f'<path d="{"".join(lines)}" stroke="#8886" stroke-width="0.7"/>']
    marks += [render_label(x, -0.75, x) for x in range(0, right + 1, 2)]
    marks += [render_label(-0.55, y - 0.2, y) for y in range(0, top + 1, 2)]
    for index, (x, y) in enumerate(X):
        marks.append(f'<circle cx="{x * unit}" cy="{-y * unit}" r="3"/>')
        marks.append(render_label(x + 0.1, y + 0.2, format_point(index), "start"))
    for index, (x, y) in enumerate(centers):
        cross = f"M{x * unit - 4} {-y * unit - 4}l8 8m0 -8l-8 8"
        marks.append(f'<path d="{cross}" stroke="currentColor" stroke-width="2"/>')
        marks.append(render_label(x + 0.3, y + 0.2, f"μ{index}", "start"))
    width, height = (right + 1.5) * unit, (top + 1.5) * unit
    return (
        f'<svg aria-hidden="true" width="{width:g}" height="{height:g}" '
        f'viewBox="{-unit} {-(top + 0.5) * unit:g} {width:g} {height:g}" '
        f'fill="currentColor" font-size="{font_size}">{"".join(marks)}</svg>'
    )


def render_table(
    header: Sequence[str], rows: Sequence[Sequence[Any]], render_field: FieldRenderer
) -> str:
    """Return a table of `header`, if any, and `rows`; `render_field` fills each field."""
    lines = ["".join(f"<th>{escape(text)}</th>" for text in header)] if header else []
    for row in rows:
        cells, row_label = [], ""
        for index, cell in enumerate(row):
            if isinstance(cell, Field):
                label = f"{row_label} {header[index] if header else ''}".strip()
                cells.append(
                    f'<td class="{cell.kind}">{render_field(cell, label)}</td>'
                )
            else:
                row_label = cell or row_label
                cells.append(f'<td class="given">{escape(cell)}</td>')
        lines.append("".join(cells))
    body = "".join(f"<tr>{line}</tr>" for line in lines)
    return f'<div class="table"><table>{body}</table></div>'


def render_step(step: Step, render_field: FieldRenderer, note: str = "") -> str:
    """Return `step` as a list item, with the HTML `note` after its prompt."""
    table = render_table(step.header, step.rows, render_field)
    return f"<li>{render_text(step.prompt)}{note}{table}</li>"


def render_rule(step: Step) -> str:
    """Return the rule of `step`, as part of the working."""
    return f'<div class="working">{render_text(step.rule)}</div>' if step.rule else ""


def render_working(field: Field, label: str = "") -> str:
    """Return the working and the answer of `field`. `label` is unused."""
    if field.kind == "number":
        prefix, result = format_equation(field.answer, field.working)
    else:
        prefix = f"{field.working} → " if field.working else ""
        is_set = field.kind == "set"
        result = ", ".join(map(str, field.answer)) if is_set else field.answer
    return f'<div class="working">{escape(prefix)}<b>{escape(result)}</b></div>'


def render_input(field: Field, label: str) -> str:
    """Return the control for `field`, with the accessible name `label`, and its working."""
    name = f'aria-label="{escape(label)}"'
    if field.kind == "choice":
        options = "".join(f"<option>{escape(o)}</option>" for o in ["", *field.options])
        control = f"<select {name}>{options}</select>"
    else:
        control = f'<input type="text" autocomplete="off" {name}>'
    return control + render_working(field)


def describe_notation(worksheet: Worksheet, square_root: str) -> str:
    """Return how to write the values of `worksheet`, with `square_root` as an example."""
    kinds = {f.kind for step in worksheet.steps for f in step.iterate_fields()}
    sentences = []
    if "number" in kinds and not worksheet.is_integral:
        template = _("Give exact values, such as 7/3 or {root}, or two decimal places.")
        sentences.append(template.format(root=square_root))
    if "set" in kinds:
        sentences.append(_("Name points by their numbers, as in 0, 2, 3."))
    return join_sentences(sentences)


def render_form(worksheet: Worksheet, inputs: dict[str, Any]) -> str:
    """Return the statement of `worksheet` for `inputs`, and its steps as controls."""
    steps = (render_step(s, render_input, render_rule(s)) for s in worksheet.steps)
    return f"{render_statement(worksheet, inputs)}<ol>{''.join(steps)}</ol>"


def encode_field(field: Field) -> dict[str, Any]:
    """Return `field` as JSON for `judgeValue` in question.js."""
    return {
        "kind": field.kind,
        "answer": np.asarray(field.answer).tolist(),
        "tolerance": field.tolerance,
        "mistakes": [
            {"value": np.asarray(value).tolist(), "reply": escape(reply)}
            for value, reply in field.mistakes
            if not np.array_equal(value, field.answer)
        ],
    }
