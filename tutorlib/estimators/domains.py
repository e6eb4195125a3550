"""The domain of each metric. Each check raises ValueError for data outside it."""

import re
from collections.abc import Sequence

import numpy as np

from ..i18n import _
from ..numerics.types import Mask, Matrix, Points
from .validation import DISTANCE_TOLERANCE, measure_asymmetry

# Whole words of a column name, such as "pickup_lat" or "Lng (deg)", or a substring.
LATITUDE_NAME = re.compile(r"latitud|[纬緯]度|(?<![a-z])lat(?![a-z])", re.IGNORECASE)
LONGITUDE_NAME = re.compile(
    r"longitud|[经經]度|(?<![a-z])(lon|long|lng)(?![a-z])", re.IGNORECASE
)


def accept_any(X: Points) -> None:
    """Accept every `X`."""


def check_nonzero_rows(X: Points) -> None:
    """Require a nonzero norm in every row of `X`, for the cosine distance."""
    reject_invalid_rows(
        ~X.any(axis=1),
        _(
            "Row {row} is all zeros, so it has no direction and no cosine distance. "
            "Drop such rows, or use metric='euclidean'."
        ),
    )


def check_nonconstant_rows(X: Points) -> None:
    """Require a nonzero variance in every row of `X`, for the correlation distance."""
    reject_invalid_rows(
        np.ptp(X, axis=1) == 0,
        _(
            "Row {row} has the same value in every column, so it has no correlation "
            "with other rows. Drop such rows, or use metric='euclidean'."
        ),
    )


def check_sets(X: Points) -> None:
    """Reject an `X` of measurements without zeros: every row would be the same set."""
    if X.all() and (X != 1).any():
        raise ValueError(
            _(
                "This metric compares sets, and reads every value other than 0 as "
                "'present'. X has no 0, so all its rows would be alike. Pass yes-or-no "
                "columns, such as X > threshold, or use metric='euclidean'."
            )
        )


def check_distributions(X: Points) -> None:
    """Require counts or probabilities in every row of `X`."""
    reject_invalid_rows(
        (X < 0).any(axis=1) | ~X.any(axis=1),
        _(
            "This metric compares distributions, but row {row} has a negative value or "
            "only zeros. Pass counts or probabilities, without standardising them."
        ),
    )


def check_degrees(X: Points) -> None:
    """Require a latitude and a longitude in degrees in every row of `X`."""
    check_two_columns(X)
    reject_invalid_rows(
        (np.abs(X) > [90, 360]).any(axis=1),
        _(
            "Row {row} is not a valid coordinate. Put latitude (-90 to 90) first and "
            "longitude second, both in degrees."
        ),
    )


def check_radians(X: Points) -> None:
    """Require a latitude and a longitude in radians in every row of `X`."""
    check_two_columns(X)
    reject_invalid_rows(
        (np.abs(X) > np.radians([90, 360]) + DISTANCE_TOLERANCE).any(axis=1),
        _(
            "metric='haversine' takes latitude, then longitude, in radians, and row "
            "{row} is out of range. For degrees and kilometres, use "
            "metric='great_circle'."
        ),
    )


def check_two_columns(X: Points) -> None:
    """Require that `X` has the two columns of a geographic coordinate."""
    if X.shape[1] != 2:
        raise ValueError(
            _(
                "Distance on a sphere needs two columns, latitude and then longitude, "
                "but X has {n}. Select those two."
            ).format(n=X.shape[1])
        )


def check_nonnegative(D: Matrix) -> None:
    """Require that no distance in `D` is negative."""
    reject_invalid_rows(
        D.min(axis=1) < -DISTANCE_TOLERANCE * D.max(),
        _(
            "Negative values in data: row {row} of the precomputed matrix has one, and "
            "no distance is below 0. Turn similarities into distances first, for "
            "example with 1 - S."
        ),
    )


def check_distance_matrix(D: Matrix) -> None:
    """Require that `D` is square, non-negative and symmetric, with a zero diagonal."""
    if D.shape[0] != D.shape[1]:
        raise ValueError(
            _(
                "With metric='precomputed', X must be a square matrix of distances, but "
                "its shape is {shape}. Pass pairwise_distances(X), or choose another "
                "metric."
            ).format(shape=D.shape)
        )
    check_nonnegative(D)
    tolerance = DISTANCE_TOLERANCE * D.max()
    reject_invalid_rows(
        D.diagonal() > tolerance,
        _(
            "The precomputed matrix puts point {row} at a distance from itself, but its "
            "diagonal must be 0. Turn similarities into distances first, for example "
            "with 1 - S."
        ),
    )
    reject_invalid_rows(
        measure_asymmetry(D) > tolerance,
        _(
            "The precomputed matrix is not symmetric: row {row} differs from column "
            "{row}. Use D + D.T if only one triangle is filled, or else (D + D.T) / 2."
        ),
    )


def is_longitude_first(names: Sequence[str]) -> bool:
    """Whether the two column `names` indicate the order longitude, latitude."""
    if len(names) != 2:
        return False
    first, second = (
        bool(LONGITUDE_NAME.search(name)) - bool(LATITUDE_NAME.search(name))
        for name in names
    )
    if first == second != 0:
        raise ValueError(
            _(
                "Distance on a sphere needs one latitude and one longitude, but the "
                "columns are {names}. Select one of each."
            ).format(names=list(names))
        )
    return first > second


def reject_invalid_rows(is_invalid: Mask | np.bool, message: str) -> None:
    """Raise `message`, formatted with the first `row` where `is_invalid` is true."""
    if is_invalid.any():
        raise ValueError(message.format(row=is_invalid.argmax()))
