"""Summaries of a table's columns and of its clusters, in the original units."""

from typing import Any

import numpy as np
import pandas as pd

from ..i18n import _


def format_number(value: float) -> str:
    """Format `value` with at least 4 significant digits, and never with an exponent."""
    if pd.isna(value):
        return ""
    if abs(value) >= 1000:
        return f"{value:,.0f}"
    return np.format_float_positional(value, 4, fractional=False, trim="-")


def summarize_columns(
    table: pd.DataFrame, features: pd.DataFrame, unused: dict[Any, str]
) -> pd.DataFrame:
    """Return statistics of the columns of `table` that are `features` or `unused`.

    The last two are the result of `select_features`. Excluded rows are not counted.
    """
    names = [name for name in table if name in features or name in unused]
    numeric = table.loc[features.index, names].astype(float)
    return pd.DataFrame(
        {
            _("Minimum"): numeric.min().map(format_number),
            _("Median"): numeric.median().map(format_number),
            _("Maximum"): numeric.max().map(format_number),
            _("Skewness"): numeric.skew().round(1),
            _("Distinct"): numeric.nunique(),
            _("Missing"): numeric.isna().sum(),
            _("Excluded as"): [unused.get(name, "") for name in names],
        }
    )


def summarize_clusters(features: pd.DataFrame, labels: pd.Series) -> pd.DataFrame:
    """Return a column per cluster of `labels`: its size and the medians of `features`."""
    clusters = features.loc[labels.index].groupby(labels)
    summary = clusters.median().map(format_number)
    summary.insert(0, _("Rows"), clusters.size(), allow_duplicates=True)
    return summary.T


def rank_members(
    Z: pd.DataFrame, labels: pd.Series, row_names: pd.Series
) -> dict[int, list[str]]:
    """Return the `row_names` in each cluster of `labels`, nearest to its mean in `Z` first."""
    squared_distances = ((Z - Z.groupby(labels).transform("mean")) ** 2).sum(axis=1)
    order = squared_distances.sort_values(kind="stable").index
    return row_names[order].groupby(labels[order]).agg(list).to_dict()
