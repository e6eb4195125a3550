"""Convert Markdown and LaTeX to HTML that needs no script and no network."""

from html import escape
from xml.etree.ElementTree import tostring

import mistune
from latex2mathml.converter import convert_to_element


def render_mathml(latex: str, display: str) -> str:
    """Return `latex` as MathML, or as source code if it is invalid."""
    try:
        formula = convert_to_element(
            latex.replace("{aligned}", "{align*}"), display=display
        )
    except Exception:  # the converter's errors share no base class
        return f'<code class="invalid-formula">{escape(latex)}</code>'
    for element in formula.iter():
        for attribute in ("href", "style"):
            element.attrib.pop(attribute, None)
        name = element.text or ""
        if element.tag in ("mi", "mo") and len(name) > 1 and name.isalpha():
            element.tag = (
                "mo"  # a function such as log, which TeX surrounds with thin spaces
            )
            element.attrib.update(lspace="0.15em", rspace="0.15em")
        elif name == "&#x0007C;":  # no space inside the bars of |x|
            element.attrib.update(lspace="0", rspace="0")
    # Symbols are stored as character references; all other text stays escaped.
    return tostring(formula, encoding="unicode").replace("&amp;#x", "&#x")


class MathRenderer(mistune.HTMLRenderer):
    def inline_math(self, text: str) -> str:
        return render_mathml(text, "inline")

    def block_math(self, text: str) -> str:
        return render_mathml(text, "block")


_markdown = mistune.create_markdown(renderer=MathRenderer(), plugins=["math", "table"])


def render_text(text: str) -> str:
    """Return the Markdown `text` as HTML. Any HTML in `text` is escaped."""
    return str(_markdown(text))
