"""The state of a player, independent of how it is displayed."""

from collections.abc import Callable, Mapping, Sequence
from copy import copy
from numbers import Integral
from typing import Any, Literal, Self

from ...i18n import _
from ..controls import Choice, Control, Redraw
from ..frames import Run
from ..layout import reuse_limits
from ..registry import build_run, find_scene
from .control_encoding import encode_control, include_value

# The step at which the browser opens a new run: its start; the current step; or the
# current step unless that is the first, which seldom shows the effect of a parameter.
type Resume = Literal["start", "same", "result"]


class Session:
    """A run, and the options from which it is rebuilt.

    Attributes
    ----------
    run : the last run that was built.
    options : the parameters that have been given, dragged or chosen.
    controls : the controls that are offered, by name.
    problem : the error message of the last rebuild; empty if it succeeded.
    """

    def __init__(
        self,
        subject: Any,
        data: Any,
        options: dict[str, Any],
        controls: Sequence[Control] = (),
    ) -> None:
        self.subject, self.data, self.options = subject, data, options
        self.controls = {control.name: control for control in controls}
        self.problem = ""
        self._is_run_dragged = False
        self.listeners: list[Callable[[], None]] = []
        self._extend_controls()
        self.run = self._build_first_run()
        self.resume: Resume = "start" if self.run.start else "result"

    def copy(self) -> Self:
        """Return a session with the same state and no listeners."""
        other = copy(self)
        other.options, other.controls = dict(self.options), dict(self.controls)
        other.listeners = []
        return other

    def list_scene_controls(self) -> Sequence[Control]:
        """Return the controls that the scene declares for `data`, offered or not."""
        if self.data is None:
            return ()
        return find_scene(self.subject).controls(self.data)

    def get_control(self, name: str) -> Any:
        """Return the current value of the control `name`."""
        if name in self.options:
            return self.options[name]
        return getattr(self.subject, name, self.controls[name].default)

    def set_control(self, name: str, value: Any = None) -> None:
        """Set the control `name` to `value` and rebuild. A button takes no `value`."""
        self.set_controls({name: value})

    def set_controls(self, values: Mapping[str, Any]) -> None:
        """Set several controls to `values`, by name, and rebuild once."""
        for name in values.keys() - self.controls.keys():
            raise ValueError(
                _("There is no control {name!r}. The controls are: {names}.").format(
                    name=name, names=", ".join(self.controls)
                )
            )
        self.update(lambda: self._convert_to_options(dict(values)), "result")

    def encode_controls(self) -> list[dict[str, Any]]:
        """Return the controls and their current values as JSON."""
        return [self._encode_control(control) for control in self.controls.values()]

    def update(self, request: Callable[[], Any], resume: Resume = "same") -> None:
        """Apply the result of `request`: a `Run`, new options, or None for no change.

        A ValueError is stored in `problem`. Other exceptions are stored and re-raised.
        """
        try:
            result = request()
            if isinstance(result, Run):
                frames = reuse_limits(result.frames, self.run.frames)
                self.run = Run(frames, result.start, result.still, result.key_steps)
                self.resume, self._is_run_dragged = "start", True
            elif result is not None:
                self.options.update(result)
                self._extend_controls()
                self.run, self._is_run_dragged = self._build_run(), False
                self.resume = (
                    "start" if self.run.start and resume == "result" else resume
                )
            self.problem = ""
        except ValueError as error:
            self.problem = str(error)
        except Exception as error:  # JupyterLab does not show a callback's traceback
            self.problem = f"{type(error).__name__}: {error}"
            raise
        finally:
            for listener in self.listeners:
                listener()

    def _encode_control(self, control: Control) -> dict[str, Any]:
        encoded = encode_control(control, self.get_control(control.name))
        if (
            isinstance(control, Choice)
            and control.overridden_by_drag
            and self._is_run_dragged
        ):
            encoded["value"] = _("Dragged")
        return encoded

    def _convert_to_options(self, values: dict[str, Any]) -> dict[str, Any]:
        """Return the options that correspond to the control `values`."""
        for name, value in values.items():
            if isinstance(self.controls.get(name), Redraw) and value is None:
                seed = self.get_control(name)
                values[name] = int(seed) + 1 if isinstance(seed, Integral) else 0
        return values

    def _extend_controls(self) -> None:
        for name, control in self.controls.items():
            self.controls[name] = include_value(control, self.get_control(name))

    def _build_first_run(self) -> Run:
        return self._build_run()

    def _build_run(self) -> Run:
        if isinstance(self.subject, Run):
            return self.subject
        return build_run(self.subject, self.data, **self.options)
