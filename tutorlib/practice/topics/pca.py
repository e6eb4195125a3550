"""PCA of five points in the plane, with rational eigenvalues."""

from math import gcd
from typing import Any

import numpy as np

from ...algorithms.pca import pca
from ...i18n import N_, _
from ...numerics.types import Points, Rng
from ..geometry import build_point_table, has_duplicates
from ..notation import format_formula, format_mean, format_sum, format_vector
from ..worksheet import Field, Worksheet, build_row_step, compute_tolerance
lazy from ...estimators.pca import PCA
lazy from ...viz.player.api import play

TITLE, SECTION = N_("PCA in two dimensions"), "6.2"


def draw_inputs(rng: Rng) -> dict[str, Any]:
    """Draw five points `X` with an integer mean."""
    deviations = rng.integers(-3, 4, (5, 2))
    deviations[-1] -= deviations.sum(axis=0)
    return {"X": deviations - deviations.min(axis=0) + rng.integers(3, size=2)}


def solve_problem(X: Points) -> Worksheet | None:
    """Find the principal axes of `X`, and project its first row on the first axis."""
    centered, divisor = X - X.mean(axis=0), len(X) - 1
    (a, b), (_b, c) = centered.T @ centered / divisor
    gap = np.sqrt((a - c) ** 2 + 4 * b**2)  # between the eigenvalues
    if gap * divisor % 1 or b == 0 or a == c or a * c == b**2 or X.max() > 9:
        return None
    kept: Any = list(pca(X.astype(float), 2))[-1]
    (first, second), axis = kept.variances, kept.axes[0]
    projection = centered[0] @ axis
    if abs(projection) < 0.1 or has_duplicates(X):
        return None

    mean_fields = {
        name: Field(mean, format_mean(column))
        for name, mean, column in zip("xy", kept.mean, X.T)
    }
    covariance_fields = {
        name: Field(
            value,
            f"({format_sum(centered[:, i] * centered[:, j])}) / {divisor}",
            [
                (
                    value * divisor / len(X),
                    _("The covariance divides by n − 1, not n."),
                ),
                (value * divisor, _("That is the sum. Divide it by n − 1.")),
                (X[:, i] @ X[:, j] / divisor, _("Subtract the mean first.")),
            ],
        )
        for name, value, i, j in (("C₁₁", a, 0, 0), ("C₁₂", b, 0, 1), ("C₂₂", c, 1, 1))
    }
    order_reply = _("λ₁ is the larger eigenvalue.")
    diagonal_reply = _("A diagonal entry is an eigenvalue only if C₁₂ is 0.")
    eigenvalue_fields = {
        name: Field(
            value,
            format_formula(f"({{}} {sign} √{{}}) / 2", a + c, gap**2),
            [(other, order_reply), (a, diagonal_reply), (c, diagonal_reply)],
        )
        for name, sign, value, other in (
            ("λ₁", "+", first, second),
            ("λ₂", "−", second, first),
        )
    }
    eigenvalue_fields[_("Explained variance ratio")] = Field(
        kept.shares[0],
        format_formula("{} / {}", first, a + c),
        [(first / second, _("Divide by the sum of both eigenvalues."))],
        tolerance=compute_tolerance(first, second),
    )
    # (b, λ₁ - a) is an eigenvector, and its entries are multiples of 1/8.
    scaled = np.rint(8 * np.array([b, first - a])).astype(int)
    direction = scaled // gcd(*scaled) * np.sign(scaled @ axis)
    axis_fields = {
        name: Field(
            value,
            format_formula("{} / √{}", entry, direction @ direction),
            [
                (-value, _("Choose the sign that makes the larger entry positive.")),
                (entry, _("Scale the eigenvector to length 1.")),
            ],
            tolerance=compute_tolerance(np.hypot(*direction)),
        )
        for name, value, entry in zip("xy", axis, direction)
    }
    projection_field = Field(
        projection,
        f"{format_vector(centered[0])} · {format_vector(direction)} "
        f"/ √{direction @ direction:g}",
        [(X[0] @ axis, _("Subtract the mean first."))],
        # Rounding each entry of the axis, and then the result, errs by up to 0.005.
        tolerance=0.005 * (abs(centered[0]).sum() + 1)
        if compute_tolerance(*axis)
        else 0,
    )
    steps = [
        build_row_step(_("Compute the mean."), mean_fields, points=1),
        build_row_step(
            _("Compute the covariance matrix C, dividing by n − 1."),
            covariance_fields,
            points=3,
            rule=r"$C = X_c^\top X_c / (n - 1)$",
        ),
        build_row_step(
            _(
                "Compute the eigenvalues λ₁ > λ₂, and the first axis's "
                "explained variance ratio."
            ),
            eigenvalue_fields,
            points=3,
            rule=r"$\lambda = (C_{11} + C_{22} \pm "
            r"\sqrt{(C_{11} - C_{22})^2 + 4 C_{12}^2}) / 2$",
        ),
        build_row_step(
            _(
                "Give the first axis as a unit vector, with its entry of "
                "larger absolute value positive."
            ),
            axis_fields,
            points=2,
            rule=r"$u \parallel (C_{12}, \lambda_1 - C_{11})$",
        ),
        build_row_step(
            _("Centre P0, and compute its coordinate on the first axis."),
            {"P0": projection_field},
            points=1,
        ),
    ]
    statement = _("Find the principal components of these points.")
    answer = {"variances": kept.variances, "axis": axis, "projection": projection}
    return Worksheet(statement, build_point_table(X), steps, answer)


def create_player(X: Points) -> Any:
    """Return the player of PCA on `X`."""
    return play(PCA(1), X)
