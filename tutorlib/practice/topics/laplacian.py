"""The Laplacian of a weighted graph, and the cuts of one partition."""

from itertools import combinations
from typing import Any

import numpy as np

from ...algorithms.laplacians import laplacian
from ...i18n import N_, _
from ...numerics.types import Indices, Matrix, Rng
from ..notation import format_formula, format_point, format_sum
from ..worksheet import Field, Row, Step, Worksheet, build_row_step, compute_tolerance

TITLE, SECTION = N_("A graph Laplacian"), "6.4"
NODE_COUNT, EDGE_COUNT = 5, 6


def draw_inputs(rng: Rng) -> dict[str, Any]:
    """Draw the adjacency matrix `W`, and the two nodes of one `part`."""
    pairs = list(combinations(range(NODE_COUNT), 2))
    rows, columns = rng.choice(pairs, EDGE_COUNT, replace=False).T
    W = np.zeros((NODE_COUNT, NODE_COUNT), int)
    W[rows, columns] = rng.integers(1, 5, EDGE_COUNT)
    return {"W": W + W.T, "part": np.array([rows[0], columns[0]])}


def solve_problem(W: Matrix, part: Indices) -> Worksheet | None:
    """Compute the Laplacian of `W`, and the cuts between `part` and the other nodes."""
    rest = np.setdiff1d(range(len(W)), part)
    crossing = W[np.ix_(part, rest)]
    crossing, degrees = crossing[crossing > 0], W.sum(axis=1)
    volumes = degrees[part].sum(), degrees[rest].sum()
    # With five nodes and six edges, a graph without an isolated node is connected.
    if not degrees.all() or not 2 <= len(crossing) <= 3 or volumes[0] == volumes[1]:
        return None
    L = np.asarray(laplacian(W.astype(float)))

    names, cut = [format_point(i) for i in range(len(W))], crossing.sum()
    count_reply = _("Add the weights of the edges; do not count the edges.")
    degree_fields = {
        name: Field(
            row.sum(), format_sum(row[row > 0]), [((row > 0).sum(), count_reply)]
        )
        for name, row in zip(names, W)
    }
    diagonal_reply = _("The diagonal of L holds the degrees.")
    sign_reply = _("Off the diagonal, L holds the negated weights.")
    matrix_rows: list[Row] = []
    for i, name in enumerate(names):
        diagonal = Field(L[i, i], "", [(0, diagonal_reply), (-L[i, i], diagonal_reply)])
        fields = [Field(entry, "", [(-entry, sign_reply)]) for entry in L[i, i + 1 :]]
        matrix_rows.append([name, *[""] * i, diagonal, *fields])
    f = np.where(np.isin(range(len(W)), part), 1, -1)
    cut_fields = {
        "cut(A)": Field(cut, format_sum(crossing), [(len(crossing), count_reply)]),
        "fᵀLf": Field(
            f @ L @ f,
            format_formula("2² × {}", cut),
            [
                (2 * cut, _("Each cut edge adds its weight times (1 − (−1))² = 4.")),
                (8 * cut, _("That counts each edge twice.")),
            ],
        ),
    }
    ratio_cut, normalized_cut = (
        sum(cut / size for size in sizes) for sizes in ((len(part), len(rest)), volumes)
    )
    template = "{0} / {1} + {0} / {2}"
    reply = _(
        "RatioCut divides by the number of nodes, and NCut by the sum of degrees."
    )
    balanced_fields = {
        "RatioCut": Field(
            ratio_cut,
            format_formula(template, cut, len(part), len(rest)),
            [(normalized_cut, reply)],
            tolerance=compute_tolerance(cut / len(part), cut / len(rest)),
        ),
        "NCut": Field(
            normalized_cut,
            format_formula(template, cut, *volumes),
            [(ratio_cut, reply)],
            tolerance=compute_tolerance(*(cut / volume for volume in volumes)),
        ),
    }
    steps = [
        build_row_step(_("Compute the degree of each node."), degree_fields, points=2),
        Step(
            _("Fill in the upper triangle of the unnormalised Laplacian L."),
            ["", *names],
            matrix_rows,
            points=3,
            rule="$L = D - W$",
        ),
        build_row_step(
            _("Compute the cut, and the quadratic form for f = +1 on A and −1 on B."),
            cut_fields,
            points=2,
            rule=r"$f^\top L f = \sum_{i < j} w_{ij} (f_i - f_j)^2$",
        ),
        build_row_step(
            _(
                "Compute the ratio cut and the normalised cut, each summed over "
                "A and B, with no factor 1/2."
            ),
            balanced_fields,
            points=3,
            rule=reply,
        ),
    ]
    edges = np.argwhere(np.triu(W))
    data = [
        [_("Edge"), *(f"{names[i]}–{names[j]}" for i, j in edges)],
        [_("Weight"), *(str(W[i, j]) for i, j in edges)],
    ]
    statement = _(
        "An undirected graph has the nodes P0 to P4, and these edges. Part A is {first} "
        "and {second}; part B is the other nodes."
    ).format(first=names[part[0]], second=names[part[1]])
    return Worksheet(statement, data, steps, L)
