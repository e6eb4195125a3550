"""Measure and wrap the text of stills, without rendering it."""

import re
from functools import cache
from unicodedata import east_asian_width

from matplotlib import font_manager
from matplotlib.ft2font import LoadFlags

from .still import FONT_SIZE

# A line may break after a space or an East Asian character, but not before punctuation.
TOKEN = re.compile(r"(?:[\u2e80-\uffef]|[^\s\u2e80-\uffef]+)[，。；：、？！）]*\s*|\s+")


@cache
def measure_character(character: str) -> float:
    """Return the advance of `character` in ems, in DejaVu Sans: the widest font used."""
    if east_asian_width(character) in "WF":
        return 1.0
    font = font_manager.get_font(font_manager.findfont("DejaVu Sans"))
    font.set_size(100, 72)
    glyph = font.load_glyph(font.get_char_index(ord(character)), LoadFlags.NO_HINTING)
    return glyph.linearHoriAdvance / 65536 / 100


def measure_text(text: str) -> float:
    """Return the width in pixels of the longest line of `text`, at FONT_SIZE."""
    widths = (sum(map(measure_character, line)) for line in text.splitlines())
    return FONT_SIZE * max(widths, default=0)


def wrap_text(text: str, max_width: float, max_lines: int | None = None) -> list[str]:
    """Break `text` into lines of `max_width` pixels; truncate it after `max_lines`."""
    lines = []
    for paragraph in text.strip().splitlines():
        lines.append("")
        for token in TOKEN.findall(paragraph):
            is_too_wide = measure_text(token.rstrip()) > max_width
            for part in token if is_too_wide else [token]:
                if lines[-1] and measure_text(lines[-1] + part.rstrip()) > max_width:
                    lines.append("")
                lines[-1] += part
    lines = [line.rstrip() for line in lines]
    if max_lines and len(lines) > max_lines:
        return [*lines[: max_lines - 1], lines[max_lines - 1][:-1] + "…"]
    return lines
