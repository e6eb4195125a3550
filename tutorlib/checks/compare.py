"""Helpers for judges: convert a result in any valid form, or raise `Wrong`."""

from typing import Any

import numpy as np

from ..i18n import _
from ..numerics.types import NOISE, Labels
from .exercise import Trial, Wrong

TOLERANCE = 1e-6  # loose enough for float32 and for another order of summing

type Shape = tuple[int | None, ...]  # None matches any length


def as_array(value: Any, shape: Shape | None = None, finite: bool = True) -> np.ndarray:
    """Convert `value` to floats, and require `shape` and, if `finite`, no NaN or inf."""
    if value is None:
        raise Wrong(_("The function returned None. Is a return statement missing?"))
    try:
        array = np.asarray(value)
        if array.dtype.kind in "US" or (array.dtype.kind == "c" and array.imag.any()):
            raise TypeError
        array = (array.real if array.dtype.kind == "c" else array).astype(float)
    except TypeError, ValueError, OverflowError:
        raise Wrong(
            _("The result should hold real numbers only, in rows of equal length.")
        ) from None
    if shape is not None and not matches_shape(array.shape, shape):
        raise Wrong(describe_shape(array.shape, shape))
    if finite and not np.isfinite(array).all():
        raise Wrong(
            _("The result holds NaN or infinity, often from a division by zero."),
            find_rows(~np.isfinite(array)),
        )
    return array


def matches_shape(actual: tuple[int, ...], shape: Shape) -> bool:
    return len(actual) == len(shape) and all(
        b in (a, None) for a, b in zip(actual, shape)
    )


def describe_shape(actual: tuple[int, ...], shape: Shape) -> str:
    if shape == ():
        message = _("The result should be one number, but it has shape {actual}.")
    elif actual == ():
        message = _("The result is one number, but it should have shape {shape}.")
    else:
        message = _("The result has shape {actual}, but it should have shape {shape}.")
    return message.format(actual=actual, shape=str(shape).replace("None", "…"))


def find_rows(mask: np.ndarray) -> np.ndarray:
    return np.unique(np.nonzero(np.atleast_1d(mask))[0])


def as_number(value: Any) -> float:
    """Convert `value` to one finite number."""
    return float(as_array(value, ()))


def as_labels(value: Any, n: int | None = None) -> Labels:
    """Convert `value` to `n` integers."""
    array = as_array(value, (n,))
    if (invalid := (array != array.round()) | (abs(array) > 2**53)).any():
        raise Wrong(_("The result should hold integers only."), find_rows(invalid))
    return array.astype(np.intp)


def as_indices(value: Any, n_rows: int, count: int | None = None) -> Labels:
    """Convert `value`, which may be a set, to `count` indices below `n_rows`."""
    if isinstance(value, set):
        value = np.sort(as_array(list(value)))
    indices = as_labels(value, count)
    if ((indices < 0) | (indices >= n_rows)).any():
        message = _("The result should hold numbers from 0 to {last} only.")
        raise Wrong(message.format(last=n_rows - 1))
    return indices


def as_parts(value: Any, names: str) -> tuple[Any, ...]:
    """Unpack `value` into one item for each of `names`, such as "centers, labels"."""
    if not isinstance(value, tuple | list) or len(value) != len(names.split(",")):
        message = _("The function should end with: return {names}")
        raise Wrong(message.format(names=names))
    return tuple(value)


def is_close(actual: Any, expected: Any, tolerance: float = TOLERANCE) -> np.ndarray:
    """Compare elementwise, within `tolerance` times the scale of `expected`."""
    expected = np.asarray(expected, dtype=float)
    finite = expected[np.isfinite(expected)]
    largest = abs(finite).max(initial=0)
    # Far from the origin, it is the spread that an error must be small against.
    spread = np.ptp(finite) if finite.size else 0
    scale = min(largest, spread + 1e-6 * largest) if spread else largest
    margin = tolerance * (scale or 1e-3)
    return np.isclose(actual, expected, rtol=0, atol=margin, equal_nan=True)


