"""The parameters that `explore` offers, as data. The player renders them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from numbers import Integral
from typing import Any

from .names import translate_name


@dataclass(frozen=True)
class Slider:
    """A number from `low` to `high`, for the option `name`."""

    name: str
    label: str
    low: float
    high: float
    default: float
    step: float = 1  # of the exponent, on a logarithmic slider
    log: bool = False

    @property
    def is_integer(self) -> bool:
        """Whether the slider is linear, and `low`, `high` and `step` are integers."""
        bounds = self.low, self.high, self.step
        return not self.log and all(isinstance(value, Integral) for value in bounds)


@dataclass(frozen=True)
class Choice:
    """A menu of `options`: values, or labels mapped to values. The first is the default.

    With `overridden_by_drag`, it shows "Dragged" while the run is one that a drag returned.
    """

    name: str
    label: str
    options: Mapping[str, Any] | Sequence[Any]
    overridden_by_drag: bool = False

    @property
    def named(self) -> dict[str, Any]:
        """The values by translated label."""
        if isinstance(self.options, Mapping):
            return {translate_name(str(k)): value for k, value in self.options.items()}
        return {translate_name(str(option)): option for option in self.options}

    @property
    def default(self) -> Any:
        return next(iter(self.named.values()))


@dataclass(frozen=True)
class Toggle:
    """A checkbox for the boolean option `name`."""

    name: str
    label: str
    default: bool = False


@dataclass(frozen=True)
class Redraw:
    """A button that increments the seed in the option `name`."""

    label: str
    name: str = "random_state"
    default: int = 0


@dataclass(frozen=True)
class Button:
    """A button whose action the player implements. It needs a kernel."""

    name: str
    label: str
    default: None = None


type Control = Slider | Choice | Toggle | Redraw | Button
