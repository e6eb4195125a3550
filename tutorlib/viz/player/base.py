"""The object that `play` and `explore` return."""

import secrets
from collections.abc import Sequence
from functools import cached_property
from html import escape
from typing import Any

from ...i18n import _
from ..controls import Control
from ..environment import is_standalone
from ..frames import Run
from .precompute import Grids
from .session import Session
lazy from ..still import Still
lazy from .offline import format_session_html
lazy from .widget import PlayerWidget

# The style hides the preceding output unless it holds a player. After a restart, that
# output is JupyterLab's "model not found" error.
FALLBACK_HTML = """<div class="tutorlib-fallback {id}"><style>
.jp-OutputArea-child:has(+ .jp-OutputArea-child .{id}):not(:has(.tutorlib-player))
{{ display: none !important }}</style>
<img style="max-width:100%" width="{width}" alt="{description}"
src="data:image/png;base64,{png}"><p><em>{advice}</em></p></div>"""


class Player(Session):
    """A session that is displayed as the value of a cell, or through `display`.

    `start`, `source` and `precompute` are as for `play`; the rest, as for `Session`.
    """

    def __init__(
        self,
        subject: Any,
        data: Any,
        options: dict[str, Any],
        controls: Sequence[Control] = (),
        *,
        start: int | None = None,
        source: bool = True,
        precompute: Grids = (),
    ) -> None:
        super().__init__(subject, data, options, controls)
        self.source, self.precompute = source, precompute
        self._fallback_id = f"tutorlib-{secrets.token_hex(6)}"
        if start is not None:
            run = self.run
            start = max(-len(run), min(start, len(run) - 1))
            self.run = Run(run.frames, start, run.still, run.key_steps)

    def __repr__(self) -> str:
        return f"<Player of {len(self.run)} steps>"

    def save(self, path: Any, step: int | None = None, seconds: float = 0.9) -> None:
        """Write the run, or one frame, to `path`.

        A .gif holds every frame for `seconds`; a .png, .svg or .pdf holds frame `step`.
        """
        self.run.save(path, step, seconds)

    def figure(self, step: int | None = None) -> Still:
        """Return frame `step` (by default, the run's `still`) as a matplotlib figure."""
        return self.run.figure(step)

    @cached_property
    def widget(self) -> PlayerWidget:
        """The player as an ipywidget, for use in a layout of other widgets."""
        return PlayerWidget(self, self.source, self._fallback_id)

    def _ipython_display_(self) -> None:
        from IPython.display import display

        if is_standalone():
            html = format_session_html(self, self.source, self.precompute)
            display({"text/html": html, "text/plain": repr(self)}, raw=True)
            return
        widget_bundle: Any = self.widget._repr_mimebundle_()
        display(widget_bundle[0] | {"text/plain": repr(self)}, raw=True)
        # The still is a second output, so that the player does not wait for matplotlib.
        bundle, metadata = self.figure()._repr_mimebundle_()
        bundle["text/html"] = FALLBACK_HTML.format(
            id=self._fallback_id,
            width=metadata["tutorlib"]["width"],
            description=escape(bundle["text/plain"]),
            png=bundle["image/png"],
            advice=escape(_("Run the notebook up to this cell to start the player.")),
        )
        display(bundle, metadata=metadata, raw=True)
