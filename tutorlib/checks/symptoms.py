"""Describe how incorrect results relate to the expected ones, for any exercise."""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from ..i18n import _
from .compare import as_array, is_close
from .exercise import Trial, Wrong


def describe_symptom(trials: list[Trial]) -> str:
    """Return a sentence that holds for every incorrect result in `trials`, or ""."""
    incorrect = [trial for trial in trials if trial.wrong]
    if not incorrect:
        return ""
    if all(trial.result is None for trial in incorrect):
        return _("Your function returned None each time.")
    first, *others = (list_relations(trial) for trial in incorrect)
    return next((each for each in first if all(each in other for other in others)), "")


def list_relations(trial: Trial) -> list[str]:
    with suppress(Wrong), np.errstate(all="ignore"):
        return list(compare_arrays(as_array(trial.result), as_array(trial.expected)))
    return []


def compare_arrays(actual: np.ndarray, expected: np.ndarray) -> Iterator[str]:
    """Yield a sentence for each simple transformation of `expected` that gives `actual`."""
    if not expected.size or not actual.size:
        return
    transformations = [
        (_("Your result is the expected one transposed."), expected.T),
        (_("Your result is the expected one with the opposite sign."), -expected),
        (_("Your result is the expected one squared."), expected**2),
        (_("Your result is the square root of the expected one."), np.sqrt(expected)),
        (_("Your result is the expected one plus 1."), expected + 1),
        (_("Your result is the expected one minus 1."), expected - 1),
        (_("Your result is 1 minus the expected one."), 1 - expected),
    ]
    if expected.ndim:
        transformations += [
            (_("Your result is the expected one in reverse order."), expected[::-1]),
            (
                _("Your result is the expected one without its first item."),
                expected[1:],
            ),
            (
                _("Your result is the expected one without its last item."),
                expected[:-1],
            ),
            (_("Your result is only the first item of the expected one."), expected[0]),
            (_("Your result is only the last item of the expected one."), expected[-1]),
        ]
    for sentence, values in transformations:
        if actual.shape == values.shape and is_close(actual, values).all():
            yield sentence
    if actual.shape != expected.shape:
        return
    factor = np.sum(actual * expected) / np.sum(expected**2)
    is_nonzero = np.isfinite(factor) and not np.isclose(factor, 0)
    # Between integers, such as indices, a fractional factor is a coincidence.
    are_integers = not (np.any(actual % 1) or np.any(expected % 1))
    is_coincidence = are_integers and not np.isclose(factor, np.round(factor))
    if is_nonzero and not is_coincidence and is_close(actual, factor * expected).all():
        message = _("Your result is {factor:.4g} times the expected one.")
        yield message.format(factor=factor)
        if np.count_nonzero(expected) > 1:
            yield _(
                "Your result is a multiple of the expected one, by a factor that varies."
            )
    if expected.ndim and len(expected) > 2:
        if (
            is_close(actual[1:], expected[:-1]).all()
            or is_close(actual[:-1], expected[1:]).all()
        ):
            yield _("Your result is the expected one shifted by one position.")
        correct = np.flatnonzero(
            is_close(actual, expected).reshape(len(actual), -1).all(axis=1)
        )
        if correct.tolist() == [0]:
            yield _("Only the first item of your result is right.")
        if correct.tolist() == [len(expected) - 1]:
            yield _("Only the last item of your result is right.")
