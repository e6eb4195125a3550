"""A player with controls for its parameters and its data."""

from collections.abc import Mapping
from typing import Any

from ...i18n import _
from ..controls import Choice
from ..data import Data
from ..frames import Frame, Run
from ..marks import Dots
from ..registry import find_scene
from .base import Player

DATA = "data"  # the name of the control that selects the sample


def instantiate(subject: Any) -> Any:
    """Return `subject()` if `subject` is an estimator class, else `subject`."""
    return subject() if isinstance(subject, type) else subject


def load_sample(sample: Any) -> Data:
    """Return `sample`, a table or a function that loads one, as `Data`."""
    table = sample() if callable(sample) else sample
    return table if isinstance(table, Data) else Data(table)


class Explorer(Player):
    """Rebuilds its run whenever a control changes. Parameters are as for `explore`."""

    def __init__(
        self, subject: Any, X: Any, options: dict[str, Any], **display_options: Any
    ) -> None:
        model = instantiate(subject)
        scene = find_scene(model)
        if isinstance(X, Mapping) and X:
            self.samples = {str(name): table for name, table in X.items()}
        else:
            user_samples = {} if X is None else {_("Your data"): X}
            self.samples = user_samples | dict(scene.samples())
        self._selected_sample = self._loaded_sample = next(iter(self.samples))
        data = load_sample(self.samples[self._selected_sample])
        controls = self._scene_controls = list(scene.controls(data))
        given = {} if isinstance(subject, type | str) else model.get_params()
        values = {
            c.name: c.default if given.get(c.name) is None else given[c.name]
            for c in controls
        }
        # Without a seed, changing a parameter would also change the random draws.
        seed = {"random_state": 0} if getattr(model, "random_state", 0) is None else {}
        options = seed | values | options
        self._initial_option_names = set(options)
        if len(self.samples) > 1:
            controls = [Choice(DATA, _("Data"), list(self.samples)), *controls]
        super().__init__(model, data, options, controls, **display_options)

    def get_control(self, name: str) -> Any:
        return self._selected_sample if name == DATA else super().get_control(name)

    def set_controls(self, values: Mapping[str, Any]) -> None:
        if DATA in values and values[DATA] not in self.samples:
            values = {**values, DATA: _(values[DATA])}
            if values[DATA] not in self.samples:
                raise ValueError(
                    _(
                        "There is no data set {name!r}. The data sets are: {names}."
                    ).format(name=values[DATA], names=", ".join(self.samples))
                )
        super().set_controls(values)

    def _convert_to_options(self, values: dict[str, Any]) -> dict[str, Any]:
        self._selected_sample = values.pop(DATA, self._selected_sample)
        if self._selected_sample != self._loaded_sample:
            self._load_selected_sample()
        return super()._convert_to_options(values)

    def _load_selected_sample(self) -> None:
        """Load the data. Reset the controls that depend on it, and dragged options."""
        self.data = load_sample(self.samples[self._selected_sample])
        self._loaded_sample = self._selected_sample
        # Controls are compared by repr, because a Choice may hold arrays.
        previous = {control.name: repr(control) for control in self._scene_controls}
        self._scene_controls = list(self.list_scene_controls())
        kept_names = self._initial_option_names - previous.keys()
        options = {k: value for k, value in self.options.items() if k in kept_names}
        controls = {DATA: self.controls[DATA]}
        for control in self._scene_controls:
            name = control.name
            is_unchanged = repr(control) == previous.get(name)
            controls[name] = self.controls[name] if is_unchanged else control
            options[name] = self.options[name] if is_unchanged else control.default
        self.options, self.controls = options, controls

    def _build_first_run(self) -> Run:
        """Return the run, or the bare data if a parameter is invalid and can be changed."""
        try:
            return self._build_run()
        except ValueError as error:
            self.problem = str(error)
            return Run([Frame([self.data.panel(Dots(self.data.xy))], self.problem)])
