"""Convert controls and their values to JSON for the browser, and back."""

from dataclasses import replace
from math import ceil, inf, log10
from numbers import Integral, Real
from typing import Any

import numpy as np

from ...i18n import _
from ..controls import Choice, Control, Redraw, Slider, Toggle

MAX_SLIDER_INTERVALS = 1024


def encode_control(control: Control, value: Any) -> dict[str, Any]:
    """Return `control`, set to `value`, with the `values` that it offers."""
    encoded = {
        "kind": type(control).__name__,
        "name": control.name,
        "label": control.label,
        "value": encode_value(control, value),
    }
    if isinstance(control, Choice):
        return encoded | {"values": list(control.named)}
    if isinstance(control, Slider):
        values = {*list_slider_values(control), encoded["value"]} - {None}
        return encoded | {"values": sorted(values)}  # type: ignore[type-var]
    return encoded


def encode_value(control: Control, value: Any) -> str | float | None:
    """Return `value` as JSON: a Choice's label, a number, or None if not representable."""
    if isinstance(control, Choice):
        return find_label(control, value)
    if isinstance(control, Toggle):
        return bool(value)
    if isinstance(control, Slider) and is_representable(control, value):
        return int(value) if isinstance(value, Integral) else float(value)
    if isinstance(control, Redraw) and isinstance(value, Integral):
        return int(value)
    return None


def decode_value(control: Control, encoded: Any) -> Any:
    """Invert `encode_value` for `control`. A typed number is clamped to the range."""
    if isinstance(control, Choice):
        return control.named[encoded]
    if isinstance(control, Slider):
        value = min(max(encoded, control.low), control.high)
        return round(value) if control.is_integer else float(value)
    return encoded


def include_value(control: Control, value: Any) -> Control:
    """Return `control` with its range or its menu extended to include `value`."""
    if isinstance(control, Slider) and is_representable(control, value):
        return replace(
            control, low=min(control.low, value), high=max(control.high, value)
        )
    if isinstance(control, Choice) and find_label(control, value) is None:
        label = str(value) if isinstance(value, str | Real) else _("As given")
        return replace(control, options=control.named | {label: value})
    return control


def list_slider_values(slider: Slider) -> list[float]:
    """Return the values from `slider.low` to `slider.high` at which the slider stops."""
    low, high, step = slider.low, slider.high, slider.step
    if slider.log:
        low, high = log10(low), log10(high)
        step = step if step != 1 else (high - low) / 100 or 1
    step *= max(ceil((high - low) / step / MAX_SLIDER_INTERVALS), 1)
    values = [*np.arange(low, high - step / 2, step), high]
    if slider.is_integer:
        return [int(value) for value in values]
    if slider.log:
        return [float(f"{10**value:.3g}") for value in values]
    return [round(float(value), 6 - ceil(log10(step))) for value in values]


def is_representable(slider: Slider, value: Any) -> bool:
    """Return whether `value` is a finite number, and positive if `slider.log`."""
    return isinstance(value, Real) and (0 if slider.log else -inf) < float(value) < inf


def find_label(choice: Choice, value: Any) -> str | None:
    """Return the label of `value` in `choice`. Arrays are compared by identity."""
    for label, option in choice.named.items():
        is_comparable = all(isinstance(v, str | Real | tuple) for v in (option, value))
        if option is value or is_comparable and option == value:
            return label
    return None
