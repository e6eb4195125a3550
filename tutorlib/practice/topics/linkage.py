"""The merges of AGNES on five points, under any of the seven linkages."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.spatial.distance import pdist, squareform

from ...algorithms.agnes import LINKAGES, SQUARED_LINKAGES, agnes
from ...i18n import N_, _
from ...numerics.types import Points, Rng
from ..geometry import (
    build_manhattan_field,
    build_matrix_step,
    build_point_table,
    build_squared_distance_field,
    draw_points,
    has_tied_minimum,
)
from ..notation import format_formula, join_sentences
from ..worksheet import Field, Step, Worksheet, compute_tolerance
lazy from ...estimators.hierarchy import AGNES
lazy from ...viz.player.api import play

TITLE, SECTION = N_("Agglomerative clustering"), "4.3"

# Each method's name and Lance-Williams update. The placeholders are d_sv, d_tv, d_st,
# n_s, n_t, n_v, n_s + n_t, and n_s + n_t + n_v.
METHODS = {
    "single": (N_("single linkage (MIN)"), "min({0}, {1})"),
    "complete": (N_("complete linkage (MAX)"), "max({0}, {1})"),
    "average": (N_("average linkage (UPGMA)"), "({3} × {0} + {4} × {1}) / {6}"),
    "weighted": (N_("weighted linkage (WPGMA)"), "({0} + {1}) / 2"),
    "centroid": (
        N_("centroid linkage (UPGMC)"),
        "({3} × {0} + {4} × {1}) / {6} − {3} × {4} × {2} / {6}²",
    ),
    "median": (N_("median linkage (WPGMC)"), "({0} + {1}) / 2 − {2} / 4"),
    "ward": (
        N_("Ward's linkage (minimum variance)"),
        "(({3} + {5}) × {0} + ({4} + {5}) × {1} − {5} × {2}) / {7}",
    ),
}
LOWEST_HEADING = N_("{symbol} to the other cluster with the lowest id")
MIDDLE_HEADING = N_("{symbol} to the other cluster with the middle id")
HIGHEST_HEADING = N_("{symbol} to the other cluster with the highest id")
UPDATE_HEADINGS = (  # by the number of other clusters; ids would reveal the merges
    (),
    (N_("{symbol} to the other cluster"),),
    (LOWEST_HEADING, HIGHEST_HEADING),
    (LOWEST_HEADING, MIDDLE_HEADING, HIGHEST_HEADING),
)


def draw_inputs(rng: Rng, method: str) -> dict[str, Any]:
    """Draw five points `X`, with a `metric` that keeps the updates of `method` rational."""
    metric = "euclidean" if LINKAGES[method] in SQUARED_LINKAGES else "cityblock"
    return {"X": draw_points(rng, 5, size=8), "method": method, "metric": metric}


def solve_problem(X: Points, method: str, metric: str) -> Worksheet | None:
    """Merge the points `X` under the linkage `method` and the distance `metric`."""
    n, is_squared = len(X), metric == "euclidean"
    merges = list(agnes(pdist(X, metric), LINKAGES[method]))
    heights = np.array([merge.height for merge in merges])
    if np.diff(heights).min() < 0.1:  # no equal heights, and no inversion
        return None

    D = np.zeros((2 * n - 1, 2 * n - 1))  # by cluster id; squared if `is_squared`
    D[:n, :n] = squareform(pdist(X, "sqeuclidean" if is_squared else metric))
    sizes, ids = [1] * n + [merge.size for merge in merges], list(range(n))
    symbol = "d²" if is_squared else "d"
    steps = [build_first_step(X, is_squared)]
    for number, merge in enumerate(merges, 1):
        if len(ids) > 2 and has_tied_minimum(squareform(D[np.ix_(ids, ids)])):
            return None
        s, t = sorted((int(merge.left), int(merge.right)))
        pair_reply = _(
            "Merge the pair with the smallest distance in the current matrix."
        )
        pair_mistakes = [([i, j], pair_reply) for i in ids for j in ids if i < j]
        height = Field(
            merge.height,
            format_formula("√{}", D[s, t]) if is_squared else "",
            [(D[s, t], _("The height is the square root of d²."))] * is_squared,
            tolerance=compute_tolerance(D[s, t]) if is_squared else 0,
        )
        header = [_("Ids merged"), _("Height")]
        row = [Field([s, t], "", pair_mistakes), height]
        ids = [v for v in ids if v not in (s, t)]
        for heading, v in zip(UPDATE_HEADINGS[len(ids)], ids):
            arguments = D[s, v], D[t, v], D[s, t], sizes[s], sizes[t], sizes[v]
            row.append(build_update_field(method, arguments))
            D[v, merge.new_id] = D[merge.new_id, v] = row[-1].answer
            header.append(_(heading).format(symbol=symbol))
        rule = describe_update(method, symbol, (s, t), ids) if ids else ""
        ids.append(merge.new_id)
        prompt = _("Merge {number} creates cluster {id}.")
        prompt = prompt.format(number=number, id=merge.new_id)
        steps.append(Step(prompt, header, [row], points=2, rule=rule))
    statement = _(
        "Cluster the points with **{linkage}** and the {metric} distance. The points have "
        "ids 0 to 4. For each merge, give the two ids, the height, and {symbol} from the "
        "new cluster to each other cluster."
    ).format(
        linkage=_(METHODS[method][0]),
        metric=_("Euclidean") if is_squared else _("Manhattan"),
        symbol=symbol,
    )
    sentences = [statement]
    if is_squared:
        sentences.append(_("Keep squared distances d² in the matrix; a height is d."))
    if method == "ward":
        sentences.append(_("Here d² = 2Δ, where Δ is the increase in SSE."))
    statement = join_sentences(sentences)
    return Worksheet(statement, build_point_table(X), steps, heights)


def describe_update(
    method: str, symbol: str, merged_ids: tuple[int, int], other_ids: list[int]
) -> str:
    """Return the update formula of `method` for the distance `symbol`, and its clusters.

    `merged_ids` are the clusters s and t; `other_ids` are the values of v, by column.
    """
    distances = (f"{symbol}({pair})" for pair in ("s, v", "t, v", "s, t"))
    sizes = "|s|", "|t|", "|v|", "(|s| + |t|)", "(|s| + |t| + |v|)"
    return _("Lance–Williams, with s = {s}, t = {t} and v = {v}: {formula}").format(
        s=merged_ids[0],
        t=merged_ids[1],
        v=", ".join(map(str, other_ids)),
        formula=METHODS[method][1].format(*distances, *sizes),
    )


def build_first_step(X: Points, is_squared: bool) -> Step:
    """Return the step for the distance matrix of `X`, Manhattan unless `is_squared`."""
    if is_squared:
        prompt = _("Fill in the matrix of squared distances.")
        return build_matrix_step(prompt, X, build_squared_distance_field)
    return build_matrix_step(
        _("Fill in the distance matrix."), X, build_manhattan_field
    )


def build_update_field(method: str, arguments: tuple[Any, ...]) -> Field:
    """Return the field for the update of `method` on a linkage function's `arguments`."""
    updates: dict[str, Callable[..., Any]] = LINKAGES
    reply = _("That is the update for {linkage}.")
    mistakes = [
        (updates[other](*arguments), reply.format(linkage=_(name)))
        for other, (name, _formula) in METHODS.items()
    ]
    working = format_formula(
        METHODS[method][1], *arguments, sum(arguments[3:5]), sum(arguments[3:])
    )
    value = updates[method](*arguments)
    return Field(value, working, mistakes, tolerance=compute_tolerance(*arguments))


def create_player(X: Points, method: str, metric: str) -> Any:
    """Return the player of AGNES on `X` under `method` and `metric`."""
    return play(AGNES(linkage=method, metric=metric), X)
