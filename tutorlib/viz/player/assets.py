"""The player's script and stylesheet, and the configuration that Python passes to it."""

from functools import cache
from pathlib import Path
from typing import Any

from ...i18n import _, list_fonts
from .. import palette
from .run_encoding import SIZE_LEVELS

WEB_DIRECTORY = Path(__file__).parent / "web"
MODULES = [
    *("dom", "decoding", "axes", "dots", "marks", "stage", "hover", "pointer"),
    *("text", "controls", "toolbar", "player", "kernel", "offline", "page"),
]


@cache
def read_script() -> str:
    """Return MODULES, concatenated into one scope."""
    paths = (WEB_DIRECTORY / f"{name}.js" for name in MODULES)
    return "\n".join(path.read_text(encoding="utf-8") for path in paths)


@cache
def read_stylesheet() -> str:
    """Return the player's CSS."""
    return (WEB_DIRECTORY / "player.css").read_text(encoding="utf-8")


def create_config(source: bool) -> dict[str, Any]:
    """Return a player's constant settings; `source` is as for `play`."""
    messages = {
        "player": _("Step-by-step player. The arrow keys step; the space bar plays."),
        "back": _("Step back"),
        "forward": _("Step forward"),
        "play": _("Play"),
        "pause": _("Pause"),
        "step": _("Step"),
        "source": _("Show or hide the source code"),
        "code": _("Source code"),
        "fullscreen": _("Full screen"),
        "handle": _("Handle {number}: drag it, or move it with the arrow keys"),
        "drag": _("drag me"),
        "neighbors": _("Points in this neighbourhood: {n}"),
        "unavailable": _("For this data, changing this setting needs JupyterLab."),
        "busy": _("Waiting for the kernel…"),
        "disconnected": _(
            "The kernel is disconnected: run the notebook up to this cell to use the "
            "controls and handles again."
        ),
    }
    return {
        "messages": messages,
        "themes": {"light": palette.LIGHT, "dark": palette.DARK},
        "shapes": palette.SHAPES,
        "cross": palette.CROSS,
        "sizeLevels": SIZE_LEVELS,
        "source": source,
        "fonts": {
            path.name: "" for path in list_fonts()
        },  # "": request from the kernel
    }
