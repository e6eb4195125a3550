"""Select and transform the features of a raw table, as lesson 7 does."""

import re
from collections.abc import Iterable
from difflib import get_close_matches
from typing import Any

import numpy as np
import pandas as pd

from ..i18n import _

MAX_CATEGORY_COUNT = 10
IDENTIFIER_NAME = re.compile(r"(?i:(?<![a-z])id)$|[a-z]I[Dd]$|[编序学]号")
SERIAL_NUMBER_NAME = re.compile(r"(?i:(?<![a-z])(no|number))\.?$|[a-z](No|Number)\.?$")
CODE_NAME = re.compile(
    r"(?i:(?<![a-z])(?<!of )((post|zip|bar)?code|zip))$|[a-z]Code$|邮编|[编代]码$"
)


def get_row_names(table: pd.DataFrame, name_column: Any = None) -> pd.Series:
    """Return a name for each row of `table`, as text, from `name_column`.

    The default is the text column with the most distinct values, if they number over
    half of the rows. A row without a name gets its position, counted from 1.
    """
    positions = pd.Series(range(1, len(table) + 1), table.index).astype(str)
    if name_column is None:
        counts = table.select_dtypes(["object", "string"]).nunique()
        if not (counts > len(table) / 2).any():
            return positions
        name_column = counts.idxmax()
    (column,) = resolve_names("name_column", [name_column], table.columns)
    return table[column].convert_dtypes().astype("string").fillna(positions)


def select_features(
    table: pd.DataFrame,
    row_names: pd.Series,
    keep_columns: Any = (),
    exclude_columns: Any = (),
    exclude_rows: Any = (),
) -> tuple[pd.DataFrame, dict[Any, str]]:
    """Return the measurements in `table`, and why each other numeric column is unused.

    `keep_columns` overrides the automatic exclusions, and `exclude_columns` adds to
    them. `exclude_rows` lists values of `row_names`, the result of `get_row_names`.
    """
    numeric = table.select_dtypes("number", exclude="timedelta").astype(float)
    kept = resolve_names("keep_columns", keep_columns, numeric.columns)
    excluded = resolve_names("exclude_columns", exclude_columns, table.columns)
    dropped_rows = resolve_names("exclude_rows", exclude_rows, row_names)

    reasons = {name: find_exclusion_reason(column) for name, column in numeric.items()}
    if row_names.name in reasons:
        reasons[row_names.name] = _("row names")
    candidates = [name for name in numeric if not reasons[name]]
    codes = [name for name in candidates if is_category_code(numeric[name])]
    if len(codes) <= len(candidates) / 2:  # in a survey, most columns have few values
        reasons |= dict.fromkeys(codes, _("category code?"))
    reasons |= dict.fromkeys(kept) | dict.fromkeys(excluded, _("your setting"))

    unused = {name: reason for name in numeric if (reason := reasons[name])}
    features = numeric.drop(columns=list(unused))[~row_names.isin(dropped_rows)]
    if features.empty:
        raise ValueError(
            _(
                "No rows or no numeric columns are left to cluster. Excluded columns: "
                "{unused}. Add columns to keep_columns, and check that the file's "
                "numbers were not read as text."
            ).format(unused=unused)
        )
    return features, unused


def find_exclusion_reason(column: pd.Series) -> str | None:
    """Return why the numeric `column` is no measurement, or None if it may be one."""
    values = column.dropna()
    if len(values) < len(column) / 2:
        return _("mostly missing")
    if values.nunique() < 2:
        return _("constant")
    is_counter = (values.diff().iloc[1:] == 1).mean() > 0.95
    name, is_integer = str(column.name), (values == values.round()).all()
    is_serial = is_integer and values.is_unique and SERIAL_NUMBER_NAME.search(name)
    if is_counter or is_serial or IDENTIFIER_NAME.search(name):
        return _("identifier?")
    if is_integer and CODE_NAME.search(name):
        return _("category code?")
    return None


def is_category_code(column: pd.Series) -> bool:
    """Whether `column` holds a few distinct integers, each in 4 rows or more on average."""
    values = column.dropna()
    is_integer = (values == values.round()).all()
    return is_integer and values.nunique() <= min(MAX_CATEGORY_COUNT, len(values) / 4)


def take_logarithms(features: pd.DataFrame, log_columns: Any = ()) -> pd.DataFrame:
    """Return `features` with log(x) in `log_columns`, or log(1 + x) if one has a 0."""
    result = features.copy()
    for name in resolve_names("log_columns", log_columns, features.columns):
        minimum = features[name].min()
        if minimum < 0:
            raise ValueError(
                _(
                    "Column {name!r} has the negative value {value:g}, which has no "
                    "logarithm. Remove it from log_columns."
                ).format(name=name, value=minimum)
            )
        result[name] = (np.log if minimum > 0 else np.log1p)(features[name])
    return result


def resolve_names(parameter: str, names: Any, available: Iterable[Any]) -> list[Any]:
    """Return the items of `available` that `names`, the setting `parameter`, lists.

    They are compared as text, so 2020 matches the column "2020".
    """
    by_text = {str(item): item for item in available}
    requested = [
        str(name) for name in (names if pd.api.types.is_list_like(names) else [names])
    ]
    for name in requested:
        if name not in by_text:
            raise ValueError(
                _(
                    "{parameter} cannot include {name!r}. The closest valid names are: "
                    "{matches}."
                ).format(
                    parameter=parameter,
                    name=name,
                    matches=get_close_matches(name, by_text, n=5, cutoff=0),
                )
            )
    return [by_text[name] for name in requested]
