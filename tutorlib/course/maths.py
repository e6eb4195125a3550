"""Markdown to HTML whose formulas are MathML, so that no script or server is needed."""

from html import escape as escape_html
from typing import Any

from markupsafe import Markup
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath

from ..practice.markup import render_mathml


class OfflineRenderer(IPythonRenderer):
    def inline_math(self, body: str) -> str:
        return render_mathml(body, "inline")

    def block_math(self, body: str) -> str:
        return render_mathml(body, "block")

    def latex_environment(self, name: str, body: str) -> str:
        return self.block_math(rf"\begin{{{name}}}{body}\end{{{name}}}")

    def heading(self, text: str, level: int, **attributes: Any) -> str:
        # JupyterLab's anchor, so that one link works in the notebook and on the site.
        anchor = escape_html(Markup(text).striptags().replace(" ", "-"))
        return f'<h{level} id="{anchor}">{text}</h{level}>\n'

    def _html_embed_images(self, html: str) -> str:
        # nbconvert also closes open tags here, which would unfold every <details>.
        return super()._html_embed_images(html) if "<img" in html else html


def render_markdown(text: str, escape: bool = False, **options: object) -> str:
    """With `escape`, HTML in the text stays text; `options` are nbconvert's renderer's."""
    renderer = OfflineRenderer(escape=escape, exclude_anchor_links=True, **options)  # type: ignore[arg-type]
    return MarkdownWithMath(renderer=renderer).render(text)
