"""Render the cells of a notebook as HTML that works offline."""

import re
from dataclasses import dataclass
from pathlib import Path

from markupsafe import Markup
from nbconvert import HTMLExporter
from nbformat import NotebookNode, v4

from .maths import render_markdown

TEMPLATE_DIRECTORY = Path(__file__).parent / "templates"
NOTEBOOK_HREF = re.compile(
    r'(href="(?![a-z]+:)[^"#]*)(?:\.ipynb|(?<=glossary)\.md)(?=["#])'
)


@dataclass(frozen=True)
class RenderedCell:
    id: str
    slide_type: str
    html: Markup
    points: float | None  # of a test cell


class CellRenderer:
    """One instance serves a whole export, because nbconvert's template loads slowly."""

    def __init__(self) -> None:
        self.exporter = HTMLExporter(
            template_name="basic",
            template_file=str(TEMPLATE_DIRECTORY / "cell.html.j2"),
            filters={"offline_markdown": render_markdown},
        )

    def render_cells(
        self, notebook: NotebookNode, directory: Path
    ) -> list[RenderedCell]:
        """Render `notebook`, whose images are relative to `directory`."""
        return [
            RenderedCell(
                cell.get("id", ""),
                get_slide_type(cell),
                Markup(self.render_cell(cell, directory)),
                cell.metadata.get("nbgrader", {}).get("points")
                if cell.cell_type == "code"
                else None,
            )
            for cell in notebook.cells
        ]

    def render_cell(self, cell: NotebookNode, directory: Path) -> str:
        if cell.cell_type != "markdown":
            return self.exporter.from_notebook_node(v4.new_notebook(cells=[cell]))[0]
        html = render_markdown(
            cell.source,
            embed_images=True,
            path=str(directory),
            attachments=cell.get("attachments"),
        )
        return '<div class="prose">' + NOTEBOOK_HREF.sub(r"\1.html", html) + "</div>"


def get_slide_type(cell: NotebookNode) -> str:
    return str(cell.metadata.get("slideshow", {}).get("slide_type", "-"))
