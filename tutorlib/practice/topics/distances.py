"""Minkowski distances, cosine similarity and Pearson correlation of two vectors."""

from typing import Any

import numpy as np

from ...algorithms import distances
from ...i18n import N_, _
from ...numerics.types import Points, Rng
from ..geometry import build_manhattan_field, has_duplicates
from ..notation import format_formula, format_mean, format_sum
from ..worksheet import Field, Row, Step, Worksheet, build_row_step, compute_tolerance

TITLE, SECTION = N_("Distances and similarities"), "0.2"


def draw_inputs(rng: Rng) -> dict[str, Any]:
    """Draw the rows of `X`: two vectors with four entries and integer means."""
    X = rng.integers(0, 6, (2, 4))
    X[:, -1] += -X.sum(axis=1) % 4
    return {"X": rng.permuted(X, axis=1)}


def solve_problem(X: Points) -> Worksheet | None:
    """Compare the two rows of `X` by five measures."""
    x, y = X
    centered = distances.center_rows(X)
    if not centered.any(axis=1).all() or not (x > y).any() or not (x < y).any():
        return None
    names = "manhattan", "euclidean", "chebyshev", "cosine", "pearson"
    answer = {n: getattr(distances, n)(X[:1], X[1:]).item() for n in names}
    answer |= {name: 1 - answer[name] for name in ("cosine", "pearson")}
    if has_duplicates(np.round([*answer.values(), 0, 1, -1], 1)):
        return None

    differences = abs(x - y)
    no_root = differences @ differences, _("Take the square root of the sum.")
    minkowski = {
        _("Manhattan"): build_manhattan_field(x, y),
        _("Euclidean"): Field(
            answer["euclidean"], f"√({format_sum(differences, '{}²')})", [no_root]
        ),
        _("Chebyshev"): Field(
            answer["chebyshev"],
            format_formula("max({}, {}, {}, {})", *differences),
            [(differences.min(), _("Take the largest absolute difference."))],
        ),
    }
    centering_rows: list[Row] = [
        [
            name,
            Field(row.mean(), format_mean(row)),
            *(
                Field(v - row.mean(), format_formula("{} − {}", v, row.mean()))
                for v in row
            ),
        ]
        for name, row in zip(("u → u′", "v → v′"), X)
    ]
    header = ["", "1", "2", "3", "4"]
    steps = [
        build_row_step(_("Compute three distances between u and v."), minkowski, 3),
        build_row_step(
            _("Compute the cosine similarity of u and v."),
            build_cosine_fields(x, y, answer["cosine"], "cos θ", ("u", "v")),
            points=3,
            rule=r"$\cos\theta = u \cdot v / (\|u\| \, \|v\|)$",
        ),
        Step(
            _("Centre each vector: subtract its own mean from its entries."),
            ["", _("Mean"), *header[1:]],
            centering_rows,
            points=2,
        ),
        build_row_step(
            _("From the centred vectors, compute the Pearson correlation r."),
            build_cosine_fields(
                centered[0], centered[1], answer["pearson"], "r", ("u′", "v′")
            ),
            points=2,
            rule=_("The correlation is the cosine similarity of the centred vectors."),
        ),
    ]
    data = [[_("Feature"), *header[1:]], ["u", *map(str, x)], ["v", *map(str, y)]]
    return Worksheet(_("The points u and v have four features."), data, steps, answer)


def build_cosine_fields(
    x: Any, y: Any, cosine: float, name: str, vector_names: tuple[str, str]
) -> dict[str, Field]:
    """Return the fields that lead to the `cosine` of `x` and `y`.

    `name` labels the cosine, and `vector_names` the vectors.
    """
    products = " + ".join(format_formula("{} × {}", a, b) for a, b in zip(x, y))
    fields = {_("Dot product"): Field(x @ y, products)}
    for vector_name, vector in zip(vector_names, (x, y)):
        fields[_("Norm of {name}").format(name=vector_name)] = Field(
            np.linalg.norm(vector),
            f"√({format_sum(abs(vector), '{}²')})",
            [(vector @ vector, _("Take the square root of the sum."))],
        )
    mistakes = [
        (1 - cosine, _("That is the distance: 1 minus the similarity.")),
        (x @ y / (x @ x * (y @ y)), _("Divide by the norms, not by their squares.")),
    ]
    working = format_formula("{} / √({} × {})", x @ y, x @ x, y @ y)
    tolerance = compute_tolerance((x @ x) ** 0.5, (y @ y) ** 0.5)
    fields[name] = Field(cosine, working, mistakes, tolerance=tolerance)
    return fields