def expect_close(value: Any, expected: Any, tolerance: float = TOLERANCE) -> None:
    """Raise `Wrong` unless `value` equals `expected`, within `tolerance`."""
    expected = np.asarray(expected, dtype=float)
    actual = as_array(value, expected.shape, finite=bool(np.isfinite(expected).all()))
    differs = ~is_close(actual, expected, tolerance)
    if not differs.any():
        return
    index = tuple(np.argwhere(differs)[0].tolist())
    if index:
        message = _(
            "The value at {index} is {actual:.8g}, but should be {expected:.8g}."
        )
    else:
        message = _("The result is {actual:.8g}, but should be {expected:.8g}.")
    raise Wrong(
        message.format(
            index=list(index), actual=actual[index], expected=expected[index]
        ),
        find_rows(differs),
    )


def match_labels(labels: Labels, like: Labels) -> Labels:
    """Renumber each cluster of `labels` as its best match in `like`."""
    result = np.full(len(labels), NOISE)
    clustered = (labels != NOISE) & (like != NOISE)
    pairs = np.column_stack([labels, like])[clustered]
    pairs, counts = np.unique(pairs, axis=0, return_counts=True)
    names: dict[int, int] = {NOISE: NOISE}
    for label_found, label_expected in pairs[
        np.argsort(-counts, kind="stable")
    ].tolist():
        if label_found not in names and label_expected not in names.values():
            names[label_found] = label_expected
    next_label = int(like.max(initial=0)) + 1
    for row, label in enumerate(labels.tolist()):
        result[row] = names.setdefault(label, next_label + len(names))
    return result


def expect_partition(value: Any, expected: Any) -> None:
    """Raise `Wrong` unless `value` is the partition `expected`. Only -1, noise, is fixed."""
    expected = np.asarray(expected)
    differs = match_labels(as_labels(value, len(expected)), expected) != expected
    if differs.any():
        message = _(
            "Points in the wrong cluster: {count} of {n}. The first is row {row}."
        )
        rows = find_rows(differs)
        raise Wrong(message.format(count=len(rows), n=len(expected), row=rows[0]), rows)


def close_to_expected(trial: Trial) -> None:
    """The default judge: compare with `trial.expected`, item by item for a tuple."""
    if not isinstance(trial.expected, tuple):
        return expect_close(trial.result, trial.expected)
    if not isinstance(trial.result, tuple | list | np.ndarray) or (
        len(trial.result) != len(trial.expected)
    ):
        message = _("The function should return {count} values, separated by commas.")
        raise Wrong(message.format(count=len(trial.expected)))
    for part, expected in zip(trial.result, trial.expected):
        expect_close(part, expected)


def equals_truth(trial: Trial) -> None:
    """A judge for exercises with no reference: compare with `trial.truth`."""
    trial.expected = trial.truth
    expect_close(trial.result, trial.truth)


def grouped_as_expected(trial: Trial) -> None:
    """A judge of labels: compare with `trial.expected`, in any numbering."""
    expect_partition(trial.result, trial.expected)


def same_partition(labels: Any, other: Any) -> bool:
    """Whether `labels` and `other` are equal up to numbering; for `Exercise.same`."""
    try:
        expect_partition(labels, as_labels(other))
    except Wrong:
        return results_match(labels, other)
    return True


def results_match(value: Any, other: Any) -> bool:
    """Whether `value` and `other` hold the same numbers, whatever their containers."""
    try:
        a, b = as_array(value, finite=False), as_array(other, finite=False)
        return a.shape == b.shape and bool(is_close(a, b).all())
    except Wrong:
        pass
    if isinstance(value, dict) and isinstance(other, dict):
        return set(value) == set(other) and all(
            results_match(value[k], other[k]) for k in other
        )
    sequence = (list, tuple, np.ndarray)
    if isinstance(value, sequence) and isinstance(other, sequence):
        return len(value) == len(other) and all(map(results_match, value, other))
    return bool(np.all(value == other))
