"""The player in a live notebook."""

from functools import partial
from typing import Any

import anywidget
import ipywidgets
import numpy as np
import traitlets

from ...i18n import list_fonts
from ..frames import Run
from .assets import create_config, read_script, read_stylesheet
from .control_encoding import decode_value
from .run_encoding import RunEncoder
from .session import Session


class Channel(ipywidgets.Widget):
    """Publishes the state of `session` to the browser, and applies its requests.

    This is a plain widget model, separate from the view: an anywidget model drops
    every message if the page takes over 2 seconds to initialize it.
    """

    run = traitlets.Any().tag(sync=True)
    controls = traitlets.Any().tag(sync=True)
    error = traitlets.Unicode().tag(sync=True)
    reply_to = traitlets.Any().tag(sync=True)  # the id of the last request applied

    def __init__(self, session: Session) -> None:
        self._session, self._serial = session, 0
        self._published_run: Run | None = None
        self._gesture_id, self._gesture_callback = None, None
        self._fonts = {path.name: path for path in list_fonts()}
        super().__init__(**self._encode_changes())
        session.listeners.append(self.publish_state)
        self.on_msg(lambda _widget, message, _buffers: self.handle_message(message))

    def publish_state(self) -> None:
        """Send the controls, the error and, if it has changed, the run, in one message."""
        with self.hold_sync():
            for name, value in self._encode_changes().items():
                setattr(self, name, value)

    def handle_message(self, message: dict[str, Any]) -> None:
        """Apply a `message` from the browser: a font request, a control or a gesture."""
        if "font" in message:
            self.send(message, [self._fonts[message["font"]].read_bytes()])
            return
        with self.hold_sync():
            self.reply_to = message["id"]
            if "gesture" in message:
                self._apply_gesture(message)
            elif control := self._session.controls.get(message["control"]):
                value = decode_value(control, message.get("value"))
                self._session.set_control(control.name, value)

    def _encode_changes(self) -> dict[str, Any]:
        session = self._session
        changes: dict[str, Any] = {"controls": session.encode_controls()}
        changes["error"] = session.problem
        if session.run is not self._published_run:
            encoder = RunEncoder()
            changes["run"] = {
                "serial": self._serial,
                "resume": session.resume,
                "root": encoder.encode_run(session.run),
                **encoder.export_tables(),
            }
            self._published_run, self._serial = session.run, self._serial + 1
        return changes

    def _apply_gesture(self, message: dict[str, Any]) -> None:
        # A drag replaces the frames, so it keeps the callback with which it started.
        if message["gesture"] != self._gesture_id:
            self._gesture_id = message["gesture"]
            self._gesture_callback = self._find_callback(message)
        if callback := self._gesture_callback:
            self._session.update(partial(callback, *decode_arguments(message)))

    def _find_callback(self, message: dict[str, Any]) -> Any:
        try:
            panel = self._session.run.frames[message["step"]].panels[message["panel"]]
            mark = panel.marks[message["mark"]] if "mark" in message else None
            return mark.drag if mark else panel.draw
        except (
            IndexError,
            AttributeError,
        ):  # the run was replaced as the gesture started
            return None


def decode_arguments(message: dict[str, Any]) -> tuple[Any, ...]:
    """Return the arguments of the `draw` or `drag` callback for a gesture `message`."""
    if "points" in message:
        return (np.array(message["points"], dtype=float),)
    if "position" in message:
        return (float(message["position"]),)
    return message["index"], np.array(message["xy"], dtype=float)


class PlayerWidget(anywidget.AnyWidget):
    """The view of `session`. It hides the still that has the class `fallback_id`."""

    _esm = read_script() + "\nexport default { render: mountWidget };"
    _css = read_stylesheet()

    config = traitlets.Dict().tag(sync=True)

    def __init__(self, session: Session, source: bool, fallback_id: str) -> None:
        self.channel = Channel(session)
        identifiers = {"channelId": self.channel.model_id, "fallbackId": fallback_id}
        super().__init__(config=create_config(source) | identifiers)
