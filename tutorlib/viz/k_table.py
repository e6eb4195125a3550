"""The public `choose_k`: the estimator layer's table, with a `plot` method added."""

from functools import wraps
from typing import Any

from ..estimators import choosing_k
from ..estimators.score_table import ScoreTable
lazy from .figures.choosing_k import plot_score_curves


class KTable(ScoreTable):
    """The result of `choose_k`: a `ScoreTable` that can plot its columns."""

    def plot(self, *scores: str) -> Any:
        """Return a figure of the columns `scores` against k, with each rule's choice.

        The default columns are the SSE, the silhouette and the gap statistic.
        """
        return plot_score_curves(self, *scores)


@wraps(choosing_k.choose_k, assigned=["__doc__"])
def choose_k(*args: Any, **kwargs: Any) -> KTable:
    table = choosing_k.choose_k(*args, **kwargs)
    return KTable(table).__finalize__(table)
