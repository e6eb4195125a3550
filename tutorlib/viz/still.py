"""The matplotlib style of all stills, and their figure class."""

from base64 import b64encode
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import deepcopy
from functools import cache
from html import escape
from io import BytesIO
from pathlib import Path
from typing import Any

import matplotlib as mpl
from cycler import cycler
from matplotlib import font_manager
from matplotlib.figure import Figure
from matplotlib.text import Text
from PIL import Image

from ..i18n import LOCALE, list_fonts
from .environment import is_standalone
from .palette import INK, LIGHT, hex_color

DPI = 96  # one figure pixel is one CSS pixel
POINTS_PER_PIXEL = 72 / DPI

# Scaled into a slide's 1180 x 520 px, a figure up to this size has text of 18 px or more.
FONT_SIZE = 15
MAX_WIDTH, MAX_HEIGHT = 980, 430
NARROW_WIDTH = 350  # fits a phone of 390 px

PICTURE_HTML = (
    '<picture class="tutorlib-still">{source}<img src="{url}" alt="{description}" '
    'width="{width}" height="{height}" data-min-font-size="{min_font_size}" '
    'style="max-width:100%;height:auto"></picture>'
)
SOURCE_HTML = (
    '<source media="(max-width: 560px)" srcset="{url}" width="{width}" '
    'height="{height}" data-min-font-size="{min_font_size}">'
)

STYLE: dict[Any, Any] = {
    "font.size": FONT_SIZE * POINTS_PER_PIXEL,
    "text.color": hex_color(INK),
    "figure.facecolor": LIGHT["background"],
    "savefig.facecolor": LIGHT["background"],
    "savefig.bbox": "standard",
    "axes.facecolor": LIGHT["background"],
    "axes.edgecolor": "#c9ced8",
    "axes.labelcolor": LIGHT["muted"],
    "axes.titlesize": "medium",
    "axes.titleweight": "normal",
    "axes.titlelocation": "left",
    "axes.axisbelow": True,
    "axes.prop_cycle": cycler(color=LIGHT["hues"].split()),
    "grid.color": LIGHT["grid"],
    "legend.frameon": False,
    "lines.linewidth": 2 * POINTS_PER_PIXEL,
    **{f"{axis}tick.color": LIGHT["muted"] for axis in "xy"},
    **{f"{axis}tick.major.size": 0 for axis in "xy"},
}


@cache
def register_font(path: Path) -> str:
    """Add the font at `path` to matplotlib, and return its family name."""
    font_manager.fontManager.addfont(path)
    return font_manager.FontProperties(fname=path).get_name()


@contextmanager
def use_style() -> Iterator[None]:
    """Apply STYLE, with the current language's fonts first."""
    fallback_fonts = sorted(LOCALE.glob("*/*.otf"))  # for data labels in other scripts
    families = [
        *map(register_font, list_fonts()),
        "DejaVu Sans",
        *map(register_font, fallback_fonts),
    ]
    with mpl.rc_context(STYLE | {"font.family": families}):
        yield


class Still(Figure):
    """A figure that is not registered with pyplot, so a cell displays it only once."""

    pixel_ratio = 2.0  # image pixels per CSS pixel
    description = ""  # alternative text
    render_narrow: Callable[[], Still] | None = None  # its layout for NARROW_WIDTH

    def savefig(self, *args: Any, **options: Any) -> None:
        with use_style():  # matplotlib creates the ticks while it draws
            super().savefig(*args, **options)

    def png(self) -> bytes:
        """Return the figure as the bytes of a PNG file."""
        file = BytesIO()
        self.savefig(file, format="png", dpi=DPI * self.pixel_ratio)
        return file.getvalue()

    def measure_layout(self) -> dict[str, float]:
        """Return `width`, `height` and `min_font_size` in CSS pixels."""
        width, height = (round(side * DPI) for side in self.get_size_inches())
        font_sizes = [
            float(text.get_fontsize()) / POINTS_PER_PIXEL
            for text in self.findobj(Text)
            if text.get_visible() and text.get_text().strip()
        ]
        min_font_size = round(min(font_sizes, default=FONT_SIZE), 2)
        return {"width": width, "height": height, "min_font_size": min_font_size}

    def create_narrow_figure(self) -> Still:
        """Return the figure laid out for a phone; by default, a resized copy."""
        if self.render_narrow:
            return self.render_narrow()
        narrow = deepcopy(self)
        height = min(self.get_figheight(), NARROW_WIDTH / DPI)
        narrow.set_size_inches(NARROW_WIDTH / DPI, height)
        return narrow

    def format_picture_html(self, png: bytes) -> str:
        """Return a <picture> of this figure's `png`, and of its narrow layout."""
        layout, source = self.measure_layout(), ""
        if layout["width"] > NARROW_WIDTH:
            narrow = self.create_narrow_figure()
            source = SOURCE_HTML.format(
                url=encode_webp_url(narrow.png()), **narrow.measure_layout()
            )
        return PICTURE_HTML.format(
            source=source,
            url=encode_webp_url(png),
            description=escape(self.description),
            **layout,
        )

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        png = self.png()
        bundle = {
            "image/png": b64encode(png).decode(),
            "text/plain": self.description or repr(self),
        }
        if is_standalone():
            bundle["text/html"] = self.format_picture_html(png)
        layout = self.measure_layout()
        image_metadata = {"width": layout["width"], "alt": self.description}
        return bundle, {"image/png": image_metadata, "tutorlib": layout}

    def _ipython_display_(self) -> None:
        from IPython.display import display

        bundle, metadata = self._repr_mimebundle_()
        display(bundle, metadata=metadata, raw=True)


def encode_webp_url(png: bytes) -> str:
    """Return `png` as a data URL in WebP, which is a fraction of its size."""
    file = BytesIO()
    Image.open(BytesIO(png)).convert("RGB").save(file, "webp", quality=72, method=3)
    return f"data:image/webp;base64,{b64encode(file.getvalue()).decode()}"


@contextmanager
def figure(width: int = 880, height: int = 380, **options: Any) -> Iterator[Still]:
    """Yield a figure of `width` by `height` CSS pixels, in the course's style.

    `options` are passed to matplotlib's `Figure`.
    """
    with use_style():
        options = {"layout": "constrained"} | options
        yield Still(figsize=(width / DPI, height / DPI), dpi=DPI, **options)
