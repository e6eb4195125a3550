"""The z-scores of two features."""

from typing import Any

from ...algorithms.distances import standardize
from ...i18n import N_, _
from ...numerics.types import Points, Rng
from ..geometry import build_point_table, has_duplicates
from ..notation import format_formula, format_mean, format_point, format_sum
from ..worksheet import Field, Row, Step, Worksheet

TITLE, SECTION = N_("Z-scores"), "0.3"
POINT_COUNT = 5


def draw_inputs(rng: Rng) -> dict[str, Any]:
    """Draw `X`, whose two columns have integer means and standard deviations >= 2."""
    while True:
        columns = rng.integers(0, 13, (200, POINT_COUNT))
        means, deviations = columns.mean(axis=1), columns.std(axis=1)
        is_valid = (means % 1 == 0) & (deviations % 1 == 0) & (deviations >= 2)
        if is_valid.sum() >= 2:
            return {"X": columns[is_valid][:2].T}


def solve_problem(X: Points) -> Worksheet | None:
    """Standardise the columns of `X`."""
    if has_duplicates(X) or has_duplicates(X.std(axis=0)):
        return None
    Z = standardize(X)
    moment_rows: list[Row] = []
    score_rows: list[Row] = []
    for name, column, scores in zip("xy", X.T, Z.T):
        mean, variance, deviation = column.mean(), column.var(), column.std()
        sample_reply = _("Divide by n, not by n − 1: z-scores use all n points.")
        variance_field = Field(
            variance,
            f"({format_sum(abs(column - mean), '{}²')}) / {len(X)}",
            [
                (column.var(ddof=1), sample_reply),
                (variance * len(X), _("That is the sum. Divide it by the count.")),
            ],
        )
        deviation_field = Field(
            deviation,
            format_formula("√{}", variance),
            [(column.std(ddof=1), sample_reply)],
        )
        mean_field = Field(mean, format_mean(column))
        moment_rows.append([name, mean_field, variance_field, deviation_field])
        fields = [
            Field(
                score,
                format_formula("({} − {}) / {}", value, mean, deviation),
                [
                    (-score, _("Subtract the mean from the value, in that order.")),
                    (score / deviation, _("Divide by σ, not by the variance.")),
                    (value - mean, _("Also divide by the standard deviation.")),
                ],
            )
            for value, score in zip(column, scores)
        ]
        score_rows.append([name, *fields])
    steps = [
        Step(
            _("Compute each feature's mean, variance and standard deviation."),
            [_("Feature"), "μ", "σ²", "σ"],
            moment_rows,
            points=4,
        ),
        Step(
            _("Compute the z-scores."),
            [_("Feature"), *map(format_point, range(len(X)))],
            score_rows,
            points=4,
            rule=r"$z = (x - \mu) / \sigma$",
        ),
    ]
    statement = _("Standardise both features. The variance divides by n, not n − 1.")
    return Worksheet(statement, build_point_table(X), steps, Z)
