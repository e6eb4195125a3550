"""One iteration of EM for two Gaussians in one dimension."""

from typing import Any

import numpy as np

from ...algorithms.mixture import Mixture, e_step, m_step
from ...i18n import N_, _
from ...numerics.types import Matrix, Points, Rng, Vector
from ..notation import format_number, format_point
from ..worksheet import ROUNDING_TOLERANCE, Field, Row, Step, Worksheet, build_row_step
lazy from ...estimators.mixture import GaussianMixture
lazy from ...viz.player.api import play

TITLE, SECTION = N_("An EM iteration"), "8.2"
VARIANCE = 4
MOMENT_TOLERANCE = 0.06  # covers responsibilities that were rounded to two decimals


def draw_inputs(rng: Rng) -> dict[str, Any]:
    """Draw four points `X`, two `means` and their unequal `weights`."""
    weight, first_mean = (
        rng.choice([0.2, 0.25, 0.4, 0.6, 0.75, 0.8]),
        rng.integers(1, 4),
    )
    return {
        "X": np.sort(rng.choice(9, 4, replace=False))[:, None],
        "means": np.array([[first_mean], [first_mean + rng.integers(2, 5)]]),
        "weights": np.array([weight, 1 - weight]),
    }


def solve_problem(X: Points, means: Points, weights: Vector) -> Worksheet | None:
    """Run the E-step and the M-step on `X`, from `means` and `weights`."""
    x, covariances = X[:, 0].astype(float), np.full((2, 1), float(VARIANCE))
    R = e_step(x[:, None], Mixture(weights, means.astype(float), covariances))[0]
    if R.sum(axis=0).min() < 1.2:
        return None
    updated = m_step(x[:, None], R)
    # Reject a problem in which rounded responsibilities would give a rejected answer.
    rounded = m_step(x[:, None], R.round(2))
    errors = rounded.means - updated.means, rounded.covariances - updated.covariances
    if max(abs(error).max() for error in errors) > MOMENT_TOLERANCE / 2:
        return None

    names = [format_point(i) for i in range(len(X))]
    kernels = np.exp(-((X - means.T) ** 2) / (2 * VARIANCE))
    unweighted_reply = _("Multiply each density by its mixing weight first.")
    other_reply = _("That is the responsibility of the other component.")
    responsibility_fields = {
        name: Field(
            r[0],
            mistakes=[
                (kernel[0] / kernel.sum(), unweighted_reply),
                (r[1], other_reply),
            ],
            tolerance=ROUNDING_TOLERANCE,
        )
        for name, r, kernel in zip(names, R, kernels)
    }
    steps = [
        build_row_step(
            _("E-step: compute the responsibility of component 0 for each point."),
            responsibility_fields,
            points=4,
            rule=r"$r = f_0 / (f_0 + f_1)$, $f_j = w_j \exp(-(x - \mu_j)^2 / 8)$",
        ),
        Step(
            _("M-step: compute each component's new weight, mean and variance."),
            ["j", "w", "μ", "σ²"],
            [build_component_row(j, x, R, means[j, 0], updated) for j in range(2)],
            points=6,
            rule=r"$w = \sum r / n$, $\mu = \sum r x / \sum r$, "
            r"$\sigma^2 = \sum r (x - \mu)^2 / \sum r$",
        ),
    ]
    statement = _(
        "Run one iteration of EM. Components 0 and 1 have the weights {w0} "
        "and {w1}, and the means {m0} and {m1}. Both variances are 4. Use a "
        "calculator, and keep at least two decimals."
    ).format(
        w0=format_number(weights[0]),
        w1=format_number(weights[1]),
        m0=means[0, 0],
        m1=means[1, 0],
    )
    return Worksheet(
        statement, [["", *names], ["x", *map(format_number, x)]], steps, updated.means
    )


def build_component_row(
    j: int, x: Vector, R: Matrix, previous_mean: float, updated: Mixture
) -> Row:
    """Return the fields of component `j` of `updated`, the M-step's result for `x` and `R`."""
    r, weight = R[:, j], updated.weights[j]
    mean, variance = updated.means[j, 0], updated.covariances[j, 0, 0]
    divisor_reply = _("Divide by the sum of the responsibilities, not by n.")
    variance_mistakes = [
        (variance * weight, divisor_reply),
        (
            variance + (mean - previous_mean) ** 2,
            _("Use the new mean, not the old one."),
        ),
    ]
    return [
        str(j),
        Field(
            weight,
            mistakes=[(r.sum(), _("That is the sum. Divide it by the count."))],
            tolerance=ROUNDING_TOLERANCE,
        ),
        Field(
            mean, mistakes=[(mean * weight, divisor_reply)], tolerance=MOMENT_TOLERANCE
        ),
        Field(variance, mistakes=variance_mistakes, tolerance=MOMENT_TOLERANCE),
    ]


def create_player(X: Points, means: Points, weights: Vector) -> Any:
    """Return the player of one EM iteration on `X`, from `means` and `weights`."""
    model = GaussianMixture(
        2,
        weights_init=weights,
        means_init=means,
        precisions_init=np.full((2, 1, 1), 1 / VARIANCE),
        max_iter=1,
    )
    return play(model, X)
