"""Write runs and frames to image files."""

from collections.abc import Sequence
from io import BytesIO
from pathlib import Path
from typing import Any

from PIL import Image

from ..i18n import _
from ..progress import track_progress
from .panels import Frame
from .render import DEFAULT_PANELS_HEIGHT, DEFAULT_WIDTH, lay_out_footer, render_frame
from .still import DPI, Still


def save_figure(fig: Still, path: Any) -> None:
    """Write `fig` to `path`, in the format of its suffix."""
    if Path(path).suffix.lower() not in (".png", ".svg", ".pdf"):
        raise ValueError(
            _(
                "Cannot tell how to save {name!r}. End the name with .gif for the whole "
                "run, or with .png, .svg or .pdf for one step."
            ).format(name=Path(path).name)
        )
    fig.savefig(path, dpi=2 * DPI)


def save_gif(frames: Sequence[Frame], path: Any, seconds: float) -> None:
    """Write resolved `frames` to `path`, for `seconds` each and the last three times that."""
    footer_height = max(lay_out_footer(frame, DEFAULT_WIDTH).height for frame in frames)
    images = []
    for frame in track_progress(frames, Path(path).name, len(frames)):
        fig = render_frame(frame, DEFAULT_WIDTH, DEFAULT_PANELS_HEIGHT, footer_height)
        fig.pixel_ratio = 1.5
        images.append(Image.open(BytesIO(fig.png())).convert("RGB"))
    durations = [1000 * seconds] * (len(frames) - 1) + [3000 * seconds]
    images[0].save(
        path, save_all=True, append_images=images[1:], duration=durations, loop=0
    )
