"""Encode the user's labels as 0, 1, 2, ..., or raise an error with the cause."""

from typing import Any

import numpy as np
from scipy.optimize import linear_sum_assignment
lazy import pandas as pd

from ..i18n import _
from ..numerics.types import NOISE, Labels, Mask


def as_labels(labels: Any, name: str = "labels") -> Labels:
    """Encode `labels`, the parameter `name`, as consecutive integers from 0."""
    values = np.asarray(labels)
    if values.ndim == 2 and values.shape[1] == 1:
        values = values[:, 0]
    if values.ndim != 1 or len(values) == 0:
        raise ValueError(
            _(
                "{name} must hold one label per point, such as model.labels_, but its "
                "shape is {shape}."
            ).format(name=name, shape=values.shape)
        )
    is_bounded = (
        values.dtype.kind == "i" and values.min() == 0 and values.max() < len(values)
    )
    if is_bounded and np.bincount(values).all():  # already encoded
        return values.astype(np.intp, copy=False)
    if values.dtype.kind in "biu":
        return np.unique(values, return_inverse=True)[1]
    # As objects, or NumPy would turn a NaN among text into the label "nan".
    codes = pd.factorize(np.asarray(labels, dtype=object).ravel())[0]
    if codes.min() < 0:
        raise ValueError(
            _(
                "{name} has a missing value in row {row}. Leave such rows out, or give "
                "them a label of their own."
            ).format(name=name, row=codes.argmin())
        )
    return codes


def as_clustering(labels: Any, n_points: int) -> Labels:
    """Encode the `labels` of `n_points` points from 0, but keep -1 for noise."""
    codes = as_labels(labels)
    if len(codes) != n_points:
        raise ValueError(
            _(
                "X has {n} rows, but there are {labels} labels. Pass the labels that were "
                "found for these rows."
            ).format(n=n_points, labels=len(codes))
        )
    is_noise = find_noise(labels)
    if is_noise.any():
        codes = as_labels(np.where(is_noise, NOISE, codes)) - 1
    if not is_scorable(codes):
        raise ValueError(
            _(
                "This score compares clusters, so it needs at least 2, and fewer clusters "
                "than points. Excluding noise (label -1), there are {k} cluster(s) and "
                "{n} point(s). Cluster again with other parameters."
            ).format(k=codes.max() + 1, n=n_points - is_noise.sum())
        )
    return codes


def find_noise(labels: Any) -> Mask:
    """Return where `labels` is -1, as a number or as text."""
    values = np.asarray(labels).ravel()
    if values.dtype.kind in "OUS":  # a list may mix -1 with strings
        values = np.asarray(labels, dtype=object).ravel()
        return (values == NOISE) | (values == str(NOISE))
    return values == NOISE


def is_scorable(labels: Labels) -> bool:
    """Whether `labels` has at least 2 clusters, and one with at least 2 points."""
    return bool(2 <= labels.max() + 1 < np.count_nonzero(labels != NOISE))


def as_label_pair(labels_true: Any, labels_pred: Any) -> tuple[Labels, Labels]:
    """Encode `labels_true` and `labels_pred`, and require equal lengths."""
    true_codes = as_labels(labels_true, "labels_true")
    predicted_codes = as_labels(labels_pred, "labels_pred")
    if len(true_codes) != len(predicted_codes):
        raise ValueError(
            _(
                "labels_true has {true} labels, but labels_pred has {found}. If you "
                "dropped rows before clustering, drop the same rows from both."
            ).format(true=len(true_codes), found=len(predicted_codes))
        )
    return true_codes, predicted_codes


def align_labels(reference: Labels, labels: Labels) -> Labels:
    """Permute the values of `labels` to agree with `reference` on the most points."""
    k = labels.max() + 1
    row_count = max(k, reference.max() + 1)
    counts = np.bincount(reference * k + labels, minlength=row_count * k).reshape(-1, k)
    return linear_sum_assignment(counts[:k].T, maximize=True)[1][labels]
