"""The table of scores by k, and the k that each rule selects from it."""

from html import escape

import pandas as pd

from ..algorithms.choosing_k import elbow, gap_choice
from ..i18n import _
from ..numerics.types import Labels

# 1 if a higher score is better, and -1 if a lower one is.
SCORE_SIGNS = {"silhouette": 1, "calinski_harabasz": 1, "davies_bouldin": -1}


class ScoreTable(pd.DataFrame):
    """A DataFrame of scores, with a row for each k.

    Attributes
    ----------
    best : dict
        The k that each rule selects, or None where the rule is undefined.
    labels : dict
        The clustering of each row, by k. Clusters keep their labels as k grows.
    at_range_end : list of str
        The rules that select the largest k in the table, and might prefer a larger one.
    """

    _metadata = ["best", "labels", "at_range_end"]
    best: dict[str, int | None]
    labels: dict[int, Labels]
    at_range_end: list[str]

    def __repr__(self) -> str:
        return f"{super().__repr__()}\n{self._describe_range_end()}".rstrip()

    def _repr_html_(self) -> str | None:
        html, note = super()._repr_html_(), self._describe_range_end()
        return f"{html}<p>{escape(note)}</p>" if html and note else html

    def _describe_range_end(self) -> str:
        if not getattr(self, "at_range_end", None):
            return ""
        return _(
            "The largest k tried, {k}, is selected by: {rules}. The best k may be "
            "larger; extend k_values."
        ).format(k=self.index[-1], rules=", ".join(self.at_range_end))


def select_best_k(table: pd.DataFrame, n_points: int) -> dict[str, int | None]:
    """Return the k that each rule selects from `table`, computed on `n_points` points."""
    # As k approaches n, the SSE collapses for any data, which is not an elbow.
    sse = table["sse"].loc[: n_points // 2 + 1]
    best = {"elbow": elbow(sse.index.to_numpy(), sse.to_numpy())}
    for name, sign in SCORE_SIGNS.items():
        scores = sign * table[name].dropna()
        best[name] = int(scores.idxmax()) if len(scores) else None
    if "gap" in table:
        defined = table[["gap", "gap_se"]].dropna()
        gap, s = defined.to_numpy().T
        best["gap"] = gap_choice(defined.index.to_numpy(), gap, s) if len(gap) else None
    return best


def find_rules_at_range_end(table: ScoreTable) -> list[str]:
    """Return the rules of `table.best` that select its largest k, if k could be larger."""
    if len(table) < 2 or table["sse"].iloc[-1] == 0:
        return []
    return [rule for rule, k in table.best.items() if k == table.index[-1]]
